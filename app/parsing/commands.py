"""From the words of a verb of play to its command, and from more options to a changed one."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from wyrdlog.app.parsing import effects, grammar, ordinary, shorthand, values
from wyrdlog.app.parsing.forms import SPELLINGS, Rolling, games_in, usual_spelling
from wyrdlog.ledger.entry import verb_of
from wyrdlog.projections.history import END, History
from wyrdlog.projections.queries import foe_types
from wyrdlog.projections.queries.characters import ids_ever_named
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage
from wyrdlog.rules.command import Command
from wyrdlog.rules.command_codec import Mixed, parts_of


def parse_command(
    verb: str, words: Sequence[str], state: State, history: History | None = None
) -> tuple[Command, Rolling]:
    """The command, and the `--dice`, `--why` and `--by` beside it. `history` knows names that the state has lost."""
    name_history = partial(ids_ever_named, history) if history else values.no_one
    if verb not in ("use", "learn") and not (verb in SPELLINGS and usual_spelling(verb, games_in(state)) == "use"):
        with suppress(shorthand.MoreThanAnAttack):
            command, extras = ordinary.parse(verb, words, state, history, name_history)
            return _with_standing_lines(command, state, history) if verb == "summon" else command, extras
    from wyrdlog.app.parsing.actions import verbs  # which other lines do without

    command, given = verbs.parse(verb, words, state, name_history)
    return command, ordinary.extras_in(verb, given, state)


def _with_standing_lines(summon: Command, state: State, history: History | None) -> Command:
    """Copies of an NPC get the effects and conditions that its `always` lines gave. They have its gear already."""
    added = history and foe_types.latest_added(history, vars(summon)["kind"], END)
    if not added or all(action.is_only_an_attack for action in added[2].actions.values()):
        return summon
    from wyrdlog.app.parsing.actions.stand_ins import standing_steps

    steps = (step for action in added[2].actions.values() for step in standing_steps(action, added[2], state))
    return summon.but(standing=tuple(step for step in steps if verb_of(step.tag) in ("effect", "afflict")))


def add_options(command: Command, words: Sequence[str], state: State, history: History) -> tuple[Command, Rolling]:
    """A command with these options added, in place of any that it had by the same names."""
    parts = parts_of(command)
    verb = parts[0].verb()
    if verb in ("use", "learn") and words:
        from wyrdlog.app.parsing.actions import amending

        command, given = amending.amended(command, words, state)
        return command, ordinary.extras_in(verb, given, state)
    try:
        given = ordinary.sort(verb, words, [type(part) for part in parts], state)
    except grammar.UnknownOption as refusal:
        if verb == "import-character":  # which is no verb, and so has no help
            raise BadUsage(refusal.cause, "It takes --npc and --player.") from None
        raise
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
        filled = [ordinary.with_game_read(part, state) for part in filled]
    if given.options.keys() & {"--plus", "--each-turn"}:
        # Another --plus adds to those that the entry has.
        asked = effects.still_offered(parts[0].plus, state) if "--plus" in given.options else ()
        filled = [ordinary.with_effects_read(part.but(plus=(*asked, *part.plus)), state) for part in filled]
    return Mixed.of(filled), ordinary.extras_in(verb, given, state)


def as_a_secret(command: Command) -> Command:
    return Mixed.of([part.but(secret=True) for part in parts_of(command)])
