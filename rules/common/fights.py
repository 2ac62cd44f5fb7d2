"""Turn order. Whose turn comes next is stored in the command as it is typed, so no correction shifts it."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

from wyrdlog.ledger.duration import ROUND
from wyrdlog.ledger.events.core import FightBegan, FightEnded, Retired, RoundBegan, TurnBegan
from wyrdlog.projections.character import can_take_a_turn
from wyrdlog.projections.queries.characters import place_of
from wyrdlog.projections.state import Fight as Order
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.command import Command, PlayInstead, TypedAt, members
from wyrdlog.rules.common.clock import pass_time
from wyrdlog.rules.fields import PARTY, Id, Kind, Option, Word
from wyrdlog.rules.game import mechanics_of, run_trigger
from wyrdlog.rules.mechanics import Passing
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import listed

INITIATIVE = "initiative"


class Side(NamedTuple):
    """Fighters who share one roll for initiative, or who make none."""

    ids: tuple[Id, ...]
    notation: str = ""


def _fight_in(state: State) -> Order:
    if not state.fight:
        raise Refusal("No fight is on.", "Begin one with `$next`.", next="fight start")
    return state.fight


class TurnOrder(Command):
    """The base of `fight` and `next`. Neither can be secret, and each replies with whose turn it is."""

    rolls = True

    @classmethod
    def offers(cls, field: str) -> bool:
        return field != "secret"

    def reply_keys(self, after: State) -> dict[str, Any]:
        return after.turn_facts()


class Fight(TurnOrder):
    """Turns go in the order given. With no names, all who are present fight: by their game's initiative,
    or else as they were added. Anyone added later joins at the end. Ending it retires the dead minions.

    wyrdlog fight start
    wyrdlog fight start Wolf1,Mira,Wolf2
    wyrdlog fight end
    """

    tag = "fight"
    action: Annotated[Literal["start", "end"], Word("start|end")]
    who: Annotated[tuple[str, ...], Word("NAME...", Kind.NAMES)] = ()
    surprised: Annotated[tuple[str, ...], Option("Those taken unawares, for initiative.", "NAME", Kind.NAMES)] = ()
    sides: tuple[Side, ...] = ()

    def spelled_out(self, at: TypedAt) -> Self:
        if self.action == "end":
            if self.who or self.surprised:
                raise BadUsage("A fight ends for everyone.", "Write: $next", next="fight end")
            _fight_in(at.state)
            return self
        if at.state.fight:
            raise Refusal("A fight is already on.", "Go on with `$next`, or `wyrdlog fight end`.", next="next")
        sides = self.as_given(at.state) if self.who else self.of_everyone(at.state)
        if not sides:
            raise Refusal("No one is here to fight.", "Add someone with `$next`.", next="add NAME")
        if self.surprised and not any(side.notation for side in sides):
            raise Refusal("--surprised is for initiative, and none is rolled here.", "Leave it out.")
        return self.but(sides=sides)

    def as_given(self, state: State) -> tuple[Side, ...]:
        ids = dict.fromkeys(id for named in self.who for id in (members(state, [PARTY]) if named == PARTY else [named]))
        if absent := [who.name for who in state.characters.among(ids) if who.away]:
            raise Refusal(f"{listed(absent)} cannot fight while away.", "Bring them back with `$next`.", next="back")
        living = tuple(id for id in ids if not state.characters[id].dead)
        return (Side(living),) if living else ()

    def of_everyone(self, state: State) -> tuple[Side, ...]:
        """A side for each entry that added fighters, split further where their initiative dice differ."""
        surprised = set(members(state, self.surprised))
        together: dict[tuple[int, str], list[str]] = {}
        for who in state.characters.having(can_take_a_turn):
            notation = mechanics_of(who).initiative(who, state.rules, who.id in surprised) or ""
            together.setdefault((place_of(who.id), notation), []).append(who.id)
        return tuple(Side(tuple(ids), notation) for (_, notation), ids in together.items())

    def decide(self, turn: Turn) -> None:
        if self.action == "end":
            turn.emit(FightEnded())
            for who in turn.state.characters.having(lambda who: who.minion and who.dead):
                turn.emit(Retired(who=who.id))
            return
        rolled: dict[str, int] = {}
        others: list[str] = []
        for ids, notation in self.sides:
            present = turn.state.characters.among(ids)
            if notation and present:
                rolled |= dict.fromkeys(ids, turn.total(present[0], INITIATIVE, notation))
                turn.checkpoint((INITIATIVE, ids))  # the rolls give only the order, which no rule reads
            else:
                others += ids
        ranked = sorted(rolled, key=lambda id: -rolled[id])
        turn.emit(FightBegan(order=(*ranked, *others), initiative=tuple(rolled[id] for id in ranked)))
        if first := next((id for id in (*ranked, *others) if id in turn.state.characters), ""):
            turn.emit(TurnBegan(who=first))


class Next(TurnOrder):
    """The dead are passed over. After the last in the order, a round passes for everyone, whatever it brings.

    wyrdlog next
    """

    tag = "next"
    to: Id = ""
    passed: tuple[Id, ...] = ()
    """The dead whose turns are skipped. A correction may leave one of them alive, with something to do."""
    round: int | None = None
    """The number of the round that begins, if one does."""
    fighters: tuple[Id, ...] = ()

    def spelled_out(self, at: TypedAt) -> Self:
        fight = _fight_in(at.state)
        later = fight.order[fight.next_up :]
        if found := _first_to_act(at.state, (*later, *fight.order)):
            to, passed = found
            wraps = {} if to in later else {"round": fight.round + 1, "fighters": fight.order}
            return type(self)(to=to, passed=passed).but(**wraps)
        raise Refusal("No one is left to take a turn.", "End the fight with `$next`.", next="fight end")

    def decide(self, turn: Turn) -> None:
        for id in self.passed:
            _take_turn(turn, id)
        if self.round:
            turn.emit(RoundBegan(round=self.round))
            pass_time(turn, Passing(ROUND, combat=True), through=True, fighters=set(self.fighters))
            if turn.at_table:
                self.pass_over_the_fallen(turn)
        if self.to in turn.state.characters:
            turn.emit(TurnBegan(who=self.to))
        _take_turn(turn, self.to)

    def pass_over_the_fallen(self, turn: Turn) -> None:
        """Give the turn to someone else, if the round's end has killed whoever was to have it."""
        if (found := _first_to_act(turn.state, self.fighters)) and found[0] != self.to:
            to, fallen = found
            raise PlayInstead(self.but(to=to, passed=tuple(dict.fromkeys((*self.passed, *fallen)))))


def _first_to_act(state: State, order: Sequence[str]) -> tuple[str, tuple[str, ...]] | None:
    """The id of the first who can take a turn, and the ids of the dead who come before them."""
    passed: list[str] = []
    for id in order:
        who = state.characters.get(id)
        if can_take_a_turn(who):
            return id, tuple(passed)
        if who and who.dead:
            passed.append(id)
    return None


def _take_turn(turn: Turn, id: str) -> None:
    if can_take_a_turn(turn.state.characters.get(id)):
        run_trigger(turn, turn.sheet(id), "turn-begins")
