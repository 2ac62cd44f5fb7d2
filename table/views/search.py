"""Choosing entries for a log: by character, session, verb, field, text or words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from wyrdlog.ledger.events import Event
from wyrdlog.projections.caches import topics
from wyrdlog.projections.character import Character
from wyrdlog.projections.names import plain
from wyrdlog.projections.readers.aliases import aliases
from wyrdlog.projections.readers.journal import Journal, about, between, in_order, latest_first
from wyrdlog.projections.readers.passages import Passage
from wyrdlog.projections.story import END, START, Place
from wyrdlog.projections.versions import Position
from wyrdlog.table.views import changes, vocabulary
from wyrdlog.table.views.search_index import SearchIndex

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
    journal: Journal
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
        renamed = aliases(self.journal) if words else []
        return [
            Sought(word, set().union(*(names for names in renamed if _has_whole(word, " ".join(names)))))
            for word in words
        ]

    def backwards(self) -> Iterator[Passage]:
        return latest_first(self.pages(), self.on_page)

    def forwards(self) -> Iterator[Passage]:
        return in_order(self.pages(), self.on_page)

    def pages(self) -> Iterable[int]:
        pages = self.journal.pages(self.topic, self.first, self.last)
        if self.text or self.sought:
            wanted = [[word] for word in _WORD.findall(plain(self.text))] + [word.terms() for word in self.sought]
            pages = SearchIndex(self.journal, "words", _words).sift(wanted, pages)
        if self.field:
            pages = SearchIndex(self.journal, "fields", _fields).sift([[_change(self.who, self.field)]], pages)
        return pages

    def on_page(self, page: int) -> list[Passage]:
        return list(filter(self.keeps, self.journal.read(page, between(self.first, self.last, self.wants))))

    @property
    def topic(self) -> str | None:
        return topics.verb(self.verb) if self.verb else topics.character(self.who) if self.who else None

    def wants(self, place: Place, events: list[Event]) -> bool:
        """What can be told without the state."""
        if not self.has_verb(place):
            return False
        return not self.who or about(self.who)(place, events)

    def has_verb(self, place: Place) -> bool:
        verbs = [version.verb for version in place.versions] or [place.entry.verb if place.entry else ""]
        return not self.verb or topics.verb(self.verb) in map(topics.verb, verbs)

    def keeps(self, passage: Passage) -> bool:
        if self.field and not self.changed(passage):
            return False
        told = plain(" ".join(vocabulary.told(self.journal, [passage]))) if self.text or self.sought else ""
        return plain(self.text) in told and all(word.is_in(told) for word in self.sought)

    def changed(self, passage: Passage) -> list[str]:
        """What the entry did to the field."""
        return [
            f"{who.name}: {changes.text(self.field, *facts[self.field])}"
            for who, facts in _changed_facts(passage)
            if self.field in facts and self.who in ("", who.id) and self.journal.may_see(who)
        ]


def _words(journal: Journal, pages: range) -> Iterator[list[str]]:
    for texts in vocabulary.by_page(journal, pages):
        unrepeated = set(" ".join(texts).split(" "))  # most of a page is repeats, and the rest of this is slow
        yield _WORD.findall(plain(" ".join(unrepeated)))


def _fields(journal: Journal, pages: range) -> Iterator[list[str]]:
    for passages in map(journal.read, pages):
        yield [_change(who.id, key) for passage in passages for who, facts in _changed_facts(passage) for key in facts]


def _changed_facts(passage: Passage) -> Iterator[tuple[Character, changes.Changes]]:
    before, after = passage.before, passage.after
    concerned = after.characters if before.rules != after.rules else (event.who for event in passage.events)
    for who in after.characters.among(concerned):
        was, new = before.characters.get(who.id), who.facts(after.rules)
        yield who, changes.of_facts(new, was.facts(before.rules) if was else {}, new)


def _change(id: str, key: str) -> str:
    """With no id, it is part of anyone's term."""
    return f"{id and f'<{id}'}:{key}>"
