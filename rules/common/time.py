"""Time passes: once, for everyone, resolving all that falls due in order.

The work is in proportion to what falls due. The clock jumps from one such moment to the next,
and visits only the characters whom it concerns.
"""

from collections.abc import Collection
from typing import Annotated, Self

from ledger.duration import ROUND, Duration
from ledger.events.core import CountsPassed, TimePassed, TimersRan
from ledger.refusal import Refusal
from ledger.wording import listed
from projections.character import Character
from rules.command import Command, members
from rules.fields import PARTY, Kind, Option, Through, Word
from rules.game import Passing, game_of
from rules.turn import Turn

SaveBonus = Annotated[int, Option("Added to each Forest save that falls due.", "N")]
RESTS = {"short": Duration(4, "hour"), "full": Duration(8, "hour"), "long": Duration(8, "hour")}


class TimeStopped(Exception):
    """A player character fell into danger, and the table should hear of it before more time passes."""

    def __init__(self, seconds: int, why: str) -> None:
        self.seconds, self.why = seconds, why


class Timed(Command):
    reads_everyone = True
    duration: Duration

    def cut_to(self, seconds: int) -> Self:
        return self.model_copy(update={"duration": self.duration.cut_to(seconds)})


class Wait(Timed):
    """Units: round (combat), minute, tick, hour, watch, day, week, and Aetherfall's count. Nothing is restored.

    wyrdlog wait 3 hours
    wyrdlog wait 2 rounds
    """

    tag = "wait"
    rolls = True
    duration: Annotated[Duration, Word("DURATION", Kind.DURATION)]
    through: Through = False
    bonus: SaveBonus = 0

    def decide(self, turn: Turn) -> None:
        if self.duration.unit != "count":
            passing = Passing(self.duration.seconds, self.duration.unit == "round", self.bonus)
            pass_time(turn, passing, through=self.through)
        elif any(game_of(who).next_count for who in turn.state.characters.values()):
            turn.emit(CountsPassed(counts=self.duration.number))
            pass_counts(turn, self.duration.number)
        else:
            raise Refusal("No one here plays a game with a timing track.", "Wait in rounds, minutes or hours.")


class Rest(Timed):
    """Short is 4 hours and full is 8. Time passes for all; those named rest, or else the party.

    wyrdlog rest short
    wyrdlog rest 3 days Mira Bo
    """

    tag = "rest"
    rolls = True
    duration: Annotated[Duration, Word("short|full|DURATION", Kind.DURATION, RESTS)]
    who: Annotated[tuple[str, ...], Word("NAME...", Kind.NAMES)] = (PARTY,)
    through: Through = False
    bonus: SaveBonus = 0
    care: Annotated[bool, Option("Aetherfall: someone tends their wounds.")] = False

    def decide(self, turn: Turn) -> None:
        if self.duration.unit == "count":
            raise Refusal("A count is too short to rest in.", "Use `wyrdlog wait`, or rest for hours.")
        passing = Passing(self.duration.seconds, bonus=self.bonus, care=self.care)
        pass_time(turn, passing, set(members(turn.state, self.who)), self.through)


def pass_time(
    turn: Turn,
    passing: Passing,
    resting: Collection[str] | None = None,
    through: bool = False,
    stops: bool = True,
) -> None:
    is_watched = turn.at_table and not through
    if is_watched and (dying := [who.name for who in turn.living() if who.status == "dying"]):
        raise Refusal(
            f"{listed(dying)} {'is' if len(dying) == 1 else 'are'} dying, so only counts may pass.",
            "Use `wyrdlog wait 3 counts`, or add --through to play the death saves out.",
        )
    pass_counts(turn, None)
    turn.emit(TimePassed(seconds=passing.seconds, resting=resting is not None))

    stretches = {
        who.id: passing._replace(rester=who.copy()) if who.id in (resting or ()) else passing
        for who in turn.living()
        if who.timers or who.id in (resting or ())
    }
    timed = {id for id in stretches if turn.state.characters[id].timers}
    visited = dict.fromkeys(stretches, 0)
    due = {id: _next_moment(turn.state.characters[id], stretch, 0) for id, stretch in stretches.items()}
    while due := {id: moment for id, moment in due.items() if moment}:
        now, alarms = min(due.values()), []
        for id in [id for id, moment in due.items() if moment == now]:
            who = turn.sheet(id)
            if id in timed:  # even once the last timer has gone, this says when the rest brought what follows
                turn.emit(TimersRan(who=id, seconds=now - visited[id]))
            perils = _visit(turn, who, stretches[id], visited[id], now)
            visited[id], due[id] = now, _next_moment(who, stretches[id], now)
            if perils and not who.npc:
                alarms += [f"{who.name} is {peril}" for peril in (["dead"] if who.dead else perils)]
        if alarms and is_watched and stops and now < passing.seconds:
            raise TimeStopped(now, listed(sorted(alarms)))
        turn.checkpoint(tuple((id, visited[id]) for id in due if due[id]))


def _next_moment(who: Character, passing: Passing, now: int) -> int:
    """When this character must next be visited, or 0 for never."""
    if who.dead or now == passing.seconds:
        return 0
    game = game_of(who)
    moments = [
        now + (ROUND if passing.combat and timer in game.by_the_round else left) for timer, left in who.timers.items()
    ]
    if passing.rester and (moment := game.next_rest(who, passing, now)):
        moments.append(moment)
    return min(*moments, passing.seconds) if moments else 0


def _visit(turn: Turn, who: Character, passing: Passing, since: int, now: int) -> set[str]:
    """Gives the perils that they have newly fallen into."""
    game = game_of(who)
    if passing.rester:  # a rest that is complete at this moment comes before what falls due at it
        game.rest(turn, who, passing, since, now)
    perils = game.perils(who) or set()
    by_the_round = game.by_the_round if passing.combat else ()
    game.falls_due(
        turn,
        who,
        [timer for timer, left in who.timers.items() if left <= 0 or timer in by_the_round],
        passing,
    )
    return (game.perils(who) or set()) - perils


def pass_counts(turn: Turn, counts: int | None) -> None:
    """Run the timing track for so many counts, or with None until nothing is left on it."""
    waiting = list(turn.living())
    while counts != 0:
        steps = {who.id: step for who in waiting if (step := _next_count(who))}
        if not steps:
            return
        step = min(*steps.values(), counts or max(steps.values()))
        waiting = [turn.sheet(id) for id in steps]
        for who in waiting:
            game_of(who).counts_pass(turn, who, step)
        counts = counts and counts - step
        turn.checkpoint(("counts", counts))


def _next_count(who: Character) -> int | None:
    next_count = game_of(who).next_count
    return next_count(who) if next_count and not who.dead else None
