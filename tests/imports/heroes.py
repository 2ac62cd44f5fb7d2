"""Small made-up characters, in the shapes that D&D Beyond and Foundry write."""

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
SCORES = (16, 16, 14, 10, 12, 15)

# D&D Beyond


def modifier(type, subtype, value=None, **more):
    return {"type": type, "subType": subtype, "value": value, "restriction": "", **more}


def own_class(name, level, die=10, features=(), casts=0, divisor=1, **more):
    """`features` are each a name, or a name and the level that brings it. A feature's name is its id too."""
    features = [(one, 1) if isinstance(one, str) else one for one in features]
    rules = {"multiClassSpellSlotDivisor": divisor, "multiClassSpellSlotRounding": 1}
    definition = {"name": name, "hitDice": die, "canCastSpells": bool(casts), "spellCastingAbilityId": casts or None}
    return {
        "level": level,
        "definition": definition | {"spellRules": rules},
        "classFeatures": [{"definition": {"id": one, "name": one, "requiredLevel": at}} for one, at in features],
        **more,
    }


def thing(name, quantity=1, equipped=False, attuned=False, grants=(), **definition):
    definition = {"id": name, "name": name, "grantedModifiers": list(grants), **definition}
    return {"id": name, "quantity": quantity, "equipped": equipped, "isAttuned": attuned, "definition": definition}


def armour(name, kind, ac, **more):
    return thing(name, equipped=True, filterType="Armor", armorTypeId=kind, armorClass=ac, **more)


def weapon(name, sides, ranged=False, properties=(), **more):
    return thing(
        name,
        filterType="Weapon",
        categoryId=2,
        attackType=1 + ranged,
        damage={"diceCount": 1, "diceValue": sides},
        damageType="Piercing" if ranged else "Slashing",
        properties=[{"name": one} for one in properties],
        **more,
    )


def spells(*names):
    return [{"spells": [{"definition": {"name": name, "level": 1}} for name in names]}]


def beyond(classes=None, modifiers=(), of_classes=(), **more):
    character = {
        "name": "Ada",
        "baseHitPoints": 22,
        "removedHitPoints": 0,
        "stats": [{"id": id, "value": score} for id, score in enumerate(SCORES, 1)],
        "classes": classes or [own_class("Fighter", 3)],
        "modifiers": {"feat": list(modifiers), "class": list(of_classes)},
    }
    return {"success": True, "message": "Character successfully received.", "data": character | more}


# Foundry


def item(name, kind, effects=(), **system):
    return {"_id": name, "name": name, "type": kind, "system": system, "effects": list(effects)}


def class_item(name, levels, die="d10", progression="none", ability="", **more):
    casting = {"progression": progression, "ability": ability}
    return item(name, "class", levels=levels, hitDice=die, spellcasting=casting, **more)


def effect(name, *changes, **more):
    changes = [{"key": key, "mode": mode, "value": value} for key, mode, value in changes]
    return {"name": name, "transfer": True, "changes": changes, **more}


def actor(*items, name="Bo Stone", ac=None, hp=None, effects=(), flags=None, **system):
    abilities = {
        key: {"value": score, "proficient": key == "str"} for key, score in zip(ABILITIES, SCORES, strict=True)
    }
    attributes = {"ac": ac or {"calc": "default", "flat": 3}, "hp": hp or {"value": 20, "max": 28}}
    classes = [] if any(one["type"] == "class" for one in items) else [class_item("Fighter", 3)]
    return {
        "_id": name,
        "name": name,
        "type": "character",
        "system": {"abilities": abilities, "attributes": attributes, **system},
        "items": [*classes, *items],
        "effects": list(effects),
        "flags": {"dnd5e": flags or {}},
        "prototypeToken": {},
    }


# One of each with something of everything


def rogue(level=3, gp=50, more_gear=(), potions=2, **more):
    second_wind = {"name": "Second Wind", "limitedUse": {"maxUses": 1, "resetType": 1}}
    classes = [
        own_class("Rogue", level, 8, ["Sneak Attack", ("Evasion", 7)], isStartingClass=True),
        own_class("Fighter", 1, 10, ["Second Wind"]),
        own_class("Wizard", level - 2, 6, casts=4),
    ]
    gear = [weapon("Rapier", 8, properties=["Finesse"], equipped=True), armour("Leather", 1, 11), thing("Rope")]
    return beyond(
        classes,
        [modifier("proficiency", "martial-weapons"), modifier("expertise", "stealth")],
        baseHitPoints=10 * level,
        inventory=[*gear, thing("Potion of Healing (Greater)", potions), *more_gear],
        currencies={"gp": gp},
        actions={"class": [second_wind]},
        classSpells=spells("Shield", "Tasha\u2019s Hideous Laughter", "Silvery Barbs"),
        **more,
    )


def barbarian():
    rages = {"identifier": "rages", "scale": {"1": {"value": 2}, "3": {"value": 3}, "6": {"value": 4}}}
    advancement = [
        {"type": "HitPoints", "value": {"1": "max", "2": "avg", "3": 4}},
        {"type": "ScaleValue", "configuration": rages},
    ]
    recovery = [{"period": "lr", "type": "recoverAll"}, {"period": "sr", "type": "formula", "formula": "1"}]
    fire = {"number": 1, "denomination": 6, "types": ["fire"]}
    attack = {"type": "attack", "attack": {"bonus": "1"}, "damage": {"includeBase": True, "parts": [fire]}}
    return actor(
        item("Barbarian", "class", levels=3, hd={"denomination": "d12", "spent": 1}, advancement=advancement),
        item(
            "Zorn", "feat", identifier="rage", uses={"max": "@scale.barbarian.rages", "spent": 1, "recovery": recovery}
        ),
        item("Tough", "feat", [effect("Tough", ("system.attributes.hp.bonuses.level", 2, "+2"))]),
        item(
            "Axe",
            "weapon",
            type={"value": "martialM"},
            equipped=True,
            magicalBonus=1,
            damage={"base": {"number": 1, "denomination": 12, "types": ["slashing"]}},
            activities={"a": attack},
        ),
        item("Shield", "equipment", type={"value": "shield"}, armor={"value": 2}, equipped=True),
        item("Segen / Bless", "spell", level=1, uses={"max": "1", "recovery": recovery[:1]}),
        ac={"calc": "unarmoredBarb"},
        hp={"value": 30, "max": None},
        traits={"weaponProf": {"value": ["mar"]}, "dr": {"value": ["cold", "slashing"], "bypasses": ["mgc"]}},
        currency={"gp": 7},
    )
