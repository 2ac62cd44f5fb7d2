"""Fatigue: markers, deprivation, the Ceiling, and the save at 1 Corpus."""

from collections.abc import Mapping
from typing import Annotated, Literal

from wyrdlog.games.forest import events
from wyrdlog.games.forest.d20 import AVERAGE, EASY, Edge, test
from wyrdlog.games.forest.damage import lose
from wyrdlog.games.forest.events import Need
from wyrdlog.games.forest.sheet import Sheet
from wyrdlog.ledger.duration import DAY, HOUR, WATCH
from wyrdlog.ledger.events.core import Died, TimerStarted, TimerStopped
from wyrdlog.rules.command import NotApplicable
from wyrdlog.rules.common.conditions import if_it_has_ended
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Bonus, Positive, Word
from wyrdlog.rules.turn import Turn

DEPRIVATION = "deprivation"
CEILING = "ceiling"
INTERVALS = {DEPRIVATION: WATCH, CEILING: HOUR}


def repeat(turn: Turn, who: Sheet, timer: str) -> None:
    turn.emit(TimerStarted(who=who.id, timer=timer, seconds=INTERVALS[timer]))


def mark(turn: Turn, who: Sheet, markers: int, edge: Edge) -> None:
    turn.emit(events.FatigueMarked(who=who.id, markers=markers))
    if who.fatigue > who.fatigue_ceiling and not who.held_by_ceiling:
        turn.emit(events.CeilingPassed(who=who.id))
        repeat(turn, who, CEILING)
        ceiling_save(turn, who, edge)


def ceiling_save(turn: Turn, who: Sheet, edge: Edge) -> None:
    """At once, and then each hour. Corpus lost this way brings no Condition."""
    if test(turn, who, "fatigue-ceiling", "corpus", AVERAGE, edge).success:
        return
    lose(turn, who, "corpus", 1, "Fatigue")
    if who.scores["corpus"] == 1 and not who.last_save_spent:
        turn.emit(events.LastSaveSpent(who=who.id))
        if not test(turn, who, "last-save", "corpus", AVERAGE, edge).success:
            turn.emit(Died(who=who.id, cause="Fatigue, after failing the save at 1 Corpus"))


def lift_ceiling(turn: Turn, who: Sheet) -> None:
    if who.held_by_ceiling:
        turn.emit(events.CeilingLifted(who=who.id))
        turn.emit(TimerStopped(who=who.id, timer=CEILING))


def adjusted(turn: Turn, who: Sheet, given: Mapping[str, int]) -> None:
    if who.fatigue <= who.fatigue_ceiling:
        lift_ceiling(turn, who)


def deprivation_save(turn: Turn, who: Sheet, edge: Edge) -> None:
    """After a day and then each Watch: one save, however much is lacking."""
    if not test(turn, who, "deprivation", "corpus", EASY, edge).success:
        mark(turn, who, 1, edge)


def provide(turn: Turn, who: Sheet, need: Need) -> None:
    if need in who.lacking:
        turn.emit(events.Provided(who=who.id, need=need))
        if not who.lacking:
            turn.emit(TimerStopped(who=who.id, timer=DEPRIVATION))


class Fatigue(Each):
    """Each marker takes a slot. The one that passes the Ceiling brings a save at once, and then hourly.

    wyrdlog fatigue party 2
    """

    tag = "forest.fatigue"
    rolls = True
    markers: Annotated[Positive, Word("N")] = 1
    bonus: Bonus = 0

    def each(self, turn: Turn, who: Sheet) -> None:
        mark(turn, who, self.markers, Edge(self.bonus))


class Deprive(Each):
    """From now on they recover nothing. After a day they save against Fatigue each Watch.

    wyrdlog deprive party water
    """

    tag = "forest.deprive"
    need: Annotated[Need, Word("food|water|rest")]

    def each(self, turn: Turn, who: Sheet) -> None:
        if self.need in who.lacking:
            raise NotApplicable(
                f"{who.name} is already without {self.need}.", "Let time pass with `$next`.", next="wait"
            )
        if not who.lacking:
            turn.emit(TimerStarted(who=who.id, timer=DEPRIVATION, seconds=DAY))
        turn.emit(events.Deprived(who=who.id, need=self.need))


class Provide(Each):
    """Both food and water, unless told. A lack of rest ends with a rest of a Watch or more.

    wyrdlog provide party water
    """

    tag = "forest.provide"
    need: Annotated[Literal["food", "water"] | None, Word("food|water")] = None

    def each(self, turn: Turn, who: Sheet) -> None:
        needs = [need for need in who.lacking if need != "rest" and self.need in (need, None)]
        if not needs:
            raise NotApplicable(
                f"{who.name} is not without {self.need or 'food or water'}.", "There is nothing to record."
            )
        if "sickened" in who.conditions:
            raise NotApplicable(f"{who.name} is Sickened and cannot eat or drink.", if_it_has_ended(who, "sickened"))
        for need in needs:
            provide(turn, who, need)
