"""`log`, `search`, `replay` and `disputes`: the verbs that read the history."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Annotated

from wyrdlog.app.catalogue import all_verbs
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import moments, values
from wyrdlog.app.parsing.forms import ReadRequest
from wyrdlog.app.parsing.things import field_called
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text import entries, rulings
from wyrdlog.app.text.line import Line, advice, to_see_more
from wyrdlog.app.text.narration import holds_beside, numbered, tell
from wyrdlog.app.text.report import Report
from wyrdlog.app.text.search import Search
from wyrdlog.app.verbs.show import Anyone
from wyrdlog.projections.history import END, START
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.queries.spans import Span, span_of
from wyrdlog.refusal import BadUsage
from wyrdlog.rules.fields import Kind, Option, Positive, Word


class EntryVerbs(Mapping[str, str]):
    """The verbs that make entries. Listing them loads every game, so that waits until `--kind` is used."""

    @cached_property
    def names(self) -> dict[str, str]:
        verbs = (name for name, verb in all_verbs().items() if not verb.request or name in entries.PAST_TENSES)
        return {name: name for name in (*verbs, "import", "import-roll")}

    def __getitem__(self, name: str) -> str:
        return self.names[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


class SpanRequest(ReadRequest):
    """A request that can be narrowed to a session, or to some scenes."""

    session: Annotated[Positive | None, Option("Only this session.", "N")] = None
    scene: Annotated[str, Option("Only the scenes whose titles have these words.", "WORDS")] = ""

    @property
    def is_narrowed(self) -> bool:
        return bool(self.session or self.scene)

    def span(self, view: HistoryView) -> Span:
        return span_of(view.history, self.session, self.scene)


class ListRequest(SpanRequest):
    """A request that lists only the latest of what it finds, unless told."""

    last: Annotated[Positive, Option("How many.", "N", name="-n")] = 20
    all: Annotated[bool, Option("Every one that matches.")] = False

    def most(self, is_whole: bool = False) -> int | None:
        """How many to list, or None for all. A `-n` that is typed always counts."""
        return None if (self.all or is_whole) and "last" not in self.model_fields_set else self.last


class Log(ListRequest):
    """The latest entries, in story order. Struck and amended ones stay, with who, when and why.

    wyrdlog log Mira --field doom
    wyrdlog log --session 3 --kind hit --grep troll
    wyrdlog log --entry 14
    """

    name: Anyone = ""
    kind: Annotated[str, Option("Only this verb.", "VERB", words=EntryVerbs())] = ""
    field: Annotated[str, Option("Only what changed this key of a sheet, or this count.", "FIELD")] = ""
    grep: Annotated[str, Option("Only entries whose telling has this text.", "TEXT")] = ""
    entry: Annotated[int | None, Option("One entry in full: its dice and every version.", "N", Kind.ENTRY)] = None

    def run(self, client: Client) -> Reply:
        view = client.campaign.view(self.players)
        if self.entry:
            replayed = view.replayed(self.entry)
            report = _report(view, replayed)
            return Reply(
                lambda: {"entries": [entries.data(view, replayed) | (report.data() if report else {})]},
                lambda: _in_full(view, replayed, report),
            )
        if self.name.isdigit() and all(who.name != self.name for who in view.state().characters.values()):
            raise BadUsage(f"'{self.name}' is not a name.", f"Write `log --entry {self.name}` or `log -n {self.name}`.")
        search, most = self.search(view), self.most(self.is_narrowed)

        def found() -> Iterable[ReplayedEntry]:
            return reversed(list(islice(search.backwards(), most))) if most else search.forwards()

        return Reply(lambda: _listing(view, found()), lambda: _lines(search, found()))

    def search(self, view: HistoryView) -> Search:
        who = values.anyone(self.name, view) if self.name else None
        field = field_called(view, self.field, who) if self.field else None
        return Search(view, who.id if who else "", self.kind, field, self.grep, self.span(view))


def _listing(view: HistoryView, replayed_entries: Iterable[ReplayedEntry]) -> Data:
    return {"entries": [entries.data(view, replayed) for replayed in replayed_entries]}


def _lines(search: Search, replayed_entries: Iterable[ReplayedEntry]) -> Iterator[Line]:
    heading = None
    for replayed in replayed_entries:
        day = search.view.played_on(replayed) or entries.local_time(replayed.entry.at).split()[0]
        if heading != (day, replayed.entry.author):
            heading = (day, replayed.entry.author)
            yield Line(f"{day}, recorded by {replayed.entry.author}", "faint")
        changes = [Line(text, "title") for text in search.changed(replayed)] if search.field else []
        yield from entries.in_a_log(search.view, replayed, above=changes)
    if heading is None:
        yield Line("No entry matches.", "faint")


def _in_full(view: HistoryView, replayed: ReplayedEntry, report: Report | None) -> Iterator[Line]:
    """The lines of `log --entry`."""
    entry, history = replayed.entry, view.history
    yield Line(f"Recorded by {entry.author}, {entries.local_time(entry.at)}", "faint")
    yield from entries.in_a_log(view, replayed, entries.EVERY_LINE, below=entries.dice_in_full(view, replayed))
    if view.for_players:  # the past had its own secrets and its own NPCs
        return
    for version in replayed.versions[:-1]:
        if version.stands and version.written_by == version.entry:
            then = HistoryView(history.as_recorded(version.entry))
            for earlier in then.forwards(first=version.position, last=version.position):
                yield Line(f"As it stood at entry {version.entry}:", "title")
                yield from numbered(entry.number, tell(earlier.steps))
    if report:
        yield Line()
        yield from report.lines(in_full=True)


def _report(view: HistoryView, replayed: ReplayedEntry) -> Report | None:
    """A correction's report, as it was first given. A line of an inserted script has none of its own."""
    entry, versions = replayed.entry, replayed.versions
    has_none = versions and (versions[0].entry != entry.number or versions[-1].root == entry.number)
    return None if view.for_players or not entry.corrects or has_none else Report.of_write(view.history, entry)


