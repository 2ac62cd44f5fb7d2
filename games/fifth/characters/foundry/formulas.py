"""Foundry's formulas, such as `max(1, @abilities.cha.mod)` and `1d8 + @mod`."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator
from typing import Any

from wyrdlog.games.fifth.characters.hero import Damage

LONGEST = 1_000
LARGEST = 10**9
_REFERENCE = re.compile(r"@([\w.]+(?:-[a-z][\w.]*)*)")
_ARITHMETIC = re.compile(r"(?:[0-9.\s()+*/%<>=,?:-]|\b(?:min|max|floor|ceil|round|abs)\b)*")
_CHOICE = re.compile(r"([^?]*)\?([^:]*):(.*)")
_DICE = re.compile(r"(\(.*\)|[0-9]*)d([0-9]{1,4})(?:r[<=0-9]*|min[0-9]+)?")
_LABEL = re.compile(r"\[([^\[\]]*)\]")
_OPERATIONS: dict[object, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Eq: operator.eq,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceil": math.ceil,
    "abs": abs,
    "round": lambda number: math.floor(number + 0.5),
}


class BadFormula(Exception):
    """A formula has something that cannot be worked out from the file."""


def filled_in(formula: str, look_up: Callable[[str], object]) -> str:
    """A formula with the value of each `@reference` in its place."""
    if len(formula) > LONGEST:
        raise BadFormula
    return _REFERENCE.sub(lambda found: str(look_up(found[1])), formula)


def value(formula: str) -> float:
    """What a formula with no dice and no references comes to."""
    text = " ".join(_LABEL.sub("", formula).replace("Math.", "").replace("===", "==").split())
    if len(text) > LONGEST or not _ARITHMETIC.fullmatch(text):
        raise BadFormula
    try:
        if choice := _CHOICE.fullmatch(text):
            return value(choice[2] if value(choice[1]) else choice[3])
        result = _value(ast.parse(text or "0", mode="eval").body)
    except (SyntaxError, ArithmeticError, KeyError, TypeError, ValueError, RecursionError, MemoryError):
        raise BadFormula from None
    if not abs(result) <= LARGEST:
        raise BadFormula
    return result


def _value(node: ast.expr) -> float:
    parts: list[ast.expr]
    key: object
    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.UnaryOp(sign, operand):
            key, parts = type(sign), [operand]
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            key, parts = type(sign), [left, right]
        case ast.Call(ast.Name(key), parts, []):
            pass
        case _:
            raise BadFormula
    return float(_OPERATIONS[key](*map(_value, parts)))


def damage(formula: str, type: str) -> list[Damage]:
    """The terms of a formula with no references. `type` is that of any term with no label."""
    parts = []
    for term in _terms(formula):
        own = label[1].strip().lower() if (label := _LABEL.search(term)) else type
        if dice := _DICE.fullmatch("".join(_LABEL.sub("", term).split()).lstrip("+")):
            parts.append(Damage((f"{int(value(dice[1] or '1'))}d{int(dice[2])}",), 0, own))
        else:
            parts.append(Damage((), math.floor(value(term)), own))
    return parts


def _terms(formula: str) -> Iterator[str]:
    """The terms of a sum, each with its sign."""
    depth, term = 0, ""
    for letter in formula:
        depth += (letter in "([") - (letter in ")]")
        if letter in "+-" and not depth and term.strip()[-1:] not in "+-*/":
            yield term
            term = ""
        term += letter
    if term.strip("+- "):
        yield term
