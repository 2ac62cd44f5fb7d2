"""A recap in Markdown: what an absent player would want to know, or else every entry, and how the party stands."""

import re
from collections.abc import Iterable, Iterator

from wyrdlog.app.text import entries, sheets
from wyrdlog.app.text.line import Line, paragraphs
from wyrdlog.app.text.narration import holds_beside, own_and_held, tell
from wyrdlog.app.text.search import Search
from wyrdlog.ledger.events.core import Counted, FightEnded, Glimpsed, PeriodBegan
from wyrdlog.projections.character import Count
from wyrdlog.projections.holds import Layout
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import FoldStep, ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.rules.common.periods import opens_a_session
from wyrdlog.wording import listed, sentence

_MARKUP = re.compile(r"[\\`*_\[\]<|~#&$]|^[-+>]")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)])")
_PARAGRAPH_IN_AN_ITEM = "\n\n  "


def escaped(text: str, between: str = " ") -> str:
    """Text that Markdown will not read as markup, and that a chat will not take for a mention."""
    pieces = (_LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", piece.strip())) for piece in paragraphs(text))
    return between.join(pieces).replace("@", "@\N{ZERO WIDTH SPACE}")


def text(search: Search, in_full: bool = False) -> Iterator[str]:
    """The recap, piece by piece."""
    view = search.view
    state = view.state(search.span.last)
    yield f"# {escaped(state.title)}\n\n"
    for replayed in search.forwards():
        before, after = ([f"- *{escaped(_joined(held))}*\n"] if held else [] for held in holds_beside(replayed.steps))
        yield from before
        if opens_a_session(replayed.events):
            yield f"\n## {escaped(_heading(replayed))}\n\n"
        if item := _joined((_in_full if in_full else _in_brief)(view, replayed)):
            item = escaped(item, _PARAGRAPH_IN_AN_ITEM)
            if in_full and entries.is_corrected(view, replayed):
                item += " *(corrected)*"
            if replayed.number in view.disputes:
                item += " *(in dispute)*"
            yield f"- **{replayed.number}** {item}\n"
        yield from after
    yield "\n## How they stand\n\n"
    for who in view.sheets(state):
        gauge = sheets.main_gauge(who, state)
        levels = [f"{gauge.label} {gauge.left}/{gauge.full}"] if gauge else []
        yield f"- **{escaped(who.name)}**: {escaped(', '.join([*levels, *sheets.notes(who, state)]))}\n"


def _joined(lines: Iterable[Line]) -> str:
    return " ".join(line.text for line in lines)


def _heading(replayed: ReplayedEntry) -> str:
    began = next(event for event in replayed.events if type(event) is PeriodBegan and event.period == "session")
    title = f": {began.title}" if began.title else ""
    day = f" ({began.played_on})" if began.played_on else ""
    return f"Session {replayed.after.session}{title}{day}"


def _in_full(view: HistoryView, replayed: ReplayedEntry) -> list[Line]:
    return [*tell(replayed.steps), *entries.overturned(view, replayed)]


def _in_brief(view: HistoryView, replayed: ReplayedEntry) -> list[Line]:
    """The lines for an entry's lasting events. An entry that is corrected or in dispute is told in full."""
    if not replayed.versions:
        return []
    version = replayed.version
    if version.ruled and version.standing != "undone":
        if not version.stands:
            return [Line(sentence(line.text)) for line in entries.body_without_disputes(view, replayed)]
        return [*_in_full(view, replayed), *entries.rulings(view, replayed)]
    if replayed.number in view.disputes:
        return tell(replayed.steps)
    lines = tell(list(filter(_is_news, replayed.own_steps)))
    if any(map(_is_news, replayed.steps[Layout.of(replayed.events).within])):
        _, held = own_and_held(replayed.steps)
        lines += held
    lines += entries.overturned(view, replayed)
    if FightEnded in map(type, replayed.events):
        lines += _fight_result(replayed.before)
    return [*lines, Line(sentence(f"Why: {replayed.entry.why}"))] if lines and replayed.entry.why else lines


def _is_news(step: FoldStep) -> bool:
    """Whether someone who missed the session would want to know of an event."""
    event, before, after = step
    who = after.characters.get(event.who) or before.characters.get(event.who)
    if type(event) is PeriodBegan:
        return event.period != "session" and bool(event.title)
    if type(event) is Glimpsed:
        return event.what == "died"
    if who and who.npc:  # how a foe fell matters, and their gear does not
        was = before.characters.get(who.id)
        return event.lasts and was is not None and was.status != who.status
    if who and type(event) is Counted:  # money and experience, and not what a rest refills
        return not event.refill and who.counts.get(event.thing, Count()).refills == "never"
    return event.lasts


def _fight_result(state: State) -> Iterator[Line]:
    """How a fight ended: its fighters, by status."""
    fighters: dict[str, list[str]] = {}
    for who in state.characters.among(state.fight.order if state.fight else ()):
        if who.game:  # players know no more of an NPC than the name
            fighters.setdefault(who.status, []).append(who.name)
    for status, names in fighters.items():
        label = "Still standing" if status == "alive" else status.replace("-", " ").capitalize()
        yield Line(f"{label}: {listed(names)}.")
