"""A correction's report: two sentences of story, what it comes to for each character, and the entries behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from wyrdlog.app.parsing.spelling import spell
from wyrdlog.app.reply import Data
from wyrdlog.app.text import outcomes
from wyrdlog.app.text.differences import changed_sheets
from wyrdlog.app.text.entries import reason
from wyrdlog.app.text.entry_diffs import EntryDiff, entry_diffs
from wyrdlog.app.text.fates import Fates, fateful
from wyrdlog.app.text.line import Line, advice, to_see_more
from wyrdlog.app.text.narration import numbered
from wyrdlog.app.text.outcomes import Outcome
from wyrdlog.app.text.retelling import retold
from wyrdlog.app.text.turning_point import what_changes
from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.actions import Armed, Learned
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Died
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.disputes import disputes_in
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.rules.corrections.diff import diff
from wyrdlog.rules.corrections.redecide import held_ids
from wyrdlog.rules.corrections.reversal import changes_by
from wyrdlog.rules.corrections.undo import entries_of
from wyrdlog.wording import capitalised, counted, entries_listed, listed

ENTRIES_SHOWN = 8
ENTRIES_READ = 48
"""A report reads this many changed entries, and of any later ones only those that change a fate."""
NUMBERS_SHOWN = 4


@dataclass
class Report:
    correction: Correction
    before: History
    after: History
    states: tuple[State, State] | None
    """Today's state without and with the correction, unless an owed die leaves that open."""
    is_written: bool = True
    is_a_merge: bool = False

    @classmethod
    def of_unwritten(cls, correction: Correction, history: History, state: State) -> "Report":
        """The report of a correction that has only been worked out. `state` is today's."""
        after = history.supposing(correction.supposed)
        return cls(correction, history, after, None if correction.owed else (state, after.state()), is_written=False)

    @classmethod
    def of_write(cls, history: History, entry: Entry, states: tuple[State, State] | None = None) -> "Report":
        """The report of a written correction. A merge is reported as one correction, with all that it brought."""
        write = entries_of(entry)
        before, after = history.as_recorded(write.start - 1), history.as_recorded(entry.number)
        given = [one.now._replace(ruled=entry.number) if one.is_edit else one.now for one in changes_by(after, write)]
        correction = diff(entry.number, given, before, after)
        return cls(correction, before, after, states or (before.state(), after.state()), is_a_merge=entry.verb == MERGE)

    @property
    def lapsed(self) -> list[Version]:
        """The new versions that lapse. An edited place is among them only in a merge or a reversal."""
        number, versions = self.correction.number, self.correction.versions
        return [now for now in versions if now.standing == "lapsed" or not (now.stands or now.ruled == number)]

    def harm_lost(self) -> list[int]:
        """The lapsed places that had harmed someone who is not held."""
        return [
            lapsed.place for lapsed in self.lapsed if any(self._is_lost(one, lapsed) for one in decode(lapsed.events))
        ]

    def _is_lost(self, event: Event, lapsed: Version) -> bool:
        """Whether an event's harm now falls on no one. If a death's victim is in play, it was averted or moved."""
        if not event.harms or event.who in held_ids(lapsed):
            return False
        return type(event) is not Died or event.who not in self.after.state_at(lapsed).characters

    def turns_added(self) -> int:
        """How many more `next` entries stand than did."""
        added = 0
        for now in self.correction.edited:
            was = self.before.place(now.place).versions[-1:] if now.place <= self.before.head else []
            added += _is_a_turn(now) - sum(map(_is_a_turn, was))
        return added

    @cached_property
    def changes(self) -> list[EntryDiff]:
        """The changed entries that the report is made from."""
        correction, histories = self.correction, (self.before, self.after)
        chosen = [*correction.edited[:ENTRIES_SHOWN], *correction.versions[:ENTRIES_READ]]
        chosen += fateful(correction.versions[ENTRIES_READ:], correction.fates, *histories)
        return entry_diffs(chosen, *histories)

    @cached_property
    def outcome(self) -> Outcome:
        fates = Fates(self.changes, self.correction, (self.before, self.after), self.states)
        opening = what_changes(self.changes, self.correction, fates, self.is_a_merge)
        return Outcome(opening, fates, self.correction, self.after, self.states)

    def disputes(self) -> dict[int, int]:
        """The open disputes that this may settle: it changes their entry, or inserts something just before it."""
        disputed, versions = disputes_in(self.after).open, self.correction.versions
        changes = entry_diffs([version for version in versions if version.place in disputed], self.before, self.after)
        reached = {version.path[-2] for version in self.correction.edited if version.is_inserted}
        for change in changes:
            if not change.now.version.stands or retold(change) or any(was != now for was, now in change.rolls()):
                reached.add(change.now.number)
        return {place: dispute for place, dispute in disputed.items() if place in reached}

    def data(self) -> Data:
        redecided = [now for now in self.correction.versions if now.ruled != self.correction.number]
        return {
            "story": self.outcome.story,
            "notes": [note.place for note in self.outcome.notes],
            "named": [version.place for version in self.correction.edited],
            "revised": [version.place for version in redecided if version.stands],
            "lapsed": [version.place for version in self.lapsed],
            "fates": list(self.correction.fates.values()),
            "held": list(self.correction.held.values()),
            "short": [version.place for version in outcomes.falling_short(self.correction)],
            "harm_lost": self.harm_lost(),
            "turns_added": self.turns_added(),
            "reasons": {version.place: reason(version, self.after) for version in self.lapsed},
            "sheets": changed_sheets(*self.states) if self.states else {},
        }

    def lines(self, in_full: bool) -> Iterator[Line]:
        yield from self.outcome.lines(in_full)
        if body := list(self.every_entry() if in_full else self.main_entries()):
            yield from (Line(), *body)
        yield from self.warnings()

    def warnings(self) -> Iterator[Line]:
        """What the correction leaves as it was, though the GM may expect otherwise."""
        if (harmful := self.harm_lost()) and not self.outcome.fates.kept:
            warning = f"Careful: the harm in {entries_listed(harmful)} now falls on no one."
            yield advice(f"{warning} If it still happened, say how with `$next`.", f"amend {harmful[0]}", "harm")
        if self.is_a_merge:
            return
        if turns := self.turns_added():
            what = f"{'adds' if turns > 0 else 'removes'} {counted(abs(turns), 'turn')}"
            yield Line(f"Careful: this {what}. Later turns stay as they were played, and do not shift along.", "harm")
        if any(now.verb == "fight" for now in self.correction.edited):
            yield Line("Any later turns stay as they were played.", "warn")
        if names := listed(name for change in self.changes for name in _actions_amended(change)):
            yield Line(
                f"Any use of {names} that was already played keeps its old lines. Amend a use to change it.", "warn"
            )

    def main_entries(self) -> Iterator[Line]:
        """A few changed entries in brief, and then a count of the rest.

        The edited ones are chosen first, then those behind a fate, then those in which someone falls or gets up.
        """
        told = {change: lines for change in self.worth_telling() if (lines := self.in_brief(change))}
        fated = {place for fate in self.outcome.fates.changed for place in fate.places}
        ranked = sorted(
            told, key=lambda one: (self.is_a_merge or not one.is_edited, one.now.number not in fated, not one.is_vital)
        )
        shown = {change.now.number for change in ranked[:ENTRIES_SHOWN]}
        for change, lines in told.items():
            if change.now.number in shown:
                yield from numbered(change.now.number, lines)
        if not_shown := [version for version in self.correction.versions if version.place not in shown]:
            yield from self.summary(not_shown, {change.now.version.reason for change in ranked[:ENTRIES_SHOWN]})

    def worth_telling(self) -> Iterator[EntryDiff]:
        """The changes, less any second lapse for one reason, and any about someone whose fate a hold keeps."""
        reasons, kept = set(), self.outcome.fates.kept.keys()
        for change in self.changes:
            version = change.now.version
            concerned = page_index.characters_in(
                [*change.now.events, *decode(version.events), *(change.was.events if change.was else [])]
            )
            is_new = change.is_edited or not version.reason or version.reason not in reasons
            if is_new and (kept.isdisjoint(concerned) or (change.is_edited and not change.is_vital)):
                yield change
            reasons.add(version.reason)

    def in_brief(self, change: EntryDiff) -> list[Line]:
        version = change.now.version
        if version.standing == "lapsed":
            cause = reason(version, self.after, change.now.opening)
            return [Line(f"{capitalised(change.title)} can no longer happen. {cause}")]
        if change.is_edited:
            return list(change.in_brief()) or list(change.dice(self.is_a_merge) if version.stands else [])
        if change.was and not change.was.version.stands:
            return [Line(retold(change) or f"{capitalised(change.title)} can happen after all.")]
        return [Line(text)] if (text := retold(change)) else []

    def every_entry(self) -> Iterator[Line]:
        said: set[str] = set()
        for change in entry_diffs(self.correction.versions, self.before, self.after):
            yield from numbered(change.now.number, self.entry(change, said))

    def entry(self, change: EntryDiff, said: set[str]) -> Iterator[Line]:
        """One entry with its command and dice. `said` has the causes given for the last one, which are not repeated."""
        was, now = change.was, change.now
        version, states = now.version, (now.opening, now.closing, *([was.opening] if was else []))
        command = spell(version, *states, history=self.after)
        if not version.stands:
            cause = reason(version, self.after, now.opening)
            yield Line(f"{version.standing.title()}: {command}. {cause}".strip(), "title")
        elif was is None and self.is_a_merge:
            yield Line(f"Merged: {command}", "title")
        elif was is None or was.version.is_out:
            yield Line(f"{'Reinstated' if was else 'Inserted'}: {command}", "title")
        elif version.ruled != was.version.ruled:
            yield Line(f"Amended: {command}", "title")
        else:
            yield Line(f"{'Revised' if was.version.stands else 'Revived'}: {command}", "title")
            reasons = change.going_in()
            if unsaid := [text for text in reasons if text not in said]:
                yield Line(f"Going in: {' '.join(unsaid)}", "faint")
            said.clear()
            said.update(reasons)
        yield from change.in_full()
        yield from change.dice(self.is_a_merge and was is None)

    def summary(self, not_shown: Sequence[Version], reasons_told: set[str]) -> Iterator[Line]:
        """A few lines for the changed entries that there is no room for. Lapses are grouped by their reason."""
        by_reason: dict[str, list[Version]] = {}
        for version in not_shown:
            if version.standing == "lapsed" and not self.outcome.fates.kept:
                by_reason.setdefault(version.reason, []).append(version)
        lapses = list(by_reason.values())[:ENTRIES_SHOWN]
        for alike in lapses:
            either = " either" * (alike[0].reason in reasons_told)
            yield Line(f"{_several(alike)} can no longer happen{either}. {reason(alike[0], self.after)}")
        summed_up = {version.place for alike in lapses for version in alike}
        rest = [
            one
            for one in not_shown
            if one.place not in summed_up and (self.is_a_merge or one.ruled != self.correction.number)
        ]
        how = f"`wyrdlog log --entry {self.correction.number}` shows" if self.is_written else "--full shows"
        if rest:
            yield to_see_more(f"{how} it all.", f"{_several(rest)} also change{'s' * (len(rest) == 1)}")


def _actions_amended(change: EntryDiff) -> list[str]:
    """The names of the actions and saved attacks that an amended entry gave, and now gives otherwise."""
    events = change.was.events if change.was and change.is_edited and change.now.version.stands else []
    gone = [event for event in events if event not in change.now.events]
    return [
        one.action.name if isinstance(one, Learned) else one.name for one in gone if isinstance(one, Learned | Armed)
    ]


def _is_a_turn(version: Version) -> bool:
    return version.stands and version.verb == "next"


def _several(versions: Sequence[Version]) -> str:
    """These entries as a sentence's subject. Many are only counted, since the report is read aloud."""
    places = sorted(version.place for version in versions)
    if len(places) <= NUMBERS_SHOWN:
        return capitalised(entries_listed(places))
    return f"{len(places):,} entries from {versions[0].root} to {versions[-1].root}"


def sheet_changes(before: State, after: State) -> list[Line]:
    """How the sheets differ between two states. This is for a script, whose many writes have no one report."""
    sheets = outcomes.sheets_today(before, after).values()
    return [Line(" ".join(sentences)) for sentences in sheets] or [Line(outcomes.ALL_THE_SAME)]
