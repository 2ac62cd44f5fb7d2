"""The d20 test: advantage and disadvantage, and what conditions and exhaustion do to each kind of roll."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import Annotated, NamedTuple

from wyrdlog.gamekit import (
    Applied,
    Bearing,
    Bonus,
    Boost,
    Form,
    HouseRules,
    Initiative,
    Option,
    Turn,
    Unable,
    end_effect,
    unable_by,
)
from wyrdlog.games.fifth.events import Ability, D20Tested, Evaded, dice_for
from wyrdlog.games.fifth.healing import out_cold
from wyrdlog.games.fifth.sheet import HELPLESS, INCAPACITATING, SURPRISED, Sheet, is_2014

PASSES = "passes"
USUAL_TARGET = 10
GIVEN = "given"
"""The cause of an advantage or a disadvantage that was typed."""


class Edge(NamedTuple):
    """What helps or hinders a roll, apart from effects. Each advantage and disadvantage is named by its cause."""

    bonus: int | str = 0
    """As it was typed, which may be dice."""
    advantages: tuple[str, ...] = ()
    disadvantages: tuple[str, ...] = ()
    modifier: int = 0

    def plus(self, modifier: int = 0, advantages: Iterable[str] = (), disadvantages: Iterable[str] = ()) -> "Edge":
        return Edge(
            self.bonus, (*self.advantages, *advantages), (*self.disadvantages, *disadvantages), self.modifier + modifier
        )

    def with_effects(self, edges: Sequence[Boost]) -> "Edge":
        return self.plus(
            0, *([edge.title for edge in edges if edge.value == word] for word in ("advantage", "disadvantage"))
        )

    @property
    def dice(self) -> int:
        return dice_for(self.advantages, self.disadvantages)


EVEN = Edge()


class EdgeOptions(Form):
    bonus: Bonus = 0
    advantage: Annotated[bool, Option("Roll two d20s, and keep the higher.", for_seats=True)] = False
    disadvantage: Annotated[bool, Option("Roll two d20s, and keep the lower.", for_seats=True)] = False

    @property
    def edge(self) -> Edge:
        return Edge(self.bonus, (GIVEN,) if self.advantage else (), (GIVEN,) if self.disadvantage else ())


def unable(who: Sheet) -> Unable | None:
    """Why a character can take no action, if they cannot. They still make their saves."""
    if who.is_out_cold:
        return out_cold(who)
    causes = who.having(*INCAPACITATING, *[SURPRISED] * (SURPRISED in who.effects))
    return unable_by(who, causes[0]) if causes else None


def with_exhaustion(rules: HouseRules, who: Sheet, edge: Edge, is_a_check: bool = False) -> Edge:
    if not (who.exhaustion and is_2014(rules)):
        return edge.plus(-2 * who.exhaustion)
    return edge.plus(disadvantages=("exhaustion",)) if is_a_check or who.exhaustion >= 3 else edge


def test(
    bearing: Bearing,
    purpose: str,
    target: int,
    edge: Edge,
    naturals: bool = False,
    marked: Container[int] = (),
    parry: int = 0,
) -> D20Tested:
    """Roll to meet or beat a target, and return the event for the caller to record.

    With `naturals`, a 1 always fails and a 20 always succeeds. `marked` are the faces that mean more to the caller than
    success or failure, which the odds must therefore tell apart. A `parry` raises the target of a roll that meets it.
    """
    assert bearing.who
    hidden = [boost for boost in bearing.edges if boost.secret]
    in_the_open = edge.with_effects([boost for boost in bearing.edges if not boost.secret])
    edge = in_the_open.with_effects(hidden)

    def reading(face: int, added: int) -> tuple[bool, bool, bool]:
        total = face + edge.modifier + added
        if naturals and face in (1, 20):
            return face == 20, face == 20, face in marked
        return total >= target + parry, total >= target, face in marked

    thrown = bearing.throw(purpose, "d20", reading, edge.dice, max if edge.advantages else min, in_the_open.dice)
    success, is_met, _ = reading(thrown.kept, thrown.added)
    return D20Tested(
        who=bearing.who.id,
        purpose=purpose,
        faces=thrown.rolls,
        face=thrown.kept,
        total=thrown.kept + edge.modifier + thrown.added,
        target=target + parry * is_met,
        success=success,
        advantages=edge.advantages,
        disadvantages=edge.disadvantages,
        applied=(*thrown.applied, *(Applied(boost.title, secret=True) for boost in hidden)),
    )


def failure(who: Sheet, purpose: str, ability: Ability, target: int, causes: tuple[str, ...]) -> D20Tested:
    """A test that fails with no die rolled."""
    return D20Tested(
        who=who.id, purpose=purpose, ability=ability, total=0, target=target, success=False, disadvantages=causes
    )


def check_edge(rules: HouseRules, who: Sheet, ability: Ability, edge: Edge, skill: str = "") -> Edge:
    edge = edge.plus(who.check_modifier(ability, skill), disadvantages=who.having("frightened", "poisoned"))
    return with_exhaustion(rules, who, edge, is_a_check=True)


def ability_check(turn: Turn, who: Sheet, purpose: str, ability: Ability, skill: str, target: int, edge: Edge) -> bool:
    bearing = Bearing(turn, who, "check", (ability, skill), edge.bonus)
    bearing.takes_from_the_sheet(lambda sheet: sheet.check_modifier(ability, skill))
    tested = test(bearing, purpose, target, check_edge(turn.state.rules, who, ability, edge, skill))
    is_told = purpose == "check" and skill != ability and turn.asked.meaning > 1
    return bearing.record(tested.but(ability=ability, skill=skill if is_told else "")).success


def saving_throw(
    turn: Turn,
    who: Sheet,
    purpose: str,
    ability: Ability,
    target: int,
    edge: Edge,
    against: str = "",
    is_veiled: bool = False,
) -> bool:
    """`is_veiled` keeps the target from players, where it came from another's sheet."""
    if ability in ("str", "dex") and (causes := who.having(*HELPLESS)):
        failed = failure(who, purpose, ability, 0 if is_veiled else target, causes)
        return _unless_it_passes(turn, who, failed, turn.emit)
    edge = edge.plus(who.save_modifier(ability), disadvantages=who.having("restrained") if ability == "dex" else ())
    bearing = Bearing(turn, who, "save", (ability, purpose), edge.bonus)
    bearing.takes_from_the_sheet(lambda sheet: sheet.save_modifier(ability))
    tested = test(bearing, purpose, target, with_exhaustion(turn.state.rules, who, edge))
    tested = tested.but(ability=ability, against=against, against_npc=is_veiled)
    return _unless_it_passes(turn, who, tested, bearing.record)


