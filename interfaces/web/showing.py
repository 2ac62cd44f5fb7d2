"""Rendering a web page for an audience. Its links have a placeholder for the key, so that readers can share it."""

from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from wyrdlog.app import files
from wyrdlog.app.client import Client
from wyrdlog.formats.html.rendering import environment
from wyrdlog.interfaces.web import refusals
from wyrdlog.interfaces.web.pages import PAGES
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.refusal import Damaged, Refusal, as_players_read_it

RESTORE_A_BACKUP = "Drop a backup on the list of campaigns."

templates = environment(Path(__file__).with_name("templates"))
templates.globals.update(largest_upload=files.LARGEST_UPLOAD)


class Audience(NamedTuple):
    is_gm: bool
    is_seated: bool
    key: str
    """The placeholder, or nothing if they came with no key."""
    has_list: bool = False
    """Whether they may go back to the list of campaigns."""


class Shown(NamedTuple):
    status: int
    html: str
    tag: str
    """The ETag. It is a digest of the HTML, so a secret entry does not even make a player's page reload."""


def page(client: Client, audience: Audience, path: str, query: Mapping[str, str]) -> Shown:
    return show(client, audience, PAGES[path].__name__, lambda view: PAGES[path](view, query))


def show(client: Client, audience: Audience, name: str, context: Callable[[HistoryView], dict[str, Any]]) -> Shown:
    shared: dict[str, Any] = {}
    try:
        shared = frame(client, audience)
        filled = shared | {"page": name} | context(shared["view"])
        return shown_as(200, templates.get_template(f"{name}.html").render(filled))
    except Refusal as refusal:
        return refused(refusal if audience.is_gm else as_players_read_it(refusal), shared)


def frame(client: Client, audience: Audience) -> dict[str, Any]:
    """What every page's template is given."""

    def link(target: str, **fields: object) -> str:
        query = urlencode({name: value for name, value in {**fields, "key": audience.key}.items() if value})
        return f"{target}?{query}" if query else target

    view = client.campaign.view(for_players=not audience.is_gm)
    return {"state": view.state(), "view": view, "link": link, **audience._asdict()}


def refused(refusal: Refusal, shared: Mapping[str, Any] = {}) -> Shown:
    """A refusal as a web page. Without `shared`, it says nothing of the campaign."""
    template = templates.get_template("refusal.html" if shared else "turned-away.html")
    hint = RESTORE_A_BACKUP if isinstance(refusal, Damaged) else refusals.hint_on_a_page(refusal, has_bar=False)
    html = template.render(shared, page="refusal", cause=refusal.cause, hint=hint)
    return shown_as(refusals.status_of(refusal), html)


def shown_as(status: int, html: str) -> Shown:
    return Shown(status, html, f'"{sha256(html.encode()).hexdigest()[:32]}"')
