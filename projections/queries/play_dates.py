"""Sessions that were given a date of play. Their entries go by that date, whenever they were typed."""

from collections.abc import Iterator
from typing import NamedTuple

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import PeriodBegan
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import END, History, just_before
from wyrdlog.projections.queries.moments import of_session
from wyrdlog.projections.versions import Position


class DatedSession(NamedTuple):
    start: Position
    day: str


def _latest_first(history: History, last: Position = END) -> Iterator[DatedSession]:
    for page in history.pages_about(page_index.DATED_SESSIONS, history.page_at(last)):
        for place in reversed(history.page(page)):
            if place.position <= last and place.versions and place.versions[-1].verb == "session":
                for event in decode(place.played):
                    if type(event) is PeriodBegan and event.played_on:
                        yield DatedSession(place.position, event.played_on)


def day_of(history: History, session: int, within: Position) -> str:
    """The date that a session was given, or nothing. `within` is any position in that session."""
    latest = next(_latest_first(history, within), None)
    return latest.day if latest and history.state_after(latest.start).session == session else ""


def last_played_by(history: History, day: str, recorded: Position) -> Position:
    """The position that play had reached when a day ended. `recorded` is the position by the entries' own times."""
    limit = END
    for session in _latest_first(history):
        if session.day <= day:
            recorded = max(recorded, of_session(history, history.state_after(session.start).session)[1])
            break
        limit = just_before(session.start)
    return min(recorded, limit)
