"""The outcomes of one step: each world that can come of it, with its chance."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence, Set
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import lcm
from typing import NamedTuple

from wyrdlog.projections.state import State
from wyrdlog.rules.dice import RecordedDice
from wyrdlog.rules.odds.branching import CHOICES_PER_UNIT, Budget, OverBudget
from wyrdlog.rules.odds.facts import ABSENT, EFFECTS, KEEPERS, Fact, Facts, ForbiddenAccess, changes
from wyrdlog.rules.odds.groups import GroupExplorer
from wyrdlog.rules.odds.pauses import Remainder
from wyrdlog.rules.odds.steps import REAL, SeededDice, Step, World

ONE_COMMAND = 40_000
"""The budget for listing one command's outcomes in one world."""
ONE_ACTION = 2 * ONE_COMMAND
"""The budget for all the lines of an action, each of which is listed as a command is."""
ANOTHERS_COMMAND = 3_000
"""The budget for that, if the command has not been seen to touch anyone who branches."""
TRIALS_OF_ANOTHERS_COMMAND = 40
MOST_PAUSES = 200
"""Each pause deepens the call stack, so after this many a command is listed to its end with no more."""

MINOR_FIELDS = ("counts", "dependants", "hit_this_scene", "consequences_this_scene", "died_this_session")
"""A change in these does not put a step in an audit's chain, unless it moves the odds. No chance depends on this."""

Outcomes = dict[World, Fraction]
LAPSES: World = frozenset([(("", "lapses", None), True)])
"""Stands among the outcomes of the rest of a command for the whole of it being refused."""


class Branching(NamedTuple):
    """The characters who carry what comes of one step into the next."""

    always: frozenset[str]
    keepers: frozenset[str] = frozenset()
    """Characters who branch only while they keep up an effect, as by concentration, on someone else who branches."""

    @property
    def ids(self) -> frozenset[str]:
        return self.always | self.keepers


class _Listed:
    """The outcomes of a command, or of the rest of one, in each world that it has been played in."""

    def __init__(self, step: Step, explorer: GroupExplorer, reset: Callable[[World], World]) -> None:
        self.step, self.explorer, self.reset = step, explorer, reset
        self._known: dict[World, tuple[Outcomes, Set[Fact]]] = {}
        self._played: dict[frozenset[Fact], dict[World, World]] = defaultdict(dict)
        """Each of those worlds, by the facts that were read there and the differences among those."""

    def keep(self, world: World, outcomes: Outcomes, reads: Set[Fact]) -> None:
        self._known[world] = outcomes, reads
        self._played[frozenset(reads)][self.step.relevant(world, reads)] = world

    def known(self, world: World) -> tuple[Outcomes, Set[Fact]] | None:
        """The outcomes and the reads, if it has been played in a world that agrees with this one on all it read."""
        if world not in self._known:
            alike = (worlds.get(self.step.relevant(world, reads)) for reads, worlds in self._played.items())
            if (played := next((played for played in alike if played is not None), None)) is None:
                return None
            (outcomes, reads), theirs, ours = self._known[played], played - world, self.reset(world - played)
            ends = {end if end == LAPSES else (end - theirs) | ours: chance for end, chance in outcomes.items()}
            self._known[world] = ends, reads
        return self._known[world]


