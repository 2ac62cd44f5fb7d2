"""From the words of a verb of play to its command, whose form depends on whose game it is."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

from wyrdlog.app.parsing import effects, flags, grammar, guesses, last, shorthand, values
from wyrdlog.app.parsing.forms import Rolling, commands_for, game_title, games_in, is_alike_in_every_game
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.characters import ids_ever_named
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.command import Command, members
from wyrdlog.rules.command_codec import Mixed, parts_of
from wyrdlog.rules.common import SHARED
from wyrdlog.rules.each import Each, of_another_game
from wyrdlog.rules.game import game_named, mechanics_named, working_games
from wyrdlog.wording import listed


def parse_command(
    verb: str, words: Sequence[str], state: State, history: History | None = None
) -> tuple[Command, Rolling]:
    """The command, and the `--dice`, `--why` and `--by` beside it. `history` knows names that the state has lost."""
    name_history = partial(ids_ever_named, history) if history else values.no_one
    if verb not in ("use", "cast", "learn"):
        with suppress(shorthand.MoreThanAnAttack):
            return _parse(verb, words, state, history, name_history)
    from wyrdlog.app.parsing import action_verbs  # which other lines do without

    command, given = action_verbs.parse(verb, words, state, name_history)
    return command, _extras(verb, given, state)


def _parse(
    verb: str, words: Sequence[str], state: State, history: History | None, name_history: values.NameHistory
) -> tuple[Command, Rolling]:
    is_an_attack = False
    if is_arming := verb == "arm":  # it takes the options of the verb that will use it
        verb = shorthand.verb_armed_for(words, state, name_history)
    elif verb == "attack" and (hit := shorthand.as_a_hit(words, state, name_history)):
        verb, words, is_an_attack = "hit", hit, True
    elif verb == "cure" and (ending := shorthand.as_an_effect_ended(words, state, name_history)):
        verb, words = "effect", ending
    forms = _forms_for(verb, words, state, name_history)
    given = _sort(verb, words, forms)
    if is_arming:
        return shorthand.arm_command(given, forms, state, name_history), _extras(verb, given, state)
    given = shorthand.in_full(verb, given, forms, state, name_history)
    commands = [_with_its_game(grammar.fill(verb, given, form, state, name_history), state) for form in forms]
    commands = [_with_its_effects(part.but(is_an_attack=True) if is_an_attack else part, state) for part in commands]
    if len(commands) > 1 and not all(isinstance(command, Each) for command in commands):
        raise Refusal(f"`{verb}` takes one character at a time here.", "Name them one by one.")
    command = Mixed.of(commands)
    return last.resolved(command, lambda: history) if history else command, _extras(verb, given, state)


def _forms_for(verb: str, words: Sequence[str], state: State, name_history: values.NameHistory) -> list[type[Command]]:
    games = games_in(state)
    if is_alike_in_every_game(verb) or len(games) == 1:
        forms = commands_for(verb, games)
    else:  # where a name comes first, as it usually does, no other game need be loaded
        is_name_first = words and words[0] != "--" and not flags.option_in(words[0])
        positional = words if is_name_first else _sort(verb, words, commands_for(verb, games)).positional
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


def add_options(command: Command, words: Sequence[str], state: State, history: History) -> tuple[Command, Rolling]:
    """A command with these options added, in place of any that it had by the same names."""
    parts = parts_of(command)
    verb = parts[0].verb()
    if verb in ("use", "learn") and words:
        from wyrdlog.app.parsing import action_verbs

        command, given = action_verbs.amended(command, words, state, partial(ids_ever_named, history))
        return command, _extras(verb, given, state)
    given = _sort(verb, words, [type(part) for part in parts])
    if given.positional and verb == "arm":
        raise BadUsage("A saved attack is amended as a whole.", 'Give it all: "arm NAME ATTACK DAMAGE [OPTION]...".')
    if given.positional:
        raise BadUsage(f"'{given.positional[0]}' is not an option.", "Give the whole command, or options alone.")
    if "--with" in given.options:
        raise BadUsage("--with changes the whole attack.", 'Give it all: "attack NAME TARGET --with ATTACK".')
    filled = [
        grammar.fill(verb, given, type(part), state, partial(ids_ever_named, history), vars(part)) for part in parts
    ]
    if "--game" in given.options:
        filled = [_with_its_game(part, state) for part in filled]
    if given.options.keys() & {"--plus", "--each-turn"}:
        # Another --plus adds to those that the entry has.
        asked = effects.still_offered(parts[0].plus, state) if "--plus" in given.options else ()
        filled = [_with_its_effects(part.but(plus=(*asked, *part.plus)), state) for part in filled]
    return Mixed.of(filled), _extras(verb, given, state)


def as_a_secret(command: Command) -> Command:
    return Mixed.of([part.but(secret=True) for part in parts_of(command)])


def _with_its_game(command: Command, state: State) -> Command:
    if "game" not in command.model_fields_set or command.tag not in SHARED:
        return command
    from wyrdlog.app.parsing.game_files import with_its_game

    return with_its_game(command, state)


def _with_its_effects(command: Command, state: State) -> Command:
    if vars(command).get("each_turn"):
        return effects.with_its_line(command, state, lambda verb, words: parse_command(verb, words, state)[0])
    return effects.with_whole_titles(command, state) if command.plus else command


def _extras(verb: str, given: grammar.Sorted, state: State) -> Rolling:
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


def _sort(verb: str, words: Sequence[str], forms: Sequence[type[Command]]) -> grammar.Sorted:
    try:
        return grammar.sort(verb, words, (*forms, Rolling))
    except grammar.UnknownOption as unknown:
        for other in commands_for(verb):
            if forms and unknown.flag in grammar.options_by_flag([other]):
                theirs, ours = (game_title(form) or "most games" for form in (other, forms[0]))
                raise BadUsage(
                    f"{unknown.flag} belongs to `{verb}` in {theirs}, not in {ours}.",
                    "`$next` shows the options that it has here.",
                    next=f"{verb} --help",
                ) from None
        raise
