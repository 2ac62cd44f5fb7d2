"""Keeps the caches in step with the story. Everything here runs inside a write."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode_page
from wyrdlog.projections import versions
from wyrdlog.projections.caches import page_index, snapshots, states
from wyrdlog.projections.caches.snapshots import Snapshot
from wyrdlog.projections.fold import fold
from wyrdlog.projections.history import History, PlayedPage, page_of
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version

ROWS_A_WRITE = 2_000


class FoldedPage(NamedTuple):
    page: int
    head: int
    state: State
    """The fold's own state, which it goes on to change."""
    topics: set[str]
    events: int


def fold_pages(history: History, start: Snapshot[State]) -> Iterator[FoldedPage]:
    """Fold on from a snapshot to the head, giving what the caches should hold for each page."""
    state, head = start.value, start.head
    verbs = history.verbs(range(start.page + 1, history.full_pages + 1))
    for played in history.played(range(start.page + 1, history.last_page + 1)):
        events = list(chain.from_iterable(played.events))
        session, was_in_session = state.session, state.in_session
        fold(state, events)
        found: set[str] = set()
        if played.page <= history.full_pages:
            found = page_index.of_events(events + _past_events(history, played))
            found.update(map(page_index.verb, next(verbs).union(version.verb for version in played.corrected)))
            if (session, was_in_session) != (state.session, state.in_session):  # one begins or ends here
                found.update(map(page_index.session, range(session + (not was_in_session), state.session + 1)))
        head = max(head, history.span(played.page)[1], *(version.entry for version in played.corrected))
        yield FoldedPage(played.page, head, state, found, len(events))


def _past_events(history: History, played: PlayedPage) -> list[Event]:
    """What was struck or replaced is indexed too, so that it can still be looked up."""
    first = history.span(played.page)[0]
    originals = [played.written[version.root - first] for version in played.corrected]
    return list(chain(*originals, *decode_page([version.events for version in played.corrected])))


def extend(history: History) -> tuple[State, int]:
    """Snapshot and index the full pages after the last good snapshot. Gives the state and events folded."""
    store = history.store
    start = states.latest(store, history.full_pages, history.head)
    if start is None:  # the caches are gone, or are another release's
        start = Snapshot(0, 0, State())
        snapshots.drop_from(store, 0)
        snapshots.add(store, [states.Packer(store, start).pack(*start)])
        versions.rebuild(store, history.head)
    states.SNAPSHOTS.drop_from(store, start.page + 1)
    page_index.drop_from(store, start.page + 1)

    packed: list[dict[str, object]] = []
    rows: list[dict[str, object]] = []
    events, packer = 0, states.Packer(store, start)
    for folded in fold_pages(history, start):
        events += folded.events
        if folded.page <= history.full_pages:
            rows += [{"topic": topic, "page": folded.page} for topic in folded.topics]
            packed.append(packer.pack(folded.page, folded.head, folded.state))
        if len(rows) > ROWS_A_WRITE or folded.page == history.last_page:
            page_index.add(store, rows)
            snapshots.add(store, packed)
            packed, rows = [], []
    return start.value, events


def put_in_force(history: History, new: Sequence[Version]) -> State:
    """Index the versions that the story's last entry gave, and refresh all that they make stale."""
    versions.add(history.store, new)
    snapshots.drop_from(history.store, page_of(min([history.head, *(version.root for version in new)])))
    return extend(history)[0]


def rebuild(history: History) -> tuple[State, int]:
    snapshots.drop_from(history.store, 0)
    return extend(history)
