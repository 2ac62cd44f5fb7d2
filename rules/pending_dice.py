"""Dice that the program rolled for a line which then stopped at a question.

The answer may come from another process or the web page, as the same line with more words. So the dice
wait in the ledger: asking again rolls nothing twice, and a typed face reaches the die that was asked for.
"""

from contextlib import suppress
from typing import NamedTuple

from pydantic_core import from_json, to_json
from sqlalchemy import bindparam, delete, insert, select

from wyrdlog.ledger.schema import pending_dice
from wyrdlog.ledger.store import Store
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


def _load(store: Store, head: int) -> dict[str, Waiting]:
    """The dice that still wait at `head`, by line. A garbled row counts as none, so that it never stops play."""
    if text := not store.database.not_upgraded and store.run(_WAITING).scalar():
        with suppress(ValueError, TypeError, AttributeError):
            return {
                line: Waiting(asked_at, [(place, Key(*key), face) for place, key, face in dice])
                for line, (asked_at, dice) in from_json(text).items()
                if head <= asked_at + ENTRIES_WAITED
            }
    return {}


class PendingDice:
    """The dice that wait at one head, by the line that they were rolled for."""

    def __init__(self, store: Store, head: int) -> None:
        self.store, self.head = store, head
        self.by_line = _load(store, head)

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
                self.by_line = _load(self.store, self.head) | {live_dice.line: Waiting(self.head, dice)}
                self._save()

    def spend(self, live_dice: LiveDice) -> None:
        """Forget a line's dice. Call it inside the write that uses them."""
        if self.by_line.pop(live_dice.line, None):
            self._save()

    def _save(self) -> None:
        self.store.run(delete(pending_dice).where(_OURS))
        self.store.run_many(insert(pending_dice), [{"hands": to_json(self.by_line).decode()}] if self.by_line else [])
