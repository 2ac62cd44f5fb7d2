"""Ending something that lasts, and ending what rested on someone who can keep it up no longer."""

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import ConditionEnded
from wyrdlog.ledger.events.effects import (
    DependantsChanged,
    EffectEnded,
    EffectGained,
    EffectsRan,
    NumberShifted,
    Reason,
)
from wyrdlog.projections.character import Character, Condition, Effect
from wyrdlog.rules.common.effects import shifts
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.turn import Turn, watches_sources

CONCENTRATION = "concentration"
CONCENTRATION_TERMS = "Concentration"
"""The key of a concentration's own timer or terms. Its capital keeps it apart from any word that `afflict` can give."""
TIES = "ties"
"""Someone is their own dependant under this key while anything of theirs is tied to one of their conditions."""


def end_effect(turn: Turn, who: Character, effect: Effect, why: Reason) -> None:
    """End an effect, or the condition or concentration whose terms it holds. One that has gone already is skipped."""
    game = mechanics_of(who).effects
    if effect.effect not in who.effects:
        return
    if effect.kind == "effect":
        earlier = who.effects_on(shifts.NUMBER)
        turn.emit(EffectEnded(who=who.id, effect=effect.effect, title=effect.title, why=why, secret=effect.secret))
        shifts.refresh(turn, who, earlier)
    elif effect.kind == "condition":
        held = next(held for held in who.cases if held.end_timer == effect.effect)
        game.end_case(turn, who, held, why == "time") if game.end_case else end_case(turn, who, held)
    elif game.concentrate:
        game.concentrate(turn, who, "")
    release(turn, who, effect)


def end_all_effects(turn: Turn, who: Character) -> None:
    for effect in [effect for effect in who.effects.values() if effect.kind == "effect"]:
        end_effect(turn, who, effect, "cured")


def end_case(turn: Turn, who: Character, held: Condition) -> None:
    """End one case of a condition. The condition ends with its last."""
    is_last = len(who.conditions[held.name]) == 1
    turn.emit(ConditionEnded(who=who.id, condition=held.name, case=None if is_last else held.case))


# What rests on someone. The source's sheet lists its dependants, so that no one else's need be searched.


def rest_on_its_source(turn: Turn, who: Character, effect: Effect) -> None:
    source = turn.sheet(effect.by)
    if who.id not in (dependants := source.dependants.get(effect.rests_on, ())):
        turn.emit(DependantsChanged(who=source.id, what=effect.rests_on, dependants=(*dependants, who.id)))
    if not source.keeps_up(effect.rests_on):
        turn.later(_let_go, source.id, effect.rests_on, source.dependants[effect.rests_on])


def release(turn: Turn, who: Character, ended: Effect) -> None:
    """Take a character off a source's list, once nothing of theirs rests on it."""
    if ended.tied_to:
        turn.later(_untie, who.id)
    if ended.rests_on and not _resting_on(who, ended.by, ended.rests_on) and ended.by in turn.state.characters:
        dependants = turn.sheet(ended.by).dependants.get(ended.rests_on, ())
        if who.id in dependants:
            others = tuple(id for id in dependants if id != who.id)
            turn.emit(DependantsChanged(who=ended.by, what=ended.rests_on, dependants=others))


def _resting_on(who: Character, source: str, what: str) -> list[Effect]:
    return [effect for effect in who.effects.values() if (effect.by, effect.rests_on) == (source, what)]


@watches_sources
def _check_dependants(turn: Turn, was: Character, event: Event) -> None:
    """After an event on someone who has dependants, see whether they still keep everything up."""
    if type(event) in (DependantsChanged, EffectGained, EffectEnded, EffectsRan, NumberShifted):
        return
    who = turn.state.characters.get(was.id)
    for what, dependants in list((who or was).dependants.items()):
        if what == TIES:
            if who and _untied(who) != []:  # either something has come loose, or no tie is left to watch
                turn.later(_untie, who.id)
        elif what != shifts.NUMBER and not (who and who.keeps_up(what)):
            turn.later(_let_go, was.id, what, dependants)
    if who and shifts.NUMBER in who.dependants:
        shifts.refresh(turn, turn.sheet(who.id))


def _let_go(turn: Turn, source: str, what: str, dependants: tuple[str, ...]) -> None:
    """End all that rested on a source's concentration, grapple or the like."""
    if source in turn.state.characters and what in turn.sheet(source).dependants:
        turn.emit(DependantsChanged(who=source, what=what))
    for id in dependants:
        if id in turn.state.characters:
            for effect in _resting_on(who := turn.sheet(id), source, what):
                end_effect(turn, who, effect, "source")


# What is tied to one of its bearer's conditions, by --while


def watch_ties(turn: Turn, who: Character) -> None:
    if TIES not in who.dependants:
        turn.emit(DependantsChanged(who=who.id, what=TIES, dependants=(who.id,)))


def _untied(who: Character) -> list[Effect] | None:
    """All that has outlasted the condition that it is tied to, or None if nothing of theirs is tied."""

    def holds(condition: str, source: str) -> bool:
        return any(source in ("", held.by) for held in who.conditions.get(condition, ()))

    ties = [(effect, effect.tied_to) for effect in who.effects.values() if effect.tied_to]
    return [effect for effect, tie in ties if not holds(*tie)] if ties else None


def _untie(turn: Turn, id: str) -> None:
    if id in turn.state.characters:
        while untied := _untied(who := turn.sheet(id)):
            end_effect(turn, who, untied[0], "source")
        if untied is None and TIES in who.dependants:
            turn.emit(DependantsChanged(who=id, what=TIES))
