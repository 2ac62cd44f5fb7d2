"""A summary of one step of an audit: what happened, and what it cost or gave the victim."""

from itertools import takewhile

from wyrdlog.app.text import entries
from wyrdlog.app.text.narration import Statement, holds_beside, statements
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Harmed, Tested
from wyrdlog.ledger.events.core import TurnBegan
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import FoldStep, ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.rules.game_text import Change
from wyrdlog.rules.odds.steps import passes_time
from wyrdlog.wording import counted, sentence


def summarise(view: HistoryView, replayed: ReplayedEntry, victim: str) -> tuple[str, ...]:
    """The sentences of a step's summary: `Ada is hit by Orc (17 against 15).` and `Hit points 7 -> 0.`"""
    theirs = statements([s for s in replayed.steps if s.event.who == victim and type(s.event) is not TurnBegan])
    is_time, blows = passes_time(replayed), blows_on(victim, replayed)
    if blows and not is_time:
        opening = Statement((_blow(replayed, blows),))
    elif theirs and not is_time:
        opening = theirs[0]
    else:
        opening = _missed_attack(view, replayed) or _first_line(view, replayed)
    if moves := _gauge_moves(replayed.before, replayed.after, victim):
        *earlier, last = opening.sentences
        return opening.sentences if _gives_figures(opening) else (*earlier, sentence(last), f"{moves}.")
    if not theirs or not (is_time or blows):
        return opening.sentences
    # No gauge moved, as for someone who is already down, so the last sentence about them says what came of it.
    if (who := replayed.after.characters.get(victim)) and who.dead:
        return (*opening.sentences, f"{who.name} dies.")
    if blows and theirs[-1].steps == (blows[0],) and len(theirs[-1].sentences) == 1:
        return theirs[-1].sentences  # the blow came to nothing, and its working says why
    return (*opening.sentences, theirs[-1].sentences[-1])


def blows_on(victim: str, replayed: ReplayedEntry) -> list[FoldStep]:
    return [step for step in replayed.steps if isinstance(step.event, Harmed) and step.event.who == victim]


def roll_in_brief(roll: Tested) -> str:
    return f"{roll.total} against {roll.target}"


def _gauge_moves(before: State, after: State, victim: str) -> str:
    """`Vitality 5 -> 0, Corpus 14 -> 9`, or nothing if no gauge moved."""
    was, now = _gauges(before, victim), _gauges(after, victim)
    return ", ".join(f"{label} {was[label]} -> {left}" for label, left in now.items() if was.get(label, left) != left)


def _gauges(state: State, victim: str) -> dict[str, int]:
    who = state.characters.get(victim)
    return {gauge.label: gauge.left for gauge in who.gauges(state.rules)} if who else {}


def _gives_figures(line: Statement) -> bool:
    """Whether a line tells an event that changed a number on a sheet. Its teller is trusted to give those."""
    sheets = (
        (before.characters.get(event.who), after.characters.get(event.who)) for event, before, after in line.steps
    )
    return any(was and now and was.life == now.life and was.numbers() != now.numbers() for was, now in sheets)


def _blow(replayed: ReplayedEntry, blows: list[FoldStep]) -> str:
    """A sentence that says who struck, and gives the attack or save that let the blow land."""
    harm, before, after = first = blows[0]
    assert isinstance(harm, Harmed)
    at = Change(before.characters[harm.who], after.characters[harm.who], before, after)
    deed = "".join(line.deed for line in statements([first])) or f"{at.name} is harmed{at.source(harm)}"
    if len(blows) > 1:
        return f"{deed}, and {counted(len(blows) - 1, 'more time')}."
    earlier = [step.event for step in takewhile(lambda step: step is not first, replayed.steps)]
    rolls = [event for event in earlier if isinstance(event, Tested) and event.who in (harm.who, harm.by)]
    if not rolls or not rolls[-1].was_rolled:
        return f"{deed}."
    return f"{deed} ({'save ' if rolls[-1].who == harm.who else ''}{roll_in_brief(rolls[-1])})."


def _missed_attack(view: HistoryView, replayed: ReplayedEntry) -> Statement | None:
    """Who missed whom, if the entry is one attack that failed."""
    rolls = [event for event in replayed.events if isinstance(event, Tested)]
    if verb_of(replayed.version.verb) != "attack" or len(rolls) != 1 or rolls[0].success:
        return None
    attacker, target = view.name_in(replayed, rolls[0].who), rolls[0].against
    return Statement((f"{attacker} misses {target} ({roll_in_brief(rolls[0])}).",)) if attacker and target else None


def _first_line(view: HistoryView, replayed: ReplayedEntry) -> Statement:
    """The first line that the log has for an entry."""
    held_before, _ = holds_beside(replayed.steps)
    lines = statements(replayed.steps) if replayed.version.stands and not held_before else []
    return lines[0] if lines else Statement.of(entries.body(view, replayed)[0])
