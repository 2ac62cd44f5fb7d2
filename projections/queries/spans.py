"""The part of the history that a question is about: all of it, a session, or the scenes that have some words."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import NamedTuple

from wyrdlog.ledger.events.core import PeriodBegan, SceneNamed
from wyrdlog.projections.caches.query_cache import QueryCache
from wyrdlog.projections.history import END, START, History, just_before, page_of
from wyrdlog.projections.names import plain, suggestion
from wyrdlog.projections.queries.moments import of_session_or_all
from wyrdlog.projections.versions import Position
from wyrdlog.refusal import Refusal
from wyrdlog.wording import listed


@dataclass(frozen=True)
class Span:
    """Some stretches of the history, in order. Each is its first and its last position."""

    stretches: tuple[tuple[Position, Position], ...] = ((START, END),)
    scenes: tuple[str, ...] = ()
    """Their titles, if they are scenes."""
    session: int | None = field(default=None, compare=False)
    """The session that was asked for, if any."""

    @classmethod
    def between(cls, first: Position = START, last: Position = END) -> "Span":
        return cls(((first, last),))

    @property
    def first(self) -> Position:
        return self.stretches[0][0]

    @property
    def last(self) -> Position:
        return self.stretches[-1][1]

    def until(self, end: Position) -> "Span":
        return replace(self, stretches=tuple((first, min(last, end)) for first, last in self.stretches))

    def since(self, start: Position) -> "Span":
        return replace(self, stretches=tuple((max(first, start), last) for first, last in self.stretches))

    def __contains__(self, position: Position) -> bool:
        begun = bisect_right(self.stretches, (position, END))
        return bool(begun) and position <= self.stretches[begun - 1][1]

    def pages(self, history: History, topic: str | None = None) -> Iterable[int]:
        """The pages of the span that may hold a topic of the page index, the latest first."""
        given = history.last_page + 1
        for first, last in reversed(self.stretches):
            for page in history.pages_about(topic, min(given - 1, history.page_at(last))):
                if page < page_of(int(first[0])):
                    break
                yield (given := page)


WHOLE = Span()


class _Scene(NamedTuple):
    path: tuple[int, ...]
    """The path of the place where it begins."""
    title: str


_SCENES = QueryCache("scenes", list[_Scene])


def span_of(history: History, session: int | None, scene: str = "") -> Span:
    """What `--session` and `--scene` select. A scene runs until the next begins, as a session does."""
    session = session or None
    first, last = of_session_or_all(history, session)
    if not scene:
        return Span(((first, last),), session=session)
    scenes = _SCENES.fold(history, [], partial(_add_pages, history), "Reading")
    starts = [(*one.path, inf) for one in scenes]
    ends = [*map(just_before, starts[1:]), END]
    named = [
        (one.title, at) for one, *at in zip(scenes, starts, ends, strict=False) if one.title and first <= at[0] <= last
    ]
    words = plain(scene).split()
    found = [(title, at) for title, at in named if all(word in plain(title) for word in words)]
    if not found:
        raise _no_such_scene(scene, session, [title for title, _ in reversed(named)])
    stretches = tuple((start, end) for _, (start, end) in found)
    return Span(stretches, tuple(title for title, _ in found), session).until(last)


def _add_pages(history: History, scenes: list[_Scene], pages: range) -> list[_Scene]:
    for played in history.played(pages):
        for position, events in zip(history.positions(played), played.events, strict=True):
            for event in events:
                if type(event) is PeriodBegan and event.period == "scene":
                    if [scene.title for scene in scenes[-2:]] == ["", ""]:  # the first ends a scene that has a title
                        scenes.pop()
                    scenes.append(_Scene(tuple(map(int, position[:-1])), event.title))
                elif type(event) is SceneNamed:
                    scenes[-1:] = [_Scene(scenes[-1].path if scenes else (1,), event.title)]
    return scenes


def _no_such_scene(words: str, session: int | None, titles: list[str]) -> Refusal:
    cause = f"No scene{f' of session {session}' if session else ''} has '{words}' in its title."
    if not titles:
        return Refusal(cause, "None has a title. Name the one under way with `$next`.", next="scene TITLE --current")
    return Refusal(cause, suggestion(words, titles) or f"The latest are {listed(dict.fromkeys(titles), most=6)}.")
