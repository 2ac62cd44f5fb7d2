"""The table as a set of facts, and sheets that record which of their facts a rule reads.

("2.1", "hp", None)       7                  a plain field
("2.1", "counts", ...)    ("gold", "oil")    the keys of a dict, in order, so that an absence is a fact too
("2.1", "counts", "oil")  Count(left=3)      one of its values
("2.1", "", None)         Sheet              that they are in play, and on what kind of sheet

Two more are worked out from a sheet's effects, so that a rule which needs only these reads no countdown:

("2.1", "effects on", "save")   (Bless, Bane)      as `Character.effects_on` gives them
("2.1", "keepers", None)        {"3.1"}            who keeps their effects up, as by concentration
"""

import dataclasses
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple, NoReturn, Self

from wyrdlog.ledger.events import Event
from wyrdlog.projections.character import Character, Effect, by_what_they_change
from wyrdlog.projections.state import State

Fact = tuple[str, str, Hashable]
"""A character's id, a field of their sheet, and a key in that field."""
Facts = dict[Fact, Any]
ABSENT = object()
"""The value of a fact about someone who is not in play, or a key that is not there."""
SETTING: Fact = ("", "", None)
"""The game, the house rules, and whether a session is open."""
EFFECTS, EFFECTS_ON, KEEPERS = "effects", "effects on", "keepers"


def _facts_of(state: State, id: str) -> Facts:
    """Every fact about one character, or with no id the setting."""
    if not id:
        return {SETTING: (state.game, tuple(state.rules.items()), state.in_session)}
    who = state.characters.get(id)
    return {(id, "", None): who.__class__, **_as_facts(id, vars(who))} if who else {}


def _as_facts(id: str, values: Mapping[str, Any]) -> Facts:
    facts: Facts = {}
    for field, value in values.items():
        if isinstance(value, dict):
            facts[id, field, ...] = tuple(value)
            for key, item in value.items():
                facts[id, field, key] = item
            if field == EFFECTS and value:
                facts |= _of_effects(id, tuple(value.values()))
        else:
            facts[id, field, None] = value
    return facts


@lru_cache(maxsize=1024)
def _of_effects(id: str, effects: tuple[Effect, ...]) -> Facts:
    """The facts that are worked out from a sheet's effects. An empty one is absent."""
    facts: Facts = {(id, EFFECTS_ON, kind): tuple(some) for kind, some in by_what_they_change(effects).items()}
    keepers = frozenset(effect.by for effect in effects if effect.rests_on)
    return facts | {(id, KEEPERS, None): keepers} if keepers else facts


def value_of(state: State, fact: Fact) -> Any:
    id, field, key = fact
    if not (field and (who := state.characters.get(id))):
        return _facts_of(state, id).get(fact, ABSENT)
    if field in (EFFECTS_ON, KEEPERS):
        return _of_effects(id, tuple(who.effects.values())).get(fact, ABSENT)
    value = vars(who).get(field, ABSENT)
    if isinstance(value, dict):
        return tuple(value) if key is ... else value.get(key, ABSENT)
    return value if key is None else ABSENT


def with_facts(state: State, id: str, facts: Facts) -> State:
    """The state with some facts about one character, or the setting, changed. It may change `state` in place."""
    if not id:
        game, rules, in_session = facts[SETTING]
        return dataclasses.replace(state, game=game, rules=dict(rules), in_session=in_session)
    state.characters.put(id, sheet_with(state.characters.get(id), id, facts))
    return state


def sheet_with(real: Character | None, id: str, facts: Facts) -> Character | None:
    """A copy of a sheet with some of its facts changed, or None for someone who is not in play."""
    sheet_type, who = facts.get((id, "", None), type(real) if real else ABSENT), None
    if sheet_type is not ABSENT:
        who, was = object.__new__(sheet_type), vars(real) if real else {}
        values = was.copy() if type(real) is sheet_type else {field: was.get(field) for field in _fields_of(sheet_type)}
        who.__dict__ = values
        for (_, field, key), value in facts.items():
            if field in values and key is None:
                values[field] = value
            elif field in values:
                items = was.get(field, {})
                keys = facts.get((id, field, ...), items)
                values[field] = {each: facts.get((id, field, each), items.get(each)) for each in keys}
    return who


@cache
def _fields_of(sheet_type: type) -> list[str]:
    return [field.name for field in dataclasses.fields(sheet_type)]


def changes(before: State, after: State) -> Facts:
    """The new value of each fact that differs. Whatever was written to a tracked sheet counts as read."""
    is_same_setting = (before.game, before.rules, before.in_session) == (after.game, after.rules, after.in_session)
    found = {} if is_same_setting else _facts_of(after, "")
    for id in after.characters.ids_differing_from(before.characters):
        was, now = before.characters.get(id), after.characters.get(id)
        if not (was and now and type(was) is type(now)):
            found |= _differences(_facts_of(before, id), _facts_of(after, id))
            continue
        found |= _changed(id, vars(was), vars(now)) if (edits := edits_of(now)) is None else edits
    return found


