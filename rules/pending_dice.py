"""Dice that the program rolled for a line which then stopped at a question.

The answer may come from another process or the web page, as the same line with more words. So the dice
wait in the ledger: asking again rolls nothing twice, and a typed face reaches the die that was asked for.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from pydantic_core import from_json, to_json
from sqlalchemy import bindparam, delete, insert, select

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import FightBegan, FightEnded, PeriodBegan, PeriodEnded, TurnBegan
from wyrdlog.ledger.schema import pending_dice
from wyrdlog.ledger.store import Store
from wyrdlog.projections.history import History
from wyrdlog.refusal import Refusal
from wyrdlog.rules.dice import Face, Key
from wyrdlog.rules.live_dice import LiveDice

ENTRIES_WAITED = 25
"""After this many more entries, the question is taken to have been dropped."""

_OURS = pending_dice.c.campaign == bindparam("campaign")
_WAITING = select(pending_dice.c.hands).where(_OURS)


class Waiting(NamedTuple):
    """The dice that were rolled for one line."""

    asked_at: int
    """The head when the question was asked."""
    dice: list[tuple[int, Key, int]]
    """Each die's place, key and face."""
    seat: str = ""
    """The id of the seat that sent the line, if one did. Then the dice last only for that turn."""
    in_words: tuple[str, ...] = ()
    """That seat's own dice."""


class HeldDice(LiveDice):
    """A seat's dice. While they wait, they are shown to that seat and to the GM."""

    def __init__(self, typed: Iterable[str], seat: str) -> None:
        super().__init__(typed)
        self.seat, self.in_words = seat, dict[Key, str]()


def as_stored(store: Store) -> str:
    return "" if store.database.not_upgraded else store.run(_WAITING).scalar() or ""


def _load(store: Store, head: int) -> dict[str, Waiting]:
    """The dice of the latest entries, by line. A garbled row counts as none, so that it never stops play."""
    if text := as_stored(store):
        with suppress(ValueError, TypeError, AttributeError):
            return {
                line: Waiting(asked_at, [(place, Key(*key), face) for place, key, face in dice], *held)
                for line, (asked_at, dice, *held) in from_json(text).items()
                if head <= asked_at + ENTRIES_WAITED
            }
    return {}


def _has_moved_on(store: Store, since: int, head: int) -> bool:
    """Whether a turn, a fight or a scene has begun or ended, as far as players know."""
    from wyrdlog.projections.queries.history_view import HistoryView  # a write need not load the players' filter

    events = [event for entry in store.entries(since + 1, head) for event in decode(entry.events)]
    if {FightBegan, FightEnded, PeriodBegan, PeriodEnded} & set(map(type, events)):
        return True
    if not (began := {event.who for event in events if type(event) is TurnBegan}):
        return False
    view = HistoryView(History(store, head), for_players=True)
    return not began.isdisjoint([*view.state().characters, *(foe.id for foe in view.foes_in_sight())])


class PendingDice:
    """The dice that wait at one head, by the line that they were rolled for."""

    def __init__(self, store: Store, head: int) -> None:
        self.store, self.head = store, head
        self._read()

    def _read(self) -> None:
        found = _load(self.store, self.head)
        self.by_line = {
            line: one
            for line, one in found.items()
            if not (one.seat and _has_moved_on(self.store, one.asked_at, self.head))
        }
        self._has_lapsed = len(self.by_line) < len(found)

    def fill(self, live_dice: LiveDice, line: str) -> None:
        """Give a line's dice the faces that were already rolled for it."""
        live_dice.line = line
        for place, key, face in self.by_line[line].dice if line in self.by_line else ():
            live_dice.given.setdefault((place, key), Face(face, late=live_dice.late))

    def keep(self, live_dice: LiveDice) -> None:
        """Save the faces that the program rolled for a line that has stopped at a question."""
        if dice := [(*slot, face.value) for slot, face in live_dice.given.items() if not face.typed]:
            # The question is still put if the ledger cannot be written. Another line's dice may have come since.
            with suppress(Refusal), self.store.database.writing(self.store.row):
                self._read()
                waiting = self.by_line.get(live_dice.line, Waiting(0, []))._replace(asked_at=self.head, dice=dice)
                if isinstance(live_dice, HeldDice):
                    waiting = waiting._replace(seat=live_dice.seat, in_words=tuple(live_dice.in_words.values()))
                self.by_line[live_dice.line] = waiting
                self._save()

    def spend(self, live_dice: LiveDice) -> None:
        """Forget a line's dice. Call it inside the write that uses them."""
        self.drop(live_dice.line)

    def drop(self, line: str) -> None:
        """Forget the dice under a key of `by_line`. Call it inside a write."""
        if self.by_line.pop(line, None) or self._has_lapsed:
            self._save()

    def _save(self) -> None:
        self._has_lapsed = False
        self.store.run(delete(pending_dice).where(_OURS))
        self.store.run_many(insert(pending_dice), [{"hands": to_json(self.by_line).decode()}] if self.by_line else [])
