"""Kinds of foe: the NPCs that were ever added, and what bestiaries hold. State has neither, so this asks the index."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from string import digits

from wyrdlog.ledger.events.core import BestiaryImported, Foe, Joined
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.caches.query_cache import QueryCache
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import History
from wyrdlog.projections.names import plain
from wyrdlog.projections.queries.history_view import HistoryView, past_sheets
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position

PAGES_LISTED = 25
"""`added` reads only so many of the pages that add NPCs, so that it does not slow as the campaign grows."""

_ADDED = QueryCache("foe types added", list[str])


def _number(name: str, kind: str) -> int | None:
    """3 for Wolf3, 0 for Wolf, and None for one of another kind."""
    name, kind = plain(name), plain(kind)
    rest = name.removeprefix(kind) or "0"
    return int(rest) if name.startswith(kind) and rest.isascii() and rest.isdigit() else None


def next_number(state: State, kind: str) -> int:
    return 1 + max((_number(who.name, kind) or 0 for who in state.characters.values()), default=0)


def numbers_to_spare(history: History, kind: str, wanted: Sequence[int], at: Position) -> tuple[int, ...]:
    """For a correction. Those whom the place summoned before keep theirs, and no one later loses theirs."""
    view = HistoryView(history)

    def is_given(number: int) -> bool:
        return any(view.ids_named(f"{kind}{number}", first=at))

    here = [event for replayed in view.backwards(first=at, last=at) for event in replayed.events]
    own = [number for event in here if type(event) is Joined and (number := _number(event.name, kind))]
    spare = (number for number in count(wanted[0]) if not is_given(number))
    return tuple(islice(chain(own, spare), len(wanted)))


def latest_added(history: History, kind: str, before: Position) -> tuple[str, Joined, Character] | None:
    """The kind as it was spelled, and that NPC as added and as last seen alive. Of a batch, it is the best armed."""
    for events in chain.from_iterable(history.events_about(page_index.foe_type(kind), before)):
        if batch := [event for event in page_index.npcs_added(events) if _number(event.name, kind) is not None]:
            sheets = {joined.who: _last_alive(past_sheets(history, joined.who, before)) for joined in batch}
            joined = max(reversed(batch), key=lambda joined: len(sheets[joined.who].attacks))
            extra = len(plain(joined.name)) - len(plain(kind))
            return joined.name[: len(joined.name) - extra], joined, sheets[joined.who]
    return None


def _last_alive(sheets: Iterator[Character]) -> Character:
    last = next(sheets)
    return next((who for who in chain([last], sheets) if not who.dead), last)  # the dead are looted


def added(history: History) -> list[str]:
    """The kinds that were added most lately."""

    def added_by_end_of(page: int) -> list[str]:
        return _added_on(history, islice(history.pages_about(page_index.NPCS_ADDED, page), PAGES_LISTED))

    [earlier] = _ADDED.per_page(history, [history.full_pages], added_by_end_of, "Reading")
    return _each_once([*_added_on(history, range(history.last_page, history.full_pages, -1)), *earlier])


def _added_on(history: History, pages: Iterable[int]) -> list[str]:
    entries = (
        events for page in pages for played in history.played(range(page, page + 1)) for events in played.events[::-1]
    )
    joined = chain.from_iterable(map(page_index.npcs_added, entries))
    return _each_once(event.name.rstrip(digits).strip() or event.name for event in joined)


def _each_once(names: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(plain(name), name)
    return list(spellings.values())


def bestiary(history: History) -> list[Foe]:
    """Of two by one name, it has the later. Any place in the story may draw on it, even one before the import."""
    foes: dict[str, Foe] = {}
    for events in chain.from_iterable(history.events_about(page_index.BESTIARY)):
        for foe in (foe for event in events if type(event) is BestiaryImported for foe in event.foes):
            foes.setdefault(plain(foe.name), foe)
    return list(foes.values())


def matching(words: str, names: Iterable[str]) -> list[str]:
    """Those with all the words, once each and in order."""
    spellings = {plain(name): name for name in reversed(list(names))}
    return [name for key, name in sorted(spellings.items()) if all(word in key for word in plain(words).split())]
