"""The d20 roll: targets, Advantage and Disadvantage, and Might."""

from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple, get_args

from wyrdlog.gamekit import Bonus, Form, Natural, Option, Ref, Turn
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

    bonus: int = 0
    advantages: tuple[Level, ...] = ()
    disadvantages: tuple[Level, ...] = ()

    def plus(self, advantages: Iterable[Level] = (), disadvantages: Iterable[Level] = ()) -> "Edge":
        return Edge(self.bonus, (*self.advantages, *advantages), (*self.disadvantages, *disadvantages))

    @property
    def on_the_roll(self) -> int:
        return self.bonus + self.advantages.count("minor") - self.disadvantages.count("minor")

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
) -> D20Tested:
    """Roll d20 + modifier to meet or beat. A 1 always fails, and a 20 succeeds except on a save against Tier III."""
    edge = edge.plus(disadvantages=hindrances(who, attribute, is_save))
    target = edge.moved(max(target, LEAST_TARGET_BY_TIER[tier(might)]))
    added = who.modifier(attribute) + edge.on_the_roll
    twenty_succeeds = not (is_save and tier(might) == 3)

    def succeeds(face: int) -> bool:
        return face != 1 and (face + added >= target or (face == 20 and twenty_succeeds))

    face = turn.roll(who, purpose, 20, lambda face: (succeeds(face), face == 20 and tier(might) == 2))
    tested = D20Tested(
        who=who.id,
        purpose=purpose,
        attribute=attribute,
        face=face,
        total=face + added,
        target=target,
        success=succeeds(face),
        might=might,
        against=against,
    )
    turn.emit(tested)
    return tested
