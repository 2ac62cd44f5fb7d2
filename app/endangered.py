"""Those whom a rest or a wait could harm. A trial with the worst dice finds them, so no condition is named here."""

from contextlib import suppress

from wyrdlog.app.parsing import flags
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.projections.character import Character
from wyrdlog.projections.handlers import is_harm
from wyrdlog.refusal import Refusal
from wyrdlog.rules.campaign import Campaign
from wyrdlog.rules.command import as_stored, decide
from wyrdlog.rules.common.clock import WorstDice
from wyrdlog.rules.common.time import Timed


def by_the_time_in(campaign: Campaign, words: list[str]) -> list[Character]:
    """Those whom a line's time could harm, as they now are. Nothing is rolled or written."""
    state, history = campaign.state, campaign.history
    with suppress(Refusal):  # the line will be refused when it is sent
        command, _ = parse_command(*flags.verb_and_rest(words), state, history)
        if isinstance(command, Timed):
            whole = as_stored(command.but(through=True), state, history)
            events = decide(whole, state, WorstDice(), history.head + 1).events
            return state.characters.among({getattr(event, "who", "") for event in events if is_harm(event)})
    return []
