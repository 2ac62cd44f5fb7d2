"""The GM's desk: what can be done by a tap at the end of the story."""

from typing import Any

from wyrdlog.app import offers
from wyrdlog.projections.queries.history_view import HistoryView


def context(view: HistoryView) -> dict[str, Any]:
    return {
        "unseen": [] if view.for_players else _unseen_foes(view),
        "attacks": offers.attacks(actor) if (actor := view.state().acting) else [],
        "actions": offers.actions(actor) if actor else {},
    }


def _unseen_foes(view: HistoryView) -> list[str]:
    """The names of the living NPCs in the fight whom the players have not seen."""
    state, seen = view.state(), {who.id for who in view.foes_in_sight()}
    fighters = state.characters.among(state.fight.order if state.fight else ())
    return [who.name for who in fighters if who.npc and who.id not in seen and not who.dead]
