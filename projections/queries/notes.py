"""The notes that were made for a character. The page index finds them, however long ago that was."""

from collections.abc import Iterator

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import Noted
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import Place
from wyrdlog.projections.queries.replayed_entries import PageReader
from wyrdlog.projections.versions import Position


def latest_notes(reader: PageReader, id: str, last: Position) -> Iterator[tuple[int, Noted]]:
    """Each standing note that was made for a character, with its entry. The latest is first."""

    def theirs(events: list[Event]) -> list[Noted]:
        return [event for event in events if type(event) is Noted and event.who == id]

    def wanted(place: Place, events: list[Event]) -> bool:
        return bool(theirs(events))

    for replayed in reader.backwards(page_index.notes_for(id), wanted, last=last):
        yield from ((replayed.number, note) for note in theirs(replayed.events))
