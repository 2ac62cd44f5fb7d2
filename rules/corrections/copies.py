"""One copy of a campaign since it parted from another, as a list of writes.

Numbers, ids and hashes all change as a write crosses over. So a write is known by its origin: the hash that it had
in the copy where it was typed. A merge records the origin of all that it brings.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct, json

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events.corrections import Undid
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections import versions
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.replayed_entries import PLACEHOLDER
from wyrdlog.rules.common.foes import ImportBestiary
from wyrdlog.rules.common.record import FinishImport
from wyrdlog.rules.corrections.correction import lines_of
from wyrdlog.rules.corrections.reversal import Ruled, ruled_by
from wyrdlog.rules.corrections.undo import bare_step, entries_of, merge_behind, taken_back_by

LOCAL = ""
"""The origin of an entry that never crosses: one by which a merge dropped a write of its own copy."""

IMPORTS = (FinishImport.tag, ImportBestiary.tag)
"""These change no sheet, so they come as they are, and their `undo` follows."""


class Settled(NamedTuple):
    """A conflict, by the origins of the writes on each side."""

    kept: tuple[str, ...]
    dropped: tuple[str, ...]


class Stamp(NamedTuple):
    at: str
    hash: str
    author: str = ""
    why: str = ""


class MergeRecord(Struct):
    """What a merge keeps in its command, beside spare dice and the other copy's entries."""

    origins: list[str] = []
    """One for each of its lines."""
    settled: list[Settled] = []
    stamps: dict[int, Stamp] = {}
    """Only in format 1, whose merge was one correction: the write that last ruled on each place."""


@dataclass(frozen=True, eq=False)
class Write:
    origin: str
    entry: Entry
    ruled: list[Ruled]
    """The places that it made or ruled on."""

    @property
    def number(self) -> int:
        return self.entry.number

    @property
    def made(self) -> list[int]:
        return [ruled.now.place for ruled in self.ruled if ruled.was is None]

    @property
    def numbers(self) -> range:
        """The entries by which it came into this ledger."""
        return range(min([self.number, *self.made]), max([self.number, *(one.now.entry for one in self.ruled)]) + 1)

    @property
    def is_play(self) -> bool:
        return self.made == [self.number] and self.ruled[0].now.root == self.number


class News(NamedTuple):
    """What one copy has and another lacks."""

    writes: list[Write]
    undone: set[Write]
    """Those of them that are taken back again, or whose bare `undo` or `redo` is."""
    idle: set[Write]
    """Those that take back what never comes into force here."""

    def in_force(self, dropped: Set[str]) -> list[Write]:
        return [w for w in self.writes if w.origin not in dropped and w not in self.undone and w not in self.idle]


def parted(ours: History, theirs: History) -> tuple["Copy", "Copy"]:
    def differs(number: int) -> bool:
        return ours.store.entry(number).hash != theirs.store.entry(number).hash

    fork = shared = bisect_left(range(1, min(ours.head, theirs.head) + 1), True, key=differs)
    while (earlier := min(_earliest_merge(history, fork) for history in (ours, theirs))) < fork:
        fork = earlier
    return Copy(ours, fork, shared), Copy(theirs, fork, shared)


def _earliest_merge(history: History, fork: int) -> int:
    """A merge that is finished or undone after the fork must be seen whole, so the fork goes back before it.

    So must an inserted script, whose first entries might be the same in both copies.
    """
    store = history.store
    found = store.chosen(store.with_verb([MERGE, "undo", "redo", "insert"], fork + 1, history.head))
    merges = {
        merge for entry in found if (merge := entry.number if entry.verb == "insert" else merge_behind(store, entry))
    }
    return min([fork, *(lines_of(store.entry(merge)).start - 1 for merge in merges)])


