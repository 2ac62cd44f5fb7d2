"""A roll against a target, as the file has it."""

from wyrdlog.gamekit import Refusal, Turn, WorstDice, notation
from wyrdlog.games.rulesfile.events import Tried
from wyrdlog.games.rulesfile.rulebook import AttackRoll, Roll
from wyrdlog.games.rulesfile.sheet import Sheet


def succeeds(
    turn: Turn,
    who: Sheet,
    roll: Roll,
    purpose: str,
    number: str,
    vs: int | None,
    bonus: int = 0,
    foe: Sheet | None = None,
) -> bool:
    """Roll and record a test. Over: dice + number + bonus reach the target. Under: the dice stay within it + bonus."""
    under = roll.succeeds == "under"
    is_foes = False
    if vs is None and foe and isinstance(roll, AttackRoll) and roll.against:
        vs, is_foes = foe.value(roll.against), True
    if vs is None:
        vs = who.value(number) if under and number else roll.vs
    if vs is None:
        raise Refusal(f"That {purpose} has no target.", "Name a number, or add --vs N." if under else "Add --vs N.")
    target, added = (vs + bonus, 0) if under else (vs, who.value(number) + bonus)

    def passes(rolled: int) -> bool:
        is_enough = rolled <= target if under else rolled + added >= target
        return rolled in roll.always_pass or (is_enough and rolled not in roll.always_fail)

    if isinstance(turn.dice, WorstDice):  # which cannot know whether high or low is bad here
        return False
    dice = notation.parse(roll.dice)
    if isinstance(dice, notation.Term) and dice.is_plain and dice.dice == 1:
        rolled = turn.roll(who, purpose, dice.sides, passes)
    else:
        rolled = turn.total(who, purpose, roll.dice)
    turn.emit(
        Tried(
            who=who.id,
            purpose=purpose,
            number=number,
            dice=roll.dice,
            rolled=rolled,
            total=rolled + added,
            target=target,
            success=passes(rolled),
            under=under,
            against=foe.name if foe else "",
            target_is="private" if is_foes and foe and foe.npc else "open",
        )
    )
    return passes(rolled)
