"""The GM's page of files: downloads, and a check of the ledger."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import strftime

from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from wyrdlog.app import dispatch, files, shelf
from wyrdlog.app.client import Client
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text.line import Line
from wyrdlog.interfaces.web import commands, showing
from wyrdlog.interfaces.web.site import HEADERS, Site, json_response
from wyrdlog.ledger.backends import File
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.refusal import BadUsage, Damaged, Refusal
from wyrdlog.wording import listed

ENDINGS = {"backup": ".wyrd.bak", "export": ".jsonl", "recap": ".md", "chronicle": ".html"}
"""A backup that ended in .wyrd would be found in the downloads, by `open`, and played in."""
WHOLE = ("backup", "export")
HOW_TO_RECOVER = f"{showing.RESTORE_A_BACKUP} With none, download an export, which has all that is sound."


def routes(site: Site) -> list[Route]:
    return [
        Route("/files", partial(page, site)),
        Route("/api/download", partial(download, site)),
        Route("/api/verify", partial(verify, site), methods=["POST"]),
    ]


async def page(site: Site, request: Request) -> Response:
    audience = site.audience(request, for_the_gm=True)
    job = partial(showing.show, audience=audience, name="files", context=_where_it_is_kept)
    return site.send(request, await site.pages.get((audience, "files"), lambda: site.present.run(job)))


def _where_it_is_kept(view: HistoryView) -> dict[str, Path | None]:
    backend = view.history.store.database.backend
    return {"kept_in": backend.path.resolve() if isinstance(backend, File) else None}


async def download(site: Site, request: Request) -> Response:
    site.audience(request, for_the_gm=True)
    what, session, copy = (request.query_params.get(name, "") for name in ("what", "session", "copy"))
    if what not in ENDINGS:
        raise BadUsage("There is no such download.", f"There is {listed(ENDINGS)}.")
    scratch = TemporaryDirectory(prefix="wyrdlog-", ignore_cleanup_errors=True)
    try:
        job = partial(_write, folder=Path(scratch.name), what=what, session=session, has_secrets=copy == "gm")
        path = await site.audits.run(job)
    except BaseException:
        scratch.cleanup()
        raise
    cleanup = BackgroundTask(scratch.cleanup)
    return FileResponse(path, 200, HEADERS, "application/octet-stream", cleanup, filename=path.name)


def _write(client: Client, folder: Path, what: str, session: str, has_secrets: bool) -> Path:
    about, options = what, list[str]()
    if what in WHOLE:
        about = strftime("%Y-%m-%d")
    else:
        if session and what == "recap":
            about, options = f"recap of session {shelf.stem_for(session)[:9]}", [f"--session={session}"]
        about, options = (f"{about} (GM only)", options) if has_secrets else (about, [*options, "--players"])
    path = folder / f"{shelf.stem_for(client.campaign.store.title)} {about}{ENDINGS[what]}"
    try:
        with files.unnamed(folder):
            dispatch.run(client, ["backup" if what == "backup" else "export", str(path), *options])
    except Damaged as damage:
        raise Refusal(damage.cause, HOW_TO_RECOVER) from None
    return path


async def verify(site: Site, request: Request) -> Response:
    site.audience(request, for_the_gm=True)
    return json_response(await site.audits.run(_verify))


def _verify(client: Client) -> Data:
    reply = dispatch.run(client, ["verify"])
    data = reply.data()
    lines = [line for line in reply.lines() if line.role != "advice" and line.text != data["head"]]
    return commands.as_json(Reply.of(data, *lines, *([] if data["ok"] else [Line(HOW_TO_RECOVER)])))
