"""While the GM's page asks for a player's die, that player's seat asks for it too. This passes the face on."""

from time import monotonic

from pydantic import BaseModel, ConfigDict

from wyrdlog.app.access.request_keys import Conflict
from wyrdlog.app.access.seats import Seat
from wyrdlog.rules.live_dice import checked_face

SECONDS_UNRENEWED = 5
"""After this long, the GM's page is taken to have gone: it was closed, or lost the network."""


class Asked(BaseModel):
    """A die that the GM's page asks a seat for."""

    model_config = ConfigDict(frozen=True)

    id: str
    seat: str
    die: str
    sides: int
    left: int


class Waiting(BaseModel):
    """What the GM's page sends for as long as its question is open, and once more as it closes."""

    asked: Asked
    is_open: bool


class Answer(BaseModel):
    question: str
    face: str


class SeatQuestions:
    """The open questions. A seat's face is only passed to the GM's page, which goes on with the line.

    So once that page has gone, however it went, no answer can record anything.
    """

    def __init__(self) -> None:
        self._deadlines: dict[Asked, float] = {}
        self._faces: dict[Asked, str] = {}

    def wait(self, waiting: Waiting) -> str:
        """Keep a question open, or close it. Returns the face that the seat has given, if any."""
        self._deadlines[waiting.asked] = monotonic() + SECONDS_UNRENEWED if waiting.is_open else 0
        face = self._faces.get(waiting.asked, "")
        self._deadlines = {asked: deadline for asked, deadline in self._deadlines.items() if deadline > monotonic()}
        self._faces = {asked: given for asked, given in self._faces.items() if asked in self._deadlines}
        return face

    def asked_of(self, seat: Seat) -> Asked | None:
        standing = (asked for asked, deadline in self._deadlines.items() if deadline > monotonic())
        return next((asked for asked in standing if asked.seat == seat.id and asked not in self._faces), None)

    def answer(self, seat: Seat, answer: Answer) -> None:
        asked = self.asked_of(seat)
        if asked is None or asked.id != answer.question:
            raise Conflict("That die is no longer asked of you.", "The latest entries show what was recorded.")
        checked_face(answer.face, asked.sides, asked.die)
        self._faces[asked] = answer.face.strip()
