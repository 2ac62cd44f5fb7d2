"""`undo N`, where N is a correction or a merge: each place that it edited goes back to what it had before."""

from collections.abc import Iterator, Sequence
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
from wyrdlog.rules.corrections.edits import Edit, Plan, refuse_if_imported_again
from wyrdlog.rules.corrections.recorded_dice import command_of, dice_as_played
from wyrdlog.rules.corrections.undo import entries_of, merge_behind, taken_back_by
from wyrdlog.rules.dice import keyed


class Change(NamedTuple):
    """One place, as a write found it and as the write left it."""

    was: Version | None
    """None if the write made the place."""
    now: Version
    versions: list[Version]
    """Every version of the place, later ones too."""

    @property
    def latest(self) -> Version:
        return self.versions[-1]

    @property
    def is_edit(self) -> bool:
        """Whether the write made or edited the place, and did not merely decide it again."""
        return self.was is None or self.was.ruled != self.now.ruled

    @property
    def is_superseded(self) -> bool:
        """Whether a later edit has given the place something else."""
        return self.latest.ruled != self.now.ruled and not are_equivalent(self.latest, self.now)

    @property
    def last_edited_by(self) -> int:
        edits = (new.entry for old, new in pairwise(self.versions) if old.ruled != new.ruled)
        return max([self.versions[0].entry, *edits])


def changes_by(history: History, write: range) -> Iterator[Change]:
    for of_place in versions.touched_by(history.store, write, history.head).values():
        if now := versions.as_of(of_place, write[-1]):
            yield Change(versions.as_of(of_place, write.start - 1), now, of_place)


def are_equivalent(one: Version, other: Version) -> bool:
    """Whether both versions are struck or undone, or both have one command and agree on the dice that they share."""
    if one.is_out or other.is_out:
        return one.is_out == other.is_out
    dice = keyed(decode(other.events))
    faces_agree = all(dice.get(key, die).face == die.face for key, die in keyed(decode(one.events)).items())
    return faces_agree and (one.verb, one.command) == (other.verb, other.command)


def reversal(history: History, number: int, write: range, changes: Sequence[Change]) -> Plan:
    """The edits that take a write's changes back, and a scope that lifts its holds and restores those that it lifted.

    A place that has been edited again since is left alone.
    """
    added = (change.now.holders - (change.was.holders if change.was else set()) for change in changes)
    scope = Scope(lifts=tuple(sorted(set[int]().union(*added))), restores=(write[-1],))
    edits = [_edit_back(history, change) for change in changes if change.is_edit and not change.is_superseded]
    return Plan(edits, scope, reverses=[number])


def _edit_back(history: History, change: Change) -> Edit:
    was = change.was
    if was is None or was.is_out:
        return Edit(change.latest, None, out=was.standing if was else "undone")
    dice = dice_as_played(history, change.versions[: change.versions.index(was) + 1])
    return Edit(change.latest, command_of(was), dice=dice, may_lapse=True)


def reverse(history: History, entry: Entry) -> Plan:
    """The `reversal` for `undo N`. Refuses unless all of the write can be taken back."""
    if entry.verb != MERGE and (merge := merge_behind(history.store, entry)):
        raise Refusal(
            f"Entry {entry.number} only takes back merge {merge}, or brings it back.",
            "To have that copy's play, merge it again. To be rid of it, `$next`.",
            next=f"undo {merge}",
        )
    write = entries_of(entry)
    changes = list(changes_by(history, write))
    edited = [change for change in changes if change.is_edit]
    last_editors = list(history.store.chosen([*{change.last_edited_by for change in edited}]))
    if any(entry.number in taken_back_by(editor) for editor in last_editors if editor.verb == "undo"):
        raise Refusal(f"Entry {entry.number} has been taken back already.", "`$next` shows by what.", next="log")
    amendments = {editor.number for editor in last_editors if editor.number > entry.number and editor.verb == "amend"}
    superseded = [change for change in edited if change.is_superseded]
    if again := superseded or [change for change in edited if change.last_edited_by in amendments]:
        place = again[0].now.place
        raise Refusal(
            f"Entry {place} has been corrected again since, by entry {again[0].last_edited_by}.",
            f"Take that back first, or correct entry {place} itself.",
        )
    plan = reversal(history, entry.number, write, changes)
    refuse_if_imported_again(history, [edit.version for edit in plan.edits if edit.command and edit.version.is_out])
    return plan
