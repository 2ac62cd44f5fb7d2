"""Armour class and defences."""

from wyrdlog.games.fifth.characters.foundry.actor import Actor
from wyrdlog.games.fifth.characters.foundry.items import Item
from wyrdlog.games.fifth.characters.hero import CLASSES
from wyrdlog.games.fifth.characters.loose import Loose
from wyrdlog.games.fifth.sheet import PHYSICAL

UNARMOURED = {
    "mage": (13, ""),
    "draconic": (13, ""),
    "unarmoredMonk": (10, "wis"),
    "unarmoredBarb": (10, "con"),
    "unarmoredBard": (10, "cha"),
}
"""For each `calc`, its base and the ability that it adds beside Dexterity."""
KINDS = {"dr": "resist", "di": "immune", "dv": "vulnerable", "ci": "immune"}


def read(actor: Actor) -> None:
    actor.hero.numbers["ac"] = _armour_class(actor, actor.system["attributes.ac"])
    for key, kind in KINDS.items():
        _defences(actor, kind, actor.system["traits"][key])


def _armour_class(actor: Actor, ac: Loose) -> int:
    calc = ac["calc"].text
    if stored := actor.number(ac["flat"] if calc == "flat" else Loose(None) if calc else ac["value"]):
        return stored
    worn = [item for item in actor.items if item.armour_kind and item.system["equipped"]]
    suits, shields = ([item for item in worn if (item.armour_kind == "shield") == is_one] for is_one in (False, True))
    if len(suits) > 1 or len(shields) > 1:
        actor.hero.guess("several suits of armour or shields are equipped, and AC counts the first")
    shield = _armour_of(actor, shields[0]) if shields else 0
    bonus = actor.number(ac["bonus"])
    return max(actor.number(ac["min"]), _base(actor, ac, suits[0] if suits else None) + shield + bonus)


def _armour_of(actor: Actor, item: Item) -> int:
    magic = 0 if item.lacks_attunement else actor.number(item.system["armor.magicalBonus"])
    return actor.number(item.system["armor.value"]) + magic


def _base(actor: Actor, ac: Loose, suit: Item | None) -> int:
    hero, calc = actor.hero, ac["calc"].text
    armour, dexterity = 10, hero.modifier("dex")
    if calc in UNARMOURED:
        base, ability = UNARMOURED[calc]
        if calc == "mage":
            hero.guess("AC counts Mage Armor, as the file does")
        return base + dexterity + hero.modifier(ability)
    if suit:
        armour, limit = _armour_of(actor, suit), actor.exactly(suit.system["armor.dex"])
        dexterity = 0 if suit.armour_kind == "heavy" else dexterity if limit is None else min(dexterity, int(limit))
    known = {"attributes.ac.armor": armour, "attributes.ac.dex": dexterity, "attributes.ac.base": armour}
    if calc in ("natural", "custom") and (own := actor.number(ac["flat" if calc == "natural" else "formula"], known)):
        return own
    if calc not in ("default", ""):
        hero.guess(f"AC is unsure, since its `{calc}` calculation cannot be read, and so it goes by their armour")
    elif not suit and _may_need_no_armour(actor):
        hero.guess("AC is unsure, since they wear no armour and the file has no other way to work it out")
    return armour + dexterity


def _may_need_no_armour(actor: Actor) -> bool:
    return any(one.key in ("barbarian", "monk") or one.key not in CLASSES for one in actor.hero.classes)


def _defences(actor: Actor, kind: str, trait: Loose) -> None:
    """`physical` was the three nonmagical types, before there were `bypasses`."""
    hero, is_bypassed = actor.hero, any(one.raw == "mgc" for one in trait["bypasses"])
    for against in (one.text for one in trait["value"]):
        if against == "physical" or (against in PHYSICAL and is_bypassed):
            for type in PHYSICAL if against == "physical" else [against]:
                hero.defend(kind, type, "from nonmagical attacks")
        elif against not in ("", "custom"):
            hero.defend(kind, against)
    for against in filter(None, map(str.strip, trait["custom"].text.split(";"))):
        hero.note("Defences left to the table", f"{kind} {against}")
