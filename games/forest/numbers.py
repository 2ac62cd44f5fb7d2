"""A new Forest sheet, and the bounds of its numbers."""

from wyrdlog.gamekit import LARGEST_NUMBER, HouseRules, Turn
from wyrdlog.games.forest.events import Attribute
from wyrdlog.games.forest.sheet import ATTRIBUTES, MOST_DOOM, MOST_ECHOES, Sheet

STARTING_DOOM = 6
HIGHEST_SCORE = 1_000


def roll_attribute(turn: Turn, who: Sheet, attribute: Attribute) -> int:
    return turn.total(who, attribute, "3d6")


def starting_numbers(turn: Turn, blank: Sheet, given: dict[str, int]) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for attribute in ATTRIBUTES:
        most = given.get(f"max_{attribute}", given.get(attribute))
        most = roll_attribute(turn, blank, attribute) if most is None else most
        numbers |= {f"max_{attribute}": most, attribute: most}
        blank.maxima[attribute] = most
    numbers["vitality"] = given.get("max_vitality", blank.max_vitality)
    if blank.has_doom:
        numbers["doom"] = STARTING_DOOM
    if blank.succeeds:
        numbers["degree"] = max(1, turn.sheet(blank.succeeds).numbers().get("degree", 1) - 1)
    return numbers | given


def bounds(who: Sheet, rules: HouseRules) -> dict[str, tuple[int, int]]:
    return {
        **{f"max_{attribute}": (1, HIGHEST_SCORE) for attribute in ATTRIBUTES},
        **{str(attribute): (0, who.maxima[attribute]) for attribute in ATTRIBUTES},
        "max_vitality": (1, LARGEST_NUMBER),
        "vitality": (0, who.max_vitality),
        "doom": (0, MOST_DOOM),
        "degree": (1, LARGEST_NUMBER),
        "echoes": (0, MOST_ECHOES),
    }
