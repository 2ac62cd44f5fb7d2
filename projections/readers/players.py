"""What players may know. Nothing else decides it, and every view for them is built from what this gives.

    a place     is shown if no version of it is secret, and they can see some event of the one in force
    a version   is listed if they could see some event of it; its command, only if it gives nothing of an NPC away
    a hold      is shown as far as they can see its events, and names its correction only if they know of that
    an entry    has a reason, and a correction a number and an author too, only if all that it names was open to
                them before it, after it, and now

Their passage is played afresh, from their own events on their own state. So a view that tells all it is
given still tells no secret.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from msgspec import json

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Concealable, Event, Harmed
from wyrdlog.ledger.events.codec import decode, decode_page, encode
from wyrdlog.ledger.events.core import (
    CountsPassed,
    Died,
    Disputed,
    Glimpsed,
    ImportFinished,
    Joined,
    Renamed,
    Rolled,
    RollImported,
    TimePassed,
    Upheld,
)
from wyrdlog.ledger.events.history import Held, Redid, Restored, Reversed, Rewritten, SheetRestored, Undid, Withdrawn
from wyrdlog.projections import versions
from wyrdlog.projections.caches import topics
from wyrdlog.projections.character import Character, is_player_character
from wyrdlog.projections.holds import Layout, events_of, holds_among, holds_in, in_force, text_of
from wyrdlog.projections.readers.joining import ids_in, joinings, place_of
from wyrdlog.projections.readers.passages import PLACEHOLDER, Passage
from wyrdlog.projections.roster import Roster
from wyrdlog.projections.state import State
from wyrdlog.projections.story import Place, Story
from wyrdlog.projections.versions import Version

ANSWERS_KEPT = 256
UNNAMED_AUTHOR = "the GM"
UNNAMED_FILE = "a file"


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


def public_state(state: State, seen: Iterable[str] = ()) -> State:
    """The player characters, and no more than the name of any NPC who is `seen`."""
    state.characters.share()
    npcs = [Character(id=who.id, name=who.name, game="", npc=True) for who in state.characters.among(seen) if who.npc]
    return replace(state, characters=Roster([*state.characters.having(is_player_character), *npcs]))


def public_events(events: Sequence[Event], npcs: Collection[str]) -> list[Event]:
    """These events as players know them. Dice alone are nothing to see."""
    is_open_roll = bool(npcs) and any(isinstance(event, Concealable) for event in events)
    # Harm that comes with time comes from the sheet, such as from a disease.
    is_time = bool(npcs) and any(type(event) in (TimePassed, CountsPassed) for event in events)

    def public(event: Event) -> Event | None:
        if event.who not in npcs:
            return event.veiled()
        if isinstance(event, Concealable | Held) or (isinstance(event, Rolled) and is_open_roll):
            return event
        if isinstance(event, Harmed) and not is_time:
            return Glimpsed(who=event.who, what="hit", source=event.source, by=event.by)
        return Glimpsed(who=event.who, what="died") if isinstance(event, Died) else None

    seen = [known for event in events if (known := public(event))]
    if not any(type(event) not in (Rolled, Held) for event in seen):
        return []
    shown = {event.who for event in seen if type(event) is not Held} if npcs else set()
    return [event for event in seen if type(event) is not Held or event.who in shown or event.who not in npcs]


class PlayersFilter:
    def __init__(self, story: Story) -> None:
        self.story = story
        self._joinings = lru_cache(ANSWERS_KEPT)(partial(joinings, story))
        self.knows = lru_cache(ANSWERS_KEPT)(self._knows)
        self._open_rolls = lru_cache(ANSWERS_KEPT)(self._count_open_rolls)

    # What the journal passes on

    def passage(self, whole: Passage) -> Passage | None:
        entry = whole.entry
        if not whole.versions:
            return self._correction(whole) if self.knows(entry.number) else None
        if _is_secret(whole.versions):
            return None
        latest = self._version(whole.version, whole.opening)
        if latest is None:
            return None
        earlier = [seen for version in whole.versions[:-1] if (seen := self._version(version))]
        holds = holds_in(latest.holds)
        for when, state in (("before", whole.before), ("after", whole.closing)):
            hold = events_of(in_force(holds_in(whole.version.holds), when))
            holds += holds_among(self._holds(public_events(hold, _npcs_in(state, hold))))
        latest = latest._replace(holds=text_of(holds))
        events = decode(latest.played)
        signed = _signature(entry)._replace(verb=latest.verb)
        was_corrected = len(whole.versions) > 1
        if (entry.why or was_corrected) and not self.knows(entry.number):
            signed = signed._replace(why="", author=UNNAMED_AUTHOR if was_corrected else entry.author)
        named = topics.characters_in([*decode(latest.events), *events])
        return Passage.of(signed, [*earlier, latest], _state_going_in(whole, named), events)

    def play(self, place: Place, events: list[Event], before: State) -> list[Event]:
        """A place's standing events, for readers that need no passage."""
        if not events:
            return []
        if _is_secret(place.versions) if len(place.versions) > 1 else _conceals(events):
            events = [event for event in events if type(event) is SheetRestored]  # they settle earlier deaths
        return self._holds(self._events(place.versions[-1], events, _npcs_in(before, events)))

    def signature(self, number: int) -> Entry | None:
        return _signature(self.story.store.entry(number)) if self.knows(number) else None

    def is_npc(self, id: str, since: int | None = None) -> bool:
        """Now; or at any time since an entry was written, as `add` may be amended either way."""
        found = False
        for entry, added in reversed(self._joinings(place_of(id)).items()):
            if id in added:
                if added[id].npc:
                    return True
                found = True
            if found and (since is None or entry <= since):
                break
        return False

    # Versions

    def _version(self, version: Version, before: State | None = None) -> Version | None:
        """The one in force is judged by the state `before` it, and an earlier one by who has been an NPC since."""
        events = [*decode(version.events), *_within(version)]
        npcs = _npcs_in(before, events) if before and version.stands else self._npcs(events, version.entry)
        if before and version.holds:
            npcs |= _npcs_in(before, _within(version))
        seen = self._holds(self._events(version, events, npcs))
        if not seen:
            return None
        named = ids_in(version.command)
        unseen = named - {event.by for event in seen if isinstance(event, Harmed)}
        since = None if before else version.entry
        is_veiled = any(event.veiled() != event for event in events)  # the command would give the sum away
        tells_of_an_npc = npcs or is_veiled or any(self.is_npc(id, since) for id in unseen)
        # A rule that refuses a command quotes the sheet, or the name, that is in its way.
        may_quote_an_npc = version.reason and (
            tells_of_an_npc
            or any(type(event) in (Joined, Renamed) for event in events)
            or any(self.is_npc(id, version.entry) for id in named)
        )
        end = Layout.of(seen).own.stop
        return version._replace(
            events=encode(seen[:end]),
            holds=encode(seen[end:]) if seen[end:] else "",
            command="" if tells_of_an_npc else version.command,
            reason="" if may_quote_an_npc else version.reason,
        )

    def _events(self, version: Version, events: list[Event], npcs: Collection[str]) -> list[Event]:
        first = events[0] if events else None
        if version.is_out and isinstance(first, RollImported | ImportFinished):
            return []  # taking an import back is the way to hide text that should not have come in
        if isinstance(first, ImportFinished):
            rolls = self._open_rolls(version.place, first.rolls)
            return [ImportFinished(origin=UNNAMED_FILE, rolls=rolls)] if rolls else []
        if isinstance(first, Disputed | Upheld) and not self._were_open([first.place], version.place):
            return []
        return public_events(events, npcs)

    def _holds(self, events: list[Event]) -> list[Event]:
        """These events, without what a hold says of hidden corrections, secret deaths and the roster."""

        def known(event: Event) -> Event:
            if isinstance(event, SheetRestored):
                event = event.but(
                    ahead_of="",
                    reversed_deaths=tuple(place for place in event.reversed_deaths if not self._hides(place)),
                    played_deaths=tuple(death for death in event.played_deaths if not self._hides(death.place)),
                )
            if isinstance(event, Held) and not self.knows(event.correction):
                return event.but(correction=0)
            return event

        return [known(event) if type(event) in (Held, SheetRestored) else event for event in events]

    def _hides(self, place: int) -> bool:
        return _is_secret(self.story.place(place).versions)

    def _npcs(self, events: Sequence[Event], since: int) -> set[str]:
        joined = {event.who for event in events if type(event) is Joined and event.npc}
        return joined | {id for id in {event.who for event in events} - joined if id and self.is_npc(id, since)}

    def _count_open_rolls(self, closing: int, rolls: int) -> int:
        return len(self._shown(range(closing - rolls, closing)))

    def _shown(self, places: Iterable[int]) -> set[int]:
        found = versions.of_places(self.story.store, places, self.story.head)
        return {place for place, known in found.items() if self._is_open(known, self.story.head + 1)}

    # Entries

    def _knows(self, number: int) -> bool:
        """Whether an entry, and all that it names, has been open to them from the moment that it was written."""
        entry = self.story.store.entry(number)
        if entry.verb == PLACEHOLDER:
            return self.knows(self.story.place(number).versions[0].entry)
        if entry.verb == "lift":
            return bool(lifted_by(entry)) and self.knows(lifted_by(entry))
        events = decode(entry.events)
        first = events[0] if events else None
        if isinstance(first, Undid | Redid):
            return self.knows(first.entry)
        if not all(self.knows(event.entry) for event in events if isinstance(event, Reversed)):
            return False
        if isinstance(first, ImportFinished) and self._open_rolls(number, first.rolls) < first.rolls:
            return False
        return self._were_open(named_by(number, events) if entry.corrects else [number], number)

    def _were_open(self, places: Iterable[int], number: int) -> bool:
        found = versions.of_places(self.story.store, places, self.story.head)
        return all(self._is_open(known, number) for known in found.values())

    def _is_open(self, known: list[Version], number: int) -> bool:
        """Whether a place was open just before entry `number`, just after it, and now."""
        if not known or _is_secret(known):
            return False
        before = [version for version in known if version.entry < number][-1:]
        for version in {*before, *(version for version in known if version.entry == number), known[-1]}:
            events = [*decode(version.events), *_within(version)]
            if not self._events(version, events, self._npcs(events, number)):
                return False
        return True

    def _correction(self, whole: Passage) -> Passage:
        """Which of their places it changed, and none of the contents."""
        events = decode(whole.entry.events)
        shown = self._shown(place for event in events if (place := _changed_by(event)))
        anchors = self._shown(
            event.path[-2] for event in events if isinstance(event, Rewritten) and len(event.path) > 1
        )
        told: list[Event] = []
        for event in events:
            if isinstance(event, Undid):
                told.append(Undid(entry=event.entry, next_undo=0))
            elif isinstance(event, Redid):
                told.append(Redid(entry=event.entry, next_redo=0))
            elif isinstance(event, Rewritten) and event.path[-1] in shown:
                path = (*anchors.intersection(event.path[-2:-1]), event.path[-1])
                told.append(event.but(path=path, command="", events="[]", reason=""))
            elif isinstance(event, Reversed) or _changed_by(event) in shown:
                told.append(event)
        command = whole.entry.command if whole.entry.verb == "lift" else ""
        return Passage(
            _signature(whole.entry)._replace(events=encode(told), command=command), [], public_state(whole.before), []
        )


