"""What waits between the seats and the GM: requests, and dice that were given for a roll which is not finished."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from wyrdlog.app import gm_requests
from wyrdlog.app.access import request_file
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import lines
from wyrdlog.app.seat_requests import Request
from wyrdlog.rules import pending_dice
from wyrdlog.wording import listed

DOER_FIRST = ("attack", "use", "check", "save", "spend")
"""The verbs whose first word is whoever does it."""


class Held(NamedTuple):
    line: str
    """Their key among the pending dice."""
    seat: str
    faces: str


def context(client: Client) -> dict[str, Any]:
    return {"requests": gm_requests.waiting(client), "held": held_dice(client), "in_words": in_words}


def held_dice(client: Client) -> list[Held]:
    waiting = client.campaign.pending_dice.by_line.items()
    return [Held(line, dice.seat, listed(dice.in_words)) for line, dice in waiting if dice.in_words]


def stamp(client: Client) -> Hashable:
    """A value that changes whenever any of this does, which may be with no entry written."""
    return request_file.content(client.campaign), pending_dice.as_stored(client.campaign.store)


def in_words(request: Request) -> str:
    """A request for someone who has never seen an option: `Zird: attack Og · damage 4`."""
    if not request.line:
        return f"“{request.text}”"
    verb, *words = lines.split(request.line)
    told = [f"End {request.ends_turn_of}'s turn" if request.ends_turn_of else verb.capitalize()]
    if verb in DOER_FIRST:
        told = [f"{words.pop(0)}:", verb]
    for word in words:
        if word.startswith("--"):
            flag, _, word = word[2:].partition("=")
            told += ["·", flag.replace("-", " ")]
        if word:
            told.append(f"“{word}”" if " " in word or "·" in word else word.replace(",", ", "))
    return " ".join(told)
