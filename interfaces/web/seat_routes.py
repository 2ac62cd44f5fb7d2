"""The routes of a player's seat."""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from wyrdlog.app.client import Client
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line
from wyrdlog.interfaces.web import commands, seat_page, showing
from wyrdlog.interfaces.web.seat_questions import Answer, Waiting
from wyrdlog.interfaces.web.showing import Shown
from wyrdlog.interfaces.web.site import Site, body_of, json_response


def routes(site: Site) -> list[Route]:
    return [
        Route("/seat", partial(seat, site)),
        Route("/api/question", partial(question, site), methods=["POST"]),
        Route("/api/die", partial(die, site), methods=["POST"]),
    ]


async def seat(site: Site, request: Request) -> Response:
    seat, audience = site.seated(request), site.audience(request)
    asked = site.questions.asked_of(seat)

    def show(client: Client) -> Shown:
        return showing.show(client, audience, "seat", partial(seat_page.context, seat, asked))

    return site.send(request, await site.pages.get((seat, asked), lambda: site.present.run(show)))


async def question(site: Site, request: Request) -> Response:
    site.audience(request, for_the_gm=True)
    return json_response({"face": site.questions.wait(await body_of(request, Waiting))})


async def die(site: Site, request: Request) -> Response:
    site.rate_limit.count(seat := site.seated(request))
    answer = await body_of(request, Answer)
    site.questions.answer(seat, answer)
    return json_response(commands.as_json(Reply.of({}, Line(f"You gave the GM your {answer.face}."))))
