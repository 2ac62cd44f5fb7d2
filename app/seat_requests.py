"""Requests: what a seat may not record goes to the GM, who accepts or declines it.

A line is parsed when it is asked, on what the player knows, and kept as a command. So the GM is shown, and accepts,
that command and never the player's own words. Whatever is not such a command is plain words, and records nothing.
"""

import secrets
from contextlib import suppress
from typing import NamedTuple

from wyrdlog.app import offers, seat_sequels
from wyrdlog.app.access import permissions, request_file, request_keys
from wyrdlog.app.access.permissions import Table
from wyrdlog.app.access.private_folder import digest_of
from wyrdlog.app.access.request_file import Outcome, SeatRequest
from wyrdlog.app.access.request_keys import Conflict
from wyrdlog.app.access.seats import Seat
from wyrdlog.app.client import Client
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.parsing.forms import Rolling, commands_for, games_in, request_type
from wyrdlog.app.parsing.spelling import spell
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import TurnBegan
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.history import History
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command
from wyrdlog.rules.common.acting import Tending
from wyrdlog.rules.common.actions.use import Use
from wyrdlog.rules.common.next_turn import Next
from wyrdlog.rules.common.record import Roll
from wyrdlog.rules.corrections.edits import blank_at
from wyrdlog.rules.dice import Face, Key
from wyrdlog.rules.each import Each
from wyrdlog.wording import quoted

MOST_WAITING = 5
MOST_KEPT = 15
"""For each seat, with those that are settled."""
LONGEST_SHOWN = 600
"""A line that `*` makes longer than this could not be read before it was accepted."""


class Request(NamedTuple):
    """A request, as the GM or its own seat is shown it."""

    id: str
    player: str
    line: str
    """What accepting it would record, or nothing for plain words."""
    text: str
    """The plain words, or else the line."""
    outcome: Outcome
    ends_turn_of: str


# A seat asks


def ask(client: Client, table: Table, sent: str, key: str, dice: list[tuple[Key, Face]] | None = None) -> Reply:
    """Send a line or some words to the GM. With `dice`, it has been tried already, and its typed faces are in those."""
    if not permissions.within_limits(sent).strip():
        raise BadUsage("There is nothing to ask.", "Type what you would like to do.")
    request = SeatRequest(_id(key), table.seat, sent, client.campaign.store.head())
    if meant := _meant(sent, table):
        command, extras = meant
        request.tag, request.command, request.why = command.stored_tag(), command_codec.dump(command), extras.why
        request.faces, request.dice = ([], dice) if dice else (extras.faces, [])
        request.builds_on = seat_sequels.roll_before(command, table.view, table.state)
        if isinstance(command, Next):
            if not ((who := table.state.acting) and who.id in table.theirs):
                raise Refusal("It is not your turn.", "You can end only your own.")
            request.ends = who.id, _turn_began(table.view.history, who.id)
    with request_file.changing(client.campaign) as requests:
        theirs = [one for one in requests if one.seat.id == table.seat.id]
        waiting = [one for one in theirs if outcome_of(client, one, table.state) == "waiting"]
        if earlier := next((one for one in waiting if request.ends and one.ends == request.ends), None):
            if line_of(earlier, table.state) == line_of(request, table.state):
                return _sent(earlier)
            waiting.remove(earlier)
            earlier.outcome = "withdrawn"
        if len(waiting) >= MOST_WAITING:
            raise Refusal(
                f"The GM has {MOST_WAITING} of your requests already.", "Withdraw one, or wait for an answer."
            )
        settled = [one for one in theirs if one not in waiting]
        for one in settled:
            one.is_cleared = True
        dropped = settled[: max(0, len(theirs) + 1 - MOST_KEPT)]
        requests[:] = [*(one for one in requests if one not in dropped), request]
    return _sent(request)


def _meant(sent: str, table: Table) -> tuple[Command, Rolling] | None:
    """The command in some words, if they are an open line that is done to someone, a roll, or the end of a turn."""
    with suppress(Refusal):
        verb, words = permissions.verb_and_words(sent)
        if verb == "react" and _follows_the_blow(parse_command("use", words, table.state)[0], table):
            verb = "use"
        forms = [] if request_type(verb) else commands_for(verb, games_in(table.state))
        is_play = forms and all(issubclass(form, Each | Tending | Roll | Next) for form in forms)
        if is_play or verb == "attack":  # which a game with no roll to attack reads as a `hit`
            command, extras = parse_command(verb, words, table.state)
            if isinstance(command, Roll) and not command.owner:
                command = command.but(owner=next(iter(table.theirs), ""))
            is_too_long = len(spelled(command.stored_tag(), command_codec.dump(command), table.state)) > LONGEST_SHOWN
            return None if extras.by or command.secret or is_too_long else (command, extras)
    return None


def _follows_the_blow(use: Command, table: Table) -> bool:
    """Such a reaction is ordinary play, where any other is a correction."""
    assert isinstance(use, Use)
    theirs = (one for id in use.who if id in table.theirs for one in offers.usable(table.theirs[id], table.state))
    return bool(use.targets) and any(one.name == use.action and one.follows_the_blow for one in theirs)


def _id(key: str) -> str:
    return digest_of(key) if key else secrets.token_hex(12)


def _sent(request: SeatRequest, **more: bool) -> Reply:
    return Reply.of({"request": request.id, **more}, Line("That has gone to the GM.", "warn"))


