"""Playing one place again, on the new state, with the dice that it has."""

from collections.abc import Callable, Mapping, Set
from typing import NamedTuple

from wyrdlog.ledger.events import Event, conceals
from wyrdlog.ledger.events.codec import decode, encode
from wyrdlog.ledger.events.core import Concealed, Rolled
from wyrdlog.projections.history import History, Place
from wyrdlog.projections.holds import holds_in
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import Refusal
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command, decide, members
from wyrdlog.rules.common.record import Imported
from wyrdlog.rules.corrections.by_character import differing, keeping
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.rules.corrections.edits import Edit
from wyrdlog.rules.corrections.recorded_dice import (
    PlaceholderDice,
    Trial,
    command_at,
    dice_of,
    events_of,
    is_as_today,
    outcome,
    predates_occasions,
    trial,
)
from wyrdlog.rules.corrections.state_pair import StatePair
from wyrdlog.rules.dice import AMOUNT, Call, Dice, Face, Key, Reading, Recorded, keyed
from wyrdlog.rules.fields import Kind


class Redecided(NamedTuple):
    version: Version
    events: list[Event]
    """What it comes to, as if no one were held."""
    stand_ins: Mapping[Key, Set[str]] = {}
    """The dice that were not asked for, each with those whom it bears on. They must be held."""

    @property
    def excused(self) -> set[str]:
        return set[str]().union(*self.stand_ins.values())


class _Excusing(PlaceholderDice):
    """No die is owed for those who stay as they were played. It gets a stand-in, and what it decided is dropped."""

    def __init__(self, command: Command, state: State, is_kept: Callable[[str], bool], owed: Dice) -> None:
        super().__init__()
        self.command, self.state, self.is_kept, self.owed = command, state, is_kept, owed
        self.excused: dict[Key, set[str]] = {}

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        ids = self.bears_on(call.key)
        if not ids or not all(map(self.is_kept, ids)):
            return self.owed.face(call, reading)
        self.excused[call.key] = ids
        return super().face(call)

    def bears_on(self, key: Key) -> set[str]:
        if key.purpose == AMOUNT:
            return set(members(self.state, [*self.command.subjects(), *self.command.trades_between(self.state)]))
        ids = {key.owner, *(word for word in key.purpose.split() if word in self.state.characters)} - {""}  # a patient
        return ids | self.command.named(Kind.NAME) if ids & self.command.named(Kind.NAMES, Kind.NAME) else ids


