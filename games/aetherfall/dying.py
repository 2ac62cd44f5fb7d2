"""Going down: death saves every three counts, and the aid that races them."""

from typing import Annotated

from wyrdlog.games.aetherfall import events
from wyrdlog.games.aetherfall.checks import test
from wyrdlog.games.aetherfall.events import AidKind, Band
from wyrdlog.games.aetherfall.recovery import heal
from wyrdlog.games.aetherfall.sheet import COUNTS_BETWEEN_SAVES, FATAL_FAILURES, Sheet
from wyrdlog.ledger.events.core import Died
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable
from wyrdlog.rules.common.acting import Tending, able_healer, unable_to_tend
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Kind, Natural, Option, Word
from wyrdlog.rules.turn import Turn

SPEED: dict[AidKind, int] = {"medicine": 5, "mend": 5, "potion": 3}


def band(face: int) -> Band:
    return "stabilises" if face == 1 else "holds" if face < 50 else "fails" if face < 100 else "dies"


def next_count(who: Sheet) -> int | None:
    return min(filter(None, [who.counts_to_save, *(aid.counts for aid in who.aid.values())]), default=None)


def counts_pass(turn: Turn, who: Sheet, counts: int) -> None:
    """No aid is faster than a save, so aid that lands with one was begun no later, and goes first."""
    turn.emit(events.CountsRan(who=who.id, counts=counts))
    for id in [id for id, aid in who.aid.items() if not aid.counts]:
        land(turn, who, id)
    if who.counts_to_save == 0:
        death_save(turn, who)


def death_save(turn: Turn, who: Sheet) -> None:
    face = turn.roll(who, "death-save", 100, band)
    turn.emit(events.DeathSaveRolled(who=who.id, face=face, band=band(face), counts_to_save=COUNTS_BETWEEN_SAVES))
    if band(face) == "stabilises":
        turn.emit(events.Stabilised(who=who.id))
    elif band(face) == "dies":
        turn.emit(Died(who=who.id, cause="a death save of 00"))
    elif who.failures >= FATAL_FAILURES:
        turn.emit(Died(who=who.id, cause="three failed death saves"))


def land(turn: Turn, who: Sheet, id: str) -> None:
    aid = who.aid[id]
    healer = turn.sheet(aid.healer) if aid.healer in turn.state.characters else None
    wasted = bool(healer and unable_to_tend(healer)) or (aid.kind == "medicine" and not who.dying)
    turn.emit(events.AidEnded(who=who.id, aid=id, wasted=wasted))
    if wasted:
        return
    with turn.occasion(f"entry {id.partition('.')[0]}"):
        if aid.kind != "medicine":
            heal(turn, who, max(0, turn.total(healer, f"{aid.kind} {who.id}", aid.amount)))
        elif test(turn, who, healer, "medicine", aid.target):
            turn.emit(events.Stabilised(who=who.id))


class Aid(Each, Tending):
    """It begins now, and its dice are rolled when `wait` reaches it. Medicine (5 counts) stabilises;
    Mend (5) and a potion (3) heal.

    wyrdlog aid Kael medicine --target 60 --healer Sera
    wyrdlog aid Kael potion 1d6
    """

    tag = "aetherfall.aid"
    kind: Annotated[AidKind, Word("medicine|mend|potion")]
    amount: Annotated[str, Word("AMOUNT", Kind.AMOUNT)] = ""
    target: Annotated[Natural | None, Option("The healer's Medicine skill.", "N")] = None
    healer: Annotated[str, Option("Who gives it.", "NAME", Kind.NAME)] = ""

    def tended_by(self) -> str:
        return self.healer

    def each(self, turn: Turn, who: Sheet) -> None:
        is_medicine = self.kind == "medicine"
        if (self.target is not None) != is_medicine or bool(self.amount) == is_medicine:
            raise Refusal(
                "Medicine takes a --target; Mend and a potion take an amount.",
                "Write `aid NAME medicine --target 60`, or `aid NAME potion 1d6`.",
            )
        if is_medicine and not who.dying:
            raise NotApplicable(f"{who.name} is not dying.", "For medical care, use `$next`.", next="rest --care")
        if self.healer:
            able_healer(turn, self.healer)
        turn.emit(
            events.AidBegan(
                who=who.id,
                aid=turn.new_id(who.id),
                kind=self.kind,
                counts=SPEED[self.kind],
                target=self.target or 0,
                amount=self.amount,
                by=self.healer,
            )
        )
