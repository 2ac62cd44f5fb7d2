"""A total in place of several dice, for a table that throws 8d6 and calls out 28.

No face is made up. The line is given again with the number where its dice were, as in `--damage 28`, so the entry
has no such dice for `stats` to count or for a correction to keep.
"""

import re
from collections.abc import Iterator, Sequence

from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.questions import dice_left
from wyrdlog.app.reply import Data
from wyrdlog.ledger import notation
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, TypedAt, decide
from wyrdlog.rules.command_codec import parts_of
from wyrdlog.rules.dice import AMOUNT, Call, Face, FunctionDice
from wyrdlog.rules.fields import Kind, fields_of
from wyrdlog.rules.live_dice import DieWanted
from wyrdlog.wording import quoted

_PLAIN_AMOUNT = re.compile(r"(?P<sum>(?P<count>\d*)d(?P<sides>\d+)(?:\s*[-+]+\s*\d+)*)\s*(?P<label>\[[\w-]+\])?")
_HOLE = "\0"


def offer(wanted: DieWanted, command: Command, words: Sequence[str], state: State) -> Data | None:
    """The dice whose total can be given, its range, and the line to each side of it. None if no line says the same."""
    call, given = wanted.call, wanted.live_dice.given
    if call.key.purpose != AMOUNT or any(key.purpose == AMOUNT for _, key in given):
        return None
    dice = [one for one in dice_left(wanted, command, state) if one.key.purpose == AMOUNT]
    for amount in filter(None, map(_PLAIN_AMOUNT.fullmatch, amounts_in(command))) if len(dice) > 1 else ():
        plus = notation.extremes(notation.parse(amount["sum"]))[0] - int(amount["count"] or 1)
        least, most = len(dice) + plus, len(dice) * call.sides + plus
        for line in _lines_with_a_hole(words, amount) if least >= 0 else ():
            if _is_the_same(wanted, dice, command, [word.replace(_HOLE, str(least)) for word in line], state):
                before, after = " ".join(word if _HOLE in word else quoted(word) for word in line).split(_HOLE)
                thrown = f"{len(dice)}d{call.sides}{f'{plus:+}' if plus else ''}"
                return {"of": thrown, "least": least, "most": most, "before": before, "after": after}
    return None


def amounts_in(command: Command) -> Iterator[str]:
    """The amounts in a command, and in the steps of an action."""
    for part in parts_of(command):
        yield from (vars(part)[one.name] or "" for one in fields_of(type(part)) if one.spelling.kind is Kind.AMOUNT)
        for step in vars(part).get("steps", ()):
            yield from amounts_in(step.command)


def _lines_with_a_hole(words: Sequence[str], amount: re.Match[str]) -> Iterator[list[str]]:
    """The ways in which a line might take a number for this amount: where it was typed, or by an option."""
    hole = _HOLE + (amount["label"] or "")
    for at, word in enumerate(words):
        if word in (amount[0], f"--damage={amount[0]}"):
            yield [*words[:at], word.removesuffix(amount[0]) + hole, *words[at + 1 :]]
    yield [*words, f"--damage={hole}"]
    yield [*words, f"--amount={_HOLE}"]


def _is_the_same(wanted: DieWanted, dice: list[Call], command: Command, words: list[str], state: State) -> bool:
    """Whether a line does all that the command would if these dice showed 1, however any later die falls."""
    given, keys = wanted.live_dice, {one.key for one in dice}

    def played(command: Command, is_lucky: bool) -> list[Event]:
        def face(call: Call) -> Face:
            if given.has(call):
                return given.face(call)
            faces = notation.faces_of(call.sides)
            return Face(faces[-1] if is_lucky and call.key not in keys else faces[0])

        turn = decide(command.spelled_out(TypedAt(state)), state, FunctionDice(face), wanted.call.place, is_typed=True)
        return [event for event in turn.events if type(event) is not Rolled]

    try:
        other = parse_command(words[0].lower(), words[1:], state)[0]
        keeps_its_dice = other.dice_line() == command.dice_line() or all(face.typed for face in given.given.values())
        return keeps_its_dice and all(played(other, luck) == played(command, luck) for luck in (False, True))
    except Refusal:
        return False
