"""How a character came into the story, found from their id alone."""

from ledger.events.codec import decode
from ledger.events.core import Joined
from projections.story import Story


def joining(story: Story, id: str) -> Joined | None:
    """In the latest version of that place to have them, whether or not it stands."""
    versions = reversed(story.place(int(id.partition(".")[0])).versions)
    events = (event for version in versions for event in decode(version.events))
    return next((event for event in events if isinstance(event, Joined) and event.who == id), None)
