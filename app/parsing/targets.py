"""A stored command with another target, for `amend N --target NAME`."""

from functools import partial

from wyrdlog.app.parsing import grammar, values
from wyrdlog.app.parsing.actions import amending
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.characters import ids_ever_named
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage
from wyrdlog.rules.command import Command, members
from wyrdlog.rules.command_codec import Mixed, parts_of
from wyrdlog.rules.common.actions.use import Use
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Kind


def is_its_own_option(command: Command, text: str) -> bool:
    """Whether `--target TEXT` is a number for the command's own option of that name, as in Aetherfall's `aid`."""
    return text.isdigit() and "--target" in grammar.options_by_flag([type(part) for part in parts_of(command)])


def _target_field(part: Command) -> str:
    return next((field.name for field in grammar.words_of(type(part)) if field.spelling.kind is Kind.NAME), "")


def aimed_at(command: Command) -> set[str]:
    """The id of a command's one target, or else those of its NAMES. One of them may be `party`."""
    part = parts_of(command)[0]
    target = getattr(part, _target_field(part), "")
    return {getattr(target, "id", target)} if target else command.named(Kind.NAMES)


def retargeted(command: Command, text: str, state: State, history: History) -> Command:
    """The command with its one target, such as a defender or a patient, replaced. If it has none, its NAMES are."""
    parts, past_names = parts_of(command), partial(ids_ever_named, history)
    if isinstance(command, Use):
        return amending.retargeted(command, text, state, past_names)
    if single := _target_field(parts[0]):
        if values.is_group(text, state):
            raise BadUsage(f"`{parts[0].verb()}` has one target, and '{text}' is a group.", "Name one character.")
        return Mixed.of([part.but(**{single: values.name(text, state, past_names)}) for part in parts])
    each = [part for part in parts if isinstance(part, Each)]
    if not each:
        raise BadUsage(
            f"`{parts[0].verb()}` has no target to change.", "Give the whole command as it should have been."
        )
    ids = values.names(text, state, past_names, living_first=not each[0].takes_the_dead)
    in_their_games: list[Each] = []
    for who in state.characters.among(members(state, ids)):
        in_their_games += [part for part in each if part.suits(who)] or [each[0].in_the_game_of(who)]
    return Mixed.of(list({part.tag: part.but(who=ids) for part in in_their_games or each}.values()))
