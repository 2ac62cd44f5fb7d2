"""A Fate Core sheet: two stress tracks, fate points, and this scene's latest check."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, get_args

from wyrdlog.gamekit import Applied, Character, Gauge, HouseRules, Severity, on_sheet
from wyrdlog.games.fate import events
from wyrdlog.games.fate.events import Track

TRACKS: tuple[Track, ...] = get_args(Track)


class LatestCheck(NamedTuple):
    total: int
    bonus: int
    target: int
    applied: tuple[Applied, ...] = ()


class Boxes(Gauge):
    def move_to(self, now: Gauge) -> str:
        return f"{self.label} free: {now.left} of {now.full}"


@dataclass(kw_only=True)
class Sheet(Character):
    physique: int = 0
    will: int = 0
    refresh: int = 0
    fate_points: int = 0
    stress: dict[Track, tuple[int, ...]] = field(default_factory=lambda: dict.fromkeys(TRACKS, ()))
    """The values of the checked boxes on each track."""
    taken_out: bool = False
    latest_check: LatestCheck | None = None

    @property
    def living_status(self) -> str:
        return "taken-out" if self.taken_out else "alive"

    @property
    def is_beaten(self) -> bool:
        return self.dead or self.taken_out

    @property
    def is_idle(self) -> bool:
        is_in_a_scene = self.latest_check or self.taken_out or any(self.stress.values())
        return super().is_idle and not is_in_a_scene and self.fate_points >= self.refresh

    def declarable_statuses(self, rules: HouseRules) -> list[str]:
        return ["taken-out"]

    def declare(self, status: str) -> None:
        super().declare(status)
        self.taken_out = status == "taken-out"

    def skill(self, track: Track) -> int:
        return self.physique if track == "physical" else self.will

    def boxes(self, track: Track) -> range:
        return range(1, 3 + (self.skill(track) >= 1) + (self.skill(track) >= 3))

    def free_boxes(self, track: Track) -> list[int]:
        return [box for box in self.boxes(track) if box not in self.stress[track]]

    def has_second_mild(self, track: Track) -> bool:
        return self.skill(track) >= 5

    def extra_consequence_slots(self, severity: Severity) -> list[str]:
        return [track for track in TRACKS if severity == "mild" and self.has_second_mild(track)]

    def numbers(self) -> dict[str, int]:
        own = {name: getattr(self, name) for name in ("physique", "will", "refresh", "fate_points")}
        return own | super().numbers()

    def gauges(self, rules: HouseRules) -> list[Gauge]:
        return [
            Boxes(f"{track.title()} boxes", len(self.free_boxes(track)), len(self.boxes(track))) for track in TRACKS
        ]

    def facts(self, rules: HouseRules) -> dict[str, Any]:
        checked = {str(track): list(boxes) for track, boxes in self.stress.items()}
        return super().facts(rules) | self.numbers() | checked


@on_sheet(events.HitTaken)
def hit_taken(who: Sheet, event: events.HitTaken) -> None:
    who.hit_this_scene = True


@on_sheet(events.StressChecked)
def stress_checked(who: Sheet, event: events.StressChecked) -> None:
    who.stress[event.track] = tuple(sorted((*who.stress[event.track], event.box)))


@on_sheet(events.TakenOut)
def taken_out(who: Sheet, event: events.TakenOut) -> None:
    who.taken_out = True


@on_sheet(events.StressCleared)
def stress_cleared(who: Sheet, event: events.StressCleared) -> None:
    who.stress, who.taken_out = dict.fromkeys(TRACKS, ()), False


@on_sheet(events.Checked)
def checked(who: Sheet, event: events.Checked) -> None:
    who.latest_check = LatestCheck(event.total, event.bonus, event.target, event.applied)


@on_sheet(events.CheckClosed)
def check_closed(who: Sheet, event: events.CheckClosed) -> None:
    who.latest_check = None


@on_sheet(events.Invoked)
def invoked(who: Sheet, event: events.Invoked) -> None:
    who.fate_points -= event.cost


@on_sheet(events.Compelled)
@on_sheet(events.Conceded)
@on_sheet(events.Refreshed)
def fate_points_changed(who: Sheet, event: events.Compelled | events.Conceded | events.Refreshed) -> None:
    who.fate_points += event.points
