"""Other copies' entries, which a merge keeps word for word so that those copies' seals still verify.

A merge has them in its command, under `kept`. If a kept entry is itself a merge, its own `kept` is cut down to
numbers and hashes, since this ledger has all those entries already. Otherwise each merge would hold every earlier one.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from wyrdlog.ledger.entry import GENESIS, Entry
from wyrdlog.ledger.formats import json_text
from wyrdlog.ledger.store import Store

MERGE = "merge"


class Kept(NamedTuple):
    """One entry of another copy."""

    entry: Entry
    previous: bytes
    """The hash of the entry before it, in its own copy."""

    @classmethod
    def of(cls, entry: Entry, previous: bytes) -> "Kept":
        """An entry as a merge keeps it, cut down if it is itself a merge."""
        if entry.verb == MERGE and "kept" in (command := json.loads(entry.command)):
            named = [[row["number"], row["hash"]] for row in command["kept"]]
            entry = entry._replace(command=json_text(command | {"kept": named}))
        return cls(entry, previous)

    def row(self) -> dict[str, Any]:
        """The entry as an item of `kept`."""
        return self.entry._asdict() | {"hash": self.entry.hash.hex(), "previous": self.previous.hex()}


class MergeSummary(NamedTuple):
    lines: int
    """How many entries the merge brought."""
    head: tuple[int, bytes]
    """The number and hash of the other copy's latest entry."""


def summary_of_merge(command: str) -> MergeSummary | None:
    """What a merge's command says it brought, or None if it is garbled: the file may be one that nothing checked."""
    with suppress(ValueError, LookupError, TypeError):
        found = json.loads(command)
        head = found["kept"][-1]
        return MergeSummary(max(0, int(found["lines"])), (max(1, int(head["number"])), bytes.fromhex(head["hash"])))
    return None


def chain_of(store: Store, first: int, last: int) -> Iterator[Kept]:
    """A range of a store's entries, as a merge would keep them."""
    previous = store.entry(first - 1).hash if first > 1 else GENESIS
    for entry in store.as_written(first, last):
        yield Kept.of(entry, previous)
        previous = entry.hash


class KeptEntries:
    """All that a ledger has of other copies, from its merges after entry `after`."""

    def __init__(self, store: Store, head: int, after: int = 0) -> None:
        self.store, self.head = store, head
        self.by_hash: dict[bytes, Kept] = {}
        for merge in store.chosen(store.with_verb([MERGE], after + 1, head)):
            for row in json.loads(merge.command).get("kept", ()):
                previous, hash = bytes.fromhex(row.pop("previous")), bytes.fromhex(row.pop("hash"))
                self.by_hash[hash] = Kept(Entry(**row, hash=hash), previous)

    def number_of(self, noted: str) -> int:
        """The number, in its own copy, of a sound kept entry whose hash begins with these hex digits; or 0."""
        sound = (hash for hash in self.by_hash if hash.hex().startswith(noted) and self._vouch_for(hash))
        return next((self.by_hash[hash].entry.number for hash in sound), 0)

    def _vouch_for(self, hash: bytes) -> bool:
        """Whether a kept entry's hash is right, and each before it, back to where its copy forked from this one."""
        while kept := self.by_hash.get(hash):
            if self._with_kept_restored(kept.entry).digest(self.store.uid, kept.previous) != hash:
                return False
            number, hash = kept.entry.number - 1, kept.previous
            if number <= self.head and self.store.entry(number).hash == hash:
                return True
        return False

    def _with_kept_restored(self, entry: Entry) -> Entry:
        """A kept entry as it was hashed. This undoes what `Kept.of` does to a merge."""
        if entry.verb != MERGE or "kept" not in (command := json.loads(entry.command)):
            return entry
        named = [(number, self.by_hash.get(bytes.fromhex(hash))) for number, hash in command["kept"]]
        found = [kept or next(chain_of(self.store, number, number), None) for number, kept in named]
        return entry._replace(command=json_text(command | {"kept": [kept and kept.row() for kept in found]}))
