"""Disputes. One is open until its entry is upheld, struck or amended."""

from ledger.events.codec import decode
from ledger.events.core import Disputed, Upheld
from projections import topics, versions
from projections.story import Story

VERBS = ("dispute", "uphold")


def open_disputes(story: Story) -> dict[int, int]:
    """Each place in dispute, with the entry that disputed it."""
    raised: dict[int, int] = {}
    pages = sorted({page for verb in VERBS for page in story.pages_about(topics.verb(verb))})
    numbers = [number for page in pages for number in story.store.with_verb(VERBS, *story.span(page))]
    for *_, version in versions.of_places(story.store, numbers, story.head).values():
        for event in decode(version.played):
            if isinstance(event, Disputed):
                raised[event.place] = version.place
            elif isinstance(event, Upheld):
                raised.pop(event.place, None)
    latest = {place: known[-1] for place, known in versions.of_places(story.store, raised, story.head).items()}
    return {
        place: raised[place]
        for place in sorted(raised)
        if not latest[place].is_out and latest[place].ruled < raised[place]
    }
