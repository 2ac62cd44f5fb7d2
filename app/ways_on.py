"""The switch that would get a refused line of play past its refusal, for a web page to offer as a button.

It is found by trying the line with each, so it never depends on a refusal's words.
"""

from contextlib import suppress

from wyrdlog.app.catalogue import verb_named
from wyrdlog.app.parsing import flags
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.questions import TrialIsOver, no_face
from wyrdlog.refusal import Refusal
from wyrdlog.rules.campaign import Campaign
from wyrdlog.rules.command import Choice, as_stored, decide
from wyrdlog.rules.dice import FunctionDice

SWITCHES = {
    "--through": "Let that time pass anyway",
    "--now": "All agree: settle it now",
    "--safe": "They are safe: go on",
    "--free": "It costs nothing this time",
}
"""The switches by which the GM overrules a rule, each with what its button says."""


def past_a_refusal(campaign: Campaign, words: list[str]) -> dict[str, str]:
    """Those of `SWITCHES` without which a line is refused, and with which it is not."""
    verb, rest = flags.verb_and_rest(words)
    with suppress(Refusal):
        if not verb_named(verb).request and _is_refused(campaign, verb, rest):
            return {flag: label for flag, label in SWITCHES.items() if not _is_refused(campaign, verb, [*rest, flag])}
    return {}


def _is_refused(campaign: Campaign, verb: str, rest: list[str]) -> bool:
    """Whether a line is refused before its first die or choice. Nothing is rolled or written."""
    state, history = campaign.state, campaign.history
    try:
        with suppress(TrialIsOver, Choice):
            command = as_stored(parse_command(verb, rest, state, history)[0], state, history)
            decide(command, state, FunctionDice(no_face), history.head + 1, is_typed=True)
    except Refusal:
        return True
    return False
