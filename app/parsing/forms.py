"""The forms that each verb has: a request, or a command in each game that plays it."""

import re
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Annotated

from wyrdlog.app.catalogue import VERBS, all_verbs, verb_named
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import guesses
from wyrdlog.app.reply import Reply
from wyrdlog.games.registry import owner_of
from wyrdlog.projections.names import suggestion
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage
from wyrdlog.rules.command import Command
from wyrdlog.rules.common import SHARED, shared_command
from wyrdlog.rules.each import REPLACEABLE, command_in
from wyrdlog.rules.fields import Form, Option
from wyrdlog.rules.game import game_named, mechanics_named, working_games
from wyrdlog.rules.live_dice import split_faces
from wyrdlog.wording import hyphenated, listed

SPELLINGS = {"cast": "use"}
"""Other names for shared verbs, unless a game has a verb of that name."""


class Request(Form):
    """A verb that is not play, and so is never stored."""

    def run(self, client: Client) -> Reply:
        raise NotImplementedError


class ReadRequest(Request):
    """A request that only reads, and so can be answered for players."""

    players: Annotated[bool, Option("Leave out secret entries and NPCs' sheets.")] = False


class Signed(Form):
    """The options that any write takes, beside its command's own."""

    why: Annotated[str, Option("A reason, kept with the entry.", "TEXT")] = ""
    by: Annotated[str, Option("Who is recording this one.", "WHO")] = ""


class Rolling(Signed):
    """Those options and `--dice`, for a write that may roll."""

    dice: Annotated[
        tuple[str, ...], Option("Faces rolled at the table, in order. Ben=17 is Ben's d20 or d100.", "14,3")
    ] = ()

    @property
    def faces(self) -> list[str]:
        return [face for given in self.dice for face in split_faces(_minuses(given))]


def _minuses(faces: str) -> str:
    """Faces with plain minus signs. A phone makes one dash of two Fate dice that both show a minus."""
    doubled = re.sub("[\u2013\u2014]", "--", faces)
    return hyphenated(doubled if re.fullmatch("[-+0]{4}", doubled) else faces)


def refuse_if_unknown(verb: str) -> None:
    if verb not in (*VERBS, *SPELLINGS) and verb not in all_verbs():
        meant, next = guesses.EXPLAINED.get(verb) or (guesses.hint_for(verb) or suggestion(verb, all_verbs()), "")
        raise BadUsage(f"There is no verb '{verb}'.", meant or "`$next` lists them.", next=next if meant else "help")


def request_type(verb: str, words: Sequence[str] | None = None) -> type[Request] | None:
    """The form of a verb that is not play. `rule` is one only when its `words` name no rule to change."""
    is_listing = verb == "rule" and words is not None and set(words) <= {"--players"}
    module, _, name = ("listings.Rules" if is_listing else verb_named(verb).request).partition(".")
    return getattr(import_module(f"wyrdlog.app.verbs.{module}"), name) if module else None


def is_alike_in_every_game(verb: str) -> bool:
    return verb in SHARED and verb not in REPLACEABLE


def commands_for(verb: str, games: Iterable[str] | None = None) -> list[type[Command]]:
    """The forms that a verb of play has in these games, or else in any."""
    if is_alike_in_every_game(verb):
        return [shared_command(verb)]
    among = working_games().values() if games is None else map(mechanics_named, games)
    found = list(dict.fromkeys(command for game in among if (command := command_in(game, verb))))
    return found or ([shared_command(SPELLINGS[verb])] if verb in SPELLINGS else [])


def usual_spelling(verb: str, games: Iterable[str] | None = None) -> str:
    return commands_for(verb, games)[0].verb() if verb in SPELLINGS else verb


def games_in(state: State) -> list[str]:
    return list(dict.fromkeys([*state.characters.games(), state.game]))


def game_title(form: type[Command], games: Iterable[str] = ()) -> str:
    """The titles of those of these games that have a command, or else of its own game; or nothing for a shared one."""
    if not (owner := owner_of(form.tag)):
        return ""
    having = [game for game in games if form in commands_for(form.verb(), [game])]
    return listed((game_named(game).title for game in having or [owner]), "or")
