"""A step of an audit in a line or two: what it was, and what it cost or gave the one who died."""

from itertools import takewhile

from wyrdlog.app.text import entries
from wyrdlog.app.text.narration import tell
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Harmed, Tested
from wyrdlog.ledger.events.core import TurnBegan
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import FoldStep, ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.rules.odds.acts import passes_time
from wyrdlog.wording import counted, sentence


def gist(view: HistoryView, replayed: ReplayedEntry, victim: Character) -> str:
    steps = [step for step in replayed.steps if step.event.who == victim.id and type(step.event) is not TurnBegan]
    theirs = [line.text for line in tell(steps)]
    is_time, blows = passes_time(replayed), blows_on(victim, replayed)
    if blows and not is_time:
        deed = _blow(replayed, blows)
    elif theirs and not is_time:
        deed = theirs[0]
    else:
        deed = _miss(view, replayed) or entries.body(view, replayed)[0].text
    was, now = _gauges(replayed.before, victim), _gauges(replayed.after, victim)
    if changes := [f"{label} {was[label]} -> {left}" for label, left in now.items() if was.get(label, left) != left]:
        return deed if "->" in deed else f"{sentence(deed)} {', '.join(changes)}."
    if not theirs or not (is_time or blows):
        return deed
    # No gauge moved, as for someone who is already down, so the last word on them says what came of it.
    if (left := replayed.after.characters.get(victim.id)) and left.dead:
        return f"{deed} {left.name} dies."
    last = theirs[-1].rpartition(". ")[2]
    return last if blows and last == tell(blows[:1])[0].text else f"{deed} {last}"


def blows_on(victim: Character, replayed: ReplayedEntry) -> list[FoldStep]:
    return [step for step in replayed.steps if isinstance(step.event, Harmed) and step.event.who == victim.id]


def _gauges(state: State, victim: Character) -> dict[str, int]:
    who = state.characters.get(victim.id)
    return {gauge.label: gauge.left for gauge in who.gauges(state.rules)} if who else {}


def _blow(replayed: ReplayedEntry, blows: list[FoldStep]) -> str:
    """Who struck, and the attack or save that let it land."""
    first, harm = blows[0], blows[0].event
    assert isinstance(harm, Harmed)
    opening = tell([first])[0].text.partition(": ")[0].partition(". ")[0].removesuffix(".")
    if len(blows) > 1:
        return f"{opening}, and {counted(len(blows) - 1, 'more time')}."
    earlier = [step.event for step in takewhile(lambda step: step is not first, replayed.steps)]
    rolls = [event for event in earlier if isinstance(event, Tested) and event.who in (harm.who, harm.by)]
    if not rolls or not getattr(rolls[-1], "face", True):  # the helpless fail a save with no roll
        return f"{opening}."
    return f"{opening} ({'save ' if rolls[-1].who == harm.who else ''}{roll_in_brief(rolls[-1])})."


def _miss(view: HistoryView, replayed: ReplayedEntry) -> str:
    """Nothing, unless it is one attack that failed."""
    rolls = [event for event in replayed.events if isinstance(event, Tested)]
    if verb_of(replayed.version.verb) != "attack" or len(rolls) != 1 or rolls[0].success:
        return ""
    attacker, target = view.name_in(replayed, rolls[0].who), getattr(rolls[0], "against", "")
    return f"{attacker} misses {target} ({roll_in_brief(rolls[0])})." if attacker and target else ""


def roll_in_brief(roll: Tested) -> str:
    return f"{roll.total} against {roll.target}"
