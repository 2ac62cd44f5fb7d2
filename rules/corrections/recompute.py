"""Working out a correction: the later commands, played again with the dice that were really rolled.

    was:   hit 10 --- hit 10 ------- hit Bo --- hit 9 --- recurse --- rest ...
    now:   struck --- revised ------ kept ----- revised - lapsed ---- revised | the two agree: stop

The old and new state are walked side by side. While they differ at all, every command is decided again, so
nothing rests on a list of what a command reads. One that comes out the same on both keeps its stored events.
"""

from collections.abc import Iterator, Sequence

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode, decode_page
from wyrdlog.projections.caches.page_index import characters_in
from wyrdlog.projections.history import END, History, Place, page_of
from wyrdlog.projections.progress import tracked
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import Refusal
from wyrdlog.rules.corrections.correction import Correction, Scope
from wyrdlog.rules.corrections.edits import Edit
from wyrdlog.rules.corrections.holding import Holder
from wyrdlog.rules.corrections.older_holds import OlderHolds
from wyrdlog.rules.corrections.recorded_dice import command_at
from wyrdlog.rules.corrections.redecide import Redecided, Redecider, if_unchanged
from wyrdlog.rules.corrections.spare_dice import SpareDice
from wyrdlog.rules.corrections.state_pair import StatePair
from wyrdlog.rules.dice import Dice, DieWanted


def recompute(history: History, rulings: Sequence[Edit], owed: Dice, scope: Scope, number: int) -> Correction:
    """Writes nothing. `owed` supplies the dice that are now needed and were never rolled."""
    correction = Correction(number, next((ruling.why for ruling in rulings), ""), scope)
    awaited = {ruling.version.place: ruling.version.position for ruling in rulings}
    until = awaited.get(scope.until) or history.place(scope.until).position if scope.until else END
    if any(position > until for position in awaited.values()):
        raise Refusal("--until comes before what is being corrected.", "Give that entry, or a later moment.")
    older = OlderHolds(history, correction)
    try:
        if awaited := awaited | older.places_to_change():
            _Recomputation(history, rulings, awaited, owed, older).run()
    except DieWanted as wanted:
        correction.owed = wanted
    return correction


class _Recomputation:
    def __init__(
        self, history: History, rulings: Sequence[Edit], awaited: dict[int, Position], owed: Dice, older: OlderHolds
    ) -> None:
        self.history, self.older, self.correction = history, older, older.correction
        self.rulings = {ruling.version.place: ruling for ruling in rulings}
        self.awaited = set(awaited)
        """The places that it must come to, even if the two stories agree on the way."""
        self.start = min(awaited.values())
        self.states = StatePair(history.state_before(self.start))
        self.redecider = Redecider(
            history, self.states, SpareDice.of(history, int(self.start[0]), owed), self.correction
        )
        self.holder = Holder(self.states, self.correction)
        until = self.correction.scope.until
        self.holder.is_past_until = 0 < until <= history.head and history.place(until).position < self.start
        self.correction.session, self.correction.fates = self.states.old.session, self.states.fates

    def run(self) -> None:
        states, holder, until = self.states, self.holder, self.correction.scope.until
        for place, events in self.places():
            number, version, differ = place.number, place.versions[-1], states.differ
            if number in self.awaited or (differ and (version.holds or number == until)):
                self.visit(place)
            elif not differ or (command := command_at(version, states.old)) is None:
                states.advance_alike(events)
            elif version.stands and (state := if_unchanged(command, version, events, states.new)):
                states.advance_alike(events, state)
            else:
                self.visit(place)
            if number == until:
                holder.is_past_until = True
            if not self.rulings:
                holder.passed = number
            if self.awaited:
                continue
            if not states.differ:
                self.awaited = self.older.places_after(version.position, holder.unsettled())
                if not self.awaited:
                    return
            elif states.old.session > self.correction.session:
                self.correction.reaches_a_later_session = True

    def places(self) -> Iterator[tuple[Place, list[Event]]]:
        history = self.history.supposing(
            [new.version for place, new in self.rulings.items() if place > self.history.head]
        )
        for page in tracked(range(page_of(int(self.start[0])), history.last_page + 1), "Playing it again"):
            places = [place for place in history.page(page) if place.versions]
            if places and places[0].position < self.start:
                places = [place for place in places if place.position >= self.start]
            yield from zip(places, decode_page([place.played for place in places]), strict=True)

    def visit(self, place: Place) -> None:
        """Play a place again, and step over its holds."""
        self.awaited.discard(place.number)
        holder, correction = self.holder, self.correction
        was, ruling = place.versions[-1], self.rulings.pop(place.number, None)
        holder.come_to(was)
        holder.arrive(self.older.kept_at(place, self.states.old, holder.is_free))
        redecided: Redecided | None
        if ruling:
            redecided = self.redecider.rule(place, ruling, holder.is_held)
            correction.concerned |= characters_in([*decode(was.events), *redecided.events])
        else:
            redecided = self.redecider.play_again(place, holder.is_held, holder.holds_change)
        now = holder.step_through(redecided, is_ruled=ruling is not None)
        if not self.rulings:
            holder.passed = place.number
        now = holder.leave(now)
        number = correction.number
        if ruling or (now.standing, now.events) != (was.standing, was.events):
            correction.versions.append(now._replace(entry=number, origin=number, ruled=number if ruling else was.ruled))
        elif (now.reason, now.holds) != (was.reason, was.holds):
            correction.footnoted.append(was._replace(reason=now.reason, holds=now.holds, entry=number, origin=number))
