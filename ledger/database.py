"""One connection to a ledger: its transactions, its errors and its schema revision."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, inspect
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DBAPIError

from wyrdlog import migrations
from wyrdlog.ledger import backends, receipts
from wyrdlog.ledger.backends import Disconnected, File, FileStatus, Locked, ReadOnly
from wyrdlog.refusal import LedgerTrouble, Refusal, Unreadable, damaged

T = TypeVar("T")

_TRY_A_CHANGE_OF_SCHEMA = (
    "SAVEPOINT trial",
    "ALTER TABLE alembic_version ADD COLUMN trial INTEGER",
    "ROLLBACK TO trial",
)
"""Fails where an upgrade would. It comes before the backup, so that a read-only role leaves none behind."""


class Database:
    """A ledger's connection. Reads hold no transaction open between queries, and `writing` takes the lock."""

    def __init__(self, address: str, set_aside: Callable[["Database", str], None]) -> None:
        self._set_aside = set_aside
        """Keeps a copy of the ledger before its schema is upgraded."""
        self.backend = backends.backend_for(address)
        self.name = self.backend.name
        self.is_writing = False
        self.has_appended = False
        """Whether the write in progress adds entries, and not only caches."""
        self.connections = 0
        """How many connections have been made. Each may have found another ledger at the address."""
        self.not_upgraded: Refusal | None = None
        """Why the ledger is still at an older schema. It can be read, but every write is refused with this."""
        self._is_private_copy = False
        """Whether the connection is to an upgraded copy of a read-only file, where only caches may be written."""
        self._connection: Connection | None = None
        self._status: FileStatus | None = None
        """The file as this connection last knew it."""
        self._was_a_ledger = False
        """Whether the schema has been opened, so that a later connection must find a ledger too."""
        self._failure: Refusal | None = None
        """The error that ended the write in progress."""
        self._engine = self._engine_for(self.backend.url)

    def _engine_for(self, url: URL) -> Engine:
        # The drivers' own transactions start too late to cover the read that a write rests on.
        engine = create_engine(
            url, connect_args=self.backend.connect_args, isolation_level="AUTOCOMMIT", poolclass=NullPool
        )
        event.listen(engine, "handle_error", self._explain)
        return engine

    def _explain(self, context: ExceptionContext) -> Refusal | None:
        """Turn a driver's error into a refusal, which SQLAlchemy then raises in its place."""
        if isinstance(self.backend, File):
            context.is_disconnect = False  # SQLAlchemy would drop the connection at Ctrl-C, with no rollback
        # The driver fails to decode a message that quotes garbled bytes from the file.
        is_garbled = isinstance(context.original_exception, UnicodeDecodeError)
        if not is_garbled and not isinstance(context.sqlalchemy_exception, DBAPIError):
            return None
        refusal = self.backend.explain(context.original_exception)
        if self.not_upgraded and not isinstance(refusal, Disconnected | Locked):  # it failed for the old schema
            refusal = self.not_upgraded
        if self.is_writing:
            self._failure = refusal
        return refusal

    @property
    def connection(self) -> Connection:
        """The connection, made again if it was lost or another program wrote the file (but never during a write)."""
        if self._failure:  # the transaction may be gone, and what followed would be committed piecemeal
            raise self._failure
        if self._connection is None or self._connection.invalidated:
            return self._connect()
        if not self.is_writing and self.backend.status() != self._status:
            return self._connect()
        return self._connection

    def _connect(self) -> Connection:
        self.close()
        self._status, self.not_upgraded, self._is_private_copy = self.backend.status(), None, False
        if self._was_a_ledger and isinstance(self.backend, File) and not self._status:
            raise backends.moved(self.name)  # connecting would leave an empty file in its place
        self._connection = self._engine.connect()
        self.connections += 1
        try:
            self.backend.prepare(self._connection)
            self._status = self._status or self.backend.status()
            if self._was_a_ledger:
                self.open_schema()
        except BaseException:
            self.close()
            raise
        return self._connection

    def reconnecting(self, step: Callable[[Connection], T]) -> T:
        """Run a step. Outside a write it changes nothing, so it is run again if the server has dropped us."""
        connection = self.connection
        try:
            return step(connection)
        except Disconnected:
            if self.is_writing:
                raise
            self.close()
            return step(self.connection)

    def close(self) -> None:
        if self._connection is not None:
            with suppress(Refusal):
                self._connection.close()
            self._connection = None

    @contextmanager
    def writing(self, campaign: int | None = None) -> Iterator[None]:
        """All or nothing, with other writers locked out. Nested calls join the outer transaction."""
        if self.is_writing:
            yield
            return
        try:
            self.reconnecting(lambda connection: self._begin(connection, campaign))
            self.is_writing = True
            yield
            self._commit(self.connection)
        except BaseException:
            if self._connection is not None and not self._connection.invalidated:
                with suppress(Refusal):  # a failed write may have ended the transaction already
                    self._connection.exec_driver_sql("ROLLBACK")
            raise
        finally:
            self.is_writing, self.has_appended, self._failure = False, False, None

    def _begin(self, connection: Connection, campaign: int | None) -> None:
        if self.not_upgraded:
            if self._revision() != migrations.REVISIONS[-1]:  # its owner may have upgraded it since
                raise self.not_upgraded
            self.not_upgraded = None
        self.backend.begin(connection, campaign)

    def _commit(self, connection: Connection) -> None:
        if self.has_appended:
            self.refuse_if_a_copy()
        if not self._is_our_file(self.backend.status()):
            raise backends.moved(self.name)
        try:
            connection.exec_driver_sql("COMMIT")
        except Disconnected:
            raise LedgerTrouble(
                f"The connection to {self.name} was lost just as this was being saved: it may or may not be there.",
                "See with `$next` whether it arrived before you repeat it.",
                next="log",
            ) from None
        if self.has_appended:
            receipts.mark_landed()
        if not self._is_private_copy and self._is_our_file(written := self.backend.status()):
            self._status = written

    def refuse_if_a_copy(self) -> None:
        """Refuse a write that would be lost with the private copy of a read-only file."""
        if self._is_private_copy:
            raise backends.read_only(self.name)

    def _is_our_file(self, found: FileStatus | None) -> bool:
        return (found and found.identity) == (self._status and self._status.identity)

    def flaw(self) -> str | None:
        return self.backend.flaw(self.connection)

    def open_schema(self, create: bool = False) -> None:
        """Bring the schema to this release's revision. A ledger that cannot take the upgrade is opened for reading."""
        if (revision := self._revision()) != migrations.REVISIONS[-1]:
            self._upgrade(revision, create)
        self._was_a_ledger = True

    def _upgrade(self, revision: str | None, create: bool) -> None:
        if revision is None and not (create and self._has_room_for_a_ledger()):
            raise backends.not_a_ledger(self.name)
        if revision is not None and revision not in migrations.REVISIONS:
            raise Unreadable(
                f"{self.name} was written by a newer release of wyrdlog (schema {revision}).",
                "Upgrade wyrdlog, then try again. The ledger has not been touched.",
            )
        if revision is not None and (flaw := self.flaw()):
            self.not_upgraded = damaged(f"{flaw}, so it is not upgraded and nothing more is written to it")
            return
        try:
            self._upgrade_in_place(revision)
        except ReadOnly:
            if self.is_writing:
                raise
            self._open_for_reading()

    def _upgrade_in_place(self, revision: str | None) -> None:
        with self.writing():
            if self._revision() == migrations.REVISIONS[-1]:  # another process got there first
                return
            if revision is not None:
                for statement in _TRY_A_CHANGE_OF_SCHEMA:
                    self.connection.exec_driver_sql(statement)
                self._set_aside(self, revision)
            migrations.upgrade(self.connection)

    def _open_for_reading(self) -> None:
        """Open an old ledger that we may not upgrade: a file through an upgraded copy in memory, a server as it is."""
        if not isinstance(self.backend, File):
            self.not_upgraded = ReadOnly(
                f"{self.name} needs an upgrade for this release of wyrdlog, and its schema is read-only to you.",
                "Ask its owner to open it once with this release, or work on a copy made by `$next`.",
                next="backup FILE",
            )
            return
        copy = self._engine_for(URL.create("sqlite")).connect()
        self.backend.copy_into(copy)
        migrations.upgrade(copy)
        self.close()
        self._connection, self._is_private_copy = copy, True

    def _revision(self) -> str | None:
        """The schema's revision, or None if the database is not a ledger."""
        connection = self._connection or self.connection  # asking afresh might connect again, and so come back here
        if not {"alembic_version", "campaigns", "entries"} <= set(inspect(connection).get_table_names()):
            return None
        return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()

    def _has_room_for_a_ledger(self) -> bool:
        # SQLite takes a file of one byte for an empty database.
        is_blank = not isinstance(self.backend, File) or not self.backend.path.stat().st_size
        return is_blank and not inspect(self.connection).get_table_names()
