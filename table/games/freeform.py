"""How a freeform character looks."""

from ledger.events import freeform
from projections.character import HouseRules
from projections.freeform import Sheet
from table.games import Row
from table.views.narration import Moment, tells


def rows(who: Sheet, rules: HouseRules) -> list[Row]:
    return [Row(gauge.label, "", gauge=gauge) for gauge in who.gauges(rules)]


def notes(who: Sheet, rules: HouseRules) -> list[str]:
    return [f"{label} {left}/{full}" for label, left, full in who.gauges(rules)[1:]]


def due(who: Sheet) -> list[str]:
    return []


def _moved(pool: str, at: Moment) -> str:
    status = {"down": " Down.", "alive": " Up again."}[at.now.status] * (at.now.status != at.was.status)
    return f"{pool} {at.was.pools[pool]} -> {at.now.pools[pool]}.{status}"


@tells(freeform.PoolHit, "warn")
def _(event: freeform.PoolHit, at: Moment) -> str:
    return f"{at.name} is hit{at.source(event)} for {event.damage}: {_moved(event.pool, at)}"


@tells(freeform.PoolRefilled, "good")
def _(event: freeform.PoolRefilled, at: Moment) -> str:
    return f"{at.name} regains {event.amount}: {_moved(event.pool, at)}"
