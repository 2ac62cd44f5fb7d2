"""The page index: for a topic, such as a character, a verb or a session, the pages that may hold it.

A page is indexed only when it fills, so an ordinary write is one row. The index may name a page too many (a struck
entry counts), so a reader checks what it finds there. A topic is a string, made by the constants and functions below.
"""

import re
from collections.abc import Iterable, Sequence
from string import digits

from sqlalchemy import bindparam, delete, insert, select

from wyrdlog.games.registry import BARE
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import BestiaryImported, Died, Joined, Noted, PeriodBegan, Renamed
from wyrdlog.ledger.events.corrections import SheetRestored
from wyrdlog.ledger.schema import topics
from wyrdlog.ledger.store import Store
from wyrdlog.projections.names import plain

PAGES_A_READ = 64

_WORD = re.compile(r"\w{1,40}")

_OURS = topics.c.campaign == bindparam("campaign")
_PAGES = select(topics.c.page).where(_OURS, topics.c.topic == bindparam("topic"), topics.c.page <= bindparam("page"))
_BEFORE = _PAGES.order_by(topics.c.page.desc()).limit(PAGES_A_READ)
_DROP = delete(topics).where(_OURS, topics.c.page >= bindparam("page"))

BESTIARY = "bestiary"
DATED_SESSIONS = "dated sessions"
RENAMINGS = "renamings"
NPCS_ADDED = "npcs added"
DEATHS_HELD = "deaths held"
"""The topic of a hold that reverses an earlier death, or keeps one that the corrected history lacks."""


def character(id: str) -> str:
    return id


def death_of(id: str) -> str:
    return f"death {id}"


def named(name: str) -> str:
    """The topic of giving anyone this name."""
    return f"name {plain(name)}"


def notes_for(id: str) -> str:
    return f"notes {id}"


def noted(name: str) -> str:
    """The topic of a note that may have this name in it: that of the name's longest word."""
    return f"word {max(_WORD.findall(plain(name)), key=len, default='')}"


def stem(name: str) -> str:
    """A name without its number: what Wolf, Wolf1 and Wolf2 have in common."""
    return plain(name).rstrip(digits)


def foe_type(name: str) -> str:
    """The topic of adding an NPC with this name, whatever its number."""
    return f"kind {stem(name)}"


def npcs_added(events: Sequence[Event]) -> list[Joined]:
    """The events that add an NPC with a sheet by `add`, and not by `summon`."""
    return [one for one in events if type(one) is Joined and one.npc and not one.summoned and one.game != BARE]


def verb(tag: str) -> str:
    return f"verb {verb_of(tag)}"


def session(number: int) -> str:
    return f"session {number}"


def characters_in(events: Iterable[Event]) -> set[str]:
    """The id of everyone whom these events concern, as their subject or their source."""
    return {id for event in events for id in (event.who, getattr(event, "by", "")) if id}


def topics_of(events: Sequence[Event]) -> set[str]:
    """Every topic that can be told from events alone. Verbs and sessions cannot."""
    found = characters_in(events)
    for event in events:
        if type(event) is Died:
            found.add(death_of(event.who))
        elif type(event) is SheetRestored and (event.reversed_deaths or event.played_deaths):
            found |= {death_of(event.who), DEATHS_HELD}
        elif type(event) is BestiaryImported:
            found.add(BESTIARY)
        elif type(event) is Noted:
            found |= {notes_for(event.who), noted(""), *map(noted, _WORD.findall(plain(event.text)))}
        elif type(event) is Renamed:
            found.add(RENAMINGS)
        elif type(event) is PeriodBegan and event.played_on:
            found.add(DATED_SESSIONS)
        if name := _name_given(event):
            found.add(named(name))
    for joined in npcs_added(events):
        found |= {foe_type(joined.name), NPCS_ADDED}
    return found


def given_the_name(name: str, events: Iterable[Event]) -> list[str]:
    """The ids of the characters to whom these events give a whole name."""
    return [event.who for event in events if (given := _name_given(event)) and plain(given) == plain(name)]


def _name_given(event: Event) -> str:
    if type(event) is SheetRestored and event.sheet:
        return str(event.sheet["name"])
    return event.name if type(event) is Joined or type(event) is Renamed else ""


def pages_up_to(store: Store, topic: str, page: int) -> list[int]:
    """The last few pages, up to this one, that hold a topic. The latest comes first."""
    return list(store.run(_BEFORE, topic=topic, page=page).scalars())


def on_page(store: Store, page: int) -> set[str]:
    return set(store.run(select(topics.c.topic).where(_OURS, topics.c.page == page)).scalars())


def add(store: Store, page: int, found: Iterable[str]) -> None:
    store.run_many(insert(topics), [{"topic": topic, "page": page} for topic in found])


def drop_from(store: Store, page: int) -> None:
    store.run(_DROP, page=page)
