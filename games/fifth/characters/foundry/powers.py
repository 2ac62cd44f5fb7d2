"""Features, their uses, spells and slots."""

from wyrdlog.gamekit import Refills, StartingCount
from wyrdlog.games.fifth.characters import slots
from wyrdlog.games.fifth.characters.foundry.actor import Actor
from wyrdlog.games.fifth.characters.foundry.items import Item
from wyrdlog.games.fifth.characters.hero import Spell, uses
from wyrdlog.games.fifth.characters.loose import Loose
from wyrdlog.games.fifth.characters.names import feature_called
from wyrdlog.games.fifth.sheet import ABILITIES

REFILLS: dict[str, Refills] = {
    "sr": "short",
    **dict.fromkeys(("lr", "day", "dawn", "dusk"), "long"),
    **dict.fromkeys(("turn", "turnStart", "turnEnd", "round"), "turn"),
}


def read(actor: Actor) -> None:
    hero = actor.hero
    _slots(actor)
    for item in actor.of_type("feat"):
        name = next(filter(None, map(feature_called, item.names)), item.name)
        hero.features.append(name)
        hero.counts += filter(None, [_uses(actor, item, name)])
    for resource in actor.system["resources"]:
        if (label := resource["label"].text) and (most := actor.number(resource["max"])):
            refills: Refills = "short" if resource["sr"] else "long" if resource["lr"] else "never"
            hero.counts.append(uses(label, most, most - resource["value"].number, refills))
    for item in actor.of_type("spell"):
        hero.spells.append(Spell(item.names, item.system["level"].number, _uses(actor, item, item.name)))
    _casting(actor)


def _uses(actor: Actor, item: Item, name: str) -> StartingCount | None:
    """An item's uses, or those of one of its activities. Before dnd5e 4, it kept what is left and not what is spent."""
    for limit in (item.system["uses"], *(activity["uses"] for activity in item.system["activities"])):
        if most := actor.number(limit["max"]):
            spent = (
                limit["spent"].number if limit.has("spent") or not limit.has("value") else most - limit["value"].number
            )
            return uses(name, most, spent, _refills(limit))
    return None


def _refills(limit: Loose) -> Refills:
    found: set[Refills | None] = {REFILLS.get(limit["per"].text)}
    for recovery in limit["recovery"] if isinstance(limit["recovery"].raw, list) else ():
        period = REFILLS.get(recovery["period"].text)
        found.add("short-one" if period == "short" and recovery["type"].raw == "formula" else period)
    soonest_first: tuple[Refills, ...] = ("turn", "short", "short-one", "long")
    return next((period for period in soonest_first if period in found), "never")


def _slots(actor: Actor) -> None:
    hero, spells = actor.hero, actor.system["spells"]

    def held(key: str, usual: int) -> tuple[int, int]:
        """How many slots of one kind they have, and how many are spent."""
        override, left = actor.exactly(spells[key]["override"]), spells[key]["value"].maybe_number
        most = usual if override is None else int(override)
        return most, 0 if left is None else most - left

    each = {level: held(f"spell{level}", usual) for level, usual in slots.usual_slots(hero.classes).items()}
    level, usual = slots.pact_slots(hero.classes)
    pact = uses(f"slot{level or 1}", *held("pact", usual), "short")
    slots.give_slots(hero, {at: most for at, (most, _) in each.items()}, {at: n for at, (_, n) in each.items()}, pact)


def _casting(actor: Actor) -> None:
    """An actor's own `spellcasting` is Intelligence until someone sets it, so their class's ability comes first."""
    hero, bonuses = actor.hero, actor.system["bonuses"]
    by_level = sorted(actor.classes, key=lambda item: -item.system["levels"].number)
    of_classes = [ability for item in by_level if (ability := actor.casting_of(item)[1]) in ABILITIES]
    own = actor.system["attributes.spellcasting"].text
    ability = of_classes[0] if of_classes and own not in of_classes else own
    if ability in ABILITIES and (hero.spells or any(one.casting or one.has_pact_magic for one in hero.classes)):
        dc, attack = actor.bonus(bonuses["spell.dc"]), actor.bonus(bonuses["rsak.attack"])
        hero.cast_with(ability, hero.proficiency, dc, attack, of_classes)
