"""A merge plays the other copy's new writes after ours, in their order, as if they had been typed here.

    ours   1 2 3 a b      theirs   1 2 3 x y      merged   1 2 3 a b x y MERGE

Their play is decided on our state, with their dice. Their corrections are made again, with their scopes. The closing
entry records where each write came from, and stands for them all, so that one `undo` takes the merge back.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from msgspec import structs, to_builtins

from wyrdlog.ledger.entry import REACT, Entry
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import ImportFinished, Rolled
from wyrdlog.ledger.formats import json_text
from wyrdlog.ledger.kept import MERGE, Kept, KeptEntries, chain_of
from wyrdlog.projections.history import History
from wyrdlog.projections.names import namesakes
from wyrdlog.projections.queries.characters import place_of
from wyrdlog.projections.queries.replayed_entries import RESERVED
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import Refusal, Unreadable
from wyrdlog.rules import command_codec
from wyrdlog.rules.campaign import Campaign, Draft, Signature
from wyrdlog.rules.command import Command
from wyrdlog.rules.common.arrivals import ImportCharacter
from wyrdlog.rules.common.newcomers import Add
from wyrdlog.rules.common.record import Dispute, Imported, Uphold
from wyrdlog.rules.corrections.conflicts import Side, conflicts
from wyrdlog.rules.corrections.copies import LOCAL, Copy, Resolution, Write, copies_since_fork
from wyrdlog.rules.corrections.correction import Scope, commit
from wyrdlog.rules.corrections.edits import Edit, Plan, as_it_stands, blank_at, standing_imports
from wyrdlog.rules.corrections.hiding import edits_to_hide
from wyrdlog.rules.corrections.id_map import IdMap, TheirDice
from wyrdlog.rules.corrections.recompute import recompute
from wyrdlog.rules.corrections.recorded_dice import (
    command_of,
    decide_or_lapse,
    dice_as_played,
    matches_todays_rules,
    state_when_played,
)
from wyrdlog.rules.corrections.reversal import Change, changes_by, reversal
from wyrdlog.rules.corrections.undo import taken_back_by
from wyrdlog.rules.dice import Dice, DiceRefusal, FunctionDice, Key, RecordedDice, keyed

Preference = Literal["ours", "theirs"]


class CannotMerge(Refusal):
    """One of their writes cannot be made here, or one of ours cannot be dropped."""

    def __init__(self, write: Write, refusal: Refusal) -> None:
        super().__init__(refusal.cause, refusal.advice, next=refusal.next)
        self.write, self.refusal = write, refusal


@contextmanager
def _naming(write: Write) -> Iterator[None]:
    """Attach a write to any rule's refusal in this block."""
    try:
        yield
    except (DiceRefusal, Unreadable):
        raise
    except Refusal as refusal:
        raise CannotMerge(write, refusal) from None


