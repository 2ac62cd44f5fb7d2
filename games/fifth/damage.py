"""Taking damage: defences, temporary hit points, hit points, and what happens at 0."""

import re
from typing import Annotated, Literal, NamedTuple

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import conditions, damage_rolls, events, regeneration, rests
from wyrdlog.games.fifth.d20 import EVEN, Edge, EdgeOptions
from wyrdlog.games.fifth.damage_rolls import Damage, Piece, pieces_of
from wyrdlog.games.fifth.dying import die_if_fatal, mark_failures, stabilise
from wyrdlog.games.fifth.events import Ability, ConditionName, DamageType, DefenceKind, Part
from wyrdlog.games.fifth.healing import keep_within_maximum
from wyrdlog.games.fifth.sheet import CONDITIONS, KNOCKED_OUT, Defence, Sheet, is_2014

HALVES, EVADES, PARRIES = "halves", "evades", "parries"

TypeOption = Annotated[
    DamageType | None,
    kit.Option("The type of the damage, where the amount does not give its own.", "TYPE", name="--type"),
]
KnockOut = Annotated[
    bool, kit.Option("In melee: if it would drop them, it leaves them unconscious, and not dying.", for_seats=True)
]


def rolled_once(turn: kit.Turn, pieces: tuple[Piece, ...], source: kit.Ref | None, critical: bool = False) -> Damage:
    """The command's damage, which is rolled once however many it falls on."""
    if len(pieces) == 1 and not critical:  # `amount` also serves any in the group who play another game
        return {pieces[0].type: turn.amount(pieces[0].notation, source)}
    for event in turn.events[turn.line_began :]:
        if type(event) is events.HitTaken:
            return {part.type: part.rolled for part in event.parts}
    return damage_rolls.roll(turn, turn.state.characters.get(source.id) if source else None, pieces, critical)


class Outcome(NamedTuple):
    """What an amount of damage does to one character."""

    hurts: bool
    absorbed: int
    lost: int
    is_spared: bool
    is_massive: bool

    @classmethod
    def of(cls, who: Sheet, rules: kit.HouseRules, damage: int, knock_out: bool) -> "Outcome":
        most = who.maximum(rules)
        absorbed, hp = min(damage, who.temp), min(who.hp, most)
        is_spared = knock_out and 0 < hp <= damage - absorbed
        lost = hp - 1 if is_spared and not is_2014(rules) else min(damage - absorbed, hp)
        return cls(damage > 0, absorbed, lost, is_spared, damage - absorbed - lost >= most)


def outcome_on(turn: kit.Turn, who: Sheet, knock_out: bool, is_mundane: bool) -> damage_rolls.HitReading:
    """A function from a damage roll to its effect on one character.

    The odds call it for every way that the dice can fall, so it remembers its answers.
    """
    taken: dict[tuple[str, int], int] = {}
    outcomes: dict[int, Outcome] = {}
    is_halved = bool(who.effects_on(HALVES))
    halting = regeneration.halting_types(who)

    def outcome(rolled: Damage) -> tuple[Outcome, bool]:
        damage, halts = 0, False
        for part in (damage_rolls.halves(rolled) if is_halved else rolled).items():
            if part not in taken:
                taken[part] = defended(who, *part, part[1], is_mundane).taken
            damage, halts = damage + taken[part], halts or (part[0] in halting and taken[part] > 0)
        if damage not in outcomes:
            outcomes[damage] = Outcome.of(who, turn.state.rules, damage, knock_out)
        return outcomes[damage], halts

    return outcome


def take_damage(
    turn: kit.Turn,
    who: Sheet,
    rolled: Damage,
    source: kit.Ref | None,
    *,
    critical: bool = False,
    halved: bool = False,
    knock_out: bool = False,
    edge: Edge = EVEN,
    is_mundane: bool = False,
) -> None:
    """Apply rolled damage, and all that follows from it."""
    keep_within_maximum(turn, who)
    landed = damage_rolls.halves(rolled) if halved else rolled
    parts = tuple(defended(who, kind, amount, landed[kind], is_mundane) for kind, amount in rolled.items())
    damage = sum(part.taken for part in parts)
    hurts, absorbed, lost, is_spared, is_massive = Outcome.of(who, turn.state.rules, damage, knock_out)
    was_down, paused = who.hp == 0, who.paused_rest
    turn.emit(
        events.HitTaken(
            who=who.id,
            damage=damage,
            parts=parts,
            critical=critical,
            halved=halved,
            absorbed=absorbed,
            lost=lost,
            secret_defence=who.has_a_secret_defence([*rolled, "all"]),
            **kit.source_fields(source),
        )
    )
    if not hurts:
        return
    cause = kit.hit_from(source)
    regeneration.halt(turn, who, parts)
    if is_spared and not who.hp:  # as the 2014 rules have it
        conditions.end_concentration(turn, who)
        stabilise(turn, who)
    elif is_spared or (who.hp and KNOCKED_OUT in who.timers):  # damage makes their hour's rest begin again
        turn.emit(events.KnockedOut(who=who.id, seconds=kit.HOUR))
        conditions.end_concentration(turn, who)
    elif who.hp:
        conditions.save_for_concentration(turn, who, damage, edge)
    elif who.is_undying:
        if not was_down:
            turn.emit(events.Fell(who=who.id))
    elif who.minion:
        turn.emit(kit.Died(who=who.id, cause=cause))
    elif is_massive:
        turn.emit(kit.Died(who=who.id, cause=f"{cause}, which did massive damage"))
    else:
        if who.stable or not was_down:
            turn.emit(events.Fell(who=who.id))
        if was_down:
            mark_failures(turn, who, 2 if critical else 1, f"{cause} while at 0 hit points")
    if paused and who.hp:
        rests.interrupt(turn, who, paused)


