"""Those in play, kept so that what a command costs follows whom it concerns and not how many there are.

    base      Mira  Bo  Rat1  Rat2 ... Rat3000      shared by many rosters, indexed, never changed
    changed   Mira'           gone                  this roster's few differences from it
    own       Mira'                                 those of them that no other roster has seen

A character is copied when first edited after a fork, so earlier states never move.
"""

from collections.abc import Callable, Hashable, ItemsView, Iterable, Iterator, Mapping, ValuesView
from functools import cached_property
from math import isqrt
from typing import Any

from wyrdlog.projections.character import Character

FEWEST_CHANGES_MERGED = 24

Trait = Callable[[Character], Hashable]
"""Something to look characters up by. It must be a lasting function, since each one gets an index."""


class _Base:
    def __init__(self, characters: dict[str, Character]) -> None:
        self.characters = characters
        self.most_changes = max(FEWEST_CHANGES_MERGED, isqrt(len(characters)))
        self._indexes: dict[Trait, dict[Hashable, list[str]]] = {}

    @cached_property
    def ranks(self) -> dict[str, int]:
        return {id: rank for rank, id in enumerate(self.characters)}

    def index(self, trait: Trait) -> dict[Hashable, list[str]]:
        if trait not in self._indexes:
            index: dict[Hashable, list[str]] = {}
            for id, who in self.characters.items():
                index.setdefault(trait(who), []).append(id)
            self._indexes[trait] = index
        return self._indexes[trait]


_NO_ONE = _Base({})


class Roster(Mapping[str, Character]):
    """By id, in the order added. Change a character only through `edit`."""

    __slots__ = ("_base", "_changed", "own")

    def __init__(self, characters: Iterable[Character] = ()) -> None:
        self._base = _NO_ONE
        self._changed: dict[str, Character | None] = {who.id: who for who in characters}
        self.own: dict[str, Character | None] = {}

    # Reading

    def get(self, id: str) -> Character | None:  # type: ignore[override]
        changed = self._changed
        return changed[id] if id in changed else self._base.characters.get(id)

    def __getitem__(self, id: str) -> Character:
        who = self.get(id)
        if who is None:
            raise KeyError(id)
        return who

    def __contains__(self, id: Any) -> bool:
        return self.get(id) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._merged())

    def __len__(self) -> int:
        base = self._base.characters
        return len(base) + sum((who is not None) - (id in base) for id, who in self._changed.items())

    def values(self) -> ValuesView[Character]:
        return self._merged().values()

    def items(self) -> ItemsView[str, Character]:
        return self._merged().items()

    def __repr__(self) -> str:
        return f"Roster({list(self.values())})"

    def _merged(self) -> dict[str, Character]:
        merged: dict[str, Any] = self._base.characters | self._changed
        for id, who in self._changed.items():
            if who is None:
                del merged[id]
        return merged

    # Finding a few among many

    def having(self, trait: Trait, value: Hashable = True) -> list[Character]:
        base, changed = self._base, self._changed
        found = [who for who in changed.values() if who and trait(who) == value]
        if base is _NO_ONE:
            return found
        found += [base.characters[id] for id in base.index(trait).get(value, ()) if id not in changed]
        return self.among(who.id for who in found) if len(found) > 1 else found

    def one_of_each(self, trait: Trait) -> list[Character]:
        """The first to have each value of a trait."""
        unchanged = (
            next((id for id in ids if id not in self._changed), "") for ids in self._base.index(trait).values()
        )
        firsts: dict[Hashable, Character] = {}
        for who in self.among([*unchanged, *self._changed]):
            firsts.setdefault(trait(who), who)
        return list(firsts.values())

    def among(self, ids: Iterable[str]) -> list[Character]:
        """Those of these who are in play, in the order added."""
        wanted, base = set(ids), self._base
        older = sorted(wanted & base.characters.keys(), key=base.ranks.__getitem__)
        newer = [id for id in self._changed if id in wanted and id not in base.characters]
        return [who for id in (*older, *newer) if (who := self.get(id))]

    def apart_from(self, other: "Roster") -> list[str]:
        """The ids of all who may differ in the other roster, or are in only one of the two."""
        if self._base is other._base:
            mine, yours, base = self._changed, other._changed, self._base.characters
            ids = [id for id, who in mine.items() if who is not (yours[id] if id in yours else base.get(id))]
            ids += [id for id in yours if id not in mine and yours[id] is not base.get(id)]
            if len(ids) < 2:
                return ids
            return list(dict.fromkeys(who.id for roster in (self, other) for who in roster.among(ids)))
        ours, theirs = self._merged(), other._merged()
        return [id for id in ours | theirs if ours.get(id) is not theirs.get(id)]

    # Changing

    def edit(self, id: str) -> Character:
        """A character who may be changed in place, until the next `fork` or `share`."""
        return self.own.get(id) or self.adopt(self[id].copy())

    def adopt(self, who: Character) -> Character:
        """Add or replace, with a character whom no other roster holds."""
        self._changed[who.id] = self.own[who.id] = who
        return who

    def put(self, id: str, who: Character | None) -> None:
        """Add, replace or, with None, remove. The character may be shared with other rosters."""
        self.own[id] = None
        if who or id in self._base.characters:
            self._changed[id] = who
        else:
            self._changed.pop(id, None)

    def move(self, id: str, ahead_of: str) -> None:
        """Put someone back in their place in the order."""
        order = [other for other in self if other != id]
        order.insert(order.index(ahead_of) if ahead_of in order else len(order), id)
        self._base, self._changed = _NO_ONE, {other: self[other] for other in order}

    def share(self) -> Iterable[str]:
        """Let other rosters hold these characters. Gives the ids changed since the last time, in order."""
        changed, self.own = self.own, {}
        if len(self._changed) > self._base.most_changes:
            self._base, self._changed = _Base(self._merged()), {}
        return changed

    def share_only(self, ids: set[str]) -> set[str]:
        """The same, of these alone. The rest can still be edited with no copy."""
        changed = self.own.keys() & ids
        for id in changed:
            del self.own[id]
        return changed

    def fork(self) -> "Roster":
        self.share()
        twin = object.__new__(Roster)
        twin._base, twin._changed, twin.own = self._base, self._changed.copy(), {}
        return twin
