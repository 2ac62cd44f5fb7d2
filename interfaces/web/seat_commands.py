"""A seat's line, played in its player's name and told through the players' journal."""

from contextlib import suppress
from functools import partial

from wyrdlog.app.client import Client
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text import entries
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import numbered
from wyrdlog.interfaces.web import commands, guard, questions
from wyrdlog.interfaces.web.commands import SentLine
from wyrdlog.interfaces.web.keys import Holder
from wyrdlog.interfaces.web.refusals import Question
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.campaign import Signature
from wyrdlog.rules.command import Command
from wyrdlog.rules.dice import Call, DiceRefusal, DieWanted, Face, LiveDice, Reading, checked_face
from wyrdlog.rules.fields import Kind


class SeatDice(LiveDice):
    """A seat gives only players' dice, and cannot take one back.

    Being asked for damage shows that a face would hit. If another could then be tried in its place, or spare
    faces could get the line refused, a foe's armour could be found with nothing written.
    """

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        if call.is_players:
            return super().face(call)._replace(typed=self.asks_for != "auto")
        if self._slot(call) not in self.given:
            self.roll(call)
        return self.given[self._slot(call)]

    def answer(self, call: Call, text: str) -> None:
        """Held as if it had been rolled, so that it waits with the dice in hand."""
        self.given[self._slot(call)] = Face(checked_face(text, call.sides, str(call)))

    def refuse_leftovers(self) -> None:
        self.typed.clear()


def obey(client: Client, seat: Holder, sent: SentLine) -> Data:
    def run() -> Reply:
        campaign = client.campaign
        command, extras = guard.permitted(campaign, seat, sent.line)
        dice = SeatDice(extras.faces)
        try:
            played = campaign.play(command, dice, Signature(seat.name, extras.why, client.request_key))
        except DieWanted as wanted:
            client.keep_dice(dice)
            raise _asking_for(wanted, command, campaign.state) from None
        except Refusal as refusal:
            client.keep_dice(dice)
            raise _for_players(refusal, command, campaign.state) from None
        return _told(client, played.replayed.number)

    # The head moves with secret entries too, so a seat is neither given it nor able to test it.
    own = SentLine(line=sent.line, request_key=sent.request_key and _own_key(seat, sent.request_key))
    return commands.answer(commands.once(client, own, run, lambda number: _told(client, number, repeated=True)))


def recorded(client: Client, seat: Holder, request_key: str) -> Data:
    return commands.recorded(client, _own_key(seat, request_key), partial(_told, repeated=True))


def _own_key(seat: Holder, request_key: str) -> str:
    return f"{seat.id}\n{request_key}"


def _told(client: Client, number: int, **more: bool) -> Reply:
    def lines() -> list[Line]:
        with suppress(Refusal):
            view = client.campaign.view(for_players=True)
            return numbered(number, entries.body(view, view.replayed(number), entries.EVERY_LINE))
        return [Line("Recorded.")]

    return Reply(lambda: {"entry": number, **more}, lines)


def _asking_for(wanted: DieWanted, command: Command, state: State) -> Question:
    """The faces so far are in hand, so the answer carries only the next."""
    fields = questions.of_a_die_in_play(wanted, command, state)
    fields.update(faces=[], is_held=True, for_seat=None)
    return Question(wanted.cause, "Roll it, and give the same line with --dice and that face alone.", fields)


def _for_players(refusal: Refusal, command: Command, state: State) -> Refusal:
    """A rule that refuses quotes the sheet that is in its way. That may be told only if it is the seat's own."""
    named = state.characters.among(command.named(Kind.NAMES, Kind.NAME))
    npcs = [who.name for who in named if who.npc]
    if not npcs or isinstance(refusal, DiceRefusal):
        return refusal
    if any(who.id == refusal.about and not who.npc for who in named):
        return Refusal(refusal.cause, guard.ASK)
    return Refusal(f"That cannot be done to {npcs[0]} from a seat.", guard.ASK)
