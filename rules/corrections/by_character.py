"""Taking one entry apart by character, so that those whom a correction does not reach keep what was stored."""

from collections.abc import Collection, Sequence

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.rules.dice import AMOUNT


def _whose(event: Event) -> str:
    """A command's own dice are no one character's."""
    return "" if type(event) is Rolled and event.purpose == AMOUNT else event.who


def by_character(events: Sequence[Event]) -> dict[str, list[Event]]:
    parts: dict[str, list[Event]] = {}
    for event in events:
        parts.setdefault(_whose(event), []).append(event)
    return parts


def differing(ours: Sequence[Event], theirs: Sequence[Event]) -> set[str]:
    """Those whose part is not the same in both. An empty id stands for the table's part."""
    mine, other = by_character(ours), by_character(theirs)
    return {id for id in mine | other if mine.get(id) != other.get(id)}


def keeping(kept: Collection[str], stored: Sequence[Event], new: Sequence[Event]) -> list[Event]:
    """The new events, but for these characters, whose stored ones take their place."""
    theirs = {id: part for id, part in by_character(stored).items() if id in kept}
    events: list[Event] = []
    for event in new:
        events += theirs.pop(event.who, []) if _whose(event) in kept else [event]
    return [*events, *(event for part in theirs.values() for event in part)]
