"""Passes time for everyone at once, and resolves what falls due in order.

The clock jumps from one due moment to the next, and visits only the characters whom it concerns. So a year in which
nothing happens costs no more than a minute.
"""

from collections.abc import Collection, Iterator

from wyrdlog.ledger import notation
from wyrdlog.ledger.duration import COUNTS_A_ROUND, MINUTE, ROUND, spoken
from wyrdlog.ledger.events.core import CountsPassed, PauseEnded, RestPaused, TimePassed, TimersRan
from wyrdlog.projections.character import Character
from wyrdlog.projections.handlers import is_harm
from wyrdlog.projections.roster import Roster
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import is_in_the_party
from wyrdlog.rules.common.conditions import run_out
from wyrdlog.rules.common.counts import refill_counts
from wyrdlog.rules.common.effects import countdowns
from wyrdlog.rules.dice import Call, Dice, Face, Reading, Throw, Totals
from wyrdlog.rules.fields import LARGEST_NUMBER
from wyrdlog.rules.game import mechanics_of, timing_tracks
from wyrdlog.rules.mechanics import LONG_REST, Passing, nothing
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import listed


class TimeStopped(Exception):
    """A player character is in danger, and the table should hear of it before more time passes."""

    def __init__(self, seconds: int, why: str) -> None:
        self.seconds, self.why = seconds, why


def pass_time(
    turn: Turn,
    passing: Passing,
    resting: Collection[str] | None = None,
    through: bool = False,
    pauses: bool = False,
    ends_rests: bool = True,
    by_counts: bool = False,
) -> None:
    """Let time pass for everyone, as a rest for those who are `resting`.

    At the table it raises `TimeStopped` when a player character falls into danger, unless `through`. With `pauses`,
    the next rest can continue this one. With `ends_rests`, no rest that was paused earlier can be continued after
    this time. In a round of a fight, `next` moves the timing track, and this does not.
    """
    is_watched = turn.at_table and not through
    for track in timing_tracks(turn.state):
        if is_watched:
            track.refuse_longer_wait(turn)
        if not passing.fighters:
            with turn.stretch(track):
                track.run(turn, None)
            counts = passing.seconds * COUNTS_A_ROUND // ROUND
            countdowns.pass_units(turn, countdowns.counted_in(turn, "count"), "count", counts)
    turn.emit(TimePassed(seconds=passing.seconds, resting=resting is not None, by_counts=by_counts))

    passings, rests = {}, set(resting or ())
    concerned = {*rests, *(who.id for who in turn.state.characters.having(_has_time_running))}
    for who in turn.state.characters.among(concerned):
        if who.away:
            continue
        if who.id in passing.fighters and who.feels_time:
            passings[who.id] = passing._replace(by_turns=True)
        elif who.feels_time:
            passings[who.id] = _as_a_rest(who, passing) if who.id in rests else passing
        elif who.effects:
            passings[who.id] = passing
        if who.paused_rest and ends_rests:
            turn.emit(PauseEnded(who=who.id, resumed=who.id in rests))
    for id, own in list(passings.items()):
        if turn.dice.leaves_out(turn, id, _pass_alone, own, id in rests, pauses):
            del passings[id]
    _pass(turn, passings, rests, is_watched, pauses)


def pass_counts(turn: Turn, counts: int, between_turns: bool = False) -> None:
    """Move the timing track on, stopping at each count where an effect ends."""
    turn.emit(CountsPassed(counts=counts, secret=between_turns))
    tracks, bearers = timing_tracks(turn.state), countdowns.counted_in(turn, "count")
    while counts > 0:
        step = min([counts, *countdowns.counts_left(bearers)])
        for track in tracks:
            with turn.stretch((track, counts, step)):
                track.run(turn, step)
        countdowns.pass_units(turn, bearers, "count", step)
        counts -= step


