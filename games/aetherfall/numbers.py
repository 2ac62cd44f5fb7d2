"""A new Aetherfall sheet, and the bounds of its numbers."""

from collections.abc import Mapping
from typing import get_args

from wyrdlog.gamekit import Adjusted, HouseRules, Turn
from wyrdlog.games.aetherfall.events import Soak
from wyrdlog.games.aetherfall.sheet import FATAL_FAILURES, Sheet

HUMAN = (-3, 3)
MONSTROUS = (-100, 100)


def starting_numbers(turn: Turn, blank: Sheet, given: dict[str, int]) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for kind in get_args(Soak):
        if most := given.get(f"max_{kind}", given.get(kind)):
            numbers |= {f"max_{kind}": most, kind: most}
    return numbers | given


def after_adjust(turn: Turn, who: Sheet, given: Mapping[str, int]) -> None:
    """Raise the maximum to match a soak that was set above it, since that is new armour."""
    for kind in get_args(Soak):
        if who.soak(kind) > who.max_soak(kind) and f"max_{kind}" not in given:
            turn.emit(Adjusted(who=who.id, field=f"max_{kind}", value=who.soak(kind)))


def bounds(who: Sheet, rules: HouseRules) -> dict[str, tuple[int, int]]:
    return {
        **dict.fromkeys(("br", "pw"), MONSTROUS if who.npc else HUMAN),
        **{kind: (0, who.max_soak(kind)) for kind in get_args(Soak)},
        "wounds": (0, who.collapse_at(rules)),
        "exhaustion": (0, who.exhaustion_track(rules).boxes),
        "failures": (0, FATAL_FAILURES if who.dead else FATAL_FAILURES - 1),
    }
