"""At 0 hit points: death saves, becoming stable, death, and the way back."""

from collections.abc import Sequence
from typing import Annotated, Literal

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import events
from wyrdlog.games.fifth.d20 import EVEN, USUAL_TARGET, Edge, EdgeOptions, ability_check, test, with_exhaustion
from wyrdlog.games.fifth.healing import come_round, regain
from wyrdlog.games.fifth.sheet import DECIDING_SAVES, FATAL_EXHAUSTION, KNOCKED_OUT, Sheet

DEATH_SAVE = "death-save"


def death_save(turn: kit.Turn, who: Sheet, edge: Edge = EVEN, target: int = USUAL_TARGET) -> None:
    """Roll a dying character's save. No ability counts. A 1 is two failures, and a 20 restores a hit point."""
    edge, bearing = with_exhaustion(turn.state.rules, who, edge), kit.Bearing(turn, who, "save", ["death"], edge.bonus)
    tested = bearing.record(test(bearing, DEATH_SAVE, target, edge, naturals=True, marked=(1, 20)))
    if tested.face == 20:
        regain(turn, who, 1)
    elif not tested.success:
        mark_failures(turn, who, 2 if tested.face == 1 else 1, "three failed death saves")
    else:
        turn.emit(events.DeathSavesMarked(who=who.id, successes=1))
        if who.successes >= DECIDING_SAVES:
            stabilise(turn, who)


def refuse_a_second_death_save(at: kit.TypedAt, names: Sequence[str]) -> None:
    """Refuse if any of them has made one since the turn under way began."""
    ids = kit.members(at.state, names)
    for event in (event for played in at.earlier_events() for event in reversed(played)):
        if type(event) is kit.TurnBegan:
            return
        if type(event) is events.D20Tested and event.purpose == DEATH_SAVE and event.who in ids:
            cause = f"{at.state.characters[event.who].name} has already made a death save in this turn."
            raise kit.Refusal(cause, "`$next` rolls one as their turn starts. `amend` changes its die.", next="next")


def mark_failures(turn: kit.Turn, who: Sheet, failures: int, cause: str) -> None:
    turn.emit(events.DeathSavesMarked(who=who.id, failures=min(failures, DECIDING_SAVES - who.failures)))
    if who.failures >= DECIDING_SAVES:
        turn.emit(kit.Died(who=who.id, cause=cause))


def stabilise(turn: kit.Turn, who: Sheet) -> None:
    turn.emit(events.Stabilised(who=who.id, seconds=turn.roll(who, "waking", 4) * kit.HOUR))


def die_if_fatal(turn: kit.Turn, who: Sheet) -> None:
    """Kill a character whose exhaustion, hit point maximum or failed saves have reached the fatal number."""
    causes = {
        "exhaustion": who.exhaustion >= FATAL_EXHAUSTION,
        "a hit point maximum of 0": who.maximum(turn.state.rules) == 0,
        "three failed death saves": who.failures >= DECIDING_SAVES,
    }
    if not who.dead and any(causes.values()):
        turn.emit(kit.Died(who=who.id, cause=next(cause for cause, holds in causes.items() if holds)))


def not_dying(who: Sheet) -> kit.NotApplicable:
    return kit.NotApplicable(f"{who.name} is not dying.", "Restore hit points with `$next` or `rest`.", next="heal")


class Aid(EdgeOptions, kit.Each, kit.Tending):
    """The healer's Wisdom check against 10 makes the dying stable, or wakes the knocked out.
    Dice: the d20, then the d4 of hours until they wake.

    wyrdlog aid Ada medicine --healer Ben --bonus 2
    """

    tag = "5e.aid"
    rolls = True
    answers = True
    rolls_with = ("check",)
    kind: Annotated[Literal["medicine"], kit.Word("medicine")] = "medicine"
    healer: Annotated[str, kit.Option("Who gives it.", "NAME", kit.Kind.NAME)]

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        if who.status != "dying" and KNOCKED_OUT not in who.timers:
            raise not_dying(who)
        healer = kit.able_healer(turn, self.healer)
        if not isinstance(healer, Sheet):
            raise kit.of_another_game(healer, "aid")
        if not ability_check(turn, healer, f"medicine {who.id}", "wis", "medicine", USUAL_TARGET, self.edge):
            return
        if who.hp:
            come_round(turn, who)
        else:
            stabilise(turn, who)


class Stabilise(kit.Each):
    """With no check, as by a spell or a healer's kit. Dice: the d4 of hours until they wake.

    wyrdlog stabilise Ada
    """

    tag = "5e.stabilise"
    summary = "Make the dying stable, with no check"
    rolls = True

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        if who.status != "dying":
            raise not_dying(who)
        stabilise(turn, who)


class Revive(kit.Each):
    """They begin a new life, with the conditions that have not run out and one level less of exhaustion.

    wyrdlog revive Ada --hp 20
    """

    tag = "5e.revive"
    summary = "Bring back the dead"
    takes_the_dead = True
    hp: Annotated[kit.Positive, kit.Option("The hit points that they come back with, up to their maximum.", "N")] = 1

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        name = kit.quoted(who.name)
        if who.lost:
            cause = f"{who.name} is lost for good."
            raise kit.NotApplicable(cause, "If not: `$next`.", next=f"adjust {name} status=dead")
        if not who.dead:
            cause = f"{who.name} is not dead."
            raise kit.NotApplicable(cause, "Restore hit points with `$next`.", next=f"heal {name} AMOUNT")
        returned = who.copy()
        returned.exhaustion = max(0, who.exhaustion - 1)
        hp = max(1, min(self.hp, returned.maximum(turn.state.rules)))
        turn.emit(events.Revived(who=who.id, hp=hp, exhaustion=returned.exhaustion))