def _state_going_in(whole: Passage, named: Collection[str]) -> State:
    """Theirs before a place, allowing for what its holds do out of their sight."""
    state = public_state(whole.before, named)
    if whole.version.holds:  # which may make an NPC theirs again
        for who in whole.opening.characters.among(named):
            if not who.npc and who.id in state.characters and state.characters[who.id].npc:
                state.characters.put(who.id, who)
    if whole.version.holds:  # which may bring an NPC back into play
        for who in public_state(whole.after, named).characters.among(named):
            if who.npc and who.id not in state.characters:
                state.characters.put(who.id, who)
    return state


def _within(version: Version) -> list[Event]:
    return events_of(in_force(holds_in(version.holds), "within"))


def _changed_by(event: Event) -> int:
    if isinstance(event, Rewritten):
        return event.path[-1]
    return event.place if isinstance(event, Restored | Withdrawn) else 0


def _signature(entry: Entry) -> Entry:
    return entry._replace(events="[]", command="", key="", hash=b"")


def _conceals(events: Iterable[Event]) -> bool:
    return any(isinstance(event, Concealable) and event.secret for event in events)


def _is_secret(known: Sequence[Version]) -> bool:
    return any(map(_conceals, decode_page([version.events for version in known])))


def _npcs_in(before: State, events: Sequence[Event]) -> set[str]:
    """Those whom these events concern and who are not known to be player characters."""
    joined = {event.who: event for event in events if type(event) is Joined}
    concerned = {event.who: joined.get(event.who) or before.characters.get(event.who) for event in events}
    npcs = {id for id, who in concerned.items() if id and (who is None or who.npc)}
    for event in events:
        if type(event) is SheetRestored and event.sheet:
            if event.sheet["npc"]:
                npcs.add(event.who)
            elif concerned[event.who] is None:
                npcs.discard(event.who)
    return npcs
