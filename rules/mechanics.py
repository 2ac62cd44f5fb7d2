"""`Mechanics`: a game's commands, and the hooks by which the shared rules call on the game.

A hook is for a rule that rolls dice or emits events. A plain question about one character is a method of their sheet.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, Protocol

from wyrdlog.ledger.duration import HOUR
from wyrdlog.ledger.events.core import Foe
from wyrdlog.projections.house_rules import HouseRule, HouseRules
from wyrdlog.rules.command import Command, NotApplicable
from wyrdlog.rules.game_text import S
from wyrdlog.rules.turn import Turn

SHORT_REST = 4 * HOUR
LONG_REST = 8 * HOUR

Trigger = Literal["turn-begins", "scene-ends", "session-starts"]


def nothing(*_: object) -> None:
    """The default for a hook that a game does not need."""


class Passing(NamedTuple):
    """A stretch of time that is passing for one character."""

    seconds: int
    combat: bool = False
    """Whether it is counted in rounds."""
    bonus: int = 0
    """Added to each save that falls due."""
    care: bool = False
    is_rest: bool = False
    now: int = 0
    """The seconds that have gone by so far."""
    by_turns: bool = False
    """Whether it is a round of a fight in which the character has a turn of their own."""
    carried: int = 0
    """The seconds already rested, if this continues a paused rest."""
    progress: tuple[int, ...] = ()
    """What `Resting.gain` last returned for this rest."""

    @property
    def rested(self) -> int:
        """The seconds of rest so far, with those of any paused rest that this continues."""
        return self.carried + self.now


class Resting(NamedTuple, Generic[S]):
    """How a game's characters rest."""

    gain: Callable[[Turn, S, Passing, int], tuple[int, ...] | None] = nothing
    """Emit what the last so many seconds of rest bring. It may return numbers to keep as `Passing.progress`."""
    next_gain: Callable[[S, Passing], int | None] = nothing
    """The seconds until `gain` must next be called. It is always called as the rest ends."""
    short: Callable[[S, HouseRules], int] = lambda who, rules: SHORT_REST
    """The length of `rest short`, in seconds."""
    refills_counts: bool = False
    """Whether `gain` refills counts. Otherwise the shared rules do, by the length of the rest."""
    starts_timers: bool = False
    """Whether `gain` may start a timer for someone who had none."""
    takes_care: bool = False
    """Whether `rest --care` makes a difference."""


class TimingTrack(NamedTuple):
    """A game's own clock for moments shorter than a round. `wait 3 counts` moves it, and takes no time."""

    run: Callable[[Turn, int | None], None]
    """Move everyone on the track by so many counts, or with None until no one is left on it."""
    refuse_longer_wait: Callable[[Turn], None]
    """Refuse if someone is in such danger that only counts may pass."""


class Unable(NamedTuple):
    """Why someone cannot act, such as "stunned", with the hint and the next command for a refusal."""

    state: str
    hint: str
    next: str = ""

    def refusal(self, cause: str, about: str = "") -> NotApplicable:
        return NotApplicable(cause, self.hint, next=self.next, about=about)


class ShieldKind(Protocol):
    @property
    def slots(self) -> int: ...

    @property
    def durability(self) -> int: ...


class RulesFile(NamedTuple):
    """A rules file that has been read and checked."""

    game: str
    """The name that its sheets give as their game, which is also its key in `State.rules`."""
    rules: str
    """The file's content, as JSON."""


class Interpreter(NamedTuple):
    """What `init`, `add`, `summon` and `reload` need from the game that plays rules files."""

    read: Callable[[str, str], RulesFile]
    """Check a file's text. The second argument is what to call the file in a refusal."""
    default_numbers: Callable[[Any, HouseRules], dict[str, int]]
    """The numbers of a new character who is given none."""
    convert_numbers: Callable[[Any, Mapping[str, int], HouseRules, HouseRules], dict[str, int]]
    """A sheet's numbers under the first rules, changed to fit the second."""
    check_reload: Callable[[Sequence[Any], str, Iterable[str]], None]
    """Refuse an unsafe new file, given the sheets that play it and its earlier versions, latest first."""
    update_sheet: Callable[[Turn, Any, HouseRules], None]
    """Bring a sheet up to date after a reload, given the rules as they were."""
    dropped_labels: Callable[[str, str], list[str]]
    """The labels of the numbers that the first of two files has and the second lacks."""


NoteUnused = Callable[[str, str], None]
"""Reports something in a monster that a foe has no place for: what kind of thing it is, and where it was."""


class Bestiary(NamedTuple):
    """How a game reads its monsters from JSON."""

    keys: frozenset[str]
    """The JSON keys by which a file is recognised as this game's."""
    read: Callable[[Any, str, NoteUnused], Foe]
    """Make a foe from one monster's record and the game's name."""


@dataclass(kw_only=True, eq=False, repr=False)
class Mechanics(Generic[S]):
    """How a game is played. Only `rules_version` and `commands` are required."""

    rules_version: int
    """Stored with each of the game's commands. Raise it when a rule changes."""
    occasions_since: int = 1
    """The first `rules_version` that stored an occasion with each die. Only games of the first release set it."""
    commands: Sequence[type[Command]]
    house_rules: Sequence[HouseRule] = ()

    # Numbers
    starting_numbers: Callable[[Turn, S, dict[str, int]], dict[str, int]] = lambda turn, blank, given: given
    """A new character's numbers, from a blank sheet and the numbers that `add` was given."""
    bounds: Callable[[S, HouseRules], Mapping[str, tuple[int, int]]] = lambda who, rules: {}
    """The least and most of each number, where they are not 0 and a million."""
    after_adjust: Callable[[Turn, S, Mapping[str, int]], None] = nothing
    """Emit what follows once these numbers have been set directly, or refuse them."""
    gain_or_spend: Callable[[Turn, S, str, int], bool | None] = nothing
    """Apply a `gain` or `spend` of one of the sheet's numbers, and return True. Otherwise the number just moves."""

    # Time
    on_timers: Callable[[Turn, S, list[str], Passing], None] = nothing
    """Resolve the timers that have fallen due, and restart or stop each. The list may be empty."""
    resting: Resting[S] = field(default_factory=Resting[Any])
    timing_track: TimingTrack | None = None
    triggers: Mapping[Trigger, Callable[[Turn, S], None]] = field(default_factory=dict)
    """What happens to a character as their turn begins, a scene ends or a session starts."""

    # Fights
    unable: Callable[[S], Unable | None] = nothing
    """Why a character cannot attack or tend anyone, if they cannot."""
    initiative: Callable[[S, HouseRules, bool], str | None] = nothing
    """What a character rolls for initiative, in dice notation, given whether they are surprised."""
    shields: Mapping[str, ShieldKind] = field(default_factory=dict)
    """The kinds that `give --shield` takes. A character of any game may carry one."""

    # Files
    interpreter: Interpreter | None = None
    bestiary: Bestiary | None = None

    def command(self, verb: str) -> type[Command] | None:
        return next((command for command in self.commands if command.verb() == verb), None)
