"""One campaign's entries: appended in order, read in pages, never changed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, CursorResult, Executable, bindparam, case, func, insert, literal_column, select

from wyrdlog.ledger import formats
from wyrdlog.ledger.database import Database
from wyrdlog.ledger.entry import GENESIS, Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode_page
from wyrdlog.ledger.schema import campaigns, entries
from wyrdlog.refusal import Refusal, damaged

ROWS_A_READ = 500

_OURS = entries.c.campaign == bindparam("campaign")
_RANGE = entries.c.number.between(bindparam("first"), bindparam("last"))
_WHOLE = select(*(entries.c[field] for field in Entry._fields)).where(_OURS).order_by(entries.c.number)
_BETWEEN = _WHOLE.where(_RANGE)
_CHOSEN = _WHOLE.where(entries.c.number.in_(bindparam("numbers", expanding=True)))
_HEAD = (
    select(entries.c.number, entries.c.hash, entries.c.format).where(_OURS).order_by(entries.c.number.desc()).limit(1)
)
_PLAYED = (
    select(case((entries.c.corrects, literal_column("'[]'")), else_=entries.c.events))
    .where(_OURS, _RANGE)
    .order_by(entries.c.number)
)
_STAMPS = select(entries.c.at).where(_OURS, _RANGE).order_by(entries.c.number)
_OLDEST_FORMAT = select(func.min(entries.c.format)).where(_OURS, _RANGE)
_VERBS = select(entries.c.verb).where(_OURS, _RANGE).distinct()
_NUMBERS = select(entries.c.number).where(_OURS, _RANGE).order_by(entries.c.number)
_WITH_VERB = _NUMBERS.where(entries.c.verb.in_(bindparam("verbs", expanding=True)))
# The index leaves out empty keys, and is used only by a query that says so in the same words.
_KEYED = select(entries.c.key, entries.c.number).where(_OURS, entries.c.key != literal_column("''"))
_APPEND = insert(entries)


def refuse_unless_whole(found: int, first: int, last: int) -> None:
    if found != len(range(first, last + 1)):
        raise damaged(f"an entry between {first} and {last} is missing")


class Head(NamedTuple):
    number: int
    hash: bytes


class Store:
    def __init__(self, database: Database, row: int, uid: str, title: str) -> None:
        self.database = database
        self.row = row
        self.uid = uid
        self.title = title
        self._connections = database.connections

    @classmethod
    def all_in(cls, database: Database) -> list["Store"]:
        rows = database.connection.execute(select(campaigns).order_by(campaigns.c.id))
        return [cls(database, *row) for row in rows]

    @classmethod
    def create(cls, database: Database, uid: str, title: str) -> "Store":
        """A campaign with no entries. Call it inside the write that appends the first."""
        row = max((store.row for store in cls.all_in(database)), default=0) + 1
        database.connection.execute(insert(campaigns), {"id": row, "uid": uid, "title": title})
        return cls(database, row, uid, title)

    def run(self, statement: Executable, **values: object) -> "CursorResult[*tuple[Any, ...]]":
        """Execute a statement whose `campaign` parameter is this campaign."""

        def execute(connection: Connection) -> "CursorResult[*tuple[Any, ...]]":
            if self._connections != self.database.connections:
                self._find_again(connection)
            return connection.execute(statement, {"campaign": self.row, **values})

        return self.database.reconnecting(execute)

    def _find_again(self, connection: Connection) -> None:
        """A file that was put in the ledger's place may hold this campaign in another row, or hold another."""
        rows = connection.execute(select(campaigns)).all()
        found = [row for row in rows if row.uid == self.uid] or rows
        if len(found) != 1:
            raise Refusal(f"{self.database.name} no longer holds {self.title}.", "Start wyrdlog again.")
        self.row, self.uid, self.title = found[0]
        self._connections = self.database.connections

    def run_many(self, statement: Executable, rows: Sequence[dict[str, Any]]) -> None:
        if rows:
            self.database.connection.execute(statement, [{"campaign": self.row, **row} for row in rows])

    def head(self) -> Head:
        row = self.run(_HEAD).first()
        if row is None:
            return Head(0, GENESIS)
        formats.refuse_if_unknown(row.format)
        return Head(row.number, row.hash)

    def append(self, new: Sequence[Entry]) -> None:
        self.run_many(_APPEND, [entry._asdict() for entry in new])
        self.database.has_appended |= bool(new)

    def entry(self, number: int) -> Entry:
        for entry in self.entries(number, number):
            return entry
        raise damaged(f"entry {number} is missing")

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        return self._in_todays_format(self.as_written(first, last))

    def _in_todays_format(self, found: Iterable[Entry]) -> Iterator[Entry]:
        today, before = formats.current(), None
        as_written = range(formats.PLAY_UNCHANGED_SINCE, today)
        for entry in found:
            if entry.format != today and (entry.corrects or entry.format not in as_written):
                if before is None or before.number != entry.number - 1:
                    before = next(self.as_written(entry.number - 1, entry.number - 1), None)
                before, entry = entry, formats.upcast(entry, self.uid, before.hash if before else GENESIS)
            yield entry

    def as_written(self, first: int, last: int) -> Iterator[Entry]:
        """Just as they were hashed, for checking and copying."""
        for start in range(first, last + 1, ROWS_A_READ):
            rows = self.run(_BETWEEN, first=start, last=min(last, start + ROWS_A_READ - 1)).all()
            yield from map(Entry._make, rows)

    def chosen(self, numbers: Sequence[int]) -> Iterator[Entry]:
        for start in range(0, len(numbers), ROWS_A_READ):
            rows = self.run(_CHOSEN, numbers=numbers[start : start + ROWS_A_READ]).all()
            yield from self._in_todays_format(map(Entry._make, rows))

    def played(self, first: int, last: int) -> list[list[Event]]:
        """The events of each entry in a range, and nothing else: all that a fold needs."""
        texts = self.run(_PLAYED, first=first, last=last).scalars().all()
        refuse_unless_whole(len(texts), first, last)
        oldest = formats.PLAY_UNCHANGED_SINCE
        if oldest > 1 and self.run(_OLDEST_FORMAT, first=first, last=last).scalar_one() < oldest:  # an upcast is due
            texts = ["[]" if entry.corrects else entry.events for entry in self.entries(first, last)]
        return decode_page(texts)

    def stamps(self, first: int, last: int) -> list[str]:
        stamps = list(self.run(_STAMPS, first=first, last=last).scalars().all())
        refuse_unless_whole(len(stamps), first, last)
        return stamps

    def verbs(self, first: int, last: int) -> set[str]:
        return set(self.run(_VERBS, first=first, last=last).scalars())

    def with_verb(self, verbs: Sequence[str], first: int, last: int) -> list[int]:
        return list(self.run(_WITH_VERB, verbs=verbs, first=first, last=last).scalars())

    def corrections(self, last: int, first: int = 1) -> list[int]:
        return list(self.run(_NUMBERS.where(entries.c.corrects), first=first, last=last).scalars())

    def keyed(self, keys: Collection[str]) -> list[tuple[str, int]]:
        """The key and number of every entry that has one of these keys."""
        return [(row.key, row.number) for row in self.run(_KEYED.where(entries.c.key.in_(keys)))]

    def keyed_under(self, prefix: str) -> list[tuple[str, int]]:
        begins_so = self.database.backend.starts_with(entries.c.key, prefix)
        return [(row.key, row.number) for row in self.run(_KEYED.where(begins_so))]
