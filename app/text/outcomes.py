"""What a correction comes to for the people in it: its story, their sheets today, and the notes that it may outdate."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from wyrdlog.app.text.differences import differing, recounted_alone, sentences
from wyrdlog.app.text.fates import Clause, Fates
from wyrdlog.app.text.line import Line, to_see_more
from wyrdlog.app.text.shared_events import shortfall
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import FellShort
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.characters import place_of
from wyrdlog.projections.queries.notes import Note, notes_after
from wyrdlog.projections.queries.replayed_entries import PageReader
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.wording import capitalised, listed

FATES_IN_THE_STORY = 2
NOTES_IN_THE_STORY = 3
PURSES_SHOWN = 2
PEOPLE_SHOWN = 8
NOTES_SHOWN = 5
PAYMENTS_SHOWN = 8
NAMES_HELD = 6
ALL_THE_SAME = "No sheet is different today."
STILL_OPEN = "What comes of it depends on a die that has yet to be rolled."


@dataclass
class Outcome:
    opening: str
    """The story's first sentence, which says what changes."""
    fates: Fates
    correction: Correction
    after: History
    states: tuple[State, State] | None

    @cached_property
    def notes(self) -> list[Note]:
        """The notes that name someone after the place at which their fate changes."""
        fates = [fate for fate in self.fates.changed if fate.outdates[0] < fate.outdates[1]]
        later = notes_after(self.after, min(fate.outdates[0] for fate in fates)) if fates else []
        return [note for note in later if any(fate.may_outdate(note) for fate in fates)]

    @cached_property
    def sheets(self) -> dict[str, list[str]]:
        """The sentences for each sheet that differs today, without what the fates have told."""
        return sheets_today(*self.states, [fate.id for fate in self.fates.changed]) if self.states else {}

    @cached_property
    def ending(self) -> str:
        """The story's second sentence: whose fate changes, or else the first sheet that does, or else who is held."""
        if clauses := self.fates.clauses[:FATES_IN_THE_STORY]:
            form = " ({})" if len(clauses) > 1 else ": {}"
            return f"{capitalised(', and '.join(self._with_notes(clause, form) for clause in clauses))}."
        for first, *_ in self.sheets.values():
            return first
        return (self._held(NAMES_HELD) or ALL_THE_SAME) if self.states else STILL_OPEN

    @property
    def story(self) -> str:
        """Two sentences to read aloud: what changes, and what comes of it."""
        return f"{self.opening} {self.ending}"

    def _with_notes(self, clause: Clause, form: str = ": {}") -> str:
        """A clause, with the first note on each of those whom it names. A secret note is not mentioned aloud."""
        aloud = [note for note in self.notes if not note.event.secret]
        firsts = {next((note.place for note in aloud if fate.may_outdate(note)), 0) for fate in clause.fates}
        numbers = sorted(firsts - {0})[:NOTES_IN_THE_STORY]
        return clause.text + (form.format(f"see note{'s' * (len(numbers) > 1)} {listed(numbers)}") if numbers else "")

    def lines(self, in_full: bool) -> Iterator[Line]:
        """The story, and then all that it has no room for."""
        yield Line(self.story, "title")
        others = map(self._with_notes, self.fates.clauses[FATES_IN_THE_STORY:])
        fates = [Line(f"{capitalised(clause)}.", "title") for clause in others]
        yield from _at_most(fates, PEOPLE_SHOWN, in_full, "changes of fate")
        purses = {} if in_full else self._purses()
        sheets = (sheet for id, sheet in self.sheets.items() if id not in purses)
        untold = (" ".join(text for text in sheet if text != self.ending) for sheet in sheets)
        yield from _at_most([Line(text) for text in untold if text], PEOPLE_SHOWN, in_full, "sheets that differ")
        if purses:
            things = listed(dict.fromkeys(thing for things in purses.values() for thing in things))
            yield to_see_more("--full tells how.", f"{len(purses):,} others differ today only in {things}")
        if (held := self._held(len(self.correction.held) if in_full else NAMES_HELD)) not in ("", self.ending):
            yield Line(held)
        yield from _at_most(list(self._payments()), PAYMENTS_SHOWN, in_full, "payments that fall short")
        yield from _at_most(list(map(_outdated, self.notes)), NOTES_SHOWN, in_full, "such notes")

    def _purses(self) -> dict[str, list[str]]:
        """By id, the counts that differ for those who differ in nothing else, if they are many and a fate changes."""
        if not (self.states and self.fates.changed):
            return {}
        others = self.sheets.keys() - {fate.id for fate in self.fates.changed}
        found = {id: things for id in sorted(others) if (things := recounted_alone(id, *self.states))}
        return found if len(found) > PURSES_SHOWN else {}

    def _held(self, most: int) -> str:
        """A sentence for those who are held, unless the fates have told of their death."""
        held = self.correction.held
        names = {held[id]: None for id in sorted(held.keys() - self.fates.settled, key=place_of)}
        if not names:
            return ""
        if self.fates.settled & self.fates.kept.keys():
            return f"The story also stays as played for {listed(names, most=most)}."
        marks = [mark for mark, _ in self.correction.holds]
        since = f" after {self.fates.moment_of(marks[0])}" if all(mark.when == "after" for mark in marks) else ""
        return f"For {listed(names, most=most)}, everything{since} stays as it was played."

    def _payments(self) -> Iterator[Line]:
        for replayed in PageReader(self.after).places(falling_short(self.correction)):
            for event, before, _ in replayed.steps:
                if type(event) is FellShort:
                    name = before.characters[event.who].name
                    yield Line(f"In entry {replayed.number}, {shortfall(name, event)}", "warn")


def _outdated(note: Note) -> Line:
    kind = "secret note" if note.event.secret else "note"
    return Line(f"Check {kind} {note.place}, which says: {note.event.text}", "warn")


def falling_short(correction: Correction) -> list[Version]:
    """The new versions in which a payment falls short."""
    return [version for version in correction.versions if FellShort in map(type, decode(version.played))]


def _at_most(lines: list[Line], most: int, in_full: bool, what: str) -> list[Line]:
    if in_full or len(lines) <= most + 1:
        return lines
    return [*lines[:most], to_see_more("--full tells them all.", f"There are {len(lines) - most:,} more {what}")]


def sheets_today(before: State, after: State, fates_told: Collection[str] = ()) -> dict[str, list[str]]:
    """The sentences, by id, for each sheet that differs. Those whose fates were told come first, then the party."""

    def is_an_npc(id: str) -> bool:
        return any(who.npc for state in (before, after) if (who := state.characters.get(id)))

    ids = sorted(differing(before, after), key=lambda id: (id not in fates_told, is_an_npc(id), place_of(id)))
    return {id: told for id in ids if (told := sentences(id, before, after, "now ", id not in fates_told))}
