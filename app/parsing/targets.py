"""A stored command, turned on someone else: `amend N --target NAME`."""

from functools import partial

from wyrdlog.app.parsing import grammar, values
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.name_history import bearers
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage
from wyrdlog.rules.command import Command, members
from wyrdlog.rules.command_codec import Mixed, parts_of
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Kind


def is_its_own_option(command: Command, text: str) -> bool:
    """Whether this is a number for a --target that the command itself has, as Aetherfall's `aid` does."""
    return text.isdigit() and "--target" in grammar.options_by_flag([type(part) for part in parts_of(command)])


def retargeted(command: Command, text: str, state: State, history: History) -> Command:
    """The target is the one character that it names, such as a defender or a patient, or else all whom it names."""
    parts, borne = parts_of(command), partial(bearers, history)
    single = [field.name for field in grammar.words_of(type(parts[0])) if field.spelling.kind is Kind.NAME]
    if single:
        if values.is_group(text, state):
            raise BadUsage(f"`{parts[0].verb()}` has one target, and '{text}' is a group.", "Name one character.")
        return Mixed.of([part.but(**{single[0]: values.name(text, state, borne)}) for part in parts])
    each = [part for part in parts if isinstance(part, Each)]
    if not each:
        raise BadUsage(
            f"`{parts[0].verb()}` has no target to change.", "Give the whole command as it should have been."
        )
    ids = values.names(text, state, borne, living_first=not each[0].takes_the_dead)
    in_their_games: list[Each] = []
    for who in state.characters.among(members(state, ids)):
        in_their_games += [part for part in each if part.suits(who)] or [each[0].in_the_game_of(who)]
    return Mixed.of(list({part.tag: part.but(who=ids) for part in in_their_games or each}.values()))
