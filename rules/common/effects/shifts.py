"""Moves a sheet's numbers for as long as its effects last.

The number on the sheet is the one in force, so no rule need know of this. `Character.shifts` says how much of it to
take back. Settings apply first, the latest winning, then additions, and last any floor.

A number is moved only when the effects on it change, or when its own value is set. So what play takes from it, and what
did not fit, is not made up later.

A number with a maximum, such as hit points, moves together with that maximum. A change to either, or to any number
that sets the length of a gauge, is never hidden from its player, who could not otherwise follow their own harm.
"""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from wyrdlog.ledger.events.core import Adjusted
from wyrdlog.ledger.events.effects import DependantsChanged, Modifier, NumberShifted
from wyrdlog.projections.character import Character, Effect, Shift
from wyrdlog.rules.common.numbers import bounds_of, is_worse_full, keep_in_bounds, refuse_outside
from wyrdlog.rules.fields import LARGEST_NUMBER
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.turn import Turn

NUMBER = "number"
"""What a modifier is `on` when it moves a number. It is also what a sheet keeps up for itself, for `ac=13+dex`."""
NONE = Shift()
VALUE = re.compile(r"([+-]?[0-9]{1,6})(?:\+([^\W\d]\w*)|(\+))?")
"""`15`, `13+dex`, or `17+` for at least 17."""


def follows(modifier: Modifier) -> str:
    """The `dex` of `ac=13+dex`, if a modifier has such a part."""
    found = VALUE.fullmatch(modifier.value) if modifier.on == NUMBER else None
    return (found and found[2]) or ""


def refresh(turn: Turn, who: Character, earlier: Sequence[Effect] | None = None, bare: Container[str] = ()) -> None:
    """Bring a sheet's numbers into line with its effects.

    When an effect has just begun or ended, `earlier` is the effects as they were. `bare` names numbers that `lifted`
    has just stripped of their effects.
    """
    effects = who.effects_on(NUMBER)
    if effects == earlier or not (effects or who.shifts or NUMBER in who.dependants):
        return
    modifiers = [modifier for effect in effects for modifier in effect.modifiers if modifier.on == NUMBER]
    followers, numbers = {modifier.only for modifier in modifiers if follows(modifier)}, who.numbers()
    if bool(followers) != (NUMBER in who.dependants):
        turn.emit(DependantsChanged(who=who.id, what=NUMBER, dependants=(who.id,) if followers else ()))
    moved = (*who.shifts, *(modifier.only for modifier in modifiers))
    names = {_gauge_of(name, numbers) for name in moved if name in numbers}
    first_event, earlier = len(turn.events), effects if earlier is None else earlier
    for name in sorted(names, key=lambda name: (name in followers, name)):
        stays = name not in bare and name not in followers and _moving(effects, name) == _moving(earlier, name) != []
        if f"max_{name}" in numbers:
            _move_a_gauge(turn, who, name, effects, earlier, stays)
        elif not stays:
            _move(turn, who, name, _shift(turn, who, effects, name))
    if len(turn.events) > first_event:
        _cut_back(turn, who)


@contextmanager
def lifted(turn: Turn, who: Character, names: Iterable[str]) -> Iterator[None]:
    """Within this block, these numbers are the character's own. Their effects go back on top afterwards."""
    if NUMBER in who.dependants:  # or each change would put them straight back
        turn.emit(DependantsChanged(who=who.id, what=NUMBER))
    names = [name for name in names if name in who.numbers()]
    shifted = [name for name in names if name in who.shifts]
    for name in shifted:
        _move(turn, who, name, NONE)
    yield
    refresh(turn, who, bare=names)
    if shifted:
        _cut_back(turn, who)


def adjust(turn: Turn, who: Character, own: Sequence[str], read: Callable[[], Mapping[str, int]]) -> None:
    """Write the numbers that `read` gives. Those named in `own` are read and written under any effect.

    The rest are held to their bounds only once the effects are back, so that a raised maximum still has room for them.
    """
    shifted = [name for name in own if name in who.shifts]
    with lifted(turn, who, own):
        given = read()
        for field, value in given.items():
            in_all, in_the_open = who.shifts.get(field, NONE)
            turn.emit(Adjusted(who=who.id, field=field, value=value, hidden=in_all - in_the_open))
        mechanics_of(who).after_adjust(turn, who, given)
        for name in shifted:
            refuse_outside(_bounds(turn, who, name), who, name, given[name])
    keep_in_bounds(turn, who, {name: value for name, value in given.items() if name not in shifted})


def adds_to_their_own(turn: Turn, who: Character, name: str) -> bool:
    """Whether a gain goes to the character's own value of a number, beneath its effects, and not to the shown value.

    It does not for hit points and the like, nor once they have spent what an effect lent them.
    """
    if f"max_{name}" in who.numbers():
        return False
    return name not in who.shifts or who.own_number(name) >= _bounds(turn, who, name)[0]


