"""The register of what each type of event does to the state. `fold.py` looks each event up here."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from wyrdlog.ledger.events import Event, Harmed
from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State

Handler = TypeVar("Handler", bound=Callable[[Any, Any], None])

HANDLERS: dict[type[Event], tuple[Callable[[Any, Any], None], bool]] = {}
"""For each type of event, its handler, and whether that takes one character rather than the state."""


def on_sheet(kind: type[Event]) -> Callable[[Handler], Handler]:
    """Register what an event does to the character whom it concerns."""
    return partial(_register, kind, True)


def on_table(kind: type[Event]) -> Callable[[Handler], Handler]:
    """Register what an event does to the whole state."""
    return partial(_register, kind, False)


def _register(kind: type[Event], takes_a_character: bool, handler: Handler) -> Handler:
    def also_ending_a_rest(who: Character, event: Event) -> None:
        handler(who, event)
        if who.paused_rest and is_harm(event):
            who.paused_rest = None

    def also_leaving_the_fight(state: State, event: Event) -> None:
        handler(state.characters.edit(event.who), event)
        state.fight = state.fight and state.fight._replace(withdrawn=(*state.fight.withdrawn, event.who))

    if kind.withdraws:
        HANDLERS[kind] = also_leaving_the_fight, False
    else:
        HANDLERS[kind] = also_ending_a_rest if takes_a_character and kind.harms else handler, takes_a_character
    return handler


def is_harm(event: Event) -> bool:
    return event.damage > 0 if isinstance(event, Harmed) else event.harms
