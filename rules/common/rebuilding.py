"""Brings a sheet into line with a build, and leaves what play has done to it.

Three things are compared: the build, the sheet, and `Character.imported`, which is what the last build gave.
The build decides numbers, maximums and actions. It decides money and gear only where play has left them as they came.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wyrdlog.ledger.events.actions import Action, Forgot
from wyrdlog.ledger.events.builds import Build, CountRemoved
from wyrdlog.ledger.events.core import Counted, ItemDropped, ItemWorn, PoolSet
from wyrdlog.projections.character import Character, Count, Item
from wyrdlog.projections.names import plain
from wyrdlog.rules.common.actions.learning import learn
from wyrdlog.rules.common.actions.steps import Step, play_on_themselves
from wyrdlog.rules.common.effects import shifts
from wyrdlog.rules.common.effects.endings import end_effect
from wyrdlog.rules.common.gear import gain_item, item_called
from wyrdlog.rules.common.numbers import bounds_of
from wyrdlog.rules.turn import Turn


class Standing(NamedTuple):
    """The `always` lines of an action, as they are at one level."""

    action: str
    level: int
    steps: tuple[Step, ...]


class Amount(NamedTuple):
    """How much there is of some money or an item: in the build, on the sheet, and in the last build."""

    name: str
    is_money: bool
    wanted: int
    held: int
    was: int

    @property
    def is_left_to_play(self) -> bool:
        return self.held != self.was


def given_by(who: Character, build: Build, standing: Sequence[Standing]) -> dict[str, int]:
    """A build, as `Character.imported` keeps it. The dead keep their actions' levels, since no line is played."""
    levels = _last(who, "action") if who.dead else {plain(one.action): one.level for one in standing}
    return {
        **{f"number {name}": 1 for name in build.numbers},
        **{f"pool {pool.thing}": 1 for pool in build.pools},
        **{f"money {coin}": amount for coin, amount in build.money.items()},
        **{f"item {plain(item.name)}": item.number for item in build.gear},
        **{f"worn {plain(item.name)}": 1 for item in build.gear if item.worn},
        **{f"action {plain(action.name)}": levels.get(plain(action.name), 0) for action in build.actions},
    }


def _last(who: Character, kind: str) -> dict[str, int]:
    """All that the last import gave of one kind, such as `money`, by name."""
    return {key.partition(" ")[2]: value for key, value in who.imported.items() if key.startswith(f"{kind} ")}


def rebuild(turn: Turn, id: str, build: Build, standing: Sequence[Standing]) -> None:
    who = turn.sheet(id)
    _numbers(turn, who, build)
    _pools(turn, who, build)
    _money_and_gear(turn, who, build)
    due = [one for one in standing if _last(who, "action").get(plain(one.action)) != one.level]
    _actions(turn, who, build)
    for one in due:
        if one.action in turn.sheet(id).actions and not who.dead:
            play_on_themselves(turn, one.steps, turn.sheet(id))


def _numbers(turn: Turn, who: Character, build: Build) -> None:
    """Write a build's numbers. Hit points and the like move with their maximum, but never to or from 0."""
    before = who.numbers()
    no_longer = dict.fromkeys(_last(who, "number"), 0) | build.implied
    wanted = build.numbers | {name: no_longer[name] for name in before if name in no_longer.keys() - build.numbers}
    changed = {name: value for name, value in wanted.items() if name not in before or who.own_number(name) != value}
    if not changed:
        return
    shifts.adjust(turn, who, list(changed), lambda: changed)
    after, bounds, moved = who.numbers(), bounds_of(who, turn.state), {}
    for name in build.at_first:
        if f"max_{name}" in changed and before[name] and not who.dead:
            value = before[name] + after[f"max_{name}"] - before[f"max_{name}"]
            if (value := max(1, min(value, bounds.get(name, (0, value))[1]))) != after[name]:
                moved[name] = value
    if moved:
        shifts.adjust(turn, who, [], lambda: moved)


