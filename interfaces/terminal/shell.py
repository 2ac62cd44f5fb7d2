"""The shell: the same lines as the command line, with completion, history and a status bar."""

import re
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import click
from prompt_toolkit import PromptSession, prompt
from prompt_toolkit.application import get_app
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.styles import Style

from wyrdlog.app.client import Client
from wyrdlog.app.parsing.completion import FILES, complete
from wyrdlog.app.text import entries, fights
from wyrdlog.app.text.line import Line, inert
from wyrdlog.app.text.narration import numbered
from wyrdlog.interfaces.terminal import bar_rows, console, pipe, progress_bar
from wyrdlog.refusal import Refusal
from wyrdlog.wording import quoted

NEWS_SHOWN = 5
STYLE = Style.from_dict(
    {
        "bottom-toolbar": "noreverse bg:#303030 #d0d0d0",
        "title": "bold",
        "good": "#87d787",
        "warn": "#ffd75f",
        "harm": "#ff8787",
        "faint": "#9e9e9e",
    }
)
CURSOR = "\0"
_QUOTES = re.compile(r""""([^"]*)"?|'([^']*)'?""")
_WORD = re.compile(r"""(?:"[^"]*"?|'[^']*'?|[^\s"'])+""")
"""A word of a line that is still being typed, and so may have an open quote."""


def play(client: Client) -> int:
    session: PromptSession[str] = PromptSession(
        history=_history(),
        completer=Words(client),
        complete_while_typing=False,
        auto_suggest=AutoSuggestFromHistory(),
        bottom_toolbar=lambda: status_bar(client),
        refresh_interval=0.5,
        reserve_space_for_menu=4,
        style=STYLE,
    )
    client.ask = _ask
    console.write([Line("Tab completes, `help` lists the verbs, and Ctrl-D leaves.", "faint")], sys.stdout)
    seen = _head(client)
    while True:
        try:
            line = session.prompt(lambda: _prompt(client))
            if line.strip().lower() in pipe.QUIT_WORDS:
                return 0
            console.write(_news(client, seen), sys.stdout)
            _answer(client, line)
            seen = _head(client)
        except KeyboardInterrupt:
            continue
        except EOFError:
            return 0


def _prompt(client: Client) -> str:
    try:
        return f"{inert(fights.moment(client.campaign.state)) or 'wyrdlog'}> "
    except Refusal:
        return "wyrdlog> "


def _answer(client: Client, text: str) -> None:
    before = _head(client)
    try:
        for line in text.splitlines():  # a paste may have several
            pipe.answer_line(client, line)
    except (KeyboardInterrupt, EOFError):
        outcome = "Nothing was written." if _head(client) == before else "`log` shows what was written."
        console.write([Line(f"Stopped. {outcome}", "warn")], sys.stdout)


def _ask(question: str, lines: Sequence[Line]) -> str:
    console.write(lines, sys.stdout)
    with progress_bar.cleared():
        return prompt(f"{inert(question)} ").strip()


def _history() -> History:
    path = Path(click.get_app_dir("wyrdlog"), "history")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)  # it holds secret notes too
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)


def _head(client: Client) -> int:
    try:
        return client.campaign.history.head
    except Refusal:
        return 0


def _news(client: Client, seen: int) -> list[Line]:
    """What others wrote meanwhile, which a bare `undo` would take back first."""
    if not 0 < seen < _head(client):
        return []
    view = client.campaign.view()
    lines = [Line("Meanwhile:", "faint")]
    for replayed in reversed(list(islice(view.backwards(first=(seen + 1,)), NEWS_SHOWN))):
        first, *rest = entries.body(view, replayed)
        told = [Line(f"{replayed.entry.author}: {first.text}", "faint"), *(line for line in rest if line.is_vital)]
        lines += numbered(replayed.number, told)
    return lines


def status_bar(client: Client) -> StyleAndTextTuples:
    try:
        return bar_rows.of(client.campaign.state, *get_app().output.get_size())
    except Refusal as refusal:
        return [("class:warn", inert(refusal.cause))]


class Words(Completer):
    def __init__(self, client: Client) -> None:
        self.client = client

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        raw = _WORD.findall(document.text_before_cursor + CURSOR)
        *words, typed = (_QUOTES.sub(r"\1\2", word.removesuffix(CURSOR)) for word in raw)
        for offer in complete(self.client, words, typed):
            if offer is FILES:
                yield from PathCompleter().get_completions(Document(typed), complete_event)
            else:
                ending = "" if offer.word.endswith("=") else " "
                yield Completion(quoted(offer.word) + ending, 1 - len(raw[-1]), inert(offer.word), offer.help)
