"""The state as it was and as it now would be, moving through the story side by side."""

from collections.abc import Iterable, Sequence

from wyrdlog.ledger.events import Event
from wyrdlog.projections.character import Character, are_alike
from wyrdlog.projections.fold import fold
from wyrdlog.projections.state import State


class StatePair:
    def __init__(self, state: State) -> None:
        self.old, self.new = state, state.fork()
        self.apart: set[str] = set()
        """The ids of those whose sheets differ."""
        self.left_apart: set[str] = set()
        """Of those whose sheets differed as they left play in both."""
        self.setting_differs = False
        self.fates: dict[str, str] = {}

    @property
    def differ(self) -> bool:
        return bool(self.apart) or self.setting_differs

    def advance(self, was: Iterable[Event], now: Iterable[Event]) -> None:
        """Step past events at which the two may part, or meet again."""
        both = {id for id in self.apart if id in self.old.characters and id in self.new.characters}
        fold(self.old, was)
        fold(self.new, now)
        self._compare({*self.old.characters.share(), *self.new.characters.share()}, both)
        self.setting_differs = self.old.setting() != self.new.setting()

    def advance_alike(self, events: Sequence[Event], new: State | None = None) -> None:
        """Step past events that both have, which cannot part like sheets. `new` may have been through them already."""
        fold(self.old, events)
        if new is None:
            fold(self.new, events)
        self.new = new or self.new
        olds, news = self.old.characters, self.new.characters
        if not (self.apart.isdisjoint(olds.own) and self.apart.isdisjoint(news.own)):
            changed = olds.share_only(self.apart) | news.share_only(self.apart)
            self._compare(changed, changed)
        self.setting_differs = self.setting_differs and self.old.setting() != self.new.setting()

    def _compare(self, ids: set[str], were_in_both: set[str]) -> None:
        for id in ids:
            old, now = self.old.characters.get(id), self.new.characters.get(id)
            if not are_alike(old, now):
                self.apart.add(id)
                if (who := now or old) and _fate(old) != _fate(now):
                    self.fates[id] = who.name
                continue
            self.apart.discard(id)
            if old is None and id in were_in_both:
                self.left_apart.add(id)

    def name_of(self, id: str) -> str:
        who = self.old.characters.get(id) or self.new.characters.get(id)
        return who.name if who else ""


def _fate(who: Character | None) -> tuple[bool, bool] | None:
    return (who.dead, who.lost) if who else None
