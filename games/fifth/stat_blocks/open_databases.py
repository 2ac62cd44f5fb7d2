"""A monster in the JSON of 5e-bits or Open5e. The two grew from one file, and their old and new shapes overlap."""

import json
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from wyrdlog.gamekit import ActionKind, plain
from wyrdlog.games.fifth.events import ABILITY_NAMES
from wyrdlog.games.fifth.sheet import PHYSICAL, SKILLS
from wyrdlog.games.fifth.stat_blocks import text_fields
from wyrdlog.games.fifth.stat_blocks.block import OTHER_PARTS, StatBlock
from wyrdlog.games.fifth.stat_blocks.open_actions import Entry, Named, name_in

Listing = str | list[str | Named]


class Armour(Struct):
    value: int
    type: str = ""
    desc: str = ""


class Proficiency(Struct):
    value: int
    name: str = ""
    proficiency: Named | None = None


class Scores(Struct):
    strength: int
    dexterity: int
    constitution: int
    intelligence: int
    wisdom: int
    charisma: int


class Monster(Struct):
    name: str
    hit_points: int
    armor_class: int | str | Armour | list[Armour]
    armor_desc: str = ""
    hit_dice: str = ""
    initiative_bonus: int | None = None
    challenge_rating: str | float = ""
    proficiencies: list[Proficiency] = []
    saving_throws: dict[str, int] | str = ""
    skills: dict[str, int] | str = ""
    damage_resistances: Listing = ""
    damage_immunities: Listing = ""
    damage_vulnerabilities: Listing = ""
    condition_immunities: Listing = ""
    nonmagical_attack_resistance: bool = False
    nonmagical_attack_immunity: bool = False
    special_abilities: list[Entry] = []
    actions: list[Entry] = []
    bonus_actions: list[Entry] = []
    reactions: list[Entry] = []
    legendary_actions: list[Entry] = []
    legendary_desc: str = ""


NEWER_KEYS = {
    "traits": "special_abilities",
    "skill_bonuses": "skills",
    "armor_detail": "armor_desc",
    "challenge_rating_text": "challenge_rating",
}


def read(record: dict[str, Any]) -> StatBlock:
    record = _flattened(record)
    monster, scores = msgspec.convert(record, Monster, strict=False), msgspec.convert(record, Scores, strict=False)
    saves, skills = _trained(monster)
    entries: dict[ActionKind, list[Entry]] = {
        "trait": monster.special_abilities,
        "action": monster.actions,
        "bonus": monster.bonus_actions,
        "reaction": monster.reactions,
        "legendary": monster.legendary_actions,
    }
    return StatBlock(
        name=monster.name,
        armour=_armour(monster),
        hit_points=monster.hit_points,
        hit_dice=monster.hit_dice,
        scores={ability: getattr(scores, name.lower()) for ability, name in ABILITY_NAMES.items()},
        initiative=monster.initiative_bonus,
        challenge=str(monster.challenge_rating),
        saves=_loose_bonuses(record, {f"{name.lower()}_save": name for name in ABILITY_NAMES.values()})
        | _bonuses(monster.saving_throws)
        | saves,
        skills=_loose_bonuses(record, {skill.replace("-", "_"): skill for skill in SKILLS})
        | _bonuses(monster.skills)
        | skills,
        resistances=_defences(monster.damage_resistances, monster.nonmagical_attack_resistance),
        immunities=_defences(monster.damage_immunities, monster.nonmagical_attack_immunity)
        + f"; {_defences(monster.condition_immunities)}",
        vulnerabilities=_defences(monster.damage_vulnerabilities),
        passages=[
            entry.as_a_passage(kind) for kind, listed in entries.items() for entry in sorted(listed, key=Entry.place)
        ],
        legendary_rules=monster.legendary_desc,
        unused=[(OTHER_PARTS, key.replace("_", " ")) for key in ("lair_actions", "mythic_actions") if record.get(key)],
    )


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """A record with the keys of Open5e's second version, and of its data files, put where the first has them."""
    flat = dict(record)
    for group in ("ability_scores", "resistances_and_immunities"):
        if isinstance(record.get(group), dict):
            flat |= record[group]
    for key, value in list(flat.items()):
        if key.endswith("_json") and isinstance(value, str):
            with suppress(ValueError, RecursionError):
                flat[key.removesuffix("_json")] = json.loads(value) or []
        elif key.endswith("_display") or key in NEWER_KEYS:
            flat[NEWER_KEYS.get(key, key.removesuffix("_display"))] = value
    return {key: value for key, value in flat.items() if value != []}


def _armour(monster: Monster) -> str:
    armour = [monster.armor_class] if isinstance(monster.armor_class, Armour) else monster.armor_class
    if isinstance(armour, list):
        return ", ".join(f"{each.value} ({each.type} {each.desc})" for each in armour)
    return f"{armour} ({monster.armor_desc})"


def _loose_bonuses(record: dict[str, Any], names: dict[str, str]) -> dict[str, int]:
    """Bonuses that have keys of their own, such as `wisdom_save` and `stealth`."""
    found = {name: record[key] for key, name in names.items() if key in record}
    return msgspec.convert(found, dict[str, int], strict=False)


def _bonuses(listed: dict[str, int] | str) -> dict[str, int]:
    return text_fields.bonuses(listed) if isinstance(listed, str) else listed


def _trained(monster: Monster) -> tuple[dict[str, int], dict[str, int]]:
    """The saves and the skills among its proficiencies."""
    saves: dict[str, int] = {}
    skills: dict[str, int] = {}
    for each in monster.proficiencies:
        kind, _, name = plain(name_in(each.proficiency or each.name)).rpartition(": ")
        (saves if kind == "saving throw" else skills)[name] = each.value
    return saves, skills


def _defences(listing: Listing, is_against_the_nonmagical: bool = False) -> str:
    text = listing if isinstance(listing, str) else "; ".join(map(name_in, listing))
    if not is_against_the_nonmagical or "nonmagical" in text.lower():
        return text
    others = [each for each in plain(text).replace(",", ";").split("; ") if each not in PHYSICAL]
    return "; ".join([*others, f"{', '.join(PHYSICAL)} from nonmagical attacks"])
