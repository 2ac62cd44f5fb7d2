"""What is outstanding: all that the table must not forget when play begins."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wyrdlog.app.ledgers import diverged_copies
from wyrdlog.app.reply import Data
from wyrdlog.app.text import entries, fights, sheets
from wyrdlog.app.text.line import Line
from wyrdlog.ledger.duration import spoken
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.rules.game import text_of
from wyrdlog.wording import quoted, sentence


class Matter(NamedTuple):
    kind: str
    text: str
    name: str = ""
    entry: int | None = None


def matters(view: HistoryView) -> list[Matter]:
    state, found = view.state(), []
    for place, entry in view.disputes.items():
        ruling = entries.telling(view, view.replayed(place), entries.LINES_IN_A_LOG, {})[0].text
        by = view.signature(entry)
        grounds = f", by {by.author}: {by.why}" if by else ""
        found.append(Matter("dispute", f"{sentence(f'Entry {place} is in dispute{grounds}')} ({ruling})", entry=place))
    ours = Path(view.history.store.database.name)
    for path in [] if view.for_players else diverged_copies(view.history.store, view.history.head):
        line = f"wyrdlog --ledger {quoted(str(path.with_name(ours.name)))} merge {quoted(str(path))}"
        advice = f"Join it with `{line}`, and then move it elsewhere."
        found.append(Matter("copy", f"{path.name} is a copy of this campaign that has gone its own way. {advice}"))
    if state.fight:
        found.append(Matter("fight", f"A fight is under way: {fights.moment(state)}."))
    for who in state.characters.having(_may_have_any):
        found += [Matter(kind, sentence(text), who.name) for kind, text in _of(who)]
    return found


def _may_have_any(who: Character) -> bool:
    return who.away or not who.is_idle


def _of(who: Character) -> Iterator[tuple[str, str]]:
    look = text_of(who)
    if who.away and not who.dead:
        yield "away", f"{who.name} is away"
    if not who.dead and who.status != "alive":
        yield "status", f"{who.name} is {who.status.replace('-', ' ')}"
    for what in [*look.due(who), *look.looming(who)]:
        yield "due", f"{who.name}'s {what}" if who.dead else f"{who.name}: {what}"
    if who.dead:
        return
    for case in who.cases:
        if left := who.timers.get(case.end_timer):
            yield "timer", f"{who.name}: {case.name.title()} ends in {spoken(left)}"
    for held in who.consequences.values():
        if held.recovering:
            yield "recovery", f"{who.name}: {held.text} ({held.severity}) is {sheets.outlook(held)}"


def data(found: list[Matter]) -> Data:
    return {"agenda": [matter._asdict() for matter in found]}


def lines(found: list[Matter]) -> list[Line]:
    return [Line(matter.text, "warn" if matter.kind in ("dispute", "copy", "due") else "", "- ") for matter in found]
