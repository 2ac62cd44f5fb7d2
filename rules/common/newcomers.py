"""Adding a character, perhaps as the successor of one who is gone."""

from typing import Annotated, NamedTuple, Self

from pydantic import Field

from wyrdlog.games.registry import BARE
from wyrdlog.ledger.events.core import Joined, RuleChanged
from wyrdlog.projections.character import Character, sheet_type
from wyrdlog.projections.queries.foe_types import next_number
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, TypedAt
from wyrdlog.rules.common.bare import require_a_sheet
from wyrdlog.rules.common.numbers import keep_in_bounds, read_numbers
from wyrdlog.rules.common.roster import declare, numbers_in, refuse_a_taken_name
from wyrdlog.rules.dice import Face, FunctionDice
from wyrdlog.rules.fields import Id, Kind, Option, Positive, Setting, Word
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.mechanics import RulesFile
from wyrdlog.rules.turn import Turn


class Inheritance(NamedTuple):
    """What a successor takes from the character whom they replace."""

    forebear: Id
    game: str
    player: str
    numbers: dict[str, int]


class Add(Command):
    """Takes any number on the sheet, so a party can move in mid-campaign. 6/14 is a score and its maximum.

    wyrdlog add Mira corpus=14 anima=10 spiritus=12 armour=2
    wyrdlog add Wolf max_vitality=6 --minion --count 3
    wyrdlog add "The Gull" --bare
    """

    tag = "add"
    rolls = True
    name: Annotated[str, Word("NAME")]
    settings: Annotated[tuple[Setting, ...], Word("FIELD=VALUE", Kind.SETTING)] = ()
    game: Annotated[str, Option("Their game, if not the campaign's.", "GAME")] = ""
    file: RulesFile | None = None
    """The rules file of their game, in case no earlier entry has brought it."""
    npc: Annotated[bool, Option("One of the GM's. Players never see the sheet.")] = False
    bare: Annotated[bool, Option("Only notes, gear, counts and effects. Never in `party` or a fight.")] = False
    minion: Annotated[bool, Option("An NPC who simply dies when brought down.")] = False
    count: Annotated[Positive, Field(le=100), Option("Add this many, numbered on from any in play.", "N")] = 1
    first: Positive | None = None
    """The number in the first newcomer's name, if not 1."""
    player: Annotated[str, Option("Who plays them.", "WHO")] = ""
    succeeds: Annotated[str, Option("Whose place they take: someone gone for good.", "NAME", Kind.NAME)] = ""
    inherited: Inheritance | None = None
    """The inheritance as it was when typed. It stands if a correction spares the predecessor, or removes them."""

    @classmethod
    def offers(cls, field: str) -> bool:
        """`add` has no --secret, since a newcomer's rolls are their sheet."""
        return field != "secret"

    @property
    def own_game(self) -> str:
        return BARE if self.bare else self.file.game if self.file else self.game

    def spelled_out(self, at: TypedAt) -> Self:
        add, predecessor = self, at.state.characters.get(self.succeeds)
        if at.history and self.count > 1 and (first := next_number(at.state, self.name)) > 1:
            add = add.but(first=first)  # after Wolf2 comes Wolf3
        if predecessor and predecessor.is_gone_for_good:
            add = add.but(inherited=self.left_by(predecessor, at.state))
        return add

    def names(self) -> list[str]:
        first = self.first or 1
        numbered = [f"{self.name}{number}" for number in range(first, first + self.count)]
        return numbered if self.count > 1 else [self.name]

    def left_by(self, predecessor: Character, state: State) -> Inheritance:
        """What a character leaves to a successor: the numbers in which an heir's sheet differs from anyone's."""
        game = self.own_game or predecessor.game
        ones = FunctionDice(lambda call: Face(1))
        blanks = (sheet_type(game)(id="", name=self.name, game=game, succeeds=id) for id in (predecessor.id, ""))
        heir, stranger = (self.starting_numbers(Turn(state, ones, 0), blank, {}) for blank in blanks)
        return Inheritance(predecessor.id, game, predecessor.player, dict(sorted(heir.items() - stranger.items())))

    def inheritance(self, turn: Turn) -> Inheritance:
        if predecessor := turn.state.characters.get(self.succeeds):
            require_a_sheet(predecessor, "--succeeds")
        if predecessor and predecessor.is_gone_for_good:
            return self.left_by(predecessor, turn.state)
        if self.inherited and self.inherited.forebear == self.succeeds:
            return self.inherited
        if self.succeeds and turn.is_typed:
            predecessor = turn.sheet(self.succeeds)
            cause = f"{predecessor.name} is {predecessor.status}, and only one who is gone for good has a successor."
            raise Refusal(cause, "Leave out --succeeds.")
        return self.left_by(predecessor, turn.state) if predecessor else Inheritance("", turn.state.game, "", {})

    def decide(self, turn: Turn) -> None:
        if self.bare and (self.settings or self.game or self.minion or self.player or self.succeeds):
            cause = "--bare gives no sheet, so it takes no numbers, --game, --minion, --player or --succeeds."
            raise Refusal(cause, "Add them without, and count anything with `$next`.", next="gain NAME THING N")
        inheritance = self.inheritance(turn)
        if any(setting.operator != "=" for setting in self.settings):
            raise Refusal("A new sheet has nothing to add to or take from.", "Write FIELD=VALUE.")
        if any(setting.field == "name" for setting in self.settings):
            raise Refusal("The name is given twice.", "Leave out name=.")
        for name in self.names():
            self.add(turn, name, inheritance)

    def starting_numbers(self, turn: Turn, blank: Character, inherited: dict[str, int]) -> dict[str, int]:
        if self.file and self.file.game not in turn.state.rules:
            turn.emit(RuleChanged(key=self.file.game, value=self.file.rules))
        if interpreter := mechanics_of(blank).interpreter:
            for name, value in interpreter.default_numbers(blank, turn.state.rules).items():
                blank.write(name, value)
        given = inherited | read_numbers(blank, numbers_in(self.settings))
        return mechanics_of(blank).starting_numbers(turn, blank, given)

    def add(self, turn: Turn, name: str, inheritance: Inheritance) -> None:
        refuse_a_taken_name(turn, name)
        game = self.own_game or inheritance.game
        blank = sheet_type(game)(id=turn.new_id(), name=name, game=game, npc=self.npc or self.minion)
        numbers = self.starting_numbers(turn, blank, inheritance.numbers)
        turn.emit(
            Joined(
                who=blank.id,
                name=name,
                game=game,
                numbers=numbers,
                npc=blank.npc,
                minion=self.minion,
                player=self.player or inheritance.player,
                succeeds=self.succeeds,
            )
        )
        keep_in_bounds(turn, turn.sheet(blank.id), numbers)
        declare(turn, turn.sheet(blank.id), self.settings)
