"""Resolves `--game`: an installed game, a rules file that the campaign has or wyrdlog ships, or the GM's own file."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from wyrdlog.app import files
from wyrdlog.games import registry
from wyrdlog.projections.names import pick_text
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command
from wyrdlog.rules.common.house import files_held
from wyrdlog.rules.game import mechanics_named
from wyrdlog.rules.mechanics import RulesFile

LARGEST_FILE = 2**20

_no_files_in = ContextVar("barred_in", default="")


@contextmanager
def no_files_from(where: str) -> Iterator[None]:
    """Refuse to read any rules file from the disk inside this block, even one that a correction names."""
    token = _no_files_in.set(where)
    try:
        yield
    finally:
        _no_files_in.reset(token)


def game_words(state: State) -> list[str]:
    """Every name that `--game` takes in this campaign."""
    return list(dict.fromkeys([*registry.programmed(), *registry.shipped(), *files_held(state)]))


def with_its_game(command: Command, state: State) -> Command:
    """The command as it is stored: with its game's full name and, for a rules file, all of its rules."""
    typed, is_reload = vars(command)["game"], command.tag == "reload"
    stored = files_held(state)
    if typed.lower().endswith(".toml"):
        found = _from_disk(typed, stored)
        known = stored.get(registry.word_for(found.game), found)
        if known != found and not is_reload:
            raise Refusal(
                f"{typed} differs from the rules that this campaign has for {registry.title_in(found.game)}.",
                f"Change them for everyone with `$next`, or use --game {registry.word_for(found.game)}.",
                next="reload FILE",
            )
    else:
        word = typed if typed in registry.installed() and typed != registry.interpreter() else _word(typed, state)
        if is_reload and word not in registry.shipped():
            raise Refusal(f"wyrdlog has no rules file for {word}.", "Name your own: `$next`.", next="reload mine.toml")
        if word in registry.installed():
            return command.but(game=word, file=None)
        found = stored[word] if word in stored and not is_reload else _read(registry.shipped()[word], stored)
    return command.but(game=registry.word_for(found.game), file=found)


def _word(typed: str, state: State) -> str:
    try:
        return pick_text("-".join(typed.replace("_", " ").split()), game_words(state), "game called")
    except Refusal as refusal:
        refusal.advice += " The name of a rules file ends in .toml."
        raise


def _from_disk(typed: str, stored: dict[str, RulesFile]) -> RulesFile:
    if where := _no_files_in.get():
        raise Refusal(
            f"A rules file cannot be read from {where}.",
            "Drop the file on the GM's page instead. After that, --game takes the game's name.",
        )
    return _read(Path(typed), stored)


def read(path: Path) -> RulesFile:
    text = files.read_text(path, LARGEST_FILE)
    interpreter = mechanics_named(registry.interpreter()).interpreter
    assert interpreter
    return interpreter.read(text, str(path))


def _read(path: Path, stored: dict[str, RulesFile]) -> RulesFile:
    found = read(path)
    return found._replace(
        game=stored.get(registry.word_for(found.game), found).game
    )  # a change of case is the same game
