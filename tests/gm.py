"""A GM for tests: types lines at a real table, and reads what comes back."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import lines
from wyrdlog.app.text.line import wrapped
from wyrdlog.refusal import Refusal

ROOT = Path(__file__).parent.parent
WYRDLOG = [sys.executable, "-m", "wyrdlog.cli"]


def screen(reply):
    """A reply as a pipe would show it."""
    return "\n".join((lead + text).rstrip() for line in reply.lines() for lead, text in wrapped(line, 80))


class GM:
    def __init__(self, address, title=None, author="Sam"):
        self.address = str(address)
        self.client = Client(self.address, title, author)

    def reply(self, line):
        return dispatch.run(self.client, lines.split(line))

    def play(self, script):
        """Play each line, and give the last one's JSON. Every reply must be tellable as text too."""
        data = None
        for line in script.strip().splitlines():
            reply = self.reply(line)
            screen(reply)
            data = json.loads(json.dumps(reply.data()))
        return data

    def entry(self, line):
        return self.play(line)["entry"]

    def text(self, line):
        return screen(self.reply(line))

    def prose(self, line):
        """The text with its line breaks taken out."""
        return " ".join(self.text(line).split())

    def sheet(self, name, options=""):
        return self.play(f'show "{name}" {options}')

    def has(self, name, options="", /, **expected):
        """Assert these keys of a sheet."""
        sheet = self.sheet(name, options)
        assert {key: sheet[key] for key in expected} == expected

    def refused(self, line):
        """Assert that a line is refused with a hint and writes nothing. Gives the cause and hint."""
        head = self.client.campaign.store.head()
        with pytest.raises(Refusal) as refusal:
            self.reply(line).data()
        assert refusal.value.cause and refusal.value.hint
        assert self.client.campaign.store.head() == head
        return f"{refusal.value.cause} {refusal.value.hint}"


def clean_environment(**extra):
    return {key: value for key, value in os.environ.items() if not key.startswith("WYRDLOG_")} | extra


def wyrdlog(*words, cwd, env=None, stdin="", **options):
    """The real command, in a process of its own."""
    return subprocess.run(
        [*WYRDLOG, *map(str, words)],
        cwd=cwd,
        env=clean_environment(**(env or {})),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )
