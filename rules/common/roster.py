"""Who is in play, and the GM's direct changes to their sheets."""

from collections.abc import Iterable
from typing import Annotated, Self

from wyrdlog.ledger.events.core import Died, PlayerChanged, PresenceChanged, Renamed, Retired, StatusDeclared
from wyrdlog.projections.character import Character
from wyrdlog.projections.names import namesakes, pick_text, plain
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable, TypedAt, members
from wyrdlog.rules.common.bare import require_a_sheet
from wyrdlog.rules.common.effects import shifts
from wyrdlog.rules.common.numbers import number_called, read_numbers
from wyrdlog.rules.common.periods import catch_up
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import PARTY, Id, Kind, Option, Setting, Word
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import quoted

LONGEST_NAME = 100
WORDS = ("name", "player", "status")


def refuse_a_taken_name(turn: Turn, name: str, own_id: str = "") -> None:
    wanted = plain(name)
    if not wanted or wanted == PARTY or len(name) > LONGEST_NAME:
        cause = f"'{name[:LONGEST_NAME]}' cannot be a character's name."
        raise Refusal(cause, f"A name has 1 to {LONGEST_NAME} letters, and `party` already means everyone.")
    for taken, id in namesakes(name, turn.state.characters):
        if id != own_id:
            cause = f"{taken} is already in play."
            raise Refusal(cause, "Choose another name, or free this one with `$next`.", next=f"retire {quoted(taken)}")


def numbers_in(settings: Iterable[Setting]) -> list[Setting]:
    return [setting for setting in settings if setting.field not in WORDS]


def declare(turn: Turn, who: Character, settings: Iterable[Setting]) -> None:
    """Apply the settings that are words and not numbers: name, player and status."""
    for field, operator, text in settings:
        if field in WORDS and operator != "=":
            raise Refusal(f"A {field} is not a number.", f"Write {field}=...")
        if field == "name":
            refuse_a_taken_name(turn, text, who.id)
            turn.emit(Renamed(who=who.id, name=text))
        elif field == "player":
            require_a_sheet(who, "a player")
            turn.emit(PlayerChanged(who=who.id, player=text))
        elif field == "status":
            own = who.declarable_statuses(turn.state.rules)
            status = pick_text(text, ("alive", *own, "dead", "lost"), "declarable status")
            if dies := status in ("dead", "lost") and not who.dead:
                turn.emit(Died(who=who.id, cause="the GM's word"))
            if not (dies and status == "dead"):
                turn.emit(StatusDeclared(who=who.id, status=status))


class Adjust(Each):
    """Sets any number on the sheet with =, += or -=, or name=, player= or status=. It triggers no rule.

    wyrdlog adjust Mira doom+=1 corpus=9/15
    """

    tag = "adjust"
    takes_the_dead = True
    settings: Annotated[tuple[Setting, ...], Word("FIELD=VALUE", Kind.SETTING)]

    def each(self, turn: Turn, who: Character) -> None:
        settings = numbers_in(self.settings)
        moved = {number_called(who, setting.field) for setting in settings if setting.operator != "="}
        named = read_numbers(who, settings)

        def is_their_own(name: str) -> bool:
            """Whether a number is written beneath any effect on it. `hp=5` is not, though `hp=5/9` and `ac=5` are."""
            if name in moved:
                return shifts.adds_to_their_own(turn, who, name)
            return f"max_{name}" in named or f"max_{name}" not in who.numbers()

        own = list(filter(is_their_own, named))
        shifts.adjust(turn, who, own, lambda: read_numbers(who, settings))
        declare(turn, who, self.settings)


class Retire(Each):
    """Their history stays, and their name is free again.

    wyrdlog retire "Wolf*"
    """

    tag = "retire"
    takes_the_dead = True

    def each(self, turn: Turn, who: Character) -> None:
        turn.emit(Retired(who=who.id))


class Kill(Each):
    """For a death that no other rule covers.

    wyrdlog kill Mira --cause "fell from the bridge"
    """

    tag = "kill"
    cause: Annotated[str, Option("What killed them.", "TEXT")]
    fallen: tuple[Id, ...] = ()
    """The victims who were down when this was typed. If a correction leaves one standing, their death lapses."""

    def spelled_out(self, at: TypedAt) -> Self:
        named = [at.state.characters[id] for id in members(at.state, self.who)]
        fallen = tuple(who.id for who in named if not who.dead and who.status != "alive")
        return self.but(fallen=fallen)

    def each(self, turn: Turn, who: Character) -> None:
        if who.id in self.fallen and who.status == "alive":
            cause = f"{who.name} is no longer down, and this death rested on that."
            raise NotApplicable(cause, "If they die all the same, amend the entry with the whole `kill` command.")
        turn.emit(Died(who=who.id, cause=self.cause))


class Away(Each):
    """For an absent player, or a villain offstage. Their sheet is kept just as it is, timers and all.

    wyrdlog away Bo
    """

    tag = "away"

    def each(self, turn: Turn, who: Character) -> None:
        if who.away:
            cause = f"{who.name} is already away."
            raise NotApplicable(cause, "`$next` brings them back.", next=f"back {quoted(who.name)}")
        turn.emit(PresenceChanged(who=who.id, away=True))


class Back(Each):
    """Time runs for them again, from where it stopped. They get what a new scene or session would have brought.

    wyrdlog back Bo
    """

    tag = "back"
    latest_meaning = 2
    takes_the_dead = True

    def each(self, turn: Turn, who: Character) -> None:
        if not who.away:
            raise NotApplicable(f"{who.name} is not away.", "`$next` marks those who are.", next="show")
        missed = who.missed
        turn.emit(PresenceChanged(who=who.id, away=False))
        if self.meaning:
            catch_up(turn, who, missed)
