"""Renumbering for a merge. If their entry 12 becomes our entry 17, then their character `12.1` is our `17.1`.

Commands, dice and scopes are renumbered. Outcomes and holds are not, since they are worked out afresh.
"""

import re
from collections.abc import Iterable
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from msgspec import json, structs

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode, encode
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.ledger.events.corrections import Redid, Undid
from wyrdlog.projections import versions
from wyrdlog.projections.caches.page_index import characters_in
from wyrdlog.projections.history import History, just_before
from wyrdlog.projections.holds import holds_in
from wyrdlog.projections.queries.moments import last_place_by
from wyrdlog.projections.versions import Version
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command
from wyrdlog.rules.command_codec import Mixed
from wyrdlog.rules.common.record import Imported
from wyrdlog.rules.corrections.copies import Copy, Write
from wyrdlog.rules.corrections.correction import Scope, StoredCorrection
from wyrdlog.rules.corrections.recorded_dice import (
    SpareDie,
    command_of,
    dice_as_played,
    events_with_occasions,
    spare_in,
    state_for_occasions,
)
from wyrdlog.rules.corrections.reversal import changes_by
from wyrdlog.rules.corrections.undo import bare_step, entries_of
from wyrdlog.rules.dice import Call, Face, Key
from wyrdlog.rules.fields import PARTY, Id, IsAnId, Kind, stored_fields

_IN_A_DIE = re.compile(r"(?:^|(?<=, ))(?:(entry )([0-9]+)|([^ ,]+ )([0-9]+)(?=\.[0-9]))")
"""A die's purpose or occasion may name a place or an id: `medicine 2.1`, or `entry 12, day 3`."""


class IdMap:
    """Maps the numbers of `source` to those of `target`. An entry that `target` lacks becomes 0."""

    def __init__(self, source: Copy, target: Copy) -> None:
        self.source, self.target = source, target

    def number(self, number: int) -> int:
        return number if number <= self.source.fork_point else self.target.numbers.get(self.source.origin(number), 0)

    def writes(self, numbers: Iterable[int]) -> tuple[int, ...]:
        """The target's numbers for these writes, where they have an entry. In format 1 a merged edit had none."""
        return tuple(ours for ours in map(self.number, numbers) if ours and ours not in self.target.merges)

    def id(self, id: str) -> str:
        place, dot, rest = id.partition(".")
        return id if id in ("", PARTY) else f"{self.number(int(place))}{dot}{rest}"

    # Commands

    def command(self, command: Command) -> Command:
        if isinstance(command, Mixed):
            return Mixed.of([self.command(part) for part in command.commands()])
        changes = {}
        for field in stored_fields(type(command)):
            value, kind = getattr(command, field.name), field.spelling.kind
            annotation = {Kind.NAME: Id, Kind.NAMES: tuple[Id, ...]}.get(kind, field.annotation)
            changes[field.name] = self.number(value) if kind is Kind.ENTRY else self._value(value, annotation)
        return command.but(**changes)

    def _value(self, value: Any, annotation: Any) -> Any:
        """A field's value, with every id in it renumbered. The annotation says which strings are ids."""
        origin, parts = get_origin(annotation), get_args(annotation)
        if not value:
            return value
        if origin is Annotated:
            return self.id(value) if any(isinstance(note, IsAnId) for note in parts) else self._value(value, parts[0])
        if origin in (Union, UnionType):
            return self._value(value, next(part for part in parts if part is not NoneType))
        if origin is tuple:
            return tuple(self._value(one, parts[0]) for one in value)
        if hasattr(value, "_fields"):
            return value._make(map(self._value, value, get_type_hints(type(value), include_extras=True).values()))
        return value

    # Dice

    def _purpose(self, text: str) -> str:
        return _IN_A_DIE.sub(lambda found: f"{found[1] or found[3]}{self.number(int(found[2] or found[4]))}", text)

    def key(self, key: Key) -> Key:
        purpose, occasion = self._purpose(key.purpose), self._purpose(key.occasion)
        return key._replace(owner=self.id(key.owner), purpose=purpose, occasion=occasion)

    def die(self, die: Rolled) -> Rolled:
        return die.but(who=self.id(die.who), purpose=self._purpose(die.purpose), occasion=self._purpose(die.occasion))

    def version(self, version: Version) -> Version:
        """A version renumbered, with only its dice for events. An imported record keeps all its events."""
        command = self.command(command_of(version))
        events: list[Event]
        if isinstance(command, Imported):
            events = [event.but(who=self.id(event.who)) for event in decode(version.events)]
        else:
            state = state_for_occasions(self.source.history, [version])
            events = [self.die(die) for die in events_with_occasions(version, state) if type(die) is Rolled]
        text, rules = command_codec.dump(command), command_codec.rules_version(version.verb)
        return version._replace(command=text, events=encode(events), rules_version=rules, holds="")

    # Scopes

    def scope(self, write: Write) -> Scope:
        """The scope with which to make a write again. A bare `undo` lifts the holds of what it undid."""
        step = bare_step(write.entry)
        if isinstance(step, Undid):
            return self._with_holds(Scope(lifts=(step.entry,), restores=(step.entry,)), write)
        number = step.entry if isinstance(step, Redid) else write.number
        entry = self.source.history.store.entry(number) if step else write.entry
        if not entry.corrects:
            return Scope()
        scope = json.decode(entry.command, type=StoredCorrection).scope or self._scope_in_format_1(number)
        only = scope.only and tuple(sorted(map(self.id, scope.only)))
        until = scope.until and self.place_by(scope.until)
        return self._with_holds(structs.replace(scope, only=only, until=until), write)

    def _with_holds(self, scope: Scope, write: Write) -> Scope:
        lifts = [ours for theirs in scope.lifts for ours in self._made_as(theirs, write)]
        restores = [ours for theirs in scope.restores for ours in self._made_as(theirs, write)]
        restores = [ours for ours in restores if ours not in self.target.merges]
        return structs.replace(scope, lifts=tuple(lifts), restores=tuple(restores))

    def place_by(self, place: int) -> int:
        """The target's number for a place or, if it came by an undone merge, for the last before it that both have."""
        while not self.number(place):
            place = last_place_by(self.source.history, just_before(self.source.history.place(place).position))
        return self.number(place)

    def _made_as(self, number: int, write: Write) -> tuple[int, ...]:
        """The target's entries that made one correction before `write`. A bare `redo` of it is merged as a new one."""
        numbers = (number, *(step.number for step in self.source.bare_steps[number]))
        found = {self.number(theirs) for theirs in numbers if theirs < write.number}
        steps = (bare_step(self.target.entries[ours]) for ours in found if ours in self.target.entries)
        return tuple(sorted({*found, *(step.entry for step in steps if step)} - {0}))

    def _scope_in_format_1(self, number: int) -> Scope:
        """A correction's scope, as far as its holds show. Format 1 did not store it."""
        history = self.source.history.as_recorded(number)
        places = list(changes_by(history, entries_of(history.store.entry(number))))
        holds = [(now, hold.mark) for _, now, _ in places for hold in holds_in(now.holds) if hold.key[0] == number]
        until = next((last_place_by(history, just_before(now.position)) for now, at in holds if at.when == "before"), 0)
        only = None
        if held := {mark.who for _, mark in holds if mark.when == "within"}:
            events = (event for change in places for version in change.versions for event in decode(version.events))
            only = tuple({*history.state().characters, *characters_in(events)} - held)
        lifts = set[int]().union(*(was.holders - now.holders for was, now, _ in places if was))
        return Scope(only, until, tuple(sorted(lifts)))


