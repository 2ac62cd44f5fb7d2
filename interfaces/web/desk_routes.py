"""The routes from which the GM's desk fills in its forms."""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from wyrdlog.app import offers
from wyrdlog.interfaces.web import commands
from wyrdlog.interfaces.web.site import Site, json_response


def routes(site: Site) -> list[Route]:
    return [
        Route("/api/complete", partial(complete, site)),
        Route("/api/conditions", partial(conditions, site)),
    ]


async def complete(site: Site, request: Request) -> Response:
    site.audience(request, for_the_gm=True)
    job = partial(commands.completions, line=request.query_params.get("line", ""))
    return json_response({"completions": await site.present.run(job)})


async def conditions(site: Site, request: Request) -> Response:
    site.audience(request, for_the_gm=True)
    id = request.query_params.get("who", "")
    found = await site.present.run(lambda client: offers.conditions(client.campaign.state, id))
    return json_response({"conditions": found})
