"""What each weapon adds to hit, and its damage."""

from collections.abc import Iterator

from wyrdlog.games.fifth.characters.beyond.numbers import WORDS
from wyrdlog.games.fifth.characters.beyond.record import Custom, Record, value_of
from wyrdlog.games.fifth.characters.hero import Damage, Weapon
from wyrdlog.games.fifth.characters.loose import Loose, slug

RANGED = 2
CATEGORIES = {1: "simple-weapons", 2: "martial-weapons", 3: "firearms"}


def read(record: Record) -> None:
    hero, top = record.hero, record.top
    for item in top["inventory"]:
        if item["definition.filterType"].raw == "Weapon" and item["definition.damage"]:
            hero.weapons.append(_weapon(record, item))
    hero.weapons.append(_unarmed_strike(record))
    others = [one for group in top["actions"] for one in group if one["attackTypeRange"] and one["dice"]]
    others += [one for one in top["customActions"] if one["diceCount"]]
    hero.note("Attacks to `learn` by hand", *(one["name"].text for one in others if not one["isMartialArts"]))


def _martial_arts_die(record: Record) -> int:
    """Its sides, or 0 if they have none."""
    own = (feature for feature, _ in record.features if feature["definition.name"].raw == "Martial Arts")
    return max((feature["levelScale.dice.diceValue"].number for feature in own), default=0)


def _dice(count: int, sides: int) -> tuple[str, ...]:
    return (f"{count}d{sides}",) if count and sides else ()


def _abilities(record: Record, item: Loose, properties: set[str], is_a_monks: bool) -> Iterator[str]:
    """Each ability that they may attack with."""
    yield "dex" if item["definition.attackType"].number == RANGED else "str"
    if "finesse" in properties or is_a_monks:
        yield from ("str", "dex")
    id = item["id"].raw
    is_a_pact_weapon = record.custom(Custom.PACT_WEAPON, id) and record.matching(
        "replace-weapon-ability", "charisma-score"
    )
    if record.custom(Custom.HEX_WEAPON, id) or is_a_pact_weapon:
        yield "cha"
    if item["definition.magic"]:
        yield from (one for one, word in WORDS.items() if record.matching("bonus", f"magic-item-attack-with-{word}"))


def _weapon(record: Record, item: Loose) -> Weapon:
    id, weapon = item["id"].raw, item["definition"]
    properties = {slug(one["name"].text) for one in weapon["properties"]}
    is_ranged = weapon["attackType"].number == RANGED
    monks_die = _martial_arts_die(record) if weapon["isMonkWeapon"] else 0
    ability = max(map(record.hero.modifier, _abilities(record, item, properties, bool(monks_die))))
    reach, hands = "ranged" if is_ranged else "melee", "two-handed" if "two-handed" in properties else "one-handed"
    kinds = ("weapon-attacks", f"{reach}-attacks", f"{reach}-weapon-attacks", f"{hands}-{reach}-attacks")
    granted = [one for one in record.granted_by(item) if not one["restriction"].text]
    magic = sum(value_of(one) for one in granted if (one["type"].raw, one["subType"].raw) == ("bonus", "magic"))

    trained_in = (CATEGORIES.get(weapon["categoryId"].number, ""), slug(weapon["type"].text or weapon["name"].text))
    is_proficient = record.matching("proficiency", *trained_in) or record.custom(Custom.PACT_WEAPON, id)
    to_hit = record.custom(Custom.TO_HIT, id).maybe_number
    if to_hit is None:
        to_hit = ability + magic + record.bonus(*kinds) + record.custom(Custom.TO_HIT_BONUS, id).number
        to_hit += record.proficiency if is_proficient else 0

    count, sides = weapon["damage.diceCount"].number, weapon["damage.diceValue"].number
    bonus = ability + magic + weapon["damage.fixedValue"].number + record.custom(Custom.DAMAGE_BONUS, id).number
    always = record.always("damage", *kinds[:-1])
    bonus += sum(map(value_of, (*always, *record.matching("damage", kinds[-1]))))  # Dueling may state its restriction
    damage = [
        Damage(_dice(count, max(sides, monks_die) if count == 1 else sides), bonus, slug(weapon["damageType"].text))
    ]
    for extra in (one for one in granted if one["type"].raw == "damage"):
        die = extra["dice"] or extra["die"]
        dice = _dice(die["diceCount"].number, die["diceValue"].number)
        damage.append(Damage(dice, die["fixedValue"].number if dice else value_of(extra), extra["subType"].text))
    return Weapon(record.name_of(item), to_hit, tuple(damage), is_ranged, bool(weapon["magic"]), bool(item["equipped"]))


def _unarmed_strike(record: Record) -> Weapon:
    hero, monks_die = record.hero, _martial_arts_die(record)
    ability = max(hero.modifier("str"), hero.modifier("dex")) if monks_die else hero.modifier("str")
    sides = max([monks_die, *(one["dice.diceValue"].number for one in record.matching("set", "unarmed-damage-die"))])
    bonus = ability + sum(map(value_of, record.always("damage", "unarmed-attacks"))) + (not sides)
    return Weapon(
        "Unarmed Strike",
        ability + record.proficiency + record.bonus("unarmed-attacks"),
        (Damage(_dice(1, sides), bonus, "bludgeoning"),),
        is_magical="Ki-Empowered Strikes" in record.feature_names,
        is_equipped=bool(monks_die),
    )
