"""What the party won, spent and gave each other, for a recap."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from wyrdlog.app.text.differences import carried
from wyrdlog.app.text.shared_events import stack
from wyrdlog.ledger.events.core import Counted, ItemDropped
from wyrdlog.projections.character import Character, Count
from wyrdlog.projections.queries.characters import place_of
from wyrdlog.projections.queries.replayed_entries import FoldStep
from wyrdlog.wording import agreeing, capitalised, listed, with_the


class Thing(NamedTuple):
    name: str
    is_an_item: bool

    def counted(self, count: int) -> str:
        if not self.is_an_item:
            return f"{count:,} {self.name}"
        return stack(self.name, count) if count > 1 else with_the(self.name)


class LootNews:
    """A session's gains and losses, built up event by event. It goes by ids, so that a new name splits no share."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.won: Counter[tuple[str, Thing]] = Counter()
        self.spent: Counter[tuple[str, Thing]] = Counter()
        self.paid: Counter[tuple[str, str, Thing]] = Counter()
        """Each sum by who paid it, and to whom in the party."""
        self.gear: Counter[tuple[str, Thing]] = Counter()
        """How many more of each item someone has than at first."""
        self.handed: Counter[tuple[str, str, Thing]] = Counter()
        """Each item by who gave it, and to whom. It is a gift only if it is still in its new hands."""
        self.dropped: set[tuple[str, Thing]] = set()
        """The items that were given up by choice. Any other that is gone was lost."""

    def add(self, step: FoldStep) -> None:
        """Count money, experience and gear, but not what a rest refills."""
        event, before, after = step
        was, now = before.characters.get(event.who), after.characters.get(event.who)
        if not (was and now) or now.npc:
            return
        self.names[now.id] = now.name
        if was.items != now.items:  # any event may do that, such as a return to life
            self.gear.update(_gear(now))
            self.gear.subtract(_gear(was))
        if type(event) is ItemDropped:
            thing = Thing(was.items[event.item].name, True)
            self.dropped.add((now.id, thing))
            self.handed[now.id, event.to, thing] += event.count
        if type(event) is Counted and not event.refill and now.counts.get(event.thing, Count()).refills == "never":
            thing, other = Thing(event.thing, False), after.characters.get(event.by)
            if not other or other.npc:
                (self.won if event.amount > 0 else self.spent)[now.id, thing] += abs(event.amount)
            elif event.amount < 0:
                self.names[other.id] = other.name
                self.paid[now.id, other.id, thing] -= event.amount

    def items(self) -> list[str]:
        gained, gone, given = +self.gear, -self.gear, self.paid.copy()
        for (giver, taker, thing), handed in self.handed.items():
            if count := min(handed, gone[giver, thing], gained[taker, thing]):
                given[giver, taker, thing] = count
                gone[giver, thing] -= count
                gained[taker, thing] -= count
        dropped = Counter({whose: count for whose, count in gone.items() if whose in self.dropped})
        gifts: dict[str, Counter[tuple[str, Thing]]] = {}
        for (giver, taker, thing), count in given.items():
            gifts.setdefault(taker, Counter())[giver, thing] = count
        return [
            *self._totals(self.won + gained, "gains"),
            *(told for taker, gift in gifts.items() for told in self._totals(gift, f"gives {self.names[taker]}")),
            *self._totals(self.spent + dropped, "parts with"),
            *self._totals(gone - dropped, "loses"),
        ]

    def _totals(self, totals: Counter[tuple[str, Thing]], verb: str) -> Iterator[str]:
        """A sentence for each character, or for several who have the same amounts of things."""
        havers: dict[str, list[str]] = {}
        for (id, thing), count in (+totals).items():
            havers.setdefault(thing.counted(count), []).append(id)
        alike: dict[tuple[str, ...], list[str]] = {}
        for what, ids in havers.items():
            alike.setdefault(tuple(sorted(ids, key=lambda id: (place_of(id), id))), []).append(what)
        for group, whats in sorted(alike.items(), key=lambda pair: -len(pair[0])):
            clause = agreeing([self.names[id] for id in group], verb, len(group))
            yield f"{capitalised(clause)} {listed(whats, most=len(whats))}{' each' * (len(group) > 1)}."


def _gear(who: Character) -> Counter[tuple[str, Thing]]:
    return Counter({(who.id, Thing(name, True)): number for name, number in carried(who).items()})
