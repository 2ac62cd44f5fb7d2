"""A typed line, as words."""

import re
import shlex

from ledger.refusal import BadUsage

LONGEST_LINE = 20_000
MOST_WORDS = 2_000

_APOSTROPHE = re.compile(r"(?<=\w)'(?=\w)")
_CURLY = str.maketrans("\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}", '""')


def split(line: str) -> list[str]:
    """As a shell would, but Mira's needs no quotes. `wyrdlog` may lead, so that a hint can be pasted."""
    checked([line])
    try:
        if not re.search(r"""["'\\\u201c]""", line):
            words = line.split()
        else:  # a word processor's quotes count only where there are no plain ones
            text = _APOSTROPHE.sub("\0", line if '"' in line else line.translate(_CURLY))
            words = [word.replace("\0", "'") for word in shlex.split(text)]
    except ValueError:
        raise BadUsage(
            "That line has a quote or backslash that is never closed.",
            """Put text with a lone apostrophe in double quotes: note "the Sisters' oath".""",
        ) from None
    return words[1:] if words[:1] == ["wyrdlog"] else words


def is_blank(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("#")


def checked(words: list[str]) -> list[str]:
    whole = " ".join(words)
    if len(whole) > LONGEST_LINE or len(words) > MOST_WORDS:
        raise BadUsage(
            f"A line may have {LONGEST_LINE:,} characters and {MOST_WORDS:,} words at most.", "Split it into several."
        )
    if re.search("[\x00\ud800-\udfff]", whole):
        raise BadUsage("That line has bytes that are not UTF-8 text.", "Type it again, or save the file as UTF-8.")
    return words
