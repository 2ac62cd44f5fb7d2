"""Choosing entries for a log: by character, session, verb, field, text or words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from wyrdlog.app.text import changes, vocabulary
from wyrdlog.app.text.search_index import SearchIndex
from wyrdlog.ledger.events import Event
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import END, START, Place
from wyrdlog.projections.names import plain
from wyrdlog.projections.queries.aliases import aliases
from wyrdlog.projections.queries.history_view import HistoryView, about, between, in_order, latest_first
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.versions import Position

_WORD = re.compile(r"[^\W\d]+")
_PUNCTUATION = "\"'.,;:!?()\u201c\u201d"


class Sought(NamedTuple):
    """A word, and any other names of those whom it names."""

    word: str
    other_names: set[str]

    def is_in(self, text: str) -> bool:
        return self.word in text or any(_has_whole(name, text) for name in self.other_names)

    def terms(self) -> list[str]:
        """The index holds runs of letters, and the longest run rules out most."""
        return [max(_WORD.findall(text), key=len, default="") for text in (self.word, *self.other_names)]


def _has_whole(words: str, text: str) -> bool:
    return words in text and bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text))


@dataclass(frozen=True)
class Search:
    view: HistoryView
    who: str = ""
    verb: str = ""
    field: str = ""
    text: str = ""
    first: Position = START
    last: Position = END
    words: str = ""
    """All must be there, in any order. `text` must be there just as it is."""

    @cached_property
    def sought(self) -> list[Sought]:
        words = [word.strip(_PUNCTUATION) or word for word in plain(self.words).split()]
        renamed = aliases(self.view) if words else []
        return [
            Sought(word, set().union(*(names for names in renamed if _has_whole(word, " ".join(names)))))
            for word in words
        ]

    def backwards(self) -> Iterator[ReplayedEntry]:
        return latest_first(self.pages(), self.on_page)

    def forwards(self) -> Iterator[ReplayedEntry]:
        return in_order(self.pages(), self.on_page)

    def pages(self) -> Iterable[int]:
        pages = self.view.pages(self.topic, self.first, self.last)
        if self.text or self.sought:
            wanted = [[word] for word in _WORD.findall(plain(self.text))] + [word.terms() for word in self.sought]
            pages = SearchIndex(self.view, "words", _words).sift(wanted, pages)
        if self.field:
            pages = SearchIndex(self.view, "fields", _fields).sift([[_change(self.who, self.field)]], pages)
        return pages

    def on_page(self, page: int) -> list[ReplayedEntry]:
        return list(filter(self.keeps, self.view.read(page, between(self.first, self.last, self.wants))))

    @property
    def topic(self) -> str | None:
        return page_index.verb(self.verb) if self.verb else page_index.character(self.who) if self.who else None

    def wants(self, place: Place, events: list[Event]) -> bool:
        """What can be told without the state."""
        if not self.has_verb(place):
            return False
        return not self.who or about(self.who)(place, events)

    def has_verb(self, place: Place) -> bool:
        verbs = [version.verb for version in place.versions] or [place.entry.verb if place.entry else ""]
        return not self.verb or page_index.verb(self.verb) in map(page_index.verb, verbs)

    def keeps(self, replayed: ReplayedEntry) -> bool:
        if self.field and not self.changed(replayed):
            return False
        told = plain(" ".join(vocabulary.told(self.view, [replayed]))) if self.text or self.sought else ""
        return plain(self.text) in told and all(word.is_in(told) for word in self.sought)

    def changed(self, replayed: ReplayedEntry) -> list[str]:
        """What the entry did to the field."""
        return [
            f"{who.name}: {changes.text(self.field, *facts[self.field])}"
            for who, facts in _changed_facts(replayed)
            if self.field in facts and self.who in ("", who.id) and self.view.may_see(who)
        ]


def _words(view: HistoryView, pages: range) -> Iterator[list[str]]:
    for texts in vocabulary.by_page(view, pages):
        unrepeated = set(" ".join(texts).split(" "))  # most of a page is repeats, and the rest of this is slow
        yield _WORD.findall(plain(" ".join(unrepeated)))


def _fields(view: HistoryView, pages: range) -> Iterator[list[str]]:
    for replayed_entries in map(view.read, pages):
        yield [
            _change(who.id, key)
            for replayed in replayed_entries
            for who, facts in _changed_facts(replayed)
            for key in facts
        ]


def _changed_facts(replayed: ReplayedEntry) -> Iterator[tuple[Character, changes.Changes]]:
    before, after = replayed.before, replayed.after
    concerned = after.characters if before.rules != after.rules else (event.who for event in replayed.events)
    for who in after.characters.among(concerned):
        was, new = before.characters.get(who.id), who.facts(after.rules)
        yield who, changes.of_facts(new, was.facts(before.rules) if was else {}, new)


def _change(id: str, key: str) -> str:
    """With no id, it is part of anyone's term."""
    return f"{id and f'<{id}'}:{key}>"
