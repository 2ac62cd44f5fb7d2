"""The history: every place in order, each in its latest version.

    entries, as written    1 init   2 add Mira   3 hit Mira 5   4 heal Mira 2   5 amend 3 ...   6 insert 4 ...
    places, in order       1        2            3 (amended)    6 (inserted)    4

A `History` is pinned to one head. Nothing up to a head ever changes, so it reads a page at a time with no
transaction and still sees one consistent campaign, whoever is writing. Pinned to an old head, it is the campaign
as it was recorded then.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, nextafter
from typing import NamedTuple

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode, decode_each
from wyrdlog.ledger.store import Store, refuse_unless_whole
from wyrdlog.projections import versions
from wyrdlog.projections.caches import page_index, snapshots
from wyrdlog.projections.caches.snapshots import Snapshot
from wyrdlog.projections.fold import after, fold_each
from wyrdlog.projections.holds import events_of, holds_in, in_force
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position, Version

PAGE = 200
"""Page 1 holds the places that sit at entries 1 to 200. Page 0 is the empty table before them."""

PAGES_A_READ = 5
"""How many pages a replay reads in one query. They are decoded one at a time, to reuse the same memory."""

START: Position = (0,)
END: Position = (inf,)


def just_before(position: Position) -> Position:
    """A position before a place, but after whatever was inserted before that place."""
    return (*position[:-1], nextafter(inf, 0))


def just_after(position: Position) -> Position:
    """A position after a place's own events, but before any hold that follows them."""
    return (*position, inf)


def past(position: Position) -> Position:
    """A position after a place and all of its holds."""
    return (*position, inf, inf)


def page_of(root: int) -> int:
    """The page that holds an entry's number."""
    return (root + PAGE - 1) // PAGE


class Place(NamedTuple):
    """One slot in the history. A correction is listed as a place with no versions, which changes no sheet."""

    number: int
    entry: Entry | None
    """The entry that made it, if it was read along with its page."""
    versions: list[Version]
    """Oldest first. The last is in force."""

    @property
    def position(self) -> Position:
        return self.versions[-1].position if self.versions else (self.number, inf)

    @property
    def verb(self) -> str:
        """The tag of the command in force, or nothing for a correction."""
        return self.versions[-1].verb if self.versions else ""

    @property
    def played(self) -> str:
        """The events that are folded here, as JSON text."""
        return self.versions[-1].played if self.versions else "[]"


class PlayedPage(NamedTuple):
    """One page's events, ready to fold."""

    page: int
    events: list[list[Event]]
    """Each place's standing events, in the history's order."""
    corrected: list[Version]
    """Every version that corrections gave to places on this page."""
    written: list[list[Event]]
    """Each entry's events as first written."""


