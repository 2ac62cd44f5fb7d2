"""Resistance, vulnerability and immunity."""

import re
from typing import Annotated, Literal

from wyrdlog.gamekit import Each, NotApplicable, Option, Refusal, Turn, Word, plain, quoted
from wyrdlog.games.fifth import events
from wyrdlog.games.fifth.events import ConditionName, DamageType, DefenceKind, Part
from wyrdlog.games.fifth.sheet import CONDITIONS, Defence, Sheet


def defended(who: Sheet, damage_type: str, rolled: int, halved: bool) -> Part:
    """Damage of one type after defences: halved for a save, halved for resistance, then doubled for vulnerability."""
    defences = who.defences_against(damage_type)
    if "immune" in defences:
        return Part(damage_type, rolled, 0, ("immune",))
    taken = rolled // 2 if halved else rolled
    if "resist" in defences:
        taken //= 2
    if "vulnerable" in defences:
        taken *= 2
    return Part(damage_type, rolled, taken, tuple(sorted(defences)))


class Resist(Each):
    """TYPE is a damage type or `all`. With --immune, it may be a condition.

    wyrdlog resist Ada fire
    wyrdlog resist Wraith slashing --when "from nonmagical weapons"
    """

    tag = "5e.resist"
    summary = "Record a resistance, an immunity or a vulnerability"
    against: Annotated[DamageType | Literal["all"] | ConditionName, Word("TYPE")]
    immune: Annotated[bool, Option("They take none of it.")] = False
    vulnerable: Annotated[bool, Option("They take double.")] = False
    when: Annotated[str, Option("It holds only then, so it is shown and not applied.", "TEXT")] = ""
    off: Annotated[bool, Option("It ends. With no other option, so does all that they have against TYPE.")] = False

    def each(self, turn: Turn, who: Sheet) -> None:
        if self.immune and self.vulnerable:
            raise Refusal("--immune and --vulnerable are at odds.", "Give one of them.")
        kind: DefenceKind = "immune" if self.immune else "vulnerable" if self.vulnerable else "resist"
        defence = Defence(kind, self.against, " ".join(re.sub("[-_]", " ", plain(self.when)).split()))
        if self.off:
            self.remove(turn, who, defence)
        elif self.against in CONDITIONS and not self.immune:
            raise Refusal(f"{self.against.title()} is a condition, which no one resists by half.", "Add --immune.")
        else:
            turn.emit(events.DefenceChanged(who=who.id, **defence._asdict()))

    def remove(self, turn: Turn, who: Sheet, named: Defence) -> None:
        ended = [
            held
            for held in who.defences
            if held.against == named.against and named.kind in ("resist", held.kind) and named.when in ("", held.when)
        ]
        if not ended:
            cause = f"{who.name} has no such defence against {named.against}."
            raise NotApplicable(cause, "See what they have with `$next`.", next=f"show {quoted(who.name)}")
        for held in ended:
            turn.emit(events.DefenceChanged(who=who.id, held=False, **held._asdict()))
