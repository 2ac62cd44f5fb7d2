"""Every outcome of one command, from the same `decide` that plays the game, given dice that branch.

A die branches once for each way that its rule can read it. A long command marks checkpoints, which make
its paths a graph; loops in that graph (a dying character who keeps holding on) are solved exactly.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod
from operator import getitem
from typing import NamedTuple, TypeVar, cast

from wyrdlog.ledger import notation
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.projections.state import State
from wyrdlog.rules.dice import Call, Dice, Face, JointReading, Key, Reading, Throw, Totals
from wyrdlog.rules.odds.facts import changes

Chances = dict[Hashable, Fraction]
Ending = TypeVar("Ending", bound=Hashable)
Options = Sequence[tuple[int, Fraction]]
"""The ways that a choice can go: a value for each, and its chance."""
Joint = list[tuple[Totals, int]]
"""Each way that several totals can come together, and how often."""
Play = Callable[[State, Dice], State]
START = "start"
ONE_DECISION = 3
"""The cost of deciding a command, in the units of a `Budget`."""
MOST_WORK_ON_TOTALS = 40_000
CHOICES_PER_UNIT = 16
"""The stored choices of paths not yet taken are paid for too, so that a budget bounds memory as well as time."""


class OverBudget(Exception):
    pass


class Budget:
    """A limit on work, in units of about one die. It is not on time, so that an audit always gives the same figures."""

    def __init__(self, units: int) -> None:
        self.left = units

    def spend(self, units: int = 1) -> None:
        self.left -= units
        if self.left < 0:
            raise OverBudget

    @contextmanager
    def at_most(self, units: int) -> Iterator[None]:
        """Lowers the limit for a while, so that one command with endless outcomes cannot take the whole budget."""
        set_aside = max(0, self.left - units)
        self.left -= set_aside
        try:
            yield
        finally:
            self.left += set_aside


class _Merged(Exception):
    """This path has reached a checkpoint that another has already explored."""


class _Path(NamedTuple):
    """One way through a command: the choices so far, the last checkpoint, and the chance of them since that."""

    choices: tuple[int, ...]
    node: Hashable
    chance: Fraction


class BranchingDice(Dice):
    """Plays a command once for each path, following given choices and noting those not yet taken.

    The dice that are `kept` fall as they did. All others are rolled afresh.
    """

    def __init__(self, play: Play, budget: Budget, kept: Mapping[Key, Rolled] | None = None) -> None:
        self.play, self.budget, self.kept = play, budget, kept or {}

    def explore(self, state: State, ending_of: Callable[[State], Ending]) -> dict[Ending, Fraction]:
        """The chance of each ending, as far as `ending_of` tells them apart."""
        self.start = state
        self.graph: dict[Hashable, Chances] = {START: {}}
        self.untried = [_Path((), START, Fraction(1))]
        while self.untried:
            self.path, self.choices_made = self.untried.pop(), 0
            self.budget.spend(ONE_DECISION)
            try:
                end = self.play(state, self)
            except _Merged:
                continue
            self.arrive(ending_of(end))
        return cast("dict[Ending, Fraction]", ending_chances(self.graph, self.budget))

    def choose(self, list_options: Callable[[], Options]) -> int:
        """This path's next choice. At a new one it takes the first option, and queues a path for each of the others."""
        self.budget.spend()
        choices, node, chance = self.path
        if self.choices_made == len(choices):
            options = list_options()
            self.budget.spend(len(options) * (1 + len(choices)) // CHOICES_PER_UNIT)
            self.path, *others = [_Path((*choices, value), node, chance * share) for value, share in options]
            self.untried += others
        self.choices_made += 1
        return self.path.choices[self.choices_made - 1]

    def arrive(self, node: Hashable) -> None:
        """Adds this path to the graph, as an edge to a checkpoint or an ending."""
        edges = self.graph[self.path.node]
        edges[node] = edges[node] + self.path.chance if node in edges else self.path.chance

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        if die := self.kept.get(call.key):
            return Face(die.face)
        return Face(self.choose(lambda: self.readings(call.sides, reading)))

    def readings(self, sides: int, reading: Reading | None) -> Options:
        """One face for each way that the rule can read a die."""
        faces, alike = notation.faces_of(sides), defaultdict(list)
        self.budget.spend(len(faces) // 50)
        for face in faces:
            alike[reading(face) if reading else face].append(face)
        return [(group[0], Fraction(len(group), len(faces))) for group in alike.values()]

    def total(self, text: str, draw: notation.Draw) -> int:
        if not self.kept and (options := _totals(text)):
            return self.choose(lambda: options)
        return super().total(text, draw)

    def totals(self, texts: Sequence[str], draws: Sequence[notation.Draw], reading: JointReading | None) -> Totals:
        if reading is None or self.kept or not (joint := _joint_totals(tuple(texts))):
            return super().totals(texts, draws, reading)

        return self.choose_by_reading(joint, reading)

    def settle(self, throw: Throw) -> tuple[int, Totals] | None:
        """One choice for a whole test. Die by die, a blessing and a bane would make hundreds of paths."""
        if self.kept or not (joint := _ways_to_throw(throw.dice, throw.times, throw.keep, throw.amounts)):
            return None
        kept, *amounts = self.choose_by_reading(joint, lambda totals: throw.reading(totals[0], sum(totals[1:])))
        return kept, tuple(amounts)

    def choose_by_reading(self, joint: Joint, reading: JointReading) -> Totals:
        """One way for some totals to come, for each way that the rule can read them."""

        def options() -> Options:
            self.budget.spend(len(joint) // CHOICES_PER_UNIT)
            firsts: dict[Hashable, int] = {}
            ways: Counter[int] = Counter()
            for index, (totals, count) in enumerate(joint):
                ways[firsts.setdefault(reading(totals), index)] += count
            return _as_options(ways)

        return joint[self.choose(options)][0]

    def checkpoint(self, state: State, progress: Hashable, drawn: Mapping[Hashable, int]) -> None:
        self.budget.spend()
        if self.choices_made < len(self.path.choices):
            return  # still on the way to where this path branches off
        used = tuple(key.occurrence < drawn.get(key.kind, 0) for key in self.kept)
        self.arrive(node := (frozenset(changes(self.start, state).items()), progress, used))
        if node in self.graph:
            raise _Merged
        self.graph[node] = {}
        self.path = _Path(self.path.choices, node, Fraction(1))


@lru_cache(maxsize=64)
def _totals(text: str) -> Options:
    return _as_options(_ways(text))


@lru_cache(maxsize=64)
def _joint_totals(texts: tuple[str, ...]) -> Joint:
    """Every way for several notations to come out together, or nothing if there are too many to list."""
    each = [_ways(text) for text in texts]
    if prod(map(len, each)) > MOST_WORK_ON_TOTALS:
        return []
    return [(totals, prod(map(getitem, each, totals))) for totals in product(*each)]


@lru_cache(maxsize=64)
def _ways_to_throw(dice: str, times: int, keep: Callable[[Sequence[int]], int], amounts: tuple[str, ...]) -> Joint:
    """The kept roll and then the amounts. Of all the ways for the amounts to make one sum, one stands for the rest."""
    kept = _combined([_ways(dice)] * times, keep)
    sums = _combined([_ways(amount) for amount in amounts], sum)
    if len(kept) * len(sums) > MOST_WORK_ON_TOTALS:
        return []
    return [((keep(rolls), *added), ways * more) for rolls, ways in kept for added, more in sums]


def _combined(each: Sequence[Counter[int]], combine: Callable[[Sequence[int]], int]) -> Joint:
    """For each value that `combine` can make of some totals: one set of totals that gives it, and how many do."""
    joint: Joint = [((), 1)]
    for ways in each:
        if len(joint) * len(ways) > MOST_WORK_ON_TOTALS:
            return []
        merged: dict[int, tuple[Totals, int]] = {}
        for (earlier, count), (total, more) in product(joint, ways.items()):
            totals, so_far = merged.get(value := combine(totals := (*earlier, total)), (totals, 0))
            merged[value] = totals, so_far + count * more
        joint = list(merged.values())
    return joint


def _ways(text: str) -> Counter[int]:
    return _ways_to_total(notation.parse(text), Budget(MOST_WORK_ON_TOTALS)) or Counter()


def _as_options(ways: Counter[int]) -> Options:
    all_ways = ways.total()
    return [(total, Fraction(count, all_ways)) for total, count in ways.items()]


def _ways_to_total(expression: notation.Expression, budget: Budget) -> Counter[int] | None:
    """How many ways each total can come, or None where dice are kept or exploded."""
    if isinstance(expression, int):
        return Counter([expression])
    combine: Callable[[list[int]], int]
    if isinstance(expression, notation.Term):
        die = _ways_of_one_die(expression)
        combine, found = sum, [Counter([0]), *[die] * expression.dice]
    else:
        combine, found = expression.combine, [_ways_to_total(part, budget) for part in expression.parts]
    parts = [part for part in found if part]
    if len(parts) < len(found):
        return None
    ways = parts[0]
    for part in parts[1:]:
        budget.spend(len(ways) * len(part) // 50)
        combined: Counter[int] = Counter()
        for a, a_ways in ways.items():
            for b, b_ways in part.items():
                combined[combine([a, b])] += a_ways * b_ways
        ways = combined
    return ways


def _ways_of_one_die(term: notation.Term) -> Counter[int] | None:
    """How many ways each face of one die can come, once it has been rerolled."""
    if not term._replace(reroll_once=frozenset(), reroll_always=frozenset()).is_plain:
        return None
    faces = notation.faces_of(term.sides)
    final = [face for face in faces if face not in term.reroll_always]
    rerolled = sum(face in term.reroll_once or face in term.reroll_always for face in faces)
    return Counter({face: len(final) * (face not in term.reroll_once) + rerolled if rerolled else 1 for face in final})


def ending_chances(graph: dict[Hashable, Chances], budget: Budget) -> Chances:
    """The chance of each ending, found by taking the nodes out one at a time. A loop with no way out is one."""
    sources: dict[Hashable, set[Hashable]] = defaultdict(set)
    for node, edges in graph.items():
        for target in edges:
            sources[target].add(node)
    while reached := [node for node in graph[START] if node in graph]:
        node = min(reached, key=lambda node: len(sources[node]))
        if (edges := graph.pop(node)).keys() == {node}:
            continue
        budget.spend(len(edges) * len(sources[node]) // CHOICES_PER_UNIT)
        leaves = 1 - edges.pop(node, 0)  # a loop only delays what comes after it
        for source in sources.pop(node) - {node}:
            share = graph[source].pop(node) / leaves
            for target, chance in edges.items():
                graph[source][target] = graph[source].get(target, 0) + share * chance
                sources[target].add(source)
        for target in edges:
            sources[target].discard(node)
    return graph[START]
