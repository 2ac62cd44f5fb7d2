"""Fifth edition's sheets and events, in words. A sheet's rows recall every rule that is left to the table."""

import re
from collections.abc import Iterator

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import events
from wyrdlog.games.fifth.d20 import GIVEN
from wyrdlog.games.fifth.events import ABILITY_NAMES
from wyrdlog.games.fifth.regeneration import halting_types
from wyrdlog.games.fifth.sheet import (
    ABILITIES,
    CONCENTRATION,
    KNOCKED_OUT,
    NEXT_LONG_REST,
    SKILL_NUMBERS,
    SLOTS,
    WAKING,
    Defence,
    Sheet,
    is_2014,
)

INERT = "No actions, reactions, speech or concentration"
EXPOSED = "Fails Str and Dex saves. Attackers have advantage"
EFFECTS = {
    "blinded": "Fails checks that need sight. Attacks at disadvantage; attackers have advantage",
    "charmed": "May aim no attack or harm at the charmer, whose social checks on them have advantage",
    "deafened": "Fails checks that need hearing",
    "frightened": "Checks and attacks at disadvantage while its source is in view, and will go no nearer to it",
    "grappled": "Speed 0. Attacks at disadvantage, but for those on the grappler, who can haul them along: "
    "at half pace, unless they are Tiny or two sizes smaller",
    "incapacitated": f"{INERT}. Initiative at disadvantage",
    "invisible": "Attacks and initiative at advantage; attackers have disadvantage. They and their gear escape "
    "whatever must see its target. None of it holds against one who can see them",
    "paralyzed": f"{INERT}. Speed 0. {EXPOSED}, and any hit from within 5 feet is critical",
    "petrified": f"Stone, gear and all (but for magic items): ten times as heavy, and ageless. {INERT}. Speed 0. "
    f"{EXPOSED}. Resists all damage, and cannot be poisoned",
    "poisoned": "Checks and attacks at disadvantage",
    "prone": "Crawls, or stands for half their speed if they have any. Attacks at disadvantage; attackers have "
    "advantage within 5 feet, and disadvantage beyond",
    "restrained": "Speed 0. Attacks and Dex saves at disadvantage; attackers have advantage",
    "stunned": f"{INERT}. {EXPOSED}",
    "unconscious": f"Notices nothing, and lets go of what they held. {INERT}. Speed 0. {EXPOSED}, and any hit "
    "from within 5 feet is critical",
}
EFFECTS_IN_2014 = {
    "grappled": "Speed 0. The grappler can haul them along: at half pace, unless they are two sizes smaller",
    "incapacitated": INERT,
    "invisible": EFFECTS["invisible"].replace(" and initiative", ""),
    "surprised": "No move, action or reaction",
}
EXHAUSTION_IN_2014 = (
    "checks at disadvantage",
    "half speed",
    "attacks and saves at disadvantage",
    "half their hit point maximum",
    "speed 0",
)
CASTING = {"spell_dc": "DC {}", "spell_attack": "attack {:+}", "spell_mod": "modifier {:+}"}
LIMITING = re.compile(
    r"(after|against|as|at|before|but|by|dealt|during|except|for|from|if|in|inside|not|on|only|outside|that|under"
    r"|unless|until|when|whenever|while|with|within|without)\b"
)
DEFENCE_LABELS = {"resist": "Resists", "immune": "Immune to", "vulnerable": "Vulnerable"}


def death_saves(who: Sheet) -> str:
    return f"{kit.counted(who.successes, 'success', 'successes')}, {kit.counted(who.failures, 'failure')}"


def exhaustion(who: Sheet, rules: kit.HouseRules) -> str:
    if is_2014(rules):
        return ", ".join(EXHAUSTION_IN_2014[: who.exhaustion])
    return f"-{2 * who.exhaustion} on every d20, and {5 * who.exhaustion} feet off their speed"


def _for(who: Sheet, timer: str) -> str:
    return f", {lasting}" if (lasting := kit.lasts(who, timer)) else ""


def _condition(who: Sheet, held: kit.Condition, rules: kit.HouseRules) -> str:
    source = f", from {held.source}" if held.source else ""
    effects = EFFECTS | EFFECTS_IN_2014 if is_2014(rules) else EFFECTS
    effect = effects.get(held.name, "It changes no roll") if who.has(held.name) else "They are immune to it"
    return f"{held.name.title()}{source}{_for(who, held.end_timer)}. {effect}."


