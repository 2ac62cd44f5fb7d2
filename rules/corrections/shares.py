"""One character's share of an entry, as a hold keeps it: their events for some parts, or those parts themselves."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import dropwhile

from msgspec import json

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.ledger.events.corrections import Held, SheetRestored
from wyrdlog.projections.fold import changed_by_each
from wyrdlog.projections.holds import Hold
from wyrdlog.projections.parts import BODY, NEVER_HELD
from wyrdlog.projections.state import State
from wyrdlog.rules.corrections.redecide import Redecided
from wyrdlog.rules.corrections.state_pair import StatePair


def played_share(
    id: str, parts: set[str], states: StatePair, as_played: Sequence[Event], redecided: Redecided
) -> tuple[set[str], list[Event]]:
    """The parts to hold, and the events that keep them. Parts that one event changes together are held together."""
    was, now = _changes(id, states.old, as_played), _changes(id, states.new, redecided.events)
    changes = [changed - NEVER_HELD for _, changed in (*was, *now)]
    if id in redecided.excused or id not in states.old.characters or id not in states.new.characters:
        parts = parts.union(*changes) or {BODY}
    while more := set().union(*(changed for changed in changes if changed & parts)) - parts:
        parts = parts | more
    dice = [event for event in redecided.events if type(event) is Rolled]
    return parts, [event for event, changed in was if _is_kept(changed, parts) and event not in dice]


def without_shares(held: Mapping[str, Hold], redecided: Redecided, state: State) -> list[Event]:
    """An entry's events, less those that a hold stands in for. Every die that was really rolled stays."""
    if not held:
        return redecided.events
    return [
        event
        for event, changed in zip(redecided.events, changed_by_each(state, redecided.events), strict=True)
        if type(event) is Rolled
        or event.who not in held
        or not (event.who in redecided.excused or _is_kept(changed, held[event.who].mark.parts))
    ]


def _changes(id: str, state: State, events: Sequence[Event]) -> list[tuple[Event, set[str]]]:
    """Someone's events, each with the parts that it changes."""
    pairs = zip(events, changed_by_each(state, events), strict=True)
    return [(event, changed) for event, changed in pairs if event.who == id and type(event) is not Held]


def _is_kept(changed: set[str], parts: Iterable[str]) -> bool:
    """An event that changes nothing, such as a failed check, is told with the rest of what happened to them."""
    return not changed or not changed.isdisjoint(parts)


def restoring(id: str, parts: set[str], played: State, state: State) -> SheetRestored:
    """What gives someone in `state` these parts as they are in `played`."""
    who = played.characters.get(id)
    later = dropwhile(id.__ne__, played.characters) if who and id not in state.characters else ()
    return SheetRestored(
        who=id,
        game=who.game if who else "",
        sheet=json.decode(json.encode(who)),
        parts=tuple(sorted(parts)),
        ahead_of=next((other for other in later if other in state.characters), ""),
    )
