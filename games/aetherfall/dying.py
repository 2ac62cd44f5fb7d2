"""The timing track: death saves every three counts, and the aid that races them."""

from typing import Annotated, cast

from wyrdlog import gamekit as kit
from wyrdlog.games.aetherfall import events
from wyrdlog.games.aetherfall.events import AidKind, Band
from wyrdlog.games.aetherfall.rules import heal, test
from wyrdlog.games.aetherfall.sheet import COUNTS_BETWEEN_SAVES, FATAL_FAILURES, Sheet

SPEED: dict[AidKind, int] = {"medicine": 5, "mend": 5, "potion": 3}


def band(face: int) -> Band:
    return "stabilises" if face == 1 else "holds" if face <= events.HOLDS_ON else "fails" if face < 100 else "dies"


def next_count(who: kit.Character) -> int | None:
    """The counts until a character's next death save or aid, or None if they are not on the timing track."""
    if not isinstance(who, Sheet) or who.dead or who.away:
        return None
    return min(filter(None, [who.counts_to_save, *(aid.counts for aid in who.aid.values())]), default=None)


def _is_dying(who: kit.Character) -> bool:
    return isinstance(who, Sheet) and who.dying and not who.away


def refuse_longer_wait(turn: kit.Turn) -> None:
    if dying := turn.state.characters.having(_is_dying):
        names, are = kit.listed(who.name for who in dying), "is" if len(dying) == 1 else "are"
        cause = f"{names} {are} dying, so only counts may pass."
        raise kit.Refusal(cause, "Use `$next`, or add --through to play the death saves out.", next="wait 3 counts")


def run_track(turn: kit.Turn, counts: int | None) -> None:
    """Run the timing track for so many counts, or with None until no one is left on it."""
    waiting = turn.state.characters.having(next_count)
    while counts != 0 and (steps := {who.id: step for who in waiting if (step := next_count(who))}):
        step = min(*steps.values(), counts or max(steps.values()))
        waiting = [turn.sheet(id) for id in steps]
        for who in waiting:
            pass_counts(turn, cast(Sheet, who), step)
        counts = counts and counts - step
        turn.checkpoint(("counts", counts))


def pass_counts(turn: kit.Turn, who: Sheet, counts: int) -> None:
    """No aid is faster than a save, so aid that lands with a save was begun no later, and goes first."""
    turn.emit(events.CountsRan(who=who.id, counts=counts))
    for id in [id for id, aid in who.aid.items() if not aid.counts]:
        land(turn, who, id)
    if who.counts_to_save == 0:
        death_save(turn, who)


def death_save(turn: kit.Turn, who: Sheet) -> None:
    face = turn.roll(who, "death-save", 100, band)
    turn.emit(events.DeathSaveRolled(who=who.id, face=face, band=band(face), counts_to_save=COUNTS_BETWEEN_SAVES))
    if band(face) == "stabilises":
        turn.emit(events.Stabilised(who=who.id))
    elif band(face) == "dies":
        turn.emit(kit.Died(who=who.id, cause="a death save of 00"))
    elif who.failures >= FATAL_FAILURES:
        turn.emit(kit.Died(who=who.id, cause="three failed death saves"))


def land(turn: kit.Turn, who: Sheet, id: str) -> None:
    """Resolve aid that has arrived. It is wasted if its healer has fallen, or if Medicine is no longer needed."""
    aid = who.aid[id]
    healer = turn.sheet(aid.healer) if aid.healer in turn.state.characters else None
    wasted = bool(healer and kit.unable_to_tend(healer)) or (aid.kind == "medicine" and not who.dying)
    turn.emit(events.AidEnded(who=who.id, aid=id, wasted=wasted))
    if wasted:
        return
    with turn.occasion(f"entry {id.partition('.')[0]}"):
        if aid.kind != "medicine":
            with kit.healing(turn, who, kit.Ref(aid.healer, aid.healer_name) if aid.healer_name else None):
                heal(turn, who, max(0, turn.total(healer, f"{aid.kind} {who.id}", aid.amount)))
        elif test(turn, who, healer, "medicine", aid.target):
            turn.emit(events.Stabilised(who=who.id))


class Aid(kit.Each, kit.Tending):
    """It begins now, and its dice are rolled when `next` or `wait` reaches it. Medicine (5 counts) stabilises;
    Mend (5) and a potion (3) heal.

    wyrdlog aid Kael medicine --target 60 --healer Sera
    wyrdlog aid Kael potion 1d6
    """

    tag = "aetherfall.aid"
    latest_meaning = 2
    kind: Annotated[AidKind, kit.Word("medicine|mend|potion")]
    amount: Annotated[str, kit.Word("AMOUNT", kit.Kind.AMOUNT)] = ""
    target: Annotated[kit.Natural | None, kit.Option("The healer's Medicine skill.", "N")] = None
    healer: Annotated[str, kit.Option("Who gives it.", "NAME", kit.Kind.NAME)] = ""

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        is_medicine = self.kind == "medicine"
        if (self.target is not None) != is_medicine or bool(self.amount) == is_medicine:
            cause = "Medicine takes a --target; Mend and a potion take an amount."
            raise kit.Refusal(cause, "Write `aid NAME medicine --target 60`, or `aid NAME potion 1d6`.")
        if is_medicine and not who.dying:
            raise kit.NotApplicable(f"{who.name} is not dying.", "For medical care, use `$next`.", next="rest --care")
        name = kit.able_healer(turn, self.healer).name if self.healer else ""
        turn.emit(
            events.AidBegan(
                who=who.id,
                aid=turn.new_id(who.id),
                kind=self.kind,
                counts=SPEED[self.kind],
                target=self.target or 0,
                amount=self.amount,
                by=self.healer,
                source=name if self.meaning and not is_medicine else "",
            )
        )
