"""The table as a set of facts, and sheets that note which of their facts a rule looks at.

("2.1", "hp", None)       7                  a plain field
("2.1", "counts", ...)    ("gold", "oil")    the keys of a dict, in order, so that an absence is a fact too
("2.1", "counts", "oil")  Count(left=3)      one of its values
("2.1", "", None)         Sheet              that they are in play, and on what kind of sheet
"""

import dataclasses
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, NoReturn, Self

from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State

Fact = tuple[str, str, Hashable]
"""Whose it is, the field, and the key."""
Facts = dict[Fact, Any]
ABSENT = object()
"""The value of a fact about someone who is not in play, or a key that is not there."""
SETTING: Fact = ("", "", None)
"""The game, the house rules, and whether a session is open."""


def facts_of(state: State, id: str) -> Facts:
    """One character's, or with no id the table's own."""
    if not id:
        return {SETTING: (state.game, tuple(state.rules.items()), state.in_session)}
    who = state.characters.get(id)
    return {(id, "", None): who.__class__, **_spread(id, vars(who))} if who else {}


def _spread(id: str, values: Mapping[str, Any]) -> Facts:
    facts: Facts = {}
    for field, value in values.items():
        if isinstance(value, dict):
            facts[id, field, ...] = tuple(value)
            for key, item in value.items():
                facts[id, field, key] = item
        else:
            facts[id, field, None] = value
    return facts


def value_of(state: State, fact: Fact) -> Any:
    id, field, key = fact
    if not (field and (who := state.characters.get(id))):
        return facts_of(state, id).get(fact, ABSENT)
    value = vars(who).get(field, ABSENT)
    if isinstance(value, dict):
        return tuple(value) if key is ... else value.get(key, ABSENT)
    return value if key is None else ABSENT


def with_facts(state: State, id: str, facts: Facts) -> State:
    """With some facts about one character, or about the table, made otherwise. It may change `state` in place."""
    if not id:
        game, rules, in_session = facts[SETTING]
        return dataclasses.replace(state, game=game, rules=dict(rules), in_session=in_session)
    real = state.characters.get(id)
    kind, who = facts.get((id, "", None), type(real)), None
    if kind is not ABSENT:
        who, was = object.__new__(kind), vars(real) if real else {}
        who.__dict__ = values = {field: was.get(field) for field in _fields_of(kind)}
        for (_, field, key), value in facts.items():
            if field in values and key is None:
                values[field] = value
            elif field in values:
                items = was.get(field, {})
                keys = facts.get((id, field, ...), items)
                values[field] = {each: facts.get((id, field, each), items.get(each)) for each in keys}
    state.characters.put(id, who)
    return state


@cache
def _fields_of(kind: type) -> list[str]:
    return [field.name for field in dataclasses.fields(kind)]


def changes(before: State, after: State) -> Facts:
    """The new value of each fact that differs. Whatever was written to a watched sheet counts as looked at."""
    is_as_set = (before.game, before.rules, before.in_session) == (after.game, after.rules, after.in_session)
    found = {} if is_as_set else facts_of(after, "")
    for id in after.characters.apart_from(before.characters):
        was, now = before.characters.get(id), after.characters.get(id)
        if not (was and now and type(was) is type(now)):
            found |= _differences(facts_of(before, id), facts_of(after, id))
            continue
        found |= _changed(id, vars(was), vars(now)) if (edits := edits_of(now)) is None else edits
    return found


def edits_of(who: Character) -> Facts | None:
    """The changes to a sheet since it was first watched, or None if it is not watched."""
    return _changed(who._watch.id, who._watch.origin, who._edits()) if isinstance(who, _Watched) else None


def _changed(id: str, origin: Mapping[str, Any], values: Mapping[str, Any]) -> Facts:
    found: Facts = {}
    for field, value in values.items():
        if value is (old := origin[field]):
            continue
        if isinstance(value, dict):
            if value != old or (len(value) > 1 and [*value] != [*old]):
                found |= _differences(_spread(id, {field: old}), _spread(id, {field: value}))
        elif value != old:
            found[id, field, None] = value
    return found


def _differences(old: Facts, new: Facts) -> Facts:
    return dict.fromkeys(old.keys() - new.keys(), ABSENT) | dict(new.items() - old.items())


def watched(who: Character, seen: set[Fact]) -> Character:
    """A sheet that is just like this one, and adds to `seen` each fact that is read from it or from its copies."""
    kind: type = type(who)
    twin: _Watched = object.__new__(_watched_kind(kind))
    twin._watch = _Watch(who.id, vars(who), seen, {})
    return twin


class OutOfBounds(Exception):
    """A rule has used something that was sealed."""


