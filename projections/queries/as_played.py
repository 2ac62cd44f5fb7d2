"""The stretches of history in which a hold keeps or reverses a death. `stats` and the recap take those as played.

    as played    4 hit for 1      5 heal      6 session end
    corrected    4 hit, and dies  5 lapsed    6 session end | held: alive after all

That death does not count, and so neither may the blow that dealt it.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from wyrdlog.ledger.events.codec import decode
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import History, Place, page_of
from wyrdlog.projections.holds import holds_among
from wyrdlog.projections.queries.deaths import DeathKey, Deaths, held_deaths
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.queries.secrecy import is_secret
from wyrdlog.projections.versions import Position, place_changed_by


class Stretch(NamedTuple):
    """The places from the first that a correction changed to its hold, and the deaths that the hold settles."""

    correction: int
    first: Position
    last: Position
    deaths: list[DeathKey]


def held_in_sight(view: HistoryView) -> Deaths:
    """The held deaths of those whose sheets a reader may see."""
    return Deaths({whose: death for whose, death in held_deaths(view.history).items() if not view.is_hidden(whose[0])})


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


class AsPlayed:
    """Gives a reader the entries of those stretches as they were played."""

    def __init__(self, view: HistoryView) -> None:
        self.view = view
        self.stretches = stretches_of(view.history, held_in_sight(view))
        self._page = lru_cache(len(self.stretches))(self._read)

    def entry(self, replayed: ReplayedEntry) -> ReplayedEntry | None:
        """An entry as played, or None if it was inserted later. If it would show what is now hidden, it is today's."""
        view, position = self.view, replayed.version.position
        if not any(one.first <= position <= one.last for one in self.stretches):
            return replayed
        place = view.history.place(replayed.number)
        if not (head := head_when_played(self.stretches, place)) or (view.for_players and is_secret(place.versions)):
            return replayed
        if not (played := self._page(page_of(int(position[0])), head).get(place.number)):
            return None
        party = played.after.characters.having(lambda who: not who.npc)
        return replayed if any(view.is_hidden(who.id) for who in party) else played

    def _read(self, page: int, head: int) -> dict[int, ReplayedEntry]:
        then = HistoryView(self.view.history.as_recorded(head), self.view.for_players)
        return {played.number: played for played in then.read(page)}
