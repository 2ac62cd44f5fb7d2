"""The characters in play: a mapping that is cheap to copy, because it copies on write.

A log keeps a state for every event. With 3,000 NPCs a plain dict would cost 100 KB each time, so copies share
one dict that is never changed, and each holds only its own few changes to it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, ValuesView
from typing import cast

from wyrdlog.projections.character import Character

MOST_CHANGES = 50
"""A roster with more changes than this makes a new shared dict when it is next forked."""


class Roster(Mapping[str, Character]):
    """Characters by id, in the order added. Change one only through `edit`, since other rosters may hold it too."""

    def __init__(self, characters: Iterable[Character] = ()) -> None:
        self._shared: dict[str, Character] = {}
        self._changes: dict[str, Character | None] = {who.id: who for who in characters}
        """None marks a shared character who has left."""
        self.own: dict[str, Character | None] = {}
        """Each id changed since the last `share`, with its character if no other roster holds that."""

    def get(self, id: str) -> Character | None:  # type: ignore[override]
        return self._changes[id] if id in self._changes else self._shared.get(id)

    def __getitem__(self, id: str) -> Character:
        if who := self.get(id):
            return who
        raise KeyError(id)

    def __iter__(self) -> Iterator[str]:
        return iter(self._as_dict())

    def __len__(self) -> int:
        return len(self._as_dict())

    def values(self) -> ValuesView[Character]:
        return self._as_dict().values()

    def _as_dict(self) -> dict[str, Character]:
        merged = self._shared | self._changes
        for id, who in self._changes.items():
            if who is None:
                del merged[id]
        return cast(dict[str, Character], merged)

    def having(self, test: Callable[[Character], object]) -> list[Character]:
        return list(filter(test, self.values()))

    def games(self) -> list[str]:
        """The games that these characters play, each once."""
        return list(dict.fromkeys([who.game for who in self.values()]))

    def among(self, ids: Iterable[str]) -> list[Character]:
        """The characters in play who have these ids, in the order added."""
        wanted = set(ids)
        in_order = filter(wanted.__contains__, self) if len(wanted) > 1 else wanted
        return [who for id in in_order if (who := self.get(id))]

    def ids_differing_from(self, other: "Roster") -> list[str]:
        """The ids of the characters who may differ in another roster, or who are in only one of the two."""
        suspects = self._changes | other._changes if self._shared is other._shared else {*self, *other}
        ids = [id for id in suspects if self.get(id) is not other.get(id)]
        return list(dict.fromkeys(who.id for who in (*self.among(ids), *other.among(ids))))

    def edit(self, id: str) -> Character:
        """A character who may be changed in place, until the next `fork` or `share`."""
        return self.own.get(id) or self.adopt(self[id].copy())

    def adopt(self, who: Character) -> Character:
        """Add or replace a character whom no other roster holds."""
        self._changes[who.id] = self.own[who.id] = who
        return who

    def put(self, id: str, who: Character | None) -> None:
        """Add or replace a character whom other rosters may hold too. None removes one."""
        self._changes[id], self.own[id] = who, None
        if who is None and id not in self._shared:
            del self._changes[id]

    def move(self, id: str, ahead_of: str) -> None:
        """Put a character just before another in the order."""
        order = [other for other in self if other != id]
        order.insert(order.index(ahead_of) if ahead_of in order else len(order), id)
        self._shared, self._changes = {}, {other: self[other] for other in order}

    def share(self) -> Iterable[str]:
        """Let other rosters hold these characters. Returns the ids changed since the last call, in order."""
        changed, self.own = self.own, {}
        return changed

    def share_only(self, ids: set[str]) -> set[str]:
        """Like `share`, for these ids alone. The other characters can still be edited without a copy."""
        changed = self.own.keys() & ids
        for id in changed:
            del self.own[id]
        return changed

    def fork(self) -> "Roster":
        """A copy. From here on, a change to either roster does not show in the other."""
        self.share()
        if len(self._changes) > MOST_CHANGES:
            self._shared, self._changes = self._as_dict(), {}
        copy = Roster()
        copy._shared, copy._changes = self._shared, self._changes.copy()
        return copy
