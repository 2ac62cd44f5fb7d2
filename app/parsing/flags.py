"""Which words are options. A phone turns `--` into a dash and capitalises what follows, so those count too."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wyrdlog.wording import DASHES

PROGRAM_OPTIONS = ("--ledger", "--campaign", "--by", "--json", "--help", "--version")

_UNSEEN = "[\u200b-\u200f\u2060\ufeff]*"
_DIE = r"[dD](?:[0-9%]|[fF]\b)"

START = rf"{_UNSEEN}(?:--+|[{DASHES}]+(?!{_DIE})){_UNSEEN}(?=[^\W\d_])"
"""What comes before an option's name. `-5` and `-d4` are arithmetic, and a dash alone is prose."""

_OPTION = re.compile(rf"{START}([^=]+?){_UNSEEN}(?:=(.*))?", re.DOTALL)


class Given(NamedTuple):
    """An option as it was typed, with its flag in the standard spelling."""

    flag: str
    value: str | None
    """What follows an `=` in the same word."""


def option_in(word: str) -> Given | None:
    found = _OPTION.fullmatch(word.rstrip())
    if not found:
        return None
    name = found[1].lower()
    if re.search(r"\s", name) and not word.startswith("--"):  # a quoted sentence that begins with a dash
        return None
    if name == "d" and found[2] is None:
        return Given("--dice", None)
    if short := re.fullmatch("([a-z])([0-9]*)", name):
        return Given(f"-{short[1]}", short[2] or found[2])
    return Given(f"--{name}", found[2])


def asks_for_an_effect(word: str) -> bool:
    """Whether a word is short for `--plus`: `+sneak` is, and `+d4` and `+2` are not."""
    return bool(re.match(rf"\+(?!{_DIE})[^\W\d]", word))


def is_no_value(word: str) -> bool:
    return bool(option_in(word)) or asks_for_an_effect(word)


def before_plain_text(words: Sequence[str]) -> Sequence[str]:
    """The words before a lone `--`. No word after it is an option."""
    return words[: words.index("--")] if "--" in words else words


def asks_for_json(words: Sequence[str]) -> bool:
    return "--json" in before_plain_text(words)


def without_json(words: Sequence[str]) -> list[str]:
    before = before_plain_text(words)
    return [*(word for word in before if word != "--json"), *words[len(before) :]]


def verb_and_rest(words: Sequence[str]) -> tuple[str, list[str]]:
    verb, *rest = without_json(words) or [""]
    return verb.lower(), rest


def with_program_options(words: list[str]) -> list[str]:
    """Respell the program's own options, since they are looked for exactly, before any verb's grammar is."""
    for at, word in enumerate(before_plain_text(words)):
        if (option := option_in(word)) and option.flag in PROGRAM_OPTIONS:
            words[at] = option.flag if option.value is None else "=".join((option.flag, option.value))
    return words
