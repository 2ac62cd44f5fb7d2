"""The words in which each page is told, found without putting its log together.

A log keeps a copy of the state for every event, and that is most of its cost. A sentence needs only the state
before its event and the state after, so here one state follows another through the story, an event behind.

A page may be given a word too many, but never one too few: `tests/store/test_search_index.py` holds that.
"""

from collections.abc import Iterable, Iterator
from functools import cache

from wyrdlog.app.text import entries, narration
from wyrdlog.ledger.events import Event
from wyrdlog.ledger.events.core import Rolled, TimersRan
from wyrdlog.projections.caches import page_index
from wyrdlog.projections.fold import HANDLERS, fold
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.public_events import public_state
from wyrdlog.projections.queries.replayed_entries import PageReader, ReplayedEntry, Wanted, is_placeholder
from wyrdlog.projections.state import State
from wyrdlog.rules.game import telling_of
from wyrdlog.rules.game_text import Change


def told(view: HistoryView, replayed_entries: Iterable[ReplayedEntry]) -> list[str]:
    """Every line that a search looks at."""
    return [
        line.text for replayed in replayed_entries for line in entries.telling(view, replayed, entries.EVERY_LINE, {})
    ]


def by_page(view: HistoryView, pages: range) -> Iterator[Iterable[str]]:
    """For each page, texts that have all its words between them."""
    return (_skimmed_for_players if view.for_players else _skimmed)(view, pages)


def _skimmed(view: HistoryView, pages: range) -> Iterator[set[str]]:
    history, reader = view.history, PageReader(view.history)
    skimmer, annotated = _Skimmer(history.state_before_page(pages[0])), history.annotated(pages)
    view.keep_at_hand(place.entry for places in annotated.values() for place in places.values() if place.entry)
    for page, played, *_ in history.played(pages):
        in_full, silent, places = [], [], annotated[page]
        for index, events in enumerate(played):
            place = places.get(index)
            if place and not is_placeholder(place):
                in_full.append(reader.replayed(place, skimmer.after.fork(), events))
            if not skimmer.skim(events) and not place:
                silent.append(events)
        if silent:  # such an entry is told by its command
            in_full += _having(reader, page, silent)
        yield skimmer.take().union(told(view, in_full))


def _skimmed_for_players(view: HistoryView, pages: range) -> Iterator[set[str]]:
    """Their state is made afresh for each entry, with the NPCs whom it shows."""
    state, annotated = view.history.state_before_page(pages[0]), view.history.annotated(pages)
    skimmer = _Skimmer(State())
    for page in pages:
        before, in_full = state.fork(), {place.number for place in annotated[page].values()}
        for place, seen in view.play_through(page, state):
            if seen and place.number not in in_full:
                skimmer.go_to(public_state(before, page_index.characters_in(seen)))
                if not skimmer.skim(seen):
                    in_full.add(place.number)
            before = state.fork()
        yield skimmer.take().union(told(view, view.read(page, _numbered(in_full))))


def _numbered(numbers: set[int]) -> Wanted:
    return lambda place, events: place.number in numbers


def _having(reader: PageReader, page: int, some: list[list[Event]]) -> list[ReplayedEntry]:
    return reader.read(page, lambda place, events: events in some)


class _Skimmer:
    """Notes what `narration` would make its lines of."""

    def __init__(self, state: State) -> None:
        self.go_to(state)
        self._telling_of = cache(telling_of)
        self._texts: list[str] = []
        self._dice: dict[tuple[int, bool], Rolled] = {}
        """Faces are no words, so one of each kind will do."""

    def go_to(self, state: State) -> None:
        self.before, self.after = state, state.fork()

    def skim(self, events: list[Event]) -> bool:
        """Take both states through an entry. Says whether it had a sentence."""
        before, after, is_told = self.before, self.after, False
        elapsed: dict[str, int] = {}
        for event in events:
            if type(event) is Rolled:
                self._dice[event.sides, event.aside] = event
                continue
            who, kind = event.who, type(event)
            telling, is_folded = self._telling_of(kind), kind in HANDLERS
            if is_folded:
                fold(after, (event,))
            if telling:
                change = Change(before.characters.get(who), after.characters.get(who), before, after)  # type: ignore[type-var]
                if text := telling.tell(event, change):
                    self._texts += text, change.name
                    is_told = True
            elif type(event) is TimersRan:
                elapsed[who] = elapsed.get(who, 0) + event.seconds
                self._texts.append(narration.time_in(elapsed[who]))
            if is_folded:
                fold(before, (event,))
        if len(events) > narration.MOST_DICE_SHOWN:  # the line of dice may be cut short, and say so
            self._note_dice(*(die for die in events if type(die) is Rolled))
        return is_told

    def _note_dice(self, *dice: Rolled) -> None:
        self._texts += (line.text for line in narration.dice_line(*dice))

    def take(self) -> set[str]:
        """All that was noted since the last time."""
        for die in self._dice.values():
            self._note_dice(die)
        texts, self._texts, self._dice = set(self._texts), [], {}
        return texts
