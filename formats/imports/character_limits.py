"""Cuts a character from a file down to what a sheet can hold, with a note of all that is left out."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from wyrdlog.formats.imports.parsed_rolls import fit
from wyrdlog.ledger.events.builds import Carried, StartingCount
from wyrdlog.projections.character import Character, sheet_type
from wyrdlog.projections.names import plain
from wyrdlog.rules.common import counts, roster
from wyrdlog.rules.common.numbers import number_called
from wyrdlog.rules.fields import LARGEST_NUMBER
from wyrdlog.rules.mechanics import ReadCharacter

LONGEST_NAME = 80
MOST_POOLS = 100
MOST_ITEMS = 500
MOST_ACTIONS = 380

T = TypeVar("T")


def within_limits(character: ReadCharacter, game: str) -> ReadCharacter:
    build, blank, left_out = character.build, sheet_type(game)(id="", name="", game=game), list[str]()

    def first_of_each(things: Iterable[T], name_of: Callable[[T], str], most: int) -> tuple[T, ...]:
        kept: dict[str, T] = {}
        for thing in things:
            if name := plain(name_of(thing)):
                kept.setdefault(name, thing)
        left_out.extend(map(name_of, list(kept.values())[most:]))
        return tuple(kept.values())[:most]

    pools = [pool._replace(thing=_count_name(pool.thing)) for pool in build.pools]
    unfit = [pool for pool in pools if not _can_be_counted(pool, blank) or pool.thing in build.money]
    left_out += [pool.thing for pool in unfit]
    actions = (action._replace(name=fit(action.name, LONGEST_NAME)) for action in build.actions)
    build = build._replace(
        calling=fit(build.calling),
        pools=first_of_each((pool for pool in pools if pool not in unfit), lambda pool: pool.thing, MOST_POOLS),
        gear=first_of_each(_stacked(build.gear), lambda item: item.name, MOST_ITEMS),
        actions=first_of_each(actions, lambda action: action.name, MOST_ACTIONS),
    )
    notes = character.notes | {"Beyond what a sheet holds": left_out}
    notes = {heading: [*dict.fromkeys(filter(None, map(fit, things)))] for heading, things in notes.items()}
    return character._replace(
        name=fit(character.name, roster.LONGEST_NAME),
        build=build,
        notes={heading: things for heading, things in notes.items() if things},
    )


def _count_name(name: str) -> str:
    """One that is too long loses any aside, and then its end."""
    name = plain(fit(name))
    if len(name) > counts.LONGEST_NAME:
        name = name.partition(" (")[0]
    return name[: counts.LONGEST_NAME].strip()


def _can_be_counted(pool: StartingCount, blank: Character) -> bool:
    number = number_called(blank, pool.thing.replace(" ", "_"))
    is_a_number = number in blank.numbers() or blank.accepts_new_number(number)
    return pool.thing[:1].isalpha() and not is_a_number and pool.most <= LARGEST_NUMBER


def _stacked(gear: Iterable[Carried]) -> Iterable[Carried]:
    stacks: dict[str, Carried] = {}
    for name, number, worn in gear:
        name = fit(name, LONGEST_NAME)
        stack = stacks.get(plain(name), Carried(name, 0))
        stacks[plain(name)] = Carried(stack.name, stack.number + number, stack.worn or worn)
    return stacks.values()
