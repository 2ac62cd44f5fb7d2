"""A total in place of several of a seat's dice, where the table throws real ones.

A seat may not give `--damage`. So its line ends with `--total=28`, and is checked and played without that, as far as
the dice that the total stands for. Only then is the number put in their place, as `dice_totals.py` does for the GM.
"""

import re

from wyrdlog.app import dice_totals
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import lines
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.reply import Data
from wyrdlog.app.seat_requests import spelled
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command, TypedAt, decide
from wyrdlog.rules.live_dice import DieWanted, LiveDice

_LAST_FACE = r"(?P<face>(?: --dice[= ]\S+)?)$"
_TOTAL = re.compile(r"(?P<line>.*) --total=(?P<total>[0-9]{1,9})" + _LAST_FACE)


def split(line: str) -> tuple[str, int | None]:
    """A line without its total, and that total. A face may follow it, for a later die."""
    found = _TOTAL.fullmatch(line)
    return (found["line"] + found["face"], int(found["total"])) if found else (line, None)


def _for_the_gm(wanted: DieWanted, command: Command, state: State) -> Data | None:
    """With several amounts, whether one total will do may hang on how soon a foe would fall."""
    if len([*filter(None, dice_totals.amounts_in(command))]) != 1:
        return None
    words = lines.split(spelled(command.stored_tag(), command_codec.dump(command), state))
    return dice_totals.offer(wanted, command, words, state)


def offer(wanted: DieWanted, command: Command, line: str, state: State) -> Data | None:
    """The offer as a seat gets it: with its own line, since the GM's may have a foe's real name."""
    total = _for_the_gm(wanted, command, state)
    return total and total | {"before": f"{re.sub(_LAST_FACE, '', line)} --total=", "after": ""}


def in_place(total: int, command: Command, dice: LiveDice, client: Client) -> Command:
    """The command with a total for the first dice that it wants, if they can take one. `dice` gets all before those.

    Otherwise it is as it was. A refusal would show that a foe had saved, with nothing written.
    """
    campaign, state = client.campaign, client.campaign.state
    dice.new_entry = campaign.history.head + 1
    campaign.pending_dice.fill(dice, command.dice_line())
    offered = None
    try:
        decide(command.spelled_out(TypedAt(state)), state, dice, dice.new_entry, is_typed=True)
    except DieWanted as wanted:
        offered = _for_the_gm(wanted, command, state)
    except Refusal:  # which it will meet again, when it is played
        pass
    if not offered:
        return command
    if not offered["least"] <= total <= offered["most"]:
        client.keep_dice(dice)
        raise Refusal(f"{offered['of']} comes to between {offered['least']} and {offered['most']}.", "Add it up again.")
    verb, *words = lines.split(f"{offered['before']}{total}{offered['after']}")
    return parse_command(verb, words, state)[0]
