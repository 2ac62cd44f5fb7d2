"""The routes of a player's seat, and of what passes between it and the GM's page."""

from functools import partial

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from wyrdlog.app import gm_requests, seat_requests
from wyrdlog.app.access import seats
from wyrdlog.app.access.permissions import Table
from wyrdlog.app.client import Client
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text.line import Line
from wyrdlog.interfaces.web import commands, requests_page, showing
from wyrdlog.interfaces.web.seat_page import SeatPages
from wyrdlog.interfaces.web.seat_questions import Answer, Waiting
from wyrdlog.interfaces.web.showing import Shown
from wyrdlog.interfaces.web.site import Site, body_of, json_response


class Chosen(BaseModel):
    id: str


class Declined(Chosen):
    yes: bool | None = None
    """The answer to plain words, if they are more than acknowledged."""


def routes(site: Site) -> list[Route]:
    return [
        Route("/seat", partial(seat, site, SeatPages())),
        Route("/requests", partial(requests, site)),
        Route("/api/question", partial(question, site), methods=["POST"]),
        Route("/api/die", partial(die, site), methods=["POST"]),
        Route("/api/withdraw", partial(withdraw, site), methods=["POST"]),
        Route("/api/decline", partial(decline, site), methods=["POST"]),
        Route("/api/drop-dice", partial(drop_dice, site), methods=["POST"]),
    ]


async def seat(site: Site, pages: SeatPages, request: Request) -> Response:
    seat, audience, questions = site.seated(request), site.audience(request), site.questions.unanswered()
    show = partial(pages.show, audience=audience, seat=seat, questions=questions)
    name = seat, *(asked.id for asked in questions)
    return site.send(request, await site.pages.get(name, lambda: site.present.run(show), requests_page.stamp))


async def requests(site: Site, request: Request) -> Response:
    """The part that every page of the GM's fetches for itself."""
    audience = site.audience(request, for_the_gm=True)

    def show(client: Client) -> Shown:
        return showing.show(client, audience, "requests", lambda view: requests_page.context(client))

    return site.send(request, await site.pages.get("requests", lambda: site.present.run(show), requests_page.stamp))


async def question(site: Site, request: Request) -> Response:
    site.audience(request, for_the_gm=True)
    return json_response({"face": site.questions.wait(await body_of(request, Waiting))})


async def die(site: Site, request: Request) -> Response:
    site.rate_limit.count(seat := site.seated(request))
    answer = await body_of(request, Answer)
    seat = await site.present.run(lambda client: seats.as_it_is_now(seat, client.campaign.state))
    given = site.questions.answer(seat, answer)
    return json_response(commands.as_json(Reply.of({}, Line(f"You gave the GM your {given}."))))


async def withdraw(site: Site, request: Request) -> Response:
    site.rate_limit.count(seat := site.seated(request))
    chosen = await body_of(request, Chosen)

    def run(client: Client) -> Data:
        return commands.as_json(seat_requests.withdraw(client, Table.of(seat, client.campaign), chosen.id))

    return json_response(await site.writer.run(run))


async def decline(site: Site, request: Request) -> Response:
    site.audience(request, for_the_gm=True)
    sent = await body_of(request, Declined)

    def run(client: Client) -> Data:
        if sent.yes is None:
            return commands.as_json(gm_requests.decline(client, sent.id))
        return commands.as_json(gm_requests.answer(client, sent.id, sent.yes))

    return json_response(await site.writer.run(run))


async def drop_dice(site: Site, request: Request) -> Response:
    site.audience(request, for_the_gm=True)
    chosen = await body_of(request, Chosen)

    def run(client: Client) -> None:
        with client.campaign.writing():
            client.campaign.pending_dice.drop(chosen.id)

    await site.writer.run(run)
    return json_response(commands.as_json(Reply.of({}, Line("That roll will begin afresh."))))
