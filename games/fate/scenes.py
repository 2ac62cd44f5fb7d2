"""What the end of a scene, and the start of a session, do to a Fate sheet."""

from wyrdlog.gamekit import Turn
from wyrdlog.games.fate import events
from wyrdlog.games.fate.sheet import Sheet


def scene_ends(turn: Turn, who: Sheet) -> None:
    close_check(turn, who)
    if any(who.stress.values()) or who.taken_out:
        turn.emit(events.StressCleared(who=who.id))


def session_starts(turn: Turn, who: Sheet) -> None:
    close_check(turn, who)
    if who.fate_points < who.refresh:
        turn.emit(events.Refreshed(who=who.id, points=who.refresh - who.fate_points))


def close_check(turn: Turn, who: Sheet) -> None:
    if who.latest_check:
        turn.emit(events.CheckClosed(who=who.id))
