"""The events that every game shares. Their tags, field names and defaults are stored, and never change."""

from typing import Any, Literal, NamedTuple, Self

from wyrdlog.ledger.events import Applied, Bookkeeping, Concealable, Defeat, Event, Secretive, Tested
from wyrdlog.ledger.events.actions import Action, SavedAttack

Severity = Literal["mild", "moderate", "severe", "extreme"]
Period = Literal["scene", "session", "scenario"]
Recharge = Literal["2-6", "3-6", "4-6", "5-6", "6"]
Refills = Literal["short", "long", "session", "never", "turn", "short-one", Recharge]
Milestone = Literal["minor", "significant", "major"]

# The campaign


class CampaignBegan(Event):
    tag = "campaign-began"
    title: str
    game: str
    rules: dict[str, str]


class RuleChanged(Event):
    tag = "rule-changed"
    lasts = True
    key: str
    value: str


class PeriodBegan(Event):
    tag = "period-began"
    period: Period
    title: str = ""
    played_on: str = ""
    """A session's date, as 2027-01-31, if the GM gave one."""


class FightBegan(Event):
    tag = "fight-began"
    lasts = True
    order: tuple[str, ...] = ()
    initiative: tuple[int, ...] = ()
    """The totals of those who have one. They come first in `order`."""
    on_a_track: bool = False
    """Whether the fight is a timing track, so that each total is the count at which someone first acts."""

    def veiled(self) -> "FightBegan":
        """Hide the order, since it would show who lies in wait and how quick they are."""
        return FightBegan()


class RoundBegan(Event):
    tag = "round-began"
    round: int


class TurnBegan(Event):
    tag = "turn-began"
    count: int | None = None
    """Where the timing track stands, if the fight is one."""


class Placed(Event):
    """A fighter took a place in the order: beside another, or else by a total."""

    tag = "placed"
    total: int | None = None
    before: str = ""
    after: str = ""

    def without_secrets(self) -> None:
        """Players never see this event, which could show where a foe lies in wait."""


class SpeedUsed(Bookkeeping):
    """The attack that a fighter used takes so many counts of the timing track."""

    tag = "speed-used"
    speed: int


class FightEnded(Event):
    tag = "fight-ended"
    lasts = True


class PeriodEnded(Event):
    tag = "period-ended"
    period: Period


class SceneNamed(Event):
    tag = "scene-named"
    lasts = True
    title: str


class MilestoneReached(Event):
    tag = "milestone-reached"
    lasts = True
    size: Milestone


class Noted(Concealable):
    tag = "noted"
    lasts = True
    text: str


class Revealed(Concealable):
    """A foe in the fight comes into the players' sight."""

    tag = "revealed"


class Disputed(Event):
    tag = "disputed"
    lasts = True
    place: int


class Upheld(Event):
    tag = "upheld"
    lasts = True
    place: int


# Dice


class Rolled(Secretive):
    """One die. `who` is the character whom it was rolled for."""

    tag = "rolled"
    purpose: str
    sides: int
    face: int
    typed: bool = False
    late: bool = False
    """Whether it was rolled by a later correction, which needed a die that the entry did not have."""
    occasion: str = ""
    """Which hour, potion or the like it was for, where one entry has several rolls of this purpose."""
    aside: bool = False
    """Whether the table rolled it and it went unused, as damage does on a miss. A correction may use it."""


class Concealed(Concealable):
    """The first event of an entry that was played in secret."""

    tag = "concealed"


class Totalled(Concealable):
    tag = "totalled"
    notation: str
    total: int


class RollImported(Concealable):
    """A roll from another tool's log, with as much as that log kept."""

    tag = "roll-imported"
    speaker: str = ""
    at: str = ""
    purpose: str = ""
    formula: str = ""
    dice: tuple[tuple[int | None, int], ...] = ()
    """Each die's sides (None if the log does not say) and face."""
    total: int | float | None = None
    remark: str = ""


class ImportFinished(Event):
    """The end of an import, whose rolls are the entries just before this one."""

    tag = "import-finished"
    origin: str
    rolls: int


# Time


class TimePassed(Event):
    tag = "time-passed"
    seconds: int
    resting: bool = False
    by_counts: bool = False
    """Whether it is only what the counts of a fight on a timing track add up to."""


class RestPaused(Event):
    """A rest was cut short. The character's next rest continues it, unless harm comes first."""

    tag = "rest-paused"
    seconds: int
    progress: tuple[int, ...] = ()
    """What their game had counted of the rest. See `Passing.progress`."""


class PauseEnded(Event):
    tag = "pause-ended"
    resumed: bool = False


class CountsPassed(Secretive):
    """It is secret between the turns of a fight, where it would show when an unseen foe acts."""

    tag = "counts-passed"
    counts: int


class TimerStarted(Event):
    tag = "timer-started"
    timer: str
    seconds: int


class TimerStopped(Event):
    tag = "timer-stopped"
    timer: str


class TimersRan(Event):
    tag = "timers-ran"
    seconds: int


# Characters


class Joined(Event):
    tag = "joined"
    lasts = True
    name: str
    game: str
    numbers: dict[str, int]
    npc: bool = False
    minion: bool = False
    player: str = ""
    succeeds: str = ""
    summoned: bool = False


