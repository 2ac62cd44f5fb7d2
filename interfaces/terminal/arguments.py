"""A command line's arguments, as words. The system's shell knows neither curly quotes nor non-breaking spaces."""

import re
from collections.abc import Sequence

from wyrdlog.app.parsing import flags, limits

_ODD_SPACE = r"[^\S \t\r\n]"


def from_shell(arguments: Sequence[str]) -> list[str]:
    if limits.is_too_long(arguments):
        return list(arguments)  # to be refused with any other such line
    words = [word for argument in arguments for word in _apart(argument)]
    grouped = []
    while words:
        word, taken = (words[0], 1) if words[0].isascii() else _first_word(words)
        grouped.append(word)
        del words[:taken]
    return flags.with_program_options(grouped)


def _apart(argument: str) -> list[str]:
    """Split an argument where a non-breaking space parts an option from the words beside it."""
    if argument.isprintable():  # as no space is but the plain one
        return [argument]
    words: list[str] = []
    for part in re.split(rf"(?<!\s){_ODD_SPACE}+(?={flags.START})", argument):
        option = re.match(rf"({flags.START}[\w-]+){_ODD_SPACE}+(.+)", part)
        words += option.groups() if option else [part]
    return words


def _first_word(words: list[str]) -> tuple[str, int]:
    """The first word, and how many arguments went into it: curly quotes round several make them one."""
    from wyrdlog.app.parsing import quotes  # whose patterns are slow to compile

    opening = quotes.OPENING.search(words[0])
    if opening and opening[0] not in quotes.STRAIGHT and " " not in words[0]:
        line, start = " ".join(words), opening.start()
        if end := quotes.closing(line, start):
            length = -1
            for taken, word in enumerate(words, 1):
                length += len(word) + 1
                if length > end:
                    return line[:start] + line[start + 1 : end] + line[end + 1 : length], taken
    return words[0], 1
