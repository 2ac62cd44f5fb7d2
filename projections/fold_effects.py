"""What the events of effects and conditions do to a sheet."""

from wyrdlog.ledger.duration import ROUND
from wyrdlog.ledger.events import core, effects
from wyrdlog.projections.character import Character, Condition, Shift
from wyrdlog.projections.handlers import on_sheet


@on_sheet(effects.EffectGained)
def effect_gained(who: Character, event: effects.EffectGained) -> None:
    who.effects[event.effect] = event


@on_sheet(effects.EffectEnded)
def effect_ended(who: Character, event: effects.EffectEnded) -> None:
    del who.effects[event.effect]


@on_sheet(effects.EffectsRan)
def effects_ran(who: Character, event: effects.EffectsRan) -> None:
    for key in event.effects:
        effect = who.effects[key]
        who.effects[key] = effect.but(**{event.counter: max(0, getattr(effect, event.counter) - event.amount)})


@on_sheet(effects.EffectsLeftToTime)
def left_to_time(who: Character, event: effects.EffectsLeftToTime) -> None:
    for key in event.effects:
        effect = who.effects[key]
        who.effects[key] = effect.but(turn="", turn_name="", ends="", left=effect.left or ROUND)


@on_sheet(effects.NumberShifted)
def number_shifted(who: Character, event: effects.NumberShifted) -> None:
    who.shift(event.field, event.value, Shift(event.shift, event.open_shift))


@on_sheet(effects.DependantsChanged)
def dependants_changed(who: Character, event: effects.DependantsChanged) -> None:
    if event.dependants:
        who.dependants[event.what] = event.dependants
    else:
        del who.dependants[event.what]


# Conditions


def _stop_timers(who: Character, condition: Condition) -> None:
    who.timers.pop(condition.end_timer, None)
    who.timers.pop(condition.repeat_timer, None)


@on_sheet(core.ConditionGained)
def condition_gained(who: Character, event: core.ConditionGained) -> None:
    gained = Condition.of(event)
    cases = {condition.case: condition for condition in (*who.conditions.get(gained.name, ()), gained)}
    who.conditions[gained.name] = tuple(cases.values())
    _stop_timers(who, gained)
    if event.seconds is not None:
        who.timers[gained.end_timer] = event.seconds


@on_sheet(core.ConditionEnded)
def condition_ended(who: Character, event: core.ConditionEnded) -> None:
    cases = who.conditions[event.condition]
    for condition in cases:
        if event.case in (None, condition.case):
            _stop_timers(who, condition)
            who.effects.pop(condition.end_timer, None)
    if event.case is None:
        del who.conditions[event.condition]
    else:
        who.conditions[event.condition] = tuple(condition for condition in cases if condition.case != event.case)
