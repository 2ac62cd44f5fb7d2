"""What the changes to one thing add up to: its totals, its chart, and the pages on which to find them again."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from wyrdlog.projections.caches import page_index
from wyrdlog.projections.caches.query_cache import QueryCache
from wyrdlog.projections.history import page_of
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.queries.changes import Holdings, Move, Subject, amount_of, moves_on
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.spans import WHOLE, Span

MOST_RUNS = 160


class Level(NamedTuple):
    balance: int
    rank: int
    """How many moves came before."""
    entry: int


@dataclass
class Levels:
    """The balance after each move, in a space that does not grow: each run of moves keeps its least, most and last."""

    runs: list[list[Level]] = field(default_factory=list)
    first: list[Level] = field(default_factory=list)
    run_length: int = 1
    count: int = 0

    def add(self, balance: int, entry: int) -> None:
        level = Level(balance, self.count, entry)
        if self.count == MOST_RUNS * self.run_length:
            pairs = zip(self.runs[::2], self.runs[1::2], strict=True)
            self.runs = [[min(one[0], next[0]), max(one[1], next[1]), next[2]] for one, next in pairs]
            self.run_length *= 2
        if self.count % self.run_length:
            run = self.runs[-1]
            run[0 if balance < run[0].balance else 1 if balance > run[1].balance else 2] = run[2] = level
        else:
            self.runs.append([level] * 3)
        self.first = self.first or [level]
        self.count += 1

    def in_order(self) -> list[Level]:
        kept = {level for run in (self.first, *self.runs) for level in run}
        return sorted(kept, key=lambda level: level.rank)


@dataclass
class Totals:
    gained: int = 0
    spent: int = 0
    brought: int = 0
    """What characters had as they came into play."""
    taken: int = 0
    """What they had as they left it."""
    since: int | None = None
    """The last entry in which the thing changed hands."""
    levels: Levels = field(default_factory=Levels)
    pages: list[int] = field(default_factory=list)
    """The pages that have a move."""

    def add(self, move: Move) -> None:
        if self.pages[-1:] != [page := page_of(int(move.position[0]))]:
            self.pages.append(page)
        gained = spent = 0
        has_moved = False
        for change in move.changes:
            if not (amount := change.amount):
                continue
            has_moved = True
            if change.presence == "joins":
                self.brought += amount
            elif change.presence:
                self.taken -= amount
            elif amount > 0:
                gained += amount
            else:
                spent -= amount
            if move.is_a_payment or not (change.was and change.now):
                self.since = move.entry
        if has_moved:
            passed = min(gained, spent) if move.is_a_payment else 0
            self.gained += gained - passed
            self.spent += spent - passed
            self.levels.add(move.balance, move.entry)


@dataclass(frozen=True)
class Trace:
    """One subject through one span. The totals of the whole history are cached, and a span reads only its own pages."""

    view: HistoryView
    subject: Subject
    span: Span = WHOLE

    @cached_property
    def totals(self) -> Totals:
        history = self.view.history
        if self.span == WHOLE:
            name = f"trace of {self.subject!r} for {'players' if self.view.for_players else 'the GM'}"
            return QueryCache(name, Totals).fold(history, Totals(), self._add_pages, "Tracing")
        totals = Totals()
        for page in tracked(sorted(self.span.pages(history)), "Tracing"):
            self._add_pages(totals, range(page, page + 1))
        return totals

    def _add_pages(self, totals: Totals, pages: range) -> Totals:
        who, history = self.subject.who, self.view.history
        has_not_joined = who and not totals.pages and not any(history.pages_about(page_index.character(who), pages[-1]))
        for move in () if has_not_joined else self._moves(pages):
            totals.add(move)
        return totals

    def _moves(self, pages: range) -> Iterator[Move]:
        moves = moves_on(self.view, self.subject, pages)
        return moves if self.span == WHOLE else (move for move in moves if move.position in self.span)

    def on_page(self, page: int) -> dict[int, Move]:
        """A page's moves, by entry."""
        return {move.entry: move for move in self._moves(range(page, page + 1))}

    @cached_property
    def holders(self) -> dict[str, int]:
        """How much each has at the end of the span, by name, leaving out those who have none."""
        held = Holdings(self.view, self.subject, self.view.state(self.span.last)).held.values()
        return {name: amount for name, value in held if (amount := amount_of(value))}

    @property
    def balance(self) -> int:
        return sum(self.holders.values())
