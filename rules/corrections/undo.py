"""Bare `undo` and `redo`: a stack of writes, kept in the entries themselves.

    1 init   2 hit   3 hit   4 undo(3)   5 undo(2)   6 redo(2)   7 heal
                             next: 2     next: 1     next: 4

Each undo says which write another would take, and each redo which undo another would reverse,
so neither searches. They put versions back by reference and run no rules, so they are exact.
"""

from collections.abc import Iterable

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import ImportFinished
from wyrdlog.ledger.events.corrections import Redid, Restored, Reversed, Undid, Withdrawn
from wyrdlog.ledger.kept import MERGE
from wyrdlog.ledger.store import Store
from wyrdlog.projections import versions
from wyrdlog.projections.history import History
from wyrdlog.refusal import Refusal
from wyrdlog.rules.corrections.correction import lines_of

BARE = "{}"
"""The stored command of a bare undo or redo."""


def undo(history: History) -> list[Event]:
    """The events of a bare undo, were it written next."""
    store = history.store
    write = store.entry(_next_undo(store, history.head))
    if write.number == 1:
        raise Refusal("There is nothing left to undo.", "`$next` brings back what was undone.", next="redo")
    before = entries_of(write).start - 1
    return [
        Undid(entry=write.number, next_undo=_next_undo(store, before)),
        *_put_back(store, entries_of(write), history.head, before),
    ]


def redo(history: History) -> list[Event]:
    """The events of a bare redo, were it written next."""
    store = history.store
    number = _next_redo(store, history.head)
    undid = bare_step(store.entry(number)) if number else None
    if undid is None:
        raise Refusal(
            "There is nothing to redo: that only follows a bare `undo`.",
            "To bring back an older entry, use `$next`.",
            next="redo N",
        )
    redid = Redid(entry=undid.entry, next_redo=_next_redo(store, number - 1))
    return [redid, *_put_back(store, range(number, number + 1), history.head, number - 1)]


def next_to_redo(history: History) -> int:
    """The write that a bare redo would bring back, or 0."""
    number = _next_redo(history.store, history.head)
    return undid.entry if number and (undid := bare_step(history.store.entry(number))) else 0


def bare_step(entry: Entry) -> Undid | Redid | None:
    """The event that opens an entry, if the entry is a bare undo or redo."""
    first = decode(entry.events)[0] if entry.corrects and entry.command == BARE else None
    return first if isinstance(first, Undid | Redid) else None


def taken_back_by(entry: Entry) -> list[int]:
    """The writes that an entry undoes, redoes or reverses."""
    events = decode(entry.events) if entry.corrects else []
    return [event.entry for event in events if isinstance(event, Undid | Redid | Reversed)]


def merge_behind(store: Store, entry: Entry) -> int:
    """The merge that this entry is, or takes back, or brings back. Otherwise 0."""
    if entry.verb == MERGE:
        return entry.number
    targets = taken_back_by(entry) if entry.verb in ("undo", "redo") else []
    return merge_behind(store, store.entry(targets[0])) if targets else 0


def entries_of(write: Entry) -> range:
    """All the entries of the write that ends with this one. An import, an inserted script and a merge have many."""
    if lines := lines_of(write):
        return range(lines.start, write.number + 1)
    last = decode(write.events)[0] if write.verb == "import" else None
    return range(write.number - (last.rolls if isinstance(last, ImportFinished) else 0), write.number + 1)


def _next_undo(store: Store, head: int) -> int:
    step = bare_step(store.entry(head))
    return head if step is None else step.next_undo if isinstance(step, Undid) else step.entry


def _next_redo(store: Store, head: int) -> int:
    step = bare_step(store.entry(head))
    return 0 if step is None else head if isinstance(step, Undid) else step.next_redo


def _put_back(store: Store, write: range, head: int, as_of: int) -> Iterable[Event]:
    """The events that give each place which a write changed the version that it had at entry `as_of`."""
    for place, of_place in versions.touched_by(store, write, head).items():
        was = versions.as_of(of_place, as_of)
        yield Restored(place=place, origin=was.written_by) if was else Withdrawn(place=place)
