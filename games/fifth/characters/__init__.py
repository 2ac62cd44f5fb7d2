"""Characters from other tools. Each tool's reader fills in a `Hero`, and `sheet.py` makes a sheet of that."""

from wyrdlog.gamekit import ReadCharacter
from wyrdlog.games.fifth.characters import beyond, foundry, sheet
from wyrdlog.games.fifth.characters.loose import Loose


def read(record: object) -> ReadCharacter | None:
    """The character in some JSON, or None if it is from neither tool."""
    root = Loose(record)
    hero = beyond.read(root) or foundry.read(root)
    if hero is None:
        return None
    hero.note("Unreadable, and so left out", *root.faults)
    return sheet.of(hero)