def _moving(effects: Sequence[Effect], name: str) -> list[tuple[Modifier, bool]]:
    """Each change to a number, and whether it is secret."""
    return [(one, effect.secret) for effect in effects for one in effect.modifiers if one[:2] == (NUMBER, name)]


def _shift(turn: Turn, who: Character, effects: Sequence[Effect], name: str) -> Shift:
    own, open_ones = who.own_number(name), [effect for effect in effects if not effect.secret]
    in_all, in_the_open = _wanted(who, effects, name, own), _wanted(who, open_ones, name, own)
    return Shift(in_all, in_all if in_all == in_the_open or _sets_a_gauge(turn, who, name) else in_the_open)


def _gauge_of(name: str, numbers: Container[str]) -> str:
    """The `hp` of `max_hp`. Any other number stands for itself."""
    return gauge if (gauge := name.removeprefix("max_")) in numbers else name


def _sets_a_gauge(turn: Turn, who: Character, name: str) -> bool:
    raised = who.copy()
    raised.write(name, who.numbers()[name] + 1)
    return raised.gauges(turn.state.rules) != who.gauges(turn.state.rules)


def _bounds(turn: Turn, who: Character, name: str) -> tuple[int, int]:
    return bounds_of(who, turn.state).get(name, (0, LARGEST_NUMBER))


def _wanted(who: Character, effects: Sequence[Effect], name: str, own: int) -> int:
    """How far these effects move a number from its own value."""
    value, added, floors = own, 0, []
    for (_, _, operator, text), _ in _moving(effects, name):
        if found := VALUE.fullmatch(text):
            amount = int(found[1]) + ((found[2] and who.modifier_called(found[2])) or 0)
            if found[3]:
                floors.append(amount)
            elif operator == "=":
                value = amount
            else:
                added += amount if operator == "+=" else -amount
    return max([value + added, *floors]) - own


def _move_a_gauge(
    turn: Turn, who: Character, name: str, effects: Sequence[Effect], earlier: Sequence[Effect], stays: bool
) -> None:
    """Move a number and its maximum. `hp+=5` lends 5 of both. `max_hp+=5` also heals 5, kept as far as they then fit.

    A number that counts harm, as stress does, moves apart from its maximum.
    """
    limit = f"max_{name}"
    own = who.own_number(limit)
    of_the_limit, of_both = _wanted(who, effects, limit, own), _wanted(who, effects, name, own)
    rise = max(0, of_the_limit - max(0, _wanted(who, earlier, limit, own)))
    is_harm = is_worse_full(who, name, who.numbers()[limit], turn.state)
    _move(turn, who, limit, Shift(*[of_the_limit + (0 if is_harm else of_both)] * 2))
    shift = who.shifts.get(name, NONE) if stays else Shift(of_both, of_both)
    _move(turn, who, name, shift, 0 if is_harm or who.dead else rise)


def _limits(turn: Turn, who: Character, name: str) -> tuple[int, int]:
    """The least and the most that an effect, or its end, may make a number. Neither fells anyone."""
    numbers = who.numbers()
    least, most = _bounds(turn, who, name)
    if numbers[name] and mechanics_of(who).effects.fells_at_zero(who, turn.state.rules, _gauge_of(name, numbers)):
        least = max(least, 1)
    if f"max_{name}" in numbers and numbers[name] != most and is_worse_full(who, name, most, turn.state):
        most -= 1  # a track that is filled unawares would set nothing off
    return least, most


def _move(turn: Turn, who: Character, name: str, shift: Shift, rise: int = 0) -> None:
    """Give a number this shift, as far as its limits allow. `rise` is added for good."""
    now, was = who.numbers()[name], who.shifts.get(name, NONE)
    if shift == was and not rise:
        return
    least, most = _limits(turn, who, name)
    if not now and who.status != "alive" and f"max_{name}" in who.numbers():
        most = min(most, rise)  # only a raised maximum gets the fallen up
    own = now - was.in_all + rise
    value, in_the_open = (min(most, max(least, own + amount)) for amount in shift)
    shift = Shift(*(_within(got - own, amount) for got, amount in zip((value, in_the_open), shift, strict=True)))
    if (value, shift) != (now, was):
        _emit(turn, who, name, value, shift, secret=shift.in_the_open == was.in_the_open and not rise)


def _within(amount: int, most: int) -> int:
    """An amount, kept between 0 and another, which may be negative."""
    return sorted((0, amount, most))[1]


def _cut_back(turn: Turn, who: Character) -> None:
    """Lower each number that is now above its maximum. Harm that is only counted, such as wounds, stays as it is."""
    numbers = who.numbers()
    for name, (_, most) in bounds_of(who, turn.state).items():
        if numbers.get(name, most) > most and (f"max_{name}" in numbers or name not in who.harm_numbers):
            _emit(turn, who, name, most, who.shifts.get(name, NONE), secret=False)


def _emit(turn: Turn, who: Character, name: str, value: int, shift: Shift, secret: bool) -> None:
    turn.emit(NumberShifted(who=who.id, field=name, value=value, shift=shift[0], open_shift=shift[1], secret=secret))