class StepOutcomes:
    """Lists one step's outcomes in any world, and records what the step was seen to read and write.

    Only the characters in `branching` carry what comes of the step into the next. The rest are reset to the sheets
    that they really had. With None, everyone branches.
    """

    def __init__(self, step: Step, index: int, victim: str, branching: Branching | None, budget: Budget) -> None:
        self.step, self.index, self.victim, self.budget = step, index, victim, budget
        self.branching = branching.ids if branching else None
        self.keepers = branching.keepers if branching else frozenset()
        self.reads: set[Fact] = {(id, KEEPERS, None) for id in self.branching or () if self.keepers}
        """The facts that the step read or wrote, in any world."""
        self.writes = set(step.overwritten)
        """The facts that the step changed, in any world."""
        self.resets: set[tuple[Fact, object]] = set()
        """The differences that were dropped, because their characters do not branch."""
        self.ties = set(step.ties)
        """Pairs of ids: who keeps an effect up, and who bears it. As the step really began, or ended in any world."""
        self.bears_on_the_death = False
        """The step could have changed the victim's sheet, or its dice move the odds."""
        self.kept_its_dice = False
        """In some world its dice had too many outcomes, and were left as they fell."""
        self._listed: dict[Remainder | None, _Listed] = {}
        """For the whole command, and for each rest of it."""
        self._whole = self._listed_for(None)
        if step.version.holds:
            self._whole.explorer.can_leave_out = self._whole.explorer.can_pause = False

    def _listed_for(self, rest: Remainder | None) -> _Listed:
        if rest not in self._listed:
            explorer = GroupExplorer((rest or self.step).play, self.branching, self.budget, self._note_left_out)
            explorer.can_pause = len(self._listed) < MOST_PAUSES
            self._listed[rest] = _Listed(self.step, explorer, self._reset_others)
        return self._listed[rest]

    def of(self, world: World) -> Outcomes:
        if (outcomes := self.known(world)) is None:
            reads = set(self.step.overwritten)
            try:
                with self.budget.at_most(ONE_ACTION):
                    outcomes = self._list(world, reads)
            finally:
                self.reads |= reads
            self._whole.keep(world, outcomes, reads)
        return outcomes

    def known(self, world: World) -> Outcomes | None:
        return known[0] if (known := self._whole.known(world)) else None

    def sample(self, world: World, dice: SeededDice) -> World:
        state = self.step.state_in(world, self.reads)
        return self._outcome(world, state, self.step.play(state, dice))

    def if_struck(self, world: World) -> World:
        return self._reset_others(self.step.play_in(world, None))

    def _list(self, world: World, reads: set[Fact]) -> Outcomes:
        """List a step's outcomes. If they are too many, and none touches anyone who branches, keep its real dice."""
        step, state = self.step, self.step.state_in(world, reads)
        outcome = partial(self._outcome, world, state)
        if not self._touches_one_who_branches(reads):
            with suppress(OverBudget), self.budget.at_most(ANOTHERS_COMMAND):
                return self._in_full(world, state, reads)
            for seed in range(TRIALS_OF_ANOTHERS_COMMAND):
                outcome(step.play(state, SeededDice(seed)))
            as_it_fell = outcome(step.play(state, RecordedDice(step.dice, SeededDice(self.index))))
            if not self._touches_one_who_branches(reads):
                self.kept_its_dice = True
                return {as_it_fell: Fraction(1)}
        return self._in_full(world, state, reads)

    def _in_full(self, world: World, state: State, reads: set[Fact]) -> Outcomes:
        try:
            outcomes = self._line_by_line(None, world, state, reads)
        except ForbiddenAccess:  # a later line has read an earlier one's events
            self._whole.explorer.can_pause = False
            outcomes = self._line_by_line(None, world, state, reads)
        if chance := outcomes.pop(LAPSES, 0):
            unchanged = self._outcome(world, state, state)
            outcomes[unchanged] = outcomes.get(unchanged, Fraction(0)) + chance
        return outcomes

    def _line_by_line(self, rest: Remainder | None, world: World, state: State, reads: set[Fact]) -> Outcomes:
        """List a command, or the rest of one, up to its next pause. Then go on from each world that it can be in."""
        explorer = self._listed_for(rest).explorer

        def ending(end: State) -> tuple[World, Remainder | None]:
            after, stopped = self._world_after(world, changes(state, end), rest is not None), explorer.stopped
            if not stopped:
                return self._reset_others(after), None
            return (after, stopped.rest) if stopped.rest else (LAPSES, None)

        with self.budget.at_most(ONE_COMMAND):
            ends = explorer.explore(state, ending)
        if not any(left for _, left in ends):
            return {end: chance for (end, _), chance in ends.items()}
        parts = [(self._of_the_rest(*end, reads), chance) for end, chance in ends.items()]
        self.budget.spend(sum(len(outcomes) for outcomes, _ in parts) // CHOICES_PER_UNIT)
        return _mixed(parts)

    def _of_the_rest(self, world: World, rest: Remainder | None, reads: set[Fact]) -> Outcomes:
        if rest is None:
            return {world: Fraction(1)}
        listed = self._listed_for(rest)
        if known := listed.known(world):
            reads |= known[1]
            return known[0]
        own: set[Fact] = set()
        try:
            outcomes = self._line_by_line(rest, world, self.step.state_in(world, own, has_begun=True), own)
        finally:
            reads |= own
        listed.keep(world, outcomes, own)
        return outcomes

    def _touches_one_who_branches(self, reads: Set[Fact]) -> bool:
        return self.branching is None or any(id in self.branching for id, _, _ in reads)

    def _outcome(self, world: World, before: State, after: State) -> World:
        """The world that one play of the step leaves."""
        return self._reset_others(self._world_after(world, changes(before, after)))

    def _world_after(self, world: World, changed: Facts, has_begun: bool = False) -> World:
        self.writes.update(changed)
        for (id, field, key), value in changed.items():
            if field == KEEPERS and value is not ABSENT:
                self.ties.update((keeper, id) for keeper in value)
            if id == self.victim and field not in MINOR_FIELDS and (field != EFFECTS or key is ...):  # nor a countdown
                self.bears_on_the_death = True
        return self.step.world_after(world, changed, has_begun)

    def carried(self, world: World) -> World:
        """What goes on to the next step. A keeper on whom nothing rests in this world is reset like anyone else."""
        if not (self.branching and self.keepers):
            return world
        facts, ids = dict(world), list(self.branching - self.keepers)
        for id in ids:  # which grows, since a keeper may have a keeper
            fact = id, KEEPERS, None
            if (keepers := facts[fact] if fact in facts else self.step.real_value(fact)) is not ABSENT:
                ids += self.keepers.intersection(keepers).difference(ids)
        return world if len(ids) == len(self.branching) else self._keep_only(ids, world)

    def _reset_others(self, world: World) -> World:
        return world if self.branching is None else self._keep_only(self.branching, world)

    def _keep_only(self, ids: Container[str], world: World) -> World:
        others = [pair for pair in world if (id := pair[0][0]) and id not in ids]
        self.resets.update(others)
        return world.difference(others) if others else world

    def _note_left_out(self, id: str, changed: Facts) -> None:
        self.writes.update(changed)
        self.resets.update(pair for pair in self.step.world_after(REAL, changed) if pair[0][0] == id)


def _mixed(parts: Sequence[tuple[Outcomes, Fraction]]) -> Outcomes:
    """The outcomes of taking each part with its chance. They are added as whole numbers, which is far quicker."""
    terms = [
        (end, share.numerator * chance.numerator, share.denominator * chance.denominator)
        for outcomes, share in parts
        for end, chance in outcomes.items()
    ]
    common, sums = lcm(*{denominator for _, _, denominator in terms}), defaultdict[World, int](int)
    for end, numerator, denominator in terms:
        sums[end] += numerator * (common // denominator)
    return {end: Fraction(total, common) for end, total in sums.items()}
