"""Conditions named by any word, for a game that has no list of its own or that adds to its list."""

from typing import Annotated

from wyrdlog.ledger.events.core import ConditionEnded, ConditionGained
from wyrdlog.projections.character import Character, Condition, Effect
from wyrdlog.projections.names import NoSuchName, pick_text, plain
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable, source_fields
from wyrdlog.rules.common.effects.endings import end_case, release
from wyrdlog.rules.common.effects.terms import Afflicting, UntilASave, is_only_timed, put_on
from wyrdlog.rules.each import Each, replaceable
from wyrdlog.rules.fields import Kind, Ref, Word
from wyrdlog.rules.mechanics import Unable
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import having, is_an_adjective, quoted

LONGEST_WORD = 60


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
            terms = [who.effects[held.end_timer] for held in who.conditions[name] if held.end_timer in who.effects]
            turn.emit(ConditionEnded(who=who.id, condition=name))
            for ended in terms:
                release(turn, who, ended)


def run_out(turn: Turn, who: Character) -> None:
    """End each condition whose time is up, if the character's game has not already."""
    for held in who.cases:
        if who.timers.get(held.end_timer, 1) <= 0:
            end_case(turn, who, held)


def terms_of(who: Character, name: str) -> Effect:
    """A condition's terms, with no way to end as yet."""
    return Effect(who=who.id, effect=name, title=name, kind="condition")


def begin_case(turn: Turn, who: Character, gained: ConditionGained, terms: Effect) -> None:
    """Emit a condition that no plain timer can end, as a case of its own. `gained` has no `seconds`."""
    held = Condition.of(gained)
    for other in who.conditions.get(held.name, ()):
        theirs = who.effects.get(other.end_timer)
        if theirs and theirs.but(effect=terms.effect) == terms and other._replace(case=held.case) == held:
            raise NotApplicable(
                f"{who.name} {having(held.name, 'already')}, on those terms.", "There is nothing to record."
            )
    put_on(turn, who, terms.but(effect=held.end_timer))
    turn.emit(gained)


@replaceable
class Afflict(UntilASave, Afflicting):
    """Any word. It shows on the sheet, and runs out on time. Given twice, it lasts until both have ended.

    wyrdlog afflict Ann hexed --for 2 rounds
    """

    tag = "afflict"
    condition: Annotated[str, Word("WORD", Kind.PROSE)]

    def each(self, turn: Turn, who: Character) -> None:
        self.give(turn, who, plain(self.condition))

    def give(self, turn: Turn, who: Character, name: str, rests_on: str = "") -> None:
        """`rests_on` is what a source who is in play must keep up, for a condition such as a grapple."""
        if len(name) > LONGEST_WORD:
            raise Refusal(f"A condition's name may have {LONGEST_WORD} letters at most.", "Put the rest in a `note`.")
        terms = self.with_save(turn, who, self.with_terms(turn, who, terms_of(who, name)))
        if rests_on and self.meaning and terms.by in turn.state.characters and not terms.rests_on:
            terms = terms.but(rests_on=rests_on)
        cases = who.conditions.get(name, ())
        gained = ConditionGained(
            who=who.id, condition=name, case=turn.place if cases else 0, **source_fields(self.source)
        )
        if not is_only_timed(terms):
            begin_case(turn, who, gained, terms)
            return
        seconds = terms.left
        for held in cases:
            is_the_same = (held.source, held.by) == (gained.source, gained.by) or not self.meaning
            if is_the_same and held.end_timer not in who.effects:
                left = who.timers.get(held.end_timer)
                if left == seconds:
                    cause = f"{who.name} {having(name, 'already')}."
                    raise NotApplicable(cause, "Give --for to make it last longer, or `cure` it.")
                gained, seconds = gained.but(case=held.case), longer_time(left, seconds)
                break
        turn.emit(gained.but(seconds=seconds))


@replaceable
class Cure(Each):
    """Ends a condition or an effect, whatever its duration.

    wyrdlog cure Ann hexed
    """

    tag = "cure"
    condition: Annotated[str, Word("WORD", Kind.PROSE, offers=lambda who: list(who.conditions))]

    def each(self, turn: Turn, who: Character) -> None:
        try:
            name = pick_text(self.condition, who.conditions, "condition")
        except NoSuchName:
            lacks = "is not" if is_an_adjective(self.condition) else "has no condition called"
            cause = f"{who.name} {lacks} {self.condition}."
            raise NotApplicable(
                cause, "See their conditions and effects with `$next`.", next=f"show {quoted(who.name)}"
            ) from None
        end_conditions(turn, who, name)
