"""The trail of a death: the final danger, and the lead-up that left the character as they came into it.

... wound ... armour off ... scene ... check ... first harm ... heal ... fatal
|------------------ lead-up -----------------|------------ danger -----------|
"""

from bisect import bisect
from collections.abc import Iterator, Mapping
from dataclasses import replace
from heapq import merge
from itertools import chain, takewhile
from math import inf
from operator import attrgetter
from typing import NamedTuple

from wyrdlog.ledger.events import Event, Harmed
from wyrdlog.ledger.events.core import Died, PeriodBegan, TimePassed
from wyrdlog.ledger.events.corrections import Held
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import END, START, History, Place, just_after, page_of
from wyrdlog.projections.holds import Layout
from wyrdlog.projections.parts import BODY
from wyrdlog.projections.queries.deaths import dies_in, held_deaths
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry, about
from wyrdlog.projections.queries.secrecy import is_secret
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position

ENTRIES_IN_LEAD_UP = 100
"""The lead-up goes back until this many of its entries concern the character."""
READ_IN_FULL = 600
"""Further back than this many entries, a page that never mentions the character is passed over."""


class Death(NamedTuple):
    who: Character
    """The sheet just after the death."""
    cause: str
    replayed: ReplayedEntry
    history: History
    """The history in which it was played. That is an earlier one than today's if only a hold keeps the death."""
    is_from_a_copy: bool = False
    """Whether it came already held, by a merge of format 1, so that this ledger never had that history."""


class Trail(NamedTuple):
    death: Death
    lead_up: list[ReplayedEntry]
    danger: list[ReplayedEntry]
    """Like the lead-up, it has every place, whomever that concerns."""
    after_gaps: set[int]
    """The places that come just after pages that were passed over."""


def deaths(view: HistoryView, id: str, fatal: int | None = None, last: Position = END) -> Iterator[Death]:
    """A character's deaths as they were played, the latest first; or only those in entry `fatal`.

    Deaths after `last` may be left out.
    """
    return (death for death in _deaths(view.history, id, fatal, last) if as_seen(view, death, death.replayed))


def end_of_life(history: History, id: str, life: int) -> Position:
    """A position after the death that ended a life, provided that no one has numbered the lives backwards."""

    def is_in_a_later_life(page: int) -> bool:
        who = history.state_before_page(page).characters.get(id)
        return who is None or who.life > life

    pages = sorted(history.pages_about(page_index.death_of(id)))
    later = pages[bisect(pages, False, lo=1, key=is_in_a_later_life) :]
    return (history.span(later[0])[0], 0) if later else END


def as_seen(view: HistoryView, death: Death, replayed: ReplayedEntry) -> ReplayedEntry | None:
    """An entry of a death's history, as this reader may see it. What has been made secret since stays secret."""
    if view.for_players and death.history.head != view.history.head:
        today = view.history.place(replayed.number).versions
        if is_secret(today):
            replayed = replayed._replace(versions=[*today, *replayed.versions[-1:]])
    return view.seen(replayed)


def _deaths(
    history: History, id: str, fatal: int | None, last: Position = END, even_if_reversed: bool = False
) -> Iterator[Death]:
    view = HistoryView(history)
    held = {
        place: death
        for (who, place), death in held_deaths(history).items()
        if who == id and fatal in (None, place) and (death or not even_if_reversed)
    }

    def is_wanted(place: Place, events: list[Event]) -> bool:
        return place.number not in held and dies_in(events, id)

    def deaths_in(replayed: ReplayedEntry) -> Iterator[Death]:
        if kept := held.get(replayed.number):
            who = replace(view.last_seen(id), life=kept.life)
            yield _where_played(Death(who, kept.cause, replayed, history), kept.place, kept.as_of)
            return
        holds = [mark for mark in replayed.events[Layout.of(replayed.events).within] if type(mark) is Held]
        holder = next((mark.correction for mark in holds if mark.who == id and BODY in (mark.parts or [BODY])), 0)
        for event, _, after in reversed(replayed.steps):
            if type(event) is Died and event.who == id:
                death = Death(after.characters[id], event.cause, replayed, history)
                yield _where_played(death, replayed.number, holder - 1) if holder else death

    first, last = (history.place(fatal).position,) * 2 if fatal else (START, last)
    in_order = attrgetter("version.position")
    kept = sorted((view.replayed(place) for place, death in held.items() if death), key=in_order, reverse=True)
    others = view.backwards(page_index.death_of(id), is_wanted, first, last)
    for replayed in merge(kept, others, key=in_order, reverse=True):
        yield from deaths_in(replayed)


