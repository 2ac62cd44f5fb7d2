"""The web pages that only read. Each is a function from a view and a query to what its template needs."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from wyrdlog.app.parsing import things, values
from wyrdlog.app.parsing.last import entry_in, is_last
from wyrdlog.app.text import traces
from wyrdlog.app.text.audit_view import AuditView, not_a_death
from wyrdlog.app.text.search import Search
from wyrdlog.formats.html import charts
from wyrdlog.interfaces.web import agenda_page, desk_page, story_page
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Died
from wyrdlog.projections.character import is_player_character
from wyrdlog.projections.history import END, START
from wyrdlog.projections.queries import death_trail, moments, statistics
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.queries.retired import retired
from wyrdlog.projections.queries.spans import WHOLE, span_of
from wyrdlog.projections.queries.story_order import StoryOrder
from wyrdlog.projections.queries.trace import Trace
from wyrdlog.projections.versions import Position

Query = Mapping[str, str]
Context = dict[str, Any]

LATEST_SHOWN = 6
ROWS_SHOWN = 40
GRAVES_SHOWN = 24
LONGEST_SEARCH = 200
MOST_ROWS = 640


def _number(query: Query, name: str) -> int:
    return values.entry(query[name]) if query.get(name) else 0


def _entry(view: HistoryView, query: Query, name: str) -> int:
    return entry_in(view) if is_last(query.get(name, "")) else _number(query, name)


def _position(view: HistoryView, query: Query, name: str) -> Position:
    return moments.of_entry(view.history, _entry(view, query, name)) if query.get(name) else END


class Moment(NamedTuple):
    """The point in the history that a web page shows: just after an entry, or now if that is 0."""

    entry: int
    position: Position

    def kept_by(self, link: Callable[..., str]) -> Callable[..., str]:
        return partial(link, at=self.entry)


def _moment(view: HistoryView, query: Query) -> Moment:
    """The moment that a query asks for: `at` an entry, a `rank` in the story, or a session's `opening` or `close`.

    A link names a session by its number, so that it costs nothing until it is followed.
    """
    if session := _number(query, "opening"):
        position = moments.of_session(view.history, session)[0]
    elif session := _number(query, "close"):
        position = moments.of_session(view.history, session)[1]
    elif rank := _number(query, "rank"):
        position = StoryOrder(view).position_at(rank)
    else:
        position = _position(view, query, "at")
    return Moment(0 if position == END else int(position[-2]), position)


def latest_entries(view: HistoryView, count: int, last: Position = END) -> list[ReplayedEntry]:
    """Just these are replayed step by step, and not the whole of their page, unless so many are hidden."""
    edge = (max(1, min(last[0], view.history.head) - count),)  # which lies between two places
    return list(islice(chain(view.backwards(first=edge, last=last), view.backwards(last=edge)), count))


def party(view: HistoryView, query: Query) -> Context:
    moment = _moment(view, query)
    latest = latest_entries(view, LATEST_SHOWN, moment.position)
    newest = view.history.last_entry
    return {
        "moment": moment,
        "state": view.state(moment.position),
        "latest": latest,
        "newest": newest,
        "rank": StoryOrder(view).rank_of(moment.position) if moment.entry else newest,
    } | desk_page.context(view)


def story(view: HistoryView, query: Query) -> Context:
    """A session or a scene is read from its start, whatever the moment. Anything else is read from its end."""
    text, scene = (query.get(name, "").strip()[:LONGEST_SEARCH] for name in ("q", "scene"))
    who, session = view.last_seen(query["who"]) if query.get("who") else None, _number(query, "session")
    moment, is_a_part = _moment(view, query), bool(session or scene)
    span = span_of(view.history, session, scene).until(END if is_a_part else moment.position)
    search = Search(view, who.id if who else "", span=span, words=text)
    start, to = (
        story_page.position_of(view.history, query[end]) if query.get(end) else None for end in ("start", "to")
    )
    if to:
        window = story_page.ending_at(search, to)
    elif start or is_a_part:
        window = story_page.starting_at(search, start or START)
    else:
        window = story_page.ending_at(search, END)
    return {
        "moment": moment,
        "window": window,
        "pinned": story_page.bookmark(window.entries[0]) if window.entries and not (start or to or is_a_part) else "",
        "session": session,
        "scene": scene,
        "text": text,
        "who": who,
    }


def character(view: HistoryView, query: Query) -> Context:
    who, moment = view.last_seen(query["id"]), _moment(view, query)
    state = view.state(moment.position)
    return {
        "moment": moment,
        "state": state,
        "who": who,
        "shown": state.characters.get(who.id) if moment.entry else who,
        "chart": charts.chart(view, who.id, min(moment.position, _position(view, query, "to"))),
        "latest": list(islice(Search(view, who.id, span=WHOLE.until(moment.position)).backwards(), LATEST_SHOWN)),
        "is_latest": not query.get("to"),
    }


def graveyard(view: HistoryView, query: Query) -> Context:
    graves, moment = statistics.of_campaign(view).graves, _moment(view, query)
    dug = bisect_right(graves, moment.position, key=lambda grave: moments.of_entry(view.history, grave.entry))
    end = min(dug, _number(query, "to") or dug)
    start = max(0, end - GRAVES_SHOWN)
    gone = [] if moment.entry or query.get("to") else list(islice(retired(view), GRAVES_SHOWN))
    return {"moment": moment, "graves": graves[start:end][::-1], "earlier": start, "retired": gone}


def audit(view: HistoryView, query: Query) -> Context:
    """The audit of one death. A death that is undone while its audit is open is news for that page, and no error."""
    who, entry = view.last_seen(query["id"]), _entry(view, query, "entry")
    context = {"moment": _moment(view, query), "who": who}
    moments.refuse_unless_written(view.history, entry)
    if death := next(death_trail.deaths(view, who.id, entry), None):
        return context | {"audit": AuditView(view, death)}
    replayed = view.replayed(entry)
    once = (event for version in replayed.versions for event in decode(version.events))
    if not any(type(event) is Died and event.who == who.id for event in once):
        raise not_a_death(entry)
    return context | {"audit": None, "replayed": replayed}


def stats(view: HistoryView, query: Query) -> Context:
    return {"moment": _moment(view, query), "tally": statistics.of_campaign(view)}


def trace(view: HistoryView, query: Query) -> Context:
    """One thing's trace. Until a thing is chosen, the page only offers those on the sheets."""
    typed, scene = (query.get(name, "").strip()[:LONGEST_SEARCH] for name in ("thing", "scene"))
    who, session = view.last_seen(query["who"]) if query.get("who") else None, _number(query, "session")
    party = view.state().characters.having(is_player_character)
    sheets = [who] if who else party
    context: Context = {"moment": _moment(view, query), "typed": typed, "who": who, "session": session, "scene": scene}
    context |= {"party": party, "offered": things.worth_offering(sheets, view.state().rules), "trace": None}
    if not typed:
        return context
    subject = things.subject_called(view, typed, who, bool(query.get("item")))
    found = Trace(view, subject, span_of(view.history, session, scene))
    most = min(_number(query, "n") or ROWS_SHOWN, MOST_ROWS)
    rows = traces.latest_rows(found, most)
    more = min(4 * most, MOST_ROWS) if len(rows) < min(found.totals.levels.count, MOST_ROWS) else 0
    return context | {"trace": found, "chart": charts.of_trace(found), "rows": rows, "more": more}


def agenda(view: HistoryView, query: Query) -> Context:
    last = min(_number(query, "to") or view.history.head, view.history.head)
    return {"moment": _moment(view, query), "is_latest": not query.get("to")} | agenda_page.context(view, last)


PAGES: dict[str, Callable[[HistoryView, Query], Context]] = {
    "/": party,
    "/story": story,
    "/character/{id}": character,
    "/graveyard": graveyard,
    "/audit/{id}/{entry}": audit,
    "/stats": stats,
    "/trace": trace,
    "/agenda": agenda,
}
"""Each function's template has the function's name."""
FOR_THE_GM = ("/agenda",)
