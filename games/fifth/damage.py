"""Taking damage: defences, temporary hit points, hit points, and what happens at 0."""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from wyrdlog.gamekit import HOUR, Amount, Died, Each, Option, Ref, Source, Turn, hit_from, source_fields
from wyrdlog.games.fifth import concentration, damage_rolls, events, rests
from wyrdlog.games.fifth.d20 import EVEN, Edge, EdgeOptions
from wyrdlog.games.fifth.damage_rolls import Damage, Piece, pieces_of
from wyrdlog.games.fifth.defences import defended
from wyrdlog.games.fifth.dying import die_if_fatal, mark_failures
from wyrdlog.games.fifth.events import Ability, DamageType
from wyrdlog.games.fifth.healing import keep_within_maximum
from wyrdlog.games.fifth.sheet import KNOCKED_OUT, Sheet

TypeOption = Annotated[DamageType | None, Option("The type of any damage that has no [label].", "TYPE", name="--type")]
KnockOut = Annotated[
    bool, Option("In melee: if it would drop them, it leaves them at 1 hit point, unconscious.", for_seats=True)
]


def rolled_once(turn: Turn, pieces: tuple[Piece, ...], source: Ref | None, critical: bool = False) -> Damage:
    """The command's damage, which is rolled once however many it falls on."""
    if len(pieces) == 1 and not critical:  # which those of any other game in the group share too
        return {pieces[0].type: turn.amount(pieces[0].notation, source)}
    for event in turn.events:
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
    def of(cls, who: Sheet, most: int, damage: int, knock_out: bool) -> "Outcome":
        absorbed, hp = min(damage, who.temp), min(who.hp, most)
        is_spared = knock_out and 0 < hp <= damage - absorbed
        lost = hp - 1 if is_spared else min(damage - absorbed, hp)
        return cls(damage > 0, absorbed, lost, is_spared, damage - absorbed - lost >= most)


def outcome_on(turn: Turn, who: Sheet, knock_out: bool) -> Callable[[Damage], Outcome]:
    """A function from a damage roll to its effect on one character.

    The odds call it for every way that the dice can fall, so it remembers its answers.
    """
    taken: dict[tuple[str, int], int] = {}
    outcomes: dict[int, Outcome] = {}

    def outcome(rolled: Damage) -> Outcome:
        damage = 0
        for part in rolled.items():
            if part not in taken:
                taken[part] = defended(who, *part, halved=False).taken
            damage += taken[part]
        if damage not in outcomes:
            outcomes[damage] = Outcome.of(who, who.maximum(turn.state.rules), damage, knock_out)
        return outcomes[damage]

    return outcome


def take_damage(
    turn: Turn,
    who: Sheet,
    rolled: Damage,
    source: Ref | None,
    *,
    critical: bool = False,
    halved: bool = False,
    knock_out: bool = False,
    edge: Edge = EVEN,
) -> None:
    """Apply rolled damage, and all that follows from it."""
    keep_within_maximum(turn, who)
    parts = tuple(defended(who, damage_type, amount, halved) for damage_type, amount in rolled.items())
    damage = sum(part.taken for part in parts)
    hurts, absorbed, lost, is_spared, is_massive = Outcome.of(who, who.maximum(turn.state.rules), damage, knock_out)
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
            **source_fields(source),
        )
    )
    if not hurts:
        return
    cause = hit_from(source)
    if is_spared or (who.hp and KNOCKED_OUT in who.timers):  # damage makes their hour's rest begin again
        turn.emit(events.KnockedOut(who=who.id, seconds=HOUR))
        concentration.end(turn, who)
    elif who.hp:
        concentration.save_to_keep(turn, who, damage, edge)
    elif who.minion:
        turn.emit(Died(who=who.id, cause=cause))
    elif is_massive:
        turn.emit(Died(who=who.id, cause=f"{cause}, which did massive damage"))
    else:
        if who.stable or not was_down:
            turn.emit(events.Fell(who=who.id))
        if was_down:
            mark_failures(turn, who, 2 if critical else 1, f"{cause} while at 0 hit points")
    if paused and who.hp:
        rests.interrupt(turn, who, paused)


class Hit(EdgeOptions, Each):
    """Defences count first, then temporary hit points. A label gives its type to all since the last label.
    Dice: the damage, then any concentration save, which is what the bonus and advantage are for.

    wyrdlog hit Ada 8d6 --type fire --from Mage
    wyrdlog hit Ada "2d10+6[piercing]+1d6[fire]" --critical
    """

    tag = "5e.hit"
    rolls = True
    amount: Amount
    damage_type: TypeOption = None
    critical: Annotated[bool, Option("Its dice are rolled twice, and at 0 hit points it is two failures.")] = False
    knock_out: KnockOut = False
    source: Source = None

    def each(self, turn: Turn, who: Sheet) -> None:
        rolled = rolled_once(turn, pieces_of(self.amount, self.damage_type or ""), self.source, self.critical)
        take_damage(turn, who, rolled, self.source, critical=self.critical, knock_out=self.knock_out, edge=self.edge)


class Wither(Each):
    """Lowers their hit point maximum, or a score, until a long rest. At a maximum of 0 they die.

    wyrdlog wither Ada 3d6 --from Wraith
    wyrdlog wither Ada 1d4 --ability str
    """

    tag = "5e.wither"
    summary = "Lower their hit point maximum, or a score, until a long rest"
    rolls = True
    amount: Amount
    ability: Annotated[Ability | None, Option("Lower this score, and not the maximum.", "ABILITY")] = None
    source: Source = None

    def each(self, turn: Turn, who: Sheet) -> None:
        left = who.score(self.ability) if self.ability else who.max_hp - who.drained.get("hp", 0)
        amount = min(left, turn.amount(self.amount, self.source))
        turn.emit(events.Drained(who=who.id, what=self.ability or "hp", damage=amount, **source_fields(self.source)))
        die_if_fatal(turn, who)
        keep_within_maximum(turn, who)
