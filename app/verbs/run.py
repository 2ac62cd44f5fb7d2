"""`run`: a script of lines, played as one transaction, or inserted into the past as one correction.

... 30 hit    31 insert-line    32 insert-line    33 insert
              line 1's number   line 2's number   gives both places, so no head shows half of it
"""

import json
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from math import inf
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Annotated

from wyrdlog.app import dispatch, files
from wyrdlog.app.catalogue import verb_named
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import limits, lines, values
from wyrdlog.app.parsing.game_files import no_files_from
from wyrdlog.app.questions import asking
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text.differences import changed_sheets, differing
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.report import sheet_changes
from wyrdlog.app.verbs.correction_steps import Correcting
from wyrdlog.app.verbs.corrections import command_of_play
from wyrdlog.app.verbs.play import signature
from wyrdlog.projections.history import History
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.campaign import Signature
from wyrdlog.rules.corrections.edits import Insertion, Plan
from wyrdlog.rules.fields import Kind, Option, Word, fields_of
from wyrdlog.rules.live_dice import LiveDice
from wyrdlog.wording import counted

LARGEST_SCRIPT = 100 * 2**20
LONGEST_LINE = 2**20
"""Only a comment can be this long. A command has a far lower limit of its own."""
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
            return self.append(client) if self.before is None else self.insert(client, self.before)

    def script(self) -> Iterator[tuple[str, str]]:
        """Each command, after where it is: `party.txt, line 3`."""
        for number, line in files.read_lines(Path(self.file), LONGEST_LINE, "Playing", LARGEST_SCRIPT):
            if not lines.is_blank(line):
                yield f"{self.file}, line {number}", line.removesuffix("\n")

    def append(self, client: Client) -> Reply:
        for field in fields_of(Correcting):
            if field.name in self.model_fields_set - {"dry_run", "full"}:
                raise BadUsage(
                    f"{values.flag(field)} is for a script that is inserted with --before N.",
                    "Add --before, or put the option on the lines that need it.",
                )
        with client.writing(self.dry_run, in_steps=True):
            count, first, before, replies = self.play(client)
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
        data = {"dry_run": True, **data, "fates": _fates(before, after), "sheets": changed_sheets(before, after)}
        return Reply(lambda: data, lambda: chain([opening], replies, ending))

    def play(self, client: Client) -> tuple[int, int, State, Iterable[Line]]:
        """Play each line. Returns how many there were, the head and the state before them, and their replies."""
        replies, count, first, before = _SpooledLines(), 0, 0, State()
        most_shown = inf if self.verbose or self.full else LINES_SHOWN
        for count, (where, line) in enumerate(self.script(), 1):
            with _naming(where):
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

    def insert(self, client: Client, before: int) -> Reply:
        """Each line is read on the state that the others leave, so all are played, dice too, before correcting."""
        script, owed = list(self.script()), self.owed_dice()
        if not script:
            raise Refusal(f"{self.file} has no commands in it.", "There is nothing to insert.")

        def played_on(history: History) -> tuple[Insertion, list[Signature]]:
            insertion, signatures = Insertion(history, before), []
            for where, line in script:
                with _naming(where):
                    command, extras = command_of_play(limits.checked(lines.split(line)), insertion.state, history)
                    signatures.append(signature(client, extras.but(by=extras.by or self.by))._replace(key=""))
                    wanted = insertion.add(command, LiveDice(extras.faces), owed)
                if wanted and self.dry_run:  # the report goes as far as this die
                    break
                if wanted:
                    wanted.cause = f"{where} is owed a die: a {wanted.call}."
                    raise wanted
            return insertion, signatures

        def attempt(answers: list[str]) -> Reply:
            client.campaign.pending_dice.fill(owed, f"run {before} {self.file}")
            insertion, signatures = played_on(client.campaign.history)

            def plan(history: History, answers: list[str]) -> Plan:
                nonlocal insertion, signatures
                if history.head != insertion.history.head:  # someone else has written since
                    insertion, signatures = played_on(history)
                client.campaign.reserve(signatures)
                return Plan(insertion.edits, lines=len(insertion.edits))

            # The script comes first in the history, so the faces that it leaves are for the entries after it.
            return self.but(dice=tuple(owed.typed), full=self.full or self.verbose).correct(client, "insert", plan)

        return asking(client, owed, attempt)


@contextmanager
def _naming(where: str) -> Iterator[None]:
    """Put the file's name and the line's number in front of any refusal in this block."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{where}: {refusal.cause} Nothing was written.", refusal.advice, next=refusal.next) from None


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
