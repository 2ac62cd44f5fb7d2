"""Conditions: the injuries that attribute damage brings, and the twenty Special ones."""

from contextlib import AbstractContextManager, nullcontext
from typing import Annotated, Any, Self

from wyrdlog import gamekit as kit
from wyrdlog.games.forest import events
from wyrdlog.games.forest.d20 import EASY, EVEN, INJURIES, LEAST_TARGET_BY_TIER, Edge, Target, might_of, test
from wyrdlog.games.forest.events import Attribute, D20Tested
from wyrdlog.games.forest.sheet import Sheet, tier

EXPIRY = kit.HouseRule(
    "condition-expiry",
    ("end", "step-down"),
    "what an injury does when its time is up",
    labels=("It ends", "It becomes the next milder one"),
)

MINOR, MODERATE, SEVERE, EXTREME = range(4)
LEVELS = {name: (attribute, level) for attribute, names in INJURIES.items() for level, name in enumerate(names)}
SPECIAL = (
    *("bleeding", "blinded", "bound", "charmed", "cursed", "diseased", "distracted", "dominated", "exhausted"),
    *("frightened", "locked", "petrified", "poisoned", "prone", "restrained", "sickened", "slowed", "stunned"),
)
CANNOT_ACT = ("stunned", "petrified", "restrained")
TO_END = "save-to-end"
"""The purpose of a save against an effect."""
DERIVED = {"encumbered": "the pack: use `give` and `drop`", "fatigued": "the markers: use `fatigue` and `rest`"}
NAMES = {name: name for name in (*LEVELS, *SPECIAL, *DERIVED)} | {
    "held": "restrained",
    "knocked-prone": "prone",
    "brutalized": "brutalised",
    "traumatized": "traumatised",
}

Named = Annotated[str, kit.Word("CONDITION", words=NAMES)]


def title(name: str) -> str:
    return name.replace("-", " ").title()


def level_of(name: str) -> int:
    """A Condition's level. A Special Condition counts as Minor, since there is nothing below it."""
    return LEVELS[name][1] if name in LEVELS else MINOR


def injuries(who: Sheet, up_to: int = EXTREME) -> list[str]:
    """The injuries that a character has, the mildest first."""
    return sorted((name for name in who.conditions if name in LEVELS and level_of(name) <= up_to), key=level_of)


def band(score: int, maximum: int) -> int:
    """The level of injury for all the damage that an attribute now carries."""
    damage = maximum - score
    return EXTREME if score <= 2 else SEVERE if 2 * damage > maximum else MODERATE if damage >= 3 else MINOR


def injure(turn: kit.Turn, who: Sheet, attribute: Attribute, level: int) -> None:
    """Give the injury of one attribute and level. If they have it already, it neither worsens nor rolls again."""
    name = INJURIES[attribute][level]
    if name in who.conditions:
        return
    seconds = turn.roll(who, "severe-weeks", 6) * kit.WEEK if level == SEVERE else None
    turn.emit(events.ConditionGained(who=who.id, condition=name, seconds=seconds))
    if level == SEVERE and _lasts(turn.roll(who, "lasting-loss", 100, _lasts)) and who.maxima[attribute] > 1:
        turn.emit(events.MaximumLost(who=who.id, attribute=attribute))
        kit.keep_in_bounds(turn, who, {})


def _lasts(face: int) -> bool:
    return face <= 50


def injure_by_might(turn: kit.Turn, who: Sheet, saved: D20Tested) -> None:
    """Give the injury that follows any save against Tier III, or a natural 20 against Tier II."""
    if who.dead:
        return
    if tier(saved.might) == 3:
        injure(turn, who, saved.attribute, MODERATE)
    elif tier(saved.might) == 2 and saved.face == 20:
        injure(turn, who, saved.attribute, MINOR)


def end(turn: kit.Turn, who: Sheet, *names: str) -> None:
    for name in names:
        if name in who.conditions:
            turn.emit(events.ConditionEnded(who=who.id, condition=name))


def end_case(turn: kit.Turn, who: Sheet, held: kit.Condition) -> None:
    """End one case. The Condition ends with its last."""
    is_last = len(who.conditions[held.name]) == 1
    turn.emit(events.ConditionEnded(who=who.id, condition=held.name, case=None if is_last else held.case))


def run_out(turn: kit.Turn, who: Sheet, cases: list[kit.Condition]) -> None:
    for held in sorted(cases, key=lambda held: (level_of(held.name), held.name)):
        if len(who.conditions[held.name]) == 1:
            expire(turn, who, held.name)
        else:
            end_case(turn, who, held)


