"""Where quoted text begins and ends, whichever marks a keyboard, a phone or a word processor gave it."""

import re

from wyrdlog.app.parsing import flags
from wyrdlog.wording import DOUBLE_QUOTES, SINGLE_QUOTES

STRAIGHT = "\"'"
MUST_CLOSE = STRAIGHT + "\u201c\u201e\xab"
"""Any other mark is only text when nothing closes it, as a phone's is in 'tis."""

OPENING = re.compile(rf"""\"|(?<!\w)'|'(?!\w)|(?<![^\s=,])(?!\u2019)[{DOUBLE_QUOTES[1:]}{SINGLE_QUOTES[1:]}]""")
"""A curly mark opens only a word or a value, and an apostrophe between letters opens nothing."""

_DOUBLE = re.compile(rf'\\\\|\\"|[{DOUBLE_QUOTES}]')
_SINGLE = re.compile(rf"(?<!\w)[{SINGLE_QUOTES}]|[{SINGLE_QUOTES}](?!\w)")
_BEGINS_A_WORD = re.compile(r"""(?<=[\s=(\[]).[^\s"']""")
_ENDS_A_WORD = re.compile(r".(?!\S)")
_BEFORE_AN_OPTION = re.compile(rf".\s+{flags.START}")


def closing(line: str, start: int) -> int | None:
    """Where the quote that opens at `start` is closed.

    A curly mark is closed by any other of its kind. A straight one is closed by its twin, and the curly ones
    inside it are text, unless that would swallow an option or leave it open.
    """
    opener, depth, curly = line[start], 0, None
    for mark in (_DOUBLE if opener in DOUBLE_QUOTES else _SINGLE).finditer(line, start + 1):
        at = mark.start()
        if mark[0].startswith("\\"):
            continue
        begins = _BEGINS_A_WORD.match(line, at)
        if mark[0] == opener and opener in STRAIGHT:
            return curly if begins and curly else at
        if begins:
            depth += 1
        elif depth:
            depth -= 1
        elif opener not in STRAIGHT or _BEFORE_AN_OPTION.match(line, at):
            return at
        elif _ENDS_A_WORD.match(line, at):
            curly = at
    return curly


def inside(line: str, start: int, end: int) -> str:
    """The text between two quotes. As on Windows, backslashes escape only just before a double quote."""
    text = line[start + 1 : end]
    if line[start] != '"':
        return text
    return re.sub(r'(\\+)("|\Z)?', _unescaped, text)


def _unescaped(run: re.Match[str]) -> str:
    return run[0] if run[2] is None else "\\" * (len(run[1]) // 2) + run[2]
