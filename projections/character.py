"""The core of a character, which every game's sheet extends."""

from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from typing import Any, NamedTuple, Self

from wyrdlog.games import registry
from wyrdlog.ledger.events.core import ConditionGained, Refills, SavedAttack, Severity
from wyrdlog.projections.house_rules import HouseRules


class Item(NamedTuple):
    name: str
    number: int
    slots: int
    worn: bool
    armour: int
    shield: str | None
    durability: int


class Consequence(NamedTuple):
    severity: Severity
    text: str
    track: str
    replaced: str
    recovering: bool = False
    timed: bool = False


class PausedRest(NamedTuple):
    seconds: int
    progress: tuple[int, ...]


class Condition(NamedTuple):
    """One case of a condition. Two diseases, or two poisons, each keep their own terms and timers."""

    name: str
    case: int = 0
    source: str = ""
    by: str = ""
    # Terms that only some games give
    save: Any = None
    vs: int = 0
    might: int = 0
    effect: str = ""
    damage: str = ""

    @classmethod
    def of(cls, event: ConditionGained) -> "Condition":
        terms: list[Any] = [getattr(event, term, usual) for term, usual in cls._field_defaults.items()]
        return cls(event.condition, *terms)

    @property
    def end_timer(self) -> str:
        return f"{self.name}#{self.case}" if self.case else self.name

    @property
    def repeat_timer(self) -> str:
        """It times the next loss or save."""
        return f"{self.end_timer}:again"


class Count(NamedTuple):
    """For a pool of the sheet's own, only `refills` is read."""

    left: int = 0
    most: int = 0
    """0 if there is no maximum."""
    refills: Refills = "never"


class Gauge(NamedTuple):
    """A pool or score: what is left of it, and what it holds when full."""

    label: str
    left: int
    full: int


