"""The routes by which the GM shares the campaign with the table."""

from functools import partial
from typing import Any, NamedTuple

import segno
from anyio import to_thread
from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from wyrdlog.app.access import network, request_file, seats
from wyrdlog.app.access.keys import GM, PROJECTOR, Keyring
from wyrdlog.app.access.reach import LOOPBACK, Reach
from wyrdlog.app.access.seats import Seat
from wyrdlog.app.client import Client
from wyrdlog.interfaces.web import refusals, showing
from wyrdlog.interfaces.web.access import is_on_this_machine
from wyrdlog.interfaces.web.showing import Shown
from wyrdlog.interfaces.web.site import HEADERS, Site, body_of, json_response
from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal


class Sharing(BaseModel):
    is_shared: bool
    address: str = ""
    """Which of this machine's addresses to put in the links, if not the likeliest."""


class Replacing(BaseModel):
    seat: str


class Turns(BaseModel):
    at_once: bool


class Card(NamedTuple):
    holder: Seat
    characters: list[Character]
    link: str

    @property
    def code(self) -> str:
        return segno.make_qr(self.link).svg_inline(omitsize=True, light="#fff")


def routes(site: Site) -> list[Route]:
    return [
        Route("/seats", partial(seat_links, site)),
        Route("/campaigns", partial(back_to_the_list, site)),
        Route("/api/sharing", partial(share, site), methods=["POST"]),
        Route("/api/replace-link", partial(replace_link, site), methods=["POST"]),
        Route("/api/turns", partial(let_turns_pass, site), methods=["POST"]),
    ]


async def seat_links(site: Site, request: Request) -> Response:
    audience, (keyring, reach) = site.audience(request, for_the_gm=True), site.access

    at_once = request_file.turns_pass_at_once(keyring.folder)

    def show(client: Client) -> Shown:
        return showing.show(client, audience, "seats", lambda view: _context(view.state(), keyring, reach, at_once))

    name = (audience, reach.is_shared, reach.home, at_once, frozenset(keyring.holders().items()))
    return site.send(request, await site.pages.get(name, lambda: site.present.run(show)))


def _context(state: State, keyring: Keyring, reach: Reach, turns_pass_at_once: bool) -> dict[str, Any]:
    *cards, own = (
        Card(seat, seats.characters_of(seat, state), keyring.link(seat, reach.home))
        for seat in (*seats.seats(state), PROJECTOR, GM)
    )
    addresses = network.addresses() if reach.is_shared else []
    return {"cards": cards, "own": own, "reach": reach, "addresses": addresses, "at_once": turns_pass_at_once}


async def share(site: Site, request: Request) -> Response:
    site.audience(request, for_the_gm=True)
    wanted, (keyring, reach) = await body_of(request, Sharing), site.access
    address = None
    if wanted.is_shared:
        own = await to_thread.run_sync(network.addresses)
        if wanted.address and wanted.address not in own:
            raise Refusal("This computer no longer has that address.", "Stop sharing, and share again.")
        address = wanted.address or next(iter(own), LOOPBACK)
    await site.listener.share(address)
    keyring.keep_home(reach.home)
    is_cut_off = not (reach.is_shared or is_on_this_machine(request))
    is_here = request.client and request.client.host in (LOOPBACK, request.scope["server"][0])
    return json_response({"is_shared": reach.is_shared, "go_to": reach.home if is_cut_off and is_here else None})


async def replace_link(site: Site, request: Request) -> Response:
    site.audience(request, for_the_gm=True)
    wanted = await body_of(request, Replacing)

    def replace(client: Client) -> Seat:
        state = client.campaign.state
        holder = next((seat for seat in (*seats.seats(state), PROJECTOR) if seat.id == wanted.seat), None)
        if holder is None:
            raise refusals.NotFound("There is no such seat now.", "Choose one of those on the page.")
        site.access.keyring.replace_links_to(holder, state)
        return holder

    return json_response({"replaced": (await site.present.run(replace)).name})


async def let_turns_pass(site: Site, request: Request) -> Response:
    site.audience(request, for_the_gm=True)
    wanted = await body_of(request, Turns)
    request_file.let_turns_pass_at_once(site.access.keyring.folder, wanted.at_once)
    return json_response({"at_once": wanted.at_once})


async def back_to_the_list(site: Site, request: Request) -> Response:
    if not site.audience(request, for_the_gm=True).has_list:
        raise refusals.NotFound("There is no list of campaigns here.", "It is on the computer that runs wyrdlog.")
    return RedirectResponse(site.list_link, 303, HEADERS)
