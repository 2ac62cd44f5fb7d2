"""What an effect can do in the Forest."""

from typing import get_args

from wyrdlog import gamekit as kit
from wyrdlog.games.forest import conditions
from wyrdlog.games.forest.d20 import EASY, Edge, Level, might_of, test
from wyrdlog.games.forest.sheet import ATTRIBUTES, Sheet


def save(turn: kit.Turn, who: Sheet, effect: kit.Effect, bonus: int | str) -> bool:
    attribute = next(attribute for attribute in ATTRIBUTES if attribute == effect.save)
    might = might_of(turn, kit.Ref(effect.by, effect.source), attribute)
    target = EASY if effect.vs is None else effect.vs
    saved = test(turn, who, conditions.TO_END, attribute, target, Edge(bonus), might=might, against=effect.title)
    conditions.injure_by_might(turn, who, saved)
    return saved.success


def end_case(turn: kit.Turn, who: Sheet, held: kit.Condition, has_run_out: bool) -> None:
    conditions.run_out(turn, who, [held]) if has_run_out else conditions.end_case(turn, who, held)


EFFECTS = kit.Effects[Sheet](
    rolls=lambda who, rules: dict.fromkeys(("attack", "check", "save"), ATTRIBUTES),
    edges=[f"{level}-{edge}" for edge in ("advantage", "disadvantage") for level in get_args(Level)],
    fells_at_zero=lambda who, rules, number: number in ATTRIBUTES or (who.minion and number == "vitality"),
    save=save,
    end_case=end_case,
)
