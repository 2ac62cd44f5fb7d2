"""The NPCs in a fight whom the players have seen, and those whom they have not."""

from dataclasses import replace

from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.roster import Roster
from wyrdlog.projections.state import State


def with_those_seen(players: HistoryView) -> State:
    """The players' state, with each foe in sight as a blank sheet with a name. A seat knows of no other NPC."""
    state = players.state()
    return replace(state, characters=Roster([*state.characters.values(), *players.foes_in_sight()]))


def unseen(whole: HistoryView) -> list[Character]:
    state, known = whole.state(), {who.id for who in whole.foes_in_sight()}
    fighters = state.characters.among(state.fight.order if state.fight else ())
    return [who for who in fighters if who.npc and who.id not in known and not who.dead]
