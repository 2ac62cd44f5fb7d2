"""A sheet of whatever numbers its rules file declares."""

from dataclasses import dataclass, field
from typing import Any

from wyrdlog.gamekit import Character, Gauge, HouseRules, on_sheet, registry
from wyrdlog.games.rulesfile import events
from wyrdlog.games.rulesfile.rulebook import Rulebook, stored

COUNTDOWN = ":"
"""The prefix of a countdown's timer. No condition's timer can begin with it."""
NO_RULES = '{"name": "None", "numbers": {}}'
LEFT = " left"


class TrackGauge(Gauge):
    """The empty boxes of a track. A change is told as the table marks it, by the boxes that are filled."""

    def move_to(self, now: Gauge) -> str:
        return f"{self.label.removesuffix(LEFT)} {self.full - self.left} -> {now.full - now.left}"


@dataclass(kw_only=True)
class Sheet(Character):
    values: dict[str, int] = field(default_factory=dict)
    """Every number by its name, with `max_NAME` for each pool and track."""
    state: str = "alive"

    def book(self, rules: HouseRules) -> Rulebook:
        """Their game's rules. There may be none, where a hold keeps them in play but their file's entry was struck."""
        return stored(rules.get(self.game, NO_RULES))

    def value(self, name: str) -> int:
        return self.values.get(name, 0)

    def maximum(self, name: str) -> int:
        return self.value(f"max_{name}")

    def room(self, book: Rulebook, name: str) -> int:
        """How much harm a number can still take."""
        is_track = book.numbers[name].kind == "track"
        return max(0, self.maximum(name) - self.value(name) if is_track else self.value(name))

    @property
    def countdowns(self) -> dict[str, int]:
        return {timer[1:]: left for timer, left in self.timers.items() if timer.startswith(COUNTDOWN)}

    @property
    def states(self) -> tuple[str, ...]:
        """Their status, and each countdown and condition that they have."""
        return (self.state, *self.countdowns, *self.conditions)

    @property
    def living_status(self) -> str:
        return self.state

    def dangers(self) -> set[str]:
        return {self.state} & self.countdowns.keys()

    def rolls_to_attack(self, rules: HouseRules) -> bool:
        return self.book(rules).attack is not None

    def declarable_statuses(self, rules: HouseRules) -> list[str]:
        return self.book(rules).statuses

    def declare(self, status: str) -> None:
        super().declare(status)
        if self.dead:
            self.timers = {timer: left for timer, left in self.timers.items() if not timer.startswith(COUNTDOWN)}
        elif status != self.state:
            self.timers.pop(COUNTDOWN + self.state, None)
        self.state = "alive" if self.dead else status

    def numbers(self) -> dict[str, int]:
        return self.values | super().numbers()

    def write(self, name: str, value: int) -> None:
        if name in super().numbers():
            super().write(name, value)
        else:
            self.values[name] = value

    def label(self, name: str, rules: HouseRules) -> str:
        number = self.book(rules).numbers.get(name)
        return number.label if number else ""

    def gauges(self, rules: HouseRules) -> list[Gauge]:
        book = self.book(rules)
        return [self._gauge(book, name) for name in book.harms if self.maximum(name)]

    def _gauge(self, book: Rulebook, name: str) -> Gauge:
        kind, suffix = (TrackGauge, LEFT) if book.numbers[name].worse > 0 else (Gauge, "")
        return kind(book.label(name) + suffix, self.room(book, name), self.maximum(name))

    def troubles(self, rules: HouseRules) -> dict[str, int]:
        hit = self.book(rules).hit
        defences = {f"less {name}": -self.value(name) for name in (hit.less, hit.buffer) if name} if hit else {}
        return super().troubles(rules) | defences | {f"awaits {name}": 1 for name in self.countdowns}

    def facts(self, rules: HouseRules) -> dict[str, Any]:
        return super().facts(rules) | {"game": registry.word_for(self.game)} | self.values


@on_sheet(events.Moved)
def moved(who: Sheet, event: events.Moved | events.Hurt) -> None:
    for name, change in event.changes.items():
        who.values[name] = who.value(name) + change


@on_sheet(events.Hurt)
def hurt(who: Sheet, event: events.Hurt) -> None:
    moved(who, event)
    who.hit_this_scene |= event.is_hit


@on_sheet(events.StatusChanged)
def status_changed(who: Sheet, event: events.StatusChanged) -> None:
    who.declare(event.status)


@on_sheet(events.CountdownBegan)
def countdown_began(who: Sheet, event: events.CountdownBegan) -> None:
    who.timers[COUNTDOWN + event.countdown] = event.seconds


@on_sheet(events.CountdownEnded)
def countdown_ended(who: Sheet, event: events.CountdownEnded) -> None:
    del who.timers[COUNTDOWN + event.countdown]
