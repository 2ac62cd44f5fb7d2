"""The sentence for each event of an effect."""

from wyrdlog.ledger.events import effects
from wyrdlog.projections.character import Character
from wyrdlog.projections.house_rules import HouseRules
from wyrdlog.projections.names import plain
from wyrdlog.projections.queries.replayed_entries import FoldStep
from wyrdlog.rules.common.effects.endings import CONCENTRATION_TERMS
from wyrdlog.rules.common.effects.shifts import NUMBER
from wyrdlog.rules.common.effects.text import described, not_tied_to, until
from wyrdlog.rules.each import command_in
from wyrdlog.rules.fields import Word, fields_of
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.game_text import Change, tells
from wyrdlog.wording import counted, listed, number_in_words, sentence

ENDINGS = {"used": "is used up", "saved": "is shaken off", "replaced": ""}


@tells(effects.EffectGained, runs_on=True)
def effect_gained(event: effects.EffectGained, at: Change[Character]) -> str:
    """A condition's own event tells its terms, and so does the effect that began a concentration."""
    if event.kind == "effect":
        told = sentence(f"{at.name} has {event.title}{' in secret' * event.secret}: {described(event)}")
        is_a_slip = not event.modifiers and plain(event.title) in _conditions_of(at.now)
        return f"{told} That is only a title: afflict them to give the condition." if is_a_slip else told
    return f"It lasts {until(event)}." if event.kind == "concentration" and not event.by else ""


def _conditions_of(who: Character) -> list[str]:
    """The conditions that have rules in a character's game."""
    afflict = command_in(mechanics_of(who), "afflict")
    words = [field.spelling for field in fields_of(afflict) if isinstance(field.spelling, Word)] if afflict else []
    return [name for word in words for name in (word.offers(who) if word.offers else word.words)]


@tells(effects.EffectEnded, runs_on=True)
def effect_ended(event: effects.EffectEnded, at: Change[Character]) -> str:
    ending = ENDINGS.get(event.why, "ends")
    if not ending:
        return ""
    ended = at.was.effects.get(event.effect)
    if ended and event.why == "source" and ended.rests_on and ended.by == event.who and not at.now.dead:
        return ""  # the end of their concentration has just told it
    if any(effect.title.casefold() == event.title.casefold() for effect in at.now.effects_in_force()):
        if ended in at.was.effects_in_force():
            return f"{at.name}'s newer {event.title} {ending}, and the older applies again."
        return f"{at.name}'s older {event.title} {ending}."
    return f"{at.name}'s {event.title} {ending}."


@tells(effects.EffectActed)
def effect_acted(event: effects.EffectActed, at: Change[Character]) -> str:
    if event.left_to_the_table:
        return f"{at.name}'s {event.title} is left to the table: `{event.left_to_the_table}` cannot be played unaided."
    return f"{at.name}'s {event.title} takes effect."


@tells(effects.EffectsRan, runs_on=True)
def effects_ran(event: effects.EffectsRan, at: Change[Character]) -> str:
    effect = at.now.effects[event.effects[0]]
    return f"{effect.title} has {counted(effect.uses or 0, 'use')} left." if event.counter == "uses" else ""


@tells(effects.AmountsAdded, runs_on=True)
def amounts_added(event: effects.AmountsAdded, at: Change[Character]) -> str:
    return f"{event.to.capitalize()} {listed(f'{one.amount:+} ({one.title})' for one in event.applied)}."


@tells(effects.NumberShifted, runs_on=True)
def number_shifted(event: effects.NumberShifted, at: Change[Character]) -> str:
    field, was = label(at.now, event.field, at.after.rules), at.was.numbers().get(event.field)
    named = [modifier.only for effect in at.now.effects_on(NUMBER) for modifier in effect.modifiers]
    moved = {*named, *(f"max_{name}" for name in named)}
    is_lifted = not event.shift and event.field in at.was.shifts and event.field in moved
    if was == event.value or is_lifted:  # it goes back on top, once their own number is set
        return ""
    wakes = f" No longer {at.was.status}." if at.was.status != at.now.status == "alive" else ""
    return f"{field} {was} -> {event.value}.{wakes}"


def label(who: Character, number: str, rules: HouseRules) -> str:
    """What to call one of a sheet's numbers, such as `Maximum Vitality`."""
    words = number_in_words(number)
    for gauge in who.gauges(rules):
        words = words.replace(f"Maximum {gauge.label.lower()}", f"Maximum {gauge.label}")
    return words


def not_tied(step: FoldStep) -> dict[str, list[str]]:
    """If an event ends a concentration: whatever else is from that character, in case it was meant to end too."""
    was, now = (state.characters.get(step.event.who) for state in (step.before, step.after))
    if not (was and was.concentrating_on) or (now and now.concentrating_on):
        return {}
    if (terms := was.effects.get(CONCENTRATION_TERMS)) and terms.used_with is not None:
        return {}  # an action's lines have tied all that they meant to
    return {who.name: things for who in step.after.characters.values() if (things := list(not_tied_to(was, who)))}


def not_tied_in_words(step: FoldStep) -> str:
    things = listed(f"{name}'s {what}" for name, theirs in not_tied(step).items() for what in theirs)
    return things and f"Not tied to it, and still there: {things}."
