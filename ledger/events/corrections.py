"""Events of a correction. They give places new versions. Only those of a hold are folded."""

from typing import Any, Literal, NamedTuple

from wyrdlog.ledger.events import Event

Standing = Literal["stands", "lapsed", "struck", "undone"]
When = Literal["before", "within", "after"]


class Rewritten(Event):
    """A new version of a place. One that does not stand keeps its last events, for their dice."""

    tag = "history.rewritten"
    path: tuple[int, ...]
    """The place's number, after those of the places that it was inserted before, outermost first."""
    standing: Standing
    verb: str
    command: str
    events: str
    rules: int
    ruled: int = 0
    """The last correction that named this place, as against revising it in passing."""
    reason: str = ""
    """Why it lapsed."""


class ReasonChanged(Event):
    """A place lapses as it did, but the reason is now this."""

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
    tag = "history.undid"
    entry: int
    next_undo: int


class Redid(Event):
    tag = "history.redid"
    entry: int
    next_redo: int
    """The bare undo that another redo would reverse, or 0."""


class Reversed(Event):
    """This correction takes an earlier write back, and plays what followed it again."""

    tag = "history.reversed"
    entry: int


# Holds. They come last in their correction.


class Held(Event):
    """Begins a hold: these parts of one sheet stay as they were played. The events that keep them so follow it."""

    tag = "history.held"
    place: int
    correction: int
    when: When
    """Within the entry for `--only`, and after it for `--until`. Format 1 put the latter before the next entry."""
    parts: tuple[str, ...] = ()
    """Format 1 did not say which."""


class Lifted(Event):
    """A correction's hold on someone, at one place, is gone. With no correction, every hold there is."""

    tag = "history.lifted"
    place: int
    correction: int = 0


class PlayedDeath(NamedTuple):
    place: int
    life: int
    session: int
    cause: str
    as_of: int
    """The last entry at which the story still had it."""


class SheetRestored(Event):
    tag = "history.sheet-restored"
    game: str = ""
    sheet: dict[str, Any] | None = None
    """The fields of that game's sheet, as it was played. With none, they were not in play."""
    parts: tuple[str, ...] = ()
    """Those that are taken from it. With none, all of it is."""
    ahead_of: str = ""
    """Whom they come just before in the order added, if this brings them back into play."""
    reversed_deaths: tuple[int, ...] = ()
    """Earlier places at which the corrected story kills them, and the table did not."""
    played_deaths: tuple[PlayedDeath, ...] = ()
    """Deaths that the table played, and the corrected story lacks."""


class RulesRestored(Event):
    """Only a hold of format 1 has it."""

    tag = "history.rules-restored"
    game: str
    rules: dict[str, str]
    in_session: bool
