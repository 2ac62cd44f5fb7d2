"""Every ruling in the order made, for `disputes --all`: each dispute, upholding and correction, with its reason."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wyrdlog.app.reply import Data
from wyrdlog.app.text import entries
from wyrdlog.app.text.defences import defence_in
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import numbered, tell
from wyrdlog.ledger.entry import Entry, verb_of
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.corrections import Redid, Undid
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.caches.query_cache import QueryCache
from wyrdlog.projections.queries import disputes
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.players_filter import named_by
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.rules.corrections.undo import entries_of
from wyrdlog.wording import sentence

VERBS = (*disputes.VERBS, *entries.PAST_TENSES, "lift")
PLACES_QUOTED = 3


class Ruling(NamedTuple):
    number: int
    at: str
    author: str
    why: str
    verb: str
    text: str
    places: list[int]
    quotes: dict[int, str]
    """A line for each of the first few places, as it now stands."""

    @classmethod
    def of(cls, entry: Entry, verb: str, text: str, places: Iterable[int]) -> "Ruling":
        return cls(entry.number, entry.at, entry.author, entry.why, verb, text, list(dict.fromkeys(places)), {})

    def is_open(self, view: HistoryView) -> bool:
        return self.verb == "dispute" and view.disputes.get(self.places[0]) == self.number


Rulings = dict[int, Ruling]
"""By entry. A merge that brought a ruling is kept among them, since to undo it is a ruling too."""


def rulings_in(view: HistoryView) -> list[Ruling]:
    indexed = {page for verb in VERBS for page in view.pages(page_index.verb(verb))}

    def add_pages(found: Rulings, pages: range) -> Rulings:
        new = []
        for page in filter(indexed.__contains__, pages):
            for replayed in view.read(page, lambda place, _: not place.versions or place.verb in disputes.VERBS):
                if ruling := _ruling_in(view, replayed, found):
                    found[ruling.number] = ruling
                    new.append(ruling)
        _add_quotes(view, new)
        return found

    cache = QueryCache("rulings for players" if view.for_players else "rulings", Rulings)
    found = cache.fold(view.history, {}, add_pages, "Reading")
    return [found[number] for number in sorted(found) if found[number].verb != MERGE]


def _ruling_in(view: HistoryView, replayed: ReplayedEntry, earlier: Rulings) -> Ruling | None:
    """A bare `undo` or `redo` only mends a slip, so it is no ruling unless it has a reason or reverses one."""
    entry = replayed.entry
    if replayed.versions:
        text = " ".join(line.text for line in tell(replayed.steps))
        places = named_by(entry.number, replayed.events)
        return Ruling.of(entry, verb_of(replayed.version.verb), text, places) if places else None
    if entry.verb == MERGE:
        brought = entries_of(view.history.store.entry(entry.number))  # the players' copy does not say
        return Ruling.of(entry, MERGE, "", []) if max(earlier, default=0) in brought else None
    if defence_in(view, entry.number):
        return None
    events = decode(entry.events)
    if events and isinstance(events[0], Undid | Redid) and not (entry.why or events[0].entry in earlier):
        return None
    return Ruling.of(entry, entry.verb, entries.correction_text(entry, in_brief=True), named_by(entry.number, events))


def _add_quotes(view: HistoryView, rulings: list[Ruling]) -> None:
    places = {place for ruling in rulings for place in ruling.places[:PLACES_QUOTED]}
    versions = [known[-1] for place in places if (known := view.history.place(place).versions)]
    quotes = {replayed.number: entries.in_a_line(view, replayed) for replayed in view.places(versions)}
    for ruling in rulings:
        ruling.quotes.update({place: quotes[place] for place in ruling.places[:PLACES_QUOTED] if place in quotes})


def lines(view: HistoryView, rulings: list[Ruling]) -> Iterator[Line]:
    previous: list[int] = []
    for ruling in rulings:
        is_open = ruling.is_open(view)
        state = "" if ruling.verb != "dispute" else " It is still open." if is_open else " It has been settled."
        said = sentence(f"{ruling.author}: {ruling.why}") if ruling.why else f"{ruling.author} gave no reason."
        about = [Line(f"Entry {at} now: {text}", "faint") for at, text in ruling.quotes.items() if at not in previous]
        yield from numbered(ruling.number, [Line(f"{ruling.text} {said}{state}", "warn" if is_open else ""), *about])
        previous = ruling.places
    if not rulings:
        yield Line("Nothing has been disputed or corrected.", "faint")


def data(view: HistoryView, rulings: list[Ruling]) -> list[Data]:
    return [
        {"entry": one.number, "at": one.at, "by": one.author, "why": one.why}
        | {"verb": one.verb, "text": one.text, "names": one.places, "open": one.is_open(view)}
        for one in rulings
    ]
