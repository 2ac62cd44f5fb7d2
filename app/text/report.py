"""The report of a correction: what the GM reads out to the table."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wyrdlog.app.parsing.spelling import spell
from wyrdlog.app.reply import Data
from wyrdlog.app.text import outcomes
from wyrdlog.app.text.differences import changed_sheets, difference
from wyrdlog.app.text.entries import reason
from wyrdlog.app.text.line import Line, advice, to_see_more
from wyrdlog.app.text.narration import abridged, die_text, labelled, numbered, own_and_held, rule_in_force, tell
from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Bookkeeping, Event, Tested
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.ledger.events.effects import EffectEnded, NumberShifted
from wyrdlog.ledger.kept import MERGE
from wyrdlog.ledger.notation import face_name
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import History
from wyrdlog.projections.holds import Layout
from wyrdlog.projections.queries.replayed_entries import FoldStep, PageReader, ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.rules.corrections.diff import diff
from wyrdlog.rules.corrections.redecide import held_ids
from wyrdlog.rules.corrections.reversal import changes_by
from wyrdlog.rules.corrections.undo import entries_of
from wyrdlog.wording import counted, entries_listed, listed

ENTRIES_SHOWN = 8
ENTRIES_READ = 32
"""The entries shown are chosen from this many of the first that change."""
NUMBERS_SHOWN = 4
LINES_AN_ENTRY = 8


class EntryDiff:
    """One entry that a correction changes: its old narration, its new one, and why the two differ."""

    def __init__(self, was: ReplayedEntry | None, now: ReplayedEntry) -> None:
        self.was, self.now = was, now
        self.old, self.new = tell(was.steps) if was else [], tell(now.steps)

    @property
    def is_vital(self) -> bool:
        """Whether someone falls, dies or gets up in one version and not in the other."""
        return _statuses(self.was) != _statuses(self.now)

    @property
    def matters(self) -> bool:
        """Whether the effects differ, and not only the arithmetic. A miss that is still a miss does not matter."""
        return self.old != self.new and _effects(self.was) != _effects(self.now)

    def going_in(self) -> list[str]:
        """What differs as the entry begins, in its characters' sheets and in the house rules."""
        assert self.was
        before, after = self.was.opening, self.now.opening
        events = [event for event in (*self.was.events, *self.now.events) if not _follows_from_another(event)]
        concerned = after.characters.among(page_index.characters_in(events))
        reasons = [text for who in concerned if (text := difference(who.id, before, after))]
        rules = [rule_in_force(key, value) for key, value in after.rules.items() if before.rules.get(key) != value]
        return reasons + rules

    def outcome(self, in_full: bool) -> Iterator[Line]:
        """The `was:` and `now:` lines."""
        now, old, new = self.now, self.old, self.new
        if old == new:
            if self.was and now.version.stands:
                yield Line("The outcome is the same.", "faint")
            return
        if not in_full:
            own, held = own_and_held(now.steps)
            old, new = _differing(old, own)
            old, new = (abridged(lines, LINES_AN_ENTRY, now.number) for lines in (old, new + held))
        yield from labelled("was: ", [line._replace(tone="faint") for line in old])
        yield from labelled("now: " if old else "also: " if self.old else "", new)

    def dice(self, is_merged: bool) -> Iterator[Line]:
        """A line for each way in which the entry's dice differ: changed, set aside, back in play, owed or new."""
        old, new = _faces(self.was.events if self.was else []), _faces(self.now.events)
        ever = old.copy()
        for version in self.now.versions[:-1]:
            ever |= _faces(decode(version.events))
        unused, fresh = list((old - new).elements()), list((new - ever).elements())
        changed, given, owed = [], list[Rolled](), list[Rolled]()
        for die in fresh:
            if misread := next((other for other in unused if _is_for_the_same(die, other)), None):
                unused.remove(misread)
                changed.append(f"{die_text(misread)} to {face_name(die.sides, die.face)}")
            else:
                (owed if die.late else given).append(die)
        groups = {
            "Changed": changed,
            "Set aside": list(map(die_text, unused)),
            "Back in play": list(map(die_text, ((new & ever) - old).elements())),
            "Owed, and now rolled": list(map(die_text, owed)),
            "New": [] if is_merged else list(map(die_text, given)),
        }
        yield from (Line(f"{what}: {listed(dice)}.", "faint") for what, dice in groups.items() if dice)


