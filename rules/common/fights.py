"""Starting a fight, placing someone in its order, and ending it."""

from collections.abc import Iterable
from itertools import count
from math import inf
from typing import Annotated, Any, Literal, NamedTuple, Self

from wyrdlog.ledger.duration import ROUND
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import ConditionGained, FightBegan, FightEnded, Placed, Retired, TurnBegan
from wyrdlog.ledger.events.effects import AmountsAdded
from wyrdlog.ledger.notation import dice_in
from wyrdlog.projections import fight
from wyrdlog.projections.character import Character, Effect
from wyrdlog.projections.queries.characters import place_of
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.command import Command, TypedAt, members, refuse_the_away
from wyrdlog.rules.common.bare import require_a_sheet
from wyrdlog.rules.common.clock import pass_counts
from wyrdlog.rules.common.counts import refill_counts
from wyrdlog.rules.common.effects import countdowns
from wyrdlog.rules.common.effects.rolls import Bearing, Boost, applied_by
from wyrdlog.rules.common.effects.terms import on_the_turn_of
from wyrdlog.rules.common.turns import Turns, interrupt_rest
from wyrdlog.rules.dice import Face, FunctionDice
from wyrdlog.rules.fields import PARTY, Id, Kind, Option, Total, Word
from wyrdlog.rules.game import game_of, mechanics_of
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import quoted

INITIATIVE = "initiative"


class Side(NamedTuple):
    """Fighters who share one roll for initiative, or who make none. The roll is fixed as the line is typed."""

    ids: tuple[Id, ...]
    notation: str = ""
    boosts: tuple[Boost, ...] = ()
    """What effects add to it."""
    check: tuple[str, ...] = ()
    """See `Initiative.check`."""


def fight_in(state: State) -> fight.Fight:
    if not state.fight:
        raise Refusal("No fight is on.", "Begin one with `$next`.", next="fight start")
    return state.fight


class TurnOrder(Command):
    """The base of `fight` and `next`. Neither can be secret, and each replies with whose turn it is."""

    rolls = True
    latest_meaning = 2

    @classmethod
    def offers(cls, field: str) -> bool:
        return field not in ("secret", "plus")

    def reply_keys(self, after: State) -> dict[str, Any]:
        return after.turn_facts()


