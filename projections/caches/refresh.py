"""Keeps the versions, the page index and the state's snapshots in step with the entries, and checks that they are.

Whatever changes a cache is called inside a write.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from wyrdlog.ledger.events.codec import decode_each
from wyrdlog.projections import versions
from wyrdlog.projections.caches import page_index, snapshots
from wyrdlog.projections.caches.snapshots import Snapshot
from wyrdlog.projections.fold import fold
from wyrdlog.projections.history import History, PlayedPage, page_of
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version


class FoldedPage(NamedTuple):
    """What the caches should hold for a page."""

    snapshot: Snapshot[State]
    """Its state is the fold's own, which the next page changes."""
    topics: set[str]
    event_count: int


def fold_pages(history: History, start: Snapshot[State]) -> Iterator[FoldedPage]:
    """Fold on from a snapshot to the head, a page at a time."""
    state, head = start.value, start.head
    for played in history.played(range(start.page + 1, history.last_page + 1)):
        events = list(chain.from_iterable(played.events))
        session, was_in_session = state.session, state.in_session
        fold(state, events)
        topics = page_index.topics_of(events) | _other_topics(history, played)
        if (session, was_in_session) != (state.session, state.in_session):  # a session begins or ends here
            topics.update(map(page_index.session, range(session + (not was_in_session), state.session + 1)))
        head = max(head, history.span(played.page)[1], *(version.entry for version in played.corrected))
        yield FoldedPage(Snapshot(played.page, head, state), topics, len(events))


def _other_topics(history: History, played: PlayedPage) -> set[str]:
    """A page's verbs, and the topics of whatever was struck or replaced, so that it can still be looked up."""
    first, last = history.span(played.page)
    verbs = history.store.verbs(first, last).union(version.verb for version in played.corrected)
    originals = [played.written[version.root - first] for version in played.corrected]
    past = chain(*originals, *decode_each([version.events for version in played.corrected]))
    return page_index.topics_of(list(past)).union(map(page_index.verb, verbs))


def extend(history: History) -> tuple[State, int]:
    """Snapshot and index the full pages after the last good snapshot. Returns the state, and the events folded."""
    store = history.store
    start = snapshots.STATES.latest(store, history.full_pages, history.head)
    if start is None:  # the caches are gone, or are another install's
        start = Snapshot(0, 0, State())
        snapshots.drop_all_but_coexisting(store)
        snapshots.add(store, [snapshots.STATES.pack(start)])
        versions.rebuild(store, history.head)
    page_index.drop_from(store, start.page + 1)
    event_count = 0
    for folded in fold_pages(history, start):
        event_count += folded.event_count
        if folded.snapshot.page <= history.full_pages:
            page_index.add(store, folded.snapshot.page, folded.topics)
            snapshots.add(store, [snapshots.STATES.pack(folded.snapshot)])
    return start.value, event_count


def put_in_force(history: History, new: Sequence[Version]) -> State:
    """Save the versions that the head has just given, and refresh all that they make stale. Returns the state."""
    versions.add(history.store, new)
    snapshots.drop_from(history.store, page_of(min([history.head, *(version.root for version in new)])))
    return extend(history)[0]


def rebuild(history: History) -> int:
    """Drop every cache and fold the whole history. Returns the number of events folded."""
    snapshots.drop_from(history.store, 0)
    return extend(history)[1]


def check_caches(history: History) -> int | None:
    """Check the versions, the page index and the state's snapshots against the entries.

    Returns the number of events in the history, or None if any of the three disagrees.
    """
    store, given = history.store, 0
    for number in store.corrections(history.head):
        expected = versions.given_by_entry(store, store.entry(number))
        cached = versions.of_places(store, (version.place for version in expected), number)
        if any(cached[version.place][-1:] != [version] for version in expected):
            return None
        given += len(expected)
    if given != versions.count(store, history.head) or snapshots.STATES.latest(store, 0, history.head) is None:
        return None

    event_count = 0
    for (page, head, state), topics, events in fold_pages(history, Snapshot(0, 0, State())):
        event_count += events
        if page <= history.full_pages:
            saved = snapshots.STATES.latest(store, page, history.head)
            is_right = saved and (saved.page, saved.head) == (page, head) and saved.value.is_identical_to(state)
            if not (is_right and topics <= page_index.on_page(store, page)):
                return None
    return event_count
