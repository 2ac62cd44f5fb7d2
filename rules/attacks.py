"""What every game's `attack` shares."""

from typing import Annotated, Any

from wyrdlog.projections.character import Character
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable, alive
from wyrdlog.rules.each import Each, Sheet, of_another_game
from wyrdlog.rules.fields import Kind, Option, Word
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import listed


def refuse_without_damage(**options: object) -> None:
    """Refuse any of these options that was given, for a roll that deals no damage."""
    if idle := listed(f"--{option.replace('_', '-')}" for option, is_given in options.items() if is_given):
        raise Refusal(f"There is no damage for {idle} to bear on.", f"Add --damage AMOUNT, or leave out {idle}.")


class Attacking(Each[Sheet]):
    """The base of each game's `attack`. `who` are the attackers."""

    rolls = True
    answers = True
    target: Annotated[str, Word("TARGET", Kind.NAME)]
    damage: Annotated[str, Option("A hit, if it succeeds.", "AMOUNT", Kind.AMOUNT)] = ""
    saved: Annotated[
        str, Option("One of their saved attacks, if not the first.", "ATTACK", name="--with", for_seats=True)
    ] = ""
    """Never stored: the saved attack's damage and options are stored in its place."""

    def subjects(self) -> set[str]:
        return {self.target}

    def victim(self, turn: Turn) -> Any:
        """The target's sheet. Once they are dead, the rest of a group do not attack."""
        if turn.sheet(self.target).dead and turn.events:
            raise NotApplicable("The target fell to an earlier attacker.", "")
        target = alive(turn, self.target)
        if not self.suits(target):
            raise of_another_game(target, "attack")
        return target

    def miss(self, turn: Turn, who: Character) -> None:
        """Keep any damage dice that the table rolled with a miss. In a group, the next face is the next attacker's."""
        if self.damage and not self.is_for_a_group:
            turn.set_aside(who, self.damage)
