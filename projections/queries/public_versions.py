"""Helpers that put a place's versions and holds so that players cannot tell where only something hidden changed."""

from collections.abc import Collection, Sequence

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.corrections import Held, SheetRestored
from wyrdlog.projections.holds import Hold, Layout, events_of, holds_in, in_force
from wyrdlog.projections.queries.public_events import public_state
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version


def held_within(version: Version) -> list[Event]:
    """The events of the holds within a place, without the `SheetRestored` that may end each: it tells nothing more."""
    return events_of(
        Hold(mark, events[:-1] if events and type(events[-1]) is SheetRestored else events)
        for mark, events in in_force(holds_in(version.holds), "within")
    )


def recorded(version: Version) -> list[Event]:
    """A version's own events, whether or not it stands, and then those of the holds within its place."""
    return [*decode(version.events), *held_within(version)] if version.holds else decode(version.events)


def look_the_same(was: Version, now: Version) -> bool:
    """Whether two filtered versions show the same. It makes no difference whether an event is a hold's."""
    if (was.standing, was.ruled) != (now.standing, now.ruled):
        return False
    if not (was.holds or now.holds):
        return was.events == now.events
    old, new = (sorted(repr(event) for event in recorded(one) if type(event) is not Held) for one in (was, now))
    return old == new


def without_repeats(seen: list[Version]) -> list[Version]:
    """Filtered versions, with each that looks like the one before merged into that one."""
    distinct = seen[:1]
    for version in seen[1:]:
        if look_the_same(was := distinct[-1], version):
            played = was if version.holds else version
            distinct[-1] = version._replace(
                entry=was.entry, written_by=was.written_by, events=played.events, holds=played.holds
            )
        else:
            distinct.append(version)
    return distinct


def state_going_in(whole: ReplayedEntry, named: Collection[str], events: Sequence[Event]) -> State:
    """The players' state before a place, allowing for what its holds do out of their sight."""
    if not whole.version.holds:
        return public_state(whole.before, named)
    state = public_state(whole.opening, named)
    for event in events[Layout.of(events).before]:
        if type(event) is SheetRestored:
            state.characters.put(event.who, public_state(whole.before).characters.get(event.who))
    for who in public_state(whole.closing, named).characters.among(named):
        if who.npc and who.id not in state.characters:  # a hold has brought them back into play
            state.characters.put(who.id, who)
    return state
