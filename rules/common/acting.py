"""Who can act, and who can tend another. Each game says what stops its own characters."""

from typing import Annotated

from wyrdlog.projections.character import Character
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, alive
from wyrdlog.rules.fields import Option
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.turn import Turn

SeatBonus = Annotated[int, Option("Added to the roll.", "N", for_seats=True)]
"""`--bonus` on a roll that a player may make from their seat."""


class Tending(Command):
    """A command in which one character tends another. An audit follows the healer, to explain why no help came."""

    def tended_by(self) -> str:
        """The healer's id, or "" if none was named."""
        raise NotImplementedError


def refuse_if_unable(who: Character, deed: str) -> None:
    if cause := mechanics_of(who).unable(who):
        raise cause.refusal(f"{who.name} is {cause.state} and cannot {deed}.", about=who.id)


def unable_to_tend(healer: Character) -> str:
    """The state that stops a character from tending anyone, such as "dying", or "" if they can."""
    if healer.status != "alive":
        return healer.status.replace("-", " ")
    cause = mechanics_of(healer).unable(healer)
    return cause.state if cause else ""


def able_healer(turn: Turn, id: str) -> Character:
    """The healer's sheet, or a refusal if they cannot tend anyone."""
    healer: Character = alive(turn, id)
    if state := unable_to_tend(healer):
        raise Refusal(f"{healer.name} is {state}, and can tend no one.", "Name another --healer.")
    return healer
