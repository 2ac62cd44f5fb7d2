"""A command decided and then dropped, to learn what the page should offer or ask. No die is rolled for it."""

from collections.abc import Sequence
from contextlib import suppress

from wyrdlog.app.parsing import grammar, values
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.parsing.forms import commands_for
from wyrdlog.ledger.notation import faces_of
from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, decide
from wyrdlog.rules.dice import Call, Dice, DieWanted, Face, Reading
from wyrdlog.rules.fields import FormField, Word


class _Enough(Exception):
    """The rehearsal has shown what was wanted of it."""


class _NoDice(Dice):
    def face(self, call: Call, reading: Reading | None = None) -> Face:
        raise _Enough


class _OneRoll(Dice):
    """Gives the faces so far, and then counts the table's dice until one is called for that has another purpose."""

    def __init__(self, wanted: DieWanted) -> None:
        self.wanted = wanted
        self.left: list[Call] = []

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        dice, key = self.wanted.live_dice, self.wanted.call.key
        if dice.has(call):
            return dice.face(call)
        if (call.key.purpose, call.key.occasion) != (key.purpose, key.occasion):
            raise _Enough
        if call.is_players or dice.asks_for == "table":
            self.left.append(call)
        faces = faces_of(call.sides)
        return Face(faces[len(faces) // 2])  # the least likely to explode or be rolled again


def dice_left(command: Command, state: State, wanted: DieWanted) -> list[Call]:
    """Of the roll that has stopped for a die, that one included."""
    dice = _OneRoll(wanted)
    with suppress(_Enough, Refusal):
        decide(command.fit_to_state(state), state, dice, wanted.call.place, is_typed=True)
    return dice.left or [wanted.call]


def is_possible(verb: str, words: Sequence[str], state: State) -> bool:
    """Whether the rules would go on with this line, as far as its first die."""
    try:
        with suppress(_Enough):
            command, _ = parse_command(verb, words, state)
            decide(command, state, _NoDice(), 0, is_typed=True)
    except Refusal:
        return False
    return True


def word_after_name(verb: str, who: Character) -> FormField | None:
    return next((word for form in commands_for(verb, [who.game]) for word in grammar.words_of(form)[1:]), None)


def offered(field: FormField, who: Character) -> list[str]:
    """What a field takes: one word for each value, where several stand for the same."""
    if isinstance(field.spelling, Word) and field.spelling.offers:
        return list(field.spelling.offers(who))
    first_words: dict[object, str] = {}
    for word, value in values.choices(field).items():
        first_words.setdefault(value, word)
    return list(first_words.values())


def conditions(state: State, id: str) -> list[str]:
    """Those of someone's game that they could be given now."""
    who = state.characters.get(id)
    if not (who and (field := word_after_name("afflict", who))):
        return []
    return sorted(word for word in offered(field, who) if is_possible("afflict", [who.name, word], state))
