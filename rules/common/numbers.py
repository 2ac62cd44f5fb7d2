"""The numbers that `add` and `adjust` write on a sheet, and the bounds that they must keep."""

import re
from collections.abc import Iterable, Mapping

from wyrdlog.ledger.events.core import Adjusted
from wyrdlog.projections.character import Character
from wyrdlog.projections.names import suggestion
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.common.bare import require_a_sheet
from wyrdlog.rules.fields import LARGEST_NUMBER, Setting
from wyrdlog.rules.game import game_of, mechanics_of
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import listed, quoted

SPELLINGS = {"armor": "armour"}


def number_called(who: Character, typed: str) -> str:
    """The sheet's own name for a typed number: `armor` is `armour`."""
    name = typed.replace("-", "_")
    usual = {**SPELLINGS, **who.spellings}.get(name, name)
    return usual if usual != name and usual in who.numbers() and name not in who.numbers() else name


def read_numbers(who: Character, settings: Iterable[Setting]) -> dict[str, int]:
    """The new value of each number that the settings name. `6/14` names a number and its maximum."""
    held, given = who.numbers(), {}
    for name, operator, text in settings:
        require_a_sheet(who, f"the number {name}")
        name = number_called(who, name)
        found = re.fullmatch(r"([+-]?[0-9]{1,7})(?:/([0-9]{1,7}))?", text)
        if not found or (found[2] and operator != "="):
            or_both = f", or {name}=3/10 with its maximum" if f"max_{name}" in held else ""
            raise Refusal(f"'{text}' is not a value for {name}.", f"Write a number: {name}=3{or_both}.")
        values = {name: int(found[1])} | ({f"max_{name}": int(found[2])} if found[2] else {})
        for field, value in values.items():
            if field not in held and (operator != "=" or not who.accepts_new_number(field)):
                cause = f"{who.name}'s {game_of(who).title} sheet has no number called '{field}'."
                if any(field in things for things in who.usual_pools.values()):
                    line = f"pool {quoted(who.name)} {field} {value}"
                    raise Refusal(cause, "That is a count. Leave it out here, and give it with `$next`.", next=line)
                raise Refusal(cause, suggestion(field, held) or f"It has {listed(held, most=40)}.")
            if field in given:
                raise Refusal(f"{field} is given twice.", "Give it once.")
            start = 0 if operator == "=" else held[field]
            given[field] = start + (-value if operator == "-=" else value)
    return given


def bounds_of(who: Character, state: State) -> dict[str, tuple[int, int]]:
    return {"life": (1, LARGEST_NUMBER), **mechanics_of(who).bounds(who, state.rules)}


def is_worse_full(who: Character, thing: str, most: int, state: State) -> bool:
    """Whether a number counts harm, as stress does."""
    empty, full = who.copy(), who.copy()
    empty.write(thing, 0)
    full.write(thing, most)
    return sum(full.shortfalls(state.rules)) > sum(empty.shortfalls(state.rules))


def keep_in_bounds(turn: Turn, who: Character, given: Mapping[str, int]) -> None:
    """Refuse any given number that is out of bounds, and lower any other that is now above its maximum."""
    bounds = bounds_of(who, turn.state)
    for field, value in (who.numbers() | dict(given)).items():
        limits = bounds.get(field, (0, LARGEST_NUMBER))
        if field not in given and value > limits[1]:
            turn.emit(Adjusted(who=who.id, field=field, value=limits[1]))
        else:
            refuse_outside(limits, who, field, value)


def refuse_outside(limits: tuple[int, int], who: Character, field: str, value: int) -> None:
    least, most = limits
    if not least <= value <= most:
        hint = "Give one in that range."
        if value > most and f"max_{field}" in who.numbers():
            hint = f"To raise the maximum too, write {field}={value}/{value}."
        elif field.startswith("max_") and value < least:
            hint = f"For one that is empty, give its maximum too: {field.removeprefix('max_')}=0/10."
        raise Refusal(f"{who.name}'s {field} must be from {least:,} to {most:,}, not {value:,}.", hint)
