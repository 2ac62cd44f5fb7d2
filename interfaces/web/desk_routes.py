"""The routes from which the GM's desk gets its forms and its choices. They only read."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from wyrdlog.app.as_gm import head_of
from wyrdlog.app.client import Client
from wyrdlog.app.endangered import by_the_time_in
from wyrdlog.app.parsing import lines, values
from wyrdlog.app.parsing.game_files import no_files_from
from wyrdlog.app.reply import Data
from wyrdlog.app.verbs.correction_steps import holders
from wyrdlog.app.verbs.corrections import command_of_play
from wyrdlog.interfaces.web import commands, desk_page, ruling_forms, verb_forms
from wyrdlog.interfaces.web.showing import templates
from wyrdlog.interfaces.web.site import Site, json_response
from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import members
from wyrdlog.rules.corrections.edits import Insertion, correctable
from wyrdlog.rules.fields import Kind

MOST_CONCERNED = 8


def routes(site: Site) -> list[Route]:
    jobs = (complete, conditions, actions, reactions, form, names, order, endangered, concerned, holds)
    return [Route(f"/api/{job.__name__}", partial(answer, site, job)) for job in jobs]


async def answer(site: Site, job: Callable[[Client, QueryParams], Data], request: Request) -> Response:
    site.audience(request, for_the_gm=True)
    return json_response(await site.present.run(lambda client: job(client, request.query_params)))


def _named(state: State, query: QueryParams, key: str = "who") -> list[Character]:
    """Those whom a query gives by their whole names, or their ids. Anyone who has left play since is left out."""
    known = {**state.characters, **{who.name: who for who in state.characters.values()}}
    return [known[name] for name in query.getlist(key) if name in known]


def _drawn(template: str, **context: object) -> Data:
    return {"html": templates.get_template(template).render(context)}


def complete(client: Client, query: QueryParams) -> Data:
    return {"completions": commands.completions(client, query.get("line", ""))}


def conditions(client: Client, query: QueryParams) -> Data:
    return desk_page.conditions(state := client.campaign.state, _named(state, query))


def actions(client: Client, query: QueryParams) -> Data:
    state = client.campaign.state
    return {"actions": desk_page.usable(state, _named(state, query), as_reactions=False)}


def reactions(client: Client, query: QueryParams) -> Data:
    state = client.campaign.state
    return {"actions": desk_page.usable(state, desk_page.with_a_reaction(state), as_reactions=True)}


def form(client: Client, query: QueryParams) -> Data:
    """The form of one verb or, with no verb, the menu of them all.

    For a ruling, it is as things stood at the entry to `insert` before or to `amend`, and may hold a `line`.
    """
    state, history = client.campaign.state, client.campaign.history
    if "insert" in query:
        state = Insertion(history, values.entry(query["insert"])).state
    elif "amend" in query:
        state = history.state_at(correctable(history, values.entry(query["amend"])))
    verb, line = query.get("verb", ""), query.get("line", "")
    if not (verb or line):
        return _drawn("form_menu.html", menu=verb_forms.menu(state))
    actor = next(iter(_named(state, query, "actor")), None)
    asked = verb_forms.Asked(verb, _named(state, query), actor, query.get("game", ""), "step" in query)
    with no_files_from("the page"):
        found = ruling_forms.filled_in(state, asked, line) if line else verb_forms.form_for(state, asked)
    if ("insert" in query or "amend" in query) and not asked.is_a_step:
        return _drawn("form.html", form=ruling_forms.for_a_ruling(found))
    return _drawn("form.html", form=found) | {"ids": {who.name: who.id for who in state.characters.values()}}


def names(client: Client, query: QueryParams) -> Data:
    """What some characters are called now, by id, and the head at which that is so."""
    head, state = head_of(client), client.campaign.state
    return {"head": head, "names": {who.id: who.name for who in state.characters.among(query.getlist("id"))}}


def order(client: Client, query: QueryParams) -> Data:
    return _drawn("order.html", **desk_page.order(client.campaign.state))


def endangered(client: Client, query: QueryParams) -> Data:
    with no_files_from("the page"):
        found = by_the_time_in(client.campaign, lines.split(query.get("line", "")))
    return desk_page.warning_of_time(client.campaign.state, found) if found else {}


def concerned(client: Client, query: QueryParams) -> Data:
    """The names of those whom a line would concern, if it were played just before an entry."""
    history = client.campaign.history
    with suppress(Refusal), no_files_from("the page"):  # the line may be half typed
        state = Insertion(history, values.entry(query.get("entry", ""))).state
        command, _ = command_of_play(lines.split(query.get("line", "")), state, history)
        ids = members(state, sorted(command.named(Kind.NAMES, Kind.NAME)))
        return {"names": [who.name for who in state.characters.among(ids)][:MOST_CONCERNED]}
    return {"names": []}


def holds(client: Client, query: QueryParams) -> Data:
    """Whether a correction has holds to lift."""
    with suppress(Refusal):
        return {"holds": bool(holders(client.campaign.history, values.entry(query.get("entry", ""))))}
    return {"holds": False}
