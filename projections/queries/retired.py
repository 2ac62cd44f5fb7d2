"""The player characters who have left play, whom the state forgets."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from wyrdlog.ledger.events.core import Joined
from wyrdlog.projections.caches.query_cache import QueryCache
from wyrdlog.projections.character import Character, is_player_character
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.refusal import Refusal

_JOINED = QueryCache("ids of the party", list[str])


def retired(view: HistoryView) -> Iterator[Character]:
    """Their last sheets. Whoever joined last comes first."""
    here = view.state().characters
    for id in reversed(_JOINED.fold(view.history, [], partial(_add_pages, view.history), "Reading")):
        with suppress(Refusal):  # this reader may not see them
            if id not in here and is_player_character(who := view.last_seen(id)):
                yield who


def _add_pages(history: History, ids: list[str], pages: range) -> list[str]:
    events = (event for played in history.played(pages) for place in played.events for event in place)
    return ids + [event.who for event in events if type(event) is Joined and not event.npc]
