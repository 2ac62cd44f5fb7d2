"""The chance of a death just before each step: exact, or estimated if that would go over a budget.

    step      0        1        2      end
              a ------ b ------ d ---- alive          the chance in a world is the mean of those that it leads to
                 `---- c ------ e ---- dead

Whoever is still dying at the end is followed on, by `unaided.py`. Each node is a world. Two are merged if they agree on
every fact that a later step was seen to read.

Every sheet branches, if all the worlds can be listed. In a fight of several they cannot. Then only the victim and
those linked to them branch, and the rest come to each step as they really did.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import sqrt
from typing import NamedTuple, TypeVar

from wyrdlog.projections.progress import tracked
from wyrdlog.projections.queries.death_trail import is_down
from wyrdlog.rules.odds.branching import ONE_DECISION, Budget, OverBudget
from wyrdlog.rules.odds.facts import Fact
from wyrdlog.rules.odds.outcomes import Branching, StepOutcomes
from wyrdlog.rules.odds.steps import REAL, SeededDice, Step, World
from wyrdlog.rules.odds.unaided import Unaided

EXACT = 600_000
"""The budget for exact odds."""
WHOLE_TABLE = 15_000
"""The budget for working them out again with everyone branching."""
WORTH_TRYING = 62_000
"""That is tried only up to this guess at its cost: the first cost, trebled for each step whose reset matters."""
SAMPLED = 60_000
"""The budget for an estimate."""
FEWEST_TRIALS, MOST_TRIALS = 40, 4_000
MOST_LEFT_OUT = 10
"""How many steps, counting back from the death, get odds with that step left out."""

T = TypeVar("T")
Distribution = dict[int, Fraction]
"""The chance of each node of a layer."""


class Odds(NamedTuple):
    chance: Fraction
    samples: int = 0
    """The number of trials, or 0 if the chance is exact."""

    @property
    def margin(self) -> float:
        """An estimate is this near the truth 19 times in 20: the far end of Wilson's interval."""
        if not self.samples:
            return 0
        share, spread = float(self.chance), 1.96**2 / self.samples
        half = sqrt(spread * share * (1 - share) + spread**2 / 4)
        return abs((share + spread / 2) / (1 + spread) - share) + half / (1 + spread)

    def rise_to(self, later: "Odds") -> Fraction:
        """How far the chance surely rose, or below 0 fell. A difference within the two margins is none."""
        rise = later.chance - self.chance
        sure = max(abs(rise) - Fraction(self.margin + later.margin), Fraction(0))
        return sure if rise > 0 else -sure


class DeathOdds(NamedTuple):
    """Steps are given by their places."""

    before: dict[int, Odds]
    """The chance of the death just before each step."""
    fall: Odds
    """The chance, from the start, of going down or dying at all."""
    without: Callable[[], dict[int, Odds]]
    """Works out the chance from the start, with one step left out. With effects, that is most of the work."""
    causes: set[int]
    """The steps that could have changed the victim's sheet, or whose dice move the odds."""
    linked: set[str]
    """The victim, and the characters linked to them."""
    is_whole_table: bool
    """The odds are those with everyone branching."""


def odds_of_death(victim: str, steps: Sequence[Step]) -> DeathOdds:
    """The odds of a death. It tries first with only the victim branching, which shows who else can matter."""
    branching, linked = None, _with_keepers({victim}, {tie for step in steps for tie in step.ties})
    while branching != linked:
        odds = _Calculation(victim, steps, branching := linked, Budget(EXACT))
        is_exact = odds.solve_or_estimate()
        linked = odds.linked(branching)
    resets = odds.resets_that_matter()
    if is_exact and resets and (EXACT - odds.budget.left) * 3**resets <= WORTH_TRYING:
        with suppress(OverBudget):
            whole = _Calculation(victim, steps, None, Budget(WHOLE_TABLE))
            whole.solve_from(0)
            odds, resets = whole, 0
    is_whole_table = not resets and not any(each.kept_its_dice for each in odds.outcomes)
    return DeathOdds(
        {steps[i].place: odds.before[i] for i in sorted(odds.before)},
        odds.fall,
        partial(_without, odds, odds.to_leave_out(), is_whole_table),
        {each.step.place for each in odds.outcomes if each.bears_on_the_death},
        set(linked.ids),
        is_whole_table,
    )


