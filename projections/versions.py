"""Versions of places, and the rebuildable index of those that corrections made.

A place that no correction touched has one version, its own entry, and no row here.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from math import inf
from typing import Any, NamedTuple

from sqlalchemy import Column, Integer, Table, Text, bindparam, delete, func, insert, literal_column, select

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.corrections import Held, Lifted, ReasonChanged, Restored, Rewritten, Standing, Withdrawn
from wyrdlog.ledger.schema import metadata
from wyrdlog.ledger.store import ROWS_A_READ, Store
from wyrdlog.projections.holds import Hold, holds_among, holds_in, played_with, text_of
from wyrdlog.refusal import damaged

Position = tuple[float, ...]


class Version(NamedTuple):
    path: tuple[int, ...]
    entry: int
    """The entry that put this version in force."""
    origin: int
    """The entry that first wrote it; an undo or redo only refers back."""
    ruled: int
    standing: Standing
    reason: str
    verb: str
    command: str
    events: str
    rules: int
    holds: str = ""
    """The events of those at its place, which stand whether or not it does."""

    @classmethod
    def original(cls, entry: Entry) -> "Version":
        number = entry.number
        return cls((number,), number, number, 0, "stands", "", entry.verb, entry.command, entry.events, entry.rules)

    @property
    def place(self) -> int:
        return self.path[-1]

    @property
    def root(self) -> int:
        """The entry number at which it sits: its own, or that of the place it was inserted before."""
        return self.path[0]

    @property
    def position(self) -> Position:
        """Sorts in story order: an insert just before its anchor, after earlier inserts there."""
        return (*self.path, inf)

    @property
    def stands(self) -> bool:
        return self.standing == "stands"

    @property
    def is_out(self) -> bool:
        """Struck or undone. A lapsed command is still in the story, and may revive."""
        return self.standing in ("struck", "undone")

    @property
    def played(self) -> str:
        """All that is folded at this place."""
        events = self.events if self.standing == "stands" else "[]"
        return played_with(events, self.holds, True) if self.holds else events

    @property
    def played_within(self) -> str:
        """The same, short of the holds that come after it."""
        return played_with(self.events if self.stands else "[]", self.holds, False)

    @property
    def holders(self) -> set[int]:
        """The corrections that hold someone at its place."""
        return {hold.mark.correction for hold in holds_in(self.holds)}

    def as_event(self) -> Rewritten:
        return Rewritten(**{field: getattr(self, field) for field in _REWRITTEN})


_REWRITTEN = [field for field in Version._fields if field not in ("entry", "origin", "holds")]

versions = Table(
    "versions",
    metadata,
    *(Column(name, Integer) for name in ("campaign", "place", "root", "entry", "origin", "ruled", "rules")),
    *(Column(name, Text) for name in ("path", "standing", "reason", "verb", "command", "events", "holds")),
)

_OURS = versions.c.campaign == bindparam("campaign")
_KNOWN = select(*(versions.c[field] for field in Version._fields)).where(_OURS, versions.c.entry <= bindparam("head"))
_OF_PLACES = _KNOWN.where(versions.c.place.in_(bindparam("places", expanding=True)))
_BETWEEN = _KNOWN.where(versions.c.root.between(bindparam("first"), bindparam("last")))
# The index leaves out versions with none, and is used only by a query that says so in the same words.
_WITH_HOLDS = select(versions.c.place).where(
    _OURS, versions.c.entry >= bindparam("first"), versions.c.holds != literal_column("''")
)
_ADD = insert(versions)


def of_places(store: Store, places: Iterable[int], head: int) -> dict[int, list[Version]]:
    """Every version of each place as of `head`, oldest first. A correction has none, an insert aside."""
    found: dict[int, list[Version]] = {place: [] for place in places}
    known = [place for place in found if 1 <= place <= head]
    for entry in store.chosen(known):
        found[entry.number] += [] if entry.corrects else [Version.original(entry)]
    for start in range(0, len(known), ROWS_A_READ):
        for version in _read(store.run(_OF_PLACES, places=known[start : start + ROWS_A_READ], head=head)):
            found[version.place].append(version)
    return found


def corrected_between(store: Store, first: int, last: int, head: int) -> list[Version]:
    """The versions that corrections gave to places in this range, oldest first."""
    return _read(store.run(_BETWEEN, first=first, last=last, head=head))


def _read(rows: Iterable[Sequence[Any]]) -> list[Version]:
    try:
        found = list(map(_version, rows))
    except (ValueError, AttributeError, TypeError):
        raise damaged("its cache of corrected entries cannot be read") from None
    return sorted(found, key=lambda version: version.entry)


def _version(row: Sequence[Any]) -> Version:
    path, *fields = row
    return Version._make((tuple(map(int, path.split())), *fields))


def _row(version: Version) -> dict[str, object]:
    return version._asdict() | {"place": version.place, "root": version.root, "path": " ".join(map(str, version.path))}


def with_holds(store: Store, head: int, first: int = 1) -> list[Version]:
    """The versions in force that have any. Those with none from entry `first` on may be left out."""
    known = of_places(store, store.run(_WITH_HOLDS, first=first).scalars().all(), head).values()
    return [found[-1] for found in known if found and found[-1].holds]


def given_by(store: Store, number: int, events: Sequence[Event]) -> list[Version]:
    """The versions that the events of correction `number` put in force."""
    return _given(number, events, of_places(store, _referred_to(events), number - 1))


def _referred_to(events: Iterable[Event]) -> list[int]:
    return [place for event in events if (place := place_changed_by(event))]


def place_changed_by(event: Event) -> int:
    if isinstance(event, Rewritten):
        return event.path[-1]
    return event.place if isinstance(event, Restored | Withdrawn | ReasonChanged | Held | Lifted) else 0


def _given(number: int, events: Sequence[Event], history: dict[int, list[Version]]) -> list[Version]:
    given: dict[int, Version] = {}
    holds: dict[int, list[Hold]] = {}
    for event in events:
        if not (place := place_changed_by(event)):
            continue
        earlier = [version for version in history[place] if version.entry < number]
        if isinstance(event, Rewritten):
            fields = {field: getattr(event, field) for field in _REWRITTEN}
            given[place] = Version(entry=number, origin=number, holds=earlier[-1].holds if earlier else "", **fields)
            continue
        if isinstance(event, Restored):
            earlier = [version for version in earlier if version.origin == event.origin]
        if not (earlier or place in given):
            raise damaged(f"entry {number} refers to a version that is missing")
        version = given.get(place) or earlier[-1]._replace(entry=number, origin=number)
        if isinstance(event, Restored):
            version = version._replace(origin=event.origin)
        elif isinstance(event, Withdrawn):
            version = version._replace(standing="undone", reason="", ruled=number, holds="")
        elif isinstance(event, ReasonChanged):
            version = version._replace(reason=event.reason)
        else:
            holds[place] = holds[place] if place in holds else holds_in(version.holds)
            if isinstance(event, Lifted):
                lifted = (event.correction, event.who)
                holds[place] = [hold for hold in holds[place] if event.correction and hold.key[:2] != lifted]
        given[place] = version
    for hold in holds_among(events):
        holds[hold.mark.place].append(hold)
    return [
        version._replace(holds=text_of(holds[place])) if place in holds else version for place, version in given.items()
    ]


def given_by_entry(store: Store, entry: Entry) -> list[Version]:
    return given_by(store, entry.number, decode(entry.events)) if entry.corrects else []


def changed_by(store: Store, entry: Entry) -> list[Version]:
    """Those that it gave, but for those where it changed only a hold or the reason for a lapse."""
    events = decode(entry.events) if entry.corrects else []
    places = set(_referred_to(event for event in events if isinstance(event, Rewritten | Restored | Withdrawn)))
    return [version for version in given_by(store, entry.number, events) if version.place in places]


def touched_by(store: Store, numbers: range, head: int) -> dict[int, list[Version]]:
    """Every version of each place that these entries made or changed."""
    entries = store.entries(numbers.start, numbers.stop - 1)
    places = (_referred_to(decode(entry.events)) if entry.corrects else [entry.number] for entry in entries)
    return of_places(store, chain.from_iterable(places), head)


def as_of(known: Sequence[Version], head: int) -> Version | None:
    """Which of a place's versions was in force then."""
    return next((version for version in reversed(known) if version.entry <= head), None)


def add(store: Store, new: Sequence[Version]) -> None:
    store.run_many(_ADD, list(map(_row, new)))


def count(store: Store, head: int) -> int:
    query = select(func.count()).where(_OURS, versions.c.entry <= head)
    return int(store.run(query).scalar_one())


def rebuild(store: Store, head: int) -> None:
    store.run(delete(versions).where(_OURS))
    for number in store.corrections(head):
        add(store, given_by_entry(store, store.entry(number)))
