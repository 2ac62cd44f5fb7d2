"""Events of fifth edition."""

from typing import ClassVar, Literal, NamedTuple, Self, get_args

from wyrdlog.gamekit import Applied, Attempted, Event, Harmed, Secretive, Tested

Ability = Literal["str", "dex", "con", "int", "wis", "cha"]
ABILITY_NAMES: dict[str, str] = dict(
    zip(get_args(Ability), ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma"), strict=True)
)
DamageType = Literal[
    "acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic",
    "piercing", "poison", "psychic", "radiant", "slashing", "thunder",
]  # fmt: skip
ConditionName = Literal[
    "blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated", "invisible",
    "paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious",
]  # fmt: skip
DefenceKind = Literal["resist", "immune", "vulnerable"]

# The d20


def dice_for(advantages: tuple[str, ...], disadvantages: tuple[str, ...]) -> int:
    """How many d20s to roll. Any advantage and any disadvantage cancel."""
    return 1 if bool(advantages) == bool(disadvantages) else 2


class D20Tested(Tested):
    tag = "5e.tested"
    purpose: str
    ability: Ability | None = None
    skill: str = ""
    faces: tuple[int, ...] = ()
    """Empty if it failed without a roll."""
    face: int = 0
    advantages: tuple[str, ...] = ()
    disadvantages: tuple[str, ...] = ()
    """The cause of each. For a failure without a roll, the causes of the failure."""
    critical: bool = False
    against: str = ""
    against_npc: bool = False

    @property
    def trait(self) -> str:
        return self.skill.replace("-", " ").title() or ABILITY_NAMES.get(self.ability or "", "")

    @property
    def was_rolled(self) -> bool:
        return bool(self.faces)

    def without_secrets(self) -> Self | None:
        """Nor are players told of a secret advantage, or of the second die that it brought."""
        known = super().without_secrets()
        if known is None or known is self:
            return known
        hidden = {one.title for one in self.applied if one.secret}
        up, down = (
            tuple(cause for cause in causes if cause not in hidden) for causes in (self.advantages, self.disadvantages)
        )
        faces = self.faces[: dice_for(up, down)]
        face = max(faces) if up else min(faces)
        return known.but(
            advantages=up, disadvantages=down, faces=faces, face=face, total=known.total - self.face + face
        )

    def veiled(self) -> Event:
        return self.veiled_for_an_npc() if self.against_npc else self

    def veiled_for_an_npc(self) -> Event:
        """The roll without its target, so that players cannot work out the NPC's numbers from a margin."""
        if self.purpose == "attack":
            return AttackSeen(**{name: getattr(self, name) for name in AttackSeen.__struct_fields__})
        if not self.faces:  # it failed whatever the target, and does not say against whom
            return self.but(target=0)
        if self.purpose != "save" or not (self.against and self.ability):
            return self
        return Attempted(
            who=self.who,
            purpose=f"{ABILITY_NAMES[self.ability]} save",
            against=self.against,
            dice="d20",
            rolled=self.face,
            total=self.total,
            success=self.success,
            applied=self.applied,
        )


class AttackSeen(Event):
    """An attack on an NPC, as players know it. It is never stored."""

    tag = "5e.attack-seen"
    purpose: ClassVar[str] = "attack"
    faces: tuple[int, ...]
    face: int
    total: int
    success: bool
    critical: bool
    against: str
    applied: tuple[Applied, ...] = ()


# Damage


class Part(NamedTuple):
    """All the damage of one type in a hit."""

    type: str
    rolled: int
    taken: int
    defences: tuple[DefenceKind, ...]


class HitTaken(Harmed):
    tag = "5e.hit-taken"
    parts: tuple[Part, ...]
    critical: bool = False
    halved: bool = False
    absorbed: int = 0
    """The damage that temporary hit points took."""
    lost: int = 0
    secret_defence: bool = False
    """Whether a secret effect gave one of the defences."""

    def without_secrets(self) -> Self:
        if not self.secret_defence:
            return self
        parts = tuple(Part(part.type, part.taken, part.taken, ()) for part in self.parts)
        return self.but(parts=parts, halved=False, secret_defence=False)


class Evaded(Secretive):
    """An effect spared them damage that a save only halves, halved a hit, or turned a failed save."""

    tag = "5e.evaded"
    title: str


class Drained(Harmed):
    tag = "5e.drained"
    what: Ability | Literal["hp"]


class HitPointsCapped(Event):
    """The maximum fell below the character's hit points, which follow it down."""

    tag = "5e.hit-points-capped"
    hp: int


class DefenceChanged(Event):
    tag = "5e.defence-changed"
    kind: DefenceKind
    against: str
    when: str = ""
    held: bool = True


# Dying


class Fell(Event):
    """The character is dying: newly at 0 hit points, or no longer stable."""

    tag = "5e.fell"
    seen_as = "goes down"
    lasts = True
    harms = True


class DeathSavesMarked(Event):
    tag = "5e.death-saves-marked"
    successes: int = 0
    failures: int = 0


class Stabilised(Event):
    tag = "5e.stabilised"
    seconds: int
    """The time until they regain a hit point."""


class KnockedOut(Event):
    tag = "5e.knocked-out"
    seen_as = "goes down"
    lasts = True
    harms = True
    seconds: int


class CameRound(Event):
    """The character woke from being knocked out."""

    tag = "5e.came-round"


class RegenerationHalted(Event):
    tag = "5e.regeneration-halted"


class RegenerationFellDue(Event):
    """Their turn to regenerate has come. Unless it was halted, the healing follows."""

    tag = "5e.regeneration-fell-due"
    was_halted: bool = False


class Revived(Event):
    tag = "5e.revived"
    lasts = True
    hp: int
    exhaustion: int = 0
    """The level of exhaustion that they come back with."""


# Conditions and concentration


class Exhausted(Event):
    tag = "5e.exhausted"
    harms = True
    levels: int
    source: str = ""


class ExhaustionEased(Event):
    """Exhaustion fell by one level."""

    tag = "5e.exhaustion-eased"


class Unaffected(Secretive):
    """The character is immune to a condition that they were given."""

    tag = "5e.unaffected"
    condition: str


class ConcentrationBegan(Event):
    tag = "5e.concentration-began"
    spell: str
    seconds: int | None = None


class ConcentrationEnded(Event):
    tag = "5e.concentration-ended"


# Healing and rest


class Healed(Event):
    tag = "5e.healed"
    amount: int
    regained: int


class TempOffered(Event):
    tag = "5e.temp-offered"
    amount: int
    kept: int


class HitDieSpent(Event):
    tag = "5e.hit-die-spent"
    face: int
    modifier: int = 0


class ShortRestFinished(Event):
    tag = "5e.short-rest-finished"
    too_soon: bool = False
    """Whether it lasted as long as a long rest, but came too soon after the last."""


class LongRestFinished(Event):
    """Temporary hit points go, and all that was drained comes back."""

    tag = "5e.long-rest-finished"
    hit_dice: int = 0


class RestWasted(Event):
    """A rest gave nothing, because it began at 0 hit points."""

    tag = "5e.rest-wasted"


class RestOwed(Event):
    """The time that an interrupted long rest still needs. 0 means that it has been resumed, or has run out."""

    tag = "5e.rest-owed"
    seconds: int