class Adjusted(Event):
    """One number of a sheet was set directly."""

    tag = "adjusted"
    lasts = True
    field: str
    value: int
    hidden: int = 0
    """How much of the value is the doing of secret effects."""

    def without_secrets(self) -> Self:
        return self.but(value=self.value - self.hidden, hidden=0) if self.hidden else self


class Renamed(Event):
    tag = "renamed"
    lasts = True
    name: str


class PlayerChanged(Event):
    tag = "player-changed"
    player: str


class StatusDeclared(Event):
    tag = "status-declared"
    lasts = True
    status: str


class Died(Event):
    tag = "died"
    lasts = True
    harms = True
    cause: str


class Glimpsed(Event):
    """What the players saw happen to an NPC. It is never stored."""

    tag = "glimpsed"
    what: Literal["hit", "died", "missed", "landed", Defeat]
    source: str = ""
    by: str = ""
    against: str = ""
    """The name of whoever they attacked."""


class Attempted(Event):
    """A roll against an NPC as players see it, without the target that the NPC's sheet sets. It is never stored."""

    tag = "attempted"
    purpose: str
    against: str
    dice: str
    rolled: int
    total: int
    success: bool
    applied: tuple[Applied, ...] = ()


class Tended(Event):
    """An NPC's roll to help a player character as players see it, without its numbers. It is never stored."""

    tag = "tended"
    by: str
    success: bool


class HealingGiven(Event):
    """Who or what gave the healing that the events before this one brought, and how much it restored."""

    tag = "healing-given"
    amount: int
    source: str
    by: str = ""


class PresenceChanged(Event):
    tag = "presence-changed"
    lasts = True
    away: bool


class Retired(Event):
    tag = "retired"
    lasts = True


# Foes


class Allowance(NamedTuple):
    """A count with a maximum, as a foe starts with it: the uses of a breath, or spell slots."""

    thing: str
    most: int
    refills: Refills = "long"


class Foe(NamedTuple):
    """All that `summon` needs to make one."""

    name: str
    game: str
    numbers: dict[str, int]
    attacks: tuple[SavedAttack, ...] = ()
    """Only format 1 has these. They are among `actions` now."""
    minion: bool = True
    actions: tuple[Action, ...] = ()
    allowances: tuple[Allowance, ...] = ()


class BestiaryImported(Concealable):
    tag = "bestiary-imported"
    origin: str
    foes: tuple[Foe, ...]

    def fields(self) -> dict[str, Any]:
        """A foe with no actions is stored as format 1 stored it."""
        return super().fields() | {"foes": tuple(foe if any(foe[5:]) else foe[:5] for foe in self.foes)}


# Counts and conditions


class Counted(Event):
    tag = "counted"
    thing: str
    amount: int
    """Negative for a payment."""
    by: str = ""
    """The id of whoever paid it, or was paid."""
    refill: bool = False


class LeftOver(Event):
    """What remained when a sum had been shared out. `who` is an NPC if only NPCs shared it, and otherwise no one."""

    tag = "left-over"
    thing: str
    amount: int


class PoolSet(Event):
    tag = "pool-set"
    thing: str
    left: int
    most: int
    refills: Refills


class RechargeRolled(Event):
    tag = "recharge-rolled"
    thing: str
    face: int
    needed: int


class ConditionGained(Event):
    """A condition began. If the character already has it, these terms replace the old ones."""

    tag = "condition-gained"
    harms = True
    condition: str
    seconds: int | None = None
    source: str = ""
    by: str = ""
    case: int = 0
    """The case's number: that of the entry that brought it, or 0."""


class ConditionEnded(Event):
    tag = "condition-ended"
    condition: str
    case: int | None = None
    """The one case that ended, or None for all."""


# Gear


class ItemGained(Event):
    tag = "item-gained"
    lasts = True
    item: str
    name: str
    count: int = 1
    slots: int = 1
    worn: bool = False
    armour: int = 0
    shield: str | None = None
    durability: int = 0


class ItemDropped(Event):
    tag = "item-dropped"
    lasts = True
    item: str
    count: int = 1
    to: str = ""
    """The id of whoever receives it. Their `ItemGained` follows."""


class FellShort(Event):
    """A correction left too little for a payment, which took what there was."""

    tag = "fell-short"
    what: str
    wanted: int
    found: int


class ItemWorn(Event):
    tag = "item-worn"
    item: str
    worn: bool


# Aspects and consequences


class AspectGained(Event):
    tag = "aspect-gained"
    lasts = True
    text: str
    high_concept: bool = False
    replaces: str = ""


class AspectLost(Event):
    tag = "aspect-lost"
    lasts = True
    text: str


class ConsequenceTaken(Event):
    tag = "consequence-taken"
    lasts = True
    harms = True
    consequence: str
    severity: Severity
    text: str
    track: str = ""
    """The stress track whose extra slot it fills, if any."""
    replaces: str = ""


class Treated(Tested):
    tag = "treated"
    purpose = "treatment"
    consequence: str
    bonus: int = 0
    by: str = ""

    def veiled_for_an_npc(self) -> Event:
        return Tended(who=self.who, by=self.by, success=self.success) if self.by else self


class RecoveryStarted(Event):
    tag = "recovery-started"
    lasts = True
    consequence: str
    text: str


class RecoveryTimed(Event):
    """The whole scene, session or scenario that a recovery needs has begun."""

    tag = "recovery-timed"
    consequence: str


class ConsequenceCleared(Event):
    tag = "consequence-cleared"
    lasts = True
    consequence: str