def _without(odds: "_Calculation", left_out: Sequence[int], is_whole_table: bool) -> dict[int, Odds]:
    odds.leave_out(left_out, EXACT)
    if is_whole_table and odds.resets_that_matter():  # as they may only now, with a step left out
        odds = _Calculation(odds.victim, odds.steps, None, Budget(0))
        odds.leave_out(left_out, WORTH_TRYING)
    return {odds.steps[i].place: odds.without[i] for i in left_out}


def _with_keepers(always: Set[str], ties: Set[tuple[str, str]]) -> Branching:
    """These characters, whoever keeps up an effect on one of them, and so on."""
    ids = set(always)
    while keepers := {keeper for keeper, bearer in ties if bearer in ids} - ids:
        ids |= keepers
    return Branching(frozenset(always), frozenset(ids - always))


class _Layer:
    """The worlds just after a step, as numbered nodes, and how the layer before leads to them. Node 0 is real."""

    def __init__(self, outcomes: StepOutcomes, read_later: Set[Fact]) -> None:
        self.step, self.carried, self.read_later = outcomes.step, outcomes.carried, read_later
        self.worlds = [REAL]
        self.if_played: list[Distribution] = []
        """For each node of the layer before, where the step leads."""
        self.if_struck: list[int] = []
        """For each node of the layer before, the node that it leads to without the step."""
        self._nodes = {REAL: 0}

    def node(self, world: World) -> int:
        """The node for a world, which it shares with all that later steps cannot tell from it."""
        if world not in self._nodes:
            carried = self.carried(world)
            self._nodes[world] = self._nodes.setdefault(self.step.relevant(carried, self.read_later), len(self.worlds))
            if self._nodes[world] == len(self.worlds):
                self.worlds.append(carried)
        return self._nodes[world]


def _summed(chances: Iterable[tuple[int, Fraction]]) -> Distribution:
    sums: Distribution = {}
    for node, chance in chances:
        sums[node] = sums[node] + chance if node in sums else chance
    return sums


def _onwards(reached: Distribution, layer: _Layer) -> Distribution:
    """The chance of each node of a layer, given those of the layer before."""
    return _summed((to, share * ours) for node, ours in reached.items() for to, share in layer.if_played[node].items())


