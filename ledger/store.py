"""One campaign's entries: appended in order, read in ranges, and never changed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, CursorResult, Executable, bindparam, case, func, insert, literal_column, select

from wyrdlog.ledger import formats
from wyrdlog.ledger.database import Database
from wyrdlog.ledger.entry import GENESIS, Entry
from wyrdlog.ledger.schema import campaigns, entries
from wyrdlog.refusal import LedgerTrouble, damaged

ROWS_A_READ = 500

_OURS = entries.c.campaign == bindparam("campaign")
_RANGE = entries.c.number.between(bindparam("first"), bindparam("last"))
_ENTRIES = select(*(entries.c[field] for field in Entry._fields)).where(_OURS).order_by(entries.c.number)
_BETWEEN = _ENTRIES.where(_RANGE)
_CHOSEN = _ENTRIES.where(entries.c.number.in_(bindparam("numbers", expanding=True)))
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
# A partial index covers the entries that have a key. SQLite uses it only if the query has the same literal.
_KEYED = select(entries.c.key, entries.c.number).where(_OURS, entries.c.key != literal_column("''"))


def refuse_unless_whole(found: int, first: int, last: int) -> None:
    """Refuse the ledger as damaged unless a query found a row for every entry of a range."""
    if found != len(range(first, last + 1)):
        raise damaged(f"an entry between {first} and {last} is missing")


class Head(NamedTuple):
    """A campaign's latest entry. An empty campaign's has the number 0."""

    number: int
    hash: bytes


class Store:
    """One campaign in a ledger. Every range of entries includes both `first` and `last`."""

    def __init__(self, database: Database, row: int, uid: str, title: str) -> None:
        self.database = database
        self.row = row
        """The campaign's key in this ledger's tables."""
        self.uid = uid
        """The campaign's id, which is the same in every copy."""
        self.title = title
        self._connections = database.connections
        """How many the database had made when `row` was looked up."""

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
        """Look the campaign up after a reconnection. A file put in the ledger's place may hold it in another row.

        If that file holds a single campaign, this store becomes that one.
        """
        rows = connection.execute(select(campaigns)).all()
        found = [row for row in rows if row.uid == self.uid] or rows
        if len(found) != 1:
            raise LedgerTrouble(f"{self.database.name} no longer holds {self.title}.", "Start wyrdlog again.")
        self.row, self.uid, self.title = found[0]
        self._connections = self.database.connections

    def run_many(self, statement: Executable, rows: Sequence[dict[str, Any]]) -> None:
        """Like `run`, once for each row of values. Call it inside a write."""
        if rows:
            self.database.connection.execute(statement, [{"campaign": self.row, **row} for row in rows])

    def head(self) -> Head:
        row = self.run(_HEAD).first()
        if row is None:
            return Head(0, GENESIS)
        formats.refuse_if_unknown(row.format)
        return Head(row.number, row.hash)

    def append(self, new: Sequence[Entry]) -> None:
        """Add entries that are already numbered and hashed. Call it inside a write."""
        self.run_many(insert(entries), [entry._asdict() for entry in new])
        self.database.has_appended |= bool(new)

    def entry(self, number: int) -> Entry:
        for entry in self.entries(number, number):
            return entry
        raise damaged(f"entry {number} is missing")

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        """The entries in a range, read as today's format."""
        return self._in_todays_format(self.as_written(first, last))

    def _in_todays_format(self, found: Iterable[Entry]) -> Iterator[Entry]:
        for entry in found:
            if formats.needs_upcast(entry):  # which checks its hash, and so takes the hash before it
                previous = next(self.as_written(entry.number - 1, entry.number - 1), None)
                entry = formats.upcast(entry, self.uid, previous.hash if previous else GENESIS)
            yield entry

    def as_written(self, first: int, last: int) -> Iterator[Entry]:
        """The entries in a range just as they were hashed, for checking and copying."""
        for start in range(first, last + 1, ROWS_A_READ):
            rows = self.run(_BETWEEN, first=start, last=min(last, start + ROWS_A_READ - 1)).all()
            yield from map(Entry._make, rows)

    def chosen(self, numbers: Sequence[int]) -> Iterator[Entry]:
        """The entries with these numbers, read as today's format."""
        for start in range(0, len(numbers), ROWS_A_READ):
            rows = self.run(_CHOSEN, numbers=numbers[start : start + ROWS_A_READ]).all()
            yield from self._in_todays_format(map(Entry._make, rows))

    def event_texts(self, first: int, last: int) -> list[str]:
        """Each entry's events as first written, as JSON, which is all that a fold needs. A correction gives none."""
        texts = [text for (text,) in self.run(_PLAYED, first=first, last=last).all()]
        refuse_unless_whole(len(texts), first, last)
        oldest = formats.PLAY_UNCHANGED_SINCE
        if oldest > 1 and self.run(_OLDEST_FORMAT, first=first, last=last).scalar_one() < oldest:  # an upcast is due
            texts = ["[]" if entry.corrects else entry.events for entry in self.entries(first, last)]
        return texts

    def stamps(self, first: int, last: int) -> list[str]:
        """The time at which each entry in a range was written."""
        stamps = list(self.run(_STAMPS, first=first, last=last).scalars().all())
        refuse_unless_whole(len(stamps), first, last)
        return stamps

    def verbs(self, first: int, last: int) -> set[str]:
        """The tags of the commands in a range."""
        return set(self.run(_VERBS, first=first, last=last).scalars())

    def with_verb(self, verbs: Sequence[str], first: int, last: int) -> list[int]:
        """The numbers of the entries in a range whose commands have one of these tags."""
        return list(self.run(_WITH_VERB, verbs=verbs, first=first, last=last).scalars())

    def corrections(self, last: int, first: int = 1) -> list[int]:
        """The numbers of the corrections in a range."""
        return list(self.run(_NUMBERS.where(entries.c.corrects), first=first, last=last).scalars())

    def keyed(self, keys: Collection[str]) -> list[tuple[str, int]]:
        """The key and number of every entry that has one of these keys."""
        return [(row.key, row.number) for row in self.run(_KEYED.where(entries.c.key.in_(keys)))]

    def keyed_under(self, prefix: str) -> list[tuple[str, int]]:
        """The key and number of every entry whose key begins with a prefix."""
        has_prefix = self.database.backend.starts_with(entries.c.key, prefix)
        return [(row.key, row.number) for row in self.run(_KEYED.where(has_prefix))]