def asked_under(client: Client, key: str, sent: str | None = None) -> Reply | None:
    """The reply to a request that was sent under a request key, if one was."""
    request = next((one for one in request_file.read(client.campaign) if one.id == _id(key)), None)
    if request and sent not in (None, request.sent):
        raise Conflict("That request key was used for another request.", "Use a new key.")
    return _sent(request, repeated=True) if request else None


def all_asked(client: Client) -> list[SeatRequest]:
    """Every request. One that a restore has cut off is marked as lapsed, so that no later merge brings it back."""

    def cut_off(requests: list[SeatRequest]) -> list[SeatRequest]:
        unsettled = (one for one in requests if one.outcome == "waiting" and not one.was_recorded)
        return [one for one in unsettled if not _is_on_this_history(client, one)]

    if cut_off(requests := request_file.read(client.campaign)):
        with suppress(Refusal), request_file.changing(client.campaign) as kept:
            for one in cut_off(kept):
                one.outcome = "lapsed"
    return requests


def of_a_seat(client: Client, table: Table) -> list[Request]:
    """A seat's requests that wait, and those that have been settled since it last asked."""
    theirs = (one for one in all_asked(client) if one.seat.id == table.seat.id and not one.is_cleared)
    return [shown(client, one, table.state) for one in theirs]


def withdraw(client: Client, table: Table, id: str) -> Reply:
    """Take back a request that waits, or put away one that is settled."""
    with request_file.changing(client.campaign) as requests:
        request = found(requests, id, table.seat)
        if (outcome := outcome_of(client, request, table.state)) == "waiting":
            outcome = request.outcome = "withdrawn"
        request.is_cleared = True
    return Reply.of({"request": id, "outcome": outcome}, Line(f"That request {told(outcome)}."))


# What has come of a request


def told(outcome: Outcome) -> str:
    return f"was answered {outcome}" if outcome in ("yes", "no") else f"was {outcome}"


def acceptance_key(id: str) -> str:
    """The request key of the entry that accepts a request. That entry is the only record of its being accepted."""
    return f"accept {id}"


def id_for_the_gm(client: Client, request: SeatRequest) -> str:
    """The end of a turn waits again if it is undone, and under a new id, since each id is accepted only once."""
    id = request.id
    while request.ends and (number := request_keys.entry_under(client, acceptance_key(id))):
        id = f"{request.id}-{number}"
    return id


def found(requests: list[SeatRequest], id: str, seat: Seat | None = None) -> SeatRequest:
    for request in requests:
        if request.id == id.partition("-")[0] and (not seat or seat.id == request.seat.id):
            return request
    raise Conflict("There is no such request.", "It may have been withdrawn.")


def is_recorded(client: Client, request: SeatRequest) -> bool:
    return bool(request.command and request_keys.entry_under(client, acceptance_key(request.id)))


def outcome_of(client: Client, request: SeatRequest, state: State) -> Outcome:
    """`state` is the reader's. For a seat, its turn goes on while an unseen foe acts, and so its request waits on."""
    if request.outcome != "waiting":
        return request.outcome
    recorded = is_recorded(client, request)
    if request.is_cleared or (request.was_recorded and not recorded) or not _is_on_this_history(client, request):
        return "accepted" if recorded else "lapsed"
    if request.ends:
        who, began = request.ends
        if state.fight and state.fight.turn == who and _turn_began(client.campaign.history, who) == began:
            return "waiting"
    return "accepted" if recorded else "lapsed" if request.ends or _has_lost_its_roll(client, request) else "waiting"


def waits_for_the_gm(client: Client, request: SeatRequest) -> bool:
    return outcome_of(client, request, client.campaign.state) == "waiting"


def _is_on_this_history(client: Client, request: SeatRequest) -> bool:
    """Plain words hold good on any."""
    store, (number, hash) = client.campaign.store, request.asked_on
    return not request.command or (number <= store.head().number and store.entry(number).hash == hash)


def _has_lost_its_roll(client: Client, request: SeatRequest) -> bool:
    if request.builds_on is None:
        return False
    command, campaign = command_codec.load(request.tag, request.command), client.campaign
    return seat_sequels.roll_before(command, campaign.view(for_players=True), campaign.state) != request.builds_on


def _turn_began(history: History, id: str) -> int:
    """The number of the entry that last gave someone the turn."""
    for page in history.pages_about(page_index.character(id), history.last_page):
        for place in reversed(history.page(page)):
            is_likely = TurnBegan.tag in place.played and f'"{id}"' in place.played
            if is_likely and any(type(event) is TurnBegan and event.who == id for event in decode(place.played)):
                return place.number
    return 0


def spelled(tag: str, command: str, state: State) -> str:
    return spell(blank_at(0)._replace(verb=tag, command=command), state)


def line_of(request: SeatRequest, state: State) -> str:
    if not request.command:
        return ""
    line = spelled(request.tag, request.command, state)
    options = {"--dice": ",".join(request.faces), "--why": request.why}
    return " ".join([line, *(f"{flag}={quoted(text)}" for flag, text in options.items() if text)])


def shown(client: Client, request: SeatRequest, state: State) -> Request:
    outcome, ends = outcome_of(client, request, state), request.ends and state.characters.get(request.ends[0])
    line = line_of(request, state) if _is_on_this_history(client, request) else ""
    return Request(request.id, request.seat.name, line, line or request.sent, outcome, ends.name if ends else "")
