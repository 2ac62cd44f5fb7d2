"""Which places are in dispute. A dispute is open until its place is upheld, struck or amended."""

from functools import partial
from itertools import chain, takewhile
from typing import NamedTuple

from msgspec import json

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Disputed, Rolled, Upheld
from wyrdlog.projections import versions
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.caches.query_cache import QueryCache
from wyrdlog.projections.history import History
from wyrdlog.projections.versions import Version

VERBS = ("dispute", "uphold")

LatestByPlace = dict[int, tuple[int, bool]]
"""Each disputed place, with the entry that last disputed or upheld it, and whether that entry upheld it."""

_CACHE = QueryCache("disputes", LatestByPlace)


class Disputes(NamedTuple):
    open: dict[int, int]
    """Each place in dispute, with the entry that disputed it."""
    upheld: dict[int, int]
    """Each place that stands as it was upheld, with the entry that upheld it."""


def disputes_in(history: History) -> Disputes:
    found = Disputes({}, {})
    for place, (entry, is_upheld) in _CACHE.fold(history, {}, partial(_add_pages, history), "Reading").items():
        (found.upheld if is_upheld else found.open)[place] = entry
    return found


def _add_pages(history: History, earlier: LatestByPlace, pages: range) -> LatestByPlace:
    """Take in the disputes on some more pages.

    The earlier places need no second look: a correction to any of them would have dropped the cached value.
    """
    indexed = (takewhile(pages.__contains__, history.pages_about(page_index.verb(verb), pages[-1])) for verb in VERBS)
    numbers = [number for page in sorted(set(chain(*indexed))) for number in _disputes_on(history, page)]
    raised: LatestByPlace = {}
    for *_, version in versions.of_places(history.store, numbers, history.head).values():
        for event in decode(version.played):
            if isinstance(event, Disputed | Upheld):
                raised[event.place] = version.place, isinstance(event, Upheld)
    standing = {
        place: raised[place]
        for place, known in versions.of_places(history.store, sorted(raised), history.head).items()
        if not known[-1].is_out and _is_same_ruling(history, raised[place][0], known)
    }
    return dict(sorted([*(pair for pair in earlier.items() if pair[0] not in raised), *standing.items()]))


def _disputes_on(history: History, page: int) -> list[int]:
    """The places on a page that dispute or uphold. A merge may bring one as a version, under another entry's verb."""
    first, last = history.span(page)
    corrected = versions.corrected_between(history.store, first, last, history.head)
    merged = {version.place for version in corrected if version.verb in VERBS}
    return sorted({*history.store.with_verb(VERBS, first, last), *merged})


def _is_same_ruling(history: History, dispute: int, known: list[Version]) -> bool:
    """Whether the ruling on a place is still the one that was disputed or upheld."""
    latest, then = known[-1], versions.as_of(known, dispute)
    if latest.ruled < dispute:
        return True
    ruling = history.store.entry(latest.ruled)
    if then and ruling.verb in ("undo", "redo"):  # which may have taken back what settled it
        faces = ([event.face for event in decode(one.events) if type(event) is Rolled] for one in (then, latest))
        return then.command == latest.command and all(was == now for was, now in zip(*faces, strict=False))
    # A merge of format 1 ruled on all that it brought at once, so it lists the disputes that were still unsettled.
    return dispute in json.decode(ruling.command).get("disputes", ())
