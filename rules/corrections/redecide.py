"""Deciding one place again, on the new state, with the dice that it has already rolled.

A correction should change only what follows from its edits. If a rule has changed since an entry was played, then
deciding it again could change it for that reason too. So each command is decided on the old state as well as on the
new, and only a difference between those two counts as the correction's doing.
"""

from collections.abc import Callable, Collection, Mapping, Sequence, Set
from typing import NamedTuple

from wyrdlog.ledger.events import Event, conceals
from wyrdlog.ledger.events.codec import decode, encode
from wyrdlog.ledger.events.core import Concealed, Rolled
from wyrdlog.projections.caches.page_index import characters_in
from wyrdlog.projections.history import Place
from wyrdlog.projections.holds import holds_in
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import Refusal
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command, decide, members
from wyrdlog.rules.common.record import Imported
from wyrdlog.rules.corrections.edits import Edit
from wyrdlog.rules.corrections.recorded_dice import (
    command_at,
    command_of,
    decide_or_lapse,
    decide_with,
    dice_of,
    events_with_occasions,
    matches_todays_rules,
    placeholder_face,
    predates_occasions,
    state_when_played,
    with_spares,
    without_dice,
)
from wyrdlog.rules.corrections.route import Route, StatePair
from wyrdlog.rules.dice import AMOUNT, Call, Dice, Face, FunctionDice, Key, RecordedDice, keyed
from wyrdlog.rules.fields import Kind

IsHeld = Callable[[str], bool]
"""Says whether the character with this id must stay as played."""


class Redecided(NamedTuple):
    """What a place comes to on the new state, as if no one were held."""

    version: Version
    events: list[Event]
    placeholders: Mapping[Key, Set[str]] = {}
    """Dice that got a made-up face because they affect only held characters, each with those characters' ids."""

    @property
    def must_be_held(self) -> set[str]:
        """The characters whose outcome rests on a placeholder, and so cannot be kept."""
        return set[str]().union(*self.placeholders.values())


