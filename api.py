"""wyrdlog from Python. A call is a line at the table, and what it gives is that line's `--json`."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any, Self

from wyrdlog.app import as_gm, as_seat, dispatch, gm_requests, reply, seat_requests
from wyrdlog.app.access.permissions import Table, seat_for
from wyrdlog.app.catalogue import is_for_the_terminal
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import flags, lines
from wyrdlog.app.seat_requests import Request
from wyrdlog.app.text.line import wrapped
from wyrdlog.refusal import BadUsage, Refusal, as_players_read_it
from wyrdlog.wording import quoted

Moment = int | str
"""An entry's number, `"last"`, a session (`"s3"`) or a date."""


@dataclass(frozen=True)
class Reply:
    """The answer to one line."""

    data: dict[str, Any]
    """What `--json` prints. `reply["entry"]` is short for `reply.data["entry"]`."""
    text: str
    """Its text, with no colour and no wrapping. The GM's has secrets in it. A seat's is safe to show to players."""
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
    story: str
    start: int | None
    fatal: int
    chain: list[int]
    decisive: list[int]
    death_chance: float
    fall_chance: float
    odds: dict[str, float]
    turning_point: int | None


class Trace(_Keys):
    """`trace THING`."""

    thing: str
    gained: int
    spent: int
    balance: int
    holders: list[str]
    since: int | None
    changes: list[dict[str, Any]]


