"""Candle: everyone is a flame, and dies when it goes out."""

from dataclasses import dataclass
from typing import Annotated, Any

from candle import events
from wyrdlog import gamekit as kit

FULL = 6
KINDLING = kit.HouseRule("kindling", ("rolled", "steady"), "Whether `kindle` gives 1d4 flame, or always 2")


@dataclass(kw_only=True)
class Sheet(kit.Character):
    flame: int = FULL
    wax: int = 0

    def numbers(self) -> dict[str, int]:
        return super().numbers() | {"flame": self.flame, "wax": self.wax}

    def gauges(self, rules: kit.HouseRules) -> list[kit.Gauge]:
        return [kit.Gauge("Flame", self.flame, FULL)]

    def facts(self, rules: kit.HouseRules) -> dict[str, Any]:
        return super().facts(rules) | {"flame": self.flame, "wax": self.wax}


@kit.on_sheet(events.Dimmed)
def dim(who: Sheet, event: events.Dimmed) -> None:
    who.flame -= event.lost


@kit.on_sheet(events.Kindled)
def brighten(who: Sheet, event: events.Kindled) -> None:
    who.flame += event.gained


def harm(turn: kit.Turn, who: Sheet, damage: int, source: kit.Ref | None) -> None:
    turn.emit(events.Dimmed(who=who.id, damage=damage, lost=min(damage, who.flame), **kit.source_fields(source)))
    if who.flame == 0:
        turn.emit(kit.Died(who=who.id, cause=kit.hit_from(source)))


class Hit(kit.Each[Sheet]):
    """Dims a flame. At 0 it is out.

    wyrdlog hit Wick 1d6 --from draught
    """

    tag = "candle.hit"
    rolls = True
    amount: kit.Amount
    source: kit.Source = None

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        harm(turn, who, turn.amount(self.amount, self.source), self.source)


class Check(kit.Each[Sheet]):
    """Brave the wind, with a d6 and their wax. A failure dims them by 1.

    wyrdlog check Wick --vs 5
    """

    tag = "candle.check"
    rolls = True
    rolls_with = ("check",)
    bonus: kit.SeatBonus = 0
    vs: Annotated[int, kit.Option("The target.", "N")] = 4

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        bearing = kit.Bearing(turn, who, "check", bonus=self.bonus)
        thrown = bearing.throw("wind", "d6", lambda face, added: face + who.wax + added >= self.vs)
        total = thrown.kept + who.wax + thrown.added
        checked = events.Checked(
            who=who.id, face=thrown.kept, total=total, target=self.vs, success=total >= self.vs, applied=thrown.applied
        )
        if not bearing.record(checked).success:
            harm(turn, who, 1, kit.Ref("", "wind"))


class Kindle(kit.Each[Sheet]):
    """Feed a flame. It never passes 6.

    wyrdlog kindle Wick
    """

    tag = "candle.kindle"
    rolls = True

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        if who.flame == FULL:
            raise kit.NotApplicable(f"{who.name} is at full flame.", "Kindle someone who has been hit.")
        fuel = 2 if KINDLING.under(turn.state.rules) == "steady" else turn.roll(who, "kindling", 4)
        turn.emit(events.Kindled(who=who.id, gained=min(fuel, FULL - who.flame)))


class Flare(kit.Each[Sheet]):
    """Burn brighter, by 1 for each `oil` that they have. The oil is not used up.

    wyrdlog flare Wick
    """

    tag = "candle.flare"

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        oil = who.counts["oil"].left if "oil" in who.counts else 0
        turn.emit(events.Kindled(who=who.id, gained=min(oil, FULL - who.flame)))


class Gather(kit.Each[Sheet]):
    """Gain 1 flame for each other candle that is at full flame.

    wyrdlog gather Wick
    """

    tag = "candle.gather"

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        full = sum(isinstance(other, Sheet) and other.flame == FULL for other in turn.state.characters.values())
        turn.emit(events.Kindled(who=who.id, gained=min(full, FULL - who.flame)))


@kit.tells(events.Dimmed, "warn")
def dimmed(event: events.Dimmed, at: kit.Change[Sheet]) -> str:
    deed = f"{at.name} is dimmed{at.source(event)}"
    return kit.Sentences(f"{deed}: Flame {at.was.flame} -> {at.now.flame}.", deed=deed)


@kit.tells(events.Kindled, "good")
def kindled(event: events.Kindled, at: kit.Change[Sheet]) -> str:
    return f"{at.name} is kindled: Flame {at.was.flame} -> {at.now.flame}."


@kit.tells(events.Checked)
def checked(event: events.Checked, at: kit.Change[Sheet]) -> str:
    roll = f"d6 {event.face}{kit.adding_up(event.face, event.total, event.applied)}, needed {event.target}"
    return f"{at.name} braves the wind: {roll}. {'Success' if event.success else 'Failed'}."


MECHANICS = kit.Mechanics[Sheet](
    rules_version=1,
    commands=(Hit, Check, Kindle, Flare, Gather),
    house_rules=(KINDLING,),
    bounds=lambda who, rules: {"flame": (0, FULL)},
    effects=kit.Effects(rolls=lambda who, rules: {"check": ()}),
)
GAME = kit.Game(title="Candle", events=events, sheet=Sheet, mechanics=MECHANICS)
