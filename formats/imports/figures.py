"""Numbers as spreadsheets format them."""

import re
from collections.abc import Iterable

from wyrdlog.formats.imports.parsed_rolls import number
from wyrdlog.projections.names import plain

_AMBIGUOUS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_FRACTION = re.compile(r"[+-]?[0-9]+([.,])(?:[0-9]{1,2}|[0-9]{4,})")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([., '])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")


def decimal_mark(column: Iterable[str], separator: str) -> str:
    """A column's decimal mark, going by its fractions, or else by commas between the cells. Empty if neither tells."""
    marks = {found[1] for text in column if (found := _FRACTION.fullmatch(text))}
    return marks.pop() if len(marks) == 1 else "." if separator == "," and not marks else ""


def read(text: str, mark: str = "") -> int | float | None:
    """The number in a cell, or None. `1,234` and `1.234` are read only if the decimal mark is known."""
    text = plain(text).removeprefix("'").replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    if negative := re.fullmatch(r"\((.+)\)|(.+)-", text):
        text = f"-{negative[1] or negative[2]}"
    if not mark and _AMBIGUOUS.fullmatch(text):
        return None
    if (grouped := _GROUPED.fullmatch(text)) and grouped[1] != mark:
        text = text.replace(grouped[1], "")
    return number(text.replace(",", "."))
