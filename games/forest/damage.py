"""Damage in the Bleak Forest. `Hit` is the command, and `Blow.land` and `take_damage` are its rules.

A shield and armour reduce a hit, and what is left comes off Vitality. Falling to 0 Vitality brings the Critical Damage
Check. Damage past that goes to an attribute and leaves an injury, and at 0 Corpus the character dies.
"""

from typing import Annotated

from wyrdlog import gamekit as kit
from wyrdlog.games.forest import conditions, events
from wyrdlog.games.forest.d20 import DIFFICULT, EVEN, Edge, EdgeOptions, Might, might_of, test
from wyrdlog.games.forest.events import Attribute
from wyrdlog.games.forest.sheet import Sheet, might, tier


class Blow(kit.Form):
    """The options that say how a hit lands, which `hit`, `save` and `attack` share."""

    to: Annotated[Attribute, kit.Option("The attribute behind Vitality.", "ATTRIBUTE")] = "corpus"
    bypass: Annotated[bool, kit.Option("It ignores armour.")] = False
    pierce: Annotated[kit.Natural, kit.Option("It ignores this much armour.", "N")] = 0
    absorb: Annotated[bool, kit.Option("Absorb the Blow on a shield.", label="Absorb the Blow", is_usual=True)] = False
    defence: Annotated[str, kit.Option("A defence declared against it.", "TEXT")] = ""
    slay: Annotated[bool, kit.Option("It can bring down a Tier III creature.")] = False

    def land(
        self,
        turn: kit.Turn,
        who: Sheet,
        amount: int,
        source: kit.Ref | None,
        might: int,
        edge: Edge = EVEN,
        melee: int = 0,
        halved: bool = False,
    ) -> None:
        """Land a hit: add its bonuses, take off the shield and armour, and apply what is left.

        `edge` is for the Critical Damage Check, `melee` is the attacker's Corpus modifier, and `halved` follows a save.
        """
        force = max(0, amount + melee + might) // (2 if halved else 1)
        self.declare_defences(turn, who, might)
        shield = who.best_shield if self.absorb else None
        absorbed = min(force, who.shield_kind(shield).absorbs) if shield else 0
        is_armoured = self.to == "corpus" and not self.bypass
        armour = max(0, who.armour_rating(with_shield=not self.absorb) - self.pierce) if is_armoured else 0
        damage = max(0, force - absorbed - armour)
        turn.emit(
            events.HitTaken(
                who=who.id,
                amount=amount,
                to=self.to,
                melee=melee,
                might=might,
                halved=halved,
                absorbed=absorbed,
                armour=armour,
                damage=damage,
                **kit.source_fields(source),
            )
        )
        if shield and absorbed:
            damage_shield(turn, who, shield, absorbed)
        for charm in who.conditions.get("charmed", ()):  # harm from the charmer breaks it
            if source and kit.is_from(charm, source):
                conditions.end_case(turn, who, charm)
        if 0 < who.vitality <= damage and is_primordial(who) and not self.slay:
            withstand(turn, who, self.to)
        else:
            take_damage(turn, who, damage, self.to, edge, kit.hit_from(source))

    def refuse_options_of_a_hit(self, turn: kit.Turn, might: int) -> None:
        """Refuse these options on a roll with no damage. `--absorb` is allowed against Tier III, which uses it up."""
        if turn.at_table:
            absorb = self.absorb and tier(might) < 3
            kit.refuse_without_damage(
                to=self.to != "corpus", bypass=self.bypass, pierce=self.pierce, absorb=absorb, slay=self.slay
            )

    def declare_defences(self, turn: kit.Turn, who: Sheet, might: int) -> None:
        """Record any defence that the target declares, or refuse one that they cannot make."""
        if (self.absorb or self.defence) and (cause := conditions.unable(who)):
            deed, option = ("Absorb the Blow", "--absorb") if self.absorb else ("declare a defence", "--defence")
            raise kit.Refusal(
                f"{who.name} is {cause.state} and cannot {deed}.", f"Leave out {option}. {cause.hint}", next=cause.next
            )
        if self.absorb and not who.best_shield:
            raise kit.Refusal(
                f"{who.name} has no shield to Absorb the Blow with.",
                "Leave out --absorb. Or give one, as a shield: `$next`.",
                next=f"give {kit.quoted(who.name)} targe --shield shield",
            )
        overwhelmed = tier(might) == 3
        for defence in filter(None, (self.defence, "Absorb the Blow" if self.absorb and overwhelmed else "")):
            turn.emit(events.DefenceSpent(who=who.id, defence=defence, overwhelmed=overwhelmed))


