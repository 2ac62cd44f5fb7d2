"""A fifth edition sheet, and all that follows from it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast, get_args

from wyrdlog.gamekit import CONCENTRATION_TERMS, HOUR, ROUND, Character, Condition, Gauge, HouseRule, HouseRules
from wyrdlog.games.fifth.events import ABILITY_NAMES, Ability, ConditionName, DamageType, DefenceKind

EDITION = HouseRule("edition", ("2024", "2014"), "whose rules hold, where the two differ")

ABILITIES: tuple[Ability, ...] = get_args(Ability)
DAMAGE_TYPES: tuple[str, ...] = get_args(DamageType)
CONDITIONS: tuple[str, ...] = get_args(ConditionName)
HELPLESS = ("unconscious", "paralyzed", "petrified", "stunned")
INCAPACITATING = (*HELPLESS, "incapacitated")
SURPRISED = "surprised"
_SKILLS_OF: dict[Ability, tuple[str, ...]] = {
    "str": ("athletics",),
    "dex": ("acrobatics", "sleight-of-hand", "stealth"),
    "int": ("arcana", "history", "investigation", "nature", "religion"),
    "wis": ("animal-handling", "insight", "medicine", "perception", "survival"),
    "cha": ("deception", "intimidation", "performance", "persuasion"),
}
SKILLS = {skill: ability for ability, skills in _SKILLS_OF.items() for skill in skills}
NUMBERS = ("max_hp", "hp", "temp", "ac", "level", "hit_die", "hit_dice", "exhaustion", "successes", "failures")
SAVES = [f"{ability}_save" for ability in ABILITIES]
SKILL_NUMBERS = {skill.replace("-", "_"): skill for skill in SKILLS}
BONUSES = ("initiative", "spell_attack", "spell_mod", *SKILL_NUMBERS)
PHYSICAL = ("bludgeoning", "piercing", "slashing")
HALTS = {f"halted_by_{damage_type}": damage_type for damage_type in DAMAGE_TYPES}
SWITCHES = ("undying", *HALTS)
EXTRAS = frozenset({*BONUSES, *SWITCHES, "spell_dc", "regeneration"} - {"initiative"})
"""The numbers that a sheet has only once they are given."""
HIGHEST_SLOT = 9
SLOTS = {f"slot{level}": level for level in range(1, HIGHEST_SLOT + 1)}
POOLS = {"Spell slots": tuple(SLOTS)}
LABELS = {
    **{slot: f"Level {level} slots" for slot, level in SLOTS.items()},
    "spell_mod": "Spellcasting modifier",
    "successes": "Death saves made",
    "failures": "Death saves failed",
}
SPELLINGS = {
    **{name.lower(): ability for ability, name in ABILITY_NAMES.items()},
    **dict.fromkeys(("armor_class", "armour_class"), "ac"),
    "hit_points": "hp",
    "hd": "hit_dice",
}
DEFENCE_FACTS = {"resist": "resistances", "immune": "immunities", "vulnerable": "vulnerabilities"}
FATAL_EXHAUSTION = 6
DECIDING_SAVES = 3
LONGEST_TIME_STABLE = 4 * HOUR

# Timers. A capital keeps each apart from any word that `afflict` can give.
DEATH_SAVE = "Death save"
WAKING = "Waking"
KNOCKED_OUT = "Knocked out"
CONCENTRATION = CONCENTRATION_TERMS
NEXT_LONG_REST = "Next long rest"
BROKEN_REST = "Broken rest"


def is_2014(rules: HouseRules) -> bool:
    return EDITION.under(rules) == "2014"


def modifier(score: int) -> int:
    return (score - 10) // 2


class Defence(NamedTuple):
    kind: DefenceKind
    against: str
    """A damage type, `all`, or a condition."""
    when: str = ""
    """When it applies, if not always. Unless that is against the nonmagical, it is only shown."""

    @property
    def is_against_the_nonmagical(self) -> bool:
        return "nonmagical" in self.when.replace(" ", "")

    @property
    def is_only_shown(self) -> bool:
        return bool(self.when) and not self.is_against_the_nonmagical

    @property
    def key(self) -> str:
        """The defence's name among a sheet's numbers, as in `resist_slashing_from_nonmagical_weapons`."""
        return "_".join([self.kind, self.against, *self.when.split()])

    @classmethod
    def named(cls, key: str) -> "Defence | None":
        kind, against, *when = *re.split("[_ ]+", key), ""
        is_sound = against in (*DAMAGE_TYPES, "all") or (kind == "immune" and against in CONDITIONS)
        if kind not in get_args(DefenceKind) or not is_sound:
            return None
        return cls(cast(DefenceKind, kind), against, " ".join(when).strip())


@dataclass(kw_only=True)
class Sheet(Character):
    max_hp: int = 1
    """The maximum before draining and exhaustion. See `maximum`."""
    hp: int = 1
    temp: int = 0
    ac: int = 10
    level: int = 1
    hit_die: int = 8
    hit_dice: int = 1
    exhaustion: int = 0
    successes: int = 0
    failures: int = 0
    initiative: int | None = None
    """Their bonus, if it is not their Dexterity modifier."""
    stable: bool = False
    concentration: str = ""
    rest_owed: int = 0
    """The seconds that an interrupted long rest still needs."""
    defences: tuple[Defence, ...] = ()
    scores: dict[str, int] = field(default_factory=lambda: dict.fromkeys(ABILITIES, 10))
    saves: dict[str, int] = field(default_factory=dict)
    """Save bonuses that replace an ability's modifier."""
    extras: dict[str, int] = field(default_factory=dict)
    """Those of `EXTRAS` that they have."""
    is_halted: bool = False
    """Whether damage has stopped their next regeneration."""
    drained: dict[str, int] = field(default_factory=dict)
    """What each score, or under `hp` the maximum, has lost until a long rest."""

    spellings = SPELLINGS
    labels = LABELS
    comes_from = "D&D Beyond or Foundry"
    usual_pools = POOLS
    usual_extras = ("spell_dc", "spell_attack", "spell_mod")
    rare_verbs = ("aspect", "consequence", "treat", "scenario", "milestone")
    harm_numbers = ("hit_dice", "exhaustion", "successes", "failures")
    spent_at_rest = ("hit_dice",)

    def score(self, ability: str) -> int:
        return max(0, self.scores[ability] - self.drained.get(ability, 0))

    def modifier(self, ability: str) -> int:
        return modifier(self.score(ability))

    def modifier_called(self, word: str) -> int | None:
        return self.modifier(word) if word in ABILITIES else None

    def save_modifier(self, ability: str) -> int:
        return self.in_place_of(ability, self.saves.get(ability))

    def check_modifier(self, ability: str, skill: str) -> int:
        return self.in_place_of(ability, self.extras.get(skill.replace("-", "_")))

    def in_place_of(self, ability: str, bonus: int | None) -> int:
        """A bonus that replaces an ability's modifier, if there is one, less what draining has taken from that."""
        return self.modifier(ability) + (0 if bonus is None else bonus - modifier(self.scores[ability]))

    @property
    def is_undying(self) -> bool:
        """Whether their regeneration keeps them from dying at 0 hit points."""
        return bool(self.extras.get("undying") and self.extras.get("regeneration"))

    def maximum(self, rules: HouseRules) -> int:
        most = max(0, self.max_hp - self.drained.get("hp", 0))
        return most // 2 if self.exhaustion >= 4 and most > 1 and is_2014(rules) else most

    def is_bloodied(self, rules: HouseRules) -> bool:
        return not self.dead and self.hp * 2 <= self.maximum(rules)

    # Conditions and defences

    @property
    def is_out_cold(self) -> bool:
        """Whether they are unconscious from damage, as against from `afflict`."""
        return not self.dead and (self.hp == 0 or KNOCKED_OUT in self.timers)

    def has(self, condition: str) -> bool:
        if condition == "unconscious" and self.is_out_cold:
            return True
        return condition in self.conditions and not self.is_immune_to(condition)

    def having(self, *conditions: str) -> tuple[str, ...]:
        """Whichever of the given conditions affect this character."""
        return tuple(filter(self.has, conditions)) if self.conditions or self.is_out_cold else ()

    def is_immune_to(self, condition: str) -> bool:
        if condition == "poisoned" and self.has("petrified"):
            return True
        return condition in CONDITIONS and Defence("immune", condition) in self.all_defences

    @property
    def all_defences(self) -> tuple[Defence, ...]:
        """Their own defences, and those that effects give."""
        if not (modifiers := [one for effect in self.effects_on(*DEFENCE_FACTS) for one in effect.modifiers]):
            return self.defences
        given = (Defence(cast(DefenceKind, one.on), against) for one in modifiers for against in one.value.split(","))
        return tuple(dict.fromkeys((*self.defences, *given)))

    def has_a_secret_defence(self, against: Iterable[str]) -> bool:
        secret = [one for effect in self.effects_on(*DEFENCE_FACTS) if effect.secret for one in effect.modifiers]
        return any({*one.value.split(",")} & {*against} for one in secret)

    def defences_against(self, damage_type: str, is_mundane: bool) -> set[DefenceKind]:
        """The kinds of defence that apply. Two of one kind count as one."""
        held = (one for one in self.all_defences if one.against in (damage_type, "all"))
        kinds = {one.kind for one in held if not one.when or (is_mundane and one.is_against_the_nonmagical)}
        return kinds | {"resist"} if self.has("petrified") else kinds

    def set_defence(self, defence: Defence, held: bool) -> None:
        self.defences = tuple(sorted({*self.defences, defence} if held else {*self.defences} - {defence}))

    # Status

    @property
    def living_status(self) -> str:
        return "alive" if self.hp else "stable" if self.stable else "dying"

    @property
    def is_idle(self) -> bool:
        return super().is_idle and self.status != "dying"

    @property
    def feels_time(self) -> bool:
        """Conditions run out on the dead too, who may yet be revived."""
        return not self.dead or bool(self.timers)

    def declarable_statuses(self, rules: HouseRules) -> list[str]:
        return ["dying", "stable"]

    def declare(self, status: str) -> None:
        was_dead, was_down = self.dead, self.hp == 0
        super().declare(status)
        for timer in (DEATH_SAVE, WAKING, KNOCKED_OUT):
            self.timers.pop(timer, None)
        self.stable = status == "stable"
        if was_dead and not self.dead:
            self.exhaustion = min(self.exhaustion, FATAL_EXHAUSTION - 1)
            if self.drained.get("hp", 0) >= self.max_hp:
                self.write("drained_hp", self.max_hp - 1)
        if status in ("alive", "stable") or (was_dead and not self.dead):
            self.successes = self.failures = 0
        if status == "alive":
            self.hp = max(1, self.hp)
            self.paused_rest = None if was_down else self.paused_rest  # so that their next rest counts
            return
        self.hp = 0
        self.stop_concentrating()
        if self.dead:
            self.temp = 0
            return
        self.fall_prone()
        self.timers |= {WAKING: LONGEST_TIME_STABLE} if self.stable else {DEATH_SAVE: ROUND}

    def fall_prone(self) -> None:
        if not self.is_immune_to("prone"):
            self.timers.pop("prone", None)
            self.effects.pop("prone", None)
            if all(held.case for held in self.conditions.get("prone", ())):
                self.conditions["prone"] = (*self.conditions.get("prone", ()), Condition("prone"))

    def stop_concentrating(self) -> None:
        self.concentration = ""
        self.timers.pop(CONCENTRATION, None)
        self.effects.pop(CONCENTRATION, None)

    @property
    def concentrating_on(self) -> str:
        return self.concentration

    def keeps_up(self, what: str) -> bool:
        """Beside concentration there is a grapple, which ends when the grappler is incapacitated."""
        return bool(self.concentration) if what == "concentration" else not (self.dead or self.having(*INCAPACITATING))

    def condition_if_surprised(self, rules: HouseRules) -> str:
        return SURPRISED if is_2014(rules) else ""

    # Numbers

    def numbers(self) -> dict[str, int]:
        return {
            **{name: getattr(self, name) for name in NUMBERS},
            **self.scores,
            **({} if self.initiative is None else {"initiative": self.initiative}),
            **{f"{ability}_save": bonus for ability, bonus in self.saves.items()},
            **self.extras,
            **{f"drained_{what}": amount for what, amount in self.drained.items()},
            **{defence.key: 1 for defence in self.defences},
            **super().numbers(),
        }

    def number(self, name: str) -> int | None:
        """A spell's DC is read alone, so that the odds do not take a casting to depend on the whole sheet."""
        return self.extras.get(name) if name in EXTRAS else super().number(name)

    def minds_damage_of(self, damage_type: str) -> bool:
        is_defended = self.defences_against(damage_type, True) != self.defences_against("", True)
        return is_defended or bool(self.extras.get(f"halted_by_{damage_type}"))

    def write(self, name: str, value: int) -> None:
        if name in ABILITIES:
            self.scores[name] = value
        elif name in EXTRAS:
            self.extras[name] = value
        elif defence := Defence.named(name):
            self.set_defence(defence, value > 0)
        elif name.endswith("_save"):
            self.saves[name.removesuffix("_save")] = value
        elif name.startswith("drained_"):
            drained = self.drained | {name.removeprefix("drained_"): value}
            self.drained = {what: amount for what, amount in sorted(drained.items()) if amount}
        elif name == "level":  # each new level brings its hit die
            self.hit_dice, self.level = max(0, self.hit_dice + value - self.level), value
        else:
            if name == "hp" and not self.dead and bool(value) != bool(self.hp):
                self.declare("alive" if value else "dying")
            super().write(name, value)

    def accepts_new_number(self, name: str) -> bool:
        return name in (*SAVES, "initiative", *EXTRAS) or Defence.named(name) is not None

    def unhurt_numbers(self, added_with: dict[str, int]) -> dict[str, int]:
        """A copy has the defences that this character has now, since `resist` is the usual way to give them."""
        kept = {name: value for name, value in super().unhurt_numbers(added_with).items() if not Defence.named(name)}
        return kept | {defence.key: 1 for defence in self.defences}

    def gauges(self, rules: HouseRules) -> list[Gauge]:
        most = max(1, self.maximum(rules))
        return [Gauge("Hit points", min(self.hp, most), most)]

    def troubles(self, rules: HouseRules) -> dict[str, int]:
        return {
            **super().troubles(rules),
            **{f"drained {what}": amount for what, amount in self.drained.items()},
            **{held.key: 1 if held.kind == "vulnerable" else -1 for held in self.all_defences},
            "has unconscious": self.dead or self.has("unconscious"),  # or a death would seem to mend it
            "armour": -self.ac,
            "exhaustion": self.exhaustion,
            "failures": self.failures,
            "dying": self.status in ("dying", "dead", "lost"),
        }

    def amount(self, name: str, rules: HouseRules) -> int | None:
        if name in ("hp", "max_hp"):
            return min(self.hp, self.maximum(rules)) if name == "hp" else self.maximum(rules)
        return self.score(name) if name in ABILITIES else super().amount(name, rules)

    def facts(self, rules: HouseRules) -> dict[str, Any]:
        most, kept_apart = self.maximum(rules), {defence.key for defence in self.defences}
        return {
            **super().facts(rules),
            **{name: value for name, value in self.numbers().items() if name not in kept_apart},
            **{ability: self.score(ability) for ability in ABILITIES},
            "max_hp": most,
            "hp": min(self.hp, most),
            "bloodied": self.is_bloodied(rules),
            "concentration": self.concentration,
            "conditions": list(dict.fromkeys([*self.having("unconscious"), *self.conditions])),
            **{
                key: [f"{held.against} {held.when}".strip() for held in self.all_defences if held.kind == kind]
                for kind, key in DEFENCE_FACTS.items()
            },
        }
