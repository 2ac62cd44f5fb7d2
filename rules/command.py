"""Commands: what the GM asked for, with ids in place of names and no die faces.

Corrections decide them again years later, so tags and field names are part of the format.
"""

from collections.abc import Sequence
from functools import cache
from inspect import cleandoc
from typing import Annotated, Any, ClassVar

from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import conceals
from wyrdlog.ledger.events.core import Concealed
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import History
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import Refusal
from wyrdlog.rules.dice import Dice
from wyrdlog.rules.fields import PARTY, Form, Kind, Option, Ref, fields_of
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import A_HIT, quoted, source_in_words


class NotApplicable(Refusal):
    """There is nothing to do for this character. A group passes over them."""


class Choice(Refusal):
    """A player must choose. Each answer is some options to add to the command, `TEXT` to be filled in."""

    def __init__(self, cause: str, hint: str, answers: Sequence[Sequence[str]]) -> None:
        super().__init__(cause, hint)
        self.answers = answers


class PlayInstead(Exception):
    """At the table, the dice have overtaken what the command spelled out as it was typed. They stand for this one."""

    def __init__(self, command: "Command") -> None:
        self.command = command


class Command(Form):
    tag: ClassVar[str]
    """`verb`, or `game.verb`."""
    rolls: ClassVar[bool] = False
    answers: ClassVar[bool] = False
    """Its reply gives the total of its roll."""

    secret: Annotated[bool, Option("Keep it out of everything that players see, but for their own sheets.")] = False

    @classmethod
    def offers(cls, field: str) -> bool:
        """Any roll can be secret."""
        return field != "secret" or cls.rolls or field in cls.__annotations__

    @classmethod
    @cache
    def verb(cls) -> str:
        return verb_of(cls.tag)

    @classmethod
    def summary(cls) -> str:
        """The first sentence of its help."""
        description = cleandoc(cls.__doc__ or "").partition("\n\n")[0]
        return " ".join(description.split()).partition(". ")[0].removesuffix(".")

    def decide(self, turn: Turn) -> None:
        raise NotImplementedError

    def fit_to(self, history: History, before: Position) -> "Command | None":
        """Refuse what only the history, and not the state, shows to be wrong; or give a command to play instead."""
        return None

    def fit_to_state(self, state: State) -> "Command":
        """The command as it is stored, with whatever it rests on spelled out from the state that it was typed in."""
        return self

    def making_room(self, state: State) -> "Command":
        """The same under another name, if it gives one that is taken. Two copies may each have added a Tam."""
        return self

    def hidden(self) -> "Command":
        """The same, out of the players' sight."""
        return self.but(secret=True)

    def reply_keys(self, after: State) -> dict[str, Any]:
        """Any that it adds to the reply of every write."""
        return {}

    def check_words(self) -> None:
        """Refuse options that are at odds, whoever is named and however the dice fall. `arm` asks this of an attack."""

    def check_reason(self, why: str) -> None:
        """Refuse to be recorded without one, if it must have one."""

    def stored_tag(self) -> str:
        return self.tag

    def named(self, *kinds: Kind) -> set[str]:
        """The ids in its fields of these kinds."""
        ids: set[str] = set()
        for field in fields_of(type(self)):
            if field.spelling.kind in kinds and (value := getattr(self, field.name)):
                values = [value] if type(value) in (Ref, str) else value
                ids.update(one.id if type(one) is Ref else one for one in values)
        return ids - {""}

    def with_names_from(self, state: State) -> "Command":
        """Its source keeps the name that was typed, and a correction may since have given them another."""
        for name in _sources_of(type(self)):
            source = getattr(self, name)
            if source and (who := state.characters.get(source.id)) and who.name != source.name:
                return self.but(**{name: Ref(who.id, who.name)})
        return self

    def dice_line(self) -> str:
        """Who rolls what against whom. The same command with an answer added gives the same text."""
        kinds = (Kind.NAMES, Kind.NAME, Kind.AMOUNT, Kind.NOTATION, Kind.DURATION)
        fields = [getattr(self, field.name) for field in fields_of(type(self)) if field.spelling.kind in kinds]
        return f"{self.stored_tag()} {fields}"

    def trades_between(self, state: State) -> set[str]:
        """Those between whom it passes something. No correction may hold one side of that alone."""
        return set()

    def subjects(self) -> set[str]:
        """Those whom it is done to, as against those whom it only consults."""
        return self.named(Kind.NAMES) or self.named(Kind.NAME)


@cache
def _sources_of(kind: type[Command]) -> list[str]:
    return [field.name for field in fields_of(kind) if field.spelling.kind is Kind.SOURCE]


def members(state: State, names: Sequence[str]) -> list[str]:
    roster = state.characters
    party = [who.id for who in roster.having(is_in_the_party)] if PARTY in names else []
    return [who.id for who in roster.among([*names, *party])]


def is_in_the_party(who: Character) -> bool:
    return not (who.npc or who.dead or who.away)


def alive(turn: Turn, id: str) -> Any:
    who = turn.sheet(id)
    if who.dead:
        raise Refusal(
            f"{who.name} is {who.status}.",
            "If that is a mistake, `$next` shows which entry to `undo`.",
            next=f"audit {quoted(who.name)}",
            about=who.id,
        )
    return who


def source_fields(source: Ref | None) -> dict[str, Any]:
    """A source, as the fields of a `Harmed` event."""
    return {"source": source.name, "by": source.id} if source else {}


def hit_from(source: Ref | None) -> str:
    """A hit, as a cause of death."""
    return f"{A_HIT} from {source_in_words(*source)}" if source else A_HIT


def decide(
    command: Command, state: State, dice: Dice, place: int, at_table: bool = False, is_typed: bool = False
) -> Turn:
    """Pure: the same command, state and faces always give the same events. `state` is not changed."""
    turn = Turn(state, dice, place, at_table, is_typed)
    turn.tag = command.stored_tag()
    command.with_names_from(state).decide(turn)
    turn.finish()
    if command.secret and not conceals(turn.events):
        turn.events.insert(0, Concealed(secret=True))
    return turn
