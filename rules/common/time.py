"""Waiting and resting."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Self

from wyrdlog.ledger.duration import Duration
from wyrdlog.projections.character import sheet_type
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, PlayInstead, Stop, TypedAt, members, refuse_in_a_fight
from wyrdlog.rules.common.clock import TimeStopped, pass_counts, pass_time
from wyrdlog.rules.fields import PARTY, Kind, Option, Through, Word
from wyrdlog.rules.game import mechanics_in_play, mechanics_of, timing_tracks
from wyrdlog.rules.mechanics import Passing, nothing
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import listed

SaveBonus = Annotated[int | str, Option("Added to each save that falls due.", "N", Kind.BONUS)]
SHORT = Duration(0, "hour")
"""The placeholder for a short rest, whose length depends on who takes it. No one can type this length."""
RESTS = {"short": SHORT, "full": Duration(8, "hour"), "long": Duration(8, "hour")}


class Timed(Command):
    duration: Duration

    def spelled_out(self, at: TypedAt) -> Self:
        if (unit := self.duration.unit) in ("scene", "session"):
            raise Refusal(f"A {unit} has no length.", "Give a length of time, or end it with `$next`.", next=unit)
        return self

    def cut_to(self, seconds: int) -> Self:
        return self.but(duration=self.duration.cut_to(seconds))

    @contextmanager
    def stopping_short(self) -> Iterator[None]:
        """If time stops in this block, the entry records only the time that really passed."""
        try:
            yield
        except TimeStopped as stop:
            raise PlayInstead(self.cut_to(stop.seconds), Stop(stop.why, self.duration.seconds - stop.seconds)) from None

    def refuse_an_idle_bonus(self, turn: Turn, bonus: int | str) -> None:
        if bonus and turn.at_table and all(game.on_timers is nothing for game in mechanics_in_play(turn.state)):
            raise Refusal("--bonus is for saves that fall due, and no one here makes them.", "Leave it out.")


class Wait(Timed):
    """Units: round (combat), minute, tick, hour, watch, day, week, and the count of a timing track.
    Nothing is restored.

    wyrdlog wait 3 hours
    wyrdlog wait 2 rounds
    """

    tag = "wait"
    rolls = True
    duration: Annotated[Duration, Word("DURATION", Kind.DURATION)]
    through: Through = False
    bonus: SaveBonus = 0

    def decide(self, turn: Turn) -> None:
        if self.duration.unit != "count":
            self.refuse_an_idle_bonus(turn, self.bonus)
            passing = Passing(self.duration.seconds, self.duration.unit in ("round", "exchange"), self.bonus)
            with self.stopping_short():
                pass_time(turn, passing, through=self.through)
        elif self.bonus and turn.at_table:
            raise Refusal("Nothing on the timing track takes a --bonus.", "Leave it out.")
        elif timing_tracks(turn.state):
            pass_counts(turn, self.duration.number)
        else:
            raise Refusal("No one here plays a game with a timing track.", "Wait in rounds, minutes or hours.")


class Rest(Timed):
    """Short is 4 hours unless their game says otherwise, and full or long is 8.
    Time passes for all; those named rest, or else the party.

    wyrdlog rest short
    wyrdlog rest 3 days Mira Bo
    """

    tag = "rest"
    latest_meaning = 2
    rolls = True
    duration: Annotated[Duration, Word("short|full|DURATION", Kind.DURATION, RESTS)]
    who: Annotated[tuple[str, ...], Word("NAME...", Kind.NAMES)] = (PARTY,)
    through: Through = False
    bonus: SaveBonus = 0
    care: Annotated[bool, Option("Someone tends their wounds, in a game where that counts.")] = False
    paused: Annotated[bool, Option("It is only paused, as when time stops: the next rest goes on from it.")] = False

    def cut_to(self, seconds: int) -> Self:
        return super().cut_to(seconds).but(paused=True)

    def spelled_out(self, at: TypedAt) -> Self:
        if self.meaning and not self.through:
            refuse_in_a_fight(at, "the whole rest")
        if self.duration != SHORT:
            return super().spelled_out(at)
        blank = sheet_type(at.state.game)(id="", name="", game=at.state.game)
        resting = at.state.characters.among(members(at.state, self.who)) or [blank]
        seconds = max(mechanics_of(who).resting.short(who, at.state.rules) for who in resting)
        return self.but(duration=Duration(1, "hour").cut_to(seconds))

    def decide(self, turn: Turn) -> None:
        if self.duration.unit == "count":
            raise Refusal("A count is too short to rest in.", "Use `$next`, or rest for hours.", next="wait")
        self.refuse_an_idle_bonus(turn, self.bonus)
        resting = turn.state.characters.among(members(turn.state, self.who))
        if turn.at_table and (absent := listed(who.name for who in resting if who.away)):
            raise Refusal(f"No time passes for {absent}, who is away.", "Bring them back with `$next`.", next="back")
        if self.care and turn.at_table and not any(mechanics_of(who).resting.takes_care for who in resting):
            raise Refusal("--care counts in no game that those resting play.", "Leave it out.")
        passing = Passing(self.duration.seconds, bonus=self.bonus, care=self.care)
        with self.stopping_short():
            pass_time(turn, passing, {who.id for who in resting}, self.through, self.paused)
