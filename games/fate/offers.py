"""A Fate player's buttons: invoking an aspect, and conceding."""

from collections.abc import Iterator, Sequence

from wyrdlog import gamekit as kit
from wyrdlog.games.fate.events import Checked
from wyrdlog.games.fate.sheet import Sheet


def invoking(who: Sheet) -> Iterator[kit.Move]:
    for heading, options in (("Invoke for +2", ()), ("Invoke to roll again", ("--reroll",))):
        invoke = ("invoke", who.name, *options)
        if who.fate_points:
            yield from (kit.Move(heading, aspect, (*invoke, "--", aspect)) for aspect in who.aspects)
            yield kit.Move(heading, "Another aspect", (*invoke, "--"), "Which aspect?")
        yield kit.Move(heading, "A free invoke", (*invoke, "--free", "--"), "Which aspect?")


def moves(who: Sheet, party: Sequence[kit.Character], state: kit.State) -> Iterator[kit.Move]:
    """The check that an invoke builds on may have been made in secret, so one is offered with or without."""
    if not who.is_beaten:
        yield from (move._replace(is_tried=False) for move in invoking(who))
    if state.fight and state.fight.gives_a_turn_to(who) and who.id in state.fight.order:
        yield kit.Move("Give up", "Concede", ("concede", who.name))


OFFERS = kit.Offers[Sheet](
    moves,
    seat_verbs=("invoke", "concede"),
    usual_roll=lambda who, rules: "4dF",
    builds_on={"invoke": Checked},
    chooses_how_to_absorb=True,
)
