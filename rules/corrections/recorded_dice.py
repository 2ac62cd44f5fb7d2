"""What a place has rolled, and what today's rules make of it with those dice."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence, Set
from functools import lru_cache
from random import Random
from typing import NamedTuple

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.ledger.notation import faces_of
from wyrdlog.projections.history import History
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import Refusal, Unreadable
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command, decide
from wyrdlog.rules.common.record import Imported
from wyrdlog.rules.dice import Call, Dice, DiceRefusal, Face, Key, Reading, Recorded, key_of, keyed
from wyrdlog.rules.turn import Turn

BEFORE_OCCASIONS = 1
"""The version of the rules that stored no occasion with its dice."""


def predates_occasions(version: Version) -> bool:
    return version.rules == BEFORE_OCCASIONS != command_codec.rules_version(version.verb)


_loaded = lru_cache(maxsize=16_384)(command_codec.load)


def command_of(version: Version) -> Command:
    return _loaded(version.verb, version.command)


def command_at(version: Version, before: State) -> Command | None:
    """What is decided at a place. There is nothing if it is out, or imported: that is only a record."""
    if version.is_out or isinstance(command := _loaded(version.verb, version.command), Imported):
        return None
    return command.fit_to_state(before) if predates_occasions(version) else command


class PlaceholderDice(Dice):
    """Faces for dice that were never rolled, so that a command can be tried to its end. None is ever kept."""

    def __init__(self) -> None:
        self.used: set[Key] = set()

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        self.used.add(call.key)
        return Face(Random(repr(call.key)).choice(faces_of(call.sides)))


class Trial(NamedTuple):
    outcome: Turn | Refusal
    stand_ins: Set[Key]

    @property
    def events(self) -> list[Event]:
        return [] if isinstance(self.outcome, Refusal) else self.outcome.events

    @property
    def played(self) -> list[Event]:
        """Its events, without the dice that no one rolled."""
        unrolled = [die for key, die in keyed(self.events).items() if key in self.stand_ins] if self.stand_ins else []
        return [event for event in self.events if not any(event is die for die in unrolled)]

    @property
    def reason(self) -> str:
        return self.outcome.cause if isinstance(self.outcome, Refusal) else ""


def trial(command: Command, state: State, dice: Mapping[Key, Rolled], place: int) -> Trial:
    stand_ins = PlaceholderDice()
    return Trial(outcome(command, state, Recorded(dice, stand_ins), place), stand_ins.used)


def outcome(command: Command, state: State, dice: Dice, place: int) -> Turn | Refusal:
    """What a command comes to, or the rule that refuses it."""
    try:
        return decide(command, state, dice, place)
    except (DiceRefusal, Unreadable):
        raise
    except Refusal as refusal:
        return refusal


def is_as_today(version: Version, before: State) -> bool:
    """Whether today's rules, on the state that it was played on, give what was stored."""
    stored = events_of(version, before)
    today = trial(command_codec.load(version.verb, version.command), before, keyed(stored), version.place)
    return today.events == (stored if version.stands else [])


def dice_of(versions: Sequence[Version], before: State) -> dict[Key, Rolled]:
    """Every die that a place has rolled, so that no undoing buys a reroll.

    A later version's face wins. But a version that is put back brings back the faces that it knew, even those
    that it had set aside, so an amendment that was undone leaves only dice that nothing else ever rolled.
    """
    dice: dict[Key, Rolled] = {}
    known_to: dict[int, dict[Key, Rolled]] = {}
    for version in versions:
        if version.origin in known_to:
            dice = dice | known_to[version.origin]
        elif version.stands or not known_to:  # a merged place may have lapsed from the first
            dice = dice | keyed(events_of(version, before))
        known_to[version.origin] = dice
    return dice


def dice_as_played(history: History, versions: Sequence[Version]) -> dict[Key, Rolled]:
    """The same, for a caller that does not have the state at the place."""
    return dice_of(versions, _state_for(history, versions))


def events_as_played(history: History, version: Version) -> list[Event]:
    return events_of(version, _state_for(history, [version]))


def _state_for(history: History, versions: Sequence[Version]) -> State:
    """Only dice with no occasion need one."""
    old = (
        version for version in versions if predates_occasions(version) and Rolled in map(type, decode(version.events))
    )
    return next((history.as_recorded(version.entry).state_at(version) for version in old), State())


def events_of(version: Version, before: State) -> list[Event]:
    """As stored, but with the occasions that today's rules give its dice."""
    events = decode(version.events)
    if not predates_occasions(version) or Rolled not in map(type, events):
        return events
    dice = _InTurn(events)
    outcome(command_codec.load(version.verb, version.command), before, dice, version.place)
    labelled = iter(dice.rolled.values())
    return [next(labelled) if type(event) is Rolled else event for event in events]


class _InTurn(PlaceholderDice):
    """An entry's own dice. One that was stored with no occasion is taken in its turn, and learns it."""

    def __init__(self, events: list[Event]) -> None:
        super().__init__()
        self.rolled = keyed(events)
        self.drawn: Counter[Hashable] = Counter()

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        key = call.key
        if not key.occasion or key not in self.rolled:
            key = key_of(key.owner, key.purpose, key.sides, "", self.drawn)
            self.drawn[key.kind] += 1
        if key not in self.rolled:
            return super().face(call)
        die = self.rolled[key] = self.rolled[key].but(occasion=call.key.occasion)
        return Face(die.face, die.typed, die.late)