class Merge:
    """A merge of two histories. Making one only plans it and finds its conflicts, and `play` writes it."""

    def __init__(self, ours: History, theirs: History, prefer: Preference | None) -> None:
        self.here, self.there = here, there = copies_since_fork(ours, theirs)
        self.ids, self.back = IdMap(there, here), IdMap(here, there)
        self.incoming, own = there.new_to(here), here.new_to(there)

        # What they have settled holds here too, unless it was settled here the other way.
        unknown = [settled for settled in there.settled if not here.dropped.issuperset(settled.dropped)]
        self.settled = [settled for settled in unknown if here.dropped.isdisjoint(settled.kept)]
        dropped = here.dropped.union(*(settled.dropped for settled in self.settled))
        self.ours = Side(here, own.in_force(dropped), IdMap(here, here))
        self.theirs = Side(there, self.incoming.in_force(dropped), self.ids)
        self.they_have_all_of_ours = not own.writes
        self.conflicts, self.agreed = conflicts(self.ours, self.theirs)
        for conflict in self.conflicts if prefer else ():
            sides = [tuple(write.origin for write in side) for side in (conflict.ours, conflict.theirs)]
            self.settled.append(Resolution(*sides) if prefer == "ours" else Resolution(*sides[::-1]))
        self.dropped = set[str]().union(*(settled.dropped for settled in self.settled)) - here.dropped
        """The origins of the writes, on either side, that this merge drops."""

        self.origins: list[str] = []
        """The origin of each entry that `play` has written so far."""
        self.rule_changes: list[Version] = []
        self.hidden: list[int] = []
        """The places that the merge amends, to keep them from the players."""

    @property
    def brings_nothing(self) -> bool:
        is_ahead = self.incoming.writes or self.settled
        return not (is_ahead or edits_to_hide(self.here.history, self.ours, self.theirs, ()))

    def play(self, campaign: Campaign, owed: Dice, signature: Signature) -> Entry:
        """Drop our writes that lost a conflict, bring theirs, and write the closing entry. Call it inside `writing`."""
        dice = TheirDice(self.ids)
        self.campaign, self.owed = campaign, FunctionDice(lambda call: dice.face_for(call) or owed.face(call))
        for write in reversed(self.here.writes):
            if write.origin in self.dropped:
                changes = list(changes_by(campaign.history, write.numbers))
                plan = reversal(campaign.history, write.number, write.numbers, changes)
                signed = Signature(signature.author, "it conflicted with another copy")
                with _naming(write):
                    self._correct("undo", plan, signed, [LOCAL])
        keys = [write.entry.key for write in self.incoming.writes if write.entry.key]
        imported = standing_imports(campaign.history, keys)
        for write in self.incoming.writes:
            with _naming(write):
                self._bring(write, is_duplicate=write.is_play and write.entry.key in imported)
        self._hide(signature)
        record = {
            "lines": len(self.origins),
            "origins": self.origins,
            "settled": self.settled,
            "dice": to_builtins(dice.unused_in(campaign.history)),
            "kept": [one.row() for one in _entries_to_keep(self.here, self.there)],
        }
        return campaign.correct(MERGE, json_text(record), [], signature)

    def _bring(self, write: Write, is_duplicate: bool) -> None:
        """Make one of their writes here.

        One that is dropped, or that they undid, changes nothing. Its places are made undone, so `redo` can revive them.
        """
        entry, first = write.entry, self.campaign.history.head + 1
        if write.origin in self.dropped and not write.made:
            return
        is_out = write.origin in self.dropped or is_duplicate or write in self.incoming.undone
        is_moot = is_out or write in self.incoming.moot
        lines = [place for place in write.made if place != write.number]
        origins = [*map(self.there.origin, lines), write.origin]
        self.here.numbers |= {origin: number for number, origin in enumerate(origins, first)}
        signed = _signature(entry)._replace(why="this copy has it already") if is_duplicate else _signature(entry)
        edits = [edit for change in write.changes if (edit := self._edit_for(change, is_moot))]
        if write.is_play and self._append(edits[0], write.number, signed):
            self.origins += origins
            return
        self.campaign.reserve([_signature(self.there.entries[line]) for line in lines])
        verb = (
            edits[0].version.verb if write.is_play else "insert" if write.made and entry.verb != REACT else entry.verb
        )
        reverses = self.ids.writes(taken_back_by(entry)) if verb == "undo" else ()
        scope = Scope() if is_out or write.is_play or entry.verb == RESERVED else self.ids.scope(write)
        self._correct(verb, Plan(edits, scope, reverses), signed, origins)

    def _edit_for(self, change: Change, is_moot: bool) -> Edit | None:
        history, was, now = self.campaign.history, change.was, change.now
        if not (place := self.ids.number(now.place)):
            return None  # it came there by a merge that was undone
        theirs = self.ids.version(now)
        command = command_of(theirs)
        if was is None:
            anchor = history.place(self.ids.number(now.path[-2])).versions if now.path[1:] else []
            blank = blank_at(*(anchor[-1].path if anchor else ()), place)
            ours = blank._replace(
                verb=theirs.verb, command=theirs.command, events=theirs.events, rules_version=theirs.rules_version
            )
            if is_moot or (isinstance(command, Dispute | Uphold) and not command.place):
                return Edit(ours, command, out="undone")
        else:
            ours = history.place(place).versions[-1]
            if is_moot or place in self.agreed or self._stays_there(change):
                return as_it_stands(ours, command_of(ours))
        if now.is_out:
            return Edit(ours, None if was else command, out=now.standing)
        if now.stands:
            command = self._with_free_name(command, ours, is_new=was is None)
            is_older = now.rules_version != theirs.rules_version and not isinstance(command, Imported)
            if is_older and not matches_todays_rules(now, state_when_played(self.there.history, now)):
                self.rule_changes.append(ours)
        return Edit(ours, command, dice=self._overriding_dice(change, theirs), may_lapse=True)

    def _stays_there(self, change: Change) -> bool:
        """A ruling on a place that came there by an undone merge stays there, unless it follows one that we have."""
        if change.now.place not in (gone := self.there.gone):
            return False
        earlier = {version.ruled for version in change.versions[: change.versions.index(change.now)]} - gone - {0}
        return all(ours > self.here.history.head for ours in self.ids.writes(earlier))

    def _overriding_dice(self, change: Change, theirs: Version) -> dict[Key, Rolled]:
        """Their dice that replace any of ours: each that the write changed, or that is new and was not owed."""
        before = change.versions[: change.versions.index(change.now)] if change.was else []
        faces = {self.ids.key(key): die.face for key, die in dice_as_played(self.there.history, before).items()}
        dice = keyed(decode(theirs.events)).items()
        return {key: die for key, die in dice if (faces[key] != die.face if key in faces else not die.late)}

    def _with_free_name(self, command: Command, ours: Version, is_new: bool) -> Command:
        """Their command, with a free name if we too have added a Tam, even at a later place than theirs."""
        if not isinstance(command, Add | ImportCharacter):
            return command
        now = self.campaign.state
        own = now.only(id for id in now.characters if is_new and not self._is_theirs_too(place_of(id)))
        return _under_a_free_name(_under_a_free_name(command, own), self.campaign.history.state_before(ours.position))

    def _is_theirs_too(self, place: int) -> bool:
        return place > self.here.history.head or bool(self.back.number(place))

    def _append(self, edit: Edit, theirs: int, signature: Signature) -> bool:
        """Write their play as an ordinary entry. Returns False, and writes nothing, if it would not stand here."""
        version, command, campaign = edit.version, edit.command, self.campaign
        if edit.out or command is None:
            return False
        events, state = decode(version.events), campaign.state
        if events and isinstance(closing := events[0], ImportFinished):  # count only the rolls that this merge brought
            rolls = map(self.ids.number, range(theirs - closing.rolls, theirs))
            events = [closing.but(rolls=sum(roll > self.here.history.head for roll in rolls))]
        elif not isinstance(command, Imported):
            turn = decide_or_lapse(command, state, RecordedDice(keyed(events), self.owed), version.place)
            if isinstance(turn, Refusal):
                return False
            events, state = turn.events, turn.state
        campaign.record(Draft(version.verb, command_codec.dump(command), events, signature), state)
        return True

    def _correct(self, verb: str, plan: Plan, signature: Signature, origins: Sequence[str]) -> Entry:
        """Work out and write one correction. `origins` has one for each entry that it takes."""
        history, edits, scope = self.campaign.history, plan.edits, plan.scope
        if 0 < scope.until <= history.head:  # the two copies may have their places in different orders
            places = [history.place(scope.until).versions[-1], *(edit.version for edit in edits)]
            last = max(places, key=lambda version: version.position)
            scope = structs.replace(scope, until=last.place)
        correction = recompute(history, edits, self.owed, scope, history.head + len(origins))
        if correction.owed:
            raise correction.owed
        self.rule_changes += correction.rule_changes
        self.origins += origins
        return commit(self.campaign, verb, correction, signature, plan.reverses)

    def _hide(self, signature: Signature) -> None:
        """Amend whatever one copy had hidden from the players, and the merge has left open."""
        if edits := edits_to_hide(self.campaign.history, self.ours, self.theirs, self.conflicts):
            self.hidden = [edit.version.place for edit in edits]
            signed = Signature(signature.author, "one of two copies had hidden it")
            entry = self._correct("amend", Plan(edits), signed, [LOCAL])
            self.origins[-1] = entry.hash.hex()  # a new write, which later merges carry like any other

    def unexpected_differences(self, merged: State) -> list[str]:
        """The names on sheets that differ from the other copy's. If that has all of ours, there must be none."""
        if not self.they_have_all_of_ours:
            return []
        theirs = self.there.history.state()
        mine = {id: _comparable(merged, id) for id in merged.characters}
        other = {self.ids.id(id): _comparable(theirs, id) for id in theirs.characters}
        names = [sheet["name"] for id, sheet in (other | mine).items() if mine.get(id) != other.get(id)]
        return [*dict.fromkeys(names), *(["the house rules"] if merged.rules != theirs.rules else [])]


