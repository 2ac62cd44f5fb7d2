"""The events of what lasts, in every game. Their tags, field names and defaults are stored, and never change."""

from math import inf
from typing import Literal, NamedTuple, Self

from wyrdlog.ledger.events import Applied, Bookkeeping, Event, Secretive

Counter = Literal["left", "uses", "save_in"]
Reason = Literal["cured", "time", "saved", "used", "source", "replaced"]


class Modifier(NamedTuple):
    """One CHANGE of an effect, such as `save.dex+=2`."""

    on: str
    """A kind of roll, `attacked`, `damage`, `number`, or a word of the game's such as `resist`."""
    only: str
    """For a roll, the one ability, attribute or skill that it is for, if not all. For `number`, which number."""
    operator: Literal["=", "+=", "-="]
    value: str


class EffectGained(Secretive):
    """Something that lasts was put on a sheet: a name, with changes, a source, and ways to end.

    The sheet keeps this very event, and runs its countdowns down.
    """

    tag = "effect-gained"
    effect: str
    """Its key on the sheet."""
    title: str
    kind: Literal["effect", "condition", "concentration"] = "effect"
    """A condition or a concentration is the game's own. For those, this holds only the ways in which it ends."""
    source: str = ""
    by: str = ""

    modifiers: tuple[Modifier, ...] = ()
    optional: bool = False
    against: str = ""
    """The id of the one character on whom it must be used."""
    against_name: str = ""
    each_turn: str = ""
    """A line to play as each of their turns starts, as it was typed."""
    each_turn_command: tuple[str, str] | None = None
    """That line's tag and JSON."""

    left: int | None = None
    """Its one countdown, in `unit`s. Exchanges are counted in seconds too, and only told as exchanges."""
    unit: Literal["second", "exchange", "count", "scene", "session"] = "second"
    turn: str = ""
    """The id of the fighter whose turn takes a round off the countdown, in place of the round's end."""
    turn_name: str = ""
    ends: Literal["", "before", "after"] = ""
    """Whether it was given to end as that turn starts or ends, and not for a length of time."""
    uses: int | None = None
    save: str = ""
    vs: int | None = None
    save_in: int = 0
    """The seconds until the next save outside a fight."""
    rests_on: str = ""
    """What its source must keep up, such as `concentration`."""
    tied_to: tuple[str, str] | None = None
    """A condition that its bearer must keep, and the id of that condition's source if no other's will do."""
    used_with: tuple[str, ...] | None = None
    """For a concentration that an action began: the options that `use --again` takes up, such as its --level."""

    @property
    def seconds_left(self) -> float:
        """The time that it has left, which is endless unless its countdown is one of time."""
        return self.left if self.left is not None and self.unit in ("second", "exchange") else inf

    def without_secrets(self) -> Self | None:
        """Hide whose turn it counts by, who may be lying in wait, and a save's target, which is its source's number."""
        if self.secret:
            return None
        known = self.but(vs=None) if self.by and self.vs else self
        return known.but(turn="", turn_name="") if self.turn and not self.ends else known


class EffectEnded(Secretive):
    tag = "effect-ended"
    effect: str
    title: str
    why: Reason = "cured"


class EffectActed(Secretive):
    """An effect's line is played, as a turn starts."""

    tag = "effect-acted"
    title: str
    left_to_the_table: str = ""
    """The line, if the rules could not play it unaided."""


class AmountsAdded(Event):
    """Effects changed a roll of this character's that has no target."""

    tag = "amounts-added"
    to: Literal["damage", "initiative"] = "damage"
    applied: tuple[Applied, ...]

    def without_secrets(self) -> Self | None:
        known = tuple(one for one in self.applied if not one.secret)
        return self.but(applied=known) if known else None


class NumberShifted(Secretive):
    """Effects moved one of a sheet's numbers, or let it go back."""

    tag = "number-shifted"
    field: str
    value: int
    shift: int = 0
    """How much of the value is now their doing."""
    open_shift: int = 0
    """What that would be without the secret ones."""

    def without_secrets(self) -> Self | None:
        return None if self.secret else self.but(value=self.value - self.shift + self.open_shift, shift=self.open_shift)


class EffectsRan(Secretive):
    """One counter of each of these effects went down."""

    tag = "effects-ran"
    effects: tuple[str, ...]
    amount: int
    counter: Counter = "left"

    def without_secrets(self) -> Self | None:
        """Players are told of the uses that are left. When time runs down would show an unseen foe's turn."""
        return super().without_secrets() if self.counter == "uses" else None


class EffectsLeftToTime(Bookkeeping):
    """The fight ended, so no turn runs these effects down any more."""

    tag = "effects-left-to-time"
    effects: tuple[str, ...]


class DependantsChanged(Bookkeeping):
    """These characters now bear something that lasts only while this one keeps `what` up."""

    tag = "dependants-changed"
    what: str
    dependants: tuple[str, ...] = ()
