"""An effect in words: what it does, and when it ends."""

from collections.abc import Callable, Iterator

from wyrdlog.ledger.duration import MINUTE, ROUND, roughly
from wyrdlog.projections.character import Character, Condition, Effect
from wyrdlog.rules.common.actions.text import line_in_words
from wyrdlog.rules.common.effects.change_text import changes_in_words
from wyrdlog.wording import counted, is_an_adjective

GIVEN_UP = {"concentration": "stops concentrating"}
NO_END = "with no time limit"
"""How long an effect lasts if nothing ends it. That may be a curse, but as often it is a feature."""


def doing(effect: Effect) -> str:
    """What an effect does, such as `+1d4 to attacks and saves`. A mere reminder does nothing."""
    limits = [
        effect.against and f"against {effect.against_name or 'one foe'}",
        "when asked for" if effect.optional else "",
    ]
    changes = " ".join(filter(None, (changes_in_words(effect.modifiers), *limits)))
    return ", ".join(
        filter(None, (changes, effect.each_turn and f"{line_in_words(effect.each_turn.split())} each turn"))
    )


def clock(effect: Effect, in_words: Callable[[int], str] = roughly) -> str:
    """An effect's countdown, such as `for 9 rounds`, or nothing if it has none."""
    if effect.left is None:
        return ""
    if effect.ends:
        whose = f"{effect.turn_name}'s" if effect.turn_name else "that"
        if effect.ends == "before":
            return f"until {whose} next turn starts"
        return f"until {whose} next turn ends" if effect.left else f"until {whose} turn ends"
    if effect.unit == "second":
        return f"for {in_words(effect.left)}"
    left = -(-effect.left // ROUND) if effect.unit == "exchange" else effect.left
    is_the_last = left == 1 and effect.unit != "count"
    return f"until the {effect.unit} ends" if is_the_last else f"for {counted(left, effect.unit)}"


def until(effect: Effect, in_words: Callable[[int], str] = roughly) -> str:
    """Every way in which an effect ends, or nothing if only `cure` ends it."""
    is_soon = effect.turn_name and not effect.ends and (effect.left or 0) <= MINUTE
    target = "" if effect.vs is None else f" against {effect.vs}"
    ends = [
        f"for {counted(effect.uses, 'roll')}" if effect.uses else "",
        clock(effect, in_words) + (f" (counted on {effect.turn_name}'s turn)" if is_soon else ""),
        effect.save and f"until they save ({effect.save.replace('_', ' ').title()}{target})",
        effect.tied_to and _while(effect.tied_to[0]),
        effect.rests_on and f"until {effect.source} {GIVEN_UP.get(effect.rests_on, 'is out of action')}",
    ]
    return ", or ".join(filter(None, ends))


def _while(condition: str) -> str:
    return f"until they are no longer {condition}" if is_an_adjective(condition) else f"until {condition.title()} ends"


def described(effect: Effect) -> str:
    """All that there is to say of an effect, after its title."""
    source = f"from {effect.source}" if effect.source and not effect.rests_on else ""
    return "; ".join(filter(None, (doing(effect), source, until(effect) or NO_END)))


def briefly(effect: Effect) -> str:
    """An effect in a few words, for the party list and a tile: `Bless (+1d4 to attacks, for 9 rounds)`."""
    details = ", ".join(filter(None, (doing(effect), clock(effect) or until(effect), "secret" * effect.secret)))
    return f"{effect.title} ({details})" if details else effect.title


def lasts(who: Character, timer: str) -> str:
    """How long a condition's case or a concentration lasts, given its timer's name, or nothing if it has no end."""
    if terms := who.effects.get(timer):
        return until(terms)
    return f"for {roughly(who.timers[timer])}" if timer in who.timers else ""


def not_tied_to(source: Character, who: Character) -> Iterator[str]:
    """The name of each thing that a character has from a source, and that does not end with its concentration."""

    def is_loose(thing: Effect | Condition, terms: Effect | None) -> bool:
        return thing.by == source.id and not (terms and terms.rests_on)

    yield from (effect.title for effect in who.effects_in_force() if is_loose(effect, effect))
    yield from dict.fromkeys(held.name.title() for held in who.cases if is_loose(held, who.effects.get(held.end_timer)))
