"""Charts of a number, entry by entry: a character's first gauge with deaths and rests marked, or any trace."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from math import ceil
from typing import Literal, NamedTuple

from wyrdlog.app.text import traces
from wyrdlog.ledger.events.core import TimePassed
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import START
from wyrdlog.projections.queries.deaths import dies_in, held_deaths
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry, about
from wyrdlog.projections.queries.trace import Trace
from wyrdlog.projections.versions import Position

ENTRIES_CHARTED = 150
STRETCHES_IN_A_LIFE = 300
MOST_RESTS_MARKED = 20
"""More would run together on a phone, so a chart that has more marks none."""
MARKS_ACROSS = 25
"""How many marks fit side by side on a phone."""


Mark = Literal["", "death", "rest"]


class Point(NamedTuple):
    entry: int
    left: int
    mark: Mark


class Chart(NamedTuple):
    title: str
    label: str
    top: int
    points: list[Point]
    has_earlier: bool = False
    bottom: int = 0

    def x(self, index: int) -> float:
        """How far across a point is, in hundredths of the width."""
        return round(100 * (index + 0.5) / len(self.points), 2)

    def y(self, left: int) -> float:
        return round(100 - 100 * (left - self.bottom) / (self.top - self.bottom), 2)

    def marked(self, mark: Mark) -> int:
        return sum(point.mark == mark for point in self.points)

    @property
    def path(self) -> str:
        steps = "".join(f"H{self.x(i)}V{self.y(point.left)}" for i, point in enumerate(self.points))
        return f"M0 {self.y(self.points[0].left)}{steps}H100"


@dataclass
class Life:
    """Gathers one character's points, from their entries in order."""

    who: Character
    """As last seen."""
    first: Position
    label: str = ""
    top: int = 0
    points: list[Point] = field(default_factory=list)

    def add(self, replayed: ReplayedEntry) -> None:
        self.who = who = replayed.after.characters.get(self.who.id) or self.who
        if _is_charted(replayed, who.id):
            gauge = who.gauges(replayed.after.rules)[0]
            self.label, self.top = gauge.label, max(self.top, gauge.full)
            is_rest = any(type(event) is TimePassed and event.resting for event in replayed.events)
            self.points.append(Point(replayed.number, 0 if who.dead else gauge.left, "rest" if is_rest else ""))

    def chart(self, view: HistoryView, has_earlier: bool = False) -> Chart | None:
        if not self.points:
            return None
        deaths = _deaths(view, self.who.id, self.first)
        marks: dict[int, Mark] = dict.fromkeys(_rests_to_mark(self.points), "rest")
        marks.update(dict.fromkeys(deaths, "death"))
        points = [point._replace(mark=marks.get(point.entry, "")) for point in self.points]
        if not marks and not has_earlier and len({point.left for point in points}) == 1:
            return None  # a flat line says no more than the sheet does
        return Chart(f"{self.who.name}: {self.label}", self.label, self.top, list(_thinned(points)), has_earlier)


def chart(view: HistoryView, id: str, last: Position) -> Chart | None:
    """A chart of someone's latest entries only, so that a long life costs no more than a short one."""
    theirs = view.backwards(page_index.character(id), about(id), START, last)
    replayed_entries = list(islice((replayed for replayed in theirs if _is_charted(replayed, id)), ENTRIES_CHARTED + 1))
    has_earlier, replayed_entries = len(replayed_entries) > ENTRIES_CHARTED, replayed_entries[:ENTRIES_CHARTED][::-1]
    if not replayed_entries:
        return None
    life = Life(replayed_entries[0].after.characters[id], replayed_entries[0].version.position)
    for replayed in replayed_entries:
        life.add(replayed)
    return life.chart(view, has_earlier)


def of_trace(trace: Trace) -> Chart | None:
    if not traces.is_charted(trace):
        return None
    points = [Point(level.entry, level.balance, "") for level in trace.totals.levels.in_order()]
    balances = [0, *(point.left for point in points)]
    return Chart(traces.title(trace), "The balance", max(balances), points, bottom=min(balances))


class Lives:
    """The points of every player character, the retired too, gathered as something else reads the entries."""

    def __init__(self) -> None:
        self._found: dict[str, Life] = {}

    def __iter__(self) -> Iterator[Life]:
        yield from (life for life in self._found.values() if not life.who.npc)

    def gathered_from(self, replayed_entries: Iterable[ReplayedEntry]) -> Iterator[ReplayedEntry]:
        for replayed in replayed_entries:
            for id in sorted(page_index.characters_in(replayed.events)):
                who = replayed.after.characters.get(id) or replayed.before.characters.get(id)
                if who and not who.npc and id not in self._found:
                    self._found[id] = Life(who, replayed.version.position)
                if id in self._found:
                    self._found[id].add(replayed)
            yield replayed


def _rests_to_mark(points: list[Point]) -> list[int]:
    """The entries of the rests, without any whose mark would touch the one before."""
    apart: list[int] = []
    rests = [at for at, point in enumerate(points) if point.mark == "rest"]
    for at in rests if len(rests) <= MOST_RESTS_MARKED else ():
        if not apart or (at - apart[-1]) * MARKS_ACROSS >= len(points):
            apart.append(at)
    return [points[at].entry for at in apart]


def _thinned(points: list[Point]) -> Iterator[Point]:
    """As many points as a chart can show: both ends, every mark, and each stretch's best and worst."""
    length = ceil(len(points) / STRETCHES_IN_A_LIFE)
    for start in range(0, len(points), length):
        stretch = points[start : start + length]
        levels = sorted(stretch, key=lambda point: point.left)
        kept = {points[0], points[-1], levels[0], levels[-1]}
        yield from (point for point in stretch if point in kept or point.mark)


def _is_charted(replayed: ReplayedEntry, id: str) -> bool:
    who = replayed.after.characters.get(id)
    return bool(who and replayed.steps and who.gauges(replayed.after.rules))


def _deaths(view: HistoryView, id: str, first: Position) -> set[int]:
    """The places of someone's deaths as they were played. A hold may settle one from beyond the end of the chart."""
    theirs = view.forwards(page_index.death_of(id), about(id), first)
    told = {one.number for one in theirs if dies_in(one.events, id)}
    held = {place: death for (who, place), death in held_deaths(view.history).items() if who == id}
    return {place for place in (*told, *held) if held.get(place, True)}