def _pass(turn: Turn, passings: dict[str, Passing], resting: set[str], is_watched: bool, pauses: bool) -> None:
    _run(turn, passings, is_watched, pauses)
    for id in sorted(passings.keys() & resting):
        _refill_after_rest(turn, turn.state.characters[id], passings[id].carried + passings[id].seconds)


def _pass_alone(turn: Turn, id: str, own: Passing, rests: bool, pauses: bool) -> None:
    """One character's share of the time, which the odds may work out apart from the rest."""
    _pass(turn, {id: own}, {id} if rests else set(), False, pauses)


def _refill_after_rest(turn: Turn, who: Character, rested: int) -> None:
    resting = mechanics_of(who).resting
    if who.counts and rested >= resting.short(who, turn.state.rules) and not (who.dead or resting.refills_counts):
        refill_counts(turn, turn.sheet(who.id), "short", "long" if rested >= LONG_REST else "short")


def _has_time_running(who: Character) -> bool:
    return bool(who.effects or ((who.timers or who.paused_rest) and who.feels_time)) and not who.away


def _is_timed(who: Character, passing: Passing) -> bool:
    return bool(who.timers) or (passing.is_rest and mechanics_of(who).resting.starts_timers)


def _as_a_rest(who: Character, passing: Passing) -> Passing:
    carried, progress = who.paused_rest or (0, ())
    return passing._replace(is_rest=mechanics_of(who).resting.gain is not nothing, carried=carried, progress=progress)


def _run(turn: Turn, passings: dict[str, Passing], is_watched: bool = False, pauses: bool = False) -> None:
    """Visit each character at each moment when something falls due. `passings` holds how far each has got.

    Effects run apart from timers and rests. Otherwise a secret effect's end would split a rest, and players see that.
    """
    timed = {id for id in passings if _is_timed(turn.state.characters[id], passings[id])}
    due = {id: _next_moment(turn.state.characters[id], own) for id, own in passings.items()}
    ran = {id: own for id, own in passings.items() if turn.state.characters[id].effects}
    effects_due = {id: countdowns.next_moment(turn.state.characters[id], own) for id, own in ran.items()}
    last = 0
    while now := min(filter(None, (*due.values(), *effects_due.values())), default=0):
        alarms = []
        visits = {id: passings[id] for id, moment in due.items() if moment == now}
        if is_watched:
            _stop_short_of_a_death(turn, visits, last, now)
        last = now if visits else last
        for id, own in visits.items():
            who = turn.sheet(id)
            if id in timed:  # even once the last timer has gone, this says when the rest brought what follows
                turn.emit(TimersRan(who=id, seconds=now - own.now))
            passings[id], dangers = _visit(turn, who, own, now, pauses)
            due[id] = _next_moment(who, passings[id])
            if not who.npc and now < own.seconds:
                alarms += [f"{who.name} is {danger}" for danger in dangers]
        for id in [id for id, moment in effects_due.items() if moment == now]:
            countdowns.run_to(turn, turn.sheet(id), ran[id], now)
            ran[id] = ran[id]._replace(now=now)
            effects_due[id] = countdowns.next_moment(turn.sheet(id), ran[id])
        turn.settle()
        if alarms and is_watched:
            raise TimeStopped(now, listed(sorted(alarms)))
        progress = (
            *((id, passings[id]) for id in due if due[id]),
            *((id, ran[id].now) for id in ran if effects_due[id]),
        )
        turn.checkpoint(progress)


def _next_moment(who: Character, passing: Passing) -> int:
    """When this character must next be visited, or 0 for never."""
    if not who.feels_time or passing.now == passing.seconds:
        return 0
    waits = list(who.timers.values())
    if _round_timers(who, passing):
        waits.append(ROUND - passing.now % ROUND)
    if passing.is_rest and not who.dead:
        waits.append(mechanics_of(who).resting.next_gain(who, passing) or passing.seconds)
    return min(passing.now + min(waits), passing.seconds) if waits else 0


