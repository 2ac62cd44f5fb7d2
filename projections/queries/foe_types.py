"""Types of foe to summon: NPCs that were once added, and those in bestiaries. The state has neither."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from string import digits

from wyrdlog.ledger.events.core import BestiaryImported, Foe, Joined
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import History
from wyrdlog.projections.names import plain
from wyrdlog.projections.queries.characters import past_sheets
from wyrdlog.projections.queries.replayed_entries import PageReader
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position

PAGES_LISTED = 25
"""`added` reads only this many of the pages that add NPCs, so that it does not slow as the campaign grows."""


def _number(name: str, foe_type: str) -> int | None:
    """The number in a foe's name: 3 for Wolf3, 0 for Wolf, and None for a name of another type."""
    name, foe_type = plain(name), plain(foe_type)
    rest = name.removeprefix(foe_type) or "0"
    return int(rest) if name.startswith(foe_type) and rest.isascii() and rest.isdigit() else None


def next_number(state: State, foe_type: str) -> int:
    """The number after the highest that a foe of this type has in play."""
    return 1 + max((_number(who.name, foe_type) or 0 for who in state.characters.values()), default=0)


def free_numbers(history: History, foe_type: str, wanted: Sequence[int], at: Position) -> tuple[int, ...]:
    """Numbers for the foes that a correction summons at a position.

    Foes that the place already summoned keep their numbers, and no number is taken from a later foe.
    """
    reader = PageReader(history)

    def is_given(number: int) -> bool:
        return any(reader.ids_named(f"{foe_type}{number}", first=at))

    here = [event for replayed in reader.backwards(first=at, last=at) for event in replayed.events]
    own = [number for event in here if type(event) is Joined and (number := _number(event.name, foe_type))]
    spare = (number for number in count(wanted[0]) if not is_given(number))
    return tuple(islice(chain(own, spare), len(wanted)))


def is_given_later(history: History, name: str, at: Position) -> bool:
    """Whether any place after a position gives someone this whole name."""
    given = PageReader(history).backwards(
        page_index.named(name),
        lambda place, events: place.position > at and bool(page_index.given_the_name(name, events)),
        at,
    )
    return any(given)


def latest_added(history: History, foe_type: str, until: Position) -> tuple[str, Joined, Character] | None:
    """The last NPC of a type to be added: the type as it was spelled, the event, and the sheet as last seen alive.

    Of several that were added together, it is the one with the most actions.
    """
    for events in history.events_about(page_index.foe_type(foe_type), until):
        if batch := [event for event in page_index.npcs_added(events) if _number(event.name, foe_type) is not None]:
            sheets = {joined.who: _last_alive(past_sheets(history, joined.who, until)) for joined in batch}
            joined = max(reversed(batch), key=lambda joined: len(sheets[joined.who].actions))
            extra = len(plain(joined.name)) - len(plain(foe_type))
            return joined.name[: len(joined.name) - extra], joined, sheets[joined.who]
    return None


def _last_alive(sheets: Iterator[Character]) -> Character:
    last = next(sheets)
    return next((who for who in chain([last], sheets) if not who.dead), last)  # the dead are looted


def added(history: History) -> list[str]:
    """The types of foe that were added lately, the latest first."""
    full = history.full_pages
    indexed = islice(history.pages_about(page_index.NPCS_ADDED, full), PAGES_LISTED)
    pages = [*range(history.last_page, full, -1), *indexed]
    played = (played for page in pages for played in history.played(range(page, page + 1)))
    npcs = (npc for page in played for events in reversed(page.events) for npc in page_index.npcs_added(events))
    return _without_repeats(npc.name.rstrip(digits).strip() or npc.name for npc in npcs)


def _without_repeats(names: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(plain(name), name)
    return list(spellings.values())


def bestiary(history: History) -> list[Foe]:
    """The foes of every bestiary. A later import wins a name, and even a place before the import may use it."""
    foes: dict[str, Foe] = {}
    for events in history.events_about(page_index.BESTIARY):
        for foe in (foe for event in events if type(event) is BestiaryImported for foe in event.foes):
            foes.setdefault(plain(foe.name), foe)
    return list(foes.values())


def matching(words: str, names: Iterable[str]) -> list[str]:
    """The names that have all the words, sorted and without repeats."""
    in_order = sorted(_without_repeats(names), key=plain)
    return [name for name in in_order if all(word in plain(name) for word in plain(words).split())]
