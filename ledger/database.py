"""One connection to a ledger: its transactions, its errors and its schema revision."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from sqlalchemy import Connection, NullPool, create_engine, event, inspect
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DBAPIError

import migrations
from ledger.backends import File, backend_for, not_a_ledger
from ledger.refusal import Refusal, Unreadable


class Database:
    """Reads take no transaction, so they never keep a writer waiting; `writing` takes the lock."""

    def __init__(self, address: str) -> None:
        self.backend = backend_for(address)
        self.name = self.backend.name
        self.is_writing = False
        self._connection: Connection | None = None
        try:
            # The drivers' own transactions start too late to cover the read that a write rests on.
            self._engine = create_engine(
                self.backend.url,
                connect_args=self.backend.connect_args,
                isolation_level="AUTOCOMMIT",
                poolclass=NullPool,
            )
        except ImportError as error:
            raise Refusal(
                "A PostgreSQL ledger needs the psycopg driver, which is not installed.",
                'In your copy of wyrdlog, run `pip install ".[postgres]"`.',
            ) from error
        event.listen(self._engine, "handle_error", self._explain)

    def _explain(self, context: ExceptionContext) -> Refusal | None:
        is_database_error = isinstance(context.sqlalchemy_exception, DBAPIError)
        return self.backend.explain(context.original_exception) if is_database_error else None

    @property
    def connection(self) -> Connection:
        """The connection, made again if it was lost (but never in the middle of a write)."""
        if self._connection is None or (self._connection.invalidated and not self.is_writing):
            self.close()
            connection = self._engine.connect()
            self.backend.prepare(connection)
            self._connection = connection
        return self._connection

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
        connection = self.connection
        self.is_writing = True
        try:
            self.backend.begin(connection, campaign)
            yield
            connection.exec_driver_sql("COMMIT")
        except BaseException:
            if not connection.invalidated:
                with suppress(Refusal):  # a failed write may have ended the transaction already
                    connection.exec_driver_sql("ROLLBACK")
            raise
        finally:
            self.is_writing = False

    def open_schema(self, create: bool = False) -> None:
        """Leave the schema at this release's revision, or refuse."""
        revision = self._revision()
        if revision == migrations.REVISIONS[-1]:
            return
        if revision is None and not (create and self._has_room_for_a_ledger()):
            raise not_a_ledger(self.name)
        if revision is not None and revision not in migrations.REVISIONS:
            raise Unreadable(
                f"{self.name} was written by a newer release of wyrdlog (schema {revision}).",
                "Upgrade wyrdlog, then try again. The ledger has not been touched.",
            )
        from migrations.run import upgrade

        with self.writing():
            if revision is not None and isinstance(self.backend, File):
                path, now = self.backend.path, datetime.now(UTC)
                self.backend.copy_to(path.with_name(f"{path.name}.{revision}-{now:%Y%m%dT%H%M%S%f}.bak"))
            upgrade(self.connection)

    def _revision(self) -> str | None:
        if not {"alembic_version", "campaigns", "entries"} <= self._tables():
            return None
        return self.connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()

    def _has_room_for_a_ledger(self) -> bool:
        # SQLite takes a file of one byte for an empty database.
        is_blank = not isinstance(self.backend, File) or not self.backend.path.stat().st_size
        return is_blank and not self._tables()

    def _tables(self) -> set[str]:
        return set(inspect(self.connection).get_table_names())
