"""`play` and `run`: many lines in one process."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from ledger.refusal import BadUsage, Refusal
from ledger.wording import counted
from projections.progress import tracked
from rules.fields import Kind, Option, Word
from table import files
from table.catalogue import VERBS
from table.reply import Reply
from table.text import Line
from table.words import lines
from table.words.forms import Request

if TYPE_CHECKING:
    from table.table import Table

LARGEST_SCRIPT = 100 * 2**20
LINES_TOLD = 200
"""A longer script is only summed up, unless --verbose is given."""


class Play(Request):
    """The same lines as the command line, with completion, history and a status bar. From a pipe, or with
    --json, it answers each line that it reads and goes on after a refusal.

    wyrdlog play
    """

    def run(self, table: "Table") -> Reply:
        raise BadUsage("The shell is already open, or cannot be opened from here.", "Type a verb, or `help`.")


class Completion(Request):
    """Prints a script for your shell's start-up file. It completes verbs, options, names, items and Conditions.

    wyrdlog completion bash >> ~/.bashrc
    wyrdlog completion fish > ~/.config/fish/completions/wyrdlog.fish
    """

    shell: Annotated[Literal["bash", "zsh", "fish"], Word("bash|zsh|fish")]

    def run(self, table: "Table") -> Reply:
        source = f"_WYRDLOG_COMPLETE={self.shell}_source wyrdlog"
        script = f"{source} | source" if self.shell == "fish" else f'eval "$({source})"'
        return Reply.of({"script": script}, Line(script))


class Run(Request):
    """One line a command, with # for comment lines. If any line is refused, nothing is written.

    wyrdlog run party.txt
    """

    file: Annotated[str, Word("FILE", Kind.PATH)]
    verbose: Annotated[bool, Option("Tell every entry, however long the script.")] = False

    def run(self, table: "Table") -> Reply:
        script = re.split("\r\n?|\n", files.read_text(Path(self.file), LARGEST_SCRIPT))
        numbers = [number for number, line in enumerate(script, 1) if not lines.is_blank(line)]
        is_told = self.verbose or len(numbers) <= LINES_TOLD
        told: list[Line] = []
        first = None
        with table.all_or_nothing():
            for number in tracked(numbers, "Playing"):
                try:
                    words = lines.split(script[number - 1])
                    if first is None:
                        first = 1 if _verb(words) == "init" else table.campaign.story.head + 1
                    elif _verb(words) == "init":
                        raise Refusal("Only a script's first line may begin a campaign.", "Take this one out.")
                    reply = table.run(words)
                    told += reply.lines() if is_told else ()
                except Refusal as refusal:
                    cause = f"{self.file}, line {number}: {refusal.cause} Nothing was written."
                    raise Refusal(cause, refusal.hint) from None
            head = table.campaign.story.head
        written = head + 1 - (first or head + 1)
        summary = Line(
            f"Played {counted(len(numbers), 'line')}, and wrote {counted(written, 'entry', 'entries')}.",
            "good",
        )
        return Reply.of({"lines": len(numbers), "entries": written, "entry": head}, *told, summary)


def _verb(words: list[str]) -> str:
    verb = words[0].lower() if words else ""
    if verb in VERBS and VERBS[verb].is_local and verb != "init":
        raise Refusal(f"`{verb}` cannot be part of a script.", "Run it by itself.")
    return verb
