"""The GM's agenda as a web page: the open disputes, whatever else is outstanding, and past rulings."""

from typing import Any

from wyrdlog.app.ledgers import diverged_copies
from wyrdlog.app.text import agenda
from wyrdlog.app.text.rulings import rulings_in
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry

DISPUTES_SHOWN = 12
RULINGS_SHOWN = 12


def context(view: HistoryView, last: int) -> dict[str, Any]:
    """`last` is the number of the entry from which to look back for rulings. Open disputes have a list of their own."""
    past = [ruling for ruling in rulings_in(view) if ruling.number <= last and ruling.verb != "dispute"]
    shown = past[-RULINGS_SHOWN:]
    return {
        "disputed": _replayed(view, list(view.disputes)[-DISPUTES_SHOWN:]),
        "copies": [path.name for path in diverged_copies(view.history.store, view.history.head)],
        "outstanding": agenda.items_in_play(view.state()),
        "rulings": [(view.replayed(ruling.number), ruling.quotes) for ruling in reversed(shown)],
        "earlier": shown[0].number - 1 if len(past) > len(shown) else 0,
    }


def _replayed(view: HistoryView, places: list[int]) -> list[ReplayedEntry]:
    return list(view.places([version for place in places for version in view.history.place(place).versions[-1:]]))