def _where_played(held: Death, place: int, as_of: int) -> Death:
    """A held death as it was in the history at head `as_of`, where the table played it.

    Another hold may have reversed it there, and have been lifted since.
    """
    then = held.history.as_recorded(as_of)
    found = _deaths(then, held.who.id, place, even_if_reversed=True) if place <= as_of else iter(())
    return next(found, held._replace(is_from_a_copy=True))


def trail_of(death: Death, start: Position | None = None) -> Trail:
    """The trail of a death.

    With no `start`, the danger begins at the first harm since the character was last unhurt, or since a rest, scene
    or session that left them on their feet.
    """
    id, view = death.who.id, HistoryView(death.history)
    danger = [death.replayed]
    earlier = view.backwards(None, _is_played, last=death.replayed.version.position)
    next(earlier)
    while _is_alive(danger[-1].before, id) and (start or not _is_ever_unhurt(danger[-1], id)):
        replayed = next(earlier)
        is_too_early = replayed.version.position < start if start else _is_a_respite(replayed, id)
        if is_too_early or not _is_alive(replayed.before, id):
            earlier = chain([replayed], earlier)
            break
        danger.append(replayed)
    danger.reverse()
    first = 0 if start else next((i for i, replayed in enumerate(danger) if _harms(replayed, id)), len(danger) - 1)
    lead_up, after_gaps = _lead_up(view, id, chain(reversed(danger[:first]), earlier), danger[first:])
    return Trail(death, lead_up, danger[first:], after_gaps)


def _lead_up(
    view: HistoryView, id: str, earlier: Iterator[ReplayedEntry], danger: list[ReplayedEntry]
) -> tuple[list[ReplayedEntry], set[int]]:
    """The entries before the danger, in order, and the places that follow a gap. `earlier` runs latest first."""
    found, after_gaps, left = [danger[0]], set(), ENTRIES_IN_LEAD_UP
    oldest_page_in_full = page_of(danger[0].version.root - READ_IN_FULL)
    last = (view.history.span(oldest_page_in_full)[0] - 1, inf)
    distant = view.backwards(page_index.character(id), _is_played, last=last) if oldest_page_in_full > 1 else ()
    recent = takewhile(lambda replayed: page_of(replayed.version.root) >= oldest_page_in_full, earlier)
    for replayed in chain(recent, distant):
        if not left or id not in replayed.before.characters:
            break
        skips_a_page = page_of(found[-1].version.root) - page_of(replayed.version.root) > 1
        if skips_a_page and replayed.version.root <= danger[0].version.root - READ_IN_FULL:
            after_gaps.add(found[-1].number)
        found.append(replayed)
        left -= id in page_index.characters_in(replayed.events)
    return found[:0:-1], after_gaps