def _comparable(state: State, id: str) -> dict[str, Any]:
    """All that can be seen of a sheet, with no id, and in no order that depends on which copy came first."""
    who = state.characters[id]
    facts = who.facts(state.rules) | {"id": "", "succeeds": "", "timers": [*who.timers.values()]}
    facts |= {"lasting": [(one.title, one.modifiers, one.left, one.uses) for one in who.effects.values()]}
    facts |= {"numbers": who.numbers(), "pools": who.counts, "gear": [*who.items.values()]}
    return {key: sorted(map(repr, value)) if isinstance(value, list) else value for key, value in facts.items()}


def _entries_to_keep(here: Copy, there: Copy) -> list[Kept]:
    """The entries that the other copy keeps of yet other copies, and then its own, as written. None is kept twice."""
    ours, theirs = (KeptEntries(c.history.store, c.history.head, c.fork_point).by_hash for c in (here, there))
    had = {*ours, *(entry.hash for entry in here.entries.values())}
    own = {one.entry.hash: one for one in chain_of(there.history.store, there.shared + 1, there.history.head)}
    return [one for hash, one in (theirs | own).items() if hash not in had]


def _signature(entry: Entry) -> Signature:
    return Signature(entry.author, entry.why, entry.key, entry.at)


def _under_a_free_name(add: Add | ImportCharacter, state: State) -> Add | ImportCharacter:
    """An `add`, with a number after its name if someone in a state has that name already."""
    if isinstance(add, ImportCharacter):
        return add.under_free_names(state)
    other, number = add, add.first or 1
    while any(namesakes(name, state.characters) for name in other.names()):
        number += 1
        other = add.but(first=number) if add.count > 1 else add.but(name=f"{add.name} {number}")
    return other
