"""Runs effects down, as time, turns, counts and scenes pass, and rolls the saves that would end them.

Each has one countdown. If it was given in a fight, it loses a round when the turn in which it was given comes round,
and not at the round's end. `wait` and `rest` run it down in any case.
"""

from collections.abc import Callable, Iterable, Sequence
from math import isfinite

from wyrdlog.ledger.duration import ROUND, TICK
from wyrdlog.ledger.events.effects import Counter, EffectsLeftToTime, EffectsRan
from wyrdlog.projections.character import Character, Effect
from wyrdlog.rules.common.effects.endings import end_effect
from wyrdlog.rules.common.effects.rolls import dice_label
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.mechanics import Passing
from wyrdlog.rules.turn import Turn


def _having(who: Character, test: Callable[[Effect], object]) -> list[Effect]:
    return [effect for effect in who.effects.values() if test(effect)]


def _run(turn: Turn, who: Character, effects: Sequence[Effect], amount: int, counter: Counter = "left") -> None:
    if keys := tuple(effect.effect for effect in effects if effect.effect in who.effects):
        turn.emit(EffectsRan(who=who.id, effects=keys, amount=amount, counter=counter))


def _count_down(turn: Turn, who: Character, effects: Sequence[Effect], amount: int) -> None:
    _run(turn, who, [effect for effect in effects if (effect.left or 0) > amount], amount)
    for effect in effects:
        if (effect.left or 0) <= amount:
            end_effect(turn, who, effect, "time")


def _save(turn: Turn, who: Character, effects: Iterable[Effect], bonus: int | str = 0) -> None:
    save = mechanics_of(who).effects.save
    for effect in effects:
        if save and effect.effect in who.effects and not who.dead:
            with turn.occasion(dice_label(effect.title)), turn.in_secret(effect.secret):
                is_saved = save(turn, who, effect, bonus)
            if is_saved:
                end_effect(turn, who, effect, "saved")


# Counts, scenes and sessions


def counted_in(turn: Turn, unit: str) -> list[Character]:
    """Everyone who has something that lasts for so many of a unit. Only counts stand still for those who are away."""
    bearers = turn.state.characters.having(lambda who: who.effects and _having(who, lambda one: one.unit == unit))
    return [turn.sheet(who.id) for who in bearers if not (who.away and unit == "count")]


def pass_units(turn: Turn, bearers: Iterable[Character], unit: str, number: int) -> None:
    for who in bearers:
        _count_down(turn, who, _having(who, lambda effect: effect.unit == unit), number)
    turn.settle()


def counts_left(bearers: Iterable[Character]) -> list[int]:
    """What is left of each effect that lasts for counts of the timing track."""
    return [effect.left or 1 for who in bearers for effect in who.effects.values() if effect.unit == "count"]


# Time


def _timed(who: Character, passing: Passing) -> list[Effect]:
    return _having(who, lambda effect: isfinite(effect.seconds_left) and effect.turn not in passing.fighters)


def _saved_against(who: Character, passing: Passing) -> list[Effect]:
    return [] if passing.by_turns or who.dead else _having(who, lambda effect: effect.save)


def next_moment(who: Character, passing: Passing) -> int:
    """When a character's effects next need attention, or 0 for never. They have been run to `passing.now`."""
    waits = [effect.left or 1 for effect in _timed(who, passing)]
    waits += [ROUND - passing.now % ROUND if passing.combat else one.save_in for one in _saved_against(who, passing)]
    return min(passing.now + min(waits), passing.seconds) if waits and passing.now < passing.seconds else 0


def run_to(turn: Turn, who: Character, passing: Passing, now: int) -> None:
    """Outside their own turns, a character saves each round of combat, or else each Tick."""
    seconds, timed = now - passing.now, _timed(who, passing)
    ending = [effect for effect in timed if (effect.left or 0) <= seconds]
    saving = [effect for effect in _saved_against(who, passing) if effect not in ending]
    if passing.combat:
        _save(turn, who, [] if now % ROUND else saving, passing.bonus)
    else:
        _run(turn, who, saving, seconds, "save_in")
        due = [effect for effect in saving if effect.save_in <= seconds]
        _save(turn, who, due, passing.bonus)
        _run(turn, who, due, -TICK, "save_in")
    _count_down(turn, who, timed, seconds)


# Turns


def waiting_on_turns(turn: Turn) -> list[str]:
    """The ids of all who have something that a turn runs down."""
    bearers = turn.state.characters.having(lambda who: who.effects and _having(who, lambda effect: effect.turn))
    return [who.id for who in bearers]


def _on_the_turn_of(turn: Turn, bearers: Sequence[str], id: str) -> Iterable[tuple[Character, list[Effect]]]:
    for bearer in map(turn.state.characters.get, bearers):
        if bearer and not bearer.away and (effects := _having(bearer, lambda effect: effect.turn == id)):
            yield turn.sheet(bearer.id), effects


def turn_begins(turn: Turn, bearers: Sequence[str], id: str) -> None:
    for who, effects in _on_the_turn_of(turn, bearers, id):
        _run(turn, who, [effect for effect in effects if effect.ends == "after"], ROUND)
        _count_down(turn, who, [effect for effect in effects if effect.ends != "after"], ROUND)
    turn.settle()


def save_as_the_turn_ends(turn: Turn, who: Character) -> None:
    _save(turn, who, _having(who, lambda effect: effect.save and not (effect.turn == who.id and effect.left == 0)))


def turn_ends(turn: Turn, bearers: Sequence[str], id: str) -> None:
    for who, effects in _on_the_turn_of(turn, bearers, id):
        _count_down(turn, who, [effect for effect in effects if not effect.left], 0)
    turn.settle()


def fight_ends(turn: Turn) -> None:
    """Hand every effect that a turn was running down back to the clock."""
    for id in waiting_on_turns(turn):
        effects = _having(turn.sheet(id), lambda effect: effect.turn)
        turn.emit(EffectsLeftToTime(who=id, effects=tuple(effect.effect for effect in effects)))
