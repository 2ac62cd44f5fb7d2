"""A typed moment: an entry (`12`), a session (`s3`) or a date."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, NamedTuple

from wyrdlog.app.parsing import values
from wyrdlog.projections.history import END, START, History
from wyrdlog.projections.queries import dates, moments
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.fields import Kind, Option

_SESSION = re.compile("[sS]([0-9]{1,9})")

From = Annotated[str, Option("Begin at an entry, a session (s3) or a date.", "MOMENT", Kind.MOMENT, "--from")]


class Stretch(NamedTuple):
    """The first and last position of a moment. For an entry they are the same."""

    first: Position
    last: Position


def stretch(text: str, history: History) -> Stretch:
    if session := _SESSION.fullmatch(text):
        return Stretch(*moments.of_session(history, int(session[1])))
    if text.isdigit():
        position = moments.of_entry(history, values.entry(text))
        return Stretch(position, position)
    began, ended = dates.last_entries_by(history, _utc_bounds(text))
    day = datetime.fromisoformat(text).date()
    before = dates.last_played_by(history, str(day - timedelta(days=1)), (began, END[0]))
    last = dates.last_played_by(history, str(day), (ended, END[0]))
    if not last[0]:
        raise _not_begun(text)
    first = START if not before[0] else (history.head + 1,) if before == END else (*before, 0)
    return Stretch(first, last)


def _not_begun(text: str) -> Refusal:
    return Refusal(f"The campaign had not begun by {text}.", "See when it did with `$next`.", next="log --entry 1")


def last_entry(text: str, history: History) -> int:
    """The ledger's head at a moment. Here a date is that of the recording, and not of play."""
    if text.isdigit():
        moments.refuse_unless_written(history, number := values.entry(text))
        return number
    if _SESSION.fullmatch(text):
        last = stretch(text, history).last
        return history.head if last == END else int(last[-2])
    if head := dates.last_entries_by(history, _utc_bounds(text))[1]:
        return head
    raise _not_begun(text)


def _utc_bounds(text: str) -> list[str]:
    """The first and last instant of a date or time, in UTC. A date is the whole of that day, where the GM is."""
    try:
        if len(text) <= len("2027-01-01"):
            bounds = [datetime.combine(date.fromisoformat(text), at) for at in (time.min, time.max)]
        else:
            bounds = [(at := datetime.fromisoformat(text)), at if at.second else at.replace(second=59)]
        first, last = (at.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="seconds") for at in bounds)
    except (ValueError, OverflowError, OSError):
        raise BadUsage(
            f"'{text}' is not a moment.",
            "Give an entry (12 or last), a session (s3), or a date as 2027-01-31 or 2027-01-31T21:00.",
        ) from None
    return [first, f"{last}Z"]  # with no Z, the first sorts before an entry of that very second
