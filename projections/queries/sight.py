"""A fight as players know it. Being in the order does not show them an NPC, since some lie in wait."""

from collections.abc import Container, Iterator
from itertools import islice
from typing import NamedTuple

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import Died, FightBegan, Glimpsed, Noted, Rolled, TurnBegan
from wyrdlog.ledger.events.corrections import SheetRestored
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.fold import fold, fold_each
from wyrdlog.projections.history import END, History, Place
from wyrdlog.projections.names import plain
from wyrdlog.projections.queries.players_filter import PlayersFilter
from wyrdlog.projections.queries.replayed_entries import with_events
from wyrdlog.projections.queries.secrecy import is_secret
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position

IN_SIGHT = "In sight:"
"""Before there was a `Revealed` event, a note that began so revealed the foes it listed. It still does."""
PAGES_SEARCHED = 3
"""How far back a fight's start is looked for, so that one which no one ended costs no more as play goes on."""


class Sight(NamedTuple):
    shown: dict[str, str]
    """The id of each character whom an open entry of this fight has shown, with the name that they then had."""
    killed_in_secret: set[str]
    turns: list[TurnBegan]
    """Each turn that was taken, the earliest first."""

    @property
    def turn(self) -> str:
        """Whose turn players last knew of. To them it goes on for as long as an unseen foe acts."""
        return next((began.who for began in reversed(self.turns) if began.who in self.shown), "")

    def count_among(self, party: Container[str]) -> int:
        """Where players last knew a timing track to stand: at the latest turn of one of their own."""
        return next((began.count or 0 for began in reversed(self.turns) if began.who in party), 0)


_latest: dict[str, tuple[bytes, Sight]] = {}
"""For each campaign, a head's hash and the sight at that head. The hash stands for the whole history."""


def sight_of(players: PlayersFilter, last: Position) -> Sight:
    """What players know of the fight that is on just after a position. The result is shared, so do not change it.

    A seat's page is drawn after each write, so the seat's next tap finds this worked out already.
    """
    history = players.history
    if last != END or history.supposed or not history.head:
        return _read(players, last)
    hash, known = history.store.entry(history.head).hash, _latest.get(history.store.uid)
    if known is None or known[0] != hash:
        known = _latest[history.store.uid] = hash, _read(players, last)
    return known[1]


def _read(players: PlayersFilter, last: Position) -> Sight:
    found = Sight({}, set(), [])
    for page in islice(range(players.history.page_at(last), 0, -1), PAGES_SEARCHED):
        earlier, has_begun = _on_page(players, page, last)
        killed_in_secret = earlier.killed_in_secret | found.killed_in_secret
        found = Sight(earlier.shown | found.shown, killed_in_secret, earlier.turns + found.turns)
        if has_begun:
            break
    return found


def _on_page(players: PlayersFilter, page: int, last: Position) -> tuple[Sight, bool]:
    """What one page shows of the fight, and whether the fight began on it."""
    state, found = players.history.state_before_page(page), Sight({}, set(), [])
    played = with_events([place for place in players.history.page(page) if place.position <= last])
    starts = [at for at, (_, events) in enumerate(played) if FightBegan in map(type, events)]
    start = max(starts, default=0)
    fold_each(state, [events for _, events in played[:start]])
    for place, events in played[start:]:
        seen = players.play(place, events, state)
        fold(state, events)
        found.shown.update((who.id, who.name) for who in state.characters.among(_shown_by(seen, state)))
        found.turns.extend(event for event in events if type(event) is TurnBegan)
        for id, fatal in _deaths(players.history, place, events):
            (found.killed_in_secret.add if is_secret(fatal.versions) else found.killed_in_secret.discard)(id)
    return found, bool(starts)


def _deaths(history: History, place: Place, events: list[Event]) -> Iterator[tuple[str, Place]]:
    """Who dies at a place, or is kept dead by a hold there, with the place at which it was played."""
    for event in events:
        if type(event) is Died:
            yield event.who, place
        elif type(event) is SheetRestored and event.played_deaths:
            yield event.who, history.place(event.played_deaths[-1].place)


def _shown_by(events: list[Event], state: State) -> Iterator[str]:
    yield from page_index.characters_in(event for event in events if type(event) is not Rolled)
    if state.fight and (names := {plain(name.strip()) for event in events for name in _named_by(event)}):
        yield from (who.id for who in state.characters.among(state.fight.order) if plain(who.name) in names)


def _named_by(event: Event) -> list[str]:
    """Those whom an event shows by name alone, as an attack that misses shows its target."""
    if type(event) is Noted and event.text.startswith(IN_SIGHT):
        return event.text.removeprefix(IN_SIGHT).split(",")
    is_an_attack = type(event) is Glimpsed or getattr(event, "purpose", "") == "attack"
    return [name] if is_an_attack and (name := getattr(event, "against", "")) else []
