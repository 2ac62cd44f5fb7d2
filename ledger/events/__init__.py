"""Events: what changed, by how much and under which rule, in the past tense.

Each is stored as a JSON object whose `t` is its tag. A field at its default is left out, so
tags, field names and defaults are all part of the ledger's format and never change.
"""

from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict

BY_TAG: dict[str, type["Event"]] = {}


class Event(BaseModel):
    # Schemas are built on first use: a command pays only for the events that it meets.
    model_config = ConfigDict(frozen=True, defer_build=True)

    tag: ClassVar[str]
    harms: ClassVar[bool] = False
    """If a correction makes it lapse, the GM is warned."""
    who: str = ""
    """The id of the character whom it concerns, if any."""

    def __init_subclass__(cls) -> None:
        if "tag" in vars(cls):
            BY_TAG[cls.tag] = cls

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def veiled(self) -> Self:
        """The event without what it would give away of another character's sheet."""
        return self


class Harmed(Event):
    """Any game's harm, as audits and statistics see it."""

    harms = True
    damage: int
    """What got through, before any track ran out."""
    source: str = ""
    by: str = ""
    """The source's id, if it is a character."""


class Tested(Event):
    """Any game's roll against a target."""

    total: int
    target: int
    success: bool

    @property
    def spare(self) -> int:
        """How far past the target it was. Less than 0 is short of it, though a natural roll may overrule either."""
        return self.total - self.target


class Concealable(Event):
    """Something that the GM may keep from the players."""

    secret: bool = False