class Redecider:
    def __init__(self, history: History, states: StatePair, owed: Dice, correction: Correction) -> None:
        self.history, self.states, self.owed, self.correction = history, states, owed, correction

    def rule(self, place: Place, ruling: Edit, is_held: Callable[[str], bool]) -> Redecided:
        version, command, old = ruling.version, ruling.command, self.states.old
        if command is None:
            return Redecided(version._replace(standing=ruling.out or "struck", reason=""), [])
        if isinstance(command, Imported) and not ruling.out:
            return Redecided(version._replace(standing="stands"), decode(version.events))
        amended = version._replace(verb=command.stored_tag(), command=command_codec.dump(command))
        if ruling.out:
            return Redecided(_not_played(amended._replace(standing=ruling.out, reason=""), command), [])
        if not (version.is_out or held_within(version) or is_as_today(version, old)):
            self.correction.rule_changes.append(version)
        today = dict(zip(keyed(decode(version.events)), keyed(events_of(version, old)), strict=True))
        known = dice_of(place.versions, old) | {today.get(key, key): die for key, die in ruling.dice.items()}
        excusing = _Excusing(command, self.states.new, is_held, self.owed)
        dice = Recorded(known, excusing, ruling.faces)
        if ruling.may_lapse:
            turn = outcome(command, self.states.new, dice, place.number)
        else:
            turn = decide(command, self.states.new, dice, place.number, is_typed=amended != version)
        if isinstance(turn, Refusal):
            return Redecided(_not_played(amended._replace(standing="lapsed", reason=turn.cause), command), [])
        if ruling.faces:
            ruling.faces.refuse_leftovers()
        return self.standing(place, amended, Trial(turn, excusing.used).played, excusing.excused)

    def play_again(self, place: Place, is_held: Callable[[str], bool], holds_change: bool) -> Redecided | None:
        """Nothing, if it keeps its stored events."""
        version, old, new = place.versions[-1], self.states.old, self.states.new
        if (command := command_at(version, old)) is None:
            return Redecided(version, decode(version.events) if version.stands else []) if holds_change else None
        stored, dice = events_of(version, old) if version.stands else [], dice_of(place.versions, old)
        was, now = (trial(command, state, dice, place.number) for state in (old, new))
        if (was.events, was.reason) == (now.events, now.reason) and not holds_change:
            return None
        kept = self.bystanders(version, stored, was.played, now.played)
        excusing = _Excusing(command, new, lambda id: id in kept or is_held(id), self.owed)
        turn = outcome(command, new, Recorded(dice, excusing), place.number) if now.stand_ins else now.outcome
        if predates_occasions(version):
            version = version._replace(command=command_codec.dump(command))
        if isinstance(turn, Refusal):
            return Redecided(version._replace(standing="lapsed", reason=turn.cause), [])
        events = keeping(kept, stored, Trial(turn, excusing.used).played)
        excused = {key: ids - kept for key, ids in excusing.excused.items() if ids - kept}
        is_as_stored = version.stands and (events == stored or (kept and not differing(events, stored)))
        if is_as_stored and not (excused or version.holds or holds_change):
            return None
        return self.standing(place, version, events, excused)

    def bystanders(self, version: Version, stored: list[Event], was: list[Event], now: list[Event]) -> set[str]:
        """Those for whom only a change in the rules would change this place.

        `was` is today's rules on the old state, so the guard rests on no one having raised a version.
        """
        by_the_rules = differing(stored, was) - held_within(version) if now != stored else set()
        reached = {"", *differing(was, now), *self.states.apart}
        if by_the_rules & reached or (by_the_rules and not (stored and was and now)):
            self.correction.rule_changes.append(version)
        return by_the_rules - reached if stored and was else set()

    def standing(
        self, place: Place, version: Version, events: list[Event], stand_ins: Mapping[Key, Set[str]]
    ) -> Redecided:
        latest, text = place.versions[-1], encode(events)
        if not latest.stands and latest.events != text and latest not in self.correction.rule_changes:
            played = next(earlier for earlier in place.versions if earlier.events == latest.events)
            if (
                played.stands
                and not held_within(played)
                and not is_as_today(played, self.history.as_recorded(played.entry).state_at(played))
            ):
                self.correction.rule_changes.append(latest)  # it comes back, and not as it was
        rules = command_codec.rules_version(version.verb)
        return Redecided(version._replace(standing="stands", reason="", events=text, rules=rules), events, stand_ins)


def held_within(version: Version) -> set[str]:
    return {hold.mark.who for hold in holds_in(version.holds) if hold.mark.when == "within"}


def _not_played(version: Version, command: Command) -> Version:
    """It keeps its last events, and they must show that it is secret."""
    events = decode(version.events)
    if command.secret and not conceals(events):
        return version._replace(events=encode([Concealed(secret=True), *events]))
    return version


class _SameFaces(PlaceholderDice):
    """An entry's faces, in the order that they were rolled."""

    def __init__(self, events: list[Event]) -> None:
        super().__init__()
        self.dice = iter([event for event in events if type(event) is Rolled])

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        die = next(self.dice, None)
        return Face(die.face, die.typed, die.late) if die and die.sides == call.sides else super().face(call)


def if_unchanged(command: Command, version: Version, events: list[Event], state: State) -> State | None:
    """The state after a command that comes out just as it was stored. Most do, and need no dice matched up."""
    turn = outcome(command, state, _SameFaces(events), version.place)
    if isinstance(turn, Refusal):
        return None
    played = turn.events
    if played != events and predates_occasions(version):
        played = [event.but(occasion="") if type(event) is Rolled else event for event in played]
    return turn.state if played == events else None
