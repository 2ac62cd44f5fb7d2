"""Listing the outcomes of a command for a group, without multiplying everyone else's dice into the victim's.

    save party dex --damage 3d6       Ada branches      her part is listed in every world
                                      Ben does not      his part is listed once, with Ben alone, and then left out

A part is left out only if, however its dice fall, it uses nothing but its own character's sheet. That sheet and the
entry's events so far are then forbidden. If the rest of the command uses either, it is listed again in full.
"""

from collections.abc import Callable, Hashable, Mapping, Set
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple, Self, cast

from wyrdlog.projections.character import Character
from wyrdlog.projections.roster import Roster
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.dice import Dice
from wyrdlog.rules.odds.branching import BranchingDice, Budget, Ending, Play
from wyrdlog.rules.odds.facts import Facts, ForbiddenAccess, LaterEvents, changes, edits_of, forbid, forbidden
from wyrdlog.rules.odds.pauses import Stopped
from wyrdlog.rules.turn import Later, Shared, Turn


class _RosterOfOne:
    """A roster that gives one character, and raises at any question about anyone else."""

    def __init__(self, who: Character) -> None:
        self.own = {who.id: who}

    def __getitem__(self, id: str) -> Character:
        return self.own.get(id) or forbidden()

    def get(self, id: str) -> Character | None:
        """A source that is no character, such as a trap, has an empty id."""
        return self[id] if id else None

    def fork(self) -> Self:
        return type(self)(*[who.copy() for who in self.own.values()])

    def ids_differing_from(self, other: Self) -> list[str]:
        return list(self.own)

    __contains__ = edit = __getitem__
    __getattr__ = __iter__ = __len__ = forbidden


class _PartEnding(NamedTuple):
    """One way for a character's part to end, as far as the next character's part can tell."""

    shared: Shared
    """Such as the damage, which is rolled once for all."""
    chance: Fraction
    sheet: Character
    """Any one of the sheets that the part can leave. Which does not matter, since it is reset after the step."""


class GroupExplorer(BranchingDice):
    """Branching dice for one step, or for the rest of one, which leave out the parts of characters who do not branch.

    Those come to the step alike in every world, so what is learned of their parts is kept.
    `note` is told each change that a part which is left out could have made to its character.
    """

    def __init__(
        self, play: Play, branching: Set[str] | None, budget: Budget, note: Callable[[str, Facts], None]
    ) -> None:
        super().__init__(self._play, budget)
        self.command, self.branching, self.note = play, branching or set(), note
        self.can_leave_out, self.can_pause = branching is not None, True
        self.stopped: Stopped | None = None
        """Why this path ended before its command did, if it did."""
        self.left_out: dict[str, tuple[Character, Character]] = {}
        """On this path: each forbidden sheet, and the sheet that replaces it once the command is over."""
        self._endings: dict[Hashable, list[_PartEnding]] = {}
        self._to_note: list[tuple[str, Facts]] = []

    def explore(self, state: State, ending_of: Callable[[State], Ending]) -> dict[Ending, Fraction]:
        if self.can_leave_out:
            with suppress(ForbiddenAccess):
                endings = super().explore(state, ending_of)
                while self._to_note:
                    self.note(*self._to_note.pop())
                return endings
            self.can_leave_out = False
        return super().explore(state, ending_of)

    def _play(self, state: State, dice: Dice) -> State:
        self.left_out, self.stopped = {}, None
        try:
            end = self.command(state, dice)
        except Stopped as stopped:
            self.stopped = stopped
            return stopped.state
        for id, (emptied, sheet) in self.left_out.items():
            if end.characters.get(id) is emptied:
                edits_of(emptied)  # which raises if it was written to
                end.characters.put(id, sheet)
        return end

    def checkpoint(self, state: State, progress: Hashable, drawn: Mapping[Hashable, int]) -> None:
        super().checkpoint(state, (progress, *self.left_out), drawn)

    def pause(self, turn: Turn, rest: Later) -> None:
        if self.can_pause and not self.left_out:
            raise Stopped.at(turn, rest)

    def leaves_out(self, turn: Turn, id: str, part: Callable[..., None], *args: object) -> bool:
        if id in self.left_out:
            raise ForbiddenAccess
        if ends := self._endings_of(turn, id, part, args):
            end = ends[self.choose(lambda: [(i, end.chance) for i, end in enumerate(ends)]) if len(ends) > 1 else 0]
            self.left_out[id] = forbid(turn.sheet(id)), end.sheet
            turn.shared, turn.events, turn.line_began = end.shared, LaterEvents(), 0
        return bool(ends)

    def _endings_of(self, turn: Turn, id: str, part: Callable[..., None], args: Any) -> list[_PartEnding]:
        """The ways that a character's part can end, or none if it cannot be left out."""
        if not self.can_leave_out or id in self.branching or (edits := edits_of(who := turn.sheet(id))) is None:
            return []
        key = (id, part, repr(args), turn.shared, turn.state.setting(), frozenset(edits.items()))
        if key not in self._endings:
            try:
                self._endings[key] = self._explore_alone(turn, who, lambda alone: part(alone, id, *args))
            except (ForbiddenAccess, Refusal):
                self._endings[key] = []
        return self._endings[key]

    def _explore_alone(self, turn: Turn, who: Character, part: Callable[[Turn], None]) -> list[_PartEnding]:
        table, played = turn.state, list[Turn]()
        start = State(table.title, table.game, table.rules, table.in_session, cast(Roster, _RosterOfOne(who)))

        def play(state: State, dice: Dice) -> State:
            alone = Turn(state, dice, turn.place)
            alone.asked, alone.shared, alone.events = turn.asked, turn.shared, LaterEvents()
            part(alone)
            played.append(alone)
            return alone.state if alone.state.setting() == start.setting() else forbidden()

        chances = BranchingDice(play, self.budget).explore(start, lambda _: played[-1].shared)
        self._to_note += [(who.id, changes(start, alone.state)) for alone in played]
        return [_PartEnding(shared, chance, played[0].sheet(who.id)) for shared, chance in chances.items()]
