"""A LevelDB folder that another program may have open. Opening one writes to it, so only a copy is ever opened."""

import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from wyrdlog.ledger.extras import how_to_install
from wyrdlog.refusal import Refusal

LIBRARY = "plyvel_next" if sys.version_info >= (3, 12) else "plyvel"
TRIES = 3
CLOSE_FOUNDRY = "Close Foundry and try again, or import a backup of the world."

_HOLDS_DATA = re.compile(r"CURRENT|MANIFEST-[0-9]+|[0-9]+\.(?:ldb|sst|log)")


def is_database(folder: Path) -> bool:
    return (folder / "CURRENT").is_file()


def is_database_file(file: Path) -> bool:
    is_named_so = bool(_HOLDS_DATA.fullmatch(file.name)) or file.name in ("LOCK", "LOG", "LOG.old")
    return is_named_so and is_database(file.parent)


def records(folder: Path, largest: int) -> Iterator[tuple[bytes, bytes]]:
    """Every key and its value. `largest` limits both the files and what they unpack to."""
    try:
        plyvel = import_module(LIBRARY)
    except ImportError:
        cause = "Foundry keeps it in LevelDB, and the library that reads that is not installed."
        raise Refusal(cause, _how_to_get_it()) from None
    with TemporaryDirectory(prefix="wyrdlog-") as scratch:
        copy, size = _copied(folder, Path(scratch), largest), 0
        try:
            # Without these checks, LevelDB passes over whatever is damaged and says nothing.
            with closing(plyvel.DB(str(copy), paranoid_checks=True)) as database:
                for key, value in database.iterator(verify_checksums=True):
                    size += len(value)
                    _check_size(size, largest)
                    yield key, value
        except plyvel.Error:
            raise Refusal(f"The database in {folder} is damaged, or lacks a file.", CLOSE_FOUNDRY) from None


def _how_to_get_it() -> str:
    oldest = (3, 11) if sys.platform == "linux" else (3, 12)
    if oldest <= sys.version_info[:2] <= (3, 14):
        return how_to_install(LIBRARY.replace("_", "-"))
    return (
        "It has no build for this Python. Install wyrdlog under Python 3.12 to 3.14, as by "
        "`pipx reinstall wyrdlog --python 3.14`, and then run `pipx inject wyrdlog plyvel-next`."
    )


def _copied(folder: Path, scratch: Path, largest: int) -> Path:
    """Copies the database, and tries again if a file came or went meanwhile.

    A file that only grew loses at most its unfinished last record.
    """
    for attempt in range(TRIES):
        copy = scratch / str(attempt)
        copy.mkdir()
        with suppress(FileNotFoundError):
            files = _data_files(folder)
            _check_size(sum(file.stat().st_size for file in files), largest)
            for file in files:
                shutil.copyfile(file, copy / file.name)
            if files == _data_files(folder):
                # Git on Windows gives this one line an ending that LevelDB takes for part of a name.
                (copy / "CURRENT").write_bytes((copy / "CURRENT").read_bytes().strip() + b"\n")
                return copy
    raise Refusal(f"The database in {folder} kept changing while it was being read.", CLOSE_FOUNDRY)


def _data_files(folder: Path) -> set[Path]:
    return {file for file in folder.iterdir() if _HOLDS_DATA.fullmatch(file.name)}


def _check_size(size: int, largest: int) -> None:
    if size > largest:
        raise Refusal(f"It holds more than {largest // 2**20} MB.", "Delete older messages in a copy of the world.")
