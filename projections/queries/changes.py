"""Each change to a number, a count, an item or any other key of the sheets. `trace` and `log --field` both read it.

No event need say what it moved. The history is folded, and the thing is read again on each sheet that an entry touched.
So every game, hold and import is covered alike.
"""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import Counted, ItemDropped
from wyrdlog.projections.character import Character
from wyrdlog.projections.fold import fold
from wyrdlog.projections.handlers import HANDLERS
from wyrdlog.projections.house_rules import HouseRules
from wyrdlog.projections.names import plain
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position


class Thing(NamedTuple):
    kind: Literal["amount", "item", "key"]
    """An `amount` is a number or a count. A `key` is any of a sheet's facts, which are slower to work out."""
    name: str

    def on(self, who: Character, rules: HouseRules) -> Any:
        """Its value on a sheet, or None if the sheet has no such thing."""
        if self.kind == "amount":
            return who.amount(self.name, rules)
        if self.kind == "key":
            return who.facts(rules).get(self.name)
        return sum(item.number for item in who.items.values() if plain(item.name) == plain(self.name)) or None


class Subject(NamedTuple):
    """A thing, and whose: one character's by their id, or else everyone's, or everyone's but the NPCs'."""

    thing: Thing
    who: str = ""
    with_npcs: bool = False

    def covers(self, who: Character) -> bool:
        return who.id == self.who if self.who else self.with_npcs or not who.npc


class Change(NamedTuple):
    who: str
    name: str
    was: Any
    now: Any
    presence: Literal["", "joins", "leaves"]
    """Whether the change is only that they come into play with the thing, or take it out of play."""

    @property
    def amount(self) -> int:
        return amount_of(self.now) - amount_of(self.was)


class Move(NamedTuple):
    """All that one entry did to a subject."""

    position: Position
    changes: list[Change]
    balance: int
    """What all whom the subject covers have afterwards."""
    is_a_payment: bool
    """Whether what some of them lost went to the others."""

    @property
    def entry(self) -> int:
        return int(self.position[-2])


def amount_of(value: Any) -> int:
    return value if type(value) is int else 0


class Holdings:
    """The name and the value of everyone whom a subject covers, as a reader may see them, kept in step with a state."""

    def __init__(self, view: HistoryView, subject: Subject, state: State) -> None:
        self.subject, self.for_players = subject, view.for_players
        self.held: dict[str, tuple[str, Any]] = {}
        self.balance = 0
        self.update(state, state.characters)

    def update(self, state: State, ids: Iterable[str]) -> list[Change]:
        """Read these characters' sheets again. Returns what has changed."""
        changes, held, subject = [], self.held, self.subject
        for id in ids:
            who, earlier = state.characters.get(id), held.get(id)
            if who and subject.covers(who) and not (who.npc and self.for_players):
                now = subject.thing.on(who.veiled() if self.for_players else who, state.rules)
                held[id] = who.name, now
                if now != (was := earlier and earlier[1]):
                    changes.append(Change(id, who.name, was, now, "" if earlier else "joins"))
            elif earlier and held.pop(id)[1] is not None:
                changes.append(Change(id, *earlier, None, "leaves"))
        for change in changes:
            self.balance += change.amount
        return changes


def moves_on(view: HistoryView, subject: Subject, pages: range) -> Iterator[Move]:
    """The moves on some pages, in order, as this reader sees them."""
    history = view.history
    state = history.state_before_page(pages[0])
    holdings, rules = Holdings(view, subject, state), state.rules
    for played in history.played(pages):
        corrected = {version.position for version in played.corrected}
        for position, events in zip(history.positions(played), played.events, strict=True):
            if not (touched := {event.who: None for event in events if type(event) in HANDLERS}):
                continue
            is_in_doubt = view.for_players and (position in corrected or _may_hide_a_change(events))
            before = state.fork() if is_in_doubt else None
            fold(state, events)
            if state.rules is not rules:  # a house rule may change what is worked out on every sheet
                rules, touched = state.rules, touched | dict.fromkeys(state.characters)
            if changes := holdings.update(state, touched):
                is_a_payment = len(changes) > 1 and _is_a_payment(view, position, changes, events)
                move = Move(position, changes, holdings.balance, is_a_payment)
                yield from _as_players_see(view, subject, move, before, events) if before else (move,)


def _is_a_payment(view: HistoryView, position: Position, changes: list[Change], events: list[Event]) -> bool:
    """Whether some lost what others gained. No event names the payee of a sheet's own number, so the verb tells."""
    amounts = [change.amount for change in changes if not change.presence]
    return min(amounts, default=0) < 0 < max(amounts) and (
        any((type(event) is Counted and event.by) or (type(event) is ItemDropped and event.to) for event in events)
        or verb_of(view.history.place(int(position[-2])).verb) == "spend"
    )


def _may_hide_a_change(events: list[Event]) -> bool:
    """Whether any event is, or may repeat, a secret. Otherwise players see all that happens to their own sheets."""
    for event in events:  # noqa: SIM110 - this runs for most entries, and a generator is slower
        if event.repeats or getattr(event, "secret", False):
            return True
    return False


def _as_players_see(view: HistoryView, subject: Subject, move: Move, before: State, events: list[Event]) -> list[Move]:
    """A move worked out again from what the players' filter leaves of its entry, which may be nothing."""
    entry, versions = view.history.store.entry(move.entry), view.history.place(move.entry).versions
    if not (seen := view.seen(ReplayedEntry.of(entry, versions, before, events))):
        return []
    holdings = Holdings(view, subject, seen.before)
    changes = holdings.update(seen.after, [*(event.who for event in seen.events), *seen.after.characters])
    return [move._replace(changes=changes, balance=holdings.balance)] if changes else []
