"""The sentence for each event that every game shares."""

from wyrdlog.app.text.effects import label
from wyrdlog.games import registry
from wyrdlog.ledger import notation
from wyrdlog.ledger.duration import spoken
from wyrdlog.ledger.events import Concealable, core
from wyrdlog.projections.character import Character, Condition
from wyrdlog.refusal import too_new
from wyrdlog.rules.common.effects.text import lasts
from wyrdlog.rules.common.house import house_rules
from wyrdlog.rules.game import game_named, game_of, mechanics_named, text_of
from wyrdlog.rules.game_text import Change, says, tells
from wyrdlog.wording import (
    adding_up,
    cause_in_words,
    counted,
    having,
    is_an_adjective,
    listed,
    sentence,
    signed,
    source_in_words,
)

FACES_SHOWN = 20
REFILLED = {
    "short": "any rest refills it",
    "long": "a long rest refills it",
    "session": "each session refills it",
    "never": "nothing refills it",
    "turn": "each of their turns refills it",
    "short-one": "a short rest gives one back, and a long rest all",
}
RECOVERY = {"mild": "scene", "moderate": "session", "severe": "scenario"}
"""The period that a consequence of each severity takes to recover."""

# The campaign


@tells(core.CampaignBegan, "title")
def campaign_began(event: core.CampaignBegan, at: Change[Character]) -> str:
    return f"{event.title} begins: a campaign of {game_named(event.game).title}."


@tells(core.RuleChanged)
def rule_changed(event: core.RuleChanged, at: Change[Character]) -> str:
    if registry.is_from_a_file(event.key):
        return _file_changed(event, at.before.rules.get(event.key))
    if event.key not in (known := house_rules()):
        raise too_new(f"the house rule {event.key}")
    was = known[event.key].under(at.before.rules)
    return f"House rule {event.key}: {'still' if was == event.value else f'{was} ->'} {event.value}."


def _file_changed(event: core.RuleChanged, was: str | None) -> str:
    rules, interpreter = f"The rules of {registry.title_in(event.key)}", mechanics_named(event.key).interpreter
    if not (was and interpreter):
        return f"{rules} come into play."
    dropped = listed(interpreter.dropped_labels(was, event.value), most=60)
    hidden = f" They no longer have {dropped}, which sheets keep hidden until it is put back." if dropped else ""
    return f"{rules} change from here on.{hidden}"


@tells(core.PeriodBegan, "title", runs_on=True)
def period_began(event: core.PeriodBegan, at: Change[Character]) -> str:
    title = f": {event.title}" if event.title else ""
    if event.period != "session":
        return sentence(f"A new {event.period} begins{title}")
    played = f", played on {event.played_on}," if event.played_on else ""
    return sentence(f"Session {at.after.session}{played} begins{title}")


@tells(core.PeriodEnded, "title")
def period_ended(event: core.PeriodEnded, at: Change[Character]) -> str:
    return f"Session {at.after.session} ends." if event.period == "session" else ""


@tells(core.Noted)
def noted(event: core.Noted, at: Change[Character]) -> str:
    about = f" on {at.name}" if at.name else ""
    return f"{'Secret note' if event.secret else 'Note'}{about}: {event.text}"


says(core.SceneNamed, lambda event, at: sentence(f"This scene is: {event.title}"), "title")
says(core.MilestoneReached, lambda event, at: f"A {event.size} milestone.", "title")
says(core.Revealed, lambda event, at: f"{at.name} comes into sight.")
says(core.Disputed, lambda event, at: f"Entry {event.place} is disputed.", "warn")
says(core.Upheld, lambda event, at: f"Entry {event.place} is upheld.")

# Dice and time


def _secretly(event: Concealable) -> str:
    return " in secret" if event.secret else ""


@tells(core.Totalled)
def totalled(event: core.Totalled, at: Change[Character]) -> str:
    roller = f"{at.name} rolls" if at.name else "Rolled"
    return f"{roller} {event.notation}{_secretly(event)}: {event.total}."


@tells(core.RollImported)
def roll_imported(event: core.RollImported, at: Change[Character]) -> str:
    what = " for ".join(filter(None, (event.formula, event.purpose))) if event.formula else event.purpose
    shown, more = event.dice[:FACES_SHOWN], event.dice[FACES_SHOWN:]
    faces = ", ".join(notation.face_name(1 if sides is None else sides, face) for sides, face in shown)
    if more:
        faces += f" and {len(more):,} more"
    total = f"{event.total:.13g}" if event.total is not None else faces and "total unknown"
    result = " ".join(filter(None, (total, faces and f"[{faces}]")))
    asides = "; ".join(filter(None, (event.remark, event.at, "imported")))
    rolled = f"{at.name or event.speaker or 'Someone'} rolled {what}".strip()
    return f"{rolled}{_secretly(event)}: {result or 'result unknown'} ({asides})."


@tells(core.RestPaused, "faint")
def rest_paused(event: core.RestPaused, at: Change[Character]) -> str:
    return f"{at.name}'s rest is paused at {spoken(event.seconds)}: the next rest goes on from there."


