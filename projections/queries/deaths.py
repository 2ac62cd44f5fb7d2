"""The deaths that count are those that the table played. A hold may reverse one, or keep one that the history lacks."""

from collections.abc import Collection, Iterable

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Died
from wyrdlog.ledger.events.corrections import PlayedDeath, SheetRestored
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import END, History, Place
from wyrdlog.projections.queries.replayed_entries import PageReader, ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position

DeathKey = tuple[str, int]
"""A character's id, and the place of a death."""


class Deaths(dict[DeathKey, PlayedDeath | None]):
    """The deaths that some events tell of. A death that a hold has reversed is None."""

    def add(self, place: int, events: Iterable[Event], before: State, head: int) -> None:
        """Take in one place's events, given the state before them."""
        for event in events:
            if type(event) is Died:
                life = before.characters[event.who].life if event.who in before.characters else 1
                self[event.who, place] = PlayedDeath(place, life, before.session, event.cause, head)
            else:
                self.settle(event)

    def settle(self, event: Event) -> None:
        """Take in the deaths that a hold's event reverses or keeps."""
        if type(event) is SheetRestored:
            self.update({(event.who, place): None for place in event.reversed_deaths})
            self.update({(event.who, death.place): death for death in event.played_deaths})

    @classmethod
    def settled_by(cls, events: Iterable[Event]) -> "Deaths":
        """The deaths that the holds among some events reverse or keep."""
        deaths = cls()
        for event in events:
            deaths.settle(event)
        return deaths

    def differing(self, other: "Deaths") -> set[DeathKey]:
        """The deaths that count in only one of two histories with the same beginning."""
        both = self.keys() & other.keys()
        return (self.keys() ^ other.keys()) | {whose for whose in both if bool(self[whose]) != bool(other[whose])}


def dies_in(events: Iterable[Event], id: str) -> bool:
    return any(type(event) is Died and event.who == id for event in events)


def next_death(history: History, id: str, first: Position, last: Position = END) -> ReplayedEntry | None:
    """The first entry, between two positions, in which a character dies a death that no hold reverses."""

    def wanted(place: Place, events: list[Event]) -> bool:
        return dies_in(events, id) and (id, place.number) not in held_deaths(history)

    return next(PageReader(history).forwards(page_index.death_of(id), wanted, first, last), None)


def held_deaths(history: History) -> Deaths:
    """The deaths on which the holds and the history disagree. The graveyard, `stats`, charts and audits read this."""
    entries = list(history.events_about(page_index.DEATHS_HELD))
    settled = Deaths.settled_by(event for events in reversed(entries) for event in events)
    return Deaths({whose: death for whose, death in settled.items() if bool(death) != _is_in(history, *whose)})


def counting(history: History, deaths: Collection[DeathKey]) -> set[DeathKey]:
    """Those of these deaths that count in a history, once all its holds are allowed for."""
    held = held_deaths(history) if deaths else Deaths()
    return {whose for whose in deaths if (whose in held) != _is_in(history, *whose)}


def _is_in(history: History, id: str, place: int) -> bool:
    return dies_in(decode(history.place(place).played), id)
