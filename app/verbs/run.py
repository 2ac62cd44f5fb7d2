"""`run`: a script of lines, played as one transaction."""

import json
import weakref
from collections.abc import Iterable, Iterator
from itertools import chain
from math import inf
from tempfile import SpooledTemporaryFile
from typing import Annotated

from wyrdlog.app import dispatch
from wyrdlog.app.catalogue import verb_named
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import lines, values
from wyrdlog.app.parsing.game_files import no_files_from
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text import changes
from wyrdlog.app.text.differences import differing
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.report import sheet_changes
from wyrdlog.app.verbs.correction_steps import Correcting
from wyrdlog.app.verbs.script_files import Script
from wyrdlog.app.verbs.script_insertion import insert_script
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.fields import Kind, Option, Word, fields_of
from wyrdlog.wording import counted

REPLIES_IN_MEMORY = 2**20
LINES_SHOWN = 200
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
            count, first, before, replies = self.play(client, script)
            head, after = client.campaign.history.head, client.campaign.state
        data: Data = {"lines": count, "entries": head - first}
        played, entries = counted(count, "line"), counted(head - first, "entry", "entries")
        if not self.dry_run:
            summary = Line(f"Played {played}, and wrote {entries}.", "good")
            return Reply(lambda: data | {"entry": head}, lambda: chain(replies, [summary]))
        opening = Line("A dry run: nothing is written.", "faint")
        ending = [
            Line(),
            Line(f"{played} would write {entries}. Nothing was written."),
            Line("Any dice that the script does not give are only one way that they could fall.", "faint"),
            Line("If it were run:", "title"),
            *sheet_changes(before, after),
        ]
        data = {"dry_run": True, **data, "fates": _fates(before, after), "sheets": changes.of_sheets(before, after)}
        return Reply(lambda: data, lambda: chain([opening], replies, ending))

    def play(self, client: Client, script: Script) -> tuple[int, int, State, Iterable[Line]]:
        """Play each line. Returns how many there were, the head and the state before them, and their replies."""
        replies, count, first, before = _SpooledLines(), 0, 0, State()
        most_shown = inf if self.verbose or self.full else LINES_SHOWN
        for count, (number, line) in enumerate(script, 1):
            with script.naming_line(number):
                words = lines.split(line)
                is_init = _verb(words) == "init"
                if is_init and count > 1:
                    raise Refusal("Only a script's first line may begin a campaign.", "Take this one out.")
                if not is_init and count == 1:
                    first, before = client.campaign.history.head, client.campaign.state
                reply = dispatch.run(client, words)
                if is_init and self.dry_run:  # its advice is about a ledger that will not be kept
                    replies.add(line for line in reply.lines() if line.role != "advice")
                elif count <= most_shown:
                    replies.add(reply.lines())
        if not count:
            first, before = client.campaign.history.head, client.campaign.state
        return count, first, before, replies if count <= most_shown else ()


def _fates(before: State, after: State) -> list[str]:
    """The names of those in play who have died or come back to life."""
    sheets = ((before.characters.get(id), after.characters.get(id)) for id in differing(before, after))
    return [now.name for was, now in sheets if now and now.dead != bool(was and was.dead)]


class _SpooledLines:
    """Replies that cannot be shown until the whole script has been written. Past a size, they wait on the disk."""

    def __init__(self) -> None:
        self.spool = SpooledTemporaryFile(REPLIES_IN_MEMORY, "w+")  # noqa: SIM115 - it lasts as long as the reply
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
