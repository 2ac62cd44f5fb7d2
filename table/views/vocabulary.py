"""What makes a search quick: a cache of the words that are said on each page of the story.

A search looks for text as the log tells it, and telling every entry is slow. So the first search
notes each page's words, and later ones tell only the pages that have all the words wanted.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from itertools import islice

from projections.journal import Journal
from projections.names import plain
from projections.passages import Passage
from projections.progress import tracked
from projections.snapshots import Shelf, Snapshot
from projections.story import Story
from table.views import entries

_WORD = re.compile(r"[^\W\d]+")


@cache
def _shelf() -> Shelf[str]:
    return Shelf(f"words {version('wyrdlog')}", str.encode, bytes.decode)  # any release may reword the log


def searchable(journal: Journal, passage: Passage) -> str:
    return plain(" ".join(line.text for line in entries.telling(journal, passage, entries.EVERY_LINE, {})))


def pages_that_may_say(story: Story, text: str, pages: Iterable[int]) -> Iterator[int]:
    """It looks at a few pages first and then at ever more, since most searches end early."""
    wanted, pages, batch = _WORD.findall(plain(text)), iter(pages), 4
    while chosen := list(islice(pages, batch)):
        words = _words_on(story, [page for page in chosen if page <= story.full_pages and wanted])
        yield from (page for page in chosen if page not in words or all(word in words[page] for word in wanted))
        batch *= 4


def _words_on(story: Story, pages: list[int]) -> dict[int, str]:
    """The GM's words serve for players too: each page is then read again, through their filter."""
    shelf, journal, packed = _shelf(), Journal(story), []
    words = shelf.between(story.store, min(pages), max(pages), story.head) if pages else {}
    for page in tracked(sorted(set(pages) - words.keys()), "Indexing"):
        said = " ".join(searchable(journal, passage) for passage in journal.read(page))
        words[page] = " ".join(sorted(set(_WORD.findall(said))))
        packed.append(shelf.pack(Snapshot(page, story.head, words[page])))
    shelf.keep(story.store, story.head, packed)
    return words
