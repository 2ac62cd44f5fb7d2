"""A player's buttons under a rules file: the rolls that the file describes, its aid, its tracks and its counts."""

from collections.abc import Iterator, Sequence

from wyrdlog import gamekit as kit
from wyrdlog.games.rulesfile.sheet import Sheet

LARGEST_POOL = 5
"""A file that describes no roll is offered pools of d6s."""


def moves(who: Sheet, party: Sequence[kit.Character], state: kit.State) -> Iterator[kit.Move]:
    if who.status != "alive":
        return
    book = who.book(state.rules)
    for patient in party:
        if patient.status != "alive":
            yield kit.Move("Give aid", patient.name, ("aid", patient.name))
    if not (book.check or book.save or book.attack):
        for dice in range(1, LARGEST_POOL + 1):
            yield kit.Move("Roll, and keep the highest", f"{dice}d6", ("roll", f"{dice}d6kh1", "--for", who.name))
    for name, number in book.numbers.items():
        if number.kind == "track":
            yield kit.Move("Mark", number.label or name, ("gain", who.name, name), "How many?")
        elif number.kind == "count" and not (book.hit and name == book.hit.less):
            yield kit.Move("Spend", number.label or name, ("spend", who.name, name), "How many?")


def tested(who: Sheet, rules: kit.HouseRules, verb: str) -> list[str]:
    """The stats, and the pools but for the one that hits go to. Nothing is rolled with armour, or with stress."""
    book = who.book(rules)
    if not getattr(book, verb):
        return []
    struck = book.hit.to if book.hit else ""
    return [name for name, one in book.numbers.items() if one.kind in ("stat", "pool") and name != struck] or [""]


def usual_roll(who: Sheet, rules: kit.HouseRules) -> str:
    book = who.book(rules)
    return roll.dice if (roll := book.check or book.save or book.attack) else "1d6"


OFFERS = kit.Offers[Sheet](moves, tested=tested, usual_roll=usual_roll)
