"""A fifth-edition player's buttons: tending the dying, the slots that a spell can use, and the book's reactions."""

from collections.abc import Iterator, Sequence

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import book
from wyrdlog.games.fifth.casting import SLOTS
from wyrdlog.games.fifth.sheet import Sheet


def moves(who: Sheet, party: Sequence[kit.Character], state: kit.State) -> Iterator[kit.Move]:
    for patient in party:
        if patient.status != "alive":
            yield kit.Move("Stabilise, with Medicine", patient.name, ("aid", patient.name, "--healer", who.name))


def levels(who: Sheet, action: kit.Action) -> list[int]:
    """There are none for a spell that is cast so many times a day, and not with a slot."""
    slot = next((SLOTS[cost.thing] for cost in action.costs if cost.thing in SLOTS), 0)
    is_daily = any(cost.thing == kit.plain(action.name) for cost in action.costs)
    lowest = (_entry(action).level if slot or not is_daily else 0) or slot
    held = (level for thing, level in SLOTS.items() if thing in who.counts and who.counts[thing].left)
    return [level for level in held if lowest and level >= max(lowest, action.level)]


def is_a_reaction(action: kit.Action) -> bool:
    return "reaction" in (action.kind, _entry(action).kind)


def _entry(action: kit.Action) -> book.Entry:
    is_known = action.is_in_the_book and (action.name in book.spell_names() or action.name in book.feature_names())
    return book.entry(action.name) if is_known else book.Entry()


OFFERS = kit.Offers[Sheet](moves, seat_verbs=("aid",), levels=levels, is_a_reaction=is_a_reaction)
