"""Events of Fate Core. Consequences, which a character of any game may carry, are shared events."""

from typing import Literal

from wyrdlog.gamekit import Event, Harmed, Tested

Track = Literal["physical", "mental"]


class HitTaken(Harmed):
    tag = "fate.hit-taken"
    track: Track


class StressChecked(Event):
    tag = "fate.stress-checked"
    track: Track
    box: int


class TakenOut(Event):
    tag = "fate.taken-out"
    seen_as = "is taken out"
    lasts = True


class StressCleared(Event):
    tag = "fate.stress-cleared"


class Checked(Tested):
    tag = "fate.checked"
    purpose = "check"
    bonus: int
    shifts: int


class CheckClosed(Event):
    """The scene of their latest check is over, so no invoke can change it."""

    tag = "fate.check-closed"


class Invoked(Event):
    tag = "fate.invoked"
    repeats = Checked
    aspect: str
    cost: int
    reroll: bool = False


class Compelled(Event):
    tag = "fate.compelled"
    aspect: str
    points: int


class Conceded(Event):
    tag = "fate.conceded"
    seen_as = "concedes"
    withdraws = True
    lasts = True
    points: int


class Refreshed(Event):
    tag = "fate.refreshed"
    points: int
