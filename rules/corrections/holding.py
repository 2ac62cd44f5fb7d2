"""Keeping what a correction must not reach: it adds holds of its own, and is refused where it would change another's.

A hold keeps only the parts that its own correction changed, and is written once. Anything else passes through it.
"""

from collections.abc import Iterable, Sequence

from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.codec import decode, encode
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.ledger.events.corrections import Held, SheetRestored, When
from wyrdlog.projections.fold import after
from wyrdlog.projections.holds import Hold, events_of, holds_in, in_force, text_of
from wyrdlog.projections.names import namesakes
from wyrdlog.projections.parts import BODY, NEVER_HELD, differing_parts, in_words
from wyrdlog.projections.queries.deaths import Deaths
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import Damaged, Refusal
from wyrdlog.rules.corrections.by_character import differing
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.rules.corrections.older_holds import RULES, OlderHold
from wyrdlog.rules.corrections.recorded_dice import command_at
from wyrdlog.rules.corrections.redecide import Redecided
from wyrdlog.rules.corrections.shares import played_share, restoring, without_shares
from wyrdlog.rules.corrections.state_pair import StatePair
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
        """Scopes that would stop short of the hold, if any would."""


class Holder:
    """Takes the two stories through one place at a time: `arrive`, `step_through` and `leave`."""

    def __init__(self, states: StatePair, correction: Correction) -> None:
        self.states, self.correction, self.scope = states, correction, correction.scope
        self.is_past_until = False
        self.passed = 0
        """The latest place that an `--until` could have named."""
        self.old_deaths, self.new_deaths = Deaths(), Deaths()

    def is_free(self, id: str, when: str = "within") -> bool:
        """Whether they may come out differently, at this point of the place."""
        is_past = self.is_past_until or (when == "after" and self.was.place == self.scope.until)
        return not is_past and (self.scope.only is None or id in self.scope.only or not id)

    def is_held(self, id: str) -> bool:
        return not self.is_free(id) or any(hold.key[1:] == (id, "within") for hold in self.holds)

    @property
    def holds_change(self) -> bool:
        had, has = ({hold.key for hold in in_force(holds, "within")} for holds in (self.had, self.holds))
        return had != has

    def unsettled(self) -> set[str]:
        """Those whose past now differs in a way that a later hold might erase, though the sheets agree."""
        return self.states.left_apart | {id for id, _ in self.new_deaths.differing(self.old_deaths)}

    def come_to(self, was: Version) -> None:
        self.was, self.had = was, holds_in(was.holds)

    def arrive(self, older: Sequence[OlderHold]) -> None:
        self.older, self.holds = {found.hold.key: found for found in older}, [found.hold for found in older]
        self.step_over("before")
        for hold in in_force(self.holds, "within"):
            self.check(self.older[hold.key], self.states.new)

    def leave(self, now: Version) -> Version:
        states = self.states
        if self.was.place == self.scope.until:
            for id in sorted(states.apart):
                old, new = states.old.characters.get(id), states.new.characters.get(id)
                if parts := differing_parts(old, new) - NEVER_HELD:
                    restored = self.with_deaths(restoring(id, parts, states.old, states.new))
                    self.step([], [self.add(id, "after", parts, [restored], states.old)])
        self.step_over("after")
        self.correction.lifted += [hold for hold in self.had if hold not in self.holds]
        self.correction.holds += [hold for hold in self.holds if hold not in self.had]
        return now._replace(holds=text_of(self.holds) if self.holds != self.had else self.was.holds)

    # Holds between entries

    def step_over(self, when: str) -> None:
        holds, state = [hold for hold in in_force(self.holds, when) if hold.key in self.older], self.states.new
        for hold in holds:
            self.check(self.older[hold.key], state)
            state = after(state, hold.events)
        if (had := in_force(self.had, when)) or holds:
            self.step(events_of(had), holds)

    def with_deaths(self, restored: SheetRestored) -> SheetRestored:
        places = sorted(place for id, place in self.new_deaths.differing(self.old_deaths) if id == restored.who)
        played = {place: self.old_deaths.get((restored.who, place)) for place in places if BODY in restored.parts}
        return restored.but(
            reversed_deaths=tuple(place for place, death in played.items() if not death),
            played_deaths=tuple(death for death in played.values() if death),
        )

    # Holds within an entry

    def step_through(self, redecided: Redecided | None, is_ruled: bool) -> Version:
        """Given nothing, the entry comes out as it did."""
        was, old, new = self.was, self.states.old, self.states.new
        stored = decode(was.events) if was.stands else []
        as_played = [*stored, *events_of(in_force(self.had, "within"))]
        if redecided is None:
            self.step(as_played, in_force(self.holds, "within"), stored)
            return was
        played, unheld = after(old, as_played), after(new, redecided.events)
        touched = dict.fromkeys([*played.characters.own, *unheld.characters.own, *sorted(redecided.excused)])
        held = {hold.mark.who: hold for hold in in_force(self.holds, "within")}
        if was.stands and not is_ruled and not redecided.version.stands:
            self.refuse_to_lose_a_name(played, touched)
        for id in touched | held:
            parts = differing_parts(played.characters.get(id), unheld.characters.get(id)) - NEVER_HELD
            if id in held:
                is_changed = self.is_changed(self.older[held[id].key], redecided, unheld)
                is_due = not self.is_free(id) and (is_changed or not parts <= {*held[id].mark.parts})
                parts.update(held[id].mark.parts)
            else:
                is_due = not self.is_free(id) and (bool(parts) or id in redecided.excused)
            if is_due:
                share = played_share(id, parts, self.states, as_played, redecided)
                held[id] = self.add(id, "within", *share, played, unheld)
        own = without_shares(held, redecided, new)
        self.complete(held, own, played, unheld)
        self.refuse_half_a_payment(as_played, redecided, held)
        self.step(as_played, in_force(self.holds, "within"), own)
        if not redecided.version.stands:
            return redecided.version
        return redecided.version._replace(events=was.events if was.stands and own == stored else encode(own))

    def is_changed(self, older: OlderHold, redecided: Redecided, unheld: State) -> bool:
        """Whether the entry would now do something else to what is held. Only a hold of its own allows that."""
        id, parts = older.hold.mark.who, older.hold.mark.parts
        changed = differing_parts(older.unheld.characters.get(id), unheld.characters.get(id)).intersection(parts)
        if any(id in ids and key not in older.stand_ins for key, ids in redecided.stand_ins.items()):
            changed.update(parts)
        if changed and self.is_free(id):
            raise self.refusal(older, min(changed))
        return bool(changed)

    def complete(self, held: dict[str, Hold], own: list[Event], played: State, unheld: State) -> None:
        """See that held parts come out as played, and all others as they would have."""
        for id, hold in held.items():
            parts, older = {*hold.mark.parts}, self.older.get(hold.key)
            try:
                state = after(self.states.new, [*own, *hold.events])
            except Damaged:
                raise self.cannot_hold(hold, BODY) from None
            who = state.characters.get(id)
            if not older and differing_parts(who, played.characters.get(id)) & parts:
                restored = restoring(id, parts, played, state)  # such as what a scene's end does to everyone
                self.holds[self.holds.index(hold)] = Hold(hold.mark, [*hold.events, restored])
                who = after(state, [restored]).characters.get(id)
            would_be = unheld.characters.get(id)
            if who and would_be and (stopped := differing_parts(who, would_be) - parts):
                raise self.cannot_hold(hold, min(stopped))

    # Steps

    def add(self, id: str, when: When, parts: set[str], events: Sequence[Event], *states: State) -> Hold:
        number = self.correction.number
        mark = Held(who=id, place=self.was.place, correction=number, when=when, parts=tuple(sorted(parts)))
        self.holds.append(Hold(mark, events))
        names = (state.characters[id].name for state in states if id in state.characters)
        self.correction.held[id] = next(names, self.states.name_of(id))
        return self.holds[-1]

    def step(self, was: Sequence[Event], holds: Sequence[Hold], own: Sequence[Event] = ()) -> None:
        states, place, now = self.states, self.was.place, [*own, *events_of(holds)]
        self.old_deaths.add(place, was, states.old, self.correction.number - 1)
        self.new_deaths.add(place, now, states.new, self.correction.number - 1)
        states.advance(was, now)
        for hold in holds:
            if who := states.new.characters.get(hold.mark.who):
                was_twice, is_twice = (len(namesakes(who.name, at.characters)) > 1 for at in (states.old, states.new))
                if is_twice and not was_twice:
                    raise Refusal(
                        f"That would leave two called {who.name} at entry {place}, since one is held as played.",
                        f"Give one of them another name first, or {self.way_round(hold)}.",
                    )

    # Refusals

    def check(self, older: OlderHold, state: State) -> None:
        """Refuse unless what a hold keeps goes into it as it always did."""
        id, parts = older.hold.mark.who, older.hold.mark.parts
        changed = differing_parts(older.found.characters.get(id), state.characters.get(id))
        changed |= {RULES} if older.found.setting() != state.setting() else set()
        is_all_of_them = any(type(event) is SheetRestored and not event.sheet for event in older.hold.events)
        if changed := changed - NEVER_HELD - {RULES} if is_all_of_them else changed.intersection(parts):
            raise self.refusal(older, min(changed))
        if (id in older.found.characters) != (id in state.characters):
            raise self.refusal(older, parts[0])
        if id in self.states.left_apart and id not in state.characters and _brings_back(older.hold):
            raise self.refusal(older, BODY, can_stop_short=False)
        settled = Deaths.settled_by(older.hold.events)
        if not older.is_returning and self.new_deaths.differing(self.old_deaths) & settled.keys():
            raise self.refusal(older, "death", can_stop_short=False)

    def refusal(self, older: OlderHold, part: str, can_stop_short: bool = True) -> Refusal:
        mark = older.hold.mark
        states = (self.states.old, self.states.new, older.unheld, after(older.found, older.hold.events))
        name = next((state.characters[mark.who].name for state in states if mark.who in state.characters), "")
        what = f"{name}'s {in_words(part)}" if name else "the house rules"
        if older.is_returning:
            return Refusal(
                f"Correction {mark.correction}'s hold cannot be put back: {what} at entry {mark.place} has changed.",
                "Undo the later correction that changed it, and then try again.",
            )
        only = self.correction.concerned - {mark.who} if can_stop_short and mark.who else set()
        return ReachesAHold(what, mark, self.passed * can_stop_short, only)

    def cannot_hold(self, hold: Hold, part: str) -> Refusal:
        if older := self.older.get(hold.key):
            return self.refusal(older, part)
        return Refusal(
            f"Entry {self.was.place} cannot be kept as played for {self.correction.held[hold.mark.who]}, "
            "since a name, a player and being an NPC are never held.",
            f"To make this correction, {self.way_round(hold)}.",
        )

    def way_round(self, hold: Hold) -> str:
        if hold.key in self.older:
            return f"`wyrdlog lift {hold.mark.correction}`"
        return self.widening([self.correction.held[hold.mark.who]], hold.mark.when)

    def widening(self, names: Iterable[str], when: str = "within") -> str:
        if self.is_past_until or when == "after":
            return "give a later --until, or none"
        return f"add {listed(map(quoted, names))} to --only, or leave --only out"

    def refuse_to_lose_a_name(self, played: State, ids: Iterable[str]) -> None:
        for id in ids:
            was, now = self.states.old.characters.get(id), played.characters.get(id)
            if was and now and not self.is_free(id) and differing_parts(was, now) & NEVER_HELD:
                raise Refusal(
                    f"Entry {self.was.place} would lapse, and no hold can keep it for {now.name}: "
                    "a name and a player are never held.",
                    f"To make this correction, {self.widening([now.name])}.",
                )

    def refuse_half_a_payment(self, as_played: Sequence[Event], redecided: Redecided, held: dict[str, Hold]) -> None:
        if not (newly_held := {id for id, hold in held.items() if hold.key not in self.older}):
            return
        stories = ((self.was, self.states.old), (redecided.version, self.states.new))
        commands = [(command, state) for version, state in stories if (command := command_at(version, state))]
        sides = set().union(*(command.trades_between(state) for command, state in commands))
        moved = differing(*([e for e in events if type(e) is not Rolled] for events in (as_played, redecided.events)))
        if (names := [self.correction.held[id] for id in sorted(sides & newly_held)]) and any(
            map(self.is_free, sides & moved)
        ):
            raise Refusal(
                f"That would change one side of what changed hands in entry {self.was.place}, "
                f"and leave {listed(names)} as played.",
                f"To make this correction, {self.widening(names)}.",
            )


def _brings_back(hold: Hold) -> bool:
    return any(type(event) is SheetRestored and event.sheet for event in hold.events)
