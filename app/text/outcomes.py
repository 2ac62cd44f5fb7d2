"""What a correction comes to for the people in it: its story, their sheets today, and the notes that it may outdate."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from wyrdlog.app.text.deeds import capitalised
from wyrdlog.app.text.differences import differing, sentences
from wyrdlog.app.text.fates import AS_PLAYED, Fates, agreeing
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
from wyrdlog.wording import listed

FATES_IN_THE_STORY = 2
NOTES_IN_THE_STORY = 3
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
    def sheets(self) -> list[list[str]]:
        """The sentences for each sheet that differs today, without what the fates have told."""
        told = {fate.id for fate in self.fates.changed}
        return today(*self.states, told) if self.states else []

    @cached_property
    def ending(self) -> str:
        """The story's second sentence: whose fate changes, or else the first sheet that does, or else who is held."""
        if clauses := self.fates.clauses[:FATES_IN_THE_STORY]:
            return f"{capitalised(', and '.join(clauses))}{self._see_notes()}."
        if self.sheets:
            return self.sheets[0][0]
        return (self._held(NAMES_HELD) or ALL_THE_SAME) if self.states else STILL_OPEN

    @property
    def story(self) -> str:
        """Two sentences to read aloud: what changes, and what comes of it."""
        return f"{self.opening} {self.ending}"

    def _see_notes(self) -> str:
        """The notes on those whom the story names. A secret note is not mentioned aloud."""
        told = list(dict.fromkeys(fate.words for fate in self.fates.changed))[:FATES_IN_THE_STORY]
        fates = [fate for fate in self.fates.changed if fate.words in told]
        theirs = (note for note in self.notes if any(fate.may_outdate(note) for fate in fates))
        numbers = [note.place for note in theirs if not note.event.secret][:NOTES_IN_THE_STORY]
        return f": see note{'s' * (len(numbers) > 1)} {listed(numbers)}" if numbers else ""

    def lines(self, in_full: bool) -> Iterator[Line]:
        """The story, and then all that it has no room for."""
        yield Line(self.story, "title")
        fates = [Line(f"{capitalised(clause)}.", "title") for clause in self.fates.clauses[FATES_IN_THE_STORY:]]
        yield from _at_most(fates, PEOPLE_SHOWN, in_full, "changes of fate")
        untold = (" ".join(text for text in sheet if text != self.ending) for sheet in self.sheets)
        yield from _at_most([Line(text) for text in untold if text], PEOPLE_SHOWN, in_full, "sheets that differ")
        if (held := self._held(len(self.correction.held) if in_full else NAMES_HELD)) not in ("", self.ending):
            yield Line(held)
        yield from _at_most(list(self._payments()), PAYMENTS_SHOWN, in_full, "payments that fall short")
        yield from _at_most(list(map(_outdated, self.notes)), NOTES_SHOWN, in_full, "such notes")

    def _held(self, most: int) -> str:
        """A sentence for those who are held, unless the fates have said so."""
        held = self.correction.held
        names = {held[id]: None for id in sorted(held.keys() - self.fates.kept.keys(), key=place_of)}
        return f"{capitalised(agreeing(list(names), AS_PLAYED, most))}." if names else ""

    def _payments(self) -> Iterator[Line]:
        for replayed in PageReader(self.after).places(short(self.correction)):
            for event, before, _ in replayed.steps:
                if type(event) is FellShort:
                    name = before.characters[event.who].name
                    yield Line(f"In entry {replayed.number}, {shortfall(name, event)}", "warn")


def _outdated(note: Note) -> Line:
    kind = "secret note" if note.event.secret else "note"
    return Line(f"Check {kind} {note.place}, which says: {note.event.text}", "warn")


def short(correction: Correction) -> list[Version]:
    """The new versions in which a payment falls short."""
    return [version for version in correction.versions if FellShort in map(type, decode(version.played))]


def _at_most(lines: list[Line], most: int, in_full: bool, what: str) -> list[Line]:
    if in_full or len(lines) <= most + 1:
        return lines
    return [*lines[:most], to_see_more("--full tells them all.", f"There are {len(lines) - most:,} more {what}")]


def today(before: State, after: State, fates_told: Collection[str] = ()) -> list[list[str]]:
    """The sentences for each character whose sheet differs. The party comes first."""

    def is_an_npc(id: str) -> bool:
        return any(who.npc for state in (before, after) if (who := state.characters.get(id)))

    ids = sorted(differing(before, after), key=lambda id: (is_an_npc(id), place_of(id)))
    return [told for id in ids if (told := sentences(id, before, after, "now ", id not in fates_told))]
