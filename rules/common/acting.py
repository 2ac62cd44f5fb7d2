"""What every game's attacks and aid share. Each game says what stops its own characters from acting."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

from wyrdlog.ledger.events.core import HealingGiven
from wyrdlog.projections.character import Character
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, NotApplicable, alive, source_fields
from wyrdlog.rules.common.bare import require_a_sheet
from wyrdlog.rules.common.effects.rolls import Bearing
from wyrdlog.rules.each import Each, Sheet, of_another_game
from wyrdlog.rules.fields import Kind, Option, Ref, Word
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import listed

SeatBonus = Annotated[int | str, Option("Added to the roll: a number, or dice.", "N", Kind.BONUS, for_seats=True)]
"""`--bonus` on a roll that a player may make from their seat."""


class Tending(Command):
    """A command in which one character tends another. An audit follows the healer, to explain why no help came."""

    if TYPE_CHECKING:  # each command declares the field, with its own help and in its own place
        healer: str

    def tended_by(self) -> str:
        """The healer's id, or "" if none was named."""
        return self.healer


def unable_to_tend(healer: Character) -> str:
    """The state that stops a character from tending anyone, such as "dying", or "" if they can."""
    if healer.status != "alive":
        return healer.status.replace("-", " ")
    cause = mechanics_of(healer).unable(healer)
    return cause.state if cause else ""


def able_healer(turn: Turn, id: str) -> Character:
    """The healer's sheet, or a refusal if they cannot tend anyone."""
    healer: Character = alive(turn, id)
    require_a_sheet(healer, "tending anyone")
    if state := unable_to_tend(healer):
        raise Refusal(f"{healer.name} is {state}, and can tend no one.", "Name another --healer.")
    return healer


@contextmanager
def healing(turn: Turn, who: Character, source: Ref | None) -> Iterator[None]:
    """Credit a source, if there is one, with all that this block puts back on a character's gauges."""
    before = who.gauges(turn.state.rules) if source else []
    yield
    if source:
        gains = (now.left - was.left for was, now in zip(before, who.gauges(turn.state.rules), strict=True))
        turn.emit(HealingGiven(who=who.id, amount=sum(max(0, gain) for gain in gains), **source_fields(source)))


def refuse_without_damage(**options: object) -> None:
    """Refuse any of these options that was given, for a roll that deals no damage."""
    if idle := listed(f"--{option.replace('_', '-')}" for option, is_given in options.items() if is_given):
        raise Refusal(f"There is no damage for {idle} to bear on.", f"Add --damage AMOUNT, or leave out {idle}.")


class Attacking(Each[Sheet]):
    """The base of each game's `attack`. `who` are the attackers."""

    rolls = True
    answers = True
    rolls_with = ("attack",)
    target: Annotated[str, Word("TARGET", Kind.NAME)]
    damage: Annotated[str, Option("A hit, if it succeeds.", "AMOUNT", Kind.AMOUNT)] = ""
    saved: Annotated[
        str, Option("One of their saved attacks, if not the first, or `none`.", "ATTACK", name="--with", for_seats=True)
    ] = ""
    """Never stored: the saved attack's damage and options are stored in its place."""

    def subjects(self) -> set[str]:
        return {self.target}

    def victim(self, turn: Turn) -> Any:
        """The target's sheet. Once they are dead, the rest of a group do not attack."""
        turn.settle()  # attackers go one after another, and an earlier one may have broken a concentration
        if turn.sheet(self.target).dead and turn.events:
            raise NotApplicable("The target fell to an earlier attacker.", "")
        target = alive(turn, self.target)
        if not self.suits(target):
            raise of_another_game(target, "attack")
        return target

    def miss(self, bearing: Bearing) -> None:
        """Keep any damage dice that the table rolled with a miss. In a group, the next face is the next attacker's."""
        if self.damage and not (self.is_for_a_group or bearing.turn.asked.is_followed):
            bearing.set_damage_aside(self.damage)
