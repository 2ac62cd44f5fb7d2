"""`Mechanics`: a game's commands, and the hooks by which the shared rules call on the game.

A hook is for a rule that rolls dice or emits events. A plain question about one character is a method of their sheet.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, Protocol

from wyrdlog.ledger.duration import HOUR
from wyrdlog.ledger.events.actions import Action
from wyrdlog.ledger.events.builds import Build
from wyrdlog.ledger.events.core import Foe
from wyrdlog.projections.character import Character, Condition, Effect, PausedRest
from wyrdlog.projections.house_rules import HouseRule, HouseRules
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, NotApplicable
from wyrdlog.rules.game_text import S
from wyrdlog.rules.offers import Offers
from wyrdlog.rules.turn import Turn

SHORT_REST = 4 * HOUR
LONG_REST = 8 * HOUR

Trigger = Literal["turn-begins", "turn-ends", "scene-ends", "session-starts"]


def nothing(*_: object) -> None:
    """The default for a hook that a game does not need."""


class Passing(NamedTuple):
    """A stretch of time that is passing for one character."""

    seconds: int
    combat: bool = False
    """Whether it is counted in rounds."""
    bonus: int | str = 0
    """Added to each save that falls due."""
    care: bool = False
    is_rest: bool = False
    now: int = 0
    """The seconds that have gone by so far."""
    by_turns: bool = False
    """Whether it is a round of a fight in which the character has a turn of their own."""
    fighters: tuple[str, ...] = ()
    """If it is a round of a fight, the ids of all who have had a turn in it."""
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
    interrupted: Callable[[Turn, S, PausedRest], None] = nothing
    """Emit what is kept of a paused rest that a fight has broken, if anything is."""
    refills_counts: bool = False
    """Whether `gain` refills counts. Otherwise the shared rules do, by the length of the rest."""
    starts_timers: bool = False
    """Whether `gain` may start a timer for someone who had none."""
    takes_care: bool = False
    """Whether `rest --care` makes a difference."""


def no_rolls(who: object, rules: HouseRules) -> Mapping[str, Collection[str]]:
    return {}


def empties_the_main_gauge(who: Character, rules: HouseRules, number: str) -> bool:
    emptied = who.copy()
    emptied.write(number, 0)
    return any(
        was.left and not now.left for was, now in zip(who.gauges(rules)[:1], emptied.gauges(rules), strict=False)
    )


class Effects(NamedTuple, Generic[S]):
    """What an effect can do in a game. With no field given, it can still change numbers and a saved attack's damage."""

    rolls: Callable[[S, HouseRules], Mapping[str, Collection[str]]] = no_rolls
    """Those of "attack", "check" and "save" that the game rolls with a `Bearing`, each with what it is rolled with."""
    edges: Collection[str] = ()
    """The words that may follow `attack=`, such as "advantage"."""
    words: Mapping[str, Collection[str]] = {}
    """Other changes, such as `resist=fire`, each with its values. The sheet reads them from `effects_in_force`."""
    fixed: Mapping[str, str] = {}
    """Numbers that no effect may move, each with what to do instead."""
    fells_at_zero: Callable[[S, HouseRules, str], bool] = empties_the_main_gauge
    """Whether a character falls when one of their numbers is 0. No effect, nor its end, takes that number below 1."""
    check_damage: Callable[[str], object] = nothing
    """Refuse an amount of damage that the game cannot read."""
    save: Callable[[Turn, S, Effect, int | str], bool] | None = None
    """Roll the save that would end something, with a bonus. A game that has saves in `rolls` must give this."""
    check_save: Callable[[S, HouseRules, Effect], None] = nothing
    """Refuse such a save, if the game could not roll it."""
    end_case: Callable[[Turn, S, Condition, bool], None] | None = None
    """End a case of a condition, given whether its time is up, if that takes more than the shared event."""
    concentrate: Callable[[Turn, S, str], None] | None = None
    """End any concentration, and then begin it on a spell, if one is named."""
    reach_treatment: bool = False
    """Whether treating a consequence is one of the game's checks."""


