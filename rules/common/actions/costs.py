"""What an action costs: so much of a count, of one of the sheet's numbers, or of an item."""

from collections import Counter
from collections.abc import Iterable

from wyrdlog.ledger.events.actions import Cost
from wyrdlog.ledger.events.core import ItemDropped
from wyrdlog.projections.character import Character
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable
from wyrdlog.rules.common.counts import balance, change, thing_called
from wyrdlog.rules.common.gear import item_called
from wyrdlog.rules.turn import Turn


def _item_for(who: Character, cost: Cost) -> str | None:
    """The id of the item that a cost names, unless they have a count of that name."""
    return None if cost.thing in who.counts else item_called(who, cost.thing)


def _held(who: Character, cost: Cost) -> int:
    item = _item_for(who, cost)
    return who.items[item].number if item else balance(who, thing_called(who, cost.thing))


def _summed(costs: Iterable[Cost]) -> list[Cost]:
    totals = Counter[str]()
    for thing, amount in costs:
        totals[thing] += amount
    return [Cost(*pair) for pair in totals.items()]


def can_pay(who: Character, costs: Iterable[Cost]) -> bool:
    try:
        return all(_held(who, cost) >= cost.amount for cost in _summed(costs))
    except Refusal:  # an item that they no longer have, whose name no count could have
        return False


def pay(turn: Turn, who: Character, costs: Iterable[Cost], action: str) -> None:
    """Pay in full, or refuse. So after a correction, an action that can no longer be paid for lapses."""
    for cost in _summed(costs):
        if not can_pay(who, [cost]):
            raise _too_little(who, cost, action)
        if item := _item_for(who, cost):
            turn.emit(ItemDropped(who=who.id, item=item, count=cost.amount))
        else:
            change(turn, who, thing_called(who, cost.thing), -cost.amount)


def _too_little(who: Character, cost: Cost, action: str) -> NotApplicable:
    held = _held(who, cost) if can_pay(who, [cost._replace(amount=1)]) else 0
    has = f"only {held:,} of the {cost.amount:,}" if held else "no"
    kind = cost.thing.rstrip("0123456789")
    higher = [thing for thing, count in who.counts.items() if count.left and kind != cost.thing < thing < f"{kind}:"]
    instead = f"Cast it higher with --level {min(higher).removeprefix(kind)}, or add" if higher else "Add"
    cause = f"{who.name} has {has} {cost.thing.replace('_', ' ')} for {action}."
    return NotApplicable(cause, f"{instead} --free if it costs nothing this time.", about=who.id)
