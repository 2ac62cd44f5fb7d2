"""The web application: routes, headers, and where each request's work is done."""

import mimetypes
import secrets
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import segno
import uvicorn
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from wyrdlog.app import as_gm, offers
from wyrdlog.app.access import seats
from wyrdlog.app.access.keys import GM, PROJECTOR, Keyring
from wyrdlog.app.access.permissions import Forbidden
from wyrdlog.app.access.seats import Seat
from wyrdlog.app.catalogue import only_reads
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import flags, lines
from wyrdlog.app.parsing.limits import checked
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text.line import Line
from wyrdlog.app.verbs.serve import Listening
from wyrdlog.formats.html.rendering import STYLE
from wyrdlog.interfaces.web import commands, refusals, seat_page, showing
from wyrdlog.interfaces.web.access import Access, RateLimit, key_of
from wyrdlog.interfaces.web.page_cache import PageCache
from wyrdlog.interfaces.web.pages import PAGES
from wyrdlog.interfaces.web.seat_questions import Answer, SeatQuestions, Waiting
from wyrdlog.interfaces.web.showing import Audience, Shown
from wyrdlog.interfaces.web.workers import ClientSettings, Processes, Threads
from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal, as_players_read_it
from wyrdlog.wording import listed

MOST_CONNECTIONS = 200
LARGEST_BODY = 64 * 1024
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # the key is in the link
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
STATIC = Path(__file__).resolve().with_name("static")  # an editable install is links, and no link is served
STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

Body = TypeVar("Body", bound=BaseModel)


class Site:
    def __init__(self, settings: ClientSettings, access: Access, home: str) -> None:
        self.access, self.home = access, home
        self.writer, self.present = Threads(settings, 1), Threads(settings, 3)
        self.history, self.audits = Processes(settings, 2), Processes(settings, 1)
        self.pages, self.questions, self.rate_limit = PageCache(self.present), SeatQuestions(), RateLimit()
        self.key_placeholder = secrets.token_hex(16)

    def application(self) -> Starlette:
        for ending, kind in STATIC_TYPES.items():  # Windows takes them from its registry, where they may be wrong
            mimetypes.add_type(kind, ending)
        routes = [
            *(Route(path, partial(self.page, path)) for path in PAGES),
            Route("/seat", self.seat),
            Route("/seats", self.seats),
            Route("/api/command", self.command, methods=["POST"]),
            Route("/api/recorded", self.recorded),
            Route("/api/question", self.question, methods=["POST"]),
            Route("/api/die", self.die, methods=["POST"]),
            Route("/api/complete", self.complete),
            Route("/api/conditions", self.conditions),
            Route("/static/page.css", lambda request: FileResponse(STYLE)),
            Mount("/static", StaticFiles(directory=STATIC)),
            Route("/{anything:path}", self.nowhere),
        ]
        return Starlette(routes=routes, exception_handlers={Refusal: self.refuse}, max_body_size=LARGEST_BODY)

    # Pages

    async def page(self, path: str, request: Request) -> Response:
        audience = self.audience(request)
        query = {**request.query_params, **request.path_params}
        query.pop("key", None)
        checked(list(query.values()))
        is_audit = path.startswith("/audit/")
        is_present = path == "/" and not query
        where = self.present if is_present else self.audits if is_audit else self.history
        job = partial(showing.page, audience=audience, path=path, query=query)
        name = (audience, path, frozenset(query.items()))
        return self.send(request, await self.pages.get(name, lambda: where.run(job)))

    async def seat(self, request: Request) -> Response:
        seat, audience = self.seated(request), self.audience(request)
        asked = self.questions.asked_of(seat)

        def show(client: Client) -> Shown:
            return showing.show(client, audience, "seat", partial(seat_page.context, seat, asked))

        return self.send(request, await self.pages.get((seat, asked), lambda: self.present.run(show)))

    async def seats(self, request: Request) -> Response:
        audience, keyring = self.audience(request, for_the_gm=True), self.access.keyring

        def show(client: Client) -> Shown:
            links = _links(client.campaign.state, keyring, self.home)
            context = {"links": links, "is_shared": self.access.is_shared}
            return showing.show(client, audience, "seats", lambda view: context)

        name = frozenset(keyring.holders().items())
        return self.send(request, await self.pages.get(name, lambda: self.present.run(show)))

    async def nowhere(self, request: Request) -> Response:
        self.access.holder(request)
        raise refusals.NotFound("There is no such page.", "")

    def audience(self, request: Request, for_the_gm: bool = False) -> Audience:
        holder = self.access.holder(request)
        if for_the_gm and holder != GM:
            raise Forbidden("That is for the GM alone.", "")
        return Audience(holder == GM, holder not in (GM, PROJECTOR), self.key_placeholder if key_of(request) else "")

    def seated(self, request: Request) -> Seat:
        holder = self.access.holder(request)
        if holder in (GM, PROJECTOR):
            raise Forbidden("This link has no seat.", "The GM has a link for each player, under Seats.")
        return holder

    def send(self, request: Request, shown: Shown) -> Response:
        if shown.status == 200 and request.headers.get("if-none-match") == shown.tag:
            return Response(status_code=304, headers=HEADERS)
        html = shown.html.replace(self.key_placeholder, key_of(request))
        return HTMLResponse(html, shown.status, HEADERS | {"ETag": shown.tag})

    async def refuse(self, request: Request, refusal: Exception) -> Response:
        assert isinstance(refusal, Refusal)
        if self.access.keyring.holder_of(key_of(request)) != GM:
            refusal = as_players_read_it(refusal)
        if request.url.path.startswith("/api/"):
            return _json(refusals.data_of(refusal, has_bar=False), refusals.status_of(refusal))
        try:
            audience = self.audience(request)
            shown = await self.present.run(lambda client: showing.refused(refusal, showing.frame(client, audience)))
        except Refusal:  # they have no key, or the ledger cannot be read
            shown = showing.refused(refusal)
        return self.send(request, shown)

    # Lines

    async def command(self, request: Request) -> Response:
        if self.access.holder(request) != GM:
            self.rate_limit.count(seat := self.seated(request))
            sent = await _body_of(request, commands.SentLine)
            return _json(await self.writer.run(partial(commands.obey_a_seat, seat=seat, sent=sent)))
        sent = await _body_of(request, commands.SentLine)
        words = lines.split(sent.line)
        where = (
            self.history
            if only_reads(flags.verb_and_rest(words)[0])
            else self.present
            if "--dry-run" in words
            else self.writer
        )
        return _json(*await where.run(partial(_for_the_gm, sent=sent)))

    async def recorded(self, request: Request) -> Response:
        request_key = request.query_params.get("request_key", "")
        seat = None if self.access.holder(request) == GM else self.seated(request)
        return _json(await self.present.run(partial(commands.recorded, request_key=request_key, seat=seat)))

    async def question(self, request: Request) -> Response:
        self.audience(request, for_the_gm=True)
        return _json({"face": self.questions.wait(await _body_of(request, Waiting))})

    async def die(self, request: Request) -> Response:
        self.rate_limit.count(seat := self.seated(request))
        answer = await _body_of(request, Answer)
        self.questions.answer(seat, answer)
        return _json(commands.as_json(Reply.of({}, Line(f"You gave the GM your {answer.face}."))))

    async def complete(self, request: Request) -> Response:
        self.audience(request, for_the_gm=True)
        job = partial(commands.completions, line=request.query_params.get("line", ""))
        return _json({"completions": await self.present.run(job)})

    async def conditions(self, request: Request) -> Response:
        self.audience(request, for_the_gm=True)
        id = request.query_params.get("who", "")
        found = await self.present.run(lambda client: offers.conditions(client.campaign.state, id))
        return _json({"conditions": found})


