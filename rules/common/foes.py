"""Summoned foes. Each `summon` stores its foe in full, so no correction needs to look it up."""

from typing import Annotated, Any, Self

from pydantic import Field

from wyrdlog.ledger.events.actions import Armed, Learned
from wyrdlog.ledger.events.core import Allowance, Foe, Joined, PoolSet
from wyrdlog.projections.character import Character, Item, sheet_type
from wyrdlog.projections.history import END, History
from wyrdlog.projections.names import called, namesakes, suggestion
from wyrdlog.projections.queries import foe_types
from wyrdlog.projections.queries.characters import place_of
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, TypedAt
from wyrdlog.rules.common.actions.steps import Step, play_on_themselves
from wyrdlog.rules.common.gear import gain_item, shield_kind
from wyrdlog.rules.common.record import Imported
from wyrdlog.rules.common.roster import refuse_a_taken_name
from wyrdlog.rules.fields import Option, Positive, Word
from wyrdlog.rules.game import mechanics_named, mechanics_of
from wyrdlog.rules.mechanics import Book
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import listed, quoted


class Summon(Command):
    """More like the latest NPC added under that name, whole and with its actions and gear, or else from an import,
    or else from the game's book. They are numbered on from the highest in play.

    wyrdlog summon wolf 3
    wyrdlog summon young green dragon
    """

    tag = "summon"
    kind: Annotated[str, Word("KIND")]
    count: Annotated[Positive, Field(le=100), Word("N")] = 1
    npc: Annotated[bool, Option("They fall as a character does, and are no minion.")] = False
    numbers: tuple[int, ...] = ()
    """The number in each one's name, or 0 for none."""
    foe: Foe | None = None
    gear: tuple[Item, ...] = ()
    standing: tuple[Step, ...] = ()
    """Those `always` lines of their actions that give an effect or a condition."""

    def spelled_out(self, at: TypedAt) -> Self:
        history, before = at.history, at.position
        if self.foe or not history:
            return self
        added = foe_types.latest_added(history, self.kind, before)
        foe = _unhurt_copy(history, before, *added) if added else _from_a_bestiary(history, at.state, self.kind)
        gear = _mended_items(added[2]) if added else ()
        first = foe_types.next_number(at.state, self.kind)
        if not added and namesakes(foe.name, at.state.characters):  # who counts as the first
            first = max(first, 2)
        is_alone = not added and first == self.count == 1
        if is_alone and (before == END or not foe_types.is_given_later(history, foe.name, before)):
            return self.but(foe=foe, numbers=(0,))
        numbers = tuple(range(first, first + self.count))
        if before != END:
            numbers = foe_types.free_numbers(history, foe.name, numbers, before)
        return self.but(foe=foe, gear=gear, numbers=numbers)

    def decide(self, turn: Turn) -> None:
        assert self.foe
        foe = self.foe
        for number in self.numbers:
            name = f"{foe.name}{number or ''}"
            if namesakes(name, turn.state.characters):  # a correction has given it to another
                name = f"{foe.name}{foe_types.next_number(turn.state, foe.name)}"
            refuse_a_taken_name(turn, name)
            blank = sheet_type(foe.game)(id=turn.new_id(), name=name, game=foe.game, npc=True)
            numbers = mechanics_of(blank).starting_numbers(turn, blank, dict(foe.numbers))
            if interpreter := mechanics_of(blank).interpreter:  # a correction may have brought lower limits
                numbers = interpreter.convert_numbers(blank, numbers, turn.state.rules, turn.state.rules)
            joined = Joined(who=blank.id, name=name, game=foe.game, numbers=numbers, npc=True, summoned=True)
            turn.emit(joined.but(minion=foe.minion and not self.npc))
            for attack in foe.attacks:
                turn.emit(Armed(who=blank.id, **attack._asdict()))
            for action in foe.actions:
                turn.emit(Learned(who=blank.id, action=action))
            for thing, most, refills in foe.allowances:
                turn.emit(PoolSet(who=blank.id, thing=thing, left=most, most=most, refills=refills))
            for item in self.gear:
                gain_item(turn, turn.sheet(blank.id), turn.new_id(blank.id), item)
            play_on_themselves(turn, self.standing, turn.sheet(blank.id))


def _unhurt_copy(history: History, before: Position, kind: str, joined: Joined, who: Character) -> Foe:
    """An unhurt copy of an NPC. Any number that has a maximum is left out, so that their game starts it afresh."""
    numbers = joined.numbers
    if interpreter := mechanics_of(who).interpreter:  # its rules file may have changed since it was added
        then = history.state_after(history.place(place_of(who.id)).position)
        numbers = interpreter.convert_numbers(who, numbers, then.rules, history.state_before(before).rules)
    numbers = {name: value for name, value in numbers.items() if f"max_{name}" not in numbers}
    counts = ((thing, count) for thing, count in who.counts.items() if count.most and thing not in who.numbers())
    has_a_use = any(action.costs or action.is_in_the_book for action in who.actions.values())
    allowances = tuple(Allowance(thing, count.most, count.refills) for thing, count in counts if has_a_use)
    return Foe(kind, who.game, who.unhurt_numbers(numbers), (), who.minion, tuple(who.actions.values()), allowances)


def _mended_items(who: Character) -> tuple[Item, ...]:
    """A character's items, with any shield undamaged."""
    return tuple(
        item._replace(durability=shield_kind(who, item.shield)[1].durability) if item.shield else item
        for item in who.items.values()
    )


def books_in(state: State) -> dict[str, Book[Any]]:
    """The book of each game at the table that has one, by the game's name."""
    games = dict.fromkeys([state.game, *state.characters.games()])
    return {game: book for game in games if (book := mechanics_named(game).book)}


def kinds_in_books(state: State) -> list[str]:
    return [name for book in books_in(state).values() for name in book.foes()]


def own_kinds(history: History) -> list[str]:
    """The kinds to summon that were added lately or imported."""
    return [*foe_types.added(history), *(foe.name for foe in foe_types.bestiary(history))]


def _from_a_bestiary(history: History, state: State, kind: str) -> Foe:
    foes = foe_types.bestiary(history)
    if found := called(kind, ((foe.name, foe) for foe in foes)):
        return found[0][1]
    for game, book in books_in(state).items():
        for name, _ in called(kind, ((name, name) for name in book.foes())):
            return book.foe(name, game)
    names = [*own_kinds(history), *kinds_in_books(state)]
    cause = f"No NPC has been added as '{kind}', and no bestiary here has one."
    count, _, rest = kind.partition(" ")
    if count.isdigit() and rest:
        raise Refusal(cause, "The number comes after the kind: `$next`.", next=f"summon {quoted(rest)} {count}")
    matches = listed(foe_types.matching(kind, names), "or")
    if hint := f"Did you mean {matches}?" if matches else suggestion(kind, names):
        raise Refusal(cause, hint)
    hint = "Add the first with `$next`, or `wyrdlog import` a bestiary."
    raise Refusal(cause, hint, next=f"add {quoted(kind)} --minion")


class ImportBestiary(Imported):
    tag = "import-bestiary"
