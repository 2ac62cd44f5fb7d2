"""The book: spells, features and monsters, in the notation of `learn`. Nothing is read until a line needs it.

Each file is TOML, with one table for each entry. Only the entry that is wanted is parsed.
"""

import re
import shlex
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec

from wyrdlog.gamekit import Action, ActionKind, Allowance, Cost, Foe


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    """A spell or a feature."""

    level: int | None = None
    """0 for a cantrip, and None for a feature."""
    lasts: str = ""
    """As --for takes it, or "until dispelled" or "special"."""
    concentration: bool = False
    no_concentration_from: int = 10
    """The level of slot from which it needs none."""
    kind: ActionKind = "action"
    targets: int | None = None
    """The most that a seat may name. There is none for an area, or where the lines share out their own."""
    one_more_a_level: bool = False
    """It has one more target for each level of slot above its own."""
    lines: list[str] = []
    """One that starts `WORD:` is only for that choice."""
    leaves: str = ""
    choices: list[str] = []
    usual: str = ""
    """The choice when none is given. If it is not one of `choices`, the lines that have `{choice}` are left out."""
    usual_on_foes: str = ""
    aimed: bool = False
    """It never falls on its user unasked, though none of its lines harms."""
    on_self: bool = False
    """Its reminder goes on its user, whoever is named."""
    costs_the_amount: bool = False
    is_an_item: bool = False
    follows_the_blow: bool = False
    """As a reaction, it is ordinary play."""
    answers: Literal["any blow", "a spell", "a mishap"] = "any blow"
    """What a seat is offered this reaction against. A mishap is harm that no character dealt."""


class _MonsterAction(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    lines: list[str] = []
    costs: tuple[Cost, ...] = ()
    kind: ActionKind = "action"
    leaves: str = ""
    is_in_the_book: bool = False
    level: int = 0

    def action(self) -> Action:
        lines = tuple(tuple(shlex.split(line)) for line in self.lines)
        return Action(
            self.name, lines, self.costs, self.kind, self.leaves, bool(lines), self.is_in_the_book, self.level
        )


class _Monster(msgspec.Struct, forbid_unknown_fields=True):
    numbers: dict[str, int]
    allowances: tuple[Allowance, ...] = ()
    actions: list[_MonsterAction] = []


@cache
def _tables(file: str) -> dict[str, str]:
    """The text of each table in one of the book's files, by its name."""
    _, *parts = re.split(r'\n\["(.+)"\]\n', Path(__file__).with_name(f"{file}.toml").read_text("utf-8"))
    return dict(zip(parts[::2], parts[1::2], strict=True))


@cache
def _read(file: str, name: str, kind: type[Any]) -> Any:
    return msgspec.toml.decode(_tables(file)[name], type=kind)


def spell_names() -> Collection[str]:
    return _tables("spells").keys()


def feature_names() -> Collection[str]:
    return _tables("features").keys()


def monster_names() -> Collection[str]:
    return _tables("monsters").keys()


def entry(name: str) -> Entry:
    found: Entry = _read("features" if name in feature_names() else "spells", name, Entry)
    return found


def foe(name: str, game: str) -> Foe:
    monster: _Monster = _read("monsters", name, _Monster)
    actions = tuple(action.action() for action in monster.actions)
    return Foe(name, game, monster.numbers, actions=actions, allowances=monster.allowances)
