"""A Foundry world's folder. Its `data` has `messages` and `users`: LevelDB from v11, and `.db` files before."""

import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from wyrdlog.app import files
from wyrdlog.formats.imports import foundry
from wyrdlog.formats.imports.loose import Object, a_text, an_object
from wyrdlog.formats.imports.parsed_rolls import ParsedRolls, fit
from wyrdlog.refusal import Refusal
from wyrdlog.wording import how_to_install

LIBRARY = "plyvel_next" if sys.version_info >= (3, 12) else "plyvel"
TRIES = 3
WHICH_FOLDER = "Give a world's whole folder, which is in Foundry's Data/worlds."
CLOSE_FOUNDRY = "Close Foundry and try again, or import a backup of the world."

_HOLDS_DATA = re.compile(r"CURRENT|MANIFEST-[0-9]+|[0-9]+\.(?:ldb|sst|log)")


def folder_of(path: Path) -> Path | None:
    """The folder to read, if the path is a folder, a `world.json` or one of LevelDB's files."""
    if path.is_dir():
        return path
    has_leveldb_name = _HOLDS_DATA.fullmatch(path.name) or path.name in ("LOCK", "LOG", "LOG.old")
    is_of_a_world = path.name == "world.json" or (has_leveldb_name and _is_database(path.parent))
    return path.parent if path.is_file() and is_of_a_world else None


def read(folder: Path, largest: int) -> ParsedRolls:
    """The rolls in a world. LevelDB comes first, since an upgraded world keeps its outdated `messages.db`."""
    folders = (folder / "data" / "messages", folder / "messages", folder)
    if database := next(filter(_is_database, folders), None):
        return _read_database(database.resolve(), largest)
    if broken := next((each for each in folders if any(each.glob("MANIFEST-*")) or any(each.glob("*.ldb"))), None):
        raise Refusal(f"The database in {broken} lacks its file CURRENT.", WHICH_FOLDER)
    for data in (folder / "data", folder):
        if (data / "messages.db").is_file():
            return foundry.read(files.read_text(data / "messages.db", largest), _users(data, largest))
    raise Refusal("It is a folder with none of Foundry's chat messages.", WHICH_FOLDER)


def _read_database(database: Path, largest: int) -> ParsedRolls:
    records = list(_records(database, largest))
    messages = dict(_documents(records, "messages"))
    if records and not messages:
        raise Refusal("It is a database, but not of Foundry's chat messages.", WHICH_FOLDER)
    try:
        return foundry.of_messages(messages, _users(database.parent, largest))
    except Refusal as refusal:
        hint = f"{refusal.advice} A copy of `messages` alone imports, without names."
        raise Refusal(refusal.cause, hint, next=refusal.next) from None


def _users(data: Path, largest: int) -> dict[str, str]:
    """Each user's name, by id."""
    users: dict[str, Object] = {}
    if _is_database(data / "users"):
        users = dict(_documents(_records(data / "users", largest), "users"))
    elif (data / "users.db").is_file():
        lines = map(an_object, files.read_text(data / "users.db", largest).split("\n"))
        users = {a_text(user.get("_id")): user for user in lines if "name" in user}
    return {id: fit(user.get("name")) for id, user in users.items()}


def _documents(records: Iterable[tuple[bytes, bytes]], collection: str) -> Iterator[tuple[str, Object]]:
    """The id and the JSON of each record in one of Foundry's collections."""
    prefix = f"!{collection}!".encode()
    for key, value in records:
        if key.startswith(prefix):
            yield key.removeprefix(prefix).decode(errors="replace"), an_object(value.decode(errors="replace"))


# A LevelDB folder, which Foundry may have open. Opening one writes to it, so only a copy is ever opened


def _is_database(folder: Path) -> bool:
    return (folder / "CURRENT").is_file()


def _records(folder: Path, largest: int) -> Iterator[tuple[bytes, bytes]]:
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
        "It has no build for this Python. Install wyrdlog under Python 3.12 to 3.14. In its folder, run "
        '`uv tool install --force --python 3.14 ".[foundry]"`.'
    )


def _copied(folder: Path, scratch: Path, largest: int) -> Path:
    """Copies the database, and tries again if a file came or went meanwhile.

    A file that only grew loses at most its unfinished last record.
    """
    for attempt in range(TRIES):
        copy = scratch / str(attempt)
        copy.mkdir()
        with suppress(FileNotFoundError):
            listing = _data_files(folder)
            _check_size(sum(file.stat().st_size for file in listing), largest)
            for file in listing:
                shutil.copyfile(file, copy / file.name)
            if listing == _data_files(folder):
                # Git on Windows gives this one line an ending that LevelDB takes for part of a name.
                (copy / "CURRENT").write_bytes((copy / "CURRENT").read_bytes().strip() + b"\n")
                return copy
    raise Refusal(f"The database in {folder} kept changing while it was being read.", CLOSE_FOUNDRY)


def _data_files(folder: Path) -> set[Path]:
    return {file for file in folder.iterdir() if _HOLDS_DATA.fullmatch(file.name)}


def _check_size(size: int, largest: int) -> None:
    if size > largest:
        raise Refusal(f"It holds more than {largest // 2**20} MB.", "Delete older messages in a copy of the world.")
