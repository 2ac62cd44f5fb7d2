"""Verbs of play: parse the words on the latest state, decide, append, and tell what came of it."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING
from uuid import uuid4

from wyrdlog.app import seen_turn
from wyrdlog.app.client import Client
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.parsing.forms import Signed
from wyrdlog.app.parsing.limits import checked
from wyrdlog.app.questions import asking
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text.actions import on_their_turn
from wyrdlog.app.text.effects import not_tied
from wyrdlog.app.text.line import Line, advice
from wyrdlog.app.text.narration import abridged, dice_line, dice_of, numbered, tell
from wyrdlog.app.verbs.play_advice import advice_after
from wyrdlog.ledger import seal
from wyrdlog.ledger.duration import spoken
from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events import Event, Tested
from wyrdlog.ledger.events.codec import decode, spelled_out
from wyrdlog.ledger.events.core import PeriodEnded, RechargeRolled, Totalled, TurnBegan
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.rules.campaign import Played, Signature
from wyrdlog.rules.command import Command
from wyrdlog.rules.command_codec import load, parts_of
from wyrdlog.rules.common.periods import opens_a_session
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.live_dice import LiveDice

if TYPE_CHECKING:
    from wyrdlog.projections.queries.history_view import HistoryView

LINES_IN_A_REPLY = 30


def signature(client: Client, signed: Signed) -> Signature:
    return Signature(*checked([signed.by or client.author, signed.why, client.request_key]))


def play(client: Client, verb: str, words: list[str]) -> Reply:
    """Play one line. It is parsed under the write lock, so that its names mean what the rules will see."""
    if verb == "init":
        return _begin(client, words)
    campaign, live_dice = client.campaign, LiveDice()
    turn_seen = ""

    def attempt(answers: list[str]) -> Reply:
        nonlocal turn_seen
        with campaign.writing():
            if verb == "next":  # while it waited for an answer, another may have passed the turn
                seen_turn.refuse_if_over(campaign.state, turn_seen)
                turn_seen = seen_turn.mark_of(campaign.state)
            command, extras = parse_command(verb, [*words, *answers], campaign.state, campaign.history)
            command.check_reason(extras.why)
            live_dice.take_typed(extras.faces)
            played = campaign.play(command, live_dice, signature(client, extras))
            reply = _reply(command, played)
            if opens_a_session(played.replayed.events):
                from wyrdlog.projections.queries.history_view import HistoryView

                return _with_the_agenda(reply, HistoryView(campaign.history, now=played.replayed.after))
            return reply

    return asking(client, live_dice, attempt)


def _with_the_agenda(reply: Reply, view: "HistoryView") -> Reply:
    from wyrdlog.app.text import agenda

    found = agenda.items(view)
    told = [Line("Outstanding:", "title"), *agenda.lines(found)] if found else []
    return Reply(lambda: reply.data() | agenda.data(found), lambda: [*reply.lines(), *told])


def _begin(client: Client, words: list[str]) -> Reply:
    from wyrdlog.rules.common.house import Init

    command, extras = parse_command("init", words, State())
    assert isinstance(command, Init)
    with client.creating(str(uuid4()), command.title) as campaign:
        reply = _reply(command, campaign.play(command, LiveDice(extras.faces), signature(client, extras)))
    name = campaign.store.database.name
    next_step = advice(f"It is kept in {name}. Next: `$next`.", "add NAME")._replace(lead="    ")
    return Reply(lambda: reply.data() | {"ledger": name}, lambda: [*reply.lines(), next_step])


def written(entry: Entry, events: Sequence[Event] = ()) -> Data:
    """The JSON keys that every write replies with. Pass the entry's events, if you have them, to save decoding."""
    events = events or decode(entry.events)
    found: Data = {"entry": entry.number, "events": list(map(spelled_out, events)), "head": entry.hash.hex()}
    result = next((event for event in events if isinstance(event, Tested | Totalled)), None)
    if result and not entry.corrects and any(part.gives_a_total for part in parts_of(load(entry.verb, entry.command))):
        found |= {
            key: value for key, value in result.fields().items() if key in ("total", "target", "success", "shifts")
        }
    return found


def _can_use(replayed: ReplayedEntry) -> list[str]:
    """What a foe can do, if an entry has given one the turn. It is for the GM, and no part of the log."""
    who = replayed.after.acting if TurnBegan in map(type, replayed.events) else None
    return on_their_turn(who) if who and who.npc and not (who.dead or mechanics_of(who).unable(who)) else []


def _reply(command: Command, played: Played) -> Reply:
    replayed, stopped = played
    is_the_end = PeriodEnded(period="session") in replayed.events

    def data() -> Data:
        reply = written(replayed.entry, replayed.events) | command.reply_keys(replayed.after)
        if loose := {name: things for step in replayed.steps for name, things in not_tied(step).items()}:
            reply["not_tied"] = loose
        if can_use := _can_use(replayed):
            reply["actions"] = can_use
        if is_the_end:
            reply["seal"] = seal.of(replayed.entry.hash)
        return reply | {"stopped": stopped.why, "seconds_left": stopped.seconds_left} if stopped else reply

    def lines() -> Iterator[Line]:
        yield from abridged(tell(replayed.steps) or [Line("Nothing changes.")], LINES_IN_A_REPLY, replayed.number)
        tests = sum(isinstance(event, Tested | RechargeRolled) for event in replayed.events)
        if len(dice := dice_of(replayed)) > tests:
            yield from dice_line(*dice)  # the narration of a test already gives its one die
        yield from advice_after(command, replayed)
        if can_use := _can_use(replayed):
            yield Line(f"Can use: {', '.join(can_use)}.", "faint")
        if stopped:
            yield Line(f"Time stops here, with {spoken(stopped.seconds_left)} still to go: {stopped.why}.", "harm")
        if is_the_end:
            keep = "Jot this seal down, or post it to the group"
            on_the_web = f"{keep}. It can later show that nothing was tampered with:"
            yield advice(f"{keep}, for `$next`:", "verify --head")._replace(on_the_web=on_the_web)
            yield Line(seal.of(replayed.entry.hash))

    return Reply(data, lambda: numbered(replayed.number, lines()))
