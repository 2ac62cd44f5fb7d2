"""A sentence for each event."""

from wyrdlog.gamekit import Change, Sentences, adding_up, listed, signed, spoken, tells
from wyrdlog.games.fifth import events
from wyrdlog.games.fifth.d20 import GIVEN
from wyrdlog.games.fifth.events import ABILITY_NAMES
from wyrdlog.games.fifth.sheet import Sheet
from wyrdlog.games.fifth.text.sheet import death_saves, exhaustion

DEFENDED = {"resist": "resisted", "immune": "immune", "vulnerable": "vulnerable"}
DEFENCES = {"resist": "resistant", "immune": "immune", "vulnerable": "vulnerable"}

# The d20


def _working(event: events.D20Tested | events.AttackSeen) -> str:
    both = f" (of {listed(event.faces)})" if len(event.faces) > 1 else ""
    return f"d20 {event.face}{both}{adding_up(event.face, event.total)}"


def _edges(event: events.D20Tested) -> str:
    told = []
    for name, causes in (("advantage", event.advantages), ("disadvantage", event.disadvantages)):
        if causes:
            named = ", ".join(cause for cause in causes if cause != GIVEN)
            told.append(f"{name} ({named})" if named else name)
    if len(told) == 2:
        return f", where {listed(told)} cancel"
    return f", with {told[0]}" if told else ""


def _landing(event: events.D20Tested | events.AttackSeen) -> str:
    return "A critical hit" if event.critical else "A hit" if event.success else "A miss"


@tells(events.D20Tested)
def d20_tested(event: events.D20Tested, at: Change[Sheet]) -> str:
    if event.purpose == "attack":
        roll = f"{_working(event)} against AC {event.target}"
        return Sentences(f"{at.name} attacks {event.against}{_edges(event)}: {roll}.", f"{_landing(event)}.")
    ability = ABILITY_NAMES.get(event.ability or "")
    names = {"death-save": "death save", "concentration": "concentration save", "medicine": "Medicine check"}
    what = names.get(event.purpose.split()[0], f"{ability} {event.purpose}")
    what += f" against {event.against}" if event.against else ""
    if not event.faces:
        return f"{at.name}'s {what} fails with no roll: they are {listed(event.disadvantages)}."
    outcome = "Success" if event.success else "Failed"
    return Sentences(f"{at.name}'s {what}{_edges(event)}: {_working(event)}, needed {event.target}.", f"{outcome}.")


@tells(events.AttackSeen)
def attack_seen(event: events.AttackSeen, at: Change[Sheet]) -> str:
    return f"{at.name} attacks {event.against}: {_working(event)}. {_landing(event)}."


# Damage


def _part(part: events.Part, halved: bool) -> str:
    changes = [*(["halved"] if halved else []), *(DEFENDED[kind] for kind in part.defences)]
    amount = f"{part.rolled} {part.type}".strip()
    return f"{amount} ({', '.join(changes)}: {part.taken})" if changes else amount


@tells(events.HitTaken, "warn")
def hit_taken(event: events.HitTaken, at: Change[Sheet]) -> str:
    parts = " + ".join(_part(part, event.halved) for part in event.parts)
    total = f" = {event.damage}" if len(event.parts) > 1 else ""
    deed = f"{at.name} is {'critically hit' if event.critical else 'hit'}{at.source(event)}"
    absorbed = f"Temporary hit points {at.was.temp} -> {at.now.temp}." if event.absorbed else ""
    lost = f"Hit points {at.was.hp} -> {at.now.hp}." if event.lost else ""
    return Sentences(f"{deed}: {parts}{total}.", absorbed, lost, deed=deed)


@tells(events.Drained, "warn")
def drained(event: events.Drained, at: Change[Sheet]) -> str:
    was, now = (
        who.maximum(at.after.rules) if event.what == "hp" else who.score(event.what) for who in (at.was, at.now)
    )
    what = ABILITY_NAMES.get(event.what, "Hit point maximum")
    deed = f"{at.name} is drained{at.source(event)}"
    return Sentences(f"{deed}: {event.damage}.", f"{what} {was} -> {now}.", deed=deed)


@tells(events.HitPointsCapped, "warn", runs_on=True)
def hit_points_capped(event: events.HitPointsCapped, at: Change[Sheet]) -> str:
    return f"Hit points {at.was.hp} -> {event.hp}, their maximum."


@tells(events.DefenceChanged)
def defence_changed(event: events.DefenceChanged, at: Change[Sheet]) -> str:
    against = f"{'all damage' if event.against == 'all' else event.against} {event.when}".strip()
    text = f"{at.name} is {'' if event.held else 'no longer '}{DEFENCES[event.kind]} to {against}."
    return f"{text} That is shown on the sheet, and not applied." if event.when and event.held else text


# Dying


def _spell_ends(at: Change[Sheet]) -> str:
    spell = at.was.concentration
    return f"{spell[:1].upper()}{spell[1:]} ends."


@tells(events.Fell, "harm")
def fell(event: events.Fell, at: Change[Sheet]) -> str:
    if at.was.stable:
        return f"{at.name} is dying again."
    spell = _spell_ends(at) if at.was.concentration else ""
    return Sentences(f"{at.name} falls unconscious, and is dying.", spell)


