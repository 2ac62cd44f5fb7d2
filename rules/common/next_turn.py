"""`next`. Every turn that it ends, passes over or begins is stored as it is typed, so no correction shifts them."""

from typing import Annotated, NamedTuple, Self

from wyrdlog.ledger.duration import COUNTS_A_ROUND, ROUND
from wyrdlog.ledger.events.core import Placed, RoundBegan
from wyrdlog.projections.fight import Fight
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import PlayInstead, TypedAt
from wyrdlog.rules.common.clock import pass_counts, pass_time
from wyrdlog.rules.common.fights import TurnOrder, fight_in
from wyrdlog.rules.common.turns import Turns
from wyrdlog.rules.fields import Id, Option, Speed
from wyrdlog.rules.game import timing_tracks
from wyrdlog.rules.mechanics import Passing
from wyrdlog.rules.turn import Turn

USUAL_SPEED = 5


class Move(NamedTuple):
    """A fighter is put on to a later count of the timing track."""

    who: Id
    to_count: int


class Next(TurnOrder):
    """The beaten and those away are passed over. After the last in the order, a round passes for everyone, whatever
    it brings. On a timing track, whoever has acted is put on by their speed, and the counts between pass.

    wyrdlog next
    wyrdlog next --speed 8
    """

    tag = "next"

    speed: Annotated[Speed | None, Option("On a timing track: the counts that their action takes.", "N")] = None
    ends: Id = ""
    """Whose turn is over."""
    passed: tuple[Id, ...] = ()
    """Whose turns are skipped before any new round."""
    moves: tuple[Move, ...] = ()
    counts: int | None = None
    """The counts of the timing track that pass."""
    round: int | None = None
    """The number of the round that begins, if one does."""
    rounds: int | None = None
    """On a timing track, how many rounds its counts add up to."""
    fighters: tuple[Id, ...] = ()
    passed_later: tuple[Id, ...] = ()
    """Whose turns are skipped in the new round."""
    to: Id = ""
    at_count: int | None = None
    withdrawn: tuple[Id, ...] = ()
    """The fighters who have given up. Nothing happens as their turns go by."""
    fallen: tuple[Id, ...] = ()
    """The fighters who would have had the turn, but who died as the time before it passed."""

    def spelled_out(self, at: TypedAt) -> Self:
        fight = fight_in(at.state)
        able = {id for id in fight.order if fight.gives_a_turn_to(at.state.characters.get(id))} - {*self.fallen}
        if not able:
            if self.fallen:  # the time must pass all the same, for they died of it
                return self
            raise Refusal("No one is left to take a turn.", "End the fight with `$next`.", next="fight end")
        blank = type(self)(
            meaning=self.meaning, speed=self.speed, ends=fight.turn, withdrawn=fight.withdrawn, fallen=self.fallen
        )
        if fight.count_now is not None:
            return blank.along_the_track(fight, fight.count_now, able)
        if self.speed:
            raise Refusal("--speed is for a fight on a timing track, and this one goes by rounds.", "Leave it out.")
        return blank.round_the_order(fight, able, at.state)

    def round_the_order(self, fight: Fight, able: set[str], state: State) -> Self:
        later = fight.order[fight.next_up :]
        if to := next((id for id in later if id in able), ""):
            return self.but(to=to, passed=later[: later.index(to)])
        to = next(id for id in fight.order if id in able)
        return self.but(
            passed=later,
            counts=COUNTS_A_ROUND if timing_tracks(state) else None,
            round=fight.round + 1,
            fighters=fight.order,
            passed_later=fight.order[: fight.order.index(to)],
            to=to,
        )

    def along_the_track(self, fight: Fight, now: int, able: set[str]) -> Self:
        """Whoever is passed over is put on by the usual speed, so that their turn goes on coming round."""
        moves = []
        was_placed_later = fight.totals.get(fight.turn, now) > now
        if fight.turn and (self.speed or not was_placed_later):
            moves.append(Move(fight.turn, now + (self.speed or fight.speed or USUAL_SPEED)))
            fight = fight.placed(*moves[-1])
        to = next(id for id in fight.order if id in able)
        passed = fight.order[: fight.order.index(to)]
        moves += [Move(id, max(fight.totals[id] + USUAL_SPEED, fight.totals[to])) for id in passed]
        count = max(now, fight.totals[to])
        rounds = count // COUNTS_A_ROUND - now // COUNTS_A_ROUND
        time = {"round": fight.round + rounds, "rounds": rounds, "fighters": fight.order} if rounds else {}
        return self.but(to=to, at_count=count, counts=count - now, passed=passed, moves=tuple(moves), **time)

    def brought_up_to_date(self, state: State) -> Self:
        """An effect that is inserted into an old fight must see its turns end."""
        return self if self.ends or self.meaning or not state.fight else self.but(ends=state.fight.turn)

    def decide(self, turn: Turn) -> None:
        turns = Turns(turn, self.withdrawn)
        turns.end(self.ends)
        turns.pass_over(self.passed)
        for id, count in self.moves:
            turn.emit(Placed(who=id, total=count))
        if self.counts:
            pass_counts(turn, self.counts, between_turns=True)
        if self.round:
            turn.emit(RoundBegan(round=self.round))
            passing = Passing(ROUND * (self.rounds or 1), combat=True, fighters=self.fighters)
            pass_time(turn, passing, through=True, ends_rests=not self.meaning, by_counts=bool(self.rounds))
        turns.pass_over(self.passed_later)
        if turn.at_table and self.to not in self.fallen and not turn.state.characters[self.to].can_take_a_turn:
            raise PlayInstead(self.but(fallen=(*self.fallen, self.to)))
        turns.give(self.to, self.at_count)
