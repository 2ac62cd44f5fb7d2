"""An ordinary line of play, which is any but an action. Its form depends on whose game it is."""

from collections.abc import Iterable, Sequence

from wyrdlog.app.parsing import effects, flags, grammar, guesses, last, shorthand, values
from wyrdlog.app.parsing.forms import Rolling, commands_for, game_title, games_in, is_alike_in_every_game
from wyrdlog.projections.history import History
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.command import Command, members
from wyrdlog.rules.command_codec import Mixed
from wyrdlog.rules.common import SHARED
from wyrdlog.rules.each import Each, of_another_game
from wyrdlog.rules.game import game_named, mechanics_named, working_games
from wyrdlog.wording import listed


def parse(
    verb: str,
    words: Sequence[str],
    state: State,
    history: History | None = None,
    name_history: values.NameHistory = values.no_one,
) -> tuple[Command, Rolling]:
    is_an_attack = False
    if is_arming := verb == "arm":  # it takes the options of the verb that will use it
        verb = shorthand.verb_armed_for(words, state, name_history)
    elif verb == "attack" and (hit := shorthand.as_a_hit(words, state, name_history)):
        verb, words, is_an_attack = "hit", hit, True
    elif verb == "cure" and (ending := shorthand.as_an_effect_ended(words, state, name_history)):
        verb, words = "effect", ending
    forms = _forms_for(verb, words, state, name_history)
    given = sort(verb, words, forms, state)
    if is_arming:
        return shorthand.arm_command(given, forms, state, name_history), extras_in(verb, given, state)
    given = shorthand.in_full(verb, given, forms, state, name_history)
    commands = [with_game_read(grammar.fill(verb, given, form, state, name_history), state) for form in forms]
    commands = [with_effects_read(part.but(is_an_attack=True) if is_an_attack else part, state) for part in commands]
    if len(commands) > 1 and not all(isinstance(command, Each) for command in commands):
        raise Refusal(f"`{verb}` takes one character at a time here.", "Name them one by one.")
    command = Mixed.of(commands)
    return last.resolved(command, lambda: history) if history else command, extras_in(verb, given, state)


def _forms_for(verb: str, words: Sequence[str], state: State, name_history: values.NameHistory) -> list[type[Command]]:
    games = games_in(state)
    if is_alike_in_every_game(verb) or len(games) == 1:
        forms = commands_for(verb, games)
    else:  # where a name comes first, as it usually does, no other game need be loaded
        is_name_first = words and words[0] != "--" and not flags.option_in(words[0])
        positional = words if is_name_first else sort(verb, words, commands_for(verb, games), state).positional
        forms = _of_those_named(verb, positional, state, name_history) or commands_for(verb, games)[:1]
    if not forms:
        raise _of_no_game_here(verb, games)
    return forms


def _of_no_game_here(verb: str, games: Iterable[str]) -> Refusal:
    titles = [game_named(name).title for name, mechanics in working_games().items() if mechanics.command(verb)]
    own = sorted({f"`{command.verb()}`" for game in games for command in mechanics_named(game).commands})
    return Refusal(
        f"`{verb}` belongs to {listed(titles)}, which no one here plays.",
        guesses.hint_for(verb)
        or f"Beside `roll`, `treat` and the others that all games share, there is {listed(own, most=30)}.",
    )


def with_game_read(command: Command, state: State) -> Command:
    if "game" not in command.model_fields_set or command.tag not in SHARED:
        return command
    from wyrdlog.app.parsing.game_files import with_its_game

    return with_its_game(command, state)


def with_effects_read(command: Command, state: State) -> Command:
    if vars(command).get("each_turn"):
        return effects.with_its_line(command, state, lambda verb, words: parse(verb, words, state)[0])
    return effects.with_whole_titles(command, state) if command.plus else command


def extras_in(verb: str, given: grammar.Sorted, state: State) -> Rolling:
    """The options beside a command. The name in a face such as `b=17` is spelled out."""
    extras = grammar.fill(verb, given, Rolling, State(), known={})
    faces = [text.rpartition("=") for text in extras.faces]
    if not any(name for name, _, _ in faces):
        return extras
    names = {name: state.characters[values.name(name, state)].name for name, _, _ in faces if name}
    return extras.but(dice=tuple(f"{names.get(name, '')}{mark}{face}" for name, mark, face in faces))


def _of_those_named(
    verb: str, positional: Sequence[str], state: State, name_history: values.NameHistory
) -> list[type[Command]]:
    if not positional:
        return []
    named = [state.characters[id] for id in members(state, values.names(positional[0], state, name_history))]
    forms = commands_for(verb, (who.game for who in named))
    if named and not forms:
        raise of_another_game(named[0], verb)
    return forms


def sort(verb: str, words: Sequence[str], forms: Sequence[type[Command]], state: State) -> grammar.Sorted:
    try:
        return grammar.sort(verb, words, (*forms, Rolling))
    except grammar.UnknownOption as unknown:
        for other in commands_for(verb):
            if forms and unknown.flag in grammar.options_by_flag([other]):
                theirs, ours = (game_title(form, games_in(state)) or "most games" for form in (other, forms[0]))
                raise BadUsage(
                    f"{unknown.flag} belongs to `{verb}` in {theirs}, not in {ours}.",
                    "`$next` shows the options that it has here.",
                    next=f"{verb} --help",
                ) from None
        raise
