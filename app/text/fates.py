"""Whose fate a correction changes, in one clause each: `Varrek dies in round 2`, or `Ada and Bo live`.

A fate is dying, being lost, coming back, falling, joining or leaving. Only the gravest that differs is told, so a foe
who now dies, and is therefore cleared away after the fight, just dies.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from wyrdlog.app.text.deeds import when
from wyrdlog.app.text.entry_diffs import EntryDiff
from wyrdlog.ledger.duration import ROUND
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.corrections import SheetRestored
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import END, History, Place, page_of
from wyrdlog.projections.holds import events_of
from wyrdlog.projections.queries.characters import place_of
from wyrdlog.projections.queries.deaths import Deaths
from wyrdlog.projections.queries.notes import Note
from wyrdlog.projections.queries.replayed_entries import FoldStep, PageReader, ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position, Version
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.wording import listed

NAMES_SHOWN = 5
WORDS = {
    "joins": ("joins the story", "never joins the story"),
    "lost": ("is lost for good", "is no longer lost"),
    "dies": ("dies", "no longer dies"),
    "returns": ("comes back to life", "does not come back to life"),
    "taken out": ("is taken out", "is no longer taken out"),
    "falls": ("goes down", "no longer goes down"),
    "leaves": ("leaves play", "stays in play"),
}
"""Each kind of fate, as it is told when it now happens and when it no longer does. An earlier one hides a later."""
AS_PLAYED = "stays as played"
UNTIMED = ("joins", "returns", "leaves")
FALLS = ("taken out", "falls")
_PLURALS = {"is": "are", "goes": "go", "does": "do"}
_VERB = re.compile(r"(^|^no longer |^never |, but )(\w+s)\b")


class Moment(NamedTuple):
    """One character meets one kind of fate."""

    kind: str
    who: Character
    position: Position
    state: State


class Fate(NamedTuple):
    id: str
    name: str
    kind: str
    words: str
    outdates: tuple[Position, Position]
    """The stretch of the history in which a note that names them may no longer be true."""

    def may_outdate(self, note: Note) -> bool:
        return self.outdates[0] < note.position < self.outdates[1] and note.names(self.id, self.name)


def agreeing(names: Sequence[str], words: str, most: int = NAMES_SHOWN) -> str:
    """A clause from names, and from words that are written for one name."""
    if len(names) > 1:
        words = _VERB.sub(lambda verb: verb[1] + _PLURALS.get(verb[2], verb[2][:-1]), words)
    return f"{listed(names, most=most)} {words}"


def kind_of(step: FoldStep) -> str:
    """The kind of fate, if any, that an event brings to its character."""
    event, before, after = step
    was, now = before.characters.get(event.who), after.characters.get(event.who)
    if type(event) is SheetRestored or was is now:
        return ""
    if not (was and now):
        return "joins" if now else "leaves"
    if was.status == now.status:
        return ""
    if was.dead or now.dead:
        return "returns" if not now.dead else "lost" if now.lost else "dies"
    return "" if was.status != "alive" else "taken out" if now.is_beaten else "falls"


def fateful(versions: Sequence[Version], ids: Collection[str], *histories: History) -> Iterator[Version]:
    """Those of these versions at whose places one of these characters meets a fate, in any of the histories."""
    by_place = {version.place: version for version in versions if ids}

    def wanted(place: Place, events: list[Event]) -> bool:
        return place.number in by_place and any(event.lasts and event.who in ids for event in events)

    for reader in map(PageReader, histories):
        for page in sorted({page_of(version.root) for version in by_place.values()}):
            for replayed in reader.read(page, wanted):
                if any(step.event.who in ids and kind_of(step) for step in replayed.steps):
                    yield by_place[replayed.number]


class Fates:
    """The fates that differ among a correction's changed entries. `states` are today's, without it and with it."""

    def __init__(
        self, changes: Sequence[EntryDiff], correction: Correction, states: tuple[State, State] | None
    ) -> None:
        self.states = states
        self.start = changes[0].now.opening if changes else State()
        old, new = _moments([one.was for one in changes if one.was]), _moments([one.now for one in changes])
        sheets = {id: moments[0].who for id, moments in (old | new).items()}
        ids = sorted(sheets, key=lambda id: (sheets[id].npc, place_of(id), id))
        found = [fate for id in ids if (fate := self._fate(old.get(id, []), new.get(id, [])))]
        settled = {id for id, _ in Deaths.settled_by(events_of(correction.holds))}
        passing = {fate.id for fate in found if fate.kind not in ("dies", "lost")}
        self.kept = {id: name for id, name in correction.held.items() if id in settled | passing}
        """The name, by id, of each character whose change of fate the correction's own holds take back."""
        by_gravity = sorted(found, key=lambda fate: (fate.kind == "joins", list(WORDS).index(fate.kind)))
        self.changed = [fate for fate in by_gravity if fate.id not in self.kept]

        alike: dict[str, list[str]] = {}
        for fate in self.changed:
            alike.setdefault(fate.words, []).append(fate.name)
        for id, name in self.kept.items():
            alike.setdefault(self._as_played(id) if id in settled else AS_PLAYED, []).append(name)
        self.clauses = [agreeing(names, words) for words, names in alike.items()]

    def _fate(self, old: list[Moment], new: list[Moment]) -> Fate | None:
        for kind in WORDS:
            was, now = ([one for one in moments if one.kind == kind] for moments in (old, new))
            if differing := {one.position for one in was} ^ {one.position for one in now}:
                gone, come = ([one for one in moments if one.position in differing] for moments in (was, now))
                who = (come or gone)[0].who
                is_only_moved, soon_mends = len(gone) == len(come), kind in FALLS and not who.npc
                last = min(differing) if soon_mends else max(differing) if is_only_moved else END
                return Fate(who.id, who.name, kind, self._words(kind, gone, come), (min(differing), last))
        return None

    def _words(self, kind: str, gone: list[Moment], come: list[Moment]) -> str:
        happens, does_not = WORDS[kind]
        if kind in UNTIMED:
            return happens if come else does_not
        if len(come) < len(gone):
            was, now = (state.characters.get(gone[0].who.id) for state in self.states or (State(), State()))
            is_saved = kind not in FALLS and not come and now and not now.dead and (not was or was.dead)
            where = self._when(gone[-1]) or f"in entry {gone[-1].position[-2]}" * (kind not in FALLS)
            return "lives" if is_saved else f"{does_not} {where}".strip()
        now_at = self._when(come[0])
        if len(come) > len(gone):
            return f"{happens} {now_at}".strip()
        was_at, is_sooner = when(gone[0].state), come[0].position < gone[0].position
        if not _is_one_fight(come[0].state, gone[0].state):
            was_at = f"in session {gone[0].state.session}" * (gone[0].state.session != come[0].state.session)
        if now_at and was_at and now_at != was_at:
            return f"{happens} {now_at} instead of {was_at}"
        return f"{happens} {'sooner' if is_sooner else 'later'} than before"

    def _when(self, moment: Moment) -> str:
        """When something happens, as seen from the first entry that changes."""
        if moment.state.session != self.start.session:
            return f"in session {moment.state.session}"
        if self.start.fight and moment.state.fight and not _is_one_fight(self.start, moment.state):
            return "in a later fight"
        return when(moment.state)

    def _as_played(self, id: str) -> str:
        who = self.states[1].characters.get(id) if self.states else None
        return f"is still {who.status if who.dead else 'alive'}, as played" if who else AS_PLAYED


def _moments(entries: Sequence[ReplayedEntry]) -> dict[str, list[Moment]]:
    found: dict[str, list[Moment]] = {}
    for replayed in entries:
        for step in replayed.steps:
            if kind := kind_of(step):
                who = step.before.characters.get(step.event.who) or step.after.characters[step.event.who]
                found.setdefault(who.id, []).append(Moment(kind, who, replayed.version.position, step.before))
    return found


def _is_one_fight(one: State, other: State) -> bool:
    """A fight has no id, but in one fight the clock moves only with the rounds."""
    if not (one.fight and other.fight):
        return False
    return abs(other.clock - one.clock) <= ROUND * (abs(other.fight.round - one.fight.round) + 1)
