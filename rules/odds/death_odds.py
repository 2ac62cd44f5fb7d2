"""The chance of a death before each step: exact, or past a budget sampled.

    step      0        1        2      end
              a ------ b ------ d ---- alive          the chance in a world is the mean of those that it leads to
                 `---- c ------ e ---- dead

Each node is a whole table. Two are merged if they agree on every fact that a later step was seen to read.

Every sheet branches where that can be listed. In a fight of several it cannot, and then a circle branches: the victim,
and whoever is tied to them. The rest come to each step as they really did, and the reckoning says so.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import sqrt
from typing import NamedTuple

from wyrdlog.projections.progress import tracked
from wyrdlog.projections.state import State
from wyrdlog.rules.dice import Recorded
from wyrdlog.rules.odds.branching import Branching, Budget, OverBudget
from wyrdlog.rules.odds.outsiders import Outsiders
from wyrdlog.rules.odds.steps import REAL, Act, Outcomes, Results, Sampling, World, heeded, is_dead, passes_time
from wyrdlog.rules.odds.watching import Fact, Facts, changes

# Budgets, in units of roughly one die or one command decided.
WHOLE_TABLE = 15_000
EXACT = 600_000
EXACT_A_COMMAND = 40_000
ANOTHERS_COMMAND = 3_000
SAMPLED = 60_000
FEWEST_TRIALS, MOST_TRIALS = 40, 4_000
WORTH_TRYING = 62_000
"""The whole table is tried only up to this guess at its cost: the circle's, trebled for each step that pins someone."""
STEPS_WEIGHED = 10
"""How many steps, counting back from the death, get odds with that step left out."""

UNTOLD = ("counts", "hit_this_scene", "consequences_this_scene", "died_this_session")
"""A change in these is not told as a step, unless it moves the odds. No chance depends on this list."""

Spread = dict[int, Fraction]
"""The chance of each node of a layer."""


class Odds(NamedTuple):
    chance: Fraction
    samples: int = 0
    """0 if it is exact."""

    @property
    def margin(self) -> float:
        """An estimate is this near the truth 19 times in 20: the far end of Wilson's interval."""
        if not self.samples:
            return 0
        share, spread = float(self.chance), 1.96**2 / self.samples
        half = sqrt(spread * share * (1 - share) + spread**2 / 4)
        return abs((share + spread / 2) / (1 + spread) - share) + half / (1 + spread)


class Reckoning(NamedTuple):
    before: dict[int, Odds]
    """Just before each act."""
    without: dict[int, Odds]
    """From the start, with one act left out."""
    bearing: set[int]
    """The acts that could have changed the victim's sheet, or whose dice move the odds."""
    circle: set[str]
    """The victim, and those tied to them."""
    is_whole_table: bool
    """Everyone branched, and not only the circle."""


def reckon(id: str, acts: Sequence[Act]) -> Reckoning:
    """The circle comes first, since it shows whether anyone else can matter, and how many."""
    circle, tied = set[str](), {id}
    while circle != tied:
        odds = _DeathOdds(id, acts, circle := tied, Budget(EXACT))
        odds.list_or_estimate()
        tied = odds.tied()
    if odds.is_exact and odds.pinning() and (EXACT - odds.budget.left) * 3 ** odds.pinning() <= WORTH_TRYING:
        with suppress(OverBudget):
            whole = _DeathOdds(id, acts, None, Budget(WHOLE_TABLE))
            whole.list_from(0)
            odds = whole
    return odds.reckoning(circle)


class _Layer:
    """The worlds just after a step, and how they come of those before it. Node 0 is the real one."""

    def __init__(self, read_later: Set[Fact], watched: Set[str]) -> None:
        self.read_later, self.watched = read_later, watched
        self.worlds = [REAL]
        self.spreads: list[Spread] = []
        """For each node of the layer before, where the step leads."""
        self.skips: list[int] = []
        """The same, had the step been left out."""
        self._nodes = {REAL: 0}

    def node(self, world: World) -> int:
        if world not in self._nodes:
            alike = heeded(world, self.read_later, self.watched)
            self._nodes[world] = self._nodes.setdefault(alike, len(self.worlds))
            if self._nodes[world] == len(self.worlds):
                self.worlds.append(world)
        return self._nodes[world]

    def add(self, outcomes: Outcomes) -> None:
        self.spreads.append(_summed((self.node(world), chance) for world, chance in outcomes.items()))


def _summed(chances: Iterable[tuple[int, Fraction]]) -> Spread:
    spread: Spread = {}
    for node, chance in chances:
        spread[node] = spread[node] + chance if node in spread else chance
    return spread


