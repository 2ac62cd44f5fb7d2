"""Lines of plain text, each with a tone. A terminal colours them; a web page gives them a class."""

import re
import textwrap
from collections.abc import Iterator
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

from wyrdlog.refusal import with_command
from wyrdlog.rules.game_text import Tone

# Control codes, line separators and direction overrides: any could redraw or reorder the screen.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_BREAK = re.compile("\r?\n")
_INDENT = "    "


Role = Literal["", "vital", "routine", "advice", "verbatim"]
"""A `vital` line tells of a change of status, and is never left out to save room. A `routine` one is a save that fell
due, was passed and changed nothing, and is left out first. `advice` says what to type. A `verbatim` line is part of a
file or a script, and is never wrapped."""


class Line(NamedTuple):
    """One line of a reply. Whatever shows it goes by its tone and its role, and never by its words."""

    text: str = ""
    tone: Tone = ""
    lead: str = ""
    """An entry's number or a label. The text hangs beside it."""
    role: Role = ""
    on_the_web: str = ""
    """What the web page says in place of advice that is worded for a terminal. It may be nothing."""

    @property
    def is_vital(self) -> bool:
        return self.role == "vital"


def advice(text: str, next: str, tone: Tone = "faint") -> Line:
    """A line that says what to type next. As in a `Refusal`, that command goes where the text has `$next`."""
    return Line(with_command(text, f"wyrdlog {next}"), tone, role="advice", on_the_web=with_command(text, next))


def with_an_option(fact: str, how: str, tone: Tone = "") -> Line:
    """A fact, and then which option would change it. The web page has a control for that, and says only the fact."""
    return Line(f"{fact} {how}", tone, role="advice", on_the_web=fact)


def to_see_more(how: str, how_much: str = "") -> Line:
    """A line that says how to see what was left out. The web page has its own way, so it says only how much."""
    text = f"{how_much}: {how}" if how_much else how
    return Line(text, "faint", role="advice", on_the_web=how_much and f"{how_much}.")


def inert(text: str) -> str:
    """Text with its control codes escaped, so that a terminal can only show it."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda found: found[0].encode("unicode_escape").decode(), text)


def paragraphs(text: str) -> list[str]:
    """The inert pieces between a text's line breaks. None is blank, unless the whole text is."""
    return [inert(piece) for piece in _BREAK.split(text) if piece.strip()] or [""]


def wrapped(line: Line, width: int) -> Iterator[tuple[str, str]]:
    """The lead and text of each row on the screen."""
    lead = inert(line.lead)
    for paragraph in paragraphs(line.text):
        for row in [paragraph] if line.role == "verbatim" else _rows(paragraph, max(20, width - len(lead))):
            yield lead, row
            lead = " " * len(lead)
        lead = lead or _INDENT  # at the margin, a paragraph could pass for an entry


def _rows(text: str, width: int) -> list[str]:
    if not text.isascii() and any(east_asian_width(letter) in "WF" for letter in text):
        import wcwidth

        return wcwidth.wrap(text, width)
    return [text] if len(text) <= width else textwrap.wrap(text, width, break_on_hyphens=False)


def bar(share: float, cells: int) -> str:
    """A gauge in block characters. It is never empty while anything is left, or full while anything is lost."""
    filled = 0 if share <= 0 else cells if share >= 1 else min(cells - 1, max(1, round(share * cells)))
    return "█" * filled + "░" * (cells - filled)