def _unless_it_passes(turn: Turn, who: Sheet, save: D20Tested, record: Callable[[D20Tested], object]) -> bool:
    """Record a save, and say whether it is made. An effect such as Legendary Resistance is spent on a failure."""
    spent = [] if save.success else who.effects_on(PASSES)[:1]
    record(save.but(success=True) if spent else save)
    for effect in spent:
        turn.emit(Evaded(who=who.id, title=effect.title, secret=effect.secret))
        end_effect(turn, who, effect, "replaced")
    return save.success or bool(spent)


def initiative(turn: Turn, who: Sheet, surprised: bool) -> Initiative:
    """Initiative is a Dexterity check with no target. Only the 2024 rules give it edges of its own."""
    rules, check, edge = turn.state.rules, ("dex", "initiative"), EVEN
    if not is_2014(rules):
        edge = edge.plus(0, who.having("invisible"), ["surprised"] if surprised or unable(who) else [])
    if who.initiative is not None:
        edge = edge.plus(who.initiative - who.modifier("dex"))
    edge = check_edge(rules, who, "dex", edge).with_effects(Bearing(turn, who, "check", check).edges)
    dice = "d20" if edge.dice == 1 else "2d20kh1" if edge.advantages else "2d20kl1"
    return Initiative(f"{dice}{edge.modifier:+}", check)
