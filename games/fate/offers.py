"""A Fate player's buttons: invoking an aspect, and conceding."""

from collections.abc import Iterator, Sequence

from wyrdlog import gamekit as kit
from wyrdlog.games.fate.sheet import Sheet


def moves(who: Sheet, party: Sequence[kit.Character], state: kit.State) -> Iterator[kit.Move]:
    for heading, options in (("Invoke for +2", ()), ("Invoke to roll again", ("--reroll",))):
        for aspect in who.aspects:
            yield kit.Move(heading, aspect, ("invoke", who.name, *options, "--", aspect))
        yield kit.Move(heading, "Another aspect", ("invoke", who.name, *options, "--"), "Which aspect?")
    yield kit.Move("Invoke for +2", "A free invoke", ("invoke", who.name, "--free", "--"), "Which aspect?")
    if state.fight and who.id in state.fight.order:
        yield kit.Move("Give up", "Concede", ("concede", who.name))


OFFERS = kit.Offers[Sheet](moves, seat_verbs=("invoke", "concede"), usual_roll=lambda who, rules: "4dF")
