"""Saved attacks and summoned foes. Each use stores them in full, so no correction needs to look them up."""

from typing import Annotated, Self

from pydantic import Field

from wyrdlog.ledger.events.core import Armed, Foe, Joined
from wyrdlog.projections.character import Character, Item, sheet_type
from wyrdlog.projections.history import END, History
from wyrdlog.projections.names import called, namesakes, suggestion
from wyrdlog.projections.queries import foe_types
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, TypedAt
from wyrdlog.rules.common.gear import gain_item, shield_kind
from wyrdlog.rules.common.record import Imported
from wyrdlog.rules.common.roster import LONGEST_NAME, refuse_a_taken_name
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Kind, Positive, Word
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import listed, quoted

MOST_ATTACKS = 30


class Arm(Each):
    """Takes any of `attack`'s options. Their first attack is their default, and one of the same name is replaced.

    wyrdlog arm Mira sword 1d8
    wyrdlog arm Mira bow 1d6 --ranged
    """

    tag = "arm"
    attack: Annotated[str, Field(max_length=LONGEST_NAME), Word("ATTACK")]
    damage: Annotated[str, Word("DAMAGE", Kind.AMOUNT)]
    options: Annotated[tuple[str, ...], Word("OPTION", Kind.COMMAND)] = ()

    def each(self, turn: Turn, who: Character) -> None:
        same = called(self.attack, ((name, name) for name in who.attacks))
        if not same and len(who.attacks) >= MOST_ATTACKS:
            raise Refusal(f"{who.name} has {MOST_ATTACKS} attacks, which is the most.", "Replace one, by its name.")
        turn.emit(Armed(who=who.id, name=same[0][0] if same else self.attack, damage=self.damage, options=self.options))


class Summon(Command):
    """More like the latest NPC added under that name, whole and with its attacks and gear, or else from a bestiary.
    They are numbered on from the highest in play.

    wyrdlog summon wolf 3
    """

    tag = "summon"
    kind: Annotated[str, Word("KIND")]
    count: Annotated[Positive, Field(le=100), Word("N")] = 1
    numbers: tuple[int, ...] = ()
    foe: Foe | None = None
    gear: tuple[Item, ...] = ()

    def spelled_out(self, at: TypedAt) -> Self:
        history, before = at.history, at.position
        if self.foe or not history:
            return self
        added = foe_types.latest_added(history, self.kind, before)
        foe = _unhurt_copy(history, before, *added) if added else _from_a_bestiary(history, self.kind)
        gear = _mended_items(added[2]) if added else ()
        first = foe_types.next_number(at.state, self.kind)
        numbers = tuple(range(first, first + self.count))
        if before != END:
            numbers = foe_types.free_numbers(history, foe.name, numbers, before)
        return self.but(foe=foe, gear=gear, numbers=numbers)

    def decide(self, turn: Turn) -> None:
        assert self.foe
        foe = self.foe
        for number in self.numbers:
            name = f"{foe.name}{number}"
            if namesakes(name, turn.state.characters):  # a correction has given it to another
                name = f"{foe.name}{foe_types.next_number(turn.state, foe.name)}"
            refuse_a_taken_name(turn, name)
            blank = sheet_type(foe.game)(id=turn.new_id(), name=name, game=foe.game, npc=True)
            numbers = mechanics_of(blank).starting_numbers(turn, blank, dict(foe.numbers))
            if interpreter := mechanics_of(blank).interpreter:  # a correction may have brought lower limits
                numbers = interpreter.convert_numbers(blank, numbers, turn.state.rules, turn.state.rules)
            turn.emit(
                Joined(
                    who=blank.id, name=name, game=foe.game, numbers=numbers, npc=True, minion=foe.minion, summoned=True
                )
            )
            for attack in foe.attacks:
                turn.emit(Armed(who=blank.id, **attack._asdict()))
            for item in self.gear:
                gain_item(turn, turn.sheet(blank.id), turn.new_id(blank.id), item)


def _unhurt_copy(history: History, before: Position, kind: str, joined: Joined, who: Character) -> Foe:
    """An unhurt copy of an NPC. Any number that has a maximum is left out, so that their game starts it afresh."""
    numbers = joined.numbers
    if interpreter := mechanics_of(who).interpreter:  # its rules file may have changed since it was added
        then = history.state_after(history.place(int(who.id.partition(".")[0])).position)
        numbers = interpreter.convert_numbers(who, numbers, then.rules, history.state_before(before).rules)
    numbers = {name: value for name, value in numbers.items() if f"max_{name}" not in numbers}
    return Foe(kind, who.game, who.unhurt_numbers(numbers), tuple(who.attacks.values()), who.minion)


def _mended_items(who: Character) -> tuple[Item, ...]:
    """A character's items, with any shield undamaged."""
    return tuple(
        item._replace(durability=shield_kind(who, item.shield)[1].durability) if item.shield else item
        for item in who.items.values()
    )


def _from_a_bestiary(history: History, kind: str) -> Foe:
    foes = foe_types.bestiary(history)
    if found := called(kind, ((foe.name, foe) for foe in foes)):
        return found[0][1]
    names = [*foe_types.added(history), *(foe.name for foe in foes)]
    cause = f"No NPC has been added as '{kind}', and no bestiary here has one."
    matches = listed(foe_types.matching(kind, names), "or")
    if hint := f"Did you mean {matches}?" if matches else suggestion(kind, names):
        raise Refusal(cause, hint)
    hint = "Add the first with `$next`, or `wyrdlog import` a bestiary."
    raise Refusal(cause, hint, next=f"add {quoted(kind)} --minion")


class ImportBestiary(Imported):
    tag = "import-bestiary"
