"""Versions of places, and the rebuildable index of those that corrections made.

A place that no correction touched has one version, its own entry, and no row here.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from math import inf
from typing import Any, NamedTuple

from sqlalchemy import Column, Integer, Table, Text, bindparam, delete, func, insert, select

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.history import Footnoted, Held, Restored, Rewritten, Standing, TableHeld, Withdrawn
from wyrdlog.ledger.refusal import damaged
from wyrdlog.ledger.schema import metadata
from wyrdlog.ledger.store import ROWS_A_READ, Store

Position = tuple[float, ...]

CORRECTIONS_A_READ = 32
"""Few, since one that reached every later entry is large."""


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
    before: str = ""
    after: str = ""
    """Its holds."""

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
        if self.before or self.after:
            return f"[{','.join(text[1:-1] for text in (self.before, events, self.after) if text[1:-1])}]"
        return events

    def as_event(self) -> Rewritten:
        return Rewritten(**{field: getattr(self, field) for field in _REWRITTEN})


_REWRITTEN = [field for field in Version._fields if field not in ("entry", "origin")]

versions = Table(
    "versions",
    metadata,
    *(Column(name, Integer) for name in ("campaign", "place", "root", "entry", "origin", "ruled", "rules")),
    *(Column(name, Text) for name in ("path", "standing", "reason", "verb", "command", "events", "holds")),
)

_OURS = versions.c.campaign == bindparam("campaign")
_KNOWN = select(*(versions.c[field] for field in Version._fields[:-2])).where(
    _OURS, versions.c.entry <= bindparam("head")
)
_OF_PLACES = _KNOWN.where(versions.c.place.in_(bindparam("places", expanding=True)))
_BETWEEN = _KNOWN.where(versions.c.root.between(bindparam("first"), bindparam("last")))
_APART = "\x1e"
"""Parts a version's events from its holds, in one column. JSON text never has it."""
_WITH_HOLDS = select(versions.c.place).where(
    _OURS, versions.c.entry >= bindparam("first"), versions.c.events.contains(_APART)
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
    path, *fields, texts, rules = row
    events, *holds = texts.split(_APART)
    return Version._make((tuple(map(int, path.split())), *fields, events, rules, *(holds or ("", ""))))


def _row(version: Version) -> dict[str, object]:
    row = version._asdict() | {"place": version.place, "root": version.root, "path": " ".join(map(str, version.path))}
    del row["before"], row["after"]
    if version.before or version.after:
        row["events"] = _APART.join([version.events, version.before, version.after])
    return row


def held_by(store: Store, corrections: Collection[int], head: int) -> list[Version]:
    """The versions in force that have a hold of one of these corrections."""
    if not corrections:
        return []
    places = {row.place for row in store.run(_WITH_HOLDS, first=min(corrections))}
    latest = [known[-1] for known in of_places(store, places, head).values() if known]
    return [
        version
        for version in latest
        if any(
            isinstance(event, Held | TableHeld) and event.correction in corrections for event in decode(version.played)
        )
    ]


def given_by(store: Store, number: int, events: Sequence[Event]) -> list[Version]:
    """The versions that the events of correction `number` put in force."""
    return _given(number, events, of_places(store, _referred_to(events), number - 1))


def _referred_to(events: Iterable[Event]) -> list[int]:
    return [event.place for event in events if isinstance(event, Restored | Withdrawn | Footnoted)]


def _given(number: int, events: Sequence[Event], history: dict[int, list[Version]]) -> list[Version]:
    given = []
    for event in events:
        if isinstance(event, Rewritten):
            fields = {field: getattr(event, field) for field in _REWRITTEN}
            given.append(Version(entry=number, origin=number, **fields))
        elif isinstance(event, Restored | Withdrawn | Footnoted):
            earlier = [version for version in history[event.place] if version.entry < number]
            if isinstance(event, Restored):
                earlier = [version for version in earlier if version.origin == event.origin]
            if not earlier:
                raise damaged(f"entry {number} refers to a version that is missing")
            version = earlier[-1]._replace(entry=number)
            if isinstance(event, Withdrawn):
                version = version._replace(standing="undone", origin=number, ruled=number, before="", after="")
            elif isinstance(event, Footnoted):
                version = version._replace(reason=event.reason, before=event.before, after=event.after, origin=number)
            given.append(version)
    return given


def given_by_entry(store: Store, entry: Entry) -> list[Version]:
    return given_by(store, entry.number, decode(entry.events)) if entry.corrects else []


def changed_by(store: Store, entry: Entry) -> list[Version]:
    """Those that it gave, but for those that it only footnoted."""
    events = decode(entry.events) if entry.corrects else []
    return given_by(store, entry.number, [event for event in events if not isinstance(event, Footnoted)])


def add(store: Store, new: Sequence[Version]) -> None:
    store.run_many(_ADD, list(map(_row, new)))


def count(store: Store, head: int) -> int:
    query = select(func.count()).where(_OURS, versions.c.entry <= head)
    return int(store.run(query).scalar_one())


def rebuild(store: Store, head: int) -> None:
    store.run(delete(versions).where(_OURS))
    numbers = store.corrections(head)
    for start in range(0, len(numbers), CORRECTIONS_A_READ):
        said = {
            entry.number: decode(entry.events) for entry in store.chosen(numbers[start : start + CORRECTIONS_A_READ])
        }
        history, new = of_places(store, _referred_to(chain(*said.values())), head), []
        for number, events in said.items():
            for version in _given(number, events, history):
                history.setdefault(version.place, []).append(version)
                new.append(version)
        add(store, new)
