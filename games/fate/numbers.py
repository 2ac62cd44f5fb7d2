"""A new Fate sheet, and the bounds of its numbers."""

from wyrdlog.gamekit import HouseRules, Turn
from wyrdlog.games.fate.sheet import Sheet

STARTING_REFRESH = 3
SKILL = (-4, 20)


def starting_numbers(turn: Turn, blank: Sheet, given: dict[str, int]) -> dict[str, int]:
    return dict.fromkeys(("refresh", "fate_points"), given.get("refresh", STARTING_REFRESH)) | given


def bounds(who: Sheet, rules: HouseRules) -> dict[str, tuple[int, int]]:
    return {"physique": SKILL, "will": SKILL}
