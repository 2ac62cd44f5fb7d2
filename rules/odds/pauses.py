"""An action's lines are listed one at a time, so that three attacks in one entry cost little more than in three.

A command that pauses says what is left of it. That remainder is listed once for each world in which it can begin,
however many ways lead there, as the next step would be.
"""

from typing import NamedTuple

from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.dice import Dice
from wyrdlog.rules.odds.facts import LaterEvents
from wyrdlog.rules.turn import Asked, Later, Shared, Turn


class Remainder(NamedTuple):
    """What is left of a command that has paused. It may not read the earlier events."""

    calls: Later
    asked: Asked
    shared: Shared
    place: int

    def play(self, state: State, dice: Dice) -> State:
        turn = Turn(state, dice, self.place)
        turn.asked, turn.shared, turn.events = self.asked, self.shared, LaterEvents()
        try:
            for action, args in self.calls:
                action(turn, *args)
            turn.settle()
        except Refusal:
            raise Stopped(state, None) from None
        turn.finish()
        return turn.state


class Stopped(Exception):
    """A path ends before its command does: at a pause, or with no `rest` because the whole command lapses."""

    def __init__(self, state: State, rest: Remainder | None) -> None:
        self.state, self.rest = state, rest

    @classmethod
    def at(cls, turn: Turn, calls: Later) -> "Stopped":
        turn.finish()
        return cls(turn.state, Remainder(calls, turn.asked, turn.shared, turn.place))
