"""Reads a monster in the JSON of the 5e-bits database, which holds those of the System Reference Document."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from wyrdlog.gamekit import LARGEST_NUMBER, Foe, NoteUnused, Refusal, SavedAttack, notation, plain
from wyrdlog.games.fifth.damage_rolls import pieces_of
from wyrdlog.games.fifth.events import ABILITY_NAMES
from wyrdlog.games.fifth.numbers import HIGHEST
from wyrdlog.games.fifth.sheet import DAMAGE_TYPES, SAVES, Defence

Score = Annotated[int, Meta(ge=1, le=HIGHEST)]
Bonus = Annotated[int, Meta(ge=-HIGHEST, le=HIGHEST)]
Phrase = Annotated[str, Meta(max_length=200)]


class Named(Struct):
    name: Phrase


class Armour(Struct):
    value: Annotated[int, Meta(ge=0, le=HIGHEST)]


class Proficiency(Struct):
    value: Bonus
    proficiency: Named


class Options(Struct):
    options: Annotated[list["Damage"], Meta(min_length=1)]


class Damage(Struct):
    damage_dice: Phrase = ""
    damage_type: Named | None = None
    dc: Any = None
    choice: Options | None = msgspec.field(default=None, name="from")


class Action(Struct):
    name: str
    desc: str = ""
    attack_bonus: Bonus | None = None
    damage: list[Damage] = []


class Monster(Struct):
    name: str
    hit_points: Annotated[int, Meta(ge=1, le=LARGEST_NUMBER)]
    armor_class: Annotated[list[Armour], Meta(min_length=1)] | Score
    strength: Score
    dexterity: Score
    constitution: Score
    intelligence: Score
    wisdom: Score
    charisma: Score
    hit_dice: str = ""
    proficiencies: list[Proficiency] = []
    damage_resistances: list[Phrase] = []
    damage_immunities: list[Phrase] = []
    damage_vulnerabilities: list[Phrase] = []
    condition_immunities: list[Named] = []
    actions: list[Action] = []
    special_abilities: list[Any] = []
    reactions: list[Any] = []
    legendary_actions: list[Any] = []


def read(record: Any, game: str, unused: NoteUnused) -> Foe:
    try:
        monster = msgspec.convert(record, Monster, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(str(error).replace("$.", ""), "Put that right, and import it again.") from None
    for what in ("special_abilities", "reactions", "legendary_actions"):
        if getattr(monster, what):
            unused(f"lists of {what.replace('_', ' ')}", monster.name)
    numbers = dict([*_numbers(monster, unused), *((defence.key, 1) for defence in _defences(monster, unused))])
    attacks = [attack for action in monster.actions if (attack := _attack(action, monster.name, unused))]
    return Foe(monster.name, game, numbers, tuple(attacks), minion=True)


def _numbers(monster: Monster, unused: NoteUnused) -> Iterator[tuple[str, int]]:
    armours = [Armour(monster.armor_class)] if isinstance(monster.armor_class, int) else monster.armor_class
    if armours[1:]:
        unused("armour classes after the first", monster.name)
    yield from (("max_hp", monster.hit_points), ("ac", armours[0].value))
    yield from ((ability, getattr(monster, name.lower())) for ability, name in ABILITY_NAMES.items())
    if dice := re.match(r"([1-9][0-9]?)d([1-9][0-9]?)\b", monster.hit_dice):
        yield from (("level", int(dice[1])), ("hit_die", int(dice[2])))
    for trained in monster.proficiencies:
        save = plain(trained.proficiency.name).removeprefix("saving throw: ") + "_save"
        if save in SAVES:
            yield save, trained.value
        else:
            unused("skills", f"{monster.name}, {trained.proficiency.name.removeprefix('Skill: ')}")


def _defences(monster: Monster, unused: NoteUnused) -> Iterator[Defence]:
    """A monster's defences. `piercing and slashing from nonmagical weapons` is two, each with the same `when`."""
    phrases = {
        "resist": monster.damage_resistances,
        "immune": [*monster.damage_immunities, *(condition.name for condition in monster.condition_immunities)],
        "vulnerable": monster.damage_vulnerabilities,
    }
    for kind, phrase in ((key, text) for key, texts in phrases.items() for text in texts):
        listing, mark, when = plain(re.sub("[-_]", " ", phrase)).partition(" from ")
        named = re.split(",? and |, ", re.sub("^damage$", "all", listing))
        defences = [Defence.named(f"{kind} {against}{mark}{when}") for against in named]
        if not all(defences):
            unused("defences that are not understood", f"{monster.name}, {phrase}")
        elif any(defence and defence.when for defence in defences):
            unused("defences that hold only sometimes, and so are shown and not applied", f"{monster.name}, {phrase}")
        yield from filter(None, defences)


def _attack(action: Action, monster: str, unused: NoteUnused) -> SavedAttack | None:
    where, text = f"{monster}, {action.name}", plain(action.desc)
    if action.attack_bonus is None or not action.damage:
        unused("actions with no attack roll or no damage", where)
        return None
    parts = [part.choice.options[0] if part.choice else part for part in action.damage]
    if any(part.choice for part in action.damage):
        unused("choices of damage after the first", where)
    # A later part that the text does not add with "plus" comes from a failed save, a disease or the like.
    sure = [parts[0], *(part for part in parts[1:] if not part.dc and (" plus " in text or not text))]
    if len(sure) < len(parts) or re.search(r"\bdc \d", text):
        unused("saves and other effects that follow a hit", where)
    dice = [part.damage_dice.replace(" ", "") for part in sure]
    types = [plain(part.damage_type.name) if part.damage_type else "" for part in sure]
    options = ["--bonus", str(action.attack_bonus)]
    if len(sure) > 1:
        damage = "+".join(f"{amount}[{kind}]" for amount, kind in zip(dice, types, strict=True))
    else:
        damage = dice[0]
        options += ["--type", types[0]] if types[0] else []
    if not _is_sound(damage) or types[0] not in ("", *DAMAGE_TYPES):
        unused("attacks whose damage cannot be read", where)
        return None
    if text.startswith("ranged"):
        options.append("--ranged")
    return SavedAttack(action.name, damage, tuple(options))


def _is_sound(damage: str) -> bool:
    try:
        notation.parse(damage)
        pieces_of(damage, "")
    except Refusal:
        return False
    return not damage.startswith("-")
