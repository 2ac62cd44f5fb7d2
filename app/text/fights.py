"""A fight in words: its events, its order, and what is about to fall due."""

from collections.abc import Iterator

from wyrdlog.ledger.duration import ROUND
from wyrdlog.ledger.events import core
from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State
from wyrdlog.rules.common.effects.text import lasts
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
    is_on_a_track = at.after.fight and at.after.fight.count_now is not None
    return "" if is_on_a_track else f"{round_name(at.after, event.round).capitalize()}."


@tells(core.TurnBegan, "title")
def turn_began(event: core.TurnBegan, at: Change[Character]) -> str:
    return f"{at.name}'s turn." if event.count is None else f"Count {event.count:,}: {at.name}'s turn."


@tells(core.Placed)
def placed(event: core.Placed, at: Change[Character]) -> str:
    if not (fight := at.after.fight) or not at.now or not fight.gives_a_turn_to(at.now):
        return ""
    if fight.count_now is not None:
        return f"{at.name} next acts at count {max(fight.totals.get(event.who, 0), fight.count_now):,}."
    total, index = "" if event.total is None else f" ({event.total})", fight.order.index(event.who)
    ahead = [id for id in fight.order[:index] if id in at.after.characters]
    return f"{at.name}{total} goes {f'after {at.name_of(ahead[-1])}' if ahead else 'first'}."


@tells(core.FightEnded, "title")
def fight_ended(event: core.FightEnded, at: Change[Character]) -> str:
    fight = at.before.fight
    if fight and fight.count_now is not None:
        return f"The fight ends, at count {fight.count_now:,}." if fight.count_now else "The fight ends."
    return f"The fight ends, in {round_name(at.before, fight.round)}." if fight else "The fight ends."


def round_name(state: State, number: int) -> str:
    return f"{game_named(state.game).text.round} {number}"


def moment(state: State) -> str:
    """Where the fight stands, such as `round 2, Mira's turn`, or "" outside a fight."""
    if not state.fight:
        return ""
    who = state.acting
    count = state.fight.count_now
    return (round_name(state, state.fight.round) if count is None else f"count {count:,}") + (
        f", {who.name}'s turn" if who else ""
    )


def to_come(state: State) -> str:
    """The names of those who can still take a turn, starting with the next to act."""
    if not state.fight:
        return ""
    order, turn = state.fight.order, state.fight.turn
    start = state.fight.next_up if state.fight.count_now is None else 0
    waiting = [state.characters.get(id) for id in (*order[start:], *order[:start]) if id != turn]
    return _some([who.name for who in waiting if who and state.fight.gives_a_turn_to(who)])


def ending_soon(who: Character) -> Iterator[str]:
    """Each condition that will be over within a round."""
    for name, cases in who.conditions.items():
        terms = [who.effects.get(case.end_timer) for case in cases]
        if cases and all(who.timers.get(case.end_timer, ROUND + 1) <= ROUND for case in cases):
            yield f"{name} ends after this round"
        elif terms and all(one and one.seconds_left <= ROUND for one in terms):
            yield f"{name} {lasts(who, cases[-1].end_timer)}"


def _some(names: list[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return ", ".join(names[:NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
