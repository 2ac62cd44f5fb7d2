"""A creature in the JSON of Improved Initiative."""

import re
from typing import Any

import msgspec
from msgspec import Struct

from wyrdlog.gamekit import ActionKind
from wyrdlog.games.fifth.sheet import modifier
from wyrdlog.games.fifth.stat_blocks.block import OTHER_PARTS, Passage, StatBlock, unusable

NO_MONSTERS = re.compile("Encounter|PersistentCharacters|PlayerCharacters")
"""The keys of a backup that hold players' characters, or copies of creatures that are in a fight."""


class Figure(Struct, rename="pascal"):
    value: int
    notes: str = ""


class Bonus(Struct, rename="pascal"):
    name: str
    modifier: int = 0


class Power(Struct, rename="pascal"):
    name: str = ""
    content: str = ""
    usage: str = ""


class Creature(Struct, rename="pascal"):
    name: str
    hit_points: Figure = msgspec.field(name="HP")
    armour: Figure = msgspec.field(name="AC")
    abilities: dict[str, int]
    initiative_modifier: int = 0
    """What it adds to its Dexterity modifier."""
    challenge: str | float = ""
    player: str = ""
    saves: list[Bonus] = []
    skills: list[Bonus] = []
    damage_resistances: list[str] = []
    damage_immunities: list[str] = []
    damage_vulnerabilities: list[str] = []
    condition_immunities: list[str] = []
    traits: list[Power] = []
    actions: list[Power] = []
    bonus_actions: list[Power] = []
    reactions: list[Power] = []
    legendary_actions: list[Power] = []
    mythic_actions: list[Power] = []


def read(record: dict[str, Any]) -> StatBlock:
    creature = msgspec.convert(record, Creature, strict=False)
    if creature.player == "player":
        raise unusable("It is a player's character")
    scores = {name.lower(): score for name, score in creature.abilities.items()}
    extra = creature.initiative_modifier
    powers: dict[ActionKind, list[Power]] = {
        "trait": creature.traits,
        "action": creature.actions,
        "bonus": creature.bonus_actions,
        "reaction": creature.reactions,
        "legendary": creature.legendary_actions,
    }
    return StatBlock(
        name=creature.name,
        armour=f"{creature.armour.value} {creature.armour.notes}",
        hit_points=creature.hit_points.value,
        hit_dice=creature.hit_points.notes,
        scores=scores,
        initiative=modifier(scores.get("dex", 10)) + extra if extra else None,
        challenge=str(creature.challenge),
        saves={bonus.name: bonus.modifier for bonus in creature.saves},
        skills={bonus.name: bonus.modifier for bonus in creature.skills},
        resistances="; ".join(creature.damage_resistances),
        immunities="; ".join([*creature.damage_immunities, *creature.condition_immunities]),
        vulnerabilities="; ".join(creature.damage_vulnerabilities),
        passages=[
            Passage(kind, f"{power.name} ({power.usage.strip('()')})", power.content)
            for kind, listed in powers.items()
            for power in listed
        ],
        unused=[(OTHER_PARTS, "mythic actions")] if creature.mythic_actions else [],
    )
