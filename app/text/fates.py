"""Whose fate a correction changes, in one clause each: `Varrek dies in round 2`, or `Ada and Bo live`.

A fate is dying, being lost, coming back, falling, joining or leaving. Only the gravest that differs is told, so a foe
who now dies, and is therefore cleared away after the fight, just dies.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from wyrdlog.app.text.deeds import when
from wyrdlog.app.text.entry_diffs import EntryDiff, targets
from wyrdlog.app.text.titles import concerned
from wyrdlog.ledger.duration import HOUR, ROUND
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Died, PeriodEnded
from wyrdlog.ledger.events.corrections import Held, SheetRestored
from wyrdlog.projections.character import DYING, Character
from wyrdlog.projections.history import END, History, Place, just_after, page_of, past
from wyrdlog.projections.holds import events_of
from wyrdlog.projections.queries.characters import place_of
from wyrdlog.projections.queries.deaths import DeathKey, Deaths, counting, held_deaths, next_death
from wyrdlog.projections.queries.notes import Note
from wyrdlog.projections.queries.replayed_entries import FoldStep, PageReader, ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position, Version
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.wording import agreeing, listed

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
DEATHS = ("lost", "dies")
SCENE_VERBS = ("scene", "scenario", "session")
LONGEST_SCENE = 2_000
"""How many entries ahead a scene's end is looked for. Finding it only saves reading."""
UNTIMED = ("joins", "returns", "leaves")
FALLS = ("taken out", "falls")


class Moment(NamedTuple):
    """One character meets one kind of fate."""

    kind: str
    who: Character
    position: Position
    state: State
    cause: str = ""
    """What someone dies of, without the particulars that follow a comma."""

    @property
    def place(self) -> int:
        return int(self.position[-2])


Moments = dict[str, list[Moment]]
"""Each character's moments in order, by id."""


class Fate(NamedTuple):
    id: str
    name: str
    kind: str
    words: str
    outdates: tuple[Position, Position]
    """The stretch of the history in which a note that names them may no longer be true."""
    places: frozenset[int]
    """The entries in which it now happens, or no longer does."""
    is_only_moved: bool

    def may_outdate(self, note: Note) -> bool:
        return self.outdates[0] < note.position < self.outdates[1] and note.names(self.id, self.name)


