"""Finding a point in the story: by entry or by session."""

from wyrdlog.ledger.entry import Entry
from wyrdlog.ledger.events.core import PeriodBegan, PeriodEnded
from wyrdlog.ledger.refusal import Refusal
from wyrdlog.ledger.wording import counted
from wyrdlog.projections.caches import topics
from wyrdlog.projections.readers.passages import Reader
from wyrdlog.projections.story import END, START, Story, just_before
from wyrdlog.projections.versions import Position, Version


class IsACorrection(Refusal):
    def __init__(self, entry: Entry) -> None:
        super().__init__(
            f"Entry {entry.number} is itself a correction.",
            f"`wyrdlog undo {entry.number}` reverses it, and `wyrdlog log --entry {entry.number}` tells it.",
        )


def refuse_unless_written(story: Story, number: int) -> None:
    if not 1 <= number <= (last := story.last_entry):
        raise Refusal(f"There is no entry {number}: the ledger runs from 1 to {last}.", "See `wyrdlog log`.")


def version_at(story: Story, number: int) -> Version:
    """The version in force at a place."""
    refuse_unless_written(story, number)
    versions = story.place(number).versions
    if not versions:
        raise IsACorrection(story.store.entry(number))
    return versions[-1]


def of_entry(story: Story, number: int) -> Position:
    refuse_unless_written(story, number)
    return story.position_of(number)


def last_place_by(story: Story, position: Position) -> int:
    """The last at or before a position, whether or not it stands."""
    places = (place for page in range(story.page_at(position), 0, -1) for place in reversed(story.page(page)))
    return next((place.number for place in places if place.versions and place.position <= position), 1)


def of_session_or_all(story: Story, number: int | None) -> tuple[Position, Position]:
    """For a filter. What is recorded between two sessions, such as loot, goes with the earlier."""
    if not number:
        return START, END
    first, last = of_session(story, number)
    if last == END or number == story.state().session:
        return first, END
    return first, just_before(of_session(story, number + 1)[0])


def of_session(story: Story, number: int) -> tuple[Position, Position]:
    """Where a session starts and ends. One still open runs to the end."""
    found: dict[type, Position] = {}
    reader = Reader(story)
    for page in story.pages_about(topics.session(number)):
        for passage in reader.read(
            page, lambda place, _: bool(place.versions) and place.versions[-1].verb == "session"
        ):
            for event, _, after in passage.steps:
                is_a_boundary = isinstance(event, PeriodBegan | PeriodEnded) and event.period == "session"
                if is_a_boundary and after.session == number:
                    found[type(event)] = passage.version.position
        if PeriodBegan in found:
            return found[PeriodBegan], found.get(PeriodEnded, END)
    raise Refusal(
        f"There is no session {number}: the campaign has had {counted(story.state().session, 'session')}.",
        "`wyrdlog log --kind session` lists them.",
    )
