"""All that differs between a SQLite file and a PostgreSQL server."""

import os
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple, cast

from sqlalchemy import URL, ColumnElement, Connection, make_url
from sqlalchemy.exc import ArgumentError

from wyrdlog.refusal import Damaged, LedgerTrouble, Refusal, damaged
from wyrdlog.wording import how_to_install

LOCK_WAIT_SECONDS = 10
LOCK_POLL_SECONDS = 0.005

_SYNC_THE_DRIVE = "PRAGMA fullfsync = ON"
"""Without this pragma, a sync on macOS stops at the drive's own cache."""

_MEANT_FOR_A_SERVER = re.compile(r"://|^postgres[\w+]*(:|//)|^[^/\\:]{2,}:.*@|\bpassword\s*=", re.IGNORECASE)
"""Matches a mistyped URL too. Taken for a file's name, that would be shown whole, password and all."""


class Locked(LedgerTrouble):
    pass


class Disconnected(LedgerTrouble):
    pass


class ReadOnly(LedgerTrouble):
    pass


def locked(name: str) -> Locked:
    return Locked(
        f"{name} is locked: another program has been using it for {LOCK_WAIT_SECONDS} seconds.",
        "Let that program finish, or close it, and try again. Nothing was written.",
    )


def not_a_ledger(name: str) -> Refusal:
    return LedgerTrouble(
        f"{name} is not a wyrdlog ledger.",
        "Name your campaign's .wyrd file with --ledger, or start one with `$next`.",
        next="init TITLE",
    )


def no_room(name: str) -> Refusal:
    return LedgerTrouble(
        f"There is no room on the disk that holds {name}.",
        "Free some space and try again. Nothing was written, and nothing is lost.",
    )


def read_only(name: str) -> ReadOnly:
    return ReadOnly(
        f"{name} cannot be written: it, or the place that holds it, is read-only to you.",
        "Get permission to write there, or work on a copy made by `$next`.",
        next="backup FILE",
    )


def no_permission(name: str) -> Refusal:
    return LedgerTrouble(f"You have no permission to read {name}.", "Ask its owner for access.")


def moved(name: str) -> Refusal:
    return LedgerTrouble(
        f"{name} was moved, replaced or deleted while it was in use.",
        "Try again once the right file is there. Nothing was written.",
    )


def _code_of(error: BaseException) -> str:
    return getattr(error, "sqlite_errorname", "")


class FileStatus(NamedTuple):
    """What the operating system says of a file, whichever program wrote it."""

    identity: tuple[int, int]
    size: int
    times: tuple[int, int]


