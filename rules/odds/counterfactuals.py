"""Whether striking one step, or changing one die, would surely have saved the victim, with all other dice as they fell.

The change gives a world, which is followed through the later steps. A step is decided again only if it reads one of
that world's differences. Once no difference is left, the victim dies as they really did. A step may now call for a
die that was never rolled, and that die is tried every way.
"""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache
from typing import Literal, NamedTuple

from wyrdlog.ledger.events.core import Rolled
from wyrdlog.projections.character import DYING
from wyrdlog.rules.dice import Key, RecordedDice
from wyrdlog.rules.odds.branching import ONE_DECISION, BranchingDice, Budget, OverBudget
from wyrdlog.rules.odds.facts import Fact, changes
from wyrdlog.rules.odds.steps import REAL, SeededDice, Step, World, is_dead

ONE_VERDICT = 20_000
"""The budget for a verdict. Past it, trials are played instead."""
ONE_COMMAND = 3_000
"""The most of that budget that one command may take."""
TRIALS = 100

Verdict = Literal["lives", "can die", "lived in every trial"]


class _WhatIf(NamedTuple):
    """A world, just before the step with this index."""

    next: int
    world: World


class Counterfactuals:
    def __init__(self, victim: str, steps: Sequence[Step], after_gaps: Set[int]) -> None:
        """`after_gaps` has the places that follow pages which never mention the victim, and so were not read."""
        self.victim, self.steps, self.after_gaps = victim, steps, after_gaps
        self._can_die: dict[_WhatIf, bool] = {}
        self._real_reads = cache(self._find_real_reads)

    def without(self, index: int) -> Verdict:
        """The verdict, had one step been struck."""
        return self._verdict([_WhatIf(index + 1, self.steps[index].play_in(REAL, None))])

    def with_die(self, index: int, key: Key, die: Rolled) -> Verdict:
        """The verdict, had one of a step's dice fallen otherwise."""
        dice = {**self.steps[index].dice, key: die}
        try:
            return self._verdict(list(self._outcomes(_WhatIf(index, REAL), Budget(ONE_VERDICT), dice)))
        except OverBudget:
            return "can die"

    def _verdict(self, starts: list[_WhatIf]) -> Verdict:
        try:
            return "can die" if self._finds_a_death(starts, Budget(ONE_VERDICT)) else "lives"
        except OverBudget:
            trials = (self._dies_in_a_trial(start, seed) for start in starts for seed in range(TRIALS))
            return "can die" if any(trials) else "lived in every trial"

    def _finds_a_death(self, starts: list[_WhatIf], budget: Budget) -> bool:
        """Searches depth first, since one death settles it. What it learns serves every later verdict."""
        path: list[tuple[_WhatIf | None, Iterator[_WhatIf]]] = [(None, iter(starts))]
        while path:
            now = next(path[-1][1], None)
            if now is None:
                if done := path.pop()[0]:
                    self._can_die[done] = False
                continue
            now = self._skip_unaffected(now)
            can_die = self._ends_dead(now)
            if can_die is None:
                can_die = self._can_die.get(now)
            if can_die:
                self._can_die.update((earlier, True) for earlier, _ in path if earlier)
                return True
            if can_die is None:
                path.append((now, self._outcomes(now, budget, self.steps[now.next].dice)))
        return False

    def _dies_in_a_trial(self, now: _WhatIf, seed: int) -> bool:
        owed = SeededDice(seed)
        while (dies := self._ends_dead(now := self._skip_unaffected(now))) is None:
            step = self.steps[now.next]
            now = _WhatIf(now.next + 1, step.play_in(now.world, RecordedDice(step.dice, owed)))
        return dies

    def _outcomes(self, now: _WhatIf, budget: Budget, dice: Mapping[Key, Rolled]) -> Iterator[_WhatIf]:
        """Where the next step can lead. One outcome comes at once, and any others only if the search asks for them."""
        (index, world), step, owed = now, self.steps[now.next], SeededDice(now.next)
        budget.spend(ONE_DECISION)
        yield _WhatIf(index + 1, step.play_in(world, RecordedDice(dice, owed)))
        if owed.rolled:
            state = step.state_in(world)
            with budget.at_most(ONE_COMMAND):
                branching = BranchingDice(step.play, budget, dice)
                ends = branching.explore(state, lambda end: step.world_after(world, changes(state, end)))
            yield from (_WhatIf(index + 1, end) for end in ends)

    def _ends_dead(self, now: _WhatIf) -> bool | None:
        """Whether the victim is lost at the end, or None if that is not settled.

        To be left dying saves no one, and nor does being out of play.
        """
        if now.next < len(self.steps) and now.world:
            return None
        if is_dead(self.victim, now.world) or any(fact == (self.victim, "", None) for fact, _ in now.world):
            return True
        return self.steps[-1].status_after(self.victim, now.world, set()) == DYING

    def _skip_unaffected(self, now: _WhatIf) -> _WhatIf:
        """Goes on to the next step that reads a difference."""
        index, world = now
        facts = {fact for fact, _ in world}
        is_always_read = bool(self.steps[0].relevant(world, set()))
        while index < len(self.steps) and world:
            step = self.steps[index]
            if step.place in self.after_gaps and not self._can_cross_a_gap(world, step):
                return _WhatIf(index, REAL)
            if is_always_read or not facts.isdisjoint(self._real_reads(index)):
                break
            index += 1
        return _WhatIf(index, world)

    def _find_real_reads(self, index: int) -> Set[Fact]:
        """All that a step read or changed as it was really played."""
        step = self.steps[index]
        reads = set(step.overwritten)
        if step.is_played or step.version.holds:
            state = step.state_in(REAL, reads)
            changes(state, step.play(state, RecordedDice(step.dice, SeededDice(index))))
        return reads

    def _can_cross_a_gap(self, world: World, step: Step) -> bool:
        """Whether pages that did nothing to the real victim would do nothing to the victim in this world either."""
        if any(id != self.victim or not field for (id, field, _), _ in world):
            return False
        who, real = step.state_in(world).characters.get(self.victim), step.opening.characters.get(self.victim)
        return bool(who and real and not who.timers and who.status in ("alive", real.status))
