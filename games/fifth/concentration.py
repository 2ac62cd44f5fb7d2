"""Concentration: one spell at a time, until damage, incapacity or its duration ends it."""

from typing import Annotated

from wyrdlog.games.fifth import events
from wyrdlog.games.fifth.d20 import Edge, saving_throw
from wyrdlog.games.fifth.sheet import Sheet
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable
from wyrdlog.rules.common.acting import refuse_if_unable
from wyrdlog.rules.common.conditions import Lasting, seconds_of
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Kind, Option, Word
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import quoted

EASIEST, HARDEST = 10, 30


def end(turn: Turn, who: Sheet) -> None:
    if who.concentration:
        turn.emit(events.ConcentrationEnded(who=who.id))


def keep_through(turn: Turn, who: Sheet, damage: int, edge: Edge) -> None:
    target = min(HARDEST, max(EASIEST, damage // 2))
    if who.concentration and not saving_throw(turn, who, "concentration", "con", target, edge):
        end(turn, who)


class Concentrate(Each):
    """It ends any other. From now on, damage brings its Constitution save.

    wyrdlog concentrate Ada Haste --for 1 minute
    wyrdlog concentrate Ada --off
    """

    tag = "5e.concentrate"
    spell: Annotated[str, Word("SPELL", Kind.PROSE)] = ""
    lasting: Lasting = None
    off: Annotated[bool, Option("They let it go.")] = False

    def each(self, turn: Turn, who: Sheet) -> None:
        name = quoted(who.name)
        if self.off == bool(self.spell) or (self.off and self.lasting):
            raise Refusal(
                "`concentrate` takes either a spell, or --off alone.",
                f"Write `$next`, or `wyrdlog concentrate {name} --off`.",
                next=f"concentrate {name} Haste",
            )
        if self.off and not who.concentration:
            raise NotApplicable(
                f"{who.name} is not concentrating.", "See their sheet with `$next`.", next=f"show {name}"
            )
        end(turn, who)
        if self.spell:
            refuse_if_unable(who, "concentrate")
            turn.emit(events.ConcentrationBegan(who=who.id, spell=self.spell, seconds=seconds_of(self.lasting)))
