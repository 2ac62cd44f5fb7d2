"""Going through the history from a correction on, with the old state and the new side by side."""

from collections.abc import Iterable, Iterator, Sequence

from wyrdlog.ledger.events import Event
from wyrdlog.projections.character import Character, are_alike
from wyrdlog.projections.fold import fold
from wyrdlog.projections.history import END, History, Place, page_of
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.queries.replayed_entries import with_events
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import Refusal
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.rules.corrections.edits import Edit
from wyrdlog.rules.corrections.existing_holds import ExistingHolds


class StatePair:
    """The state as it was and as it now would be."""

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
        # `own` gains an id for every foe who ever came and went, so it is only looked into, and never gone through.
        if not (olds.own.keys().isdisjoint(self.differing_ids) and news.own.keys().isdisjoint(self.differing_ids)):
            changed = olds.share_only(self.differing_ids) | news.share_only(self.differing_ids)
            self._compare(changed, changed)
        self.setting_differs = self.setting_differs and self.old.setting() != self.new.setting()

    def _compare(self, ids: set[str], were_in_both: set[str]) -> None:
        for id in sorted(ids):
            old, now = self.old.characters.get(id), self.new.characters.get(id)
            if not are_alike(old, now):
                self.differing_ids.add(id)
                if (who := now or old) and _fate(old) != _fate(now):
                    self.fates[id] = who.name
                continue
            self.differing_ids.discard(id)
            if old is None and id in were_in_both:
                self.differed_on_leaving.add(id)


def name_in(id: str, *states: State) -> str:
    """A character's name in the first of these states that has them, if any does."""
    return next((state.characters[id].name for state in states if id in state.characters), "")


def _fate(who: Character | None) -> tuple[bool, bool] | None:
    return (who.dead, who.lost) if who else None


class Route:
    """The places that a correction goes through: where it starts, and which it must reach before it may stop."""

    def __init__(self, history: History, edits: Sequence[Edit], correction: Correction) -> None:
        self.history = history.supposing([edit.version for edit in edits if edit.version.place > history.head])
        """The history with a blank place for each insert."""
        self.correction = correction
        self.edits = {edit.version.place: edit for edit in edits}
        """The edits that are still to be applied, by place."""
        self.until = self.history.place(correction.scope.until).position if correction.scope.until else END
        edited = [edit.version.position for edit in edits]
        if any(position > self.until for position in edited):
            raise Refusal("--until comes before what is being corrected.", "Give that entry, or a later moment.")

        self.existing_holds = ExistingHolds(history, correction)
        changing = self.existing_holds.places_to_change()
        self.holds_ahead = set(changing)
        """The places whose holds must still be checked, even if the two states agree on the way."""
        self.start = min([*edited, *changing.values()], default=END)
        self.last_passed = 0
        """The latest place behind us that an `--until` could have named."""

    def places(self, states: StatePair) -> Iterator[tuple[Place, list[Event]]]:
        """Each place from the start on, with its stored events. Notes on the correction how far it reaches."""
        correction = self.correction
        correction.session, correction.fates = states.old.session, states.fates
        pages = range(page_of(int(self.start[0])), self.history.last_page + 1)
        for place, events in places_in(self.history, tracked(pages, "Playing it again"), self.start):
            yield place, events
            if not self.edits:
                self.last_passed = place.number
                if states.old.session > correction.session and states.differ and not self.holds_ahead:
                    correction.reaches_a_later_session = True


def places_in(history: History, pages: Iterable[int], start: Position) -> Iterator[tuple[Place, list[Event]]]:
    """Each place on these pages from `start` on, with the events that are folded there."""
    for page in pages:
        places = [place for place in history.page(page) if place.versions]
        if places and places[0].position < start:
            places = [place for place in places if place.position >= start]
        yield from with_events(places)
