"""A condition or an effect that an action gives, and the words that say when it ends."""

import re
from dataclasses import dataclass

from wyrdlog.gamekit import Words

_TURN = r"(?:until|before) the (?P<edge>start|beginning|end) of (?P<whose>its|their|[\w' -]{1,40}'s?) next turn"
_TIME = r"for (?P<number>[1-9]\d{0,2}|one|an?) (?P<unit>round|minute|hour|day|week)s?"
ENDING = re.compile(f"{_TURN}|{_TIME}")
UNTIL_UNDONE = ("prone", "grappled")
"""The conditions that their bearer ends, whatever else in the sentence has a time."""


@dataclass
class Lasting:
    condition: str = ""
    """Empty for an effect."""
    changes: Words = ()
    ending: Words = ()
    ends_with: str = ""
    """The condition that it lasts as long as."""
    is_saved_against: bool = False

    @property
    def has_an_end(self) -> bool:
        return bool(self.ending or self.ends_with or self.is_saved_against)

    def line(self, title: str, save: Words) -> Words:
        start = ("afflict", self.condition) if self.condition else ("effect", title, *self.changes)
        tie = ("--while", self.ends_with) if self.ends_with else ()
        return (*start, *self.ending, *(save if self.is_saved_against else ()), *tie)


def ending(found: re.Match[str]) -> Words:
    """The options for a match of `ENDING`."""
    if found["unit"]:
        number = found["number"] if found["number"].isdigit() else "1"
        return ("--for", number, found["unit"] + ("" if number == "1" else "s"))
    is_the_targets = re.fullmatch(r"its|their|.*\b(?:target|creature)'s", found["whose"])
    return ("--ends-after" if found["edge"] == "end" else "--ends-before", "target" if is_the_targets else "self")