class File:
    """One SQLite file."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.name = str(path)
        self.is_salvage_only = False
        """Whether the file is so damaged that it is open only to save what is left."""
        self.url = URL.create("sqlite", database=str(self.path))
        self.connect_args: dict[str, object] = {"timeout": LOCK_WAIT_SECONDS, "check_same_thread": False}
        self.status()

    def status(self) -> FileStatus | None:
        """The file's status, or None if there is no such file. A folder that is closed to us is a refusal, not None."""
        try:
            found = self.path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except PermissionError:
            raise no_permission(self.name) from None
        except OSError as error:
            raise LedgerTrouble(f"{self.name}: {error.strerror}.", "Check the ledger's name.") from None
        return FileStatus((found.st_dev, found.st_ino), found.st_size, (found.st_mtime_ns, found.st_ctime_ns))

    def prepare(self, connection: Connection) -> None:
        self.is_salvage_only = False
        connection.exec_driver_sql(_SYNC_THE_DRIVE)
        # The default rollback journal keeps the whole campaign in the one file, which WAL would
        # not. EXTRA also syncs the folder once the journal is gone, so a commit survives power loss.
        try:
            connection.exec_driver_sql("PRAGMA synchronous = EXTRA")
        except Damaged:
            # Without writable_schema, SQLite reads nothing of a file that is cut short or has a bad schema.
            connection.exec_driver_sql("PRAGMA writable_schema = ON")
            connection.exec_driver_sql("PRAGMA query_only = ON")
            self.is_salvage_only = True

    def begin(self, connection: Connection, campaign: int | None) -> None:
        """Begin a write, waiting for the lock. SQLite locks the whole file, whatever the campaign."""
        if self.is_salvage_only:
            raise damaged(f"{self.name} is cut short or garbled, so nothing more is written to it")
        # SQLite trusts its cached pages while the file's change counter is the same, as a restored copy's may be.
        connection.exec_driver_sql("PRAGMA shrink_memory")
        # SQLite's own wait asks less often the longer it has waited, so newcomers starve an old waiter.
        # This asks at a steady rate, and gives up only on a lock under which no one commits.
        deadline, version = monotonic() + LOCK_WAIT_SECONDS, None
        connection.exec_driver_sql("PRAGMA busy_timeout = 0")
        try:
            while monotonic() < deadline:
                with suppress(Locked):
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                    return
                with suppress(Locked):
                    if version != (version := connection.exec_driver_sql("PRAGMA data_version").scalar()):
                        deadline = monotonic() + LOCK_WAIT_SECONDS
                sleep(LOCK_POLL_SECONDS)
            raise locked(self.name)
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000:.0f}")

    def starts_with(self, column: ColumnElement[str], prefix: str) -> ColumnElement[bool]:
        """A test for a prefix that can use an index."""
        return column.between(prefix, f"{prefix}\U0010ffff")  # SQLite compares bytes, and its LIKE uses no index

    def flaw(self, connection: Connection) -> str | None:
        """What is wrong with the file itself, apart from the entries in it."""
        with suppress(Damaged):
            block = connection.exec_driver_sql("PRAGMA page_size").scalar_one()
            if self.is_salvage_only or self.path.stat().st_size % block:
                return f"{self.name} is cut short or garbled"
            if connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() == "ok":
                return None
        return f"{self.name} has a bad block"

    def copy_to(self, path: Path) -> None:
        """Write a copy of the file, which is consistent whoever is writing."""
        try:
            with closing(sqlite3.connect(path)) as copy:
                copy.execute(_SYNC_THE_DRIVE)
                self._back_up(copy)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            is_the_copys_fault = _code_of(error) in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_FSYNC")
            raise (File(path) if is_the_copys_fault else self).explain(error) from error

    def copy_into(self, connection: Connection) -> None:
        """Like `copy_to`, but into a database in memory."""
        try:
            self._back_up(cast(sqlite3.Connection, connection.connection.driver_connection))
        except sqlite3.Error as error:
            raise self.explain(error) from error

    def _back_up(self, copy: sqlite3.Connection) -> None:
        with closing(sqlite3.connect(self.path, timeout=LOCK_WAIT_SECONDS)) as source:
            # Taking the read lock here makes a locked ledger an error; backup() would wait for ever.
            source.execute("BEGIN")
            source.execute("SELECT count(*) FROM sqlite_master")
            source.backup(copy)

    def explain(self, error: BaseException) -> Refusal:
        """The refusal for one of the driver's errors."""
        code = _code_of(error)
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return locked(self.name)
        if code == "SQLITE_NOTADB" or self.path.is_dir():
            return not_a_ledger(self.name)
        if code == "SQLITE_FULL":
            return no_room(self.name)
        if code == "SQLITE_READONLY_DBMOVED":
            return moved(self.name)
        if code == "SQLITE_CANTOPEN" and self.status() and not os.access(self.path, os.R_OK):
            return no_permission(self.name)
        if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
            return read_only(self.name)
        if code.startswith("SQLITE_IOERR"):
            return LedgerTrouble(
                f"The disk failed a read or write of {self.name} ({code}); it may be full.",
                "Check the disk and its free space, then run `$next`.",
                next="verify",
            )
        return damaged(str(error))


