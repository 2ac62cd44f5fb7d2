"""Statistics: dice, harm, closest calls and deaths, added up over the history. `app/text/stats.py` shows them."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from math import erfc, sqrt
from typing import NamedTuple

from wyrdlog.ledger.events import Event, Harmed
from wyrdlog.ledger.events.core import Died, Renamed, Rolled, RollImported
from wyrdlog.ledger.notation import faces_of
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.caches.query_cache import QueryCache
from wyrdlog.projections.character import Character
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.queries.characters import past_sheets
from wyrdlog.projections.queries.deaths import held_deaths
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.spans import WHOLE, Span
from wyrdlog.projections.state import State

CALLS_KEPT = 3
NPCS = "npcs"
TABLE = "table"
FEWEST_DICE = 30
"""Below this, the normal approximation is poor and nothing much can be shown anyway."""
MOST_BARS = 20


class Luck(NamedTuple):
    """The faces that one kind of die has shown."""

    sides: int
    counts: dict[int, int]
    """How often each face came up."""

    @property
    def dice(self) -> int:
        return sum(self.counts.values())

    @property
    def mean(self) -> float:
        return sum(face * count for face, count in self.counts.items()) / self.dice

    @property
    def fair_mean(self) -> float:
        faces = faces_of(self.sides)
        return (faces[0] + faces[-1]) / 2

    @property
    def chance(self) -> float | None:
        """The chance that fair dice would average at least this far from the middle, or None for too few dice."""
        variance = (len(faces_of(self.sides)) ** 2 - 1) / 12
        if self.dice < FEWEST_DICE or not variance:
            return None
        return erfc(abs(self.mean - self.fair_mean) / sqrt(2 * variance / self.dice))

    def histogram(self) -> list[tuple[range, int]]:
        """The faces in at most `MOST_BARS` ranges, with how often each range came up."""
        faces = faces_of(self.sides)
        step = -(-len(faces) // MOST_BARS)
        runs = [faces[start : start + step] for start in range(0, len(faces), step)]
        return [(run, sum(self.counts.get(face, 0) for face in run)) for run in runs]


class CloseCall(NamedTuple):
    share: float
    """The fraction that was left of the character's pools and scores, taken together."""
    entry: int
    left: str


class Grave(NamedTuple):
    id: str
    name: str
    life: int
    entry: int
    session: int
    cause: str


@dataclass
class Record:
    """One character's figures; or all the NPCs', the table's, or an imported speaker's."""

    name: str
    rolls: int = 0
    faces: dict[int, dict[int, int]] = field(default_factory=dict)
    """For each kind of die, by its sides, how often each face came up."""
    harm: dict[str, int] = field(default_factory=dict)
    """Damage taken, by the name of its source."""
    harm_by: dict[str, int] = field(default_factory=dict)
    """Damage taken, by the id of a source who may yet be renamed. `Tally.name_sources` moves it into `harm`."""
    dealt: int = 0
    calls: list[CloseCall] = field(default_factory=list)
    deaths: int = 0

    def count(self, sides: int, face: int) -> None:
        counts = self.faces.setdefault(sides, {})
        counts[face] = counts.get(face, 0) + 1


