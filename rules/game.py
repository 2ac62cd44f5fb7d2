"""`Game`, which gathers the parts of one game, and the ways to look them up."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from types import ModuleType
from typing import Any, Generic

from wyrdlog.games import registry
from wyrdlog.projections.state import State
from wyrdlog.refusal import Unreadable
from wyrdlog.rules.game_text import S, Text
from wyrdlog.rules.mechanics import Mechanics, TimingTrack, Trigger
from wyrdlog.rules.turn import Turn


@dataclass(eq=False, repr=False)
class Game(Generic[S]):
    """What a game's entry point names."""

    title: str
    events: ModuleType
    sheet: type[S]
    mechanics: Mechanics[S]
    text: Text[S] = field(default_factory=Text[Any])

    def __post_init__(self) -> None:
        for name, part in (("mechanics", self.mechanics), ("text", self.text)):
            if isinstance(part, str):
                module, _, attribute = part.partition(":")
                raise TypeError(
                    f"`{name}` takes the object, not its name: "
                    f"write `from {module} import {attribute}`, and then `{name}={attribute}`"
                )


@cache
def game_named(name: str) -> Game[Any]:
    game: Game[Any] = registry.load(name)
    return replace(game, title=registry.title_in(name)) if registry.is_from_a_file(name) else game


@cache
def mechanics_named(name: str) -> Mechanics[Any]:
    """A game's mechanics. Their tags are checked only here, so a mistagged command leaves sheets readable."""
    mechanics = game_named(name).mechanics
    with registry.loading(name):
        registry.check_tags(name, mechanics.commands, lambda owner: mechanics_named(owner).commands)
    return mechanics


def working_games(names: Iterable[str] | None = None) -> dict[str, Mechanics[Any]]:
    """The named games, or else all, without any that cannot be loaded. Those stop only their own campaigns."""
    found = {}
    for name in registry.installed() if names is None else names:
        with suppress(Unreadable):
            found[name] = mechanics_named(name)
    return found


def mechanics_in_play(state: State) -> list[Mechanics[Any]]:
    """The mechanics of each game that someone at the table plays."""
    return [mechanics_named(name) for name in state.characters.games()]


def timing_tracks(state: State) -> list[TimingTrack]:
    return [game.timing_track for game in mechanics_in_play(state) if game.timing_track]


def game_of(who: S) -> Game[S]:
    return game_named(who.game)


def mechanics_of(who: S) -> Mechanics[S]:
    return mechanics_named(who.game)


def text_of(who: S) -> Text[S]:
    return game_of(who).text


def run_trigger(turn: Turn, who: S, trigger: Trigger) -> None:
    if rule := mechanics_of(who).triggers.get(trigger):
        rule(turn, who)
