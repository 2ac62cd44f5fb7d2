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
from wyrdlog.rules.dice import Call, Dice, Face, JointReading, Key, Reading
from wyrdlog.rules.odds.watching import changes

Chances = dict[Hashable, Fraction]
Ending = TypeVar("Ending", bound=Hashable)
Options = Sequence[tuple[int, Fraction]]
Play = Callable[[State, Dice], State]
START = "start"
A_DECISION = 3
MOST_WORK_ON_TOTALS = 40_000
CHOICES_A_UNIT = 16
"""What is kept of the paths not yet taken is paid for too, so that the budget bounds memory as well as time."""


class OverBudget(Exception):
    pass


class Budget:
    """Counts work and not time, so that the same audit always gives the same figures."""

    def __init__(self, units: int) -> None:
        self.left = units

    def spend(self, units: int = 1) -> None:
        self.left -= units
        if self.left < 0:
            raise OverBudget

    @contextmanager
    def at_most(self, units: int) -> Iterator[None]:
        """So that one command with endless outcomes cannot take it all."""
        set_aside = max(0, self.left - units)
        self.left -= set_aside
        try:
            yield
        finally:
            self.left += set_aside


class _Merged(Exception):
    """This path has reached a checkpoint that another has already explored."""


class _Path(NamedTuple):
    choices: tuple[int, ...]
    node: Hashable
    chance: Fraction
    """Of getting from that node to here."""


class Branching(Dice):
    """Plays a command once for each path, following given choices and noting those not yet taken.

    The dice that are `kept` fall as they did. All others are rolled afresh.
    """

    def __init__(self, play: Play, budget: Budget, kept: Mapping[Key, Rolled] | None = None) -> None:
        self.play, self.budget, self.kept = play, budget, kept or {}
        self.graph: dict[Hashable, Chances] = {START: {}}
        self.untried = [_Path((), START, Fraction(1))]

    def explore(self, state: State, sum_up: Callable[[State], Ending]) -> dict[Ending, Fraction]:
        """The chance of each ending, as far as `sum_up` tells them apart."""
        self.start = state
        while self.untried:
            self.path, self.made = self.untried.pop(), 0
            self.budget.spend(A_DECISION)
            try:
                end = self.play(state, self)
            except _Merged:
                continue
            self.arrive(sum_up(end))
        return cast("dict[Ending, Fraction]", _absorbed(self.graph, self.budget))

    def choose(self, list_options: Callable[[], Options]) -> int:
        """The options are listed only when a path first comes to them."""
        self.budget.spend()
        choices, node, chance = self.path
        if self.made == len(choices):
            options = list_options()
            self.budget.spend(len(options) * (1 + len(choices)) // CHOICES_A_UNIT)
            self.path, *others = [_Path((*choices, value), node, chance * share) for value, share in options]
            self.untried += others
        self.made += 1
        return self.path.choices[self.made - 1]

    def arrive(self, node: Hashable) -> None:
        edges = self.graph[self.path.node]
        edges[node] = edges[node] + self.path.chance if node in edges else self.path.chance

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        if die := self.kept.get(call.key):
            return Face(die.face)
        return Face(self.choose(lambda: self.readings(call.sides, reading)))

    def readings(self, sides: int, reading: Reading | None) -> Options:
        faces, alike = notation.faces_of(sides), defaultdict(list)
        self.budget.spend(len(faces) // 50)
        for face in faces:
            alike[reading(face) if reading else face].append(face)
        return [(group[0], Fraction(len(group), len(faces))) for group in alike.values()]

    def total(self, text: str, draw: notation.Draw) -> int:
        if not self.kept and (options := _totals(text)):
            return self.choose(lambda: options)
        return super().total(text, draw)

    def totals(self, texts: Sequence[str], draw: notation.Draw, reading: JointReading | None) -> tuple[int, ...]:
        if reading is None or self.kept or not (falls := _falls(tuple(texts))):
            return super().totals(texts, draw, reading)

        def options() -> Options:
            self.budget.spend(len(falls) // CHOICES_A_UNIT)
            firsts: dict[Hashable, int] = {}
            ways: Counter[int] = Counter()
            for index, (totals, count) in enumerate(falls):
                ways[firsts.setdefault(reading(totals), index)] += count
            return _shares(ways)

        return falls[self.choose(options)][0]

    def checkpoint(self, state: State, progress: Hashable, drawn: Mapping[Hashable, int]) -> None:
        self.budget.spend()
        if self.made < len(self.path.choices):
            return  # still on the way to where this path branches off
        used = tuple(key.occurrence < drawn.get(key.kind, 0) for key in self.kept)
        self.arrive(node := (frozenset(changes(self.start, state).items()), progress, used))
        if node in self.graph:
            raise _Merged
        self.graph[node] = {}
        self.path = _Path(self.path.choices, node, Fraction(1))


@lru_cache(maxsize=64)
def _totals(text: str) -> Options:
    return _shares(_ways(text))


@lru_cache(maxsize=64)
def _falls(texts: tuple[str, ...]) -> list[tuple[tuple[int, ...], int]]:
    """Each way that several totals can come together, and how often. None, if they cannot all be listed."""
    each = [_ways(text) for text in texts]
    if prod(map(len, each)) > MOST_WORK_ON_TOTALS:
        return []
    return [(totals, prod(map(getitem, each, totals))) for totals in product(*each)]


def _ways(text: str) -> Counter[int]:
    return _ways_to_total(notation.parse(text), Budget(MOST_WORK_ON_TOTALS)) or Counter()


def _shares(ways: Counter[int]) -> Options:
    all_ways = ways.total()
    return [(total, Fraction(count, all_ways)) for total, count in ways.items()]


def _ways_to_total(expression: notation.Expression, budget: Budget) -> Counter[int] | None:
    """How many ways each total can come, or None where dice are kept or exploded."""
    if isinstance(expression, int):
        return Counter([expression])
    combine: Callable[[list[int]], int]
    if isinstance(expression, notation.Term):
        die = _ways_to_fall(expression)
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


def _ways_to_fall(term: notation.Term) -> Counter[int] | None:
    """Of one die, once it has been rerolled."""
    if not term._replace(reroll_once=frozenset(), reroll_always=frozenset()).is_plain:
        return None
    faces = notation.faces_of(term.sides)
    final = [face for face in faces if face not in term.reroll_always]
    rerolled = sum(face in term.reroll_once or face in term.reroll_always for face in faces)
    return Counter({face: len(final) * (face not in term.reroll_once) + rerolled if rerolled else 1 for face in final})


def _absorbed(graph: dict[Hashable, Chances], budget: Budget) -> Chances:
    """The chance of each ending, found by taking the nodes out one at a time."""
    sources: dict[Hashable, set[Hashable]] = defaultdict(set)
    for node, edges in graph.items():
        for target in edges:
            sources[target].add(node)
    while reached := [node for node in graph[START] if node in graph]:
        node = min(reached, key=lambda node: len(sources[node]))
        edges = graph.pop(node)
        budget.spend(len(edges) * len(sources[node]) // CHOICES_A_UNIT)
        leaves = 1 - edges.pop(node, 0)  # a loop only delays what comes after it
        for source in sources.pop(node) - {node}:
            share = graph[source].pop(node) / leaves
            for target, chance in edges.items():
                graph[source][target] = graph[source].get(target, 0) + share * chance
                sources[target].add(source)
        for target in edges:
            sources[target].discard(node)
    return graph[START]
