"""Pools run between 0 and their maximum. At 0 hp a character is down; only `kill` kills."""

import re
from collections.abc import Mapping
from typing import Annotated

from wyrdlog.games.freeform.events import PoolHit, PoolRefilled
from wyrdlog.games.freeform.sheet import HIT_POINTS, Sheet
from wyrdlog.ledger.events.core import Died
from wyrdlog.projections.character import Character
from wyrdlog.projections.house_rules import HouseRules
from wyrdlog.projections.names import NoSuchName, pick_text
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable, hit_from, source_fields
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import LARGEST_NUMBER, Amount, Option, Source
from wyrdlog.rules.mechanics import LONG_REST, Passing
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import quoted

Pool = Annotated[str, Option("The pool that it moves.", "POOL")]


def can_be_a_pool(who: Sheet, field: str) -> bool:
    pool = field.removeprefix("max_")
    if not re.fullmatch(r"(?!max_)[^\W\d]\w{0,29}", pool):
        raise Refusal(f"'{pool}' cannot name a pool.", "Use one word of up to 30 letters, such as spell_slots.")
    if pool in {*Character.facts(who, {}), "error"}:
        raise Refusal(f"'{pool}' already means something on a sheet.", "Give the pool another name.")
    return True


def enrol(turn: Turn, blank: Sheet, given: dict[str, int]) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for field, value in given.items():
        if field not in blank.numbers():
            pool = field.removeprefix("max_")
            numbers |= {f"max_{pool}": value, pool: value}
    return numbers | given


def adjusted(turn: Turn, who: Sheet, given: Mapping[str, int]) -> None:
    counted = (thing for thing in given if thing in who.counts and who.counts[thing].left)
    if turn.is_typed and (thing := next(counted, "")):
        raise Refusal(
            f"{who.name}'s {thing} is a count, and no pool of the sheet.",
            "Change it with `$next`, or with `spend`.",
            next=f"gain {quoted(who.name)} {quoted(thing)} N",
        )
    if pool := min(who.pools.keys() ^ who.maxima.keys(), default=""):
        raise Refusal(f"{who.name} has no pool called '{pool}'.", f"To add it, give both numbers: {pool}=5/5.")


def bounds(who: Sheet, rules: HouseRules) -> dict[str, tuple[int, int]]:
    maxima = {f"max_{pool}": (1, LARGEST_NUMBER) for pool in who.maxima}
    return maxima | {pool: (0, most) for pool, most in who.maxima.items()}


def pool_named(who: Sheet, typed: str) -> str:
    hint = f"Add it with `wyrdlog adjust {quoted(who.name)} {quoted(typed)}=10/10`."
    try:
        return pick_text(typed.replace("-", "_"), who.pools, "pool", hint)
    except NoSuchName as missing:
        raise NotApplicable(f"{who.name} has no pool called '{typed}'.", missing.hint) from None


def refill(turn: Turn, who: Sheet, pool: str, points: int) -> None:
    turn.emit(PoolRefilled(who=who.id, pool=pool, amount=min(points, who.maxima[pool] - who.pools[pool])))


def next_rest(who: Sheet, passing: Passing) -> int | None:
    rested = passing.carried + passing.now
    return LONG_REST - rested if rested < LONG_REST else None


def rest(turn: Turn, who: Sheet, passing: Passing, seconds: int) -> None:
    """Only hp: another pool may count experience, or stress."""
    most = who.maxima.get(HIT_POINTS)
    if passing.carried + passing.now == LONG_REST and most and who.pools[HIT_POINTS] < most:
        refill(turn, who, HIT_POINTS, most)


class Hit(Each):
    """Takes from hp, or another pool, down to 0.

    wyrdlog hit Ann 2d6 --from ogre
    wyrdlog hit Ann 1 --pool luck
    """

    tag = "freeform.hit"
    rolls = True
    amount: Amount
    source: Source = None
    pool: Pool = HIT_POINTS

    def each(self, turn: Turn, who: Sheet) -> None:
        pool = pool_named(who, self.pool)
        damage = turn.amount(self.amount, self.source)
        lost = min(damage, who.pools[pool])
        turn.emit(PoolHit(who=who.id, pool=pool, damage=damage, lost=lost, **source_fields(self.source)))
        if who.minion and who.status == "down":
            turn.emit(Died(who=who.id, cause=hit_from(self.source)))


class Heal(Each):
    """Gives back hp, or another pool, up to its maximum.

    wyrdlog heal Ann 1d8+3
    """

    tag = "freeform.heal"
    rolls = True
    amount: Amount
    pool: Pool = HIT_POINTS

    def each(self, turn: Turn, who: Sheet) -> None:
        refill(turn, who, pool_named(who, self.pool), turn.amount(self.amount))
