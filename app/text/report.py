"""The report of a correction: what the GM reads out to the table."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wyrdlog.app.parsing.spelling import spell
from wyrdlog.app.reply import Data
from wyrdlog.app.text import changes, outcomes
from wyrdlog.app.text.entries import reason
from wyrdlog.app.text.line import Line, advice, to_see_more
from wyrdlog.app.text.narration import numbered
from wyrdlog.app.text.retelling import Retelling
from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.replayed_entries import PageReader
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.rules.corrections.diff import recount
from wyrdlog.rules.corrections.redecide import held_within
from wyrdlog.rules.corrections.reversal import ruled_by
from wyrdlog.rules.corrections.undo import entries_of
from wyrdlog.wording import entries_listed, listed

ENTRIES_TOLD = 8
ENTRIES_READ = 32
"""Those told are chosen from the first so many."""
NUMBERS_TOLD = 4


class Report(NamedTuple):
    correction: Correction
    before: History
    after: History
    states: tuple[State, State] | None
    """Today's state in each story, unless an owed die leaves that open."""
    is_written: bool = True

    @classmethod
    def of_write(cls, history: History, entry: Entry, states: tuple[State, State] | None = None) -> "Report":
        """From the versions that a written correction gave. A merge is told as one, with all that it brought."""
        write = entries_of(entry)
        before, after = history.as_recorded(write.start - 1), history.as_recorded(entry.number)
        given = [one.now._replace(ruled=entry.number) if one.is_named else one.now for one in ruled_by(after, write)]
        correction = recount(entry.number, given, before, after)
        correction.merges = entry.verb == MERGE
        return cls(correction, before, after, states or (before.state(), after.state()))

    @property
    def number(self) -> int:
        return self.correction.number

    @property
    def versions(self) -> Sequence[Version]:
        return self.correction.versions

    @property
    def named(self) -> list[Version]:
        return [version for version in self.versions if version.ruled == self.number]

    def others(self, stands: bool) -> list[Version]:
        return [version for version in self.versions if version.ruled != self.number and version.stands == stands]

    @property
    def lapsed(self) -> list[Version]:
        """Only a merge or a reversal names a place that lapses."""
        return [
            version
            for version in self.versions
            if version.standing == "lapsed" or not (version.stands or version.ruled == self.number)
        ]

    def harm_lost(self) -> list[int]:
        return [
            lapsed.place
            for lapsed in self.lapsed
            if any(event.harms for event in decode(lapsed.events) if event.who not in held_within(lapsed))
        ]

    def data(self) -> Data:
        return {
            "named": [version.place for version in self.named],
            "revised": [version.place for version in self.others(stands=True)],
            "lapsed": [version.place for version in self.lapsed],
            "fates": list(self.correction.fates.values()),
            "held": list(self.correction.held.values()),
            "short": [version.place for version in outcomes.short(self.correction)],
            "harm_lost": self.harm_lost(),
            "reasons": {version.place: reason(version, self.after) for version in self.lapsed},
            "sheets": changes.of_sheets(*self.states) if self.states else {},
        }

    def outcome(self, in_full: bool) -> Iterator[Line]:
        return outcomes.lines(self.correction, self.before, self.after, self.states, in_full)

    def lines(self, in_full: bool) -> Iterator[Line]:
        yield from self.outcome(in_full)
        if harmful := self.harm_lost():
            yield advice(
                f"Careful: the harm in {entries_listed(harmful)} now falls on "
                "no one. If it still happened, say how with `$next`.",
                f"amend {harmful[0]}",
                "harm",
            )
        told = self.retellings(self.versions) if in_full else self.worth_telling()
        if told:
            yield Line()
        said: set[str] = set()
        for retelling in told:
            yield from numbered(retelling.now.number, self.entry(retelling, said, in_full))
        places = {retelling.now.number for retelling in told}
        if untold := [version for version in self.versions if version.place not in places]:
            yield from self.summary(untold)

    def retellings(self, versions: Sequence[Version]) -> list[Retelling]:
        earlier = {replayed.number: replayed for replayed in PageReader(self.before).places(versions)}
        return [Retelling.of(earlier.get(now.number), now) for now in PageReader(self.after).places(versions)]

    def worth_telling(self) -> list[Retelling]:
        """Those that it names, then those where someone falls or no longer does, then the earliest."""
        named, vital, others, slight, reasons = [], [], [], [], set()
        ruled = {version.place for version in self.named}
        for retelling in self.retellings([*self.named[:ENTRIES_TOLD], *self.versions[:ENTRIES_READ]]):
            version = retelling.now.version
            if version.place in ruled:
                named.append(retelling)
            elif retelling.is_vital:
                vital.append(retelling)
            elif retelling.matters if version.stands else version.reason not in reasons:
                others.append(retelling)
            elif version.stands and retelling.old != retelling.new:
                slight.append(retelling)
            reasons.add(version.reason)
        if len(self.versions) <= ENTRIES_TOLD or not (vital or others):
            others += slight
        return sorted([*named, *vital, *others][:ENTRIES_TOLD], key=Retelling.position)

    def entry(self, retelling: Retelling, said: set[str], in_full: bool) -> Iterator[Line]:
        was, now = retelling.was, retelling.now
        version, states = now.version, (now.opening, now.closing, *([was.opening] if was else []))
        command = spell(version, *states, history=self.after)
        if not version.stands:
            cause = reason(version, self.after, now.opening)
            yield Line(f"{version.standing.title()}: {command}. {cause}".strip(), "title")
        elif was is None and self.correction.merges:
            yield Line(f"Merged: {command}", "title")
        elif was is None or was.version.is_out:
            yield Line(f"{'Reinstated' if was else 'Inserted'}: {command}", "title")
        elif version.ruled != was.version.ruled:
            yield Line(f"Amended: {command}", "title")
        else:
            yield Line(f"{'Revised' if was.version.stands else 'Revived'}: {command}", "title")
            reasons = retelling.going_in()
            if news := [text for text in reasons if text not in said]:
                yield Line(f"Going in: {' '.join(news)}", "faint")
            said.clear()
            said.update(reasons)
        yield from retelling.outcome(in_full)
        if version.stands or in_full:
            yield from retelling.dice(self.correction.merges and was is None)

    def summary(self, untold: Sequence[Version]) -> Iterator[Line]:
        by_reason: dict[str, list[Version]] = {}
        for version in untold:
            if version.standing == "lapsed":
                by_reason.setdefault(version.reason, []).append(version)
        lapses = list(by_reason.values())[:ENTRIES_TOLD]
        for first, *others in lapses:
            cause = reason(first, self.after)
            if others:
                yield Line(f"{_several([first, *others], 'lapse')} {cause}")
            else:
                yield from numbered(first.place, [Line(f"Lapsed: {spell(first, history=self.after)}. {cause}")])
        summed_up = {version.place for alike in lapses for version in alike}
        if rest := [version for version in untold if version.place not in summed_up]:
            yield Line(_several(rest, "change"))
        yield to_see_more(
            f"`wyrdlog log --entry {self.number}` shows every one."
            if self.is_written
            else "Add --full to see every one."
        )


def _several(versions: Sequence[Version], verb: str) -> str:
    """A long list of numbers means nothing to the ear."""
    places = [version.place for version in versions]
    if len(places) == 1:
        return f"Entry {places[0]} also {verb}s."
    if len(places) <= NUMBERS_TOLD:
        return f"Entries {listed(places)} also {verb}."
    return f"{len(places):,} more entries {verb}, from {places[0]} to {places[-1]}."


def sheet_changes(before: State, after: State) -> list[Line]:
    """For several writes at once, which have no one report."""
    turned, altered = outcomes.today(before, after)
    return [*map(Line, [*turned.values(), *altered.values()])] or [Line(outcomes.ALL_THE_SAME)]
