"""`Character`, the base of every game's sheet, and the values that it holds."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

from wyrdlog.games import registry
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events.actions import Action, SavedAttack
from wyrdlog.ledger.events.core import ConditionGained, Period, Refills, Severity
from wyrdlog.ledger.events.effects import EffectGained
from wyrdlog.projections.house_rules import HouseRules

DYING = "dying"
"""The status, in any game, of someone who is down and may die if no one helps."""

Effect = EffectGained
"""What lasts on a sheet is the event that gave it, with its countdowns run down."""


class Shift(NamedTuple):
    """How much of a number is the doing of effects, and how much would be without the secret ones."""

    in_all: int = 0
    in_the_open: int = 0


class Item(NamedTuple):
    name: str
    number: int
    slots: int
    worn: bool
    armour: int
    shield: str | None
    """The kind of shield that it is, if it is one."""
    durability: int


class Consequence(NamedTuple):
    severity: Severity
    text: str
    track: str
    """The stress track whose extra slot it fills, if any."""
    replaced: str
    recovering: bool = False
    timed: bool = False
    """Whether the scene, session or scenario that its recovery needs has begun."""


class PausedRest(NamedTuple):
    seconds: int
    progress: tuple[int, ...]


class Condition(NamedTuple):
    """One case of a condition. Two diseases, or two poisons, each keep their own terms and timers."""

    name: str
    case: int = 0
    source: str = ""
    by: str = ""
    # Terms for a game that repeats saves or damage. Holds store them for every game, so they stay here.
    save: Any = None
    vs: int = 0
    might: int = 0
    effect: str = ""
    damage: str = ""

    @classmethod
    def of(cls, event: ConditionGained) -> "Condition":
        """The case that an event gives. A game's own event may carry more of the terms than the shared one does."""
        terms: list[Any] = [getattr(event, term, usual) for term, usual in cls._field_defaults.items()]
        return cls(event.condition, *terms)

    @property
    def end_timer(self) -> str:
        """The name of the timer that ends this case, and the key of any other ways in which it ends."""
        return f"{self.name}#{self.case}" if self.case else self.name

    @property
    def repeat_timer(self) -> str:
        """The name of the timer for this case's next damage or save."""
        return f"{self.end_timer}:again"


class Count(NamedTuple):
    """Something counted, such as silver or spell slots. For one of the sheet's own numbers, only `refills` is used."""

    left: int = 0
    most: int = 0
    """0 if there is no maximum."""
    refills: Refills = "never"


class Gauge(NamedTuple):
    """A pool or score: what is left of it, and what it holds when full."""

    label: str
    left: int
    full: int

    def move_to(self, now: "Gauge") -> str:
        return f"{self.label} {self.left} -> {now.left}"


def _in_force(effects: Iterable[Effect]) -> list[Effect]:
    """The effects proper, in the order given. Of two with one title, only the newer is in force."""
    newest: dict[str, Effect] = {}
    for effect in effects:
        if effect.kind == "effect":
            newest.pop(title := effect.title.casefold(), None)
            newest[title] = effect
    return list(newest.values())


def by_what_they_change(effects: Iterable[Effect], kinds: Container[str] | None = None) -> dict[str, list[Effect]]:
    """For each kind of change, such as `save`: the effects in force that make it, with no other change and no clock."""
    found: dict[str, list[Effect]] = {}
    for effect in _in_force(effects):
        for kind in {one.on for one in effect.modifiers if kinds is None or one.on in kinds}:
            modifiers = tuple([one for one in effect.modifiers if one.on == kind])
            found.setdefault(kind, []).append(effect.but(modifiers=modifiers, left=None, save_in=0))
    return found


