"""A freeform sheet: named pools, each between 0 and its maximum."""

import re
from dataclasses import dataclass, field
from typing import Any

from wyrdlog.gamekit import Character, Gauge, HouseRules, Refusal, on_sheet
from wyrdlog.games.freeform import events

HIT_POINTS = "hp"


@dataclass(kw_only=True)
class Sheet(Character):
    pools: dict[str, int] = field(default_factory=dict)
    maxima: dict[str, int] = field(default_factory=dict)

    @property
    def living_status(self) -> str:
        return "down" if self.pools.get(HIT_POINTS) == 0 else "alive"

    def numbers(self) -> dict[str, int]:
        return {f"max_{pool}": most for pool, most in self.maxima.items()} | self.pools | super().numbers()

    def write(self, name: str, value: int) -> None:
        if name in super().numbers():
            super().write(name, value)
        else:
            (self.maxima if name.startswith("max_") else self.pools)[name.removeprefix("max_")] = value

    def accepts_new_number(self, name: str) -> bool:
        pool = name.removeprefix("max_")
        if not re.fullmatch(r"(?!max_)[^\W\d]\w{0,29}", pool):
            raise Refusal(f"'{pool}' cannot name a pool.", "Use one word of up to 30 letters, such as spell_slots.")
        if pool in {*Character.facts(self, {}), "error"}:
            raise Refusal(f"'{pool}' already means something on a sheet.", "Give the pool another name.")
        return True

    def gauges(self, rules: HouseRules) -> list[Gauge]:
        """A gauge for each pool, hp first. A new pool has none until the second of its two numbers is set."""
        pools = sorted(filter(self.maxima.get, self.pools), key=lambda pool: pool != HIT_POINTS)
        return [Gauge(pool, self.pools[pool], self.maxima[pool]) for pool in pools]

    def facts(self, rules: HouseRules) -> dict[str, Any]:
        return super().facts(rules) | self.numbers()


@on_sheet(events.PoolHit)
def pool_hit(who: Sheet, event: events.PoolHit) -> None:
    who.pools[event.pool] -= event.lost
    who.hit_this_scene = True


@on_sheet(events.PoolRefilled)
def pool_refilled(who: Sheet, event: events.PoolRefilled) -> None:
    who.pools[event.pool] += event.amount
