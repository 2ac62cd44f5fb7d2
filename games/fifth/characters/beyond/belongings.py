"""Coins and gear."""

from wyrdlog.games.fifth.characters.beyond.armour import kind_of
from wyrdlog.games.fifth.characters.beyond.record import Record
from wyrdlog.games.fifth.characters.hero import COINS, Gear
from wyrdlog.games.fifth.characters.loose import Loose


def read(record: Record) -> None:
    hero, top = record.hero, record.top
    purses = [top["currencies"], *(item["currency"] for item in top["inventory"])]
    hero.coins = {coin: sum(purse[coin].number for purse in purses) for coin in COINS}
    for item in top["inventory"]:
        hero.gear.append(Gear(record.name_of(item), _quantity(item), bool(item["equipped"] and kind_of(item))))
    listed = {item.name for item in hero.gear}  # newer files have custom items in the inventory too
    hero.gear += [
        Gear(one["name"].text, _quantity(one)) for one in top["customItems"] if one["name"].text not in listed
    ]


def _quantity(item: Loose) -> int:
    return 1 if (quantity := item["quantity"].maybe_number) is None else quantity
