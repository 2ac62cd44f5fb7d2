"""A player's buttons under a rules file: the rolls that the file describes, and its aid."""

from collections.abc import Iterator, Sequence

from wyrdlog import gamekit as kit
from wyrdlog.games.rulesfile.sheet import Sheet


def moves(who: Sheet, party: Sequence[kit.Character], state: kit.State) -> Iterator[kit.Move]:
    for patient in party:
        if who.status == "alive" and patient.status != "alive":
            yield kit.Move("Give aid", patient.name, ("aid", patient.name))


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
