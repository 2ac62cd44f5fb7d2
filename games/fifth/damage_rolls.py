"""Damage rolls: the type of each part of `2d10+6[piercing]+1d6[fire]`, and the dice of a critical hit."""

import re
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import NamedTuple

from wyrdlog.gamekit import (
    AMOUNT,
    DAMAGE,
    LARGEST_NUMBER,
    Bearing,
    Character,
    Purpose,
    Refusal,
    Turn,
    hyphenated,
    pick_text,
)
from wyrdlog.games.fifth.sheet import DAMAGE_TYPES

Damage = dict[str, int]
"""Amounts by damage type. Untyped damage is under ""."""
HitReading = Callable[[Damage], Hashable]
"""All that a caller takes from a damage roll, so that the odds can merge equal outcomes."""

LABEL = re.compile(r"\[([^\[\]]*)\]")
DICE = re.compile(r"[0-9]*\s*d\s*([0-9]+|%|f)(?:\s*(?:!|adv|dis|(?:r[or]|k[hl]?|d[hl]|>=)\s*[0-9]*))*")


class Piece(NamedTuple):
    notation: str
    type: str


@lru_cache(maxsize=512)
def pieces_of(amount: str, otherwise: str) -> tuple[Piece, ...]:
    """Split an amount by damage type. A label types all since the last label, and `otherwise` types the rest."""
    *labelled, tail = LABEL.split(hyphenated(amount.lower()))
    pieces = [
        Piece(notation.strip(), pick_text(label, DAMAGE_TYPES, "damage type called"))
        for notation, label in zip(labelled[::2], labelled[1::2], strict=True)
    ]
    if tail.strip():
        pieces.append(Piece(tail.strip(), otherwise))
    elif otherwise:
        raise Refusal(f"Every part of '{amount}' has a label, so --type has nothing to name.", "Leave out --type.")
    is_a_sum = all(notation.startswith(("+", "-")) for notation, _ in pieces[1:])
    if not is_a_sum or any(notation.count("(") != notation.count(")") for notation, _ in pieces):
        cause = f"A label in '{amount}' does not end a part of the sum."
        raise Refusal(cause, "Put one label after each whole part, as in (2d6+3)*2[fire]+1d4[cold].")
    return tuple(pieces)


def roll(
    turn: Turn,
    roller: Character | None,
    pieces: tuple[Piece, ...],
    critical: bool,
    reading: HitReading | None = None,
    bearing: Bearing | None = None,
) -> Damage:
    """Roll some damage, and then whatever effects add. With no label, that is of the first piece's type."""
    notations = [piece.notation for piece in pieces]
    sizes = [term[1] for notation in notations for term in DICE.finditer(notation)] if critical else []
    if len(set(sizes)) < len(sizes):
        notations = [DICE.sub(lambda term: f"({_twice(turn, roller, term[0])})", text) for text in notations]
    boosts = bearing.damage if bearing else []
    added = [pieces_of(boost.value, "")[0] for boost in boosts]
    pieces = (*pieces, *(piece._replace(type=piece.type or pieces[0].type) for piece in added))
    purposes = [*[Purpose(AMOUNT)] * len(notations), *(boost.purpose(DAMAGE) for boost in boosts)]
    notations += [piece.notation for piece in added]
    if critical:  # each term as one total, which leaves the odds far fewer outcomes to list
        notations = [DICE.sub(r"(\g<0>+\g<0>)", text) for text in notations]
    rolls = list(zip(purposes, notations, strict=True))
    totals = turn.totals(roller, rolls, reading and (lambda totals: reading(_by_type(pieces, totals))))
    if sum(totals) > LARGEST_NUMBER:
        raise Refusal(f"An amount may be {LARGEST_NUMBER:,} at most, not {sum(totals):,}.", "Use a smaller one.")
    if bearing and boosts:
        bearing.record_damage(totals[-len(boosts) :])
    return _by_type(pieces, totals)


def _by_type(pieces: tuple[Piece, ...], totals: tuple[int, ...]) -> Damage:
    """Sum the totals by type, of which none goes below 0. Only a penalty that has no type comes off the others."""
    sums: Damage = {}
    for piece, total in zip(pieces, totals, strict=True):
        sums[piece.type] = sums.get(piece.type, 0) + total
    damage, penalty = {}, max(0, -sums.get("", 0))
    for damage_type, amount in sums.items():
        if amount > 0:
            damage[damage_type], penalty = max(0, amount - penalty), max(0, penalty - amount)
    return damage or {pieces[0].type: 0}


def halves(rolled: Damage) -> Damage:
    """Halve the total, rounding down only once: 3 fire and 3 cold become 2 and 1."""
    odd = [damage_type for damage_type, amount in rolled.items() if amount % 2]
    return {damage_type: amount // 2 + (damage_type in odd[:-1:2]) for damage_type, amount in rolled.items()}


def _twice(turn: Turn, roller: Character | None, term: str) -> int:
    """Roll a term twice. The second roll has its own occasion, so no correction passes its dice to a later term."""
    first = turn.total(roller, AMOUNT, term)
    with turn.occasion("critical"):
        return first + turn.total(roller, AMOUNT, term)