def _links(state: State, keyring: Keyring, home: str) -> list[tuple[Seat, list[Character], str, str]]:
    """Each seat, with its characters, its link, and the link as a QR code."""
    links = {seat: keyring.link(seat, home) for seat in (*seats.seats(state), PROJECTOR)}
    return [
        (seat, seats.characters_of(seat, state), link, segno.make_qr(link).svg_inline(omitsize=True, light="#fff"))
        for seat, link in links.items()
    ]


def _for_the_gm(client: Client, sent: commands.SentLine) -> tuple[Data, int]:
    """The reply or refusal, and its status. This may run in another process, and a refusal cannot cross from there."""
    try:
        return commands.obey(client, sent), 200
    except Refusal as refusal:
        return refusals.data_of(refusal, has_bar=True) | {"head": as_gm.head_of(client)}, refusals.status_of(refusal)


async def _body_of(request: Request, shape: type[Body]) -> Body:
    try:
        return shape.model_validate_json(await request.body())
    except ValidationError:
        keys = [name for name, field in shape.model_fields.items() if field.is_required()]
        raise BadUsage("That request cannot be read.", f"Send a JSON object with its {listed(keys)}.") from None


def _json(data: Data, status: int = 200) -> Response:
    return JSONResponse(data, status, HEADERS)


def serve(listening: Listening, client: Client) -> None:
    """Answer requests until Ctrl-C. There is no access log, because every request's address holds a key."""
    listener, keyring, is_shared, home = listening
    site = Site(ClientSettings(client.address, client.title, client.author), Access(keyring, is_shared), home)
    config = uvicorn.Config(
        site.application(), log_level="error", access_log=False, limit_concurrency=MOST_CONNECTIONS, lifespan="off"
    )
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
