"""The versions of the stored format. Entries never change, so an old one is upcast each time that it is read."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from wyrdlog.ledger.entry import Entry
from wyrdlog.refusal import damaged, too_new

_VERSION_FIELDS = ("verb", "command", "events", "rules")

Stored = dict[str, Any]


def _with_one_kind_of_hold(entry: Entry) -> Entry:
    """Upcast format 1, which wrote all of a place's holds into each version of it. Format 2 writes a hold once."""
    if not entry.corrects:
        return entry
    events, holds = json.loads(entry.events), list[Stored]()
    for event in events:
        if event["t"] in ("history.rewritten", "history.footnoted"):
            place = event["path"][-1] if "path" in event else event["place"]
            before, after = (json.loads(event.pop(side, "[]")) for side in ("before", "after"))
            holds += [{"t": "history.lifted", "place": place}, *_holds_before(place, before)]
            for part in after:
                holds.append(
                    part | {"place": place, "when": "within"}
                    if part["t"] == "history.held"
                    else _with_sheet_parsed(part)
                )
    return entry._replace(events=json_text([*events, *holds]))


def _holds_before(place: int, events: list[Stored]) -> Iterator[Stored]:
    """The holds that came before a place. In format 1 several corrections could share one; now each has its own."""
    sheets = [event for event in events if event["t"] == "history.sheet-restored"]
    for table in (event for event in events if event["t"] == "history.table-held"):
        mark = {"t": "history.held", "place": place, "correction": table.pop("correction"), "when": "before"}
        yield from (mark, table | {"t": "history.rules-restored"})
        for sheet in sheets:
            yield from (mark | {"who": sheet["who"]}, _with_sheet_parsed(sheet))


def _with_sheet_parsed(event: Stored) -> Stored:
    """An event of a hold, with any sheet as an object. Format 1 kept a sheet as JSON text."""
    if event["t"] != "history.sheet-restored":
        return event
    return {key: json.loads(value) if key == "sheet" else value for key, value in event.items() if key != "correction"}


UPCASTS: list[Callable[[Entry], Entry]] = [_with_one_kind_of_hold]
"""The first turns format 1 into format 2, and so on. Adding one is what makes a new format.

Each upcast is also given every version in a correction, as if that were an entry of its own.
"""

PLAY_UNCHANGED_SINCE = 1
"""Entries of play in this format, or a later one, are read as they are. Raise it with an upcast that changes any."""


def current() -> int:
    return len(UPCASTS) + 1


def refuse_if_unknown(format: int) -> None:
    if format not in range(1, current() + 1):
        raise too_new(f"an entry of format {format}")


def needs_upcast(entry: Entry) -> bool:
    oldest_unchanged = current() if entry.corrects else min(PLAY_UNCHANGED_SINCE, current())
    return entry.format not in range(oldest_unchanged, current() + 1)


def upcast(entry: Entry, campaign: str, previous: bytes) -> Entry:
    """An entry in today's format. Its hash is of the text as written, so the hash is checked first."""
    if entry.format == current():
        return entry
    if entry.digest(campaign, previous) != entry.hash:
        raise damaged(f"entry {entry.number} was changed, for its hash is wrong")
    refuse_if_unknown(entry.format)
    for step in UPCASTS[entry.format - 1 :]:
        entry = step(_with_versions_upcast(entry, step) if entry.corrects else entry)
    return entry._replace(format=current())


def _with_versions_upcast(correction: Entry, step: Callable[[Entry], Entry]) -> Entry:
    events = json.loads(correction.events)
    for event in events:
        if event["t"] == "history.rewritten":
            version = step(correction._replace(corrects=False, **{field: event[field] for field in _VERSION_FIELDS}))
            event.update({field: getattr(version, field) for field in _VERSION_FIELDS})
    return correction._replace(events=json_text(events))


def json_text(value: Stored | list[Stored]) -> str:
    """Stored JSON text. It must be the same in every release, since a merge's command is made again to check a hash."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
