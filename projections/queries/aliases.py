"""The names of those who have had more than one."""

from wyrdlog.ledger.events.core import Renamed
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.names import plain
from wyrdlog.projections.queries.history_view import HistoryView


def aliases(view: HistoryView) -> list[set[str]]:
    """For each, all that this reader knows them by, in plain form."""
    names: dict[str, set[str]] = {}
    for replayed in view.backwards(page_index.RENAMINGS, lambda _, events: Renamed in map(type, events)):
        for event, before, _ in replayed.steps:
            if type(event) is Renamed and (was := before.characters.get(event.who)):
                names.setdefault(was.id, set()).update((plain(was.name), plain(event.name)))
    return list(names.values())
