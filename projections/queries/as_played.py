"""The stretches of history in which a hold keeps or reverses a death. `stats` counts those as the table played them.

    as played    4 hit for 1      5 heal      6 session end
    corrected    4 hit, and dies  5 lapsed    6 session end | held: alive after all

That death does not count, and so neither may the blow that dealt it.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from wyrdlog.ledger.events.codec import decode
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import History, Place
from wyrdlog.projections.holds import holds_among
from wyrdlog.projections.queries.deaths import DeathKey, Deaths
from wyrdlog.projections.versions import Position, place_changed_by


class Stretch(NamedTuple):
    """The places from the first that a correction changed to its hold, and the deaths that the hold settles."""

    correction: int
    first: Position
    last: Position
    deaths: list[DeathKey]


def stretches_of(history: History, deaths: Deaths) -> list[Stretch]:
    """A stretch for each hold on one of these deaths, the earliest correction's first."""
    found = []
    for events in history.events_about(page_index.DEATHS_HELD) if deaths else ():
        for mark, held in holds_among(events):
            if settled := sorted(Deaths.settled_by(held).keys() & deaths.keys()):
                changes = decode(history.store.entry(mark.correction).events)  # in the history's order
                edited = next(filter(None, map(place_changed_by, changes)), mark.place)
                places = [mark.place, edited, *(place for _, place in settled)]
                positions = [history.place(place).position for place in places]
                found.append(Stretch(mark.correction, min(positions), positions[0], settled))
    return sorted(found)


def head_when_played(stretches: Sequence[Stretch], place: Place) -> int | None:
    """The head at which to read a place, or None for today's. A correction made to it since the hold still counts."""
    over = [stretch.correction for stretch in stretches if stretch.first <= place.position <= stretch.last]
    if not (over and place.versions):
        return None
    changes = [now for was, now in pairwise(place.versions) if (was.standing, was.events) != (now.standing, now.events)]
    written = (changes or place.versions[:1])[-1].written_by
    return next((number - 1 for number in over if number > written or written in over), None)