class Campaign:
    """A campaign, as `open` gives it. Each thread needs its own."""

    def __init__(self, client: Client, seat: str | None = None) -> None:
        self._client, self._seat = client, seat

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._client.close()

    def play(self, line: str | Sequence[str], *, request_key: str = "", or_ask: bool = False) -> Reply:
        """Play any line that the shell takes, or its words, which need no quoting. A `Refusal` has written nothing.

        A line that is sent again under the same `request_key` is not played again: it gets the first entry's reply.
        With `or_ask`, a line that a seat may not record goes to the GM as a request.
        """
        client, text = self._client, line if isinstance(line, str) else " ".join(map(quoted, line))
        words = lines.split(line) if isinstance(line, str) else list(line)
        verb, _ = flags.verb_and_rest(words)
        if self._seat is not None:
            ask: as_seat.Asking = "if_needed" if or_ask else "never"
            return _told(as_seat.read_or_play(client, self._seat, words, text, request_key, ask))
        if verb in ("serve", "open"):
            raise BadUsage(f"`{verb}` never returns, so it cannot be played from Python.", "Run `$next`.", next=verb)
        if request_key and is_for_the_terminal(verb):
            raise BadUsage(f"`{verb}` takes no request key.", "Play it without one.")
        run = partial(dispatch.run, client, words)
        return dispatch.deliver(partial(as_gm.once, client, request_key, text, run) if request_key else run, _told)

    def ask(self, text: str, *, request_key: str = "") -> Reply:
        """At a seat: send the GM a line to accept, or plain words. `reply["request"]` is the request's id."""
        with self._seated() as table:
            return _told(as_seat.play(self._client, table.seat, text, request_key, "always"))

    def requests(self) -> list[Request]:
        """Those that wait for the GM. At a seat: its own, with any that have been settled since it last asked."""
        if self._seat is None:
            return gm_requests.waiting(self._client)
        with self._seated() as table:
            return seat_requests.of_a_seat(self._client, table)

    def withdraw(self, request: str) -> Reply:
        """At a seat: take back a request, by its id."""
        with self._seated() as table:
            return _told(seat_requests.withdraw(self._client, table, request))

    def accept(self, request: str, *options: str) -> Reply:
        """Record a request, once at most. `options` answer its questions, as in `accept(id, "--box", "2")`."""
        return dispatch.deliver(partial(gm_requests.accept, self._for_the_gm(), request, options), _told)

    def decline(self, request: str) -> Reply:
        """Decline a request, or acknowledge one that is plain words."""
        return _told(gm_requests.decline(self._for_the_gm(), request))

    def answer(self, request: str, *, yes: bool) -> Reply:
        """Say yes or no to a request that is plain words."""
        return _told(gm_requests.answer(self._for_the_gm(), request, yes))

    @contextmanager
    def _seated(self) -> Iterator[Table]:
        if self._seat is None:
            raise Refusal("That is for a seat.", "Open the campaign with `seat`.")
        try:
            campaign = self._client.campaign
            yield Table.of(seat_for(self._seat, campaign.state), campaign)
        except Refusal as refusal:
            raise as_players_read_it(refusal) from None

    def _for_the_gm(self) -> Client:
        if self._seat is not None:
            raise Refusal("Only the GM can answer a request.", "Open the campaign without `seat`.")
        return self._client

    def sheet(self, name: str, *, at: Moment | None = None, players: bool = False) -> Sheet:
        """One character, now or just after a moment."""
        found = self._read("show", [name], players, {"--at": at})
        if "id" not in found:
            raise Refusal(f"'{name}' is not one character.", 'For several, use play("show party").')
        return Sheet(**found)

    def entries(self, name: str = "", *, last: int | None = None, players: bool = False) -> list[Entry]:
        """The entries in story order. `name` keeps only one character's, and `last` only the latest so many."""
        found = self._read("log", [name], players, {"-n": last, "--all": last is None})
        return [Entry(**entry) for entry in found["entries"]]

    def audit(self, name: str, *, life: int | None = None, start: Moment | None = None, players: bool = False) -> Audit:
        """How a character's latest life ended, or an earlier one, and the odds of it."""
        return Audit(**self._read("audit", [name], players, {"--life": life, "--from": start}))

    def trace(
        self,
        thing: str,
        name: str = "",
        *,
        session: int | None = None,
        scene: str | None = None,
        last: int | None = None,
        players: bool = False,
    ) -> Trace:
        """Each change of a count, a number or an item. `last` lists only the latest so many; the totals stay whole."""
        options = {"--session": session, "--scene": scene, "-n": last, "--all": last is None}
        return Trace(**self._read("trace", [thing, name], players, options))

    def replay(self) -> int:
        """Fold every event from nothing, with no cache, and return how many there are."""
        if self._seat is not None:
            raise Refusal("A replay counts secret events too, so it is not for a seat.", "Open it without `seat`.")
        return self._client.campaign.history.replay()[1]

    def _read(self, verb: str, names: list[str], players: bool, options: dict[str, Moment | None]) -> dict[str, Any]:
        words = [verb]
        for flag, value in (options | {"--players": players}).items():
            if value is True:
                words.append(flag)
            elif value is not None and value is not False:
                words += [flag, str(value)]
        words += ["--", *filter(None, names)]
        return _data(dispatch.run(self._client, words)) if self._seat is None else self.play(words).data


def open(
    path: str | os.PathLike[str], *, by: str | None = None, campaign: str | None = None, seat: str | None = None
) -> Campaign:
    """Open a ledger's file or PostgreSQL URL. It is first read when it is used, so `play("init TITLE")` can make it.

    `by` signs what is written, in place of your login. `campaign` is a title, where the ledger holds several.
    `seat` is a player's name: lines are then signed by them, limited to what a seat may do, and told without secrets.
    """
    if not os.fspath(path):  # a client with no address would take whichever ledger is nearest
        raise Refusal("The ledger's path is empty.", 'Name one, as in wyrdlog.open("campaign.wyrd").')
    return Campaign(Client(os.fspath(path), campaign, by), seat)


def _data(answer: reply.Reply) -> dict[str, Any]:
    """A reply's data, copied by way of JSON so that it shares nothing with the campaign's own state."""
    data: dict[str, Any] = json.loads(json.dumps(answer.data()))
    return data


def _told(answer: reply.Reply) -> Reply:
    rows = (row for line in answer.lines() for row in wrapped(line, sys.maxsize))
    text = "\n".join((lead + text).rstrip() for lead, text in rows)
    return Reply(_data(answer), text, ok=not answer.exit_status)