@dataclass(kw_only=True)
class Character:
    """The part of a sheet that every game shares. A game subclasses it, adds fields, and overrides methods.

    Only the fold changes a sheet. Fields hold immutable values or flat dicts of them, so `copy` is cheap and complete.
    """

    id: str
    name: str
    game: str
    npc: bool = False
    minion: bool = False
    player: str = ""
    succeeds: str = ""
    """The id of the character whose place they took."""
    life: int = 1
    """Which life they are on, in a game where the dead return."""
    dead: bool = False
    lost: bool = False
    """Dead, and beyond any return."""
    away: bool = False
    missed: tuple[Period, ...] = ()
    """Whether a scene has ended, or a session begun, while they have been away."""
    items: dict[str, Item] = field(default_factory=dict)
    actions: dict[str, Action] = field(default_factory=dict)
    aspects: tuple[str, ...] = ()
    high_concept: str = ""
    consequences: dict[str, Consequence] = field(default_factory=dict)
    counts: dict[str, Count] = field(default_factory=dict)
    conditions: dict[str, tuple[Condition, ...]] = field(default_factory=dict)
    timers: dict[str, int] = field(default_factory=dict)
    """The seconds left on each timer, by its name."""
    effects: dict[str, Effect] = field(default_factory=dict)
    """In the order given. Beside effects proper, it has the ways in which a condition or a concentration ends."""
    shifts: dict[str, Shift] = field(default_factory=dict)
    """For each number that effects have moved, how far. The number itself includes that."""
    dependants: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For each thing that they keep up, such as `concentration`, the ids of those whose effects rest on it."""
    imported: dict[str, int] = field(default_factory=dict)
    """What their file gave at the latest import, if they came from one."""
    paused_rest: PausedRest | None = None
    hit_this_scene: bool = False
    consequences_this_scene: int = 0
    died_this_session: bool = False

    spellings: ClassVar[Mapping[str, str]] = {}
    """Other names that people type for the sheet's numbers, such as `hit_points` for `hp`."""
    harm_numbers: ClassVar[tuple[str, ...]] = ()
    """The numbers that record harm, which `summon` does not copy."""
    spent_at_rest: ClassVar[tuple[str, ...]] = ()
    """The numbers that no one may `spend` in a fight."""
    labels: ClassVar[Mapping[str, str]] = {}
    """What the page's forms call a number, a count or a choice, where its own name will not do."""
    usual_pools: ClassVar[Mapping[str, Sequence[str]]] = {}
    """The counts that the game's rules know by name, under a heading. The character form has a box for each."""
    usual_extras: ClassVar[tuple[str, ...]] = ()
    """The numbers that a sheet may lack but many need. The character form shows their boxes unfolded."""
    rare_verbs: ClassVar[tuple[str, ...]] = ()
    """The shared verbs that the game has little use for, which the page offers last."""
    comes_from: ClassVar[str] = ""
    """The tools whose files of a character the game can import, in words."""

    # Numbers. Most games override the first three methods, and need nothing below them.

    def numbers(self) -> dict[str, int]:
        """Every number that `add` and `adjust` may set."""
        return {"life": self.life}

    def gauges(self, rules: HouseRules) -> list[Gauge]:
        """Everything that harm runs down. The first is the main one, which is shown at a glance and charted."""
        return []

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
            "actions": list(self.actions),
            "conditions": list(self.conditions),
            "effects": [effect.title for effect in self.effects_in_force()],
            "away": self.away,
            "aspects": list(self.aspects),
            "consequences": [
                {"severity": held.severity, "text": held.text, "recovering": held.recovering}
                for held in self.consequences.values()
            ],
        }

    def amount(self, name: str, rules: HouseRules) -> int | None:
        """One number or count, as `facts` has it but sooner. Override this for any number that `facts` alters."""
        number = self.number(name)
        return self.counts[name].left if number is None and name in self.counts else number

    def write(self, name: str, value: int) -> None:
        """Set one of `numbers`. Override this for any that is not a field of the same name."""
        setattr(self, name, value)

    def shift(self, name: str, value: int, shift: Shift) -> None:
        """Move one of `numbers` for as long as some effects last."""
        self.write(name, value)
        self.note_shift(name, shift)

    def note_shift(self, name: str, shift: Shift) -> None:
        self.shifts = {number: own for number, own in sorted((self.shifts | {name: shift}).items()) if any(own)}

    def modifier_called(self, word: str) -> int | None:
        """What the `dex` of `ac=13+dex` stands for, or None if nothing."""
        return self.numbers().get(word)

    def accepts_new_number(self, name: str) -> bool:
        """Whether `add` and `adjust` may set a number that the sheet does not have yet."""
        return False

    def unhurt_numbers(self, added_with: dict[str, int]) -> dict[str, int]:
        """The numbers for `summon` to give a fresh copy of this character, from those that they were added with."""
        return {name: value for name, value in added_with.items() if name not in self.harm_numbers}

    def spendable(self, in_a_fight: bool) -> dict[str, int]:
        """What a player may `spend` from their seat, with how much of each is left.

        That is every count, and by default each number named like `luck_points` or, outside a fight, `recovery_dice`.
        It must never be a number such as stress, which they would gladly lose.
        """
        endings = ("_points",) if in_a_fight else ("_points", "_dice")
        numbers = {name: left for name, left in self.numbers().items() if name.endswith(endings)}
        return {thing: count.left for thing, count in self.counts.items()} | numbers

    @property
    def attacks(self) -> dict[str, SavedAttack]:
        """The actions that begin with an attack, by name. The first is their default."""
        return {name: attack for name, action in self.actions.items() if (attack := action.attack)}

    # Status

    @property
    def is_bare(self) -> bool:
        """Whether they were added with no sheet, as a patron, a ship or a purse is."""
        return self.game == registry.BARE

    @property
    def status(self) -> str:
        return "lost" if self.lost else "dead" if self.dead else self.living_status

    @property
    def living_status(self) -> str:
        """Their status while they are not dead: "alive", or a word of their game's such as "dying"."""
        return "alive"

    @property
    def is_gone_for_good(self) -> bool:
        """Whether they can have a successor."""
        return self.dead

    def declarable_statuses(self, rules: HouseRules) -> Sequence[str]:
        """What `adjust NAME status=` takes, beside alive, dead and lost."""
        return ()

    def declare(self, status: str) -> None:
        """Set the status, and bring the rest of the sheet into line with it."""
        self.dead, self.lost = status in ("dead", "lost"), status == "lost"

    # Time and fights

    @property
    def is_idle(self) -> bool:
        """Whether this is an NPC whom neither time nor a new scene or session can change, so that all skip them."""
        was_hurt = self.hit_this_scene or self.consequences_this_scene or self.died_this_session
        return self.npc and not (
            was_hurt or self.timers or self.paused_rest or self.consequences or self.counts or self.effects
        )

    @property
    def feels_time(self) -> bool:
        """Whether their timers run."""
        return not self.dead

    @property
    def is_beaten(self) -> bool:
        """Whether they have no more part in a fight."""
        return self.dead

    @property
    def can_take_a_turn(self) -> bool:
        return not (self.is_beaten or self.away)

    def condition_if_surprised(self, rules: HouseRules) -> str:
        """The condition that surprise gives until the end of their first turn, if their game has one."""
        return ""

    def round_timers(self) -> list[str]:
        """The timers that fall due every round in combat, however long they have left."""
        return []

    def label(self, name: str, rules: HouseRules) -> str:
        """What the page's forms call a number, where its own name will not do."""
        return self.labels.get(name, "")

    def dangers(self) -> set[str]:
        """The states that they are in, such as "Impaired", that stop a `wait` when a player character enters one."""
        return set()

    def rolls_to_attack(self, rules: HouseRules) -> bool:
        """Whether their game's `attack` applies to them. If not, a saved attack is played as a `hit`."""
        return True

    # Conditions and consequences

    @property
    def cases(self) -> list[Condition]:
        """Every case of every condition that they have."""
        return [held for cases in self.conditions.values() for held in cases]

    def extra_consequence_slots(self, severity: Severity) -> list[str]:
        """Any slots beyond the usual one of each severity, each as the name of the track that it belongs to."""
        return []

    # Effects

    def effects_in_force(self) -> list[Effect]:
        return _in_force(self.effects.values())

    def effects_on(self, *kinds: str) -> list[Effect]:
        """The effects that change these things, kind by kind, as `by_what_they_change` gives them.

        A rule that needs no more should ask this. The odds then need not play it again for every other effect.
        """
        if not self.effects:
            return []
        found = by_what_they_change(self.effects.values(), kinds)
        return [effect for kind in kinds for effect in found.get(kind, ())]

    @property
    def concentrating_on(self) -> str:
        return ""

    def keeps_up(self, what: str) -> bool:
        """Whether they can still keep up what others' effects rest on, such as `concentration`."""
        return not self.dead

    def has(self, condition: str) -> bool:
        """Whether a condition is on them and has its effect."""
        return condition in self.conditions

    def number(self, name: str) -> int | None:
        return self.numbers().get(name)

    def minds_damage_of(self, damage_type: str) -> bool:
        """Whether damage of this type does anything to them that damage of no type would not."""
        return False

    def own_number(self, name: str) -> int:
        """One of their numbers, as it would be with no effect on it."""
        return self.numbers()[name] - self.shifts.get(name, Shift()).in_all

    def veiled(self) -> Self:
        """The sheet as players may see it: with no secret effect, and nothing that would give away an NPC's numbers."""
        if not (self.effects or self.dependants):
            return self
        known = self.copy()
        known.effects = {key: seen for key, effect in self.effects.items() if (seen := effect.without_secrets())}
        known.dependants = {}
        for name, (in_all, in_the_open) in self.shifts.items():
            if in_all != in_the_open and name in (numbers := known.numbers()):
                known.shift(name, numbers[name] - in_all + in_the_open, Shift(in_the_open, in_the_open))
        return known

    # What audits follow

    def shortfalls(self, rules: HouseRules) -> list[int]:
        """How much harm they carry: by default, how far each gauge is from full."""
        return [gauge.full - gauge.left for gauge in self.gauges(rules)]

    def troubles(self, rules: HouseRules) -> dict[str, int]:
        """Everything that can count against them, each as a number that is higher the worse it is."""
        facts = self.facts(rules)
        armour = facts.get("armour", sum(item.armour for item in self.items.values() if item.worn))
        return {
            **{f"shortfall {i}": amount for i, amount in enumerate(self.shortfalls(rules))},
            **{f"most {gauge.label}": -gauge.full for gauge in self.gauges(rules)},
            **{f"has {name}": 1 for name in (*facts.get("conditions", ()), *self.consequences)},
            "armour": -armour,
            "down": self.status != "alive",
            **self.troubles_by_effects(),
        }

    def troubles_by_effects(self) -> dict[str, int]:
        """Each change that an effect makes: 1 for a bane, and -1 for a blessing, whose end is then a trouble too."""
        found = {
            f"{name} shifted": -shift.in_all for name, shift in self.shifts.items() if name not in self.harm_numbers
        }
        for effect in self.effects_in_force():
            title = effect.title.casefold()
            for on, only, operator, value in effect.modifiers:
                if on != "number" and (operator != "=" or value.endswith("advantage")):
                    lowers = operator == "-=" or value.endswith("disadvantage")
                    found[f"{title} on {on}.{only}"] = 1 if lowers != (on == "attacked") else -1
            if effect.each_turn_command:
                found[f"{title} each turn"] = 1 if verb_of(effect.each_turn_command[0]) == "hit" else -1
        return found

    def without_effects(self, but: Self) -> Self:
        """The sheet with no effects but those that another sheet has too."""
        bare = self.copy()
        bare.effects = {key: effect for key, effect in self.effects.items() if key in but.effects}
        for name, shift in self.shifts.items():
            numbers, kept = bare.numbers(), but.shifts.get(name, Shift())
            if name in numbers and abs(shift.in_all) > abs(kept.in_all):
                bare.shift(name, numbers[name] - shift.in_all + kept.in_all, kept)
        return bare

    def awaited_healers(self) -> set[str]:
        """The ids of the healers whose help is on its way to them."""
        return set()

    # Copying and comparing

    def copy(self) -> Self:
        copied = object.__new__(type(self))
        copied.__dict__ = values = vars(self).copy()
        for name in self._dict_fields():
            values[name] = values[name].copy()
        return copied

    def frozen(self) -> tuple[object, ...]:
        """The sheet as a hashable value. Unlike `==`, it tells apart dicts in another order, as a rule could."""
        values = vars(self)
        return tuple((values | {name: tuple(values[name].items()) for name in self._dict_fields()}).values())

    @classmethod
    @cache
    def _dict_fields(cls) -> list[str]:
        made = {field.name: field.default_factory() for field in fields(cls) if field.default_factory is not MISSING}
        return [name for name, value in made.items() if isinstance(value, dict)]


def are_alike(one: Character | None, other: Character | None) -> bool:
    """Whether two sheets are equal, with everything in the same order, so that no rule could tell them apart."""
    return one is other or bool(one and other and vars(one) == vars(other) and one.frozen() == other.frozen())


def is_player_character(who: Character) -> bool:
    return not (who.npc or who.is_bare)


def sheet_type(game: str) -> type[Character]:
    sheet: type[Character] = registry.load(game).sheet
    return sheet
