"""Each page: from a reader's journal and the query, what its template needs."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Died
from wyrdlog.projections.readers import moments, tally, trail
from wyrdlog.projections.readers.journal import Journal
from wyrdlog.projections.readers.passages import Passage
from wyrdlog.projections.story import END
from wyrdlog.projections.versions import Position
from wyrdlog.table.views.inquest import Inquest, not_a_death
from wyrdlog.table.views.search import Search
from wyrdlog.table.web import charts, foes
from wyrdlog.table.words import values
from wyrdlog.table.words.last import entry_in, is_last

Query = Mapping[str, str]
Context = dict[str, Any]

LATEST_SHOWN = 6
ENTRIES_A_PAGE = 40
STORY_PAGES_A_PAGE = 6
GRAVES_A_PAGE = 24
LONGEST_SEARCH = 200


def _number(query: Query, name: str) -> int:
    return values.entry(query[name]) if query.get(name) else 0


def _entry(journal: Journal, query: Query, name: str) -> int:
    return entry_in(journal) if is_last(query.get(name, "")) else _number(query, name)


def _position(journal: Journal, query: Query, name: str) -> Position:
    return moments.of_entry(journal.story, _entry(journal, query, name)) if query.get(name) else END


class Moment(NamedTuple):
    """The point in the story that a page shows: just after an entry, or now if that is 0."""

    entry: int
    position: Position

    def kept_by(self, link: Callable[..., str]) -> Callable[..., str]:
        return partial(link, at=self.entry)


def _moment(journal: Journal, query: Query) -> Moment:
    """`at` is an entry. `opening` and `close` are sessions, so that a heading's link costs nothing until followed."""
    if session := _number(query, "opening"):
        position = moments.of_session(journal.story, session)[0]
    elif session := _number(query, "close"):
        position = moments.of_session(journal.story, session)[1]
    else:
        position = _position(journal, query, "at")
    return Moment(0 if position == END else int(position[-2]), position)


def party(journal: Journal, query: Query) -> Context:
    moment = _moment(journal, query)
    latest = list(islice(journal.backwards(last=moment.position), LATEST_SHOWN))
    newest = next(journal.backwards()) if moment.entry else latest[0]
    return {
        "moment": moment,
        "state": journal.state(moment.position),
        "latest": latest,
        "newest": newest.number,
        "unseen": [] if journal.for_players else [who.name for who in foes.unseen(journal)],
    }


def story(journal: Journal, query: Query) -> Context:
    session, text = _number(query, "session"), query.get("q", "").strip()[:LONGEST_SEARCH]
    who = journal.last_seen(query["who"]) if query.get("who") else None
    moment = _moment(journal, query)
    first, last = moments.of_session_or_all(journal.story, session)
    last = min(last, moment.position, _position(journal, query, "to"))
    found, earlier = _first_page(Search(journal, who.id if who else "", words=text, first=first, last=last))
    return {
        "moment": moment,
        "passages": found[::-1],
        "earlier": earlier,
        "session": session,
        "text": text,
        "who": who,
        "is_latest": not query.get("to"),
    }


def _first_page(search: Search) -> tuple[list[Passage], int]:
    """The latest entries, and the one before them if there is one. Far-flung matches come a few at a time."""
    found: list[Passage] = []
    for read, matches in enumerate(filter(None, map(search.on_page, search.pages())), 1):
        found += reversed(matches)
        if len(found) > ENTRIES_A_PAGE or read == STORY_PAGES_A_PAGE:
            shown = min(ENTRIES_A_PAGE, len(found) - 1)
            return found[:shown], found[shown].number
    return found, 0


def character(journal: Journal, query: Query) -> Context:
    who, moment = journal.last_seen(query["id"]), _moment(journal, query)
    state = journal.state(moment.position)
    return {
        "moment": moment,
        "state": state,
        "who": who,
        "shown": state.characters.get(who.id) if moment.entry else who,
        "chart": charts.chart(journal, who.id, min(moment.position, _position(journal, query, "to"))),
        "latest": list(islice(Search(journal, who.id, last=moment.position).backwards(), LATEST_SHOWN)),
        "is_latest": not query.get("to"),
    }


def graveyard(journal: Journal, query: Query) -> Context:
    graves, moment = tally.of_campaign(journal).graves, _moment(journal, query)
    dug = bisect_right(graves, moment.position, key=lambda grave: moments.of_entry(journal.story, grave.entry))
    end = min(dug, _number(query, "to") or dug)
    start = max(0, end - GRAVES_A_PAGE)
    return {"moment": moment, "graves": graves[start:end][::-1], "earlier": start}


def audit(journal: Journal, query: Query) -> Context:
    """A death that is undone while its audit is open is news for that page, and no error."""
    who, entry = journal.last_seen(query["id"]), _entry(journal, query, "entry")
    context = {"moment": _moment(journal, query), "who": who}
    moments.refuse_unless_written(journal.story, entry)
    if death := next(trail.deaths(journal, who.id, entry), None):
        return context | {"audit": Inquest(journal, death)}
    passage = journal.passage(entry)
    once = (event for version in passage.versions for event in decode(version.events))
    if not any(type(event) is Died and event.who == who.id for event in once):
        raise not_a_death(entry)
    return context | {"audit": None, "passage": passage}


def stats(journal: Journal, query: Query) -> Context:
    return {"moment": _moment(journal, query), "tally": tally.of_campaign(journal)}


PAGES: dict[str, Callable[[Journal, Query], Context]] = {
    "/": party,
    "/story": story,
    "/character/{id}": character,
    "/graveyard": graveyard,
    "/audit/{id}/{entry}": audit,
    "/stats": stats,
}
"""Each has the template of its own name."""
