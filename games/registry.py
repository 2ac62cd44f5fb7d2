"""The registry of games. Each is an entry point, and none is imported until a campaign uses it.

One game, the interpreter, plays rules files. A game from a file is named `INTERPRETER:Title`, and its rules are stored
in the ledger. Whoever has no sheet plays `BARE`, which is the engine's own and no entry point.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import distribution, entry_points
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from wyrdlog.ledger.events import core, declared_in
from wyrdlog.refusal import Unreadable

BARE = "bare"

loaded: dict[str, Any] = {}


@cache
def _own(group: str) -> str:
    """The name of wyrdlog's one entry point in a group."""
    return min(distribution("wyrdlog").entry_points.select(group=group).names)


def default() -> str:
    return _own("wyrdlog.default_game")


def interpreter() -> str:
    return _own("wyrdlog.interpreter")


@cache
def installed() -> dict[str, str]:
    """Each game's `module:NAME` by its name, the default first."""
    found = entry_points(group="wyrdlog.games")
    return {name: found[name].value for name in sorted(found.names, key=lambda name: (name != default(), name))}


def owner_of(tag: str) -> str:
    """The game that a command's or an event's tag names, or "" for a shared tag."""
    return tag.rpartition(".")[0]


def is_from_a_file(name: str) -> bool:
    return ":" in name


def title_in(name: str) -> str:
    return name.partition(":")[2]


def word_for(name: str) -> str:
    """The word that `--game` takes for a game, which `--json` also gives."""
    return "-".join(title_in(name).lower().split()) or name


def shipped() -> dict[str, Path]:
    """The rules files that come with wyrdlog."""
    return {path.stem: path for path in sorted(source_of(interpreter()).with_name("shipped").glob("*.toml"))}


def samples() -> dict[str, Path]:
    """Each game's script of a party in mid-fight, if it has one: beside its rules file, or else in its folder."""
    scripts = {name: source_of(name).with_name("sample.txt") for name in programmed()}
    scripts |= {name: path.with_suffix(".txt") for name, path in shipped().items()}
    return {name: path for name, path in scripts.items() if path.is_file()}


def programmed() -> list[str]:
    """The installed games that are written in Python."""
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
    """Import a game, and return its `Game`. This layer cannot name that type, so use `rules.game.game_named`."""
    if name == BARE:
        return resolve_name("wyrdlog.rules.common.bare:GAME")
    name = _entry_point_of(name)
    if name not in loaded:
        if name not in installed():
            cause = f"This campaign holds the game {name!r}, which this wyrdlog does not know."
            raise Unreadable(cause, "Upgrade wyrdlog, or install that game's package beside it, then try again.")
        with loading(name):
            game = resolve_name(installed()[name])
            check_tags(name, _own_events(game), lambda owner: _own_events(load(owner)))
        loaded[name] = game
    return loaded[name]


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Turn any error in a game's own code into a refusal that names the game."""
    try:
        yield
    except Exception as error:
        raise Unreadable(
            f"The game {name!r} is installed, but cannot be loaded ({type(error).__name__}: {error}).",
            f"Mend or upgrade the package that holds {installed()[_entry_point_of(name)]}, then try again.",
        ) from error


def check_tags(name: str, kinds: Sequence[Any], those_of: Callable[[str], Sequence[Any]]) -> None:
    """Check that each tag begins with this game's name, unless its class is borrowed from the game that it names.

    The tag decides which game reads a stored command or event back.
    """
    for kind in kinds:
        owner = owner_of(kind.tag)
        if owner != _entry_point_of(name) and (owner not in installed() or kind not in those_of(owner)):
            raise ValueError(f"the tag of {kind.__name__} is '{kind.tag}', and must begin with '{name}.'")


def _own_events(game: Any) -> list[Any]:
    return [kind for kind in declared_in(game.events) if kind.__module__ != core.__name__]


def _entry_point_of(name: str) -> str:
    return name.partition(":")[0]
