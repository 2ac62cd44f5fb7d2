"""Whether striking one entry would surely have saved someone, with every other die as it fell.

A what-if is the whole table, kept as its differences from the real story. An entry is decided again only if it was
seen to read one. Once none is left, it ends as the real story did. A die that was never rolled is tried every way.
"""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache
from typing import Literal, NamedTuple

from wyrdlog.ledger.events.core import Rolled
from wyrdlog.rules.dice import Key, Recorded
from wyrdlog.rules.odds.branching import A_DECISION, Branching, Budget, OverBudget
from wyrdlog.rules.odds.steps import REAL, Act, Sampling, World, heeded, is_dead
from wyrdlog.rules.odds.watching import Fact, changes

SURE = 20_000
"""The budget of one verdict."""
SURE_A_COMMAND = 3_000
TRIALS_OF_A_VERDICT = 100

Verdict = Literal["lives", "can die", "lived in every trial"]


class _WhatIf(NamedTuple):
    step: int
    """The act that it is about to come to."""
    world: World


class Strikes:
    def __init__(self, id: str, acts: Sequence[Act], after_gaps: Set[int]) -> None:
        self.id, self.acts, self.after_gaps = id, acts, after_gaps
        self._can_die: dict[_WhatIf, bool] = {}
        self._really_read = cache(self._read)

    def _read(self, step: int) -> Set[Fact]:
        """All that an act read or changed as it was really played."""
        act = self.acts[step]
        seen = set(act.overwritten)
        if act.is_played or act.version.holds:
            state = act.stage(REAL, seen)
            changes(state, act.play(state, Recorded(act.dice, Sampling(step))))
        return seen

    def without(self, step: int) -> Verdict:
        return self._verdict([_WhatIf(step + 1, self.acts[step].outcome(REAL, None))])

    def with_die(self, step: int, key: Key, die: Rolled) -> Verdict:
        """Had one die fallen otherwise."""
        dice = {**self.acts[step].dice, key: die}
        try:
            return self._verdict(list(self._outcomes(_WhatIf(step, REAL), Budget(SURE), dice)))
        except OverBudget:
            return "can die"

    def _verdict(self, starts: list[_WhatIf]) -> Verdict:
        try:
            return "can die" if self._finds_a_death(starts, Budget(SURE)) else "lives"
        except OverBudget:
            trials = (self._dies(start, seed) for start in starts for seed in range(TRIALS_OF_A_VERDICT))
            return "can die" if any(trials) else "lived in every trial"

    def _finds_a_death(self, starts: list[_WhatIf], budget: Budget) -> bool:
        """Depth first, since one death settles it. What it learns serves every later question."""
        path: list[tuple[_WhatIf | None, Iterator[_WhatIf]]] = [(None, iter(starts))]
        while path:
            now = next(path[-1][1], None)
            if now is None:
                if done := path.pop()[0]:
                    self._can_die[done] = False
                continue
            now = self._next_disturbed(now)
            can_die = self._ending(now)
            if can_die is None:
                can_die = self._can_die.get(now)
            if can_die:
                self._can_die.update((earlier, True) for earlier, _ in path if earlier)
                return True
            if can_die is None:
                path.append((now, self._outcomes(now, budget, self.acts[now.step].dice)))
        return False

    def _dies(self, now: _WhatIf, seed: int) -> bool:
        dice = Sampling(seed)
        while (ending := self._ending(now := self._next_disturbed(now))) is None:
            act = self.acts[now.step]
            now = _WhatIf(now.step + 1, act.outcome(now.world, Recorded(act.dice, dice)))
        return ending

    def _ending(self, now: _WhatIf) -> bool | None:
        """Whether they are dead at the end, if that is settled."""
        if now.step < len(self.acts) and now.world:
            return None
        return is_dead(self.id, now.world) or any(fact == (self.id, "", None) for fact, _ in now.world)

    def _next_disturbed(self, now: _WhatIf) -> _WhatIf:
        """Goes on to the next act that reads a difference."""
        step, world = now
        facts = {fact for fact, _ in world}
        is_always_read = bool(heeded(world, set(), self.acts[0].watched))
        while step < len(self.acts) and world:
            act = self.acts[step]
            if act.place in self.after_gaps and not self._can_wait(world, act):
                return _WhatIf(step, REAL)
            if is_always_read or not facts.isdisjoint(self._really_read(step)):
                break
            step += 1
        return _WhatIf(step, world)

    def _can_wait(self, world: World, act: Act) -> bool:
        """Whether pages that did nothing to the victim as they really were would do nothing to this one."""
        if any(id != self.id or not field for (id, field, _), _ in world):
            return False
        who, real = act.stage(world).characters.get(self.id), act.state.characters.get(self.id)
        return bool(who and real and not who.timers and who.status in ("alive", real.status))

    def _outcomes(self, now: _WhatIf, budget: Budget, dice: Mapping[Key, Rolled]) -> Iterator[_WhatIf]:
        (step, world), act, owed = now, self.acts[now.step], Sampling(now.step)
        budget.spend(A_DECISION)
        yield _WhatIf(step + 1, act.outcome(world, Recorded(dice, owed)))
        if owed.rolled:
            state = act.stage(world)
            with budget.at_most(SURE_A_COMMAND):
                branching = Branching(act.play, budget, dice)
                ends = branching.explore(state, lambda end: act.leaving(world, changes(state, end)))
            yield from (_WhatIf(step + 1, end) for end in ends)
