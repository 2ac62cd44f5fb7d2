"""A Bleak Forest sheet: what it stores, what follows from that, and how a new one starts."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self, get_args

from wyrdlog.gamekit import LARGEST_NUMBER, Character, Gauge, HouseRule, HouseRules, Item, Shift, Turn
from wyrdlog.games.forest.events import Attribute, MarkKind, Need

ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
_SCORES = {name: attribute for attribute in ATTRIBUTES for name in (attribute, f"max_{attribute}")}
MOST_ECHOES = 3
MOST_DOOM = 12
PETRIFIED_ARMOUR = 6
FIRST_WATCH = "first-watch"
"""The timer that runs while Echoes may be spent."""

IMMOBILE = HouseRule(
    "immobile",
    ("when-full", "over-capacity"),
    "when a pack stops its bearer",
    labels=("When it is full", "Only when it is overfilled"),
)


class Shield(NamedTuple):
    rating: int
    durability: int
    slots: int
    absorbs: int


SHIELDS = {
    "buckler": Shield(rating=1, durability=2, slots=0, absorbs=3),
    "shield": Shield(rating=1, durability=2, slots=1, absorbs=6),
    "tower": Shield(rating=2, durability=3, slots=2, absorbs=12),
}


def modifier(score: int) -> int:
    if score >= 23:
        return score - 16
    if score >= 19:
        return (score - 9) // 2
    return (score - 10) // 2 if score >= 10 else max(-4, (score - 9) // 2)


def might(score: int) -> int:
    return max(0, score - 18)


def tier(might: int) -> int:
    return 3 if might >= 8 else 2 if might >= 5 else 1 if might else 0


class Mark(NamedTuple):
    kind: MarkKind
    text: str
    lost: bool


class Load(NamedTuple):
    band: str
    movement: int


@dataclass(kw_only=True)
class Sheet(Character):
    scores: dict[Attribute, int] = field(default_factory=lambda: dict.fromkeys(ATTRIBUTES, 0))
    maxima: dict[Attribute, int] = field(default_factory=lambda: dict.fromkeys(ATTRIBUTES, 0))
    vitality: int = 0
    fixed_vitality: int | None = None
    """The maximum Vitality, if it was given and not worked out from the attributes."""
    armour: int = 0
    doom: int = 0
    degree: int = 1
    fatigue: int = 0
    held_by_ceiling: bool = False
    last_save_spent: bool = False
    lacking: tuple[Need, ...] = ()
    marks: tuple[Mark, ...] = ()
    locked: tuple[Attribute, ...] = ()
    echo_ages: tuple[int, ...] = ()
    """How many Recursions each Echo has come through, oldest first."""
    lost_items: dict[str, Item] = field(default_factory=dict)
    learned: int = 0

    has_doom: ClassVar[bool] = True
    labels: ClassVar = {f"extreme-{attribute}": f"the worst harm to {attribute.title()}" for attribute in ATTRIBUTES}
    harm_numbers = ("vitality", "fatigue")

    @property
    def living_status(self) -> str:
        return "coma" if not self.scores["spiritus"] else "alive" if self.scores["anima"] else "unresponsive"

    @property
    def is_gone_for_good(self) -> bool:
        return self.lost

    def round_timers(self) -> list[str]:
        return [held.repeat_timer for held in self.cases if held.name != "diseased"]

    def dangers(self) -> set[str]:
        states = {"Impaired": self.vitality == 0, "held by the Fatigue Ceiling": self.held_by_ceiling}
        return {state for state, holds in states.items() if holds}

    def veiled(self) -> Self:
        """Hide the target of a save against another character's Condition, since it comes from their Might."""
        known = super().veiled()
        if not (self.conditions and any(held.by and held.save for held in self.cases)):
            return known
        known = known.copy()
        for name, cases in self.conditions.items():
            known.conditions[name] = tuple(held._replace(vs=0, might=0) if held.by else held for held in cases)
        return known

    def modifier(self, attribute: Attribute) -> int:
        return modifier(self.scores[attribute])

    def modifier_called(self, word: str) -> int | None:
        return next((self.modifier(attribute) for attribute in ATTRIBUTES if attribute == word), None)

    def vitality_from(self, maxima: dict[Attribute, int]) -> int:
        vitality = max(1, 12 + sum(map(modifier, maxima.values())))
        return self.fixed_vitality or (vitality if self.npc else min(24, vitality))

    @property
    def max_vitality(self) -> int:
        return max(1, self.vitality_from(self.maxima) + self._vitality_shift)

    @property
    def _vitality_shift(self) -> int:
        return self.shifts["max_vitality"].in_all if "max_vitality" in self.shifts else 0

    @property
    def followers(self) -> int:
        return max(0, self.modifier("anima"))

    @property
    def fatigue_ceiling(self) -> int:
        return max(2, 2 * modifier(self.maxima["corpus"]))

    @property
    def slots(self) -> int:
        return 10 + modifier(self.maxima["corpus"])

    @property
    def slots_used(self) -> int:
        return self.fatigue + sum(item.slots * item.number for item in self.items.values())

    def load(self, rules: HouseRules) -> Load:
        used, slots = self.slots_used, self.slots
        if used > slots or (used == slots and IMMOBILE.under(rules) == "when-full"):
            return Load("Immobile", 0)
        for percent, band, movement in ((30, "Light", 12), (60, "Medium", 9), (90, "Heavy", 6)):
            if used * 100 <= percent * slots:
                return Load(band, movement)
        return Load("Encumbered", 3)

    def movement(self, rules: HouseRules) -> int:
        if self.held_by_ceiling or "restrained" in self.conditions or "petrified" in self.conditions:
            return 0
        return self.load(rules).movement // (2 if "slowed" in self.conditions else 1)

    def all_conditions(self, rules: HouseRules) -> list[str]:
        """The Conditions that they have, with Encumbered and Fatigued, which follow from the pack and the markers."""
        names = list(self.conditions)
        if self.load(rules).band in ("Encumbered", "Immobile"):
            names.append("encumbered")
        return [*names, "fatigued"] if self.fatigue else names

    def shield_kind(self, id: str) -> Shield:
        return SHIELDS[self.items[id].shield or ""]

    @property
    def best_shield(self) -> str | None:
        """The id of the shield that absorbs most, which is the only one that counts."""
        shields = (id for id, item in self.items.items() if item.shield)
        return max(shields, key=lambda id: self.shield_kind(id).absorbs, default=None)

    def armour_rating(self, with_shield: bool = True) -> int:
        if "petrified" in self.conditions:
            return PETRIFIED_ARMOUR
        best = self.best_shield
        shield = self.shield_kind(best).rating if with_shield and best else 0
        return self.armour + shield + sum(item.armour for item in self.items.values() if item.worn)

    def marks_of(self, kind: MarkKind, lost: bool = False) -> list[str]:
        return [mark.text for mark in self.marks if mark.kind == kind and mark.lost == lost]

    def numbers(self) -> dict[str, int]:
        return {
            **{f"max_{attribute}": self.maxima[attribute] for attribute in ATTRIBUTES},
            **{str(attribute): self.scores[attribute] for attribute in ATTRIBUTES},
            "max_vitality": self.max_vitality,
            "vitality": self.vitality,
            "armour": self.armour,
            **({"doom": self.doom} if self.has_doom else {"learned": self.learned}),
            "degree": self.degree,
            "fatigue": self.fatigue,
            "echoes": len(self.echo_ages),
            **super().numbers(),
        }

    def write(self, name: str, value: int) -> None:
        if attribute := _SCORES.get(name):
            (self.scores if name == attribute else self.maxima)[attribute] = value
        elif name == "echoes":  # the oldest go first, and new ones are young
            ages = self.echo_ages + (0,) * (value - len(self.echo_ages))
            self.echo_ages = ages[len(ages) - value :]
        elif name == "max_vitality":
            self.fixed_vitality = max(1, value - self._vitality_shift)
        else:
            super().write(name, value)

    def shift(self, name: str, value: int, shift: Shift) -> None:
        """The maximum Vitality goes on following the attributes, so only its shift is kept."""
        self.note_shift(name, shift) if name == "max_vitality" else super().shift(name, value, shift)

    def gauges(self, rules: HouseRules) -> list[Gauge]:
        scores = [Gauge(name.title(), self.scores[name], self.maxima[name]) for name in ATTRIBUTES]
        return [Gauge("Vitality", self.vitality, self.max_vitality), *scores]

    def shortfalls(self, rules: HouseRules) -> list[int]:
        return [*super().shortfalls(rules), self.fatigue]

    def troubles(self, rules: HouseRules) -> dict[str, int]:
        return super().troubles(rules) | {f"lacks {need}": 1 for need in self.lacking}

    def amount(self, name: str, rules: HouseRules) -> int | None:
        if name == "vitality":  # the number that changes most, and `numbers` would work out its maximum too
            return self.vitality
        return self.armour_rating() if name == "armour" else super().amount(name, rules)

    def facts(self, rules: HouseRules) -> dict[str, Any]:
        return {
            **super().facts(rules),
            "doom": None,
            **self.numbers(),
            "armour": self.armour_rating(),
            "impaired": self.vitality == 0,
            "conditions": self.all_conditions(rules),
            "deprived": list(self.lacking),
            "fatigue_ceiling": self.fatigue_ceiling,
            "slots": self.slots,
            "slots_used": self.slots_used,
            "movement": self.movement(rules),
            "immobilised": self.held_by_ceiling or self.load(rules).band == "Immobile",
            "echo_ages": list(self.echo_ages),
            **{f"{kind}s": self.marks_of(kind) for kind in get_args(MarkKind)},
        }


