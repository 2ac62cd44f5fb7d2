"""One step of an audit in a sentence or two: who did what, with what, the roll, and what it did to the victim."""

from itertools import takewhile

from wyrdlog.app.text import deeds, entries
from wyrdlog.app.text.happenings import Happening, happenings
from wyrdlog.app.text.narration import Statement, holds_beside, statements
from wyrdlog.ledger.duration import HOUR, spoken
from wyrdlog.ledger.events import Harmed
from wyrdlog.ledger.events.actions import ActionUsed
from wyrdlog.ledger.events.core import Died, Placed, TimePassed, TimersRan, TurnBegan
from wyrdlog.projections.character import Gauge
from wyrdlog.projections.queries.death_trail import is_down, mends, worsens
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.rules.odds.steps import passes_time
from wyrdlog.wording import sentence

UNTOLD = (TurnBegan, Placed, ActionUsed)


def summary_of(view: HistoryView, replayed: ReplayedEntry, victim: str, is_light: bool) -> tuple[str, ...]:
    """`Ada is hit by Orc with Axe for 7 (17 against 15), and is dying.` and `Hit points 7 -> 0.`

    The sentences come in the order of their weight, so that the last can be left off.
    """
    theirs, moves = _told_of(victim, replayed), _gauge_moves(replayed, victim)
    found = happenings(victim, replayed, is_light)
    if own := _what_befell(victim, replayed, found):
        tallies = [line.sentences[-1] for line in theirs if _gives_figures(line)]  # such as of death saves
        kinds = {one.kind for one in found}
        is_tallied = is_down(replayed.before, victim) and ("status" not in kinds or deeds.blows_on(victim, replayed))
        return (own, *(moves or (tallies[-1:] if is_tallied else [])))
    cause = _what_befell_another(victim, replayed) or _action_used(replayed)
    if not theirs:
        return (cause,) if cause else _first_line(view, replayed).sentences
    *earlier, last = theirs[0].sentences
    if not cause and passes_time(replayed) and not _turns(replayed):
        cause = _first_line(view, replayed).text
    return tuple(filter(None, (cause, *earlier, sentence(last), *(() if _gives_figures(theirs[0]) else moves))))


def bears_on(id: str, replayed: ReplayedEntry) -> bool:
    """Whether an entry leaves a character better or worse off, or anything befalls them in it while they are down."""
    states = replayed.before, replayed.after
    is_changed = worsens(*states, id) or mends(*states, id)
    return is_changed or (is_down(replayed.before, id) and bool(happenings(id, replayed)))


def tells_of_anyone(id: str, replayed: ReplayedEntry) -> bool:
    """Whether there is more to say of an entry than that a turn or some time has passed."""
    return bool(_told_of(id, replayed) or happenings(id, replayed) or _what_befell_another(id, replayed))


def _told_of(id: str, replayed: ReplayedEntry) -> list[Statement]:
    """The log's lines about one character, but for their place in the order of turns and the name of an action."""
    return statements([s for s in replayed.steps if s.event.who == id and type(s.event) not in UNTOLD])


def _what_befell(id: str, replayed: ReplayedEntry, found: list[Happening]) -> str:
    """One sentence, or nothing where the log's own words will do: for a change of status that has no cause in play."""
    if all(one.kind == "status" for one in found) or not (who := deeds.sheet_in(replayed, id)):
        return ""
    over = f"Over {length}, " if (length := time_taken(id, replayed)) else ""
    return sentence(over + deeds.joined(who.name, [one.clause for one in found]))


def time_taken(id: str, replayed: ReplayedEntry) -> str:
    """How long an entry lasts for a character, which is until they die if they do; or nothing if under an hour."""
    lived = list(takewhile(lambda event: not (type(event) is Died and event.who == id), replayed.events))
    seconds = sum(event.seconds for event in lived if type(event) is TimePassed)
    if len(lived) < len(replayed.events):
        seconds = sum(event.seconds for event in lived if type(event) is TimersRan and event.who == id)
    return spoken(seconds) if seconds >= HOUR else ""


def _what_befell_another(victim: str, replayed: ReplayedEntry) -> str:
    """A sentence on someone else: whoever fell, or else was harmed, or else rolled outside a `next` or a wait."""
    harmed = [event.who for event in replayed.events if isinstance(event, Harmed) and event.who != victim]
    fallen = [id for id in harmed if is_down(replayed.after, id) and not is_down(replayed.before, id)]
    rollers = [] if _turns(replayed) or passes_time(replayed) else [roll.who for roll in deeds.rolls_in(replayed)]
    return next((_what_befell(id, replayed, happenings(id, replayed)) for id in (*fallen, *harmed, *rollers)), "")


def _action_used(replayed: ReplayedEntry) -> str:
    used = statements([step for step in replayed.steps if type(step.event) is ActionUsed])
    return used[0].sentences[0] if used else ""


def _turns(replayed: ReplayedEntry) -> list[Statement]:
    return statements([step for step in replayed.steps if type(step.event) is TurnBegan])


def _first_line(view: HistoryView, replayed: ReplayedEntry) -> Statement:
    """The first line that the log has for an entry, or whose turn it begins, since the rest may be about anyone."""
    held_before, _ = holds_beside(replayed.steps)
    lines = (_turns(replayed)[-1:] or statements(replayed.steps)) if replayed.version.stands and not held_before else []
    return lines[0] if lines else Statement.of(entries.body(view, replayed)[0])


def _gauge_moves(replayed: ReplayedEntry, id: str) -> list[str]:
    """`Vitality 5 -> 0, Corpus 14 -> 9.`, or nothing if no gauge moved."""
    was, now = _gauges(replayed.before, id), _gauges(replayed.after, id)
    moves = [was[label].move_to(gauge) for label, gauge in now.items() if was.get(label, gauge).left != gauge.left]
    return [f"{', '.join(moves)}."] if moves else []


def _gauges(state: State, id: str) -> dict[str, Gauge]:
    who = state.characters.get(id)
    return {gauge.label: gauge for gauge in who.gauges(state.rules)} if who else {}


def _gives_figures(line: Statement) -> bool:
    """Whether a line tells an event that changed a number on a sheet. Its teller is trusted to give those."""
    sheets = (
        (before.characters.get(event.who), after.characters.get(event.who)) for event, before, after in line.steps
    )
    return any(was and now and was.life == now.life and was.numbers() != now.numbers() for was, now in sheets)
