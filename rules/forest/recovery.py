"""Rest, healing and first aid."""

from typing import Annotated, Literal

from pydantic import Field

from ledger.duration import DAY, TICK, WATCH
from ledger.events import forest
from ledger.events.forest import Attribute
from ledger.refusal import Refusal
from ledger.wording import listed, quoted
from projections.forest import ATTRIBUTES, Sheet
from rules.command import Command, Each, alive, of_another_game
from rules.common.time import pass_time
from rules.fields import Bonus, Kind, Natural, Option, Through, Word
from rules.forest import conditions, fatigue
from rules.forest.checks import refuse_if_unable
from rules.forest.conditions import MINOR, MODERATE
from rules.forest.d20 import AVERAGE, Edge, test
from rules.game import Passing
from rules.turn import Turn

SHORT_REST = WATCH
FULL_REST = 2 * WATCH


def regain(turn: Turn, who: Sheet, points: int, attribute: Attribute | None = None) -> None:
    if attribute is None:
        if amount := min(points, who.max_vitality - who.vitality):
            turn.emit(forest.VitalityRegained(who=who.id, amount=amount))
    elif amount := min(points, who.maxima[attribute] - who.scores[attribute]):
        turn.emit(forest.AttributeRegained(who=who.id, attribute=attribute, amount=amount))


def unfed(who: Sheet) -> str:
    """Why a rest gives them nothing, if it does not."""
    if hunger := [need for need in who.lacking if need != "rest"]:
        return f"without {listed(hunger, 'or')}"
    return "Sickened" if "sickened" in who.conditions else ""


def next_rest(who: Sheet, passing: Passing, now: int) -> int:
    if now < FULL_REST:
        return SHORT_REST if now < SHORT_REST and passing.seconds < FULL_REST else FULL_REST
    has_more_to_gain = any(who.shortfalls({})) or conditions.injuries(who, MODERATE) or "exhausted" in who.conditions
    return max(2, now // DAY + 1) * DAY if has_more_to_gain and not unfed(who) else passing.seconds


def rest(turn: Turn, who: Sheet, passing: Passing, since: int, now: int) -> None:
    """A rest gives the best that fits: a Full Rest at 8 hours, and one more for each whole day after the first."""
    if now >= SHORT_REST:
        fatigue.provide(turn, who, "rest")
    if cause := unfed(who):
        if now == passing.seconds:
            turn.emit(forest.RecoveryBlocked(who=who.id, cause=cause))
        return
    is_short = now == SHORT_REST and passing.seconds < FULL_REST
    is_full = now == FULL_REST or (now > DAY and now % DAY == 0)
    if is_short or is_full:
        turn.emit(forest.RestCompleted(who=who.id, full=is_full))
    if now >= SHORT_REST:
        fatigue.lift_ceiling(turn, who)
    if "bleeding" not in who.conditions and not who.lacking:
        regain(turn, who, _vitality_rested(who, passing, since, now))
        for attribute in ATTRIBUTES if is_full else ():
            regain(turn, who, 1, attribute)
    elif now == passing.seconds:
        turn.emit(forest.RecoveryBlocked(who=who.id, cause="without rest" if who.lacking else "Bleeding"))
    if who.fatigue and (is_short or is_full):
        turn.emit(forest.FatigueRemoved(who=who.id, markers=who.fatigue if is_full else 1))
    if is_full or since < SHORT_REST <= now:
        conditions.expire(turn, who, *conditions.injuries(who, MODERATE if is_full else MINOR))
    if is_full:
        conditions.end(turn, who, "exhausted")


def _vitality_rested(who: Sheet, passing: Passing, since: int, now: int) -> int:
    """One a Tick, and all of it by a Short Rest. An injury held as the rest began doubles both times."""
    slowness = 2 if conditions.injuries(passing.rester) else 1
    if now >= SHORT_REST * slowness:
        return who.max_vitality
    return now // (TICK * slowness) - since // (TICK * slowness)


class Heal(Each):
    """Any healing also stops Bleeding and ends Minor Conditions.

    wyrdlog heal Mira 1d8+2
    wyrdlog heal Mira 2 --attribute corpus --order 2
    """

    tag = "forest.heal"
    rolls = True
    amount: Annotated[str, Word("AMOUNT", Kind.AMOUNT)] = ""
    order: Annotated[Natural, Field(le=3), Option("Ends injuries up to Minor, Moderate or Severe.", "1|2|3")] = 0
    attribute: Annotated[Attribute | None, Option("Restore this, and not Vitality.", "ATTRIBUTE")] = None

    def each(self, turn: Turn, who: Sheet) -> None:
        if not self.amount and (self.attribute or not self.order):
            raise Refusal(
                "That heals nothing.",
                f"Give an amount, as in `wyrdlog heal {quoted(who.name)} 1d6`, or only an --order.",
            )
        amount = turn.amount(self.amount) if self.amount else 0
        turn.emit(forest.Healed(who=who.id, amount=amount, order=self.order))
        if amount and who.lacking:
            turn.emit(forest.RecoveryBlocked(who=who.id, cause=f"without {listed(who.lacking, 'or')}"))
        else:
            regain(turn, who, amount, self.attribute)
        conditions.end(turn, who, "bleeding", *conditions.injuries(who, max(MINOR, self.order - 1)))


class Aid(Command):
    """Takes a Tick. The healer's Anima check against 13 stops Bleeding before that Tick's loss.

    wyrdlog aid Mira first-aid --healer Bo --bonus 2
    """

    tag = "forest.aid"
    rolls = True
    reads_everyone = True
    answers = True
    patient: Annotated[str, Word("NAME", Kind.NAME)]
    kind: Annotated[Literal["first-aid"], Word("first-aid")]
    healer: Annotated[str, Option("Who gives it.", "NAME", Kind.NAME)]
    bonus: Bonus = 0
    through: Through = False

    def decide(self, turn: Turn) -> None:
        who, healer = alive(turn, self.patient), alive(turn, self.healer)
        for sheet in (who, healer):
            if not isinstance(sheet, Sheet):
                raise of_another_game(sheet, "aid")
        if "bleeding" not in who.conditions:
            raise Refusal(f"{who.name} is not Bleeding.", "Restore Vitality with `wyrdlog heal` or `rest`.")
        refuse_if_unable(healer, "give first aid")
        if test(turn, healer, "first-aid", "anima", AVERAGE, Edge(self.bonus), is_save=False, against=who.name).success:
            conditions.end(turn, who, "bleeding")
        pass_time(turn, Passing(TICK), through=self.through, stops=False)
