"""The part of the story that one web page shows, and where its neighbours begin.

A link to a neighbour names an entry by a bookmark. That is its number, or `c12` for the line of correction 12:
an insert has both a line, where it was written, and a place, where it was put.
"""

from collections.abc import Iterable
from dataclasses import replace
from math import inf
from typing import NamedTuple

from wyrdlog.app.parsing import values
from wyrdlog.app.text.search import Search
from wyrdlog.projections.history import END, START, History, just_before, past
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.versions import Position

ENTRIES_SHOWN = 40
HISTORY_PAGES_SEARCHED = 6


class Window(NamedTuple):
    entries: list[ReplayedEntry]
    earlier: str
    """The bookmark of the entry before these, if there is one."""
    later: str


def bookmark(replayed: ReplayedEntry) -> str:
    return f"{'' if replayed.versions else 'c'}{replayed.number}"


def position_of(history: History, bookmark: str) -> Position:
    number = values.entry(bookmark.removeprefix("c"))
    return (number, inf) if bookmark.startswith("c") else history.position_of(number)


def ending_at(search: Search, last: Position) -> Window:
    found, earlier = _read(replace(search, span=search.span.until(last)), ENTRIES_SHOWN)
    after = None if last == END else next(replace(search, span=search.span.since(past(last))).forwards(), None)
    return Window(found[::-1], earlier, bookmark(after) if after else "")


def starting_at(search: Search, first: Position) -> Window:
    """It holds twice as much as `ending_at`, so the latest entries can stay where they are while new ones follow."""
    found, later = _read(replace(search, span=search.span.since(first)), 2 * ENTRIES_SHOWN, is_forwards=True)
    before = (
        None if first == START else next(replace(search, span=search.span.until(just_before(first))).backwards(), None)
    )
    return Window(found, bookmark(before) if before else "", later)


def _read(search: Search, most: int, is_forwards: bool = False) -> tuple[list[ReplayedEntry], str]:
    """The entries at one end of a search, and the bookmark of the next. Far-flung matches come a few at a time."""
    pages: Iterable[int] = sorted(search.pages()) if is_forwards else search.pages()
    found: list[ReplayedEntry] = []
    for read, matches in enumerate(filter(None, map(search.on_page, pages)), 1):
        found += matches if is_forwards else reversed(matches)
        if len(found) > most or read * ENTRIES_SHOWN == HISTORY_PAGES_SEARCHED * most:
            shown = min(most, len(found) - 1)
            return found[:shown], bookmark(found[shown])
    return found, ""
