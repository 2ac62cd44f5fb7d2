"""Commands to and from their stored JSON, and each command's class by its tag."""

from functools import cache
from typing import Any, Self

from pydantic import ValidationError
from pydantic_core import to_json

from wyrdlog.games.registry import owner_of
from wyrdlog.ledger.entry import Entry, verb_of
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.corrections import Rewritten
from wyrdlog.projections.history import History
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import damaged, too_new
from wyrdlog.rules.command import Command, TypedAt, with_current_source
from wyrdlog.rules.common import SHARED, shared_command
from wyrdlog.rules.each import Each, for_each
from wyrdlog.rules.fields import Kind
from wyrdlog.rules.game import mechanics_named
from wyrdlog.rules.turn import Turn

MIXED = "mixed."
SHARED_RULES_VERSION = 4
SHARED_OCCASIONS_SINCE = 2


class Mixed(Command):
    """One verb for a group whose members play different games. It holds each game's own command, by its tag."""

    parts: dict[str, dict[str, Any]]

    @classmethod
    def of(cls, commands: list[Command]) -> Command:
        if len(commands) == 1:
            return commands[0]
        return cls(
            parts={part.tag: _fields(part) for part in commands}, secret=commands[0].secret, plus=commands[0].plus
        )

    def commands(self) -> list[Command]:
        return [load(tag, to_json(fields).decode()) for tag, fields in self.parts.items()]

    def stored_tag(self) -> str:
        return MIXED + verb_of(next(iter(self.parts)))

    def named(self, *kinds: Kind) -> set[str]:
        return set().union(*(command.named(*kinds) for command in self.commands()))

    def spelled_out(self, at: TypedAt) -> Self:
        return self.but(parts={part.tag: _fields(part.spelled_out(at)) for part in self.commands()})

    def check_history(self, history: History, position: Position) -> None:
        for part in self.commands():
            part.check_history(history, position)

    def dice_line(self) -> str:
        return " ".join(command.dice_line() for command in self.commands())

    def reply_keys(self, after: State) -> dict[str, Any]:
        return {key: value for command in self.commands() for key, value in command.reply_keys(after).items()}

    def decide(self, turn: Turn) -> None:
        named = [with_current_source(command, turn.state) for command in self.commands()]
        commands = [command for command in named if isinstance(command, Each)]
        for_each(turn, commands[0].who, commands)


def parts_of(command: Command) -> list[Command]:
    return command.commands() if isinstance(command, Mixed) else [command]


@cache
def command_type(tag: str) -> type[Command]:
    if tag.startswith(MIXED):
        return Mixed
    if tag in SHARED:
        return shared_command(tag)
    game = owner_of(tag)
    found = mechanics_named(game).command(verb_of(tag)) if game else None
    if found is None:
        raise too_new(f"the command {tag!r}")
    return found


def rules_version(tag: str) -> int:
    """Today's version of the rules that decide commands with this tag."""
    game = _game_of(tag)
    return mechanics_named(game).rules_version if game else SHARED_RULES_VERSION


def occasions_since(tag: str) -> int:
    """The first version of those rules that stored an occasion with each die."""
    game = _game_of(tag)
    return mechanics_named(game).occasions_since if game else SHARED_OCCASIONS_SINCE


def _game_of(tag: str) -> str:
    return "" if tag.startswith(MIXED) else owner_of(tag)


def dump(command: Command) -> str:
    return to_json(_fields(command)).decode()


def _fields(command: Command) -> dict[str, Any]:
    """The fields to store: all that are not empty, defaults included, so that a new default changes no campaign."""
    return {name: v for name, v in vars(command).items() if not (v is None or v is False or v in ("", ()))}


def load(tag: str, text: str) -> Command:
    try:
        return command_type(tag).model_validate_json(text)
    except ValidationError as error:
        if any(fault["type"] in ("extra_forbidden", "literal_error", "enum") for fault in error.errors()):
            raise too_new(f"a form of the command {tag!r}") from None
        raise damaged(f"a stored `{tag}` command cannot be read") from None


def refuse_unless_known(entry: Entry) -> None:
    """Refuse an entry unless this release can read its command or, for a correction, each of its versions."""
    if not entry.corrects:
        parts_of(load(entry.verb, entry.command))
        return
    for event in decode(entry.events):
        if isinstance(event, Rewritten):
            decode(event.events)
            parts_of(load(event.verb, event.command))
