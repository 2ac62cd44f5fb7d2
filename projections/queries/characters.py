"""What the history knows of a character, and the state forgets: how they came in, and their past sheets and names."""

import re
from collections.abc import Iterator

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Joined, Renamed
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import END, History
from wyrdlog.projections.names import plain
from wyrdlog.projections.queries.replayed_entries import PageReader, about
from wyrdlog.projections.versions import Position

_ID = re.compile(r'(?<!"turn_of":)"([0-9]{1,9}\.[0-9]{1,9})"')


def place_of(id: str) -> int:
    """The place that made a character: 14, for the id `14.2`."""
    return int(id.partition(".")[0])


def ids_in(command: str) -> set[str]:
    """Everything in a stored command that has the form of an id. Not all need be characters.

    Whoever's turn it merely was is left out, since the command does not name them.
    """
    return set(_ID.findall(command))


def joined_event(history: History, id: str) -> Joined | None:
    """The event that added a character, from the latest version that has it, whether or not that stands."""
    events = (event for version in reversed(history.place(place_of(id)).versions) for event in decode(version.events))
    return next((event for event in events if type(event) is Joined and event.who == id), None)


def past_sheets(history: History, id: str, last: Position = END) -> Iterator[Character]:
    """The sheets that a character has had, the latest first."""
    past = PageReader(history).backwards(page_index.character(id), about(id), last=last)
    states = (state for replayed in past for state in (replayed.after, replayed.before))
    return (state.characters[id] for state in states if id in state.characters)


def ids_ever_named(history: History, name: str) -> Iterator[str]:
    """The id of each character to whom a standing entry gives this whole name."""
    for events in history.events_about(page_index.named(name)):
        yield from page_index.given_the_name(name, events)


def aliases(reader: PageReader) -> dict[str, set[str]]:
    """For each renamed character's id, every name that this reader knows them by, in plain form."""
    names: dict[str, set[str]] = {}
    for replayed in reader.backwards(page_index.RENAMINGS, lambda _, events: Renamed in map(type, events)):
        for event, before, _ in replayed.steps:
            if type(event) is Renamed and (was := before.characters.get(event.who)):
                names.setdefault(was.id, set()).update((plain(was.name), plain(event.name)))
    return names
