"""The holds of earlier corrections, each with the state that it was made on.

A hold is right only while its parts go into it as they did then. `holding.py` refuses a correction that breaks that.
"""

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
from wyrdlog.rules.corrections.recorded_dice import command_at, decide_with, dice_of
from wyrdlog.rules.corrections.undo import entries_of
from wyrdlog.rules.dice import Key

RULES = "rules"
"""The part by which a hold of format 1 keeps the house rules."""


class ExistingHold(NamedTuple):
    hold: Hold
    going_in: State
    """The state going into the hold or, for a hold within an entry, into the entry."""
    unheld: State
    """The state that the entry would have left without the hold."""
    unrolled: Set[Key] = frozenset()
    """The dice that the entry would have been owed without the hold."""
    is_put_back: bool = False
    """The hold was lifted, and this correction puts it back."""


HoldsAt = dict[HoldKey, ExistingHold]


class ExistingHolds:
    def __init__(self, history: History, correction: Correction) -> None:
        self.history, self.correction, self.lifts = history, correction, correction.scope.lifts
        self.to_put_back: dict[int, list[tuple[int, set[HoldKey]]]] = {}
        """The lifted holds that come back, by place: the last head at which the place had them, and their keys."""
        self.positions: dict[int, Position] = {}
        for number in correction.scope.restores:
            write = entries_of(history.store.entry(number))
            for place, of_place in versions.touched_by(history.store, write, number).items():
                was = versions.as_of(of_place, write.start - 1)
                if was and (gone := _keys(was) - _keys(of_place[-1])):
                    self.to_put_back.setdefault(place, []).append((write.start - 1, gone))
                    self.positions[place] = was.position

    def places_to_change(self) -> dict[int, Position]:
        """The places where the correction lifts a hold or puts one back."""
        held = versions.with_holds(self.history.store, self.history.head, min(self.lifts)) if self.lifts else []
        lifted = {version.place: version.position for version in held if not version.holders.isdisjoint(self.lifts)}
        return lifted | self.positions

    def places_after(self, position: Position, ids: Set[str]) -> set[int]:
        """The later places that have a hold on any of these characters."""
        held = versions.with_holds(self.history.store, self.history.head) if ids else []
        return {
            version.place
            for version in held
            if version.position > position and any(hold.mark.who in ids for hold in holds_in(version.holds))
        }

    def kept_at(self, place: Place, state: State, is_free: Callable[[str, str], bool]) -> HoldsAt:
        """The holds that a place keeps or gets back. A correction lifts and puts back only those within its scope."""
        had = {existing.hold.key: existing for existing in _as_made(place, place.versions[-1], state)}
        kept = {key: existing for key, existing in had.items() if not (key[0] in self.lifts and is_free(*key[1:]))}
        for head, keys in self.to_put_back.get(place.number, ()):
            back = (existing for key, existing in self.as_of(place, head).items() if key in keys and is_free(*key[1:]))
            kept = {existing.hold.key: existing._replace(is_put_back=True) for existing in back} | kept
        for number, *whose in sorted(had.keys() - kept.keys(), reverse=True):
            if whose[1] == "within" and any(key[0] < number and [*key[1:]] == whose for key in kept):
                # An earlier hold on that character is in force again. It was made before the lifted one's correction.
                earlier = self.as_of(place, number - 1).items()
                kept |= {key: existing for key, existing in earlier if key in kept and [*key[1:]] == whose}
        return kept

    def as_of(self, place: Place, head: int) -> HoldsAt:
        """The holds that a place had at an earlier head."""
        version = versions.as_of(place.versions, head)
        assert version
        state = self.history.as_recorded(head).state_before(version.position)
        return {existing.hold.key: existing for existing in _as_made(place, version, state)}


def _keys(version: Version) -> set[HoldKey]:
    return {hold.key for hold in holds_in(version.holds)}


def _as_made(place: Place, version: Version, state: State) -> Iterator[ExistingHold]:
    """A version's holds, given the state going into its place. A hold of format 1 that changed nothing is left out."""
    if not (holds := holds_in(version.holds)):
        return
    start = state
    for hold in in_force(holds, "before"):
        if parts := hold.mark.parts or _parts_put_back(hold, start):
            yield ExistingHold(_narrowed(hold, {*parts}), state, state)
        state = after(state, hold.events)
    if within := [hold for hold in holds if hold.mark.when == "within"]:
        command = command_at(version, state)
        tried = command and decide_with(dice_of(place.versions, state), command, state, version.place)
        unheld = after(state, tried.events) if tried else state
        for hold in within:
            parts = hold.mark.parts or _parts_played(hold, state, unheld)
            yield ExistingHold(_narrowed(hold, {*parts}), state, unheld, tried.unrolled if tried else frozenset())
    state = after(state, [*(decode(version.events) if version.stands else []), *events_of(in_force(holds, "within"))])
    for hold in in_force(holds, "after"):
        yield ExistingHold(hold, state, state)
        state = after(state, hold.events)


# Format 1 put back whole sheets. So that anything can pass such a hold, it is cut down to the parts that it changed.


def _parts_put_back(hold: Hold, state: State) -> set[str]:
    who, held = hold.mark.who, after(state, hold.events)
    if not who:
        return {RULES} if state.setting() != held.setting() else set()
    return differing_parts(state.characters.get(who), held.characters.get(who))


def _parts_played(hold: Hold, state: State, unheld: State) -> set[str]:
    going_in, would_be, held = (at.characters.get(hold.mark.who) for at in (state, unheld, after(state, hold.events)))
    changed = differing_parts(going_in, would_be).union(*changed_by_each(state, hold.events))
    return (changed - NEVER_HELD) | differing_parts(would_be, held) or {BODY}


def _narrowed(hold: Hold, parts: set[str]) -> Hold:
    if hold.mark.parts:
        return hold
    mark = hold.mark.but(parts=tuple(sorted(parts)))
    return Hold(mark, [event.but(parts=mark.parts) if type(event) is SheetRestored else event for event in hold.events])