def _follows_from_another(event: Event) -> bool:
    """Whether an event is only what someone else's doing brought, so that its character's sheet explains nothing."""
    return isinstance(event, Bookkeeping | NumberShifted) or (type(event) is EffectEnded and event.why == "source")


def _steps(replayed: ReplayedEntry | None) -> list[FoldStep]:
    return replayed.steps[: Layout.of(replayed.events).after.start] if replayed else []


def _statuses(replayed: ReplayedEntry | None) -> list[tuple[str, str]]:
    """Each change of someone's status."""
    return [
        (now.id, now.status)
        for event, before, after in _steps(replayed)
        if (was := before.characters.get(event.who)) and (now := after.characters.get(event.who))
        if was.status != now.status
    ]


def _effects(replayed: ReplayedEntry | None) -> list[object]:
    """Whether each roll succeeded, and each sheet as it was left by what happened to it."""
    return [
        event.success if isinstance(event, Tested) else after.characters.get(event.who)
        for event, before, after in _steps(replayed)
        if isinstance(event, Tested) or after is not before
    ]


def _differing(old: list[Line], new: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines of each narration that the other lacks."""
    gone, come = [line for line in old if line not in new], [line for line in new if line not in old]
    if gone and new and not come:
        return gone, [Line("That part does not happen.", "faint")]
    return (gone, come) if come or gone else (old, new)


def _faces(events: Iterable[Event]) -> Counter[Rolled]:
    """The dice among some events. Occasions are ignored, since a die of the first release gains one when revised."""
    return Counter(event.but(occasion="", aside=False) for event in events if type(event) is Rolled)


def _is_for_the_same(die: Rolled, other: Rolled) -> bool:
    return (die.who, die.purpose, die.sides) == (other.who, other.purpose, other.sides) and die.face != other.face


class Report(NamedTuple):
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
            lapsed.place
            for lapsed in self.lapsed
            if any(event.harms for event in decode(lapsed.events) if event.who not in held_ids(lapsed))
        ]

    def turns_added(self) -> int:
        """How many more `next` entries stand than did."""
        added = 0
        for now in self.correction.edited:
            was = self.before.place(now.place).versions[-1:] if now.place <= self.before.head else []
            added += _is_a_turn(now) - sum(map(_is_a_turn, was))
        return added

    def data(self) -> Data:
        redecided = [now for now in self.correction.versions if now.ruled != self.correction.number]
        return {
            "named": [version.place for version in self.correction.edited],
            "revised": [version.place for version in redecided if version.stands],
            "lapsed": [version.place for version in self.lapsed],
            "fates": list(self.correction.fates.values()),
            "held": list(self.correction.held.values()),
            "short": [version.place for version in outcomes.short(self.correction)],
            "harm_lost": self.harm_lost(),
            "turns_added": self.turns_added(),
            "reasons": {version.place: reason(version, self.after) for version in self.lapsed},
            "sheets": changed_sheets(*self.states) if self.states else {},
        }

    def outcome(self, in_full: bool) -> Iterator[Line]:
        """The first part of the report: who lives or dies, today's sheets, and who is held."""
        return outcomes.lines(self.correction, self.before, self.after, self.states, in_full)

    def lines(self, in_full: bool) -> Iterator[Line]:
        yield from self.outcome(in_full)
        if harmful := self.harm_lost():
            warning = f"Careful: the harm in {entries_listed(harmful)} now falls on no one."
            yield advice(f"{warning} If it still happened, say how with `$next`.", f"amend {harmful[0]}", "harm")
        if (turns := self.turns_added()) and not self.is_a_merge:
            what = f"{'adds' if turns > 0 else 'removes'} {counted(abs(turns), 'turn')}"
            yield Line(f"Careful: this {what}. Later turns stay as they were played, and do not shift along.", "harm")
        if not self.is_a_merge and any(now.verb == "fight" for now in self.correction.edited):
            yield Line("Any later turns stay as they were played.", "warn")
        shown = self.entry_diffs(self.correction.versions) if in_full else self.most_important()
        if shown:
            yield Line()
        said: set[str] = set()
        for change in shown:
            yield from numbered(change.now.number, self.entry(change, said, in_full))
        places = {change.now.number for change in shown}
        if not_shown := [version for version in self.correction.versions if version.place not in places]:
            yield from self.summary(not_shown)

    def entry_diffs(self, versions: Sequence[Version]) -> list[EntryDiff]:
        earlier = {replayed.number: replayed for replayed in PageReader(self.before).places(versions)}
        return [EntryDiff(earlier.get(now.number), now) for now in PageReader(self.after).places(versions)]

    def most_important(self) -> list[EntryDiff]:
        """The entries to show: the edited ones, then those where someone falls or no longer does, then the earliest."""
        edited, vital, others, slight, reasons = [], [], [], [], set()
        edited_places = {version.place for version in self.correction.edited}
        candidates = [*self.correction.edited[:ENTRIES_SHOWN], *self.correction.versions[:ENTRIES_READ]]
        for change in self.entry_diffs(candidates):
            version = change.now.version
            if version.place in edited_places:
                edited.append(change)
            elif change.is_vital:
                vital.append(change)
            elif change.matters if version.stands else version.reason not in reasons:
                others.append(change)
            elif version.stands and change.old != change.new:
                slight.append(change)
            reasons.add(version.reason)
        if len(self.correction.versions) <= ENTRIES_SHOWN or not (vital or others):
            others += slight
        return sorted([*edited, *vital, *others][:ENTRIES_SHOWN], key=lambda change: change.now.version.position)

    def entry(self, change: EntryDiff, said: set[str], in_full: bool) -> Iterator[Line]:
        """The lines for one changed entry. `said` has the causes given for the last one, which are not repeated."""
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
        yield from change.outcome(in_full)
        if version.stands or in_full:
            yield from change.dice(self.is_a_merge and was is None)

    def summary(self, not_shown: Sequence[Version]) -> Iterator[Line]:
        """A few lines for the changed entries that there is no room for. Lapses are grouped by their reason."""
        by_reason: dict[str, list[Version]] = {}
        for version in not_shown:
            if version.standing == "lapsed":
                by_reason.setdefault(version.reason, []).append(version)
        lapses = list(by_reason.values())[:ENTRIES_SHOWN]
        for first, *others in lapses:
            cause = reason(first, self.after)
            if others:
                yield Line(f"{_several([first, *others], 'lapse')} {cause}")
            else:
                yield from numbered(first.place, [Line(f"Lapsed: {spell(first, history=self.after)}. {cause}")])
        summed_up = {version.place for alike in lapses for version in alike}
        if rest := [version for version in not_shown if version.place not in summed_up]:
            yield Line(_several(rest, "change"))
        how = f"`wyrdlog log --entry {self.correction.number}` shows" if self.is_written else "Add --full to see"
        yield to_see_more(f"{how} every one.")


def _is_a_turn(version: Version) -> bool:
    return version.stands and version.verb == "next"


def _several(versions: Sequence[Version], verb: str) -> str:
    """A sentence that says these entries lapse or change. Many are only counted, since the report is read aloud."""
    places = [version.place for version in versions]
    if len(places) == 1:
        return f"Entry {places[0]} also {verb}s."
    if len(places) <= NUMBERS_SHOWN:
        return f"Entries {listed(places)} also {verb}."
    return f"{len(places):,} more entries {verb}, from {places[0]} to {places[-1]}."


def sheet_changes(before: State, after: State) -> list[Line]:
    """How the sheets differ between two states. This is for a script, whose many writes have no one report."""
    fates, sheets = outcomes.today(before, after)
    return [*map(Line, [*fates.values(), *sheets.values()])] or [Line(outcomes.ALL_THE_SAME)]
