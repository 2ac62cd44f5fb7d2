"""The web application: every route, and the server that answers them."""

import mimetypes
from collections.abc import Callable
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, ExceptionHandler

from wyrdlog.app import shelf
from wyrdlog.app.access.keys import Keyring
from wyrdlog.app.client import Client
from wyrdlog.app.shelf import Shelved
from wyrdlog.app.verbs.serve import Listening
from wyrdlog.formats.html.rendering import STYLE
from wyrdlog.interfaces.web import (
    desk_routes,
    file_routes,
    home,
    line_routes,
    page_routes,
    refusals,
    seat_routes,
    sharing_routes,
    upload_routes,
)
from wyrdlog.interfaces.web.listener import Listener
from wyrdlog.interfaces.web.site import Site
from wyrdlog.interfaces.web.switchboard import Served, Switchboard
from wyrdlog.interfaces.web.workers import ClientSettings
from wyrdlog.refusal import Refusal

LARGEST_BODY = 64 * 1024
STATIC = Path(__file__).resolve().with_name("static")  # an editable install is links, and no link is served
STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def application(site: Site) -> Starlette:
    groups = (page_routes, line_routes, desk_routes, seat_routes, sharing_routes, file_routes, upload_routes)
    return _with_static([route for group in groups for route in group.routes(site)], site.access.holder, site.refuse)


def _with_static(routes: list[Route], admit: Callable[[Request], object], refuse: ExceptionHandler) -> Starlette:
    for ending, kind in STATIC_TYPES.items():  # Windows takes them from its registry, where they may be wrong
        mimetypes.add_type(kind, ending)

    async def nowhere(request: Request) -> Response:
        admit(request)
        raise refusals.NotFound("There is no such page.", "")

    others = [
        Route("/static/page.css", lambda request: FileResponse(STYLE)),
        Mount("/static", StaticFiles(directory=STATIC)),
        Route("/{anything:path}", nowhere, methods=["GET", "POST"]),
    ]
    return Starlette(routes=[*routes, *others], exception_handlers={Refusal: refuse}, max_body_size=LARGEST_BODY)


def serve(listening: Listening, client: Client) -> None:
    """Serve the client's campaign, a folder of campaigns, or both, until Ctrl-C."""
    opened, reach, keyring, folder, lock = listening
    listener = Listener(reach)
    the_list = home.Home(folder, reach, client.author) if folder else None

    def served(settings: ClientSettings, keyring: Keyring) -> Served:
        site = Site(settings, keyring, listener, the_list.link() if the_list else "")
        return Served(keyring, application(site))

    def from_the_folder(one: Shelved) -> ASGIApp:
        keyring = Keyring.of_a_listed(one.uid)
        keyring.keep_home(reach.home)
        title = one.title if shelf.look_into(one.path)[1:] else None
        return served(ClientSettings(str(one.path), title, client.author, one.uid), keyring).application

    always = []
    if keyring:
        store = client.campaign.store
        address = client.address or store.database.name  # which may not stay the only ledger in its folder
        settings = ClientSettings(address, client.title, client.author, store.uid)
        always.append(served(settings, keyring))
    if the_list:
        routes = [*home.routes(the_list), *upload_routes.routes_of_the_list(the_list)]
        listing = _with_static(routes, the_list.admit, the_list.refuse)
        always.append(Served(the_list.access.keyring, listing))
    try:
        listener.run(Switchboard(folder, always, from_the_folder) if folder else always[0].application, opened)
    finally:
        if lock:
            lock.release()
