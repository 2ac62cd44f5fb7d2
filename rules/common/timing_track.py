"""The timing track: counts that take no time on the clock, for a game that races aid against death."""

from wyrdlog.projections.character import Character
from wyrdlog.refusal import Refusal
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import listed


def pass_counts(turn: Turn, counts: int | None) -> None:
    """Run the timing track for so many counts, or with None until nothing is left on it."""
    waiting = turn.state.characters.having(_is_on_the_track)
    while counts != 0:
        steps = {who.id: step for who in waiting if (step := _next_count(who))}
        if not steps:
            return
        step = min(*steps.values(), counts or max(steps.values()))
        waiting = [turn.sheet(id) for id in steps]
        for who in waiting:
            mechanics_of(who).counts_pass(turn, who, step)
        counts = counts and counts - step
        turn.checkpoint(("counts", counts))


def _is_on_the_track(who: Character) -> bool:
    return bool(_next_count(who))


def _next_count(who: Character) -> int | None:
    next_count = mechanics_of(who).next_count
    return next_count(who) if next_count and not (who.dead or who.away) else None


def refuse_if_held(turn: Turn) -> None:
    if held := turn.state.characters.having(_holds_the_clock):
        names, are = listed(who.name for who in held), "is" if len(held) == 1 else "are"
        raise Refusal(
            f"{names} {are} {held[0].status}, so only counts may pass.",
            "Use `$next`, or add --through to play the death saves out.",
            next="wait 3 counts",
        )


def _holds_the_clock(who: Character) -> bool:
    return bool(mechanics_of(who).holds_the_clock(who)) and not who.away