def _pools(turn: Turn, who: Character, build: Build) -> None:
    things = {pool.thing for pool in build.pools}
    for thing in _last(who, "pool"):
        if thing in who.counts and thing not in things:
            turn.emit(CountRemoved(who=who.id, thing=thing))
    for thing, left, most, refills in build.pools:
        if held := who.counts.get(thing):
            left = max(0, min(most, held.left + (most - held.most if held.most else 0)))
        if Count(left, most, refills) != held:
            turn.emit(PoolSet(who=who.id, thing=thing, left=left, most=most, refills=refills))


def amounts(who: Character, build: Build) -> Iterator[Amount]:
    """Each kind of money and each item of which the build has more or less than the last one had."""
    carried = {plain(item.name): item for item in who.items.values()}
    gear = {plain(item.name): item for item in build.gear}
    money, items = _last(who, "money"), _last(who, "item")
    for coin in build.money | money:
        if (wanted := build.money.get(coin, 0)) != money.get(coin, 0):
            yield Amount(coin, True, wanted, who.counts.get(coin, Count()).left, money.get(coin, 0))
    for key in (*gear, *(key for key in items if key not in gear)):
        new, own = gear.get(key), carried.get(key)
        if (wanted := new.number if new else 0) != items.get(key, 0):
            name = own.name if own else new.name if new else key
            yield Amount(name, False, wanted, own.number if own else 0, items.get(key, 0))


def _money_and_gear(turn: Turn, who: Character, build: Build) -> None:
    worn = {plain(item.name) for item in build.gear if item.worn}
    for name, is_money, wanted, held, _ in [one for one in amounts(who, build) if not one.is_left_to_play]:
        id = item_called(who, name)
        if is_money:
            turn.emit(Counted(who=who.id, thing=name, amount=wanted - held))
        elif id and wanted < held:
            turn.emit(ItemDropped(who=who.id, item=id, count=held - wanted))
        else:
            item = who.items[id] if id else Item(name, 0, 1, plain(name) in worn, 0, None, 0)
            gain_item(turn, who, turn.new_id(who.id), item._replace(number=wanted - held))
    changed = worn ^ _last(who, "worn").keys()
    for id, item in list(who.items.items()):
        if plain(item.name) in changed and item.worn != (plain(item.name) in worn):
            turn.emit(ItemWorn(who=who.id, item=id, worn=not item.worn))


def _actions(turn: Turn, who: Character, build: Build) -> None:
    """Learn and forget actions to match a build. One that the GM took off since the last import stays off."""
    had, wanted = _last(who, "action"), {plain(action.name): action for action in build.actions}
    own = {plain(name): action for name, action in who.actions.items()}
    for key in (key for key in had if key in own and key not in wanted):
        _forget(turn, who, own[key].name)
    wanted = {key: action for key, action in wanted.items() if key in own or key not in had}
    for key, action in wanted.items():
        if own.get(key) != action:
            learn(turn, who, action)
    _put_the_best_attack_first(turn, who, wanted, had)


def _forget(turn: Turn, who: Character, name: str) -> None:
    """Forget an action, and end any effect that its `always` lines gave."""
    is_standing = _last(who, "action")[plain(name)]
    turn.emit(Forgot(who=who.id, name=name))
    for effect in [one for one in who.effects.values() if is_standing and one.title == name]:
        end_effect(turn, who, effect, "cured")


def _put_the_best_attack_first(
    turn: Turn, who: Character, wanted: Mapping[str, Action], had: Mapping[str, int]
) -> None:
    """Make a build's best attack the default, unless the GM has put one of their own first since the last import."""
    best, names = next((action.name for action in wanted.values() if action.attack), None), list(who.attacks)
    if best and (not had or plain(names[0]) in wanted):
        for action in [who.actions[name] for name in names[: names.index(best)]]:
            turn.emit(Forgot(who=who.id, name=action.name))
            learn(turn, who, action)
