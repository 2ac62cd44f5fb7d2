"""wyrdlog from Python. A call is a line at the table, and what it gives is that line's `--json`."""

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Self

from wyrdlog.app import dispatch, reply
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import flags, lines
from wyrdlog.app.text.line import wrapped
from wyrdlog.ledger import receipts
from wyrdlog.refusal import BadUsage, Refusal

Moment = int | str
"""An entry's number, `"last"`, a session (`"s3"`) or a date."""


@dataclass(frozen=True)
class Reply:
    """What a line came to."""

    data: dict[str, Any]
    """What `--json` prints. `reply["entry"]` is short for `reply.data["entry"]`."""
    text: str
    """What the GM would read, secrets included, with no colour and no wrapping."""
    ok: bool
    """False if a check, such as `verify`, found a fault."""

    def __getitem__(self, key: str) -> Any:
        return self.data[key]


class _Keys(SimpleNamespace):
    """A JSON object whose keys are also attributes. It is no Mapping, because a sheet has `items` of its own."""

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]


class Sheet(_Keys):
    """`show NAME`. Their game adds keys of its own, such as `vitality`."""

    id: str
    name: str
    game: str
    npc: bool
    player: str
    status: str
    life: int
    items: list[str]


class Entry(_Keys):
    """One entry of `log`. Unless it is a correction, it also has `command`, `events`, `dice` and `changes`."""

    entry: int
    at: str
    by: str
    why: str
    verb: str
    standing: str
    text: str


class Audit(_Keys):
    """`audit NAME`."""

    name: str
    life: int
    cause: str
    start: int | None
    fatal: int
    chain: list[int]
    decisive: list[int]
    death_chance: float
    odds: dict[str, float]
    turning_point: int | None


class Campaign:
    """A campaign, as `open` gives it. Each thread needs its own."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._client.close()

    def play(self, line: str | Sequence[str]) -> Reply:
        """Any line that the shell takes, or its words, which need no quoting. A `Refusal` has written nothing."""
        words = lines.split(line) if isinstance(line, str) else list(line)
        if [word.lower() for word in flags.without_json(words)[:1]] == ["serve"]:
            raise BadUsage("`serve` never returns, so it cannot be played from Python.", "Run `$next`.", next="serve")
        with receipts.awaiting() as receipt:
            try:
                return _told(dispatch.run(self._client, words))
            except Exception as error:
                if not receipt.has_landed:
                    raise
                return _told(reply.Reply.untold(error))

    def sheet(self, name: str, *, at: Moment | None = None, players: bool = False) -> Sheet:
        """One character, now or just after a moment."""
        found = self._read("show", name, players, {"--at": at})
        if "id" not in found:
            raise Refusal(f"'{name}' is not one character.", 'For several, use play("show party").')
        return Sheet(**found)

    def entries(self, name: str = "", *, last: int | None = None, players: bool = False) -> list[Entry]:
        """The story in order: all of it or one character's, and whole or only its last so many entries."""
        found = self._read("log", name, players, {"-n": last, "--all": last is None})
        return [Entry(**entry) for entry in found["entries"]]

    def audit(self, name: str, *, life: int | None = None, start: Moment | None = None, players: bool = False) -> Audit:
        """How a character's latest life ended, or an earlier one, and the odds of it."""
        return Audit(**self._read("audit", name, players, {"--life": life, "--from": start}))

    def replay(self) -> int:
        """Fold every event from nothing, with no cache, and give how many there are."""
        return self._client.campaign.history.replay()[1]

    def _read(self, verb: str, name: str, players: bool, options: dict[str, Moment | None]) -> dict[str, Any]:
        words = [verb]
        for flag, value in (options | {"--players": players}).items():
            if value is True:
                words.append(flag)
            elif value is not None and value is not False:
                words += [flag, str(value)]
        return _data(dispatch.run(self._client, [*words, "--", name] if name else words))


def open(path: str | os.PathLike[str], *, by: str | None = None, campaign: str | None = None) -> Campaign:
    """A ledger's file or PostgreSQL URL. It is first read when it is first used, so `play("init TITLE")` can make it.

    `by` signs what is written, in place of your login. `campaign` is a title, where the ledger holds several.
    """
    if not os.fspath(path):  # a table with no address would take whichever ledger is nearest
        raise Refusal("The ledger's path is empty.", 'Name one, as in wyrdlog.open("campaign.wyrd").')
    return Campaign(Client(os.fspath(path), campaign, by))


def _data(answer: reply.Reply) -> dict[str, Any]:
    """By way of JSON, so that it shares nothing with the campaign's own state."""
    data: dict[str, Any] = json.loads(json.dumps(answer.data()))
    return data


def _told(answer: reply.Reply) -> Reply:
    rows = (row for line in answer.lines() for row in wrapped(line, sys.maxsize))
    text = "\n".join((lead + text).rstrip() for lead, text in rows)
    return Reply(_data(answer), text, ok=not answer.exit_status)
