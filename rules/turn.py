"""A turn: one command being decided. It gathers events, and shows the rules their effect as it goes."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple, NoReturn

from wyrdlog.ledger.events import Event, Secretive
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.ledger.notation import total as total_of
from wyrdlog.projections.character import Character
from wyrdlog.projections.fold import fold
from wyrdlog.projections.handlers import HANDLERS
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.dice import AMOUNT, Call, Dice, JointReading, Reading, Totals, key_of
from wyrdlog.rules.fields import LARGEST_NUMBER, Ref

MOST_EVENTS = 100_000

NOT_IN_PLAY = "The character added in entry {} is not in play here."
"""Ledgers store this as a reason for lapsing, and the log puts a name in its place, so it never changes."""

Later = tuple[tuple[Callable[..., None], tuple[Hashable, ...]], ...]
Shared = tuple[int | None, tuple[tuple[str, int], ...], Later]
Watcher = Callable[["Turn", Character, Event], None]

_WATCHERS: list[Watcher] = []


def watches_sources(watcher: Watcher) -> Watcher:
    """Register a function to call after any event on a character with `dependants`. It gets their earlier sheet."""
    _WATCHERS.append(watcher)
    return watcher


class Asked(NamedTuple):
    """What any rule may need to know of the command that is being decided."""

    tag: str = ""
    meaning: int = 1
    """See `Command.meaning`."""
    plus: tuple[str, ...] = ()
    """The titles of the optional effects that its rolls ask for."""
    is_followed: bool = False
    """Whether it is a line of an action that has more lines to play, which will take the next typed face."""


class Purpose(NamedTuple):
    """What some dice are for. The dice of a secret effect are never a player's to roll or to see."""

    name: str
    secret: bool = False


class _NoMoreFaces(Exception):
    """Ends `Turn.set_aside` at the first die for which the table gave no face."""


def _not_for_rules(state: State) -> NoReturn:
    raise TypeError("A rule read the clock, the session's number or the fight. See docs/adding-a-game.md.")


class _AsRulesSeeIt(State):
    """A state whose session, clock and fight cannot be read.

    A correction stops once the sheets agree again. That is right only while no rule depends on these three.
    """

    session = clock = fight = property(_not_for_rules)


