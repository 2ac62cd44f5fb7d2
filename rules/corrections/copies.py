"""One of two copies of a campaign, as the list of its writes since the two diverged.

A write's numbers, ids and hash all change when it is merged into another copy. So a write is known by its origin:
the hash that it had in the copy where it was typed. A merge records the origin of all that it brings.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct, field, json

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events.corrections import Undid
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections import versions
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.replayed_entries import RESERVED
from wyrdlog.rules.common.foes import ImportBestiary
from wyrdlog.rules.common.record import FinishImport
from wyrdlog.rules.corrections.correction import lines_of
from wyrdlog.rules.corrections.reversal import Change, changes_by
from wyrdlog.rules.corrections.undo import bare_step, entries_of, merge_behind, taken_back_by

LOCAL = ""
"""The origin of an entry that is never merged onward: one by which a merge dropped a write of its own copy."""

IMPORTS = (FinishImport.tag, ImportBestiary.tag)
"""Imports change no sheet, so one that was undone is still merged as it was written, and its `undo` after it."""


class Resolution(NamedTuple):
    """How a conflict was settled, by the origins of the writes on each side."""

    kept: tuple[str, ...]
    dropped: tuple[str, ...]


class LastEdit(NamedTuple):
    """The write that last edited a place, as a merge of format 1 recorded it."""

    at: str
    hash: str
    author: str = ""
    why: str = ""


class MergeRecord(Struct):
    """What a merge stores in its command, beside spare dice and the other copy's entries."""

    origins: list[str] = []
    """The origin of each entry that the merge wrote before its own."""
    settled: list[Resolution] = []
    last_edits: dict[int, LastEdit] = field(default_factory=dict, name="stamps")
    """By place. Only format 1 has these: its merge was one correction, with no entry for each edit."""


@dataclass(frozen=True, eq=False)
class Write:
    origin: str
    entry: Entry
    changes: list[Change]
    """The places that the write made or edited."""

    @property
    def number(self) -> int:
        return self.entry.number

    @property
    def made(self) -> list[int]:
        return [change.now.place for change in self.changes if change.was is None]

    @property
    def numbers(self) -> range:
        """The entries by which the write came into this ledger."""
        return range(min([self.number, *self.made]), max([self.number, *(one.now.entry for one in self.changes)]) + 1)

    @property
    def is_play(self) -> bool:
        """Whether the write is an ordinary entry, and not a correction."""
        return self.made == [self.number] and self.changes[0].now.root == self.number


class NewWrites(NamedTuple):
    """The writes that one copy has and another lacks."""

    writes: list[Write]
    undone: set[Write]
    """The writes that a later bare `undo` or `redo` among them takes back."""
    moot: set[Write]
    """The writes that take back something which will never be in force in the other copy."""

    def in_force(self, dropped: Set[str]) -> list[Write]:
        return [w for w in self.writes if w.origin not in dropped and w not in self.undone and w not in self.moot]


def copies_since_fork(ours: History, theirs: History) -> tuple["Copy", "Copy"]:
    """Find where two histories diverge, and return each as a `Copy` from there on."""

    def differs(number: int) -> bool:
        return ours.store.entry(number).hash != theirs.store.entry(number).hash

    fork_point = shared = bisect_left(range(1, min(ours.head, theirs.head) + 1), True, key=differs)
    while (earlier := min(_earliest_merge(history, fork_point) for history in (ours, theirs))) < fork_point:
        fork_point = earlier
    return Copy(ours, fork_point, shared), Copy(theirs, fork_point, shared)


def _earliest_merge(history: History, fork_point: int) -> int:
    """The fork point, moved back to before any merge that is finished or undone after it.

    A merge must be seen whole. So must an inserted script, whose first entries might be the same in both copies.
    """
    store = history.store
    found = store.chosen(store.with_verb([MERGE, "undo", "redo", "insert"], fork_point + 1, history.head))
    merges = {entry.number if entry.verb == "insert" else merge_behind(store, entry) for entry in found} - {0}
    return min([fork_point, *(lines_of(store.entry(merge)).start - 1 for merge in merges)])