class Server:
    """One PostgreSQL database. Its `name`, which messages show, never holds the password."""

    def __init__(self, address: str) -> None:
        self.url = url = _server_url(address)
        self.name = str(URL.create("postgresql", url.username, None, url.host, url.port, url.database))
        self.connect_args: dict[str, object] = {
            "connect_timeout": LOCK_WAIT_SECONDS,
            "client_encoding": "utf8",
            "prepare_threshold": None,  # a pooler may give each transaction another session
        }

    def status(self) -> None:
        """None: no other program can replace a server's files under our connection."""

    def prepare(self, connection: Connection) -> None:
        # This limits the wait of a read. Behind a pooler the session is not ours, and is left as it is.
        ours = connection.connection.pgconn.backend_pid
        connection.exec_driver_sql(
            f"SELECT set_config('lock_timeout', '{LOCK_WAIT_SECONDS}s', false) WHERE pg_backend_pid() = {ours:d}"
        )

    def begin(self, connection: Connection, campaign: int | None) -> None:
        """Begin a write, and lock one campaign. With none given, lock the schema and the list of campaigns."""
        connection.exec_driver_sql(
            f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'"
        )
        if campaign is None:  # the schema or the list of campaigns is about to change
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('wyrdlog'))")
        else:
            connection.exec_driver_sql(f"SELECT 1 FROM campaigns WHERE id = {campaign:d} FOR UPDATE")

    def starts_with(self, column: ColumnElement[str], prefix: str) -> ColumnElement[bool]:
        return column.startswith(prefix, autoescape=True)  # a range would follow the collation: in Danish, aa > z

    def flaw(self, connection: Connection) -> None:
        """None: a server looks after its own files."""

    def explain(self, error: BaseException) -> Refusal:
        code = getattr(error, "sqlstate", None)
        said = str(error).partition("\n")[0].rstrip(".")
        if code == "55P03":
            return locked(self.name)
        if code == "53100":
            return no_room(self.name)
        if code == "25006":
            return read_only(self.name)
        if code == "42501":
            role = (self.url.username or "ROLE").replace('"', '""')
            return ReadOnly(
                f"Your role lacks a privilege in {self.name}: {said}.",
                "Ask the ledger's owner to run there: "
                f'GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO "{role}"; '
                "To read, SELECT is enough. Only the owner can make the first campaign, or upgrade the ledger.",
            )
        if code is None or code.startswith(("08", "57P")):
            return Disconnected(
                f"There is no connection to {self.name}: {said}.",
                "Check the server and the URL, and try again. Nothing was written.",
            )
        return LedgerTrouble(f"{self.name} refused: {said}.", "Pass this on to whoever runs the server.")


def _server_url(address: str) -> URL:
    """Parse a URL. One that can be read in two ways is refused, or a password might be shown as something else."""
    try:
        from psycopg.pq import Conninfo
    except ImportError:
        raise LedgerTrouble(
            "A PostgreSQL ledger needs the psycopg driver, which is not installed.", how_to_install("psycopg[binary]")
        ) from None
    with suppress(ArgumentError, ValueError):
        url = make_url(address)
        public = [url.username, url.host, url.database, *(url.query[key] for key in url.query if key != "password")]
        if (
            url.get_backend_name() in ("postgresql", "postgres")
            and address.isprintable()
            and address.count("@") <= 1
            and not re.search(r"%00|password\s*=.*@", address, re.IGNORECASE)
            and not re.search(r"password\s*=", str(public), re.IGNORECASE)
            and set(url.query) <= {option.keyword.decode() for option in Conninfo.get_defaults()}
        ):
            url = url.set(drivername="postgresql+psycopg")
            url.get_dialect()().create_connect_args(url)  # which checks the hosts and ports among the options
            return url
    raise LedgerTrouble(
        "The ledger's URL is not one that wyrdlog can read.",
        "Write postgresql://USER@HOST:PORT/DATABASE, and put the password in ~/.pgpass. Or put it after USER "
        "and a colon, with any @ or & in it as %40 or %26. A file needs only its path.",
    )


def backend_for(address: str) -> File | Server:
    return Server(address) if _MEANT_FOR_A_SERVER.search(address) else File(Path(address))