class Turn:
    """What a command's `decide` works with: it reads sheets, rolls dice and emits events.

        mira = turn.sheet(id)
        turn.emit(Healed(who=id, amount=turn.amount("1d6")))    # `mira` now shows the healing

    A turn works on its own fork of the state, so a refused command leaves nothing to undo.
    """

    def __init__(self, state: State, dice: Dice, place: int, at_table: bool = False, is_typed: bool = False) -> None:
        self.state = state.fork()
        self.state.__class__ = _AsRulesSeeIt
        self.events: list[Event] = []
        self.place = place
        self.asked = Asked()
        self.at_table = at_table
        """False when a correction or the odds play the command again, and no one can step in."""
        self.is_typed = at_table or is_typed
        """The command has just been typed, in play or in a correction, and so a slip in it can still be refused."""
        self.dice = dice
        self.answered: set[str] = set()
        """The titles in `asked.plus` that some roll has taken up."""
        self._later: Later = ()
        self._stretches: tuple[Hashable, ...] = ()
        self.line_began = 0
        """The index in `events` at which the line being played began, if the command plays several."""
        self._is_secret = False
        self._drawn: dict[Hashable, int] = {}
        self._made: dict[str, int] = {}
        self._amount: int | None = None
        self._occasions: list[str] = []

    def emit(self, event: Event) -> None:
        """Record an event, and apply it to the turn's state."""
        if self._is_secret and isinstance(event, Secretive):
            event = event.but(secret=True)
        was = None
        if type(event) in HANDLERS:  # most events change no state
            was = self.state.characters.get(event.who)
            self.state.__class__ = State
            fold(self.state, (event,))
            self.state.__class__ = _AsRulesSeeIt
        self.events.append(event)
        if len(self.events) > MOST_EVENTS:
            raise Refusal(f"That would put more than {MOST_EVENTS:,} events in one entry.", "Do it in parts.")
        if was and was.dependants:
            for watcher in _WATCHERS:
                watcher(self, was, event)

    def later(self, action: Callable[..., None], *args: Hashable) -> None:
        """Have `action(turn, *args)` called, once, at the next `settle`."""
        if (action, args) not in self._later:
            self._later += ((action, args),)

    def settle(self) -> None:
        """Make the calls that `later` put off. They end the effects whose source can no longer keep them up.

        A command for a group settles only at its end. So all who are caught in one blast save with their blessing,
        though the blast breaks the cleric's concentration.
        """
        while self._later:
            (action, args), self._later = self._later[0], self._later[1:]
            action(self, *args)

    def finish(self) -> None:
        """Make the whole state readable again, now that no rule will see it."""
        self.state.__class__ = State

    @property
    def shared(self) -> Shared:
        """What one character's part of a command leaves for the next character's."""
        return self._amount, tuple(self._made.items()), self._later

    @shared.setter
    def shared(self, shared: Shared) -> None:
        self._amount, self._made, self._later = shared[0], dict(shared[1]), shared[2]

    def sheet(self, id: str) -> Character:
        """A character's sheet, which stays up to date as events are emitted."""
        try:
            return self.state.characters.edit(id)
        except KeyError:
            raise Refusal(NOT_IN_PLAY.format(id.partition(".")[0]), "See who is with `$next`.", next="show") from None

    def new_id(self, owner: str = "") -> str:
        """An id for something new, such as `14.1`. Each owner has their own count, so a correction shifts no ids."""
        self._made[owner] = self._made.get(owner, 0) + 1
        return f"{self.place}.{self._made[owner]}"

    # Dice

    @contextmanager
    def occasion(self, label: str) -> Iterator[None]:
        """Label the dice rolled in this block, as with `hour 3`. No correction passes them to another occasion."""
        self._occasions.append(label)
        try:
            yield
        finally:
            self._occasions.pop()

    @contextmanager
    def in_secret(self, is_secret: bool = True) -> Iterator[None]:
        """Keep the dice and the tests of this block from the players, since they are a secret effect's doing."""
        was, self._is_secret = self._is_secret, self._is_secret or is_secret
        try:
            yield
        finally:
            self._is_secret = was

    @contextmanager
    def another_line(self, label: str) -> Iterator[None]:
        """Play a second command within this one. It has its own AMOUNT, and its dice are labelled.

        If it is refused, only its dice are kept. Either way, any sheet from before it must be fetched again.
        """
        outer, self._amount, self.line_began = (self._amount, self.line_began), None, len(self.events)
        before, later = self.state.characters.fork(), self._later
        try:
            with self.occasion(label):
                yield
        except Refusal:
            dice = [event for event in self.events[self.line_began :] if type(event) is Rolled]
            self.state.characters, self._later, self.events[self.line_began :] = before, later, dice
            raise
        finally:
            self._amount, self.line_began = outer

    def roll(
        self, who: Character | None, purpose: str, sides: int, reading: Reading | None = None, aside: bool = False
    ) -> int:
        """Roll one die, record it as an event, and return its face."""
        id = who.id if who else ""
        key = key_of(id, purpose, sides, ", ".join(filter(None, self._occasions)), self._drawn)
        is_players = not (who is None or who.npc or self._is_secret)
        call = Call(self.place, key, who.name if who else "", is_players, self.asked.tag)
        if aside and not self.dice.can_set_aside(call):
            raise _NoMoreFaces
        face, typed, late = self.dice.face(call, reading)
        self._drawn[key.kind] = key.occurrence + 1
        die = Rolled(
            who=id, purpose=purpose, sides=sides, face=face, typed=typed, late=late, occasion=key.occasion, aside=aside
        )
        self.events.append(die.but(secret=True) if self._is_secret else die)
        return face

    def set_aside(self, who: Character | None, purpose: Purpose, notation: str) -> None:
        """Keep whatever faces the table gave for an amount that turns out not to be needed."""
        with suppress(_NoMoreFaces), self.in_secret(purpose.secret):
            total_of(notation, lambda sides: self.roll(who, purpose.name, sides, aside=True))

    def total(self, who: Character | None, purpose: str, notation: str) -> int:
        return self.dice.total(notation, lambda sides: self.roll(who, purpose, sides))

    def totals(
        self, who: Character | None, notations: Sequence[tuple[Purpose, str]], reading: JointReading | None = None
    ) -> Totals:
        """The total of each of several notations, which the rule reads together."""

        def draw(purpose: Purpose, sides: int) -> int:
            with self.in_secret(purpose.secret):
                return self.roll(who, purpose.name, sides)

        draws = [partial(draw, purpose) for purpose, _ in notations]
        return self.dice.totals([notation for _, notation in notations], draws, reading)

    def points(self, who: Character | None, purpose: str, notation: str) -> int:
        """A notation's total, or 0 if that is negative."""
        total = self.total(who, purpose, notation)
        if total > LARGEST_NUMBER:
            raise Refusal(f"An amount may be {LARGEST_NUMBER:,} at most, not {total:,}.", "Use a smaller one.")
        return max(0, total)

    def amount(self, notation: str, by: Ref | None = None) -> int:
        """The command's own AMOUNT, as in `hit party 2d6`. It is rolled once, however many characters it falls on."""
        if self._amount is None:
            self._amount = self.points(self.state.characters.get(by.id) if by else None, AMOUNT, notation)
        return self._amount

    def add_to_amount(self, more: int) -> None:
        self._amount = max(0, (self._amount or 0) + more)

    @contextmanager
    def stretch(self, progress: Hashable) -> Iterator[None]:
        """Mark one pass of a loop, so that the odds tell its checkpoints from those of the other passes."""
        outer, self._stretches = self._stretches, (*self._stretches, progress)
        try:
            yield
        finally:
            self._stretches = outer

    def checkpoint(self, progress: Hashable) -> None:
        self.dice.checkpoint(self.state, (progress, self._stretches, self._later), self._drawn)

    def pause(self, rest: Later) -> None:
        """Say that these calls are all that is left of the command. The odds then list their outcomes apart."""
        if rest:
            self.dice.pause(self, rest)
            self.checkpoint(rest)
