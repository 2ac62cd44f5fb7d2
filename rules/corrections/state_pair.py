"""The state as it was and as it now would be, moving through the history side by side."""

from collections.abc import Iterable, Sequence

from wyrdlog.ledger.events import Event
from wyrdlog.projections.character import Character, are_alike
from wyrdlog.projections.fold import fold
from wyrdlog.projections.state import State


class StatePair:
    def __init__(self, state: State) -> None:
        self.old, self.new = state, state.fork()
        self.differing_ids: set[str] = set()
        """The characters whose sheets differ."""
        self.differed_on_leaving: set[str] = set()
        """The characters who have left play in both states, and whose sheets differed when they did."""
        self.setting_differs = False
        self.fates: dict[str, str] = {}
        """The name, by id, of each character who at any point is dead, lost or in play in only one state."""

    @property
    def differ(self) -> bool:
        return bool(self.differing_ids) or self.setting_differs

    def advance(self, was: Iterable[Event], now: Iterable[Event]) -> None:
        """Move each state past its own events, and compare the sheets that those changed."""
        both = {id for id in self.differing_ids if id in self.old.characters and id in self.new.characters}
        fold(self.old, was)
        fold(self.new, now)
        self._compare({*self.old.characters.share(), *self.new.characters.share()}, both)
        self.setting_differs = self.old.setting() != self.new.setting()

    def advance_alike(self, events: Sequence[Event], new: State | None = None) -> None:
        """Move both states past the same events. Pass `new` if the new state has been moved already.

        The same events cannot make equal sheets differ, so only the sheets that differed are compared again.
        """
        fold(self.old, events)
        if new is None:
            fold(self.new, events)
        self.new = new or self.new
        olds, news = self.old.characters, self.new.characters
        if not (self.differing_ids.isdisjoint(olds.own) and self.differing_ids.isdisjoint(news.own)):
            changed = olds.share_only(self.differing_ids) | news.share_only(self.differing_ids)
            self._compare(changed, changed)
        self.setting_differs = self.setting_differs and self.old.setting() != self.new.setting()

    def _compare(self, ids: set[str], were_in_both: set[str]) -> None:
        for id in ids:
            old, now = self.old.characters.get(id), self.new.characters.get(id)
            if not are_alike(old, now):
                self.differing_ids.add(id)
                if (who := now or old) and _fate(old) != _fate(now):
                    self.fates[id] = who.name
                continue
            self.differing_ids.discard(id)
            if old is None and id in were_in_both:
                self.differed_on_leaving.add(id)

    def name_of(self, id: str) -> str:
        who = self.old.characters.get(id) or self.new.characters.get(id)
        return who.name if who else ""


def _fate(who: Character | None) -> tuple[bool, bool] | None:
    return (who.dead, who.lost) if who else None
