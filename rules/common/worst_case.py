"""Dice that always fall as badly as they can, to learn what could happen without rolling anything."""

from wyrdlog.ledger import notation
from wyrdlog.rules.dice import Call, Dice, Face, Reading
from wyrdlog.rules.fields import LARGEST_NUMBER


class WorstDice(Dice):
    """Dice for what falls due: a lone die is a save and rolls lowest, and a total is damage and rolls highest."""

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        return Face(notation.faces_of(call.sides)[0])

    def total(self, text: str, draw: notation.Draw) -> int:
        return min(LARGEST_NUMBER, max(_extremes(notation.parse(text))))


def _extremes(expression: notation.Expression) -> tuple[int, int]:
    """The least and the greatest total of an expression."""
    if isinstance(expression, int):
        return expression, expression
    if isinstance(expression, notation.Term):
        faces = [face for face in notation.faces_of(expression.sides) if face not in expression.reroll_always]
        plain = expression._replace(explodes=False)
        least, most = plain.roll(lambda sides: faces[0]), plain.roll(lambda sides: faces[-1])
        return least, LARGEST_NUMBER if expression.explodes else most
    so_far, *parts = map(_extremes, expression.parts)
    for part in parts:
        totals = [expression.combine([a, b]) for a in so_far for b in part]
        so_far = min(totals), max(totals)
    return so_far
