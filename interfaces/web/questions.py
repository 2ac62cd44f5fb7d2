"""A line has stopped for a die: the question in fields that a form can use, and the seat that may answer it."""

from time import monotonic

from pydantic import BaseModel, ConfigDict

from wyrdlog.app.reply import Data
from wyrdlog.interfaces.web import rehearsals, seats
from wyrdlog.interfaces.web.keys import Holder
from wyrdlog.interfaces.web.refusals import Conflict
from wyrdlog.projections.state import State
from wyrdlog.rules.command import Command
from wyrdlog.rules.dice import DieWanted, checked_face

SECONDS_UNRENEWED = 5
"""After this long, the GM's form is taken to have gone: its page was closed, or lost the network."""


def of_a_die(wanted: DieWanted) -> Data:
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
    """With how many are left and, unless the roll is secret, what to put to its player's seat."""
    call, left = wanted.call, rehearsals.dice_left(command, state, wanted)
    question = of_a_die(wanted) | {"left": len(left)}
    if not command.secret and (seat := seats.seat_called(call.name, state)):
        die = str(call._replace(key=call.key._replace(occasion="")))  # which may name an NPC
        theirs = sum(other.name == call.name for other in left)
        question["for_seat"] = {"seat": seat.id, "die": die, "sides": call.sides, "left": theirs}
    return question


class Asked(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    seat: str
    die: str
    sides: int
    left: int


class Waiting(BaseModel):
    """The GM's form says this for as long as it is open, and once more as it closes."""

    asked: Asked
    is_open: bool


class Answer(BaseModel):
    question: str
    face: str


class SeatQuestions:
    """A seat's face is only passed to the GM's form, which goes on with the line.

    So once that form has gone, however it went, no answer can record anything.
    """

    def __init__(self) -> None:
        self._lapses: dict[Asked, float] = {}
        self._faces: dict[Asked, str] = {}

    def wait(self, waiting: Waiting) -> str:
        """The face that the seat has given, if any."""
        self._lapses[waiting.asked] = monotonic() + SECONDS_UNRENEWED if waiting.is_open else 0
        face = self._faces.get(waiting.asked, "")
        self._lapses = {asked: lapses for asked, lapses in self._lapses.items() if lapses > monotonic()}
        self._faces = {asked: given for asked, given in self._faces.items() if asked in self._lapses}
        return face

    def asked_of(self, seat: Holder) -> Asked | None:
        standing = (asked for asked, lapses in self._lapses.items() if lapses > monotonic())
        return next((asked for asked in standing if asked.seat == seat.id and asked not in self._faces), None)

    def answer(self, seat: Holder, answer: Answer) -> None:
        asked = self.asked_of(seat)
        if asked is None or asked.id != answer.question:
            raise Conflict("That die is no longer asked of you.", "The latest entries show what was recorded.")
        checked_face(answer.face, asked.sides, asked.die)
        self._faces[asked] = answer.face.strip()
