"""What falls due for a Forest character as time passes."""

from ledger.events import forest
from projections.forest import FIRST_WATCH, Sheet
from rules.forest import conditions, fatigue, recursion
from rules.forest.d20 import Edge, test
from rules.forest.damage import suffer
from rules.game import Passing
from rules.turn import Turn

BY_THE_ROUND = frozenset(f"{name}:again" for name in ("bleeding", *conditions.SHAKEN_OFF))

REPEATING = (
    *("bleeding:again", "diseased:again", fatigue.DEPRIVATION, fatigue.CEILING),
    *("restrained:again", "frightened:again"),
)
"""At one moment these come first, in this order, and Conditions end after: 3 rounds of Bleeding cost 3."""


def falls_due(turn: Turn, who: Sheet, due: list[str], passing: Passing) -> None:
    """Each timer is restarted or ended even if they die first, so that none is stuck should they be revived."""
    for timer in (timer for timer in REPEATING if timer in due):
        name = timer.removesuffix(":again")
        (fatigue if name in fatigue.INTERVALS else conditions).repeat(turn, who, name)
        if not who.dead:
            again(turn, who, name, Edge(passing.bonus))
    if FIRST_WATCH in due:
        recursion.end_first_watch(turn, who)
    conditions.expire(turn, who, *sorted(timer for timer in due if timer in who.conditions))


def again(turn: Turn, who: Sheet, name: str, edge: Edge) -> None:
    if name == fatigue.DEPRIVATION:
        fatigue.deprivation_save(turn, who, edge)
    elif name == fatigue.CEILING:
        fatigue.ceiling_save(turn, who, edge)
    elif name == "bleeding":
        waste(turn, who, 1, "Bleeding", edge)
    elif name == "diseased":
        waste(turn, who, turn.points(who, "disease", who.conditions[name].damage), "disease", edge)
    elif (held := who.conditions[name]).save:
        saved = test(turn, who, name, held.save, held.vs, edge, might=held.might, against=held.source)
        if saved.success:
            conditions.end(turn, who, name)
        conditions.bear_might(turn, who, saved)


def waste(turn: Turn, who: Sheet, damage: int, cause: str, edge: Edge) -> None:
    turn.emit(forest.Suffered(who=who.id, damage=damage, source=cause))
    suffer(turn, who, damage, "corpus", edge, cause)


def perils(who: Sheet) -> set[str]:
    return {*["Impaired"] * (who.vitality == 0), *["held by the Fatigue Ceiling"] * who.held_by_ceiling}
