"""The dice of play: the faces that the table types or is asked for, or else random ones."""

import re
from collections import deque
from collections.abc import Iterable
from random import SystemRandom

from wyrdlog.ledger import notation
from wyrdlog.projections.house_rules import HouseRule
from wyrdlog.projections.names import plain
from wyrdlog.rules.dice import Call, Dice, DiceRefusal, Face, Key, Reading
from wyrdlog.wording import counted, listed

WHO_ROLLS = HouseRule(
    "dice",
    ("auto", "players", "table"),
    "Who rolls: the program, players their own, or the table all",
    labels=("wyrdlog rolls them all", "Players roll their own", "The table rolls them all"),
)


class ExtraFaces(DiceRefusal):
    """More faces were typed than the command called for."""


class DieWanted(DiceRefusal):
    """The table must roll this die. An interface that can ask gives the face to `live_dice`, and tries again."""

    def __init__(self, call: Call, live_dice: "LiveDice") -> None:
        if live_dice.late:
            cause = f"Entry {call.place} is owed a die that was never rolled: a {call}."
            hint = "Roll it and add --dice FACE to the line, or add --roll-owed to have it rolled."
        else:
            cause = f"The table rolls this one: a {call}."
            hint = f"Roll it, and give the same line with --dice {','.join([*live_dice.faces, 'FACE'])}."
        super().__init__(cause, hint)
        self.call, self.live_dice = call, live_dice


class LiveDice(Dice):
    """The dice of one write: typed faces first, then rolled or asked for.

    It remembers each die that it gave, so a command that is decided twice (after a prompt, or
    after time stops short) rolls nothing twice.
    """

    def __init__(self, typed: Iterable[str] = (), late: bool = False) -> None:
        self.faces: list[str] = []
        self.typed: deque[str] = deque()
        """The typed faces that no die has taken yet."""
        self.named: list[tuple[str, str]] = []
        """Those that were typed as `Ben=17`, each with its name. It goes to that character's next d20 or d100."""
        self.take_typed(typed)
        self.late = late
        self.who_rolls = "auto"
        """A value of the `dice` house rule."""
        self.new_entry = 0
        """The number that the new entry would have. Another writer may take it while the table is asked."""
        self.line = ""
        """The key under which these dice wait in the ledger while a question is open. See `Command.dice_line`."""
        self.given: dict[tuple[int, Key], Face] = {}
        self._purposes: dict[str, None] = {}
        self._random = SystemRandom()

    def take_typed(self, typed: Iterable[str]) -> None:
        """Take a line's typed faces, unless an earlier attempt at the same line gave them already."""
        if not self.faces:
            self.faces += typed
            parts = [text.rpartition("=") for text in self.faces]
            self.typed += [face for name, _, face in parts if not name]
            self.named += [(name, face) for name, _, face in parts if name]

    def _named_for(self, call: Call) -> tuple[str, str] | None:
        theirs = (named for named in self.named if call.sides in (20, 100) and plain(named[0]) == plain(call.name))
        return next(theirs, None)

    def _slot(self, call: Call) -> tuple[int, Key]:
        return 0 if call.place == self.new_entry else call.place, call.key

    def has(self, call: Call) -> bool:
        return bool(self.typed or self._named_for(call)) or self._slot(call) in self.given

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        self._purposes[call.purpose] = None
        if self._slot(call) not in self.given:
            if named := self._named_for(call):
                self.named.remove(named)
                self.answer(call, named[1])
            elif self.typed:
                self.answer(call, self.typed.popleft())
            elif self.who_rolls == "table" or (self.who_rolls == "players" and call.is_players):
                raise DieWanted(call, self)
            else:
                self.roll(call)
        return self.given[self._slot(call)]

    def roll(self, call: Call) -> None:
        face = self._random.choice(notation.faces_of(call.sides))
        self.given[self._slot(call)] = Face(face, late=self.late)

    def answer(self, call: Call, text: str) -> None:
        self.given[self._slot(call)] = Face(checked_face(text, call.sides, str(call)), True, self.late)

    def refuse_extra_faces(self) -> None:
        for name, face in self.named:
            raise ExtraFaces(f"{name} has no d20 or d100 here for the {face}.", f"Take {name}={face} out of --dice.")
        if self.typed:
            purposes = listed(self._purposes)
            wanted = f"only {counted(len(self.given), 'die', 'dice')} (for the {purposes})" if purposes else "no dice"
            hint = "Take the extra faces out of --dice."
            if self.late:
                hint += " To change a die that was rolled, use `amend N --die K=FACE`."
            raise ExtraFaces(
                f"{'The correction is owed' if self.late else 'As they fell, that calls for'} {wanted}, "
                f"so nothing needs the {listed(self.typed)}.",
                hint,
            )


def split_faces(text: str) -> list[str]:
    """The separate faces in `14,3`, `14 3`, `Ben=17,Old Ada=3`, or Fate's `++-0`."""
    return list(text) if re.fullmatch("[-+0]{4}", text) else re.findall(r"(?:[^\W\d][^,=]*=)?[^\s,]+", text)


def checked_face(text: str, sides: int, what: str) -> int:
    face = notation.read_face(text, sides)
    if face is None:
        faces = "+, - or 0" if sides == notation.FATE else f"a number from 1 to {sides}"
        raise DiceRefusal(f"'{text}' is not a face of the {what}.", f"Give {faces}.")
    return face