def rows(who: Sheet, rules: kit.HouseRules) -> Iterator[kit.Row]:
    asides = [f"+{who.temp} temporary" if who.temp else "", "bloodied" if who.hp and who.is_bloodied(rules) else ""]
    yield kit.Row("Hit points", ", ".join(filter(None, asides)), gauge=who.gauges(rules)[0])
    yield kit.Row("AC", str(who.ac))
    yield kit.Row("Level", f"{who.level}, with hit dice {who.hit_dice}/{who.level} (d{who.hit_die})")
    scores = (f"{ability.title()} {who.score(ability)} ({who.modifier(ability):+})" for ability in ABILITIES)
    yield kit.Row("Abilities", ", ".join(scores))
    if who.initiative is not None:
        yield kit.Row("Initiative", f"{who.initiative:+}")
    if who.saves:
        yield kit.Row("Saves", ", ".join(f"{ability.title()} {who.save_modifier(ability):+}" for ability in who.saves))
    yield from _extras(who)
    for kind, label in DEFENCE_LABELS.items():
        if held := [_defence(defence) for defence in who.all_defences if defence.kind == kind]:
            yield kit.Row(label, ", ".join(held))
    yield from _troubles(who, rules)
    if who.concentration:
        yield kit.Row("Spell", f"Concentrating on {who.concentration}{_for(who, CONCENTRATION)}.")
    if who.rest_owed:
        yield kit.Row("Long rest", f"Interrupted: taken up now, it needs {kit.spoken(who.rest_owed)} more.")
    elif NEXT_LONG_REST in who.timers and not who.dead:
        yield kit.Row("Long rest", f"The next may begin in {kit.spoken(who.timers[NEXT_LONG_REST])}.", "faint")
    if who.dead and not who.lost:
        yield kit.Row("Revival", "Only by magic, and only if they are willing. It ends every attunement.", "faint")


def _when(defence: Defence) -> str:
    """The words that limit a defence, as they follow its type: `when wet`, or `from nonmagical weapons`."""
    return defence.when if not defence.when or LIMITING.match(defence.when) else f"when {defence.when}"


def _defence(defence: Defence) -> str:
    return f"{defence.against} {_when(defence)}{' (not applied)' if defence.is_only_shown else ''}".strip()


def _skill(skill: str) -> str:
    return skill.replace("-", " ").title().replace(" Of ", " of ")


def _extras(who: Sheet) -> Iterator[kit.Row]:
    has = who.extras
    if skills := sorted(f"{_skill(skill)} {has[name]:+}" for name, skill in SKILL_NUMBERS.items() if name in has):
        yield kit.Row("Skills", ", ".join(skills))
    if casting := [words.format(has[name]) for name, words in CASTING.items() if name in has]:
        yield kit.Row("Spells", ", ".join(casting))
    if has.get("regeneration"):
        halting = kit.listed(halting_types(who), "or")
        unless = ", but not next turn" if who.is_halted else halting and f", unless just hurt by {halting}"
        dies = " Dies only by starting a turn at 0 without it." * who.is_undying
        yield kit.Row("Regenerates", f"{has['regeneration']} each turn{unless}.{dies}")


def _troubles(who: Sheet, rules: kit.HouseRules) -> Iterator[kit.Row]:
    if who.status == "dying" and not who.is_undying:
        yield kit.Row("Death saves", f"{death_saves(who)}. One each round, until there are three of a kind.", "harm")
    elif who.status == "stable":
        yield kit.Row("Stable", f"Regains 1 hit point in {kit.spoken(who.timers[WAKING])}, unless hurt.", "warn")
    if who.is_out_cold:
        until = f"{_for(who, KNOCKED_OUT)} or until healed or aided" if who.hp else ", until they regain a hit point"
        yield kit.Row("Condition", f"Unconscious{until}. {EFFECTS['unconscious']}.", "warn")
    for held in who.cases:
        yield kit.Row("Condition", _condition(who, held, rules), "warn")
    if who.exhaustion:
        yield kit.Row("Exhaustion", f"Level {who.exhaustion}: {exhaustion(who, rules)}. Level 6 is death.", "warn")
    if who.drained:
        losses = (f"{ABILITY_NAMES.get(what, 'Hit point maximum')} -{amount}" for what, amount in who.drained.items())
        yield kit.Row("Drained", f"{', '.join(losses)}, until a long rest.", "warn")


