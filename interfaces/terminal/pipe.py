"""`play` with no one at the keyboard: one reply for each line read, flushed at once."""

import sys
from collections.abc import Iterator
from contextlib import suppress

from wyrdlog.app.client import Client
from wyrdlog.app.parsing import limits, lines
from wyrdlog.app.reply import Reply
from wyrdlog.interfaces.terminal import console
from wyrdlog.refusal import Refusal

QUIT_WORDS = ("quit", "exit")


def play(client: Client, as_json: bool) -> int:
    for line in _lines():
        if line.strip().lower() in QUIT_WORDS:
            break
        answer_line(client, line, as_json)
    return 0


def answer_line(client: Client, line: str, as_json: bool = False) -> None:
    try:
        if lines.is_blank(line):
            with suppress(OSError):  # a reply that cannot be delivered must not cost the lines that follow
                console.show(Reply.of({}), as_json)
        else:
            console.answer(client, lines.spelled_out(lines.split(line)), as_json)
    except Refusal as refusal:
        console.refuse(refusal, as_json)


def _lines() -> Iterator[str]:
    """The lines of standard input. One that is too long is cut just past the limit, so it is refused cheaply."""
    limit = limits.LONGEST_LINE + 2
    while line := sys.stdin.readline(limit):
        rest = line
        while len(rest) == limit and not rest.endswith("\n"):
            rest = sys.stdin.readline(limit)
        yield line.removeprefix("\N{BYTE ORDER MARK}").rstrip("\r\n")
