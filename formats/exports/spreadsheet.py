"""The history as CSV: a row for each entry, struck ones and corrections included."""

import csv
from collections.abc import Iterator
from io import StringIO

from wyrdlog.app.text import entries
from wyrdlog.app.text.line import paragraphs
from wyrdlog.app.text.search import Search
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Harmed, Tested
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Attempted, Joined, Rolled, RollImported, Totalled
from wyrdlog.ledger.notation import die_name
from wyrdlog.projections.holds import Layout
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry

COLUMNS = "entry recorded by session verb standing characters dice faces total harm text why".split()  # noqa: SIM905


def cell(value: object) -> object:
    """A value made safe for a cell. A spreadsheet would run text that begins like a formula, so that gets a `'`."""
    if not isinstance(value, str):
        return value
    text = "\n".join(paragraphs(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def text(search: Search) -> Iterator[str]:
    # Excel needs the mark to know UTF-8. Quoting all text keeps a ; from starting a new cell where ; is the separator.
    buffer = StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    yield "\N{BYTE ORDER MARK}" + ",".join(COLUMNS) + "\r\n"
    for replayed in search.forwards():
        writer.writerow(map(cell, _row(search, replayed)))
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def _row(search: Search, replayed: ReplayedEntry) -> list[object]:
    """An entry's values for `COLUMNS`. One that no longer stands has characters and dice, but no total or harm."""
    entry, events = replayed.entry, replayed.events
    layout = Layout.of(events)
    recorded = events[layout.own.start : layout.after.start]
    if replayed.versions and not replayed.version.stands:
        recorded = decode(replayed.version.events)
    joined = {event.who: event.name for event in recorded if isinstance(event, Joined)}
    ids = dict.fromkeys(event.who for event in [*recorded, *events[layout.within]])
    names = [name for id in ids if (name := joined.get(id) or search.view.name_in(replayed, id))]
    dice: list[tuple[int | None, int]] = [(die.sides, die.face) for die in recorded if isinstance(die, Rolled)]
    for event in recorded:
        if isinstance(event, RollImported):
            names, dice = names or [event.speaker], list(event.dice)
    totals = [event.total for event in events if isinstance(event, Tested | Attempted | Totalled | RollImported)]
    harm = [event.damage for event in events if isinstance(event, Harmed)]
    return [
        entry.number,
        entries.local_time(entry.at),
        entry.author,
        replayed.after.session,
        verb_of((replayed.version if replayed.versions else entry).verb),
        replayed.version.standing if replayed.versions else "correction",
        ", ".join(dict.fromkeys(names)),
        " ".join("d?" if sides is None else die_name(sides) for sides, _ in dice),
        " ".join(str(face) for _, face in dice),
        totals[0] if totals else None,
        sum(harm) if harm else None,
        " ".join(line.text for line in entries.body(search.view, replayed, entries.EVERY_LINE)),
        entry.why,
    ]
