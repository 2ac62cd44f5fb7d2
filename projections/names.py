"""Matches a typed name to the character, item or other choice that it means."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from string import digits
from typing import TypeVar

from wyrdlog.projections.roster import Roster
from wyrdlog.refusal import Refusal
from wyrdlog.wording import hyphenated, listed

T = TypeVar("T")

_APOSTROPHES = str.maketrans(dict.fromkeys("`\xb4\u02b9\u02bb\u02bc\u2018\u2019\u201b\u2032\uff40", "'"))


class NoSuchName(Refusal):
    pass


@lru_cache(maxsize=8192)  # every name in play is compared with each one that is typed
def plain(name: str) -> str:
    """A name without its case, its Unicode form, its spacing, or its style of apostrophe and dash."""
    if name.isascii():
        return " ".join(name.lower().replace("`", "'").split())
    return hyphenated(spelling(name.translate(_APOSTROPHES)))


def spelling(name: str) -> str:
    """Like `plain`, but it keeps apostrophes and dashes apart: an older ledger may hold names that differ only so."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).split())


def called(typed: str, choices: Iterable[tuple[str, T]]) -> list[tuple[str, T]]:
    """The choices whose whole name this is. Each choice is a name and a value."""
    wanted = plain(typed)
    whole = [(name, choice) for name, choice in choices if plain(name) == wanted]
    return [(name, choice) for name, choice in whole if spelling(name) == spelling(typed)] or whole


def namesakes(typed: str, roster: Roster) -> list[tuple[str, str]]:
    """The name and id of each character in play whose whole name this is."""
    wanted = plain(typed)
    return called(typed, [(who.name, who.id) for who in roster.values() if plain(who.name) == wanted])


def fitting(typed: str, choices: Iterable[tuple[str, T]]) -> list[tuple[str, T]]:
    """The choices with exactly this name, or else those whose name begins so. `r1` fits Rat1, but not Rat10."""
    wanted = plain(typed)
    stem = wanted.rstrip(digits)
    begun = [(name, choice) for name, choice in choices if wanted and plain(name).startswith(stem.rstrip())]
    if stem == wanted:
        return called(typed, begun) or begun
    numbered = [(name, choice) for name, choice in begun if stem and _number(name) == _number(wanted)]
    return called(typed, begun) or numbered


def _number(name: str) -> str:
    return name[len(name.rstrip(digits)) :]


def pick(typed: str, choices: Iterable[tuple[str, T]], what: str, when_none: str = "", next: str = "") -> T:
    """The value of the one choice that fits a typed name, or a refusal that calls a choice a `what`.

    `when_none` and `next` are the refusal's hint and next command if there are no choices at all.
    """
    choices = list(choices)
    if near := fitting(typed, choices):
        return _the_one(typed, near)
    names = [name for name, _ in choices]
    cause = f"There is no {what} '{typed}'."
    if not names:
        raise NoSuchName(cause, when_none, next=next)
    raise NoSuchName(cause, suggestion(typed, names) or f"Choose from {listed(names, most=40)}.")


def pick_by_any_word(typed: str, choices: Iterable[tuple[str, T]], what: str, when_none: str = "", next: str = "") -> T:
    """Like `pick`, but where no name begins so, a later word may: `key` finds the silver key."""
    choices = list(choices)
    if not fitting(typed, choices):
        begun = [(name, choice) for name, choice in choices if f" {plain(typed)}" in plain(name)]
        whole = [(name, choice) for name, choice in begun if f" {plain(typed)} " in f"{plain(name)} "]
        if found := whole or begun:
            return _the_one(typed, found)
    return pick(typed, choices, what, when_none, next)


def _the_one(typed: str, near: list[tuple[str, T]]) -> T:
    if any(choice != near[0][1] for _, choice in near):
        raise Refusal(f"'{typed}' could be {listed((name for name, _ in near), 'or')}.", "Type more of it.")
    return near[0][1]


def pick_text(typed: str, texts: Iterable[str], what: str, when_none: str = "", next: str = "") -> str:
    """Like `pick`, where each choice is its own name."""
    return pick(typed, ((text, text) for text in texts), what, when_none, next)


def suggestion(typed: str, names: Iterable[str]) -> str:
    """A hint that offers the closest names, or nothing if none is close."""
    from difflib import get_close_matches  # only a refusal needs it

    spellings = {plain(name): name for name in names}
    close = get_close_matches(plain(typed)[:100], spellings, n=2)
    return f"Did you mean {listed((spellings[name] for name in close), 'or')}?" if close else ""
