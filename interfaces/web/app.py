"""The web application: every route, and the server that answers them."""

import mimetypes
from contextlib import suppress
from functools import partial
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from wyrdlog.app.client import Client
from wyrdlog.app.verbs.serve import Listening
from wyrdlog.formats.html.rendering import STYLE
from wyrdlog.interfaces.web import desk_routes, line_routes, page_routes, refusals, seat_routes, sharing_routes
from wyrdlog.interfaces.web.access import Access
from wyrdlog.interfaces.web.site import Site
from wyrdlog.interfaces.web.workers import ClientSettings
from wyrdlog.refusal import Refusal

MOST_CONNECTIONS = 200
LARGEST_BODY = 64 * 1024
STATIC = Path(__file__).resolve().with_name("static")  # an editable install is links, and no link is served
STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def application(site: Site) -> Starlette:
    for ending, kind in STATIC_TYPES.items():  # Windows takes them from its registry, where they may be wrong
        mimetypes.add_type(kind, ending)
    groups = (page_routes, line_routes, desk_routes, seat_routes, sharing_routes)
    routes = [
        *(route for group in groups for route in group.routes(site)),
        Route("/static/page.css", lambda request: FileResponse(STYLE)),
        Mount("/static", StaticFiles(directory=STATIC)),
        Route("/{anything:path}", partial(nowhere, site)),
    ]
    return Starlette(routes=routes, exception_handlers={Refusal: site.refuse}, max_body_size=LARGEST_BODY)


async def nowhere(site: Site, request: Request) -> Response:
    site.access.holder(request)
    raise refusals.NotFound("There is no such page.", "")


def serve(listening: Listening, client: Client) -> None:
    """Answer requests until Ctrl-C. There is no access log, because every request's address holds a key."""
    listener, keyring, is_shared, home = listening
    site = Site(ClientSettings(client.address, client.title, client.author), Access(keyring, is_shared), home)
    config = uvicorn.Config(
        application(site), log_level="error", access_log=False, limit_concurrency=MOST_CONNECTIONS, lifespan="off"
    )
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
