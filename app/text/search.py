"""Chooses entries for a log: by character, session, verb, field, text or words.

Putting every entry into words is slow. So the first search caches the terms that occur on each page, and later
searches read only the pages that have all the terms wanted. The changes to a field are those that `trace` finds.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from heapq import merge
from itertools import groupby
from typing import Any, NamedTuple

from wyrdlog.app.text import entries
from wyrdlog.app.text.narration import has_whole
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import Noted
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.caches.query_cache import QueryCache
from wyrdlog.projections.history import Place, page_of
from wyrdlog.projections.names import plain
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.queries.changes import Move, Subject
from wyrdlog.projections.queries.characters import aliases
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry, about, in_order, latest_first
from wyrdlog.projections.queries.spans import WHOLE, Span
from wyrdlog.projections.queries.trace import Trace
from wyrdlog.wording import listed

PAGES_A_READ = 16

_WORD = re.compile(r"[^\W\d]+")
_SKILL = re.compile(r'"ability":"([^"]+)"')
_PUNCTUATION = "\"'.,;:!?()\u201c\u201d"


class SearchWord(NamedTuple):
    """A word to search for. If it is part of a character's name, their other names match too."""

    word: str
    other_names: set[str]

    def is_in(self, text: str) -> bool:
        return self.word in text or any(has_whole(name, text) for name in self.other_names)

    def terms(self) -> list[str]:
        """What to look up in the index, which holds runs of letters: the longest run of the word and of each name."""
        return [max(_WORD.findall(text), key=len, default="") for text in (self.word, *self.other_names)]


@dataclass(frozen=True)
class Search:
    view: HistoryView
    who: str = ""
    verb: str = ""
    field: Subject | None = None
    text: str = ""
    span: Span = WHOLE
    words: str = ""
    """Words that must all be there, in any order. `text` must be there just as it is."""

    @cached_property
    def search_words(self) -> list[SearchWord]:
        words = [word.strip(_PUNCTUATION) or word for word in plain(self.words).split()]
        renamed = list(aliases(self.view).values()) if words else []
        return [
            SearchWord(word, set().union(*(names for names in renamed if has_whole(word, " ".join(names)))))
            for word in words
        ]

    @cached_property
    def names(self) -> set[str]:
        """Every name that the character has had, in plain form. A note that has one is part of their story."""
        return aliases(self.view).get(self.who) or {plain(self.view.last_seen(self.who).name)}

    def backwards(self) -> Iterator[ReplayedEntry]:
        return latest_first(self.pages(), self.on_page)

    def forwards(self) -> Iterator[ReplayedEntry]:
        return in_order(self.pages(), self.on_page)

    def pages(self) -> Iterable[int]:
        """The pages that may have a match, the latest first."""
        theirs = [page_index.character(self.who), *map(page_index.noted, self.names)] if self.who else [""]
        topics = [page_index.verb(self.verb)] if self.verb else theirs
        having_any = merge(*(self.span.pages(self.view.history, topic) for topic in topics), reverse=True)
        pages: Iterable[int] = (page for page, _ in groupby(having_any))
        if self.text or self.search_words:
            wanted = [[word] for word in _WORD.findall(plain(self.text))] + [word.terms() for word in self.search_words]
            pages = _pages_having(self.view, wanted, pages)
        return filter(set(self._trace.totals.pages).__contains__, pages) if self.field else pages

    @cached_property
    def _trace(self) -> Trace:
        assert self.field
        return Trace(self.view, self.field, self.span)

    @cached_property
    def _moves_on(self) -> Callable[[int], dict[int, Move]]:
        return lru_cache(PAGES_A_READ)(self._trace.on_page)

    def on_page(self, page: int) -> list[ReplayedEntry]:
        return list(filter(self.matches, self.view.read(page, self.may_match)))

    def may_match(self, place: Place, events: list[Event]) -> bool:
        """The tests that need no state, and so can save replaying a place."""
        verbs = [version.verb for version in place.versions] or [place.entry.verb if place.entry else ""]
        has_verb = not self.verb or page_index.verb(self.verb) in map(page_index.verb, verbs)
        if self.field and place.number not in self._moves_on(page_of(int(place.position[0]))):
            return False
        return has_verb and place.position in self.span and (not self.who or self._is_theirs(place, events))

    def _is_theirs(self, place: Place, events: list[Event]) -> bool:
        notes = (plain(event.text) for event in events if type(event) is Noted)
        return about(self.who)(place, events) or any(has_whole(name, note) for note in notes for name in self.names)

    def matches(self, replayed: ReplayedEntry) -> bool:
        if self.field and not self.changed(replayed):
            return False
        text_shown = _text_of(self.view, replayed) if self.text or self.search_words else ""
        return plain(self.text) in text_shown and all(word.is_in(text_shown) for word in self.search_words)

    def changed(self, replayed: ReplayedEntry) -> list[str]:
        """What an entry did to the field, in a line for each character: `Ada: max hp 9 -> 12`."""
        if not (self.field and replayed.versions):
            return []
        move = self._moves_on(page_of(replayed.version.root)).get(replayed.number)
        return [
            f"{change.name}: {self.field.thing.name.replace('_', ' ')} {_value(change.was)} -> {_value(change.now)}"
            for change in (move.changes if move else ())
            if change.presence != "leaves"
        ]


def _pages_having(view: HistoryView, wanted: list[list[str]], pages: Iterable[int]) -> Iterator[int]:
    """The pages that may match: for each list in `wanted`, one of its texts is part of a term on the page."""

    def has_all(terms: str) -> bool:
        return all(any(text in terms for text in choices) for choices in wanted)

    cache = QueryCache(f"words for {'players' if view.for_players else 'the GM'}", str)
    batches = [list(batch) for _, batch in groupby(pages, lambda page: page // PAGES_A_READ)]
    for batch in tracked(batches, "Searching"):
        full = [page for page in batch if wanted and page <= view.history.full_pages]
        found = cache.per_page(view.history, full, lambda page: " ".join(sorted(_words_on(view, page))), "Indexing")
        ruled_out = {page for page, terms in zip(full, found, strict=True) if not has_all(terms)}
        yield from (page for page in batch if page not in ruled_out)


def _text_of(view: HistoryView, replayed: ReplayedEntry) -> str:
    """All of an entry's log text that a search looks at, in plain form.

    A check's skill counts too. Its telling names only the ability if it failed with no roll, or is an old one.
    """
    lines = entries.body_without_disputes(view, replayed, entries.EVERY_LINE)
    is_a_check = replayed.versions and verb_of(replayed.version.verb) == "check"
    skills = _SKILL.findall(replayed.version.command) if is_a_check else []
    return plain(" ".join([*(line.text for line in lines), *skills]))


def _words_on(view: HistoryView, page: int) -> set[str]:
    return {word for replayed in view.read(page) for word in _WORD.findall(_text_of(view, replayed))}


def _value(value: Any) -> str:
    if isinstance(value, dict):
        if "severity" in value:
            return f"{value['text']}*" if value["recovering"] else str(value["text"])
        return " ".join(f"{key} {part}" for key, part in value.items()) or "none"
    if isinstance(value, list):
        return listed(map(_value, value)) or "none"
    return "yes" if value is True else "no" if value is False else "none" if value is None else str(value)
