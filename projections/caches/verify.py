"""Checks the caches against a full replay."""

from wyrdlog.projections import versions
from wyrdlog.projections.caches import page_index, states
from wyrdlog.projections.caches.refresh import fold_pages
from wyrdlog.projections.caches.snapshots import Snapshot
from wyrdlog.projections.history import History
from wyrdlog.projections.state import State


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
    if given != versions.count(store, history.head) or states.SNAPSHOTS.latest(store, 0, history.head) is None:
        return None

    event_count = 0
    for (page, head, state), topics, events in fold_pages(history, Snapshot(0, 0, State())):
        event_count += events
        if page <= history.full_pages:
            saved = states.SNAPSHOTS.latest(store, page, history.head)
            if saved is None or (saved.page, saved.head) != (page, head) or not saved.value.is_identical_to(state):
                return None
            if not topics <= page_index.on_page(store, page):
                return None
    return event_count