class TheirDice:
    """The dice that the other copy rolled, in our numbers. A merge takes an owed die from these before it asks."""

    def __init__(self, ids: IdMap) -> None:
        self.ids, self.here, self.there = ids, ids.target, ids.source
        self.spare = _spare_of(self.there)

    def face_for(self, call: Call) -> Face | None:
        """The face, if either copy has rolled this die for the write which now makes that place of ours."""
        faces = self._from_undone_merges(call.place) | self._rolled_there(self._places().get(call.place, 0))
        return faces.get(call.key)

    def unused_in(self, merged: History) -> list[SpareDie]:
        """The dice that the merged history has not used, and does not yet store as spare."""
        here, places, unused = self.here, self._places(), []
        merged_again, had = set(map(IdMap(here, here).number, here.gone)), _spare_of(here)
        for place, of_place in sorted(versions.of_places(merged.store, places, merged.head).items()):
            ours = {*dice_as_played(merged, of_place), *had.get(place, ())}
            faces = self._from_undone_merges(place) if place in merged_again else {}
            faces |= self._rolled_there(places[place])
            unused += [SpareDie(place, *key, *face) for key, face in faces.items() if key not in ours]
        return unused

    def _places(self) -> dict[int, int]:
        """Each of our places that they may have rolled for, with its number in their copy."""
        return {ours: theirs for theirs in (*self.spare, *self.there.versions) if (ours := self.ids.number(theirs))}

    def _rolled_there(self, theirs: int) -> dict[Key, Face]:
        faces = self.spare.get(theirs, {}) | _rolled(self.there, theirs)
        return {self.ids.key(key): face for key, face in faces.items()}

    def _from_undone_merges(self, place: int) -> dict[Key, Face]:
        """The dice that we rolled for the same write, when a merge that has since been undone brought it."""
        own = IdMap(self.here, self.here)
        lines = sorted(line for line in self.here.gone if own.number(line) == place)
        return {own.key(key): face for line in lines for key, face in _rolled(self.here, line).items()}


def _rolled(copy: Copy, place: int) -> dict[Key, Face]:
    return {key: Face.of(die) for key, die in dice_as_played(copy.history, copy.versions.get(place, [])).items()}


def _spare_of(copy: Copy) -> dict[int, dict[Key, Face]]:
    return spare_in(copy.entries[number] for number in copy.merges)
