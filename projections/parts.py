"""The parts of a sheet, which a hold keeps one by one: each count, each item, and the body, which is all the rest."""

from collections.abc import Collection

from wyrdlog.projections.character import Character
from wyrdlog.projections.names import plain

BODY = "body"
NEVER_HELD = frozenset({"name", "player", "npc", "minion", "succeeds"})
"""The fields that say who a character is. Each is a part too, but a correction to one always goes through."""


def _count(thing: str) -> str:
    return f"count {thing}"


def _item(name: str) -> str:
    return f"item {plain(name)}"


def _parts_of(who: Character | None) -> dict[str, object]:
    if who is None:
        return {}
    body = [
        [*value.items()] if isinstance(value, dict) else value
        for field, value in vars(who).items()
        if field not in NEVER_HELD and field not in ("counts", "items")
    ]
    return {
        BODY: body,
        **{field: getattr(who, field) for field in NEVER_HELD},
        **{_count(thing): count for thing, count in who.counts.items()},
        **{_item(item.name): (id, item) for id, item in who.items.items()},
    }


def differing_parts(one: Character | None, other: Character | None) -> set[str]:
    """The parts in which two sheets differ. None, for someone who is not in play, has no parts."""
    if one is other:
        return set()
    ours, theirs = _parts_of(one), _parts_of(other)
    return {part for part in ours | theirs if ours.get(part) != theirs.get(part)}


def with_parts(who: Character | None, played: Character | None, parts: Collection[str]) -> Character | None:
    """A sheet with some parts taken from the one that was played. Being in play goes with the body."""
    if who is None or played is None:
        return played if BODY in parts else who

    def sheet_with(part: str) -> Character:
        return played if part in parts else who

    mixed = sheet_with(BODY).copy()
    for field in NEVER_HELD:
        setattr(mixed, field, getattr(sheet_with(field), field))
    counts = {thing: sheet_with(_count(thing)).counts.get(thing) for thing in played.counts | who.counts}
    items = {id: sheet_with(_item(item.name)).items.get(id) for id, item in (played.items | who.items).items()}
    mixed.counts = {thing: count for thing, count in counts.items() if count}
    mixed.items = {id: item for id, item in items.items() if item}
    return mixed


def in_words(part: str) -> str:
    """A part as it follows a name in a sentence: the `gold` of "Mira's gold"."""
    return part.partition(" ")[2] or (part if part in ("name", "player", "death") else "sheet")
