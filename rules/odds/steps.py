"""A step is one entry on the way to a death. Its command can be decided again, on the table as it might have been."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence, Set
from contextlib import suppress
from functools import cached_property
from itertools import dropwhile
from random import Random
from typing import Any

from wyrdlog.ledger import notation
from wyrdlog.ledger.events import Harmed
from wyrdlog.ledger.events.core import (
    CountsPassed,
    HealingGiven,
    Joined,
    PeriodBegan,
    PeriodEnded,
    Retired,
    Rolled,
    TimePassed,
    TurnBegan,
)
from wyrdlog.ledger.events.effects import DependantsChanged, EffectsRan
from wyrdlog.projections.character import is_player_character
from wyrdlog.projections.fold import after
from wyrdlog.projections.holds import events_of, holds_in, in_force
from wyrdlog.projections.parts import with_parts
from wyrdlog.projections.queries.characters import ids_in
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, decide
from wyrdlog.rules.common.acting import Tending
from wyrdlog.rules.common.fights import Fight, TurnOrder
from wyrdlog.rules.common.record import OnTheRecord
from wyrdlog.rules.corrections.recorded_dice import command_of, dice_of, in_full
from wyrdlog.rules.dice import Call, Dice, Face, Key, Reading
from wyrdlog.rules.fields import PARTY, Kind
from wyrdlog.rules.odds.facts import Fact, Facts, changes, sheet_with, tracking_reads, value_of, with_facts

World = frozenset[tuple[Fact, Any]]
"""The whole table at one moment as it might have been, given as the facts in which it differs from the real one."""
REAL: World = frozenset()


class SeededDice(Dice):
    """Random faces that are the same every time. It counts its dice and checkpoints, for a budget."""

    def __init__(self, seed: int) -> None:
        self.seed, self.rolled, self.checkpoints = seed, 0, 0

    @cached_property
    def random(self) -> Random:
        """Made when first needed, since seeding is slow and most of these dice are never rolled."""
        return Random(self.seed)

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        self.rolled += 1
        return Face(self.random.choice(notation.faces_of(call.sides)))

    def checkpoint(self, state: State, progress: Hashable, drawn: Mapping[Hashable, int]) -> None:
        self.checkpoints += 1


class Step:
    def __init__(self, replayed: ReplayedEntry, tracked_ids: Set[str]) -> None:
        self.replayed, self.place, self.version = replayed, replayed.number, replayed.version
        self.opening, self.after = replayed.opening, replayed.after
        self.tracked_ids = tracked_ids
        """The characters whose sheets record what is read from them."""
        self._stored = command_of(self.version)
        self.is_played = not (self.version.is_out or isinstance(self._stored, OnTheRecord))
        self._real_values: Facts = {}

    @cached_property
    def command(self) -> Command:
        command = in_full(self._stored, self.version, self.opening)
        return command.as_it_fell(self.replayed.events) if isinstance(command, Fight) else command

    @cached_property
    def dice(self) -> dict[Key, Rolled]:
        """The dice that it really rolled."""
        return dice_of(self.replayed.versions, self.opening)

    @cached_property
    def named(self) -> set[str]:
        """The ids that its command names, or `PARTY`."""
        return self._stored.named(Kind.NAME, Kind.NAMES, Kind.SOURCE)

    @cached_property
    def mentioned(self) -> set[str]:
        """Every id anywhere in its command, with the party spelled out."""
        party = self.opening.characters.having(is_player_character) if PARTY in self.named else ()
        return ids_in(self.version.command) | {who.id for who in party}

    @cached_property
    def healers(self) -> set[str]:
        """The ids of whoever heals or tends someone in it, even if the tending lapsed."""
        if isinstance(self._stored, Tending):
            return {self._stored.tended_by()} - {""}
        return {event.by for event in self.replayed.events if type(event) is HealingGiven} - {""}

    @cached_property
    def overwritten(self) -> Facts:
        """The facts that it really changed, as they were before it."""
        return changes(self.after, self.replayed.before)

    @cached_property
    def is_time(self) -> bool:
        """Whether it passes time or turns, or begins or ends a scene or session, as it does for everyone at once."""
        is_a_period = any(type(event) in (PeriodBegan, PeriodEnded) for event in self.replayed.events)
        return is_a_period or isinstance(self._stored, TurnOrder) or passes_time(self.replayed)

    @cached_property
    def ties(self) -> set[tuple[str, str]]:
        """Pairs of ids as the step really began: who keeps an effect up, as by concentration, and who bears it."""
        bearers = filter(None, map(self.opening.characters.get, self.tracked_ids))
        return {(effect.by, who.id) for who in bearers for effect in who.effects.values() if effect.rests_on}

    def real_value(self, fact: Fact) -> Any:
        """A fact as it really was just after this step."""
        if fact not in self._real_values:
            self._real_values[fact] = value_of(self.after, fact)
        return self._real_values[fact]

    def really_changed(self, id: str) -> bool:
        """Whether it changed a character's sheet, by more than the bookkeeping of effects."""
        return any(
            event.who == id and after is not before and type(event) not in (EffectsRan, DependantsChanged)
            for event, before, after in self.replayed.steps
        )

    def state_in(self, world: World, reads: set[Fact] | None = None, has_begun: bool = False) -> State:
        """The state just before this step in a world. Whatever is then read from a tracked sheet goes into `reads`.

        Once the step has begun, a world is given by how it differs from the real table after it.
        """
        differences: dict[str, Facts] = defaultdict(dict)
        for fact, value in world:
            differences[fact[0]][fact] = value
        state = (self.after if has_begun else self.replayed.before).fork()
        for id in sorted(differences):
            state = with_facts(state, id, differences[id])
        if reads is not None:
            for id in self.tracked_ids:
                if who := state.characters.get(id):
                    state.characters.put(id, tracking_reads(who, reads))
        return state

    def status_after(self, id: str, world: World, reads: set[Fact]) -> str:
        """A character's status just after this step in a world, or "" if they are not in play. It adds to `reads`."""
        facts = {fact: value for fact, value in world if fact[0] == id}
        who = sheet_with(self.after.characters.get(id), id, facts)
        return tracking_reads(who, reads).status if who else ""

    def play(self, state: State, dice: Dice | None) -> State:
        """The state after this step. With no dice the step is struck, and only its holds apply."""
        state = self._with_holds(state, "before")
        if self.is_played and dice:
            with suppress(Refusal):  # in this world it would have lapsed
                state = decide(self.command, state, dice, self.place).state
        return self._with_holds(self._with_held_parts(state), "after") if self.version.holds else state

    def _with_holds(self, state: State, when: str) -> State:
        return after(state, events_of(in_force(holds_in(self.version.holds), when))) if self.version.holds else state

    def _with_held_parts(self, state: State) -> State:
        """A hold within an entry has events that fit only the sheet that was played, so its parts come from that."""
        state, played = state.fork(), self.replayed.closing.characters
        for mark, _ in in_force(holds_in(self.version.holds), "within"):
            who, real = state.characters.get(mark.who), played.get(mark.who)
            state.characters.put(mark.who, with_parts(who, real, mark.parts) if mark.parts else real)
        return state

    def play_in(self, world: World, dice: Dice | None) -> World:
        """Like `play`, but from a world to a world."""
        if not (dice or self.version.holds):
            return self.world_after(world, {})
        state = self.state_in(world)
        return self.world_after(world, changes(state, self.play(state, dice)))

    def world_after(self, world: World, changed: Facts, has_begun: bool = False) -> World:
        """The world just after this step, had it begun in `world` and made these changes."""
        facts, real = ({} if has_begun else self.overwritten) | dict(world) | changed, self._real_values
        for fact in facts.keys() - real.keys():
            self.real_value(fact)
        return frozenset([pair for pair in facts.items() if pair[1] != real[pair[0]]])

    def relevant(self, world: World, reads: Set[Fact]) -> World:
        """The differences that matter to a reader of these facts.

        Reads of who is in play, of the setting and of untracked sheets are not recorded, so those always matter.
        """
        ids = self.tracked_ids
        return frozenset([pair for pair in world if (fact := pair[0]) in reads or not fact[1] or fact[0] not in ids])


def steps_of(replayed_entries: Sequence[ReplayedEntry], victim: str) -> list[Step]:
    """The steps for these entries. Only those who take some part are tracked, so an idle crowd costs nothing."""
    involved = {victim}
    for replayed in replayed_entries:
        if events := [event for event in replayed.events if type(event) not in (Joined, Retired)]:
            involved.update(ids_in(replayed.version.command), [event.who for event in events])
    return [Step(replayed, involved) for replayed in replayed_entries]


def passes_time(replayed: ReplayedEntry) -> bool:
    return any(type(event) in (TimePassed, CountsPassed) for event in replayed.events)


def is_harmed_at_their_turn(replayed: ReplayedEntry, id: str) -> bool:
    """Whether a character is harmed as their turn starts, as by an effect's line, and so not by the time before it."""
    from_then = dropwhile(lambda event: not (type(event) is TurnBegan and event.who == id), replayed.events)
    return any(isinstance(event, Harmed) and event.who == id for event in from_then)


def is_dead(victim: str, world: World) -> bool:
    """Whether the victim is dead in a world just after the fatal step. One who has left play is not."""
    return dict(world).get((victim, "dead", None), True) is True
