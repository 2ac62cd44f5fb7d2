"""A game as it is declared, and how each part of one is found."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, Generic, NamedTuple

from wyrdlog.games import registry
from wyrdlog.ledger.events import Event
from wyrdlog.refusal import Unreadable
from wyrdlog.rules.game_text import TELLINGS, S, Telling, Text
from wyrdlog.rules.mechanics import Mechanics


class Game(NamedTuple, Generic[S]):
    """All of a game. Every line needs the events and sheets of all who are in play, but seldom the rest.

    So `mechanics` and `text` may each be given as `"module:NAME"`, and are then imported when they are first used.
    """

    title: str
    events: ModuleType
    sheet: type[S]
    mechanics: Mechanics[S] | str
    text: Text[S] | str = Text()


def game_named(name: str) -> Game[Any]:
    game: Game[Any] = registry.load(name)
    return game._replace(title=registry.title_in(name)) if registry.is_from_a_file(name) else game


@cache
def mechanics_named(name: str) -> Mechanics[Any]:
    mechanics: Mechanics[Any] = _part(name, game_named(name).mechanics)
    with registry.loading(name):
        registry.check_tags(name, mechanics.commands, lambda owner: mechanics_named(owner).commands)
    return mechanics


@cache
def text_named(name: str) -> Text[Any]:
    text: Text[Any] = _part(name, game_named(name).text)
    return text


def _part(name: str, part: object) -> Any:
    if not isinstance(part, str):
        return part
    with registry.loading(name):
        return resolve_name(part)


def working_games(names: Iterable[str] | None = None) -> dict[str, Mechanics[Any]]:
    """For a look through every game. One that cannot be loaded must stop only the campaigns that play it."""
    found = {}
    for name in registry.installed() if names is None else names:
        with suppress(Unreadable):
            found[name] = mechanics_named(name)
    return found


def game_of(who: S) -> Game[S]:
    return game_named(who.game)


def mechanics_of(who: S) -> Mechanics[S]:
    return mechanics_named(who.game)


def text_of(who: S) -> Text[S]:
    return text_named(who.game)


def telling_of(kind: type[Event]) -> Telling | None:
    """A game's tellers come with its text."""
    if (game := registry.owner_of(kind.tag)) in registry.loaded:
        text_named(game)
    return TELLINGS.get(kind)
