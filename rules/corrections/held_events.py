"""What goes into a hold: a character's events as they were played, or else a copy of the held parts of their sheet."""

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
from wyrdlog.rules.corrections.route import StatePair


def events_to_hold(
    id: str, parts: set[str], states: StatePair, as_played: Sequence[Event], redecided: Redecided
) -> tuple[set[str], list[Event]]:
    """The parts to hold for a character, and their played events for those. Parts that change together stay so."""
    was, now = _changes(id, states.old, as_played), _changes(id, states.new, redecided.events)
    changes = [changed - NEVER_HELD for _, changed in (*was, *now)]
    if id in redecided.must_be_held or id not in states.old.characters or id not in states.new.characters:
        parts = parts.union(*changes) or {BODY}
    while more := set().union(*(changed for changed in changes if changed & parts)) - parts:
        parts = parts | more
    dice = [event for event in redecided.events if type(event) is Rolled]
    return parts, [event for event, changed in was if _is_kept(changed, parts) and event not in dice]


def without_held_events(held: Mapping[str, Hold], redecided: Redecided, state: State) -> list[Event]:
    """An entry's new events, less the ones that a hold replaces. Every die that was really rolled stays."""
    if not held:
        return redecided.events
    return [
        event
        for event, changed in zip(redecided.events, changed_by_each(state, redecided.events), strict=True)
        if type(event) is Rolled
        or event.who not in held
        or not (event.who in redecided.must_be_held or _is_kept(changed, held[event.who].mark.parts))
    ]


def _changes(id: str, state: State, events: Sequence[Event]) -> list[tuple[Event, set[str]]]:
    """One character's events, each with the parts of their sheet that it changes."""
    pairs = zip(events, changed_by_each(state, events), strict=True)
    return [(event, changed) for event, changed in pairs if event.who == id and type(event) is not Held]


def _is_kept(changed: set[str], parts: Iterable[str]) -> bool:
    """Whether an event goes into a hold on these parts. One that changes nothing, such as a failed check, does."""
    return not changed or not changed.isdisjoint(parts)


def restoring(id: str, parts: set[str], played: State, state: State) -> SheetRestored:
    """The event that gives a character in `state` these parts as they are in `played`."""
    who = played.characters.get(id)
    later = dropwhile(id.__ne__, played.characters) if who and id not in state.characters else ()
    return SheetRestored(
        who=id,
        game=who.game if who else "",
        sheet=json.decode(json.encode(who)),
        parts=tuple(sorted(parts)),
        ahead_of=next((other for other in later if other in state.characters), ""),
    )
