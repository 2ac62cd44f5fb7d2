"""The fifteen conditions: gaining and ending them. What they do to a roll is beside that roll."""

from typing import Annotated

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import concentration, events
from wyrdlog.games.fifth.d20 import INCAPACITATING
from wyrdlog.games.fifth.dying import die_if_spent
from wyrdlog.games.fifth.healing import come_round, keep_within_maximum, out_cold
from wyrdlog.games.fifth.sheet import CONDITIONS, FATAL_EXHAUSTION, KNOCKED_OUT, Sheet

SPELLINGS = {"paralysed": "paralyzed", "exhausted": "exhaustion"}
SHORTEST_PREFIX = 4
NEARLY = 0.9
"""Alike but for a letter left out or doubled. One that is changed may make another word: charged, or stunted."""


def condition_called(typed: str) -> str:
    """`stun` is Stunned. A word that begins none of the fifteen is a condition of the table's own."""
    word = kit.plain(typed)
    begun = (name for name in CONDITIONS if len(word) >= SHORTEST_PREFIX and name.startswith(word))
    return SPELLINGS.get(word) or next(begun, word)


def refuse_a_slip(word: str) -> None:
    """As a condition of the table's own, `posioned` would change no roll, and no one would notice."""
    from difflib import SequenceMatcher

    for name in CONDITIONS:
        is_nearly = sorted(word) == sorted(name) or SequenceMatcher(None, word, name).ratio() > NEARLY
        if is_nearly and word[0] == name[0]:
            raise kit.Refusal(f"There is no condition called '{word}'.", f"Did you mean {name}?")


def exhaust(turn: kit.Turn, who: Sheet, levels: int, source: str = "") -> None:
    if who.is_immune_to("exhaustion"):
        turn.emit(events.Unaffected(who=who.id, condition="exhaustion"))
        return
    turn.emit(events.Exhausted(who=who.id, levels=min(levels, FATAL_EXHAUSTION - who.exhaustion), source=source))
    die_if_spent(turn, who)
    keep_within_maximum(turn, who)


def ease_exhaustion(turn: kit.Turn, who: Sheet) -> None:
    keep_within_maximum(turn, who)
    turn.emit(events.ExhaustionEased(who=who.id))


class Afflict(kit.Afflict):
    """The fifteen conditions change rolls by themselves, and any other word shows on the sheet. Each `exhaustion`
    is one level. Name a charmer or a grappler with --from.

    wyrdlog afflict Ada poisoned --for 1 hour
    wyrdlog afflict Ada grappled --from Ogre
    """

    tag = "5e.afflict"
    condition: Annotated[str, kit.Word("WORD", kit.Kind.PROSE, offers=lambda who: CONDITIONS)]

    def each(self, turn: kit.Turn, who: Sheet) -> None:  # type: ignore[override]
        name = condition_called(self.condition)
        if turn.is_typed and name not in CONDITIONS:
            refuse_a_slip(name)
        if name == "exhaustion":
            if self.lasting:
                raise kit.Refusal("Exhaustion has no duration: a long rest takes off one level.", "Leave out --for.")
            exhaust(turn, who, 1, self.source.name if self.source else "")
            return
        if who.is_immune_to(name):
            turn.emit(events.Unaffected(who=who.id, condition=name))
            return
        self.give(turn, who, name)
        if name in INCAPACITATING:
            concentration.end(turn, who)
        stays_prone = "prone" in who.conditions and "prone" not in who.timers
        if name == "unconscious" and not (stays_prone or who.is_immune_to("prone")):
            turn.emit(kit.ConditionGained(who=who.id, condition="prone"))


class Cure(kit.Cure):
    """Ends it, whatever its duration, or takes off one level of exhaustion. To stand up is to cure `prone`.

    wyrdlog cure Ada prone
    """

    tag = "5e.cure"

    def each(self, turn: kit.Turn, who: Sheet) -> None:  # type: ignore[override]
        name = condition_called(self.condition)
        if name == "exhaustion" and who.exhaustion:
            ease_exhaustion(turn, who)
        elif name == "unconscious" and KNOCKED_OUT in who.timers:
            come_round(turn, who)
            kit.end_conditions(turn, who, name)
        elif name == "unconscious" and who.hp == 0 and name not in who.conditions:
            raise out_cold(who).refusal(f"{who.name} is unconscious for as long as they have 0 hit points.")
        elif name in who.conditions:
            kit.end_conditions(turn, who, name)
        else:
            super().each(turn, who)
        if who.has("unconscious") and not ("prone" in who.conditions or who.is_immune_to("prone")):
            raise kit.Refusal(f"{who.name} is unconscious, and cannot get up.", "Wake them first.")
