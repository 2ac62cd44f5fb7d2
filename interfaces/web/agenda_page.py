"""The GM's agenda as a web page: the open disputes, whatever else is outstanding, and past rulings."""

from itertools import islice
from typing import Any

from wyrdlog.app.ledgers import diverged_copies
from wyrdlog.app.text import agenda, entries
from wyrdlog.app.text.rulings import PLACES_QUOTED
from wyrdlog.ledger.entry import REACT, Entry
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.corrections import Redid, Undid
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections.history import Place
from wyrdlog.projections.queries import disputes
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.players_filter import named_by
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry

DISPUTES_SHOWN = 12
RULINGS_SHOWN = 12
ENTRIES_SEARCHED = 1000


def context(view: HistoryView, last: int) -> dict[str, Any]:
    """`last` is the number of the entry from which to look back for rulings."""
    first = max(1, last - ENTRIES_SEARCHED + 1)
    rulings = _rulings(view, first, last)
    named = {
        ruling.number: list(dict.fromkeys(named_by(ruling.number, ruling.events or decode(ruling.entry.events))))
        for ruling in rulings
    }
    quoted = _replayed(view, [place for places in named.values() for place in places[:PLACES_QUOTED]])
    lines = {replayed.number: entries.in_a_line(view, replayed) for replayed in quoted}
    return {
        "disputed": _replayed(view, list(view.disputes)[-DISPUTES_SHOWN:]),
        "copies": [path.name for path in diverged_copies(view.history.store, view.history.head)],
        "outstanding": agenda.items_in_play(view.state()),
        "rulings": [
            (ruling, {place: lines[place] for place in named[ruling.number][:PLACES_QUOTED] if place in lines})
            for ruling in rulings
        ],
        "searched": (first, last),
        "earlier": rulings[-1].number - 1 if len(rulings) == RULINGS_SHOWN else first - 1,
    }


def _replayed(view: HistoryView, places: list[int]) -> list[ReplayedEntry]:
    return list(view.places([version for place in places for version in view.history.place(place).versions[-1:]]))


def _rulings(view: HistoryView, first: int, last: int) -> list[ReplayedEntry]:
    """The latest corrections and upholdings between two entries, the latest first."""

    def is_a_ruling(entry: Entry) -> bool:
        """A bare `undo` or `redo` only mends a slip, unless it has a reason or reverses a ruling."""
        if not entry.corrects or entry.verb in (MERGE, REACT):
            return entry.verb in disputes.VERBS
        reversed = [event.entry for event in decode(entry.events)[:1] if isinstance(event, Undid | Redid)]
        return bool(entry.why) or all(map(is_a_ruling, view.history.store.chosen(reversed)))

    def wanted(place: Place, events: list[Event]) -> bool:
        if place.versions:
            return place.verb == "uphold" and bool(events)
        return place.entry is not None and is_a_ruling(place.entry)

    return list(islice(view.backwards(wanted=wanted, first=(first,), last=(last + 1,)), RULINGS_SHOWN))
