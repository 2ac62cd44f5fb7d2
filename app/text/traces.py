"""A trace as lines and as data: its totals, a small chart, and each move with its reason."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from wyrdlog.app.reply import Data
from wyrdlog.app.text import deeds, entries
from wyrdlog.app.text.line import Line, to_see_more
from wyrdlog.app.text.narration import Statement, statements
from wyrdlog.ledger.events import Event, Harmed
from wyrdlog.ledger.events.core import Counted, PeriodBegan, RuleChanged, TimePassed
from wyrdlog.projections.history import END
from wyrdlog.projections.holds import Layout
from wyrdlog.projections.queries.changes import Change, Move, Thing
from wyrdlog.projections.queries.replayed_entries import FoldStep, ReplayedEntry
from wyrdlog.projections.queries.trace import Level, Trace
from wyrdlog.projections.state import State
from wyrdlog.wording import capitalised, counted, listed, sentence

CHART_WIDTH = 48
CHART_HEIGHT = 3
FEWEST_CHARTED = 3
MOST_SENTENCES = 4


class Row(NamedTuple):
    """What one entry did to the thing, as it is listed. `reason` is from its events, and `why` is the GM's own."""

    move: Move
    reason: str
    why: str
    is_corrected: bool

    @property
    def amount(self) -> int:
        return sum(change.amount for change in self.move.changes)

    @property
    def signed(self) -> str:
        return f"{self.amount:+,}" if self.amount else "0"

    @property
    def text(self) -> str:
        why = f" {sentence(f'Why: {self.why}')}" if self.why else ""
        return f"{self.reason}{why}{' (Corrected.)' if self.is_corrected else ''}"


def latest_rows(trace: Trace, most: int | None) -> list[Row]:
    """The last so many rows, or all, in the history's order. Only their own pages are read."""
    rows: list[Row] = []
    for page in reversed(trace.totals.pages):
        moved = (move for move in reversed(trace.on_page(page).values()) if any(one.amount for one in move.changes))
        rows += reversed(_rows(trace, page, {move.entry: move for move in islice(moved, most and most - len(rows))}))
        if len(rows) == most:
            break
    return rows[::-1]


def _rows(trace: Trace, page: int, moves: dict[int, Move]) -> list[Row]:
    view, thing = trace.view, trace.subject.thing
    read = view.read(page, lambda place, _: place.number in moves and bool(place.versions))
    pairs = ((moves[replayed.number], replayed) for replayed in read)
    return [Row(move, _reason(thing, move, one), one.entry.why, entries.is_corrected(view, one)) for move, one in pairs]


def _reason(thing: Thing, move: Move, replayed: ReplayedEntry) -> str:
    """What moved the thing, in the entry's own words and without the rest of the entry."""
    steps = [] if all(one.presence for one in move.changes) else list(filter(_is_an_occasion, replayed.own_steps))
    occasion = [one.sentences[0] for one in statements(steps)[:1]]
    changes = [change for change in move.changes if change.amount]
    told = list(dict.fromkeys(text for one in changes for text in _causes(thing, one, replayed, bool(occasion))))
    if len(told) > MOST_SENTENCES:
        told[MOST_SENTENCES - 1 :] = [f"And {len(told) - MOST_SENTENCES + 1:,} more."]
    return " ".join([*occasion, *told])


def _is_an_occasion(step: FoldStep) -> bool:
    """Whether an event is the reason for all that its entry moves: time passing, a new session or a house rule."""
    event = step.event
    return type(event) in (TimePassed, RuleChanged) or (type(event) is PeriodBegan and event.period == "session")


