"""What players may see. Every view for them is built from what passes this filter, and nothing else."""

from collections.abc import Iterable
from typing import Literal

from ledger.entry import Entry
from ledger.events import Concealable, Event, Harmed
from ledger.events.codec import decode, decode_page, encode
from ledger.events.core import Died, Disputed, Joined, Rolled, Upheld
from ledger.events.history import Restored, Rewritten, Withdrawn
from projections import versions
from projections.character import Character
from projections.joining import joining
from projections.passages import Passage, Step
from projections.state import State
from projections.story import Place, Story
from projections.versions import Version


class Glimpsed(Event):
    """What the players saw happen to an NPC. It is never stored."""

    tag = "glimpsed"
    what: Literal["hit", "died"]
    source: str = ""
    by: str = ""


_CAN_BE_SECRET = {*Concealable.__subclasses__(), Disputed, Upheld}


def named_by(number: int, events: Iterable[Event]) -> list[int]:
    """The places that entry `number` is about, if it is a dispute or a correction."""
    return [
        event.path[-1] if isinstance(event, Rewritten) else event.place
        for event in events
        if isinstance(event, Disputed | Upheld | Restored | Withdrawn)
        or (isinstance(event, Rewritten) and event.ruled == number)
    ]


def is_secret(story: Story, entry: Entry, known: list[Version]) -> bool:
    """A place is secret if any version of it is. So is whatever names it, or names only NPCs' affairs."""
    return _any_secret(story, entry.number, [version.events for version in known] or [entry.events])


def public_play(story: Story, place: Place, events: list[Event], state: State) -> list[Event]:
    """A place's standing events as players know them: the quick way, for readers that need no passage."""
    may_be_secret = len(place.versions) > 1 or not _CAN_BE_SECRET.isdisjoint(map(type, events))
    if may_be_secret and _any_secret(story, place.number, [version.events for version in place.versions]):
        return []
    return [event for event in public_events(events, _npcs(events, state)) if event]


def _npcs(events: list[Event], before: State) -> set[str]:
    """Those whom these events concern and who are not known to be player characters."""
    known = {event.who: event for event in events if type(event) is Joined}
    concerned = {event.who: known.get(event.who) or before.characters.get(event.who) for event in events}
    return {id for id, who in concerned.items() if id and (who is None or who.npc)}


def _any_secret(story: Story, number: int, texts: list[str]) -> bool:
    events = [event for events in decode_page(texts) for event in events]
    if any(isinstance(event, Concealable) and event.secret for event in events):
        return True
    named = versions.of_places(story.store, named_by(number, events), story.head)
    texts_of = {place: [version.events for version in known] for place, known in named.items()}
    if any(_any_secret(story, place, texts) for place, texts in texts_of.items()):
        return True
    return bool(named) and all(_is_offstage(story, decode(texts[-1])) for texts in texts_of.values())


def _is_offstage(story: Story, events: list[Event]) -> bool:
    """Whether these events concern NPCs alone, in ways that players do not see."""
    return not any(public_events(events, {id for id in {event.who for event in events} if id and is_npc(story, id)}))


def is_npc(story: Story, id: str) -> bool:
    joined = joining(story, id)
    return joined is None or joined.npc


def public_state(state: State) -> State:
    """Of an NPC there is left only a name."""
    public = state.fork()
    for id, who in state.characters.items():
        if who.npc:
            public.characters[id] = Character(id=id, name=who.name, game="", npc=True)
    return public


def public_events(events: Iterable[Event], npcs: set[str]) -> list[Event | None]:
    """Each event as players know it, or None."""
    events = list(events)
    is_open_roll = bool(npcs) and any(isinstance(event, Concealable) for event in events)

    def public(event: Event) -> Event | None:
        if event.who not in npcs:
            return event.veiled()
        if isinstance(event, Concealable) or (isinstance(event, Rolled) and is_open_roll):
            return event
        if isinstance(event, Harmed):
            return Glimpsed(who=event.who, what="hit", source=event.source, by=event.by)
        return Glimpsed(who=event.who, what="died") if isinstance(event, Died) else None

    seen = list(map(public, events))
    return seen if any(event and type(event) is not Rolled for event in seen) else [None] * len(seen)


def public_passage(story: Story, passage: Passage) -> Passage | None:
    if is_secret(story, passage.entry, passage.versions):
        return None
    before = public_state(passage.before)
    if not passage.versions:  # a correction: which places it named, and none of their contents
        named = [_bare(event) for event in decode(passage.entry.events) if _is_public(event, passage.number)]
        return Passage(passage.entry._replace(events=encode(named)), [], before, [])

    every = [event for events in decode_page([version.events for version in passage.versions]) for event in events]
    npcs = _npcs(every, passage.before)
    if not any(public_events(decode(passage.version.events), npcs)):
        return None
    steps = [
        Step(event, public_state(step.before), public_state(step.after))
        for step, event in zip(passage.steps, public_events(passage.events, npcs), strict=True)
        if event
    ]
    blank = {"command": "", "reason": ""} if npcs else {}
    known = [version._replace(events="[]", **blank) for version in passage.versions]  # type: ignore[arg-type]
    return Passage(passage.entry._replace(events="[]", command=""), known, before, steps)


def _is_public(event: Event, number: int) -> bool:
    return not isinstance(event, Rewritten) or event.ruled == number


def _bare(event: Event) -> Event:
    if isinstance(event, Rewritten):
        return event.model_copy(update={"command": "", "events": "[]", "reason": ""})
    return event
