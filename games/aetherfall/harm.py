"""Wounds and exhaustion."""

from typing import Annotated

from wyrdlog.gamekit import Amount, Died, Each, Option, Refusal, Source, Turn, hit_from, source_fields
from wyrdlog.games.aetherfall import events
from wyrdlog.games.aetherfall.events import Soak
from wyrdlog.games.aetherfall.sheet import COUNTS_BETWEEN_SAVES, Sheet

WEAR_CHANCE = 25
CRUSHING_WEAR_CHANCE = 50


def wound(turn: Turn, who: Sheet, damage: int, cause: str) -> None:
    """Mark wounds, up to collapse. More add no failure, but they start a stable character dying again."""
    if not damage:
        return
    boxes_left = max(0, who.collapse_at(turn.state.rules) - who.wounds)
    if boxes_left:
        turn.emit(events.Wounded(who=who.id, boxes=min(damage, boxes_left)))
    if damage >= boxes_left and who.minion:
        turn.emit(Died(who=who.id, cause=cause))
    elif (damage >= boxes_left or who.stable) and not who.dying:
        turn.emit(events.Collapsed(who=who.id, counts_to_save=COUNTS_BETWEEN_SAVES))


class Hit(Each):
    """Soak comes off it. A hit that gets through may wear the armour. Dice: the damage, then wear.

    wyrdlog hit Kael 2d8 --ballistic --from rifleman
    """

    tag = "aetherfall.hit"
    rolls = True
    amount: Amount
    source: Source = None
    ballistic: Annotated[bool, Option("It meets ballistic soak, not martial.")] = False
    crushing: Annotated[bool, Option("It wears armour twice as often.")] = False
    bypass: Annotated[bool, Option("It ignores armour.")] = False

    def each(self, turn: Turn, who: Sheet) -> None:
        if self.bypass and self.crushing and turn.at_table:
            raise Refusal("A hit that ignores armour cannot wear it.", "Give either --bypass or --crushing.")
        amount = turn.amount(self.amount, self.source)
        kind: Soak = "ballistic" if self.ballistic else "martial"
        soak = 0 if self.bypass else who.soak(kind)
        damage = max(0, amount - soak)
        turn.emit(events.HitTaken(who=who.id, amount=amount, kind=kind, damage=damage, **source_fields(self.source)))
        if damage and soak and self.wears(turn.roll(who, "armour-wear", 100, self.wears)):
            turn.emit(events.ArmourWorn(who=who.id, kind=kind))
        wound(turn, who, damage, hit_from(self.source))

    def wears(self, face: int) -> bool:
        return face <= (CRUSHING_WEAR_CHANCE if self.crushing else WEAR_CHANCE)


class Drain(Each):
    """What the exhaustion track cannot hold becomes wounds at half rate, past any armour.

    wyrdlog drain Kael 1d10 --from flashbang
    """

    tag = "aetherfall.drain"
    summary = "Deal exhaustion"
    rolls = True
    amount: Amount
    source: Source = None

    def each(self, turn: Turn, who: Sheet) -> None:
        amount = turn.amount(self.amount, self.source)
        boxes = min(amount, who.exhaustion_track(turn.state.rules).boxes - who.exhaustion)
        turn.emit(events.Drained(who=who.id, damage=amount, boxes=boxes, **source_fields(self.source)))
        if excess := amount - boxes:
            turn.emit(events.Overflowed(who=who.id, excess=excess, damage=excess // 2))
            wound(turn, who, excess // 2, "exhaustion that overflowed into wounds")
