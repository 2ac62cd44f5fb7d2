"""A sheet's numbers, as `add`, `adjust`, `gain` and `spend` reach them."""

import re
from collections.abc import Mapping

from wyrdlog.gamekit import LARGEST_NUMBER, Adjusted, Died, HouseRules, Refusal, Turn, quoted
from wyrdlog.games.fifth.conditions import exhaust
from wyrdlog.games.fifth.dying import die_if_fatal
from wyrdlog.games.fifth.healing import offer_temp, regain, spend_hit_dice
from wyrdlog.games.fifth.sheet import ABILITIES, BONUSES, DECIDING_SAVES, FATAL_EXHAUSTION, SAVES, SWITCHES, Sheet

SNEAK_ATTACK = "Sneak Attack"
HIGHEST = 100
"""The limit on a score, a level, a save or a hit die's sides. It is far past any in print."""


def starting_numbers(turn: Turn, blank: Sheet, given: dict[str, int]) -> dict[str, int]:
    if "hp" not in given and "max_hp" not in given:
        cause = f"{blank.name} needs hit points."
        raise Refusal(cause, "Give them, as in `$next`.", next=f"add {quoted(blank.name)} hp=20 ac=15")
    blank.max_hp, blank.exhaustion = given.get("max_hp", given.get("hp", 0)), given.get("exhaustion", 0)
    whole = blank.maximum(turn.state.rules)
    hp = given.get("hp", whole) if "max_hp" in given else whole
    return {"max_hp": blank.max_hp, "hp": hp, "level": 1} | given | {"hp": hp}


def bounds(who: Sheet, rules: HouseRules) -> dict[str, tuple[int, int]]:
    short_of_death = 0 if who.dead else 1
    return {
        **dict.fromkeys((*ABILITIES, "level", "hit_die"), (1, HIGHEST)),
        **dict.fromkeys((*SAVES, *BONUSES), (-HIGHEST, HIGHEST)),
        **dict.fromkeys(SWITCHES, (0, 1)),
        "spell_dc": (0, HIGHEST),
        **{defence.key: (0, 1) for defence in who.defences},
        "max_hp": (1, LARGEST_NUMBER),
        "hp": (0, max(1, who.maximum(rules))),
        "hit_dice": (0, who.level),
        "exhaustion": (0, FATAL_EXHAUSTION - short_of_death),
        "failures": (0, DECIDING_SAVES - short_of_death),
        "successes": (0, DECIDING_SAVES - 1),
    }


def after_adjust(turn: Turn, who: Sheet, given: Mapping[str, int]) -> None:
    if given.get("hit_dice", who.hit_dice) != who.hit_dice:  # a level, given after them, has moved them
        turn.emit(Adjusted(who=who.id, field="hit_dice", value=given["hit_dice"]))
    if who.minion and given.get("hp") == 0 and not (who.dead or who.is_undying):
        turn.emit(Died(who=who.id, cause="the GM's word"))
    if "level" in given and turn.asked.tag != "import-character":  # an import gives the effect anew itself
        _grow_sneak_attack(turn, who)
    die_if_fatal(turn, who)


def _grow_sneak_attack(turn: Turn, who: Sheet) -> None:
    """Give the book's Sneak Attack the dice of a new level. No other feature keeps its dice in a lasting effect."""
    action, dice = who.actions.get(SNEAK_ATTACK), f"{(who.level + 1) // 2}d6"
    if not (action and action.is_in_the_book) or action.level:
        return
    for effect in who.effects_in_force():
        match effect.modifiers if effect.title == SNEAK_ATTACK else ():
            case [change] if change.value != dice and re.fullmatch(r"\d+d6", change.value):
                turn.emit(effect.but(modifiers=(change._replace(value=dice),)))


def gain_or_spend(turn: Turn, who: Sheet, name: str, amount: int) -> bool:
    if name == "hit_die" and turn.is_typed:
        raise Refusal("hit_die is the size of their hit dice.", "Write hit_dice for the dice themselves.")
    if name == "hit_dice" and amount < 0:
        spend_hit_dice(turn, who, -amount)
    elif amount <= 0 or who.dead:
        return False
    elif name == "hp":
        regain(turn, who, amount)
    elif name == "temp":
        offer_temp(turn, who, amount)
    elif name == "exhaustion":
        exhaust(turn, who, amount)
    else:
        return False
    return True
