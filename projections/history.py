"""The story: every place in order, each in its latest version.

A `History` is pinned to one head. Since nothing before a head ever changes, it reads in short
pages with no transaction and still sees one consistent campaign, whoever is writing. Pinned to
an old head, it is the campaign as it was recorded then.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, nextafter
from typing import NamedTuple

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode_page
from wyrdlog.ledger.store import Store, refuse_unless_whole
from wyrdlog.projections import versions
from wyrdlog.projections.caches import page_index, states
from wyrdlog.projections.caches.snapshots import Snapshot
from wyrdlog.projections.fold import after, fold_page
from wyrdlog.projections.holds import events_of, holds_in, in_force
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position, Version

PAGE = 200
"""Page 1 holds the places that sit at entries 1 to 200. Page 0 is the empty table before them."""

PAGES_A_READ = 4
"""Few enough that their text and events stay in a processor's own cache."""

START: Position = (0,)
END: Position = (inf,)


def just_before(position: Position) -> Position:
    """Still after whatever was inserted before it."""
    return (*position[:-1], nextafter(inf, 0))


def just_after(position: Position) -> Position:
    return (*position, inf)


def past(position: Position) -> Position:
    """After the holds that follow it too."""
    return (*position, inf, inf)


def page_of(root: int) -> int:
    return (root + PAGE - 1) // PAGE


class Place(NamedTuple):
    """One line of the story. A correction's own line has no versions and changes no sheet."""

    number: int
    entry: Entry | None
    """The entry that made it, if it was read along with its page."""
    versions: list[Version]

    @property
    def position(self) -> Position:
        return self.versions[-1].position if self.versions else (self.number, inf)

    @property
    def played(self) -> str:
        return self.versions[-1].played if self.versions else "[]"


class PlayedPage(NamedTuple):
    """The standing events of one page, and the corrected versions that went into it."""

    page: int
    events: list[list[Event]]
    corrected: list[Version]
    written: list[list[Event]]
    """Each entry's events as first written."""


