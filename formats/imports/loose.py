"""JSON that other tools wrote, in which any value may be missing or of the wrong type."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

Object = dict[str, Any]


def load(text: str | bytes) -> Any:
    """Raises ValueError and nothing else."""
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def an_object(value: object) -> Object:
    """An object, even one that was stored as JSON text; otherwise an empty one."""
    try:
        value = load(value) if isinstance(value, str) else value
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def a_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def a_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def within(root: Object, keys: Sequence[str]) -> Iterator[Object]:
    """An object, and then in order every one that lies under these keys, however deep."""
    pending: list[object] = [root]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            yield value
            pending += (value.get(key) for key in reversed(keys))