class SearchFor(ListRequest):
    """The latest entries that have all the words, in any order. A character is found by any name that they have had.

    wyrdlog search bell chapel
    wyrdlog search Mira troll --session 3
    """

    words: Annotated[str, Word("WORDS", Kind.PROSE)]

    def run(self, client: Client) -> Reply:
        if not self.words.strip():
            raise BadUsage("There is nothing to search for.", "Write: $next", next="search WORDS")
        view = client.campaign.view(self.players)
        search, most = Search(view, span=self.span(view), words=self.words), self.most()
        latest = list(islice(search.backwards(), most and most + 1))
        found = latest[:most][::-1]
        has_more = len(found) < len(latest)
        more = [to_see_more("--all lists them.", "Earlier entries match too")] if has_more else []
        return Reply(lambda: _listing(view, found) | {"more": has_more}, lambda: [*_lines(search, found), *more])


class Replay(ReadRequest):
    """The corrected story from its start, each change with its before and after.

    wyrdlog replay --from s3 --to s3
    wyrdlog replay Mira --from 12 --step
    """

    name: Anyone = ""
    start: moments.From = ""
    to: Annotated[str, Option("End with an entry, a session or a date.", "MOMENT", Kind.MOMENT)] = ""
    step: Annotated[bool, Option("Wait for Enter after each entry.")] = False

    def run(self, client: Client) -> Reply:
        view = client.campaign.view(self.players)
        who = values.anyone(self.name, view).id if self.name else ""
        first = moments.stretch(self.start, view.history).first if self.start else START
        last = moments.stretch(self.to, view.history).last if self.to else END
        search = Search(view, who, span=Span.between(first, last))

        def played() -> Iterator[ReplayedEntry]:
            return (replayed for replayed in search.forwards() if replayed.steps)

        def lines() -> Iterator[Line]:
            replayed = None
            for replayed in played():
                before, after = holds_beside(replayed.steps)
                yield from (*before, *numbered(replayed.number, tell(replayed.steps)), *after)
                if self.step and client.ask and client.ask("[Enter for the next, q to stop]", []).lower() == "q":
                    return
            if replayed is None:
                yield Line("Nothing happened in that stretch.", "faint")

        return Reply(lambda: _listing(view, played()), lines)


class Disputes(ReadRequest):
    """Each ruling that is still in question, with its grounds.

    wyrdlog disputes
    wyrdlog disputes --all
    """

    all: Annotated[bool, Option("Every ruling: settled disputes and corrections too, with their reasons.")] = False

    def run(self, client: Client) -> Reply:
        view = client.campaign.view(self.players)
        disputed = [view.replayed(place) for place in view.disputes]

        def lines() -> Iterator[Line]:
            for replayed in disputed:
                yield from entries.in_a_log(view, replayed)
            settle = advice("Settle one with `$next`, `undo N` or `amend N`.", "uphold N")
            yield settle if disputed else Line("Nothing is in dispute.", "faint")

        def data() -> Data:
            return {"open": list(view.disputes), **_listing(view, disputed)}

        if not self.all:
            return Reply(data, lines)
        every = rulings.rulings_in(view)
        return Reply(lambda: data() | {"rulings": rulings.data(view, every)}, lambda: rulings.lines(view, every))
