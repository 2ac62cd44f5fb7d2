"""Commands that treat each character they name in turn, by the rules of that character's game."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Generic

from pydantic import ValidationError
from typing_extensions import TypeVar

from wyrdlog.projections.character import Character
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, NotApplicable, alive, members
from wyrdlog.rules.common import REPLACEABLE, shared_command
from wyrdlog.rules.fields import PARTY, Who, stored_fields
from wyrdlog.rules.game import game_of, mechanics_of
from wyrdlog.rules.mechanics import Mechanics
from wyrdlog.rules.turn import Turn

Sheet = TypeVar("Sheet", bound=Character, default=Any)


class Each(Command, Generic[Sheet]):
    """A command that treats each character it names in turn. `Each[Sheet]` says what sheet `each` is given."""

    takes_the_dead: ClassVar[bool] = False
    who: Who

    def each(self, turn: Turn, who: Sheet) -> None:
        raise NotImplementedError

    def acts_on_the_dead(self) -> bool:
        return self.takes_the_dead

    def suits(self, who: Character) -> bool:
        own = mechanics_of(who).command(self.verb())
        return type(self) is own if own else "." not in self.tag

    def in_the_game_of(self, who: Character) -> "Each":
        """A correction may put someone of another game under this command. Plain words mean the same there."""
        theirs = command_in(mechanics_of(who), self.verb())
        if theirs is None or not issubclass(theirs, Each):
            raise of_another_game(who, self.verb())
        defaults = {field.name: field.default for field in stored_fields(type(self))}
        try:
            return theirs.as_typed({name: value for name, value in self if value != defaults[name]})
        except ValidationError:
            raise NotApplicable(
                f"{who.name} plays {game_of(who).title}, where `{self.verb()}` takes other words.",
                "See `$next`.",
                next=f"{self.verb()} --help",
            ) from None

    def decide(self, turn: Turn) -> None:
        for_each(turn, self.who, [self])


def command_in(mechanics: Mechanics[Any], verb: str) -> type[Command] | None:
    return mechanics.command(verb) or (shared_command(verb) if verb in REPLACEABLE else None)


def for_each(turn: Turn, names: Sequence[str], commands: Sequence[Each]) -> None:
    """Give each character the command of their own game."""
    takes_the_dead = commands[0].acts_on_the_dead()
    refusals: list[Refusal] = []
    done, is_a_group = False, len(names) > 1 or PARTY in names
    for who in participants(turn, names, takes_the_dead):
        try:
            command = _suiting(commands, who)
            if not (is_a_group and turn.dice.leaves_out(turn, who.id, _each, command)):
                command.each(turn, who)
            done = True
        except NotApplicable as reason:
            refusals.append(reason)
    if not done and takes_the_dead and PARTY in names and not refusals:
        raise Refusal("`party` means the living, and there are none.", "Name the dead, as in Mira,Bo.")
    if not done:
        raise (refusals[0] if refusals else Refusal("None of them is alive.", "See who is with `$next`.", next="show"))


def _suiting(commands: Sequence[Each], who: Character) -> Each:
    for command in commands:
        if command.suits(who):
            return command
    return commands[0].in_the_game_of(who)


def _each(turn: Turn, id: str, command: Each) -> None:
    command.each(turn, turn.sheet(id))


def participants(turn: Turn, names: Sequence[str], takes_the_dead: bool = False) -> Iterator[Any]:
    """Those named, in the order added. A group passes over the dead; one named alone is refused."""
    if len(names) == 1 and names[0] != PARTY:
        yield turn.sheet(names[0]) if takes_the_dead else alive(turn, names[0])
        return
    for id in members(turn.state, names):
        if takes_the_dead or not turn.state.characters[id].dead:
            yield turn.sheet(id)


def of_another_game(who: Character, what: str) -> NotApplicable:
    return NotApplicable(
        f"{who.name} plays {game_of(who).title}, which has no such `{what}`.",
        "`$next` shows which games have it.",
        next=f"{what} --help",
    )
