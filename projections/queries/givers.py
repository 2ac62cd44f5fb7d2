"""What an effect does each turn, as the deed of whoever gave it. The stored events name only the effect."""

from wyrdlog.ledger.events import Event, Harmed, Secretive
from wyrdlog.ledger.events.core import HealingGiven, Rolled, TurnBegan
from wyrdlog.ledger.events.effects import EffectActed
from wyrdlog.projections.fold import fold
from wyrdlog.projections.state import State


def with_givers(events: list[Event], before: State, for_players: bool) -> list[Event]:
    """An entry's events as they would be if each effect's line had been `--from` its giver."""
    if TurnBegan not in map(type, events) or not any(_giver(event, before, for_players) for event in events):
        return events
    state, credited, bearer, giver = before.fork(), list[Event](), "", ""
    for event in events:
        if type(event) is not Rolled and (event.who != bearer or isinstance(event, Secretive) or _title(event)):
            bearer, giver = event.who, _giver(event, state, for_players)  # a line is over, and another may begin
        left = _left(bearer, state)
        fold(state, [event])
        is_a_blow = giver and isinstance(event, Harmed)
        credited.append(event.but(by=giver) if is_a_blow else event)
        if is_a_blow:
            giver = ""
        elif giver and (healed := _left(bearer, state) - left) > 0:
            credited.append(HealingGiven(who=bearer, amount=healed, source="", by=giver))
    return credited


def _title(event: Event) -> str:
    """The title of the effect whose line may begin with this event."""
    if type(event) is EffectActed:
        return "" if event.left_to_the_table else event.title
    return event.source if isinstance(event, Harmed) and not event.by else ""


def _giver(event: Event, state: State, for_players: bool) -> str:
    """Who gave the effect whose line begins with this event. An NPC is left out: only pages that name one count."""
    if not (title := _title(event)) or not (bearer := state.characters.get(event.who)):
        return ""
    lines = (one for one in bearer.effects_in_force() if one.each_turn_command and one.title == title)
    givers = state.characters.among(one.by for one in lines if not (for_players and one.secret))
    return next((who.id for who in givers if not who.npc), "")


def _left(id: str, state: State) -> int:
    who = state.characters.get(id)
    return sum(gauge.left for gauge in who.gauges(state.rules)) if who else 0
