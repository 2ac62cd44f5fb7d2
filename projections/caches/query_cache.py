"""The cache for any query that reads the whole history: it keeps the query's value at page ends.

    _HITS = QueryCache("hits", int)

    def count_hits(history):
        return _HITS.fold(history, 0, lambda so_far, pages: so_far + hits_on(history, pages), "Counting")

The first call reads every page, and later ones read only what is new. Corrections and new releases drop the
values that they make stale, so a query need do nothing about either.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from msgspec import json

from wyrdlog.projections.caches import snapshots
from wyrdlog.projections.caches.snapshots import Snapshot, SnapshotStore
from wyrdlog.projections.history import History
from wyrdlog.projections.progress import tracked

T = TypeVar("T")

PAGES_A_STEP = 32
"""`fold` keeps its value this often, so that a correction costs it little more than the pages that follow."""


class QueryCache(Generic[T]):
    """One query's values, of any type that msgspec can decode. Whatever else they depend on goes in the name."""

    def __init__(self, name: str, kind: type[T]) -> None:
        self._snapshots = SnapshotStore[T](name, json.encode, partial(json.decode, type=kind))

    def fold(self, history: History, empty: T, add: Callable[[T, range], T], label: str) -> T:
        """A running value over the whole history. `add` returns it after some more pages, and may mutate it."""
        settled = history.settled_pages
        page, _, value = self._snapshots.latest(history.store, settled, history.head) or Snapshot(0, 0, empty)
        ends = {*range(0, settled, PAGES_A_STEP), settled, history.last_page}
        rows = []
        for end in tracked(sorted(end for end in ends if end > page), label):
            page, value = end, add(value, range(page + 1, end + 1))
            if page <= settled:
                rows.append(self._snapshots.pack(Snapshot(page, history.head, value)))
        snapshots.keep(history.store, history.head, rows)
        return value

    def per_page(self, history: History, pages: Sequence[int], work_out: Callable[[int], T], label: str) -> list[T]:
        """A separate value for each of these pages. It may depend on that page and on any before it."""
        settled, first, last = history.settled_pages, min(pages, default=0), max(pages, default=0)
        known = self._snapshots.between(history.store, first, min(last, settled), history.head)
        new = {page: work_out(page) for page in tracked(sorted(set(pages) - known.keys()), label)}
        rows = [self._snapshots.pack(Snapshot(page, history.head, new[page])) for page in new if page <= settled]
        snapshots.keep(history.store, history.head, rows)
        known |= new
        return [known[page] for page in pages]
