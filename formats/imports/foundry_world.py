"""A Foundry world's folder. Its `data` has `messages` and `users`: LevelDB from v11, and `.db` files before."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from wyrdlog.app import files
from wyrdlog.formats.imports import foundry, leveldb
from wyrdlog.formats.imports.loose import Object, a_text, an_object
from wyrdlog.formats.imports.parsed_rolls import ParsedRolls, fit
from wyrdlog.refusal import Refusal

WHICH_FOLDER = "Give a world's whole folder, which is in Foundry's Data/worlds."


def folder_of(path: Path) -> Path | None:
    """The folder to read, if the path is a folder, a `world.json` or one of LevelDB's files."""
    if path.is_dir():
        return path
    return path.parent if path.is_file() and (path.name == "world.json" or leveldb.is_database_file(path)) else None


def read(folder: Path, largest: int) -> ParsedRolls:
    """The rolls in a world. LevelDB comes first, since an upgraded world keeps its outdated `messages.db`."""
    folders = (folder / "data" / "messages", folder / "messages", folder)
    if database := next(filter(leveldb.is_database, folders), None):
        return _read_database(database.resolve(), largest)
    if broken := next((each for each in folders if any(each.glob("MANIFEST-*")) or any(each.glob("*.ldb"))), None):
        raise Refusal(f"The database in {broken} lacks its file CURRENT.", WHICH_FOLDER)
    for data in (folder / "data", folder):
        if (data / "messages.db").is_file():
            return foundry.read(files.read_text(data / "messages.db", largest), _users(data, largest))
    raise Refusal("It is a folder with none of Foundry's chat messages.", WHICH_FOLDER)


def _read_database(database: Path, largest: int) -> ParsedRolls:
    records = list(leveldb.records(database, largest))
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
    if leveldb.is_database(data / "users"):
        users = dict(_documents(leveldb.records(data / "users", largest), "users"))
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
