"""The one registry of games. Each is an entry point, and none is imported until a campaign uses it.

One of them interprets rules files. A game from a file is named `INTERPRETER:Title`, and its rules are in the ledger.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import distribution, entry_points
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from wyrdlog.refusal import Unreadable

loaded: dict[str, Any] = {}


@cache
def _own(group: str) -> str:
    return min(distribution("wyrdlog").entry_points.select(group=group).names)


def default() -> str:
    return _own("wyrdlog.default_game")


def interpreter() -> str:
    return _own("wyrdlog.interpreter")


@cache
def installed() -> dict[str, str]:
    """Each one's `module:NAME` by its name, the default first."""
    found = entry_points(group="wyrdlog.games")
    return {name: found[name].value for name in sorted(found.names, key=lambda name: (name != default(), name))}


def owner_of(tag: str) -> str:
    """The game that a command's or an event's tag names, or nothing for a shared one."""
    return tag.rpartition(".")[0]


def is_from_a_file(name: str) -> bool:
    return ":" in name


def title_in(name: str) -> str:
    return name.partition(":")[2]


def word_for(name: str) -> str:
    """What `--game` takes for it, and what `--json` gives."""
    return "-".join(title_in(name).lower().split()) or name


def shipped() -> dict[str, Path]:
    """The rules files that come with wyrdlog."""
    return {path.stem: path for path in sorted(source_of(interpreter()).with_name("shipped").glob("*.toml"))}


def programmed() -> list[str]:
    return [name for name in installed() if name != interpreter()]


def source_of(name: str) -> Path:
    """The file that defines a game, found without running it."""
    module = installed()[name].partition(":")[0]
    try:
        spec = find_spec(module)
    except Exception:  # the package round it is broken, which `load` will tell whoever plays it
        spec = None
    return Path(spec.origin if spec and spec.origin else module)


def load(name: str) -> Any:
    """A `rules.game.Game`. This layer cannot name that type; `rules.game.game_named` does."""
    name = _entry_point_of(name)
    if name not in loaded:
        if name not in installed():
            raise Unreadable(
                f"This campaign holds the game {name!r}, which this wyrdlog does not know.",
                "Upgrade wyrdlog, or install that game's package beside it, then try again.",
            )
        with loading(name):
            game = resolve_name(installed()[name])
            check_tags(name, _own_events(game), lambda owner: _own_events(load(owner)))
        loaded[name] = game
    return loaded[name]


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Around whatever first runs a game's code."""
    try:
        yield
    except Exception as error:
        raise Unreadable(
            f"The game {name!r} is installed, but cannot be loaded ({type(error).__name__}: {error}).",
            f"Mend or upgrade the package that holds {installed()[_entry_point_of(name)]}, then try again.",
        ) from error


def check_tags(name: str, kinds: Sequence[Any], those_of: Callable[[str], Sequence[Any]]) -> None:
    """A stored tag is read back by the game that it names, so any other must be borrowed from that game."""
    for kind in kinds:
        owner = owner_of(kind.tag)
        if owner != _entry_point_of(name) and (owner not in installed() or kind not in those_of(owner)):
            raise ValueError(f"the tag of {kind.__name__} is '{kind.tag}', and must begin with '{name}.'")


def _own_events(game: Any) -> list[Any]:
    from wyrdlog.ledger.events import core, declared_in  # which `wyrdlog --help` does without

    return [kind for kind in declared_in(game.events) if kind.__module__ != core.__name__]


def _entry_point_of(name: str) -> str:
    return name.partition(":")[0]