@dataclass(frozen=True)
class History:
    store: Store
    head: int
    supposed: Sequence[Version] = ()
    """Versions that are not yet written. With them, this is the history as a correction would leave it."""

    @classmethod
    def latest(cls, store: Store) -> "History":
        return cls(store, store.head().number)

    def as_recorded(self, head: int) -> "History":
        """The history as it was at an earlier head, without the corrections made since."""
        return History(self.store, head)

    def supposing(self, new: Sequence[Version]) -> "History":
        return replace(self, supposed=new)

    @cached_property
    def end(self) -> int:
        """The head, or past it where a merge is supposed to add places at the end."""
        return max([self.head, *(version.root for version in self.supposed)])

    @property
    def last_entry(self) -> int:
        """The highest entry number that a reader may ask for. The players' history overrides it."""
        return self.head

    @property
    def last_page(self) -> int:
        return page_of(self.end)

    @property
    def full_pages(self) -> int:
        return self.head // PAGE

    @property
    def settled_pages(self) -> int:
        """How many pages a cache can speak for: the full ones, short of any that holds a supposed version."""
        return min([self.full_pages, *(page_of(version.root) - 1 for version in self.supposed)])

    def page_at(self, position: Position) -> int:
        return page_of(int(min(position[0], self.end)))

    def span(self, page: int) -> tuple[int, int]:
        """The first and last entry numbers of a page."""
        return (page - 1) * PAGE + 1, min(self.end, page * PAGE)

    # Places

    def place(self, number: int) -> Place:
        known = versions.of_places(self.store, [number], self.head)[number]
        return Place(number, None, known + [version for version in self.supposed if version.place == number])

    def position_of(self, number: int) -> Position:
        """The position of an entry that a reader asks for by number. The players' history overrides it."""
        return self.place(number).position

    def page(self, page: int) -> list[Place]:
        """Every place on a page, in the history's order."""
        first, last = self.span(page)
        entries = list(self.store.entries(first, min(last, self.head)))
        refuse_unless_whole(len(entries), first, min(last, self.head))
        return _places(entries, self._corrected(first, last))

    def _corrected(self, first: int, last: int) -> list[Version]:
        """The versions that corrections gave, or are supposed to give, to the places in a range."""
        known = versions.corrected_between(self.store, first, last, self.head)
        return known + [version for version in self.supposed if first <= version.root <= last]

    def pages_about(self, topic: str | None, last: int | None = None) -> Iterator[int]:
        """The pages, up to `last`, that may hold a topic of the page index; with no topic, all. The latest is first."""
        page = self.last_page if last is None else last
        indexed = snapshots.STATES.latest_page(self.store, self.settled_pages) if topic else 0
        yield from range(page, indexed, -1)
        page = min(page, indexed)
        while topic and (found := page_index.pages_up_to(self.store, topic, page)):
            yield from found
            page = found[-1] - 1

    def places_about(self, topic: str | None, last: Position = END) -> Iterator[Place]:
        """The places of play on those pages, up to a position, whether or not they stand. The latest is first."""
        for page in self.pages_about(topic, self.page_at(last)):
            yield from (place for place in reversed(self.page(page)) if place.versions and place.position <= last)

    def events_about(self, topic: str, until: Position = END) -> Iterator[list[Event]]:
        """The standing events of each place on those pages, before a position. The latest place is first."""
        for page in self.pages_about(topic, self.page_at(until)):
            for played in self.played(range(page, page + 1), until):
                yield from reversed(played.events)

    # Folding

    def played(self, pages: range, until: Position = END) -> Iterator[PlayedPage]:
        """The standing events of each page, up to a position. It reads no commands, so it is quicker than `page`."""
        for start in tracked(pages[::PAGES_A_READ], "Replaying"):
            first = self.span(start)[0]
            last = int(min(until[0], self.span(min(pages[-1], start + PAGES_A_READ - 1))[1]))
            written = self.store.event_texts(first, min(last, self.head))
            written += ["[]"] * (last - first + 1 - len(written))  # for supposed places past the head
            corrected = self._corrected(first, last)
            for at in range(first, last + 1, PAGE):
                its_versions = [version for version in corrected if at <= version.root < at + PAGE]
                its_events = decode_each(written[at - first : at - first + PAGE])
                in_order = _in_history_order(its_events, at, its_versions, until)
                yield PlayedPage(page_of(at), in_order, its_versions, its_events)

    def positions(self, played: PlayedPage) -> list[Position]:
        """The position of each place of a whole page, in the order of its `events`."""
        first, last = self.span(played.page)
        own: list[Position] = [(number, inf) for number in range(first, last + 1)]
        inserted = {version.position for version in played.corrected if version.is_inserted}
        return sorted([*own, *inserted]) if inserted else own

    def snapshot(self, page: int) -> Snapshot[State]:
        """The latest good snapshot of the state at or before the end of a page."""
        return snapshots.STATES.latest(self.store, min(page, self.settled_pages), self.head) or Snapshot(0, 0, State())

    def state_before(self, position: Position) -> State:
        """The state just before a position, folded on from the nearest snapshot."""
        start = self.snapshot(self.full_pages if position[0] > self.end else self.page_at(position) - 1)
        return self.fold_on(start.value, range(start.page + 1, self.page_at(position) + 1), position)

    def fold_on(self, state: State, pages: range, until: Position = END) -> State:
        """Fold some pages into a state, up to a position. The state is changed in place, and returned."""
        for played in self.played(pages, until):
            fold_each(state, played.events)
        return state

    def state_before_page(self, page: int) -> State:
        start = self.snapshot(page - 1)
        return self.fold_on(start.value, range(start.page + 1, page))

    def state_at(self, version: Version) -> State:
        """The state that a version's command is decided on: after any hold that comes just before it."""
        return after(self.state_before(version.position), events_of(in_force(holds_in(version.holds), "before")))

    def state_after(self, position: Position) -> State:
        """The state as a place leaves it, before any `--until` that ends there puts sheets back."""
        return self.state_before(just_after(position))

    def state(self) -> State:
        return self.state_before(END)

    def replay(self) -> tuple[State, int]:
        """The state by a fold from nothing, with no snapshot; and the number of events folded."""
        state, count = State(), 0
        for played in self.played(range(1, self.last_page + 1)):
            fold_each(state, played.events)
            count += sum(map(len, played.events))
        return state, count


def _places(entries: Iterable[Entry], corrected: list[Version]) -> list[Place]:
    """A page's places in order, from its entries and the versions that corrections gave."""
    places = {
        entry.number: Place(entry.number, entry, [] if entry.corrects else [Version.original(entry)])
        for entry in entries
    }
    inserted: dict[int, Place] = {}
    for version in corrected:
        home = inserted if version.is_inserted else places
        home.setdefault(version.place, Place(version.place, None, [])).versions.append(version)
    return sorted([*places.values(), *inserted.values()], key=lambda place: place.position)


def _in_history_order(
    written: list[list[Event]], first: int, corrected: list[Version], until: Position
) -> list[list[Event]]:
    """The events as written from entry `first` on, with corrected versions put in their places."""
    stops_before_the_last = until <= (first + len(written) - 1, inf)
    played = written[:-1] if stops_before_the_last else written[:]
    latest = {version.position: version for version in corrected}
    for position in sorted(latest, reverse=True):  # from the end, so that an insert moves nothing yet to come
        if position < until:
            version, at = latest[position], latest[position].root - first
            text = version.played_within if until == just_after(position) else version.played
            played[at : at if version.is_inserted else at + 1] = [decode(text)]
    return played
