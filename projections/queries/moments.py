"""Finds a position in the history, by entry or by session."""

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events.core import PeriodBegan, PeriodEnded
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import END, START, History, just_before
from wyrdlog.projections.queries.replayed_entries import PageReader
from wyrdlog.projections.versions import Position, Version
from wyrdlog.refusal import Refusal
from wyrdlog.wording import counted


class IsACorrection(Refusal):
    def __init__(self, entry: Entry) -> None:
        super().__init__(
            f"Entry {entry.number} is itself a correction.",
            f"`$next` reverses it, and `wyrdlog log --entry {entry.number}` tells it.",
            next=f"undo {entry.number}",
        )


def refuse_unless_written(history: History, number: int) -> None:
    if not 1 <= number <= (last := history.last_entry):
        raise Refusal(f"There is no entry {number}: the ledger runs from 1 to {last}.", "See `$next`.", next="log")


def version_at(history: History, number: int) -> Version:
    """The version in force at a place."""
    refuse_unless_written(history, number)
    versions = history.place(number).versions
    if not versions:
        raise IsACorrection(history.store.entry(number))
    return versions[-1]


def of_entry(history: History, number: int) -> Position:
    refuse_unless_written(history, number)
    return history.position_of(number)


def last_place_by(history: History, position: Position) -> int:
    """The number of the last place at or before a position, whether or not it stands."""
    return next((place.number for place in history.places_about(None, position)), 1)


def of_session_or_all(history: History, number: int | None) -> tuple[Position, Position]:
    """The stretch that `--session` selects, or the whole history. Loot between sessions goes with the earlier."""
    if not number:
        return START, END
    first, last = of_session(history, number)
    if last == END or number == history.state().session:
        return first, END
    return first, just_before(of_session(history, number + 1)[0])


def of_session(history: History, number: int) -> tuple[Position, Position]:
    """Where a session starts and ends. A session that is still open runs to the end of the history."""
    end = END
    for replayed in PageReader(history).backwards(page_index.session(number), lambda place, _: place.verb == "session"):
        for event, _, after in reversed(replayed.steps):
            if isinstance(event, PeriodBegan | PeriodEnded) and (event.period, after.session) == ("session", number):
                if isinstance(event, PeriodBegan):
                    return replayed.version.position, end
                end = replayed.version.position if end == END else end
    raise Refusal(
        f"There is no session {number}: the campaign has had {counted(history.state().session, 'session')}.",
        "`$next` lists them.",
        next="log --kind session",
    )