def expire(turn: kit.Turn, who: Sheet, *names: str) -> None:
    """End Conditions whose time is up. Under `step-down`, an injury becomes the next lower one."""
    for name in sorted(names, key=level_of):
        end(turn, who, name)
        if level_of(name) > MINOR and EXPIRY.under(turn.state.rules) == "step-down":
            attribute, level = LEVELS[name]
            if (lower := INJURIES[attribute][level - 1]) not in who.conditions:
                turn.emit(events.ConditionGained(who=who.id, condition=lower))


def repeat(turn: kit.Turn, who: Sheet, held: kit.Condition, seconds: int | None = None) -> None:
    """Start the timer for a case's next damage or save, if it has either."""
    if held.name == "bleeding" or held.damage or held.save:
        interval = kit.DAY if held.name == "diseased" else kit.TICK
        turn.emit(kit.TimerStarted(who=who.id, timer=held.repeat_timer, seconds=seconds or interval))


def dice_of(turn: kit.Turn, held: kit.Condition) -> AbstractContextManager[None]:
    """Keep the dice of one numbered case apart from those of others."""
    return turn.occasion(f"entry {held.case}") if held.case else nullcontext()


def save_to_end(turn: kit.Turn, who: Sheet, held: kit.Condition, edge: Edge) -> None:
    if who.dead or not held.save:
        return
    with dice_of(turn, held):
        saved = test(turn, who, held.name, held.save, held.vs, edge, might=held.might, against=held.source)
    if saved.success:
        end_case(turn, who, held)
    injure_by_might(turn, who, saved)


def described(held: kit.Condition) -> str:
    """A case's terms in words, to tell it from other cases."""
    save = f"{held.save.title()} save against {held.vs}" if held.save else ""
    terms = (held.effect, held.source and f"from {held.source}", held.damage and f"{held.damage} damage", save)
    return "; ".join(filter(None, terms))


def unable(who: Sheet) -> kit.Unable | None:
    """Why a character cannot act, if they cannot. They still make their saves."""
    name = kit.quoted(who.name)
    for condition in CANNOT_ACT:
        if condition in who.conditions:
            return kit.unable_by(who, condition, condition.title())
    if who.held_by_ceiling:
        hint = "With food and water, a Short Rest frees them: `$next`."
        return kit.Unable("held by the Fatigue Ceiling", hint, f"rest short {name}")
    if who.fatigue and who.slots_used > who.slots:
        return kit.Unable("Immobilised by Fatigue that has no slot", "Make room with `$next`.", f"drop {name} ITEM")
    if who.status != "alive":
        state, attribute = ("in a coma", "spiritus") if who.status == "coma" else (who.status, "anima")
        return kit.Unable(state, "A Full Rest wakes them, or `$next`.", f"heal {name} 1 --attribute {attribute}")
    return None


def refuse_if_derived(name: str) -> None:
    if name in DERIVED:
        raise kit.Refusal(f"{name.title()} cannot be given or cured directly.", f"It follows from {DERIVED[name]}.")


class Afflict(kit.Afflicting):
    """Any injury or Special Condition, with no roll. Given again on the same terms, it keeps the longer
    time. On other terms it is a second case, which runs beside the first.

    wyrdlog afflict Mira poisoned --for 3 hours --effect "sees double"
    wyrdlog afflict Mira restrained --from Spider --save corpus --vs 13
    """

    tag = "forest.afflict"
    condition: Named
    save: Annotated[
        Attribute | None,
        kit.Option("The save that ends it: each turn or Tick, or for a disease each day.", "ATTRIBUTE"),
    ] = None
    vs: Target = EASY
    effect: Annotated[str, kit.Option("What else it does, for the sheet.", "TEXT")] = ""
    damage: Annotated[str, kit.Option("What a disease costs each day.", "AMOUNT", kit.Kind.AMOUNT)] = ""
    numbered: bool = False
    """Whether the case takes the entry's number, so that it keeps its dice whatever becomes of other cases."""

    @classmethod
    def as_typed(cls, fields: dict[str, Any]) -> Self:
        """Number a new case that rolls dice. One stored without a number stays so, since its dice were recorded so."""
        rolls = fields.get("damage") or fields.get("save")
        return super().as_typed({"numbered": True} | fields if rolls else fields)

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        name = self.condition
        self.refuse_idle_options(turn)
        might = might_of(turn, self.source, self.save) if self.save else 0
        has_a_clock = self.lasting or self.ends_before or self.ends_after
        timed = self.but(lasting=kit.Duration(1, "round")) if name == "locked" and not has_a_clock else self
        ways_to_end = timed.with_terms(turn, who, kit.terms_of(who, name))
        is_only_timed = kit.is_only_timed(ways_to_end)
        gained = events.ConditionGained(
            who=who.id,
            condition=name,
            seconds=ways_to_end.left if is_only_timed else None,
            save=self.save,
            vs=max(self.vs, LEAST_TARGET_BY_TIER[tier(might)]),
            might=might,
            effect=self.effect,
            damage=self.damage,
            case=turn.place if self.numbered or name in who.conditions else 0,
            **kit.source_fields(self.source),
        )
        cases, terms = who.conditions.get(name, ()), kit.Condition.of(gained)
        alike = (held for held in cases if held._replace(case=gained.case) == terms and _ends_by_time(ways_to_end))
        same = next((held for held in alike if _ends_by_time(who.effects.get(held.end_timer))), None)
        if same and is_only_timed and same.end_timer not in who.effects:
            gained = _prolonged(who, same, gained)
        elif same:  # a turn of a fight counts one of the two, so the new clock takes the old one's place
            _refuse_if_shorter(who, same, ways_to_end.left)
            gained, is_only_timed = gained.but(case=same.case, seconds=None), False
        under_way = cases[0] if cases and name == "bleeding" else same  # all wounds bleed as one
        next_due = who.timers.get(under_way.repeat_timer) if under_way else None
        turn.emit(gained) if is_only_timed else kit.begin_case(turn, who, gained, ways_to_end)
        if not (name == "dominated" and self.meaning):  # they save only when told, by `cure --save`
            repeat(turn, who, kit.Condition.of(gained), next_due)

    def refuse_idle_options(self, turn: kit.Turn) -> None:
        refuse_if_derived(self.condition)
        if self.damage and self.condition != "diseased":
            raise kit.Refusal("Only Diseased has a daily --damage.", "Record other damage with `$next`.", next="hit")
        if turn.at_table and self.vs != EASY and not self.save:
            raise kit.Refusal("--vs is the target of a save, and there is none.", "Add --save ATTRIBUTE.")


