"""What falls due for a Forest character as time passes.

At one moment, damage comes first and then saves. Conditions end last, so 3 rounds of Bleeding cost 3.
"""

from contextlib import nullcontext

from wyrdlog.gamekit import DAY, Condition, Passing, Turn
from wyrdlog.games.forest import conditions, events, fatigue, recursion
from wyrdlog.games.forest.d20 import Edge
from wyrdlog.games.forest.damage import take_damage
from wyrdlog.games.forest.sheet import FIRST_WATCH, Sheet

WASTING = ("bleeding", "diseased")
SAVED_APART = ("restrained", "diseased")
"""In a fight, a save against Restrained comes as the round ends, and Diseased daily. Others come as a turn ends."""
SAVED_FIRST = ("restrained", "frightened")


def turn_ends(turn: Turn, who: Sheet) -> None:
    for held in who.cases:
        if held.name not in SAVED_APART and held.repeat_timer in who.timers:
            conditions.save_to_end(turn, who, held, Edge())


def on_timers(turn: Turn, who: Sheet, due: list[str], passing: Passing) -> None:
    """Resolve what is due. Each timer is restarted or ended even if they die first, so none is stuck on a revival."""
    edge = Edge(passing.bonus)
    names = dict.fromkeys((*WASTING, *SAVED_FIRST, *who.conditions))
    repeating = [held for name in names for held in who.conditions.get(name, ()) if held.repeat_timer in due]
    wounds = [held for held in repeating if held.name == "bleeding"]
    has_saved = passing.by_turns and turn.asked.meaning > 1

    def save(held: Condition) -> None:
        if not (has_saved and held.name not in SAVED_APART):
            conditions.save_to_end(turn, who, held, edge)

    for held in [held for held in repeating if held.name in WASTING]:
        conditions.repeat(turn, who, held)
        if held.damage and not who.dead:
            take_disease_damage(turn, who, held, passing)
        elif held in wounds[:1] and not who.dead:
            take_condition_damage(turn, who, 1, "Bleeding", edge)
        save(held)
    for timer, roll in ((fatigue.DEPRIVATION, fatigue.deprivation_save), (fatigue.CEILING, fatigue.ceiling_save)):
        if timer in due:
            fatigue.repeat(turn, who, timer)
            if not who.dead:
                roll(turn, who, edge)
    for held in [held for held in repeating if held.name not in WASTING]:
        conditions.repeat(turn, who, held)
        save(held)
    if FIRST_WATCH in due:
        recursion.end_first_watch(turn, who)
    conditions.run_out(turn, who, [held for held in who.cases if held.end_timer in due])


def take_disease_damage(turn: Turn, who: Sheet, disease: Condition, passing: Passing) -> None:
    day = f"day {-(-passing.now // DAY)}"
    with conditions.dice_of(turn, disease), turn.occasion(day):
        damage = turn.points(who, "disease", disease.damage)
    # Only one who is recovering can fall to 0 twice. Anyone else's check keeps its die, whichever day brings it.
    with turn.occasion(day) if passing.is_rest else nullcontext():
        take_condition_damage(turn, who, damage, "disease", Edge(passing.bonus))


def take_condition_damage(turn: Turn, who: Sheet, damage: int, cause: str, edge: Edge) -> None:
    turn.emit(events.Suffered(who=who.id, damage=damage, source=cause))
    take_damage(turn, who, damage, "corpus", edge, cause)
