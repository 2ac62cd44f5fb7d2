"""The agenda: all that is outstanding, which the table must not forget when play begins."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wyrdlog.app.ledgers import diverged_copies
from wyrdlog.app.reply import Data
from wyrdlog.app.text import entries, fights, sheets
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.sources import with_sources
from wyrdlog.ledger.duration import roughly
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.state import State
from wyrdlog.rules.common.effects.text import described, lasts
from wyrdlog.rules.game import text_of
from wyrdlog.wording import quoted, sentence


class AgendaItem(NamedTuple):
    kind: str
    text: str
    name: str = ""
    entry: int | None = None


def items(view: HistoryView) -> list[AgendaItem]:
    found = []
    for place, entry in view.disputes.items():
        ruling = entries.in_a_line(view, view.replayed(place))
        by = view.signature(entry)
        grounds = f", by {by.author}: {by.why}" if by else ""
        dispute = sentence(f"Entry {place} is in dispute{grounds}")
        found.append(AgendaItem("dispute", f"{dispute} ({ruling})", entry=place))
    ours = Path(view.history.store.database.name)
    for path in [] if view.for_players else diverged_copies(view.history.store, view.history.head):
        line = f"wyrdlog --ledger {quoted(str(path.with_name(ours.name)))} merge {quoted(str(path))}"
        advice = f"Join it with `{line}`, and then move it elsewhere."
        found.append(AgendaItem("copy", f"{path.name} is a copy of this campaign that has gone its own way. {advice}"))
    return found + items_in_play(view.state())


def items_in_play(state: State) -> list[AgendaItem]:
    """What is outstanding in the game itself: a fight, and whatever is running or due on a sheet."""
    found = [AgendaItem("fight", f"A fight is under way: {fights.moment(state)}.")] if state.fight else []
    for who in state.characters.having(lambda who: who.away or not who.is_idle):
        found += [AgendaItem(kind, sentence(text), who.name) for kind, text in _items_for(with_sources(who, state))]
    return found


def _items_for(who: Character) -> Iterator[tuple[str, str]]:
    """The kind and text of each item about one character."""
    game_text = text_of(who)
    if who.away and not who.dead:
        yield "away", f"{who.name} is away"
    if not who.dead and who.status != "alive":
        yield "status", f"{who.name} is {who.status.replace('-', ' ')}"
    for what in [*game_text.due(who), *game_text.agenda_notes(who)]:
        yield "due", f"{who.name}'s {what}" if who.dead else f"{who.name}: {what}"
    if who.dead or who.away:  # no time passes for them
        return
    for effect in who.effects_in_force():
        yield "effect", f"{who.name} has {effect.title}{' in secret' * effect.secret}: {described(effect)}"
    for case in who.cases:
        if left := who.timers.get(case.end_timer):
            yield "timer", f"{who.name}: {case.name.title()} ends in {roughly(left)}"
        elif lasting := lasts(who, case.end_timer):
            yield "timer", f"{who.name}: {case.name.title()} lasts {lasting}"
    for held in who.consequences.values():
        if held.recovering:
            yield "recovery", f"{who.name}: {held.text} ({held.severity}) is {sheets.outlook(held)}"


def data(found: list[AgendaItem]) -> Data:
    return {"agenda": [item._asdict() for item in found]}


def lines(found: list[AgendaItem]) -> list[Line]:
    return [Line(item.text, "warn" if item.kind in ("dispute", "copy", "due") else "", "- ") for item in found]
