"""The command and the dice that a place has stored, and what today's rules make of them."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence, Set
from functools import cache, lru_cache
from random import Random
from typing import NamedTuple

from msgspec import Struct, json

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.ledger.kept import MERGE
from wyrdlog.ledger.notation import faces_of
from wyrdlog.projections.history import History
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import Refusal, Unreadable
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command, TypedAt, decide
from wyrdlog.rules.common.record import Imported
from wyrdlog.rules.dice import Call, Dice, DiceRefusal, Face, FunctionDice, Key, RecordedDice, key_of, keyed
from wyrdlog.rules.turn import Turn

_load = lru_cache(maxsize=16_384)(command_codec.load)


def command_of(version: Version) -> Command:
    return _load(version.verb, version.command)


def command_at(version: Version, state: State) -> Command | None:
    """The command to decide at a place. There is none if it is struck or undone, or only an imported record."""
    if version.is_out or isinstance(command := command_of(version), Imported):
        return None
    return in_full(command, version, state)


def in_full(command: Command, version: Version, state: State) -> Command:
    """A stored command, with whatever the release that wrote it did not spell out."""
    return command.spelled_out(TypedAt(state)) if predates_occasions(version) else command.brought_up_to_date(state)


def dice_of(versions: Sequence[Version], state: State) -> dict[Key, Rolled]:
    """Every die that any version of a place has rolled, so that undoing never buys a reroll.

    A later version's face wins. But a version that is put back brings back the faces that it knew, even those
    that it had set aside, so an amendment that was undone leaves only dice that nothing else ever rolled.
    `state` is the state going into the place.
    """
    dice: dict[Key, Rolled] = {}
    known_to: dict[int, dict[Key, Rolled]] = {}
    for version in versions:
        if version.written_by in known_to:
            dice = dice | known_to[version.written_by]
        elif version.stands or not known_to:  # a merged place may have lapsed from the first
            dice = dice | keyed(events_with_occasions(version, state))
        known_to[version.written_by] = dice
    return dice


# Spare dice were rolled in another copy, and not needed here. A merge stores them, so that none is rolled twice.


class SpareDie(Struct):
    """A die as a merge stores it: its place, its `Key` and its `Face`."""

    place: int
    owner: str
    purpose: str
    sides: int
    occasion: str
    occurrence: int
    face: int
    typed: bool
    late: bool = True


class _StoredMerge(Struct):
    dice: list[SpareDie] = []


def spare_in(merges: Iterable[Entry]) -> dict[int, dict[Key, Face]]:
    """The spare dice that these merges store, by place."""
    found: dict[int, dict[Key, Face]] = {}
    for merge in merges:
        for die in json.decode(merge.command, type=_StoredMerge).dice:
            key = Key(die.owner, die.purpose, die.sides, die.occasion, die.occurrence)
            found.setdefault(die.place, {})[key] = Face(die.face, die.typed, die.late)
    return found


def with_spares(history: History, first: int, otherwise: Dice) -> Dice:
    """Dice that give the spare ones for the places from entry `first` on. Nothing is read until a die is wanted."""
    spare = cache(lambda: spare_in(history.store.chosen(history.store.with_verb([MERGE], first, history.head))))
    return FunctionDice(lambda call: spare().get(call.place, {}).get(call.key) or otherwise.face(call))


# Deciding again


def decide_or_lapse(command: Command, state: State, dice: Dice, place: int) -> Turn | Refusal:
    """Like `decide`, but a rule's refusal is returned: it is the reason why the command lapses."""
    try:
        return decide(command, state, dice, place)
    except (DiceRefusal, Unreadable):
        raise
    except Refusal as refusal:
        return refusal


class Decision(NamedTuple):
    """What a command comes to with recorded dice alone."""

    outcome: Turn | Refusal
    unrolled: Set[Key]
    """The dice that it called for and that were never rolled. Each was given a placeholder."""

    @property
    def events(self) -> list[Event]:
        return [] if isinstance(self.outcome, Refusal) else self.outcome.events

    @property
    def real_events(self) -> list[Event]:
        return without_dice(self.events, self.unrolled)

    @property
    def reason(self) -> str:
        return self.outcome.cause if isinstance(self.outcome, Refusal) else ""


def decide_with(recorded: Mapping[Key, Rolled], command: Command, state: State, place: int) -> Decision:
    """Decide a command without rolling or asking for any die."""
    unrolled: set[Key] = set()

    def placeholder(call: Call) -> Face:
        unrolled.add(call.key)
        return placeholder_face(call)

    return Decision(decide_or_lapse(command, state, RecordedDice(recorded, FunctionDice(placeholder)), place), unrolled)


def placeholder_face(call: Call) -> Face:
    """A face for a die that was never rolled, so that a command can be tried to its end. It is never stored."""
    return Face(Random(repr(call.key)).choice(faces_of(call.sides)))


def without_dice(events: list[Event], keys: Collection[Key]) -> list[Event]:
    dropped = [die for key, die in keyed(events).items() if key in keys] if keys else []
    return [event for event in events if not any(event is die for die in dropped)]


def matches_todays_rules(version: Version, state: State) -> bool:
    """Whether today's rules give a version's stored events, on the state that it was played on."""
    stored = events_with_occasions(version, state)
    today = decide_with(keyed(stored), command_of(version), state, version.place)
    return today.events == (stored if version.stands else [])


def state_when_played(history: History, version: Version) -> State:
    """The state going into a place, as the history was when this version was written."""
    return history.as_recorded(version.entry).state_at(version)


# The first release stored no occasion with a die. Its dice learn theirs by being decided again.


def predates_occasions(version: Version) -> bool:
    """Whether the first release wrote this version. Its commands also spell out less of the state."""
    return 0 < version.rules_version < command_codec.occasions_since(version.verb)  # a blank version has 0


def events_with_occasions(version: Version, state: State) -> list[Event]:
    """A version's stored events, with the occasions that today's rules give its dice."""
    events = decode(version.events)
    if not predates_occasions(version) or Rolled not in map(type, events):
        return events
    dice, drawn = keyed(events), Counter[Hashable]()

    def label_next(call: Call) -> Face:
        key = call.key
        if not key.occasion or key not in dice:
            key = key_of(key.owner, key.purpose, key.sides, "", drawn)
            drawn[key.kind] += 1
        if key not in dice:
            return placeholder_face(call)
        dice[key] = dice[key].but(occasion=call.key.occasion)
        return Face.of(dice[key])

    decide_or_lapse(command_of(version), state, FunctionDice(label_next), version.place)
    labelled = iter(dice.values())
    return [next(labelled) if type(event) is Rolled else event for event in events]


def dice_as_played(history: History, versions: Sequence[Version]) -> dict[Key, Rolled]:
    """`dice_of`, for a caller that does not have the state going into the place."""
    return dice_of(versions, state_for_occasions(history, versions))


def state_for_occasions(history: History, versions: Sequence[Version]) -> State:
    """The state on which these versions' dice learn their occasions. It is blank if none of them needs to."""
    for version in versions:
        if predates_occasions(version) and Rolled in map(type, decode(version.events)):
            return state_when_played(history, version)
    return State()
