"""The fifteen conditions, and concentration. What a condition does to a roll is written beside that roll."""

from difflib import SequenceMatcher
from typing import Annotated

from wyrdlog import gamekit as kit
from wyrdlog.games.fifth import events
from wyrdlog.games.fifth.d20 import Edge, saving_throw
from wyrdlog.games.fifth.dying import die_if_fatal
from wyrdlog.games.fifth.healing import come_round, keep_within_maximum, out_cold
from wyrdlog.games.fifth.sheet import (
    CONCENTRATION,
    CONDITIONS,
    FATAL_EXHAUSTION,
    INCAPACITATING,
    KNOCKED_OUT,
    Sheet,
    is_2014,
)

SPELLINGS = {"paralysed": "paralyzed", "exhausted": "exhaustion"}
SHORTEST_PREFIX = 4
TYPO_RATIO = 0.9
"""How alike a typo must be: one letter left out or doubled. A changed letter may make a real word, as in `charged`."""


def condition_called(typed: str) -> str:
    """The condition that a word begins: `stun` is Stunned. Any other word is a condition of the table's own."""
    word = kit.plain(typed)
    begun = (name for name in CONDITIONS if len(word) >= SHORTEST_PREFIX and name.startswith(word))
    return SPELLINGS.get(word) or next(begun, word)


def refuse_a_typo(word: str) -> None:
    """Refuse a near miss such as `posioned`. As the table's own condition it would change no roll, unnoticed."""
    for name in CONDITIONS:
        is_nearly = sorted(word) == sorted(name) or SequenceMatcher(None, word, name).ratio() > TYPO_RATIO
        if is_nearly and word[0] == name[0]:
            raise kit.Refusal(f"There is no condition called '{word}'.", f"Did you mean {name}?")


def exhaust(turn: kit.Turn, who: Sheet, levels: int, source: str = "") -> None:
    if who.is_immune_to("exhaustion"):
        turn.emit(
            events.Unaffected(who=who.id, condition="exhaustion", secret=who.has_a_secret_defence(["exhaustion"]))
        )
        return
    turn.emit(events.Exhausted(who=who.id, levels=min(levels, FATAL_EXHAUSTION - who.exhaustion), source=source))
    die_if_fatal(turn, who)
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
            refuse_a_typo(name)
        if name == "exhaustion":
            if self.lasting or self.ends_before or self.ends_after or self.save or self.concentration or self.tied_to:
                cause = "Exhaustion has no duration: a long rest takes off one level."
                raise kit.Refusal(cause, "Leave out --for, or any other way for it to end.")
            exhaust(turn, who, 1, self.source.name if self.source else "")
            return
        if who.is_immune_to(name):
            turn.emit(events.Unaffected(who=who.id, condition=name, secret=who.has_a_secret_defence([name])))
            return
        self.give(turn, who, name, rests_on="grapple" if name == "grappled" else "")
        if name in INCAPACITATING:
            end_concentration(turn, who)
        stays_prone = any(not kit.lasts(who, held.end_timer) for held in who.conditions.get("prone", ()))
        if name == "unconscious" and not (stays_prone or who.is_immune_to("prone")):
            case = turn.place if "prone" in who.effects else 0
            turn.emit(kit.ConditionGained(who=who.id, condition="prone", case=case))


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


# Concentration: one spell at a time, until damage, incapacity or its duration ends it

LOWEST_TARGET, HIGHEST_TARGET = 10, 30


def end_concentration(turn: kit.Turn, who: Sheet) -> None:
    if who.concentration:
        turn.emit(events.ConcentrationEnded(who=who.id))


def concentrate(turn: kit.Turn, who: Sheet, spell: str, seconds: int | None = None) -> None:
    """End any concentration, with all that rested on it, and then begin on a spell if one is named."""
    end_concentration(turn, who)
    turn.settle()
    if spell:
        kit.refuse_if_unable(kit.alive(turn, who.id), "concentrate")
        turn.emit(events.ConcentrationBegan(who=who.id, spell=spell, seconds=seconds))


def save_for_concentration(turn: kit.Turn, who: Sheet, damage: int, edge: Edge) -> None:
    target = max(LOWEST_TARGET, damage // 2 if is_2014(turn.state.rules) else min(HIGHEST_TARGET, damage // 2))
    if who.concentration and not saving_throw(turn, who, "concentration", "con", target, edge):
        end_concentration(turn, who)


class Concentrate(kit.ForATime):
    """It ends any other. From now on, damage brings its Constitution save.

    wyrdlog concentrate Ada Haste --for 1 minute
    wyrdlog concentrate Ada --off
    """

    tag = "5e.concentrate"
    summary = "Begin or end concentration on a spell"
    spell: Annotated[str, kit.Word("SPELL", kit.Kind.PROSE)] = ""
    off: Annotated[bool, kit.Option("They let it go.")] = False

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        name = kit.quoted(who.name)
        if self.off == bool(self.spell) or (self.off and self.lasting):
            raise kit.Refusal(
                "`concentrate` takes either a spell, or --off alone.",
                f"Write `$next`, or `wyrdlog concentrate {name} --off`.",
                next=f"concentrate {name} Haste",
            )
        if self.off and not who.concentration:
            cause = f"{who.name} is not concentrating."
            raise kit.NotApplicable(cause, "See their sheet with `$next`.", next=f"show {name}")
        terms = kit.Effect(who=who.id, effect=CONCENTRATION, title=self.spell, kind="concentration")
        is_only_timed = kit.is_only_timed(terms := self.with_terms(turn, who, terms))
        concentrate(turn, who, self.spell, terms.left if is_only_timed else None)
        if not is_only_timed:
            turn.emit(terms)
