"""The terminal: printing replies, asking questions, and showing progress."""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from io import TextIOWrapper
from typing import TextIO

import click

from ledger.refusal import Refusal
from table import progress_bar
from table.reply import Reply
from table.table import Table
from table.text import Line, Tone, inert, wrapped

WIDEST = 100
STYLES: dict[Tone, str] = {"": "0", "title": "1", "faint": "2", "good": "32", "warn": "33", "harm": "31"}


def answer_once(table: Table, words: list[str]) -> int:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="surrogateescape" if stream is sys.stdin else "replace")
    if sys.stdin.isatty() and sys.stderr.isatty() and "--json" not in words:
        table.ask = ask
    try:
        if [word for word in words if word != "--json"] == ["play"]:
            if table.ask and sys.stdout.isatty():
                from table import shell

                return shell.play(table)
            from table import pipe

            return pipe.play(table, "--json" in words)
        return answer(table, words)
    finally:
        table.close()


def answer(table: Table, words: Sequence[str], as_json: bool = False) -> int:
    """Run one line and print what it comes to. Gives the exit status."""
    as_json = as_json or "--json" in words
    try:
        with progress_bar.watching():
            reply = table.run(words)
            show(reply, as_json)
        if reply.afterwards:
            reply.afterwards()
    except Refusal as refusal:
        return refuse(refusal, as_json)
    return reply.exit_status


def refuse(refusal: Refusal, as_json: bool) -> int:
    if as_json:
        show(Reply.refusing(refusal), as_json)
    else:  # a hint is never wrapped, so that its command can be copied
        write(Reply.refusing(refusal).lines(), sys.stderr, width=sys.maxsize)
    return refusal.exit_status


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
            row = (
                f"\x1b[36m{lead}\x1b[0m\x1b[{STYLES[line.tone]}m{text}\x1b[0m" if coloured else f"{lead}{text}".rstrip()
            )
            if is_terminal:
                with progress_bar.cleared():
                    click.echo(row, stream)
            else:
                stream.write(f"{row}\n")
    stream.flush()


def ask(question: str, lines: Sequence[Line]) -> str:
    write(lines, sys.stderr)
    with progress_bar.cleared():
        answer: str = click.prompt(inert(question), default="", show_default=False, err=True, prompt_suffix=" ")
    return answer.strip()
