"""What players see of a state, some events or a version. `players_filter.py` adds what takes the history to decide."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import get_args

from msgspec import json

from wyrdlog.ledger.events import Concealable, Defeat, Event, Harmed, Tested
from wyrdlog.ledger.events.actions import ActionUsed
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import (
    CountsPassed,
    Died,
    Glimpsed,
    Rolled,
    RoundBegan,
    TimePassed,
    TimersRan,
    TurnBegan,
)
from wyrdlog.ledger.events.corrections import Held, SheetRestored
from wyrdlog.ledger.events.effects import EffectEnded
from wyrdlog.projections.character import Character
from wyrdlog.projections.holds import Hold, Layout, events_of, holds_in, in_force
from wyrdlog.projections.parts import differing_parts
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.projections.roster import Roster
from wyrdlog.projections.state import State
from wyrdlog.projections.versions import Version

UNTOLD_CAUSE = "only the GM knows how"


def state_of(state: State, seen: Iterable[str] = ()) -> State:
    """A state with only the player characters, and no more than the name of any NPC who is `seen`."""
    state.characters.share()  # a veiled sheet may be the sheet itself
    party = [who.veiled() for who in state.characters.having(lambda who: not who.npc)]
    npcs = [Character(id=who.id, name=who.name, game="", npc=True) for who in state.characters.among(seen) if who.npc]
    fight = state.fight
    if fight:
        fight = fight._replace(totals={}, speed=None)
    if fight and fight.count_now is not None:  # a count, or the round that it falls in, may be an unseen foe's
        fight = fight._replace(round=1, count_now=0)
    return replace(state, characters=Roster([*party, *npcs]), fight=fight)


def facts_of(state: State, id: str) -> object:
    """All that players can read of one sheet; or with no id, of the house rules."""
    who = state.characters.get(id)
    return who.veiled().facts(state.rules) if who and not who.npc else None if id else state.rules


def passes_time(events: Iterable[Event]) -> bool:
    """Whether time passes in these events. Players do not see what time does to an NPC, such as by a disease."""
    return any(type(event) in (TimePassed, CountsPassed, TurnBegan) for event in events)


def without_secrets(events: Sequence[Event]) -> list[Event]:
    """An entry's events as they would be if no effect were secret, and without the rounds of a timing track."""
    if any(type(event) is TimePassed and event.by_counts for event in events):
        events = [event for event in events if type(event) not in (RoundBegan, TimePassed, TimersRan)]
    return [known for event in events if (known := event.without_secrets())]


def cures_only_secrets(events: Iterable[Event]) -> bool:
    cured = [event for event in events if type(event) is EffectEnded and event.why == "cured"]
    return bool(cured) and all(event.secret for event in cured)


def events_among(
    events: Sequence[Event], npcs: Collection[str], is_time: bool, names_an_npc: bool, was_seen: Callable[[str], bool]
) -> list[Event]:
    """An open entry's events as players know them. If only dice or an unseen foe's action are left, they see nothing.

    `is_time` is true if the entry passes time, and `names_an_npc` if its command names one. `was_seen` says whether
    an earlier entry has shown an NPC.
    """
    is_an_action = bool(npcs) and ActionUsed in map(type, events)
    is_an_npcs = is_an_action and any(type(event) is ActionUsed and event.who in npcs for event in events)
    is_open_roll = bool(npcs) and not is_an_action and any(isinstance(event, Concealable) for event in events)

    def public(event: Event) -> Event | None:
        if is_an_npcs and type(event) is Rolled and not event.who:  # such as the dice of its healing
            return None
        if event.who not in npcs:
            by = getattr(event, "by", "")
            return event.veiled_for_an_npc() if (by in npcs if by else names_an_npc) else event.veiled()
        if type(event) is ActionUsed:
            return event.as_an_npcs()
        if isinstance(event, Held) or (isinstance(event, Concealable | Rolled) and is_open_roll):
            return event
        if isinstance(event, Died) and (not is_time or was_seen(event.who)):
            return Glimpsed(who=event.who, what="died")
        if event.seen_as and (was_seen(event.who) or (not is_time and _is_hit(event.who, events))):
            return Glimpsed(who=event.who, what=event.seen_as)
        if isinstance(event, Harmed) and not is_time:
            return Glimpsed(who=event.who, what="hit", source=event.source, by=event.by)
        if isinstance(event, Tested) and getattr(event, "purpose", "") == "attack" and (target := event.against):
            if not event.success:
                return Glimpsed(who=event.who, what="missed", against=target)
            if not any(isinstance(harm, Harmed) and harm.by == event.who for harm in events):
                return Glimpsed(who=event.who, what="landed", against=target)
        return None

    seen = [known for event in without_secrets(events) if (known := public(event))]
    used = [event for event in seen if type(event) is ActionUsed]
    if not (
        any(type(event) not in (Rolled, Held, ActionUsed) for event in seen)
        or any(event.who not in npcs or event.is_in_sight or was_seen(event.who) for event in used)
    ):
        return []
    shown = {event.who for event in seen if type(event) is not Held} if npcs else set()
    return [event for event in seen if type(event) is not Held or event.who in shown or event.who not in npcs]


