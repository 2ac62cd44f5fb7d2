"""The holds that a correction meets, each with the state that it was made on. It may be folded on no other."""

from collections.abc import Callable, Iterator, Set
from typing import NamedTuple

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.corrections import SheetRestored
from wyrdlog.projections import versions
from wyrdlog.projections.fold import after, changed_by_each
from wyrdlog.projections.history import History, Place
from wyrdlog.projections.holds import Hold, HoldKey, events_of, holds_in, in_force
from wyrdlog.projections.parts import BODY, NEVER_HELD, differing_parts
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position, Version
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.rules.corrections.recorded_dice import command_at, dice_of, trial
from wyrdlog.rules.corrections.undo import entries_of
from wyrdlog.rules.dice import Key

RULES = "rules"
"""The part that a hold of format 1 has for the table itself."""


class OlderHold(NamedTuple):
    hold: Hold
    found: State
    """Going into it or, for a hold within an entry, into the entry."""
    unheld: State
    """What that entry would have come to without it."""
    stand_ins: Set[Key] = frozenset()
    """The dice that it would have been owed."""
    is_returning: bool = False


class OlderHolds:
    def __init__(self, history: History, correction: Correction) -> None:
        self.history, self.correction, self.lifts = history, correction, correction.scope.lifts
        self.returning: dict[int, list[tuple[int, set[HoldKey]]]] = {}
        """By place: the last head at which it had some holds that come back, and which they are."""
        self.positions: dict[int, Position] = {}
        for number in correction.scope.restores:
            write = entries_of(history.store.entry(number))
            for place, known in versions.touched_by(history.store, write, number).items():
                was = versions.as_of(known, write.start - 1)
                if was and (gone := _keys(was) - _keys(known[-1])):
                    self.returning.setdefault(place, []).append((write.start - 1, gone))
                    self.positions[place] = was.position

    def places_to_change(self) -> dict[int, Position]:
        held = versions.with_holds(self.history.store, self.history.head, min(self.lifts)) if self.lifts else []
        lifted = {version.place: version.position for version in held if not version.holders.isdisjoint(self.lifts)}
        return lifted | self.positions

    def places_after(self, position: Position, ids: Set[str]) -> set[int]:
        """Those with a hold on any of these characters."""
        held = versions.with_holds(self.history.store, self.history.head) if ids else []
        return {
            version.place
            for version in held
            if version.position > position and any(hold.mark.who in ids for hold in holds_in(version.holds))
        }

    def kept_at(self, place: Place, state: State, is_free: Callable[[str, str], bool]) -> list[OlderHold]:
        """Those that the place will have. A correction lifts and puts back only holds that are within its reach."""
        had = {older.hold.key: older for older in _as_made(place, place.versions[-1], state)}
        kept = {key: older for key, older in had.items() if not (key[0] in self.lifts and is_free(*key[1:]))}
        for head, keys in self.returning.get(place.number, ()):
            back = (older for key, older in self.as_of(place, head).items() if key in keys and is_free(*key[1:]))
            kept = {older.hold.key: older._replace(is_returning=True) for older in back} | kept
        for number, *whose in sorted(had.keys() - kept.keys(), reverse=True):
            if whose[1] == "within" and any(key[0] < number and [*key[1:]] == whose for key in kept):
                # An earlier hold on them is in force again, and was made on the story before this one's correction.
                earlier = self.as_of(place, number - 1).items()
                kept |= {key: older for key, older in earlier if key in kept and [*key[1:]] == whose}
        return list(kept.values())

    def as_of(self, place: Place, head: int) -> dict[HoldKey, OlderHold]:
        version = versions.as_of(place.versions, head)
        assert version
        state = self.history.as_recorded(head).state_before(version.position)
        return {older.hold.key: older for older in _as_made(place, version, state)}


def _keys(version: Version) -> set[HoldKey]:
    return {hold.key for hold in holds_in(version.holds)}


def _as_made(place: Place, version: Version, state: State) -> Iterator[OlderHold]:
    """A version's holds, given the state before its place. Each says its parts, and one that has none is left out."""
    if not (holds := holds_in(version.holds)):
        return
    start = state
    for hold in in_force(holds, "before"):
        if parts := hold.mark.parts or _parts_put_back(hold, start):
            yield OlderHold(_narrowed(hold, {*parts}), state, state)
        state = after(state, hold.events)
    if within := [hold for hold in holds if hold.mark.when == "within"]:
        command = command_at(version, state)
        tried = command and trial(command, state, dice_of(place.versions, state), version.place)
        unheld = after(state, tried.events) if tried else state
        for hold in within:
            parts = hold.mark.parts or _parts_played(hold, state, unheld)
            yield OlderHold(_narrowed(hold, {*parts}), state, unheld, tried.stand_ins if tried else frozenset())
    state = after(state, [*(decode(version.events) if version.stands else []), *events_of(in_force(holds, "within"))])
    for hold in in_force(holds, "after"):
        yield OlderHold(hold, state, state)
        state = after(state, hold.events)


# Format 1 put back whole sheets. So that anything can pass such a hold, it is cut down to the parts that it changed.


def _parts_put_back(hold: Hold, state: State) -> set[str]:
    who, held = hold.mark.who, after(state, hold.events)
    if not who:
        return {RULES} if state.setting() != held.setting() else set()
    return differing_parts(state.characters.get(who), held.characters.get(who))


def _parts_played(hold: Hold, state: State, unheld: State) -> set[str]:
    found, would_be, held = (at.characters.get(hold.mark.who) for at in (state, unheld, after(state, hold.events)))
    changed = differing_parts(found, would_be).union(*changed_by_each(state, hold.events))
    return (changed - NEVER_HELD) | differing_parts(would_be, held) or {BODY}


def _narrowed(hold: Hold, parts: set[str]) -> Hold:
    if hold.mark.parts:
        return hold
    mark = hold.mark.but(parts=tuple(sorted(parts)))
    return Hold(mark, [event.but(parts=mark.parts) if type(event) is SheetRestored else event for event in hold.events])