class _Sealed(dict[str, Any]):
    def __missing__(self, field: str) -> NoReturn:
        raise OutOfBounds


def seal(who: Character) -> Character:
    """Empties a watched sheet in place. To read any field but its id, or to list a later edit, is out of bounds."""
    assert isinstance(who, _Watched)
    _in_use(who).clear()
    who._watch = _Watch(who._watch.id, _Sealed(id=who._watch.id), set(), {})
    return who


class _Watch(NamedTuple):
    """What a watched sheet shares with its copies."""

    id: str
    origin: dict[str, Any]
    seen: set[Fact]
    noted: dict[str, Any]
    """The plain fields that have been noted already, which a copy need not fetch again."""

    def note(self, field: str, in_full: bool = False) -> None:
        value = self.origin[field]
        if not isinstance(value, dict):
            self.seen.add((self.id, field, None))
            self.noted[field] = value
        else:
            self.seen.add((self.id, field, ...))
            if in_full:
                self.seen.update((self.id, field, key) for key in value)


_in_use = vars(Character)["__dict__"].__get__
"""The fields of a watched sheet that have been read or written so far."""


class _Watched(Character):
    """It begins with no fields, and fetches each when it is first read. Later reads cost nothing."""

    __slots__ = ("_watch",)
    _watch: _Watch

    def _edits(self) -> dict[str, Any]:
        """The fields that may have been written, as plain values."""
        edits, noted = {}, self._watch.noted
        for field, value in _in_use(self).items():
            if type(value) is _WatchedDict and value.watch is self._watch and value.field == field:
                if value.is_edited:
                    edits[field] = dict(dict.items(value))
            elif noted.get(field, ABSENT) is not value:
                self._watch.note(field, in_full=True)
                edits[field] = value.copy() if isinstance(value, dict) else value
        return edits

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._watch = self._watch
        values = _in_use(twin)
        values |= self._watch.noted
        if _in_use(self):
            for field, value in self._edits().items():
                is_watched = type(_in_use(self)[field]) is _WatchedDict
                values[field] = _WatchedDict.of(self._watch, field, value, True) if is_watched else value
        return twin


class _Field:
    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, who: _Watched, kind: type) -> Any:
        watch, name = who._watch, self.name
        watch.note(name)
        value = watch.origin[name]
        if isinstance(value, dict):
            value = _WatchedDict.of(watch, name, value, False)
        setattr(who, name, value)
        return value


@cache
def _watched_kind(kind: type) -> type[_Watched]:
    members = {
        **{field: _Field(field) for field in _fields_of(kind)},
        "__class__": property(lambda _: kind),
        "__dict__": property(lambda who: {field: getattr(who, field) for field in _fields_of(kind)}),
    }
    return type(kind.__name__, (_Watched, kind), members)


class _WatchedDict(dict[Hashable, Any]):
    """Its keys were noted when it was fetched. Each value is noted when it is used, so gold is apart from gems."""

    __slots__ = ("field", "is_edited", "watch")
    watch: _Watch
    field: str
    is_edited: bool

    @classmethod
    def of(cls, watch: _Watch, field: str, items: dict[Hashable, Any], is_edited: bool) -> Self:
        twin = cls(items)
        twin.watch, twin.field, twin.is_edited = watch, field, is_edited
        return twin

    def __iter__(self) -> Iterator[Hashable]:
        """Without this, `dict(...)` and `{**...}` would take the values unseen."""
        return super().__iter__()


def _noting_one(name: str, edits: bool) -> Callable[..., Any]:
    method = getattr(dict, name)

    def noting(self: _WatchedDict, key: Hashable, *rest: Any) -> Any:
        self.watch.seen.add((self.watch.id, self.field, key))
        self.is_edited |= edits
        return method(self, key, *rest)

    return noting


def _noting_all(name: str, edits: bool) -> Callable[..., Any]:
    method = getattr(dict, name)

    def noting(self: _WatchedDict, *rest: Any, **options: Any) -> Any:
        for each in (self, *rest):
            if type(each) is _WatchedDict:
                each.watch.note(each.field, in_full=True)
        self.is_edited |= edits
        return method(self, *rest, **options)

    return noting


for _noting, _edits, _names in (
    (_noting_one, False, "__getitem__ get"),
    (_noting_one, True, "__setitem__ __delitem__ pop setdefault"),
    (_noting_all, False, "items values copy __or__ __ror__ __eq__ __ne__ __repr__"),
    (_noting_all, True, "update clear popitem __ior__"),
):
    for _name in _names.split():
        setattr(_WatchedDict, _name, _noting(_name, _edits))