def _round_timers(who: Character, passing: Passing) -> list[str]:
    return [timer for timer in who.round_timers() if timer in who.timers] if passing.combat else []


def _visit(turn: Turn, who: Character, passing: Passing, now: int, pauses: bool = False) -> tuple[Passing, set[str]]:
    """Resolve what is due for one character. Return their `Passing` as it now stands, and any new dangers."""
    game, seconds, passing = mechanics_of(who), now - passing.now, passing._replace(now=now)
    if who.dead:
        passing = passing._replace(is_rest=False)
    if passing.is_rest:  # a rest that is complete at this moment comes before what falls due at it
        passing = passing._replace(progress=tuple(game.resting.gain(turn, who, passing, seconds) or ()))
    dangers, first_event = who.dangers(), len(turn.events)
    each_round = [] if now % ROUND else _round_timers(who, passing)
    game.on_timers(turn, who, [timer for timer, left in who.timers.items() if left <= 0] + each_round, passing)
    run_out(turn, who)
    if pauses and passing.is_rest and now == passing.seconds and not any(map(is_harm, turn.events[first_event:])):
        turn.emit(RestPaused(who=who.id, seconds=passing.rested, progress=passing.progress))
    return passing, who.dangers() - dangers


# Time never kills a player character unless the table says that it may.


def refuse_if_deadly(turn: Turn, passing: Passing) -> None:
    """Refuse if this time could kill a player character. It is for an action that cannot be stopped halfway."""
    if not turn.at_table:
        return
    for track in timing_tracks(turn.state):
        track.refuse_longer_wait(turn)
    names = []
    for trial, who in _worst_cases(turn, [who.id for who in turn.state.characters.having(is_in_the_party)]):
        _run(trial, {who.id: passing})
        if who.dead:
            names.append(who.name)
    if names:
        raise _too_deadly(names, passing.seconds)


def _stop_short_of_a_death(turn: Turn, visits: dict[str, Passing], last: int, now: int) -> None:
    """Stop the clock just before `now`, if what falls due then could kill a player character."""
    names = []
    for trial, who in _worst_cases(turn, visits):
        trial.emit(TimersRan(who=who.id, seconds=now - visits[who.id].now))
        _visit(trial, who, visits[who.id], now)
        if who.dead:
            names.append(who.name)
    if names:
        stop = max(last, now - (ROUND if next(iter(visits.values())).combat else MINUTE))
        if not stop:
            raise _too_deadly(names, now)
        raise TimeStopped(stop, f"{listed(names)} could die in {spoken(now - stop)}, which passes only with --through")


def _worst_cases(turn: Turn, ids: Collection[str]) -> Iterator[tuple[Turn, Character]]:
    """For each player character with a timer, a throwaway turn of their own in which every die goes against them."""
    for id in ids:
        who = turn.state.characters[id]
        if who.timers and not (who.npc or who.dead):
            alone = State(rules=turn.state.rules, characters=Roster([who.copy()]))
            trial = Turn(alone, WorstDice(), turn.place)
            yield trial, trial.sheet(id)


def _too_deadly(names: list[str], seconds: int) -> Refusal:
    return Refusal(
        f"{listed(names)} could die of what falls due within {spoken(seconds)}.",
        "Help them first, with `$next` or `cure`, or add --through to let it come.",
        next="heal",
    )


class WorstDice(Dice):
    """Dice that fall as badly as they can. A lone die is a save and rolls lowest; a total is damage, and highest."""

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        return Face(notation.faces_of(call.sides)[0])

    def total(self, text: str, draw: notation.Draw) -> int:
        return min(LARGEST_NUMBER, max(notation.extremes(notation.parse(text))))

    def settle(self, throw: Throw) -> tuple[int, Totals]:
        lowest, *amounts = (notation.extremes(notation.parse(text))[0] for text in (throw.dice, *throw.amounts))
        return lowest, tuple(amounts)
