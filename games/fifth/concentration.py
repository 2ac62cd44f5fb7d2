"""Concentration: one spell at a time, until damage, incapacity or its duration ends it."""

from typing import Annotated

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import events
from wyrdlog.games.fifth.d20 import Edge, saving_throw
from wyrdlog.games.fifth.sheet import Sheet

LOWEST_TARGET, HIGHEST_TARGET = 10, 30


def end(turn: kit.Turn, who: Sheet) -> None:
    if who.concentration:
        turn.emit(events.ConcentrationEnded(who=who.id))


def save_to_keep(turn: kit.Turn, who: Sheet, damage: int, edge: Edge) -> None:
    target = min(HIGHEST_TARGET, max(LOWEST_TARGET, damage // 2))
    if who.concentration and not saving_throw(turn, who, "concentration", "con", target, edge):
        end(turn, who)


class Concentrate(kit.Each):
    """It ends any other. From now on, damage brings its Constitution save.

    wyrdlog concentrate Ada Haste --for 1 minute
    wyrdlog concentrate Ada --off
    """

    tag = "5e.concentrate"
    summary = "Begin or end concentration on a spell"
    spell: Annotated[str, kit.Word("SPELL", kit.Kind.PROSE)] = ""
    lasting: kit.Lasting = None
    off: Annotated[bool, kit.Option("They let it go.")] = False

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        name = kit.quoted(who.name)
        if self.off == bool(self.spell) or (self.off and self.lasting):
            raise kit.Refusal(
                "`concentrate` takes either a spell, or --off alone.",
                f"Write `$next`, or `wyrdlog concentrate {name} --off`.",
                next=f"concentrate {name} Haste",
            )
        if self.off and not who.concentration:
            raise kit.NotApplicable(
                f"{who.name} is not concentrating.", "See their sheet with `$next`.", next=f"show {name}"
            )
        end(turn, who)
        if self.spell:
            kit.refuse_if_unable(who, "concentrate")
            turn.emit(events.ConcentrationBegan(who=who.id, spell=self.spell, seconds=kit.seconds_of(self.lasting)))
