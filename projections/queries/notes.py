"""Finds notes: those that were made for a character, and those that stand after some point of the history."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Noted
from wyrdlog.projections import versions
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import History, Place
from wyrdlog.projections.queries.replayed_entries import PageReader
from wyrdlog.projections.versions import Position

VERB = "note"
_TELLING_WORD = re.compile(r"[^\W\d]{4,}")


class Note(NamedTuple):
    place: int
    position: Position
    event: Noted

    def names(self, id: str, name: str) -> bool:
        """Whether it is on this character, or has their name. One word will do for Captain Varrek, but not Orc 2."""
        parts = [] if name[-1].isdigit() else _TELLING_WORD.findall(name)
        words = "|".join(map(re.escape, [name, *parts]))
        return self.event.who == id or bool(re.search(rf"(?<!\w)({words})(?!\w)", self.event.text, re.IGNORECASE))


def notes_after(history: History, position: Position) -> list[Note]:
    """The standing notes after a position, in order. They are found by their verb, and nothing is folded."""
    store, first, head = history.store, int(position[0]), history.head
    written = versions.of_places(store, store.with_verb([VERB], first, head), head)
    corrected = [*versions.corrected_between(store, first, head, head), *history.supposed]
    latest = {place: known[-1] for place, known in written.items()} | {one.place: one for one in corrected}
    return [
        Note(version.place, version.position, event)
        for version in sorted(latest.values(), key=lambda version: version.position)
        if version.verb == VERB and version.stands and version.position > position
        for event in decode(version.events)
        if type(event) is Noted
    ]


def latest_notes(reader: PageReader, id: str, last: Position) -> Iterator[tuple[int, Noted]]:
    """Each standing note that was made for a character, with its entry. The latest is first."""

    def theirs(events: list[Event]) -> list[Noted]:
        return [event for event in events if type(event) is Noted and event.who == id]

    def wanted(place: Place, events: list[Event]) -> bool:
        return bool(theirs(events))

    for replayed in reader.backwards(page_index.notes_for(id), wanted, last=last):
        yield from ((replayed.number, note) for note in theirs(replayed.events))
