"""One entry of a what-if: its command, decided on the whole table as that might have been."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from wyrdlog.ledger import notation
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import CountsPassed, Joined, Retired, Rolled, TimePassed
from wyrdlog.projections.character import is_player_character
from wyrdlog.projections.fold import after
from wyrdlog.projections.holds import events_of, holds_in, in_force
from wyrdlog.projections.parts import with_parts
from wyrdlog.projections.queries.first_appearance import ids_in
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command, decide
from wyrdlog.rules.common.record import OnTheRecord
from wyrdlog.rules.corrections.recorded_dice import BEFORE_OCCASIONS, dice_of
from wyrdlog.rules.dice import Call, Dice, Face, Key, Reading
from wyrdlog.rules.fields import PARTY, Kind
from wyrdlog.rules.odds.watching import Fact, Facts, changes, value_of, watched, with_facts

World = frozenset[tuple[Fact, Any]]
"""The whole table at one moment of a what-if, as the facts in which it differs from the real one."""
REAL: World = frozenset()

Outcomes = dict[World, Fraction]
"""The chance of each world that may come of an act."""


class Sampling(Dice):
    """Random faces that are the same every time."""

    def __init__(self, seed: int) -> None:
        self.seed, self.work, self.rolled = seed, 0, 0

    @cached_property
    def random(self) -> Random:
        return Random(self.seed)

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        self.rolled += 1
        return Face(self.random.choice(notation.faces_of(call.sides)))

    def checkpoint(self, state: State, progress: Hashable, drawn: Mapping[Hashable, int]) -> None:
        self.work += 1


def passes_time(replayed: ReplayedEntry) -> bool:
    return any(type(event) in (TimePassed, CountsPassed) for event in replayed.events)


@lru_cache(maxsize=4096)
def _loaded(verb: str, text: str) -> tuple[Command, Set[str]]:
    """A command, and all whom it names."""
    command = command_codec.load(verb, text)
    return command, command.named(Kind.NAME, Kind.NAMES, Kind.SOURCE)


def acts_of(replayed_entries: Sequence[ReplayedEntry], victim: str) -> list["Act"]:
    """Only those who take some part are watched, so an idle crowd costs nothing."""
    stirred = {victim}
    for replayed in replayed_entries:
        if events := [event for event in replayed.events if type(event) not in (Joined, Retired)]:
            stirred.update(ids_in(replayed.version.command), [event.who for event in events])
    return [Act(replayed, stirred) for replayed in replayed_entries]


class Act:
    def __init__(self, replayed: ReplayedEntry, watched: Set[str]) -> None:
        self.replayed, self.place, self.after, self.watched = replayed, replayed.number, replayed.after, watched
        self.version = version = replayed.version
        self.state = replayed.opening
        self._stored, self.named = _loaded(version.verb, version.command)
        self.is_played = not (version.is_out or isinstance(self._stored, OnTheRecord))
        self._real_values: Facts = {}

    @cached_property
    def command(self) -> Command:
        return self._stored.fit_to_state(self.state) if self.version.rules == BEFORE_OCCASIONS else self._stored

    @cached_property
    def dice(self) -> dict[Key, Rolled]:
        return dice_of(self.replayed.versions, self.state)

    @cached_property
    def mentioned(self) -> set[str]:
        """Everyone in its command, with the party spelled out."""
        party = self.state.characters.having(is_player_character) if PARTY in self.named else ()
        return ids_in(self.version.command) | {who.id for who in party}

    @cached_property
    def overwritten(self) -> Facts:
        """The facts that it really changed, as they were before it."""
        return changes(self.after, self.replayed.before)

    @cached_property
    def changed(self) -> set[str]:
        """Those whose sheets it really changed."""
        return {event.who for event, before, after in self.replayed.steps if after is not before} - {""}

    def stage(self, world: World, seen: set[Fact] | None = None) -> State:
        """The table as it comes to this act. Whatever is then read from a watched sheet is added to `seen`."""
        differences: dict[str, Facts] = defaultdict(dict)
        for fact, value in world:
            differences[fact[0]][fact] = value
        state = self.replayed.before.fork()
        for id in sorted(differences):
            state = with_facts(state, id, differences[id])
        if seen is not None:
            for id in self._present | (differences.keys() & self.watched):
                if who := state.characters.get(id):
                    state.characters.put(id, watched(who, seen))
        return state

    @cached_property
    def _present(self) -> set[str]:
        return {id for id in self.watched if id in self.replayed.before.characters}

    def play(self, state: State, dice: Dice | None) -> State:
        """With no dice it is struck, and only its holds are left."""
        if self.version.holds:
            state = after(state, self._holds("before"))
        if self.is_played and dice:
            with suppress(Refusal):  # in this history it would have lapsed
                state = decide(self.command, state, dice, self.place).state
        return after(self._with_held_parts(state), self._holds("after")) if self.version.holds else state

    def _holds(self, when: str) -> list[Event]:
        return events_of(in_force(holds_in(self.version.holds), when))

    def _with_held_parts(self, state: State) -> State:
        """A hold within an entry has events that fit only the sheet that was played, so its parts come from that."""
        state, played = state.fork(), self.replayed.closing.characters
        for mark, _ in in_force(holds_in(self.version.holds), "within"):
            who, real = state.characters.get(mark.who), played.get(mark.who)
            state.characters.put(mark.who, with_parts(who, real, mark.parts) if mark.parts else real)
        return state

    def outcome(self, world: World, dice: Dice | None, seen: set[Fact] | None = None) -> World:
        if not (dice or self.version.holds):
            return self.leaving(world, {})
        state = self.stage(world, seen)
        return self.leaving(world, changes(state, self.play(state, dice)))

    def leaving(self, world: World, changed: Facts) -> World:
        """The world just after it, had it made these changes."""
        facts, real = self.overwritten | dict(world) | changed, self._real_values
        for fact in facts.keys() - real.keys():
            real[fact] = value_of(self.after, fact)
        return frozenset([pair for pair in facts.items() if pair[1] != real[pair[0]]])


def is_dead(victim: str, world: World) -> bool:
    """Just after the entry in which they really died. One who has left play is not."""
    return dict(world).get((victim, "dead", None), True) is True


def heeded(world: World, seen: Set[Fact], watched: Set[str]) -> World:
    """The differences that were read. Who is in play, the setting, and any sheet that is not watched always count."""
    return frozenset([pair for pair in world if (fact := pair[0]) in seen or not fact[1] or fact[0] not in watched])


class Results:
    """What one act comes to in each world. It is not played again in a world that agrees on all that a play read."""

    def __init__(self, act: Act, recompute: Callable[[World, State], Outcomes]) -> None:
        self.act, self.recompute = act, recompute
        self.seen: set[Fact] = set()
        """All that it has read or written, in any world."""
        self.reading: set[Fact] = set()
        """The same, in the world that it is being played in."""
        self._known: dict[World, Outcomes] = {}
        self._played: dict[frozenset[Fact], dict[World, World]] = defaultdict(dict)
        """Each world that it was played in, by the facts that it read there and by the differences among those."""

    def known(self, world: World) -> Outcomes | None:
        if world not in self._known:
            alike = (worlds.get(heeded(world, seen, self.act.watched)) for seen, worlds in self._played.items())
            if (played := next((played for played in alike if played is not None), None)) is None:
                return None
            theirs, ours = played - world, world - played
            self._known[world] = {(end - theirs) | ours: chance for end, chance in self._known[played].items()}
        return self._known[world]

    def of(self, world: World) -> Outcomes:
        if (ends := self.known(world)) is None:
            self.reading = seen = set(self.act.overwritten)
            try:
                ends = self._known[world] = self.recompute(world, self.act.stage(world, seen))
            finally:
                self.seen |= seen
            self._played[frozenset(seen)][heeded(world, seen, self.act.watched)] = world
        return ends
