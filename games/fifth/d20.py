"""The d20 test: advantage and disadvantage, and what conditions and exhaustion do to each kind of roll."""

from collections.abc import Container
from typing import Annotated, NamedTuple

from wyrdlog.gamekit import Bonus, Form, HouseRules, Option, Turn, Unable, unable_by
from wyrdlog.games.fifth.events import Ability, D20Tested
from wyrdlog.games.fifth.healing import out_cold
from wyrdlog.games.fifth.sheet import Sheet, is_2014

USUAL_TARGET = 10
HELPLESS = ("unconscious", "paralyzed", "petrified", "stunned")
INCAPACITATING = (*HELPLESS, "incapacitated")
GIVEN = "given"
"""The cause of an advantage or a disadvantage that was typed."""


class Edge(NamedTuple):
    """What helps or hinders a roll. Each advantage and disadvantage is named by its cause."""

    bonus: int = 0
    advantages: tuple[str, ...] = ()
    disadvantages: tuple[str, ...] = ()

    def plus(self, bonus: int = 0, advantages: tuple[str, ...] = (), disadvantages: tuple[str, ...] = ()) -> "Edge":
        return Edge(self.bonus + bonus, self.advantages + advantages, self.disadvantages + disadvantages)

    @property
    def dice(self) -> int:
        """How many d20s to roll. Any advantage and any disadvantage cancel."""
        return 1 if bool(self.advantages) == bool(self.disadvantages) else 2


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
    causes = who.having(*INCAPACITATING)
    return unable_by(who, causes[0]) if causes else None


def with_exhaustion(rules: HouseRules, who: Sheet, edge: Edge, is_a_check: bool = False) -> Edge:
    if not (who.exhaustion and is_2014(rules)):
        return edge.plus(-2 * who.exhaustion)
    return edge.plus(disadvantages=("exhaustion",)) if is_a_check or who.exhaustion >= 3 else edge


def test(
    turn: Turn, who: Sheet, purpose: str, target: int, edge: Edge, naturals: bool = False, marked: Container[int] = ()
) -> D20Tested:
    """Roll to meet or beat a target, and return the event for the caller to emit.

    With `naturals`, a 1 always fails and a 20 always succeeds. `marked` are the faces that mean more to the caller than
    success or failure, which the odds must therefore tell apart.
    """

    def succeeds(face: int) -> bool:
        return face == 20 if naturals and face in (1, 20) else face + edge.bonus >= target

    faces = tuple(turn.roll(who, purpose, 20, lambda face: (succeeds(face), face in marked)) for _ in range(edge.dice))
    face = max(faces) if edge.advantages else min(faces)
    return D20Tested(
        who=who.id,
        purpose=purpose,
        faces=faces,
        face=face,
        total=face + edge.bonus,
        target=target,
        success=succeeds(face),
        advantages=edge.advantages,
        disadvantages=edge.disadvantages,
    )


def fail(turn: Turn, who: Sheet, purpose: str, ability: Ability, target: int, causes: tuple[str, ...]) -> None:
    """Record a failure for which no die is rolled."""
    turn.emit(
        D20Tested(
            who=who.id, purpose=purpose, ability=ability, total=0, target=target, success=False, disadvantages=causes
        )
    )


def check_edge(rules: HouseRules, who: Sheet, ability: Ability, edge: Edge) -> Edge:
    edge = edge.plus(who.modifier(ability), disadvantages=who.having("frightened", "poisoned"))
    return with_exhaustion(rules, who, edge, is_a_check=True)


def ability_check(turn: Turn, who: Sheet, purpose: str, ability: Ability, target: int, edge: Edge) -> bool:
    tested = test(turn, who, purpose, target, check_edge(turn.state.rules, who, ability, edge))
    turn.emit(tested.but(ability=ability))
    return tested.success


def saving_throw(
    turn: Turn, who: Sheet, purpose: str, ability: Ability, target: int, edge: Edge, against: str = ""
) -> bool:
    if ability in ("str", "dex") and (causes := who.having(*HELPLESS)):
        fail(turn, who, purpose, ability, target, causes)
        return False
    edge = edge.plus(who.save_modifier(ability), disadvantages=who.having("restrained") if ability == "dex" else ())
    tested = test(turn, who, purpose, target, with_exhaustion(turn.state.rules, who, edge))
    turn.emit(tested.but(ability=ability, against=against))
    return tested.success


def initiative(who: Sheet, rules: HouseRules, surprised: bool) -> str:
    """The dice for initiative, which is a Dexterity check with no target."""
    hindrances = [cause.state] if (cause := unable(who)) else []
    if surprised:
        hindrances.append("surprised")
    edge = check_edge(rules, who, "dex", Edge(0, who.having("invisible"), tuple(hindrances)))
    dice = "d20" if edge.dice == 1 else "2d20kh1" if edge.advantages else "2d20kl1"
    return f"{dice}{edge.bonus:+}"
