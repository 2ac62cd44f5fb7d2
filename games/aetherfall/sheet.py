"""An Aetherfall sheet: two tracks of four tiers, armour soak, and the clock of the dying."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wyrdlog.gamekit import Character, Gauge, HouseRule, HouseRules, on_sheet
from wyrdlog.games.aetherfall import events
from wyrdlog.games.aetherfall.events import AidKind, Soak

PENALTIES = (0, -10, -25, -50)
WOUND_TIERS = ("ok", "harmed", "maimed", "incapacitated")
EXHAUSTION_TIERS = ("ok", "wearied", "drained", "overwhelmed")
COUNTS_BETWEEN_SAVES = 3
FATAL_FAILURES = 3
NUMBERS = ("br", "pw", "wounds", "exhaustion", "max_martial", "martial", "max_ballistic", "ballistic", "failures")
TIER_CHANGE = HouseRule(
    "tier-change",
    ("on-fill", "on-overflow"),
    "when the next tier, and collapse, begin",
    labels=("When a tier's last box is filled", "At one point more than that"),
)


class Track(NamedTuple):
    filled: int
    tier_size: int
    tiers: tuple[str, ...]
    grace: int
    """Points past a full tier before the next one bites: 1 under `tier-change=on-overflow`."""

    @property
    def boxes(self) -> int:
        return self.tier_size * len(self.tiers)

    @property
    def tier(self) -> int:
        return min(len(self.tiers) - 1, max(0, self.filled - self.grace) // self.tier_size)

    @property
    def tier_name(self) -> str:
        return self.tiers[self.tier]

    @property
    def penalty(self) -> int:
        return PENALTIES[self.tier]


class Aid(NamedTuple):
    kind: AidKind
    counts: int
    target: int
    amount: str
    healer: str
    healer_name: str = ""


@dataclass(kw_only=True)
class Sheet(Character):
    br: int = 0
    pw: int = 0
    wounds: int = 0
    exhaustion: int = 0
    martial: int = 0
    max_martial: int = 0
    ballistic: int = 0
    max_ballistic: int = 0
    counts_to_save: int | None = None
    """The counts until their next death save, or None if they are not dying."""
    stable: bool = False
    failures: int = 0
    aid: dict[str, Aid] = field(default_factory=dict)
    """Help on its way, in the order begun."""

    harm_numbers = ("wounds", "exhaustion", "failures")

    @property
    def dying(self) -> bool:
        return self.counts_to_save is not None

    @property
    def living_status(self) -> str:
        return "dying" if self.dying else "stable" if self.stable else "alive"

    @property
    def is_idle(self) -> bool:
        return super().is_idle and not (self.dying or self.aid)

    def declarable_statuses(self, rules: HouseRules) -> list[str]:
        return ["dying", "stable"]

    def declare(self, status: str) -> None:
        super().declare(status)
        self.counts_to_save = COUNTS_BETWEEN_SAVES if status == "dying" else None
        self.stable = status == "stable"
        if self.dead:
            self.aid = {}
        elif status == "alive" or self.failures >= FATAL_FAILURES:
            self.failures = 0

    def wound_track(self, rules: HouseRules) -> Track:
        return _track(self.wounds, self.br, WOUND_TIERS, rules)

    def exhaustion_track(self, rules: HouseRules) -> Track:
        return _track(self.exhaustion, self.pw, EXHAUSTION_TIERS, rules)

    def collapse_at(self, rules: HouseRules) -> int:
        track = self.wound_track(rules)
        return track.boxes + track.grace

    def penalty(self, rules: HouseRules) -> int:
        return self.wound_track(rules).penalty + self.exhaustion_track(rules).penalty

    def soak(self, kind: Soak) -> int:
        return self.martial if kind == "martial" else self.ballistic

    def max_soak(self, kind: Soak) -> int:
        return self.max_martial if kind == "martial" else self.max_ballistic

    def numbers(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in NUMBERS} | super().numbers()

    def awaited_healers(self) -> set[str]:
        return {aid.healer for aid in self.aid.values() if aid.healer}

    def gauges(self, rules: HouseRules) -> list[Gauge]:
        body, mind = self.collapse_at(rules), self.exhaustion_track(rules).boxes
        return [
            Gauge("Hit points", max(0, body - self.wounds), body),
            Gauge("Exhaustion points", max(0, mind - self.exhaustion), mind),
        ]

    def facts(self, rules: HouseRules) -> dict[str, Any]:
        return {
            **super().facts(rules),
            **self.numbers(),
            "wound_tier": self.wound_track(rules).tier_name,
            "exhaustion_tier": self.exhaustion_track(rules).tier_name,
            "penalty": self.penalty(rules),
            "counts_to_save": self.counts_to_save,
            "aid": [{"kind": aid.kind, "counts": aid.counts} for aid in self.aid.values()],
        }


def _track(filled: int, attribute: int, tiers: tuple[str, ...], rules: HouseRules) -> Track:
    return Track(filled, max(1, 7 + attribute), tiers, grace=int(TIER_CHANGE.under(rules) == "on-overflow"))


@on_sheet(events.HitTaken)
def hit_taken(who: Sheet, event: events.HitTaken) -> None:
    who.hit_this_scene = True


@on_sheet(events.Drained)
def drained(who: Sheet, event: events.Drained) -> None:
    who.exhaustion += event.boxes
    who.hit_this_scene = True


@on_sheet(events.Wounded)
def wounded(who: Sheet, event: events.Wounded) -> None:
    who.wounds += event.boxes


@on_sheet(events.ArmourWorn)
def armour_worn(who: Sheet, event: events.ArmourWorn) -> None:
    who.write(event.kind, who.soak(event.kind) - 1)


@on_sheet(events.ArmourRepaired)
def armour_repaired(who: Sheet, event: events.ArmourRepaired) -> None:
    who.write(event.kind, who.soak(event.kind) + event.amount)


@on_sheet(events.Collapsed)
def collapsed(who: Sheet, event: events.Collapsed) -> None:
    who.counts_to_save, who.stable = event.counts_to_save, False


@on_sheet(events.CountsRan)
def counts_ran(who: Sheet, event: events.CountsRan) -> None:
    if who.counts_to_save is not None:
        who.counts_to_save -= event.counts
    who.aid = {id: aid._replace(counts=aid.counts - event.counts) for id, aid in who.aid.items()}


@on_sheet(events.DeathSaveRolled)
def death_save_rolled(who: Sheet, event: events.DeathSaveRolled) -> None:
    who.failures += event.band == "fails"
    who.counts_to_save = event.counts_to_save


@on_sheet(events.Stabilised)
def stabilised(who: Sheet, event: events.Stabilised) -> None:
    who.declare("stable")


@on_sheet(events.AidBegan)
def aid_began(who: Sheet, event: events.AidBegan) -> None:
    who.aid[event.aid] = Aid(event.kind, event.counts, event.target, event.amount, event.by, event.source)


@on_sheet(events.AidEnded)
def aid_ended(who: Sheet, event: events.AidEnded) -> None:
    del who.aid[event.aid]


@on_sheet(events.WoundsHealed)
def wounds_healed(who: Sheet, event: events.WoundsHealed) -> None:
    who.wounds -= event.boxes


@on_sheet(events.ExhaustionEased)
def exhaustion_eased(who: Sheet, event: events.ExhaustionEased) -> None:
    who.exhaustion -= event.boxes


@on_sheet(events.Woke)
def woke(who: Sheet, event: events.Woke) -> None:
    who.declare("alive")