def lasting_causes(trail: Trail) -> list[ReplayedEntry]:
    """The entries of the lead-up that gave the character a trouble which was never put right.

    The end of a blessing is such a trouble, but only since the last rest, scene or session. So is the loss of armour
    or of any other strength, but only in this session: after that, it is how they are.
    """
    id, found, is_recent = trail.death.who.id, [], True
    going_in = trail.danger[0].before
    least = troubles(going_in, id)
    for replayed in reversed(trail.lead_up):
        if not _is_alive(replayed.before, id):
            break
        is_recent = is_recent and not is_a_break(replayed)
        if (who := replayed.before.characters[id]) is not replayed.after.characters.get(id):
            if who.effects and not is_recent:
                who = who.without_effects(but=going_in.characters[id])
            was = who.troubles(replayed.before.rules)
            is_this_session = replayed.before.session == trail.death.replayed.before.session
            if any(is_this_session or least.get(name, 0) > 0 for name in _grown(was, least)):
                found.append(replayed)
            least = {name: min(least.get(name, 0), was.get(name, 0)) for name in {*least, *was}}
    return found[::-1]


def troubles(state: State, id: str) -> Mapping[str, int]:
    """How much of each thing is wrong with a character, by name."""
    who = state.characters.get(id)
    return who.troubles(state.rules) if who else {}


def worsens(before: State, after: State, id: str) -> bool:
    """Whether any of a character's troubles grows from one state to the next."""
    is_changed = id in after.characters and after.characters[id] is not before.characters.get(id)
    return is_changed and bool(_grown(troubles(before, id), troubles(after, id)))


def mends(before: State, after: State, id: str) -> bool:
    """Whether any of a character's troubles lessens, and not merely because an effect begins or ends."""
    was, now = before.characters.get(id), after.characters.get(id)
    if not (was and now):
        return False
    was, now = was.without_effects(but=now), now.without_effects(but=was)
    return bool(_grown(now.troubles(after.rules), was.troubles(before.rules)))


def _grown(was: Mapping[str, int], now: Mapping[str, int]) -> set[str]:
    return {name for name in {*was, *now} if now.get(name, 0) > was.get(name, 0)}


def while_dead(view: HistoryView, death: Death) -> Iterator[ReplayedEntry]:
    """The entries that concern a character after a death, until they return or are lost for good."""
    id = death.who.id
    for replayed in view.forwards(page_index.character(id), about(id), just_after(death.replayed.version.position)):
        yield replayed
        who = replayed.after.characters.get(id)
        if who is None or who.lost or not who.dead:
            return


def _is_played(place: Place, events: list[Event]) -> bool:
    return bool(place.versions)


def _is_alive(state: State, id: str) -> bool:
    return id in state.characters and not state.characters[id].dead


def is_down(state: State, id: str) -> bool:
    """Whether a character is dying, unconscious, taken out or the like, or dead."""
    return id in state.characters and state.characters[id].status != "alive"


def _is_a_respite(replayed: ReplayedEntry, id: str) -> bool:
    return is_a_break(replayed) and not is_down(replayed.after, id)


def is_a_break(replayed: ReplayedEntry) -> bool:
    """Whether an entry is a rest, or begins a scene or session."""
    return any(type(event) is PeriodBegan or (type(event) is TimePassed and event.resting) for event in replayed.events)


def _shortfalls(state: State, id: str) -> list[int]:
    who = state.characters.get(id)
    return [who.status != "alive", len(who.consequences), *who.shortfalls(state.rules)] if who else []


def _is_ever_unhurt(replayed: ReplayedEntry, id: str) -> bool:
    """Whether a character is unhurt as an entry begins, or part way through it, as in a long rest."""
    states = [replayed.before, *(step.before for step in replayed.steps if step.event.who == id)]
    return any(not any(_shortfalls(state, id)) for state in states)


def _harms(replayed: ReplayedEntry, id: str) -> bool:
    """Whether an entry hurts a character. Someone who is already down can lose no more, so any damage counts."""
    return any(
        now > was or (isinstance(event, Harmed) and event.damage > 0 and before.characters[id].status != "alive")
        for event, before, after in replayed.steps
        if event.who == id
        for was, now in zip(_shortfalls(before, id), _shortfalls(after, id), strict=False)
    )
