"""The names that characters have had. The state forgets the retired and the renamed, so this asks the page index."""

from collections.abc import Iterator
from itertools import chain

from wyrdlog.ledger.events.core import Renamed
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import History
from wyrdlog.projections.names import plain
from wyrdlog.projections.queries.history_view import HistoryView


def ids_ever_named(history: History, name: str) -> Iterator[str]:
    """The id of each character to whom a standing entry gives this whole name."""
    for page in history.events_about(page_index.named(name)):
        yield from page_index.given_the_name(name, chain.from_iterable(page))


def aliases(view: HistoryView) -> list[set[str]]:
    """For each renamed character, every name that this reader knows them by, in plain form."""
    names: dict[str, set[str]] = {}
    for replayed in view.backwards(page_index.RENAMINGS, lambda _, events: Renamed in map(type, events)):
        for event, before, _ in replayed.steps:
            if type(event) is Renamed and (was := before.characters.get(event.who)):
                names.setdefault(was.id, set()).update((plain(was.name), plain(event.name)))
    return list(names.values())
