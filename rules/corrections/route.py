"""The places that a correction goes through: where it starts, and which it must reach before it may stop."""

from collections.abc import Iterable, Iterator, Sequence

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode_each
from wyrdlog.projections.history import END, History, Place, page_of
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import Refusal
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.rules.corrections.edits import Edit
from wyrdlog.rules.corrections.existing_holds import ExistingHolds
from wyrdlog.rules.corrections.state_pair import StatePair


class Route:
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
        yield from zip(places, decode_each([place.played for place in places]), strict=True)
