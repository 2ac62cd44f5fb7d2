"""Scenes, sessions, scenarios and milestones, and the recoveries that they time."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Annotated, Literal, Self

from wyrdlog.ledger.events import Event, core
from wyrdlog.ledger.events.core import Milestone, Period, Severity
from wyrdlog.projections.character import Character, Consequence
from wyrdlog.projections.names import plain
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.command import Command, TypedAt
from wyrdlog.rules.common.consequences import refuse_a_held_aspect
from wyrdlog.rules.common.counts import refill_counts
from wyrdlog.rules.common.effects import countdowns
from wyrdlog.rules.fields import Kind, Option, Ref, Word
from wyrdlog.rules.game import run_trigger
from wyrdlog.rules.turn import Turn

RECOVERS_OVER: dict[Period, Severity] = {"scene": "mild", "session": "moderate", "scenario": "severe"}
STARTS_RECOVERY: dict[Milestone, tuple[Severity, ...]] = {
    "minor": ("moderate",),
    "significant": ("moderate", "severe"),
    "major": ("moderate", "severe"),
}

Current = Annotated[bool, Option("Name the scene under way, as a title does straight after `session start`.")]
Title = Annotated[str, Word("TITLE", Kind.PROSE)]


def _is_concerned(who: Character) -> bool:
    return not (who.dead or who.away or who.is_idle)


def consequences(turn: Turn) -> Iterator[tuple[Character, str, Consequence]]:
    """Every consequence of everyone whom time concerns, with its owner and its id."""
    for who in turn.state.characters.having(_is_concerned):
        for id, held in list(who.consequences.items()):
            yield who, id, held


def refuse_a_misleading_title(period: Period, title: str) -> None:
    if plain(title) in ("start", "end"):
        raise Refusal(f"A {period} ends when the next begins.", "Write `$next`, with a title if you like.", next=period)


def opens_a_session(events: Iterable[Event]) -> bool:
    return any(type(event) is core.PeriodBegan and event.period == "session" for event in events)


def begin(turn: Turn, period: Period, title: str = "", played_on: str = "") -> None:
    """Begin a period. A recovery needs one whole period, so any that is waiting for one is timed from now."""
    refuse_a_misleading_title(period, title)
    turn.emit(core.PeriodBegan(period=period, title=title, played_on=played_on))
    for who, id, held in consequences(turn):
        if held.severity == RECOVERS_OVER[period] and held.recovering and not held.timed:
            turn.emit(core.RecoveryTimed(who=who.id, consequence=id))


def end(turn: Turn, period: Period) -> None:
    """End a period, and clear the consequences that have been recovering throughout it."""
    turn.emit(core.PeriodEnded(period=period))
    for who, id, held in consequences(turn):
        if held.severity == RECOVERS_OVER[period] and held.timed:
            turn.emit(core.ConsequenceCleared(who=who.id, consequence=id))
    if period == "scene":
        for who in turn.state.characters.having(_is_concerned):
            run_trigger(turn, who, "scene-ends")
    countdowns.pass_units(turn, countdowns.counted_in(turn, period), period, 1)


def start_the_session_for(turn: Turn, who: Character) -> None:
    run_trigger(turn, who, "session-starts")
    if who.counts:
        refill_counts(turn, turn.sheet(who.id), "session")


def catch_up(turn: Turn, who: Character, missed: Iterable[Period]) -> None:
    """Give someone who is back from being away what the end of a scene and the start of this session brought."""
    if "scene" in missed and _is_concerned(who):
        run_trigger(turn, who, "scene-ends")
    if "session" in missed and _is_concerned(who) and turn.state.in_session:
        start_the_session_for(turn, who)


class Session(Command):
    """Starting one gives the agenda. Ending one prints a seal of six words, to note down.

    wyrdlog session start
    wyrdlog session start "The bell tower" --on 2026-11-14
    """

    tag = "session"
    action: Annotated[Literal["start", "end"], Word("start|end")]
    title: Title = ""
    on: Annotated[str, Option("The date that it was played, if you are typing it up later.", "DATE")] = ""

    def played_on(self) -> str:
        try:
            return self.on and date.fromisoformat(self.on).isoformat()
        except ValueError:
            raise BadUsage(f"'{self.on}' is not a date.", "Give the year, month and day, as 2027-01-31.") from None

    def decide(self, turn: Turn) -> None:
        if self.action == "start":
            self.open(turn)
        else:
            self.close(turn)

    def open(self, turn: Turn) -> None:
        if turn.state.in_session:
            raise Refusal("A session is already open.", "Close it first with `$next`.", next="session end")
        if plain(self.title) in ("start", "end"):
            raise BadUsage("A session either starts or ends.", "Write `$next`, and any title.", next="session start")
        begin(turn, "session", self.title, self.played_on())
        begin(turn, "scene")
        for who in turn.state.characters.having(_is_concerned):
            start_the_session_for(turn, who)

    def close(self, turn: Turn) -> None:
        if self.title or self.on:
            raise BadUsage(
                "A session gets its title and date when it starts.",
                "Leave them out here. To add them now: $next.",
                next='amend N "session start TITLE --on DATE"',
            )
        if not turn.state.in_session:
            raise Refusal("No session is open.", "Open one with `$next`.", next="session start")
        end(turn, "scene")
        end(turn, "session")


class Scene(Command):
    """Stress clears, and a mild consequence that has recovered for a whole scene goes.

    wyrdlog scene "The ferry"
    """

    tag = "scene"
    title: Title = ""
    current: Current = False

    def spelled_out(self, at: TypedAt) -> Self:
        is_opening = self.title and at.history and opens_a_session(next(at.earlier_events(), []))
        return self.but(current=True) if is_opening else self

    def decide(self, turn: Turn) -> None:
        if not self.current:
            end(turn, "scene")
            begin(turn, "scene", self.title)
        elif self.title:
            refuse_a_misleading_title("scene", self.title)
            turn.emit(core.SceneNamed(title=self.title))
        else:
            raise Refusal("--current names the scene under way, and there is no title.", "Give one.")


class Scenario(Command):
    """It ends the scene too. A severe consequence that has recovered for a whole scenario goes.

    wyrdlog scenario "The drowned city"
    """

    tag = "scenario"
    title: Title = ""

    def decide(self, turn: Turn) -> None:
        end(turn, "scene")
        end(turn, "scenario")
        begin(turn, "scenario", self.title)
        begin(turn, "scene")


class ReachMilestone(Command):
    """Minor clears mild consequences and starts moderate ones recovering. Significant starts severe ones
    too. Major also turns an extreme one into an ordinary aspect.

    wyrdlog milestone major --rename Landon=Weathered
    """

    tag = "milestone"
    size: Annotated[Milestone, Word("minor|significant|major")]
    rename: Annotated[
        tuple[Ref, ...], Option("New wording for an extreme consequence.", "NAME=TEXT", Kind.RENAMING)
    ] = ()

    def decide(self, turn: Turn) -> None:
        if self.rename and self.size != "major":
            raise Refusal("Only a major milestone renames an extreme consequence.", "Leave out --rename.")
        turn.emit(core.MilestoneReached(size=self.size))
        wordings = dict(self.rename)
        for who, id, held in consequences(turn):
            if held.severity in STARTS_RECOVERY[self.size] and not held.recovering:
                turn.emit(core.RecoveryStarted(who=who.id, consequence=id, text=held.text))
            elif held.severity == "mild":
                turn.emit(core.ConsequenceCleared(who=who.id, consequence=id))
            elif held.severity == "extreme" and self.size == "major":
                turn.emit(core.ConsequenceCleared(who=who.id, consequence=id))
                self.reword(turn, who, held, wordings.pop(who.id, held.text))
        # If a correction takes one consequence away, the milestone still comes for everyone else.
        if wordings and turn.at_table:
            name = turn.sheet(next(iter(wordings))).name
            raise Refusal(f"{name} has no extreme consequence to rename.", "Leave them out of --rename.")

    def reword(self, turn: Turn, who: Character, held: Consequence, text: str) -> None:
        if plain(text) == plain(held.replaced):
            raise Refusal(f"{who.name} cannot go back to being '{held.replaced}'.", "Choose new wording.")
        if text != held.text:
            refuse_a_held_aspect(who, text, held.text)
            turn.emit(core.AspectGained(who=who.id, text=text, replaces=held.text))