@tells(core.PauseEnded, "faint")
def pause_ended(event: core.PauseEnded, at: Change[Character]) -> str:
    if event.resumed and at.was.paused_rest:
        return f"{at.name}'s rest goes on from {spoken(at.was.paused_rest.seconds)}."
    return f"{at.name}'s paused rest is over."


says(core.ImportFinished, lambda event, at: f"{counted(event.rolls, 'roll')} imported from {event.origin}.")


@tells(core.TimePassed)
def time_passed(event: core.TimePassed, at: Change[Character]) -> str:
    return "" if event.by_counts else f"{'A rest of' if event.resting else 'Time passes:'} {spoken(event.seconds)}."


says(
    core.CountsPassed,
    lambda event, at: "" if event.secret else f"The timing track moves {counted(event.counts, 'count')}.",
)

# Characters


@tells(core.Joined)
def joined(event: core.Joined, at: Change[Character]) -> str:
    role = " as a minion" if event.minion else " as an NPC" if event.npc else ""
    if event.summoned and event.minion:  # as any monster of a book is, however great
        role = ""
    role += ", with no sheet" if at.now.is_bare else ""
    heir = f", succeeding {at.name_of(event.succeeds)}" if event.succeeds else ""
    gauges = ", ".join(
        f"{label} {left}" if left == full else f"{label} {left}/{full}"
        for label, left, full in at.now.gauges(at.after.rules)
    )
    return f"{event.name} joins{role}{heir}{gauges and f': {gauges}'}."


@tells(core.BestiaryImported)
def bestiary_imported(event: core.BestiaryImported, at: Change[Character]) -> str:
    return f"{event.origin} gives the bestiary {counted(len(event.foes), 'kind')} of foe."


@tells(core.Adjusted, runs_on=True)
def adjusted(event: core.Adjusted, at: Change[Character]) -> str:
    field, was = label(at.now, event.field, at.after.rules), at.was.numbers().get(event.field)
    aside = ", but the rules no longer have it, so no sheet shows it"
    is_hidden = text_of(at.now).is_hidden(at.now, at.after.rules, event.field)
    return f"{field} {'none' if was is None else was} -> {event.value}{aside * is_hidden}."


@tells(core.StatusDeclared)
def status_declared(event: core.StatusDeclared, at: Change[Character]) -> str:
    still = f", but still {at.now.status}" if at.now.status != event.status else ""
    return f"{at.name} is {event.status.replace('-', ' ')}, on the GM's word{still}."


@tells(core.Glimpsed)
def glimpsed(event: core.Glimpsed, at: Change[Character]) -> str:
    if event.against:
        return f"{at.name} attacks {event.against}, and {'misses' if event.what == 'missed' else 'hits'}."
    deeds = {"hit": f"is hit{at.source(event)}", "died": "dies"}
    return f"{at.name} {deeds.get(event.what, event.what)}."


@tells(core.Attempted)
def attempted(event: core.Attempted, at: Change[Character]) -> str:
    deed = f"{at.name} attacks" if event.purpose == "attack" else f"{at.name}'s {event.purpose} against"
    working = f"{event.dice} {event.rolled}{adding_up(event.rolled, event.total, event.applied)}"
    return f"{deed} {event.against}: {working}. {'Success' if event.success else 'Failed'}."


@tells(core.HealingGiven, runs_on=True)
def healing_given(event: core.HealingGiven, at: Change[Character]) -> str:
    if event.by == event.who or not event.amount:
        return ""
    return f"Healing from {source_in_words(event.by, at.name_of(event.by, event.source))}."


@tells(core.Tended)
def tended(event: core.Tended, at: Change[Character]) -> str:
    return f"{at.name} is tended by {at.name_of(event.by)}. {'Success' if event.success else 'Failed'}."


says(core.Renamed, lambda event, at: f"{at.was.name} is now called {event.name}.")
says(core.PlayerChanged, lambda event, at: f"{at.name} is now played by {event.player}.")
says(core.Died, lambda event, at: sentence(f"{at.name} dies{cause_in_words(event.cause)}"), "harm")
says(core.Retired, lambda event, at: f"{at.name} leaves play.")
says(core.PresenceChanged, lambda event, at: f"{at.name} is {'away' if event.away else 'back'}.")

# Counts and conditions


@tells(core.Counted)
def count_changed(event: core.Counted, at: Change[Character]) -> str:
    count, what = at.now.counts[event.thing], text_of(at.now).amount_of(event.thing, abs(event.amount))
    if event.amount >= 0:
        deed = f"{'regains' if event.refill else 'gains'} {what}"
    else:
        deed = f"pays {at.name_of(event.by)} {what}" if event.by else f"spends {what}"
    return f"{at.name} {deed}, and has {count.left:,}{f' of {count.most:,}' if count.most else ''}."


@tells(core.LeftOver)
def left_over(event: core.LeftOver, at: Change[Character]) -> str:
    return f"That leaves {f'{event.amount:,}' if event.amount else 'no'} {event.thing.replace('_', ' ')} over."


