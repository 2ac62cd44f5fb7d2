"""Events of the Bleak Forest."""

from typing import Literal, Self

from wyrdlog.ledger.events import Event, Harmed, Tested, core

Attribute = Literal["corpus", "anima", "spiritus"]
Need = Literal["food", "water", "rest"]
MarkKind = Literal["vow", "scar", "knot", "fragment", "skill"]


class D20Tested(Tested):
    tag = "forest.tested"
    purpose: str
    attribute: Attribute
    face: int
    might: int = 0
    against: str = ""

    def veiled(self) -> Event:
        """A save to end a Condition is made long after the line that named its source."""
        is_repeated = self.purpose not in ("attack", "check", "save", "first-aid")
        return self._without_its_target("save") if is_repeated and self.against else self.but(might=0)

    def veiled_for_an_npc(self) -> Event:
        """Their Might sets the least target."""
        is_opposed = self.against and self.purpose in ("attack", "check", "save")
        return self._without_its_target(self.purpose) if is_opposed else self.veiled()

    def _without_its_target(self, purpose: str) -> Event:
        return core.Attempted(
            who=self.who,
            purpose=purpose if purpose == "attack" else f"{self.attribute.title()} {purpose}",
            against=self.against,
            dice="d20",
            rolled=self.face,
            total=self.total,
            success=self.success,
        )


# Damage


class HitTaken(Harmed):
    tag = "forest.hit-taken"
    amount: int
    to: Attribute = "corpus"
    melee: int = 0
    might: int = 0
    halved: bool = False
    absorbed: int = 0
    armour: int = 0

    def veiled(self) -> Self:
        return self.but(amount=self.amount + self.melee + self.might, melee=0, might=0)


class Suffered(Harmed):
    """Harm from a Condition, which no armour stops."""

    tag = "forest.suffered"


class VitalityLost(Event):
    tag = "forest.vitality-lost"
    amount: int


class AttributeLost(Event):
    tag = "forest.attribute-lost"
    harms = True
    attribute: Attribute
    amount: int


class MaximumLost(Event):
    tag = "forest.maximum-lost"
    lasts = True
    attribute: Attribute


class SlayingWithstood(Event):
    tag = "forest.slaying-withstood"


class DefenceSpent(Event):
    tag = "forest.defence-spent"
    defence: str
    overwhelmed: bool = False


class ShieldDamaged(Event):
    tag = "forest.shield-damaged"
    item: str
    amount: int


class ShieldDestroyed(Event):
    tag = "forest.shield-destroyed"
    lasts = True
    item: str


class ShieldRepaired(Event):
    tag = "forest.shield-repaired"
    item: str
    amount: int


# Conditions


class ConditionGained(core.ConditionGained):
    """A case that is already held takes these terms in place of its own."""

    tag = "forest.condition-gained"
    save: Attribute | None = None
    vs: int = 10
    might: int = 0
    effect: str = ""
    damage: str = ""
    case: int = 0
    """Which of several it is: the entry that brought it, or 0."""

    def veiled(self) -> Self:
        return self.but(might=0, vs=0) if self.by and self.save else self.but(might=0)


class ConditionEnded(core.ConditionEnded):
    tag = "forest.condition-ended"


# Rest and healing


class Healed(Event):
    tag = "forest.healed"
    amount: int = 0
    order: int = 0


class RestCompleted(Event):
    tag = "forest.rest-completed"
    full: bool = False


class RecoveryBlocked(Event):
    tag = "forest.recovery-blocked"
    cause: str


class VitalityRegained(Event):
    tag = "forest.vitality-regained"
    amount: int


class AttributeRegained(Event):
    tag = "forest.attribute-regained"
    attribute: Attribute
    amount: int


# Fatigue


class FatigueMarked(Event):
    tag = "forest.fatigue-marked"
    harms = True
    markers: int


class FatigueRemoved(Event):
    tag = "forest.fatigue-removed"
    markers: int


class CeilingPassed(Event):
    tag = "forest.ceiling-passed"


class CeilingLifted(Event):
    tag = "forest.ceiling-lifted"


class LastSaveSpent(Event):
    tag = "forest.last-save-spent"


class Deprived(Event):
    tag = "forest.deprived"
    need: Need


class Provided(Event):
    tag = "forest.provided"
    need: Need


# Death, Recursion and Echoes


class Marked(Event):
    tag = "forest.marked"
    lasts = True
    kind: MarkKind
    text: str
    lost: bool = False


class ScarTransformed(Event):
    tag = "forest.scar-transformed"
    lasts = True
    text: str


class AttributeLocked(Event):
    tag = "forest.attribute-locked"
    lasts = True
    attribute: Attribute


class DoomSpent(Event):
    tag = "forest.doom-spent"
    lasts = True


class Lost(Event):
    tag = "forest.lost"
    lasts = True


class Recursed(Event):
    """A new life: no Fatigue or deprivation, and each Echo one Recursion older."""

    tag = "forest.recursed"
    lasts = True
    attributes: dict[Attribute, int]
    vitality: int
    lost_items: tuple[str, ...] = ()


class EchoBanked(Event):
    tag = "forest.echo-banked"
    lasts = True


class EchoForgone(Event):
    """The bank was full."""

    tag = "forest.echo-forgone"


class EchoesSpent(Event):
    tag = "forest.echoes-spent"
    lasts = True
    echoes: int
    on: str


class EchoesFaded(Event):
    tag = "forest.echoes-faded"
    lasts = True
    echoes: int


class FirstWatchEnded(Event):
    tag = "forest.first-watch-ended"


class ItemRecalled(Event):
    tag = "forest.item-recalled"
    item: str


class AttemptLearned(Event):
    tag = "forest.attempt-learned"


class LearnedAttemptUsed(Event):
    tag = "forest.learned-attempt-used"