def _causes(thing: Thing, change: Change, replayed: ReplayedEntry, has_an_occasion: bool) -> list[str]:
    """One character's part in a move. Where many events add up to it, as in a rest, only their sum is given."""

    def value(state: State) -> object:
        return (who := state.characters.get(change.who)) and thing.on(who, state.rules)

    figures, steps = f"{change.name}: {change.was or 0:,} -> {change.now or 0:,}", replayed.steps
    moving = [at for at, step in enumerate(steps) if value(step.before) != value(step.after)]
    if any(at not in range(len(steps))[Layout.of(replayed.events).own] for at in moving):
        return [f"{figures}, held as it was played."]
    if change.presence:
        what = "it" if thing.kind == "item" and abs(change.amount) == 1 else f"{abs(change.amount):,}"
        return [f"{change.name} {'joins' if change.presence == 'joins' else 'leaves play'} with {what}."]
    is_struck = any(_is_a_blow_on(change.who, step) for step in steps[: min(moving, default=-1) + 1])
    if is_struck and thing.kind != "item" and type(steps[moving[0]].event) is not Counted:
        return [f"{deeds.harm_to(change.who, replayed)}.", *[f"{figures}."] * has_an_occasion]
    paying = [step for step in steps if _pays(step.event, change.who, thing)]
    causes = [] if has_an_occasion else paying or [steps[at] for at in moving]
    told = [one.text for one in statements(replayed.own_steps) if _tells(one, causes)]
    return told if told and (paying or len(told) <= MOST_SENTENCES // 2) else [f"{figures}."]


def _is_a_blow_on(id: str, step: FoldStep) -> bool:
    """Harm that its game does not word as a deed, such as stress that is gained, is told by its figures."""
    return isinstance(step.event, Harmed) and step.event.who == id and any(line.deed for line in statements([step]))


def _pays(event: Event, payee: str, thing: Thing) -> bool:
    """Whether an event pays this thing to someone. The payer's event is the one to tell, since it names both."""
    return type(event) is Counted and (event.thing, event.by) == (thing.name, payee) and event.amount < 0


def _tells(statement: Statement, steps: list[FoldStep]) -> bool:
    return any(told is step for told in statement.steps for step in steps)


def title(trace: Trace) -> str:
    """Such as `Ann's gold, in 1 scene: The swamp`."""
    (kind, name), id = trace.subject.thing, trace.subject.who
    whose = f"{trace.view.last_seen(id).name}'s " if id else "" if kind == "item" else "The party's "
    what, scenes = name if kind == "item" else name.replace("_", " "), trace.span.scenes
    where = "" if trace.span.session is None else f", in session {trace.span.session}"
    where += f", in {counted(len(scenes), 'scene')}: {listed(dict.fromkeys(scenes), most=4)}" if scenes else ""
    return f"{whose}{what}{where}" if whose else capitalised(what + where)


def is_counted(trace: Trace) -> bool:
    """Whether figures are worth showing. They are not for an item that there was never more than one of."""
    return trace.subject.thing.kind != "item" or any(level.balance > 1 for level in trace.totals.levels.in_order())


def is_charted(trace: Trace) -> bool:
    """A chart needs a few moves, and some height."""
    levels = trace.totals.levels
    return is_counted(trace) and levels.count >= FEWEST_CHARTED and any(level.balance for level in levels.in_order())


def nothing(trace: Trace) -> str:
    """What to say when no move is listed. An entry may have moved the thing and put it back, or have been secret."""
    if trace.view.for_players:
        return "No entry that players see made a net change to it. What they have is read from their sheets."
    is_the_partys = not (trace.subject.who or trace.subject.with_npcs)
    return f"No entry made a net change to it.{' An NPC counts only when named.' * is_the_partys}"


def summary(trace: Trace) -> Iterator[str]:
    """The totals, and who has what."""
    totals, is_now = trace.totals, trace.span.last == END
    if not is_counted(trace):
        yield _whereabouts(trace, is_now)
        return
    figures = [f"gained {totals.gained:,}", f"spent {totals.spent:,}"]
    figures += [f"{totals.brought:,} brought into play"] * bool(totals.brought)
    figures += [f"{totals.taken:,} taken out of play"] * bool(totals.taken)
    yield capitalised(f"{', '.join(figures)}. Balance{'' if is_now else ' at the end'}: {trace.balance:,}.")
    if trace.holders and not trace.subject.who:
        yield sentence(
            listed(f"{name} {'has' if is_now else 'had'} {amount:,}" for name, amount in trace.holders.items())
        )


def _whereabouts(trace: Trace, is_now: bool) -> str:
    """Who has an item that there is only one of."""
    has = "had" if not is_now else "have" if len(trace.holders) > 1 else "has"
    since = f", since entry {trace.totals.since}" if trace.totals.since else ""
    if trace.holders:
        return f"{listed(trace.holders)} {has} it{since}."
    if trace.subject.who:
        return f"{trace.view.last_seen(trace.subject.who).name} {'does' if is_now else 'did'} not have it."
    return f"No one {'in the party' if trace.view.for_players else 'in play'} {has} it{since}."


def lines(trace: Trace, rows: list[Row]) -> Iterator[Line]:
    totals = trace.totals
    yield Line(title(trace), "title")
    if is_charted(trace):
        yield from chart(totals.levels.in_order())
    if earlier := totals.levels.count - len(rows):
        yield to_see_more("--all lists them.", counted(earlier, "earlier change"))
    columns = [(str(row.move.entry), row.signed, f"{row.move.balance:,}") for row in rows]
    widths = [max(map(len, column)) for column in zip(*columns, strict=True)]
    for row, (entry, signed, balance) in zip(rows, columns, strict=True):
        figures = f"{signed:>{widths[1]}} = {balance:<{widths[2]}}  " if is_counted(trace) else ""
        yield Line(row.text, lead=f"{entry:<{max(2, widths[0])}}  {figures}")
    if not rows:
        yield Line(nothing(trace), "faint")
    yield from map(Line, summary(trace))


def chart(levels: list[Level]) -> Iterator[Line]:
    """Columns of whole and half blocks, which unlike the finer ones are in every console's font.

    The web page has a chart of its own, and leaves these lines out as it does a terminal's advice.
    """
    count, balances = levels[-1].rank + 1, [level.balance for level in levels]
    bottom, top = min(0, *balances), max(0, *balances)
    if count <= CHART_WIDTH:
        shown = [float(balance) for balance in balances for _ in range(min(3, CHART_WIDTH // count))]
    else:
        columns: dict[int, list[int]] = {}
        for level in levels:
            columns.setdefault(level.rank * CHART_WIDTH // count, []).append(level.balance)
        shown = [sum(column) / len(column) for column in columns.values()]
    halves = [max(1, round(2 * CHART_HEIGHT * (one - bottom) / (top - bottom))) if one > bottom else 0 for one in shown]
    labels = [f"{top:,}", *[""] * (CHART_HEIGHT - 2), f"{bottom:,}"]
    margin = max(map(len, labels))
    for row, label in zip(reversed(range(CHART_HEIGHT)), labels, strict=True):
        blocks = "".join(" ▄█"[max(0, min(2, height - 2 * row))] for height in halves)
        yield Line(blocks, lead=f"{label:>{margin}} │", role="advice")
    yield Line(f"entries {levels[0].entry} to {levels[-1].entry}", "faint", " " * (margin + 2), "advice")


def data(trace: Trace, rows: list[Row]) -> Data:
    totals, thing = trace.totals, trace.subject.thing
    return {
        "thing": thing.name,
        "is_item": thing.kind == "item",
        "gained": totals.gained,
        "spent": totals.spent,
        "brought": totals.brought,
        "taken": totals.taken,
        "balance": trace.balance,
        "balances": trace.holders,
        "holders": list(trace.holders),
        "since": totals.since,
        "scenes": list(trace.span.scenes),
        "more": len(rows) < totals.levels.count,
        "changes": [
            {
                "entry": row.move.entry,
                "change": row.amount,
                "balance": row.move.balance,
                "reason": row.reason,
                "why": row.why,
                "corrected": row.is_corrected,
                "sheets": {one.name: [one.was or 0, one.now or 0] for one in row.move.changes if one.amount},
            }
            for row in rows
        ],
    }
