"""Statistics: dice, harm, closest calls and deaths, added up over the history. `app/text/stats.py` shows them."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from hashlib import sha256
from math import erfc, sqrt
from typing import NamedTuple

from wyrdlog.ledger.events import Event, Harmed
from wyrdlog.ledger.events.core import Died, Glimpsed, HealingGiven, Renamed, Rolled, RollImported, TimePassed
from wyrdlog.ledger.notation import faces_of
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.caches.query_cache import QueryCache
from wyrdlog.projections.character import Character, is_player_character
from wyrdlog.projections.fold import fold
from wyrdlog.projections.history import Place, page_of
from wyrdlog.projections.holds import Layout
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.queries.as_played import head_when_played, held_in_sight, stretches_of
from wyrdlog.projections.queries.characters import past_sheets
from wyrdlog.projections.queries.deaths import Deaths
from wyrdlog.projections.queries.givers import with_givers
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.public import defeat_in, is_a_death
from wyrdlog.projections.queries.replayed_entries import with_events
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


class Played(NamedTuple):
    """A place, with the events that one reader sees there."""

    place: Place
    events: list[Event]
    were_up: list[str]
    """The ids of those in the events who began it on their feet, if this reader may know that."""
    after: State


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
    healing_given: int = 0
    foes_felled: int = 0
    critical_hits: int = 0
    times_down: int = 0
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
    as_played: set[str] = field(default_factory=set)
    """Each stretch that has been counted as it was played."""
    felled: set[str] = field(default_factory=set)
    """The NPCs whom this reader has seen fall. Players do not see one get up, so each is felled only once."""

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

    def add(self, played: Played, held: Deaths) -> None:
        """Count an entry, but for any death that a hold settles."""
        place, events, were_up, state = played
        rolling, harmed, critical, fallen = None, set(), [], []
        blows: dict[str, Harmed | Glimpsed] = {}  # the last on each character
        struck = ""  # who took the last of all, if no time has passed since
        for event in events:
            if type(event) is Rolled:
                record = self.record(event.who, state)
                record.rolls += rolling != (event.who, event.purpose)  # 3d6 is one roll
                record.count(event.sides, event.face)
                rolling = (event.who, event.purpose)
                continue
            rolling = None
            if getattr(event, "critical", False):
                critical.append(event)
            if type(event) is RollImported:
                self.add_imported(event, state)
            elif type(event) is Renamed:
                self.rename(event.who, event.name)
            elif type(event) is Died and (event.who, place.number) not in held:
                self.add_death(place.number, event, state)
            elif type(event) is TimePassed:
                struck = ""
            elif type(event) is Glimpsed:
                if event.what == "hit" and (event.source or event.who != struck):
                    blows[struck := event.who] = event
                elif (is_a_death(event) or defeat_in(event) not in ("", "concedes")) and event.who not in self.felled:
                    fallen.append(event.who)
            elif type(event) is HealingGiven and event.by:
                self.record(event.by, state).healing_given += event.amount
            elif isinstance(event, Harmed):
                if event.who == struck and not event.is_a_blow:
                    event = event.but(source=blows[struck].source, by=blows[struck].by)
                blows[struck := event.who] = event
                self.add_harm(event, state)
                if event.damage:
                    harmed.add(event.who)
        if critical:
            self.add_critical_hits(critical, state)
        fallen += [id for id in were_up if (who := state.characters.get(id)) and who.status != "alive"]
        for who in state.characters.among(set(fallen)) if fallen else ():
            self.add_fall(who, blows.get(who.id), state)
        for who in state.characters.among(harmed):
            self.add_close_call(place.number, who, state)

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

    def add_critical_hits(self, events: list[Event], state: State) -> None:
        """Count each event with a true `critical`. The harm of an attack that has been counted does not count again."""
        attackers = [event.who for event in events if not isinstance(event, Harmed)]
        sources = [event.by for event in events if isinstance(event, Harmed) and event.by not in ("", *attackers)]
        for id in (*attackers, *sources):
            self.record(id, state).critical_hits += 1

    def add_fall(self, who: Character, blow: Harmed | Glimpsed | None, state: State) -> None:
        """Count that someone has gone down, and whose last blow did it. A death with no harm is only a death."""
        if who.dead and not blow:
            return
        self.record(who.id, state).times_down += 1
        source = state.characters.get(blow.by) if blow else None
        if source and source.npc != who.npc and who.id not in self.felled:
            self.record(source.id, state).foes_felled += 1
        if who.npc:
            self.felled.add(who.id)

    def add_death(self, entry: int, event: Died, state: State) -> None:
        self.record(event.who, state).deaths += 1
        if (who := state.characters.get(event.who)) and is_player_character(who):
            self.graves.append(Grave(who.id, who.name, who.life, entry, state.session, event.cause))

    def add_held_deaths(self, view: HistoryView, deaths: Deaths, span: Span) -> None:
        """Put in the deaths that only a hold keeps."""
        history = view.history
        for (id, place), death in deaths.items():
            who = next(past_sheets(history, id), None)
            if not (death and who and view.may_see(who) and history.place(place).position in span):
                continue
            key, name = (id, who.name) if not who.npc or id == self.only else (NPCS, "NPCs")
            self.records.setdefault(key, Record(name)).deaths += 1
            if is_player_character(who):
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

    def forget(self, id: str) -> None:
        del self.records[id]
        self.graves = [grave for grave in self.graves if grave.id != id]


def of_campaign(view: HistoryView) -> Tally:
    """The tally of the whole history."""
    history, counter = view.history, _PageCounter(view)

    def add_pages(tally: Tally, pages: range) -> Tally:
        state = history.state_before_page(pages[0])
        for page in pages:
            counter.add_page(tally, page, state)
        if pages[-1] <= history.full_pages:  # it is about to be cached, and must not grow with every foe
            tally.name_sources(except_for=state.characters)
            tally.felled = {id for id in tally.felled if id in state.characters}
        return tally

    def cached(name: str) -> Tally:
        return QueryCache(name, Tally).fold(history, Tally(), add_pages, "Counting")

    name, held = "tally for players" if view.for_players else "tally", set(map(repr, counter.stretches))
    if (tally := cached(name)).as_played != held:  # to lift a hold leaves the caches of the pages before it
        tally = cached(f"{name} {sha256(repr(sorted(held)).encode()).hexdigest()}")
    return counter.finished(tally)


def of_span(view: HistoryView, span: Span, only: str = "") -> Tally:
    """The tally of part of the history, or with `only` of the pages there that concern an NPC. It is not cached."""
    tally, counter = Tally(only=only), _PageCounter(view, span)
    for page in tracked(sorted(span.pages(view.history, only and page_index.character(only))), "Counting"):
        counter.add_page(tally, page, view.history.state_before_page(page))
    return counter.finished(tally)


class _PageCounter:
    """Gives a tally the entries of a span as one reader sees them, and as they were played where a death is held."""

    def __init__(self, view: HistoryView, span: Span = WHOLE) -> None:
        self.view, self.span = view, span
        self.deaths = held_in_sight(view)
        self.stretches = stretches_of(view.history, self.deaths)

    def add_page(self, tally: Tally, page: int, state: State) -> None:
        """Count a page, and fold it into the state that comes before it."""
        over = [one for one in self.stretches if page_of(int(one.first[0])) <= page <= page_of(int(one.last[0]))]
        tally.as_played.update(map(repr, over))
        as_played = cache(partial(self._page_as_played, page))
        for played in _play(self.view, page, state):
            place = played.place
            if over and (head := head_when_played(over, place)):
                if place.number not in as_played(head) or not self.view.shows(place.number):
                    continue
                played = as_played(head)[place.number]
            if place.position in self.span:
                tally.add(played, self.deaths)

    def _page_as_played(self, page: int, head: int) -> dict[int, Played]:
        view = HistoryView(self.view.history.as_recorded(head), self.view.for_players)
        places = _play(view, page, view.history.state_before_page(page))
        return {played.place.number: played._replace(after=played.after.fork()) for played in places}

    def finished(self, tally: Tally) -> Tally:
        """A tally with today's names and holds on deaths, which may both come after the span."""
        for id in list(tally.records) if tally.as_played else ():
            if id[0].isdigit() and self.view.is_hidden(id):  # a correction has made them an NPC since
                tally.forget(id)
        tally.add_held_deaths(self.view, self.deaths, self.span)
        for who in self.view.state().characters.among([*tally.records, *tally.sources]):
            tally.rename(who.id, who.name)
        tally.name_sources()
        return tally


def _play(view: HistoryView, page: int, state: State) -> Iterator[Played]:
    """Fold a page into `state`, and yield each place just after it, before any hold there puts sheets back."""
    for place, events in with_events(view.history.page(page)):
        seen = view.events_seen(place, with_givers(events, state, view.for_players), state)
        before, after = 0, len(events)
        if place.versions and place.versions[-1].holds:
            layout = Layout.of(events)
            before, after = layout.before.stop, layout.after.start
            fold(state, events[:before])
        sheets = map(state.characters.get, {event.who for event in seen})
        were_up = [who.id for who in sheets if who and who.status == "alive" and view.may_see(who)]
        fold(state, events[before:after])
        yield Played(place, seen, were_up, state)
        fold(state, events[after:])
