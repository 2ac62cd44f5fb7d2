"""`Offers`: what a game has a web page offer as buttons, and which of it a player may record from their seat."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Generic, NamedTuple

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.actions import Action, Words
from wyrdlog.projections.character import Character
from wyrdlog.projections.house_rules import HouseRules
from wyrdlog.projections.state import State
from wyrdlog.rules.game_text import S


class Move(NamedTuple):
    """A button on a seat, such as `Move("Echoes", "d6 Vitality", ("echo", "Mira", "vitality"))`."""

    heading: str
    label: str
    words: Words
    asks: str = ""
    """A question, whose answer is the line's last word."""
    is_tried: bool = True
    """Whether it is offered only if the rules allow it now. Turn this off if that may hang on a secret roll."""
    why_not: str = ""
    """If this is given, the button is greyed out and says it."""


def _none(*_: object) -> tuple[()]:
    return ()


class Offers(NamedTuple, Generic[S]):
    """With no field given, a seat still has its character's actions, checks, saves and counts.

    Whatever is given for a seat is as players see it, so no offer can give a secret away.
    """

    moves: Callable[[S, Sequence[Character], State], Iterable[Move]] = _none
    """A character's other buttons, given the living party. Those that would be refused are left out."""
    seat_verbs: Collection[str] = ()
    """The game's verbs that a player may record for their own character, while it is among their `moves`."""
    defences: Callable[[S, Sequence[Event]], Iterable[Move]] = _none
    """What a character may declare against a blow, given its events. The words are options to add to that entry."""
    tested: Callable[[S, HouseRules, str], Sequence[str] | None] = lambda who, rules, verb: None
    """What a "check" or a "save" is offered with, or None for every word that it takes. "" stands for a bare roll."""
    usual_roll: Callable[[S, HouseRules], str] = lambda who, rules: "1d20"
    levels: Callable[[S, Action], Sequence[int]] = _none
    """The levels at which a character could pay to use an action, the lowest first, if it has levels."""
    most_targets: Callable[[Action, int], int | None] = lambda action, level: None
    """How many a seat may aim an action at, at a level or else at its usual one (0). The GM has no limit."""
    carried: Callable[[S], Iterable[Action]] = _none
    """The book's actions that a character has by carrying something, such as a potion."""
    builds_on: Mapping[str, type[Event]] = {}
    """Each verb that builds on its character's latest roll, with the event of that roll."""
    chooses_how_to_absorb: bool = False
    """Whether whoever is hit has a choice to make. Then a seat's hit on an NPC goes to the GM."""
    is_a_reaction: Callable[[Action], bool] = lambda action: action.kind == "reaction"
    can_answer: Callable[[Action, str, bool], bool] = lambda reaction, action, has_a_striker: True
    """Whether a reaction is of use against a blow, given the action that dealt it and whether a character did."""
