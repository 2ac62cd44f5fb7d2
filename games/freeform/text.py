"""How a freeform character looks."""

from wyrdlog.games.freeform import events
from wyrdlog.games.freeform.sheet import Sheet
from wyrdlog.rules.game_text import Change, Text, tells


def _moved(pool: str, at: Change[Sheet]) -> str:
    status = {"down": " Down.", "alive": " Up again."}[at.now.status] if at.now.status != at.was.status else ""
    return f"{pool} {at.was.pools[pool]} -> {at.now.pools[pool]}.{status}"


@tells(events.PoolHit, "warn")
def pool_hit(event: events.PoolHit, at: Change[Sheet]) -> str:
    return f"{at.name} is hit{at.source(event)} for {event.damage}: {_moved(event.pool, at)}"


@tells(events.PoolRefilled, "good")
def pool_refilled(event: events.PoolRefilled, at: Change[Sheet]) -> str:
    return f"{at.name} regains {event.amount}: {_moved(event.pool, at)}"


TEXT = Text[Sheet]()
