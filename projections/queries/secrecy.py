"""What the history says is hidden: which places were ever secret, and who has been an NPC."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from math import inf
from operator import attrgetter
from typing import NamedTuple

from wyrdlog.ledger.events import Event, conceals
from wyrdlog.ledger.events.codec import decode, decode_each
from wyrdlog.ledger.events.core import Joined
from wyrdlog.ledger.events.corrections import SheetRestored
from wyrdlog.projections import versions
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import History, Place
from wyrdlog.projections.queries.characters import ids_in, place_of
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version

CACHE_SIZE = 256


def is_secret(known: Sequence[Version]) -> bool:
    """Whether any version of a place was played in secret."""
    texts = [text for version in known for text in (version.events, version.holds) if text]
    return any(map(conceals, decode_each(texts)))


class PlaceVersions(NamedTuple):
    """Every version of one place, oldest first."""

    versions: list[Version]
    is_secret: bool

    def around(self, number: int) -> list[Version]:
        """The version in force just before an entry, and any that the entry gave."""
        at = bisect_left(self.versions, number, key=attrgetter("entry"))
        return [version for version in self.versions[max(0, at - 1) : at + 1] if version.entry <= number]


class Secrecy:
    def __init__(self, history: History) -> None:
        self.history = history
        self._npc_until = lru_cache(CACHE_SIZE)(self._read_npc_until)
        self._page = lru_cache(2)(history.page)
        self._corrected: dict[int, PlaceVersions] = {}
        """The places with several versions. Each correction to one asks for them all, so they are read only once."""

    def versions_of(self, places: Iterable[int]) -> dict[int, PlaceVersions]:
        places = list(places)
        unread = versions.of_places(self.history.store, set(places) - self._corrected.keys(), self.history.head)
        read = {place: PlaceVersions(known, is_secret(known)) for place, known in unread.items()}
        self._corrected.update((place, past) for place, past in read.items() if len(past.versions) > 1)
        return {place: read.get(place) or self._corrected[place] for place in places}

    def versions_at(self, place: int) -> PlaceVersions:
        return self.versions_of([place])[place]

    def is_npc(self, id: str, since: int | None = None) -> bool:
        """Whether a character is an NPC now, or has been at any time since an entry: `add` can be amended either way.

        Someone whose `add` was taken back or replaced counts as an NPC: a forgotten `--npc` is the likeliest reason.
        """
        return self._npc_until(place_of(id)).get(id, 0) > (self.history.head if since is None else since)

    def npcs(self, events: Sequence[Event], since: int) -> set[str]:
        """The ids that these events concern, but for anyone known to have been a player character since an entry."""
        joined = {event.who for event in events if type(event) is Joined and event.npc}
        others = page_index.characters_in(events) - joined
        return joined | {id for id in others if self._npc_until(place_of(id)).get(id, inf) > since}

    def names_an_npc(self, version: Version, npcs: Collection[str], before: State | None) -> bool:
        """Whether a version's command names an NPC. It is judged by the state `before` it, if that is given."""

        def is_npc(id: str) -> bool:
            if not before:
                return self.is_npc(id, version.entry)
            return who.npc if (who := before.characters.get(id)) else self.is_npc(id)

        return any(id in npcs or is_npc(id) for id in ids_in(version.command))

    def _read_npc_until(self, place: int) -> dict[str, float]:
        """For each id that any version of a place adds, the entry at which it last stopped being an NPC, or 0."""
        known = self.history.place(place).versions
        until: dict[str, float] = {}
        added: list[Joined] = []
        for version, events in zip(known, decode_each([version.events for version in known]), strict=True):
            added = [event for event in events if type(event) is Joined]
            until |= {new.who: inf if new.npc else min(until.get(new.who, 0), version.entry) for new in added}
        still_added = {new.who for new in added if not known[-1].is_out}
        return {id: entry if id in still_added else inf for id, entry in until.items()}

    def places_before(self, version: Version, id: str) -> Iterator[tuple[Place, list[Event]]]:
        """The earlier places that concern a character, the latest first, with their standing events."""
        position = version.position
        for page in self.history.pages_about(page_index.character(id), self.history.page_at(position)):
            for place in reversed(self._page(page)):
                if f'"{id}"' in place.played and place.position < position:
                    yield place, decode(place.played)

    def repeats_a_secret(self, version: Version, event: Event) -> bool:
        """Whether an event repeats one that was secret, following the repetitions back to the first."""
        for place, events in self.places_before(version, event.who):
            theirs = {type(earlier) for earlier in events if earlier.who == event.who}
            if event.repeats in theirs:
                if is_secret(place.versions):
                    return True
                if type(event) not in theirs:
                    break
        return False


def npcs_in(before: State, events: Sequence[Event]) -> set[str]:
    """The ids that these events concern, but for those known to be player characters."""
    joined = {event.who: event for event in events if type(event) is Joined}
    concerned = {id: joined.get(id) or before.characters.get(id) for id in page_index.characters_in(events)}
    npcs = {id for id, who in concerned.items() if who is None or who.npc}
    for event in events:
        if type(event) is SheetRestored and event.sheet:
            if event.sheet["npc"]:
                npcs.add(event.who)
            elif concerned[event.who] is None:
                npcs.discard(event.who)
    return npcs
