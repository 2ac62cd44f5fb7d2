"""Rest, healing and first aid."""

from typing import Annotated, Literal, NamedTuple, Self

from wyrdlog import gamekit as kit
from wyrdlog.games.forest import conditions, events, fatigue
from wyrdlog.games.forest.conditions import MINOR, MODERATE
from wyrdlog.games.forest.d20 import AVERAGE, Edge, test
from wyrdlog.games.forest.events import Attribute
from wyrdlog.games.forest.sheet import ATTRIBUTES, Sheet

SHORT_REST = kit.WATCH
FULL_REST = 2 * kit.WATCH


def regain(turn: kit.Turn, who: Sheet, points: int, attribute: Attribute | None = None) -> None:
    if attribute is None:
        if amount := min(points, who.max_vitality - who.vitality):
            turn.emit(events.VitalityRegained(who=who.id, amount=amount))
    elif amount := min(points, who.maxima[attribute] - who.scores[attribute]):
        turn.emit(events.AttributeRegained(who=who.id, attribute=attribute, amount=amount))


def rest_blocker(who: Sheet) -> str:
    """Why a rest gives a character nothing, such as "without water", or "" if it does them good."""
    if hunger := [need for need in who.lacking if need != "rest"]:
        return f"without {kit.listed(hunger, 'or')}"
    return events.SICKENED if "sickened" in who.conditions else ""


class Progress(NamedTuple):
    """How long a rest has counted for. It counts from the end of the last thing that spoiled it."""

    fed: int = 0
    """Seconds since they were hungry, thirsty or Sickened. Fatigue and injuries go by this."""
    mending: int = 0
    """Seconds since they were any of those, or Bleeding. Points go by this."""
    slowness: int = 1
    """2 for one who was injured as the rest began."""


def is_full_rest(rested: int) -> bool:
    """Whether a Full Rest completes at this moment: at 8 hours, and after each whole day but the first."""
    return rested == FULL_REST or (rested > kit.DAY and rested % kit.DAY == 0)


