"""What makes a search quick: a cache of the terms that occur on each page of the story.

Telling every entry, or comparing every sheet, is slow. So the first search notes each page's terms,
and later ones read only the pages that have all the terms wanted.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from projections.journal import Journal
from projections.passages import Passage
from projections.progress import tracked
from projections.snapshots import Shelf, Snapshot
from projections.story import Story


class Sieve:
    def __init__(self, name: str, terms_of: Callable[[Journal, Passage], Iterable[str]]) -> None:
        self.name, self.terms_of = name, terms_of

    @cached_property
    def shelf(self) -> Shelf[str]:
        from importlib.metadata import version

        return Shelf(f"{self.name} {version('wyrdlog')}", str.encode, bytes.decode)  # any release may reword the log

    def sift(self, story: Story, wanted: Sequence[str], pages: Iterable[int]) -> Iterator[int]:
        """The pages on which each wanted text is part of some term. A few at first, since most searches end early."""
        pages, batch = iter(pages), 4
        while chosen := list(islice(pages, batch)):
            terms = self.terms_on(story, [page for page in chosen if page <= story.full_pages and wanted])
            yield from (page for page in chosen if page not in terms or all(text in terms[page] for text in wanted))
            batch = min(4 * batch, 2048)

    def terms_on(self, story: Story, pages: list[int]) -> dict[int, str]:
        """The GM's terms serve for players too: each page is then read again, through their filter."""
        journal, packed = Journal(story), []
        terms = self.shelf.between(story.store, min(pages), max(pages), story.head) if pages else {}
        for page in tracked(sorted(set(pages) - terms.keys()), "Indexing"):
            terms[page] = " ".join(
                sorted({term for passage in journal.read(page) for term in self.terms_of(journal, passage)})
            )
            packed.append(self.shelf.pack(Snapshot(page, story.head, terms[page])))
        self.shelf.keep(story.store, story.head, packed)
        return terms
