"""One entry's events, split by character, so that anyone whom a correction does not reach keeps what was stored."""

from collections.abc import Collection, Sequence

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.rules.dice import AMOUNT


def _whose(event: Event) -> str:
    """The id of the character whose event this is. The dice of a command's own AMOUNT are no one's."""
    return "" if type(event) is Rolled and event.purpose == AMOUNT else event.who


def _split(events: Sequence[Event]) -> dict[str, list[Event]]:
    parts: dict[str, list[Event]] = {}
    for event in events:
        parts.setdefault(_whose(event), []).append(event)
    return parts


def differing(ours: Sequence[Event], theirs: Sequence[Event]) -> set[str]:
    """The ids of the characters whose events differ. The empty id stands for events that are no one's."""
    mine, other = _split(ours), _split(theirs)
    return {id for id in mine | other if mine.get(id) != other.get(id)}


def keeping(kept: Collection[str], stored: Sequence[Event], new: Sequence[Event]) -> list[Event]:
    """The new events, with those of the `kept` characters replaced by their stored ones."""
    theirs = {id: part for id, part in _split(stored).items() if id in kept}
    events: list[Event] = []
    for event in new:
        events += theirs.pop(event.who, []) if _whose(event) in kept else [event]
    return [*events, *(event for part in theirs.values() for event in part)]