@dataclass
class Tally:
    """The figures so far. To count something new, give `Record` a field and fill it in `add`."""

    records: dict[str, Record] = field(default_factory=dict)
    graves: list[Grave] = field(default_factory=list)
    """The deaths of player characters."""
    only: str = ""
    """The id of an NPC to count apart. The rest share one record, so that the tally does not grow with every wolf."""
    sources: dict[str, str] = field(default_factory=dict)
    """The latest name that this reader knows for each id in a `harm_by`."""

    def record(self, id: str, state: State, speaker: str = "") -> Record:
        """The record that counts for a character, or for an imported speaker, made if need be."""
        who = state.characters.get(id)
        if who and (not who.npc or id == self.only):
            key, name = id, who.name
        else:
            key, name = (f"speaker {speaker}", speaker) if speaker else (NPCS, "NPCs") if id else (TABLE, "The table")
        if key not in self.records:
            self.records[key] = Record(name)
        self.records[key].name = name
        return self.records[key]

    def add(self, entry: int, events: list[Event], state: State) -> None:
        """Count an entry's events, given the state after them."""
        rolling, harmed = None, set()
        for event in events:
            if type(event) is Rolled:
                record = self.record(event.who, state)
                record.rolls += rolling != (event.who, event.purpose)  # 3d6 is one roll
                record.count(event.sides, event.face)
                rolling = (event.who, event.purpose)
                continue
            rolling = None
            if type(event) is RollImported:
                self.add_imported(event, state)
            elif type(event) is Renamed:
                self.rename(event.who, event.name)
            elif type(event) is Died:
                self.add_death(entry, event, state)
            elif isinstance(event, Harmed):
                self.add_harm(event, state)
                if event.damage:
                    harmed.add(event.who)
        for who in state.characters.among(harmed):
            self.add_close_call(entry, who, state)

    def add_imported(self, event: RollImported, state: State) -> None:
        record = self.record(event.who, state, event.speaker)
        record.rolls += 1
        for sides, face in event.dice:
            if sides is not None and face in faces_of(sides):
                record.count(sides, face)

    def add_harm(self, event: Harmed, state: State) -> None:
        record = self.record(event.who, state)
        if event.by:
            source = state.characters.get(event.by)
            self.sources[event.by] = source.name if source else event.source
            record.harm_by[event.by] = record.harm_by.get(event.by, 0) + event.damage
            self.record(event.by, state).dealt += event.damage
        else:
            record.harm[event.source] = record.harm.get(event.source, 0) + event.damage

    def add_death(self, entry: int, event: Died, state: State) -> None:
        self.record(event.who, state).deaths += 1
        if (who := state.characters.get(event.who)) and not who.npc:
            self.graves.append(Grave(who.id, who.name, who.life, entry, state.session, event.cause))

    def apply_held_deaths(self, view: HistoryView, span: Span) -> None:
        """Take out the deaths that a hold reverses, and put in those that a hold keeps."""
        history = view.history
        for (id, place), death in held_deaths(history).items():
            if history.place(place).position not in span:
                continue
            who = next(past_sheets(history, id), None)
            if not (who and view.may_see(who)):
                continue
            key, name = (id, who.name) if not who.npc or id == self.only else (NPCS, "NPCs")
            if death:
                self.records.setdefault(key, Record(name)).deaths += 1
            elif key in self.records and self.records[key].deaths:
                self.records[key].deaths -= 1
            self.graves = [grave for grave in self.graves if (grave.id, grave.entry) != (id, place)]
            if death and not who.npc:
                later = (i for i, grave in enumerate(self.graves) if grave.entry > place)
                grave = Grave(id, name, death.life, place, death.session, view.cause_of(death))
                self.graves.insert(next(later, len(self.graves)), grave)

    def add_close_call(self, entry: int, who: Character, state: State) -> None:
        gauges = who.gauges(state.rules)
        if gauges and not who.dead and (not who.npc or who.id == self.only):
            calls = self.record(who.id, state).calls
            share = sum(gauge.left for gauge in gauges) / sum(gauge.full for gauge in gauges)
            if share < 1 and (len(calls) < CALLS_KEPT or share < calls[-1].share):
                left = ", ".join(f"{label} {left}/{full}" for label, left, full in gauges if left < full)
                calls[:] = sorted([*calls, CloseCall(share, entry, left)])[:CALLS_KEPT]

    def rename(self, id: str, name: str) -> None:
        if id in self.sources:
            self.sources[id] = name
        if id in self.records:
            self.records[id].name = name
            self.graves = [grave._replace(name=name) if grave.id == id else grave for grave in self.graves]

    def name_sources(self, except_for: Container[str] = ()) -> None:
        """Move each `harm_by` into `harm`, under its source's name. The ids in `except_for` may still be renamed."""
        for record in self.records.values():
            for id in [id for id in record.harm_by if id not in except_for]:
                source = re.sub(r"(?<=\D)\d+$", "", self.sources[id])  # Wolf1 and Wolf2 are Wolf
                record.harm[source] = record.harm.get(source, 0) + record.harm_by.pop(id)
        self.sources = {id: name for id, name in self.sources.items() if id in except_for}

    def as_of_today(self, view: HistoryView, span: Span = WHOLE) -> "Tally":
        """Finish the tally with today's names and holds on deaths, which may both come after the stretch counted."""
        self.apply_held_deaths(view, span)
        for who in view.state().characters.among([*self.records, *self.sources]):
            self.rename(who.id, who.name)
        self.name_sources()
        return self


def of_campaign(view: HistoryView) -> Tally:
    """The tally of the whole history."""
    history = view.history

    def add_pages(tally: Tally, pages: range) -> Tally:
        state = history.state_before_page(pages[0])
        for page in pages:
            _add_page(tally, view, page, state)
        if pages[-1] <= history.full_pages:  # it is about to be cached, and must not grow with every foe
            tally.name_sources(except_for=state.characters)
        return tally

    cache = QueryCache("tally for players" if view.for_players else "tally", Tally)
    return cache.fold(history, Tally(), add_pages, "Counting").as_of_today(view)


def of_span(view: HistoryView, span: Span, only: str = "") -> Tally:
    """The tally of part of the history, or with `only` of the pages there that concern an NPC. It is not cached."""
    tally = Tally(only=only)
    for page in tracked(sorted(span.pages(view.history, only and page_index.character(only))), "Counting"):
        _add_page(tally, view, page, view.history.state_before_page(page), span)
    return tally.as_of_today(view, span)


def _add_page(tally: Tally, view: HistoryView, page: int, state: State, span: Span = WHOLE) -> None:
    for place, events in view.play_through(page, state):
        if place.position in span:
            tally.add(place.number, events, state)
