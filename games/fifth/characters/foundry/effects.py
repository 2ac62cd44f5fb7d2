"""Active effects. Each change is written into the data as a formula, which is worked out when it is read."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from wyrdlog.games.fifth.characters.foundry.items import Item
from wyrdlog.games.fifth.characters.loose import Loose

CUSTOM, MULTIPLY, ADD, DOWNGRADE, UPGRADE, OVERRIDE = range(6)
FORMULAS = {
    CUSTOM: "{} + {}",
    MULTIPLY: "({}) * ({})",
    ADD: "{} + {}",
    DOWNGRADE: "min({}, {})",
    UPGRADE: "max({}, {})",
}
WORDS = ("calc", "ability", "spellcasting")
"""The keys whose values are not formulas."""
DEEPEST_KEY = 8


def name_of(effect: Loose) -> str:
    return effect["name"].text or effect["label"].text


def is_passing(effect: Loose) -> bool:
    """Whether it is a condition, a spell or the like, and so no part of what they are."""
    is_timed = any(effect["duration"][unit] for unit in ("seconds", "rounds", "turns"))
    return is_timed or bool(effect["statuses"] or effect["flags.core.statusId"])


def in_force(top: Loose, items: Sequence[Item], copies_effects: bool) -> Iterator[Loose]:
    """The effects on an actor. Before dnd5e 3, an item's effects were copied to its owner, and only the copy counts."""
    by_id, copied = {item.id: item for item in items if item.id}, set()
    for effect in top["effects"]:
        origin = effect["origin"].text.rpartition(".")[2]
        copied.add((origin, name_of(effect)))
        if not effect["disabled"] and (origin not in by_id or by_id[origin].is_active):
            yield effect
    for item in () if copies_effects else items:
        for effect in item.top["effects"] if item.is_active else ():
            is_for_the_owner = effect["transfer"] and effect["type"].raw != "enchantment"
            if is_for_the_owner and not effect["disabled"] and (item.id, name_of(effect)) not in copied:
                yield effect


def enchantments_on(item: Item) -> Iterator[Loose]:
    """Those that something else has put on an item, as against those that it can give."""
    for effect in item.top["effects"]:
        origin = effect["origin"].text
        if effect["type"].raw == "enchantment" and origin and not origin.endswith(item.id) and not effect["disabled"]:
            yield effect


def apply(effects: Iterable[Loose], system: Loose, flags: Loose) -> None:
    changes = [change for effect in effects if not is_passing(effect) for change in effect["changes"]]
    for change in sorted(changes, key=lambda change: change["priority"].number or 10 * change["mode"].number):
        root, *keys = change["key"].text.split(".")
        if keys == ["attributes", "hp", "max"] and not system["attributes.hp.max"].is_given:
            keys = ["attributes", "hp", "bonuses", "overall"]
        target = {"system": system, "data": system, "flags": flags}.get(root, Loose(None)).raw
        for key in keys[:-1][:DEEPEST_KEY]:
            target = target.setdefault(key, {}) if isinstance(target, dict) else None
        if keys and isinstance(target, dict) and isinstance(value := change["value"].raw, str | int | float):
            target[keys[-1]] = _changed(target.get(keys[-1]), keys, change["mode"].number, str(value).strip())


def _changed(was: Any, keys: list[str], mode: int, value: str) -> object:
    if isinstance(was, list) or (keys[0] == "traits" and keys[-1] == "value"):
        kept = [one for one in was if f"-{one}" != value] if isinstance(was, list) and mode != OVERRIDE else []
        return kept if value.startswith("-") else [*kept, value]
    if mode not in FORMULAS or keys[-1] in WORDS or value in ("true", "false"):
        return value
    return FORMULAS[mode].format(was or 0, value or 0)
