"""Who has ever borne a name. State forgets the retired and the renamed, so this asks the story's index."""

from collections.abc import Iterator
from itertools import chain

from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import History


def bearers(history: History, name: str) -> Iterator[str]:
    """The id of each to whom a standing entry gives this whole name."""
    for page in history.events_about(page_index.named(name)):
        yield from page_index.given_the_name(name, chain.from_iterable(page))
