"""`log`, `search`, `replay` and `disputes`: reading the story."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated

from wyrdlog.ledger.refusal import BadUsage
from wyrdlog.projections.names import pick_text
from wyrdlog.projections.readers import moments as story_moments
from wyrdlog.projections.readers.journal import Journal
from wyrdlog.projections.readers.passages import Passage
from wyrdlog.projections.story import END, START
from wyrdlog.rules.fields import Kind, Option, Positive, Word
from wyrdlog.table.catalogue import all_verbs
from wyrdlog.table.reply import Data, Reply
from wyrdlog.table.table import Table
from wyrdlog.table.text import Line
from wyrdlog.table.verbs.show import Anyone
from wyrdlog.table.views import entries
from wyrdlog.table.views.narration import holds_beside, numbered, tell
from wyrdlog.table.views.report import Report
from wyrdlog.table.views.search import Search
from wyrdlog.table.words import moments
from wyrdlog.table.words.forms import ReadRequest

KINDS = {name: name for name, verb in all_verbs().items() if not verb.home or name in entries.DEEDS}
KINDS |= {"import": "import", "import-roll": "import-roll"}

Session = Annotated[Positive | None, Option("Only this session.", "N")]
HowMany = Annotated[Positive, Option("How many.", "N", name="-n")]
Every = Annotated[bool, Option("Every one that matches.")]


class Log(ReadRequest):
    """The latest entries, in story order. Struck and amended ones stay, with who, when and why.

    wyrdlog log Mira --field doom
    wyrdlog log --session 3 --kind hit --grep troll
    wyrdlog log --entry 14
    """

    name: Anyone = ""
    session: Session = None
    kind: Annotated[str, Option("Only this verb.", "VERB", words=KINDS)] = ""
    field: Annotated[str, Option("Only what changed this key of a sheet.", "FIELD")] = ""
    grep: Annotated[str, Option("Only entries whose telling has this text.", "TEXT")] = ""
    last: HowMany = 20
    all: Every = False
    entry: Annotated[int | None, Option("One entry in full: its dice and every version.", "N", Kind.ENTRY)] = None

    def run(self, table: Table) -> Reply:
        journal = table.campaign.journal(self.players)
        if self.entry:
            passage = journal.passage(self.entry)
            return Reply(lambda: _data_in_full(journal, passage), lambda: _in_full(journal, passage))
        if self.name.isdigit() and all(who.name != self.name for who in journal.state().characters.values()):
            raise BadUsage(f"'{self.name}' is not a name.", f"Write `log --entry {self.name}` or `log -n {self.name}`.")
        search = self.search(journal)
        is_whole = self.all or (self.session and "last" not in self.fields_given)

        def found() -> Iterable[Passage]:
            return search.forwards() if is_whole else reversed(list(islice(search.backwards(), self.last)))

        return Reply(lambda: _listing(journal, found()), lambda: _lines(search, found()))

    def search(self, journal: Journal) -> Search:
        who = journal.find(self.name) if self.name else None
        first, last = story_moments.of_session_or_all(journal.story, self.session)
        state = journal.state()
        searched = [] if not self.field else [who] if who else journal.sheets(state)
        keys = {key for sheet in searched for key in sheet.facts(state.rules)}
        field = self.field and pick_text(
            self.field.replace("-", "_"), sorted(keys), "key on a sheet called", "Add a character first."
        )
        return Search(journal, who.id if who else "", self.kind, field, self.grep, first, last)


def _listing(journal: Journal, passages: Iterable[Passage]) -> Data:
    return {"entries": [_data(journal, passage) for passage in passages]}


def _data(journal: Journal, passage: Passage) -> Data:
    day = journal.played_on(passage)
    return entries.data(journal, passage) | ({"played_on": day} if day else {})


def _lines(search: Search, passages: Iterable[Passage]) -> Iterator[Line]:
    sitting = None
    for passage in passages:
        day = search.journal.played_on(passage) or entries.local_time(passage.entry.at).split()[0]
        if sitting != (day, passage.entry.author):
            sitting = (day, passage.entry.author)
            yield Line(f"{day}, recorded by {passage.entry.author}", "faint")
        changes = [Line(text, "title") for text in search.changed(passage)] if search.field else []
        yield from entries.in_a_log(search.journal, passage, above=changes)
    if sitting is None:
        yield Line("No entry matches.", "faint")


def _in_full(journal: Journal, passage: Passage) -> Iterator[Line]:
    entry, story = passage.entry, journal.story
    yield Line(f"Recorded by {entry.author}, {entries.local_time(entry.at)}", "faint")
    yield from entries.in_a_log(journal, passage, entries.EVERY_LINE, below=entries.dice_in_full(journal, passage))
    if journal.for_players:  # the past had its own secrets and its own NPCs
        return
    for version in passage.versions[:-1]:
        if version.stands and version.origin == version.entry:
            then = Journal(story.as_recorded(version.entry))
            for earlier in then.forwards(first=version.position, last=version.position):
                yield Line(f"As it stood at entry {version.entry}:", "title")
                yield from numbered(entry.number, tell(earlier.steps))
    if report := _report(journal, passage):
        yield Line()
        yield from report.lines(in_full=True)


def _report(journal: Journal, passage: Passage) -> Report | None:
    """A correction's report, as it was given. A line of an inserted script has none of its own."""
    entry, story = passage.entry, journal.story
    if journal.for_players or not entry.corrects or (passage.versions and passage.versions[0].entry != entry.number):
        return None
    return None if passage.versions and passage.version.root == entry.number else Report.of_write(story, entry)