class Copy:
    def __init__(self, history: History, fork_point: int, shared: int) -> None:
        """The copies have the same entries up to `shared`. Writes are compared after `fork_point`."""
        self.history, self.fork_point, self.shared = history, fork_point, shared
        self.entries = {entry.number: entry for entry in history.store.entries(fork_point + 1, history.head)}
        self.versions = versions.touched_by(history.store, range(fork_point + 1, history.head + 1), history.head)
        """Every version of each place that has been made or changed since the fork point."""
        self.bare_steps: dict[int, list[Entry]] = defaultdict(list)
        """The bare undos and redos of each write."""
        self._reversals: dict[int, list[int]] = defaultdict(list)
        for entry in self.entries.values():
            for target in taken_back_by(entry):
                if bare_step(entry):
                    self.bare_steps[target].append(entry)
                else:
                    self._reversals[target].append(entry.number)
        merges = {number: entry for number, entry in self.entries.items() if entry.verb == MERGE}
        records = {number: json.decode(entry.command, type=MergeRecord) for number, entry in merges.items()}
        self._origins = {number: entry.hash.hex() for number, entry in self.entries.items()}
        for number, record in records.items():
            self._origins |= dict(zip(lines_of(merges[number]), record.origins, strict=True))
        self.merges = {number: record for number, record in records.items() if self._stands(number)}
        """The merges that have not been undone."""
        lines = (line for number in records.keys() - self.merges.keys() for line in lines_of(merges[number]))
        self.gone = gone = {line for line in lines if not self._was_brought_back(line)}
        """The entries that came by a merge which has been undone."""

        self.numbers = {
            last_edit.hash: number for number, record in self.merges.items() for last_edit in record.last_edits.values()
        }
        """The number of the entry in this copy, by its origin."""
        self.numbers |= {origin: number for number, origin in self._origins.items() if number not in gone and origin}
        self.settled = [settled for record in self.merges.values() for settled in record.settled]
        present = (entry for entry in self.entries.values() if entry.number not in gone)
        self.writes = [write for entry in present for write in self._writes_in(entry)]

    def origin(self, number: int) -> str:
        return self._origins.get(number, str(number))

    @property
    def dropped(self) -> set[str]:
        """The origins of the writes that have lost a conflict."""
        return {origin for settled in self.settled for origin in settled.dropped}

    def _stands(self, number: int) -> bool:
        steps = self.bare_steps[number]
        is_undone = bool(steps) and isinstance(bare_step(steps[-1]), Undid)
        return not is_undone and not any(map(self._stands, self._reversals[number]))

    def _was_brought_back(self, line: int) -> bool:
        """Whether one entry of an undone merge was redone by itself, as format 1 allowed."""
        if self.entries[line].verb != RESERVED or not (of_place := self.versions.get(line)):
            return False
        return not merge_behind(self.history.store, self.entries[of_place[-1].ruled])

    def _writes_in(self, entry: Entry) -> Iterator[Write]:
        origin = self.origin(entry.number)
        if entry.number in self.merges:
            yield from self._writes_in_format_1(entry, self.merges[entry.number])
        elif not entry.corrects:
            of_place = self.versions[entry.number]
            yield Write(origin, entry, [Change(None, of_place[0], of_place)])
        elif origin != LOCAL and entry.verb != RESERVED and not merge_behind(self.history.store, entry):
            named = [change for change in changes_by(self.history, entries_of(entry)) if change.is_edit]
            yield Write(origin, entry, named)

    def _writes_in_format_1(self, merge: Entry, record: MergeRecord) -> Iterator[Write]:
        """The writes that a merge of format 1 stands for: those that made its places, and the last to edit each."""
        if not record.last_edits:
            return
        places = {change.now.place: change for change in changes_by(self.history, entries_of(merge))}
        for line in lines_of(merge):
            if line in places:
                yield Write(self.origin(line), self.entries[line], [places[line]])
        edits = sorted((edit, place) for place, edit in record.last_edits.items() if edit.hash != self.origin(place))
        for last_edit, group in groupby(edits, key=lambda edit: edit[0]):
            found = (places[place] for _, place in group if place in places)
            if changes := [one._replace(was=one.was or one.now._replace(events="[]", command="")) for one in found]:
                verb = "undo" if changes[0].now.is_out else "amend"
                signed = merge._replace(
                    verb=verb, at=last_edit.at, author=last_edit.author, why=last_edit.why, command='{"places":[]}'
                )
                yield Write(last_edit.hash, signed, changes)

    def new_to(self, other: "Copy") -> NewWrites:
        """The writes of this copy that the other has neither merged nor dropped."""
        # A merge of format 1 took in every edit up to the last write that it names.
        of_format_1 = [record for record in other.merges.values() if record.last_edits]
        named = {origin for record in of_format_1 for origin in record.origins}
        named |= {last_edit.hash for record in of_format_1 for last_edit in record.last_edits.values()}
        seen = max((number for number, entry in self.entries.items() if entry.hash.hex() in named), default=0)
        had = {*other.numbers, *other.dropped}
        new = {w.origin: w for w in self.writes if w.origin not in had and (w.made or w.number > seen)}

        steps: dict[int, list[Write]] = {}
        undone, moot, gone = set[Write](), set[Write](), other.dropped
        for write in new.values():
            if (targets := taken_back_by(write.entry)) and gone.issuperset(map(self.origin, targets)):
                moot.add(write)
                gone.add(write.origin)
            elif step := bare_step(write.entry):
                steps.setdefault(step.entry, []).append(write)
        for number, (*earlier, last) in steps.items():
            undone.update(earlier)
            target = new.get(self.origin(number))
            if len(earlier) % 2:
                moot.add(last)
            elif target and target.entry.verb not in IMPORTS:
                undone.add(target)
                moot.add(last)
        return NewWrites([*new.values()], undone, moot)
