"""All that differs between a SQLite file and a PostgreSQL server."""

import os
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from time import monotonic, sleep

from sqlalchemy import URL, Connection, make_url
from sqlalchemy.exc import ArgumentError

from ledger.refusal import Damaged, Refusal, damaged

LOCK_WAIT_SECONDS = 10
LOCK_POLL_SECONDS = 0.005

_MEANT_FOR_A_SERVER = re.compile(r"://|^postgres[\w+]*(:|//)|^[^/\\:]{2,}:.*@|\bpassword\s*=", re.IGNORECASE)
"""A mistyped URL counts too: taken for a file's name, it would be shown whole, password and all."""


class Locked(Refusal):
    pass


class Disconnected(Refusal):
    pass


def locked(name: str) -> Locked:
    return Locked(
        f"{name} is locked: another program has been using it for {LOCK_WAIT_SECONDS} seconds.",
        "Let that program finish, or close it, and try again. Nothing was written.",
    )


def not_a_ledger(name: str) -> Refusal:
    return Refusal(
        f"{name} is not a wyrdlog ledger.",
        "Name your campaign's .wyrd file with --ledger, or start one with `wyrdlog init TITLE`.",
    )


def no_room(name: str) -> Refusal:
    return Refusal(
        f"There is no room on the disk that holds {name}.",
        "Free some space and try again. Nothing was written, and nothing is lost.",
    )


def read_only(name: str) -> Refusal:
    return Refusal(
        f"{name} cannot be written: it, or the place that holds it, is read-only to you.",
        "Get permission to write there, or work on a copy made by `wyrdlog backup FILE`.",
    )


def no_permission(name: str) -> Refusal:
    return Refusal(f"You have no permission to read {name}.", "Ask its owner for access.")


def _code_of(error: BaseException) -> str:
    return getattr(error, "sqlite_errorname", "")


class File:
    """One SQLite file."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.name = str(path)
        self.is_wrecked = False
        """It is open only so that what is left of it can be saved."""
        self.url = URL.create("sqlite", database=str(self.path))
        self.connect_args: dict[str, object] = {"timeout": LOCK_WAIT_SECONDS, "check_same_thread": False}
        try:
            self.path.exists()
        except PermissionError:
            raise no_permission(self.name) from None
        except OSError as error:
            raise Refusal(f"{self.name}: {error.strerror}.", "Check the ledger's name.") from None

    def prepare(self, connection: Connection) -> None:
        # The default rollback journal keeps the whole campaign in the one file, which WAL would
        # not. EXTRA also syncs the folder once the journal is gone, so a commit survives power loss.
        try:
            connection.exec_driver_sql("PRAGMA synchronous = EXTRA")
        except Damaged:
            # SQLite reads nothing of a file that is cut short, or has a bad schema, without the first of these.
            connection.exec_driver_sql("PRAGMA writable_schema = ON")
            connection.exec_driver_sql("PRAGMA query_only = ON")
            self.is_wrecked = True

    def begin(self, connection: Connection, campaign: int | None) -> None:
        if self.is_wrecked:
            raise damaged(f"{self.name} is cut short or garbled, so nothing more is written to it")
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

    def copy_to(self, path: Path) -> None:
        """A consistent copy, whoever is writing."""
        try:
            with (
                closing(sqlite3.connect(self.path, timeout=LOCK_WAIT_SECONDS)) as source,
                closing(sqlite3.connect(path)) as copy,
            ):
                # Taking the read lock here makes a locked ledger an error; backup() would wait for ever.
                source.execute("BEGIN")
                source.execute("SELECT count(*) FROM sqlite_master")
                source.backup(copy)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            is_the_copys_fault = _code_of(error) in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_FSYNC")
            raise (File(path) if is_the_copys_fault else self).explain(error) from error

    def set_aside(self, ending: str) -> None:
        """A copy beside the ledger, which has its name only once it is whole. Call it with the write lock held."""
        partial = self.path.with_name(f"{self.path.name}.partial")
        try:
            for leftover in (partial, partial.with_name(f"{partial.name}-journal")):
                leftover.unlink(missing_ok=True)
            try:
                self.copy_to(partial)
                partial.replace(self.path.with_name(f"{self.path.name}.{ending}"))
            finally:
                partial.unlink(missing_ok=True)
        except OSError:
            raise read_only(self.name) from None

    def explain(self, error: BaseException) -> Refusal:
        code = _code_of(error)
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return locked(self.name)
        if code == "SQLITE_NOTADB" or self.path.is_dir():
            return not_a_ledger(self.name)
        if code == "SQLITE_FULL":
            return no_room(self.name)
        if code == "SQLITE_READONLY_DBMOVED":
            return Refusal(f"{self.name} was moved or deleted while it was open.", "Start wyrdlog again.")
        if code == "SQLITE_CANTOPEN" and self.path.exists() and not os.access(self.path, os.R_OK):
            return no_permission(self.name)
        if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
            return read_only(self.name)
        if code.startswith("SQLITE_IOERR"):
            return Refusal(
                f"The disk failed a read or write of {self.name} ({code}); it may be full.",
                "Check the disk and its free space, then run `wyrdlog verify`.",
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
        }

    def prepare(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"SET lock_timeout = '{LOCK_WAIT_SECONDS}s'")

    def begin(self, connection: Connection, campaign: int | None) -> None:
        connection.exec_driver_sql("BEGIN ISOLATION LEVEL READ COMMITTED")
        if campaign is None:  # the schema or the list of campaigns is about to change
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('wyrdlog'))")
        else:
            connection.exec_driver_sql(f"SELECT 1 FROM campaigns WHERE id = {campaign:d} FOR UPDATE")

    def explain(self, error: BaseException) -> Refusal:
        code = getattr(error, "sqlstate", None)
        said = str(error).partition("\n")[0].rstrip(".")
        if code == "55P03":
            return locked(self.name)
        if code == "53100":
            return no_room(self.name)
        if code in ("25006", "42501"):
            return read_only(self.name)
        if code is None or code.startswith(("08", "57P")):
            return Disconnected(
                f"There is no connection to {self.name}: {said}.",
                "Check the server and the URL, and try again. Nothing was written.",
            )
        return Refusal(f"{self.name} refused: {said}.", "Pass this on to whoever runs the server.")


def _server_url(address: str) -> URL:
    """Refuses one that can be read in two ways: a misread password would be sent, and shown, as something else."""
    try:
        from psycopg.pq import Conninfo
    except ImportError:
        raise Refusal(
            "A PostgreSQL ledger needs the psycopg driver, which is not installed.",
            'In your copy of wyrdlog, run `pip install ".[postgres]"`.',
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
    raise Refusal(
        "The ledger's URL is not one that wyrdlog can read.",
        "Write postgresql://USER@HOST:PORT/DATABASE, and put the password in ~/.pgpass. Or put it after USER "
        "and a colon, with any @ or & in it as %40 or %26. A file needs only its path.",
    )


def backend_for(address: str) -> File | Server:
    return Server(address) if _MEANT_FOR_A_SERVER.search(address) else File(Path(address))
