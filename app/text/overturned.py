"""The harm and deaths that an entry once had and now lacks, for players, who get no correction's report."""

import re
from collections.abc import Iterable

from wyrdlog.app.text.line import Line
from wyrdlog.ledger.events import Event, Harmed
from wyrdlog.ledger.events.codec import decode_each
from wyrdlog.ledger.events.core import Died, Glimpsed
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.public_events import is_harm_or_death
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.wording import listed, source_in_words


def overturned(view: HistoryView, replayed: ReplayedEntry) -> list[Line]:
    """One line, such as `The 7 harm to Mira is overturned.`, or none."""
    if not view.for_players or (len(replayed.versions) < 2 and all(version.stands for version in replayed.versions)):
        return []
    once: dict[tuple[str, bool], list[Event]] = {}
    for events in decode_each([version.events for version in replayed.versions]):
        once |= _by_victim(events)
    still = _by_victim(replayed.events)
    gone: list[str] = []
    for (id, is_death), events in once.items():
        if (id, is_death) not in still and (name := view.name_in(replayed, id)):
            the = "the" if gone else "The"
            if is_death:  # a foe may be called "the Warden"
                gone.append(f"{re.sub('^the(?= )', the, name)}'s death")
            else:
                gone.append(f"{the} {_harm(name, events)}")
    return [Line(f"{listed(gone)} {'is' if len(gone) == 1 else 'are'} overturned.", "good")] if gone else []


def _by_victim(events: Iterable[Event]) -> dict[tuple[str, bool], list[Event]]:
    """The harm and the deaths among some events, by the victim's id and by whether it is a death."""
    found: dict[tuple[str, bool], list[Event]] = {}
    for event in filter(is_harm_or_death, events):
        is_death = type(event) is Died or (type(event) is Glimpsed and event.what == "died")
        found.setdefault((event.who, is_death), []).append(event)
    return found


def _harm(name: str, events: list[Event]) -> str:
    harms = [event for event in events if isinstance(event, Harmed)]
    if not harms:
        return f"hit on {name}"
    sources = listed(dict.fromkeys(source_in_words(harm.by, harm.source) for harm in harms if harm.source))
    return f"{sum(harm.damage for harm in harms):,} harm to {name}{sources and f' from {sources}'}"
