"""Which die a face came from, as far as another tool's formula tells.

Those formulas go far beyond our notation, and some are malformed, so they are searched and never parsed.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wyrdlog.ledger.notation import FATE, LARGEST_TOTAL, MOST_SIDES, read_face

Die = tuple[int | None, int]
"""A die's sides, or None if they are not known, and its face."""

LONGEST_FORMULA = 300

_LABEL = re.compile(r"\[[^\[\]]*\]")
_TERM = re.compile(r"(?<![a-z0-9])([0-9]*)d([0-9]+|%|f(?!(?![kdr])[a-z])|\()(!!|!p)?", re.IGNORECASE)


class Term(NamedTuple):
    dice: str
    sides: int | None
    """None where the formula works them out, or where the faces shown are not those that fell (`!!` and `!p`)."""


def unlabelled(formula: str) -> str:
    """A formula without its labels, such as the `[fire]` of `2d6[fire]`."""
    return _LABEL.sub("", formula)


def terms(formula: str) -> list[Term]:
    """The dice in a formula, in order."""
    found = _TERM.findall(unlabelled(formula))
    return [Term(dice or "1", None if altered else sides_of(sides)) for dice, sides, altered in found]


def sides_of(value: object) -> int | None:
    text = str(value).lower() if isinstance(value, int | str) else ""
    if re.fullmatch("[0-9]{1,5}", text):
        return int(text) if 1 <= int(text) <= MOST_SIDES else None
    return {"f": FATE, "%": 100}.get(text)


def dice(sides: int | None, shown: Sequence[object]) -> Iterator[Die]:
    """The dice for some faces. A number that this die lacks is kept with no sides, and a picture or word is dropped."""
    for text in (str(face).strip() for face in shown if isinstance(face, int | str)):
        if sides is not None and (face := read_face(text, sides)) is not None:
            yield sides, face
        elif re.fullmatch("-?[0-9]{1,13}", text) and abs(int(text)) <= LARGEST_TOTAL:
            yield None, int(text)


def dice_by_term(formula: str, groups: Sequence[Sequence[object]]) -> Iterator[Die]:
    """The dice for a formula's faces. `groups` holds the faces of each term in turn.

    If the groups and the terms do not line up, the sides are known only if every term has the same.
    """
    kinds = [term.sides for term in terms(formula)]
    if len(kinds) != len(groups):
        kinds = [kinds[0] if len(set(kinds)) == 1 else None] * len(groups)
    for sides, shown in zip(kinds, groups, strict=True):
        yield from dice(sides, shown)


def split_purpose(typed: str) -> tuple[str, str]:
    """Splits `2d6+3 fire damage` into a formula and what it was for."""
    masked = _LABEL.sub(lambda label: "#" * len(label[0]), typed)
    prose = re.search(r"(?<=[0-9)}#!%fF])\s+(?=[^\W\d_]{2}[^0-9+*/({]*$)", masked[:LONGEST_FORMULA])
    return (typed[: prose.start()], typed[prose.end() :]) if prose else (typed, "")
