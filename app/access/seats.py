"""Seats: which players there are, and whose characters are whose."""

from typing import NamedTuple

from wyrdlog.projections.character import Character, is_player_character
from wyrdlog.projections.names import plain
from wyrdlog.projections.state import State


class Seat(NamedTuple):
    """A player at the table. The GM and the projector have keys as a seat does, and so they are given this type too."""

    id: str
    name: str


def seat_of(who: Character) -> Seat:
    """A named player keeps their seat from one character to the next. A character with no player has their own."""
    return Seat(f"player {plain(who.player)}", who.player) if who.player else Seat(f"character {who.id}", who.name)


def seats(state: State) -> list[Seat]:
    return list({seat.id: seat for seat in map(seat_of, state.characters.having(is_player_character))}.values())


def as_it_is_now(seat: Seat, state: State) -> Seat:
    """A character's own seat carries on as their player's, once one is named."""
    kind, _, id = seat.id.partition(" ")
    who = state.characters.get(id) if kind == "character" else None
    return seat_of(who) if who and is_player_character(who) else seat


def characters_of(seat: Seat, state: State) -> list[Character]:
    """The characters that a seat plays: whoever has the turn, and then the living."""
    seat, acting = as_it_is_now(seat, state), state.fight and state.fight.turn
    theirs = [who for who in state.characters.having(is_player_character) if seat_of(who).id == seat.id]
    return sorted(theirs, key=lambda who: (who.dead, who.away, who.id != acting))


def seat_named(name: str, state: State) -> Seat | None:
    """The seat of the player with this whole name, or else of a character with that name and no player."""
    named = [seat for seat in seats(state) if plain(seat.name) == plain(name)]
    return max(named, key=lambda seat: seat.id.startswith("player "), default=None)


def seat_that_plays(name: str, state: State) -> Seat | None:
    """The seat of the player character with this name."""
    return next((seat_of(who) for who in state.characters.having(is_player_character) if who.name == name), None)
