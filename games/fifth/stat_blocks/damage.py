"""Damage in words, such as `2d6+4 slashing damage plus 1d6 poison damage`, as the options of a line."""

import re
from typing import NamedTuple

from wyrdlog.games.fifth.damage_rolls import Piece
from wyrdlog.games.fifth.sheet import DAMAGE_TYPES
from wyrdlog.games.fifth.stat_blocks.wording import DICE

_TYPE = "|".join(DAMAGE_TYPES)
DAMAGE = (
    rf"(?<![\w+-])(?P<dice>{DICE}|\d{{1,4}})(?: points of| magical)?"
    rf"(?: (?P<type>{_TYPE})(?P<choice>(?:,? or (?:{_TYPE})|, (?:{_TYPE})(?=,| or))*)(?: damage)?| damage)"
    r"(?P<chosen> of (?:the|a) type[\w' ]{0,60}| \([\w' ]{1,40} choice\))?"
)
_FIRST = re.compile(DAMAGE)
_NEXT = re.compile(
    rf"(?: in melee)?(?P<joint>,? (?:plus|and|or|\+)|,) (?:an (?:extra|additional) )?{DAMAGE}"
    r"(?P<when>(?! plus | and | or \d) [^.,]{1,150}?(?=[.,]|$| plus | and (?:the target|it) ))?"
)
_CIRCUMSTANCES = {
    "two hands": "two-handed",
    "target is bloodied": "on a bloodied target",
    "bloodied|half of its hit points": "when bloodied",
    "advantage": "with advantage",
    "moved": "after a charge",
    "at range": "at range",
    "grappled": "on a grappled target",
}


class Damage(NamedTuple):
    pieces: tuple[Piece, ...]
    leaves: tuple[str, ...]
    end: int
    """Where its words end in the text."""


def read(text: str, start: int = 0) -> Damage | None:
    """The damage that is always dealt. Any that takes its place or is added only sometimes is left to the table."""
    found = _FIRST.match(text, start)
    if not found:
        return None
    pieces, leaves, end, is_another_case = [], [], start, False
    while found:
        joint, when = found.groupdict().get("joint") or "", found.groupdict().get("when") or ""
        if joint.endswith("or") or when:
            sign = "" if joint.endswith(("or", ",")) else "+"
            leaves.append(f"{sign}{found['dice']} {circumstance(when) or 'in some cases'}")
            is_another_case = not when
        elif not is_another_case:
            pieces.append(Piece(found["dice"], found["type"] or ""))
            leaves += ["the choice of damage type"] if found["choice"] or found["chosen"] else []
        end = found.end()
        found = _NEXT.match(text, end)
    return Damage(tuple(pieces), tuple(leaves), end)


def circumstance(text: str) -> str:
    """A label for the words that say when something applies, if they are of a known kind."""
    return next((label for pattern, label in _CIRCUMSTANCES.items() if re.search(pattern, text)), "")


def options(pieces: list[Piece]) -> tuple[str, ...]:
    """The amount, and then its `--type` if it has only one."""
    types = {piece.type for piece in pieces}
    if len(types) == 1:
        amount = "+".join(piece.notation for piece in pieces)
        return (amount, "--type", pieces[0].type) if pieces[0].type else (amount,)
    typed_first = sorted(pieces, key=lambda piece: not piece.type)
    return ("+".join(f"{dice}[{kind}]" if kind else dice for dice, kind in typed_first),)
