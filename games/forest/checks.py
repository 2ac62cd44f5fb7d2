"""Checks, saves and attacks."""

from typing import Annotated

from wyrdlog import gamekit as kit
from wyrdlog.games.forest import conditions, events
from wyrdlog.games.forest.d20 import AVERAGE, EASY, Edge, EdgeOptions, Level, Might, Target, might_of, test
from wyrdlog.games.forest.damage import Blow
from wyrdlog.games.forest.events import Attribute, D20Tested
from wyrdlog.games.forest.sheet import Sheet, tier

OPEN_TO_ATTACK = ("blinded", "restrained", "stunned")

SIGHT = kit.Option("It depends on sight.")
AttributeName = Annotated[Attribute, kit.Word("ATTRIBUTE")]


class Attempt(EdgeOptions):
    """The options and the roll that `check` and `attack` share."""

    vs: Target = AVERAGE
    source: kit.Source = None
    might: Might = None
    sight: Annotated[bool, SIGHT] = False
    learned: Annotated[bool, kit.Option("Use up a Learned attempt.", for_seats=True)] = False

    def attempt(
        self,
        turn: kit.Turn,
        who: Sheet,
        purpose: str,
        attribute: Attribute,
        edge: Edge,
        against: kit.Ref | None,
        bearing: kit.Bearing | None = None,
    ) -> D20Tested:
        if self.learned:
            if not who.learned:
                raise kit.Refusal(f"{who.name} has no Learned attempt.", "Leave out --learned.", about=who.id)
            turn.emit(events.LearnedAttemptUsed(who=who.id))
        if "blinded" in who.conditions and (self.sight or purpose == "attack"):
            edge = edge.plus(disadvantages=["extreme"])
        might = might_of(turn, self.source or against, attribute, self.might)
        name = against.name if against else ""
        return test(
            turn, who, purpose, attribute, self.vs, edge, is_save=False, might=might, against=name, bearing=bearing
        )


class Check(Attempt, kit.Each):
    """d20 + modifier against 13 unless told. Their Conditions count by themselves.

    wyrdlog check Mira anima --vs difficult --advantage minor
    """

    tag = "forest.check"
    rolls = True
    answers = True
    rolls_with = ("check",)
    attribute: AttributeName
    bonus: kit.SeatBonus = 0
    sight: Annotated[bool, SIGHT._replace(for_seats=True)] = False

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        self.attempt(turn, who, "check", self.attribute, self.edge, self.source)


class Save(EdgeOptions, Blow, kit.Each):
    """d20 + modifier against 10 unless told. With --damage, a failure is a hit.

    wyrdlog save party corpus --from rockfall --damage 2d6 --half
    """

    tag = "forest.save"
    rolls = True
    answers = True
    rolls_with = ("save",)
    attribute: AttributeName
    bonus: kit.SeatBonus = 0
    vs: Target = EASY
    source: kit.Source = None
    might: Might = None
    damage: Annotated[str, kit.Option("A hit, if they fail.", "AMOUNT", kit.Kind.AMOUNT)] = ""
    half: Annotated[bool, kit.Option("A success still takes half.")] = False

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        might = might_of(turn, self.source, self.attribute, self.might)
        if not self.damage:
            kit.refuse_without_damage(half=self.half)
            self.refuse_options_of_a_hit(turn, might)
        against = self.source.name if self.source else ""
        saved = test(turn, who, "save", self.attribute, self.vs, self.edge, might=might, against=against)
        if self.damage and (not saved.success or self.half or tier(might) == 3):
            self.land(turn, who, turn.amount(self.damage, self.source), self.source, might, halved=saved.success)
        else:
            self.declare_defences(turn, who, might)
        conditions.injure_by_might(turn, who, saved)


class Attack(kit.Attacking, Attempt, Blow):
    """A Corpus check that counts both sides' Conditions and the target's Might. Its damage is in the
    same entry, so overturning the roll takes the damage with it. Dice: the d20, then as for `hit`.

    wyrdlog attack Wolf Mira --damage 1d6
    """

    tag = "forest.attack"
    ranged: Annotated[bool, kit.Option("From a distance: no Corpus modifier to damage.")] = False
    using: Annotated[
        Attribute, kit.Option("What they roll with: Spiritus, for a spell. Only Corpus adds to damage.", "ATTRIBUTE")
    ] = "corpus"

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        kit.refuse_if_unable(who, "attack")
        if "frightened" in who.conditions:
            raise kit.unable_by(who, "frightened").refusal(f"{who.name} is Frightened and cannot attack.", about=who.id)
        if self.using == "spiritus" and "locked" in who.conditions:
            raise kit.unable_by(who, "locked").refusal(f"{who.name} is Locked and cannot cast.", about=who.id)
        target = self.victim(turn)
        if turn.at_table and self.source and not self.source.id:
            cause = f"An attack's --from is for another character's Might, and '{self.source.name}' is not one."
            raise kit.Refusal(cause, "Give a hazard's with --might, or say what they attack with in --why.")
        attacker = kit.Ref(who.id, who.name)
        might = might_of(turn, attacker, self.to)
        if not self.damage:
            self.refuse_options_of_a_hit(turn, might)
        edge = self.edge.plus(*self.circumstances(who, target))
        bearing = kit.Bearing(turn, who, "attack", [self.using], self.bonus, target)
        hit = self.attempt(turn, who, "attack", self.using, edge, kit.Ref(target.id, target.name), bearing).success
        if hit and self.damage:
            melee = 0 if self.ranged or self.using != "corpus" else who.modifier("corpus")
            amount = max(0, turn.amount(self.damage, attacker) + bearing.roll_damage())
            self.land(turn, target, amount, attacker, might, melee=melee)
        else:
            self.declare_defences(turn, target, might)
            self.miss(bearing)

    def circumstances(self, who: Sheet, target: Sheet) -> tuple[list[Level], list[Level]]:
        """The Advantages and Disadvantages that Conditions bring to this attack."""
        prone = "prone" in target.conditions
        openings = sum(name in target.conditions for name in OPEN_TO_ATTACK) + (prone and not self.ranged)
        troubles = ("slowed" in who.conditions) + (prone and self.ranged)
        moderate: list[Level] = ["moderate"]
        return moderate * openings, moderate * troubles