def notes(who: Sheet, rules: kit.HouseRules) -> list[str]:
    found = [
        death_saves(who) if who.status == "dying" and not who.is_undying else "",
        "regeneration halted" if who.is_halted else "",
        f"+{who.temp} temporary" if who.temp else "",
        f"AC {who.ac}",
        "Knocked out" if KNOCKED_OUT in who.timers else "",
        *(name.title() for name in who.conditions),
        f"Exhaustion {who.exhaustion}" if who.exhaustion else "",
        f"concentrating on {who.concentration}" if who.concentration else "",
    ]
    return list(filter(None, found))


DEFENDED = {"resist": "resisted", "immune": "immune", "vulnerable": "vulnerable"}
DEFENCES = {"resist": "resistant", "immune": "immune", "vulnerable": "vulnerable"}

# The d20


def _working(event: events.D20Tested | events.AttackSeen) -> str:
    both = f" (of {kit.listed(event.faces)})" if len(event.faces) > 1 else ""
    return f"d20 {event.face}{both}{kit.adding_up(event.face, event.total, event.applied)}"


def _edges(event: events.D20Tested) -> str:
    told = []
    for name, causes in (("advantage", event.advantages), ("disadvantage", event.disadvantages)):
        if causes:
            named = ", ".join(cause for cause in causes if cause != GIVEN)
            told.append(f"{name} ({named})" if named else name)
    if len(told) == 2:
        return f", where {kit.listed(told)} cancel"
    return f", with {told[0]}" if told else ""


def _landing(event: events.D20Tested | events.AttackSeen) -> str:
    return "A critical hit" if event.critical else "A hit" if event.success else "A miss"


@kit.tells(events.D20Tested)
def d20_tested(event: events.D20Tested, at: kit.Change[Sheet]) -> str:
    if event.purpose == "attack":
        roll = f"{_working(event)} against AC {event.target}"
        return kit.Sentences(f"{at.name} attacks {event.against}{_edges(event)}: {roll}.", f"{_landing(event)}.")
    ability = ABILITY_NAMES.get(event.ability or "")
    names = {"death-save": "death save", "concentration": "concentration save", "medicine": "Medicine check"}
    what = names.get(event.purpose.split()[0], f"{_skill(event.skill) or ability} {event.purpose}")
    what += f" against {event.against}" if event.against else ""
    if not event.faces:
        fails = "would fail" if event.success else "fails"
        return f"{at.name}'s {what} {fails} with no roll: they are {kit.listed(event.disadvantages)}."
    outcome = "Success" if event.success else "Failed"
    return kit.Sentences(f"{at.name}'s {what}{_edges(event)}: {_working(event)}, needed {event.target}.", f"{outcome}.")


@kit.tells(events.AttackSeen)
def attack_seen(event: events.AttackSeen, at: kit.Change[Sheet]) -> str:
    return f"{at.name} attacks {event.against}: {_working(event)}. {_landing(event)}."


# Damage


def _part(part: events.Part, halved: bool) -> str:
    changes = [*(["halved"] if halved else []), *(DEFENDED[kind] for kind in part.defences)]
    amount = f"{part.rolled} {part.type}".strip()
    return f"{amount} ({', '.join(changes)}: {part.taken})" if changes else amount


@kit.tells(events.HitTaken, "warn")
def hit_taken(event: events.HitTaken, at: kit.Change[Sheet]) -> str:
    parts = " + ".join(_part(part, event.halved) for part in event.parts)
    total = f" = {event.damage}" if len(event.parts) > 1 else ""
    deed = f"{at.name} is {'critically hit' if event.critical else 'hit'}{at.source(event)}"
    absorbed = f"Temporary hit points {at.was.temp} -> {at.now.temp}." if event.absorbed else ""
    lost = f"Hit points {at.was.hp} -> {at.now.hp}." if event.lost else ""
    return kit.Sentences(f"{deed}: {parts}{total}.", absorbed, lost, deed=deed)


