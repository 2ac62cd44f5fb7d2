"""A place's versions, and the `versions` table, which caches those that corrections gave.

A place that no correction touched has one version, read from its own entry, and no row in that table.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import inf
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, func, insert, literal_column, select

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.corrections import Held, Lifted, ReasonChanged, Restored, Rewritten, Standing, Withdrawn
from wyrdlog.ledger.schema import versions
from wyrdlog.ledger.store import ROWS_A_READ, Store
from wyrdlog.projections.holds import Hold, holds_among, holds_in, played_with, text_of
from wyrdlog.refusal import damaged

Position = tuple[float, ...]
"""Sorts places into the history's order. See `Version.position`."""


class Version(NamedTuple):
    """What a place holds at some time: a command, its events, and whether they count."""

    path: tuple[int, ...]
    """Where the place is: `(7,)` for entry 7, and `(7, 30)` for entry 30 inserted before it."""
    entry: int
    """The entry that put this version in force."""
    written_by: int
    """The entry that first wrote this version. It differs from `entry` where an undo or redo brought it back."""
    ruled: int
    """The last correction that named this place, as against revising it in passing; or 0."""
    standing: Standing
    reason: str
    """Why it lapsed."""
    verb: str
    command: str
    events: str
    rules_version: int
    holds: str = ""
    """The events of the holds at this place, as JSON text. They are folded whether or not the version stands."""

    @classmethod
    def original(cls, entry: Entry) -> "Version":
        """The version that an entry of play gives its own place."""
        number = entry.number
        return cls((number,), number, number, 0, "stands", "", entry.verb, entry.command, entry.events, entry.rules)

    @property
    def place(self) -> int:
        return self.path[-1]

    @property
    def root(self) -> int:
        """The entry number at which the place sits: its own, or that of the place it was inserted before."""
        return self.path[0]

    @property
    def is_inserted(self) -> bool:
        return self.root != self.place

    @property
    def position(self) -> Position:
        """`(7, 30, inf)` sorts before `(7, inf)`: an insert comes just before its anchor, after earlier inserts."""
        return (*self.path, inf)

    @property
    def stands(self) -> bool:
        return self.standing == "stands"

    @property
    def is_out(self) -> bool:
        """Whether it was struck or undone. A lapsed command is not out: a later correction may revive it."""
        return self.standing in ("struck", "undone")

    @property
    def played(self) -> str:
        """The events that are folded at this place, its holds' included, as JSON text."""
        events = self.events if self.stands else "[]"
        return played_with(events, self.holds, to_the_end=True) if self.holds else events

    @property
    def played_within(self) -> str:
        """Like `played`, but without the holds that come after the place."""
        return played_with(self.events if self.stands else "[]", self.holds, to_the_end=False)

    @property
    def holders(self) -> set[int]:
        """The numbers of the corrections that have a hold at this place."""
        return {hold.mark.correction for hold in holds_in(self.holds)}

    def as_event(self) -> Rewritten:
        """The event by which a correction stores this version."""
        return Rewritten(rules=self.rules_version, **{field: getattr(self, field) for field in _REWRITTEN})


_REWRITTEN = ("path", "ruled", "standing", "reason", "verb", "command", "events")
"""The fields that a version and its stored event have under the same names."""

_COLUMNS = [{"written_by": "origin", "rules_version": "rules"}.get(field, field) for field in Version._fields]
"""The column for each field of a version."""

_OURS = versions.c.campaign == bindparam("campaign")
_KNOWN = select(*(versions.c[name] for name in _COLUMNS)).where(_OURS, versions.c.entry <= bindparam("head"))
_OF_PLACES = _KNOWN.where(versions.c.place.in_(bindparam("places", expanding=True)))
_BETWEEN = _KNOWN.where(versions.c.root.between(bindparam("first"), bindparam("last")))
# A partial index covers the versions that have holds. SQLite uses it only if the query has the same literal.
_WITH_HOLDS = select(versions.c.place).where(
    _OURS, versions.c.entry >= bindparam("first"), versions.c.holds != literal_column("''")
)


def of_places(store: Store, places: Iterable[int], head: int) -> dict[int, list[Version]]:
    """Every version of each place as of `head`, oldest first. A correction has none, unless it made a place."""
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
        found = [Version(tuple(map(int, path.split())), *fields) for path, *fields in rows]
    except (ValueError, AttributeError, TypeError):
        raise damaged("its cache of corrected entries cannot be read") from None
    return sorted(found, key=lambda version: version.entry)


