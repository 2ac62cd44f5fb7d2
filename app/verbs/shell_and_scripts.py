"""`run`: a script of lines, played as one transaction."""

import json
import weakref
from collections.abc import Iterable, Iterator
from itertools import chain
from math import inf
from tempfile import SpooledTemporaryFile
from typing import Annotated, NamedTuple

from wyrdlog.app import dispatch
from wyrdlog.app.catalogue import verb_named
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import lines, values
from wyrdlog.app.parsing.game_files import no_files_from
from wyrdlog.app.reply import Reply
from wyrdlog.app.text import changes
from wyrdlog.app.text.differences import differing
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.report import sheet_changes
from wyrdlog.app.verbs.correction_steps import Correcting
from wyrdlog.app.verbs.script_files import Script
from wyrdlog.app.verbs.script_insertion import insert_script
from wyrdlog.app.verbs.shell import Completion, Play  # noqa: F401 - the catalogue looks for these here
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.fields import Kind, Option, Word, fields_of
from wyrdlog.wording import counted

TELLING_IN_MEMORY = 2**20
LINES_TOLD = 200
"""A longer script is only summed up, unless --verbose is given."""


class Run(Correcting):
    """One line a command, with # for comment lines. If any line is refused, nothing is written.
    With --before it is one correction, for an evening typed up late, and takes a correction's options.

    wyrdlog run party.txt
    wyrdlog run fixes.txt --dry-run
    wyrdlog run tuesday.txt --before 212 --why "typed up late"
    """

    file: Annotated[str, Word("FILE", Kind.PATH)]
    verbose: Annotated[bool, Option("Tell every entry, however long the script.")] = False
    before: Annotated[int | None, Option("Insert it all just before this entry.", "N", Kind.ENTRY)] = None
    dry_run: Annotated[bool, Option("Show what it would do, and write nothing.")] = False

    def run(self, client: Client) -> Reply:
        with no_files_from("a script"):  # which may be someone else's
            return self.run_script(client, Script(self.file))

    def run_script(self, client: Client, script: Script) -> Reply:
        if self.before is not None:
            return insert_script(client, self.but(full=self.full or self.verbose), script, self.before)
        for field in fields_of(Correcting):
            if field.name in self.model_fields_set - {"dry_run", "full"}:
                raise BadUsage(
                    f"{values.flag(field)} is for a script that is inserted with --before N.",
                    "Add --before, or put the option on the lines that need it.",
                )
        with client.writing(self.dry_run, in_steps=True):
            result, after = self.play(client, script), client.campaign.state
        if self.dry_run:
            return _dry_run_reply(result, after)
        summary = Line(f"Played {counted(result.lines, 'line')}, and wrote {_entries(result)}.", "good")
        data = {"lines": result.lines, "entries": result.entries, "entry": result.head}
        return Reply(lambda: data, lambda: chain(result.replies, [summary]))

    def play(self, client: Client, script: Script) -> "_Result":
        replies, count, first, before = _SpooledLines(), 0, 0, State()
        most_shown = inf if self.verbose or self.full else LINES_TOLD
        for count, (number, line) in enumerate(script, 1):
            with script.naming_line(number):
                words = lines.split(line)
                is_init = _verb(words) == "init"
                if is_init and count > 1:
                    raise Refusal("Only a script's first line may begin a campaign.", "Take this one out.")
                if not is_init and count == 1:
                    first, before = client.campaign.history.head, client.campaign.state
                reply = dispatch.run(client, words)
                if is_init and self.dry_run:
                    replies.add(line for line in reply.lines() if line.role != "advice")  # on a ledger that won't exist
                elif count <= most_shown:
                    replies.add(reply.lines())
        head = client.campaign.history.head
        if not count:
            first, before = head, client.campaign.state
        return _Result(count, head - first, head, before, replies if count <= most_shown else ())


class _Result(NamedTuple):
    """How many lines a script had and how many entries it wrote, the state before it, and its lines' replies."""

    lines: int
    entries: int
    head: int
    before: State
    replies: Iterable[Line]


def _entries(result: _Result) -> str:
    return counted(result.entries, "entry", "entries")


def _dry_run_reply(result: _Result, after: State) -> Reply:
    before, fates = result.before, []
    for id in differing(before, after):
        was, now = before.characters.get(id), after.characters.get(id)
        if now and now.dead != bool(was and was.dead):
            fates.append(now.name)
    opening = Line("A dry run: nothing is written.", "faint")
    ending = [
        Line(),
        Line(f"{counted(result.lines, 'line')} would write {_entries(result)}. Nothing was written."),
        Line("Any dice that the script does not give are only one way that they could fall.", "faint"),
        Line("If it were run:", "title"),
        *sheet_changes(before, after),
    ]
    data = {
        "dry_run": True,
        "lines": result.lines,
        "entries": result.entries,
        "fates": fates,
        "sheets": changes.of_sheets(before, after),
    }
    return Reply(lambda: data, lambda: chain([opening], result.replies, ending))


class _SpooledLines:
    """Replies that cannot be shown until the whole script has been written. Past a size, they wait on the disk."""

    def __init__(self) -> None:
        self.spool = SpooledTemporaryFile(TELLING_IN_MEMORY, "w+")  # noqa: SIM115 - it lasts as long as the reply
        weakref.finalize(self, self.spool.close)

    def add(self, replies: Iterable[Line]) -> None:
        self.spool.writelines([f"{json.dumps(line)}\n" for line in replies])

    def __iter__(self) -> Iterator[Line]:
        self.spool.seek(0)
        for row in self.spool:
            yield Line(*json.loads(row))


def _verb(words: list[str]) -> str:
    """A line's verb. Refuses one that names a file or takes over the terminal."""
    verb = words[0].lower() if words else ""
    if verb_named(verb).is_local and verb != "init":
        raise Refusal(f"`{verb}` cannot be part of a script.", "Run it by itself.")
    return verb
