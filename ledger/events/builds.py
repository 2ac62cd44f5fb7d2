"""A character as another tool's file gives them. The tags, field names and defaults here are stored."""

from typing import NamedTuple

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.actions import Action
from wyrdlog.ledger.events.core import Refills


class StartingCount(NamedTuple):
    thing: str
    left: int
    most: int
    refills: Refills


class Carried(NamedTuple):
    name: str
    number: int
    worn: bool = False


class Build(NamedTuple):
    tool: str
    calling: str
    """Such as `Fighter 3 / Rogue 2`."""
    numbers: dict[str, int]
    """The numbers that every import sets, such as scores and maximums."""
    implied: dict[str, int]
    """What some numbers come to on a sheet that lacks them, as a skill comes to its ability's modifier."""
    at_first: dict[str, int]
    """The numbers that are play's to change, such as hit points. Only a newcomer takes them."""
    pools: tuple[StartingCount, ...]
    money: dict[str, int]
    gear: tuple[Carried, ...]
    actions: tuple[Action, ...]


class CharacterImported(Event):
    """The end of one character's import. It is told in place of the many events for their counts, gear and actions."""

    tag = "character-imported"
    lasts = True
    tool: str
    calling: str
    given: dict[str, int]
    """What the file gave, for the next import to compare with: `number ac`, `money gp`, `item rope` and so on."""
    is_new: bool = False


class CountRemoved(Event):
    tag = "count-removed"
    thing: str
