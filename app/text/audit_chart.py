"""The steps of an audit, in the rows that are left for them. Steps that do not fit are summed up where they fell."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import groupby

from wyrdlog.app.text import deeds
from wyrdlog.app.text.audit_steps import bears_on, tells_of_anyone
from wyrdlog.app.text.audit_view import AuditView
from wyrdlog.app.text.fitting import clipped, height
from wyrdlog.app.text.line import Line, bar
from wyrdlog.app.text.narration import Statement
from wyrdlog.app.text.odds import is_certain, percent
from wyrdlog.projections.queries.death_trail import is_down
from wyrdlog.rules.game_text import Tone
from wyrdlog.wording import counted, listed

ROWS_A_STEP = 3
STEPS_ON_A_PAGE = 12
MOST_OLDER = FEW_SAVIOURS = 3
MOST_TRIED = 40
BAR_WIDTH = 5


def by_weight(audit: AuditView) -> list[int]:
    """The steps that are worth telling, the weightiest first. The last danger comes before any older blow."""
    miss, saviours = audit.nearest_miss(), audit.saviours
    key = [audit.fatal, audit.fall, miss and miss[0], audit.turning_point, audit.start]
    key += saviours if len(saviours) <= FEW_SAVIOURS else []

    def weight(place: int) -> tuple[bool, bool, bool, Fraction, bool, bool]:
        replayed, is_recent, decides = audit.seen[place], place in audit.swings, place in saviours
        hurts = any(harm.damage for harm in deeds.harms_to(audit.id, replayed))
        kinds = {one.kind for one in audit.happenings[place]}
        turns = is_recent and bool(kinds & {"status", "help", "failed help"} or ("deed" in kinds and not hurts))
        is_easily_forgotten = turns or (decides and not hurts)
        is_harm = is_recent and (
            decides or hurts or (audit.chain[place] == "harm" and is_down(replayed.before, audit.id))
        )
        before, after = audit.swings.get(place, (audit.death_chance,) * 2)
        swing = abs(before.rise_to(after)) * tells_of_anyone(audit.id, replayed)
        is_told = hurts or audit.chain[place] == "no help" or bears_on(audit.id, replayed)
        return place in key, is_easily_forgotten, is_harm, swing, decides, is_told

    weights = {place: weight(place) for place in reversed(audit.chain)}
    places = [place for place in sorted(weights, key=weights.__getitem__, reverse=True) if any(weights[place])]
    older = [place for place in places if place not in audit.swings]
    return [place for place in places if place not in older[MOST_OLDER:]]


def in_order(audit: AuditView, places: Collection[int]) -> list[int]:
    return [place for place in audit.chain if place in places]


def title(audit: AuditView) -> str:
    return "How it went:" if is_certain(audit) else "How it went, and the chance of death after each step:"


def lines(audit: AuditView, rows: int) -> list[Line]:
    """As many steps as fit, each in one sentence. Then each is told in full, for as long as there is room."""
    places = by_weight(audit)
    chart = _Chart(audit, in_order(audit, places))
    told: dict[int, int] = {}  # how many of its sentences each step is given
    for place in places[:MOST_TRIED]:
        if height(*chart.lines(told | {place: 1})) <= rows or not told:
            told[place] = 1
    for place in list(told):
        if height(*chart.lines(fuller := told | {place: len(chart.summary(place))})) <= rows:
            told = fuller
    return [Line(title(audit), "faint"), *chart.lines(told)]


class _Chart:
    def __init__(self, audit: AuditView, places: Sequence[int]) -> None:
        self.audit, self.places = audit, places
        self.summary = cache(audit.summary)
        self.digits = len(str(max(places, default=0)))
        figures = {place: percent(audit.swings[place][1]) for place in places if place in audit.swings}
        letters = max(map(len, figures.values()), default=0)
        self.columns = {place: "" if place in figures else "before" for place in places}
        for place in () if is_certain(audit) else figures:
            self.columns[place] = f"{bar(float(audit.swings[place][1].chance), BAR_WIDTH)} {figures[place]:>{letters}}"
        self.width = max(map(len, self.columns.values()), default=0)
        self._line = cache(self._line_for)

    def lines(self, told: dict[int, int]) -> Iterator[Line]:
        for is_told, run in groupby(self.places, told.__contains__):
            if is_told:
                yield from (self._line((place,), told[place]) for place in run)
            elif recent := tuple(place for place in run if place in self.audit.swings):
                yield self._line(recent, 0)

    def _line_for(self, places: tuple[int, ...], sentences: int) -> Line:
        """With no sentences, it sums up some steps that are left out."""
        place = places[-1]
        number = f"{place if len(places) == 1 else '':>{self.digits}}"
        lead = f"{number} {self.columns[place]:<{self.width}}{' ' * (1 + bool(self.width))}"
        if not sentences:
            return clipped(Statement((_summed_up(self.audit, places),), "faint", lead), 2)
        tone: Tone = "harm" if place == self.audit.fatal else ""
        return clipped(Statement(self.summary(place)[:sentences], tone, lead), ROWS_A_STEP)


def _summed_up(audit: AuditView, places: Sequence[int]) -> str:
    """`Entries 12 to 30: 3 hits for 14, 2 misses and a failed death save.`"""
    entries = [audit.seen[place] for place in places]
    harms = [harm.damage for one in entries for harm in deeds.harms_to(audit.id, one)]
    kinds = Counter[tuple[str, str]]()
    for replayed in entries:
        kinds["miss", "misses"] += len(list(deeds.misses_at(audit.name, replayed)))
        for roll in deeds.rolls_in(replayed) if is_down(replayed.before, audit.id) else ():
            kind = f"{'passed' if roll.success else 'failed'} {deeds.roll_noun(roll)}"
            kinds[kind, ""] += roll.who == audit.id
    kinds["healing", ""] = sum(one.kind == "help" for place in places for one in audit.happenings[place])
    parts = [f"{counted(len(harms), 'hit')} for {sum(harms):,}"] if harms else []
    parts += [counted(number, *words) for words, number in kinds.items() if number]
    if len(places) == 1:
        return f"{listed(parts)}." if parts else audit.summary(places[0])[0]
    return f"Entries {places[0]} to {places[-1]}: {listed(parts) or counted(len(places), 'lesser step')}."