def softens(turn: kit.Turn, who: Sheet) -> bool:
    """Whether an effect halves a hit that is about to land, as Uncanny Dodge does. That uses it up."""
    for effect in who.effects_on(HALVES):
        turn.emit(events.Evaded(who=who.id, title=effect.title, secret=effect.secret))
        kit.end_effect(turn, who, who.effects[effect.effect], "replaced")
        return True
    return False


class Harming(kit.Command):
    """A command that may deal damage. One stored with no `meaning` ignores any defence against the nonmagical."""

    latest_meaning = 2
    magical: Annotated[bool, kit.Option("It is magical, or else gets past a defence against the nonmagical.")] = False

    @property
    def is_mundane(self) -> bool:
        return bool(self.meaning) and not self.magical


class Hit(EdgeOptions, Harming, kit.Each):
    """Defences count first, then temporary hit points. A label gives its type to all since the last label.
    Dice: the damage, then any concentration save, which is what the bonus and advantage are for.

    wyrdlog hit Ada 8d6 --type fire --from Mage
    wyrdlog hit Ada "2d10+6[piercing]+1d6[fire]" --critical
    """

    tag = "5e.hit"
    rolls = True
    rolls_with = ("save",)
    amount: kit.Amount
    damage_type: TypeOption = None
    critical: Annotated[bool, kit.Option("Its dice are rolled twice, and at 0 hit points it is two failures.")] = False
    knock_out: KnockOut = False
    source: kit.Source = None

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        rolled = rolled_once(turn, pieces_of(self.amount, self.damage_type or ""), self.source, self.critical)
        take_damage(
            turn,
            who,
            rolled,
            self.source,
            critical=self.critical,
            halved=softens(turn, who),
            knock_out=self.knock_out,
            edge=self.edge,
            is_mundane=self.is_mundane,
        )


class Wither(kit.Each):
    """Lowers their hit point maximum, or a score, until a long rest. At a maximum of 0 they die.

    wyrdlog wither Ada 3d6 --from Wraith
    wyrdlog wither Ada 1d4 --ability str
    """

    tag = "5e.wither"
    summary = "Lower their hit point maximum, or a score, until a long rest"
    rolls = True
    amount: kit.Amount
    ability: Annotated[Ability | None, kit.Option("Lower this score, and not the maximum.", "ABILITY")] = None
    source: kit.Source = None

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        left = who.score(self.ability) if self.ability else who.max_hp - who.drained.get("hp", 0)
        amount = min(left, turn.amount(self.amount, self.source))
        turn.emit(
            events.Drained(who=who.id, what=self.ability or "hp", damage=amount, **kit.source_fields(self.source))
        )
        die_if_fatal(turn, who)
        keep_within_maximum(turn, who)


# Resistance, vulnerability and immunity


def defended(who: Sheet, damage_type: str, rolled: int, taken: int, is_mundane: bool) -> Part:
    """Damage of one type after defences. What a save left is halved for resistance, then doubled for vulnerability."""
    defences = who.defences_against(damage_type, is_mundane)
    if "immune" in defences:
        return Part(damage_type, rolled, 0, ("immune",))
    if "resist" in defences:
        taken //= 2
    if "vulnerable" in defences:
        taken *= 2
    return Part(damage_type, rolled, taken, tuple(sorted(defences)))


class Resist(kit.Each):
    """TYPE is a damage type or `all`. With --immune, it may be a condition.

    wyrdlog resist Ada fire
    wyrdlog resist Wraith slashing --when "from nonmagical weapons"
    """

    tag = "5e.resist"
    summary = "Record a resistance, an immunity or a vulnerability"
    against: Annotated[DamageType | Literal["all"] | ConditionName, kit.Word("TYPE")]
    immune: Annotated[bool, kit.Option("They take none of it.")] = False
    vulnerable: Annotated[bool, kit.Option("They take double.")] = False
    when: Annotated[str, kit.Option("It holds only then. Unless that says nonmagical, it is only shown.", "TEXT")] = ""
    off: Annotated[bool, kit.Option("It ends. With no other option, so does all that they have against TYPE.")] = False

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        if self.immune and self.vulnerable:
            raise kit.Refusal("--immune and --vulnerable are at odds.", "Give one of them.")
        kind: DefenceKind = "immune" if self.immune else "vulnerable" if self.vulnerable else "resist"
        defence = Defence(kind, self.against, " ".join(re.sub("[-_]", " ", kit.plain(self.when)).split()))
        if self.off:
            self.remove(turn, who, defence)
        elif self.against in CONDITIONS and not self.immune:
            raise kit.Refusal(f"{self.against.title()} is a condition, which no one resists by half.", "Add --immune.")
        else:
            turn.emit(events.DefenceChanged(who=who.id, **defence._asdict()))

    def remove(self, turn: kit.Turn, who: Sheet, named: Defence) -> None:
        ended = [
            held
            for held in who.defences
            if held.against == named.against and named.kind in ("resist", held.kind) and named.when in ("", held.when)
        ]
        if not ended:
            cause = f"{who.name} has no such defence against {named.against}."
            raise kit.NotApplicable(cause, "See what they have with `$next`.", next=f"show {kit.quoted(who.name)}")
        for held in ended:
            turn.emit(events.DefenceChanged(who=who.id, held=False, **held._asdict()))
