"""`play` and `completion`. The terminal opens the shell itself, so `Play` is here for its help."""

from typing import Annotated, Literal

from wyrdlog.app.client import Client
from wyrdlog.app.parsing.forms import Request
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line
from wyrdlog.refusal import BadUsage
from wyrdlog.rules.fields import Word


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
        return Reply.of({"script": script}, Line(script, role="verbatim"))
