"""Finds a date among entries whose times may be out of order, since any writer's clock may have been wrong.

    entry     1      2      3      4      5      6
    time    May 1  May 8   2001  May 15  2099  May 22
    trusted   x      x             x             x

The longest series of times that is in order is trusted, and a date ends before the first trusted time that is
later. Only landmarks take part: the entries around a new day or a step back. All that lies between two
landmarks is in order, so it can be bisected, and one busy evening on a wrong clock outvotes no month of play.
"""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain
from typing import NamedTuple

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import PeriodBegan
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.caches.query_cache import QueryCache
from wyrdlog.projections.history import END, History, just_before
from wyrdlog.projections.queries.moments import of_session
from wyrdlog.projections.versions import Position

PAGES_A_SNAPSHOT = 10
DAY = slice(len("2027-01-01"))


class Landmark(NamedTuple):
    number: int
    at: str


_LANDMARKS = QueryCache("landmarks", list[Landmark])


def last_entries_by(history: History, times: list[str]) -> list[int]:
    """For each UTC time, the last entry written at or before it, or 0."""
    marks, now = _landmarks(history), f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    trusted = _longest_in_order([mark for mark in marks if mark.at <= now])
    end = Landmark(history.head + 1, "")

    def last_entry_by(time: str) -> int:
        too_late = next((mark for mark in trusted if mark.at > time), end)
        following = too_late
        for mark in reversed(marks[: bisect_right(marks, (too_late.number,))]):
            if mark.at <= time:
                between = range(mark.number + 1, following.number)
                return mark.number + bisect_right(between, time, key=lambda number: history.store.entry(number).at)
            following = mark
        return 0

    return list(map(last_entry_by, times))


def _longest_in_order(marks: list[Landmark]) -> list[Landmark]:
    """The longest series whose times are in order, by patience sorting. Of two as long, the earlier wins."""
    piles: list[list[Landmark]] = []
    for mark in marks:
        place = bisect_right(piles, mark.at, key=lambda pile: pile[-1].at)
        if place == len(piles):
            piles.append([])
        piles[place].append(mark)
    series: list[Landmark] = []
    for pile in reversed(piles):
        series.append(next(mark for mark in pile if not series or mark.at <= series[-1].at))
    return series[::-1]


def _landmarks(history: History) -> list[Landmark]:
    def in_stretch_ending_with(page: int) -> list[Landmark]:
        first, last = history.span(page - PAGES_A_SNAPSHOT + 1)[0], history.span(page)[1]
        return list(_landmarks_among(history.store.stamps(first, last), first))

    ends = range(PAGES_A_SNAPSHOT, history.last_page + PAGES_A_SNAPSHOT, PAGES_A_SNAPSHOT)
    return list(chain.from_iterable(_LANDMARKS.per_page(history, ends, in_stretch_ending_with, "Reading dates")))


def _landmarks_among(stamps: list[str], first: int) -> Iterator[Landmark]:
    """The two entries on each side of every break. It takes a second neighbour to show which of a pair is wrong."""
    breaks = [i for i in range(1, len(stamps)) if stamps[i] < stamps[i - 1] or stamps[i][DAY] != stamps[i - 1][DAY]]
    for i in sorted({near for at in (0, *breaks, len(stamps)) for near in range(at - 2, at + 2)}):
        if 0 <= i < len(stamps):
            yield Landmark(first + i, stamps[i])


# Dates of play. A session that was given one goes by that date, whenever its entries were typed.


def _dated_sessions(history: History, last: Position = END) -> Iterator[tuple[Position, str]]:
    """The start and the date of each session that was given one, the latest first."""
    for place in history.places_about(page_index.DATED_SESSIONS, last):
        for event in decode(place.played) if place.verb == "session" else ():
            if type(event) is PeriodBegan and event.played_on:
                yield place.position, event.played_on


def day_of(history: History, session: int, within: Position) -> str:
    """The date that a session was given, or nothing. `within` is any position in that session."""
    start, day = next(_dated_sessions(history, within), (END, ""))
    return day if day and history.state_after(start).session == session else ""


def last_played_by(history: History, day: str, recorded: Position) -> Position:
    """The position that play had reached when a day ended. `recorded` is the position by the entries' own times."""
    limit = END
    for start, played_on in _dated_sessions(history):
        if played_on <= day:
            recorded = max(recorded, of_session(history, history.state_after(start).session)[1])
            break
        limit = just_before(start)
    return min(recorded, limit)
