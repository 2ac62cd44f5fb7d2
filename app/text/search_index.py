"""What makes a search quick: a cache of the terms that occur on each page of the story.

Telling every entry, or comparing every sheet, is slow. So the first search notes each page's terms,
and later ones read only the pages that have all the terms wanted.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from wyrdlog.projections.caches import snapshots
from wyrdlog.projections.caches.snapshots import Snapshot, SnapshotStore
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.queries.history_view import HistoryView

CHAPTER = 16
"""Pages. Their terms are also kept together, so that most are ruled out without a look."""


TermsOf = Callable[[HistoryView, range], Iterable[Iterable[str]]]
"""Gives the terms of each of these pages."""


class SearchIndex:
    def __init__(self, view: HistoryView, name: str, terms_of: TermsOf) -> None:
        self._view, self._terms_of = view, terms_of
        reader = "players" if view.for_players else "the GM"  # who are told in different words
        self._by_page = SnapshotStore(f"{name} by page for {reader}", str.encode, bytes.decode)
        self._by_chapter = SnapshotStore(f"{name} by chapter for {reader}", str.encode, bytes.decode)

    def sift(self, wanted: Sequence[Sequence[str]], pages: Iterable[int]) -> Iterator[int]:
        """The pages on which, of each wanted choice of texts, one is part of some term."""

        def may_have(terms: str | None) -> bool:
            return terms is None or all(any(text in terms for text in choice) for choice in wanted)

        history = self._view.history
        known = self._by_chapter.between(history.store, 1, history.full_pages, history.head)
        chapters = [(end, list(group)) for end, group in groupby(pages, lambda page: page + -page % CHAPTER)]
        for end, group in tracked(chapters, "Searching"):
            if may_have(known.get(end)):
                terms = self._terms_in(end, is_known=end in known) if wanted else {}
                yield from (page for page in group if may_have(terms.get(page)))

    def _terms_in(self, end: int, is_known: bool) -> dict[int, str]:
        """Of each full page of the chapter that ends with this one."""
        history, packed = self._view.history, []
        pages = range(end - CHAPTER + 1, min(end, history.full_pages) + 1)
        terms = self._by_page.between(history.store, pages.start, end, history.head)
        if missing := set(pages) - terms.keys():
            unread = range(min(missing), pages.stop)
            for page, found in zip(unread, self._terms_of(self._view, unread), strict=True):
                terms[page] = _joined(found)
                packed.append(self._by_page.pack(Snapshot(page, history.head, terms[page])))
        if end in pages and not is_known:
            packed.append(self._by_chapter.pack(Snapshot(end, history.head, _joined(" ".join(terms.values()).split()))))
        snapshots.keep(history.store, history.head, packed)
        return terms


def _joined(terms: Iterable[str]) -> str:
    return " ".join(sorted(set(terms)))
