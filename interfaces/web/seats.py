"""Who has a seat, whom they play, and their link."""

import segno

from wyrdlog.interfaces.web.keys import GM, PROJECTOR, Holder, Keyring
from wyrdlog.projections.character import Character, is_player_character
from wyrdlog.projections.names import plain
from wyrdlog.projections.state import State


def seat_of(who: Character) -> Holder:
    """A named player keeps their seat from one character to the next. Otherwise it is the character's own."""
    return Holder(f"player {plain(who.player)}", who.player) if who.player else Holder(f"character {who.id}", who.name)


def seats(state: State) -> list[Holder]:
    return list({seat.id: seat for seat in map(seat_of, state.characters.having(is_player_character))}.values())


def played_from(seat: Holder, state: State) -> list[Character]:
    """The living first."""
    theirs = [who for who in state.characters.having(is_player_character) if seat_of(who).id == seat.id]
    return sorted(theirs, key=lambda who: (who.dead, who.away))


def seat_called(name: str, state: State) -> Holder | None:
    """That of the player character with this name."""
    return next((seat_of(who) for who in state.characters.having(is_player_character) if who.name == name), None)


def links(state: State, keyring: Keyring, home: str) -> list[tuple[Holder, list[Character], str, str]]:
    """Each with its characters, its link, and that as a QR code."""
    found = [(holder, link_of(holder, keyring, home)) for holder in (*seats(state), PROJECTOR)]
    return [
        (holder, played_from(holder, state), link, segno.make_qr(link).svg_inline(omitsize=True, light="#fff"))
        for holder, link in found
    ]


def link_of(holder: Holder, keyring: Keyring, home: str) -> str:
    return f"{home}{'' if holder in (GM, PROJECTOR) else 'seat'}?key={keyring.key(holder)}"
