"""The GM's side of requests: those that wait, and accepting or declining one. `seat_requests.py` has the seat's."""

from collections.abc import Sequence
from contextlib import suppress

from wyrdlog.app import as_gm, questions, seat_sequels
from wyrdlog.app.access import accepted, request_file
from wyrdlog.app.access.request_file import Outcome
from wyrdlog.app.access.request_keys import Conflict
from wyrdlog.app.client import Client
from wyrdlog.app.parsing.commands import add_options
from wyrdlog.app.parsing.forms import Rolling
from wyrdlog.app.questions import Question
from wyrdlog.app.reply import Reply
from wyrdlog.app.seat_requests import (
    Request,
    acceptance_key,
    all_asked,
    found,
    id_for_the_gm,
    is_recorded,
    line_of,
    outcome_of,
    shown,
    told,
    waits_for_the_gm,
)
from wyrdlog.app.text.line import Line
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules import command_codec
from wyrdlog.rules.campaign import Signature
from wyrdlog.rules.command import Choice, Command
from wyrdlog.rules.live_dice import DieWanted, LiveDice


def waiting(client: Client) -> list[Request]:
    state, requests = client.campaign.state, all_asked(client)
    requests = [one for one in requests if waits_for_the_gm(client, one)]
    return [shown(client, one, state)._replace(id=id_for_the_gm(client, one)) for one in requests]


def decline(client: Client, id: str) -> Reply:
    """Decline a line, or acknowledge plain words."""
    return _settle(client, id, "acknowledged")


def answer(client: Client, id: str, is_yes: bool) -> Reply:
    """Say yes or no to plain words."""
    return _settle(client, id, "yes" if is_yes else "no")


def _settle(client: Client, id: str, of_words: Outcome) -> Reply:
    with request_file.changing(client.campaign) as requests:
        request = found(requests, id)
        if waits_for_the_gm(client, request):
            if request.command and of_words == "yes":
                raise Refusal("That request is a line, and a yes would record nothing.", "Accept it instead.")
            request.outcome = "declined" if request.command else of_words
            outcome: Outcome = request.outcome
        elif is_recorded(client, request):
            outcome = "accepted"
        else:
            outcome = outcome_of(client, request, client.campaign.state)
    return Reply.of({"request": id, "outcome": outcome}, Line(f"{request.seat.name}'s request {told(outcome)}."))


def accept(client: Client, id: str, answers: Sequence[str] = (), seen: str | None = None) -> Reply:
    """Record a request, once at most. `answers` are options that the GM adds, and `seen` is the line that they saw."""

    def run() -> Reply:
        campaign = client.campaign
        request = found(request_file.read(campaign), id)
        if not waits_for_the_gm(client, request) or id != id_for_the_gm(client, request):
            raise Conflict(f"{request.seat.name}'s request no longer waits.", "Nothing was recorded.")
        if not request.command:
            raise Refusal("That request is only words, so there is nothing to record.", "Answer it instead.")
        if seen not in (None, line_of(request, campaign.state)):
            raise Conflict("That is not what the request would now record.", "Look at it again.")
        command, extras = command_codec.load(request.tag, request.command), Rolling()
        roll = request.builds_on and seat_sequels.roll_before(command, campaign.view(), campaign.state)
        if roll != request.builds_on:
            raise Refusal(
                f"That was meant for entry {request.builds_on}, but would now build on entry {roll}, which is secret.",
                f"To allow it, insert it before entry {roll}. Then decline the request.",
            )
        if answers:
            command, extras = add_options(command, answers, campaign.state, campaign.history)
        dice = LiveDice([*(() if request.dice else request.faces), *extras.faces])
        dice.given |= {(0, key): face for key, face in request.dice}
        why = accepted.reason(request.why, extras.why)
        try:
            played = campaign.play(command, dice, Signature(request.seat.name, why, client.request_key))
        except (DieWanted, Choice) as stop:
            with request_file.changing(campaign) as requests:
                found(requests, id).dice = [(key, face) for (_, key), face in dice.given.items()]
            raise _question(stop, command, campaign.state) from None
        with request_file.changing(campaign) as requests:
            found(requests, id).was_recorded = True
        reply = as_gm.repeated(client, played.replayed.number)
        return Reply.of({key: value for key, value in reply.data().items() if key != "repeated"}, *reply.lines())

    return as_gm.once(client, acceptance_key(id), "", run)


def accept_if_allowed_in_advance(client: Client, id: str) -> None:
    """End a player's turn, if the GM lets turns pass at once. If that needs a die or a choice, it still waits."""
    campaign = client.campaign
    if request_file.turns_pass_at_once(request_file.folder_of(campaign)):
        with suppress(Refusal):
            if (request := found(request_file.read(campaign), id)).ends:
                accept(client, id_for_the_gm(client, request))


def _question(stop: DieWanted | Choice, command: Command, state: State) -> Question:
    """The dice so far are kept with the request, even if the GM cancels. So an answer repeats none of them."""
    if isinstance(stop, Choice):
        return Question(stop.cause, stop.hint, questions.of_a_choice_in_play(stop, command, state) | {"is_held": True})
    fields = questions.of_a_die_in_play(stop, command, state) | {"is_held": True}
    return Question(stop.cause, "Roll it, and accept again with --dice and that face alone.", fields)
