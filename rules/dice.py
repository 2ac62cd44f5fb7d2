"""Dice. A rule never rolls one itself: it asks the `Dice` that it was given for a face.

    LiveDice        in play: the faces that the table types, or else random ones. It is in `live_dice.py`
    RecordedDice    in a correction: the faces that were really rolled
    FunctionDice    anything else, such as a die that always shows 1

A die is known by its `Key`, and not by the order in which it was rolled. So when a correction makes an entry
roll one die more or less, each of its other dice keeps its face.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from wyrdlog.ledger import notation
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal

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
Totals = tuple[int, ...]
JointReading = Callable[[Totals], Hashable]
"""What a rule takes from several totals together."""


class Throw(NamedTuple):
    """The dice of one test: `times` rolls of a notation, of which one is kept, and then some amounts to add."""

    dice: str
    amounts: tuple[str, ...]
    reading: Callable[[int, int], Hashable]
    """What the rule takes from the kept roll and the sum of the amounts."""
    times: int = 1
    keep: Callable[[Sequence[int]], int] = max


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
    return (
        AMOUNT_IN_WORDS.get(verb_of(tag), "roll")
        if purpose == AMOUNT
        else purpose.split()[0].rstrip(",").replace("-", " ")
    )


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


class Dice:
    """A source of faces. Only `face` is required. From `total` on, the methods serve the odds and `WorstDice`."""

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        raise NotImplementedError

    def has(self, call: Call) -> bool:
        """Whether there is a face for this die without rolling or asking."""
        return False

    def can_set_aside(self, call: Call) -> bool:
        """Whether there is a face for a die that turned out not to be needed. Such a die is never rolled."""
        return self.has(call)

    def total(self, text: str, draw: notation.Draw) -> int:
        """The total of a notation such as `2d6+1`. The odds branch on totals, of which there are fewer than faces."""
        return notation.total(text, draw)

    def totals(self, texts: Sequence[str], draws: Sequence[notation.Draw], reading: JointReading | None) -> Totals:
        """The totals of several notations that a rule reads together, each from its own draw."""
        return tuple(map(self.total, texts, draws))

    def settle(self, throw: Throw) -> tuple[int, Totals] | None:
        """The kept roll and each amount, all at once. None means that the dice are to be rolled one by one."""
        return None

    def checkpoint(self, state: State, progress: Hashable, drawn: Mapping[Hashable, int]) -> None:
        """Note that the rest of a long command depends only on these arguments. The odds merge paths that agree."""

    def pause(self, turn: Any, rest: Any) -> None:
        """See `Turn.pause`. The odds may end the command here, and make the `rest` of its calls themselves."""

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


class RecordedDice(Dice):
    """The dice that a place has rolled. Others come from `otherwise`, and faces typed in `instead` override both."""

    def __init__(self, rolled: Mapping[Key, Rolled], otherwise: Dice, instead: Dice | None = None) -> None:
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
