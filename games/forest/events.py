"""Events of the Bleak Forest."""

from typing import Literal, Self

from wyrdlog import gamekit as kit

Attribute = Literal["corpus", "anima", "spiritus"]
Need = Literal["food", "water", "rest"]
MarkKind = Literal["vow", "scar", "knot", "fragment", "skill"]


class D20Tested(kit.Tested):
    tag = "forest.tested"
    purpose: str
    attribute: Attribute
    face: int
    might: int = 0
    against: str = ""

    @property
    def trait(self) -> str:
        return self.attribute.title()

    def veiled(self) -> kit.Event:
        """Hide the Might. A save to end a Condition hides its target too, since its source may be a long-gone NPC."""
        is_repeated = self.purpose not in ("attack", "check", "save", "first-aid")
        return self._without_its_target("save") if is_repeated and self.against else self.but(might=0)

    def veiled_for_an_npc(self) -> kit.Event:
        """Hide the target of a roll against an NPC, since their Might sets it."""
        is_opposed = self.against and self.purpose in ("attack", "check", "save")
        return self._without_its_target(self.purpose) if is_opposed else self.veiled()

    def _without_its_target(self, purpose: str) -> kit.Event:
        return kit.Attempted(
            who=self.who,
            purpose=purpose if purpose == "attack" else f"{self.attribute.title()} {purpose}",
            against=self.against,
            dice="d20",
            rolled=self.face,
            total=self.total,
            success=self.success,
            applied=self.applied,
        )


# Damage


class HitTaken(kit.Harmed):
    tag = "forest.hit-taken"
    amount: int
    to: Attribute = "corpus"
    melee: int = 0
    might: int = 0
    halved: bool = False
    absorbed: int = 0
    armour: int = 0

    @property
    def defence(self) -> str:
        return "Absorb the Blow" if self.absorbed else ""

    def veiled(self) -> Self:
        return self.but(amount=self.amount + self.melee + self.might, melee=0, might=0)


class Suffered(kit.Harmed):
    """Harm from a Condition, which no armour stops."""

    tag = "forest.suffered"


class VitalityLost(kit.Event):
    tag = "forest.vitality-lost"
    amount: int


class AttributeLost(kit.Event):
    tag = "forest.attribute-lost"
    harms = True
    attribute: Attribute
    amount: int


class MaximumLost(kit.Event):
    tag = "forest.maximum-lost"
    lasts = True
    attribute: Attribute


class SlayingWithstood(kit.Event):
    tag = "forest.slaying-withstood"


class DefenceSpent(kit.Event):
    tag = "forest.defence-spent"
    defence: str
    overwhelmed: bool = False


class ShieldDamaged(kit.Event):
    tag = "forest.shield-damaged"
    item: str
    amount: int


class ShieldDestroyed(kit.Event):
    tag = "forest.shield-destroyed"
    lasts = True
    item: str


class ShieldRepaired(kit.Event):
    tag = "forest.shield-repaired"
    item: str
    amount: int


# Conditions


class ConditionGained(kit.ConditionGained):
    """A case of a Condition began. If the character already has that case, these terms replace the old ones."""

    tag = "forest.condition-gained"
    save: Attribute | None = None
    vs: int = 10
    might: int = 0
    effect: str = ""
    damage: str = ""
    case: int = 0

    def veiled(self) -> Self:
        return self.but(might=0, vs=0) if self.by and self.save else self.but(might=0)


class ConditionEnded(kit.ConditionEnded):
    tag = "forest.condition-ended"


# Rest and healing


class Healed(kit.Event):
    tag = "forest.healed"
    amount: int = 0
    order: int = 0


class RestCompleted(kit.Event):
    tag = "forest.rest-completed"
    full: bool = False


class RecoveryBlocked(kit.Event):
    tag = "forest.recovery-blocked"
    cause: str
    """One of `BLOCKING_CONDITIONS`, or what they lack, as in "without food or water"."""


SICKENED, BLEEDING = BLOCKING_CONDITIONS = ("Sickened", "Bleeding")
"""Stored as `RecoveryBlocked.cause`, so these spellings are part of the format."""


class VitalityRegained(kit.Event):
    tag = "forest.vitality-regained"
    amount: int


class AttributeRegained(kit.Event):
    tag = "forest.attribute-regained"
    attribute: Attribute
    amount: int


# Fatigue


class FatigueMarked(kit.Event):
    tag = "forest.fatigue-marked"
    harms = True
    markers: int


class FatigueRemoved(kit.Event):
    tag = "forest.fatigue-removed"
    markers: int


class CeilingPassed(kit.Event):
    tag = "forest.ceiling-passed"


class CeilingLifted(kit.Event):
    tag = "forest.ceiling-lifted"


class LastSaveSpent(kit.Event):
    tag = "forest.last-save-spent"


class Deprived(kit.Event):
    tag = "forest.deprived"
    lasts = True
    need: Need


class Provided(kit.Event):
    tag = "forest.provided"
    lasts = True
    need: Need


# Death, Recursion and Echoes


class Marked(kit.Event):
    tag = "forest.marked"
    lasts = True
    kind: MarkKind
    text: str
    lost: bool = False


class ScarTransformed(kit.Event):
    tag = "forest.scar-transformed"
    lasts = True
    text: str


class AttributeLocked(kit.Event):
    tag = "forest.attribute-locked"
    lasts = True
    attribute: Attribute


class DoomSpent(kit.Event):
    tag = "forest.doom-spent"
    lasts = True


class Lost(kit.Event):
    tag = "forest.lost"
    lasts = True


class Recursed(kit.Event):
    """A new life: no Fatigue or deprivation, and each Echo one Recursion older."""

    tag = "forest.recursed"
    lasts = True
    attributes: dict[Attribute, int]
    vitality: int
    lost_items: tuple[str, ...] = ()


class EchoBanked(kit.Event):
    tag = "forest.echo-banked"
    lasts = True


class EchoForgone(kit.Event):
    """A death brought no Echo, because the bank was full."""

    tag = "forest.echo-forgone"


class EchoesSpent(kit.Event):
    tag = "forest.echoes-spent"
    lasts = True
    echoes: int
    on: str


class EchoesFaded(kit.Event):
    tag = "forest.echoes-faded"
    lasts = True
    echoes: int


class FirstWatchEnded(kit.Event):
    tag = "forest.first-watch-ended"


class ItemRecalled(kit.Event):
    tag = "forest.item-recalled"
    item: str


class AttemptLearned(kit.Event):
    tag = "forest.attempt-learned"


class LearnedAttemptUsed(kit.Event):
    tag = "forest.learned-attempt-used"
