"""Lengths of game time."""

from typing import Literal, NamedTuple

from wyrdlog.wording import counted

ROUND = 6
MINUTE = 60
TICK = 10 * MINUTE
HOUR = 60 * MINUTE
WATCH = 4 * HOUR
DAY = 24 * HOUR
WEEK = 7 * DAY

COUNTS_A_ROUND = 5

Unit = Literal[
    "count", "second", "round", "minute", "tick", "hour", "watch", "day", "week", "exchange", "scene", "session"
]

SECONDS: dict[Unit, int] = {
    "count": 0,  # a step of a timing track has no length
    "second": 1,
    "round": ROUND,
    "minute": MINUTE,
    "tick": TICK,
    "hour": HOUR,
    "watch": WATCH,
    "day": DAY,
    "week": WEEK,
    "exchange": ROUND,
    "scene": 0,  # only an effect lasts for scenes or sessions
    "session": 0,
}


class Duration(NamedTuple):
    """Time as the table gave it. The unit matters: rounds are combat."""

    number: int
    unit: Unit

    @property
    def seconds(self) -> int:
        return self.number * SECONDS[self.unit]

    def cut_to(self, seconds: int) -> "Duration":
        """A shorter duration, in this one's unit if that divides it, and otherwise in the largest that does."""
        units: tuple[Unit, ...] = (self.unit, "hour", "minute", "second")
        unit = next(unit for unit in units if seconds % SECONDS[unit] == 0)
        return Duration(seconds // SECONDS[unit], unit)

    def __str__(self) -> str:
        return counted(self.number, self.unit, "watches" if self.unit == "watch" else "")


def spoken(seconds: int) -> str:
    """Seconds in words, such as `2 days 4 hours` or `3 rounds`."""
    if seconds < MINUTE and seconds % ROUND == 0:
        return str(Duration(seconds // ROUND, "round"))
    units: tuple[Unit, ...] = ("week", "day", "hour", "minute", "second")
    parts = []
    for unit in units:
        number, seconds = divmod(seconds, SECONDS[unit])
        if number:
            parts.append(str(Duration(number, unit)))
    return " ".join(parts)


def roughly(seconds: int) -> str:
    """Time left, as it is read at a glance. From an hour up it is rounded to its two largest units: `about 4 weeks`."""
    step = DAY if seconds >= SECONDS["week"] else HOUR if seconds >= DAY else MINUTE if seconds >= HOUR else 1
    rounded = (seconds + step // 2) // step * step
    return "about " * (rounded != seconds) + spoken(rounded)
