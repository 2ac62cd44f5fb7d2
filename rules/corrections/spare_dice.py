"""Dice that another copy rolled and this history has not needed. A merge stores them, so that none is rolled twice."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

from msgspec import Struct, json

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections.history import History
from wyrdlog.rules.dice import Dice, Face, FunctionDice, Key

DiceAt = Callable[[int], Mapping[Key, Face]]
"""Gives the faces that are known for a place."""


class SpareDie(Struct):
    """A die as a merge stores it: its place, its `Key` and its `Face`."""

    place: int
    owner: str
    purpose: str
    sides: int
    occasion: str
    occurrence: int
    face: int
    typed: bool
    late: bool = True


class _StoredMerge(Struct):
    dice: list[SpareDie] = []


def spare_in(merges: Iterable[Entry]) -> dict[int, dict[Key, Face]]:
    """The spare dice that these merges store, by place."""
    found: dict[int, dict[Key, Face]] = {}
    for merge in merges:
        for die in json.decode(merge.command, type=_StoredMerge).dice:
            key = Key(die.owner, die.purpose, die.sides, die.occasion, die.occurrence)
            found.setdefault(die.place, {})[key] = Face(die.face, die.typed, die.late)
    return found


def spare_dice_in(history: History, first: int) -> DiceAt:
    """The spare dice for the places from entry `first` on. Nothing is read until a die is wanted."""
    spare = cache(lambda: spare_in(history.store.chosen(history.store.with_verb([MERGE], first, history.head))))
    return lambda place: spare().get(place, {})


def with_spares(spare_at: DiceAt, otherwise: Dice) -> Dice:
    return FunctionDice(lambda call: spare_at(call.place).get(call.key) or otherwise.face(call))