def _is_hit(id: str, events: Iterable[Event]) -> bool:
    return any(isinstance(event, Harmed) and event.who == id for event in events)


def defeat_in(event: Event) -> str:
    """How players saw an NPC put out of a fight, short of death, if that is what the event is."""
    return event.what if type(event) is Glimpsed and event.what in get_args(Defeat) else ""


def deaths_among(events: Sequence[Event], npcs: Collection[str]) -> list[Event]:
    """All that players know of a secret entry: which of their characters it killed."""
    return [
        Died(who=event.who, cause=UNTOLD_CAUSE) for event in events if type(event) is Died and event.who not in npcs
    ]


def is_a_death(event: Event) -> bool:
    return type(event) is Died or (type(event) is Glimpsed and event.what == "died")


def is_harm_or_death(event: Event) -> bool:
    return isinstance(event, Harmed | Died) or (isinstance(event, Glimpsed) and event.what in ("hit", "died"))


# Versions and holds, put so that players cannot tell where only something hidden changed.


def held_within(version: Version) -> list[Event]:
    """The events of the holds within a place, without the `SheetRestored` that may end each: it tells nothing more."""
    return events_of(
        Hold(mark, events[:-1] if events and type(events[-1]) is SheetRestored else events)
        for mark, events in in_force(holds_in(version.holds), "within")
    )


def restoring(event: Event, was: State, now: State) -> Event:
    """A hold's event, with the sheet as players see it and only the parts in which they can see a difference."""
    if type(event) is not SheetRestored or not (who := now.characters.get(event.who)):
        return event
    earlier, known = was.characters.get(event.who), who.veiled()
    parts = differing_parts(earlier and earlier.veiled(), known).intersection(event.parts)
    return event.but(sheet=json.decode(json.encode(known)), parts=tuple(sorted(parts)))


def recorded(version: Version) -> list[Event]:
    """A version's own events, whether or not it stands, and then those of the holds within its place."""
    return [*decode(version.events), *held_within(version)] if version.holds else decode(version.events)


def look_the_same(was: Version, now: Version) -> bool:
    """Whether two filtered versions show the same. It makes no difference whether an event is a hold's."""
    if (was.standing, was.ruled) != (now.standing, now.ruled):
        return False
    if not (was.holds or now.holds):
        return was.events == now.events
    old, new = (sorted(repr(event) for event in recorded(one) if type(event) is not Held) for one in (was, now))
    return old == new


def without_repeats(seen: list[Version]) -> list[Version]:
    """Filtered versions, with each that looks like the one before merged into that one."""
    distinct = seen[:1]
    for version in seen[1:]:
        if look_the_same(was := distinct[-1], version):
            played = was if version.holds else version
            distinct[-1] = version._replace(
                entry=was.entry, written_by=was.written_by, events=played.events, holds=played.holds
            )
        else:
            distinct.append(version)
    return distinct


def state_going_in(whole: ReplayedEntry, named: Collection[str], events: Sequence[Event]) -> State:
    """The players' state before a place, allowing for what its holds do out of their sight."""
    if not whole.version.holds:
        return state_of(whole.before, named)
    state = state_of(whole.opening, named)
    for event in events[Layout.of(events).before]:
        if type(event) is SheetRestored:
            state.characters.put(event.who, state_of(whole.before).characters.get(event.who))
    for who in state_of(whole.closing, named).characters.among(named):
        if who.npc and who.id not in state.characters:  # a hold has brought them back into play
            state.characters.put(who.id, who)
    return state
