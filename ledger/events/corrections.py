"""The events of a correction. They give places new versions, and only those of a hold are ever folded."""

from typing import Any, Literal, NamedTuple

from wyrdlog.ledger.events import Event

Standing = Literal["stands", "lapsed", "struck", "undone"]
When = Literal["before", "within", "after"]


class Rewritten(Event):
    """A place has a new version. A version that does not stand keeps its last events, for their dice.

    The fields are those of `projections.versions.Version`.
    """

    tag = "history.rewritten"
    path: tuple[int, ...]
    """The place's number, after those of the places that it was inserted before, outermost first."""
    standing: Standing
    verb: str
    command: str
    events: str
    rules: int
    ruled: int = 0
    reason: str = ""


class ReasonChanged(Event):
    """A place still lapses, but for a new reason."""

    tag = "history.footnoted"
    place: int
    reason: str = ""


class Restored(Event):
    """A place has again the version that entry `origin` gave it."""

    tag = "history.restored"
    place: int
    origin: int


class Withdrawn(Event):
    """The write that made a place was undone."""

    tag = "history.withdrawn"
    place: int


class Undid(Event):
    """A bare `undo` took back the write that ends with `entry`. Another would take back `next_undo`."""

    tag = "history.undid"
    entry: int
    next_undo: int


class Redid(Event):
    """A `redo` put back the write that ends with `entry`."""

    tag = "history.redid"
    entry: int
    next_redo: int
    """The bare undo that another redo would reverse, or 0."""


class Reversed(Event):
    """This correction takes an earlier write back, and decides what followed it again."""

    tag = "history.reversed"
    entry: int


# The events of holds, which come last in their correction.


class Held(Event):
    """A hold begins: these parts of one sheet stay as they were played. The events that keep them follow this one."""

    tag = "history.held"
    place: int
    correction: int
    when: When
    """`within` the entry for `--only`, and `after` it for `--until`, which format 1 put `before` the next entry."""
    parts: tuple[str, ...] = ()
    """Empty in format 1, which held whole sheets."""


class Lifted(Event):
    """A correction's hold on a character at one place is gone. With no correction given, all holds there are gone."""

    tag = "history.lifted"
    place: int
    correction: int = 0


class PlayedDeath(NamedTuple):
    """A death as the table played it."""

    place: int
    life: int
    session: int
    cause: str
    as_of: int
    """The last head at which the history still had this death."""


class SheetRestored(Event):
    """A hold puts a sheet, or parts of it, back as it was played."""

    tag = "history.sheet-restored"
    game: str = ""
    sheet: dict[str, Any] | None = None
    """The fields of that game's sheet, as it was played. None if the character was not in play."""
    parts: tuple[str, ...] = ()
    """The parts that are taken from `sheet`. If none are named, the whole sheet is."""
    ahead_of: str = ""
    """If this brings the character back into play, the id that they come just before in the roster."""
    reversed_deaths: tuple[int, ...] = ()
    """Earlier places at which the corrected history kills the character, and the table did not."""
    played_deaths: tuple[PlayedDeath, ...] = ()
    """Deaths that the table played, and the corrected history lacks."""


class RulesRestored(Event):
    """A hold of format 1 puts back the game, the house rules and whether a session is on. None is written today."""

    tag = "history.rules-restored"
    game: str
    rules: dict[str, str]
    in_session: bool