class Clause(NamedTuple):
    text: str
    fates: list[Fate]
    """The changes of fate that it tells."""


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
    """The versions in whose entries any of the characters `ids` meets a fate, in any of the histories."""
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
        self,
        changes: Sequence[EntryDiff],
        correction: Correction,
        histories: tuple[History, History],
        states: tuple[State, State] | None,
    ) -> None:
        (before, self.after), self.states = histories, states
        self._correction = correction
        self.start = changes[0].now.opening if changes else State()
        old, new = _moments([one.was for one in changes if one.was]), _moments([one.now for one in changes])
        everyones = (one for moments in (*old.values(), *new.values()) for one in moments)
        self._deaths = {(one.who.id, one.place): one for one in everyones if one.kind in DEATHS}

        # A hold may keep a death that the corrected entries lack, or reverse one that they have.
        settled = Deaths.settled_by(events_of(correction.holds))
        in_any_hold = settled.keys() | Deaths.settled_by(events_of(correction.lifted)).keys()
        self._allow_for_holds(old, before, in_any_hold)
        self._allow_for_holds(new, self.after, in_any_hold)
        held = {whose: death for whose, death in held_deaths(self.after).items() if whose in settled} if settled else {}
        self.settled = {id for id, _ in held}
        """The ids of those with a death that the correction's own holds keep or reverse."""

        found = self._fates(old, new)
        taken_back = {fate.id for fate in found if fate.kind not in DEATHS} | {id for id, _ in settled}
        self.kept = {id: name for id, name in correction.held.items() if id in taken_back}
        """The name, by id, of each character whose change of fate those holds take back."""
        self.changed = [fate for fate in found if fate.id not in self.kept]
        self.clauses = self._clauses(self._still_dying(changes, old))
        self.clauses += [Clause(text, []) for text in self._held_deaths(Deaths(held))]

    def _fates(self, old: Moments, new: Moments) -> list[Fate]:
        """Each character's change of fate. The gravest come first, and among those the party."""
        sheets = {id: moments[0].who for id, moments in (*old.items(), *new.items()) if moments}
        ids = sorted(sheets, key=lambda id: (sheets[id].npc, place_of(id), id))
        found = [fate for id in ids if (fate := self._fate(old.get(id, []), new.get(id, [])))]
        return sorted(found, key=lambda fate: (fate.kind == "joins", _gravity(fate.kind), fate.is_only_moved))

    def _clauses(self, still_dying: Iterable[tuple[str, str]]) -> list[Clause]:
        """One clause for all the names that share the same words."""
        alike: dict[str, list[str]] = {}
        for name, words in (*((fate.name, fate.words) for fate in self.changed), *still_dying):
            alike.setdefault(words, []).append(name)
        return [
            Clause(agreeing(names, words, NAMES_SHOWN), [fate for fate in self.changed if fate.words == words])
            for words, names in alike.items()
        ]

    def moment_of(self, mark: Held) -> str:
        """`session 4` or `entry 12`, for a hold that follows it."""
        version = self.after.place(mark.place).versions[-1]
        ends_a_session = any(type(one) is PeriodEnded and one.period == "session" for one in decode(version.events))
        return f"session {self.after.state_at(version).session}" if ends_a_session else f"entry {mark.place}"

    def is_one_scene(self, first: ReplayedEntry, position: Position, state: State) -> bool:
        """Whether a moment follows an entry with no change of scene, and in the same fight or within the hour."""
        if position < first.version.position:
            return False
        if self.after.store.with_verb(SCENE_VERBS, first.version.root, int(position[0]) - 1):
            return False
        return _is_one_fight(first.opening, state) or state.clock - first.closing.clock < HOUR

    def _end_of_scene(self, version: Version) -> Position:
        """The first change of scene or session from an entry on; or `END`, if none is near."""
        changes = self.after.store.with_verb(SCENE_VERBS, version.root, version.root + LONGEST_SCENE)
        return past((min(changes),)) if changes else END

    def _death_at(self, id: str, place: int) -> list[Moment]:
        """The moment of a death that a hold keeps or reverses; or none, if the character is not in play there."""
        if death := self._deaths.get((id, place)):
            return [death]
        version = self.after.place(place).versions[-1]
        state = replace(self.after.state_at(version), fight=None)  # the round may have moved on within the entry
        return [Moment("dies", who, version.position, state) for who in state.characters.among([id])]

    def _allow_for_holds(self, moments: Moments, history: History, deaths: Collection[DeathKey]) -> None:
        """Put each of `deaths` among the moments if it counts in this history, and take it out if it does not."""
        counted = counting(history, [whose for whose in deaths if whose[1] <= history.head or history is self.after])
        for id, place in deaths:
            others = [one for one in moments.get(id, []) if not (one.kind in DEATHS and one.place == place)]
            death = self._death_at(id, place) if (id, place) in counted else []
            moments[id] = sorted([*others, *death], key=lambda moment: moment.position)

    def _held_deaths(self, settled: Deaths) -> Iterator[str]:
        """What would have become of those whose death the holds keep or reverse, and why it does not."""
        alike: dict[tuple[str, str, bool], list[str]] = {}
        for id, name in self.kept.items():
            if deaths := {place: bool(death) for (whose, place), death in settled.items() if whose == id}:
                holds = [hold for hold in self._correction.holds if hold.mark.who == id]
                mark = next(hold.mark for hold in holds if Deaths.settled_by(hold.events))
                since = f" from the end of {self.moment_of(mark)}" if mark.when == "after" else ""
                alike.setdefault((self._but_for(mark, deaths), since, any(deaths.values())), []).append(name)
        for (words, since, stands), names in alike.items():
            if len(names) == 1:
                verdict = "the death stands" if stands else "that death does not count"
            else:
                verdict = "the deaths stand" if stands else "those deaths do not count"
            yield f"{listed(names, most=NAMES_SHOWN)} would {words}, but the story stays as played{since}, so {verdict}"

    def _but_for(self, mark: Held, deaths: dict[int, bool]) -> str:
        """How someone would fare without a hold. `deaths` says, by place, whether it keeps a death or reverses it."""
        if reversed_at := [place for place, is_kept in deaths.items() if not is_kept]:
            if any(deaths.values()):
                return "have died at another time"
            place = min(reversed_at)
            return f"have died {next(map(self._where, self._death_at(mark.who, place)), f'in entry {place}')}"
        [replayed] = PageReader(self.after).places(self.after.place(mark.place).versions[-1:])
        unheld = (replayed.own_steps[-1].after if replayed.own_steps else replayed.opening).characters.get(mark.who)
        return f"still have been {DYING}" if unheld and unheld.status == DYING else "have lived"

    def _next_death(self, id: str, first: Position, last: Position = END) -> Moment | None:
        replayed = next_death(self.after, id, first, last) if self.states else None  # nothing is known past an owed die
        return next((one for one in _moments([replayed] if replayed else []).get(id, []) if one.kind in DEATHS), None)

    def _still_dying(self, changes: Sequence[EntryDiff], old: Moments) -> Iterator[tuple[str, str]]:
        """The name and the words for each target of an edited entry who dies all the same.

        That is news only if they die in the same scene, or of another cause than they did.
        """
        told = {fate.id for fate in self.changed if fate.kind in (*DEATHS, "joins")} | self.settled
        for edit in (change for change in changes if change.is_edited):
            ids = [*targets(edit.was), *targets(edit.now)] or concerned(decode(edit.now.version.events))
            scene_ends = self._end_of_scene(edit.now.version)
            for id in dict.fromkeys(ids):
                last = max([scene_ends, *(one.position for one in old.get(id, []))])
                if id in told or not (death := self._next_death(id, edit.now.version.position, last)):
                    continue
                causes = {one.cause for one in old.get(id, []) if one.place == death.place and one.cause}
                is_new = any(not (was.startswith(death.cause) or death.cause.startswith(was)) for was in causes)
                how = ", but of another cause" * is_new
                if how or self.is_one_scene(edit.now, death.position, death.state):
                    told.add(id)
                    yield death.who.name, f"still dies {self._when(death)}".strip() + how

    def _fate(self, old: list[Moment], new: list[Moment]) -> Fate | None:
        """The gravest difference between one character's moments without the correction and with it."""
        had, has = ({(one.kind, one.position) for one in moments} for moments in (old, new))
        gone, come = ([one for one in moments if (one.kind, one.position) in had ^ has] for moments in (old, new))
        kinds = {one.kind for one in (*gone, *come)}
        if "dies" in kinds and not any(one.kind == "lost" for one in come):
            kinds.discard("lost")  # which only followed from the death
        if not (kind := next((kind for kind in WORDS if kind in kinds), "")):
            return None
        first = min(one.position for one in (*gone, *come) if one.kind in (DEATHS if kind in DEATHS else [kind]))
        returns = kind == "lost" and any(one.kind == "returns" for one in come)
        gone, come = ([one for one in moments if one.kind == kind] for moments in (gone, come))
        who, both = (come or gone)[0].who, [*gone, *come]
        is_only_moved, is_spared = len(gone) == len(come), kind == "dies" and len(come) < len(gone)
        later = self._next_death(who.id, just_after(gone[0].position)) if is_spared else None
        if kind in FALLS and not who.npc:  # which soon mends
            last = first
        else:
            last = later.position if later else max(one.position for one in both) if is_only_moved else END
        words = self._spared(gone, later) if is_spared else self._words(kind, gone, come)
        if returns and not come:
            words = f"{WORDS['returns'][0]} instead of being lost for good"
        return Fate(who.id, who.name, kind, words, (first, last), frozenset(one.place for one in both), is_only_moved)

    def _spared(self, gone: list[Moment], later: Moment | None) -> str:
        """The words for someone who dies fewer times than they did."""
        spared = f"no longer dies {self._where(gone[0])}"
        if later:
            where = self._where(later)
            return f"{spared}, but still dies {'later' if spared.endswith(where) else where}"
        was, now = (state.characters.get(gone[0].who.id) for state in self.states or (State(), State()))
        if not now or now.dead:
            return "lives" if self.states and not now else spared
        if was and not was.dead:
            return spared if now.status == DYING else "lives, with no need to come back"
        return f"no longer dies, but is still {DYING}" if now.status == DYING else "lives"

    def _words(self, kind: str, gone: list[Moment], come: list[Moment]) -> str:
        """The words for a fate that no longer happens at the moments `gone`, and newly does at those `come`."""
        happens, does_not = WORDS[kind]
        if kind in UNTIMED:
            return happens if come else does_not
        if len(come) < len(gone):
            if kind == "lost":  # a death that went too would have been told instead
                return f"{does_not} for good, but still dies"
            return f"{does_not} {self._when(gone[-1])}".strip()
        now_at = self._when(come[0])
        if len(come) > len(gone):
            return f"{happens} {now_at}".strip()
        was_at, is_sooner = when(gone[0].state), come[0].position < gone[0].position
        if not _is_one_fight(come[0].state, gone[0].state):
            was_at = f"in session {gone[0].state.session}" * (gone[0].state.session != come[0].state.session)
        if now_at and was_at and now_at != was_at:
            return f"{happens} {now_at} instead of {was_at}"
        how = f"{'sooner' if is_sooner else 'later'} than before"
        return f"still dies, but {how}" if kind == "dies" else f"{happens} {how}"

    def _when(self, moment: Moment) -> str:
        """When something happens, as seen from the first entry that changes."""
        if moment.state.session != self.start.session:
            return f"in session {moment.state.session}"
        if self.start.fight and moment.state.fight and not _is_one_fight(self.start, moment.state):
            return "in a later fight"
        return when(moment.state)

    def _where(self, moment: Moment) -> str:
        """Words that pick out one death: its round, if that is in the first changed entry's fight, or its session."""
        session = moment.state.session
        if _is_one_fight(self.start, moment.state) and (at := self._when(moment)):
            return at
        return f"in session {session}" if session else f"in entry {moment.place}"


def _gravity(kind: str) -> int:
    return list(WORDS).index("dies" if kind in DEATHS else kind)


def _moments(entries: Sequence[ReplayedEntry]) -> Moments:
    found: Moments = {}
    for replayed in entries:
        for step in replayed.steps:
            if kind := kind_of(step):
                who = step.before.characters.get(step.event.who) or step.after.characters[step.event.who]
                theirs = found.setdefault(who.id, [])
                if kind in DEATHS and theirs and theirs[-1].kind in FALLS and theirs[-1].place == replayed.number:
                    theirs.pop()  # it was only the way to the death
                cause = step.event.cause.partition(",")[0] if type(step.event) is Died else ""
                theirs.append(Moment(kind, who, replayed.version.position, step.before, cause))
    return found


def _is_one_fight(one: State, other: State) -> bool:
    """A fight has no id, but in one fight the clock moves only with the rounds."""
    if not (one.fight and other.fight):
        return False
    return abs(other.clock - one.clock) <= ROUND * (abs(other.fight.round - one.fight.round) + 1)
