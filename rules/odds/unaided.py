"""What becomes of a victim who is still dying when the steps run out: time passes, and no more help is given.

The table's own history stops at the death. In a world where it came later, a dying victim has not been saved, so
they are followed from one moment that falls due to the next, until they are dead or out of danger.
"""

from collections.abc import Hashable
from fractions import Fraction
from typing import cast

from wyrdlog.ledger.duration import ROUND
from wyrdlog.projections.character import DYING
from wyrdlog.projections.state import State
from wyrdlog.rules.common.clock import pass_time
from wyrdlog.rules.dice import Dice
from wyrdlog.rules.mechanics import Passing
from wyrdlog.rules.odds.branching import START, Budget, Chances, ending_chances
from wyrdlog.rules.odds.facts import Fact
from wyrdlog.rules.odds.outcomes import Branching, StepOutcomes
from wyrdlog.rules.odds.steps import SeededDice, Step, World, is_dead
from wyrdlog.rules.turn import Turn

MOST_WAITS = 100
"""A trial gives up on a victim who is still dying after so many, as under rules in which that never ends."""


class _Wait(Step):
    """A step that no one typed, just after the fatal one. Time passes until the victim's next timer falls due."""

    def __init__(self, fatal: Step, victim: str) -> None:
        idle = fatal.replayed._replace(versions=[fatal.version._replace(holds="")], before=fatal.after, steps=[])
        super().__init__(idle, fatal.tracked_ids)
        self.victim = victim

    def state_in(self, world: World, reads: set[Fact] | None = None, has_begun: bool = False) -> State:
        """The victim, and no one else but any healer whose help is already on its way."""
        table = super().state_in(world, reads, has_begun)
        return table.only({self.victim, *table.characters[self.victim].awaited_healers()})

    def play(self, state: State, dice: Dice | None) -> State:
        assert dice
        turn = Turn(state, dice, self.place)
        seconds = max(1, min(turn.sheet(self.victim).timers.values(), default=ROUND))
        pass_time(turn, Passing(seconds, combat=seconds <= ROUND))
        turn.finish()
        return turn.state


class Unaided:
    """The fate of a victim who gets no more help. Each world that it is given is just after the fatal step."""

    def __init__(self, victim: str, fatal: Step, budget: Budget) -> None:
        self.victim, self.fatal, self.budget = victim, fatal, budget
        self._wait = StepOutcomes(_Wait(fatal, victim), 0, victim, Branching(frozenset([victim])), budget)
        self.reads = self._wait.reads
        """The facts that the victim's fate has been seen to depend on."""
        self.reads.add((victim, "dead", None))

    def _is_dying(self, world: World) -> bool:
        return self.fatal.status_after(self.victim, world, self.reads) == DYING

    def death_chance(self, world: World) -> Fraction:
        if not self._is_dying(world):
            return Fraction(is_dead(self.victim, world))
        graph: dict[Hashable, Chances] = {START: {world: Fraction(1)}}
        unlisted = [world]
        while unlisted:
            if (now := unlisted.pop()) not in graph and self._is_dying(now):
                self.budget.spend()
                ends = self._wait.of(now)
                graph[now] = cast(Chances, ends.copy())
                unlisted += ends
        chances = cast("dict[World, Fraction]", ending_chances(graph, self.budget))
        return sum((chance for end, chance in chances.items() if is_dead(self.victim, end)), Fraction(0))

    def dies(self, world: World, dice: SeededDice) -> bool:
        for _ in range(MOST_WAITS):
            if not self._is_dying(world):
                break
            world = self._wait.sample(world, dice)
        return is_dead(self.victim, world)
