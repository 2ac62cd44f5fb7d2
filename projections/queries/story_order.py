"""Entries counted in the story's order, for stepping through it.

    numbers, in the story's order    1  2  3  6 (inserted)  4  5
    ranks                            1  2  3  4             5  6

Every number has a rank. An insert that is hidden from the reader keeps the rank that its number would give it.
"""

from bisect import bisect_left, bisect_right
from functools import partial
from math import inf

from wyrdlog.projections import versions
from wyrdlog.projections.caches.query_cache import QueryCache
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.versions import Position

Paths = list[tuple[int, ...]]


class StoryOrder:
    def __init__(self, view: HistoryView) -> None:
        cache = QueryCache(f"inserts for {'players' if view.for_players else 'the GM'}", Paths)
        paths = cache.fold(view.history, [], partial(_add_pages, view), "Reading")
        self._last = view.history.last_entry
        self._positions: list[Position] = sorted((*path, inf) for path in paths)
        self._numbers = sorted(path[-1] for path in paths)

    def rank_of(self, position: Position) -> int:
        """How many entries are at or before a position."""
        passed = int(min(self._last, position[0] if position[1:] == (inf,) else position[0] - 1))
        return passed - bisect_right(self._numbers, passed) + bisect_right(self._positions, position)

    def position_at(self, rank: int) -> Position:
        """The position of the entry with this rank, or of the last entry if there are not so many."""
        rank = min(rank, self._last)
        at = bisect_left(self._positions, rank, key=self.rank_of)
        if at < len(self._positions) and self.rank_of(self._positions[at]) == rank:
            return self._positions[at]
        return bisect_left(range(self._last), rank, key=lambda number: self.rank_of((number, inf))), inf


def _add_pages(view: HistoryView, paths: Paths, pages: range) -> Paths:
    """Take in the inserts that the reader may see on some more pages."""
    history = view.history
    found = versions.corrected_between(
        history.store, history.span(pages[0])[0], history.span(pages[-1])[1], history.head
    )
    return paths + sorted(path for path in {one.path for one in found if one.is_inserted} if view.shows(path[-1]))
