"""Snapshots of the state. Every full page has one, so a command folds only the entries after the last."""

from functools import lru_cache

from msgspec import convert, json

from wyrdlog.projections.caches.snapshots import SnapshotStore
from wyrdlog.projections.character import Character, sheet_type
from wyrdlog.projections.roster import Roster
from wyrdlog.projections.state import Fight, State


def _dump(state: State) -> bytes:
    """One line of JSON for the table, and then one for each sheet, whose type depends on its game."""
    characters = state.characters.values()
    table = vars(state) | {"characters": [who.game for who in characters]}
    return b"\n".join(map(json.encode, [table, *characters]))


def _load(text: bytes) -> State:
    first, *sheets = text.split(b"\n")
    table = json.decode(first, type=dict)
    games = zip(table.pop("characters", ()), sheets, strict=True)
    roster = Roster(_load_sheet(sheet, game) for game, sheet in games)
    table["fight"] = convert(table.get("fight"), Fight | None)
    return State(**table, characters=roster)


@lru_cache(maxsize=4096)
def _load_sheet(text: bytes, game: str) -> Character:
    """Most sheets are the same on every page, so a reader of many pages shares one copy of each."""
    return json.decode(text, type=sheet_type(game))


SNAPSHOTS = SnapshotStore("state", _dump, _load)
