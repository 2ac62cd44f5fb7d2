"""Every ruling in the order made, for `disputes --all`: each dispute, upholding and correction, with its reason."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import json

from wyrdlog.app.reply import Data
from wyrdlog.app.text import entries
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import numbered, tell
from wyrdlog.ledger.entry import Entry, verb_of
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.corrections import Redid, Undid
from wyrdlog.ledger.kept import MERGE
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.queries import disputes
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.players_filter import named_by
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry, in_order
from wyrdlog.wording import sentence

VERBS = (*disputes.VERBS, *entries.PAST_TENSES, "lift")
PLACES_QUOTED = 3


class Ruling(NamedTuple):
    entry: Entry
    verb: str
    text: str
    places: list[int]
    is_open: bool = False


def rulings_in(view: HistoryView) -> list[Ruling]:
    """A bare `undo` or `redo` only mends a slip, so it is left out unless it has a reason or reverses a ruling."""
    pages = {page for verb in VERBS for page in view.pages(page_index.verb(verb))}
    found: dict[int, Ruling] = {}
    merges: set[int] = set()  # those that brought a ruling, and so reverse it when they are undone

    def read(page: int) -> list[ReplayedEntry]:
        return view.read(page, lambda place, _: not place.versions or place.verb in disputes.VERBS)

    for replayed in in_order(pages, read):
        entry = replayed.entry
        if replayed.versions:
            if places := named_by(entry.number, replayed.events):
                text = " ".join(line.text for line in tell(replayed.steps))
                is_open = view.disputes.get(places[0]) == entry.number
                found[entry.number] = Ruling(entry, verb_of(replayed.version.verb), text, places, is_open)
            continue
        if entry.verb == MERGE:
            if max(found, default=0) >= entry.number - json.decode(entry.command).get("lines", 0):
                merges.add(entry.number)
            continue
        events = decode(entry.events)
        reverses = events[0].entry if events and isinstance(events[0], Undid | Redid) else None
        if entry.why or reverses is None or reverses in found or reverses in merges:
            text = entries.correction_text(entry, in_brief=True)
            found[entry.number] = Ruling(entry, entry.verb, text, list(dict.fromkeys(named_by(entry.number, events))))
    return [found[number] for number in sorted(found)]


def lines(view: HistoryView, rulings: list[Ruling]) -> Iterator[Line]:
    quoted = dict(_as_they_stand(view, {place for ruling in rulings for place in ruling.places[:PLACES_QUOTED]}))
    previous: list[int] = []
    for entry, verb, text, places, is_open in rulings:
        state = "" if verb != "dispute" else " It is still open." if is_open else " It has been settled."
        said = sentence(f"{entry.author}: {entry.why}") if entry.why else f"{entry.author} gave no reason."
        fresh = [place for place in places[:PLACES_QUOTED] if place in quoted and place not in previous]
        about, previous = [Line(f"Entry {place} now: {quoted[place]}", "faint") for place in fresh], places
        yield from numbered(entry.number, [Line(f"{text} {said}{state}", "warn" if is_open else ""), *about])
    if not rulings:
        yield Line("Nothing has been disputed or corrected.", "faint")


def _as_they_stand(view: HistoryView, places: set[int]) -> Iterator[tuple[int, str]]:
    """A line for each of these entries."""
    versions = [known[-1] for place in places if (known := view.history.place(place).versions)]
    return ((replayed.number, entries.in_a_line(view, replayed)) for replayed in view.places(versions))


def data(rulings: list[Ruling]) -> list[Data]:
    return [
        {"entry": entry.number, "at": entry.at, "by": entry.author, "why": entry.why}
        | {"verb": verb, "text": text, "names": places, "open": is_open}
        for entry, verb, text, places, is_open in rulings
    ]
