"""The three verbs that read an action: `learn`, `use`, and an `attack` with more than one line."""

from collections.abc import Sequence

from wyrdlog.app.parsing import grammar, shorthand, strays, values
from wyrdlog.app.parsing.actions.learning import with_its_actions
from wyrdlog.app.parsing.actions.names import Naming, named_in, the_same_for, with_commas
from wyrdlog.app.parsing.actions.using import sort, used
from wyrdlog.app.parsing.forms import Rolling
from wyrdlog.app.parsing.grammar import Sorted
from wyrdlog.projections.names import NoSuchName
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage
from wyrdlog.rules.command import Command
from wyrdlog.rules.common.actions.learning import Learn


def parse(verb: str, words: Sequence[str], state: State, name_history: values.NameHistory) -> tuple[Command, Sorted]:
    """The command, and then its words, sorted."""
    if verb == "learn":
        given = grammar.sort(verb, words, (Learn, Rolling))
        return with_its_actions(grammar.fill(verb, given, Learn, state, name_history), state), given
    given = sort(words, state, is_an_attack=verb == "attack")
    if verb != "attack":
        try:
            naming = named_in(given.positional, state, name_history)
        except NoSuchName:
            if meant := with_commas(given.positional, state, name_history):
                line = strays.line_of(verb, meant, given.options)
                raise BadUsage("Several targets need commas between them.", "Write: $next", next=line) from None
            raise
        return used(naming, given.options, state), given
    names = shorthand.with_the_attacker(given.positional, state, name_history)
    if len(names) != 2:
        raise BadUsage("`attack` takes NAME and TARGET.", "Write: $next", next="attack NAME TARGET")
    wanted = given.options.pop("--with", [""])[-1]
    who, target = values.names(names[0], state, name_history), values.name(names[1], state, name_history)
    action = the_same_for(who, state, "attack", lambda one: shorthand.action_to_attack_with(one, wanted))
    assert action  # or else this would have been read as an ordinary attack
    return used(Naming(who, action.name, (target,)), given.options, state, as_an_attack=True), given
