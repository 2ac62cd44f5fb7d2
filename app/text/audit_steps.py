"""One step of an audit in a sentence or two: who did what, with what, the roll, and what it did to the victim."""

from wyrdlog.app.text import deeds, entries
from wyrdlog.app.text.differences import status_in_words
from wyrdlog.app.text.narration import Statement, holds_beside, statements
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Harmed
from wyrdlog.ledger.events.actions import ActionUsed
from wyrdlog.ledger.events.core import HealingGiven, Placed, TurnBegan
from wyrdlog.projections.character import Character, Gauge
from wyrdlog.projections.queries.death_trail import is_down, mends, troubles
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.rules.odds.steps import passes_time
from wyrdlog.wording import sentence, source_in_words

UNTOLD = (TurnBegan, Placed, ActionUsed)


def summary_of(view: HistoryView, replayed: ReplayedEntry, victim: str) -> tuple[str, ...]:
    """`Ada is hit by Orc with Axe for 7 (17 against 15), and is dying.` and `Hit points 7 -> 0.`

    The sentences come in the order of their weight, so that the last can be left off.
    """
    theirs, moves = _told_of(victim, replayed), _gauge_moves(replayed, victim)
    if own := _what_befell(victim, replayed):
        is_told = moves or _status_change(victim, replayed)
        is_changed = troubles(replayed.before, victim) != troubles(replayed.after, victim)
        return (own, *moves) if is_told or not (is_changed and theirs) else (own, theirs[-1].sentences[-1])
    cause = _what_befell_another(victim, replayed) or _action_used(replayed)
    if not theirs:
        return (cause,) if cause else _first_line(view, replayed).sentences
    *earlier, last = theirs[0].sentences
    if not cause and passes_time(replayed) and not _turns(replayed):
        cause = _first_line(view, replayed).text
    return tuple(filter(None, (cause, *earlier, sentence(last), *(() if _gives_figures(theirs[0]) else moves))))


def bears_on(id: str, replayed: ReplayedEntry) -> bool:
    """Whether an entry has a blow at a character, leaves them better or worse off, or has them roll while down."""
    has_rolled = any(roll.who == id and roll.was_rolled for roll in deeds.rolls_in(replayed))
    is_changed = troubles(replayed.before, id) != troubles(replayed.after, id)
    return is_changed or bool(deeds.blows_on(id, replayed)) or (has_rolled and is_down(replayed.before, id))


def _told_of(id: str, replayed: ReplayedEntry) -> list[Statement]:
    """The log's lines about one character, but for their place in the order of turns and the name of an action."""
    return statements([s for s in replayed.steps if s.event.who == id and type(s.event) not in UNTOLD])


def _what_befell(id: str, replayed: ReplayedEntry) -> str:
    """A sentence on the blows and the rolls that concern one character, or nothing if there were none."""
    if not (who := replayed.after.characters.get(id) or replayed.before.characters.get(id)):
        return ""
    blows = deeds.blows_on(id, replayed)
    rolls = [roll for roll in deeds.rolls_in(replayed) if roll.who == id]
    if blows:
        first, *others = (harm for blow in blows for harm in blow.harms)
        landed = blows[0].roll if not others else None
        save = "" if not landed or landed.who != id else "saved: " if landed.success else "failed save: "
        working = f" ({save}{deeds.roll_in_brief(landed)})" if landed else ""
        since = deeds.rolls_in(replayed, after=first)
        clauses = [deeds.harm_to(id, replayed) + working]
        clauses += deeds.rolled(replayed, [roll for roll in since if roll.who == id and not roll.success])
    else:
        clauses = [*deeds.missed(who.name, replayed), *deeds.rolled(replayed, rolls), *_healed(who, replayed)]
    if not clauses:
        return ""
    return sentence(deeds.joined(who.name, [*clauses, *filter(None, [_status_change(id, replayed)])]))


def _healed(who: Character, replayed: ReplayedEntry) -> list[str]:
    """`Ada is healed by Ben with Salve`, if she was."""
    given = [event for event in replayed.events if type(event) is HealingGiven and event.who == who.id]
    if not (given or (verb_of(replayed.version.verb) == "heal" and mends(replayed.before, replayed.after, who.id))):
        return []
    by_whom = f" by {source_in_words(given[0].by, given[0].source)}" if given else ""
    means = next((f" with {event.name}" for event in replayed.events if type(event) is ActionUsed), "")
    return [f"{who.name} is healed{by_whom}{means}"]


def _status_change(id: str, replayed: ReplayedEntry) -> str:
    was, now = replayed.before.characters.get(id), replayed.after.characters.get(id)
    if not (was and now) or was.status == now.status:
        return ""
    return (
        f"{now.name} {'dies' if now.dead else 'is up again' if now.status == 'alive' else f'is {status_in_words(now)}'}"
    )


def _what_befell_another(victim: str, replayed: ReplayedEntry) -> str:
    """The blow on someone else, the one who fell if any did; or a healer's roll. In a turn, only a blow counts."""
    harmed = [event.who for event in replayed.events if isinstance(event, Harmed) and event.who != victim]
    fallen = [id for id in harmed if is_down(replayed.after, id) and not is_down(replayed.before, id)]
    rollers = [] if _turns(replayed) or passes_time(replayed) else [roll.who for roll in deeds.rolls_in(replayed)]
    return next((_what_befell(id, replayed) for id in (*fallen, *harmed, *rollers)), "")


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
