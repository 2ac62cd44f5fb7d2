"""Characters who come in from another tool's file, for the first time or again."""

from typing import Annotated, NamedTuple, Self

from wyrdlog.ledger.events.builds import Build, CharacterImported
from wyrdlog.ledger.events.core import Joined, PlayerChanged
from wyrdlog.projections.character import Character, sheet_type
from wyrdlog.projections.names import namesakes
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command
from wyrdlog.rules.common import rebuilding
from wyrdlog.rules.common.bare import require_a_sheet
from wyrdlog.rules.common.numbers import keep_in_bounds
from wyrdlog.rules.common.roster import refuse_a_taken_name
from wyrdlog.rules.fields import Id, Option, Word
from wyrdlog.rules.game import game_of, mechanics_of
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import quoted


class Arrival(NamedTuple):
    name: str
    who: Id
    """Their id, if they were in play already."""
    game: str
    build: Build
    standing: tuple[rebuilding.Standing, ...] = ()

    def __str__(self) -> str:
        return self.name


class ImportCharacter(Command):
    """What `import` stores for a file of characters."""

    tag = "import-character"
    arrivals: Annotated[tuple[Arrival, ...], Word("NAME")]
    npc: Annotated[bool, Option("One of the GM's. Players never see the sheet.")] = False
    player: Annotated[str, Option("Who plays them.", "WHO")] = ""

    def subjects(self) -> set[str]:
        return {arrival.who for arrival in self.arrivals} - {""}

    def under_free_names(self, state: State) -> Self:
        """This command, with a number after the name of any newcomer whose name is taken."""
        arrivals = []
        for arrival in self.arrivals:
            name, number = arrival.name, 1
            while not arrival.who and namesakes(name, state.characters):
                number += 1
                name = f"{arrival.name} {number}"
            arrivals.append(arrival._replace(name=name))
        return self.but(arrivals=tuple(arrivals))

    def decide(self, turn: Turn) -> None:
        for arrival in self.arrivals:
            first_event, build = len(turn.events), arrival.build
            who = self.update(turn, arrival) if arrival.who else self.add(turn, arrival)
            rebuilding.rebuild(turn, who.id, build, arrival.standing)
            given = rebuilding.given_by(who, build, arrival.standing)
            if len(turn.events) > first_event or given != who.imported:
                is_new = not arrival.who
                turn.emit(
                    CharacterImported(who=who.id, tool=build.tool, calling=build.calling, given=given, is_new=is_new)
                )

    def add(self, turn: Turn, arrival: Arrival) -> Character:
        name, _, game, build, _ = arrival
        refuse_a_taken_name(turn, name)
        blank = sheet_type(game)(id=turn.new_id(), name=name, game=game, npc=self.npc)
        numbers = mechanics_of(blank).starting_numbers(turn, blank, build.numbers | build.at_first)
        turn.emit(Joined(who=blank.id, name=name, game=game, numbers=numbers, npc=self.npc, player=self.player))
        keep_in_bounds(turn, turn.sheet(blank.id), numbers)
        return turn.sheet(blank.id)

    def update(self, turn: Turn, arrival: Arrival) -> Character:
        who = turn.sheet(arrival.who)
        require_a_sheet(who, "an import")
        hint, next = "Free the name with `$next`, and import again.", f"adjust {quoted(who.name)} name=OTHER"
        if who.game != arrival.game:
            raise Refusal(f"{who.name} is already in play, and plays {game_of(who).title}.", hint, next=next)
        if turn.is_typed and who.npc and not self.npc:
            hint = f"If this is their file, add --npc. Otherwise {hint[0].lower()}{hint[1:]}"
            raise Refusal(f"{who.name} is already in play, as an NPC.", hint, next=next)
        if turn.is_typed and self.npc and not who.npc:
            raise Refusal(f"{who.name} is already in play, and is no NPC.", "Leave out --npc.")
        if self.player and self.player != who.player:
            turn.emit(PlayerChanged(who=who.id, player=self.player))
        return who
