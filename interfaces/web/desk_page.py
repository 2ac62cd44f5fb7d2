"""The GM's desk: what can be done by a tap at the end of the story."""

from collections.abc import Sequence
from typing import Any

from wyrdlog.app import offers, seen_turn
from wyrdlog.app.reply import Data
from wyrdlog.app.text import sheets
from wyrdlog.interfaces.web.form_parts import roster
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.state import State
from wyrdlog.rules.command import TypedAt
from wyrdlog.rules.common.fights import Fight
from wyrdlog.rules.game import mechanics_of
from wyrdlog.wording import listed

MOST_CARDS = 24
MOST_WARNED_OF = 8


def context(view: HistoryView) -> dict[str, Any]:
    is_gm = not view.for_players
    return {
        "unseen": _unseen_foes(view) if is_gm else [],
        "can_react": is_gm and bool(with_a_reaction(view.state())),
        "turn_mark": seen_turn.mark_of(view.state()) if is_gm else "",
        "cards_and_rest": cards_and_rest,
    }


def cards_and_rest(group: Sequence[Character], state: State) -> tuple[list[Character], list[Character]]:
    """Those of a group whose whole sheets are drawn, and the rest. Fighters are preferred, and then the newest."""
    order = set(state.fight.order if state.fight else ())
    acting = state.fight.turn if state.fight else ""
    wanted = sorted(group, key=lambda who: (who.id == acting, not who.dead, who.id in order))
    drawn = {who.id for who in wanted[-MOST_CARDS:]}
    return [who for who in group if who.id in drawn], [who for who in group if who.id not in drawn]


def _unseen_foes(view: HistoryView) -> list[str]:
    """The names of the living NPCs in the fight whom the players have not seen."""
    state, seen = view.state(), {who.id for who in view.foes_in_sight()}
    fighters = state.characters.among(state.fight.order if state.fight else ())
    return [who.name for who in fighters if who.npc and who.id not in seen and not who.dead]


def with_a_reaction(state: State) -> list[Character]:
    """Those in the fight, or with no fight everyone, who have a reaction on their sheet."""
    present = state.characters.among(state.fight.order) if state.fight else state.characters.values()
    return [
        who
        for who in present
        if not who.dead
        and any(one.kind == "reaction" or mechanics_of(who).offers.is_a_reaction(one) for one in who.actions.values())
    ]


def usable(state: State, users: Sequence[Character], as_reactions: bool) -> list[Data]:
    """What a button needs for each action that these could use now: their reactions, or else all the others."""
    return [
        one._asdict() | {"who": who.name, "verbs": sorted(one.verbs)}
        for who in users
        for one in sorted(offers.usable(who, state), key=lambda one: one.kind == "spell")
        if (one.kind == "reaction") == as_reactions
    ]


def conditions(state: State, named: Sequence[Character]) -> Data:
    """The conditions that these could be given, and the conditions and effects that each has."""

    def held(who: Character) -> list[str]:
        field = offers.word_after_name("afflict", who)
        by_levels = (word for word in offers.offered(field, who) if who.number(word)) if field else ()
        counted = (word for word in by_levels if offers.is_possible("cure", [who.name, word], TypedAt(state)))
        return list(dict.fromkeys([*who.conditions, *counted]))

    known = offers.conditions(state, named[0].id) if named else []
    return {
        "conditions": [word for word in known if not all(word in who.conditions for who in named)],
        "held": [{"who": who.name, "title": word} for who in named for word in held(who)],
        "effects": [
            {"who": who.name, "title": effect.title, "secret": effect.secret}
            for who in named
            for effect in who.effects_in_force()
        ],
    }


def warning_of_time(state: State, endangered: Sequence[Character]) -> Data:
    """Whom some time could harm, the party first, and what each has."""
    in_order = sorted(endangered, key=lambda who: who.npc)
    notes = ((who.name, sheets.notes(who, state, as_prose=True)) for who in in_order[:MOST_WARNED_OF])
    return {
        "title": f"{listed((who.name for who in in_order), most=MOST_WARNED_OF)} could be harmed as this time passes",
        "reasons": [f"{name}: {', '.join(theirs)}." for name, theirs in notes if theirs],
    }


def order(state: State) -> dict[str, Any]:
    """What the form for the order of a fight needs: who could be in it, and whether any of them rolls for a place."""
    able = [who for who in roster(state) if not (who.dead or who.away or who.is_bare)]
    sides = Fight(action="start").sides_of(able, state)
    return {"able": able, "fight": state.fight, "rolls": any(side.notation for side in sides)}