@tells(core.ConditionGained, "warn")
def condition_gained(event: core.ConditionGained, at: Change[Character]) -> str:
    source = f", from {event.source}" if event.source else ""
    lasting = lasts(at.now, Condition.of(event).end_timer)
    return f"{at.name} {having(event.condition)}{source}{lasting and f', {lasting}'}."


@tells(core.ConditionEnded, "good", runs_on=True)
def condition_ended(event: core.ConditionEnded, at: Change[Character]) -> str:
    name = event.condition
    if event.case is None:
        return f"No longer {name}." if is_an_adjective(name) else f"The condition {name.title()} ends."
    source = next((held.source for held in at.was.conditions[name] if held.case == event.case), "")
    return f"One case ends{source and f' (from {source})'}, but {at.name} {having(name, 'still')}."


@tells(core.PoolSet)
def pool_set(event: core.PoolSet, at: Change[Character]) -> str:
    refilled = REFILLED.get(event.refills, f"it recharges on a {event.refills} as their turn starts")
    text = text_of(at.now)
    store = f"store of {text.count_name(event.thing)}" if event.thing in text.counts else event.thing
    return f"{at.name}'s {store} holds {event.most:,}, and {refilled}."


@tells(core.RechargeRolled)
def recharge_rolled(event: core.RechargeRolled, at: Change[Character]) -> str:
    outcome = "recharges" if event.face >= event.needed else "does not recharge"
    return f"{at.name}'s {event.thing} {outcome}: d6 {event.face}, needed {event.needed}."


# Gear


def stack(name: str, count: int) -> str:
    return f"{name} x{count}" if count > 1 else name


def _load(at: Change[Character]) -> str:
    """What a change of gear does to its owner, in a game where gear counts."""
    gear = text_of(at.now).gear
    return gear(at) if gear else ""


@tells(core.ItemGained)
def item_gained(event: core.ItemGained, at: Change[Character]) -> str:
    text = f"{at.name} {'wears' if event.worn else 'takes'} {stack(event.name, event.count)}.{_load(at)}"
    if at.now.is_bare:
        return text
    if event.armour and not text_of(at.now).gear:
        return f"{text} An item's armour stops nothing in {game_of(at.now).title}."
    return f"{text} It gives armour only once worn." if event.armour and not event.worn else text


@tells(core.ItemDropped)
def item_dropped(event: core.ItemDropped, at: Change[Character]) -> str:
    what = stack(at.was.items[event.item].name, event.count)
    return f"{at.name} {'hands over' if event.to else 'parts with'} {what}.{_load(at)}"


def shortfall(name: str, event: core.FellShort) -> str:
    what = event.what.replace("_", " ")  # as in hit_dice
    if event.found:
        return f"{name} falls short, with only {event.found:,} of the {event.wanted:,} {what} needed."
    return f"{name} has no {what} to part with{f', and needed {event.wanted:,}' if event.wanted > 1 else ''}."


@tells(core.ItemWorn)
def item_worn(event: core.ItemWorn, at: Change[Character]) -> str:
    return f"{at.name} {'puts on' if event.worn else 'takes off'} {at.now.items[event.item].name}.{_load(at)}"


says(core.FellShort, lambda event, at: shortfall(at.name, event), "warn")

# Aspects and consequences


@tells(core.AspectGained)
def aspect_gained(event: core.AspectGained, at: Change[Character]) -> str:
    kind = "high concept" if event.high_concept else "aspect"
    replacing = f', in place of "{event.replaces}"' if event.replaces else ""
    return f'{at.name} has the {kind} "{event.text}"{replacing}.'


says(core.AspectLost, lambda event, at: f'{at.name} no longer has the aspect "{event.text}".')


@tells(core.ConsequenceTaken, "warn")
def consequence_taken(event: core.ConsequenceTaken, at: Change[Character]) -> str:
    article = "an" if event.severity == "extreme" else "a"
    return f'{at.name} takes {article} {event.severity} consequence: "{event.text}".'


@tells(core.Treated)
def treated(event: core.Treated, at: Change[Character]) -> str:
    whose = "their own" if event.by == event.who else f"{at.name}'s"
    rolled = event.total - event.bonus - sum(one.amount for one in event.applied)
    terms = signed(event.bonus) + "".join(f"{signed(one.amount)} ({one.title})" for one in event.applied if one.amount)
    working = terms and f"{rolled:+}{terms} = "
    return (
        f'{at.name_of(event.by)} treats {whose} "{at.was.consequences[event.consequence].text}": '
        f"4dF {working}{event.total:+}, needed {event.target:+}. {'Success' if event.success else 'Failed'}."
    )


@tells(core.RecoveryStarted, "good")
def recovery_started(event: core.RecoveryStarted, at: Change[Character]) -> str:
    period = RECOVERY[at.now.consequences[event.consequence].severity]
    return f'{at.name}\'s "{event.text}" is recovering, and goes after one whole {period}.'


@tells(core.ConsequenceCleared, "good")
def consequence_cleared(event: core.ConsequenceCleared, at: Change[Character]) -> str:
    held = at.was.consequences[event.consequence]
    outcome = "is an ordinary aspect now" if held.severity == "extreme" else "is gone"
    return f'{at.name}\'s "{held.text}" {outcome}.'