@kit.tells(events.Drained, "warn")
def drained(event: events.Drained, at: kit.Change[Sheet]) -> str:
    was, now = (
        who.maximum(at.after.rules) if event.what == "hp" else who.score(event.what) for who in (at.was, at.now)
    )
    what = ABILITY_NAMES.get(event.what, "Hit point maximum")
    deed = f"{at.name} is drained{at.source(event)}"
    return kit.Sentences(f"{deed}: {event.damage}.", f"{what} {was} -> {now}.", deed=deed)


@kit.tells(events.HitPointsCapped, "warn", runs_on=True)
def hit_points_capped(event: events.HitPointsCapped, at: kit.Change[Sheet]) -> str:
    return f"Hit points {at.was.hp} -> {event.hp}, their maximum."


@kit.tells(events.DefenceChanged)
def defence_changed(event: events.DefenceChanged, at: kit.Change[Sheet]) -> str:
    defence = Defence(event.kind, event.against, event.when)
    against = f"{'all damage' if event.against == 'all' else event.against} {_when(defence)}".strip()
    text = f"{at.name} is {'' if event.held else 'no longer '}{DEFENCES[event.kind]} to {against}."
    return f"{text} That is shown on the sheet, and not applied." if defence.is_only_shown and event.held else text


kit.says(events.Evaded, lambda event, at: f"{at.name}'s {event.title} applies.", "good", runs_on=True)


# Dying


def _spell_ends(at: kit.Change[Sheet]) -> str:
    return f"Concentration on {at.was.concentration} ends."


@kit.tells(events.Fell, "harm")
def fell(event: events.Fell, at: kit.Change[Sheet]) -> str:
    if at.was.stable:
        return f"{at.name} is dying again."
    spell = _spell_ends(at) if at.was.concentration else ""
    if at.now.is_undying:
        return kit.Sentences(f"{at.name} falls, and dies only by starting a turn there without regenerating.", spell)
    return kit.Sentences(f"{at.name} falls unconscious, and is dying.", spell)


@kit.tells(events.DeathSavesMarked, runs_on=True)
def death_saves_marked(event: events.DeathSavesMarked, at: kit.Change[Sheet]) -> str:
    return f"Death saves: {death_saves(at.now)}."


@kit.tells(events.Stabilised, "good")
def stabilised(event: events.Stabilised, at: kit.Change[Sheet]) -> str:
    return f"{at.name} is stable, and regains 1 hit point in {kit.spoken(event.seconds)}."


@kit.tells(events.KnockedOut, "harm")
def knocked_out(event: events.KnockedOut, at: kit.Change[Sheet]) -> str:
    return f"{at.name} is knocked out for {kit.spoken(event.seconds)}, unless healed or aided."


@kit.tells(events.Revived, "good")
def revived(event: events.Revived, at: kit.Change[Sheet]) -> str:
    eased = f" Exhaustion {at.was.exhaustion} -> {event.exhaustion}." if at.was.exhaustion else ""
    return f"{at.name} returns for life {at.now.life}: Hit points {event.hp}.{eased} Any attunement has ended."


kit.says(events.CameRound, lambda event, at: f"{at.name} comes round.", "good")
kit.says(events.RegenerationHalted, "That halts their regeneration.", "warn", runs_on=True)
kit.says(
    events.RegenerationFellDue,
    lambda event, at: f"{at.name} {'cannot regenerate' if event.was_halted else 'regenerates'}.",
)

# Conditions and concentration


@kit.tells(events.Exhausted, "warn")
def exhausted(event: events.Exhausted, at: kit.Change[Sheet]) -> str:
    source = f", from {event.source}" if event.source else ""
    effect = exhaustion(at.now, at.after.rules)
    return f"{at.name}'s exhaustion {at.was.exhaustion} -> {at.now.exhaustion}{source}: {effect}."


@kit.tells(events.ExhaustionEased, "good", runs_on=True)
def exhaustion_eased(event: events.ExhaustionEased, at: kit.Change[Sheet]) -> str:
    return f"Exhaustion {at.was.exhaustion} -> {at.now.exhaustion}."


@kit.tells(events.ConcentrationBegan)
def concentration_began(event: events.ConcentrationBegan, at: kit.Change[Sheet]) -> str:
    lasting = f", for up to {kit.spoken(event.seconds)}" if event.seconds else ""
    return f"{at.name} concentrates on {event.spell}{lasting}."


@kit.tells(events.ConcentrationEnded, "warn", runs_on=True)
def concentration_ended(event: events.ConcentrationEnded, at: kit.Change[Sheet]) -> str:
    return _spell_ends(at)


