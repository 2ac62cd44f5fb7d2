"""A fifth-edition player's buttons: tending the dying, the slots that a spell can use, and the book's reactions."""

from collections.abc import Iterator, Sequence

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import book
from wyrdlog.games.fifth.casting import is_called
from wyrdlog.games.fifth.sheet import SLOTS, Sheet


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


def most_targets(action: kit.Action, level: int) -> int | None:
    entry = _entry(action)
    above_its_own = max(0, (level or action.level) - (entry.level or 0))
    return entry.targets and entry.targets + entry.one_more_a_level * above_its_own


def carried(who: Sheet) -> Iterator[kit.Action]:
    things = [*who.counts, *(item.name for item in who.items.values())]
    for name in book.feature_names():
        if book.entry(name).is_an_item and any(is_called(thing, name) for thing in things):
            yield kit.Action(name, kind=book.entry(name).kind, is_in_the_book=True)


def is_a_reaction(action: kit.Action) -> bool:
    return "reaction" in (action.kind, _entry(action).kind)


def can_answer(reaction: kit.Action, action: str, has_a_striker: bool) -> bool:
    match _entry(reaction).answers:
        case "a spell":
            return action in book.spell_names()
        case "a mishap":
            return not has_a_striker
    return True


def _entry(action: kit.Action) -> book.Entry:
    is_known = action.is_in_the_book and (action.name in book.spell_names() or action.name in book.feature_names())
    return book.entry(action.name) if is_known else book.Entry()


OFFERS = kit.Offers[Sheet](
    moves,
    seat_verbs=("aid",),
    levels=levels,
    most_targets=most_targets,
    carried=carried,
    is_a_reaction=is_a_reaction,
    can_answer=can_answer,
)
