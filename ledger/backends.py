"""All that differs between a SQLite file and a PostgreSQL server."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Connection, make_url
from sqlalchemy.exc import ArgumentError

from ledger.refusal import Refusal, damaged

LOCK_WAIT_SECONDS = 10


def locked(name: str) -> Refusal:
    return Refusal(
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


class File:
    """One SQLite file."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.name = str(path)
        self.url = URL.create("sqlite", database=str(self.path))
        self.connect_args: dict[str, object] = {"timeout": LOCK_WAIT_SECONDS, "check_same_thread": False}

    def prepare(self, connection: Connection) -> None:
        # The default rollback journal keeps the whole campaign in the one file, which WAL would
        # not. EXTRA also syncs the folder once the journal is gone, so a commit survives power loss.
        connection.exec_driver_sql("PRAGMA synchronous = EXTRA")

    def begin(self, connection: Connection, campaign: int | None) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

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
        except sqlite3.Error as error:
            raise self.explain(error) from error

    def explain(self, error: BaseException) -> Refusal:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return locked(self.name)
        if code == "SQLITE_NOTADB" or self.path.is_dir():
            return not_a_ledger(self.name)
        if code == "SQLITE_FULL":
            return no_room(self.name)
        if code == "SQLITE_READONLY_DBMOVED":
            return Refusal(f"{self.name} was moved or deleted while it was open.", "Start wyrdlog again.")
        if code == "SQLITE_CANTOPEN" and self.path.exists() and not os.access(self.path, os.R_OK):
            return Refusal(f"You have no permission to read {self.name}.", "Ask its owner for access.")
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
        try:
            url = make_url(address)
        except (ArgumentError, ValueError):
            url = None
        if url is None or url.get_backend_name() not in ("postgresql", "postgres") or "@" in (url.host or ""):
            raise Refusal(
                "The ledger's URL is not one that wyrdlog can read.",
                "Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any @ or / in the "
                "password as %40 or %2F. A file needs only its path.",
            )
        self.name = str(URL.create("postgresql", url.username, None, url.host, url.port, url.database))
        self.url = url.set(drivername="postgresql+psycopg")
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
            return Refusal(
                f"There is no connection to {self.name}: {said}.",
                "Check the server and the URL. If you were recording something, see with "
                "`wyrdlog log` whether it arrived before you repeat it.",
            )
        return Refusal(f"{self.name} refused: {said}.", "Pass this on to whoever runs the server.")


def backend_for(address: str) -> File | Server:
    return Server(address) if "://" in address else File(Path(address))
