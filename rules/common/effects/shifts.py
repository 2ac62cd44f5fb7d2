"""Moves a sheet's numbers for as long as its effects last.

The number on the sheet is the one in force, so no rule need know of this. `Character.shifts` says how much of it to
take back. Settings apply first, the latest winning, and then additions.
"""

import re
from collections.abc import Sequence
from operator import add, sub

from wyrdlog.ledger.events.effects import DependantsChanged, Modifier, NumberShifted
from wyrdlog.projections.character import Character, Effect, Shift
from wyrdlog.rules.common.numbers import bounds_of, is_worse_full
from wyrdlog.rules.fields import LARGEST_NUMBER
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.turn import Turn

NUMBER = "number"
"""What a modifier is `on` when it moves a number. It is also what a sheet keeps up for itself, for `ac=13+dex`."""
NONE = Shift()
VALUE = re.compile(r"([+-]?[0-9]{1,6})(?:\+([^\W\d]\w*))?")


def follows(modifier: Modifier) -> str:
    """The `dex` of `ac=13+dex`, if a modifier has such a part."""
    found = VALUE.fullmatch(modifier.value) if modifier.on == NUMBER else None
    return (found and found[2]) or ""


def refresh(turn: Turn, who: Character) -> None:
    """Bring a sheet's numbers into line with the effects that are in force on it."""
    effects = who.effects_in_force()
    modifiers = [modifier for effect in effects for modifier in effect.modifiers if modifier.on == NUMBER]
    if not (modifiers or who.shifts or NUMBER in who.dependants):
        return
    followers, numbers = {modifier.only for modifier in modifiers if follows(modifier)}, who.numbers()
    if bool(followers) != (NUMBER in who.dependants):
        turn.emit(DependantsChanged(who=who.id, what=NUMBER, dependants=(who.id,) if followers else ()))
    names = {name for name in (*who.shifts, *(modifier.only for modifier in modifiers)) if name in numbers}
    names = {name.removeprefix("max_") if name.removeprefix("max_") in numbers else name for name in names}
    first_event = len(turn.events)
    for name in sorted(names, key=lambda name: (name in followers, name)):
        (_move_a_gauge if f"max_{name}" in numbers else _move_alone)(turn, who, effects, name)
    if moves := turn.events[first_event:]:
        _cut_back(turn, who, is_secret=all(event.without_secrets() is None for event in moves))


def _wanted(who: Character, effects: Sequence[Effect], name: str, own: int) -> Shift:
    """How far these effects move a number from its own value."""

    def shift_by(effects: Sequence[Effect]) -> int:
        value, added = own, 0
        for on, only, operator, text in (modifier for effect in effects for modifier in effect.modifiers):
            if on == NUMBER and only == name and (found := VALUE.fullmatch(text)):
                amount = int(found[1]) + ((found[2] and who.modifier_called(found[2])) or 0)
                value, added = (amount, added) if operator == "=" else (value, added + int(operator[0] + "1") * amount)
        return value + added - own

    return Shift(shift_by(effects), shift_by([effect for effect in effects if not effect.secret]))


def _less(one: Shift, other: Shift) -> Shift:
    return Shift(*map(sub, one, other))


def _upward(shift: Shift) -> Shift:
    return Shift(*(max(0, amount) for amount in shift))


def _own(who: Character, name: str) -> int:
    return who.numbers()[name] - who.shifts.get(name, NONE).in_all


def _move_alone(turn: Turn, who: Character, effects: Sequence[Effect], name: str) -> None:
    _move(turn, who, name, _wanted(who, effects, name, _own(who, name)))


def _move_a_gauge(turn: Turn, who: Character, effects: Sequence[Effect], name: str) -> None:
    """Move a number and its maximum. To raise either raises both, unless the number counts harm, as stress does.

    What was given to the number itself goes back at the end. What a raised maximum brought stays, as far as it fits.
    """
    limit = f"max_{name}"
    of_the_limit, own = (_wanted(who, effects, one, _own(who, limit)) for one in (limit, name))
    if is_worse_full(who, name, who.numbers()[limit], turn.state):
        _move(turn, who, limit, of_the_limit)
        _move(turn, who, name, own)
        return
    raised_so_far = _less(who.shifts.get(limit, NONE), _upward(who.shifts.get(name, NONE)))
    _move(turn, who, limit, Shift(*map(add, of_the_limit, _upward(own))))
    _move(turn, who, name, own, rise=NONE if who.dead else _upward(_less(of_the_limit, _upward(raised_so_far))))


def _move(turn: Turn, who: Character, name: str, shift: Shift, rise: Shift = NONE) -> None:
    """Give a number this shift, as far as its bounds allow. `rise` is added for good."""
    now, was = who.numbers()[name], who.shifts.get(name, NONE)
    if shift == was and not rise.in_all:
        return
    least, most = bounds_of(who, turn.state).get(name, (0, LARGEST_NUMBER))
    if mechanics_of(who).effects.fells_at_zero(who, turn.state.rules, name):
        least = max(least, 1)
    if not now and who.status != "alive" and f"max_{name}" in who.numbers():
        most = min(most, rise.in_all)  # only a raised maximum gets the fallen up
    wanted = now - was.in_all + shift.in_all + rise.in_all
    value = min(most, max(least if now else min(least, 0), wanted))
    lost = max(-abs(shift.in_all), min(abs(shift.in_all), wanted - value))
    shift = _less(shift, Shift(lost, lost if shift.in_all == shift.in_the_open else 0))
    if (value, shift) != (now, was):
        is_open = (shift.in_the_open, rise.in_the_open) != (was.in_the_open, 0)
        _emit(turn, who, name, value, shift, secret=not is_open)


def _cut_back(turn: Turn, who: Character, is_secret: bool) -> None:
    """Lower each number that is now above its maximum."""
    numbers = who.numbers()
    for name, (_, most) in bounds_of(who, turn.state).items():
        if numbers.get(name, most) > most:
            _emit(turn, who, name, most, who.shifts.get(name, NONE), is_secret)


def _emit(turn: Turn, who: Character, name: str, value: int, shift: Shift, secret: bool) -> None:
    turn.emit(NumberShifted(who=who.id, field=name, value=value, shift=shift[0], open_shift=shift[1], secret=secret))
