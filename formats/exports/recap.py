"""A recap in Markdown: each session as the GM would post it to the group, or else every entry; and how they stand."""

import re
from collections.abc import Generator, Iterable, Iterator
from functools import partial

from wyrdlog.app.text import entries, sheets
from wyrdlog.app.text.line import Line, paragraphs
from wyrdlog.app.text.narration import holds_beside, tell
from wyrdlog.app.text.search import Search
from wyrdlog.app.text.shared_events import stack
from wyrdlog.formats.exports.ruling_news import overturned_deaths
from wyrdlog.formats.exports.session_news import SessionNews
from wyrdlog.ledger.events.core import PeriodBegan
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import START, just_before
from wyrdlog.projections.queries.as_played import AsPlayed
from wyrdlog.projections.queries.deaths import held_deaths
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.state import State
from wyrdlog.rules.common.periods import opens_a_session
from wyrdlog.rules.game import text_of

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
    yield f"# {escaped(state.title)}\n"
    ended = yield from (_every_entry if in_full else _sessions)(search)
    opening = view.state(just_before(search.span.first)) if search.span.first != START else None
    yield "\n## How they stand\n\n"
    for who in view.sheets(state):
        was = opening.characters.get(who.id) if opening else None
        is_old_news = who.dead and (who.npc or (was and was.status == who.status and not text_of(who).due(who)))
        if (in_full or not is_old_news) and (notes := _standing(who, state, ended)) is not None:
            yield f"- **{escaped(who.name)}**{notes and f': {escaped(notes)}'}\n"


def _standing(who: Character, state: State, ended: State | None) -> str | None:
    """A sheet in a few words, or None for someone with no sheet who holds nothing."""
    if who.is_bare and not (who.counts or who.items or who.dead):
        return None
    levels = []
    if gauge := sheets.main_gauge(who, state):
        then = sheets.main_gauge(was, ended) if ended and (was := ended.characters.get(who.id)) else None
        since = f" ({then.left}/{then.full} when the session ended)" if then and then != gauge else ""
        levels.append(f"{gauge.label} {gauge.left}/{gauge.full}{since}")
    held = [stack(item.name, item.number) for item in who.items.values() if who.is_bare]
    return ", ".join([*levels, *sheets.notes(who, state, as_prose=True), *held])


def _sessions(search: Search) -> Generator[str, None, State | None]:
    """Returns the state in which the last session ended, if it has."""
    view, held = search.view, held_deaths(search.view.history)
    start = partial(SessionNews, AsPlayed(view), search.span.first, held, overturned_deaths(view, held, search.span))
    news = start()
    for replayed in search.forwards():
        if opens_a_session(replayed.events):
            yield from _sections(news)
            yield _heading(replayed)
            news = start()
        news.add(replayed)
    yield from _sections(news)
    return news.ended


def _sections(news: SessionNews) -> Iterator[str]:
    for heading, items in news.sections():
        if items:
            yield f"\n### {escaped(heading)}\n\n" if heading else "\n"
        yield from (f"- {escaped(item, _PARAGRAPH_IN_AN_ITEM)}\n" for item in items)


def _every_entry(search: Search) -> Generator[str, None, None]:
    view = search.view
    yield "\n"
    for replayed in search.forwards():
        before, after = ([f"- *{escaped(_joined(held))}*\n"] if held else [] for held in holds_beside(replayed.steps))
        yield from before
        if opens_a_session(replayed.events):
            yield f"{_heading(replayed)}\n"
        if item := _joined([*tell(replayed.steps), *entries.overturned(view, replayed)]):
            item = escaped(item, _PARAGRAPH_IN_AN_ITEM)
            if entries.is_corrected(view, replayed):
                item += " *(corrected)*"
            if replayed.number in view.disputes:
                item += " *(in dispute)*"
            yield f"- **{replayed.number}** {item}\n"
        yield from after


def _joined(lines: Iterable[Line]) -> str:
    return " ".join(line.text for line in lines)


def _heading(replayed: ReplayedEntry) -> str:
    began = next(event for event in replayed.events if type(event) is PeriodBegan and event.period == "session")
    title = f": {began.title}" if began.title else ""
    day = f" ({began.played_on})" if began.played_on else ""
    return f"\n## {escaped(f'Session {replayed.after.session}{title}{day}')}\n"