@dataclass(frozen=True)
class History:
    store: Store
    head: int
    supposed: Sequence[Version] = ()
    """Versions not yet written: what the story would be if a correction went through."""

    @classmethod
    def latest(cls, store: Store) -> "History":
        return cls(store, store.head().number)

    def as_recorded(self, head: int) -> "History":
        return History(self.store, head)

    def supposing(self, new: Sequence[Version]) -> "History":
        return replace(self, supposed=new)

    @cached_property
    def end(self) -> int:
        """The head, or past it where a merge is supposed to add places at the end."""
        return max([self.head, *(version.root for version in self.supposed)])

    @property
    def last_entry(self) -> int:
        """The highest number that a reader may ask for."""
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
        return (page - 1) * PAGE + 1, min(self.end, page * PAGE)

    # Places

    def place(self, number: int) -> Place:
        known = versions.of_places(self.store, [number], self.head)[number]
        return Place(number, None, known + [version for version in self.supposed if version.place == number])

    def position_of(self, number: int) -> Position:
        """Where a reader who asks for the moment of an entry is taken."""
        return self.place(number).position

    def page(self, page: int) -> list[Place]:
        """Every line of a page in story order, with all its versions."""
        first, last = self.span(page)
        entries = list(self.store.entries(first, min(last, self.head)))
        refuse_unless_whole(len(entries), first, min(last, self.head))
        return _places(entries, self._corrected(first, last))

    def _corrected(self, first: int, last: int) -> list[Version]:
        known = versions.corrected_between(self.store, first, last, self.head)
        return known + [version for version in self.supposed if first <= version.root <= last]

    def pages_about(self, topic: str, last: int | None = None) -> Iterator[int]:
        """The pages that may hold a topic, latest first."""
        page = self.last_page if last is None else last
        indexed = states.SNAPSHOTS.latest_page(self.store, self.full_pages)
        yield from range(page, indexed, -1)
        page = min(page, indexed)
        while found := page_index.pages_before(self.store, topic, page):
            yield from found
            page = found[-1] - 1

    def events_about(self, topic: str, before: Position = END) -> Iterator[list[list[Event]]]:
        """Each entry's standing events, on each page that may hold a topic. All are latest first."""
        for page in self.pages_about(topic, self.page_at(before)):
            for played in self.played(range(page, page + 1), before):
                yield played.events[::-1]

    # Folding

    def played(self, pages: range, before: Position = END) -> Iterator[PlayedPage]:
        """The standing events of each page, up to a position. This is the path that replay takes."""
        for start in tracked(pages[::PAGES_A_READ], "Replaying"):
            first = self.span(start)[0]
            last = int(min(before[0], self.span(min(pages[-1], start + PAGES_A_READ - 1))[1]))
            written = self.store.played(first, min(last, self.head))
            written += [[]] * (last - first + 1 - len(written))
            corrected = self._corrected(first, last)
            for at in range(first, last + 1, PAGE):
                here = [version for version in corrected if at <= version.root < at + PAGE]
                page = written[at - first : at - first + PAGE]
                yield PlayedPage(page_of(at), _in_history_order(page, at, here, before), here, page)

    def snapshot(self, page: int) -> Snapshot[State]:
        """The latest good snapshot of the state at or before the end of a page."""
        return states.SNAPSHOTS.latest(self.store, min(page, self.settled_pages), self.head) or Snapshot(0, 0, State())

    def state_before(self, position: Position = END) -> State:
        page = self.full_pages if position[0] > self.end else page_of(int(position[0])) - 1
        return self.fold_on(self.snapshot(page), position)

    def fold_on(self, start: Snapshot[State], before: Position) -> State:
        for played in self.played(range(start.page + 1, self.page_at(before) + 1), before):
            fold_page(start.value, played.events)
        return start.value

    def state_before_page(self, page: int) -> State:
        return self.fold_on(self.snapshot(page - 1), past((self.span(page)[0] - 1, inf)))

    def state_at(self, version: Version) -> State:
        """The one that its command is decided on, which is after any hold just before it."""
        return after(self.state_before(version.position), events_of(in_force(holds_in(version.holds), "before")))

    def state_after(self, position: Position) -> State:
        """As a place leaves it, before any `--until` that ends there puts things back."""
        return self.state_before(just_after(position))

    def state(self) -> State:
        return self.state_before(END)

    def replay(self) -> tuple[State, int]:
        """The state by a fold from nothing, and the number of events folded."""
        state, count = State(), 0
        for _, events, *_ in self.played(range(1, self.last_page + 1)):
            fold_page(state, events)
            count += sum(map(len, events))
        return state, count


def _places(entries: Iterable[Entry], corrected: list[Version]) -> list[Place]:
    places = {
        entry.number: Place(entry.number, entry, [] if entry.corrects else [Version.original(entry)])
        for entry in entries
    }
    if not corrected:
        return list(places.values())
    inserted: dict[int, Place] = {}
    for version in corrected:
        home = places if version.root == version.place else inserted
        home.setdefault(version.place, Place(version.place, None, [])).versions.append(version)
    return sorted([*places.values(), *inserted.values()], key=lambda place: place.position)


def _in_history_order(
    written: list[list[Event]], first: int, corrected: list[Version], before: Position
) -> list[list[Event]]:
    """The events as written from entry `first` on, with corrected versions put in their places."""
    played = written[:-1] if before <= (first + len(written) - 1, inf) else written[:]
    latest = {version.position: version for version in corrected}
    for position in sorted(latest, reverse=True):  # from the end, so that an insert moves nothing yet to come
        if position < before:
            version, at = latest[position], latest[position].root - first
            is_last = version.holds and before == just_after(position)
            text = version.played_within if is_last else version.played
            played[at : at + (version.root == version.place)] = decode_page([text])
    return played
