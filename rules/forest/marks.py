"""Identity Marks, Fragments and Skills."""

from typing import Annotated

from ledger.events import forest
from ledger.events.forest import MarkKind
from projections.forest import Sheet
from projections.names import plain
from rules.command import Each, Moot
from rules.fields import Option, Text, Word
from rules.turn import Turn


def record(turn: Turn, who: Sheet, kind: MarkKind, text: str, lost: bool = False) -> None:
    same = [mark for mark in who.marks if mark.kind == kind and plain(mark.text) == plain(text)]
    if same and same[0].lost == lost:
        raise Moot(f"{who.name} has already {'lost' if lost else 'gained'} that {kind}.", "Word it differently.")
    turn.emit(forest.Marked(who=who.id, kind=kind, text=same[0].text if same else text, lost=lost))


class Mark(Each):
    """These come through a Recursion. One recorded as lost can be bought back with Echoes.

    wyrdlog mark Mira vow "Bring my brother home"
    """

    tag = "forest.mark"
    kind: Annotated[MarkKind, Word("vow|scar|knot|fragment|skill")]
    text: Text
    lost: Annotated[bool, Option("They lose it.")] = False

    def each(self, turn: Turn, who: Sheet) -> None:
        record(turn, who, self.kind, self.text, self.lost)
