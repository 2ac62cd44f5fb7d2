"""Regeneration: hit points that come back as each turn starts, unless some type of damage has halted them."""

from collections.abc import Iterable

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import events
from wyrdlog.games.fifth.healing import regain
from wyrdlog.games.fifth.sheet import HALTS, Sheet


def halting_types(who: Sheet) -> list[str]:
    return [HALTS[name] for name, is_set in who.extras.items() if is_set and name in HALTS]


def halt(turn: kit.Turn, who: Sheet, parts: Iterable[events.Part]) -> None:
    """Halt their next regeneration, if any of a hit's damage does that."""
    halting = halting_types(who)
    if any(part.taken and part.type in halting for part in parts) and not who.is_halted:
        turn.emit(events.RegenerationHalted(who=who.id))


def regenerate(turn: kit.Turn, who: Sheet) -> None:
    """Only the undying regenerate at 0 hit points, and they die if they cannot."""
    if who.is_halted:
        turn.emit(events.RegenerationFellDue(who=who.id, was_halted=True))
        if who.is_undying and not who.hp:
            turn.emit(kit.Died(who=who.id, cause="starting a turn at 0 hit points without regenerating"))
    elif (who.hp or who.is_undying) and who.hp < who.maximum(turn.state.rules):
        turn.emit(events.RegenerationFellDue(who=who.id))
        regain(turn, who, who.extras["regeneration"])
