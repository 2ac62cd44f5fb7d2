"""A seat's line: checked against its permissions, played in its player's name, and told as players may see it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Literal

from wyrdlog.app import dispatch, offers, seat_reactions, seat_requests, seat_sequels, seat_totals
from wyrdlog.app.access import permissions, request_keys
from wyrdlog.app.access.permissions import ASK, Forbidden, LeftToTheGM, Table
from wyrdlog.app.access.seats import Seat
from wyrdlog.app.catalogue import only_reads
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import flags
from wyrdlog.app.questions import Question
from wyrdlog.app.reply import Reply
from wyrdlog.app.seat_dice import SeatDice, SpareFaces, asking_for
from wyrdlog.app.text import entries
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import dice_of, numbered
from wyrdlog.ledger.events.core import Glimpsed
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.refusal import LedgerTrouble, Refusal, as_players_read_it
from wyrdlog.rules.campaign import Signature
from wyrdlog.rules.command import Choice, Command, TypedAt
from wyrdlog.rules.command_codec import parts_of
from wyrdlog.rules.common.actions.use import Use
from wyrdlog.rules.dice import AMOUNT, DiceRefusal
from wyrdlog.rules.live_dice import DieWanted

Asking = Literal["never", "if_needed", "always"]
"""When a line goes to the GM as a request."""


def read_or_play(
    client: Client, player: str, words: list[str], line: str, request_key: str = "", ask: Asking = "never"
) -> Reply:
    """Answer a player who types their lines, as in a chat. A verb that reads is answered as with `--players`."""
    verb, rest = flags.verb_and_rest(words)
    try:
        seat = permissions.seat_for(player, client.campaign.state)
        if not only_reads(verb):
            return play(client, seat, line, request_key, ask)
        reply = dispatch.run(client, [verb, "--players", *rest])
        return Reply.of(reply.data(), *reply.lines())  # worked out now, so that any refusal is raised here
    except Refusal as refusal:
        advised, options = flags.verb_and_rest(refusal.next.split())
        if advised and not (only_reads(advised) or (advised in permissions.VERBS and "--help" not in options)):
            refusal.advice, refusal.next = ASK, ""
        raise as_players_read_it(refusal) from None


def play(client: Client, seat: Seat, line: str, request_key: str = "", ask: Asking = "never") -> Reply:
    key = request_key and _own_key(seat, request_key)

    def run() -> Reply:
        if key and ask != "never" and (earlier := seat_requests.asked_under(client, key, line)):
            return earlier
        table = Table.of(seat, client.campaign)
        dice: list[SeatDice] = []
        if ask != "always":
            try:
                return _played(client, table, line, dice)
            except (Forbidden, LeftToTheGM):
                if ask == "never":
                    raise
        return seat_requests.ask(client, table, line, key, dice[-1].so_far() if dice else None)

    return request_keys.once(client, key, line, run, partial(_told, client, repeated=True))


def _played(client: Client, table: Table, line: str, attempts: list[SeatDice]) -> Reply:
    """Record a line, or refuse it. The dice of each attempt are added to `attempts`."""
    line, total = seat_totals.split(permissions.within_limits(line))
    verb, words = permissions.verb_and_words(line)
    if verb == "amend":
        return _defended(client, table, [verb, *words])
    try:
        command, extras, blow = (
            seat_reactions.permitted(table, words)
            if verb == "react"
            else (*permissions.permitted(table, verb, words), None)
        )
    except Choice as choice:
        raise Question(choice.cause, choice.hint, {"kind": "choice", "answers": choice.answers}) from None
    seat_sequels.check(command, table)
    _check_skips_no_one(client, command, table)
    campaign, signature = client.campaign, Signature(table.seat.name, extras.why, client.request_key)
    faces: list[str] | None = extras.faces
    before_the_total = SeatDice([], table, command)
    if total is not None:
        if blow or before_the_total.who_rolls == "auto":
            raise Refusal("No total can be given for that.", "Send it without one.")
        command = seat_totals.in_place(total, command, before_the_total, client)
    while True:
        attempts.append(dice := SeatDice(faces or [], table, command))
        dice.given |= before_the_total.given
        try:
            if blow and isinstance(command, Use):
                return _told(client, seat_reactions.react(client, command, blow, dice, signature), blow)
            return _told(client, campaign.play(command, dice, signature).replayed, foes_roll=_foes_roll(command, table))
        except DieWanted as wanted:
            client.keep_dice(dice)
            question = asking_for(wanted, command, campaign.state)
            if not blow and (offered := seat_totals.offer(wanted, command, line, campaign.state)):
                question.fields["total"] = offered
            raise question from None
        except SpareFaces:
            if (faces := dice.without_repeats()) is None:
                raise
        except Refusal as refusal:
            client.keep_dice(dice)
            raise _for_players(refusal, command, table, is_a_correction=bool(blow)) from None


def _foes_roll(command: Command, table: Table) -> bool:
    """Whether an action has a foe make a save or a check, which players never see."""
    steps = command.steps if isinstance(command, Use) and any(who.npc for who in table.named_by(command)) else ()
    return any(step.is_for_others and parts_of(step.command)[0].verb() in ("save", "check") for step in steps)


def _check_skips_no_one(client: Client, command: Command, table: Table) -> None:
    """The rules pass over the dead among several targets, which would show who had been killed in secret."""
    state, foes = client.campaign.state, [who for who in table.named_by(command) if who.npc]
    really = state.characters.among([who.id for who in foes if not who.dead])
    if any(who.dead for who in really) and offers.would_begin(command, TypedAt(state, client.campaign.history)):
        raise permissions.left_to_the_gm(foes[0])


def _defended(client: Client, table: Table, words: list[str]) -> Reply:
    try:
        blow = seat_reactions.defend(client, table, words)
    except (Forbidden, LedgerTrouble):
        raise
    except Refusal:  # which may speak of any entry that followed the blow
        raise LeftToTheGM("That blow cannot be answered from a seat.", ASK) from None
    return _told(client, client.campaign.history.head, blow)


def _for_players(refusal: Refusal, command: Command, table: Table, is_a_correction: bool) -> Refusal:
    """A rule that refuses quotes the sheet that is in its way, which players may read only if it is not an NPC's."""
    named = table.named_by(command)
    npc = next((who for who in named if who.npc), None)
    if isinstance(refusal, DiceRefusal | LedgerTrouble):
        return refusal
    is_a_choice, is_their_own = (
        isinstance(refusal, Choice),
        any(who.id == refusal.about for who in named if not who.npc),
    )
    if is_their_own and not is_a_choice:
        return Refusal(refusal.cause, ASK) if npc or is_a_correction else refusal
    if npc:
        return permissions.left_to_the_gm(npc)
    return LeftToTheGM("That cannot be played out from a seat.", ASK) if is_a_choice or is_a_correction else refusal


