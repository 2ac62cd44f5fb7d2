"""What characters carry."""

from collections import ChainMap
from typing import Annotated, Self

from wyrdlog.ledger.events.core import FellShort, ItemDropped, ItemGained, ItemWorn
from wyrdlog.projections.character import Character, Item
from wyrdlog.projections.names import pick_text, plain
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable, TypedAt, members
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Id, Kind, Natural, Option, Positive, Ref, Word
from wyrdlog.rules.game import mechanics_of, working_games
from wyrdlog.rules.mechanics import ShieldKind
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import quoted

ItemName = Annotated[Ref, Word("ITEM", Kind.ITEM)]


def item_called(who: Character, name: str) -> str | None:
    """The id of the character's item of this name, if they have one."""
    return next((id for id, item in who.items.items() if plain(item.name) == plain(name)), None)


def find_item(who: Character, item: Ref) -> str | None:
    """The id of an item, if they have it. The name finds it where a correction or a group gave it another id."""
    return item.id if item.id in who.items else item_called(who, item.name)


def require_item(who: Character, item: Ref) -> str:
    """The id of an item, or a refusal if they do not have it."""
    id = find_item(who, item)
    if id is None:
        cause = f"{who.name} has no {item.name}."
        raise NotApplicable(cause, "See what they carry with `$next`.", next=f"show {quoted(who.name)}")
    return id


def gain_item(turn: Turn, who: Character, id: str, item: Item) -> None:
    """Give an item. Identical items stack, and different items cannot share a name."""
    if same := item_called(who, item.name):
        held = who.items[same]
        id, item = same, item._replace(name=held.name)
        if item.shield or item._replace(number=held.number) != held:
            cause = f"{who.name} already has {held.name}, and this one cannot stack with it."
            if item.shield and not held.shield:
                hint = "That one is plain gear. Take it away with `$next`, and then give this one."
                count = f" --count {held.number}" * (held.number > 1)
                raise Refusal(cause, hint, next=f"drop {quoted(who.name)} {quoted(held.name)}{count}")
            if held.shield:
                raise Refusal(cause, "Each shield wears out on its own, so give this one another name.")
            raise Refusal(cause, "Give this one another name, or the same --slots, --worn and --armour.")
    fields = item._asdict()
    turn.emit(ItemGained(who=who.id, item=id, count=fields.pop("number"), **fields))


def shield_kind(who: Character, typed: str) -> tuple[str, ShieldKind]:
    """A kind of shield, with its full name. A character whose game has no shields may carry another game's."""
    kinds = mechanics_of(who).shields or ChainMap(*(dict(game.shields) for game in working_games().values()))
    name = pick_text(typed, kinds, "kind called")
    return name, kinds[name]


class Give(Each):
    """Each takes one slot unless told, worn or not. More of the same thing stacks.

    wyrdlog give Mira torch --count 3
    wyrdlog give Mira hauberk --worn --armour 2 --slots 2
    """

    tag = "give"
    item: Annotated[str, Word("ITEM")]
    count: Annotated[Positive, Option("How many.", "N", is_usual=True)] = 1
    slots: Annotated[Natural | None, Option("Slots that each one takes.", "N")] = None
    worn: Annotated[bool, Option("It is worn, and not just carried.", is_usual=True)] = False
    armour: Annotated[Natural, Option("Armour that it gives while worn.", "N")] = 0
    shield: Annotated[
        str | None,
        Option(
            "It is a shield of this kind, such as buckler or tower.",
            "KIND",
            offers=lambda who: mechanics_of(who).shields,
            is_usual=True,
        ),
    ] = None

    def each(self, turn: Turn, who: Character) -> None:
        shield, kind = shield_kind(who, self.shield) if self.shield else (None, None)
        if kind and self.count > 1:
            raise Refusal("Each shield wears out on its own.", "Give them one at a time, by different names.")
        same = item_called(who, self.item)
        usual = kind.slots if kind else who.items[same].slots if same else 1
        slots = usual if self.slots is None else self.slots
        item = Item(self.item, self.count, slots, self.worn, self.armour, shield, kind.durability if kind else 0)
        gain_item(turn, who, turn.new_id(who.id), item)


class Drop(Each):
    """Dropped, spent, or handed over just as it is, by the living or the dead.

    wyrdlog drop Mira torch --count 2
    wyrdlog drop Mira sword --to Bo
    """

    tag = "drop"
    item: ItemName
    count: Annotated[Positive, Option("How many.", "N")] = 1
    to: Annotated[str, Option("Who takes it.", "NAME", Kind.NAME)] = ""
    payers: tuple[Id, ...] = ()
    """The members of a group who had the item when this was typed. The rest were skipped, and cannot fall short."""

    def acts_on_the_dead(self) -> bool:
        return bool(self.to)

    def trades_between(self, state: State) -> set[str]:
        return {*members(state, self.who), self.to} if self.to else set()

    def spelled_out(self, at: TypedAt) -> Self:
        group = members(at.state, self.who) if self.is_for_a_group else []
        return self.but(payers=tuple(id for id in group if find_item(at.state.characters[id], self.item)))

    def each(self, turn: Turn, who: Character) -> None:
        """After a correction, a payment takes what there is. If it lapsed instead, what it bought would be free."""
        taker = turn.sheet(self.to) if self.to else None
        must_pay = not turn.is_typed and (who.id in self.payers or not self.is_for_a_group)
        if must_pay and not find_item(who, self.item):
            turn.emit(FellShort(who=who.id, what=self.item.name, wanted=self.count, found=0))
            return
        id = require_item(who, self.item)
        item = who.items[id]
        if self.count > item.number and turn.is_typed:
            raise Refusal(f"{who.name} has only {item.number} of {item.name}.", f"Use --count {item.number}.")
        if self.to == who.id:
            raise NotApplicable(f"{who.name} has it already.", "Name someone else with --to.")
        found = min(self.count, item.number)
        turn.emit(ItemDropped(who=who.id, item=id, count=found, to=self.to))
        if taker:
            gain_item(turn, taker, turn.new_id(taker.id), item._replace(number=found, worn=False))
        if found < self.count:
            turn.emit(FellShort(who=who.id, what=item.name, wanted=self.count, found=found))


class Wear(Each):
    """Only what is worn gives armour.

    wyrdlog wear Mira hauberk --off
    """

    tag = "wear"
    item: ItemName
    off: Annotated[bool, Option("Take it off, and keep it.")] = False

    def each(self, turn: Turn, who: Character) -> None:
        id = require_item(who, self.item)
        if who.items[id].worn != self.off:
            state = "not wearing" if self.off else "already wearing"
            raise NotApplicable(f"{who.name} is {state} {who.items[id].name}.", "There is nothing to record.")
        turn.emit(ItemWorn(who=who.id, item=id, worn=not self.off))
