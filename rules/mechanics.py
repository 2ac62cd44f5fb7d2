"""What a game must tell the shared rules, and what more it may."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, NamedTuple, Protocol

from wyrdlog.ledger.duration import HOUR
from wyrdlog.ledger.events.core import Foe, Severity
from wyrdlog.projections.house_rules import HouseRule, HouseRules
from wyrdlog.rules.command import Command
from wyrdlog.rules.game_text import S
from wyrdlog.rules.turn import Turn

SHORT_REST = 4 * HOUR
LONG_REST = 8 * HOUR


class Passing(NamedTuple):
    """A stretch of time, as it bears on one character."""

    seconds: int
    combat: bool = False
    bonus: int = 0
    care: bool = False
    is_rest: bool = False
    """For this character."""
    now: int = 0
    """How much of it has gone by."""
    by_turns: bool = False
    """It is a round of a fight in which they have a turn of their own."""
    carried: int = 0
    """The seconds of a paused rest that this one takes up."""
    progress: tuple[int, ...] = ()
    """Whatever else their game has counted of the rest so far."""


class ItemKind(Protocol):
    @property
    def slots(self) -> int: ...

    @property
    def durability(self) -> int: ...


class Unable(NamedTuple):
    """Why someone cannot act."""

    state: str
    remedy: str


class RulesFile(NamedTuple):
    """A rules file, read and found sound."""

    game: str
    """What its sheets give as their game, and its key in `State.rules`."""
    rules: str


class Interpreter(NamedTuple):
    """What the shared rules ask of the game that plays rules files."""

    read: Callable[[str, str], RulesFile]
    """Given a file's text, and what to call the file in a refusal."""
    blank: Callable[[Any, HouseRules], dict[str, int]]
    """The numbers of a newcomer who is given none."""
    statuses: Callable[[Any, HouseRules], Sequence[str]]
    reloaded: Callable[[Turn, Any, HouseRules], None]
    """Brings a sheet up to date, given the rules as they were."""
    carried: Callable[[Any, Mapping[str, int], HouseRules, HouseRules], dict[str, int]]
    """Numbers that such a sheet had under the first rules, as they are under the second and within its limits."""
    check_reload: Callable[[Sequence[Any], str, Iterable[str]], None]
    """May refuse a stored file, given the sheets that play it, and the files that they have had, latest first."""
    dropped: Callable[[str, str], list[str]]
    """The labels of the numbers that the first of two stored files has, and the second has not."""


Unused = Callable[[str, str], None]
"""Takes note of a kind of thing that a foe has no place for, and of where it was."""


class Bestiary(NamedTuple):
    """How a game reads its monsters from JSON."""

    keys: frozenset[str]
    """Those by which such a file is known."""
    read: Callable[[Any, str, Unused], Foe]
    """Given one monster, and the game's name."""


def without(*worn: str) -> Callable[[Any, dict[str, int]], dict[str, int]]:
    """A `likeness`, for a game in which these numbers say how worn someone is."""
    return lambda who, numbers: {name: value for name, value in numbers.items() if name not in worn}


def nothing(*_: object) -> None:
    pass


@dataclass(kw_only=True, eq=False, repr=False)
class Mechanics(Generic[S]):
    """How a game is played. Only the first two are needed: the rest are what the shared rules let a game add."""

    rules_version: int
    """Stored with each of its commands. Raise it when a rule changes."""
    commands: Sequence[type[Command]]
    house_rules: Sequence[HouseRule] = ()
    interpreter: Interpreter | None = None
    bestiary: Bestiary | None = None
    rolls_to_attack: Callable[[S, HouseRules], bool] = lambda who, rules: True
    """For a game that has an `attack`. Where there is no roll, a saved attack is a `hit`."""

    # Sheets
    enrol: Callable[[Turn, S, dict[str, int]], dict[str, int]] = lambda turn, blank, given: given
    """A newcomer's numbers, from a blank sheet and those that `add` was given."""
    likeness: Callable[[S, dict[str, int]], dict[str, int]] = lambda who, numbers: numbers
    """The numbers of an unhurt foe like this one, from those that it was added with."""
    bounds: Callable[[S, HouseRules], Mapping[str, tuple[int, int]]] = lambda who, rules: {}
    """The least and most of each number, where that is not 0 and a million."""
    statuses: tuple[str, ...] = ()
    """Those that `adjust` may declare, beside alive, dead and lost."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Other names that people type for its numbers."""
    takes_new_number: Callable[[S, str], bool | None] = nothing
    changes_a_number: Callable[[Turn, S, str, int], bool | None] = nothing
    """What `gain` or `spend` of one of the sheet's own numbers does. Unless it gives True, the number just moves."""
    adjusted: Callable[[Turn, S, Mapping[str, int]], None] = nothing
    can_return: bool = False
    """Whether its dead may come back by its rules, so that only the lost have successors."""
    kinds_of_item: Mapping[str, ItemKind] = field(default_factory=dict)
    """What `give --shield` may name."""
    unable: Callable[[S], Unable | None] = nothing

    # Time
    falls_due: Callable[[Turn, S, list[str], Passing], None] = nothing
    timers_outlast_death: bool = False
    """Those of its dead run on, so that `falls_due` is also given the dead."""
    by_the_round: Callable[[S], list[str] | None] = nothing
    """Those of their timers that fall due each round in combat."""
    next_rest: Callable[[S, Passing], int | None] = nothing
    """The seconds until a rest next brings them something."""
    rest: Callable[[Turn, S, Passing, int], tuple[int, ...] | None] = nothing
    """What the last so many seconds of a rest bring. Gives its new `progress`."""
    short_rest: Callable[[S, HouseRules], int] = lambda who, rules: SHORT_REST
    """Its length, in seconds."""
    refills_counts: bool = False
    """Its `rest` says when counts refill. Otherwise they do by the length of the rest."""
    rest_starts_timers: bool = False
    """Its `rest` may start one for someone who had none."""
    takes_care: bool = False
    """Whether `rest --care` does anything for them."""
    perils: Callable[[S], set[str] | None] = nothing
    """States that stop the clock when a player character enters one."""
    next_count: Callable[[S], int | None] | None = None
    holds_the_clock: Callable[[S], bool | None] = nothing
    """Whether they are so near death that only counts may pass, unless the table says otherwise."""
    counts_pass: Callable[[Turn, S, int], None] = nothing

    # Fights
    initiative: Callable[[S, HouseRules, bool], str | None] = nothing
    """What they roll for it, in dice notation, given whether they are surprised."""
    turn_begins: Callable[[Turn, S], None] = nothing

    # Scenes and sessions
    scene_ends: Callable[[Turn, S], None] = nothing
    session_starts: Callable[[Turn, S], None] = nothing
    extra_slots: Callable[[S, Severity], list[str] | None] = nothing
    """For consequences: each is the track that it belongs to."""

    @cached_property
    def _by_verb(self) -> dict[str, type[Command]]:
        return {command.verb(): command for command in reversed(self.commands)}

    def command(self, verb: str) -> type[Command] | None:
        return self._by_verb.get(verb)
