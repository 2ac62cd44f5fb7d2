"""What changed on a sheet, key by key, as `--json` and `log --field` give it."""

from collections.abc import Iterable
from typing import Any

from wyrdlog.app.text.differences import differing
from wyrdlog.projections.state import State
from wyrdlog.wording import listed

Changes = dict[str, tuple[Any, Any]]


def of_sheets(before: State, after: State) -> dict[str, Changes]:
    """The facts that differ between two states, as (old, new), for each character by name."""
    found: dict[str, Changes] = {}
    for id in differing(before, after):
        was, now = before.characters.get(id), after.characters.get(id)
        if was and now:
            if before.rules == after.rules and was.frozen() == now.frozen():
                continue
            old, new = was.facts(before.rules), now.facts(after.rules)
            if facts := of_facts(old | new, old, new):
                found[now.name] = facts
        elif who := now or was:
            found[who.name] = {"in_play": (was is not None, now is not None)}
    return found


def of_facts(keys: Iterable[str], old: dict[str, Any], new: dict[str, Any]) -> Changes:
    return {key: (old.get(key), new.get(key)) for key in keys if old.get(key) != new.get(key)}


def text(key: str, was: Any, now: Any) -> str:
    """One change, as in `max hp 9 -> 12`, for `log --field`. `differences.py` has the words to read aloud."""
    return f"{key.replace('_', ' ')} {_value(was)} -> {_value(now)}"


def _value(value: Any) -> str:
    if isinstance(value, dict):
        if "severity" in value:
            return f"{value['text']}*" if value["recovering"] else str(value["text"])
        return " ".join(f"{key} {part}" for key, part in value.items()) or "none"
    if isinstance(value, list):
        return listed(map(_value, value)) or "none"
    return "yes" if value is True else "no" if value is False else "none" if value is None else str(value)
