"""A sentence for each freeform event."""

from wyrdlog.gamekit import Change, Sentences, tells
from wyrdlog.games.freeform import events
from wyrdlog.games.freeform.sheet import Sheet


def _moved(deed: str, pool: str, at: Change[Sheet]) -> tuple[str, str]:
    status = {"down": "Down.", "alive": "Up again."}[at.now.status] if at.now.status != at.was.status else ""
    return f"{deed}: {pool} {at.was.pools[pool]} -> {at.now.pools[pool]}.", status


@tells(events.PoolHit, "warn")
def pool_hit(event: events.PoolHit, at: Change[Sheet]) -> str:
    deed = f"{at.name} is hit{at.source(event)} for {event.damage}"
    return Sentences(*_moved(deed, event.pool, at), deed=deed)


@tells(events.PoolRefilled, "good")
def pool_refilled(event: events.PoolRefilled, at: Change[Sheet]) -> str:
    return Sentences(*_moved(f"{at.name} regains {event.amount}", event.pool, at))
