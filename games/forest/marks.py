"""Identity Marks, Fragments and Skills."""

from typing import Annotated

from wyrdlog.gamekit import Each, NotApplicable, Option, Prose, Turn, Word
from wyrdlog.games.forest import events
from wyrdlog.games.forest.events import MarkKind
from wyrdlog.games.forest.sheet import Sheet


def marked(who: Sheet, kind: MarkKind, text: str, lost: bool = False) -> events.Marked:
    """The event for gaining or losing a Mark, or a refusal if it would change nothing."""
    same = who.mark_called(kind, text)
    if same and same.lost == lost:
        raise NotApplicable(
            f"{who.name} {'has already lost' if lost else 'already has'} that {kind.title()}.",
            "If this is another one, word it differently.",
        )
    return events.Marked(who=who.id, kind=kind, text=same.text if same else text, lost=lost)


class Mark(Each):
    """These come through a Recursion. One recorded as lost can be bought back with Echoes.

    wyrdlog mark Mira vow "Bring my brother home"
    """

    tag = "forest.mark"
    summary = "Record a Vow, Scar, Knot, Fragment or Skill"
    kind: Annotated[MarkKind, Word("vow|scar|knot|fragment|skill")]
    text: Prose
    lost: Annotated[bool, Option("They lose it.")] = False

    def each(self, turn: Turn, who: Sheet) -> None:
        turn.emit(marked(who, self.kind, self.text, self.lost))
