"""A new sheet's numbers and their bounds."""

from wyrdlog.gamekit import LARGEST_NUMBER, HouseRules, Turn
from wyrdlog.games.rulesfile.sheet import Sheet


def default_numbers(who: Sheet, rules: HouseRules) -> dict[str, int]:
    numbers = {}
    for name, number in who.book(rules).numbers.items():
        if number.has_a_maximum:
            numbers[f"max_{name}"] = number.boxes or number.start
        numbers[name] = number.start
    return numbers


def starting_numbers(turn: Turn, who: Sheet, given: dict[str, int]) -> dict[str, int]:
    """A new character's numbers. A pool starts full, whichever of its two numbers is given."""
    numbers = default_numbers(who, turn.state.rules)
    for name, number in who.book(turn.state.rules).numbers.items():
        if number.kind == "pool":
            numbers[name] = numbers[f"max_{name}"] = given.get(f"max_{name}", given.get(name, number.start))
    return numbers | given


def bounds(who: Sheet, rules: HouseRules) -> dict[str, tuple[int, int]]:
    found = dict.fromkeys(who.values, (-LARGEST_NUMBER, LARGEST_NUMBER))  # for any that the file no longer has
    for name, number in who.book(rules).numbers.items():
        if number.has_a_maximum:
            found |= {f"max_{name}": number.range, name: (0, who.maximum(name))}
        else:
            found[name] = number.range
    return found
