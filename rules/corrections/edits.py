"""Rulings: what a correction asks for at the places that it names."""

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
from wyrdlog.rules.command import Command, decide
from wyrdlog.rules.common.house import Init
from wyrdlog.rules.common.record import Dispute, Imported, ImportRoll, Uphold
from wyrdlog.rules.corrections.correction import lines_of
from wyrdlog.rules.corrections.recorded_dice import command_of
from wyrdlog.rules.corrections.undo import entries_of, merge_behind
from wyrdlog.rules.dice import Call, Dice, Face, Key, LiveDice, Reading, checked_face, keyed
from wyrdlog.wording import counted


class Edit(NamedTuple):
    version: Version
    """The one in force at the place; for an insert, a blank one."""
    command: Command | None
    """What to play there, or None to strike it."""
    faces: LiveDice | None = None
    """Typed faces that take the place of those recorded."""
    dice: Mapping[Key, Rolled] = {}
    """Dice that take the place of those recorded."""
    why: str = ""
    """A reason given inside the command, and not beside it."""
    may_lapse: bool = False
    """It was not typed just now, so if the rules refuse it, it lapses."""
    out: Standing | None = None
    """It is not played, and stands so."""


def as_it_stands(version: Version, command: Command) -> Edit:
    """A ruling that leaves a place in the story or out of it, as it is."""
    return Edit(version, command, may_lapse=True, out=version.standing if version.is_out else None)


def correctable(history: History, number: int) -> Version:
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
    if lines := [line for line in _lines(history, number) if not line.is_out]:
        return [Edit(line, None) for line in lines]
    if (version := correctable(history, number)).is_out:
        raise Refusal(
            f"Entry {number} is already {version.standing}.", "`$next` brings it back.", next=f"redo {number}"
        )
    return [Edit(part, None) for part in _parts(history, version) if not part.is_out]


def reinstate(history: History, number: int) -> list[Edit]:
    if lines := [line for line in _lines(history, number) if line.is_out]:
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
    parts = [part for part in _parts(history, version) if part.is_out]
    refuse_if_imported_again(history, parts)
    return [Edit(part, command_of(part)) for part in parts]


def refuse_if_imported_again(history: History, coming_back: Iterable[Version]) -> None:
    rolls = [version.place for version in coming_back if version.verb == ImportRoll.tag]
    if twins := standing_twins(history, [entry.key for entry in history.store.chosen(rolls)]):
        raise Refusal(
            f"That has been imported again since, as entry {min(twins.values())}.",
            "Import the file once more for any rolls that are still missing.",
        )


def standing_twins(history: History, keys: Sequence[str]) -> dict[str, int]:
    """For each of these keys that a standing place has, that place."""
    twins = {}
    for start in range(0, len(keys), ROWS_A_READ):
        key_of = {number: key for key, number in history.store.keyed(keys[start : start + ROWS_A_READ])}
        for place, known in versions.of_places(history.store, key_of, history.head).items():
            if known and known[-1].stands:
                twins[key_of[place]] = place
    return twins


def _parts(history: History, version: Version) -> list[Version]:
    """An import's closing entry stands for all its rolls."""
    numbers = entries_of(history.store.entry(version.place))
    return [known[-1] for known in versions.of_places(history.store, numbers, history.head).values() if known]


def _lines(history: History, number: int) -> list[Version]:
    """The entry that inserted a script stands for all its lines."""
    refuse_unless_written(history, number)
    entry = history.store.entry(number)
    numbers = lines_of(entry) if entry.verb == "insert" else ()
    return [known[-1] for known in versions.of_places(history.store, numbers, history.head).values()]


def amend(
    history: History, version: Version, command: Command, faces: LiveDice | None, misread: Mapping[int, str]
) -> Edit:
    """`misread` gives new faces by the number that `log` shows for each die."""
    _refuse_unless_play(command_of(version), command)
    if misread and version.is_out:
        raise Refusal(
            f"Entry {version.place} is {version.standing}.",
            "Bring it back first: `$next`.",
            next=f"redo {version.place}",
        )
    dice, corrected = list(keyed(decode(version.events)).items()), {}
    for number, text in misread.items():
        if not 1 <= number <= len(dice):
            raise Refusal(
                f"Entry {version.place} has {counted(len(dice), 'die', 'dice')}, so there is no die {number}.",
                "`$next` numbers them.",
                next=f"log --entry {version.place}",
            )
        key, die = dice[number - 1]
        face = checked_face(text, die.sides, notation.die_name(die.sides))
        corrected[key] = die.but(face=face, typed=True)
    return Edit(version, command.fit_to(history, version.position) or command, faces, corrected)


def insert(history: History, before: Version, command: Command, faces: LiveDice | None) -> Edit:
    _refuse_unless_play(command)
    blank = blank_at(*before.path, history.head + 1)
    return Edit(blank, command.fit_to(history, blank.position) or command, faces)


def anchor(history: History, number: int) -> Version:
    """The place that something is to be inserted before."""
    try:
        return version_at(history, number) if number > 1 else correctable(history, number)
    except IsACorrection as refusal:
        raise Refusal(refusal.cause, "Give the entry of play that it should come before.") from None


def blank_at(*path: int) -> Version:
    """A place that is about to be made."""
    number = path[-1]
    return Version(path, number, number, 0, "undone", reason="", verb="", command="", events="[]", rules=0)


class Insertion:
    """Commands inserted one after another. Each is tried as it is added, so the next can name what it made."""

    def __init__(self, history: History, before: Version) -> None:
        self.history, self.before = history, before
        self.rulings: list[Edit] = []
        self.standing: list[Version] = []
        self.state = history.state_before(blank_at(*before.path, history.head + 1).position)

    def add(self, command: Command, dice: Dice) -> None:
        """If it stops for want of a die, its ruling is still there, and a walk will stop at the same die."""
        _refuse_unless_play(command)
        blank = blank_at(*self.before.path, self.history.head + 1 + len(self.rulings))
        so_far = self.history.supposing(self.standing)
        command = (command.fit_to(so_far, blank.position) or command).fit_to_state(self.state)
        noted = _Noted(dice)
        self.rulings.append(Edit(blank, command, noted.faces))
        turn = decide(command, self.state, noted, blank.place, is_typed=True)
        self.rulings[-1] = Edit(blank._replace(events=encode(turn.events)), command, noted.faces)
        self.standing.append(self.rulings[-1].version._replace(standing="stands"))
        self.state = turn.state


class _Noted(Dice):
    """Keeps each face as it is given, wherever it came from, so that the walk plays the same ones."""

    def __init__(self, source: Dice) -> None:
        self.source, self.faces = source, LiveDice()

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        face = self.faces.given[call.place, call.key] = self.source.face(call, reading)
        return face

    def can_set_aside(self, call: Call) -> bool:
        return self.source.can_set_aside(call)


def _refuse_unless_play(*commands: Command) -> None:
    for command in commands:
        if isinstance(command, Init | Dispute | Uphold | Imported):
            raise Refusal(
                f"`{command.verb()}` is not play, so it is never amended or inserted.",
                "Such an entry can still be struck, with `$next`.",
                next="undo N",
            )
