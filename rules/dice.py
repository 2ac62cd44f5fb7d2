"""Dice. A rule never rolls one itself: it asks the `Dice` that it was given for a face.

    LiveDice        in play: the faces that the table types, or else random ones
    RecordedDice    in a correction: the faces that were really rolled
    FunctionDice    anything else, such as a die that always shows 1

A die is known by its `Key`, and not by the order in which it was rolled. So when a correction makes an entry
roll one die more or less, each of its other dice keeps its face.
"""

import re
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from random import SystemRandom
from typing import Any, NamedTuple

from wyrdlog.ledger import notation
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.projections.house_rules import HouseRule
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.wording import counted, listed

WHO_ROLLS = HouseRule(
    "dice", ("auto", "players", "table"), "Who rolls: the program, players their own, or the table all"
)

AMOUNT = "amount"
"""The purpose of the 2d6 in `hit Mira 2d6`. Such dice have no owner, so an amendment to `hit Bo` keeps them."""
AMOUNT_IN_WORDS = {"hit": "damage", "attack": "damage", "save": "damage", "heal": "healing"}


class Key(NamedTuple):
    """The identity of a die within one place: Mira's second d20 for a save in hour 3."""

    owner: str
    purpose: str
    sides: int
    occasion: str
    occurrence: int

    @property
    def kind(self) -> Hashable:
        """The key without its occurrence. Dice of one kind are counted to give each its own."""
        return self[:-1]


Reading = Callable[[int], Hashable]
"""What a rule takes from a face, such as hit or miss. The odds branch on that, and not on every face."""
JointReading = Callable[[tuple[int, ...]], Hashable]
"""What a rule takes from several totals together."""


class Call(NamedTuple):
    """A rule's call for one die."""

    place: int
    key: Key
    name: str
    """The name of the character who rolls, if any."""
    is_players: bool
    tag: str = ""
    """The tag of the command being decided."""

    @property
    def purpose(self) -> str:
        return purpose_in_words(self.key.purpose, self.tag)

    @property
    def sides(self) -> int:
        return self.key.sides

    def __str__(self) -> str:
        whose = f"{self.name}'s" if self.name else "the"
        occasion = f" ({self.key.occasion})" if self.key.occasion else ""
        return f"{notation.die_name(self.sides)} for {whose} {self.purpose}{occasion}"


def purpose_in_words(purpose: str, tag: str) -> str:
    return AMOUNT_IN_WORDS.get(verb_of(tag), "roll") if purpose == AMOUNT else purpose.split()[0].replace("-", " ")


class Face(NamedTuple):
    value: int
    typed: bool = False
    """The table rolled the die, and not the program."""
    late: bool = False
    """The die was rolled for a correction, after the entry was played."""

    @classmethod
    def of(cls, die: Rolled) -> "Face":
        return cls(die.face, die.typed, die.late)


class DiceRefusal(Refusal):
    """A fault in the dice supplied. Unlike a rule's refusal, it never makes a command lapse."""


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


class Dice:
    """A source of faces. Only `face` is required, and only the odds override the last four methods."""

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        raise NotImplementedError

    def can_set_aside(self, call: Call) -> bool:
        """Whether there is a face for a die that turned out not to be needed. Such a die is never rolled."""
        return False

    def total(self, text: str, draw: notation.Draw) -> int:
        """The total of a notation such as `2d6+1`. The odds branch on totals, of which there are fewer than faces."""
        return notation.total(text, draw)

    def totals(self, texts: Sequence[str], draw: notation.Draw, reading: JointReading | None) -> tuple[int, ...]:
        """The totals of several notations that a rule reads together."""
        return tuple([self.total(text, draw) for text in texts])

    def checkpoint(self, state: State, progress: Hashable, drawn: Mapping[Hashable, int]) -> None:
        """Note that the rest of a long command depends only on these arguments. The odds merge paths that agree."""

    def leaves_out(self, turn: Any, id: str, part: Callable[..., None], *args: object) -> bool:
        """Whether to skip `part(turn, id, *args)`, one character's part of a command for a group."""
        return False


class FunctionDice(Dice):
    """Dice that get each face from a function: `FunctionDice(lambda call: Face(1))`."""

    def __init__(self, face_for: Callable[[Call], Face]) -> None:
        self.face_for = face_for

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        return self.face_for(call)


def key_of(who: str, purpose: str, sides: int, occasion: str, drawn: Mapping[Hashable, int]) -> Key:
    """The key of the next die of this kind. `drawn` counts the dice rolled so far, by `Key.kind`."""
    owner = "" if purpose == AMOUNT else who
    return Key(owner, purpose, sides, occasion, drawn.get((owner, purpose, sides, occasion), 0))


def keyed(events: Iterable[Event]) -> dict[Key, Rolled]:
    """The dice among an entry's events, by key, in the order that they were rolled."""
    drawn: Counter[Hashable] = Counter()
    dice = {}
    for event in events:
        if type(event) is Rolled:
            key = key_of(event.who, event.purpose, event.sides, event.occasion, drawn)
            dice[key] = event
            drawn[key.kind] += 1
    return dice


class LiveDice(Dice):
    """The dice of one write: typed faces first, then rolled or asked for.

    It remembers each die that it gave, so a command that is decided twice (after a prompt, or
    after time stops short) rolls nothing twice.
    """

    def __init__(self, typed: Iterable[str] = (), late: bool = False) -> None:
        self.faces = list(typed)
        self.typed = deque(self.faces)
        """The typed faces that no die has taken yet."""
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
            self.typed += self.faces

    def _slot(self, call: Call) -> tuple[int, Key]:
        return 0 if call.place == self.new_entry else call.place, call.key

    def has(self, call: Call) -> bool:
        """Whether there is a face for this die without rolling or asking."""
        return bool(self.typed) or self._slot(call) in self.given

    def can_set_aside(self, call: Call) -> bool:
        return self.has(call)

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        self._purposes[call.purpose] = None
        if self._slot(call) not in self.given:
            if self.typed:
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
    """The separate faces in `14,3`, `14 3`, or Fate's `++-0`."""
    return list(text) if re.fullmatch("[-+0]{4}", text) else text.replace(",", " ").split()


def checked_face(text: str, sides: int, what: str) -> int:
    face = notation.read_face(text, sides)
    if face is None:
        faces = "+, - or 0" if sides == notation.FATE else f"a number from 1 to {sides}"
        raise DiceRefusal(f"'{text}' is not a face of the {what}.", f"Give {faces}.")
    return face


class RecordedDice(Dice):
    """The dice that a place has rolled. Others come from `otherwise`, and faces typed in `instead` override both."""

    def __init__(self, rolled: Mapping[Key, Rolled], otherwise: Dice, instead: LiveDice | None = None) -> None:
        self.rolled, self.otherwise, self.instead = rolled, otherwise, instead

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        if self.instead and self.instead.has(call):
            return self.instead.face(call)
        if die := self.rolled.get(call.key):
            return Face.of(die)
        return self.otherwise.face(call, reading)

    def can_set_aside(self, call: Call) -> bool:
        die = self.rolled.get(call.key)
        return bool((self.instead and self.instead.has(call)) or (die and die.aside))
