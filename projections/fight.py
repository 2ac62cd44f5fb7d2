"""A fight's order of turns. Only the fold changes it, and no rule reads it."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from wyrdlog.projections.character import Character


class Fight(NamedTuple):
    order: tuple[str, ...]
    """The fighters' ids, in the order of their turns."""
    turn: str = ""
    """The id of whoever is acting, or nothing before the first turn."""
    round: int = 1
    next_up: int = 0
    """The index in the order from which the next turn is looked for. Past its end, a new round begins."""
    totals: Mapping[str, int] = {}
    """Each fighter's initiative, if they have one. On a timing track it is the count at which they next act."""
    count_now: int | None = None
    """Where the timing track stands, if the fight is one."""
    speed: int | None = None
    """The speed of the attack that was used in this turn."""
    withdrawn: tuple[str, ...] = ()
    """The fighters who have given up."""

    def gives_a_turn_to(self, who: Character | None) -> bool:
        return who is not None and who.can_take_a_turn and who.id not in self.withdrawn

    def joined_by(self, who: Character) -> Self:
        """The fight with a latecomer at the end of its order, or on a timing track at the count under way."""
        if (id := who.id) in self.order or who.is_bare:
            return self
        return self._replace(order=(*self.order, id)) if self.count_now is None else self.placed(id, self.count_now)

    def placed(self, id: str, total: int | None, before: str = "", after: str = "") -> Self:
        """The fight with someone moved: beside another fighter, or else behind all whose totals are as good."""
        others = [other for other in self.order if other != id]
        if (beside := before or after) in others:
            index, total = others.index(beside) + bool(after), self.totals.get(beside)
        elif total is None:
            index = len(others)
        else:
            way = 1 if self.count_now is None else -1
            ahead = [i for i, other in enumerate(others, 1) if way * (self.totals.get(other, total - way) - total) >= 0]
            index = max(ahead, default=0)
        next_up = self.next_up - (id in self.order[: self.next_up])
        totals = {other: own for other, own in {**self.totals, id: total}.items() if own is not None}
        return self._replace(
            order=(*others[:index], id, *others[index:]),
            next_up=next_up + (index < next_up or (index == next_up and id == self.turn)),
            totals=totals,
            withdrawn=tuple(other for other in self.withdrawn if other != id),
        )
