"""Ability checks, saving throws and attacks."""

from contextlib import nullcontext
from typing import Annotated, Literal, Self, cast

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import d20, damage_rolls, events
from wyrdlog.games.fifth.d20 import USUAL_TARGET, Edge, EdgeOptions
from wyrdlog.games.fifth.damage import (
    EVADES,
    PARRIES,
    Harming,
    KnockOut,
    TypeOption,
    outcome_on,
    rolled_once,
    softens,
    take_damage,
)
from wyrdlog.games.fifth.damage_rolls import Piece, pieces_of
from wyrdlog.games.fifth.dying import death_save, refuse_a_second_death_save
from wyrdlog.games.fifth.events import ABILITY_NAMES, Ability, D20Tested
from wyrdlog.games.fifth.sheet import HELPLESS, SKILLS, Sheet, is_2014

ABILITY_WORDS = {word: ability for ability, name in ABILITY_NAMES.items() for word in (ability, name.lower())}
CHECK_WORDS = ABILITY_WORDS | {skill: skill for skill in SKILLS}

Target = Annotated[kit.Natural, kit.Option("The number to meet or beat.", "N")]


def damage_of(amount: str, damage_type: str | None, **options: bool) -> tuple[Piece, ...]:
    """The pieces of a roll's damage. They are read before the roll, so a typo is refused however the d20 falls."""
    if amount:
        return pieces_of(amount, damage_type or "")
    kit.refuse_without_damage(type=damage_type, **options)
    return ()


class Check(EdgeOptions, kit.Each):
    """d20 + modifier against 10 unless told. A skill uses the sheet's bonus for it, or else its ability.
    Conditions count by themselves.

    wyrdlog check Ada dex --vs 15 --bonus 3 --advantage
    """

    tag = "5e.check"
    latest_meaning = 2
    rolls = True
    answers = True
    rolls_with = ("check",)
    bonus: kit.SeatBonus = 0
    ability: Annotated[str, kit.Word("ABILITY", words=CHECK_WORDS)]
    vs: Target = USUAL_TARGET
    sight: Annotated[bool, kit.Option("It depends on sight.", for_seats=True)] = False
    hearing: Annotated[bool, kit.Option("It depends on hearing.", for_seats=True)] = False

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        ability = SKILLS.get(self.ability) or cast(Ability, self.ability)
        needs = {"blinded": self.sight, "deafened": self.hearing, "unconscious": self.sight or self.hearing}
        if causes := who.having(*(condition for condition, counts in needs.items() if counts)):
            turn.emit(d20.failure(who, "check", ability, self.vs, causes))
        else:
            d20.ability_check(turn, who, "check", ability, self.ability, self.vs, self.edge)


class Save(EdgeOptions, Harming, kit.Each):
    """d20 + modifier against 10 unless told, or with `death` one death save. With --damage, a failure is a hit.

    wyrdlog save party dex --vs 15 --damage 8d6 --type fire --half
    wyrdlog save Ada death
    """

    tag = "5e.save"
    rolls = True
    answers = True
    rolls_with = ("save",)
    bonus: kit.SeatBonus = 0
    ability: Annotated[Ability | Literal["death"], kit.Word("ABILITY", words={**ABILITY_WORDS, "death": "death"})]
    vs: Target = USUAL_TARGET
    damage: Annotated[str, kit.Option("A hit, if they fail.", "AMOUNT", kit.Kind.AMOUNT)] = ""
    damage_type: TypeOption = None
    half: Annotated[bool, kit.Option("A success still takes half.")] = False
    source: kit.Source = None

    def spelled_out(self, at: kit.TypedAt) -> Self:
        if self.ability == "death" and at.state.fight:
            refuse_a_second_death_save(at, self.who)
        return self

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        pieces = damage_of(self.damage, self.damage_type, half=self.half)
        if self.ability == "death":
            self.against_death(turn, who)
            return
        against = self.source.name if self.source else ""
        saved = d20.saving_throw(turn, who, "save", self.ability, self.vs, self.edge, against)
        evades = self.half and self.evades(turn, who)
        if pieces and not (saved and (evades or not self.half)):
            rolled = rolled_once(turn, pieces, self.source)
            take_damage(turn, who, rolled, self.source, halved=saved or evades, is_mundane=self.is_mundane)

    def evades(self, turn: kit.Turn, who: Sheet) -> bool:
        """Whether an effect such as Evasion makes this save one of half damage or none."""
        for effect in who.effects_on(EVADES):
            if any(self.ability in one.value.split(",") for one in effect.modifiers) and not d20.unable(who):
                turn.emit(events.Evaded(who=who.id, title=effect.title, secret=effect.secret))
                return True
        return False

    def against_death(self, turn: kit.Turn, who: Sheet) -> None:
        if self.damage or self.source:
            raise kit.Refusal("A death save has no damage and no source.", "Leave out --damage and --from.")
        if who.status != "dying":
            raise kit.NotApplicable(f"{who.name} is {who.status}, and not dying.", "Only the dying make death saves.")
        if who.is_undying:
            raise kit.NotApplicable(f"{who.name} makes no death saves.", "They regenerate or die as their turn starts.")
        death_save(turn, who, self.edge, self.vs)