# A new sheet, and the bounds of its numbers

STARTING_DOOM = 6
HIGHEST_SCORE = 1_000


def roll_attribute(turn: Turn, who: Sheet, attribute: Attribute) -> int:
    return turn.total(who, attribute, "3d6")


def starting_numbers(turn: Turn, blank: Sheet, given: dict[str, int]) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for attribute in ATTRIBUTES:
        most = given.get(f"max_{attribute}", given.get(attribute))
        most = roll_attribute(turn, blank, attribute) if most is None else most
        numbers |= {f"max_{attribute}": most, attribute: most}
        blank.maxima[attribute] = most
    numbers["vitality"] = given.get("max_vitality", blank.max_vitality)
    if blank.has_doom:
        numbers["doom"] = STARTING_DOOM
    if blank.succeeds:
        numbers["degree"] = max(1, turn.sheet(blank.succeeds).numbers().get("degree", 1) - 1)
    return numbers | given


def bounds(who: Sheet, rules: HouseRules) -> dict[str, tuple[int, int]]:
    return {
        **{f"max_{attribute}": (1, HIGHEST_SCORE) for attribute in ATTRIBUTES},
        **{str(attribute): (0, who.maxima[attribute]) for attribute in ATTRIBUTES},
        "max_vitality": (1, LARGEST_NUMBER),
        "vitality": (0, who.max_vitality),
        "doom": (0, MOST_DOOM),
        "degree": (1, LARGEST_NUMBER),
        "echoes": (0, MOST_ECHOES),
    }
