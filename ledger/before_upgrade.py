"""The copy that is kept of a ledger before its schema is upgraded."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from wyrdlog.ledger import export
from wyrdlog.ledger.backends import File
from wyrdlog.ledger.database import Database
from wyrdlog.ledger.durable import put_in_place
from wyrdlog.ledger.store import Store
from wyrdlog.refusal import Refusal


def set_aside(database: Database, revision: str) -> None:
    """Copy a file beside itself, or export a server's campaigns to the current folder. Call it inside a write."""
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
        raise Refusal(
            f"The ledger needs an upgrade, but a copy cannot first be kept in {stem.parent}: {error.strerror}.",
            "Try again where you may write and there is room. The ledger has not been touched.",
        ) from None
