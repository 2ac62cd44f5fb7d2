"""Spell slots, from a character's classes."""

from collections.abc import Mapping, Sequence

from wyrdlog.gamekit import StartingCount
from wyrdlog.games.fifth.characters.hero import Class, Hero, uses

GAINED_AT = dict(
    enumerate([(1, 1, 2, 3), (3, 3, 4), (5, 5, 6), (7, 8, 9), (9, 10, 18), (11, 19), (13, 20), (15,), (17,)], 1)
)
"""For each level of slot, the caster levels that bring one more."""
PACT_SLOTS_GAINED_AT = (1, 2, 11, 17)
HIGHEST_PACT_SLOT = 5


def usual_slots(classes: Sequence[Class]) -> dict[int, int]:
    """How many slots there are of each level. One class alone rounds its share up, once it has any."""
    casters = [(one.level, one.casting) for one in classes if one.casting]
    caster_level = 0
    for level, (divisor, rounds_up) in casters:
        is_rounded_up = rounds_up or (len(casters) == 1 and level >= divisor)
        caster_level += -(-level // divisor) if is_rounded_up else level // divisor
    return {slot: sum(caster_level >= at for at in levels) for slot, levels in GAINED_AT.items()}


def pact_slots(classes: Sequence[Class]) -> tuple[int, int]:
    """The level of their pact slots, and how many there are."""
    level = sum(one.level for one in classes if one.has_pact_magic)
    return min(HIGHEST_PACT_SLOT, (level + 1) // 2), sum(level >= at for at in PACT_SLOTS_GAINED_AT)


def give_slots(hero: Hero, most: Mapping[int, int], spent: Mapping[int, int], pact: StartingCount) -> None:
    """Add their slots to their counts. `pact` is named for its level, as the others are."""
    slots = {f"slot{level}": uses(f"slot{level}", most[level], spent.get(level, 0), "long") for level in most}
    if (same := slots.get(pact.thing)) and same.most > 0 and pact.most > 0:
        slots[pact.thing] = same._replace(left=same.left + pact.left, most=same.most + pact.most)
        hero.guess(f"{pact.thing} includes their pact slots ({pact.most}), which a short rest here will not refill")
    elif pact.most > 0:
        slots[pact.thing] = pact
    hero.counts += [count for count in slots.values() if count.most > 0]
