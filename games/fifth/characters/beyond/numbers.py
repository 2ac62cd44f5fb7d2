"""Scores, hit points, saves, skills and initiative."""

import re

from wyrdlog.games.fifth.characters.beyond.record import ABILITY_BY_ID, Custom, Record, value_of
from wyrdlog.games.fifth.characters.hero import lacking
from wyrdlog.games.fifth.characters.loose import Loose
from wyrdlog.games.fifth.events import ABILITY_NAMES
from wyrdlog.games.fifth.sheet import SKILLS

USUAL_MAXIMUM = 20
FIRST_SKILL_ID = 2
"""The ids go up from this, in the order of `SKILLS`."""
WORDS = {ability: name.lower() for ability, name in ABILITY_NAMES.items()}


def read(record: Record) -> None:
    hero = record.hero
    hero.scores = {ability: _score(record, id, ability) for id, ability in ABILITY_BY_ID.items()}
    _hit_points(record)
    for id, ability in ABILITY_BY_ID.items():
        hero.numbers[f"{ability}_save"] = _save(record, id, ability)
    for id, skill in enumerate(SKILLS, FIRST_SKILL_ID):
        hero.numbers[skill.replace("-", "_")] = _skill(record, id, skill)
    hero.numbers["initiative"] = _check(record, "initiative", "dex", None)


def _stat(stats: Loose, id: int) -> int:
    return next((stat["value"].number for stat in stats if stat["id"].number == id), 0)


def _score(record: Record, id: int, ability: str) -> int:
    top, subtype = record.top, f"{WORDS[ability]}-score"
    if override := _stat(top["overrideStats"], id):
        return override
    if not (base := _stat(top["stats"], id)):
        raise lacking(record.hero.name, ABILITY_NAMES[ability])
    bonuses = record.matching("bonus", subtype)
    raised = [one for one in record.matching("bonus", "ability-score-maximum") if one["statId"].number in (id, 0)]
    stated = [int(most) for one in bonuses for most in re.findall(r"(?i)maximum\D*(\d\d)\b", one["restriction"].text)]
    most = max([USUAL_MAXIMUM + sum(map(value_of, raised)), base, *stated])
    own = min(most, base + sum(map(value_of, bonuses))) + _stat(top["bonusStats"], id)
    own = max([own, *map(value_of, record.matching("set", subtype))])
    return own + sum(map(value_of, record.always("stacking-bonus", subtype)))


def _hit_points(record: Record) -> None:
    top, hero = record.top, record.hero
    if not (most := top["overrideHitPoints"].number):
        if not (most := top["baseHitPoints"].number):
            raise lacking(hero.name, "hit point maximum")
        most += hero.modifier("con") * hero.level + top["bonusHitPoints"].number
        for bonus in record.always("bonus", "hit-points-per-level"):
            own_class = record.class_with(bonus["componentId"])
            most += value_of(bonus) * (own_class["level"].number if own_class else hero.level)
        most += sum(value_of(bonus) for bonus in record.always("bonus", "hit-points") if not bonus["dice"])
    hero.numbers |= {"max_hp": most, "hp": max(0, most - top["removedHitPoints"].number)}
    hero.numbers["temp"] = top["temporaryHitPoints"].number
    hero.leave_out_death_saves(top["deathSaves.successCount"].number, top["deathSaves.failCount"].number)


def _proficiency(record: Record, subtypes: tuple[str, ...], chosen: int | None) -> int:
    """What proficiency adds to a roll. `chosen` is the player's own level for it: none, half, whole or double."""
    whole = record.proficiency
    if chosen in (levels := {1: 0, 2: whole // 2, 3: whole, 4: 2 * whole}):
        return levels[chosen]
    shares = {"half-proficiency": whole // 2, "half-proficiency-round-up": (whole + 1) // 2, "proficiency": whole}
    shares["expertise"] = 2 * whole
    return max((share for type, share in shares.items() if record.always(type, *subtypes)), default=0)


def _save(record: Record, id: int, ability: str) -> int:
    if (override := record.custom(Custom.SAVE, id).maybe_number) is not None:
        return override
    subtypes = ("saving-throws", f"{WORDS[ability]}-saving-throws")
    proficiency = _proficiency(record, subtypes, record.custom(Custom.SAVE_PROFICIENCY, id).maybe_number)
    own = record.custom(Custom.SAVE_MISC, id).number + record.custom(Custom.SAVE_MAGIC, id).number
    return record.hero.modifier(ability) + proficiency + record.bonus(*subtypes) + own


def _skill(record: Record, id: int, skill: str) -> int:
    if (override := record.custom(Custom.SKILL, id).maybe_number) is not None:
        return override
    ability = ABILITY_BY_ID.get(record.custom(Custom.SKILL_ABILITY, id).number, SKILLS[skill])
    own = record.custom(Custom.SKILL_MISC, id).number + record.custom(Custom.SKILL_MAGIC, id).number
    return _check(record, skill, ability, record.custom(Custom.SKILL_PROFICIENCY, id).maybe_number) + own


def _check(record: Record, what: str, ability: str, chosen: int | None) -> int:
    """Half proficiency reaches initiative only by a modifier of its own, which the 2024 bard lacks."""
    subtypes = (what, "ability-checks", f"{WORDS[ability]}-ability-checks")
    proficiency = _proficiency(record, (what,) if what == "initiative" else subtypes, chosen)
    return record.hero.modifier(ability) + proficiency + record.bonus(*subtypes)