def _row(version: Version) -> dict[str, object]:
    where = {"place": version.place, "root": version.root, "path": " ".join(map(str, version.path))}
    return dict(zip(_COLUMNS, version, strict=True)) | where


def with_holds(store: Store, head: int, first: int = 1) -> list[Version]:
    """The versions in force that have holds. Any whose holds all date from before entry `first` may be left out."""
    known = of_places(store, store.run(_WITH_HOLDS, first=first).scalars().all(), head).values()
    return [found[-1] for found in known if found and found[-1].holds]


def place_rewritten_by(event: Event) -> int:
    """The place whose command or standing a correction's event changes, or 0."""
    if isinstance(event, Rewritten):
        return event.path[-1]
    return event.place if isinstance(event, Restored | Withdrawn) else 0


def place_changed_by(event: Event) -> int:
    """Like `place_rewritten_by`, but a change to a hold, or to the reason for a lapse, counts too."""
    return event.place if isinstance(event, ReasonChanged | Held | Lifted) else place_rewritten_by(event)


def given_by(store: Store, number: int, events: Sequence[Event]) -> list[Version]:
    """The versions that the events of correction `number` put in force."""
    by_place = defaultdict(list)
    for event in events:
        if place := place_changed_by(event):
            by_place[place].append(event)
    new_holds = defaultdict(list)
    for hold in holds_among(events):
        new_holds[hold.mark.place].append(hold)
    earlier = of_places(store, by_place, number - 1)
    return [_next_version(number, changes, earlier[place], new_holds[place]) for place, changes in by_place.items()]


def _next_version(number: int, changes: Sequence[Event], earlier: list[Version], new_holds: list[Hold]) -> Version:
    """What correction `number` makes of one place, given its events about that place and its new holds there."""
    version = earlier[-1]._replace(entry=number, written_by=number) if earlier else None
    for event in changes:
        if isinstance(event, Rewritten):
            fields = {field: getattr(event, field) for field in _REWRITTEN}
            held = version.holds if version else ""
            version = Version(entry=number, written_by=number, rules_version=event.rules, holds=held, **fields)
        elif isinstance(event, Restored):
            restored = [past._replace(entry=number) for past in earlier if past.written_by == event.origin]
            version = restored[-1] if restored else None
        elif version and isinstance(event, Withdrawn):
            version = version._replace(standing="undone", reason="", ruled=number, holds="")
        elif version and isinstance(event, ReasonChanged):
            version = version._replace(reason=event.reason)
    if version is None:
        raise damaged(f"entry {number} refers to a version that is missing")

    lifts = [event for event in changes if isinstance(event, Lifted)]
    if not (lifts or new_holds):
        return version
    holds = holds_in(version.holds)
    for lift in lifts:
        holds = [hold for hold in holds if lift.correction and hold.key[:2] != (lift.correction, lift.who)]
    return version._replace(holds=text_of([*holds, *new_holds]))


def given_by_entry(store: Store, entry: Entry) -> list[Version]:
    """The versions that an entry put in force, if it is a correction."""
    return given_by(store, entry.number, decode(entry.events)) if entry.corrects else []


def changed_by(store: Store, entry: Entry) -> list[Version]:
    """Like `given_by_entry`, without the places where only a hold or the reason for a lapse changed."""
    events = decode(entry.events) if entry.corrects else []
    places = set(map(place_rewritten_by, events))
    return [version for version in given_by(store, entry.number, events) if version.place in places]


def touched_by(store: Store, numbers: range, head: int) -> dict[int, list[Version]]:
    """Every version of each place that these entries made or changed."""
    places: list[int] = []
    for entry in store.entries(numbers.start, numbers.stop - 1):
        places += filter(None, map(place_changed_by, decode(entry.events))) if entry.corrects else [entry.number]
    return of_places(store, places, head)


def as_of(known: Sequence[Version], head: int) -> Version | None:
    """Which of a place's versions was in force at `head`."""
    return next((version for version in reversed(known) if version.entry <= head), None)


def add(store: Store, new: Sequence[Version]) -> None:
    store.run_many(insert(versions), list(map(_row, new)))


def count(store: Store, head: int) -> int:
    return int(store.run(select(func.count()).where(_OURS, versions.c.entry <= head)).scalar_one())


def rebuild(store: Store, head: int) -> None:
    """Fill the table afresh from the corrections. Call it inside a write."""
    store.run(delete(versions).where(_OURS))
    for number in store.corrections(head):
        add(store, given_by_entry(store, store.entry(number)))
