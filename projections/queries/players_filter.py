"""What players may know of the history. Every entry that is shown to them comes through here.

- A place is shown if they can see some event of the version in force, or saw harm or a death in an earlier version.
  A place that was ever secret is shown only for the deaths of their characters.
- A note, an `add` or an import that was struck is not shown. Nor is anything undone, but for harm and death.
- A version is listed if they could see that it differs from the one before. Its command is given only if that
  gives nothing of an NPC away.
- A hold is shown where it makes a difference that they can see. Its correction, and what it puts back on a sheet,
  are given only if they know of that correction.
- A merge is not shown, but all that it brings is judged like any other entry.
- An entry's reason, and a correction's number and author, are given only if all that it names was open to them
  before it, after it, and now.

An entry is replayed afresh for them, from the events that they see on the state that they see. So a view that shows
all it is given still shows no secret. `tests/history/twins.py` checks that.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, lru_cache, partial

from msgspec import json

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event, conceals
from wyrdlog.ledger.events.builds import CharacterImported
from wyrdlog.ledger.events.codec import decode, encode
from wyrdlog.ledger.events.core import (
    Died,
    Disputed,
    ImportFinished,
    Joined,
    Noted,
    Renamed,
    Revealed,
    RollImported,
    Upheld,
)
from wyrdlog.ledger.events.corrections import (
    Held,
    PlayedDeath,
    Redid,
    Restored,
    Reversed,
    Rewritten,
    SheetRestored,
    Undid,
    Withdrawn,
)
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.fold import after
from wyrdlog.projections.history import History, Place
from wyrdlog.projections.holds import Hold, Layout, holds_among, holds_in, in_force, text_of
from wyrdlog.projections.queries import public
from wyrdlog.projections.queries.characters import ids_in
from wyrdlog.projections.queries.deaths import Deaths, held_deaths
from wyrdlog.projections.queries.replayed_entries import RESERVED, ReplayedEntry
from wyrdlog.projections.queries.secrecy import CACHE_SIZE, PlaceVersions, Secrecy, is_secret, npcs_in
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version, place_rewritten_by

UNNAMED_AUTHOR = "the GM"
UNNAMED_FILE = "a file"
SECRET_DEATH = "kill"
"""The verb that players are shown for a secret entry that killed one of their characters."""
TURN_ORDER = ("fight", "next")
"""The verbs that store who is in a fight, seen or not. Nothing that players get may depend on whom they name."""
ARRIVALS = ("add", "summon", "import-character")
"""The verbs whose command holds a whole sheet, even where a hold has taken the newcomer out of their events."""
RETRACTABLE = (Noted, Revealed, Joined, RollImported, ImportFinished)
"""Events that vanish for players when struck, since that is how a GM hides what should not have been shown."""


def named_by(number: int, events: Iterable[Event]) -> list[int]:
    """The places that entry `number` is about, if it is a dispute or a correction."""
    return [
        event.path[-1] if isinstance(event, Rewritten) else event.place
        for event in events
        if isinstance(event, Disputed | Upheld | Restored | Withdrawn)
        or (isinstance(event, Rewritten) and event.ruled == number)
    ]


def lifted_by(entry: Entry) -> int:
    """The correction whose holds a `lift` removes."""
    return int(json.decode(entry.command).get("lifts", 0))


class PlayersFilter:
    """Reduces a history's entries to what players may see. `whole` is always an entry as the GM sees it."""

    def __init__(self, history: History) -> None:
        self.history, self.secrecy = history, Secrecy(history)
        self.knows = lru_cache(CACHE_SIZE)(self._knows)
        self._open_rolls = lru_cache(CACHE_SIZE)(self._count_open_rolls)

    # What `HistoryView` asks for

    def replayed(self, whole: ReplayedEntry) -> ReplayedEntry | None:
        """An entry as players see it, or None if they see nothing of it."""
        entry = whole.entry
        if not whole.versions:
            return self._correction(whole) if self.knows(entry.number) else None
        if is_secret(whole.versions):
            return self._secret_death(whole)
        latest = self._version(whole.version, whole.opening) or self._overturned(whole.versions)
        if latest is None:
            return None
        *earlier, latest = public.without_repeats([*filter(None, map(self._version, whole.versions[:-1])), latest])
        if whole.version.holds:
            latest = latest._replace(holds=text_of([*holds_in(latest.holds), *self._holds_beside(whole)]))
        events = decode(latest.played)
        signed = _signature(entry)._replace(verb=latest.verb)
        was_corrected = len(whole.versions) > 1 or entry.corrects
        if (entry.why or was_corrected) and not self.knows(entry.number):
            signed = signed._replace(why="", author=UNNAMED_AUTHOR if was_corrected else entry.author)
        named = page_index.characters_in([*decode(latest.events), *events])
        return ReplayedEntry.of(signed, [*earlier, latest], public.state_going_in(whole, named, events), events)

    def play(self, place: Place, events: list[Event], before: State) -> list[Event]:
        """The standing events that players see at a place, with those of holds within it. Cheaper than `replayed`."""
        if not events:
            return []
        version = place.versions[-1]
        is_plain = len(place.versions) == 1 and not version.holds
        if conceals(events) if is_plain else is_secret(place.versions):
            return public.deaths_among(events, npcs_in(before, events))
        events = public.recorded(version) if version.holds else events
        seen = self._events(version, events, npcs_in(before, events), before)
        return seen if version.stands else seen[Layout.of(seen).within]

    def cause_of(self, death: PlayedDeath) -> str:
        return public.UNTOLD_CAUSE if is_secret(self.history.place(death.place).versions) else death.cause

    def signature(self, number: int) -> Entry | None:
        """Who wrote an entry, when and why; or None if players do not know of it."""
        return _signature(self.history.store.entry(number)) if self.knows(number) else None

    def shows(self, place: int) -> bool:
        return self._is_shown(self.secrecy.versions_at(place))

    def last_entry(self) -> int:
        """The highest number of any entry that players see."""
        last, count = self.history.head, 1  # it is nearly always the head
        while last > 0:
            for number, past in self.secrecy.versions_of(range(last, max(0, last - count), -1)).items():
                if self._is_shown(past) if past.versions else self.knows(number):
                    return number
            last, count = last - count, min(16 * count, CACHE_SIZE)
        return 0

    # Places

    def _is_shown(self, past: PlaceVersions) -> bool:
        if past.is_secret:
            return any(map(self._deaths_in, past.versions))
        return self._is_open(past, self.history.head + 1) or bool(self._overturned(past.versions))

    def _overturned(self, known: list[Version]) -> Version | None:
        """For a place that players no longer see, the last harm or death that they saw there, marked as struck."""
        for version in reversed(known[:-1]):
            if seen := self._version(version._replace(standing="undone", holds="", reason="")):
                number = known[-1].entry
                return seen._replace(standing="struck", entry=number, written_by=number, ruled=number)
        return None

    def _secret_death(self, whole: ReplayedEntry) -> ReplayedEntry | None:
        """What players see of a secret place: that it killed their character, and whether that was overturned."""
        place, earlier = whole.number, (death for version in whole.versions for death in self._deaths_in(version))
        kept = {death.who: death for death in earlier if self._held_deaths.get((death.who, place))}
        seen = public.deaths_among(whole.events, npcs_in(whole.opening, whole.events))
        deaths = [*self._played(seen, place), *kept.values()]
        ever = deaths or next(filter(None, map(self._deaths_in, reversed(whole.versions))), [])
        if not ever:
            return None
        signed = _signature(whole.entry)._replace(verb=SECRET_DEATH, why="", author=UNNAMED_AUTHOR, corrects=False)
        version = Version.original(signed._replace(events=encode(ever)))._replace(
            path=whole.version.path, entry=whole.version.root, standing="stands" if deaths else "struck"
        )
        state = public.state_of(whole.opening)
        return ReplayedEntry.of(signed, [version], state, [death for death in deaths if death.who in state.characters])

    def _deaths_in(self, version: Version) -> list[Event]:
        if Died not in map(type, events := public.recorded(version)):
            return []
        return self._played(public.deaths_among(events, self.secrecy.npcs(events, version.entry)), version.place)

    def _played(self, deaths: list[Event], place: int) -> list[Event]:
        """The deaths that no hold reverses. The table never had the others."""
        return [death for death in deaths if self._held_deaths.get((death.who, place), True)]

    @cached_property
    def _held_deaths(self) -> Deaths:
        return held_deaths(self.history)

    def _was_seen(self, version: Version, id: str) -> bool:
        """Whether any place before this version showed an NPC to the players."""
        for place, events in self.secrecy.places_before(version, id):
            seen = self._events(place.versions[-1], events, self.secrecy.npcs(events, version.entry))
            if id in page_index.characters_in(seen) and not is_secret(place.versions):
                return True
        return False

    # Versions

    def _version(self, version: Version, before: State | None = None) -> Version | None:
        """A version as players see it, or None.

        The version in force is judged by the state `before` it, and an earlier one by who has been an NPC since.
        """
        events = public.recorded(version)
        npcs = npcs_in(before, events) if before and version.stands else self.secrecy.npcs(events, version.entry)
        if before and version.holds:
            npcs |= npcs_in(before, public.held_within(version))
        seen = self._events(version, events, npcs, before)
        if not seen:
            return None
        named, end = ids_in(version.command), Layout.of(seen).own.stop
        tells_of_an_npc = (
            not end  # players see only the events of a hold
            or version.verb in TURN_ORDER
            or self.secrecy.names_an_npc(version, npcs, before)
            or (version.verb in ARRIVALS and not any(type(event) in (Joined, CharacterImported) for event in seen))
            # The command has a newcomer's sheet, and the terms of a sum that is veiled.
            or any(
                type(event) is Joined if event.who in npcs else event.veiled() != event
                for event in public.without_secrets(events)
            )
        )
        was_replaced = not before and any(type(event) in RETRACTABLE for event in events)
        # A rule that refuses a command quotes the sheet, or the name, that is in its way.
        may_quote_an_npc = version.reason and (
            tells_of_an_npc
            or any(type(event) in (Joined, Renamed) for event in events)
            or any(self.secrecy.is_npc(id, version.entry) for id in named)
        )
        return version._replace(
            events=encode(seen[:end]),
            holds=encode(map(self._of_a_hold, seen[end:])) if seen[end:] else "",
            command="" if tells_of_an_npc or was_replaced else _without_plus(version.command),
            reason="" if may_quote_an_npc else version.reason,
        )

    def _events(
        self, version: Version, events: list[Event], npcs: Collection[str], before: State | None = None
    ) -> list[Event]:
        """Those of a version's events that players see, in the form that they see them."""
        first = events[0] if events else None
        if version.is_out and any(type(event) in RETRACTABLE for event in events):
            return []
        if version.verb == "effect" and public.cures_only_secrets(events):
            return []
        if isinstance(first, ImportFinished):
            rolls = self._open_rolls(version.place, first.rolls)
            return [ImportFinished(origin=UNNAMED_FILE, rolls=rolls)] if rolls else []
        if isinstance(first, Disputed | Upheld) and not self._was_open_to_dispute(first.place, version.place):
            return []
        for repeating in [event for event in events if event.repeats and event.who not in npcs]:
            if self.secrecy.repeats_a_secret(version, repeating):
                events = [event for event in events if (event.who, type(event)) != (repeating.who, repeating.repeats)]
        names_an_npc = version.verb not in TURN_ORDER and self.secrecy.names_an_npc(version, npcs, before)
        is_time = bool(npcs) and (public.passes_time(events) or self._holds_what_time_did(version))
        seen = public.events_among(events, npcs, is_time, names_an_npc, partial(self._was_seen, version))
        return [] if version.standing == "undone" and not any(map(public.is_harm_or_death, seen)) else seen

    def _count_open_rolls(self, closing: int, rolls: int) -> int:
        """How many of an import's rolls are open to players, given the entry that closes it."""
        return len(self._open(range(closing - rolls, closing)))

    def _open(self, places: Iterable[int]) -> dict[int, PlaceVersions]:
        """Those of these places that are open to players now, with their versions."""
        found = self.secrecy.versions_of(places).items()
        return {place: past for place, past in found if self._is_open(past, self.history.head + 1)}

    # Holds

    def _holds_what_time_did(self, version: Version) -> bool:
        """Whether a hold here keeps events of passing time. The command that made them may since have been replaced."""
        marks = [hold.mark for hold in in_force(holds_in(version.holds), "within")]
        held = (then for mark in marks for then in self.secrecy.versions_at(version.place).around(mark.correction))
        return any(public.passes_time(decode(then.events)) for then in held)

    def _of_a_hold(self, event: Event) -> Event:
        """A hold's event without a hidden correction's number, the roster's order, or what the graveyard tells."""
        if type(event) is Held:
            return event.but(correction=event.correction * self.knows(event.correction), parts=())
        if type(event) is SheetRestored:
            return event.but(ahead_of="", played_deaths=(), reversed_deaths=())
        return event

    def _holds_beside(self, whole: ReplayedEntry) -> Iterator[Hold]:
        """The visible holds before and after a place. What one puts back is left out if its correction is hidden."""
        for when, now in (("before", whole.before), ("after", whole.closing)):
            for mark, events in in_force(holds_in(whole.version.holds), when):
                was, now = now, after(now, events)
                if public.facts_of(was, mark.who) != public.facts_of(now, mark.who):
                    who = now.characters.get(mark.who)
                    is_told = self.knows(mark.correction) and not (who and who.npc)
                    told = [public.restoring(event, was, now) for event in events if is_told]
                    yield from holds_among([self._of_a_hold(event) for event in (mark, *told)])

    # Entries

    def _knows(self, number: int) -> bool:
        """Whether an entry, and all that it names, has been open to players from the moment that it was written."""
        entry = self.history.store.entry(number)
        if entry.verb == RESERVED:
            return self.knows(self.history.place(number).versions[0].entry)
        if entry.verb == "lift":
            return bool(lifted_by(entry)) and self.knows(lifted_by(entry))
        events = decode(entry.events)
        first = events[0] if events else None
        if isinstance(first, Undid | Redid):
            return self.knows(first.entry)
        if isinstance(first, ImportFinished) and self._open_rolls(number, first.rolls) < first.rolls:
            return False
        named = named_by(number, events) if entry.corrects else [number]
        reversed = [event.entry for event in events if isinstance(event, Reversed)]
        return bool(named or reversed) and all(map(self.knows, reversed)) and self._were_open(named, number)

    def _were_open(self, places: Iterable[int], number: int) -> bool:
        return all(self._is_open(past, number) for past in self.secrecy.versions_of(places).values())

    def _is_open(self, past: PlaceVersions, number: int) -> bool:
        """Whether a place was open just before entry `number`, just after it, and now."""
        if not past.versions or past.is_secret:
            return False
        return all(self._was_visible(version, number) for version in {*past.around(number), past.versions[-1]})

    def _was_open_to_dispute(self, place: int, number: int) -> bool:
        """Whether players see a dispute. They still do after any ruling, unless it may quote what is now hidden."""
        past = self.secrecy.versions_at(place)
        then = past.around(number)
        if any(type(event) in RETRACTABLE for version in then for event in decode(version.events)):
            return self._is_open(past, number)
        return bool(then) and not past.is_secret and all(self._was_visible(version, number) for version in then)

    def _was_visible(self, version: Version, since: int) -> bool:
        events = public.recorded(version)
        return bool(self._events(version, events, self.secrecy.npcs(events, since)))

    def _correction(self, whole: ReplayedEntry) -> ReplayedEntry:
        """A correction as players see it: which open places it visibly changed, and none of their contents."""
        events = decode(whole.entry.events)
        changed = self._open(filter(None, map(place_rewritten_by, events)))
        shown = {place for place, past in changed.items() if self._was_changed(past, whole.number)}
        anchors = self._open(event.path[-2] for event in events if isinstance(event, Rewritten) and len(event.path) > 1)
        seen: list[Event] = []
        for event in events:
            if isinstance(event, Undid):
                seen.append(Undid(entry=event.entry, next_undo=0))
            elif isinstance(event, Redid):
                seen.append(Redid(entry=event.entry, next_redo=0))
            elif isinstance(event, Rewritten) and event.path[-1] in shown:
                path = (*(anchors.keys() & event.path[-2:-1]), event.path[-1])
                seen.append(event.but(path=path, command="", events="[]", reason=""))
            elif isinstance(event, Reversed) or place_rewritten_by(event) in shown:
                seen.append(event)
        command = whole.entry.command if whole.entry.verb == "lift" else ""
        signed = _signature(whole.entry)._replace(events=encode(seen), command=command)
        return ReplayedEntry(signed, [], public.state_of(whole.before), [])

    def _was_changed(self, past: PlaceVersions, number: int) -> bool:
        """Whether correction `number` changed a place in a way that players can see."""
        *was, now = map(self._version, past.around(number))
        return now is not None and not any(earlier and public.look_the_same(earlier, now) for earlier in was)


def _without_plus(command: str) -> str:
    """A stored command without its `--plus`, which may ask for a secret effect. The events name the open ones."""

    def without(fields: object) -> object:
        if not isinstance(fields, dict):
            return fields
        return {name: without(value) for name, value in fields.items() if (name, type(value)) != ("plus", list)}

    return json.encode(without(json.decode(command))).decode() if '"plus"' in command else command


def _signature(entry: Entry) -> Entry:
    """An entry without its contents."""
    return entry._replace(events="[]", command="", key="", hash=b"")
