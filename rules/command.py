"""Commands, and `decide`, which turns a command, a state and dice into events.

A command is what the GM asked for, with ids in place of names and no die faces. A correction may decide it again
years later, so its tag and its field names are part of the stored format.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Event, conceals
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Concealed
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import END, History
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import Refusal
from wyrdlog.rules.dice import Dice
from wyrdlog.rules.fields import PARTY, Form, Kind, Option, Ref, fields_of
from wyrdlog.rules.turn import Asked, Turn
from wyrdlog.wording import A_HIT, listed, quoted, source_in_words


class NotApplicable(Refusal):
    """There is nothing to do for this character. A command for a group skips them."""


class Choice(Refusal):
    """A player must choose. Each answer is a list of options to add to the command, where `TEXT` is a blank.

    If it is `about` a player's character, that player's seat is asked too.
    """

    def __init__(
        self, cause: str, hint: str, answers: Sequence[Sequence[str]], next: str = "", about: str = ""
    ) -> None:
        super().__init__(cause, hint, next=next, about=about)
        self.answers = answers


class Stop(NamedTuple):
    """Why time stopped short of what was asked, and how much of it is left."""

    why: str
    seconds_left: int


class PlayInstead(Exception):
    """Raised in play when the dice make a command untrue. `command` is played and stored, with the same dice."""

    def __init__(self, command: "Command", stopped: Stop | None = None) -> None:
        self.command, self.stopped = command, stopped


class TypedAt(NamedTuple):
    """Where a command was typed: at the end of the history or, in a correction, at an earlier position."""

    state: State
    history: History | None = None
    """None if the command is not about to be written, but only tried out or read from an old entry."""
    position: Position = END

    def earlier_events(self) -> Iterator[list[Event]]:
        """The events of each earlier place that still stands, the latest first."""
        for place in self.history.places_about(None, self.position) if self.history else ():
            if place.versions[-1].stands and place.position < self.position:
                yield decode(place.played)


class Command(Form):
    tag: ClassVar[str]
    """`verb`, or `game.verb`."""
    summary: ClassVar[str] = ""
    """For a game's own verb: its line in the list of verbs, if not the first sentence of its docstring."""
    rolls: ClassVar[bool] = False
    """The command may roll dice."""
    answers: ClassVar[bool] = False
    """The command's JSON reply gives the total of its roll."""

    rolls_with: ClassVar[tuple[str, ...]] = ()
    """The kinds of roll that it makes, of "attack", "check" and "save". If there are any, it takes `--plus`."""
    latest_meaning: ClassVar[int | None] = None
    """Raise this, from 2 on, when the same words come to do something else. Old entries then keep their meaning."""

    meaning: int | None = None
    """What `latest_meaning` was when this was typed."""
    is_an_attack: bool = False
    """Whether this `hit` is its source's saved attack, in a game with no roll to attack."""
    plus: Annotated[tuple[str, ...], Option("Use this optional effect. Or type +TITLE.", "TITLE", for_seats=True)] = ()
    secret: Annotated[bool, Option("Keep it out of everything that players see, but for their own sheets.")] = False

    @classmethod
    def as_typed(cls, fields: dict[str, Any]) -> Self:
        return super().as_typed({"meaning": cls.latest_meaning} | fields)

    @classmethod
    def offers(cls, field: str) -> bool:
        """`--secret` can be typed for a command that rolls, or that declares the field itself."""
        if field == "plus":
            return bool(cls.rolls_with) or getattr(cls, "tag", "").endswith(".hit")
        return field != "secret" or cls.rolls or field in cls.__annotations__

    @classmethod
    @cache
    def verb(cls) -> str:
        return verb_of(cls.tag)

    def decide(self, turn: Turn) -> None:
        """Apply the rules: emit the events that follow from this command, or raise a `Refusal`."""
        raise NotImplementedError

    def spelled_out(self, at: TypedAt) -> Self:
        """This command as it is stored. This is the one place where a command is rewritten.

        Whatever a line leaves to the moment, such as whose turn is next, is written in here, so that no correction
        can shift it.
        """
        return self

    def brought_up_to_date(self, state: State) -> Self:
        """A stored command, with anything that an older release did not spell out. `state` is the one it met."""
        return self

    def check_history(self, history: History, position: Position) -> None:
        """Refuse this command for what only the history shows, such as a dispute that is already open."""

    def reply_keys(self, after: State) -> dict[str, Any]:
        """Extra keys for this command's JSON reply, given the state that it leaves."""
        return {}

    def check_words(self) -> None:
        """Refuse options that contradict each other. `arm` calls this on an attack that it only saves."""

    def check_reason(self, why: str) -> None:
        """Refuse an empty `--why`, if this command needs a reason."""

    @property
    def gives_a_total(self) -> bool:
        """`answers`, for a command in which that depends on its fields."""
        return self.answers

    def stored_tag(self) -> str:
        return self.tag

    def named(self, *kinds: Kind) -> set[str]:
        """The ids in this command's fields of these kinds."""
        ids: set[str] = set()
        for field in fields_of(type(self)):
            if field.spelling.kind in kinds and (value := getattr(self, field.name)):
                values = [value] if type(value) in (Ref, str) else value
                ids.update(one.id if type(one) is Ref else one for one in values)
        return ids - {""}

    def dice_line(self) -> str:
        """A key that says who rolls what against whom. Adding the answer to a question does not change it."""
        kinds = (Kind.NAMES, Kind.NAME, Kind.AMOUNT, Kind.NOTATION, Kind.DURATION)
        fields = [getattr(self, field.name) for field in fields_of(type(self)) if field.spelling.kind in kinds]
        return f"{self.stored_tag()} {fields}"

    def trades_between(self, state: State) -> set[str]:
        """The ids of the characters between whom something changes hands. No correction may hold one side alone."""
        return set()

    def subjects(self) -> set[str]:
        """The ids of the characters that this command acts on, and not of those that it only consults."""
        return self.named(Kind.NAMES) or self.named(Kind.NAME)