@dataclass(kw_only=True)
class Character:
    """Fields hold immutable values, or flat dicts of them, so that `copy` is cheap and complete."""

    id: str
    name: str
    game: str
    npc: bool = False
    minion: bool = False
    player: str = ""
    succeeds: str = ""
    life: int = 1
    dead: bool = False
    lost: bool = False
    away: bool = False
    items: dict[str, Item] = field(default_factory=dict)
    attacks: dict[str, SavedAttack] = field(default_factory=dict)
    """By name. The first is their default."""
    aspects: tuple[str, ...] = ()
    high_concept: str = ""
    consequences: dict[str, Consequence] = field(default_factory=dict)
    counts: dict[str, Count] = field(default_factory=dict)
    conditions: dict[str, tuple[Condition, ...]] = field(default_factory=dict)
    timers: dict[str, int] = field(default_factory=dict)
    """Seconds until each thing falls due."""
    paused_rest: PausedRest | None = None
    hit_this_scene: bool = False
    consequences_this_scene: int = 0
    died_this_session: bool = False

    @classmethod
    @cache
    def _dict_fields(cls) -> list[str]:
        made = {field.name: field.default_factory() for field in fields(cls) if field.default_factory is not MISSING}
        return [name for name, value in made.items() if isinstance(value, dict)]

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = values = vars(self).copy()
        for name in self._dict_fields():
            values[name] = values[name].copy()
        return twin

    def frozen(self) -> tuple[object, ...]:
        """A hashable value, equal only where no rule could tell two sheets apart. Unlike `==`, it heeds order."""
        values = vars(self)
        return tuple((values | {name: tuple(values[name].items()) for name in self._dict_fields()}).values())

    @property
    def status(self) -> str:
        return "lost" if self.lost else "dead" if self.dead else self.living_status

    @property
    def living_status(self) -> str:
        return "alive"

    @property
    def is_idle(self) -> bool:
        """An NPC for whom neither time nor the end of a scene or session holds anything. Those pass them by."""
        is_remembered = self.hit_this_scene or self.consequences_this_scene or self.died_this_session
        return self.npc and not (is_remembered or self.timers or self.paused_rest or self.consequences or self.counts)

    @property
    def cases(self) -> list[Condition]:
        return [held for cases in self.conditions.values() for held in cases]

    def veiled(self) -> Self:
        """The sheet as players know it. A save against another character's condition has its target from them."""
        if not (self.conditions and any(held.by and held.save for held in self.cases)):
            return self
        known = self.copy()
        for name, cases in self.conditions.items():
            known.conditions[name] = tuple(held._replace(vs=0, might=0) if held.by else held for held in cases)
        return known

    def declare(self, status: str) -> None:
        self.dead, self.lost = status in ("dead", "lost"), status == "lost"

    def numbers(self) -> dict[str, int]:
        """Every number that `add` and `adjust` may set."""
        return {"life": self.life}

    def write(self, name: str, value: int) -> None:
        setattr(self, name, value)

    def spendable(self, in_a_fight: bool) -> dict[str, int]:
        """What a player may `spend` from their seat, with how much of each is left.

        That is every count, and by default each number named like `luck_points` or, outside a fight, `recovery_dice`.
        It must never be a number such as stress, which they would gladly lose.
        """
        endings = ("_points",) if in_a_fight else ("_points", "_dice")
        numbers = {name: left for name, left in self.numbers().items() if name.endswith(endings)}
        return {thing: count.left for thing, count in self.counts.items()} | numbers

    def awaits(self) -> set[str]:
        """The ids of those whose help is on its way to them."""
        return set()

    def gauges(self, rules: HouseRules) -> list[Gauge]:
        """Everything that harm runs down. The first is the one to chart."""
        return []

    def shortfalls(self, rules: HouseRules) -> list[int]:
        """How far from whole they are, in each way that they can be."""
        return [gauge.full - gauge.left for gauge in self.gauges(rules)]

    def troubles(self, rules: HouseRules) -> dict[str, int]:
        """All that can count against them, each as a number that is higher the worse it is. Audits trace these."""
        facts = self.facts(rules)
        borne = [*facts.get("conditions", ()), *facts.get("deprived", ()), *self.consequences]
        armour = facts.get("armour", sum(item.armour for item in self.items.values() if item.worn))
        return {
            **{f"shortfall {i}": amount for i, amount in enumerate(self.shortfalls(rules))},
            **{f"most {gauge.label}": -gauge.full for gauge in self.gauges(rules)},
            **{f"bears {name}": 1 for name in borne},
            "armour": -armour,
            "down": self.status != "alive",
        }

    def facts(self, rules: HouseRules) -> dict[str, Any]:
        """The sheet, by the keys that `--json` promises."""
        return {
            "id": self.id,
            "name": self.name,
            "game": self.game,
            "npc": self.npc,
            "player": self.player,
            "succeeds": self.succeeds,
            "status": self.status,
            "life": self.life,
            "items": [item.name for item in self.items.values()],
            "item_counts": {item.name: item.number for item in self.items.values()},
            "counts": {thing: count.left for thing, count in self.counts.items() if thing not in self.numbers()},
            "attacks": [attack._asdict() | {"options": " ".join(attack.options)} for attack in self.attacks.values()],
            "conditions": list(self.conditions),
            "away": self.away,
            "aspects": list(self.aspects),
            "consequences": [
                {"severity": held.severity, "text": held.text, "recovering": held.recovering}
                for held in self.consequences.values()
            ],
        }


def are_alike(one: Character | None, other: Character | None) -> bool:
    """Whether no rule could tell two sheets apart."""
    return one is other or bool(one and other and vars(one) == vars(other) and one.frozen() == other.frozen())


def is_active(who: Character) -> bool:
    return not who.is_idle


def can_take_a_turn(who: Character | None) -> bool:
    return who is not None and not (who.dead or who.away)


def is_player_character(who: Character) -> bool:
    return not who.npc


def sheet_type(game: str) -> type[Character]:
    sheet: type[Character] = registry.load(game).sheet
    return sheet
