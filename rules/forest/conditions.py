"""Conditions: the injuries that attribute damage brings, and the twenty Special ones."""

from typing import Annotated

from ledger.duration import DAY, ROUND, TICK, WEEK, Duration
from ledger.events import forest
from ledger.events.core import TimerStarted
from ledger.events.forest import Attribute, D20Tested
from ledger.refusal import Refusal
from ledger.wording import quoted
from projections.forest import Condition, Sheet, tier
from rules.command import Each, Moot, source_fields
from rules.common.numbers import keep_in_bounds
from rules.fields import Kind, Option, Source, Word
from rules.forest.d20 import EASY, INJURIES, LEAST_TARGET_BY_TIER, Target, might_of
from rules.turn import Turn

MINOR, MODERATE, SEVERE, EXTREME = range(4)
LEVELS = {name: (attribute, level) for attribute, names in INJURIES.items() for level, name in enumerate(names)}
SPECIAL = (
    *("bleeding", "blinded", "bound", "charmed", "cursed", "diseased", "distracted", "dominated", "exhausted"),
    *("frightened", "locked", "petrified", "poisoned", "prone", "restrained", "sickened", "slowed", "stunned"),
)
DERIVED = {
    "encumbered": "the pack: use `give` and `drop`",
    "fatigued": "the markers: use `fatigue` and `rest`",
}
NAMES = {name: name for name in (*LEVELS, *SPECIAL, *DERIVED)} | {
    "held": "restrained",
    "knocked-prone": "prone",
    "brutalized": "brutalised",
    "traumatized": "traumatised",
}
SHAKEN_OFF = ("restrained", "frightened")
"""These repeat their save."""

Named = Annotated[str, Word("CONDITION", words=NAMES)]


def title(name: str) -> str:
    return name.replace("-", " ").title()


def level_of(name: str) -> int:
    """A Special Condition counts as Minor: there is nothing below it."""
    return LEVELS[name][1] if name in LEVELS else MINOR


def injuries(who: Sheet, up_to: int = EXTREME) -> list[str]:
    """Those held, the mildest first."""
    return sorted((name for name in who.conditions if name in LEVELS and level_of(name) <= up_to), key=level_of)


def band(score: int, maximum: int) -> int:
    """The level of Condition for all the damage that an attribute now carries."""
    damage = maximum - score
    return EXTREME if score <= 2 else SEVERE if 2 * damage > maximum else MODERATE if damage >= 3 else MINOR


def injure(turn: Turn, who: Sheet, attribute: Attribute, level: int) -> None:
    """Fill one slot. A full slot neither escalates nor rolls again."""
    name = INJURIES[attribute][level]
    if name in who.conditions:
        return
    seconds = turn.roll(who, "severe-weeks", 6) * WEEK if level == SEVERE else None
    turn.emit(forest.ConditionGained(who=who.id, condition=name, seconds=seconds))
    if level == SEVERE and turn.roll(who, "lasting-loss", 100, _lasts) <= 50 and who.maxima[attribute] > 1:
        turn.emit(forest.MaximumLost(who=who.id, attribute=attribute))
        keep_in_bounds(turn, who, {})


def _lasts(face: int) -> bool:
    return face <= 50


def bear_might(turn: Turn, who: Sheet, saved: D20Tested) -> None:
    """Any save against Tier III leaves an injury, and so does a natural 20 against Tier II."""
    if who.dead:
        return
    if tier(saved.might) == 3:
        injure(turn, who, saved.attribute, MODERATE)
    elif tier(saved.might) == 2 and saved.face == 20:
        injure(turn, who, saved.attribute, MINOR)


def end(turn: Turn, who: Sheet, *names: str) -> None:
    for name in names:
        if name in who.conditions:
            turn.emit(forest.ConditionEnded(who=who.id, condition=name))


def expire(turn: Turn, who: Sheet, *names: str) -> None:
    """Their time is up. Under `step-down`, an injury becomes the next lower one."""
    for name in sorted(names, key=level_of):
        end(turn, who, name)
        if level_of(name) > MINOR and turn.rule("condition-expiry") == "step-down":
            attribute, level = LEVELS[name]
            if (lower := INJURIES[attribute][level - 1]) not in who.conditions:
                turn.emit(forest.ConditionGained(who=who.id, condition=lower))


def repeat(turn: Turn, who: Sheet, name: str) -> None:
    """Time the next loss or save, for a Condition that has one."""
    held = who.conditions[name]
    if name == "bleeding" or (name in SHAKEN_OFF and held.save):
        turn.emit(TimerStarted(who=who.id, timer=f"{name}:again", seconds=TICK))
    elif held.damage:
        turn.emit(TimerStarted(who=who.id, timer=f"{name}:again", seconds=DAY))


def refuse_if_derived(name: str) -> None:
    if name in DERIVED:
        raise Refusal(f"{name.title()} cannot be given or cured directly.", f"It follows from {DERIVED[name]}.")


class Afflict(Each):
    """Any injury or Special Condition, with no roll. Given again, it takes the new terms.

    wyrdlog afflict Mira poisoned --for 3 hours --effect "sees double"
    wyrdlog afflict Mira restrained --from Spider --save corpus --vs 13
    """

    tag = "forest.afflict"
    condition: Named
    lasting: Annotated[Duration | None, Option("How long it lasts.", "DURATION", Kind.DURATION, "--for")] = None
    source: Source = None
    save: Annotated[Attribute | None, Option("The save that ends it.", "ATTRIBUTE")] = None
    vs: Target = EASY
    effect: Annotated[str, Option("What else it does, for the sheet.", "TEXT")] = ""
    damage: Annotated[str, Option("What a disease costs each day.", "AMOUNT", Kind.AMOUNT)] = ""

    def each(self, turn: Turn, who: Sheet) -> None:
        name = self.condition
        refuse_if_derived(name)
        if self.damage and name != "diseased":
            raise Refusal("Only Diseased has a daily --damage.", "Record other damage with `wyrdlog hit`.")
        if self.lasting and not self.lasting.seconds:
            raise Refusal("A count has no length.", "Give --for in rounds, hours or days.")
        might = might_of(turn, self.source, self.save) if self.save else 0
        gained = forest.ConditionGained(
            who=who.id,
            condition=name,
            seconds=self.lasting.seconds if self.lasting else ROUND if name == "locked" else None,
            save=self.save,
            vs=max(self.vs, LEAST_TARGET_BY_TIER[tier(might)]),
            might=might,
            effect=self.effect,
            damage=self.damage,
            **source_fields(self.source),
        )
        if who.conditions.get(name) == Condition.of(gained) and gained.seconds == who.timers.get(name):
            raise Moot(
                f"{who.name} already has the {title(name)} Condition.", "Give other terms to change it, or `cure` it."
            )
        turn.emit(gained)
        repeat(turn, who, name)


class Cure(Each):
    """Ends one Condition, whatever its duration.

    wyrdlog cure Mira poisoned
    """

    tag = "forest.cure"
    condition: Named

    def each(self, turn: Turn, who: Sheet) -> None:
        refuse_if_derived(self.condition)
        if self.condition not in who.conditions:
            raise Moot(
                f"{who.name} does not have the {title(self.condition)} Condition.",
                f"See their Conditions with `wyrdlog show {quoted(who.name)}`.",
            )
        end(turn, who, self.condition)
