"""What a correction comes to for the people in it: who lives or dies, their sheets today, and who was held."""

from collections.abc import Collection, Iterator, Sequence

from wyrdlog.app.text.differences import difference, differing, fate_of
from wyrdlog.app.text.line import Line, to_see_more
from wyrdlog.app.text.shared_events import shortfall
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import FellShort
from wyrdlog.ledger.events.corrections import SheetRestored
from wyrdlog.projections.history import History, page_of
from wyrdlog.projections.holds import events_of
from wyrdlog.projections.queries.characters import place_of
from wyrdlog.projections.queries.deaths import Deaths
from wyrdlog.projections.queries.replayed_entries import PageReader
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version, with_holds
from wyrdlog.rules.corrections.correction import Correction
from wyrdlog.wording import entries_listed, listed

PEOPLE_SHOWN = 12
PAYMENTS_SHOWN = 8
ALL_THE_SAME = "No sheet is different today."
NAMES_HELD = 6
FATE_VERBS = {
    "joined": ("joins", "join"),
    "absent": ("leaves play", "leave play"),
    "living": ("comes back to life", "come back to life"),
    "dead": ("dies", "die"),
}
"""The words for each change of fate, in the singular and the plural."""

FateChanges = tuple[tuple[str, int], ...]
"""Changes in one character's fate, each with its place."""


def lines(
    correction: Correction, before: History, after: History, states: tuple[State, State] | None, in_full: bool
) -> Iterator[Line]:
    fates_today, sheets_today = today(*states) if states else ({}, {})
    only_earlier = {id: name for id, name in correction.fates.items() if id not in fates_today}
    fates = [*fates_today.values(), *_earlier_fates(only_earlier, correction, before, after)]
    yield from _at_most([Line(text, "title") for text in fates], PEOPLE_SHOWN, in_full, "changes of fate")
    yield from _at_most(list(map(Line, sheets_today.values())), PEOPLE_SHOWN, in_full, "sheets that differ today")
    if states and not fates_today and not sheets_today:
        yield Line(ALL_THE_SAME)
    if correction.held:
        names = dict.fromkeys(correction.held[id] for id in sorted(correction.held, key=place_of))
        yield Line(f"Held as played: {listed(names, most=len(names) if in_full else NAMES_HELD)}.")
        yield from map(Line, _deaths_held(correction, after))
    yield from _at_most(list(_payments(correction, after)), PAYMENTS_SHOWN, in_full, "payments that fall short")


def short(correction: Correction) -> list[Version]:
    """The new versions in which a payment falls short."""
    return [version for version in correction.versions if FellShort in map(type, decode(version.played))]


def _at_most(lines: list[Line], most: int, in_full: bool, what: str) -> list[Line]:
    if in_full or len(lines) <= most + 1:
        return lines
    return [*lines[:most], to_see_more("--full tells them all.", f"There are {len(lines) - most:,} more {what}")]


def today(before: State, after: State) -> tuple[dict[str, str], dict[str, str]]:
    """A sentence, by id, for each character whose fate differs, and for each other whose sheet does. Party first."""
    fates_today: dict[str, str] = {}
    sheets_today: dict[str, str] = {}
    sheets = {id: (before.characters.get(id), after.characters.get(id)) for id in differing(before, after)}
    for id, (was, now) in sorted(sheets.items(), key=lambda pair: any(who.npc for who in pair[1] if who)):
        if text := difference(id, before, after, "now "):
            (sheets_today if fate_of(was) == fate_of(now) else fates_today)[id] = text
    return fates_today, sheets_today


def _earlier_fates(names: dict[str, str], correction: Correction, before: History, after: History) -> Iterator[str]:
    """Sentences about characters whose fate is the same today, but who die, return, join or leave at other places."""
    if not names:
        return
    old, new = (_fate_changes(history, correction.supposed, names) for history in (before, after))
    alike: dict[tuple[str, FateChanges], list[str]] = {}
    for id in sorted(names, key=place_of):  # which puts the party before its foes
        for when, changes, others in (("no longer", old[id], new[id]), ("now", new[id], old[id])):
            if differ := tuple(change for change in changes if change not in others):
                alike.setdefault((when, differ), []).append(names[id])
    for (when, differ), group in alike.items():
        yield from _in_words(group, when, differ)


def _in_words(names: Sequence[str], when: str, changes: FateChanges) -> Iterator[str]:
    places: dict[str, list[int]] = {}
    for kind, place in changes:
        places.setdefault(kind, []).append(place)
    lost, is_one = places.pop("lost", None), len(names) == 1
    clauses = [f"{FATE_VERBS[kind][0 if is_one else 1]} in {entries_listed(where)}" for kind, where in places.items()]
    if clauses:
        yield f"{listed(names)} {when} {(', and ' if when == 'now' else ', or ').join(clauses)}."
    if lost:
        yield f"{listed(names)} {'is' if is_one else 'are'} {when} lost in {entries_listed(lost)}."


def _fate_changes(
    history: History, changed: Sequence[Version], ids: Collection[str]
) -> dict[str, list[tuple[str, int]]]:
    """Each time that one of these characters joins, dies, returns or leaves at these places."""
    found: dict[str, list[tuple[str, int]]] = {id: [] for id in ids}
    reader, places = PageReader(history), {version.place for version in changed}
    for page in sorted({page_of(version.root) for version in changed}):
        for replayed in reader.read(
            page, lambda place, events: place.number in places and any(event.who in ids for event in events)
        ):
            for event, before, after in replayed.steps:
                if event.who in ids and type(event) is not SheetRestored:
                    was, now = (fate_of(state.characters.get(event.who)) for state in (before, after))
                    if was != now:
                        found[event.who].append(("joined" if was == "absent" else now, replayed.number))
    return found


def _deaths_held(correction: Correction, history: History) -> Iterator[str]:
    """A sentence for each death that this correction's holds keep or reverse, unless a later hold overrules it."""
    if not (own := Deaths.settled_by(events_of(correction.holds))):
        return
    held = {version.position: version for version in (*with_holds(history.store, history.head), *correction.supposed)}
    settled = Deaths.settled_by(event for _, version in sorted(held.items()) for event in decode(version.played))
    for id, name in correction.held.items():
        for counts, verdict in ((False, "does not count"), (True, "still counts")):
            found = [at for who, at in own if who == id and bool(own[who, at]) == bool(settled[who, at]) == counts]
            if found:
                yield f"So {name}'s death in {entries_listed(found)} {verdict}."


def _payments(correction: Correction, history: History) -> Iterator[Line]:
    for replayed in PageReader(history).places(short(correction)):
        for event, before, _ in replayed.steps:
            if type(event) is FellShort:
                yield Line(f"In entry {replayed.number}, {shortfall(before.characters[event.who].name, event)}", "warn")