class Redecider:
    """Decides places again: `apply` for a place that is edited, and `redecide` for those after it."""

    def __init__(self, route: Route, states: StatePair, owed: Dice) -> None:
        self.history, self.correction, self.states = route.history, route.correction, states
        self.owed = with_spares(route.history, int(route.start[0]), owed)

    def pass_if_unchanged(self, place: Place, stored: list[Event]) -> bool:
        """Move both states past a place, if it plainly comes out as it was stored. Most do, so this is kept quick."""
        states, version = self.states, place.versions[-1]
        if not states.differ or (command := command_at(version, states.old)) is None:
            states.advance_alike(stored)
            return True
        if version.stands and (new := _state_if_unchanged(command, version, stored, states.new)):
            states.advance_alike(stored, new)
            return True
        return False

    def apply(self, edit: Edit, place: Place, is_held: IsHeld) -> Redecided:
        outcome = self._edited(edit, place, is_held)
        self.correction.concerned |= characters_in([*decode(place.versions[-1].events), *outcome.events])
        return outcome

    def _edited(self, edit: Edit, place: Place, is_held: IsHeld) -> Redecided:
        version, command, old = edit.version, edit.command, self.states.old
        if command is None:
            return Redecided(version._replace(standing=edit.out or "struck", reason=""), [])
        if isinstance(command, Imported) and not edit.out:
            return Redecided(version._replace(standing="stands"), decode(version.events))
        amended = version._replace(verb=command.stored_tag(), command=command_codec.dump(command))
        if edit.out:
            return _not_played(amended._replace(standing=edit.out, reason=""), command)
        if not (version.is_out or held_ids(version) or matches_todays_rules(version, old)):
            self.correction.rule_changes.append(version)

        # The oldest entries did not label their dice by occasion, so a changed die needs the key that it has today.
        todays_key = dict(zip(keyed(decode(version.events)), keyed(events_with_occasions(version, old)), strict=True))
        recorded = dice_of(place.versions, old) | {todays_key.get(key, key): die for key, die in edit.dice.items()}
        owed, placeholders = self._owed_unless_held(command, is_held)
        dice = RecordedDice(recorded, owed, edit.faces)
        if edit.may_lapse:
            turn = decide_or_lapse(command, self.states.new, dice, place.number)
        else:
            turn = decide(command, self.states.new, dice, place.number, is_typed=amended != version)
        if isinstance(turn, Refusal):
            return _not_played(amended._replace(standing="lapsed", reason=turn.cause), command)
        if edit.faces:
            edit.faces.refuse_extra_faces()
        return self._standing(place, Redecided(amended, without_dice(turn.events, placeholders), placeholders))

    def redecide(self, place: Place, is_held: IsHeld, holds_have_changed: bool) -> Redecided | None:
        """What a place comes to on the new state, or None if it keeps its stored events."""
        version, old, new = place.versions[-1], self.states.old, self.states.new
        if (command := command_at(version, old)) is None:
            return Redecided(version, decode(version.events) if version.stands else []) if holds_have_changed else None
        recorded = dice_of(place.versions, old)
        was, now = (decide_with(recorded, command, state, place.number) for state in (old, new))
        if (was.events, was.reason) == (now.events, now.reason) and not holds_have_changed:
            return None

        stored = events_with_occasions(version, old) if version.stands else []
        kept = self._changed_only_by_rules(version, stored, was.real_events, now.real_events)
        owed, placeholders = self._owed_unless_held(command, lambda id: id in kept or is_held(id))
        dice = RecordedDice(recorded, owed)
        turn = decide_or_lapse(command, new, dice, place.number) if now.unrolled else now.outcome
        if command is not command_of(version) or predates_occasions(version):
            version = version._replace(command=command_codec.dump(command))
        if isinstance(turn, Refusal):
            return Redecided(version._replace(standing="lapsed", reason=turn.cause), [])

        events = _keeping(kept, stored, without_dice(turn.events, placeholders))
        of_the_held = {key: ids - kept for key, ids in placeholders.items() if ids - kept}
        is_as_stored = version.stands and (events == stored or (kept and not whose_differ(events, stored)))
        if is_as_stored and not (of_the_held or version.holds or holds_have_changed):
            return None
        return self._standing(place, Redecided(version, events, of_the_held))

    def _owed_unless_held(self, command: Command, is_held: IsHeld) -> tuple[Dice, dict[Key, set[str]]]:
        """The source of dice that were never rolled, and a record of the placeholders that it will give.

        No one is asked for a die that affects only held characters, since what it decides is dropped.
        """
        placeholders: dict[Key, set[str]] = {}

        def face_for(call: Call) -> Face:
            ids = _affected_by(call.key, command, self.states.new)
            if not ids or not all(map(is_held, ids)):
                return self.owed.face(call)
            placeholders[call.key] = ids
            return placeholder_face(call)

        return FunctionDice(face_for), placeholders

    def _changed_only_by_rules(
        self, version: Version, stored: list[Event], was: list[Event], now: list[Event]
    ) -> set[str]:
        """The characters whose events here differ only because a rule has changed. They keep their stored events.

        `was` and `now` are what today's rules give on the old and the new state, so this does not rest on anyone
        having raised a `rules_version`. Where the two causes cannot be told apart, the correction is flagged.
        """
        by_the_rules = whose_differ(stored, was) - held_ids(version) if now != stored else set()
        by_the_correction = {"", *whose_differ(was, now), *self.states.differing_ids}
        if by_the_rules & by_the_correction or (by_the_rules and not (stored and was and now)):
            self.correction.rule_changes.append(version)
        return by_the_rules - by_the_correction if stored and was else set()

    def _standing(self, place: Place, outcome: Redecided) -> Redecided:
        """An outcome, with its version standing. One that comes back changed by a new rule is flagged."""
        latest, text = place.versions[-1], encode(outcome.events)
        if not latest.stands and latest.events != text and latest not in self.correction.rule_changes:
            played = next(earlier for earlier in place.versions if earlier.events == latest.events)
            is_comparable = played.stands and not held_ids(played)
            if is_comparable and not matches_todays_rules(played, state_when_played(self.history, played)):
                self.correction.rule_changes.append(latest)
        rules = command_codec.rules_version(outcome.version.verb)
        standing = outcome.version._replace(standing="stands", reason="", events=text, rules_version=rules)
        return outcome._replace(version=standing)


