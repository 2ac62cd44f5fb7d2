"""What waits between the seats and the GM: requests, and dice that were given for a roll which is not finished."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from wyrdlog.app import gm_requests
from wyrdlog.app.access import request_file
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import lines
from wyrdlog.app.parsing.forms import commands_for, games_in
from wyrdlog.app.seat_requests import Request
from wyrdlog.projections.state import State
from wyrdlog.rules import pending_dice
from wyrdlog.wording import listed

DOES = {
    "attack": "attacks",
    "use": "uses",
    "check": "rolls a check",
    "save": "rolls a save",
    "spend": "spends",
    "gain": "gains",
    "invoke": "invokes",
}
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


def in_words(request: Request, state: State) -> str:
    """A request for someone who has never seen an option: `Zird attacks Og (damage 4)`."""
    if not request.line:
        return f"“{request.text}”"
    verb, *rest = lines.split(request.line)
    words, options = list[str](), list[list[str]]()
    for word in rest:
        if word.startswith("--"):
            flag, _, word = word[2:].partition("=")
            options.append([flag.replace("-", " ")])
        if word:
            is_prose = " " in word or "(" in word or ")" in word
            (options[-1] if options else words).append(f"“{word}”" if is_prose else word.replace(",", ", "))
    if healer := next((one for one in options if one[0] == "healer" and one[1:] and words), None):
        options.remove(healer)
        options[:0] = [words[1:]] if words[1:] else []
        words = [healer[1], "gives aid to", "themselves" if words[0] == healer[1] else words[0]]
    elif request.ends_turn_of:
        words = [f"End {request.ends_turn_of}'s turn"]
    elif verb in DOES and words:
        words = [words[0], DOES[verb], *words[1:2], *["on"] * (verb == "use" and len(words) > 2), *words[2:]]
    elif words and (summary := _summary(verb, state)):
        options[:0] = [words[1:]] if words[1:] else []
        words = [f"{words[0]}:", summary]
    else:
        words = [verb.capitalize(), *words]
    return " ".join(words) + (f" ({', '.join(map(' '.join, options))})" if options else "")


def _summary(verb: str, state: State) -> str:
    """What a game's own verb is for, such as "Return from death", if every game that has it says the same."""
    summaries = {form.summary for form in commands_for(verb, games_in(state))}
    return summaries.pop() if len(summaries) == 1 else ""
