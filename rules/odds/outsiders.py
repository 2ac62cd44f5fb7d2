"""Listing a group's entry without multiplying the dice of those outside the circle into the victim's.

    save party dex --damage 3d6       Ada's part      listed in every world
                                      Ben's part      listed once, with Ben alone, and then left out

A part is left out only if, however its dice fall, it was seen to use nothing but its own character's sheet. That sheet
and the entry's events so far are then sealed. If the rest of the command looks at either, it is listed again in full.
"""

from collections.abc import Callable, Hashable, Mapping, Set
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn, Self, cast

from wyrdlog.ledger.events import Event
from wyrdlog.projections.character import Character
from wyrdlog.projections.roster import Roster
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.dice import Dice
from wyrdlog.rules.odds.branching import Branching, Budget, Ending
from wyrdlog.rules.odds.steps import Act
from wyrdlog.rules.odds.watching import Facts, OutOfBounds, changes, edits_of, seal
from wyrdlog.rules.turn import Shared, Turn


def _out_of_bounds(*_: object) -> NoReturn:
    raise OutOfBounds


class _RosterOfOne:
    """A roster that gives one character, and raises at any question about anyone else."""

    def __init__(self, who: Character) -> None:
        self.own = {who.id: who}

    def __getitem__(self, id: str) -> Character:
        return self.own.get(id) or _out_of_bounds()

    def get(self, id: str) -> Character | None:
        """A source that is no character, such as a trap, has an empty id."""
        return self[id] if id else None

    def fork(self) -> Self:
        return type(self)(*[who.copy() for who in self.own.values()])

    def apart_from(self, other: Self) -> list[str]:
        return list(self.own)

    __contains__ = edit = __getitem__
    __getattr__ = __iter__ = __len__ = _out_of_bounds


class _LaterEvents(list[Event]):
    """A turn's events, with the earlier ones sealed. A rule may note the length, and read on from there."""

    def __len__(self) -> int:
        return super().__len__() + 1

    def __getitem__(self, span: Any) -> Any:
        is_later = isinstance(span, slice) and (span.start or 0) > 0 and span.stop is span.step is None
        return super().__getitem__(slice(span.start - 1, None)) if is_later else _out_of_bounds()

    __iter__ = __reversed__ = __contains__ = __bool__ = __eq__ = __add__ = copy = count = index = _out_of_bounds


class _End(NamedTuple):
    """What a part can leave for the next, such as the damage that is rolled once for all."""

    shared: Shared
    chance: Fraction
    stand_in: Character
    """Any one of the sheets that the part can leave. It is set back after the step."""


class Outsiders:
    """What one act's parts do to those outside the circle, who come to it alike in every world."""

    def __init__(self, act: Act, circle: Set[str], note: Callable[[str, Facts], None]) -> None:
        self.act, self.circle, self.note = act, circle, note
        """`note` is told each change that a part which is left out could have made to its character."""
        self.is_entangled = bool(act.version.holds)
        self._ends: dict[Hashable, list[_End]] = {}
        self._untold: list[tuple[str, Facts]] = []

    def explore(self, state: State, budget: Budget, sum_up: Callable[[State], Ending]) -> dict[Ending, Fraction]:
        if not self.is_entangled:
            with suppress(OutOfBounds):
                endings = _LeavingOut(self, budget).explore(state, sum_up)
                while self._untold:
                    self.note(*self._untold.pop())
                return endings
            self.is_entangled = True
        return Branching(self.act.play, budget).explore(state, sum_up)

    def ends_of(self, turn: Turn, id: str, part: Callable[..., None], args: Any, budget: Budget) -> list[_End]:
        """Empty if the part cannot be left out."""
        if id in self.circle or (edits := edits_of(who := turn.sheet(id))) is None:
            return []
        key = (id, part, repr(args), turn.shared, turn.state.setting(), frozenset(edits.items()))
        if key not in self._ends:
            try:
                self._ends[key] = self._list_alone(turn, who, lambda alone: part(alone, id, *args), budget)
            except (OutOfBounds, Refusal):
                self._ends[key] = []
        return self._ends[key]

    def _list_alone(self, turn: Turn, who: Character, part: Callable[[Turn], None], budget: Budget) -> list[_End]:
        table, played = turn.state, list[Turn]()
        start = State(table.title, table.game, table.rules, table.in_session, cast(Roster, _RosterOfOne(who)))

        def play(state: State, dice: Dice) -> State:
            alone = Turn(state, dice, turn.place)
            alone.tag, alone.shared, alone.events = turn.tag, turn.shared, _LaterEvents()
            part(alone)
            played.append(alone)
            return alone.state if alone.state.setting() == start.setting() else _out_of_bounds()

        chances = Branching(play, budget).explore(start, lambda _: played[-1].shared)
        self._untold += [(who.id, changes(start, alone.state)) for alone in played]
        sheet = played[0].sheet(who.id)
        return [_End(shared, chance, sheet) for shared, chance in chances.items()]


class _LeavingOut(Branching):
    def __init__(self, outsiders: Outsiders, budget: Budget) -> None:
        super().__init__(self._play, budget)
        self.outsiders = outsiders
        self.left_out: dict[str, tuple[Character, Character]] = {}
        """On this path: each sealed sheet, and the one that stands in for it once the command is over."""

    def _play(self, state: State, dice: Dice) -> State:
        self.left_out = {}
        end = self.outsiders.act.play(state, dice)
        for id, (sealed, stand_in) in self.left_out.items():
            if end.characters.get(id) is sealed:
                edits_of(sealed)  # which raises if it was written to
                end.characters.put(id, stand_in)
        return end

    def leaves_out(self, turn: Turn, id: str, part: Callable[..., None], *args: object) -> bool:
        if id in self.left_out:
            raise OutOfBounds
        if ends := self.outsiders.ends_of(turn, id, part, args, self.budget):
            end = ends[self.choose(lambda: [(i, end.chance) for i, end in enumerate(ends)]) if len(ends) > 1 else 0]
            self.left_out[id] = seal(turn.sheet(id)), end.stand_in
            turn.shared, turn.events = end.shared, _LaterEvents()
        return bool(ends)

    def checkpoint(self, state: State, progress: Hashable, drawn: Mapping[Hashable, int]) -> None:
        super().checkpoint(state, (progress, *self.left_out), drawn)
