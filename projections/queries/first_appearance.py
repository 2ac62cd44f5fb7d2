"""How a character came into the history, found from their id alone."""

import re

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Joined
from wyrdlog.projections.history import History

_ID = re.compile(r'"([0-9]{1,9}\.[0-9]{1,9})"')


def place_of(id: str) -> int:
    """The place that made a character: 14, for the id `14.2`."""
    return int(id.partition(".")[0])


def ids_in(command: str) -> set[str]:
    """Everything in a stored command that has the form of an id. Not all need be characters."""
    return set(_ID.findall(command))


def joined_event(history: History, id: str) -> Joined | None:
    """The event that added a character, from the latest version that has it, whether or not that stands."""
    events = (event for version in reversed(history.place(place_of(id)).versions) for event in decode(version.events))
    return next((event for event in events if type(event) is Joined and event.who == id), None)
