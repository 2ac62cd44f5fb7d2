"""`undo N`, where N is a correction or a merge: each place that it ruled on goes back to the ruling before."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections import versions
from wyrdlog.projections.history import History
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import Refusal
from wyrdlog.rules.corrections.correction import Scope
from wyrdlog.rules.corrections.edits import Edit, refuse_if_imported_again
from wyrdlog.rules.corrections.recorded_dice import command_of, dice_as_played
from wyrdlog.rules.corrections.undo import entries_of, merge_behind, taken_back_by
from wyrdlog.rules.dice import keyed


class Ruled(NamedTuple):
    """One place, as a write found it and left it."""

    was: Version | None
    now: Version
    known: list[Version]
    """All its versions, later ones too."""

    @property
    def is_named(self) -> bool:
        """The write made it or ruled on it, as against revising it in passing."""
        return self.was is None or self.was.ruled != self.now.ruled


def ruled_by(history: History, write: range) -> Iterator[Ruled]:
    for known in versions.touched_by(history.store, write, history.head).values():
        if now := versions.as_of(known, write[-1]):
            yield Ruled(versions.as_of(known, write.start - 1), now, known)


def are_one_ruling(one: Version, other: Version) -> bool:
    if one.is_out or other.is_out:
        return one.is_out == other.is_out
    dice = keyed(decode(other.events))
    has_its_dice = all(dice.get(key, die).face == die.face for key, die in keyed(decode(one.events)).items())
    return has_its_dice and (one.verb, one.command) == (other.verb, other.command)


def back_to(ruled: Ruled, history: History) -> Edit:
    was, latest = ruled.was, ruled.known[-1]
    if was is None or was.is_out:
        return Edit(latest, None, out=was.standing if was else "undone")
    dice = dice_as_played(history, ruled.known[: ruled.known.index(was) + 1])
    return Edit(latest, command_of(was), dice=dice, may_lapse=True)


def reversal(history: History, write: range) -> tuple[list[Edit], Scope, list[Ruled]]:
    """The rulings, the holds that go and come back, and the places that have had another ruling since."""
    places = list(ruled_by(history, write))
    named = [ruled for ruled in places if ruled.is_named]
    since = [
        ruled
        for ruled in named
        if ruled.known[-1].ruled != ruled.now.ruled and not are_one_ruling(ruled.known[-1], ruled.now)
    ]
    added = (ruled.now.holders - (ruled.was.holders if ruled.was else set()) for ruled in places)
    scope = Scope(lifts=tuple(sorted(set[int]().union(*added))), restores=(write[-1],))
    passed = {ruled.now.place for ruled in since}
    return [back_to(ruled, history) for ruled in named if ruled.now.place not in passed], scope, since


def _last_ruled_by(known: list[Version]) -> int:
    return max([known[0].entry, *(new.entry for old, new in pairwise(known) if old.ruled != new.ruled)])


def reverse(history: History, entry: Entry) -> tuple[list[Edit], Scope]:
    if entry.verb != MERGE and (merge := merge_behind(history.store, entry)):
        raise Refusal(
            f"Entry {entry.number} only takes back merge {merge}, or brings it back.",
            "To have that copy's play, merge it again. To be rid of it, `$next`.",
            next=f"undo {merge}",
        )
    rulings, scope, since = reversal(history, entries_of(entry))
    places = [ruled for ruled in ruled_by(history, entries_of(entry)) if ruled.is_named]
    later = {one.number: one for one in history.store.chosen([*{_last_ruled_by(ruled.known) for ruled in places}])}
    if any(entry.number in taken_back_by(one) for one in later.values() if one.verb == "undo"):
        raise Refusal(f"Entry {entry.number} has been taken back already.", "`$next` shows by what.", next="log")
    again = {number for number, one in later.items() if number > entry.number and one.verb == "amend"}
    if since := since or [ruled for ruled in places if _last_ruled_by(ruled.known) in again]:
        latest = since[0].known[-1]
        raise Refusal(
            f"Entry {latest.place} has been corrected again since, by entry {_last_ruled_by(since[0].known)}.",
            f"Take that back first, or correct entry {latest.place} itself.",
        )
    refuse_if_imported_again(
        history, [ruling.version for ruling in rulings if ruling.command and ruling.version.is_out]
    )
    return rulings, scope