class TimingTrack(NamedTuple):
    """A game's own clock for moments shorter than a round. A fight of its characters alone is played on it."""

    run: Callable[[Turn, int | None], None]
    """Move everyone on the track by so many counts, or with None until no one is left on it."""
    refuse_longer_wait: Callable[[Turn], None]
    """Refuse if someone is in such danger that only counts may pass."""


class Initiative(NamedTuple):
    """A roll for initiative."""

    notation: str
    check: tuple[str, ...] = ()
    """If it is a check, which effects may add to, what it is rolled with."""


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
    """How a game reads its monsters from a file."""

    is_in_json: Callable[[str], bool]
    """Whether the start of a JSON file, which may be damaged, is of this game's monsters."""
    is_in_text: Callable[[str], bool]
    """The same for any other file."""
    monsters: Callable[[Any], list[tuple[str, Any]]]
    """The name and the record of each monster in a file's text, or in its parsed JSON."""
    read: Callable[[Any, str, NoteUnused], Foe]
    """Make a foe from one monster's record and the game's name."""


class Casting(NamedTuple):
    """What a `use` says of how its action is used, beside the options of its lines."""

    level: int | None = None
    choice: str = ""
    amount: int | None = None
    is_on_foes: bool = False
    """Whether its targets are all NPCs and its user is not, or the reverse."""


class Prepared(NamedTuple):
    """An action as someone is about to use it, with all of its lines and costs."""

    action: Action
    values: Mapping[str, int] = {}
    """What its braces may name, beside the user's own numbers."""
    switches: tuple[str, ...] = ()
    """Options for each line that can take them, such as a spell's `--magical`."""
    level: int = 0
    """The level that it is cast at, if that is above its own."""
    is_a_spell: bool = False
    follows_the_blow: bool = False
    """As a reaction, it comes after what it answers, and so does not play that again."""


class Book(NamedTuple, Generic[S]):
    """The actions and foes that come with a game. Each function reads no more than it must."""

    actions: Callable[[], Collection[str]]
    """Their names."""
    prepare: Callable[[S, HouseRules, Action, Casting], Prepared]
    """Look an action up, if it is in the book, and apply the game's rules for using one."""
    foes: Callable[[], Collection[str]]
    foe: Callable[[str, str], Foe]
    """A foe, by its name and the game's."""


CHECK = "Check"
"""The heading for an imported character's guesses. Each is a whole sentence, and gets a line of its own."""


class ReadCharacter(NamedTuple):
    """A character from another tool's file."""

    name: str
    build: Build
    notes: dict[str, list[str]]
    """Whatever was guessed or left out, under headings."""
    levels: Mapping[str, int]
    """For each feature, the level at which any `always` lines of its are played."""


class NoCharacter(Refusal):
    """A record is from a tool that has characters, but is something else, such as an NPC."""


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
    effects: Effects[S] = field(default_factory=Effects[Any])
    timing_track: TimingTrack | None = None
    triggers: Mapping[Trigger, Callable[[Turn, S], None]] = field(default_factory=dict)
    """What happens to a character as their turn begins or ends, a scene ends or a session starts."""

    # Fights
    unable: Callable[[S], Unable | None] = nothing
    """Why a character cannot attack or tend anyone, if they cannot."""
    initiative: Callable[[Turn, S, bool], Initiative | None] = nothing
    """What a character rolls for initiative, given whether they are surprised. It rolls nothing itself."""
    shields: Mapping[str, ShieldKind] = field(default_factory=dict)
    """The kinds that `give --shield` takes. A character of any game may carry one."""

    # The web page
    offers: Offers[S] = field(default_factory=Offers[Any])

    # Files
    interpreter: Interpreter | None = None
    bestiary: Callable[[], Bestiary] | None = None
    """Loads the reader of monsters, which only `import` needs."""
    book: Book[S] | None = None
    read_character: Callable[[Any], ReadCharacter | None] | None = None
    """The character in some JSON, or None if no tool of this game's wrote it. It refuses one that it cannot use."""

    def command(self, verb: str) -> type[Command] | None:
        return next((command for command in self.commands if command.verb() == verb), None)
