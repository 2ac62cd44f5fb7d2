"""Fatigue: markers, deprivation, the Ceiling, and the save at 1 Corpus."""

from collections.abc import Mapping
from typing import Annotated, Literal

from wyrdlog import gamekit as kit
from wyrdlog.games.forest import events
from wyrdlog.games.forest.d20 import AVERAGE, EASY, Edge, test
from wyrdlog.games.forest.damage import lose_attribute
from wyrdlog.games.forest.events import Need
from wyrdlog.games.forest.sheet import Sheet

DEPRIVATION = "deprivation"
CEILING = "ceiling"
INTERVALS = {DEPRIVATION: kit.WATCH, CEILING: kit.HOUR}


def repeat(turn: kit.Turn, who: Sheet, timer: str) -> None:
    turn.emit(kit.TimerStarted(who=who.id, timer=timer, seconds=INTERVALS[timer]))


def mark(turn: kit.Turn, who: Sheet, markers: int, edge: Edge) -> None:
    """Add Fatigue markers. The first past the Ceiling brings a save at once."""
    turn.emit(events.FatigueMarked(who=who.id, markers=markers))
    if who.fatigue > who.fatigue_ceiling and not who.held_by_ceiling:
        turn.emit(events.CeilingPassed(who=who.id))
        repeat(turn, who, CEILING)
        ceiling_save(turn, who, edge)


def ceiling_save(turn: kit.Turn, who: Sheet, edge: Edge) -> None:
    """The save on passing the Ceiling, and each hour after. A failure costs 1 Corpus, and brings no injury."""
    if test(turn, who, "fatigue-ceiling", "corpus", AVERAGE, edge).success:
        return
    lose_attribute(turn, who, "corpus", 1, "Fatigue")
    if who.scores["corpus"] == 1 and not who.last_save_spent:
        turn.emit(events.LastSaveSpent(who=who.id))
        if not test(turn, who, "last-save", "corpus", AVERAGE, edge).success:
            turn.emit(kit.Died(who=who.id, cause="Fatigue, after failing the save at 1 Corpus"))


def lift_ceiling(turn: kit.Turn, who: Sheet) -> None:
    if who.held_by_ceiling:
        turn.emit(events.CeilingLifted(who=who.id))
        turn.emit(kit.TimerStopped(who=who.id, timer=CEILING))


def after_adjust(turn: kit.Turn, who: Sheet, given: Mapping[str, int]) -> None:
    if who.fatigue <= who.fatigue_ceiling:
        lift_ceiling(turn, who)


def deprivation_save(turn: kit.Turn, who: Sheet, edge: Edge) -> None:
    """The save after a day of going without, and each Watch after. There is one, however much is lacking."""
    if not test(turn, who, "deprivation", "corpus", EASY, edge).success:
        mark(turn, who, 1, edge)


def provide(turn: kit.Turn, who: Sheet, need: Need) -> None:
    if need in who.lacking:
        turn.emit(events.Provided(who=who.id, need=need))
        if not who.lacking:
            turn.emit(kit.TimerStopped(who=who.id, timer=DEPRIVATION))


class Fatigue(kit.Each):
    """Each marker takes a slot. The one that passes the Ceiling brings a save at once, and then hourly.

    wyrdlog fatigue party 2
    """

    tag = "forest.fatigue"
    summary = "Mark Fatigue"
    rolls = True
    rolls_with = ("save",)
    markers: Annotated[kit.Positive, kit.Word("N")] = 1
    bonus: kit.Bonus = 0

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        mark(turn, who, self.markers, Edge(self.bonus))


class Deprive(kit.Each):
    """From now on they recover nothing. After a day they save against Fatigue each Watch.

    wyrdlog deprive party water
    """

    tag = "forest.deprive"
    summary = "Go without food, water or rest"
    need: Annotated[Need, kit.Word("food|water|rest")]

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        if self.need in who.lacking:
            cause = f"{who.name} is already without {self.need}."
            raise kit.NotApplicable(cause, "Let time pass with `$next`.", next="wait")
        if not who.lacking:
            turn.emit(kit.TimerStarted(who=who.id, timer=DEPRIVATION, seconds=kit.DAY))
        turn.emit(events.Deprived(who=who.id, need=self.need))


class Provide(kit.Each):
    """Both food and water, unless told. A lack of rest ends with a rest of a Watch or more.

    wyrdlog provide party water
    """

    tag = "forest.provide"
    summary = "Have food or water again"
    need: Annotated[Literal["food", "water"] | None, kit.Word("food|water")] = None

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        needs = [need for need in who.lacking if need != "rest" and self.need in (need, None)]
        if not needs:
            cause = f"{who.name} is not without {self.need or 'food or water'}."
            raise kit.NotApplicable(cause, "There is nothing to record.")
        if "sickened" in who.conditions:
            raise kit.unable_by(who, "sickened").refusal(f"{who.name} is Sickened and cannot eat or drink.")
        for need in needs:
            provide(turn, who, need)
