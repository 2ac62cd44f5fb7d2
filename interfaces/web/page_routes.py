"""The routes of the web pages that only read."""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from wyrdlog.app.parsing.limits import checked
from wyrdlog.interfaces.web import showing
from wyrdlog.interfaces.web.pages import FOR_THE_GM, PAGES
from wyrdlog.interfaces.web.site import Site


def routes(site: Site) -> list[Route]:
    return [Route(path, partial(page, site, path)) for path in PAGES]


async def page(site: Site, path: str, request: Request) -> Response:
    audience = site.audience(request, for_the_gm=path in FOR_THE_GM)
    query = {**request.query_params, **request.path_params}
    query.pop("key", None)
    checked(list(query.values()))
    is_audit = path.startswith("/audit/")
    is_present = path == "/" and not query
    where = site.present if is_present else site.audits if is_audit else site.history
    job = partial(showing.page, audience=audience, path=path, query=query)
    name = (audience, path, frozenset(query.items()))
    return site.send(request, await site.pages.get(name, lambda: where.run(job)))
