"""Printing replies and asking questions, for the command line and the shell alike."""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TextIO

import click

from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import flags
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line, inert, wrapped
from wyrdlog.interfaces.terminal import progress_bar
from wyrdlog.ledger import receipts
from wyrdlog.refusal import Refusal
from wyrdlog.rules.game_text import Tone

WIDEST = 100
COLOURS: dict[Tone, str] = {"good": "green", "warn": "yellow", "harm": "red"}


def answer(client: Client, words: Sequence[str], as_json: bool = False) -> int:
    """Run one line, print its reply, and return the exit status."""
    as_json = as_json or flags.asks_for_json(words)
    status = 0
    with receipts.awaiting() as receipt:
        try:
            with progress_bar.watching():
                reply = dispatch.run(client, words)
                status = reply.exit_status
                show(reply, as_json)
            if reply.to_serve:
                from wyrdlog.interfaces.web.app import serve  # slow to import

                serve(reply.to_serve, client)
        except Exception as error:
            if not receipt.has_landed:
                return _fail(error, as_json)
            if not isinstance(error, BrokenPipeError):  # a reader that has left wants no more
                _report(Reply.untold(error), as_json and not isinstance(error, OSError))
    return status


def _fail(error: Exception, as_json: bool) -> int:
    if isinstance(error, Refusal):
        return refuse(error, as_json)
    if isinstance(error, BrokenPipeError):
        return 1
    if isinstance(error, OSError):  # such as a full disk behind standard output
        return refuse(Refusal(f"{error}.", "Check the folder and its disk. Nothing was written."), as_json=False)
    raise error


def refuse(refusal: Refusal, as_json: bool) -> int:
    _report(Reply.refusing(refusal), as_json)
    return refusal.exit_status


def _report(trouble: Reply, as_json: bool) -> None:
    with suppress(OSError):  # the exit status is then all that can be said
        if as_json:
            show(trouble, as_json)
        else:  # a hint is never wrapped, so that its command can be copied
            write(trouble.lines(), sys.stderr, width=sys.maxsize)


def show(reply: Reply, as_json: bool) -> None:
    if as_json:
        text = json.dumps(reply.data())
        with progress_bar.cleared():
            print(text, flush=True)
    else:
        write(reply.lines(), sys.stdout)


def write(lines: Iterable[Line], stream: TextIO, width: int = 0) -> None:
    is_terminal = stream.isatty()
    coloured = is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    width = width or (min(WIDEST, shutil.get_terminal_size().columns) if is_terminal else 80)
    for line in lines:
        for lead, text in wrapped(line, width):
            row = _styled(lead, text, line.tone) if coloured else f"{lead}{text}".rstrip()
            if is_terminal:
                with progress_bar.cleared():
                    click.echo(row, stream)
            else:
                stream.write(f"{row}\n")
    stream.flush()


def _styled(lead: str, text: str, tone: Tone) -> str:
    text = click.style(text, fg=COLOURS.get(tone), bold=tone == "title" or None, dim=tone == "faint" or None)
    return click.style(lead, fg="cyan") + text


def ask(question: str, lines: Sequence[Line]) -> str:
    write(lines, sys.stderr)
    with progress_bar.cleared():
        answer: str = click.prompt(inert(question), default="", show_default=False, err=True, prompt_suffix=" ")
    return answer.strip()