@tells(events.DeathSavesMarked, runs_on=True)
def death_saves_marked(event: events.DeathSavesMarked, at: Change[Sheet]) -> str:
    return f"Death saves: {death_saves(at.now)}."


@tells(events.Stabilised, "good")
def stabilised(event: events.Stabilised, at: Change[Sheet]) -> str:
    return f"{at.name} is stable, and regains 1 hit point in {spoken(event.seconds)}."


@tells(events.KnockedOut, "harm")
def knocked_out(event: events.KnockedOut, at: Change[Sheet]) -> str:
    return f"{at.name} is knocked out for {spoken(event.seconds)}, unless healed or aided."


@tells(events.CameRound, "good")
def came_round(event: events.CameRound, at: Change[Sheet]) -> str:
    return f"{at.name} comes round."


@tells(events.Revived, "good")
def revived(event: events.Revived, at: Change[Sheet]) -> str:
    eased = f" Exhaustion {at.was.exhaustion} -> {event.exhaustion}." if at.was.exhaustion else ""
    return f"{at.name} returns for life {at.now.life}: Hit points {event.hp}.{eased} Any attunement has ended."


# Conditions and concentration


@tells(events.Exhausted, "warn")
def exhausted(event: events.Exhausted, at: Change[Sheet]) -> str:
    source = f", from {event.source}" if event.source else ""
    effect = exhaustion(at.now, at.after.rules)
    return f"{at.name}'s exhaustion {at.was.exhaustion} -> {at.now.exhaustion}{source}: {effect}."


@tells(events.ExhaustionEased, "good", runs_on=True)
def exhaustion_eased(event: events.ExhaustionEased, at: Change[Sheet]) -> str:
    return f"Exhaustion {at.was.exhaustion} -> {at.now.exhaustion}."


@tells(events.Unaffected)
def unaffected(event: events.Unaffected, at: Change[Sheet]) -> str:
    return f"{at.name} is unaffected, being immune to {event.condition.title()}."


@tells(events.ConcentrationBegan)
def concentration_began(event: events.ConcentrationBegan, at: Change[Sheet]) -> str:
    lasting = f", for up to {spoken(event.seconds)}" if event.seconds else ""
    return f"{at.name} concentrates on {event.spell}{lasting}."


@tells(events.ConcentrationEnded, "warn", runs_on=True)
def concentration_ended(event: events.ConcentrationEnded, at: Change[Sheet]) -> str:
    return _spell_ends(at)


# Healing and rest


@tells(events.Healed, "good", runs_on=True)
def healed(event: events.Healed, at: Change[Sheet]) -> str:
    if not event.regained:
        return f"Hit points stay at {at.now.hp}."
    wakes = "Awake, but prone." if at.was.hp == 0 and not at.now.has("unconscious") else ""
    return Sentences(f"Hit points {at.was.hp} -> {at.now.hp}.", wakes)


@tells(events.TempOffered, "good")
def temp_offered(event: events.TempOffered, at: Change[Sheet]) -> str:
    if event.kept != event.amount:
        return f"{at.name} keeps {event.kept} temporary hit points, which is more than {event.amount}."
    return f"{at.name}'s temporary hit points {at.was.temp} -> {event.kept}."


@tells(events.HitDieSpent)
def hit_die_spent(event: events.HitDieSpent, at: Change[Sheet]) -> str:
    roll = f"d{at.now.hit_die} {event.face}{signed(event.modifier)}"
    return f"{at.name} spends a hit die, and has {at.now.hit_dice}: {roll}."


@tells(events.ShortRestFinished, "good")
def short_rest_finished(event: events.ShortRestFinished, at: Change[Sheet]) -> str:
    why = ", as it began within 16 hours of their last long one" if event.too_soon else ""
    has_use = at.now.hit_dice and at.now.hp < at.now.maximum(at.after.rules)
    dice = f"Hit dice to spend: {at.now.hit_dice}." if has_use else ""
    return Sentences(f"{at.name} finishes {'only ' if event.too_soon else ''}a short rest{why}.", dice)


@tells(events.LongRestFinished, "good")
def long_rest_finished(event: events.LongRestFinished, at: Change[Sheet]) -> str:
    changes = [
        f"Hit dice {at.was.hit_dice} -> {at.now.hit_dice}." if event.hit_dice else "",
        f"Temporary hit points {at.was.temp} -> 0." if at.was.temp else "",
        "All that was drained comes back." if at.was.drained else "",
    ]
    return Sentences(f"{at.name} finishes a long rest.", *changes)


@tells(events.RestWasted, "warn")
def rest_wasted(event: events.RestWasted, at: Change[Sheet]) -> str:
    return f"{at.name} began the rest at 0 hit points, and gains nothing from it."


@tells(events.RestOwed, "faint")
def rest_owed(event: events.RestOwed, at: Change[Sheet]) -> str:
    if not event.seconds:
        return ""
    return f"{at.name}'s rest is interrupted. Taken up within the hour, a long one needs {spoken(event.seconds)} more."
