"""A player's own page: the fight as they know it, and what each of their characters can do by a tap."""

from collections.abc import Iterator, Sequence
from threading import Lock
from typing import Any, NamedTuple

from markupsafe import Markup

from wyrdlog.app import seat_reactions, seat_requests
from wyrdlog.app.access.permissions import Table, known_to_seats
from wyrdlog.app.access.seats import Seat
from wyrdlog.app.client import Client
from wyrdlog.interfaces.web import requests_page, seat_buttons, showing
from wyrdlog.interfaces.web.seat_buttons import Groups, Tap
from wyrdlog.interfaces.web.seat_questions import Asked
from wyrdlog.interfaces.web.showing import Audience, Shown
from wyrdlog.ledger.events import Event, Harmed, Tested
from wyrdlog.ledger.events.core import TurnBegan
from wyrdlog.ledger.store import Head
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.rules.command import TypedAt
from wyrdlog.rules.common.effects.text import doing
from wyrdlog.rules.game import mechanics_of


class Played(NamedTuple):
    """One of a seat's characters."""

    who: Character
    groups: Groups
    optional: list[tuple[str, str]]
    """The optional effects that some button could ask for, each with what it does."""
    blow: ReplayedEntry | None
    answers: list[Tap]
    """The ways to answer that blow."""


class _AsPlayersKnowIt(TypedAt):
    """The end of the history, as players see it. So no button comes back as an unseen foe's turn begins."""

    def earlier_events(self) -> Iterator[list[Event]]:
        assert self.history
        for replayed in seat_reactions.latest_first(HistoryView(self.history, for_players=True)):
            if replayed.versions and replayed.version.stands:
                yield list(replayed.events)
                if not replayed.before.fight:
                    return


class _Common(NamedTuple):
    """What every seat shows alike at one head. None of it reads the ledger again, so any thread may use it."""

    head: Head
    frame: dict[str, Any]
    known: State
    latest: list[ReplayedEntry]


class SeatPages:
    """Renders the seats. Each write is followed by all of them, so what they share is worked out once."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._common: _Common | None = None

    def show(self, client: Client, audience: Audience, seat: Seat, questions: Sequence[Asked]) -> Shown:
        with self._lock:
            head = client.campaign.catch_up()
            if not (self._common and self._common.head == head):
                self._common = _common(client, audience, head)
            common = self._common
            view = HistoryView(History(client.campaign.store, head.number), for_players=True)
            table = Table.knowing(seat, view, common.known)
            filled = common.frame | {"view": view} | _context(client, table, questions, common)
            return showing.shown_as(200, showing.templates.get_template("seat.html").render(filled))


def _common(client: Client, audience: Audience, head: Head) -> _Common:
    frame: dict[str, Any] = {**showing.frame(client, audience), "page": "seat"}
    view = frame.pop("view")
    latest = seat_reactions.entries_in_reach(view)
    story = showing.templates.get_template("seat_story.html").render(frame, view=view, latest=latest)
    return _Common(head, frame | {"story": Markup(story)}, known_to_seats(view), latest)


def _context(client: Client, table: Table, questions: Sequence[Asked], common: _Common) -> dict[str, Any]:
    seat, fight, theirs, latest = table.seat, table.state.fight, [*table.theirs.values()], common.latest
    at = _AsPlayersKnowIt(common.frame["state"], table.view.history)
    known = {who.id: who for who in table.state.characters.values() if not who.dead}
    foes = [who for who in known.values() if who.npc]
    first, acting = next(iter(theirs), None), known.get(fight.turn) if fight else None
    is_their_turn = bool(acting and acting.id in table.theirs)
    return {
        "seat": seat,
        "asked": next((asked for asked in questions if asked.seat == seat.id), None),
        "theirs": [_played(who, foes, latest, at) for who in theirs],
        "first": first,
        "unarmed": [who.id for who in theirs if fight and seat_buttons.lacks_an_attack(who, at.state)],
        "edges": list(seat_buttons.edges(first)) if first else [],
        "usual_roll": mechanics_of(first).offers.usual_roll(first, at.state.rules) if first else "1d20",
        "successors": seat_buttons.carrying_on(first, at) if first and first.dead else [],
        "fight": fight,
        "order": [known[id] for id in fight.order if id in known] if fight else [],
        "acting": acting,
        "is_their_turn": is_their_turn,
        "turn_began": _what_the_turn_brought(acting, latest) if acting and is_their_turn else None,
        "foes": [who.name for who in foes],
        "allies": [who.name for who in at.state.characters.values() if not (who.away or who.is_bare or who.dead)],
        "requests": seat_requests.of_a_seat(client, table),
        "held": [held for held in requests_page.held_dice(client) if held.seat == seat.id],
        "in_words": requests_page.in_words,
    }


def _played(who: Character, foes: list[Character], latest: list[ReplayedEntry], at: TypedAt) -> Played:
    groups, blow = seat_buttons.of(who, foes, at), seat_reactions.blow_at(who, latest)
    usable = {title for taps in groups.values() for tap in taps for title in tap.plus}
    optional = [(one.title, doing(one.but(optional=False))) for one in who.effects_in_force() if one.title in usable]
    answers = seat_buttons.against(blow, who, at.state) if blow else []
    return Played(who, groups, optional, blow.entry if blow else None, answers)


def _what_the_turn_brought(who: Character, latest: list[ReplayedEntry]) -> ReplayedEntry | None:
    """The entry that gave someone the turn, if it also rolled for them or hurt them, as with a death save."""
    for entry in latest:
        theirs = [event for event in entry.events if event.who == who.id]
        if TurnBegan in map(type, theirs):
            return entry if any(isinstance(event, Tested | Harmed) for event in theirs) else None
    return None