class Copy:
    def __init__(self, history: History, fork: int, shared: int) -> None:
        """Up to entry `fork`, all is the same in both copies, and so are the entries themselves up to `shared`."""
        self.history, self.fork, self.shared = history, fork, shared
        self.entries = {entry.number: entry for entry in history.store.entries(fork + 1, history.head)}
        self.known = versions.touched_by(history.store, range(fork + 1, history.head + 1), history.head)
        """Every version of each place that has been made or changed since."""
        self.steps_on: dict[int, list[Entry]] = defaultdict(list)
        """The bare undos and redos of each write."""
        self._reversals: dict[int, list[int]] = defaultdict(list)
        for entry in self.entries.values():
            for target in taken_back_by(entry):
                if bare_step(entry):
                    self.steps_on[target].append(entry)
                else:
                    self._reversals[target].append(entry.number)
        merges = {number: entry for number, entry in self.entries.items() if entry.verb == MERGE}
        records = {number: json.decode(entry.command, type=MergeRecord) for number, entry in merges.items()}
        self._origins = {number: entry.hash.hex() for number, entry in self.entries.items()}
        for number, record in records.items():
            self._origins |= dict(zip(lines_of(merges[number]), record.origins, strict=True))
        self.merges = {number: record for number, record in records.items() if self._stands(number)}
        lines = (line for number in records.keys() - self.merges.keys() for line in lines_of(merges[number]))
        self.gone = gone = {line for line in lines if not self._was_brought_back(line)}
        """The entries that came by a merge which has been undone."""

        self.numbers = {
            stamp.hash: number for number, record in self.merges.items() for stamp in record.stamps.values()
        }
        """The entry here of each origin."""
        self.numbers |= {origin: number for number, origin in self._origins.items() if number not in gone and origin}
        self.settled = [settled for record in self.merges.values() for settled in record.settled]
        self.writes = [
            write for entry in self.entries.values() if entry.number not in gone for write in self._of(entry)
        ]

    def origin(self, number: int) -> str:
        return self._origins.get(number, str(number))

    @property
    def dropped(self) -> set[str]:
        return {origin for settled in self.settled for origin in settled.dropped}

    def _stands(self, number: int) -> bool:
        steps = self.steps_on[number]
        is_undone = bool(steps) and isinstance(bare_step(steps[-1]), Undid)
        return not is_undone and not any(map(self._stands, self._reversals[number]))

    def _was_brought_back(self, line: int) -> bool:
        """Format 1 let one entry of an undone merge be redone."""
        known = self.known.get(line)
        is_woven = self.entries[line].verb == PLACEHOLDER
        return bool(known and is_woven and not merge_behind(self.history.store, self.entries[known[-1].ruled]))

    def _of(self, entry: Entry) -> Iterator[Write]:
        origin = self.origin(entry.number)
        if entry.number in self.merges:
            yield from self._of_format_1(entry, self.merges[entry.number])
        elif not entry.corrects:
            known = self.known[entry.number]
            yield Write(origin, entry, [Ruled(None, known[0], known)])
        elif origin != LOCAL and entry.verb != PLACEHOLDER and not merge_behind(self.history.store, entry):
            named = [ruled for ruled in ruled_by(self.history, entries_of(entry)) if ruled.is_named]
            yield Write(origin, entry, named)

    def _of_format_1(self, merge: Entry, record: MergeRecord) -> Iterator[Write]:
        """Such a merge stands for the writes that made its places, and those that last ruled on any."""
        if not record.stamps:
            return
        places = {ruled.now.place: ruled for ruled in ruled_by(self.history, entries_of(merge))}
        for line in lines_of(merge):
            if line in places:
                yield Write(self.origin(line), self.entries[line], [places[line]])
        rulings = sorted((stamp, place) for place, stamp in record.stamps.items() if stamp.hash != self.origin(place))
        for stamp, group in groupby(rulings, key=lambda ruling: ruling[0]):
            found = (places[place] for _, place in group if place in places)
            if ruled := [one._replace(was=one.was or one.now._replace(events="[]", command="")) for one in found]:
                verb = "undo" if ruled[0].now.is_out else "amend"
                signed = merge._replace(
                    verb=verb, at=stamp.at, author=stamp.author, why=stamp.why, command='{"places":[]}'
                )
                yield Write(stamp.hash, signed, ruled)

    def news_for(self, other: "Copy") -> News:
        woven = [record for record in other.merges.values() if record.stamps]  # which took in all up to what they name
        named = {origin for record in woven for origin in (*record.origins, *(s.hash for s in record.stamps.values()))}
        seen = max((number for number, entry in self.entries.items() if entry.hash.hex() in named), default=0)
        had = {*other.numbers, *other.dropped}
        new = {w.origin: w for w in self.writes if w.origin not in had and (w.made or w.number > seen)}

        steps: dict[int, list[Write]] = {}
        undone, idle, gone = set[Write](), set[Write](), other.dropped
        for write in new.values():
            if (targets := taken_back_by(write.entry)) and gone.issuperset(map(self.origin, targets)):
                idle.add(write)
                gone.add(write.origin)
            elif step := bare_step(write.entry):
                steps.setdefault(step.entry, []).append(write)
        for number, (*earlier, last) in steps.items():
            undone.update(earlier)
            target = new.get(self.origin(number))
            if len(earlier) % 2:
                idle.add(last)
            elif target and target.entry.verb not in IMPORTS:
                undone.add(target)
                idle.add(last)
        return News([*new.values()], undone, idle)
