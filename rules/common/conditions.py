"""Conditions named by any word, for a game that has no list of its own or that adds to its list."""

from typing import Annotated

from wyrdlog.ledger.duration import Duration
from wyrdlog.ledger.events.core import ConditionEnded, ConditionGained
from wyrdlog.projections.character import Character, Condition
from wyrdlog.projections.names import NoSuchName, pick_text, plain
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable, source_fields
from wyrdlog.rules.each import Each, replaceable
from wyrdlog.rules.fields import Kind, Option, Ref, Source, Word
from wyrdlog.rules.mechanics import Unable
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import quoted

LONGEST_WORD = 60

Lasting = Annotated[Duration | None, Option("How long it lasts.", "DURATION", Kind.DURATION, "--for")]


def seconds_of(lasting: Duration | None) -> int | None:
    """The length of a `--for`, or None for no end."""
    if lasting and not lasting.seconds:
        raise Refusal("A count has no length.", "Give --for in rounds, hours or days.")
    return lasting.seconds if lasting else None


def longer_time(left: int | None, again: int | None) -> int | None:
    """The longer of two durations, where None is endless."""
    return max(left, again) if left and again else None


def is_from(held: Condition, source: Ref) -> bool:
    """Whether this source caused a condition: by id where both have one, and otherwise by name."""
    return held.by == source.id if held.by and source.id else plain(held.source) == plain(source.name)


def unable_by(who: Character, condition: str, state: str = "") -> Unable:
    """The reason and the remedy for whatever a condition forbids. `state` is how to name it, if not as it is."""
    return Unable(state or condition, "If that has ended: `$next`.", f"cure {quoted(who.name)} {condition}")


def end_conditions(turn: Turn, who: Character, *names: str) -> None:
    for name in names:
        if name in who.conditions:
            turn.emit(ConditionEnded(who=who.id, condition=name))


def run_out(turn: Turn, who: Character) -> None:
    """End each condition whose time is up, if the character's game has not already."""
    end_conditions(turn, who, *[held.name for held in who.cases if who.timers.get(held.end_timer, 1) <= 0])


@replaceable
class Afflict(Each):
    """Any word. It shows on the sheet, and runs out on time. Given again, it keeps the longer time.

    wyrdlog afflict Ann hexed --for 2 rounds
    """

    tag = "afflict"
    condition: Annotated[str, Word("WORD", Kind.PROSE)]
    lasting: Lasting = None
    source: Source = None

    def each(self, turn: Turn, who: Character) -> None:
        self.give(turn, who, plain(self.condition))

    def give(self, turn: Turn, who: Character, name: str) -> None:
        if len(name) > LONGEST_WORD:
            raise Refusal(f"A condition's name may have {LONGEST_WORD} letters at most.", "Put the rest in a `note`.")
        seconds = seconds_of(self.lasting)
        if name in who.conditions:
            left = who.timers.get(who.conditions[name][0].end_timer)
            if left == seconds:
                cause = f"{who.name} is already {name}."
                raise NotApplicable(cause, "Give --for to make it last longer, or `cure` it.")
            seconds = longer_time(left, seconds)
        turn.emit(ConditionGained(who=who.id, condition=name, seconds=seconds, **source_fields(self.source)))


@replaceable
class Cure(Each):
    """Ends it, whatever its duration.

    wyrdlog cure Ann hexed
    """

    tag = "cure"
    condition: Annotated[str, Word("WORD", Kind.PROSE, offers=lambda who: list(who.conditions))]

    def each(self, turn: Turn, who: Character) -> None:
        try:
            name = pick_text(self.condition, who.conditions, "condition")
        except NoSuchName:
            cause = f"{who.name} is not {self.condition}."
            raise NotApplicable(cause, "See their conditions with `$next`.", next=f"show {quoted(who.name)}") from None
        end_conditions(turn, who, name)
