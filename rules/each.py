"""`Each`, the base of most commands: it applies a rule to each named character, by that character's own game."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, ClassVar, Generic

from pydantic import ValidationError
from typing_extensions import TypeVar

from wyrdlog.projections.character import Character
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, NotApplicable, alive, members
from wyrdlog.rules.common.bare import without_a_sheet
from wyrdlog.rules.common.effects.rolls import DAMAGE, Bearing
from wyrdlog.rules.fields import PARTY, Kind, Who, fields_of, stored_fields
from wyrdlog.rules.game import game_of, mechanics_of
from wyrdlog.rules.mechanics import Mechanics
from wyrdlog.rules.turn import Turn

Sheet = TypeVar("Sheet", bound=Character, default=Any)

REPLACEABLE: dict[str, type[Command]] = {}
"""The shared commands that a game may replace with its own, by verb."""


class Each(Command, Generic[Sheet]):
    """A command that names one character or a group, as `hit Mira 3` and `hit party 3` do.

    A subclass writes `each`, the rule for one character. `Each[Sheet]` says what type of sheet it is given.
    """

    takes_the_dead: ClassVar[bool] = False
    """Whether the command can be given to the dead."""
    needs_a_sheet: ClassVar[bool] = False
    """Whether a shared command is refused for someone with no sheet, as every game's own is."""

    who: Who

    def decide(self, turn: Turn) -> None:
        for_each(turn, self.who, [self])

    def each(self, turn: Turn, who: Sheet) -> None:
        """Emit what happens to one character. Raise `NotApplicable`, before any event, for a group to skip them."""
        raise NotImplementedError

    def acts_on_the_dead(self) -> bool:
        """`takes_the_dead`, for a command in which that depends on its options."""
        return self.takes_the_dead

    @property
    def is_for_a_group(self) -> bool:
        return _is_a_group(self.who)

    def suits(self, who: Character) -> bool:
        """Whether this is the command that a character's game has for the verb."""
        own = mechanics_of(who).command(self.verb())
        return type(self) is own if own else "." not in self.tag

    def in_the_game_of(self, who: Character) -> "Each":
        """This command's words, read as a command of another game. A correction may have changed a character's game."""
        theirs = command_in(mechanics_of(who), self.verb())
        if theirs is None or not issubclass(theirs, Each):
            raise of_another_game(who, self.verb())
        defaults = {field.name: field.default for field in stored_fields(type(self))}
        with suppress(ValidationError):
            command = theirs.as_typed({name: value for name, value in self if value != defaults[name]})
            if all(field.can_be(getattr(command, field.name)) for field in fields_of(theirs)):
                return command
        cause = f"{who.name} plays {game_of(who).title}, where `{self.verb()}` takes other words."
        raise NotApplicable(cause, "See `$next`.", next=f"{self.verb()} --help")


def for_each(turn: Turn, names: Sequence[str], commands: Sequence[Each]) -> None:
    """Apply to each named character whichever of the commands suits their game. Refuse if that skips everyone."""
    takes_the_dead = commands[0].acts_on_the_dead()
    if commands[0].is_an_attack:
        _make_an_attack(turn, names, commands[0])
    skipped: list[Refusal] = []
    is_done = False
    for who in participants(turn, names, takes_the_dead):
        try:
            command = _command_for(who, commands)
            # The odds follow one character at a time, and may leave out the rest of a group. In play, no one is.
            if not (_is_a_group(names) and turn.dice.leaves_out(turn, who.id, _apply, command)):
                command.each(turn, who)
            is_done = True
        except NotApplicable as reason:
            skipped.append(reason)
    if is_done:
        return
    if skipped:
        raise skipped[0]
    if takes_the_dead and PARTY in names:
        raise Refusal("`party` means the living, and there are none.", "Name the dead, as in Mira,Bo.")
    raise Refusal("None of them is alive.", "See who is with `$next`.", next="show")


def _make_an_attack(turn: Turn, targets: Sequence[str], hit: Each) -> None:
    """Prepare a hit that stands for a saved attack: its source must be able to act, and their effects add to it."""
    typed = {field.spelling.kind: getattr(hit, field.name) for field in fields_of(type(hit))}
    attacker = alive(turn, typed[Kind.SOURCE].id)
    refuse_if_unable(attacker, "attack")
    if attacker.status != "alive":
        cause = f"{attacker.name} is {attacker.status.replace('-', ' ')} and cannot attack."
        raise Refusal(cause, "If the harm is done all the same, use `$next`.", next="hit", about=attacker.id)
    target = None if _is_a_group(targets) else alive(turn, targets[0])
    if (bearing := Bearing(turn, attacker, DAMAGE, target=target)).damage:
        turn.amount(typed[Kind.AMOUNT], typed[Kind.SOURCE])
        turn.add_to_amount(bearing.roll_damage())


def refuse_if_unable(who: Character, deed: str) -> None:
    if cause := mechanics_of(who).unable(who):
        raise cause.refusal(f"{who.name} is {cause.state} and cannot {deed}.", about=who.id)


def participants(turn: Turn, names: Sequence[str], takes_the_dead: bool = False) -> Iterator[Any]:
    """The named characters' sheets, in the order added. A group skips the dead, but one named alone is refused."""
    if len(names) == 1 and names[0] != PARTY:
        yield turn.sheet(names[0]) if takes_the_dead else alive(turn, names[0])
        return
    for id in members(turn.state, names):
        if takes_the_dead or not turn.state.characters[id].dead:
            yield turn.sheet(id)


def _is_a_group(names: Sequence[str]) -> bool:
    return len(names) > 1 or PARTY in names


def _command_for(who: Character, commands: Sequence[Each]) -> Each:
    if commands[0].needs_a_sheet and who.is_bare:
        raise of_another_game(who, commands[0].verb())
    for command in commands:
        if command.suits(who):
            return command
    return commands[0].in_the_game_of(who)


def _apply(turn: Turn, id: str, command: Each) -> None:
    command.each(turn, turn.sheet(id))


_C = TypeVar("_C", bound=type[Command])


def replaceable(command: _C) -> _C:
    """Mark a shared command as the default for its verb, which a game may replace with its own."""
    REPLACEABLE[command.tag] = command
    return command


def command_in(mechanics: Mechanics[Any], verb: str) -> type[Command] | None:
    """A game's own command for a verb, or else the replaceable shared one."""
    return mechanics.command(verb) or REPLACEABLE.get(verb)


def of_another_game(who: Character, verb: str) -> NotApplicable:
    """The refusal for a character whose game does not have this command."""
    if who.is_bare:
        return without_a_sheet(who, f"`{verb}`")
    return NotApplicable(
        f"{who.name} plays {game_of(who).title}, which has no such `{verb}`.",
        "`$next` shows which games have it.",
        next=f"{verb} --help",
    )
