"""Short and long rests. Each is judged by the sheet as the rest began."""

from typing import NamedTuple

from wyrdlog.gamekit import (
    DAY,
    HOUR,
    LONG_REST,
    Passing,
    PausedRest,
    TimerStarted,
    TimerStopped,
    Turn,
    end_conditions,
    refill_counts,
)
from wyrdlog.games.fifth import events
from wyrdlog.games.fifth.conditions import ease_exhaustion, end_concentration
from wyrdlog.games.fifth.healing import regain
from wyrdlog.games.fifth.sheet import BROKEN_REST, NEXT_LONG_REST, Sheet, is_2014

SHORT_REST = HOUR
BETWEEN_LONG_RESTS = DAY - LONG_REST
TIME_TO_RESUME = HOUR


class Progress(NamedTuple):
    """The seconds into a rest at which a short rest and a long rest will be complete."""

    short_at: int
    long_at: int
    began_at_zero: int = 0


def progress_of(who: Sheet, passing: Passing, elapsed: int = 0) -> Progress:
    """A rest's progress so far. `elapsed` is how far the character's timers have run since it began."""
    if passing.progress:
        return Progress(*passing.progress)
    if who.hp == 0:  # only a rest that goes on into another day can give them anything
        return Progress(DAY + SHORT_REST, DAY + LONG_REST, began_at_zero=1)
    if who.rest_owed:
        return Progress(SHORT_REST, who.rest_owed)
    wait = who.timers[NEXT_LONG_REST] + elapsed if NEXT_LONG_REST in who.timers else 0
    return Progress(SHORT_REST, wait + LONG_REST)


def next_rest(who: Sheet, passing: Passing) -> int:
    return progress_of(who, passing).long_at - passing.rested


def rest(turn: Turn, who: Sheet, passing: Passing, seconds: int) -> Progress:
    progress = progress_of(who, passing, seconds)
    rested, whole = passing.rested, passing.carried + passing.seconds
    forget_broken_rest(turn, who)
    if rested == progress.long_at:
        finish_long_rest(turn, who)
        has_more_to_gain = who.exhaustion or who.hit_dice < who.level
        days = 1 if has_more_to_gain else max(1, (whole - rested) // DAY)  # the last night's is as good as them all
        return Progress(whole + SHORT_REST, rested + days * DAY)
    if rested == whole >= progress.short_at:
        finish_short_rest(turn, who, too_soon=passing.seconds >= LONG_REST)
        return progress._replace(short_at=rested + SHORT_REST)
    if rested == whole >= SHORT_REST and progress.began_at_zero:
        turn.emit(events.RestWasted(who=who.id))
    return progress


def finish_short_rest(turn: Turn, who: Sheet, too_soon: bool = False) -> None:
    turn.emit(events.ShortRestFinished(who=who.id, too_soon=too_soon))
    refill_counts(turn, who, "short")


def finish_long_rest(turn: Turn, who: Sheet) -> None:
    """Give a long rest's benefits. It ends concentration, since they have slept, and they get up from it."""
    most = max(1, who.level // 2) if is_2014(turn.state.rules) else who.level
    turn.emit(events.LongRestFinished(who=who.id, hit_dice=min(most, who.level - who.hit_dice)))
    turn.emit(TimerStarted(who=who.id, timer=NEXT_LONG_REST, seconds=BETWEEN_LONG_RESTS))
    end_concentration(turn, who)
    if who.exhaustion:
        ease_exhaustion(turn, who)
    if (missing := who.maximum(turn.state.rules) - who.hp) > 0:
        regain(turn, who, missing)
    if turn.asked.meaning > 1 and not who.has("unconscious"):
        end_conditions(turn, who, "prone")
    refill_counts(turn, who, "short", "long")


def interrupt(turn: Turn, who: Sheet, paused: PausedRest) -> None:
    """Interrupt a long rest. If it is resumed soon, it needs one more hour than it had left."""
    owed = Progress(*paused.progress).long_at - paused.seconds + HOUR
    if owed < LONG_REST:
        turn.emit(events.RestOwed(who=who.id, seconds=owed))
        turn.emit(TimerStarted(who=who.id, timer=BROKEN_REST, seconds=TIME_TO_RESUME))


def forget_broken_rest(turn: Turn, who: Sheet) -> None:
    if who.rest_owed:
        turn.emit(events.RestOwed(who=who.id, seconds=0))
        turn.emit(TimerStopped(who=who.id, timer=BROKEN_REST))