class Fight(TurnOrder):
    """Names alone are the order. Give totals that were called out as NAME=N, and the rest roll. With no names, all
    who are present fight. `place` moves someone, or a latecomer. Ending it retires the beaten minions.

    wyrdlog fight start Wolf1,Mira,Wolf2
    wyrdlog fight start Ben=9,Orc*=14,Ada
    wyrdlog fight place Wolf 12
    wyrdlog fight end
    """

    tag = "fight"

    action: Annotated[Literal["start", "place", "end"], Word("start|place|end")]
    who: Annotated[tuple[str, ...], Word("NAME...", Kind.NAMES)] = ()
    totals: Annotated[tuple[Total, ...], Option("A total that was called out.", "NAME=N", Kind.TOTAL, "--total")] = ()
    rolled: Annotated[bool, Option("Those who are named roll for initiative too.", name="--roll")] = False
    surprised: Annotated[
        tuple[str, ...], Option("Those taken unawares, in a game that rolls initiative.", "NAME", Kind.NAMES)
    ] = ()
    before: Annotated[str, Option("Place them just before this one.", "NAME", Kind.NAME)] = ""
    after: Annotated[str, Option("Place them just after this one.", "NAME", Kind.NAME)] = ""
    sides: tuple[Side, ...] = ()
    on_a_track: bool = False
    """Whether the fight is a timing track, as it is when all who start it play a game that has one."""
    withdrawn: tuple[Id, ...] = ()
    """For `fight end`: the fighters who had given up."""

    def spelled_out(self, at: TypedAt) -> Self:
        if self.action != "place" and (self.before or self.after):
            raise BadUsage(
                "--before and --after are for `fight place`.", "Write: $next", next="fight place NAME --after NAME"
            )
        if self.action == "start":
            return self.as_started(at.state)
        if self.rolled:
            raise BadUsage("--roll is for `fight start`.", "Leave it out.")
        if self.action == "place":
            return self.as_placed(at.state)
        if self.who or self.surprised or self.totals:
            raise BadUsage("A fight ends for everyone.", "Write: $next", next="fight end")
        return self.but(withdrawn=fight_in(at.state).withdrawn)

    def as_started(self, state: State) -> Self:
        if state.fight:
            raise Refusal("A fight is already on.", "Go on with `$next`, or `wyrdlog fight end`.", next="next")
        fighters = self.named_fighters(state) if self.who else state.characters.having(lambda who: who.can_take_a_turn)
        if not any(who.can_take_a_turn for who in fighters):
            raise Refusal("No one is here to fight.", "Add someone with `$next`.", next="add NAME")
        is_in_order = self.who and not (self.totals or self.rolled)
        sides = (Side(tuple(who.id for who in fighters)),) if is_in_order else self.sides_of(fighters, state)
        surprise_lasts = any(who.condition_if_surprised(state.rules) for who in fighters)
        if self.surprised and not (surprise_lasts or any(side.notation for side in sides)):
            surprised = set(members(state, self.surprised))
            order = sorted(fighters, key=lambda who: who.id in surprised)
            raise Refusal(
                "Surprise changes initiative, and none is rolled here.",
                "Leave it out, and put the surprised last: $next",
                next=f"fight start {quoted(','.join(who.name for who in order))}",
            )
        return self.but(sides=sides, on_a_track=all(mechanics_of(who).timing_track for who in fighters))

    def as_placed(self, state: State) -> Self:
        order, fighters = fight_in(state), self.named_fighters(state)
        if not fighters or self.surprised or sum(map(bool, (self.totals, self.before, self.after))) > 1:
            hint = "Write `$next`, with a total, --before NAME or --after NAME, or with none of them to roll."
            raise BadUsage(
                "`fight place` takes someone alive, and at most one place for them.", hint, next="fight place NAME"
            )
        if beside := self.before or self.after:
            if beside not in order.order or beside in (who.id for who in fighters):
                name = state.characters[beside].name
                raise Refusal(
                    f"{name} has no other place in this fight.", "Name another fighter, as `$next` lists.", next="show"
                )
            return self.but(sides=(Side(tuple(who.id for who in fighters)),))
        if order.count_now is not None and not self.totals:
            return self.but(totals=tuple(Total((who.id,), order.count_now) for who in fighters)).as_placed(state)
        sides = self.sides_of(fighters, state)
        for side in sides:
            if not (side.notation or side.ids[0] in self.called(state)):
                who = state.characters[side.ids[0]]
                cause = f"{game_of(who).title} has no roll for initiative."
                raise Refusal(cause, "Give a total, or `$next`.", next=f"fight place {quoted(who.name)} --after NAME")
        return self.but(sides=sides)

    def named_fighters(self, state: State) -> list[Character]:
        ids = [id for named in self.who for id in (members(state, [PARTY]) if named == PARTY else [named])]
        fighters = [state.characters[id] for id in dict.fromkeys([*ids, *self.called(state)])]
        refuse_the_away(fighters)
        for who in fighters:
            require_a_sheet(who, "a fight")
        return [who for who in fighters if not who.dead]

    def called(self, state: State) -> dict[str, int]:
        """The totals that were called out, by id."""
        return {id: total for ids, total in self.totals for id in members(state, ids)}

    def sides_of(self, fighters: Iterable[Character], state: State) -> tuple[Side, ...]:
        """A side for each entry that added fighters, split further where their rolls differ."""
        surprised, called = set(members(state, self.surprised)), self.called(state)
        trial = Turn(state, FunctionDice(lambda call: Face(1)), 0)
        together: dict[tuple[object, Side], list[str]] = {}
        for who in fighters:
            side = Side(())
            if who.id not in called and (roll := mechanics_of(who).initiative(trial, who, who.id in surprised)):
                boosts = Bearing(trial, who, "check", roll.check).amounts if roll.check else []
                side = Side((), roll.notation, tuple(boosts), roll.check)
            together.setdefault((who.id if who.id in called else place_of(who.id), side), []).append(who.id)
        return tuple(side._replace(ids=tuple(ids)) for (_, side), ids in together.items())

    def as_it_fell(self, events: Iterable[Event]) -> Self:
        """This command with its rolls for initiative as they were played, since all later turns were stored by them."""
        totals = [
            Total((event.who,), event.total) for event in events if type(event) is Placed and event.total is not None
        ]
        for event in events:
            if type(event) is FightBegan:
                totals = [Total((id,), total) for id, total in zip(event.order, event.initiative, strict=False)]
        return self.but(totals=tuple(totals) or self.totals)

    def decide(self, turn: Turn) -> None:
        {"start": self.start, "place": self.place, "end": self.end}[self.action](turn)

    def roll(self, turn: Turn) -> dict[str, int | None]:
        """Each fighter's total, if they have one."""
        called, totals = self.called(turn.state), dict[str, int | None]()
        for ids, notation, boosts, check in self.sides:
            bare = {who.id for who in turn.state.characters.among(ids) if who.is_bare}  # a correction may add --bare
            present, total = turn.state.characters.among({*ids} - bare), None
            if notation and present:
                if any(who.id not in called for who in present):
                    total = self.throw(turn, present[0], notation, check)
                    added = turn.totals(present[0], [(boost.purpose(INITIATIVE), boost.value) for boost in boosts])
                    if added:
                        turn.emit(AmountsAdded(who=present[0].id, to="initiative", applied=applied_by(boosts, added)))
                    total += sum(added)
                for who in present if check else ():
                    Bearing(turn, who, "check", check).use_up()
            totals |= {id: called.get(id, total) for id in ids if id not in bare}
        return totals

    def throw(self, turn: Turn, who: Character, notation: str, check: tuple[str, ...]) -> int:
        """Roll for initiative. A die that only a secret effect calls for is secret too."""
        in_the_open: float = inf
        if check and any(edge.secret for edge in Bearing(turn, who, "check", check).edges):
            known = mechanics_of(who).initiative(turn, who.veiled(), who.id in members(turn.state, self.surprised))
            in_the_open = dice_in(known.notation) if known else inf
        rolled = count()

        def draw(sides: int) -> int:
            with turn.in_secret(next(rolled) >= in_the_open):
                return turn.roll(who, INITIATIVE, sides)

        return turn.dice.total(notation, draw)

    def start(self, turn: Turn) -> None:
        totals = self.roll(turn)
        ranked = {id: total or 0 for id, total in totals.items() if total is not None or self.on_a_track}
        ranked = dict(sorted(ranked.items(), key=lambda pair: pair[1] if self.on_a_track else -pair[1]))
        order = (*ranked, *(id for id in totals if id not in ranked))
        turn.emit(FightBegan(order=order, initiative=tuple(ranked.values()), on_a_track=self.on_a_track))
        fighters = [turn.sheet(id) for id in order if id in turn.state.characters]
        if not self.meaning:
            for who in fighters[:1]:
                turn.emit(TurnBegan(who=who.id))
            return
        for who in fighters:
            interrupt_rest(turn, who)
        for id in members(turn.state, self.surprised):
            _surprise(turn, turn.sheet(id))
        now = 0
        for who in fighters:
            if self.on_a_track and who.can_take_a_turn and ranked[who.id] > now:
                with turn.stretch(who.id):
                    pass_counts(turn, ranked[who.id] - now, between_turns=True)
                now = ranked[who.id]
            if who.can_take_a_turn:  # for those counts may have killed them
                Turns(turn).give(who.id, now if self.on_a_track else None)
                break

    def place(self, turn: Turn) -> None:
        after = self.after
        for id, total in self.roll(turn).items():
            if id in turn.state.characters:
                turn.emit(Placed(who=id, total=total, before=self.before, after=after))
                interrupt_rest(turn, turn.sheet(id))
                after = after and id

    def end(self, turn: Turn) -> None:
        turn.emit(FightEnded())
        countdowns.fight_ends(turn)
        for who in turn.state.characters.having(lambda who: who.counts and not (who.dead or who.away)):
            refill_counts(turn, who, "turn")
        for who in turn.state.characters.having(lambda who: who.minion):
            if who.dead or (self.meaning and (who.is_beaten or who.id in self.withdrawn)):
                turn.emit(Retired(who=who.id))


def _surprise(turn: Turn, who: Character) -> None:
    if (name := who.condition_if_surprised(turn.state.rules)) and name not in who.conditions and not who.dead:
        terms = Effect(who=who.id, effect=name, title=name, kind="condition", left=ROUND, ends="after")
        turn.emit(on_the_turn_of(turn, who.id, terms))
        turn.emit(ConditionGained(who=who.id, condition=name))
