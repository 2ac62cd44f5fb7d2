"""`play` and `run`: many lines in one process."""

import json
import weakref
from collections.abc import Iterable, Iterator
from itertools import chain
from math import inf
from tempfile import SpooledTemporaryFile
from typing import Annotated, Literal, NamedTuple

from wyrdlog.app import dispatch
from wyrdlog.app.catalogue import verb_named
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import lines, values
from wyrdlog.app.parsing.forms import Request
from wyrdlog.app.parsing.game_files import no_files_from
from wyrdlog.app.reply import Reply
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

TELLING_IN_MEMORY = 2**20
LINES_TOLD = 200
"""A longer script is only summed up, unless --verbose is given."""


class Play(Request):
    """The same lines as the command line, with completion, history and a status bar. From a pipe, or with
    --json, it answers each line that it reads and goes on after a refusal.

    wyrdlog play
    """

    def run(self, client: Client) -> Reply:
        raise BadUsage("The shell is already open, or cannot be opened from here.", "Type a verb, or `help`.")


class Completion(Request):
    """Prints a script for your shell's start-up file. It completes verbs, options, names, items and Conditions.

    wyrdlog completion bash >> ~/.bashrc
    wyrdlog completion fish > ~/.config/fish/completions/wyrdlog.fish
    """

    shell: Annotated[Literal["bash", "zsh", "fish"], Word("bash|zsh|fish")]

    def run(self, client: Client) -> Reply:
        source = f"_WYRDLOG_COMPLETE={self.shell}_source wyrdlog"
        script = f"{source} | source" if self.shell == "fish" else f'eval "$({source})"'
        return Reply.of({"script": script}, Line(script))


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
        if self.dry_run:
            with client.rehearsing():
                played, after = self.play(client, script), client.campaign.state
            return _rehearsal(played, after)
        with client.all_or_nothing():
            played = self.play(client, script)
        summary = Line(f"Played {counted(played.lines, 'line')}, and wrote {_entries(played)}.", "good")
        data = {"lines": played.lines, "entries": played.entries, "entry": played.head}
        return Reply(lambda: data, lambda: chain(played.told, [summary]))

    def play(self, client: Client, script: Script) -> "_Played":
        told, count, first, before = _Telling(), 0, 0, State()
        most_told = inf if self.verbose or self.full else LINES_TOLD
        for count, (number, line) in enumerate(script, 1):
            with script.blaming(number):
                words = lines.split(line)
                is_init = _verb(words) == "init"
                if is_init and count > 1:
                    raise Refusal("Only a script's first line may begin a campaign.", "Take this one out.")
                if not is_init and count == 1:
                    first, before = client.campaign.history.head, client.campaign.state
                reply = dispatch.run(client, words)
                if is_init and self.dry_run:
                    told.add(list(reply.lines())[:-1])  # the last says where it is kept, and it will not be
                elif count <= most_told:
                    told.add(reply.lines())
        head = client.campaign.history.head
        if not count:
            first, before = head, client.campaign.state
        return _Played(count, head - first, head, before, told if count <= most_told else ())


class _Played(NamedTuple):
    lines: int
    entries: int
    head: int
    before: State
    told: Iterable[Line]


def _entries(played: _Played) -> str:
    return counted(played.entries, "entry", "entries")


def _rehearsal(played: _Played, after: State) -> Reply:
    before, fates = played.before, []
    for id in differing(before, after):
        was, now = before.characters.get(id), after.characters.get(id)
        if now and now.dead != bool(was and was.dead):
            fates.append(now.name)
    opening = Line("A dry run: nothing is written.", "faint")
    ending = [
        Line(),
        Line(f"{counted(played.lines, 'line')} would write {_entries(played)}. Nothing was written."),
        Line("Any dice that the script does not give are only one way that they could fall.", "faint"),
        Line("If it were run:", "title"),
        *sheet_changes(before, after),
    ]
    data = {
        "dry_run": True,
        "lines": played.lines,
        "entries": played.entries,
        "fates": fates,
        "sheets": changes.of_sheets(before, after),
    }
    return Reply(lambda: data, lambda: chain([opening], played.told, ending))


class _Telling:
    """Lines that must wait until the whole script has landed. Too many for memory wait on the disk."""

    def __init__(self) -> None:
        self.spool = SpooledTemporaryFile(TELLING_IN_MEMORY, "w+")  # noqa: SIM115 - it lasts as long as the reply
        weakref.finalize(self, self.spool.close)

    def add(self, told: Iterable[Line]) -> None:
        self.spool.writelines([f"{json.dumps(line)}\n" for line in told])

    def __iter__(self) -> Iterator[Line]:
        self.spool.seek(0)
        for row in self.spool:
            yield Line(*json.loads(row))


def _verb(words: list[str]) -> str:
    verb = words[0].lower() if words else ""
    if verb_named(verb).is_local and verb != "init":
        raise Refusal(f"`{verb}` cannot be part of a script.", "Run it by itself.")
    return verb
