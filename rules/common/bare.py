"""What stands in for a game when someone or something has no sheet: a patron, a ship, the party's purse.

It has no numbers and no verbs. So they keep only what every game shares, and any game's own verb refuses them.
"""

from wyrdlog.ledger.events import core
from wyrdlog.projections.character import Character
from wyrdlog.rules.command import NotApplicable
from wyrdlog.rules.game import Game
from wyrdlog.rules.mechanics import Mechanics
from wyrdlog.wording import quoted


class NoSheet(Character):
    def numbers(self) -> dict[str, int]:
        return {}

    @property
    def can_take_a_turn(self) -> bool:
        return False


GAME = Game("no sheet", core, NoSheet, Mechanics(rules_version=1, commands=()))


def without_a_sheet(who: Character, what: str) -> NotApplicable:
    """The refusal for something that needs a sheet, such as "a fight"."""
    return NotApplicable(
        f"{who.name} has no sheet, and {what} needs one.",
        "They have only notes, gear, counts and effects. To give them a sheet: `$next`.",
        next=f"amend {who.id.partition('.')[0]} {quoted(f'add {quoted(who.name)} FIELD=VALUE')}",
        about=who.id,
    )


def require_a_sheet(who: Character, what: str) -> None:
    if who.is_bare:
        raise without_a_sheet(who, what)
