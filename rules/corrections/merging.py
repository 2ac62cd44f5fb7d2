"""A merge plays the other copy's new writes after ours, in their order, as if they had been typed here.

    ours   1 2 3 a b      theirs   1 2 3 x y      merged   1 2 3 a b x y MERGE

Play is decided on the state here, with its dice. A correction is made again, with its scope. The closing entry
records where each came from, and stands for them all, so that one `undo` takes the merge back.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from msgspec import structs, to_builtins

from wyrdlog.ledger import kept
from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import ImportFinished
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.first_appearance import place_of
from wyrdlog.projections.queries.replayed_entries import PLACEHOLDER
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import Refusal, Unreadable
from wyrdlog.rules import command_codec
from wyrdlog.rules.campaign import Campaign, Draft, Signature
from wyrdlog.rules.command import Command
from wyrdlog.rules.common.record import Dispute, Imported, Uphold
from wyrdlog.rules.corrections import recompute
from wyrdlog.rules.corrections.conflicts import Side, conflicts
from wyrdlog.rules.corrections.copies import LOCAL, Settled, Write, parted
from wyrdlog.rules.corrections.correction import Scope, commit
from wyrdlog.rules.corrections.edits import Edit, as_it_stands, blank_at, standing_twins
from wyrdlog.rules.corrections.hiding import rulings_to_hide
from wyrdlog.rules.corrections.id_map import IdMap
from wyrdlog.rules.corrections.leftovers import TheirDice, entries_to_keep
from wyrdlog.rules.corrections.recorded_dice import command_of, dice_as_played, is_as_today, outcome
from wyrdlog.rules.corrections.reversal import Ruled, reversal
from wyrdlog.rules.corrections.spare_dice import SpareDice
from wyrdlog.rules.corrections.undo import taken_back_by
from wyrdlog.rules.dice import Dice, DiceRefusal, Recorded, keyed

Preference = Literal["ours", "theirs"]


class CannotCross(Refusal):
    """A write cannot be made here, or cannot be dropped."""

    def __init__(self, write: Write, refusal: Refusal) -> None:
        super().__init__(refusal.cause, refusal.hint)
        self.write, self.refusal = write, refusal


@contextmanager
def _blaming(write: Write) -> Iterator[None]:
    try:
        yield
    except (DiceRefusal, Unreadable):
        raise
    except Refusal as refusal:
        raise CannotCross(write, refusal) from None


class Merge:
    """It is planned as it is made, and `play` writes it."""

    def __init__(self, ours: History, theirs: History, prefer: Preference | None) -> None:
        self.here, self.there = here, there = parted(ours, theirs)
        self.ids, self.back = IdMap(there, here), IdMap(here, there)
        self.news, own = there.news_for(here), here.news_for(there)

        # What they have settled holds here too, unless it was settled here the other way.
        unknown = [settled for settled in there.settled if not here.dropped.issuperset(settled.dropped)]
        self.settled = [settled for settled in unknown if here.dropped.isdisjoint(settled.kept)]
        dropped = here.dropped.union(*(settled.dropped for settled in self.settled))
        self.ours = Side(here, own.in_force(dropped), IdMap(here, here))
        self.theirs = Side(there, self.news.in_force(dropped), self.ids)
        self.is_the_way_back = all(write.origin in dropped for write in own.writes)
        """The other copy has all of this one."""
        self.conflicts, self.agreed = conflicts(self.ours, self.theirs)
        for conflict in self.conflicts if prefer else ():
            sides = [tuple(write.origin for write in side) for side in (conflict.ours, conflict.theirs)]
            self.settled.append(Settled(*sides) if prefer == "ours" else Settled(*sides[::-1]))
        self.dropped = set[str]().union(*(settled.dropped for settled in self.settled)) - here.dropped

        self.origins: list[str] = []
        self.rule_changes: list[Version] = []
        self.hidden: list[int] = []
        """The places that it amends, to keep them from the players."""

    @property
    def brings_nothing(self) -> bool:
        return not (self.news.writes or self.settled or rulings_to_hide(self.here.history, self.ours, self.theirs, ()))

    def play(self, campaign: Campaign, owed: Dice, signature: Signature) -> Entry:
        """Inside `writing`."""
        dice = TheirDice(self.ids)
        self.campaign, self.owed = campaign, SpareDice(dice.at, owed)
        for write in reversed(self.here.writes):
            if write.origin in self.dropped:
                rulings, scope, _ = reversal(campaign.history, write.numbers)
                signed = Signature(signature.author, "it conflicted with another copy")
                with _blaming(write):
                    self._correct("undo", rulings, scope, signed, [write.number], [LOCAL])
        twins = standing_twins(campaign.history, [write.entry.key for write in self.news.writes if write.entry.key])
        for write in self.news.writes:
            with _blaming(write):
                self._bring(write, is_twin=write.is_play and write.entry.key in twins)
        self._hide(signature)
        record = {
            "lines": len(self.origins),
            "origins": self.origins,
            "settled": self.settled,
            "dice": to_builtins(dice.unused_in(campaign.history)),
            "kept": [one.row() for one in entries_to_keep(self.here, self.there)],
        }
        return campaign.correct(MERGE, kept.dump(record), [], signature)

    def _bring(self, write: Write, is_twin: bool) -> None:
        """One that is dropped, or that they undid, changes nothing. Its places are made, and `redo` brings them in."""
        entry, first = write.entry, self.campaign.history.head + 1
        if write.origin in self.dropped and not write.made:
            return
        is_out = write.origin in self.dropped or is_twin or write in self.news.undone
        is_idle = is_out or write in self.news.idle
        lines = [place for place in write.made if place != write.number]
        origins = [*map(self.there.origin, lines), write.origin]
        self.here.numbers |= {origin: number for number, origin in enumerate(origins, first)}
        signed = _signature(entry)._replace(why="this copy has it already") if is_twin else _signature(entry)
        rulings = [ruling for ruled in write.ruled if (ruling := self._ruling(ruled, is_idle))]
        if write.is_play and self._append(rulings[0], write.number, signed):
            self.origins += origins
            return
        self.campaign.reserve([_signature(self.there.entries[line]) for line in lines])
        verb = rulings[0].version.verb if write.is_play else "insert" if write.made else entry.verb
        reverses = self.ids.writes(taken_back_by(entry)) if verb == "undo" else ()
        scope = Scope() if is_out or write.is_play or entry.verb == PLACEHOLDER else self.ids.scope(write)
        self._correct(verb, rulings, scope, signed, reverses, origins)

    def _ruling(self, ruled: Ruled, is_idle: bool) -> Edit | None:
        history, (was, now, known) = self.campaign.history, ruled
        if not (place := self.ids.number(now.place)):
            return None  # it came there by a merge that was undone
        theirs = self.ids.version(now)
        command = command_of(theirs)
        if was is None:
            anchor = history.place(self.ids.number(now.path[-2])).versions if now.path[1:] else []
            blank = blank_at(*(anchor[-1].path if anchor else ()), place)
            ours = blank._replace(verb=theirs.verb, command=theirs.command, events=theirs.events, rules=theirs.rules)
            if is_idle or (isinstance(command, Dispute | Uphold) and not command.place):
                return Edit(ours, command, out="undone")
        else:
            ours = history.place(place).versions[-1]
            if is_idle or place in self.agreed or now.place in self.there.gone:
                return as_it_stands(ours, command_of(ours))
        if now.is_out:
            return Edit(ours, None if was else command, out=now.standing)
        if now.stands:
            command = self._with_room(command, ours, is_new=was is None)
            is_older = now.rules != theirs.rules and not isinstance(command, Imported)
            if is_older and not is_as_today(now, self.there.history.as_recorded(now.entry).state_at(now)):
                self.rule_changes.append(ours)
        earlier = dice_as_played(self.there.history, known[: known.index(now)]) if was else {}
        faces = {self.ids.key(key): die.face for key, die in earlier.items()}
        dice = {
            key: die
            for key, die in keyed(decode(theirs.events)).items()
            if (faces[key] != die.face if key in faces else not die.late)
        }
        return Edit(ours, command, dice=dice, may_lapse=True)

    def _with_room(self, command: Command, ours: Version, is_new: bool) -> Command:
        """Two copies may each have added a Tam, even where theirs comes earlier in the story."""
        if type(command).making_room is Command.making_room:
            return command
        now = self.campaign.state
        own = now.only(id for id in now.characters if is_new and not self._is_theirs_too(place_of(id)))
        return command.making_room(own).making_room(self.campaign.history.state_before(ours.position))

    def _is_theirs_too(self, place: int) -> bool:
        return place > self.here.history.head or bool(self.back.number(place))

    def _append(self, ruling: Edit, theirs: int, signature: Signature) -> bool:
        """Play that stands is an ordinary entry."""
        version, command, campaign = ruling.version, ruling.command, self.campaign
        if ruling.out or command is None:
            return False
        events, state = decode(version.events), campaign.state
        if events and isinstance(closing := events[0], ImportFinished):  # whose first rolls may have been here already
            rolls = map(self.ids.number, range(theirs - closing.rolls, theirs))
            events = [closing.but(rolls=sum(roll > self.here.history.head for roll in rolls))]
        elif not isinstance(command, Imported):
            turn = outcome(command, state, Recorded(keyed(events), self.owed), version.place)
            if isinstance(turn, Refusal):
                return False
            events, state = turn.events, turn.state
        campaign.record(Draft(version.verb, command_codec.dump(command), events, signature), state)
        return True

    def _correct(
        self,
        verb: str,
        rulings: Sequence[Edit],
        scope: Scope,
        signature: Signature,
        reverses: Sequence[int],
        origins: Sequence[str],
    ) -> Entry:
        history = self.campaign.history
        if 0 < scope.until <= history.head:  # the two copies may have their places in different orders
            places = [history.place(scope.until).versions[-1], *(ruling.version for ruling in rulings)]
            last = max(places, key=lambda version: version.position)
            scope = structs.replace(scope, until=last.place)
        correction = recompute.recompute(history, rulings, self.owed, scope, history.head + len(origins))
        if correction.owed:
            raise correction.owed
        correction.reverses = reverses
        self.rule_changes += correction.rule_changes
        self.origins += origins
        return commit(self.campaign, verb, correction, signature)

    def _hide(self, signature: Signature) -> None:
        if rulings := rulings_to_hide(self.campaign.history, self.ours, self.theirs, self.conflicts):
            self.hidden = [ruling.version.place for ruling in rulings]
            signed = Signature(signature.author, "one of two copies had hidden it")
            entry = self._correct("amend", rulings, Scope(), signed, [], [LOCAL])
            self.origins[-1] = entry.hash.hex()  # it is a new write, and crosses like any other


def _signature(entry: Entry) -> Signature:
    return Signature(entry.author, entry.why, entry.key, entry.at)