def as_stored(command: Command, state: State, history: History, position: Position = END) -> Command:
    """A command that has just been typed, checked and spelled out for the place where it will go."""
    command.check_history(history, position)
    return spelled_out_at(command, TypedAt(state, history, position))


def spelled_out_at(command: Command, at: TypedAt) -> Command:
    if verb_of(command.stored_tag()) in ("attack", "hit", "aid"):
        refuse_the_away(at.state.characters.among(command.named(Kind.NAMES, Kind.NAME, Kind.SOURCE)))
    return command.spelled_out(at)


def refuse_the_away(named: Iterable[Character]) -> None:
    for who in named:
        if who.away:
            raise Refusal(f"{who.name} is away.", "If they are here, `$next`.", next=f"back {quoted(who.name)}")


def with_current_source(command: Command, state: State) -> Command:
    """A command with its `--from` character under their current name, which a correction may have changed."""
    for name in _sources_of(type(command)):
        source = getattr(command, name)
        if source and (who := state.characters.get(source.id)) and who.name != source.name:
            return command.but(**{name: Ref(who.id, who.name)})
    return command


@cache
def _sources_of(kind: type[Command]) -> list[str]:
    return [field.name for field in fields_of(kind) if field.spelling.kind is Kind.SOURCE]


def members(state: State, names: Sequence[str]) -> list[str]:
    """The ids of the named characters who are in play, in the order added. `PARTY` names the whole party."""
    roster = state.characters
    party = [who.id for who in roster.having(is_in_the_party)] if PARTY in names else []
    return [who.id for who in roster.among([*names, *party])]


def is_in_the_party(who: Character) -> bool:
    return not (who.npc or who.dead or who.away or who.is_bare)


def refuse_in_a_fight(at: TypedAt, what: str) -> None:
    """Refuse something that takes so long that it cannot fit in one turn."""
    if at.state.fight:
        hint = "End the fight first, with `$next`, or add --through to let that time pass in it."
        raise Refusal(f"A fight is on, and {what} would pass within one turn.", hint, next="fight end")


def alive(turn: Turn, id: str) -> Any:
    """A character's sheet. Refuses if they are dead."""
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
    """The fields of a `Harmed` event that say where the harm came from."""
    return {"source": source.name, "by": source.id} if source else {}


def hit_from(source: Ref | None) -> str:
    """The cause of death for a hit, such as `a hit from Wolf`."""
    return f"{A_HIT} from {source_in_words(*source)}" if source else A_HIT


def decide(
    command: Command, state: State, dice: Dice, place: int, at_table: bool = False, is_typed: bool = False
) -> Turn:
    """Return the finished turn, with the command's events and the state that they leave.

    This is pure: the same command, state and faces always give the same events, and `state` is not changed.
    """
    turn = Turn(state, dice, place, at_table, is_typed)
    turn.asked = Asked(command.stored_tag(), command.meaning or 1, command.plus)
    with_current_source(command, state).decide(turn)
    if turn.is_typed and command.answers and (idle := listed(sorted({*command.plus} - turn.answered))):
        raise Refusal(f"{idle} does not bear on this roll.", "Leave it out. `$next` says what it is for.", next="show")
    turn.settle()
    turn.finish()
    if command.secret and not conceals(turn.events):
        turn.events.insert(0, Concealed(secret=True))
    return turn
