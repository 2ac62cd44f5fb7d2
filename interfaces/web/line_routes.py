"""The routes by which a line is sent, by the GM or from a seat."""

from functools import partial
from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from wyrdlog.app import as_gm, ways_on
from wyrdlog.app.access.keys import GM
from wyrdlog.app.catalogue import only_reads
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import flags
from wyrdlog.app.parsing.game_files import no_files_from
from wyrdlog.app.reply import Data
from wyrdlog.interfaces.web import commands, refusals
from wyrdlog.interfaces.web.site import Site, body_of, json_response
from wyrdlog.refusal import Refusal


def routes(site: Site) -> list[Route]:
    return [
        Route("/api/command", partial(command, site), methods=["POST"]),
        Route("/api/recorded", partial(recorded, site)),
    ]


async def command(site: Site, request: Request) -> Response:
    if site.access.holder(request) != GM:
        site.rate_limit.count(seat := site.seated(request))
        sent = await body_of(request, commands.SentLine)
        return json_response(await site.writer.run(partial(commands.obey_a_seat, seat=seat, sent=sent)))
    sent = await body_of(request, commands.SentLine)
    job = partial(_for_the_gm, sent=sent)
    if only_reads(flags.verb_and_rest(sent.words)[0]):
        return json_response(*await site.history.run(job))
    return json_response(*await (site.present if "--dry-run" in sent.words else site.writer).run(job))


async def recorded(site: Site, request: Request) -> Response:
    request_key = request.query_params.get("request_key", "")
    seat = None if site.access.holder(request) == GM else site.seated(request)
    return json_response(await site.present.run(partial(commands.recorded, request_key=request_key, seat=seat)))


def _for_the_gm(client: Client, sent: commands.SentLine) -> tuple[Data, int]:
    """The reply or refusal, and its status. This may run in another process, and a refusal cannot cross from there."""
    try:
        return commands.obey(client, sent), 200
    except Refusal as refusal:
        data, status = refusals.data_of(refusal, has_bar=not sent.tapped), refusals.status_of(refusal)
        if sent.tapped and status == HTTPStatus.UNPROCESSABLE_ENTITY and not (sent.accept or "question" in data):
            with no_files_from("the page"):
                data["ways_on"] = ways_on.past_a_refusal(client.campaign, sent.words)
        return data | {"head": as_gm.head_of(client)}, status
