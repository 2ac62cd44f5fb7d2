"""The rules, and their text. Pools run between 0 and their maximum. At 0 hp a character is down; only `kill` kills."""

from collections.abc import Mapping
from typing import Annotated

from wyrdlog import gamekit as kit
from wyrdlog.games.freeform.events import PoolHit, PoolRefilled
from wyrdlog.games.freeform.sheet import HIT_POINTS, Sheet

Pool = Annotated[str, kit.Option("The pool that it moves.", "POOL")]


def starting_numbers(turn: kit.Turn, blank: Sheet, given: dict[str, int]) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for field, value in given.items():
        if field not in blank.numbers():
            pool = field.removeprefix("max_")
            numbers |= {f"max_{pool}": value, pool: value}
    return numbers | given


def after_adjust(turn: kit.Turn, who: Sheet, given: Mapping[str, int]) -> None:
    counted = (thing for thing in given if thing in who.counts and who.counts[thing].left)
    if turn.is_typed and (thing := next(counted, "")):
        raise kit.Refusal(
            f"{who.name}'s {thing} is a count, and no pool of the sheet.",
            "Change it with `$next`, or with `spend`.",
            next=f"gain {kit.quoted(who.name)} {kit.quoted(thing)} N",
        )
    if pool := min(who.pools.keys() ^ who.maxima.keys(), default=""):
        raise kit.Refusal(f"{who.name} has no pool called '{pool}'.", f"To add it, give both numbers: {pool}=5/5.")


def bounds(who: Sheet, rules: kit.HouseRules) -> dict[str, tuple[int, int]]:
    maxima = {f"max_{pool}": (1, kit.LARGEST_NUMBER) for pool in who.maxima}
    return maxima | {pool: (0, most) for pool, most in who.maxima.items()}


def pool_named(who: Sheet, typed: str) -> str:
    adjust = f"adjust {kit.quoted(who.name)} {kit.quoted(typed)}=10/10"
    try:
        return kit.pick_text(typed.replace("-", "_"), who.pools, "pool", "Add it with `$next`.", adjust)
    except kit.NoSuchName as missing:
        cause = f"{who.name} has no pool called '{typed}'."
        raise kit.NotApplicable(cause, missing.advice, next=missing.next) from None


def refill(turn: kit.Turn, who: Sheet, pool: str, points: int) -> None:
    turn.emit(PoolRefilled(who=who.id, pool=pool, amount=min(points, who.maxima[pool] - who.pools[pool])))


def next_rest(who: Sheet, passing: kit.Passing) -> int | None:
    return kit.LONG_REST - passing.rested if passing.rested < kit.LONG_REST else None


def rest(turn: kit.Turn, who: Sheet, passing: kit.Passing, seconds: int) -> None:
    """A long rest refills hp, and no other pool, since one may count experience or stress."""
    most = who.maxima.get(HIT_POINTS)
    if passing.rested == kit.LONG_REST and most and who.pools[HIT_POINTS] < most:
        refill(turn, who, HIT_POINTS, most)


class Hit(kit.Each):
    """Takes from hp, or another pool, down to 0.

    wyrdlog hit Ann 2d6 --from ogre
    wyrdlog hit Ann 1 --pool luck
    """

    tag = "freeform.hit"
    rolls = True
    amount: kit.Amount
    source: kit.Source = None
    pool: Pool = HIT_POINTS

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        pool = pool_named(who, self.pool)
        damage = turn.amount(self.amount, self.source)
        lost = min(damage, who.pools[pool])
        turn.emit(PoolHit(who=who.id, pool=pool, damage=damage, lost=lost, **kit.source_fields(self.source)))
        if who.minion and who.status == "down":
            turn.emit(kit.Died(who=who.id, cause=kit.hit_from(self.source)))


class Heal(kit.Each):
    """Gives back hp, or another pool, up to its maximum.

    wyrdlog heal Ann 1d8+3
    """

    tag = "freeform.heal"
    rolls = True
    amount: kit.Amount
    source: kit.Source = None
    pool: Pool = HIT_POINTS

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        with kit.healing(turn, who, self.source):
            refill(turn, who, pool_named(who, self.pool), turn.amount(self.amount, self.source))


def _moved(deed: str, pool: str, at: kit.Change[Sheet]) -> tuple[str, str]:
    status = {"down": "Down.", "alive": "Up again."}[at.now.status] if at.now.status != at.was.status else ""
    return f"{deed}: {pool} {at.was.pools[pool]} -> {at.now.pools[pool]}.", status


@kit.tells(PoolHit, "warn")
def pool_hit(event: PoolHit, at: kit.Change[Sheet]) -> str:
    deed = f"{at.name} is hit{at.source(event)}"
    return kit.Sentences(*_moved(f"{deed} for {event.damage}", event.pool, at), deed=deed)


@kit.tells(PoolRefilled, "good")
def pool_refilled(event: PoolRefilled, at: kit.Change[Sheet]) -> str:
    return kit.Sentences(*_moved(f"{at.name} regains {event.amount}", event.pool, at))
