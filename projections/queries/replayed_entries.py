"""Replayed entries: chosen places of the history, with the state before and after each of their events."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from wyrdlog.ledger.entry import REACT, Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode_each
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.fold import after_event, fold, fold_each
from wyrdlog.projections.history import END, START, History, Place, page_of
from wyrdlog.projections.holds import Layout
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position, Version

RESERVED = "insert-line"
"""The verb of an entry that only lends its number to a line of an inserted script."""

PlaceFilter = Callable[[Place, list[Event]], bool]
"""Given a place and its standing events, whether to replay it."""


class FoldStep(NamedTuple):
    """One event, and the state on each side of it."""

    event: Event
    before: State
    after: State


def fold_steps(state: State, events: Iterable[Event]) -> list[FoldStep]:
    return [FoldStep(event, state, state := after_event(state, event)) for event in events]


class ReplayedEntry(NamedTuple):
    """A place with all that is needed to describe it. A correction has no versions and no steps."""

    entry: Entry
    """The entry that made the place."""
    versions: list[Version]
    before: State
    steps: list[FoldStep]
    """One for each event that is folded at the place, its holds' included."""

    @classmethod
    def of(cls, entry: Entry, versions: list[Version], before: State, events: Iterable[Event]) -> "ReplayedEntry":
        """Fold a place's events on the state before it, which is left as it was."""
        return cls(entry, versions, before, fold_steps(before, events))

    @property
    def number(self) -> int:
        return self.entry.number

    @property
    def version(self) -> Version:
        return self.versions[-1]

    @property
    def after(self) -> State:
        return self.steps[-1].after if self.steps else self.before

    @property
    def events(self) -> list[Event]:
        return [step.event for step in self.steps]

    @property
    def own_steps(self) -> list[FoldStep]:
        """The steps without those of holds."""
        return self.steps[Layout.of(self.events).own]

    @property
    def opening(self) -> State:
        """The state that the command was decided on, which is after any hold just before it."""
        start = Layout.of(self.events).own.start
        return self.steps[start - 1].after if start else self.before

    @property
    def closing(self) -> State:
        """The state that the place leaves, before any hold that comes after it."""
        end = Layout.of(self.events).after.start
        return self.steps[end - 1].after if end else self.before


def _is_reserved(place: Place) -> bool:
    """Whether a row is told only by the place that it made: a line of an inserted script, or a reaction."""
    return not place.versions and place.entry is not None and place.entry.verb in (RESERVED, REACT)


def with_events(places: Sequence[Place]) -> list[tuple[Place, list[Event]]]:
    """Each place with the events that are folded there."""
    return list(zip(places, decode_each([place.played for place in places]), strict=True))


def everything(place: Place, events: list[Event]) -> bool:
    return True


class PageReader:
    """Replays pages in any order. It folds on from the last page that it read, unless a snapshot is nearer."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._page = 0
        self._state = State()
        self._unfolded: list[list[Event]] = []
        """The events that remain on that page. A correction that stopped at an owed die cannot be folded past it."""

    def read(self, page: int, wanted: PlaceFilter = everything) -> list[ReplayedEntry]:
        """The wanted entries of a page, in the history's order."""
        played = with_events(self.history.page(page))
        chosen = [wanted(place, events) and not _is_reserved(place) for place, events in played]
        if not any(chosen):
            return []
        state, replayed_entries, is_shared = self._state_at_end_of(page - 1), [], True
        end = len(chosen) - chosen[::-1].index(True)
        for (place, events), is_chosen in zip(played[:end], chosen, strict=False):
            if is_chosen:
                replayed_entries.append(ReplayedEntry.of(self._entry_of(place), place.versions, state, events))
                state = replayed_entries[-1].after
            else:
                fold(state := state.fork() if is_shared else state, events)
            is_shared = is_chosen  # each fork has every sheet that changes copied again
        self._page, self._state, self._unfolded = page, state.fork(), [events for _, events in played[end:]]
        return replayed_entries

    def _entry_of(self, place: Place) -> Entry:
        """The entry that made a place. An insert that is only supposed has none yet, so the head is used for it."""
        history = self.history
        return place.entry or history.store.entry(min(place.number, history.head))._replace(number=place.number)

    def _state_at_end_of(self, page: int) -> State:
        if self._page != page:
            snapshot = self.history.snapshot(page)
            if not snapshot.page < self._page < page:
                self._page, self._state, self._unfolded = snapshot.page, snapshot.value, []
        fold_each(self._state, self._unfolded)
        return self.history.fold_on(self._state, range(self._page + 1, page + 1))

    def places(self, chosen: Sequence[Version]) -> Iterator[ReplayedEntry]:
        """The entries at these versions' places, in the history's order."""
        numbers = {version.place for version in chosen}
        for page in sorted({page_of(version.root) for version in chosen}):
            yield from self.read(page, lambda place, _: place.number in numbers and bool(place.versions))

    def pages(self, topic: str | None, first: Position = START, last: Position = END) -> Iterable[int]:
        """The pages between two positions that may hold a topic of the page index, the latest first."""
        pages = self.history.pages_about(topic, self.history.page_at(last))
        return takewhile(lambda page: page >= page_of(int(first[0])), pages)

    def backwards(
        self, topic: str | None = None, wanted: PlaceFilter = everything, first: Position = START, last: Position = END
    ) -> Iterator[ReplayedEntry]:
        """The wanted entries between two positions, the latest first. A topic saves reading every page."""
        return latest_first(self.pages(topic, first, last), partial(self.read, wanted=between(first, last, wanted)))

    def forwards(
        self, topic: str | None = None, wanted: PlaceFilter = everything, first: Position = START, last: Position = END
    ) -> Iterator[ReplayedEntry]:
        """Like `backwards`, in the history's order."""
        return in_order(self.pages(topic, first, last), partial(self.read, wanted=between(first, last, wanted)))

    def ids_named(self, name: str, first: Position = START) -> Iterator[str]:
        """The id of each character who was given this whole name, the latest first."""
        given = partial(page_index.given_the_name, name)
        for replayed in self.backwards(page_index.named(name), lambda place, events: bool(given(events)), first):
            yield from given(replayed.events)


def latest_first(pages: Iterable[int], read: Callable[[int], list[ReplayedEntry]]) -> Iterator[ReplayedEntry]:
    for page in pages:
        yield from reversed(read(page))


def in_order(pages: Iterable[int], read: Callable[[int], list[ReplayedEntry]]) -> Iterator[ReplayedEntry]:
    for page in tracked(sorted(pages), "Reading"):
        yield from read(page)


def between(first: Position, last: Position, wanted: PlaceFilter) -> PlaceFilter:
    """Narrow a filter to the places between two positions."""
    return lambda place, events: first <= place.position <= last and wanted(place, events)


def about(id: str) -> PlaceFilter:
    """A filter for the places that concern a character, or did in a version since replaced or struck."""

    def wanted(place: Place, events: list[Event]) -> bool:
        if len(place.versions) > 1:
            events = [event for past in decode_each([v.events for v in place.versions]) for event in past] + events
        return id in page_index.characters_in(events)

    return wanted
