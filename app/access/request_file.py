"""The requests that seats have sent to the GM. They are kept beside the campaign's keys, and never in the ledger."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from msgspec import DecodeError, Struct, json

from wyrdlog.app.access.private_folder import PrivateFolder
from wyrdlog.app.access.seats import Seat
from wyrdlog.ledger.store import Head
from wyrdlog.refusal import LedgerTrouble, Refusal
from wyrdlog.rules.campaign import Campaign
from wyrdlog.rules.dice import Face, Key

Outcome = Literal["waiting", "accepted", "declined", "acknowledged", "yes", "no", "withdrawn", "lapsed"]

_REQUESTS, _TURNS, _AT_ONCE = "requests.json", "turns", b"at once"


class SeatRequest(Struct):
    id: str
    seat: Seat
    sent: str
    """What the seat sent."""
    asked_on: Head
    """Its ids and numbers mean what they did only in a ledger that has this entry, as a restored one may not."""
    tag: str = ""
    command: str = ""
    """The stored command that was meant, whose ids no renaming can shift. Plain words have none."""
    why: str = ""
    faces: list[str] = []
    """The faces that were typed with it."""
    dice: list[tuple[Key, Face]] = []
    """The dice that it had already had when it stopped for the GM."""
    ends: tuple[str, int] | None = None
    """If it ends a turn: whose, and the entry at which that turn began."""
    builds_on: int | None = None
    """If it is a sequel, the roll that was meant. See `seat_sequels.py`."""
    outcome: Outcome = "waiting"
    was_recorded: bool = False
    """If the ledger has no entry for it all the same, an older copy has been restored."""
    is_cleared: bool = False
    """The seat has put it away. It is kept a while, so that sending it again does not ask again."""


def turns_pass_at_once(folder: PrivateFolder) -> bool:
    """Whether the GM has accepted in advance every request to end a turn."""
    return folder.read(_TURNS) == _AT_ONCE


def let_turns_pass_at_once(folder: PrivateFolder, at_once: bool) -> None:
    folder.write(_TURNS, _AT_ONCE if at_once else b"")


def folder_of(campaign: Campaign) -> PrivateFolder:
    return PrivateFolder(campaign.store.uid)


def content(campaign: Campaign) -> bytes:
    return folder_of(campaign).read(_REQUESTS) or b"[]"


def read(campaign: Campaign) -> list[SeatRequest]:
    """The requests, the oldest first. A garbled file counts as none, so that it never stops play."""
    with suppress(DecodeError):
        return json.decode(content(campaign), type=list[SeatRequest])
    return []


@contextmanager
def changing(campaign: Campaign) -> Iterator[list[SeatRequest]]:
    """The requests, to change in place. The ledger's write lock keeps out every other process meanwhile."""
    with campaign.writing():
        yield (requests := read(campaign))
        try:
            folder_of(campaign).write(_REQUESTS, json.encode(requests))
        except Refusal as refusal:  # which names a folder of the GM's
            raise LedgerTrouble(refusal.cause, refusal.advice) from None
