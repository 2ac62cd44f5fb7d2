"""The limits on any line, however it arrives."""

import re
from collections.abc import Sequence

from wyrdlog.refusal import BadUsage

LONGEST_LINE = 20_000
MOST_WORDS = 2_000


def is_too_long(words: Sequence[str]) -> bool:
    return len(words) > MOST_WORDS or len(" ".join(words)) > LONGEST_LINE


def checked(words: list[str]) -> list[str]:
    if is_too_long(words):
        raise BadUsage(
            f"A line may have {LONGEST_LINE:,} characters and {MOST_WORDS:,} words at most.", "Split it into several."
        )
    whole = "".join(words)
    if not whole.isprintable() and re.search("[\x00\ud800-\udfff]", whole):
        raise BadUsage("That line has bytes that are not UTF-8 text.", "Type it again, or save the file as UTF-8.")
    return words
