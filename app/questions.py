"""Questions: a line has stopped because the table must roll a die or make a choice.

At a prompt, the question is put with no lock held, and the line is tried again. With no prompt, it is refused with a
`Question`, whose fields let a web page or a bot ask it.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from wyrdlog.app.access.seats import seat_that_plays
from wyrdlog.app.client import Ask, Client
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text.line import Line
from wyrdlog.ledger.notation import faces_of
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Choice, Command, TypedAt, decide
from wyrdlog.rules.dice import AMOUNT, Call, DiceRefusal, Face, FunctionDice
from wyrdlog.rules.live_dice import DieWanted, LiveDice, split_faces

BLANKS = {"TEXT": "What is the {} consequence?", "ASPECT": "Which aspect does it replace?"}


class TrialIsOver(Exception):
    """Raised by dice, to stop a command that is being decided only to see what it would do."""


class Question(Refusal):
    """A refusal that needs only an answer."""

    def __init__(self, cause: str, hint: str, fields: Data) -> None:
        super().__init__(cause, hint)
        self.fields = fields


def asking(client: Client, dice: LiveDice, attempt: Callable[[list[str]], Reply]) -> Reply:
    """Try a line until no question is left. `attempt` is given the options that the answers so far add to it."""
    answers: list[str] = []
    while True:
        try:
            return attempt(answers)
        except (DieWanted, Choice) as question:
            client.keep_dice(dice)
            if client.ask is None:
                raise
            if isinstance(question, Choice):
                answers += _choose(client.ask, question)
            else:
                _roll(client.ask, question)


def _roll(ask: Ask, wanted: DieWanted) -> None:
    lines = [Line(wanted.cause, "warn")] if wanted.live_dice.late else []
    while faces := split_faces(ask(f"Roll a {wanted.call} (Enter rolls it for you):", lines)):
        try:
            wanted.live_dice.answer(wanted.call, faces[0])
            return wanted.live_dice.typed.extend(faces[1:])  # a handful, thrown together
        except DiceRefusal as refusal:
            lines = [Line(f"{refusal.cause} {refusal.hint}", "harm")]
    return wanted.live_dice.roll(wanted.call)


def _choose(ask: Ask, choice: Choice) -> list[str]:
    ways = {str(number): way for number, way in enumerate(choice.answers, 1)}
    lines = [Line(choice.cause, "warn"), *(Line(_in_words(way), lead=f"  {number}) ") for number, way in ways.items())]
    while (number := ask(f"Which way (1-{len(ways)}, or Enter to cancel)?", lines)) not in ways:
        if not number:
            raise Refusal("Nothing was chosen, so nothing is recorded.", choice.hint)
        lines = []
    words = list(ways[number])
    for i, word in enumerate(words):
        if word in BLANKS:
            words[i] = ""
            while not words[i]:
                words[i] = ask(BLANKS[word].format(words[i - 1].lstrip("-")), [])
    return words


def _in_words(way: Sequence[str]) -> str:
    text = " ".join(way).replace(" --replaces ASPECT", "").replace(" TEXT", " consequence")
    return text.replace("--out", "be taken out").replace(" --", " + ").removeprefix("--")


def of_a_choice(choice: Choice, state: State) -> Data:
    """The fields of a question for a choice. If a way replaces an aspect, they list those that could go."""
    fields: Data = {"kind": "choice", "answers": choice.answers}
    if (who := state.characters.get(choice.about)) and any("ASPECT" in way for way in choice.answers):
        fields["aspects"] = [aspect for aspect in who.aspects if aspect != who.high_concept]
    return fields


def of_a_choice_in_play(choice: Choice, command: Command, state: State) -> Data:
    """Those fields and, if the choice is a player's and no secret, what to ask their seat."""
    fields, who = of_a_choice(choice, state), state.characters.get(choice.about)
    if who and not (who.npc or command.secret) and (seat := seat_that_plays(who.name, state)):
        return fields | {"for_seat": {"seat": seat.id, "cause": choice.cause, "choice": fields}}
    return fields


def of_a_die(wanted: DieWanted) -> Data:
    """The fields of a question for a die."""
    call, dice = wanted.call, wanted.live_dice
    return {
        "kind": "die",
        "die": str(call),
        "sides": call.sides,
        "who": call.name,
        "purpose": call.purpose,
        "entry": call.place,
        "owed": dice.late,
        "faces": dice.faces,
    }


def of_a_die_in_play(wanted: DieWanted, command: Command, state: State) -> Data:
    """Those fields, with how many dice are left and, unless the die is secret, what to ask its player's seat."""
    call, left = wanted.call, dice_left(wanted, command, state)
    question = of_a_die(wanted) | {"left": len(left)}
    if call.is_players and not command.secret and (seat := seat_that_plays(call.name, state)):
        question["for_seat"] = {"seat": seat.id} | as_its_player_is_asked(wanted, left)
    return question


def as_its_player_is_asked(wanted: DieWanted, left: list[Call]) -> Data:
    """A die without its occasion, which may name an NPC, and how many are left that are the same player's to roll."""
    call = wanted.call
    die = str(call._replace(key=call.key._replace(occasion="")))
    return {"die": die, "sides": call.sides, "left": sum(one.is_players and one.name == call.name for one in left)}


def dice_left(wanted: DieWanted, command: Command, state: State) -> list[Call]:
    """The table's dice that are still to come in the roll that has stopped, found by a trial with made-up faces."""
    given, roll, left = wanted.live_dice, _roll_of(wanted.call), list[Call]()

    def face(call: Call) -> Face:
        if given.has(call):
            return given.face(call)
        if _roll_of(call) != roll:
            raise TrialIsOver
        if call.is_players or given.who_rolls == "table":
            left.append(call)
        return middle_face(call)

    with suppress(TrialIsOver, Refusal):
        decide(command.spelled_out(TypedAt(state)), state, FunctionDice(face), wanted.call.place, is_typed=True)
    return left or [wanted.call]


def no_face(call: Call) -> Face:
    """End a trial at its first die."""
    raise TrialIsOver


def middle_face(call: Call) -> Face:
    """A face for a trial: the least likely to explode or be rolled again."""
    faces = faces_of(call.sides)
    return Face(faces[len(faces) // 2])


def _roll_of(call: Call) -> tuple[str, str]:
    """The roll that a die is part of. An effect's die goes with the roll in its purpose, as in `Bless, attack`."""
    purpose = call.key.purpose.rpartition(", ")[2]
    return "damage" if purpose == AMOUNT else purpose, call.key.occasion
