"""What a character could do now, so that a web page offers only buttons that would work."""

from collections.abc import Sequence
from contextlib import suppress

from wyrdlog.app.parsing import grammar, values
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.parsing.forms import commands_for
from wyrdlog.app.questions import TrialIsOver
from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import decide
from wyrdlog.rules.dice import Call, Face, FunctionDice
from wyrdlog.rules.fields import FormField, Word


def _no_face(call: Call) -> Face:
    raise TrialIsOver


def is_possible(verb: str, words: Sequence[str], state: State) -> bool:
    """Whether the rules would go on with this line, as far as its first die."""
    try:
        with suppress(TrialIsOver):
            command, _ = parse_command(verb, words, state)
            decide(command, state, FunctionDice(_no_face), 0, is_typed=True)
    except Refusal:
        return False
    return True


def word_after_name(verb: str, who: Character) -> FormField | None:
    return next((word for form in commands_for(verb, [who.game]) for word in grammar.words_of(form)[1:]), None)


def offered(field: FormField, who: Character) -> list[str]:
    """The words that a field takes. Where several words stand for one value, only the first is given."""
    if isinstance(field.spelling, Word) and field.spelling.offers:
        return list(field.spelling.offers(who))
    first_words: dict[object, str] = {}
    for word, value in values.choices(field).items():
        first_words.setdefault(value, word)
    return list(first_words.values())


def conditions(state: State, id: str) -> list[str]:
    """The conditions of someone's game that they could be given now."""
    who = state.characters.get(id)
    if not (who and (field := word_after_name("afflict", who))):
        return []
    return sorted(word for word in offered(field, who) if is_possible("afflict", [who.name, word], state))
