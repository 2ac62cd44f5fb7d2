"""What the events of a fight do to the state.

A correction may have struck the start of a fight and left its turns, which then do nothing.
"""

from wyrdlog.ledger.events import core
from wyrdlog.projections.fight import Fight
from wyrdlog.projections.handlers import on_table
from wyrdlog.projections.state import State


@on_table(core.FightBegan)
def fight_began(state: State, event: core.FightBegan) -> None:
    totals = dict(zip(event.order, event.initiative, strict=False))
    state.fight = Fight(event.order, totals=totals, count_now=0 if event.on_a_track else None)


@on_table(core.RoundBegan)
def round_began(state: State, event: core.RoundBegan) -> None:
    state.fight = state.fight and state.fight._replace(round=event.round)


@on_table(core.TurnBegan)
def turn_began(state: State, event: core.TurnBegan) -> None:
    if fight := state.fight:
        next_up = fight.order.index(event.who) + 1 if event.who in fight.order else 0
        count = None if fight.count_now is None else max(fight.count_now, event.count or 0)
        state.fight = fight._replace(turn=event.who, next_up=next_up, count_now=count, speed=None)


@on_table(core.Placed)
def placed(state: State, event: core.Placed) -> None:
    state.fight = state.fight and state.fight.placed(event.who, event.total, event.before, event.after)


@on_table(core.SpeedUsed)
def speed_used(state: State, event: core.SpeedUsed) -> None:
    if state.fight and state.fight.turn == event.who:
        state.fight = state.fight._replace(speed=event.speed)


@on_table(core.CountsPassed)
def counts_passed(state: State, event: core.CountsPassed) -> None:
    if state.fight and state.fight.count_now is not None:
        state.fight = state.fight._replace(count_now=state.fight.count_now + event.counts)


@on_table(core.FightEnded)
def fight_ended(state: State, event: core.FightEnded) -> None:
    state.fight = None
