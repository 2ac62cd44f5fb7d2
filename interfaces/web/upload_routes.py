"""`/api/upload`: a file is previewed, and then sent again with that preview's `token` to be written.

The server keeps nothing in between. A token is a digest of the file, the choices and what the preview rested on,
so it confirms nothing else.
"""

import json
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import anyio
from pydantic import TypeAdapter, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from wyrdlog.app import as_gm, dispatch, files, restoring, uploads
from wyrdlog.app.access.request_keys import Conflict
from wyrdlog.app.client import Client
from wyrdlog.app.parsing.limits import checked
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.shelf import Shelved
from wyrdlog.app.text.line import inert
from wyrdlog.app.text.markup import without_commands
from wyrdlog.app.uploads import Preview
from wyrdlog.interfaces.web import commands, refusals
from wyrdlog.interfaces.web.home import Home
from wyrdlog.interfaces.web.site import Site, json_response
from wyrdlog.refusal import BadUsage, Refusal

_CHOICES = TypeAdapter(dict[str, str])


class Upload(NamedTuple):
    path: Path
    choices: dict[str, str]
    digest: str
    token: str
    """The token that it came with, if it is to be written."""

    def token_for(self, basis: str) -> str:
        return f"{self.digest}.{basis}"

    def basis(self) -> str:
        digest, _, basis = self.token.partition(".")
        if digest != self.digest or not basis:
            raise Conflict("That is not what was previewed, so nothing was written.", "Look again, then confirm.")
        return basis


def routes(site: Site) -> list[Route]:
    return [Route("/api/upload", partial(to_a_campaign, site), methods=["POST"], max_body_size=files.LARGEST_UPLOAD)]


def routes_of_the_list(home: Home) -> list[Route]:
    return [Route("/api/upload", partial(to_the_list, home), methods=["POST"], max_body_size=files.LARGEST_UPLOAD)]


async def to_a_campaign(site: Site, request: Request) -> Response:
    site.audience(request, for_the_gm=True)
    async with _received(request) as upload:
        where, job = (site.writer, _confirm) if upload.token else (site.history, _preview)
        return json_response(*await where.run(partial(job, upload=upload)))


def _preview(client: Client, upload: Upload) -> tuple[Data, int]:
    head = as_gm.head_of(client)  # taken first: a preview must never vouch for a write that it did not see
    data, status = _answered(upload, lambda: _shown(upload, uploads.preview(client, upload.path, upload.choices), head))
    offered = {*data.pop("offered"), *upload.choices}
    return data | {"controls": uploads.controls(offered, client.campaign.state)}, status


def _confirm(client: Client, upload: Upload) -> tuple[Data, int]:
    def write() -> Reply:
        return uploads.confirm(client, upload.path, upload.choices, upload.token, upload.basis())

    return _answered(upload, lambda: dispatch.deliver(write, partial(_told, upload)))


async def to_the_list(home: Home, request: Request) -> Response:
    home.admit(request)
    async with _received(request) as upload:
        given = (home.folder, home.author, upload.path, upload.choices)

        def restore() -> Shelved:
            if upload.basis().partition(" for ")[0] != restoring.preview(*given)[1]:
                raise Conflict("The folder has changed since, so nothing was written.", "Look again, then confirm.")
            return restoring.confirm(*given)

        def preview() -> Data:
            found, basis = restoring.preview(*given)
            nonce = secrets.token_hex(8)  # the same rules may begin two campaigns
            return _shown(upload, found, f"{basis} for {nonce}")

        def confirm() -> Data:
            return home.once(upload.token, restore)

        data, status = await anyio.to_thread.run_sync(_answered, upload, confirm if upload.token else preview)
        offered = {*data.pop("offered", ()), *upload.choices}
        controls = [restoring.TITLE._asdict()] if restoring.TITLE.name in offered else []
        return json_response(data | {"controls": controls}, status)


@asynccontextmanager
async def _received(request: Request) -> AsyncIterator[Upload]:
    """The request's body, in a scratch folder for as long as the block lasts."""
    query = request.query_params
    try:
        choices = _CHOICES.validate_json(query.get("choices", "{}"))
    except ValidationError:
        raise BadUsage("Those choices cannot be read.", "Send a JSON object of texts.") from None
    checked([*choices, *choices.values()])
    name = uploads.file_name(query.get("name", ""))
    digest = sha256(json.dumps([name, choices], sort_keys=True).encode())
    with TemporaryDirectory(prefix="wyrdlog-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "upload", name).resolve()
        try:
            path.parent.mkdir()
            async with await anyio.open_file(path, "wb") as file:
                async for chunk in request.stream():
                    digest.update(chunk)
                    await file.write(chunk)
        except ClientDisconnect:
            raise BadUsage("Only part of the file came.", "Try again.") from None
        except OSError as error:
            raise files.trouble_with(Path(name), error) from None
        yield Upload(path, choices, digest.hexdigest(), query.get("token", ""))


def _answered(upload: Upload, answer: Callable[[], Data]) -> tuple[Data, int]:
    """An answer or a refusal, and its status. This may run in another process, which a refusal cannot leave."""
    try:
        with files.unnamed(upload.path.parent):
            return answer(), 200
    except Refusal as refusal:
        offered = [*uploads.suggested([refusal.hint])]
        hint = without_commands(refusal.hint) or ("Choose below." if offered else "Nothing was changed.")
        return {"error": inert(refusal.cause), "hint": inert(hint), "offered": offered}, refusals.status_of(refusal)


def _shown(upload: Upload, preview: Preview, basis: str) -> Data:
    token = upload.token_for(basis) if preview.deed else ""
    return _told(upload, preview.reply) | {"offered": [*preview.offered], "deed": preview.deed, "token": token}


def _told(upload: Upload, reply: Reply) -> Data:
    """A reply's entry and its lines. The rest of its JSON is left out, since that may have the scratch file's path."""
    told = commands.as_json(reply, for_a_tap=True)
    lines = [line | {"text": files.without(upload.path.parent, line["text"])} for line in told["lines"]]
    return {"entry": told.get("entry"), "lines": lines}
