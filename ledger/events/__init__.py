"""Events: what changed, by how much and under which rule, in the past tense.

Each is stored as a JSON object whose `t` is its tag. A field at its default is left out, so
tags, field names and defaults are all part of the ledger's format and never change.
"""

from collections.abc import Iterable
from types import ModuleType
from typing import Any, ClassVar, Literal, NamedTuple, Self, dataclass_transform

import msgspec

Defeat = Literal["goes down", "is taken out", "concedes"]


class _EventType(msgspec.StructMeta):
    """Gives every event its tag and keyword-only fields, which are options that a Struct does not inherit."""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **options: Any) -> "_EventType":
        return super().__new__(cls, name, bases, namespace, kw_only=True, tag=namespace.get("tag"), **options)


@dataclass_transform(kw_only_default=True, frozen_default=True)
class _Stored(msgspec.Struct, metaclass=_EventType, frozen=True, gc=False, forbid_unknown_fields=True, tag_field="t"):
    pass


class Event(_Stored):
    """One thing that happened. A subclass that has a `tag` can be stored."""

    tag: ClassVar[str]
    """`what-happened`, or `game.what-happened`."""
    harms: ClassVar[bool] = False
    """Whether it is harm. If so it ends a paused rest, and the GM is warned when a correction makes it lapse."""
    lasts: ClassVar[bool] = False
    """Whether a recap tells it: someone who missed the session would want to know."""
    withdraws: ClassVar[bool] = False
    """Whether its character gives up the fight by it, and so is passed over for the rest."""
    seen_as: ClassVar[Defeat | None] = None
    """What players see when it befalls an NPC, if it puts them out of a fight."""
    repeats: ClassVar[type | None] = None
    """A type of event that this one's entry copies from an earlier entry. The copy is secret if the original was."""

    who: str = ""
    """The id of the character whom it concerns, if any."""

    def fields(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return msgspec.structs.replace(self, **changes)

    def as_a_roll(self) -> "Tested | None":
        """The roll against a target that it records, if it does."""
        return self if isinstance(self, Tested) else None

    def without_secrets(self) -> Self | None:
        """The event as it would be if no effect were secret, or None if there would be no such event."""
        return self

    def veiled(self) -> "Event":
        """The event as players see it: without what it would give away of another character's sheet."""
        return self

    def veiled_for_an_npc(self) -> "Event":
        """Like `veiled`, where the other character is an NPC: whoever it is `by`, or else anyone the line names."""
        return self.veiled()


class Secretive(Event):
    """An event that may be a secret effect's doing. It alone is then kept from players, and not its whole entry."""

    secret: bool = False

    def without_secrets(self) -> Self | None:
        return None if self.secret else self


class Bookkeeping(Event):
    """An event that is never told, and that players never see."""

    def without_secrets(self) -> None:
        return None


class Applied(NamedTuple):
    """What one effect did to a roll."""

    title: str
    amount: int = 0
    """What it added to the total."""
    moved: int = 0
    """What it added to the target."""
    secret: bool = False
    """The effect is secret, or an NPC's."""


class Harmed(Event):
    """Any game's harm, as audits and statistics see it."""

    harms = True
    damage: int
    """The damage that got through, before any track ran out."""
    source: str = ""
    by: str = ""
    """The source's id, if it is a character."""

    @property
    def is_a_blow(self) -> bool:
        """False for a loss that a rule brings. If a blow set that off, statistics give it the blow's source."""
        return True

    @property
    def defence(self) -> str:
        """The name of what its victim chose to do against it, if their game lets them choose as the blow lands."""
        return ""


class Tested(Secretive):
    """Any game's roll against a target."""

    total: int
    target: int
    success: bool
    applied: tuple[Applied, ...] = ()

    def without_secrets(self) -> Self | None:
        """Players are given the sum that they could do themselves, and the outcome as it really was."""
        if self.secret or not (hidden := [one for one in self.applied if one.secret]):
            return super().without_secrets()
        return self.but(
            total=self.total - sum(one.amount for one in hidden),
            target=self.target - sum(one.moved for one in hidden),
            applied=tuple(one for one in self.applied if not one.secret),
        )

    @property
    def against(self) -> str:
        """The name of whoever it was rolled against, if anyone. A game's event may have a field of this name."""
        return ""

    @property
    def roller(self) -> str:
        """The id of whoever rolled. A roll to tend someone is about the patient, and has a field `by`."""
        return getattr(self, "by", "") or self.who

    @property
    def was_rolled(self) -> bool:
        """False if a rule settled it with no dice, as when the helpless fail a save."""
        return True

    @property
    def spare(self) -> int:
        """How far the total was past the target, or less than 0 if short. A natural roll may overrule either."""
        return self.total - self.target


class Concealable(Event):
    """Something that the GM may keep from the players."""

    secret: bool = False


def conceals(events: Iterable[Event]) -> bool:
    return any(isinstance(event, Concealable) and event.secret for event in events)


def declared_in(module: ModuleType) -> list[type[Event]]:
    """The types of stored event that a module defines or imports."""
    members = vars(module).values()
    return [kind for kind in members if isinstance(kind, type) and issubclass(kind, Event) and "tag" in vars(kind)]
