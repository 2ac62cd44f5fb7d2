"""A `use` that a correction reads again, with other options or other targets."""

from collections.abc import Sequence

from wyrdlog.app.parsing import grammar, values
from wyrdlog.app.parsing.actions.names import Naming, targets_in
from wyrdlog.app.parsing.actions.using import sort, used
from wyrdlog.app.parsing.forms import Rolling
from wyrdlog.app.parsing.grammar import Sorted
from wyrdlog.app.parsing.shorthand import Options
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage
from wyrdlog.rules.command import Command
from wyrdlog.rules.common.actions.use import Use


def _as_played(use: Use, state: State) -> tuple[Naming, Options]:
    """A stored `use` as the names and options that would type it."""
    own = {"--level": use.level, "--choose": use.choose, "--amount": use.amount}
    options = {flag: [str(value)] for flag, value in own.items() if value}
    options |= {
        flag: [""] for flag, is_on in (("--free", use.free), ("--again", use.again), ("--secret", use.secret)) if is_on
    }
    options |= {flag: [*texts] for flag, texts in (("--costs", use.also_costs), ("--plus", use.plus)) if texts}
    return Naming(use.who, use.action, use.targets), sort(use.options, state).options | options


def _again(use: Use, naming: Naming, options: Options, state: State) -> Use:
    anew = used(naming, options, state, use.as_an_attack)
    return anew.but(turn_of=use.turn_of, is_a_reaction=use.is_a_reaction, is_in_sight=use.is_in_sight)


def amended(command: Command, words: Sequence[str], state: State) -> tuple[Command, Sorted]:
    """A `use` with more options. It is read again, on the sheets as they were at its place."""
    if not isinstance(command, Use):
        raise BadUsage("What was learned is amended as a whole.", 'Give it all: "learn NAME ACTION [LINE]...".')
    given, (naming, options) = sort(words, state), _as_played(command, state)
    if given.positional:
        raise BadUsage(f"'{given.positional[0]}' is not an option.", "Give the whole command, or options alone.")
    plus = {"--plus": [*command.plus, *given.options["--plus"]]} if "--plus" in given.options else {}
    if given.options.keys() <= grammar.options_by_flag([Rolling]).keys():
        return command, given
    return _again(command, naming, options | given.options | plus, state), given


def retargeted(use: Use, text: str, state: State, name_history: values.NameHistory) -> Use:
    naming, options = _as_played(use, state)
    return _again(use, naming._replace(targets=targets_in(text, state, name_history)), options, state)
