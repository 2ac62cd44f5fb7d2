"""A folder of ledgers, as `open` lists it. Listing never locks, upgrades or writes a file."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_documents_path

from wyrdlog import migrations
from wyrdlog.app import files, ledgers
from wyrdlog.ledger.backends import File
from wyrdlog.projections.names import plain

LONGEST_STEM = 50
"""In characters, of up to 4 bytes each. A file's name may have 255 bytes, and an upgrade's copy adds 41 to it."""

_DEVICE_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt).", re.IGNORECASE)
_CAMPAIGNS = "SELECT CAST(uid AS TEXT), CAST(title AS TEXT), id FROM campaigns ORDER BY id"
_ENTRIES = "SELECT CAST(coalesce(max(number), 0) AS INTEGER) FROM entries WHERE campaign = ?"


class Shelved(NamedTuple):
    """A campaign in a file, or a file that cannot be read."""

    path: Path
    uid: str = ""
    title: str = ""
    entries: int = 0
    changed: float = 0
    trouble: str = ""
    """Why it cannot be opened, if it cannot."""

    @property
    def day(self) -> date:
        return date.fromtimestamp(self.changed)


def usual_folder() -> Path:
    return user_documents_path() / "wyrdlog"


def campaigns_in(folder: Path) -> list[Shelved]:
    """The latest played come first. Where several files hold one campaign, all but one have that as their trouble."""
    found = [one for path in ledgers.ledgers_in(folder) for one in look_into(path)]
    listed = []
    for one in found:
        if not one.trouble and (original := _original([other for other in found if other.uid == one.uid])) != one:
            how = "If it has anything more, open that campaign and drop this file on its page."
            one = one._replace(trouble=f"It is a copy of {original.path.name}. {how}")
        listed.append(one)
    return sorted(listed, key=lambda one: (bool(one.trouble), -one.changed, plain(one.title)))


def find(folder: Path, uid: str) -> Shelved | None:
    return next((one for one in campaigns_in(folder) if one.uid == uid and not one.trouble), None)


def _original(copies: list[Shelved]) -> Shelved:
    """The file to play in. A backup or a conflicted copy is named by adding to its name; failing that, the longest."""
    stems = {one.path.stem for one in copies}
    return min(copies, key=lambda one: (any(map(one.path.stem.startswith, stems - {one.path.stem})), -one.entries))


def look_into(path: Path) -> list[Shelved]:
    try:
        changed = path.stat().st_mtime
        with closing(ledgers.peek(path)) as file:
            # A write that is under way, or was cut off, leaves the file looking short until its journal is dealt with.
            file.execute(f"PRAGMA writable_schema = {Path(f'{path}-journal').exists()}")
            if file.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0] not in migrations.REVISIONS:
                return [Shelved(path, trouble="It was written by a newer release of wyrdlog. Upgrade to open it.")]
            rows = file.execute(_CAMPAIGNS).fetchall()
            found = [Shelved(path, uid, title, _entries(file, row), changed) for uid, title, row in rows]
    except (sqlite3.Error, OSError, UnicodeDecodeError):
        return [Shelved(path, trouble="It is damaged, or is no ledger. If you have a backup, drop that on this page.")]
    return found or [Shelved(path, trouble="It holds no campaign.")]


def _entries(file: sqlite3.Connection, campaign: int) -> int:
    with suppress(sqlite3.Error):  # with no lock, this may meet a page that is being written
        return int(file.execute(_ENTRIES, [campaign]).fetchone()[0])
    return 0


def stem_for(title: str, otherwise: str = "Campaign") -> str:
    """A file's name, without its ending, that is safe on every system and as like the title as it can be."""
    kept = (
        letter if unicodedata.category(letter)[0] in "LMN" or letter in "-_'()" else " "
        for letter in unicodedata.normalize("NFC", title)
    )
    stem = " ".join("".join(kept).split()).lstrip("- ")[:LONGEST_STEM].rstrip()
    if not any(map(str.isalnum, stem)):
        return otherwise
    return f"{stem} {otherwise.lower()}" if _DEVICE_ON_WINDOWS.fullmatch(stem) else stem


def free_path(folder: Path, stem: str) -> Path:
    """A ledger's name that no file has, even on a disk that ignores case."""
    taken = {unicodedata.normalize("NFC", path.name).casefold() for path in folder.iterdir()}
    names = (f"{stem}{number}.wyrd" for number in chain([""], (f" {number}" for number in count(2))))
    return folder / next(name for name in names if name.casefold() not in taken)


@contextmanager
def unshelved(folder: Path) -> Iterator[Path]:
    """A path at which to make a ledger, which is gone after the block unless it is given to `shelve`."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with files.scratch_folder(folder) as scratch, files.unnamed(scratch):
            yield scratch / ledgers.DEFAULT_FILE
    except OSError as error:
        raise files.trouble_with(folder, error) from None


def shelve(ledger: Path, folder: Path) -> Shelved:
    """Move a finished ledger into the folder. If its campaign is there already, that file is kept under a new name."""
    new = look_into(ledger)[0]
    if not (old := find(folder, new.uid)):
        files.put_in_place(ledger, path := free_path(folder, stem_for(new.title)))
        return new._replace(path=path)
    File(old.path).copy_to(kept := ledger.with_suffix(".old"))
    files.put_in_place(kept, free_path(folder, f"{old.path.stem} (replaced {date.today()})"))
    File(ledger).copy_to(old.path)  # in one transaction. Windows cannot rename over a file that is being served
    return new._replace(path=old.path)