def _ends_by_time(terms: kit.Effect | None) -> bool:
    """Whether a case has no way to end but a duration, even if a fighter's turns count that."""
    return terms is None or (kit.is_only_timed(terms.but(turn="")) and not terms.ends)


def _refuse_if_shorter(who: Sheet, held: kit.Condition, seconds: int | None) -> None:
    terms = who.effects.get(held.end_timer)
    if kit.longer_time(terms.left if terms else who.timers.get(held.end_timer), seconds) != seconds:
        raise _has_it_already(who, held, "for longer")


def _has_it_already(who: Sheet, held: kit.Condition, how: str) -> kit.NotApplicable:
    cause = f"{who.name} already has the {title(held.name)} Condition, {how}."
    return kit.NotApplicable(cause, "If this is a second case, tell it from the first with --effect or --from.")


def _prolonged(who: Sheet, held: kit.Condition, again: events.ConditionGained) -> events.ConditionGained:
    """The event that extends a case that they already have to the longer of the two times."""
    left = who.timers.get(held.end_timer)
    if left == again.seconds:
        raise _has_it_already(who, held, "on those terms")
    return again.but(case=held.case, seconds=kit.longer_time(left, again.seconds))


class Cure(kit.Each):
    """Ends an effect, or one Condition, whatever its duration: every case of it, unless told which.

    wyrdlog cure Mira poisoned
    wyrdlog cure Mira diseased --which "marsh fever"
    wyrdlog cure Mira dominated --save
    """

    tag = "forest.cure"
    rolls = True
    condition: Named
    which: Annotated[str, kit.Option("Only the case with this effect, source or damage.", "TEXT")] = ""
    save: Annotated[bool, kit.Option("Only if they make its save, which is rolled now.")] = False

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        refuse_if_derived(self.condition)
        if self.condition not in who.conditions:
            cause = f"{who.name} does not have the {title(self.condition)} Condition."
            raise kit.NotApplicable(cause, "See their Conditions with `$next`.", next=f"show {kit.quoted(who.name)}")
        if self.save:
            cases = [self.chosen(who)] if self.which else who.conditions[self.condition]
            if not any(held.save for held in cases):
                raise kit.NotApplicable(
                    f"{who.name}'s {title(self.condition)} Condition has no save.", "Leave out --save."
                )
            for held in cases:
                save_to_end(turn, who, held, EVEN)
        elif self.which:
            end_case(turn, who, self.chosen(who))
        else:
            end(turn, who, self.condition)

    def chosen(self, who: Sheet) -> kit.Condition:
        cases, wanted = who.conditions[self.condition], kit.plain(self.which)
        exact = [held for held in cases if wanted in map(kit.plain, (held.effect, held.source, held.damage))]
        fitting = exact or [held for held in cases if wanted in kit.plain(described(held))]
        if len(fitting) == 1:
            return fitting[0]
        choices = kit.listed((f"'{described(held) or 'no terms'}'" for held in cases), "or")
        hint = f"Give --which some words of {choices}, or leave it out to cure all."
        what = f"case of {who.name}'s {title(self.condition)} Condition fits '{self.which}'."
        raise kit.Refusal(f"More than one {what}", hint) if fitting else kit.NotApplicable(f"No {what}", hint)
