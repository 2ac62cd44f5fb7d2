"""Scores, hit points, saves, skills and initiative."""

import math

from wyrdlog.games.fifth.characters.foundry.actor import Actor
from wyrdlog.games.fifth.characters.hero import lacking
from wyrdlog.games.fifth.characters.loose import Loose
from wyrdlog.games.fifth.events import ABILITY_NAMES
from wyrdlog.games.fifth.sheet import ABILITIES, SKILLS

IRREGULAR_KEYS = {"intimidation": "itm", "perception": "prc", "performance": "prf", "sleight-of-hand": "slt"}
"""Any other skill's key is its first three letters."""
ATHLETIC = ("str", "dex", "con")
ALERT_IN_2014 = 5


def read(actor: Actor) -> None:
    hero, system = actor.hero, actor.system
    for ability in ABILITIES:
        if not (score := actor.number(system[f"abilities.{ability}.value"])):
            raise lacking(hero.name, ABILITY_NAMES[ability])
        hero.scores[ability] = score
    _hit_points(actor, system["attributes.hp"])
    for ability in ABILITIES:
        hero.numbers[f"{ability}_save"] = _save(actor, ability)
    for skill in SKILLS:
        hero.numbers[skill.replace("-", "_")] = _skill(actor, skill)
    hero.numbers["initiative"] = _initiative(actor, system["attributes.init"])
    if exhaustion := actor.number(system["attributes.exhaustion"]):
        hero.leave_out(f"exhaustion {exhaustion}")


def _hit_points(actor: Actor, hp: Loose) -> None:
    hero, death = actor.hero, actor.system["attributes.death"]
    most = actor.number(hp["max"]) or _maximum_by_levels(actor, hp["bonuses"])
    left = hp["value"].maybe_number
    hero.numbers |= {"max_hp": most, "hp": most if left is None else left, "temp": actor.number(hp["temp"])}
    if change := actor.number(hp["tempmax"]):
        hero.leave_out(f"{change:+} to the hit point maximum")
    hero.leave_out_death_saves(death["success"].number, death["failure"].number)


def _maximum_by_levels(actor: Actor, bonuses: Loose) -> int:
    hero, most = actor.hero, 0
    for item, one in zip(actor.classes, hero.classes, strict=True):
        taken = next((advancement["value"] for advancement in item.advancements("HitPoints")), Loose(None))
        usual = {"max": one.hit_die, "avg": one.hit_die // 2 + 1}
        for level in range(1, one.level + 1):
            choice = taken[str(level)]
            if not (gain := usual.get(str(choice.raw)) or choice.number):
                gain = usual["avg" if most else "max"]
                hero.guess(f"the file lacks the hit points of some {one.name} levels, which are given the average")
            most += max(1, gain + hero.modifier("con"))
    return most + actor.number(bonuses["level"]) * hero.level + actor.number(bonuses["overall"])


def _save(actor: Actor, ability: str) -> int:
    own = actor.system["abilities"][ability]
    share = 1 if actor.flags["diamondSoul"] else actor.exactly(own["proficient"]) or 0
    bonus = actor.bonus(own["bonuses.save"], actor.system["bonuses.abilities.save"])
    return actor.hero.modifier(ability) + math.floor(share * actor.hero.proficiency) + bonus


def _check(actor: Actor, ability: str, share: float, has_half: bool) -> int:
    """`share` is how much of their proficiency bonus they add, and `has_half` whether Jack of All Trades applies."""
    hero, system = actor.hero, actor.system
    is_an_athlete = ability in ATHLETIC and bool(actor.flags["remarkableAthlete"]) and not actor.is_of_2024
    shares = (math.floor(share * hero.proficiency), has_half * hero.proficiency // 2)
    proficiency = max(*shares, is_an_athlete * (hero.proficiency + 1) // 2)
    bonus = actor.bonus(system["abilities"][ability]["bonuses.check"], system["bonuses.abilities.check"])
    return hero.modifier(ability) + proficiency + bonus


def _skill(actor: Actor, skill: str) -> int:
    own = actor.system["skills"][IRREGULAR_KEYS.get(skill, skill[:3])]
    ability = own["ability"].text if own["ability"].text in ABILITIES else SKILLS[skill]
    check = _check(actor, ability, actor.exactly(own["value"]) or 0, bool(actor.flags["jackOfAllTrades"]))
    return check + actor.bonus(own["bonuses.check"], actor.system["bonuses.abilities.skill"])


def _initiative(actor: Actor, own: Loose) -> int:
    """The bonus that a player types was `value` before dnd5e 2.1."""
    is_alert, is_old = bool(actor.flags["initiativeAlert"]), not actor.is_of_2024
    has_half = is_old and bool(actor.flags["jackOfAllTrades"])
    check = _check(actor, own["ability"].text or "dex", is_alert and not is_old, has_half)
    return check + actor.bonus(own["bonus"], own["value"]) + ALERT_IN_2014 * (is_alert and is_old)