def recorded(client: Client, seat: Seat, request_key: str) -> Reply | None:
    """The reply to the line that a seat sent under a request key, if it was written or went to the GM."""
    key = _own_key(seat, request_key)
    number = request_keys.entry_under(client, key)
    return _told(client, number, repeated=True) if number else seat_requests.asked_under(client, key)


def _own_key(seat: Seat, request_key: str) -> str:
    """Each seat's keys are apart, so that none can fetch the GM's reply, or another seat's."""
    return f"{seat.id}\n{request_key}"


def _sum(shown: ReplayedEntry) -> Iterator[Line]:
    """What a foe takes is never told, so a player would have to add up their own dice."""
    faces = [die.face for die in dice_of(shown) if die.purpose == AMOUNT]
    if len(faces) > 1 and any(type(event) is Glimpsed and event.what == "hit" for event in shown.events):
        yield Line(f"The {len(faces)} damage dice add up to {sum(faces):,}.")


def _told(
    client: Client, written: ReplayedEntry | int, *played_again: int, foes_roll: bool = False, **more: bool
) -> Reply:
    """The reply for an entry that has just been played, or for one that must be read again by its number."""

    def seen() -> Iterator[Line]:
        view = client.campaign.view(for_players=True)
        for one in (written, *played_again):
            with suppress(Refusal):
                if shown := view.replayed(one) if isinstance(one, int) else view.seen(one):
                    yield from numbered(shown.number, [*entries.body(view, shown, entries.EVERY_LINE), *_sum(shown)])
                    if foes_roll and Glimpsed not in map(type, shown.events):
                        yield Line("A foe's roll is secret, so the GM will say what came of it.")

    number = written if isinstance(written, int) else written.number
    return Reply(lambda: {"entry": number, **more}, lambda: [*seen()] or [Line("Recorded.")])
