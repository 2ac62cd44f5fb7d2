"""Checks, and the fate points that bend them."""

from typing import Annotated

from wyrdlog.gamekit import Each, Kind, Option, Refusal, SeatBonus, Turn, Word, quoted
from wyrdlog.games.fate import events
from wyrdlog.games.fate.sheet import Sheet
from wyrdlog.games.fate.stress import refuse_if_out

INVOKE_BONUS = 2
_RUNGS = (
    "terrible",
    "poor",
    "mediocre",
    "average",
    "fair",
    "good",
    "great",
    "superb",
    "fantastic",
    "epic",
    "legendary",
)
LADDER = {rung: value for value, rung in enumerate(_RUNGS, start=-2)}

AnyAspect = Annotated[str, Word("ASPECT", Kind.PROSE)]


def check(turn: Turn, who: Sheet, dice: int, bonus: int, target: int) -> None:
    shifts = dice + bonus - target
    turn.emit(
        events.Checked(who=who.id, total=dice + bonus, bonus=bonus, target=target, shifts=shifts, success=shifts >= 0)
    )


def require_a_fate_point(who: Sheet, hint: str, next: str = "") -> None:
    if not who.fate_points:
        raise Refusal(f"{who.name} has no fate points.", hint, next=next)


class Check(Each):
    """4dF plus the skill, against 0 unless told. A tie succeeds.

    wyrdlog check Cynere --bonus 2 --vs 3
    """

    tag = "fate.check"
    rolls = True
    answers = True
    bonus: SeatBonus = 0
    vs: Annotated[int, Option("The opposition: a number, or a rung such as good.", "N", words=LADDER)] = 0

    def each(self, turn: Turn, who: Sheet) -> None:
        if turn.at_table:
            refuse_if_out(who)
        check(turn, who, turn.total(who, "check", "4dF"), self.bonus, self.vs)


class Invoke(Each):
    """A fate point buys +2 on their latest check in this scene, or a reroll of it.

    wyrdlog invoke Cynere "Infamous girl with a sword" --reroll
    """

    tag = "fate.invoke"
    summary = "Spend a fate point on a check"
    rolls = True
    answers = True
    aspect: AnyAspect
    reroll: Annotated[bool, Option("Roll again, in place of +2.")] = False
    free: Annotated[bool, Option("A free invoke, which costs no point.")] = False

    def each(self, turn: Turn, who: Sheet) -> None:
        if turn.at_table:
            refuse_if_out(who)
        if who.latest_check is None:
            raise Refusal(
                f"{who.name} has made no check in this scene.",
                "Roll one with `$next`.",
                next=f"check {quoted(who.name)}",
            )
        if not self.free:
            require_a_fate_point(who, "Add --free for a free invoke, or earn one with `$next`.", next="compel")
        total, bonus, target = who.latest_check
        turn.emit(events.Invoked(who=who.id, aspect=self.aspect, cost=int(not self.free), reroll=self.reroll))
        if self.reroll:
            check(turn, who, turn.total(who, "check", "4dF"), bonus, target)
        else:
            check(turn, who, total - bonus, bonus + INVOKE_BONUS, target)


class Compel(Each):
    """Accepting earns a fate point; refusing costs one.

    wyrdlog compel Cynere "Tempted by shiny things"
    """

    tag = "fate.compel"
    summary = "Accept or refuse a compel"
    aspect: AnyAspect
    refuse: Annotated[bool, Option("They buy it off.")] = False

    def each(self, turn: Turn, who: Sheet) -> None:
        if self.refuse:
            require_a_fate_point(who, "They must accept it: leave out --refuse.")
        turn.emit(events.Compelled(who=who.id, aspect=self.aspect, points=-1 if self.refuse else 1))


class Concede(Each):
    """Earns a fate point, and one more for each consequence taken in this scene.

    wyrdlog concede Cynere
    """

    tag = "fate.concede"
    summary = "Give up a conflict, for fate points"

    def each(self, turn: Turn, who: Sheet) -> None:
        refuse_if_out(who)
        turn.emit(events.Conceded(who=who.id, points=1 + who.consequences_this_scene))