kit.says(events.Unaffected, lambda event, at: f"{at.name} is unaffected, being immune to {event.condition.title()}.")

# Healing and rest


@kit.tells(events.Healed, "good", runs_on=True)
def healed(event: events.Healed, at: kit.Change[Sheet]) -> str:
    if not event.regained:
        return f"Hit points stay at {at.now.hp}."
    wakes = "Awake, but prone." if at.was.hp == 0 and not at.now.has("unconscious") else ""
    return kit.Sentences(f"Hit points {at.was.hp} -> {at.now.hp}.", wakes)


@kit.tells(events.TempOffered, "good")
def temp_offered(event: events.TempOffered, at: kit.Change[Sheet]) -> str:
    if event.kept != event.amount:
        return f"{at.name} keeps {event.kept} temporary hit points, which is more than {event.amount}."
    return f"{at.name}'s temporary hit points {at.was.temp} -> {event.kept}."


@kit.tells(events.HitDieSpent)
def hit_die_spent(event: events.HitDieSpent, at: kit.Change[Sheet]) -> str:
    roll = f"d{at.now.hit_die} {event.face}{kit.signed(event.modifier)}"
    return f"{at.name} spends a hit die, and has {at.now.hit_dice}: {roll}."


@kit.tells(events.ShortRestFinished, "good")
def short_rest_finished(event: events.ShortRestFinished, at: kit.Change[Sheet]) -> str:
    why = ", as it began within 16 hours of their last long one" if event.too_soon else ""
    has_use = at.now.hit_dice and at.now.hp < at.now.maximum(at.after.rules)
    dice = f"Hit dice to spend: {at.now.hit_dice}." if has_use else ""
    finishes = f"{at.name} finishes {'only ' if event.too_soon else ''}a short rest{why}."
    return kit.Sentences(finishes, _way_to_a_long_rest(at.now) if event.too_soon else "", dice)


def _way_to_a_long_rest(who: Sheet) -> str:
    """While some of the 16 hours are left, to undo the rest would save no time."""
    if left := who.timers.get(NEXT_LONG_REST):
        return f"For a long one, wait {kit.spoken(left)} and rest again."
    return "For a long one, rest again now; or undo this, and first wait as long as their sheet says."


@kit.tells(events.LongRestFinished, "good")
def long_rest_finished(event: events.LongRestFinished, at: kit.Change[Sheet]) -> str:
    changes = [
        f"Hit dice {at.was.hit_dice} -> {at.now.hit_dice}." if event.hit_dice else "",
        f"Temporary hit points {at.was.temp} -> 0." if at.was.temp else "",
        "All that was drained comes back." if at.was.drained else "",
    ]
    return kit.Sentences(f"{at.name} finishes a long rest.", *changes)


@kit.tells(events.RestWasted, "warn")
def rest_wasted(event: events.RestWasted, at: kit.Change[Sheet]) -> str:
    return f"{at.name} began the rest at 0 hit points, and gains nothing from it."


@kit.tells(events.RestOwed, "faint")
def rest_owed(event: events.RestOwed, at: kit.Change[Sheet]) -> str:
    if not event.seconds:
        return ""
    return (
        f"{at.name}'s rest is interrupted. Taken up within the hour, a long one needs {kit.spoken(event.seconds)} more."
    )


TEXT = kit.Text(
    rows,
    notes,
    tells_conditions=True,
    counts={slot: f"level-{level} slot" for slot, level in SLOTS.items()},
    restated=("bloodied", "drained_hp", *(f"drained_{ability}" for ability in ABILITY_NAMES)),
    terms={
        "hp": "has {} hit points",
        "max_hp": "has a hit point maximum of {}",
        "temp": "has {} temporary hit points",
        "ac": "has AC {}",
        "spell_dc": "has spell DC {}",
        "successes": "has {} successful death saves",
        "failures": "has {} failed death saves",
        "concentration": "is concentrating on {}",
        "resistances": "is resistant to {}",
        "immunities": "is immune to {}",
        "vulnerabilities": "is vulnerable to {}",
        **{slot: f"has {{}} level-{level} spell slots" for slot, level in SLOTS.items()},
        **{ability: f"has {name} {{}}" for ability, name in ABILITY_NAMES.items()},
    },
)
