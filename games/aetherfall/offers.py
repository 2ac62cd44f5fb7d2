"""An Aetherfall player's buttons. The sheet has no skill or potion to go by, so the GM confirms each."""

from collections.abc import Iterator, Sequence

from wyrdlog import gamekit as kit
from wyrdlog.games.aetherfall.sheet import Sheet


def moves(who: Sheet, party: Sequence[kit.Character], state: kit.State) -> Iterator[kit.Move]:
    for patient in (one for one in party if isinstance(one, Sheet)):
        aid = ("aid", patient.name, "--healer", who.name)
        if patient.dying:
            yield kit.Move("Medicine", patient.name, (*aid, "medicine", "--target"), "What is your Medicine skill?")
        if patient.wounds:
            yield kit.Move("Give a potion", patient.name, (*aid, "potion"), "How much does it heal?")
            yield kit.Move("Mend", patient.name, (*aid, "mend"), "How much does it heal?")


OFFERS = kit.Offers[Sheet](moves, usual_roll=lambda who, rules: "1d100")
