"""Aetherfall's rules: a sheet's numbers, checks, harm and recovery. `dying.py` has the timing track."""

from collections.abc import Mapping
from typing import Annotated, get_args

from wyrdlog import gamekit as kit
from wyrdlog.games.aetherfall import events
from wyrdlog.games.aetherfall.events import D100Tested, Soak
from wyrdlog.games.aetherfall.sheet import COUNTS_BETWEEN_SAVES, FATAL_FAILURES, Sheet

# A new sheet, and the bounds of its numbers

HUMAN = (-3, 3)
MONSTROUS = (-100, 100)


def starting_numbers(turn: kit.Turn, blank: Sheet, given: dict[str, int]) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for kind in get_args(Soak):
        if most := given.get(f"max_{kind}", given.get(kind)):
            numbers |= {f"max_{kind}": most, kind: most}
    return numbers | given


def after_adjust(turn: kit.Turn, who: Sheet, given: Mapping[str, int]) -> None:
    """Raise the maximum to match a soak that was set above it, since that is new armour."""
    for kind in get_args(Soak):
        if who.soak(kind) > who.max_soak(kind) and f"max_{kind}" not in given:
            turn.emit(kit.Adjusted(who=who.id, field=f"max_{kind}", value=who.soak(kind)))


def bounds(who: Sheet, rules: kit.HouseRules) -> dict[str, tuple[int, int]]:
    return {
        **dict.fromkeys(("br", "pw"), MONSTROUS if who.npc else HUMAN),
        **{kind: (0, who.max_soak(kind)) for kind in get_args(Soak)},
        "wounds": (0, who.collapse_at(rules)),
        "exhaustion": (0, who.exhaustion_track(rules).boxes),
        "failures": (0, FATAL_FAILURES if who.dead else FATAL_FAILURES - 1),
    }


# The d100 check, with both tracks' penalties off its target


def test(
    turn: kit.Turn, who: Sheet, roller: kit.Character | None, purpose: str, target: int, bonus: int | str = 0
) -> bool:
    """Roll d100 at or under the target, less the roller's penalty. 01 always succeeds and 00 always fails."""
    penalty = roller.penalty(turn.state.rules) if isinstance(roller, Sheet) else 0

    def succeeds(face: int, added: int) -> bool:
        return face == 1 or face <= min(99, target + penalty + added)

    bearing = kit.Bearing(turn, roller, "check" if isinstance(roller, Sheet) else "", [purpose], bonus)
    # One healer may have two patients, and neither's die may ever pass to the other.
    thrown = bearing.throw(purpose if roller is who else f"{purpose} {who.id}", "d100", succeeds, under=True)
    tested = D100Tested(
        who=who.id,
        by=roller.id if roller and roller is not who else "",
        purpose=purpose,
        penalty=penalty,
        total=thrown.kept,
        target=target + penalty + thrown.added,
        success=succeeds(thrown.kept, thrown.added),
        applied=thrown.applied,
    )
    return bearing.record(tested).success


def refuse_if_down(who: Sheet) -> None:
    if who.dying or who.stable:
        cause = f"{who.name} is {who.status} and cannot act."
        raise kit.NotApplicable(cause, "`$next` wakes them.", next=f"heal {kit.quoted(who.name)} 1")


class Check(kit.Each):
    """d100 at or under the target, less their penalty.

    wyrdlog check Kael 66 --bonus 10
    """

    tag = "aetherfall.check"
    rolls = True
    answers = True
    rolls_with = ("check",)
    target: Annotated[kit.Natural, kit.Word("TARGET")]
    bonus: Annotated[int | str, kit.Option("Added to the target.", "N", kit.Kind.BONUS, for_seats=True)] = 0

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        refuse_if_down(who)
        test(turn, who, who, "check", self.target, self.bonus)


# Wounds and exhaustion

WEAR_CHANCE = 25
CRUSHING_WEAR_CHANCE = 50


def wound(turn: kit.Turn, who: Sheet, damage: int, cause: str) -> None:
    """Mark wounds, up to collapse. More add no failure, but they start a stable character dying again."""
    if not damage:
        return
    boxes_left = max(0, who.collapse_at(turn.state.rules) - who.wounds)
    if boxes_left:
        turn.emit(events.Wounded(who=who.id, boxes=min(damage, boxes_left)))
    if damage >= boxes_left and who.minion:
        turn.emit(kit.Died(who=who.id, cause=cause))
    elif (damage >= boxes_left or who.stable) and not who.dying:
        turn.emit(events.Collapsed(who=who.id, counts_to_save=COUNTS_BETWEEN_SAVES))


