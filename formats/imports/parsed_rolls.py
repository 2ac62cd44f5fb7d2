"""What a reader brings out of a file: rolls that are fit for the ledger, and an account of the rest."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

from wyrdlog.formats.imports.faces import Die
from wyrdlog.ledger.events.core import RollImported
from wyrdlog.ledger.notation import LARGEST_TOTAL, MOST_DICE

LONGEST_NAME = 100
LONGEST_TEXT = 300
NO_ROLL = "no roll in the message"
ARITHMETIC = "arithmetic with no dice"
TABLE_DRAW = "a draw from a table"
UNREADABLE = "a roll that cannot be read"

_UNFIT = re.compile("[\x00\ud800-\udfff]")
_PLAIN_ID = re.compile("[-0-9A-Za-z_]{1,32}")


class Found(NamedTuple):
    key: str
    roll: RollImported


class Skipped(NamedTuple):
    reason: str
    times: int
    example: str
    """One place in the file where it happened."""


@dataclass
class ParsedRolls:
    source: str
    prefix: str
    """Keeps one tool's keys apart from another's. It is stored, so it never changes."""
    unit: str = "message"
    read: int = 0
    found: list[Found] = field(default_factory=list)
    skipped: dict[str, Skipped] = field(default_factory=dict)
    hides_whispers: bool = False
    """The source does not say which rolls were private."""
    notes: list[str] = field(default_factory=list)
    _seen: Counter[str] = field(default_factory=Counter)

    def add(self, identity: str | Sequence[object], roll: RollImported) -> None:
        """`identity` is the id of the roll's message or, where there is none, whatever tells the roll apart."""
        if not (isinstance(identity, str) and _PLAIN_ID.fullmatch(identity)):
            identity = sha256(json.dumps(identity).encode()).hexdigest()[:20]
        self._seen[identity] += 1
        self.found.append(Found(f"{self.prefix}:{identity}:{self._seen[identity]}", roll))

    def skip(self, reason: str, where: str) -> None:
        _, times, example = self.skipped.get(reason) or (reason, 0, fit(where, LONGEST_NAME))
        self.skipped[reason] = Skipped(reason, times + 1, example)

    def sort(self) -> None:
        """Only for times that were spelled by `times`. Rolls at the same moment keep the file's order."""
        self.found.sort(key=lambda found: found.roll.at)


def roll(
    *,
    speaker: object,
    at: str,
    purpose: object,
    formula: object,
    dice: Iterable[Die],
    total: int | float | None,
    secret: bool = False,
    remark: str = "",
) -> RollImported:
    return RollImported(
        speaker=fit(speaker, LONGEST_NAME),
        at=fit(at, LONGEST_NAME),
        purpose=fit(purpose),
        formula=fit(formula),
        dice=tuple(islice(dice, MOST_DICE)),
        total=total,
        secret=secret,
        remark=fit(remark),
    )


def fit(text: object, longest: int = LONGEST_TEXT) -> str:
    """One line that any store can hold. Whatever is not text is nothing."""
    if not isinstance(text, str):
        return ""
    line = _UNFIT.sub("\N{REPLACEMENT CHARACTER}", " ".join(text.split()))
    return line if len(line) <= longest else line[: longest - 1] + "\N{HORIZONTAL ELLIPSIS}"


def number(value: object) -> int | float | None:
    if isinstance(value, str):
        text = value.strip().replace("\N{MINUS SIGN}", "-")
        value = (
            float(text) if re.fullmatch(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?", text) else None
        )
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= LARGEST_TOTAL:
        return None
    return int(value) if value == int(value) else value
