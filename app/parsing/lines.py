"""Splitting a typed line into words."""

import re
from collections.abc import Iterator

from wyrdlog.app.parsing import flags, limits, quotes
from wyrdlog.refusal import BadUsage
from wyrdlog.wording import DASHES

SHORT_VERBS = {"a": "attack", "h": "hit", "n": "next", "r": "roll", "u": "use"}

_ESCAPED = re.compile(rf"""\\(["']| (?!\s*{flags.START}))""")
_LAST_OPTION = re.compile(rf"(?=[{DASHES[1:]}]|--){flags.START}\w+\s*(?:$|\s{flags.START})")


def split(line: str) -> list[str]:
    """Split a line as a shell would, except that Mira's needs no quotes, and a path keeps its backslashes.

    `wyrdlog` may lead, so that a hint can be pasted.
    """
    limits.checked([line])
    words = list(_words(line)) if "\\" in line or quotes.OPENING.search(line) else line.split()
    return flags.with_program_options(words[1:] if words and words[0].lower() == "wyrdlog" else words)


def _words(line: str) -> Iterator[str]:
    pieces: list[str] = []
    unclosed: set[str] = set()
    at = 0
    while at < len(line):
        is_word_over = line[at].isspace()
        if is_word_over:
            at += 1
        elif escaped := _ESCAPED.match(line, at):
            pieces.append(escaped[1])
            at = escaped.end()
        elif line[at] in unclosed or not quotes.OPENING.match(line, at):
            pieces.append(line[at])
            at += 1
        elif end := quotes.closing(line, at):
            pieces.append(quotes.inside(line, at, end))
            at = end + 1
            is_word_over = bool(_LAST_OPTION.match(line, at))  # the space before it was left out
        elif line[at] in quotes.MUST_CLOSE:
            raise BadUsage(
                "That line has a quote that is never closed.",
                """Put text with a lone apostrophe in double quotes: note "the Sisters' oath". """
                'Inside them, \\" is a quote that closes nothing.',
            )
        else:
            unclosed.add(line[at])
        if is_word_over and pieces:
            yield "".join(pieces)
            pieces = []
    if pieces:
        yield "".join(pieces)


def spelled_out(words: list[str]) -> list[str]:
    """Expand a verb of one letter, as the shell and the web page allow: `h Mira 3` is `hit Mira 3`.

    `a`, `n` and `u` take no number of their own, so one that follows the names is the dice.
    """
    if not words or (letter := words[0].lower()) not in SHORT_VERBS:
        return words
    first_option = next((at for at, word in enumerate(words) if flags.is_no_value(word)), len(words))
    last = first_option - 1
    if letter in "anu" and re.fullmatch("[0-9]+(,[0-9]+)*", words[last]):
        words = [*words[:last], "--dice", *words[last:]]
    return [SHORT_VERBS[letter], *words[1:]]


def is_blank(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("#")
