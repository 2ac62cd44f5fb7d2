"""The sums in an action's braces, such as `{slot+5}d6`. They are worked out as it is used."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any

from wyrdlog.refusal import Refusal
from wyrdlog.rules.fields import LARGEST_NUMBER

LONGEST = 200
_BRACES = re.compile(r"(\+?)\{([^{}]*)\}")
_OPERATORS: dict[type, Callable[[int, int], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Eq: operator.eq,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def names_in(word: str) -> list[str]:
    """The names of the numbers in a word's braces."""
    return [name for _, sum in _BRACES.findall(word) for name in re.findall(r"\b[a-z_]\w*\b(?!\()", sum.lower())]


def worked_out(word: str, value_of: Callable[[str], int]) -> str:
    """A word with a number in place of each pair of braces. A negative one replaces any `+` before it."""

    def number(found: re.Match[str]) -> str:
        try:
            if (
                len(found[2]) > LONGEST
                or abs(value := _value(ast.parse(found[2].lower(), mode="eval").body)) > LARGEST_NUMBER
            ):
                raise ValueError
        except (SyntaxError, ValueError, ZeroDivisionError):
            hint = "Braces hold whole numbers, names such as level, + - * /, comparisons, min() and max()."
            raise Refusal(f"{{{found[2][:LONGEST]}}} cannot be worked out.", hint) from None
        return f"{value:+}" if found[1] else str(value)

    def _value(node: ast.expr) -> int:
        match node:
            case ast.Constant(int(value)):
                return value
            case ast.Name(name):
                return value_of(name)
            case ast.UnaryOp(ast.USub(), operand):
                return -_value(operand)
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]) if type(sign) in _OPERATORS:
                return int(_OPERATORS[type(sign)](_value(left), _value(right)))
            case ast.Call(ast.Name("min" | "max" as name), [_, *_] as parts, []):
                return (min if name == "min" else max)(map(_value, parts))
        raise ValueError

    return _BRACES.sub(number, word) if "{" in word else word
