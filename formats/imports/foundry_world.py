"""A Foundry world's folder. Its `data` has `messages` and `users`: LevelDB from v11, and `.db` files before."""

from collections.abc import Iterator
from pathlib import Path

from wyrdlog.app import files
from wyrdlog.formats.imports import foundry, leveldb
from wyrdlog.formats.imports.loose import Object, a_text, an_object
from wyrdlog.formats.imports.parsed_rolls import ParsedRolls, fit
from wyrdlog.refusal import Refusal

WHICH_FOLDER = "Give a world's whole folder, which is in Foundry's Data/worlds."


def folder_of(path: Path) -> Path | None:
    """The folder that is meant, if this is one or stands for one."""
    if path.is_dir():
        return path
    return path.parent if path.is_file() and (path.name == "world.json" or leveldb.is_part(path)) else None


def read(folder: Path, largest: int) -> ParsedRolls:
    """A world that was upgraded keeps its old `messages.db`, which is then out of date."""
    places = (folder / "data" / "messages", folder / "messages", folder)
    if store := next(filter(leveldb.is_store, places), None):
        return _read_store(store.resolve(), largest)
    if broken := next((place for place in places if any(place.glob("MANIFEST-*")) or any(place.glob("*.ldb"))), None):
        raise Refusal(f"The database in {broken} lacks its file CURRENT.", WHICH_FOLDER)
    for data in (folder / "data", folder):
        if (data / "messages.db").is_file():
            return foundry.read(files.read_text(data / "messages.db", largest), _users(data, largest))
    raise Refusal("It is a folder with none of Foundry's chat messages.", WHICH_FOLDER)


def _read_store(store: Path, largest: int) -> ParsedRolls:
    records = list(leveldb.records(store, largest))
    messages = dict(_documents(records, "messages"))
    if records and not messages:
        raise Refusal("It is a database, but not of Foundry's chat messages.", WHICH_FOLDER)
    try:
        return foundry.of_messages(messages, _users(store.parent, largest))
    except Refusal as refusal:
        raise Refusal(refusal.cause, f"{refusal.hint} A copy of `messages` alone imports, without names.") from None


def _users(data: Path, largest: int) -> dict[str, str]:
    """Each user's name, by id."""
    users: dict[str, Object] = {}
    if leveldb.is_store(data / "users"):
        users = dict(_documents(list(leveldb.records(data / "users", largest)), "users"))
    elif (data / "users.db").is_file():
        lines = map(an_object, files.read_text(data / "users.db", largest).split("\n"))
        users = {a_text(user.get("_id")): user for user in lines if "name" in user}
    return {id: fit(user.get("name")) for id, user in users.items()}


def _documents(records: list[tuple[bytes, bytes]], collection: str) -> Iterator[tuple[str, Object]]:
    prefix = f"!{collection}!".encode()
    for key, value in records:
        if key.startswith(prefix):
            yield key.removeprefix(prefix).decode(errors="replace"), an_object(value.decode(errors="replace"))
