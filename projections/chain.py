"""Checks the hash chain, and finds what is still sound in a damaged ledger."""

from collections.abc import Iterator
from typing import NamedTuple

from wyrdlog.ledger import formats
from wyrdlog.ledger.entry import GENESIS, Entry
from wyrdlog.ledger.store import ROWS_A_READ, Head, Store
from wyrdlog.projections.progress import tracked
from wyrdlog.refusal import Damaged, Unreadable

LONGEST_GAP = 2_000
"""If the head is unreadable, this many unreadable entries in a row are taken for the end of the campaign."""


class Fault(NamedTuple):
    """An entry that is not sound, and what is wrong with it."""

    entry: int
    what: str


def last_readable(store: Store) -> Head:
    """The head. If a bad block has lost it, the number just past the last entry that can be read, with no hash."""
    try:
        head = store.head()
        return head if isinstance(head.hash, bytes) else head._replace(hash=b"")
    except Unreadable as refusal:  # an unknown format may be a flipped bit, which only the chain can show
        is_lost = isinstance(refusal, Damaged)
    last, start = 0, 1
    while start <= last + LONGEST_GAP:
        last = max([last, *(entry.number for entry in _readable(store, start, start + ROWS_A_READ - 1))])
        start += ROWS_A_READ
    return Head(last + 1 if is_lost else last, b"")


def first_fault(store: Store, first: int = 1, last: int | None = None) -> str | None:
    """The first fault in a range of entries, in words; or None if they are sound."""
    for link in check_chain(store, last or max(1, last_readable(store).number), first):
        if isinstance(link, Fault):
            return f"entry {link.entry} {link.what}"
    return None


def check_chain(store: Store, head: int, first: int = 1) -> Iterator[Entry | Fault]:
    """Each sound entry, and each fault, in order. An entry is sound if it hashes to what it claims."""
    expected = max(1, first - 1)  # the first link needs the hash before it
    previous: bytes | None = GENESIS if expected == 1 else None  # None where the next link cannot be checked
    for start in tracked(range(expected, head + 1, ROWS_A_READ), "Checking the chain"):
        for entry in _readable(store, start, min(head, start + ROWS_A_READ - 1)):
            if entry.number != expected:
                yield _missing(expected, entry.number - 1)
                previous = None
            if previous is not None and not _hash_matches(entry, store.uid, previous):
                yield Fault(entry.number, "was changed or moved, or follows one that was: its hash is wrong")
            else:
                formats.refuse_if_unknown(entry.format)
                yield entry
            expected, previous = entry.number + 1, entry.hash
    if expected <= head:
        yield _missing(expected, head)


def _missing(first: int, last: int) -> Fault:
    return Fault(first, "is missing or unreadable" + (f", and so are all up to {last}" if last > first else ""))


def _readable(store: Store, first: int, last: int) -> list[Entry]:
    """The entries of a range that the database can still give. A bad block costs only the entries in it."""
    try:
        return [entry for entry in store.as_written(first, last) if entry.number in range(first, last + 1)]
    except Damaged:
        middle = (first + last) // 2
        return [] if first == last else _readable(store, first, middle) + _readable(store, middle + 1, last)


def _hash_matches(entry: Entry, campaign: str, previous: bytes) -> bool:
    try:
        return entry.digest(campaign, previous) == entry.hash
    except (TypeError, AttributeError):  # SQLite lets any type into any column
        return False
