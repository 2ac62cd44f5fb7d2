"""The routes by which the GM shares the campaign with the table."""

from functools import partial

import segno
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from wyrdlog.app.access import seats
from wyrdlog.app.access.keys import PROJECTOR, Keyring
from wyrdlog.app.access.seats import Seat
from wyrdlog.app.client import Client
from wyrdlog.interfaces.web import refusals, showing
from wyrdlog.interfaces.web.showing import Shown
from wyrdlog.interfaces.web.site import HEADERS, Site
from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State


def routes(site: Site) -> list[Route]:
    return [
        Route("/seats", partial(seat_links, site)),
        Route("/campaigns", partial(back_to_the_list, site)),
    ]


async def seat_links(site: Site, request: Request) -> Response:
    audience, keyring = site.audience(request, for_the_gm=True), site.access.keyring

    def show(client: Client) -> Shown:
        links = _links(client.campaign.state, keyring, site.access.reach.home)
        context = {"links": links, "is_shared": site.access.is_shared}
        return showing.show(client, audience, "seats", lambda view: context)

    name = frozenset(keyring.holders().items())
    return site.send(request, await site.pages.get(name, lambda: site.present.run(show)))


async def back_to_the_list(site: Site, request: Request) -> Response:
    if not site.audience(request, for_the_gm=True).has_list:
        raise refusals.NotFound(
            "There is no list of campaigns here.", "It is on the machine that `wyrdlog open` runs on."
        )
    return RedirectResponse(site.list_link, 303, HEADERS)


def _links(state: State, keyring: Keyring, home: str) -> list[tuple[Seat, list[Character], str, str]]:
    """Each seat, with its characters, its link, and the link as a QR code."""
    links = {seat: keyring.link(seat, home) for seat in (*seats.seats(state), PROJECTOR)}
    return [
        (seat, seats.characters_of(seat, state), link, segno.make_qr(link).svg_inline(omitsize=True, light="#fff"))
        for seat, link in links.items()
    ]
