"""What every importer returns: the rolls in a file, ready for the ledger, and an account of what was skipped."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from wyrdlog.app.text.line import Line
from wyrdlog.ledger.events.core import RollImported
from wyrdlog.ledger.notation import LARGEST_TOTAL, MOST_DICE

LONGEST_NAME = 100
LONGEST_TEXT = 300
NO_ROLL = "no roll in the message"
ARITHMETIC = "arithmetic with no dice"
TABLE_DRAW = "a draw from a table"
UNREADABLE = "a roll that cannot be read"

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_PLAIN_ID = re.compile("[-0-9A-Za-z_]{1,32}")

Rolls = dict[str, RollImported]
"""Rolls in order, each under the key by which a second import knows that the ledger has it already."""


@dataclass
class ParsedRolls:
    source: str
    prefix: str
    """The start of each key, which keeps one tool's apart from another's. It is stored, so it never changes."""
    unit: str = "message"
    read: int = 0
    """How many messages or rows the file has."""
    found: Rolls = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)
    """For each reason for skipping, one place in the file where it happened."""
    hides_whispers: bool = False
    """The source does not say which rolls were private."""
    notes: list[Line] = field(default_factory=list)
    _seen: Counter[str] = field(default_factory=Counter)

    def add(self, identity: str | Sequence[object], roll: RollImported) -> None:
        """Adds a roll. `identity` is its message's id or, where there is none, whatever tells the roll apart."""
        if not (isinstance(identity, str) and _PLAIN_ID.fullmatch(identity)):
            identity = sha256(json.dumps(identity).encode()).hexdigest()[:20]
        self._seen[identity] += 1
        self.found[f"{self.prefix}:{identity}:{self._seen[identity]}"] = fitted(roll)

    def skip(self, reason: str, where: str) -> None:
        self.skipped[reason] += 1
        self.examples.setdefault(reason, fit(where, LONGEST_NAME))

    def sort(self) -> None:
        """Sorts the rolls by time, which must be as `times` spells it. Rolls at one moment keep the file's order."""
        self.found = dict(sorted(self.found.items(), key=lambda found: found[1].at))


def fitted(roll: RollImported) -> RollImported:
    """A roll with its texts and its dice cut to what the ledger holds."""
    return roll.but(
        speaker=fit(roll.speaker, LONGEST_NAME),
        at=fit(roll.at, LONGEST_NAME),
        purpose=fit(roll.purpose),
        formula=fit(roll.formula),
        dice=roll.dice[:MOST_DICE],
        remark=fit(roll.remark),
    )


def fit(text: object, longest: int = LONGEST_TEXT) -> str:
    """Text as one line that any database can hold. A value that is not text gives an empty string."""
    if not isinstance(text, str):
        return ""
    line = _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", " ".join(text.split()))
    return line if len(line) <= longest else line[: longest - 1] + "\N{HORIZONTAL ELLIPSIS}"


def number(value: object) -> int | float | None:
    """A number, from one or from its text. None for anything else, or for one too large to be a total."""
    if isinstance(value, str):
        text = value.strip().replace("\N{MINUS SIGN}", "-")
        value = float(text) if _NUMBER.fullmatch(text) else None
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= LARGEST_TOTAL:
        return None
    return int(value) if value == int(value) else value
