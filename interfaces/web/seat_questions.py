"""While the GM's page asks for a player's die or choice, that player's seat asks too. This passes the answer on."""

from time import monotonic
from typing import Any

from pydantic import BaseModel

from wyrdlog.app.access.permissions import within_limits
from wyrdlog.app.access.request_keys import Conflict
from wyrdlog.app.access.seats import Seat
from wyrdlog.app.parsing import lines
from wyrdlog.app.questions import BLANKS
from wyrdlog.refusal import Refusal
from wyrdlog.rules.live_dice import checked_face
from wyrdlog.wording import quoted

SECONDS_UNRENEWED = 5
"""After this long, the GM's page is taken to have gone: it was closed, or lost the network."""


class Asked(BaseModel):
    """What the GM's page asks a seat for: a die, or else a choice."""

    id: str
    seat: str
    die: str = ""
    sides: int = 0
    left: int = 0
    cause: str = ""
    choice: dict[str, Any] = {}
    """The question's fields, with its `answers`."""


class Waiting(BaseModel):
    """What the GM's page sends for as long as its question is open, and once more as it closes."""

    asked: Asked
    is_open: bool


class Answer(BaseModel):
    question: str
    face: str
    """A face, or the options that make a choice."""


class _Open(BaseModel):
    asked: Asked
    deadline: float = 0
    answer: str = ""


class SeatQuestions:
    """The open questions. A seat's answer is only passed to the GM's page, which goes on with the line.

    So once that page has gone, however it went, no answer can record anything.
    """

    def __init__(self) -> None:
        self._open: dict[str, _Open] = {}

    def wait(self, waiting: Waiting) -> str:
        """Keep a question open, or close it. Returns the answer that the seat has given, if any."""
        question = self._open.setdefault(waiting.asked.id, _Open(asked=waiting.asked))
        question.deadline = monotonic() + SECONDS_UNRENEWED if waiting.is_open else 0
        self._open = {id: one for id, one in self._open.items() if one.deadline > monotonic()}
        return question.answer

    def unanswered(self) -> list[Asked]:
        return [one.asked for one in self._open.values() if one.deadline > monotonic() and not one.answer]

    def answer(self, seat: Seat, answer: Answer) -> str:
        """Take a seat's answer, and say what it was."""
        asked = next((one for one in self.unanswered() if (one.id, one.seat) == (answer.question, seat.id)), None)
        if asked is None:
            raise Conflict("That is no longer asked of you.", "The latest entries show what was recorded.")
        if asked.choice:
            self._open[asked.id].answer = _one_of(asked.choice["answers"], answer.face)
            return "choice"
        checked_face(answer.face, asked.sides, asked.die)
        self._open[asked.id].answer = answer.face.strip()
        return answer.face


def _one_of(ways: list[list[str]], typed: str) -> str:
    """A seat's choice, written out afresh. It is added to the GM's line, so it must be no more than one of the ways."""
    split = lines.split(within_limits(typed))
    words = [part for word in split for part in (word.split("=", 1) if word.startswith("--") else [word])]
    for way in (way for way in ways if len(way) == len(words)):
        options: list[str] = []
        for wanted, word in zip(way, words, strict=True):
            if wanted in BLANKS and word.strip():
                options[-1] += f"={word}"
            elif wanted == word:
                options.append(word)
            else:
                break
        else:
            if lines.split(written := " ".join(map(quoted, options))) == options:
                return written
    raise Refusal("That is not one of the ways that were offered.", "Choose again.")