def held_ids(version: Version) -> set[str]:
    """The characters whose part of this entry a hold keeps as played."""
    return {hold.mark.who for hold in holds_in(version.holds) if hold.mark.when == "within"}


def _affected_by(die: Key, command: Command, state: State) -> set[str]:
    """The characters whose sheets a die may change, with any whose effects rest on them."""
    ids = _rolled_for(die, command, state)
    resting_on_them = (some for who in state.characters.among(ids) for some in who.dependants.values())
    return ids.union(*resting_on_them)


def _rolled_for(die: Key, command: Command, state: State) -> set[str]:
    """A die's purpose may name a character, as `medicine 2.1` names a patient."""
    if die.purpose == AMOUNT:
        return set(members(state, [*command.subjects(), *command.trades_between(state)]))
    ids = {die.owner, *(word for word in die.purpose.split() if word in state.characters)} - {""}
    return ids | command.named(Kind.NAME) if ids & command.named(Kind.NAMES, Kind.NAME) else ids


def _not_played(version: Version, command: Command) -> Redecided:
    """A version that does not stand. It keeps its last events, which must show whether the command is secret."""
    events = decode(version.events)
    if command.secret and not conceals(events):
        version = version._replace(events=encode([Concealed(secret=True), *events]))
    return Redecided(version, [])


def _state_if_unchanged(command: Command, version: Version, stored: list[Event], state: State) -> State | None:
    """The state after a command, if it gives exactly its stored events. Its dice are simply taken in order."""
    dice = iter([event for event in stored if type(event) is Rolled])

    def next_face(call: Call) -> Face:
        die = next(dice, None)
        return Face.of(die) if die and die.sides == call.sides else placeholder_face(call)

    turn = decide_or_lapse(command, state, FunctionDice(next_face), version.place)
    if isinstance(turn, Refusal):
        return None
    events = turn.events
    if events != stored and predates_occasions(version):
        events = [event.but(occasion="") if type(event) is Rolled else event for event in events]
    return turn.state if events == stored else None


# One entry's events, split by character, so that anyone whom a correction does not reach keeps what was stored


def _whose(event: Event) -> str:
    """The id of the character whose event this is. The dice of a command's own AMOUNT are no one's."""
    return "" if type(event) is Rolled and event.purpose == AMOUNT else event.who


def _split(events: Sequence[Event]) -> dict[str, list[Event]]:
    parts: dict[str, list[Event]] = {}
    for event in events:
        parts.setdefault(_whose(event), []).append(event)
    return parts


def whose_differ(ours: Sequence[Event], theirs: Sequence[Event]) -> set[str]:
    """The ids of the characters whose events differ. The empty id stands for events that are no one's."""
    mine, other = _split(ours), _split(theirs)
    return {id for id in mine | other if mine.get(id) != other.get(id)}


def _keeping(kept: Collection[str], stored: Sequence[Event], new: Sequence[Event]) -> list[Event]:
    """The new events, with those of the `kept` characters replaced by their stored ones."""
    theirs = {id: part for id, part in _split(stored).items() if id in kept}
    events: list[Event] = []
    for event in new:
        events += theirs.pop(event.who, []) if _whose(event) in kept else [event]
    return [*events, *(event for part in theirs.values() for event in part)]
