"""A fight in words: its events, its order, and what is about to fall due."""

from collections.abc import Iterator

from wyrdlog.ledger.duration import ROUND
from wyrdlog.ledger.events import core
from wyrdlog.projections.character import Character, can_take_a_turn
from wyrdlog.projections.state import State
from wyrdlog.rules.game import game_named
from wyrdlog.rules.game_text import Change, tells

NAMES_SHOWN = 30


@tells(core.FightBegan, "title")
def fight_began(event: core.FightBegan, at: Change[Character]) -> str:
    totals = dict(zip(event.order, event.initiative, strict=False))
    here = [id for id in event.order if id in at.before.characters]
    names = [f"{at.name_of(id)} ({totals[id]})" if id in totals else at.name_of(id) for id in here]
    return f"A fight begins: {_some(names)}." if names else "A fight begins."


@tells(core.RoundBegan, "title")
def round_began(event: core.RoundBegan, at: Change[Character]) -> str:
    return f"{round_name(at.after, event.round).capitalize()}."


@tells(core.TurnBegan, "title")
def turn_began(event: core.TurnBegan, at: Change[Character]) -> str:
    return f"{at.name}'s turn."


@tells(core.FightEnded, "title")
def fight_ended(event: core.FightEnded, at: Change[Character]) -> str:
    fight = at.before.fight
    return f"The fight ends, in {round_name(at.before, fight.round)}." if fight else "The fight ends."


def round_name(state: State, number: int) -> str:
    return f"{game_named(state.game).text.round} {number}"


def moment(state: State) -> str:
    """Where the fight stands, such as `round 2, Mira's turn`, or "" outside a fight."""
    if not state.fight:
        return ""
    who = state.acting
    return round_name(state, state.fight.round) + (f", {who.name}'s turn" if who else "")


def to_come(state: State) -> str:
    """The names of those who can still take a turn, starting with the next to act."""
    if not state.fight:
        return ""
    order, turn, start = state.fight.order, state.fight.turn, state.fight.next_up
    waiting = [state.characters.get(id) for id in (*order[start:], *order[:start]) if id != turn]
    return _some([who.name for who in waiting if who and can_take_a_turn(who)])


def ending_this_round(who: Character) -> Iterator[str]:
    for name, cases in who.conditions.items():
        if cases and all(who.timers.get(case.end_timer, ROUND + 1) <= ROUND for case in cases):
            yield f"{name} ends after this round"


def _some(names: list[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return ", ".join(names[:NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
