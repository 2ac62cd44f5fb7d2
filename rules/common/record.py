"""Commands that only put something on the record."""

from typing import Annotated, Self

from wyrdlog.ledger.events.core import Disputed, Noted, Revealed, Totalled, Upheld
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.disputes import disputes_in
from wyrdlog.projections.queries.moments import version_at
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.command import Command, TypedAt, alive, members
from wyrdlog.rules.dice import AMOUNT
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import EntryNumber, Kind, Option, Prose, Word
from wyrdlog.rules.turn import Turn

FOR = Option("The character whom it belongs to.", "NAME", Kind.NAME, "--for")
Secret = Annotated[bool, Option("Keep it out of everything that players see.")]


class OnTheRecord(Command):
    """A command that changes no sheet. The odds skip it, and so need not list every outcome of a `roll`."""


class Roll(OnTheRecord):
    """Notation: 3d6, d%, 4dF, + - * ( ), kh kl dh dl, ! to explode, ro N and rr N to reroll, [labels].

    wyrdlog roll 2d20kh1+3 --for Mira
    wyrdlog roll 4d6dl1 --dice 3,1,6,4
    """

    tag = "roll"
    rolls = True
    answers = True
    notation: Annotated[str, Word("NOTATION", Kind.NOTATION)]
    owner: Annotated[str, FOR._replace(for_seats=True)] = ""
    secret: Secret = False

    def decide(self, turn: Turn) -> None:
        total = turn.total(alive(turn, self.owner) if self.owner else None, AMOUNT, self.notation)
        turn.emit(Totalled(who=self.owner, notation=self.notation, total=total, secret=self.secret))


class Note(OnTheRecord):
    """Anything worth remembering.

    wyrdlog note "The ferryman knew her name" --for Mira --secret
    """

    tag = "note"
    text: Prose
    owner: Annotated[str, FOR] = ""
    secret: Secret = False

    def decide(self, turn: Turn) -> None:
        who = turn.sheet(self.owner).id if self.owner else ""
        turn.emit(Noted(who=who, text=self.text, secret=self.secret))


class Reveal(OnTheRecord, Each):
    """A seat shows a foe, and can attack them, only once this or some open entry of the fight has shown them.

    wyrdlog reveal Wolf1,Wolf2
    """

    tag = "reveal"

    def spelled_out(self, at: TypedAt) -> Self:
        state = at.state
        if not state.fight:
            raise Refusal("No fight is on, and foes are revealed within one.", "Use `$next` first.", next="fight start")
        for who in state.characters.among(members(state, self.who)):
            if not who.npc:
                raise Refusal(f"{who.name} is a player character, and always in sight.", "Name only NPCs.")
            if who.away or who.id not in state.fight.order:
                raise Refusal(
                    f"{who.name} is not in this fight.", "Name a foe who has a turn, as `$next` lists.", next="show"
                )
        return self

    def each(self, turn: Turn, who: Character) -> None:
        turn.emit(Revealed(who=who.id, secret=self.secret))


class Dispute(OnTheRecord):
    """Play goes on. Upholding, striking or amending the entry settles it.

    wyrdlog dispute 14 --why "she had cover"
    """

    tag = "dispute"
    place: EntryNumber

    def check_reason(self, why: str) -> None:
        if not why:
            raise BadUsage("A dispute needs its grounds.", "Write: $next", next='dispute N --why "..."')

    def check_history(self, history: History, position: Position) -> None:
        if version_at(history, self.place).is_out:
            raise Refusal(f"Entry {self.place} has been taken back already.", "There is nothing to dispute.")
        if self.place in disputes_in(history).open:
            raise Refusal(f"Entry {self.place} is already in dispute.", "`$next` lists those open.", next="disputes")

    def decide(self, turn: Turn) -> None:
        turn.emit(Disputed(place=self.place))


class Uphold(OnTheRecord):
    """The ruling stands as it is.

    wyrdlog uphold 14 --why "the wall was behind her"
    """

    tag = "uphold"
    place: EntryNumber

    def check_history(self, history: History, position: Position) -> None:
        if self.place not in disputes_in(history).open:
            raise Refusal(f"Entry {self.place} is not in dispute.", "`$next` lists those open.", next="disputes")

    def decide(self, turn: Turn) -> None:
        turn.emit(Upheld(place=self.place))


class Imported(OnTheRecord):
    """A command that an import wrote. It changes no sheet, so it is never decided again."""

    def decide(self, turn: Turn) -> None:
        raise Refusal("What was imported cannot be changed.", "Strike it with `$next`.", next="undo N")


class ImportRoll(Imported):
    tag = "import-roll"


class FinishImport(Imported):
    tag = "import"
