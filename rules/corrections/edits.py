"""Edits: what a correction asks for at one place. `strike`, `reinstate`, `amend` and `Insertion` each make them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from wyrdlog.ledger import notation
from wyrdlog.ledger.events.codec import decode, encode
from wyrdlog.ledger.events.core import Rolled
from wyrdlog.ledger.events.corrections import Standing
from wyrdlog.ledger.store import ROWS_A_READ
from wyrdlog.projections import versions
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.moments import IsACorrection, refuse_unless_written, version_at
from wyrdlog.projections.versions import Version
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command, as_stored, decide
from wyrdlog.rules.common.house import Init
from wyrdlog.rules.common.record import Dispute, Imported, ImportRoll, Uphold
from wyrdlog.rules.corrections.correction import Scope, lines_of
from wyrdlog.rules.corrections.recorded_dice import command_of
from wyrdlog.rules.corrections.undo import entries_of, merge_behind
from wyrdlog.rules.dice import Call, Dice, Face, FunctionDice, Key, RecordedDice, keyed
from wyrdlog.rules.live_dice import DieWanted, LiveDice, checked_face
from wyrdlog.wording import counted


class Edit(NamedTuple):
    version: Version
    """The version in force at the place. For an insert it is a blank one."""
    command: Command | None
    """The command to decide there, or None to strike the place."""
    faces: LiveDice | None = None
    """Typed faces, which replace the recorded ones in the order that dice are called for."""
    dice: Mapping[Key, Rolled] = {}
    """Particular dice that replace the recorded ones."""
    may_lapse: bool = False
    """The command was not typed just now. If the rules refuse it, it lapses and the correction goes on."""
    out: Standing | None = None
    """If set, the command is not decided, and the place is left struck or undone."""


class Plan(NamedTuple):
    """All that one correction asks for."""

    edits: list[Edit]
    scope: Scope = Scope()
    """A verb gives only the holds to lift or to put back, and its options add the rest."""
    reverses: Sequence[int] = ()
    why: str = ""
    """A `--why` that was typed inside the command, and not beside it."""
    lines: int = 0
    """How many entries come before the correction's own, to number the places of an inserted script."""


def as_it_stands(version: Version, command: Command) -> Edit:
    """An edit that gives a place a command, and leaves it struck or undone if it is."""
    return Edit(version, command, may_lapse=True, out=version.standing if version.is_out else None)


def correctable(history: History, number: int) -> Version:
    """The version in force at a place. Refuses a place that no correction may edit."""
    version = version_at(history, number)
    if version.verb == Init.tag:
        raise Refusal(
            "Entry 1 begins the campaign, and nothing can change it or come before it.",
            "To have had another house rule all along: `$next`.",
            next='insert 2 "rule KEY=VALUE"',
        )
    merge = version.standing == "undone" and merge_behind(history.store, history.store.entry(version.ruled))
    if merge and number in lines_of(history.store.entry(merge)):
        raise Refusal(f"Entry {number} came by merge {merge}, which was undone.", "Merge that copy again.")
    return version


def strike(history: History, number: int) -> list[Edit]:
    """The edits for `undo N`."""
    if lines := [line for line in _script_lines(history, number) if not line.is_out]:
        return [Edit(line, None) for line in lines]
    if (version := correctable(history, number)).is_out:
        raise Refusal(
            f"Entry {number} is already {version.standing}.", "`$next` brings it back.", next=f"redo {number}"
        )
    return [Edit(part, None) for part in _with_its_rolls(history, version) if not part.is_out]


def reinstate(history: History, number: int) -> list[Edit]:
    """The edits for `redo N`."""
    if lines := [line for line in _script_lines(history, number) if line.is_out]:
        return [Edit(line, command_of(line)) for line in lines]
    version = correctable(history, number)
    if version.standing == "lapsed":
        raise Refusal(
            f"Entry {number} was not struck; it lapsed. {version.reason}",
            "It revives by itself if a correction lets it, or you can `$next`.",
            next=f"amend {number}",
        )
    if version.stands:
        raise Refusal(f"Entry {number} already stands.", "`$next` strikes it.", next=f"undo {number}")
    parts = [part for part in _with_its_rolls(history, version) if part.is_out]
    refuse_if_imported_again(history, parts)
    return [Edit(part, command_of(part)) for part in parts]


def refuse_if_imported_again(history: History, coming_back: Iterable[Version]) -> None:
    """Refuse to bring back imported rolls that would then stand twice."""
    rolls = [version.place for version in coming_back if version.verb == ImportRoll.tag]
    if duplicates := standing_imports(history, [entry.key for entry in history.store.chosen(rolls)]):
        raise Refusal(
            f"That has been imported again since, as entry {min(duplicates.values())}.",
            "Import the file once more for any rolls that are still missing.",
        )


