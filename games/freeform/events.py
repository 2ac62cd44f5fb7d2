"""Events of a freeform character, whose sheet is named pools."""

from wyrdlog.gamekit import Event, Harmed


class PoolHit(Harmed):
    tag = "freeform.pool-hit"
    pool: str
    lost: int


class PoolRefilled(Event):
    tag = "freeform.pool-refilled"
    pool: str
    amount: int