def edits_of(who: Character) -> Facts | None:
    """The changes to a sheet since tracking began, or None if it is not tracked."""
    return _changed(who._tracker.id, who._tracker.original, who._edits()) if isinstance(who, _TrackedSheet) else None


def _changed(id: str, original: Mapping[str, Any], values: Mapping[str, Any]) -> Facts:
    found: Facts = {}
    for field, value in values.items():
        if value is (old := original[field]):
            continue
        if isinstance(value, dict):
            if value != old or (len(value) > 1 and [*value] != [*old]):
                found |= _differences(_as_facts(id, {field: old}), _as_facts(id, {field: value}))
        elif value != old:
            found[id, field, None] = value
    return found


def _differences(old: Facts, new: Facts) -> Facts:
    return dict.fromkeys(old.keys() - new.keys(), ABSENT) | dict(new.items() - old.items())


# Tracking what is read


def tracking_reads(who: Character, reads: set[Fact]) -> Character:
    """A sheet that is just like this one, and adds to `reads` each fact that is read from it or from its copies."""
    sheet_type: type = type(who)
    sheet: _TrackedSheet = object.__new__(_tracked_type(sheet_type))
    sheet._tracker = _Tracker(who.id, vars(who), reads, {}, {})
    return sheet


class ForbiddenAccess(Exception):
    """A rule has used a sheet, or an event, that `groups.py` or `pauses.py` took it not to need."""


def forbidden(*_: object) -> NoReturn:
    raise ForbiddenAccess


class LaterEvents(list[Event]):
    """A turn's events, with the earlier ones forbidden. A rule may note the length, and read on from there."""

    def __len__(self) -> int:
        return super().__len__() + 1

    def __getitem__(self, span: Any) -> Any:
        is_later = isinstance(span, slice) and (span.start or 0) > 0 and span.stop is span.step is None
        return super().__getitem__(slice(span.start - 1, None)) if is_later else forbidden()

    __iter__ = __reversed__ = __contains__ = __bool__ = __eq__ = __add__ = copy = count = index = forbidden


class _Forbidden(dict[str, Any]):
    def __missing__(self, field: str) -> NoReturn:
        raise ForbiddenAccess


def forbid(who: Character) -> Character:
    """Empties a tracked sheet in place. To read any field but its id, or to list a later edit, then raises."""
    assert isinstance(who, _TrackedSheet)
    _fetched(who).clear()
    who._tracker = _Tracker(who._tracker.id, _Forbidden(id=who._tracker.id), set(), {}, {})
    return who


class _Tracker(NamedTuple):
    """What a tracked sheet shares with its copies."""

    id: str
    original: dict[str, Any]
    reads: set[Fact]
    noted: dict[str, Any]
    """The plain fields that have been noted already, which a copy need not fetch again."""
    effects_on: dict[tuple[str, ...], list[Effect]]
    """The answers that the original has given to `effects_on`, whose reads have been noted."""

    def note(self, field: str, in_full: bool = False) -> None:
        """Records a read of a field. For a dict that is only its keys, unless `in_full`."""
        value = self.original[field]
        if not isinstance(value, dict):
            self.reads.add((self.id, field, None))
            self.noted[field] = value
        else:
            self.reads.add((self.id, field, ...))
            if in_full:
                self.reads.update((self.id, field, key) for key in value)


_fetched = vars(Character)["__dict__"].__get__
"""Gives a tracked sheet's real `__dict__`: the fields that have been read or written so far."""


class _TrackedSheet(Character):
    """A sheet that begins with no fields, and fetches each when it is first read. Later reads cost nothing."""

    __slots__ = ("_tracker",)
    _tracker: _Tracker

    def _edits(self) -> dict[str, Any]:
        """The fields that may have been written, as plain values."""
        edits, noted = {}, self._tracker.noted
        for field, value in _fetched(self).items():
            if isinstance(value, _TrackedDict) and value.tracker is self._tracker and value.field == field:
                if value.is_edited:
                    edits[field] = dict(dict.items(value))
                    if field == EFFECTS:  # since the facts that are worked out from them all may change
                        self._tracker.note(field, in_full=True)
            elif noted.get(field, ABSENT) is not value:
                self._tracker.note(field, in_full=True)
                edits[field] = value.copy() if isinstance(value, dict) else value
        return edits

    def effects_on(self, *kinds: str) -> list[Effect]:
        tracker, effects = self._tracker, _fetched(self).get(EFFECTS)
        if effects is not None and not (isinstance(effects, _TrackedDict) and effects.is_untouched(tracker, EFFECTS)):
            return super().effects_on(*kinds)
        if kinds not in tracker.effects_on:
            found = _of_effects(tracker.id, tuple(tracker.original[EFFECTS].values()))
            tracker.reads.update(facts := [(tracker.id, EFFECTS_ON, kind) for kind in kinds])
            tracker.effects_on[kinds] = [effect for fact in facts for effect in found.get(fact, ())]
        return tracker.effects_on[kinds].copy()

    def copy(self) -> Self:
        sheet = object.__new__(type(self))
        sheet._tracker = self._tracker
        values = _fetched(sheet)
        values |= self._tracker.noted
        if _fetched(self):
            for field, value in self._edits().items():
                is_tracked = isinstance(_fetched(self)[field], _TrackedDict)
                values[field] = _TrackedDict.of(self._tracker, field, value, True) if is_tracked else value
        return sheet