class _DeathOdds:
    def __init__(self, id: str, acts: Sequence[Act], circle: Set[str] | None, budget: Budget) -> None:
        self.id, self.acts, self.circle, self.budget = id, acts, circle, budget
        self.results = [Results(act, partial(self.outcomes, step)) for step, act in enumerate(acts)]
        self.outsiders = [
            Outsiders(act, circle, partial(self.note_an_outsiders, step)) for step, act in enumerate(acts) if circle
        ]
        self.written = [set(act.overwritten) for act in acts]
        """The facts that each step changed in any world."""
        self.set_back: list[set[tuple[Fact, object]]] = [set() for _ in acts]
        """Those outside the circle that could have left each step otherwise, and were set back to what they were."""
        self.bearing: set[int] = set()
        self.before: dict[int, Odds] = {}
        self.without: dict[int, Odds] = {}
        self.is_exact = self.rolls_every_die = True

    def reckoning(self, circle: set[str]) -> Reckoning:
        places = [act.place for act in self.acts]
        return Reckoning(
            {places[i]: self.before[i] for i in sorted(self.before)},
            {places[i]: self.without[i] for i in self.weighed() if i in self.without},
            {places[i] for i in self.bearing},
            circle,
            self.rolls_every_die and not self.pinning(),
        )

    def pinning(self) -> int:
        """How many steps set back a fact that a later one reads. With none, the circle's odds are the whole table's."""
        later, watched = zip(self.set_back, self.read_later()[1:], strict=True), self.acts[0].watched
        return sum(bool(heeded(frozenset(pairs), read, watched)) for pairs, read in later)

    def tied(self) -> set[str]:
        """The circle, and whoever a command links to it without naming both. Time reaches all, and ties no one."""
        circle, varying = set(self.circle or ()), set[Fact]()
        for act, results, written, set_back in zip(self.acts, self.results, self.written, self.set_back, strict=True):
            varying |= dict(set_back).keys() | {fact for fact in written if fact[0] in act.state.characters}
            changed = circle & {id for id, _, _ in written}
            if (changed or circle & act.mentioned) and not passes_time(act.replayed):
                read = {id for id, _, _ in results.seen & varying}
                circle |= read if changed - act.mentioned else read - act.mentioned
        return circle - {""}

    def weighed(self) -> list[int]:
        changed = (i for i, act in enumerate(self.acts) if self.id in act.changed)
        return sorted({*self.bearing, *changed})[-STEPS_WEIGHED:]

    # One step

    def ending(self, step: int, world: World, before: State, after: State) -> World:
        changed = changes(before, after)
        if not changed.keys() <= self.written[step]:
            self.written[step].update(changed)
        if step not in self.bearing and any(id == self.id and field not in UNTOLD for id, field, _ in changed):
            self.bearing.add(step)
        return self.within_the_circle(step, self.acts[step].leaving(world, changed))

    def within_the_circle(self, step: int, world: World) -> World:
        if (circle := self.circle) is None:
            return world
        others = [pair for pair in world if pair[0][0] not in circle and pair[0][0]]
        if not others:
            return world
        self.set_back[step].update(others)
        return world.difference(others)

    def skipping(self, step: int, world: World) -> World:
        return self.within_the_circle(step, self.acts[step].outcome(world, None))

    def concerns_the_circle(self, step: int) -> bool:
        return self.circle is None or any(id in self.circle for id, _, _ in self.results[step].reading)

    def outcomes(self, step: int, world: World, state: State) -> Outcomes:
        """Someone else's roll that has too many outcomes to list, none seen to touch the circle, falls as it did."""
        act, ending = self.acts[step], partial(self.ending, step, world, state)
        if not self.concerns_the_circle(step):
            with suppress(OverBudget), self.budget.at_most(ANOTHERS_COMMAND):
                return self.explore(step, state, ending)
            for seed in range(FEWEST_TRIALS):
                ending(act.play(state, Sampling(seed)))
            as_it_fell = ending(act.play(state, Recorded(act.dice, Sampling(step))))
            if not self.concerns_the_circle(step):
                self.rolls_every_die = False
                return {as_it_fell: Fraction(1)}
        with self.budget.at_most(EXACT_A_COMMAND):
            return self.explore(step, state, ending)

    def explore(self, step: int, state: State, ending: Callable[[State], World]) -> Outcomes:
        if self.outsiders:
            return self.outsiders[step].explore(state, self.budget, ending)
        return Branching(self.acts[step].play, self.budget).explore(state, ending)

    def note_an_outsiders(self, step: int, id: str, changed: Facts) -> None:
        self.written[step].update(changed)
        self.set_back[step].update(pair for pair in self.acts[step].leaving(REAL, changed) if pair[0][0] == id)

    # Exactly

    def read_later(self) -> list[Set[Fact]]:
        """Before each step and after the last, the facts that it or a later one has been seen to read."""
        read: list[Set[Fact]] = [{(self.id, "dead", None)}]
        for results in reversed(self.results):
            read.append(read[-1] if results.seen <= read[-1] else read[-1] | results.seen)
        return read[::-1]

    def layers(self, first: int, weighed: Sequence[int]) -> dict[int, _Layer]:
        """By step. Worlds are merged by what has been read so far, so this goes round until nothing new is read."""
        read: list[Set[Fact]] = []
        while read != (read := self.read_later()):
            layers, worlds = {}, [REAL]
            for step in tracked(range(first, len(self.acts)), "Working out the odds"):
                layers[step] = layer = _Layer(read[step + 1], self.acts[step].watched)
                for world in worlds:
                    layer.add(self.results[step].of(world))
                    self.budget.spend(1 + len(layer.spreads[-1]) // 8)
                    if step in weighed:
                        layer.skips.append(layer.node(self.skipping(step, world)))
                worlds = layer.worlds
        return layers

    def list_from(self, first: int) -> None:
        if first == 0 and not self.before:
            self.layers(0, ())  # which finds the steps to weigh
        weighed = self.weighed() if first == 0 else []
        layers = self.layers(first, weighed)
        chances = {len(self.acts): [Fraction(is_dead(self.id, world)) for world in layers[len(self.acts) - 1].worlds]}
        for step in reversed(layers):
            later, spreads = chances[step + 1], layers[step].spreads
            chances[step] = [self.mean(spread, later) for spread in spreads]
            self.before[step] = Odds(chances[step][0])
            means = zip(spreads, chances[step], strict=True)
            if step not in self.bearing and any(later[node] != mean for spread, mean in means for node in spread):
                self.bearing.add(step)
        spread = {0: Fraction(1)}
        for step in range(max(weighed, default=-1) + 1):
            layer, nodes = layers[step], spread.items()
            if step in weighed:
                skipped = _summed((layer.skips[node], chance) for node, chance in nodes)
                self.without[step] = Odds(self.mean(skipped, chances[step + 1]))
            spread = _summed((end, share * ours) for node, ours in nodes for end, share in layer.spreads[node].items())
        if first == 0 and not self.without.keys() >= set(self.weighed()):
            self.list_from(0)

    def mean(self, spread: Spread, chances: list[Fraction]) -> Fraction:
        if len(spread) == 1:
            return chances[min(spread)]
        mean = sum((share * chance for node, share in spread.items() if (chance := chances[node])), Fraction(0))
        self.budget.spend(len(spread) * mean.denominator.bit_length() // 256)
        return mean

    # By trials

    def list_or_estimate(self) -> None:
        """If the whole danger cannot be listed, ever longer ends of it are, and trials do the rest."""
        try:
            self.list_from(0)
        except OverBudget:
            self.budget, self.is_exact, length = Budget(EXACT // 4), False, 1
            with suppress(OverBudget):
                while length < len(self.acts):
                    self.list_from(len(self.acts) - length)
                    length *= 2
            self.estimate()

    def estimate(self) -> None:
        """Fills in whatever the budget did not reach."""
        steps = [i for i in range(len(self.acts)) if i not in self.before]
        skips = [i for i in self.weighed() if i not in self.without]
        deaths, deaths_without, trials = Counter[int](), Counter[int](), 0
        budget = Budget(SAMPLED)
        while trials < FEWEST_TRIALS or (trials < MOST_TRIALS and budget.left > 0):
            trial = _Trial(self, trials)
            deaths.update(i for i in steps if trial.dies(i, REAL))
            world = REAL
            for i in range(max(skips, default=-1) + 1):
                deaths_without[i] += i in skips and trial.dies(i + 1, self.skipping(i, world))
                world = trial.play(i, world)
            budget.left -= trial.work
            trials += 1
        self.before |= {i: Odds(Fraction(deaths[i], trials), trials) for i in steps}
        self.without |= {i: Odds(Fraction(deaths_without[i], trials), trials) for i in skips}


class _Trial:
    """One fall of every step's dice. Histories that begin at different steps share it, and soon run together."""

    def __init__(self, odds: _DeathOdds, number: int) -> None:
        self.odds, self.number, self.work = odds, number, 0
        self.played: dict[tuple[int, World], World] = {}
        self.ends: dict[tuple[int, World], bool] = {}

    def play(self, step: int, world: World) -> World:
        act, results = self.odds.acts[step], self.odds.results[step]
        if (listed := results.known(world)) and len(listed) == 1:
            return next(iter(listed))
        if (step, world) not in self.played:
            state, dice = act.stage(world, results.seen), Sampling(seed=step * MOST_TRIALS + self.number)
            self.played[step, world] = self.odds.ending(step, world, state, act.play(state, dice))
            self.work += 3 + dice.rolled + dice.work
        return self.played[step, world]

    def dies(self, step: int, world: World) -> bool:
        path = []
        while step < len(self.odds.acts) and (step, world) not in self.ends:
            path.append((step, world))
            step, world = step + 1, self.play(step, world)
        dies = self.ends.get((step, world), is_dead(self.odds.id, world))
        self.ends |= dict.fromkeys(path, dies)
        return dies