def next_rest(who: Sheet, passing: kit.Passing) -> int:
    progress, left = Progress(*passing.progress), passing.seconds - passing.now
    has_more_to_gain = any(who.shortfalls({})) or conditions.injuries(who, MODERATE) or "exhausted" in who.conditions

    def until_complete(rested: int) -> int:
        if rested < FULL_REST:
            return (SHORT_REST if rested < SHORT_REST and rested + left < FULL_REST else FULL_REST) - rested
        return max(2, rested // kit.DAY + 1) * kit.DAY - rested if has_more_to_gain and not rest_blocker(who) else left

    if rest_blocker(who):
        return until_complete(passing.rested)
    return min(until_complete(progress.fed), until_complete(progress.mending))


def rest(turn: kit.Turn, who: Sheet, passing: kit.Passing, seconds: int) -> Progress:
    """Give what the last so many seconds of rest bring. A rest long enough to be Full does not also count as Short."""
    was = Progress(*passing.progress) if passing.progress else Progress(slowness=2 if conditions.injuries(who) else 1)
    left = passing.seconds - passing.now
    # One who lacked rest gains nothing until a Watch of it is done, and then gains for all of it.
    credited = 0 if "rest" in who.lacking else was.mending
    if passing.rested >= SHORT_REST:
        fatigue.provide(turn, who, "rest")
    if cause := rest_blocker(who):
        if not left:
            turn.emit(events.RecoveryBlocked(who=who.id, cause=cause))
        return was._replace(fed=0, mending=0)

    now = was._replace(fed=was.fed + seconds, mending=0 if "bleeding" in who.conditions else was.mending + seconds)
    is_short = now.fed == SHORT_REST and now.fed + left < FULL_REST
    is_full = is_full_rest(now.fed)
    if is_short or is_full:
        turn.emit(events.RestCompleted(who=who.id, full=is_full))
    if now.fed >= SHORT_REST:
        fatigue.lift_ceiling(turn, who)
    if now.mending and not who.lacking:
        _mend(turn, who, credited, now)
    elif not left:
        turn.emit(events.RecoveryBlocked(who=who.id, cause="without rest" if who.lacking else events.BLEEDING))
    if who.fatigue and (is_short or is_full):
        turn.emit(events.FatigueRemoved(who=who.id, markers=who.fatigue if is_full else 1))
    if is_full or was.fed < SHORT_REST <= now.fed:
        conditions.expire(turn, who, *conditions.injuries(who, MODERATE if is_full else MINOR))
    if is_full:
        conditions.end(turn, who, "exhausted")
    return now


def _mend(turn: kit.Turn, who: Sheet, since: int, now: Progress) -> None:
    """Restore 1 Vitality a Tick, and all of it as a Short Rest completes. An injury doubles both times."""
    pace, is_full = kit.TICK * now.slowness, is_full_rest(now.mending)
    is_whole = is_full or since < SHORT_REST * now.slowness <= now.mending
    regain(turn, who, who.max_vitality if is_whole else now.mending // pace - since // pace)
    if is_full:
        for attribute in ATTRIBUTES:
            regain(turn, who, 1, attribute)


class Heal(kit.Each):
    """Any healing also stops Bleeding and ends Minor Conditions.

    wyrdlog heal Mira 1d8+2 --from Bo
    wyrdlog heal Mira 2 --attribute corpus --order 2
    """

    tag = "forest.heal"
    rolls = True
    amount: Annotated[str, kit.Word("AMOUNT", kit.Kind.AMOUNT)] = ""
    order: Annotated[
        kit.Natural, kit.Limits(le=3), kit.Option("Ends injuries up to Minor, Moderate or Severe.", "1|2|3")
    ] = 0
    attribute: Annotated[Attribute | None, kit.Option("Restore this, and not Vitality.", "ATTRIBUTE")] = None
    source: kit.Source = None

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        if not self.amount and (self.attribute or not self.order):
            raise kit.Refusal(
                "That heals nothing.",
                "Give an amount, as in `$next`, or only an --order.",
                next=f"heal {kit.quoted(who.name)} 1d6",
            )
        amount = turn.amount(self.amount, self.source) if self.amount else 0
        turn.emit(events.Healed(who=who.id, amount=amount, order=self.order))
        if amount and who.lacking:
            turn.emit(events.RecoveryBlocked(who=who.id, cause=f"without {kit.listed(who.lacking, 'or')}"))
        else:
            with kit.healing(turn, who, self.source):
                regain(turn, who, amount, self.attribute)
        conditions.end(turn, who, "bleeding", *conditions.injuries(who, max(MINOR, self.order - 1)))


class Aid(kit.Tending):
    """Takes a Tick. The healer's Anima check against 13 stops Bleeding before that Tick's loss.

    wyrdlog aid Mira first-aid --healer Bo --bonus 2
    """

    tag = "forest.aid"
    rolls = True
    answers = True
    rolls_with = ("check",)
    patient: Annotated[str, kit.Word("NAME", kit.Kind.NAME)]
    kind: Annotated[Literal["first-aid"], kit.Word("first-aid", kit.Kind.PROSE)] = "first-aid"
    healer: Annotated[str, kit.Option("Who gives it.", "NAME", kit.Kind.NAME)]
    bonus: kit.Bonus = 0
    through: kit.Through = False

    def spelled_out(self, at: kit.TypedAt) -> Self:
        if not self.through:
            kit.refuse_in_a_fight(at, "the ten minutes that first aid takes")
        return self

    def decide(self, turn: kit.Turn) -> None:
        who, healer = kit.alive(turn, self.patient), kit.alive(turn, self.healer)
        for sheet in (who, healer):
            if not isinstance(sheet, Sheet):
                raise kit.of_another_game(sheet, "aid")
        if "bleeding" not in who.conditions:
            raise kit.Refusal(f"{who.name} is not Bleeding.", "Restore Vitality with `$next` or `rest`.", next="heal")
        kit.refuse_if_unable(healer, "give first aid")
        if not self.through:  # before the roll, since a refusal must not depend on how it falls
            kit.refuse_if_deadly(turn, kit.Passing(kit.TICK))
        if test(turn, healer, "first-aid", "anima", AVERAGE, Edge(self.bonus), is_save=False, against=who.name).success:
            conditions.end(turn, who, "bleeding")
        kit.pass_time(turn, kit.Passing(kit.TICK), through=True, ends_rests=False)
