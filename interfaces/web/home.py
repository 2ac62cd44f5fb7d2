"""The list of campaigns. It has a key of its own, and answers only on this machine."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Lock

from anyio import to_thread
from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from wyrdlog.app import new_campaigns, shelf
from wyrdlog.app.access.keys import GM, Keyring
from wyrdlog.app.access.permissions import Forbidden
from wyrdlog.app.access.reach import Reach
from wyrdlog.app.reply import Data
from wyrdlog.app.shelf import Shelved
from wyrdlog.interfaces.web import refusals, showing
from wyrdlog.interfaces.web.access import Access, is_on_this_machine, key_of
from wyrdlog.interfaces.web.site import HEADERS, body_of, json_response
from wyrdlog.refusal import Refusal


class NewCampaign(BaseModel):
    game: str
    title: str = ""
    is_sample: bool = False
    request_key: str = ""


class Home:
    def __init__(self, folder: Path, reach: Reach, author: str) -> None:
        self.folder, self.author = folder, author
        self.access = Access(Keyring.of_a_list(folder), reach)
        self._changing = Lock()
        self._made: dict[str, Shelved] = {}

    def link(self) -> str:
        return self.access.keyring.link(GM, "/")

    def admit(self, request: Request) -> None:
        if not is_on_this_machine(request):
            raise Forbidden("That link is wrong, or has been replaced.", "Ask the GM for a new one.")
        if not key_of(request):
            raise Forbidden("This page needs its whole link.", "Type `wyrdlog open` again, and it opens by itself.")
        self.access.holder(request)

    def once(self, request_key: str, make: Callable[[], Shelved]) -> Data:
        """Put a campaign in the folder, unless that was done under this key, and give the link that opens it."""
        with self._changing:
            if not (request_key and request_key in self._made):
                self._made[request_key] = make()
            return {"link": _desk_of(self._made[request_key])}

    async def refuse(self, request: Request, refusal: Exception) -> Response:
        assert isinstance(refusal, Refusal)
        if request.url.path.startswith("/api/"):
            return json_response(refusals.data_of(refusal, has_bar=False), refusals.status_of(refusal))
        shown = showing.refused(refusal)
        return HTMLResponse(shown.html, shown.status, HEADERS)


def routes(home: Home) -> list[Route]:
    return [
        Route("/", partial(listing, home)),
        Route("/campaign", partial(enter, home)),
        Route("/api/campaigns", partial(begin, home), methods=["POST"]),
    ]


def listing(home: Home, request: Request) -> Response:
    home.admit(request)
    html = showing.templates.get_template("home.html").render(
        campaigns=shelf.campaigns_in(home.folder),
        folder=str(home.folder),
        games=new_campaigns.games(),
        longest_title=new_campaigns.LONGEST_TITLE,
        key=key_of(request),
    )
    return HTMLResponse(html, headers=HEADERS)


def enter(home: Home, request: Request) -> Response:
    home.admit(request)
    if not (found := shelf.find(home.folder, request.query_params.get("id", ""))):
        raise refusals.NotFound("That campaign is no longer in the folder.", "Go back, and reload the list.")
    return RedirectResponse(_desk_of(found), 303, HEADERS)


async def begin(home: Home, request: Request) -> Response:
    home.admit(request)
    new = await body_of(request, NewCampaign)
    make = partial(new_campaigns.begin, home.folder, home.author, new.title, new.game, new.is_sample)
    return json_response(await to_thread.run_sync(home.once, new.request_key, make))


def _desk_of(campaign: Shelved) -> str:
    return Keyring.of_a_listed(campaign.uid).link(GM, "/")
