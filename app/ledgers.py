"""Finding, opening and creating a ledger, and choosing a campaign in it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from urllib.parse import quote

from wyrdlog.app.files import put_in_place
from wyrdlog.ledger.backends import File
from wyrdlog.ledger.database import Database
from wyrdlog.ledger.kept import MERGE, KeptEntries, summary_of_merge
from wyrdlog.ledger.store import Store
from wyrdlog.projections.names import pick, plain
from wyrdlog.refusal import LedgerTrouble, Refusal
from wyrdlog.wording import listed, quoted

DEFAULT_FILE = "campaign.wyrd"
_LATEST_ENTRY = """
    SELECT number, hash, verb, command FROM entries WHERE campaign = (SELECT id FROM campaigns WHERE uid = :uid)
    AND typeof(number) = 'integer' AND number BETWEEN 1 AND :last ORDER BY number DESC LIMIT 1
"""


def ledgers_in(folder: Path) -> list[Path]:
    # macOS leaves a hidden ._twin beside each file on a memory stick.
    return sorted(path for path in folder.glob("*.wyrd") if not path.name.startswith("._") and path.is_file())


def nearby(folder: Path) -> list[Path]:
    """The *.wyrd files in this folder, or in the nearest above it that has any."""
    return next(filter(None, map(ledgers_in, (folder, *folder.parents))), [])


def nearest(folder: Path) -> str | None:
    """The one *.wyrd file in this folder, or in the nearest above it that has any."""
    found = nearby(folder)
    if len(found) > 1:
        _refuse_conflicted_copies(found, folder)
        raise LedgerTrouble(
            f"There are several ledgers in {found[0].parent}: {listed(path.name for path in found)}.",
            "Name one with --ledger, or in WYRDLOG_LEDGER.",
        )
    return _as_named_from(folder, found[0]) if found else None


def _as_named_from(folder: Path, path: Path) -> str:
    return path.name if path.parent == folder else str(path)


def _refuse_conflicted_copies(found: list[Path], folder: Path) -> None:
    """Every cloud folder names a conflicted copy by adding to the name of the original."""
    original, copy, *others = sorted(found, key=lambda path: len(path.name))
    if all(path.stem.startswith(original.stem) for path in (copy, *others)):
        ours, theirs = (quoted(_as_named_from(folder, path)) for path in (original, copy))
        raise LedgerTrouble(
            f"There are several ledgers in {original.parent}: {copy.name} may be a conflicted copy of {original.name}.",
            "Join them with `$next`, and then move the copy elsewhere.",
            next=f"--ledger {ours} merge {theirs}",
        )


def diverged_copies(store: Store, head: int) -> list[Path]:
    """The copies beside a ledger that have entries which it lacks. A backup is not one, since it only lags."""
    if not isinstance(backend := store.database.backend, File):
        return []
    kept = cache(lambda: KeptEntries(store, head).by_hash)

    def is_here(number: int, hash: bytes) -> bool:
        return (number <= head and store.entry(number).hash == hash) or hash in kept()

    def has_more(path: Path) -> bool:
        latest = _latest_entry(path, store.uid)
        while latest and not is_here(*latest[:2]):
            number, _, verb, command = latest
            brought = summary_of_merge(command) if verb == MERGE else None
            if not (brought and is_here(*brought.head)):  # a merge of what is here already adds nothing
                return True
            latest = _latest_entry(path, store.uid, number - brought.lines - 1)
        return False

    return [path for path in ledgers_in(backend.path.parent) if path.name != backend.path.name and has_more(path)]


def _latest_entry(path: Path, uid: str, last: int = 2**62) -> tuple[int, bytes, str, str] | None:
    """The number, hash, verb and command of a campaign's latest entry in a file, up to entry `last`.

    The file is someone else's copy, so any trouble only means no entry.
    """
    with suppress(sqlite3.Error), closing(peek(path)) as file:
        return next(iter(file.execute(_LATEST_ENTRY, {"uid": uid, "last": last})), None)
    return None


def peek(path: Path) -> sqlite3.Connection:
    """A connection that reads a file without locking, upgrading or writing it."""
    # `as_uri` would make a host of the server in \\server\share, and SQLite refuses any host.
    return sqlite3.connect(f"file:{quote(bytes(path.resolve()), safe='')}?immutable=1&mode=ro", uri=True)


def open_database(address: str | None) -> Database:
    address = address or nearest(Path.cwd())
    if address is None:
        raise _no_campaign("There is no ledger in this folder or any above it.")
    database = Database(address, set_aside)
    if isinstance(database.backend, File) and not database.backend.status():
        raise _no_campaign(f"There is no ledger at {database.name}.")
    database.open_schema()
    return database


def choose(database: Database, title: str | None) -> Store:
    stores = Store.all_in(database)
    if not stores:
        raise _no_campaign(f"{database.name} holds no campaign yet.")
    if title:
        return pick(title, ((store.title, store) for store in stores), "campaign called")
    if len(stores) > 1:
        raise LedgerTrouble(
            f"{database.name} holds several campaigns: {listed(store.title for store in stores)}.",
            "Choose one with --campaign, or in WYRDLOG_CAMPAIGN.",
        )
    return stores[0]


def holding(address: str | None, uid: str) -> Store | None:
    """The campaign with this id, or None. Any other trouble is left for `creating` to report."""
    with suppress(Refusal):
        database = open_database(address)
        for store in Store.all_in(database):
            if store.uid == uid:
                return store
        database.close()
    return None


@contextmanager
def creating(address: str | None, uid: str, title: str, may_share_a_file: bool) -> Iterator[Store]:
    """A new campaign, in one transaction with whatever the caller writes to it."""
    if address is None and (named := [path.name for path in ledgers_in(Path()) if path.name != DEFAULT_FILE]):
        raise _taken(named[0])
    database = Database(address or DEFAULT_FILE, set_aside)
    path = database.backend.path if isinstance(database.backend, File) else None
    if path and not path.parent.is_dir():
        raise LedgerTrouble(f"There is no folder {path.parent}.", "Make it first, or choose another place.")
    is_new_file = not database.backend.status()
    try:
        with database.writing():
            database.open_schema(create=True)
            others = Store.all_in(database)
            is_title_taken = any(plain(other.title) == plain(title) or other.uid == uid for other in others)
            if path and others and (is_title_taken or not may_share_a_file):
                raise _taken(database.name)
            if is_title_taken:
                raise LedgerTrouble(f"{database.name} already has a campaign called {title}.", "Choose another title.")
            yield Store.create(database, uid, title)
    except BaseException:
        database.close()
        if is_new_file and path and (left := database.backend.status()) and not left.size:
            path.unlink()
        raise


def _no_campaign(cause: str) -> Refusal:
    return LedgerTrouble(cause, "Start one with `$next`, or name one with --ledger.", next="init TITLE")


def _taken(name: str) -> Refusal:
    return LedgerTrouble(
        f"{name} already holds a campaign, and nothing ever overwrites one.",
        "Start the new one in another folder, or in another file with --ledger NAME.wyrd.",
    )


def set_aside(database: Database, revision: str) -> None:
    """Keep a copy before an upgrade: of a file beside itself, or of a server's campaigns in the current folder."""
    from wyrdlog.ledger import export  # which is seldom needed, and slow to load

    backend, when = database.backend, f"{revision}-{datetime.now(UTC):%Y%m%dT%H%M%S%f}"
    if isinstance(backend, File):
        with _written_atomically(backend.path, f"{when}.bak") as partial:
            backend.copy_to(partial)
        return
    database.connection.exec_driver_sql("LOCK TABLE campaigns IN EXCLUSIVE MODE")  # every writer locks a row of it
    for store in Store.all_in(database):
        with (
            _written_atomically(Path(f"wyrdlog-{store.row}").absolute(), f"{when}.jsonl") as partial,
            partial.open("w", encoding="utf-8", newline="") as file,
        ):
            file.writelines(export.dump(entry, store.uid) for entry in store.as_written(1, store.head().number))


@contextmanager
def _written_atomically(stem: Path, ending: str) -> Iterator[Path]:
    """A scratch path, which becomes `STEM.ENDING` if the block succeeds.

    Its name is always the same, so the next attempt clears up after one that was killed.
    """
    partial = Path(f"{stem}.partial")
    try:
        for leftover in (partial, Path(f"{partial}-journal")):
            leftover.unlink(missing_ok=True)
        try:
            yield partial
            put_in_place(partial, Path(f"{stem}.{ending}"))
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise LedgerTrouble(
            f"The ledger needs an upgrade, but a copy cannot first be kept in {stem.parent}: {error.strerror}.",
            "Try again where you may write and there is room. The ledger has not been touched.",
        ) from None