def standing_imports(history: History, keys: Sequence[str]) -> dict[str, int]:
    """The place of each imported roll that stands and has one of these keys, by key."""
    duplicates = {}
    for start in range(0, len(keys), ROWS_A_READ):
        key_of = {number: key for key, number in history.store.keyed(keys[start : start + ROWS_A_READ])}
        for place, of_place in versions.of_places(history.store, key_of, history.head).items():
            if of_place and of_place[-1].stands:
                duplicates[key_of[place]] = place
    return duplicates


def _with_its_rolls(history: History, version: Version) -> list[Version]:
    """The version in force at a place and, if that closes an import, at each roll of the import."""
    numbers = entries_of(history.store.entry(version.place))
    return [of_place[-1] for of_place in versions.of_places(history.store, numbers, history.head).values() if of_place]


def _script_lines(history: History, number: int) -> list[Version]:
    """The version in force at each line of the script that entry `number` inserted, if it inserted one."""
    refuse_unless_written(history, number)
    entry = history.store.entry(number)
    numbers = lines_of(entry) if entry.verb == "insert" else ()
    return [of_place[-1] for of_place in versions.of_places(history.store, numbers, history.head).values()]


def amend(
    history: History, version: Version, command: Command, faces: LiveDice | None, misread: Mapping[int, str]
) -> Edit:
    """The edit for `amend N`. `misread` gives new faces, by the number that `log` shows for each die."""
    _refuse_unless_play(command_of(version), command)
    place = version.place
    if misread and version.is_out:
        raise Refusal(f"Entry {place} is {version.standing}.", "Bring it back first: `$next`.", next=f"redo {place}")
    dice, corrected = list(keyed(decode(version.events)).items()), {}
    for number, text in misread.items():
        if not 1 <= number <= len(dice):
            cause = f"Entry {place} has {counted(len(dice), 'die', 'dice')}, so there is no die {number}."
            raise Refusal(cause, "`$next` numbers them.", next=f"log --entry {place}")
        key, die = dice[number - 1]
        face = checked_face(text, die.sides, notation.die_name(die.sides))
        corrected[key] = die.but(face=face, typed=True)
    command.check_history(history, version.position)
    return Edit(version, command, faces, corrected)


def blank_at(*path: int) -> Version:
    """The version of a place that is about to be made: it has no command, and counts as undone."""
    number = path[-1]
    return Version(path, number, number, 0, "undone", reason="", verb="", command="", events="[]", rules_version=0)


class Insertion:
    """Commands inserted just before one place. Each is decided as it is added, so the next can name what it made."""

    def __init__(self, history: History, before: int) -> None:
        try:
            self.anchor = version_at(history, before) if before > 1 else correctable(history, before)
        except IsACorrection as refusal:
            raise Refusal(refusal.cause, "Give the entry of play that it should come before.") from None
        self.history = history
        self.edits: list[Edit] = []
        self._standing: list[Version] = []
        self.state = history.state_before(blank_at(*self.anchor.path, history.head + 1).position)
        """The state that the next command will be decided on."""

    def edit_for(self, command: Command, faces: LiveDice) -> Edit:
        """The edit that makes the next place. `insert N` needs no more than this."""
        _refuse_unless_play(command)
        blank = blank_at(*self.anchor.path, self.history.head + 1 + len(self.edits))
        so_far = self.history.supposing(self._standing)
        return Edit(blank, as_stored(command, self.state, so_far, blank.position), faces)

    def add(self, command: Command, faces: LiveDice, owed: Dice) -> DieWanted | None:
        """Add a line of a script, with its typed faces. Any other die comes from `owed`, and is remembered in `faces`.

        Returns the die that the table must roll, if any. The line is added all the same, and `recompute` stops there.
        """

        def remembered(call: Call) -> Face:
            face = faces.given[call.place, call.key] = owed.face(call)
            return face

        edit, dice = self.edit_for(command, faces), RecordedDice({}, FunctionDice(remembered), faces)
        assert edit.command
        try:
            turn = decide(edit.command, self.state, dice, edit.version.place, is_typed=True)
        except DieWanted as wanted:
            self.edits.append(edit)
            return wanted
        faces.refuse_extra_faces()
        self.edits.append(edit._replace(version=edit.version._replace(events=encode(turn.events))))
        self._standing.append(self.edits[-1].version._replace(standing="stands"))
        self.state = turn.state
        return None


def _refuse_unless_play(*commands: Command) -> None:
    for command in commands:
        if isinstance(command, Init | Dispute | Uphold | Imported):
            raise Refusal(
                f"`{command.verb()}` is not play, so it is never amended or inserted.",
                "Such an entry can still be struck, with `$next`.",
                next="undo N",
            )