class Hit(kit.Each):
    """Soak comes off it. A hit that gets through may wear the armour. Dice: the damage, then wear.

    wyrdlog hit Kael 2d8 --ballistic --from rifleman
    """

    tag = "aetherfall.hit"
    rolls = True
    amount: kit.Amount
    source: kit.Source = None
    ballistic: Annotated[bool, kit.Option("It meets ballistic soak, not martial.")] = False
    crushing: Annotated[bool, kit.Option("It wears armour twice as often.")] = False
    bypass: Annotated[bool, kit.Option("It ignores armour.")] = False
    speed: Annotated[kit.Speed | None, kit.Option("The counts that it takes its source, for `next`.", "N")] = None

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        if self.bypass and self.crushing and turn.at_table:
            raise kit.Refusal("A hit that ignores armour cannot wear it.", "Give either --bypass or --crushing.")
        if self.speed:
            if not (self.source and self.source.id):
                raise kit.Refusal(
                    "--speed is for the character who strikes.", "Name them with --from, or leave it out."
                )
            turn.emit(kit.SpeedUsed(who=self.source.id, speed=self.speed))
        amount = turn.amount(self.amount, self.source)
        kind: Soak = "ballistic" if self.ballistic else "martial"
        soak = 0 if self.bypass else who.soak(kind)
        damage = max(0, amount - soak)
        turn.emit(
            events.HitTaken(who=who.id, amount=amount, kind=kind, damage=damage, **kit.source_fields(self.source))
        )
        if damage and soak and self.wears(turn.roll(who, "armour-wear", 100, self.wears)):
            turn.emit(events.ArmourWorn(who=who.id, kind=kind))
        wound(turn, who, damage, kit.hit_from(self.source))

    def wears(self, face: int) -> bool:
        return face <= (CRUSHING_WEAR_CHANCE if self.crushing else WEAR_CHANCE)


class Drain(kit.Each):
    """What the exhaustion track cannot hold becomes wounds at half rate, past any armour.

    wyrdlog drain Kael 1d10 --from flashbang
    """

    tag = "aetherfall.drain"
    summary = "Deal exhaustion"
    rolls = True
    amount: kit.Amount
    source: kit.Source = None

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        amount = turn.amount(self.amount, self.source)
        boxes = min(amount, max(0, who.exhaustion_track(turn.state.rules).boxes - who.exhaustion))
        turn.emit(events.Drained(who=who.id, damage=amount, boxes=boxes, **kit.source_fields(self.source)))
        if excess := amount - boxes:
            turn.emit(events.Overflowed(who=who.id, excess=excess, damage=excess // 2))
            wound(turn, who, excess // 2, "exhaustion that overflowed into wounds")


# Healing, rest and armour repair


def heal(turn: kit.Turn, who: Sheet, points: int) -> None:
    """Heal wounds. Regaining any hit point wakes a character and clears their failures."""
    turn.emit(events.WoundsHealed(who=who.id, boxes=min(points, who.wounds)))
    if points and (who.status != "alive" or who.failures):
        turn.emit(events.Woke(who=who.id))


def next_rest(who: Sheet, passing: kit.Passing) -> int | None:
    return kit.HOUR - passing.rested % kit.HOUR if who.wounds or who.exhaustion else None


def rest(turn: kit.Turn, who: Sheet, passing: kit.Passing, seconds: int) -> None:
    """Each whole hour heals d4 wounds, or 2d4 with care, and then d8 exhaustion."""
    hour, part = divmod(passing.rested, kit.HOUR)
    if part or not (who.wounds or who.exhaustion):
        return
    turn.emit(events.HourRested(who=who.id, hour=hour))
    with turn.occasion(f"hour {hour - passing.carried // kit.HOUR}"):
        if who.wounds:
            heal(turn, who, turn.total(who, "rest", "2d4" if passing.care else "1d4"))
        if who.exhaustion:
            turn.emit(events.ExhaustionEased(who=who.id, boxes=min(who.exhaustion, turn.roll(who, "rest", 8))))


class Heal(kit.Each):
    """At once, with no wait on the timing track. Any hit point wakes the dying.

    wyrdlog heal Kael 1d6
    """

    tag = "aetherfall.heal"
    rolls = True
    amount: kit.Amount
    source: kit.Source = None

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        with kit.healing(turn, who, self.source):
            heal(turn, who, turn.amount(self.amount, self.source))


class Repair(kit.Each):
    """Restores worn soak, after a check if a target is given.

    wyrdlog repair Kael martial 2 --target 55
    """

    tag = "aetherfall.repair"
    rolls = True
    answers = True
    rolls_with = ("check",)
    kind: Annotated[Soak, kit.Word("martial|ballistic")]
    points: Annotated[kit.Positive, kit.Word("N")] = 1
    target: Annotated[kit.Natural | None, kit.Option("Their Metalworking or Repair skill.", "N")] = None

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        wear = who.max_soak(self.kind) - who.soak(self.kind)
        if not wear:
            raise kit.NotApplicable(f"{who.name}'s {self.kind} armour is not worn down.", "There is nothing to repair.")
        if self.target is not None:
            refuse_if_down(who)
        if self.target is None or test(turn, who, who, "repair", self.target):
            turn.emit(events.ArmourRepaired(who=who.id, kind=self.kind, amount=min(wear, self.points)))
