"""A seat's line: checked against its permissions, played in its player's name, and told as players may see it."""

from contextlib import suppress
from functools import partial

from wyrdlog.app import dispatch, questions
from wyrdlog.app.access import permissions, request_keys
from wyrdlog.app.access.seats import Seat
from wyrdlog.app.catalogue import only_reads
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import flags
from wyrdlog.app.questions import Question
from wyrdlog.app.reply import Reply
from wyrdlog.app.text import entries
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import numbered
from wyrdlog.ledger.notation import read_face
from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State
from wyrdlog.refusal import LedgerTrouble, Refusal, as_players_read_it
from wyrdlog.rules.campaign import Signature
from wyrdlog.rules.command import Command
from wyrdlog.rules.dice import Call, DiceRefusal, Face, Key, Reading
from wyrdlog.rules.fields import Kind
from wyrdlog.rules.live_dice import DieWanted, LiveDice, checked_face
from wyrdlog.wording import counted, listed


class SpareFaces(DiceRefusal):
    """A seat gave too many faces. It is no `ExtraFaces`, which would let them replace all the dice that are pending."""


class SeatDice(LiveDice):
    """A seat gives only players' dice, and cannot take one back. The program rolls an NPC's, and a secret effect's.

    Being asked for damage shows that a face would hit. If another could then be tried in its place, or spare
    faces could get the line refused, a foe's armour could be found with nothing written.
    """

    def __init__(self, faces: list[str], names_an_npc: bool) -> None:
        super().__init__(faces)
        self.names_an_npc = names_an_npc
        self._theirs: dict[Key, Face] = {}
        """The players' dice, in the order that the rules called for them."""

    def has(self, call: Call) -> bool:
        return super().has(call) if call.is_players else self._slot(call) in self.given

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        if call.is_players:
            self._theirs[call.key] = super().face(call)._replace(typed=self.who_rolls != "auto")
            return self._theirs[call.key]
        if not self.has(call):
            self.roll(call)
        return self.given[self._slot(call)]

    def answer(self, call: Call, text: str) -> None:
        """Keep a face as if the program had rolled it, so that it waits among the pending dice."""
        self.given[self._slot(call)] = Face(checked_face(text, call.sides, str(call)))

    def refuse_extra_faces(self) -> None:
        """The refusal counts only their own dice, since any other may be a secret effect's."""
        spare = [*self.typed, *(f"{name}={face}" for name, face in self.named)]
        if spare and not self.names_an_npc:
            theirs = counted(len(self._theirs), "die", "dice")
            raise SpareFaces(
                f"That calls for {theirs} of yours, so nothing needs the {listed(spare)}.", "Give fewer dice."
            )

    def without_repeats(self) -> list[str] | None:
        """The faces that are new, if the spare ones come of beginning with those that were pending. Otherwise None."""
        repeated = len(self.typed) + len(self.named)
        pairs = zip(self.faces[:repeated], self._theirs.items(), strict=False)
        are_the_same = [read_face(text.rpartition("=")[2], key.sides) == face.value for text, (key, face) in pairs]
        is_whole = len(self.faces) == len(self._theirs)
        return self.faces[repeated:] if is_whole and all(are_the_same) else None


def read_or_play(client: Client, player: str, words: list[str], line: str, request_key: str = "") -> Reply:
    """Answer a player who types their lines, as in a chat. A verb that reads is answered as with `--players`."""
    verb, rest = flags.verb_and_rest(words)
    try:
        seat = permissions.seat_for(player, client.campaign.state)
        if not only_reads(verb):
            return play(client, seat, line, request_key)
        reply = dispatch.run(client, [verb, "--players", *rest])
        return Reply.of(reply.data(), *reply.lines())  # worked out now, so that any refusal is raised here
    except Refusal as refusal:
        advised, options = flags.verb_and_rest(refusal.next.split())
        if advised and not (only_reads(advised) or (advised in permissions.VERBS and "--help" not in options)):
            refusal.advice, refusal.next = permissions.ASK, ""
        raise as_players_read_it(refusal) from None


def play(client: Client, seat: Seat, line: str, request_key: str = "") -> Reply:
    def run() -> Reply:
        command, extras = permissions.permitted(client.campaign, seat, line)
        return _played(client, command, extras.faces, Signature(seat.name, extras.why, client.request_key))

    key = request_key and _own_key(seat, request_key)
    return request_keys.once(client, key, line, run, partial(_told, client, repeated=True))


def _played(client: Client, command: Command, faces: list[str], signature: Signature) -> Reply:
    campaign = client.campaign
    dice = SeatDice(faces, any(who.npc for who in _named_by(command, campaign.state)))
    try:
        played = campaign.play(command, dice, signature)
    except DieWanted as wanted:
        client.keep_dice(dice)
        raise _asking_for(wanted, command, campaign.state) from None
    except SpareFaces:
        if (new := dice.without_repeats()) is None:
            raise
        return _played(client, command, new, signature)
    except Refusal as refusal:
        client.keep_dice(dice)
        raise _for_players(refusal, command, campaign.state) from None
    return _told(client, played.replayed.number)


def recorded(client: Client, seat: Seat, request_key: str) -> Reply | None:
    """The reply to the line that a seat sent under a request key, if it was written."""
    number = request_keys.entry_under(client, _own_key(seat, request_key))
    return _told(client, number, repeated=True) if number else None


def _own_key(seat: Seat, request_key: str) -> str:
    """Each seat's keys are apart, so that none can fetch the GM's reply, or another seat's."""
    return f"{seat.id}\n{request_key}"


def _told(client: Client, number: int, **more: bool) -> Reply:
    def lines() -> list[Line]:
        with suppress(Refusal):
            view = client.campaign.view(for_players=True)
            return numbered(number, entries.body(view, view.replayed(number), entries.EVERY_LINE))
        return [Line("Recorded.")]

    return Reply(lambda: {"entry": number, **more}, lines)


def _asking_for(wanted: DieWanted, command: Command, state: State) -> Question:
    """The faces so far are pending in the ledger, so the answer carries only the next one."""
    theirs = questions.as_its_player_is_asked(wanted, questions.dice_left(wanted, command, state))
    fields = {**questions.of_a_die(wanted), **theirs, "faces": [], "is_held": True, "for_seat": None}
    hint = "Roll it, and give the same line with --dice and that face alone."
    if given := wanted.live_dice.faces:
        hint = f"The {listed(given)} that you gave will be used. {hint}"
    return Question(wanted.cause, hint, fields)


def _named_by(command: Command, state: State) -> list[Character]:
    return state.characters.among(command.named(Kind.NAMES, Kind.NAME))


def _for_players(refusal: Refusal, command: Command, state: State) -> Refusal:
    """A rule that refuses quotes the sheet that is in its way, which players may read only if it is not an NPC's."""
    named = _named_by(command, state)
    npcs = [who.name for who in named if who.npc]
    if not npcs or isinstance(refusal, DiceRefusal | LedgerTrouble):
        return refusal
    if any(who.id == refusal.about and not who.npc for who in named):
        return Refusal(refusal.cause, permissions.ASK)
    return Refusal(f"That cannot be done to {npcs[0]} from a seat.", permissions.ASK)
