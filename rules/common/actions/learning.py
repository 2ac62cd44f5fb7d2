"""The verbs that keep an action on a sheet: `learn`, and `arm` for one that is only an attack."""

from typing import Annotated

from pydantic import Field

from wyrdlog.ledger.events.actions import Action, Armed, Forgot, Learned
from wyrdlog.projections.character import Character
from wyrdlog.projections.names import called, fitting, pick_text
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable
from wyrdlog.rules.common.actions.steps import Step, play_on_themselves
from wyrdlog.rules.common.actions.use import Costs
from wyrdlog.rules.common.roster import LONGEST_NAME
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Kind, Option, Word
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import quoted

MOST_ACTIONS = 400


def _name_on_the_sheet(who: Character, name: str) -> str:
    """The name under which an action is kept: that of any which it replaces."""
    if same := called(name, ((name, name) for name in who.actions)):
        return same[0][0]
    if len(who.actions) >= MOST_ACTIONS:
        raise Refusal(f"{who.name} has {MOST_ACTIONS} actions, which is the most.", "Replace one, by its name.")
    return name


def learn(turn: Turn, who: Character, action: Action) -> None:
    """Keep an action, in place of any of that name."""
    if (name := _name_on_the_sheet(who, action.name)) != action.name:
        turn.emit(Forgot(who=who.id, name=name))
    turn.emit(Learned(who=who.id, action=action))


class Learn(Each):
    """Each LINE is an ordinary one, in quotes and without its names. After `then`, it reaches only those whom the
    line before hit, or who failed its save. After `self`, it reaches the user. With no lines, it is from the book.

    wyrdlog learn Wren Bind --costs slot2 "save wis --vs 15" "then afflict restrained --for 1 minute"
    wyrdlog learn Wren fireball,shield
    """

    tag = "learn"
    needs_a_sheet = True
    action: Annotated[str, Word("ACTION")]
    lines: Annotated[tuple[str, ...], Word("LINE")] = ()
    costs: Costs = ()
    leaves: Annotated[str, Field(max_length=200), Option("What its lines leave to the table.", "TEXT")] = ""
    off: Annotated[bool, Option("They no longer have it.")] = False

    # What the words came to when they were typed
    actions: tuple[Action, ...] = ()
    steps: tuple[Step, ...] = ()
    """Its `always` lines."""

    def each(self, turn: Turn, who: Character) -> None:
        if self.off:
            if not fitting(self.action, who.actions.items()):
                cause = f"{who.name} has no action called '{self.action}'."
                raise NotApplicable(cause, "See what they have with `$next`.", next=f"show {quoted(who.name)}")
            turn.emit(Forgot(who=who.id, name=pick_text(self.action, who.actions, "action called")))
        for action in self.actions:
            learn(turn, who, action)
        play_on_themselves(turn, self.steps, who)


class Arm(Each):
    """Takes any of `attack`'s options. Their first attack is their default, and one of the same name is replaced.

    wyrdlog arm Mira sword 1d8
    wyrdlog arm Mira bow 1d6 --ranged
    """

    tag = "arm"
    needs_a_sheet = True
    attack: Annotated[str, Field(max_length=LONGEST_NAME), Word("ATTACK")]
    damage: Annotated[str, Word("DAMAGE", Kind.AMOUNT)]
    options: Annotated[tuple[str, ...], Word("OPTION", Kind.COMMAND)] = ()

    def each(self, turn: Turn, who: Character) -> None:
        turn.emit(
            Armed(who=who.id, name=_name_on_the_sheet(who, self.attack), damage=self.damage, options=self.options)
        )
