"""Holds: how a correction keeps what is outside its scope as it was played.

    amend 4 --only Mira     the Boss would now survive entry 9, so a hold within entry 9 keeps his death
    amend 4 --until 20      Mira would now have 3 more gold, so a hold after entry 20 puts her count back

A hold keeps only the parts that its own correction changed, and is written once. Anything else passes through it.
A later correction that would change a held part is refused, since the hold would erase that change.
"""

from collections.abc import Iterable, Sequence

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode, encode
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.ledger.events.corrections import Held, SheetRestored, When
from wyrdlog.projections.fold import after
from wyrdlog.projections.history import Place
from wyrdlog.projections.holds import Hold, events_of, holds_in, in_force, text_of
from wyrdlog.projections.names import namesakes
from wyrdlog.projections.parts import BODY, NEVER_HELD, differing_parts, in_words
from wyrdlog.projections.queries.deaths import Deaths
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import Damaged, Refusal
from wyrdlog.rules.corrections.existing_holds import RULES, ExistingHold
from wyrdlog.rules.corrections.held_events import events_to_hold, restoring, without_held_events
from wyrdlog.rules.corrections.recorded_dice import command_at
from wyrdlog.rules.corrections.redecide import Redecided, whose_differ
from wyrdlog.rules.corrections.route import Route, StatePair, name_in
from wyrdlog.wording import listed, quoted


class ReachesAHold(Refusal):
    """A correction would change what an earlier one holds."""

    def __init__(self, what: str, mark: Held, until: int, only: set[str]) -> None:
        super().__init__(
            f"That would change {what} at entry {mark.place}, which correction {mark.correction} holds as played.",
            "`$next` removes that hold.",
            next=f"lift {mark.correction}",
        )
        self.correction = mark.correction
        self.until, self.only = until, only
        """An `--until` and an `--only` that would stop short of the hold. Either may be empty."""


