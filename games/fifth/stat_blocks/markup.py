"""Takes Markdown, HTML and a typesetter's characters out of text."""

import html
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{FIGURE DASH}", "-"),
        **dict.fromkeys("\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}", "'"),
        **dict.fromkeys("\N{SOFT HYPHEN}\N{ZERO WIDTH SPACE}\N{BYTE ORDER MARK}*_`\\", ""),
        **dict.fromkeys("|\N{BULLET}", " "),
    }
)
_LINE_BREAK = re.compile(r"<(?:br|/p|/h\d|/li|/div)\s?/?>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,300}>|\{\{[\w,-]{0,80}|\}\}|::|\x1b\[[\d;]{0,20}m")
_LINK = re.compile(r"\[([^\[\]]{1,100})\]\([^()]{1,300}\)")
_MARGIN = re.compile(r"(?:[>\s]|[-+*]\s(?!\d{1,3}(?:[\s),.]|$)))*+")
"""Quote marks and bullets, but not the `+ 5` that a line's end parted from its dice."""
_PAGE_BREAK = re.compile(r"\\(?:page|column)\w*")


class Line(NamedTuple):
    text: str
    is_a_heading: bool = False
    starts_bold: bool = False


def unmarked(text: str) -> str:
    """Text on one line, with plain characters and no markup."""
    text = _LINK.sub(r"\1", _TAG.sub(" ", re.sub(r"</?(?:em|strong|[bi])>", "", text)))
    text = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)
    words = unicodedata.normalize("NFKC", text).translate(_CHARACTERS).split()
    return "".join(filter(str.isprintable, " ".join(words)))


def lines_of(text: str) -> Iterator[Line]:
    """The lines that say something: no blank, rule or edge of a table."""
    for raw in _LINE_BREAK.sub("\n", _PAGE_BREAK.sub("", text)).splitlines():
        raw = _MARGIN.sub("", raw, count=1)
        words = unmarked(raw.strip("# "))
        if any(character.isalnum() for character in words):
            yield Line(words, raw.startswith("#"), raw.startswith(("**", "__", "_**", "*__")))
