"""Armour class, defences and conditions."""

from wyrdlog.games.fifth.characters.beyond.record import ABILITY_BY_ID, Custom, Record, value_of
from wyrdlog.games.fifth.characters.loose import Loose
from wyrdlog.games.fifth.sheet import CONDITIONS, PHYSICAL

LIGHT, MEDIUM, HEAVY, SHIELD = 1, 2, 3, 4
MEDIUM_DEXTERITY = 2
KINDS = {"resistance": "resist", "immunity": "immune", "vulnerability": "vulnerable"}
CONDITION_BY_ID = dict(enumerate(CONDITIONS, 1))
_TYPES = (*PHYSICAL, "lightning", "thunder", "poison", "cold", "radiant", "fire", "necrotic", "acid", "psychic")
DEFENCE_BY_ID = {
    **{16 * row + id: (kind, type) for row, kind in enumerate(KINDS.values()) for id, type in enumerate(_TYPES, 1)},
    **{id: (kind, "force") for id, kind in enumerate(KINDS.values(), 47)},
}
AGAINST_A_CONDITION = 1


def read(record: Record) -> None:
    hero = record.hero
    hero.numbers["ac"] = record.custom(Custom.AC).number or _armour_class(record)
    _defences(record)
    for condition in record.top["conditions"]:
        name, level = CONDITION_BY_ID.get(condition["id"].number, "a condition"), condition["level"].number
        hero.leave_out(f"{name} {level}" if level else name)


def kind_of(item: Loose) -> int:
    """Which kind of armour an item is, or 0."""
    return item["definition.armorTypeId"].number if item["definition.armorClass"] else 0


def _armour_class(record: Record) -> int:
    suits = [item for item in record.equipped if kind_of(item) in (LIGHT, MEDIUM, HEAVY)]
    shields = [item for item in record.equipped if kind_of(item) == SHIELD]
    if len(suits) > 1 or len(shields) > 1:
        record.hero.guess("several suits of armour or shields are equipped, and AC counts the best")
    bases = [_natural(record, bool(shields))] if not suits or record.always("ignore", "unarmored-while-armored") else []
    bases += [_in_armour(record, suit) for suit in suits]
    shield = max((item["definition.armorClass"].number + _magic(record, item) for item in shields), default=0)
    others = record.bonus("armor-class") - sum(_magic(record, item) for item in (*suits, *shields))
    if any(record.custom(Custom.OFF_HAND, item["id"].raw) for item in record.equipped):
        others += record.bonus("dual-wield-armor-class")
    others += record.custom(Custom.AC_MAGIC).number + record.custom(Custom.AC_MISC).number
    for bonus in record.matching("bonus", "armor-class"):
        if when := bonus["restriction"].text:
            record.hero.guess(f"AC leaves out {record.amount(bonus):+} ({when})")
    return (record.custom(Custom.BASE_ARMOUR).number or max(bases)) + shield + others


def _magic(record: Record, item: Loose) -> int:
    own = [one for one in record.granted_by(item) if (one["type"].raw, one["subType"].raw) == ("bonus", "armor-class")]
    return sum(record.amount(one) for one in own if not one["restriction"].text)


def _in_armour(record: Record, suit: Loose) -> int:
    dexterity = record.hero.modifier("dex")
    raised = record.always("set", "ac-max-dex-armored-modifier", "ac-max-dex-modifier")
    allowed = {LIGHT: dexterity, MEDIUM: min(dexterity, max([MEDIUM_DEXTERITY, *map(value_of, raised)])), HEAVY: 0}
    bonus = _magic(record, suit) + record.bonus("armored-armor-class")
    return suit["definition.armorClass"].number + allowed[kind_of(suit)] + bonus


def _natural(record: Record, has_a_shield: bool) -> int:
    """The best of their ways to go without armour. A monk's does not work with a shield, nor do bracers."""
    dexterity = record.hero.modifier("dex")
    limits = [*map(value_of, record.always("set", "ac-max-dex-unarmored-modifier", "ac-max-dex-modifier"))]
    kept = 0 if record.matching("ignore", "unarmored-dex-ac-bonus") else min([dexterity, *limits])
    ways = [10 + dexterity, *map(value_of, record.matching("set", "minimum-base-armor"))]
    for way in record.matching("set", "unarmored-armor-class"):
        if not (has_a_shield and ABILITY_BY_ID.get(way["statId"].number) == "wis"):
            ways.append(10 + kept + record.amount(way))
    bonuses = [] if has_a_shield else record.matching("bonus", "unarmored-armor-class")
    return max(ways) + sum(map(record.amount, bonuses))


def _defences(record: Record) -> None:
    hero = record.hero
    for modifier in record.modifiers:
        if kind := KINDS.get(modifier["type"].text):
            against, when = modifier["subType"].text, modifier["restriction"].text
            if when:
                hero.note("Defences left to the table", f"{kind} {against} ({when})")
            elif "nonmagical" in against and (types := [type for type in PHYSICAL if type in against]):
                for type in types:
                    hero.defend(kind, type, "from nonmagical attacks")
            else:
                hero.defend(kind, against.removesuffix("-damage"))
    for own in record.top["customDefenseAdjustments"]:
        id = own["adjustmentId"].number
        if own["type"].number == AGAINST_A_CONDITION:
            hero.defend("immune", CONDITION_BY_ID.get(id, "a condition"))
        else:
            hero.defend(*DEFENCE_BY_ID.get(id, ("a custom", "defence")))
