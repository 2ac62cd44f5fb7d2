"""JSON that other tools wrote, in which any value may be missing or of the wrong type."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

Object = dict[str, Any]


def load(text: str | bytes) -> Any:
    """Parses JSON. It raises ValueError and nothing else."""
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def an_object(value: object) -> Object:
    """The value if it is an object, or the JSON text of one. Otherwise an empty object."""
    try:
        value = load(value) if isinstance(value, str) else value
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def a_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def a_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def pluck(objects: object, key: str) -> list[Any]:
    """The value under one key in each object of a list."""
    return [an_object(each).get(key) for each in a_list(objects)]


def within(root: Object, keys: Sequence[str]) -> Iterator[Object]:
    """`root`, and then in order every object that lies under these keys, however deep."""
    pending: list[object] = [root]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            yield value
            pending += (value.get(key) for key in reversed(keys))


def keys_near_the_start(path: Path, characters: int) -> set[str]:
    """The keys in a file's first characters, at any depth, whether or not it is sound JSON."""
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
        return set(re.findall(r'[{,]\s*"(\w+)"\s*:', file.read(characters)))
    return set()
