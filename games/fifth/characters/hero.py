"""A character as any tool describes one, and the sums that are the same in every tool."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from wyrdlog.gamekit import CHECK, Refills, Refusal, StartingCount
from wyrdlog.games.fifth.sheet import Defence, modifier

COINS = ("pp", "gp", "ep", "sp", "cp")
MOST_LEVELS = 100
CLASSES = (
    "artificer", "barbarian", "bard", "cleric", "druid", "fighter", "monk",
    "paladin", "ranger", "rogue", "sorcerer", "warlock", "wizard",
)  # fmt: skip


class Casting(NamedTuple):
    """How a class's levels count towards spell slots."""

    divisor: int
    rounds_up: bool = False


class Class(NamedTuple):
    name: str
    key: str
    """Its English name in lower case, where the file has that."""
    level: int
    hit_die: int
    dice_spent: int
    casting: Casting | None = None
    has_pact_magic: bool = False


class Damage(NamedTuple):
    """One part of a weapon's damage."""

    dice: tuple[str, ...]
    """Each as `2d6`."""
    bonus: int
    type: str


class Weapon(NamedTuple):
    name: str
    bonus: int
    damage: tuple[Damage, ...]
    is_ranged: bool = False
    is_magical: bool = False
    is_equipped: bool = False


class Spell(NamedTuple):
    names: tuple[str, ...]
    """Its name, and then any others that the file has for it, as a translation may."""
    level: int
    free_uses: StartingCount | None = None
    """How often they may cast it with no slot."""


class Gear(NamedTuple):
    name: str
    number: int
    is_worn: bool = False


@dataclass
class Hero:
    name: str
    tool: str
    classes: list[Class]
    scores: dict[str, int] = field(default_factory=dict)
    numbers: dict[str, int] = field(default_factory=dict)
    """The rest of the sheet's numbers, by the sheet's names for them."""
    defences: set[Defence] = field(default_factory=set)
    counts: list[StartingCount] = field(default_factory=list)
    coins: dict[str, int] = field(default_factory=dict)
    gear: list[Gear] = field(default_factory=list)
    weapons: list[Weapon] = field(default_factory=list)
    spells: list[Spell] = field(default_factory=list)
    features: list[str] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)
    """Whatever was guessed or left out, under headings."""

    def __post_init__(self) -> None:
        if not self.classes:
            raise Refusal(f"{self.name} has no class with a level.", f"Finish them in {self.tool}, and export again.")
        if self.level > MOST_LEVELS:
            raise lacking(self.name, "level")

    @property
    def level(self) -> int:
        return sum(one.level for one in self.classes)

    @property
    def proficiency(self) -> int:
        return (self.level + 7) // 4

    def modifier(self, ability: str) -> int:
        return modifier(self.scores.get(ability, 10))

    def cast_with(self, ability: str, proficiency: int, dc_bonus: int, to_hit: int, others: Iterable[str]) -> None:
        """`others` are all the abilities that they cast with. A sheet has the numbers of only one."""
        own = self.modifier(ability)
        if any(self.modifier(other) != own for other in others):
            self.guess(f"they cast with several abilities, and spell_dc and spell_attack go by {ability}")
        self.numbers |= {
            "spell_dc": 8 + proficiency + own + dc_bonus,
            "spell_attack": proficiency + own + to_hit,
            "spell_mod": own,
        }

    def defend(self, kind: str, against: str, when: str = "") -> None:
        if defence := Defence.named(f"{kind} {against} {when}"):
            self.defences.add(defence)
        else:
            self.note("Defences left to the table", f"{kind} {against}")

    def note(self, heading: str, *things: str) -> None:
        for thing in things:
            self.notes.setdefault(heading, []).append(thing)

    def guess(self, what: str) -> None:
        self.note(CHECK, what)

    def leave_out(self, *states: str) -> None:
        """Note conditions and the like, which are for play to give."""
        self.note("In the file, but not applied", *states)

    def leave_out_death_saves(self, successes: int, failures: int) -> None:
        if not self.numbers["hp"] and (successes or failures):
            self.leave_out(f"death saves ({successes} made, {failures} failed)")


def uses(name: str, most: int, spent: int, refills: Refills) -> StartingCount:
    return StartingCount(name, min(most, max(0, most - spent)), most, refills)


def lacking(name: str, what: str) -> Refusal:
    return Refusal(f"{name}'s {what} is missing, or cannot be read.", "Export the character again.")
