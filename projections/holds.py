"""Holds, as a version carries them. A hold says that, at one place, some parts of one sheet stay as they were played.

    --only Mira   ... her attack, revised | Held(Boss, within), the Boss's own events | next entry ...
    --until s3    ... session end         | Held(Mira, after), SheetRestored          | next entry ...

A hold is made of events, so the history can still be folded from nothing. `rules/corrections/` makes holds.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode, encode
from wyrdlog.ledger.events.corrections import Held, Lifted, RulesRestored, SheetRestored

HoldKey = tuple[int, str, str]
"""What tells a hold from the others at its place: its correction, the character held, and its `when`."""


class Hold(NamedTuple):
    """The event that begins a hold, and the events that keep its parts as they were played."""

    mark: Held
    events: Sequence[Event]

    @property
    def key(self) -> HoldKey:
        return self.mark.correction, self.mark.who, self.mark.when


def holds_among(events: Sequence[Event]) -> list[Hold]:
    """The holds in a list of events. Each runs from its `Held` to the next `Held` or `Lifted`."""
    bounds = [index for index, event in enumerate(events) if type(event) in (Held, Lifted)]
    spans = pairwise([*bounds, len(events)])
    return [Hold(mark, events[start + 1 : end]) for start, end in spans if type(mark := events[start]) is Held]


def holds_in(text: str) -> list[Hold]:
    """The holds in a version's `holds` text."""
    return holds_among(decode(text)) if text else []


def events_of(holds: Iterable[Hold]) -> list[Event]:
    return [event for hold in holds for event in (hold.mark, *hold.events)]


def text_of(holds: Iterable[Hold]) -> str:
    """Some holds as a version's `holds` text."""
    events = events_of(sorted(holds, key=lambda hold: hold.mark.correction))
    return encode(events) if events else ""


def in_force(holds: Iterable[Hold], when: str) -> list[Hold]:
    """The holds that are folded `before`, `within` or `after` a place, in the order that they are folded.

    Within an entry only a character's latest hold counts, since it has all that the earlier ones have. After an entry
    the latest comes first, since it gives back the sheet that the earlier ones were made on.
    """
    found = sorted((hold for hold in holds if hold.mark.when == when), key=lambda hold: hold.mark.correction)
    if when == "within":
        return list({hold.mark.who: hold for hold in found}.values())
    return sorted(found, key=lambda hold: -hold.mark.correction) if when == "after" else found


@lru_cache(maxsize=1024)
def played_with(events: str, text: str, to_the_end: bool) -> str:
    """A place's events with its holds' events around them, all as JSON text. `to_the_end` takes in those after it."""
    holds = holds_in(text)
    before, within, after = (encode(events_of(in_force(holds, when))) for when in ("before", "within", "after"))
    lists = (before, events, within, after) if to_the_end else (before, events, within)
    return f"[{','.join(found[1:-1] for found in lists if found[1:-1])}]"


class Layout(NamedTuple):
    """Where a place's own events, and those of its holds, lie in the list that is folded there."""

    before: slice
    own: slice
    within: slice
    after: slice

    @classmethod
    def of(cls, events: Sequence[Event]) -> "Layout":
        marks = {event.when: at for at, event in reversed(list(enumerate(events))) if type(event) is Held}
        after = marks.get("after", len(events))
        within = marks.get("within", after)
        own = next((at for at in range(within) if type(events[at]) not in (Held, SheetRestored, RulesRestored)), within)
        return cls(slice(0, own), slice(own, within), slice(within, after), slice(after, len(events)))
