"""What the end of a scene, and the start of a session, do to a Fate sheet."""

from ledger.events import fate
from projections.fate import Sheet
from rules.turn import Turn


def scene_ends(turn: Turn, who: Sheet) -> None:
    close_check(turn, who)
    if any(who.stress.values()) or who.taken_out:
        turn.emit(fate.StressCleared(who=who.id))


def session_starts(turn: Turn, who: Sheet) -> None:
    close_check(turn, who)
    if who.fate_points < who.refresh:
        turn.emit(fate.Refreshed(who=who.id, points=who.refresh - who.fate_points))


def close_check(turn: Turn, who: Sheet) -> None:
    if who.latest_check:
        turn.emit(fate.CheckClosed(who=who.id))
