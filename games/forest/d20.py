"""The d20 roll: targets, Advantage and Disadvantage, and Might."""

from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple, cast, get_args

from wyrdlog.gamekit import Applied, Bearing, Bonus, Boost, Form, Natural, Option, Ref, Turn
from wyrdlog.games.forest.events import Attribute, D20Tested
from wyrdlog.games.forest.sheet import Sheet, might, tier

Level = Literal["minor", "moderate", "major", "extreme"]

TARGETS = {"easy": 10, "average": 13, "difficult": 16, "challenging": 19, "formidable": 22, "inconceivable": 25}
EASY, AVERAGE, DIFFICULT, CHALLENGING, FORMIDABLE, INCONCEIVABLE = TARGETS.values()
LEAST_TARGET_BY_TIER = (0, DIFFICULT, CHALLENGING, FORMIDABLE)
HAZARDS = {"difficult": 1, "challenging": 5, "formidable": 8}

INJURIES: dict[Attribute, tuple[str, str, str, str]] = {
    "corpus": ("bloodied", "wounded", "maimed", "extreme-corpus"),
    "anima": ("dizzied", "concussed", "brutalised", "extreme-anima"),
    "spiritus": ("confounded", "confused", "traumatised", "extreme-spiritus"),
}
"""Each attribute's Minor, Moderate, Severe and Extreme Condition."""

Target = Annotated[Natural, Option("The target: a number, or easy to inconceivable.", "N", words=TARGETS)]
Might = Annotated[Natural | None, Option("A hazard's Might, or difficult to formidable.", "N", words=HAZARDS)]


class Edge(NamedTuple):
    """What helps or hinders a roll. Edges add, and opposites offset."""

    bonus: int | str = 0
    """As it was typed, which may be dice."""
    advantages: tuple[Level, ...] = ()
    disadvantages: tuple[Level, ...] = ()

    def plus(self, advantages: Iterable[Level] = (), disadvantages: Iterable[Level] = ()) -> "Edge":
        return Edge(self.bonus, (*self.advantages, *advantages), (*self.disadvantages, *disadvantages))

    def with_effect(self, boost: Boost) -> "Edge":
        level, _, kind = boost.value.partition("-")
        levels = [cast(Level, level)]
        return self.plus(advantages=levels) if kind == "advantage" else self.plus(disadvantages=levels)

    @property
    def on_the_roll(self) -> int:
        return self.advantages.count("minor") - self.disadvantages.count("minor")

    def moved(self, target: int) -> int:
        """The target after Advantages and Disadvantages.

        Each level above Minor moves it by 3, within the usual range.
        """
        steps = get_args(Level).index
        moved = target + 3 * (sum(map(steps, self.disadvantages)) - sum(map(steps, self.advantages)))
        return max(min(target, EASY), min(moved, max(target, INCONCEIVABLE)))


EVEN = Edge()


class EdgeOptions(Form):
    bonus: Bonus = 0
    advantage: Annotated[tuple[Level, ...], Option("Minor, moderate, major or extreme.", "LEVEL", for_seats=True)] = ()
    disadvantage: Annotated[tuple[Level, ...], Option("The same levels, against them.", "LEVEL", for_seats=True)] = ()

    @property
    def edge(self) -> Edge:
        return Edge(self.bonus, self.advantage, self.disadvantage)


def might_of(turn: Turn, source: Ref | None, attribute: Attribute, given: int | None = None) -> int:
    """The Might that was typed, or else the source's. A creature has Might only in an attribute that is above 18."""
    if given is not None:
        return given
    creature = turn.state.characters.get(source.id) if source else None
    return might(creature.scores[attribute]) if isinstance(creature, Sheet) else 0


def hindrances(who: Sheet, attribute: Attribute, is_save: bool) -> list[Level]:
    """The Disadvantages that a character's Conditions put on a roll."""
    held = who.conditions
    if not held:
        return []
    injuries = zip(get_args(Level), INJURIES[attribute], strict=True)
    levels: list[Level] = [level for level, name in injuries if name in held][-1:]  # only the worst counts
    levels += ["minor" for name in ("exhausted", "sickened") if name in held]
    if "poisoned" in held and attribute == "corpus":
        levels.append("minor")
    if "distracted" in held and attribute == "anima" and not is_save:
        levels.append("moderate")
    return levels


def test(
    turn: Turn,
    who: Sheet,
    purpose: str,
    attribute: Attribute,
    target: int,
    edge: Edge,
    *,
    is_save: bool = True,
    might: int = 0,
    against: str = "",
    bearing: Bearing | None = None,
) -> D20Tested:
    """Roll d20 + modifier to meet or beat. A 1 always fails, and a 20 succeeds except on a save against Tier III.

    An attack brings its own `bearing`, since its damage comes from that too.
    """
    bearing = bearing or Bearing(turn, who, "save" if is_save else "check", [attribute], edge.bonus)
    edge = edge.plus(disadvantages=hindrances(who, attribute, is_save))
    target, levels = max(target, LEAST_TARGET_BY_TIER[tier(might)]), []
    for boost in sorted(bearing.edges, key=lambda boost: boost.secret):  # so the open ones come to the same without
        was, edge = edge, edge.with_effect(boost)
        on_the_roll, moved = edge.on_the_roll - was.on_the_roll, edge.moved(target) - was.moved(target)
        levels.append(Applied(boost.title, on_the_roll, moved, boost.secret))
    target, modifier = edge.moved(target), who.modifier(attribute) + edge.on_the_roll
    twenty_succeeds = not (is_save and tier(might) == 3)

    def succeeds(face: int, added: int) -> bool:
        return face != 1 and (face + modifier + added >= target or (face == 20 and twenty_succeeds))

    thrown = bearing.throw(purpose, "d20", lambda face, added: (succeeds(face, added), face == 20 and tier(might) == 2))
    tested = D20Tested(
        who=who.id,
        purpose=purpose,
        attribute=attribute,
        face=thrown.kept,
        total=thrown.kept + modifier + thrown.added,
        target=target,
        success=succeeds(thrown.kept, thrown.added),
        might=might,
        against=against,
        applied=(*levels, *thrown.applied),
    )
    return bearing.record(tested)
