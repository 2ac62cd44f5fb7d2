"""What falls due as time passes. The dead have only their conditions to run out."""

from wyrdlog.gamekit import ROUND, Passing, TimerStarted, TimerStopped, Turn
from wyrdlog.games.fifth import rests
from wyrdlog.games.fifth.conditions import end_concentration
from wyrdlog.games.fifth.d20 import Edge
from wyrdlog.games.fifth.dying import death_save
from wyrdlog.games.fifth.healing import come_round, regain
from wyrdlog.games.fifth.regeneration import regenerate
from wyrdlog.games.fifth.sheet import BROKEN_REST, CONCENTRATION, DEATH_SAVE, KNOCKED_OUT, NEXT_LONG_REST, WAKING, Sheet


def turn_begins(turn: Turn, who: Sheet) -> None:
    if who.extras.get("regeneration"):
        regenerate(turn, who)
    if who.status == "dying" and not who.is_undying:
        death_save(turn, who)


def on_timers(turn: Turn, who: Sheet, due: list[str], passing: Passing) -> None:
    if DEATH_SAVE in due:
        turn.emit(TimerStarted(who=who.id, timer=DEATH_SAVE, seconds=ROUND))
        if not passing.by_turns:
            regenerate(turn, who) if who.is_undying else death_save(turn, who, Edge(passing.bonus))
    if WAKING in due:
        regain(turn, who, 1)
    if KNOCKED_OUT in due:
        come_round(turn, who)
        rests.finish_short_rest(turn, who)
    if CONCENTRATION in due:
        end_concentration(turn, who)
    if BROKEN_REST in due:
        rests.forget_broken_rest(turn, who)
    if NEXT_LONG_REST in due:
        turn.emit(TimerStopped(who=who.id, timer=NEXT_LONG_REST))