class _Calculation:
    """The odds with one set of characters branching, or with None everyone. Steps are given by their indexes."""

    def __init__(self, victim: str, steps: Sequence[Step], branching: Branching | None, budget: Budget) -> None:
        self.victim, self.steps, self.budget = victim, steps, budget
        self.outcomes = [StepOutcomes(step, i, victim, branching, budget) for i, step in enumerate(steps)]
        self.unaided = Unaided(victim, steps[-1], budget)
        self.before: dict[int, Odds] = {}
        self.fall = Odds(Fraction(1))
        self.without: dict[int, Odds] = {}

    def solve_or_estimate(self) -> bool:
        """Returns whether all is exact. If not, it solves as many of the last steps as it can, and samples the rest."""
        with suppress(OverBudget):
            self.solve_from(0)
            return True
        self.budget.left, length = EXACT // 4, 1
        with suppress(OverBudget):
            while 0 not in self.before:
                self.solve_from(max(0, len(self.steps) - length))
                length *= 2
        if unsolved := [i for i in range(len(self.steps)) if i not in self.before]:
            self._estimate(unsolved, self.to_leave_out())
        return not unsolved

    def leave_out(self, left_out: Sequence[int], budget: int) -> None:
        """Fills in the odds without each of these steps. Past the budget they are estimated."""
        if missing := [i for i in left_out if i not in self.without]:
            self.budget.left = budget
            try:
                self.solve_from(0, missing)
            except OverBudget:
                self._estimate((), missing)

    def is_up(self, i: int, world: World) -> bool:
        """Whether the victim is neither down nor dead just after step `i`, or with -1 as the steps begin."""
        if i < 0:
            return not is_down(self.steps[0].replayed.before, self.victim)
        return self.steps[i].status_after(self.victim, world, self.unaided.reads) in ("alive", "")

    # What the steps were seen to do

    def read_later(self) -> list[Set[Fact]]:
        """Before each step and after the last, the facts that are read from then on."""
        read: list[Set[Fact]] = [frozenset(self.unaided.reads)]
        for each in reversed(self.outcomes):
            read.append(read[-1] if each.reads <= read[-1] else read[-1] | each.reads)
        return read[::-1]

    def resets_that_matter(self) -> int:
        """How many steps reset a fact that a later step reads. With none, these odds are the whole table's."""
        later = zip(self.outcomes, self.read_later()[1:], strict=True)
        return sum(bool(each.step.relevant(frozenset(each.resets), reads)) for each, reads in later)

    def linked(self, branching: Branching) -> Branching:
        """These characters, whoever keeps up an effect on one, and whoever a command links to one without naming both.

        Time and turns link no one. To name the cleric is to name those whom she has blessed, and the other way about,
        or else one blessing would link the whole party and all who strike at it.
        """
        ties = {tie for each in self.outcomes for tie in each.ties}
        always, varying = set(branching.always), set[Fact]()
        for each in self.outcomes:
            step = each.step
            varying |= dict(each.resets).keys() | {fact for fact in each.writes if fact[0] in step.opening.characters}
            named = step.mentioned.union(*(tie for tie in ties if not step.mentioned.isdisjoint(tie)))
            linked = always | branching.keepers
            changed = linked & {id for id, _, _ in each.writes}
            if (changed or linked & step.mentioned) and not step.is_time:
                read = {id for id, _, _ in each.reads & varying}
                always |= read if changed - named else read - named
        return _with_keepers(always - {""}, {*ties, *((id, self.victim) for id in branching.keepers)})

    def to_leave_out(self) -> list[int]:
        """The steps that get odds without them."""
        found = [each for each in self.outcomes if each.bears_on_the_death or each.step.really_changed(self.victim)]
        return [each.index for each in found[-MOST_LEFT_OUT:]]

    # Exactly

    def _layers(self, first: int, left_out: Sequence[int]) -> tuple[dict[int, _Layer], list[Fraction]]:
        """The layer after each step, and the chance of the death in each world of the last.

        Merging goes by what has been read so far, so it repeats until nothing new is.
        """
        read: list[Set[Fact]] = []
        while read != (read := self.read_later()):
            layers, worlds = {}, [REAL]
            for i in tracked(range(first, len(self.steps)), "Working out the odds"):
                layers[i] = layer = _Layer(self.outcomes[i], read[i + 1])
                for world in worlds:
                    ends = self.outcomes[i].of(world)
                    layer.if_played.append(_summed((layer.node(end), chance) for end, chance in ends.items()))
                    self.budget.spend(1 + len(layer.if_played[-1]) // 8)
                    if i in left_out:
                        layer.if_struck.append(layer.node(self.outcomes[i].if_struck(world)))
                worlds = layer.worlds
            deaths = [self.unaided.death_chance(world) for world in worlds]
            if not (first or left_out):
                self.fall = Odds(1 - self._stays_up(layers))
        return layers, deaths

    def _stays_up(self, layers: dict[int, _Layer]) -> Fraction:
        reached = {0: Fraction(1)} if self.is_up(-1, REAL) else {}
        for i, layer in layers.items():
            ends = _onwards(reached, layer).items()
            reached = {node: chance for node, chance in ends if self.is_up(i, layer.worlds[node])}
        return sum(reached.values(), Fraction(0))

    def solve_from(self, first: int, left_out: Sequence[int] = ()) -> None:
        (layers, at_the_end), end = self._layers(first, left_out), len(self.steps)

        # Backwards: the chance of the death in each world just before each step.
        deaths = {end: at_the_end}
        for i in reversed(range(min(left_out, default=first), end)):
            later, branches = deaths[i + 1], layers[i].if_played
            deaths[i] = [self._mean(nodes, later) for nodes in branches]
            self.before[i] = Odds(deaths[i][0])
            moves = (later[node] != mean for nodes, mean in zip(branches, deaths[i], strict=True) for node in nodes)
            if not (left_out or self.outcomes[i].bears_on_the_death):
                self.outcomes[i].bears_on_the_death = any(moves)

        # Forwards: the chance of coming to each world, and so of the death if the next step is left out.
        reached = {0: Fraction(1)}
        for i in range(max(left_out, default=-1) + 1):
            if i in left_out:
                struck = _summed((layers[i].if_struck[node], chance) for node, chance in reached.items())
                self.without[i] = Odds(self._mean(struck, deaths[i + 1]))
            reached = _onwards(reached, layers[i])

    def _mean(self, nodes: Distribution, deaths: list[Fraction]) -> Fraction:
        if len(nodes) == 1:
            return deaths[min(nodes)]
        mean = sum((share * chance for node, share in nodes.items() if (chance := deaths[node])), Fraction(0))
        self.budget.spend(len(nodes) * mean.denominator.bit_length() // 256)
        return mean

    # By trials

    def _estimate(self, unsolved: Sequence[int], left_out: Sequence[int]) -> None:
        """Fills in the odds before some steps, and without others."""
        deaths, deaths_without, falls, trials, work = Counter[int](), Counter[int](), 0, 0, 0
        while trials < FEWEST_TRIALS or (trials < MOST_TRIALS and work < SAMPLED):
            trial = _Trial(self.unaided, self.outcomes, trials)
            deaths.update(i for i in unsolved if trial.dies(i, REAL))
            if 0 in unsolved:
                falls += not all(self.is_up(i, world) for i, world in enumerate(trial.worlds(), -1))
            world = REAL
            for i, each in enumerate(self.outcomes[: max(left_out, default=-1) + 1]):
                deaths_without[i] += i in left_out and trial.dies(i + 1, each.carried(each.if_struck(world)))
                world = trial.play(i, world)
            work += trial.work
            trials += 1
        self.before |= {i: Odds(Fraction(deaths[i], trials), trials) for i in unsolved}
        if 0 in unsolved:
            self.fall = Odds(Fraction(falls, trials), trials)
        self.without |= {i: Odds(Fraction(deaths_without[i], trials), trials) for i in left_out}


class _Trial:
    """One fall of every step's dice. Runs that begin at different steps share it, and soon come to the same worlds."""

    def __init__(self, unaided: Unaided, outcomes: Sequence[StepOutcomes], number: int) -> None:
        self.unaided, self.outcomes, self.number, self.work = unaided, outcomes, number, 0
        self._played: dict[tuple[int, World], World] = {}
        self._dies: dict[tuple[int, World], bool] = {}

    def play(self, i: int, world: World) -> World:
        return self.outcomes[i].carried(self._outcome(i, world))

    def worlds(self) -> Iterator[World]:
        """The world as the steps begin, and just after each."""
        return accumulate(range(len(self.outcomes)), lambda world, i: self.play(i, world), initial=REAL)

    def _outcome(self, i: int, world: World) -> World:
        if (listed := self.outcomes[i].known(world)) and len(listed) == 1:
            return next(iter(listed))
        if (i, world) not in self._played:
            self._played[i, world] = self._rolled(i, self.outcomes[i].sample, world)
            self.work += ONE_DECISION
        return self._played[i, world]

    def _rolled(self, i: int, play: Callable[[World, SeededDice], T], world: World) -> T:
        result = play(world, dice := SeededDice(i * MOST_TRIALS + self.number))
        self.work += dice.rolled + dice.checkpoints
        return result

    def dies(self, i: int, world: World) -> bool:
        """Whether the victim ends up dead, from this world just before step `i`."""
        path = []
        while i < len(self.outcomes) and (i, world) not in self._dies:
            path.append((i, world))
            i, world = i + 1, self.play(i, world)
        if (dies := self._dies.get((i, world))) is None:
            dies = self._dies[i, world] = self._rolled(i, self.unaided.dies, world)
        self._dies |= dict.fromkeys(path, dies)
        return dies
