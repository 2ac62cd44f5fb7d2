"""Choosing entries for a log: by character, session, verb, field or text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ledger.events import Event
from projections import topics
from projections.journal import START, Journal, about, between
from projections.names import plain
from projections.passages import Passage
from projections.progress import tracked
from projections.story import END, Place
from projections.versions import Position
from table.views import sheets, vocabulary


@dataclass(frozen=True)
class Search:
    journal: Journal
    who: str = ""
    verb: str = ""
    field: str = ""
    text: str = ""
    first: Position = START
    last: Position = END

    def backwards(self) -> Iterator[Passage]:
        return (passage for page in self.pages() for passage in reversed(self.on_page(page)))

    def forwards(self) -> Iterator[Passage]:
        return (passage for page in tracked(sorted(self.pages()), "Reading") for passage in self.on_page(page))

    def pages(self) -> Iterable[int]:
        pages = self.journal.pages(self.topic, self.first, self.last)
        return vocabulary.pages_that_may_say(self.journal.story, self.text, pages) if self.text else pages

    def on_page(self, page: int) -> list[Passage]:
        return list(filter(self.keeps, self.journal.read(page, between(self.first, self.last, self.wants))))

    @property
    def topic(self) -> str | None:
        return topics.verb(self.verb) if self.verb else topics.character(self.who) if self.who else None

    def wants(self, place: Place, events: list[Event]) -> bool:
        """What can be told without the state."""
        verbs = [version.verb for version in place.versions] or [place.entry.verb if place.entry else ""]
        if self.verb and topics.verb(self.verb) not in map(topics.verb, verbs):
            return False
        return not self.who or about(self.who)(place, events)

    def keeps(self, passage: Passage) -> bool:
        if self.field and not self.changed(passage):
            return False
        return not self.text or plain(self.text) in vocabulary.searchable(self.journal, passage)

    def changed(self, passage: Passage) -> list[str]:
        """What the entry did to the field."""
        found = []
        for id, who in passage.after.characters.items():
            was = passage.before.characters.get(id)
            if was is not who and self.who in ("", id) and self.journal.may_see(who):
                old = was.facts(passage.before.rules).get(self.field) if was else None
                if old != (new := who.facts(passage.after.rules).get(self.field)):
                    found.append(f"{who.name}: {sheets.change_text({self.field: (old, new)})}")
        return found
