"""Dice that another copy rolled and this story has not needed. A merge keeps them, so that none is rolled twice."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

from msgspec import Struct, json

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections.history import History
from wyrdlog.rules.dice import Call, Dice, Face, Key, Reading

Faces = Mapping[Key, Face]


class SpareDie(Struct):
    place: int
    owner: str
    purpose: str
    sides: int
    occasion: str
    occurrence: int
    face: int
    typed: bool
    late: bool = True


class _WithDice(Struct):
    dice: list[SpareDie] = []


def spare_in(merges: Iterable[Entry]) -> dict[int, dict[Key, Face]]:
    """By place."""
    found: dict[int, dict[Key, Face]] = {}
    for merge in merges:
        for die in json.decode(merge.command, type=_WithDice).dice:
            key = Key(die.owner, die.purpose, die.sides, die.occasion, die.occurrence)
            found.setdefault(die.place, {})[key] = Face(die.face, die.typed, die.late)
    return found


class SpareDice(Dice):
    def __init__(self, spare_at: Callable[[int], Faces], otherwise: Dice) -> None:
        self.spare_at, self.otherwise = spare_at, otherwise

    @classmethod
    def of(cls, history: History, first: int, otherwise: Dice) -> "SpareDice":
        """For the places from entry `first` on. Nothing is read until a die is wanted."""
        spare = cache(lambda: spare_in(history.store.chosen(history.store.with_verb([MERGE], first, history.head))))
        return cls(lambda place: spare().get(place, {}), otherwise)

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        return self.spare_at(call.place).get(call.key) or self.otherwise.face(call, reading)
