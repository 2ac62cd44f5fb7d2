"""What each weapon adds to hit, and its damage. From dnd5e 4, an attack is one of the weapon's activities."""

from collections.abc import Iterator
from typing import NamedTuple

from wyrdlog.games.fifth.characters.foundry.actor import Actor
from wyrdlog.games.fifth.characters.foundry.items import Item
from wyrdlog.games.fifth.characters.hero import Damage, Weapon
from wyrdlog.games.fifth.characters.loose import Loose, slug

CATEGORIES = {"simpleM": "sim", "simpleR": "sim", "martialM": "mar", "martialR": "mar"}


class _Attack(NamedTuple):
    ability: str
    bonus: Loose
    is_flat: bool
    """Whether that bonus is all that they add."""
    is_ranged: bool
    damage: list[tuple[Loose, str]]
    """Each formula, with its type."""


def read(actor: Actor) -> None:
    for item in actor.of_type("weapon"):
        if attack := _activity(item) if item.system.has("activities") else _older_attack(item):
            actor.hero.weapons.append(_weapon(actor, item, attack))
        else:
            actor.hero.note("Weapons with no attack that can be read", item.name)


def is_part_of_them(item: Item) -> bool:
    return item.type == "weapon" and (_kind(item) == "natural" or "unarmed-strike" in map(slug, item.names))


def _kind(item: Item) -> str:
    return item.system["type.value"].text or item.system["weaponType"].text


def _older_attack(item: Item) -> _Attack | None:
    system = item.system
    pairs = ([*part, Loose(None), Loose(None)] for part in system["damage.parts"])
    damage = [(formula, type.text) for formula, type, *_ in pairs]
    bonus, action = system["attack.bonus"] or system["attackBonus"], system["actionType"].text
    if action not in ("mwak", "rwak", "msak", "rsak"):
        return None
    return _Attack(system["ability"].text, bonus, bool(system["attack.flat"]), action[0] == "r", damage)


def _activity(item: Item) -> _Attack | None:
    activity = next((one for one in item.system["activities"] if one["type"].raw == "attack"), None)
    if activity is None:
        return None
    attack, damage = activity["attack"], [*map(_formula, activity["damage.parts"])]
    base, type = _formula(item.system["damage.base"])
    if base.is_given and activity["damage.includeBase"].raw is not False:
        adds_the_modifier = "@mod" not in base.text and ("d" in base.text or "@scale" in base.text)
        damage.insert(0, (Loose(base.text + " + @mod" * adds_the_modifier, base.path, base.faults), type))
    is_ranged = attack["type.value"].raw == "ranged" if attack["type.value"] else _kind(item).endswith("R")
    return _Attack(attack["ability"].text, attack["bonus"], bool(attack["flat"]), is_ranged, damage)


def _formula(part: Loose) -> tuple[Loose, str]:
    dice = f"{part['number'].number or 1}d{part['denomination'].number}" if part["denomination"].number else ""
    text = " + ".join(filter(None, (dice, str(part["bonus"].raw or ""))))
    formula = part["custom.formula"] if part["custom.enabled"] else Loose(text, part.path, part.faults)
    return formula, next((one.text for one in part["types"]), "")


def _abilities(actor: Actor, item: Item, attack: _Attack) -> Iterator[str]:
    """Each ability that they may attack with."""
    if attack.ability:
        yield actor.system["attributes.spellcasting"].text if attack.ability == "spellcasting" else attack.ability
    elif "fin" in item.properties or (_kind(item) == "natural" and item.system.has("activities")):
        yield from ("str", "dex")
    else:
        yield "dex" if _kind(item).endswith("R") or (attack.is_ranged and "thr" not in item.properties) else "str"


def _is_proficient(actor: Actor, item: Item) -> bool:
    if item.system["proficient"].is_given:
        return bool(item.system["proficient"])
    trained_in = {one.text for one in actor.system["traits.weaponProf.value"]}
    base = item.system["type.baseItem"].text or item.system["baseItem"].text
    return _kind(item) == "natural" or bool(trained_in & {CATEGORIES.get(_kind(item)), base or None})


def _weapon(actor: Actor, item: Item, attack: _Attack) -> Weapon:
    hero, general = actor.hero, actor.system["bonuses"]["rwak" if attack.is_ranged else "mwak"]
    modifier = max(map(hero.modifier, _abilities(actor, item, attack)))
    magic = 0 if item.lacks_attunement else actor.number(item.system["magicalBonus"])
    to_hit = actor.bonus(attack.bonus)
    if not attack.is_flat:
        to_hit += modifier + magic + _is_proficient(actor, item) * hero.proficiency + actor.bonus(general["attack"])
    parts = [actor.damage(formula, type, {"mod": modifier}) for formula, type in attack.damage]
    damage = [part for of_one in parts for part in of_one] if parts and parts[0] else []
    if damage:
        damage += [Damage((), magic, damage[0].type), *actor.damage(general["damage"], damage[0].type)]
    is_magical = bool(magic) or "mgc" in item.properties
    return Weapon(item.name, to_hit, tuple(damage), attack.is_ranged, is_magical, bool(item.system["equipped"]))