class Hit(EdgeOptions, Blow, kit.Each):
    """Armour comes off it, then Vitality. The bonus and Advantage are for the Critical Damage Check.
    Dice: the damage, that check, then for a Severe Condition a d6 and a d100.

    wyrdlog hit Mira 2d6+1 --from wolf
    wyrdlog hit Mira 19 --from wolf --dice 13
    """

    tag = "forest.hit"
    rolls = True
    rolls_with = ("save",)
    amount: kit.Amount
    source: kit.Source = None
    might: Might = None

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        amount = turn.amount(self.amount, self.source)
        self.land(turn, who, amount, self.source, might_of(turn, self.source, self.to, self.might), self.edge)


def take_damage(turn: kit.Turn, who: Sheet, damage: int, attribute: Attribute, edge: Edge, cause: str) -> None:
    """Take damage off Vitality. At 0 the rest goes to the attribute, unless the Critical Damage Check stops it."""
    lost = min(damage, who.vitality)
    if lost:
        turn.emit(events.VitalityLost(who=who.id, amount=lost))
    if who.vitality or not damage:
        return
    if who.minion:
        turn.emit(kit.Died(who=who.id, cause=cause))
        return
    if lost and test(turn, who, "critical-damage", "corpus", DIFFICULT, edge).success:
        return
    if damage > lost:
        lose_attribute(turn, who, attribute, damage - lost, cause)
        if who.scores[attribute]:
            conditions.injure(turn, who, attribute, conditions.band(who.scores[attribute], who.maxima[attribute]))


def lose_attribute(turn: kit.Turn, who: Sheet, attribute: Attribute, amount: int, cause: str) -> None:
    """Lower an attribute. At 0 Corpus the character dies."""
    if lost := min(amount, who.scores[attribute]):
        turn.emit(events.AttributeLost(who=who.id, attribute=attribute, amount=lost))
    if attribute == "corpus" and not who.scores["corpus"]:
        turn.emit(kit.Died(who=who.id, cause=f"{cause}, which took Corpus to 0"))


def damage_shield(turn: kit.Turn, who: Sheet, shield: str, amount: int) -> None:
    turn.emit(events.ShieldDamaged(who=who.id, item=shield, amount=min(amount, who.items[shield].durability)))
    if not who.items[shield].durability:
        turn.emit(events.ShieldDestroyed(who=who.id, item=shield))


def is_primordial(who: Sheet) -> bool:
    """Whether a creature has Tier III Might in any attribute."""
    return tier(might(max(who.scores.values()))) == 3


def withstand(turn: kit.Turn, who: Sheet, attribute: Attribute) -> None:
    """Leave a Tier III creature at 1 Vitality with a Severe injury, since one hit cannot bring it down."""
    if who.vitality > 1:
        turn.emit(events.VitalityLost(who=who.id, amount=who.vitality - 1))
    turn.emit(events.SlayingWithstood(who=who.id))
    conditions.injure(turn, who, attribute, conditions.SEVERE)


class Repair(kit.Each):
    """Restores a shield's Durability. One that was destroyed is gone.

    wyrdlog repair Mira pavise 2
    """

    tag = "forest.repair"
    item: kit.ItemName
    points: Annotated[kit.Positive, kit.Word("N")] = 1

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        id = kit.require_item(who, self.item)
        item = who.items[id]
        wear = who.shield_kind(id).durability - item.durability if item.shield else 0
        if not wear:
            raise kit.NotApplicable(f"{who.name}'s {item.name} is not a damaged shield.", "There is nothing to repair.")
        turn.emit(events.ShieldRepaired(who=who.id, item=id, amount=min(wear, self.points)))