def _data_in_full(journal: Journal, passage: Passage) -> Data:
    report = _report(journal, passage)
    return {"entries": [_data(journal, passage) | (report.data() if report else {})]}


class SearchFor(ReadRequest):
    """The latest entries that have all the words, in any order. A character is found by any name that they have had.

    wyrdlog search bell chapel
    wyrdlog search Mira troll --session 3
    """

    words: Annotated[str, Word("WORDS", Kind.PROSE)]
    session: Session = None
    last: HowMany = 20
    all: Every = False

    def run(self, table: Table) -> Reply:
        if not self.words.strip():
            raise BadUsage("There is nothing to search for.", "Write: wyrdlog search WORDS")
        journal = table.campaign.journal(self.players)
        first, last = story_moments.of_session_or_all(journal.story, self.session)
        search = Search(journal, first=first, last=last, words=self.words)
        latest = list(islice(search.backwards(), None if self.all else self.last + 1))
        found = latest[: None if self.all else self.last][::-1]
        has_more = len(found) < len(latest)
        more = [Line("Earlier entries match too: --all lists them.", "faint")] if has_more else []
        return Reply(lambda: _listing(journal, found) | {"more": has_more}, lambda: [*_lines(search, found), *more])


class Replay(ReadRequest):
    """The corrected story from its start, each change with its before and after.

    wyrdlog replay --from s3 --to s3
    wyrdlog replay Mira --from 12 --step
    """

    name: Anyone = ""
    start: moments.From = ""
    to: Annotated[str, Option("End with an entry, a session or a date.", "MOMENT", Kind.MOMENT)] = ""
    step: Annotated[bool, Option("Wait for Enter after each entry.")] = False

    def run(self, table: Table) -> Reply:
        journal = table.campaign.journal(self.players)
        search = Search(
            journal,
            journal.find(self.name).id if self.name else "",
            first=moments.stretch(self.start, journal.story).first if self.start else START,
            last=moments.stretch(self.to, journal.story).last if self.to else END,
        )

        def played() -> Iterator[Passage]:
            return (passage for passage in search.forwards() if passage.steps)

        def lines() -> Iterator[Line]:
            passage = None
            for passage in played():
                before, after = holds_beside(passage.steps)
                yield from (*before, *numbered(passage.number, tell(passage.steps)), *after)
                if self.step and table.ask and table.ask("[Enter for the next, q to stop]", []).lower() == "q":
                    return
            if passage is None:
                yield Line("Nothing happened in that stretch.", "faint")

        return Reply(lambda: _listing(journal, played()), lines)


class Disputes(ReadRequest):
    """Each ruling that is still in question, with its grounds.

    wyrdlog disputes
    """

    def run(self, table: Table) -> Reply:
        journal = table.campaign.journal(self.players)
        disputed = [journal.passage(place) for place in journal.disputes]

        def lines() -> Iterator[Line]:
            for passage in disputed:
                yield from entries.in_a_log(journal, passage)
            settle = "Settle one with `wyrdlog uphold N`, `undo N` or `amend N`."
            yield Line(settle if disputed else "Nothing is in dispute.", "faint")

        return Reply(lambda: {"open": list(journal.disputes), **_listing(journal, disputed)}, lines)