class _LazyField:
    """Records the first read of a field, and puts its value on the sheet, where later reads find it directly."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, who: _TrackedSheet, sheet_type: type) -> Any:
        tracker, name = who._tracker, self.name
        if name != EFFECTS:
            tracker.note(name)
        value = tracker.original[name]
        if isinstance(value, dict):
            value = _TrackedDict.of(tracker, name, value, False)
        setattr(who, name, value)
        return value


@cache
def _tracked_type(sheet_type: type) -> type[_TrackedSheet]:
    """A subclass of a game's sheet that tracks reads, and passes for that sheet."""
    members = {
        **{field: _LazyField(field) for field in _fields_of(sheet_type)},
        "__class__": property(lambda _: sheet_type),
        "__dict__": property(lambda who: {field: getattr(who, field) for field in _fields_of(sheet_type)}),
    }
    return type(sheet_type.__name__, (_TrackedSheet, sheet_type), members)


class _TrackedDict(dict[Hashable, Any]):
    """A dict on a tracked sheet. Each value is recorded when it is used, so a read of gold is no read of gems."""

    __slots__ = ("field", "is_edited", "tracker")
    tracker: _Tracker
    field: str
    is_edited: bool

    @staticmethod
    def of(tracker: _Tracker, field: str, items: dict[Hashable, Any], is_edited: bool) -> "_TrackedDict":
        tracked = (_TrackedEffects if field == EFFECTS else _TrackedDict)(items)
        tracked.tracker, tracked.field, tracked.is_edited = tracker, field, is_edited
        return tracked

    def is_untouched(self, tracker: _Tracker, field: str) -> bool:
        """Whether this is still that field of that tracker's original."""
        return self.tracker is tracker and self.field == field and not self.is_edited

    def __iter__(self) -> Iterator[Hashable]:
        """Without this, `dict(...)` and `{**...}` would take the values unseen."""
        return super().__iter__()


class _TrackedEffects(_TrackedDict):
    """Even its keys are recorded only when they are used, so to look for one effect is no read of the others."""

    __slots__ = ()


def _noting_keys(name: str, edits: bool) -> Callable[..., Any]:
    """A method of dict, wrapped to record a read of its keys."""
    method = getattr(dict, name)

    def noting(self: _TrackedDict) -> Any:
        self.tracker.note(self.field)
        return method(self)

    return noting


def _noting_one(name: str, edits: bool) -> Callable[..., Any]:
    """A method of dict, wrapped to record a read of the key that it is given."""
    method = getattr(dict, name)

    def noting(self: _TrackedDict, key: Hashable, *rest: Any) -> Any:
        self.tracker.reads.add((self.tracker.id, self.field, key))
        self.is_edited |= edits and (name != "pop" or key in self)
        return method(self, key, *rest)

    return noting


def _noting_all(name: str, edits: bool) -> Callable[..., Any]:
    """A method of dict, wrapped to record a read of every value."""
    method = getattr(dict, name)

    def noting(self: _TrackedDict, *rest: Any, **options: Any) -> Any:
        for each in (self, *rest):
            if isinstance(each, _TrackedDict):
                each.tracker.note(each.field, in_full=True)
        self.is_edited |= edits
        return method(self, *rest, **options)

    return noting


for _kind, _noting, _edits, _names in (
    (_TrackedEffects, _noting_keys, False, "__len__ __iter__ __reversed__ keys"),
    (_TrackedEffects, _noting_one, False, "__contains__"),
    (_TrackedDict, _noting_one, False, "__getitem__ get"),
    (_TrackedDict, _noting_one, True, "__setitem__ __delitem__ pop setdefault"),
    (_TrackedDict, _noting_all, False, "items values copy __or__ __ror__ __eq__ __ne__ __repr__"),
    (_TrackedDict, _noting_all, True, "update clear popitem __ior__"),
):
    for _name in _names.split():
        setattr(_kind, _name, _noting(_name, _edits))
