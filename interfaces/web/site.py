"""One campaign as it is served: whose request this is, where its work is done, and how it is answered."""

import secrets
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from wyrdlog.app.access.keys import GM, PROJECTOR, Keyring
from wyrdlog.app.access.permissions import Forbidden
from wyrdlog.app.access.seats import Seat
from wyrdlog.app.reply import Data
from wyrdlog.interfaces.web import refusals, showing
from wyrdlog.interfaces.web.access import Access, RateLimit, is_on_this_machine, key_of
from wyrdlog.interfaces.web.listener import Listener
from wyrdlog.interfaces.web.page_cache import PageCache
from wyrdlog.interfaces.web.seat_questions import SeatQuestions
from wyrdlog.interfaces.web.showing import Audience, Shown
from wyrdlog.interfaces.web.workers import ClientSettings, Processes, Threads
from wyrdlog.refusal import BadUsage, Refusal, as_players_read_it
from wyrdlog.wording import listed

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # the key is in the link
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

Body = TypeVar("Body", bound=BaseModel)


class Site:
    def __init__(self, settings: ClientSettings, keyring: Keyring, listener: Listener, list_link: str = "") -> None:
        self.access, self.listener = Access(keyring, listener.reach), listener
        self.list_link = list_link
        """The way back to the list of campaigns, if there is one."""
        self.writer, self.present = Threads(settings, 1), Threads(settings, 3)
        self.history, self.audits = Processes(settings, 2), Processes(settings, 1)
        self.pages, self.questions, self.rate_limit = PageCache(self.present), SeatQuestions(), RateLimit()
        self.key_placeholder = secrets.token_hex(16)

    def audience(self, request: Request, for_the_gm: bool = False) -> Audience:
        holder = self.access.holder(request)
        if for_the_gm and holder != GM:
            raise Forbidden("That is for the GM alone.", "")
        has_list = holder == GM and bool(self.list_link) and is_on_this_machine(request)
        key = self.key_placeholder if key_of(request) else ""
        return Audience(holder == GM, holder not in (GM, PROJECTOR), key, has_list)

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
            return json_response(refusals.data_of(refusal, has_bar=False), refusals.status_of(refusal))
        try:
            audience = self.audience(request)
            shown = await self.present.run(lambda client: showing.refused(refusal, showing.frame(client, audience)))
        except Refusal:  # they have no key, or the ledger cannot be read
            shown = showing.refused(refusal)
        return self.send(request, shown)


async def body_of(request: Request, shape: type[Body]) -> Body:
    try:
        return shape.model_validate_json(await request.body())
    except ValidationError:
        keys = [name for name, field in shape.model_fields.items() if field.is_required()]
        raise BadUsage("That request cannot be read.", f"Send a JSON object with its {listed(keys)}.") from None


def json_response(data: Data, status: int = 200) -> Response:
    return JSONResponse(data, status, HEADERS)