class HoldKeeper:
    """Moves the two states past each place that is decided again. On the way it checks old holds and adds new ones.

    Call `enter`, decide the place, and then call `leave`.
    """

    def __init__(self, route: Route, states: StatePair) -> None:
        self.route, self.states = route, states
        self.correction, self.scope = route.correction, route.correction.scope
        self.old_deaths, self.new_deaths = Deaths(), Deaths()

    def must_check(self, place: Place) -> bool:
        """Whether a place has a hold that may be affected, or needs a new one because `--until` ends there."""
        if place.number in self.route.holds_ahead:
            return True
        return bool(place.versions[-1].holds or place.number == self.scope.until) and self.states.differ

    def must_check_after(self, place: Place) -> bool:
        """Whether a later hold may be affected, although the two states agree from this place on.

        One may be if it keeps a character who left play with another sheet, or whose deaths now differ.
        """
        if not self.route.holds_ahead:
            ids = self.states.differed_on_leaving | {id for id, _ in self.new_deaths.differing(self.old_deaths)}
            self.route.holds_ahead = self.route.existing_holds.places_after(place.position, ids)
        return bool(self.route.holds_ahead)

    def enter(self, place: Place) -> None:
        """Move past the holds just before a place, and check the holds within it."""
        self.route.holds_ahead.discard(place.number)
        self.was = place.versions[-1]
        self.had = holds_in(self.was.holds)
        self.existing = self.route.existing_holds.kept_at(place, self.states.old, self.is_free)
        self.holds = [existing.hold for existing in self.existing.values()]
        """The holds that the place will have. `had` is the holds that it has today."""
        self.step_over("before")
        for hold in in_force(self.holds, "within"):
            self.check(self.existing[hold.key], self.states.new)

    def leave(self, redecided: Redecided | None, is_edited: bool) -> Version:
        """Move past the place and the holds after it. Returns its version, with its holds. None means unchanged."""
        now = self.step_through(redecided, is_edited)
        if not self.route.edits:
            self.route.last_passed = self.was.place
        if self.was.place == self.scope.until:
            self.hold_all_differences()
        self.step_over("after")
        self.correction.lifted += [hold for hold in self.had if hold not in self.holds]
        self.correction.holds += [hold for hold in self.holds if hold not in self.had]
        return now._replace(holds=text_of(self.holds) if self.holds != self.had else self.was.holds)

    def is_past_until(self, when: str) -> bool:
        return self.was.position > self.route.until or (when == "after" and self.was.place == self.scope.until)

    def is_free(self, id: str, when: str = "within") -> bool:
        """Whether the scope lets a character come out differently, at this point of the place."""
        return not self.is_past_until(when) and (self.scope.only is None or id in self.scope.only or not id)

    def is_held(self, id: str) -> bool:
        """Whether the scope or an earlier hold keeps a character as played in this entry."""
        return not self.is_free(id) or any(hold.key[1:] == (id, "within") for hold in self.holds)

    @property
    def have_changed(self) -> bool:
        """Whether a hold within this entry is being lifted or put back."""
        had, has = ({hold.key for hold in in_force(holds, "within")} for holds in (self.had, self.holds))
        return had != has

    # Holds between entries

    def hold_all_differences(self) -> None:
        """Where `--until` ends, put back every part that differs."""
        states = self.states
        for id in sorted(states.differing_ids):
            if parts := differing_parts(states.old.characters.get(id), states.new.characters.get(id)) - NEVER_HELD:
                restored = self.with_deaths(restoring(id, parts, states.old, states.new))
                self.step([], [self.add(id, "after", parts, [restored], states.old)])

    def step_over(self, when: str) -> None:
        """Check the existing holds before or after the entry, and move past them."""
        holds, state = [hold for hold in in_force(self.holds, when) if hold.key in self.existing], self.states.new
        for hold in holds:
            self.check(self.existing[hold.key], state)
            state = after(state, hold.events)
        if (had := in_force(self.had, when)) or holds:
            self.step(events_of(had), holds)

    def with_deaths(self, restored: SheetRestored) -> SheetRestored:
        """Add to a restored body which deaths were played and which were not, for the statistics."""
        places = sorted(place for id, place in self.new_deaths.differing(self.old_deaths) if id == restored.who)
        played = {place: self.old_deaths.get((restored.who, place)) for place in places if BODY in restored.parts}
        return restored.but(
            reversed_deaths=tuple(place for place, death in played.items() if not death),
            played_deaths=tuple(death for death in played.values() if death),
        )

    # Holds within an entry

    def step_through(self, redecided: Redecided | None, is_edited: bool) -> Version:
        """Move past the entry itself, and hold each character outside the scope who would come out differently."""
        was, old, new = self.was, self.states.old, self.states.new
        stored = decode(was.events) if was.stands else []
        as_played = [*stored, *events_of(in_force(self.had, "within"))]
        if redecided is None:
            self.check_other_parts(stored)
            self.step(as_played, in_force(self.holds, "within"), stored)
            return was
        played, unheld = after(old, as_played), after(new, redecided.events)
        touched = dict.fromkeys([*played.characters.own, *unheld.characters.own, *sorted(redecided.must_be_held)])
        held = {hold.mark.who: hold for hold in in_force(self.holds, "within")}
        if was.stands and not is_edited and not redecided.version.stands:
            self.refuse_to_lose_a_name(played, touched)
        for id in touched | held:
            parts = differing_parts(played.characters.get(id), unheld.characters.get(id)) - NEVER_HELD
            if id in held:
                is_changed = self.is_changed(self.existing[held[id].key], redecided, unheld)
                needs_a_hold = not self.is_free(id) and (is_changed or not parts <= {*held[id].mark.parts})
                parts.update(held[id].mark.parts)
            else:
                needs_a_hold = not self.is_free(id) and (bool(parts) or id in redecided.must_be_held)
            if needs_a_hold:
                parts, events = events_to_hold(id, parts, self.states, as_played, redecided)
                held[id] = self.add(id, "within", parts, events, played, unheld)
        own = without_held_events(held, redecided, new)
        self.complete(held, own, played, unheld)
        self.refuse_half_a_payment(as_played, redecided, held)
        self.step(as_played, in_force(self.holds, "within"), own)
        self.refuse_to_cut_an_effect_loose(held, unheld)
        if not redecided.version.stands:
            return redecided.version
        return redecided.version._replace(events=was.events if was.stands and own == stored else encode(own))

    def check_other_parts(self, stored: Sequence[Event]) -> None:
        """Refuse if a held event that changed nothing, such as setting a full pool, would now undo this correction."""
        for hold in in_force(self.holds, "within"):
            unheld, id = after(self.states.new, stored), hold.mark.who
            was, now = unheld.characters.get(id), after(unheld, hold.events).characters.get(id)
            if was and now and (stopped := differing_parts(was, now) - {*hold.mark.parts} - NEVER_HELD):
                raise self.cannot_hold(hold, min(stopped))

    def is_changed(self, existing: ExistingHold, redecided: Redecided, unheld: State) -> bool:
        """Whether the entry would now do something new to a held part. Refuses if the character is in scope."""
        id, parts = existing.hold.mark.who, existing.hold.mark.parts
        changed = differing_parts(existing.unheld.characters.get(id), unheld.characters.get(id)).intersection(parts)
        if any(id in ids and key not in existing.unrolled for key, ids in redecided.placeholders.items()):
            changed.update(parts)
        if changed and self.is_free(id):
            raise self.refusal(existing, min(changed))
        return bool(changed)

    def complete(self, held: dict[str, Hold], own: list[Event], played: State, unheld: State) -> None:
        """Make sure that held parts come out as played, and all other parts as they would with no hold."""
        for id, hold in held.items():
            parts, existing = {*hold.mark.parts}, self.existing.get(hold.key)
            try:
                state = after(self.states.new, [*own, *hold.events])
            except Damaged:
                raise self.cannot_hold(hold, BODY) from None
            who = state.characters.get(id)
            if not existing and differing_parts(who, played.characters.get(id)) & parts:
                restored = restoring(id, parts, played, state)  # such as what a scene's end does to everyone
                self.holds[self.holds.index(hold)] = Hold(hold.mark, [*hold.events, restored])
                who = after(state, [restored]).characters.get(id)
            would_be = unheld.characters.get(id)
            if who and would_be and (stopped := differing_parts(who, would_be) - parts):
                raise self.cannot_hold(hold, min(stopped))

    # Steps

    def add(self, id: str, when: When, parts: set[str], events: Sequence[Event], *states: State) -> Hold:
        """Add a hold at this place. `states` are where to look for the character's name."""
        number = self.correction.number
        mark = Held(who=id, place=self.was.place, correction=number, when=when, parts=tuple(sorted(parts)))
        self.holds.append(Hold(mark, events))
        self.correction.held[id] = name_in(id, *states, self.states.old, self.states.new)
        return self.holds[-1]

    def step(self, was: Sequence[Event], holds: Sequence[Hold], own: Sequence[Event] = ()) -> None:
        """Move the old state past `was`, and the new state past the entry's `own` events and these holds."""
        states, place, now = self.states, self.was.place, [*own, *events_of(holds)]
        self.old_deaths.add(place, was, states.old, self.correction.number - 1)
        self.new_deaths.add(place, now, states.new, self.correction.number - 1)
        states.advance(was, now)
        for hold in holds:
            if who := states.new.characters.get(hold.mark.who):
                was_twice, is_twice = (len(namesakes(who.name, at.characters)) > 1 for at in (states.old, states.new))
                if is_twice and not was_twice:
                    raise self.name_clash(who.name, hold)

    # Refusals

    def check(self, existing: ExistingHold, state: State) -> None:
        """Refuse unless the parts that a hold keeps go into it as they did when it was made."""
        id, parts = existing.hold.mark.who, existing.hold.mark.parts
        changed = differing_parts(existing.going_in.characters.get(id), state.characters.get(id))
        changed |= {RULES} if existing.going_in.setting() != state.setting() else set()
        sheets = [event.sheet for event in existing.hold.events if type(event) is SheetRestored]
        removes_them, brings_them_back = not all(sheets), any(sheets)
        changed = changed - NEVER_HELD - {RULES} if removes_them else changed.intersection(parts)
        if changed:
            raise self.refusal(existing, min(changed))
        if (id in existing.going_in.characters) != (id in state.characters):
            raise self.refusal(existing, parts[0])
        if id in self.states.differed_on_leaving and id not in state.characters and brings_them_back:
            raise self.refusal(existing, BODY, can_stop_short=False)
        settled = Deaths.settled_by(existing.hold.events)
        if not existing.is_put_back and self.new_deaths.differing(self.old_deaths) & settled.keys():
            raise self.refusal(existing, "death", can_stop_short=False)

    def refusal(self, existing: ExistingHold, part: str, can_stop_short: bool = True) -> Refusal:
        """The refusal for changing a part that an existing hold keeps."""
        mark = existing.hold.mark
        held = after(existing.going_in, existing.hold.events)
        name = name_in(mark.who, self.states.old, self.states.new, existing.unheld, held)
        what = f"{name}'s {in_words(part)}" if name else "the house rules"
        if existing.is_put_back:
            return Refusal(
                f"Correction {mark.correction}'s hold cannot be put back: {what} at entry {mark.place} has changed.",
                "Undo the later correction that changed it, and then try again.",
            )
        only = self.correction.concerned - {mark.who} if can_stop_short and mark.who else set()
        return ReachesAHold(what, mark, self.route.last_passed if can_stop_short else 0, only)

    def cannot_hold(self, hold: Hold, part: str) -> Refusal:
        if existing := self.existing.get(hold.key):
            return self.refusal(existing, part)
        name = self.correction.held[hold.mark.who]
        return Refusal(
            f"Entry {self.was.place} cannot be kept as played for {name}, "
            "since a name, a player and being an NPC are never held.",
            f"To make this correction, {self.widening([name], hold.mark.when)}.",
        )

    def name_clash(self, name: str, hold: Hold) -> Refusal:
        cause = f"That would leave two called {name} at entry {self.was.place}, since one is held as played."
        hint = "Give one of them another name first, or"
        if hold.key in self.existing:
            return Refusal(cause, f"{hint} `$next`.", next=f"lift {hold.mark.correction}")
        return Refusal(cause, f"{hint} {self.widening([self.correction.held[hold.mark.who]], hold.mark.when)}.")

    def widening(self, names: Iterable[str], when: str = "within") -> str:
        """How to widen the scope so that these characters need no hold."""
        if self.is_past_until(when):
            return "give a later --until, or none"
        return f"add {listed(map(quoted, names))} to --only, or leave --only out"

    def refuse_to_lose_a_name(self, played: State, ids: Iterable[str]) -> None:
        """Refuse to let an entry lapse if it gave a held character their name or their player."""
        for id in ids:
            was, now = self.states.old.characters.get(id), played.characters.get(id)
            if was and now and not self.is_free(id) and differing_parts(was, now) & NEVER_HELD:
                raise Refusal(
                    f"Entry {self.was.place} would lapse, and no hold can keep it for {now.name}: "
                    "a name and a player are never held.",
                    f"To make this correction, {self.widening([now.name])}.",
                )

    def refuse_to_cut_an_effect_loose(self, held: dict[str, Hold], unheld: State) -> None:
        """Refuse to hold a source, if an effect on someone in scope would then not end with their concentration."""
        for source in unheld.characters.among(id for id, hold in held.items() if hold.key not in self.existing):
            as_held = self.states.new.characters.get(source.id)
            for what, ids in source.dependants.items():
                lost = set(ids).difference(as_held.dependants.get(what, ()) if as_held else ())
                for who in unheld.characters.among(filter(self.is_free, lost)):
                    raise Refusal(
                        f"From entry {self.was.place}, {who.name} would have something that rests on "
                        f"{source.name}'s {what}. It could not end with that while {source.name} is held as played.",
                        f"To make this correction, {self.widening([source.name])}.",
                    )

    def refuse_half_a_payment(self, as_played: Sequence[Event], redecided: Redecided, held: dict[str, Hold]) -> None:
        """Refuse to hold one side of a payment or a hand-over while the other side changes."""
        if not (newly_held := {id for id, hold in held.items() if hold.key not in self.existing}):
            return
        both = ((self.was, self.states.old), (redecided.version, self.states.new))
        commands = [(command, state) for version, state in both if (command := command_at(version, state))]
        sides = set().union(*(command.trades_between(state) for command, state in commands))
        moved = whose_differ(
            *([e for e in events if type(e) is not Rolled] for events in (as_played, redecided.events))
        )
        names = [self.correction.held[id] for id in sorted(sides & newly_held)]
        if names and any(map(self.is_free, sides & moved)):
            raise Refusal(
                f"That would change one side of what changed hands in entry {self.was.place}, "
                f"and leave {listed(names)} as played.",
                f"To make this correction, {self.widening(names)}.",
            )
