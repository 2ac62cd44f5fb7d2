"""What falls due for a Forest character as time passes."""

from ledger.events import forest
from projections.forest import FIRST_WATCH, Sheet
from rules.forest import conditions, fatigue, recursion
from rules.forest.d20 import Edge, test
from rules.forest.damage import suffer
from rules.game import Passing
from rules.turn import Turn

BY_THE_ROUND = frozenset(f"{name}:again" for name in ("bleeding", *conditions.SHAKEN_OFF))

# At one moment these come first, in this order, and Conditions end after: 3 rounds of Bleeding cost 3.
ORDER = (
    *("bleeding:again", "diseased:again", fatigue.DEPRIVATION, fatigue.CEILING),
    *("restrained:again", "frightened:again", FIRST_WATCH),
)


def falls_due(turn: Turn, who: Sheet, due: list[str], passing: Passing) -> None:
    edge = Edge(passing.bonus)
    for timer in [*(timer for timer in ORDER if timer in due), *sorted(set(due).difference(ORDER))]:
        if who.dead:
            return
        if timer == fatigue.DEPRIVATION:
            fatigue.deprivation_save(turn, who, edge)
        elif timer == fatigue.CEILING:
            fatigue.ceiling_save(turn, who, edge)
        elif timer == FIRST_WATCH:
            recursion.end_first_watch(turn, who)
        elif timer in ORDER:
            again(turn, who, timer.removesuffix(":again"), edge)
        else:
            conditions.expire(turn, who, timer)


def again(turn: Turn, who: Sheet, name: str, edge: Edge) -> None:
    held = who.conditions[name]
    conditions.repeat(turn, who, name)
    if held.save and name in conditions.SHAKEN_OFF:
        if test(turn, who, name, held.save, held.vs, edge, against=held.source).success:
            conditions.end(turn, who, name)
        return
    damage, cause = (1, "Bleeding") if name == "bleeding" else (turn.points(who, "disease", held.damage), "disease")
    turn.emit(forest.Suffered(who=who.id, damage=damage, source=cause))
    suffer(turn, who, damage, "corpus", edge, cause)


def perils(who: Sheet) -> set[str]:
    return {*["Impaired"] * (who.vitality == 0), *["held by the Fatigue Ceiling"] * who.held_by_ceiling}
