"""What time, rest and a new session bring."""

from wyrdlog.gamekit import HouseRules, Passing, Turn, alive, spoken
from wyrdlog.games.rulesfile.effects import apply, begin_countdown
from wyrdlog.games.rulesfile.events import CountdownEnded
from wyrdlog.games.rulesfile.sheet import Sheet


def on_timers(turn: Turn, who: Sheet, timers: list[str], passing: Passing) -> None:
    for name in list(who.countdowns):
        if who.countdowns.get(name, 1) > 0:
            continue
        countdown = who.book(turn.state.rules).countdown.get(name)
        turn.emit(CountdownEnded(who=who.id, countdown=name, ran_out=True))
        if countdown:
            if countdown.repeats:  # first, so that what follows can end it
                begin_countdown(turn, who, name)
            with turn.occasion(f"after {spoken(passing.now)}"):
                apply(turn, who, countdown.then, f"time ran out while {name}")


def short_rest(who: Sheet, rules: HouseRules) -> int:
    return who.book(rules).seconds_of_rest("short")


def rest(turn: Turn, who: Sheet, passing: Passing, seconds: int) -> None:
    """Apply the effect of each length of rest that was reached in the last so many seconds, in order."""
    book, rested, due = who.book(turn.state.rules), passing.rested, []
    for length, effect in book.rest.items():
        step = book.seconds_of_rest(length)
        last = rested if effect.repeats else min(rested, step)
        due += [(moment, effect) for moment in range(((rested - seconds) // step + 1) * step, last + 1, step)]
    for moment, effect in sorted(due, key=lambda pair: pair[0]):
        with turn.occasion(f"after {spoken(moment)}" if effect.repeats else "rest"):
            apply(turn, who, effect, "what a rest brought")


def session_starts(turn: Turn, who: Sheet) -> None:
    if not who.npc:
        apply(turn, alive(turn, who.id), who.book(turn.state.rules).session, "what a new session brought")
