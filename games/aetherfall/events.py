"""Events of Aetherfall."""

from typing import Literal, Self

from wyrdlog.gamekit import Bookkeeping, Event, Harmed, Tended, Tested

Soak = Literal["martial", "ballistic"]
AidKind = Literal["medicine", "mend", "potion"]
Band = Literal["stabilises", "holds", "fails", "dies"]
HOLDS_ON = 49
"""The highest death save that does not fail."""


class D100Tested(Tested):
    tag = "aetherfall.tested"
    purpose: str
    penalty: int = 0
    by: str = ""

    @property
    def spare(self) -> int:
        return self.target - self.total

    def veiled(self) -> Self:
        return self.but(penalty=0) if self.by else self

    def veiled_for_an_npc(self) -> Event:
        return Tended(who=self.who, by=self.by, success=self.success) if self.by else self


class HitTaken(Harmed):
    tag = "aetherfall.hit-taken"
    amount: int
    kind: Soak = "martial"


class Drained(Harmed):
    tag = "aetherfall.drained"
    boxes: int


class Overflowed(Event):
    tag = "aetherfall.overflowed"
    excess: int
    damage: int


class Wounded(Event):
    tag = "aetherfall.wounded"
    boxes: int


class ArmourWorn(Event):
    tag = "aetherfall.armour-worn"
    kind: Soak


class ArmourRepaired(Event):
    tag = "aetherfall.armour-repaired"
    kind: Soak
    amount: int


class Collapsed(Event):
    tag = "aetherfall.collapsed"
    seen_as = "goes down"
    lasts = True
    counts_to_save: int


class CountsRan(Bookkeeping):
    """How the counts were split would show players when a secret effect ended, or an unseen foe acted."""

    tag = "aetherfall.counts-ran"
    counts: int


class DeathSaveRolled(Event):
    tag = "aetherfall.death-save-rolled"
    face: int
    band: Band
    counts_to_save: int

    def as_a_roll(self) -> Tested:
        success = self.face <= HOLDS_ON
        return D100Tested(who=self.who, purpose="death-save", total=self.face, target=HOLDS_ON, success=success)


class Stabilised(Event):
    tag = "aetherfall.stabilised"


class AidBegan(Event):
    tag = "aetherfall.aid-began"
    aid: str
    kind: AidKind
    counts: int
    target: int = 0
    amount: str = ""
    by: str = ""
    source: str = ""
    """The healer's name, if they are to be credited with the healing. No older entry has it."""

    def veiled_for_an_npc(self) -> Self:
        return self.but(target=0) if self.by else self


class AidEnded(Event):
    tag = "aetherfall.aid-ended"
    aid: str
    wasted: bool = False
    """Whether the healer fell first, or Medicine was no longer needed."""


class HourRested(Event):
    tag = "aetherfall.hour-rested"
    hour: int


class WoundsHealed(Event):
    tag = "aetherfall.wounds-healed"
    boxes: int


class ExhaustionEased(Event):
    tag = "aetherfall.exhaustion-eased"
    boxes: int


class Woke(Event):
    tag = "aetherfall.woke"
