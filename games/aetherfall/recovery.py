"""Healing, rest and armour repair."""

from typing import Annotated

from wyrdlog.gamekit import HOUR, Amount, Each, Natural, NotApplicable, Option, Passing, Positive, Turn, Word
from wyrdlog.games.aetherfall import events
from wyrdlog.games.aetherfall.checks import refuse_if_down, test
from wyrdlog.games.aetherfall.events import Soak
from wyrdlog.games.aetherfall.sheet import Sheet


def heal(turn: Turn, who: Sheet, points: int) -> None:
    """Heal wounds. Regaining any hit point wakes a character and clears their failures."""
    turn.emit(events.WoundsHealed(who=who.id, boxes=min(points, who.wounds)))
    if points and (who.status != "alive" or who.failures):
        turn.emit(events.Woke(who=who.id))


def next_rest(who: Sheet, passing: Passing) -> int | None:
    return HOUR - passing.rested % HOUR if who.wounds or who.exhaustion else None


def rest(turn: Turn, who: Sheet, passing: Passing, seconds: int) -> None:
    """Each whole hour heals d4 wounds, or 2d4 with care, and then d8 exhaustion."""
    hour, part = divmod(passing.rested, HOUR)
    if part or not (who.wounds or who.exhaustion):
        return
    turn.emit(events.HourRested(who=who.id, hour=hour))
    with turn.occasion(f"hour {hour - passing.carried // HOUR}"):
        if who.wounds:
            heal(turn, who, turn.total(who, "rest", "2d4" if passing.care else "1d4"))
        if who.exhaustion:
            turn.emit(events.ExhaustionEased(who=who.id, boxes=min(who.exhaustion, turn.roll(who, "rest", 8))))


class Heal(Each):
    """At once, with no wait on the timing track. Any hit point wakes the dying.

    wyrdlog heal Kael 1d6
    """

    tag = "aetherfall.heal"
    rolls = True
    amount: Amount

    def each(self, turn: Turn, who: Sheet) -> None:
        heal(turn, who, turn.amount(self.amount))


class Repair(Each):
    """Restores worn soak, after a check if a target is given.

    wyrdlog repair Kael martial 2 --target 55
    """

    tag = "aetherfall.repair"
    rolls = True
    answers = True
    kind: Annotated[Soak, Word("martial|ballistic")]
    points: Annotated[Positive, Word("N")] = 1
    target: Annotated[Natural | None, Option("Their Metalworking or Repair skill.", "N")] = None

    def each(self, turn: Turn, who: Sheet) -> None:
        wear = who.max_soak(self.kind) - who.soak(self.kind)
        if not wear:
            raise NotApplicable(f"{who.name}'s {self.kind} armour is not worn down.", "There is nothing to repair.")
        if self.target is not None:
            refuse_if_down(who)
        if self.target is None or test(turn, who, who, "repair", self.target):
            turn.emit(events.ArmourRepaired(who=who.id, kind=self.kind, amount=min(wear, self.points)))
