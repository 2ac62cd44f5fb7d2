"""Passing the turn means ending the turn that its sender can see. If another has ended it, no second turn is ended."""

from wyrdlog.app.access.request_keys import Conflict
from wyrdlog.projections.state import State


def mark_of(state: State) -> str:
    """A text that differs from one turn of a fight to the next. It is empty if no fight is on."""
    return f"{fight.round} {fight.count_now} {fight.turn}" if (fight := state.fight) else ""


def refuse_if_over(state: State, mark: str) -> None:
    if mark and state.fight and mark != mark_of(state):
        whose = f" It is now {state.acting.name}'s turn." if state.acting else ""
        raise Conflict(f"That turn had already ended.{whose}", "No one was skipped.")
