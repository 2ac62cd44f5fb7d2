"""`serve` and `seats`."""

import socket
from collections.abc import Iterable, Iterator
from io import StringIO
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import urlsplit

import segno
from filelock import BaseFileLock
from pydantic import Field

from wyrdlog.app.access import network
from wyrdlog.app.access.keys import GM, PROJECTOR, Keyring
from wyrdlog.app.access.reach import FIRST_PORT, LAST_PORT, LOOPBACK, Reach
from wyrdlog.app.access.seats import Seat, characters_of, seats
from wyrdlog.app.client import Client
from wyrdlog.app.parsing.forms import Request
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text.line import Line
from wyrdlog.projections.names import plain
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.fields import Natural, Option, Word
from wyrdlog.wording import listed

Port = Annotated[Natural, Field(le=LAST_PORT)]


class Listening(NamedTuple):
    """An open port, and what is to be served on it. The terminal hands this to the web server."""

    socket: socket.socket
    reach: Reach
    keyring: Keyring | None
    """The keys of the client's campaign, if that is to be served."""
    folder: Path | None = None
    """A folder of campaigns to list and to serve."""
    lock: BaseFileLock | None = None
    """What tells another `open` that this one is running."""


class Serve(Request):
    """The GM's desk, a seat for each player, and the story, live. It listens on this machine only, unless
    --share is given. Links stay the same from week to week. Players see no secret entry or NPC's sheet.

    wyrdlog serve --share
    """

    share: Annotated[bool, Option("Open it to the local network, behind unguessable links.")] = False
    port: Annotated[Port | None, Option("As last time, or 8773. 0 takes any that is free.", "N")] = None
    address: Annotated[str, Option("With --share: the address to put in the links, if not the one chosen.", "IP")] = ""

    def run(self, client: Client) -> Reply:
        own = network.addresses() if self.share else []
        address = self._given_address() if self.address else next(iter(own), LOOPBACK)
        state, keyring = client.campaign.state, Keyring(client.campaign.store.uid)
        reach = Reach(keyring.port() if self.port is None else self.port, self.share, address)
        listener = reach.listen()
        home = reach.home
        keyring.keep_home(home)
        links = {holder: keyring.link(holder, home) for holder in (GM, PROJECTOR, *seats(state))}
        if not self.share:
            links[PROJECTOR] = home
        where = "on the local network" if self.share else "on this machine only (--share opens it to the table)"
        lines = [
            Line(f"{state.title} is live {where}. Ctrl-C stops it.", "title"),
            *_labelled(links),
            Line("For QR codes, open Seats on the GM's page, or run `wyrdlog seats`.", "faint"),
            *(_if_phones_cannot_connect(address, own, reach.port) if self.share else ()),
        ]
        return Reply(lambda: _data(links), lambda: lines, to_serve=Listening(listener, reach, keyring))

    def _given_address(self) -> str:
        if not self.share:
            raise BadUsage("--address is for a page that is shared.", "Add --share.")
        try:
            return str(IPv4Address(self.address))
        except ValueError:
            raise BadUsage(
                f"'{self.address}' is not an IPv4 address.", "Give four numbers and no port, such as 192.168.1.20."
            ) from None


class Seats(Request):
    """WHO is a player, a character, `players` (the projector's link) or `gm`. A replaced link is dead at once,
    even in a server that is running.

    wyrdlog seats
    wyrdlog seats Sam --replace
    """

    who: Annotated[str, Word("WHO")] = ""
    replace: Annotated[bool, Option("Give them a new key, and end the old one.")] = False

    def run(self, client: Client) -> Reply:
        state, keyring = client.campaign.state, Keyring(client.campaign.store.uid)
        holders = _called(self.who, state, keyring) if self.who else [*seats(state), PROJECTOR]
        if self.replace:
            if not self.who:
                raise Refusal("Whose key is to be replaced?", "Name them: $next", next="seats Sam --replace")
            if GM in holders and keyring.given_gm_key:
                raise Refusal("The GM's key is set by WYRDLOG_GM_KEY.", "Change that, and start `serve` again.")
            for holder in holders:
                keyring.replace_links_to(holder, state)
        home = keyring.home() or f"http://{next(iter(network.addresses()), LOOPBACK)}:{FIRST_PORT}/"
        links = {holder: keyring.link(holder, home) for holder in holders}

        def lines() -> Iterator[Line]:
            for link, label in zip(links.values(), _labelled(links), strict=True):
                yield from (label, *_qr_code(link), Line())
            if self.replace:
                yield Line("The old link no longer works.", "warn")
            if urlsplit(home).hostname == LOOPBACK:
                yield Line("These open on this machine only. For phones, start `wyrdlog serve --share` first.", "warn")

        return Reply(lambda: _data(links), lines)


def _called(name: str, state: State, keyring: Keyring) -> list[Seat]:
    """The holders of a link who go by a name. Those who have left count, since their links still show web pages."""
    known = {holder.id: holder for holder in (*keyring.holders(), GM, PROJECTOR, *seats(state))}.values()
    found = [holder for holder in known if plain(holder.name) == plain(name)] or [
        holder for holder in known if plain(name) in [plain(who.name) for who in characters_of(holder, state)]
    ]
    if not found:
        raise Refusal(f"No one called '{name}' has a link.", f"There is {listed(holder.name for holder in known)}.")
    return found


def _data(links: dict[Seat, str]) -> Data:
    seated = {holder.name: link for holder, link in links.items() if holder not in (GM, PROJECTOR)}
    return {holder.id: links[holder] for holder in (GM, PROJECTOR) if holder in links} | {"seats": seated}


def _labelled(links: dict[Seat, str]) -> list[Line]:
    width = max(len(holder.name) for holder in links) + 1
    return [Line(lead=f"{holder.name + ':':<{width}} {link}") for holder, link in links.items()]


def _qr_code(link: str) -> Iterable[Line]:
    segno.make_qr(link).terminal(drawn := StringIO(), compact=True, border=2)
    return [Line(lead=row) for row in drawn.getvalue().splitlines()]


def _if_phones_cannot_connect(address: str, own: list[str], port: int) -> Iterator[Line]:
    if address == LOOPBACK and not own:
        yield Line("This machine is on no network, so no phone can reach it. Join one, and start again.", "warn")
        return
    if address not in own:
        yield Line(f"{address} is not this machine's address on a network. It must be forwarded here.", "warn")
    yield Line(
        f"If a phone cannot connect, put it on the same Wi-Fi, and let this machine's firewall admit TCP port {port}.",
        "faint",
    )
    if others := [other for other in own if other != address]:
        yield Line(f"This machine is also {listed(others)}. To use that: --address {others[0]}", "faint")
