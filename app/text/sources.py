"""The source of what an NPC did in secret. It is stored as "someone", since a player's own sheet shows it."""

from typing import TypeVar

from wyrdlog.ledger.events import Event
from wyrdlog.projections.character import Character, Effect
from wyrdlog.projections.state import State
from wyrdlog.rules.common.effects.terms import UNTOLD

E = TypeVar("E", bound=Event)


def _name(id: str, state: State) -> str:
    """In the players' state an NPC is absent, or has no game. So only the GM is given the name."""
    who = state.characters.get(id)
    return who.name if who and who.game else UNTOLD


def name_of_its_source(effect: Effect, state: State) -> str:
    """What whoever gave an effect is called now, or else as much as the effect itself says."""
    return effect.source if (name := _name(effect.by, state)) == UNTOLD else name


def with_its_source(event: E, state: State) -> E:
    if getattr(event, "source", "") != UNTOLD:
        return event
    return event.but(source=_name(getattr(event, "by", ""), state))


def with_sources(who: Character, state: State) -> Character:
    """A sheet whose conditions name each source that this state knows."""
    if not (who.conditions and any(held.source == UNTOLD for held in who.cases)):
        return who
    named = who.copy()
    named.effects = {key: with_its_source(terms, state) for key, terms in who.effects.items()}
    for name, cases in who.conditions.items():
        named.conditions[name] = tuple(
            held._replace(source=_name(held.by, state)) if held.source == UNTOLD else held for held in cases
        )
    return named
