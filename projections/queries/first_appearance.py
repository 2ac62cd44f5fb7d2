"""How a character came into the story, found from their id alone."""

import re

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Joined
from wyrdlog.projections.history import History

_ID = re.compile(r'"([0-9]{1,9}\.[0-9]{1,9})"')


def place_of(id: str) -> int:
    return int(id.partition(".")[0])


def ids_in(command: str) -> set[str]:
    """Whatever a stored command has in the form of an id. Not all of them need be characters."""
    return set(_ID.findall(command))


def joinings(history: History, place: int) -> dict[int, dict[str, Joined]]:
    """Those whom each version of a place adds, by the entry that put it in force, oldest first."""
    return {
        version.entry: {event.who: event for event in decode(version.events) if type(event) is Joined}
        for version in history.place(place).versions
    }


def joining(history: History, id: str) -> Joined | None:
    """In the latest version of that place to have them, whether or not it stands."""
    return next((added[id] for added in reversed(joinings(history, place_of(id)).values()) if id in added), None)