class Attack(kit.Attacking, EdgeOptions, Harming):
    """d20 + bonus against their AC, with both sides' conditions. Its damage is in the same entry, so overturning
    the roll takes the damage with it. Dice: the d20 or d20s, then as for `hit`.

    wyrdlog attack Orc Ada --bonus 5 --damage 1d12+3 --type slashing
    """

    tag = "5e.attack"
    damage_type: TypeOption = None
    ranged: Annotated[bool, kit.Option("From more than 5 feet away, with a missile or with reach.")] = False
    knock_out: KnockOut = False

    def check_words(self) -> None:
        damage_of(self.damage, self.damage_type, knock_out=self.knock_out)

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        pieces = damage_of(self.damage, self.damage_type, knock_out=self.knock_out)
        kit.refuse_if_unable(who, "attack")
        target = self.victim(turn)
        if is_caused_by(target, who, "charmed"):
            cause = f"{who.name} is charmed by {target.name}, and cannot attack them."
            raise kit.unable_by(who, "charmed").refusal(cause)
        with turn.occasion(f"attacker {who.id}") if self.is_for_a_group else nullcontext():
            bearing = kit.Bearing(turn, who, "attack", (), self.bonus, target)
            tested = self.roll_to_hit(bearing, who, target)
            if tested.success and pieces:
                turn.checkpoint(("hit", who.id, tested.critical))
                outcome = outcome_on(turn, target, self.knock_out, self.is_mundane)
                rolled = damage_rolls.roll(turn, who, pieces, tested.critical, outcome, bearing)
                take_damage(
                    turn,
                    target,
                    rolled,
                    kit.Ref(who.id, who.name),
                    critical=tested.critical,
                    halved=softens(turn, target),
                    knock_out=self.knock_out,
                    is_mundane=self.is_mundane,
                )
            else:
                self.miss(bearing)
        if self.is_for_a_group:
            turn.checkpoint(("attacked", who.id))

    def roll_to_hit(self, bearing: kit.Bearing, who: Sheet, target: Sheet) -> D20Tested:
        """Roll the d20. A 1 misses. A 20 is critical, and so is any melee hit on the unconscious or paralyzed."""
        is_helpless = not self.ranged and bool(target.having("unconscious", "paralyzed"))
        criticals = range(1, 21) if is_helpless else (20,)
        rules = bearing.turn.state.rules
        edge = d20.with_exhaustion(rules, who, self.circumstances(who, target, rules))
        parries, ac = target.effects_on(PARRIES)[:1], target.ac
        parry = sum(max(map(int, one.modifiers[0].value.split(","))) for one in parries)
        tested = d20.test(bearing, "attack", ac, edge, naturals=True, marked=criticals, parry=parry)
        critical = tested.success and tested.face in criticals
        tested = bearing.record(tested.but(critical=critical, against=target.name, against_npc=target.npc))
        if tested.target != ac:
            kit.end_effect(bearing.turn, target, target.effects[parries[0].effect], "used")
        return tested

    def circumstances(self, who: Sheet, target: Sheet, rules: kit.HouseRules) -> Edge:
        """The typed edge, and what both sides' conditions add to it."""
        openings, cover = target.having("blinded", "restrained", *HELPLESS), target.having("invisible")
        if self.ranged:
            cover += target.having("prone")
        else:
            openings += target.having("prone")
        troubles = who.having("blinded", "frightened", "poisoned", "prone", "restrained")
        if who.has("grappled") and not (is_2014(rules) or is_caused_by(target, who, "grappled")):
            troubles += ("grappled",)
        return self.edge.plus(
            advantages=(*who.having("invisible"), *(f"target {name}" for name in openings)),
            disadvantages=(*troubles, *(f"target {name}" for name in cover)),
        )


def is_caused_by(other: Sheet, who: Sheet, condition: str) -> bool:
    source = kit.Ref(other.id, other.name)
    return who.has(condition) and any(kit.is_from(held, source) for held in who.conditions[condition])
