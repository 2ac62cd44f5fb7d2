"""Healing, temporary hit points and hit dice."""

from typing import Annotated

from wyrdlog.gamekit import Amount, Each, Option, Source, Turn, Unable, healing, quoted
from wyrdlog.games.fifth import events
from wyrdlog.games.fifth.sheet import KNOCKED_OUT, Sheet, is_2014


def keep_within_maximum(turn: Turn, who: Sheet) -> None:
    if 0 < (most := who.maximum(turn.state.rules)) < who.hp:
        turn.emit(events.HitPointsCapped(who=who.id, hp=most))


def regain(turn: Turn, who: Sheet, amount: int) -> None:
    """Restore hit points, up to the maximum. Any hit point wakes the dying and the knocked out."""
    keep_within_maximum(turn, who)
    turn.emit(events.Healed(who=who.id, amount=amount, regained=min(amount, who.maximum(turn.state.rules) - who.hp)))
    if amount:
        come_round(turn, who)


def out_cold(who: Sheet) -> Unable:
    """The reason and the remedy for whatever the unconscious cannot do."""
    return Unable("unconscious", "Any healing wakes them: `$next`.", f"heal {quoted(who.name)} 1")


def come_round(turn: Turn, who: Sheet) -> None:
    if KNOCKED_OUT in who.timers:
        turn.emit(events.CameRound(who=who.id))


def offer_temp(turn: Turn, who: Sheet, amount: int, replace: bool = False) -> None:
    turn.emit(events.TempOffered(who=who.id, amount=amount, kept=amount if replace else max(amount, who.temp)))


def spend_hit_dice(turn: Turn, who: Sheet, dice: int) -> None:
    """Roll hit dice. Each heals its face plus the Constitution modifier, and since 2024 at least 1."""
    if who.hp == 0:
        raise out_cold(who).refusal(f"{who.name} is {who.status}, and cannot spend hit dice at 0 hit points.")
    for number in range(dice):
        face, modifier = turn.roll(who, "hit-die", who.hit_die), who.modifier("con")
        turn.emit(events.HitDieSpent(who=who.id, face=face, modifier=modifier))
        regain(turn, who, max(0 if is_2014(turn.state.rules) else 1, face + modifier))
        turn.checkpoint(("hit die", who.id, number, dice))


class Heal(Each):
    """Up to their maximum. Any hit point wakes the dying, and clears their death saves.

    wyrdlog heal Ada 2d4+2 --from Cora
    """

    tag = "5e.heal"
    rolls = True
    amount: Amount
    source: Source = None

    def each(self, turn: Turn, who: Sheet) -> None:
        with healing(turn, who, self.source):
            regain(turn, who, turn.amount(self.amount, self.source))


class Temp(Each):
    """They are lost first, and last until a long rest. They never add up: the higher stays.

    wyrdlog temp Ada 1d4+4
    """

    tag = "5e.temp"
    summary = "Give temporary hit points"
    rolls = True
    amount: Amount
    replace: Annotated[bool, Option("They take the new ones, even if those are fewer.")] = False

    def each(self, turn: Turn, who: Sheet) -> None:
        offer_temp(turn, who, turn.amount(self.amount), self.replace)
