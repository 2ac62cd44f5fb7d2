"""Finds the monsters in JSON, and gives each to the reader of its format."""

import json
import re
from contextlib import suppress
from typing import Any

import msgspec

from wyrdlog.games.fifth.stat_blocks import improved_initiative, open_databases
from wyrdlog.games.fifth.stat_blocks.block import StatBlock, unusable

DEEPEST = 3
"""How far down in a file its monsters may lie."""


def is_in(text: str) -> bool:
    """Whether text has the keys of a monster, whether or not it is sound JSON."""
    keys = set(re.findall(r'[{,]\s*+\\?"(\w++)\\?"\s*+:', text))
    return {"hit_points", "armor_class"} <= keys or {"HP", "AC", "Abilities"} <= keys


def records(content: Any, depth: int = DEEPEST) -> list[Any]:
    """One monster, a list of them, or whatever lists and monsters an object holds."""
    if isinstance(content, str) and content.startswith("{"):  # Improved Initiative's backup holds JSON as text
        with suppress(ValueError, RecursionError):
            content = json.loads(content)
    if isinstance(content, list):
        members = [each.get("fields", each) if isinstance(each, dict) else each for each in content]
        return members if depth == DEEPEST or any(map(_is_a_monster, members)) else []
    if _is_a_monster(content):
        return [content]
    if not isinstance(content, dict) or not depth:
        return []
    inner = (value for key, value in content.items() if not improved_initiative.NO_MONSTERS.search(key))
    return [record for value in inner for record in records(value, depth - 1)]


def _is_a_monster(record: object) -> bool:
    return isinstance(record, dict) and not record.keys().isdisjoint(("hit_points", "armor_class", "HP", "AC"))


def name_of(record: Any) -> str:
    name = record.get("name", record.get("Name")) if isinstance(record, dict) else ""
    return name if isinstance(name, str) else ""


def read(record: dict[str, Any]) -> StatBlock:
    reader = improved_initiative.read if "Name" in record else open_databases.read
    try:
        return reader(_without_blanks(record))
    except msgspec.ValidationError as error:
        raise unusable(str(error).replace("$.", "")) from None
    except UnicodeEncodeError:
        raise unusable("It has half of a character where a number should be") from None


def _without_blanks(value: Any, depth: int = DEEPEST) -> Any:
    """These formats write null or empty text for what a monster lacks, in place of any type."""
    if depth and isinstance(value, dict):
        return {key: _without_blanks(each, depth - 1) for key, each in value.items() if each not in (None, "")}
    if depth and isinstance(value, list):
        return [_without_blanks(each, depth - 1) for each in value if each not in (None, "")]
    return value
