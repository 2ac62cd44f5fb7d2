"""What befell one character in an entry, in order: blows, rolls, help, ills and changes of status."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from wyrdlog.app.text import deeds
from wyrdlog.app.text.differences import status_in_words
from wyrdlog.app.text.narration import statements
from wyrdlog.ledger.entry import verb_of
from wyrdlog.ledger.events import Harmed, Tested
from wyrdlog.ledger.events.actions import ActionUsed
from wyrdlog.ledger.events.core import ConditionGained, ConsequenceTaken, HealingGiven
from wyrdlog.projections.character import Character
from wyrdlog.projections.queries.death_trail import is_down, mends
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.wording import having, source_in_words

TENDING_VERBS = ("aid", "treat")
MOST_KINDS_OF_ROLL = 3


class Happening(NamedTuple):
    at: int
    """The index of its first event."""
    kind: Literal["blow", "roll", "help", "failed help", "ill", "deed", "status"]
    clause: str
    by: str = ""
    """The name of whoever helped, or tried to."""
    was: str = ""
    now: str = ""
    """The status on each side of a change."""


def happenings(id: str, replayed: ReplayedEntry, is_light: bool = False) -> list[Happening]:
    """All that befell one character in an entry. `is_light` tells a blow as `for only 3`."""
    if not (who := deeds.sheet_in(replayed, id)):
        return []
    blows = deeds.blows_on(id, replayed)
    found = [*_blows(who, replayed, blows, is_light), *_rolls(who, replayed, blows), *_healing(who, replayed)]
    found += [*(() if who.dead else _ills(who, replayed)), *_statuses(id, replayed)]
    found.sort(key=lambda one: one.at)
    # A status that gives way at once to another, as dying does to death, was never theirs.
    runs = ((kind, list(run)) for kind, run in groupby(found, lambda one: one.kind))
    return [one for kind, run in runs for one in (run if kind != "status" else [run[-1]._replace(was=run[0].was)])]


def _blows(who: Character, replayed: ReplayedEntry, blows: list[deeds.Blow], is_light: bool) -> Iterator[Happening]:
    if not blows:
        yield from (Happening(-1, "blow", clause) for clause in deeds.missed(who.name, replayed))
        return
    first, *others = (harm for blow in blows for harm in blow.harms)
    working = ""
    if not others and (roll := blows[0].roll) and deeds.adds_up(roll):
        save = "" if roll.who != who.id else "saved: " if roll.success else "failed save: "
        working = f" ({save}{deeds.roll_in_brief(roll)})"
    index = next(i for i, event in enumerate(replayed.events) if event is first)
    yield Happening(index, "blow", deeds.harm_to(who.id, replayed, is_light) + working)


def _rolls(who: Character, replayed: ReplayedEntry, blows: list[deeds.Blow]) -> Iterator[Happening]:
    """A character's own rolls, and others' rolls to tend them.

    If they were also hit, or failed some roll, the rolls that they passed are left out, unless they are down.
    """
    own: list[tuple[int, Tested]] = []
    is_tending = verb_of(replayed.version.verb) in TENDING_VERBS
    for index, event in enumerate(replayed.events):
        if not (roll := event.as_a_roll()) or any(event is blow.roll for blow in blows):
            continue
        if roll.roller == who.id:
            own.append((index, roll))
        elif (roll.who == who.id or is_tending) and (healer := replayed.after.characters.get(roll.roller)):
            kind: Literal["help", "failed help"] = "help" if roll.success else "failed help"
            yield from (Happening(index, kind, clause, healer.name) for clause in deeds.rolled(replayed, [roll]))
    if (blows or not all(roll.success for _, roll in own)) and not is_down(replayed.before, who.id):
        own = [(index, roll) for index, roll in own if not roll.success]
    for clause in deeds.rolled(replayed, [roll for _, roll in own])[-MOST_KINDS_OF_ROLL:]:
        yield Happening(own[0][0], "roll", clause)


def _healing(who: Character, replayed: ReplayedEntry) -> Iterator[Happening]:
    """`Ada is healed by Ben with Salve`."""
    given = next((event for event in replayed.events if type(event) is HealingGiven and event.who == who.id), None)
    if given or verb_of(replayed.version.verb) == "heal":
        healer = source_in_words(given.by, given.source) if given else ""
        means = next((f" with {event.name}" for event in replayed.events if type(event) is ActionUsed), "")
        for index, (event, before, after) in enumerate(replayed.steps):
            if event.who == who.id and mends(before, after, who.id):
                yield Happening(index, "help", f"{who.name} is healed{healer and f' by {healer}'}{means}", healer)
                return


def _ills(who: Character, replayed: ReplayedEntry) -> Iterator[Happening]:
    """The consequences and conditions that a character takes, and any other event that their game words as a deed."""
    for index, step in enumerate(replayed.steps):
        if (event := step.event).who != who.id or isinstance(event, Harmed):
            continue
        if type(event) is ConsequenceTaken:
            yield Happening(index, "ill", f'{who.name} takes the {event.severity} consequence "{event.text}"')
        elif isinstance(event, ConditionGained):
            source = f" because of {event.source}" if event.source and not deeds.blows_on(who.id, replayed) else ""
            yield Happening(index, "ill", f"{who.name} {having(event.condition)}{source}")
        else:
            yield from (Happening(index, "deed", line.deed) for line in statements([step]) if line.deed)


def _statuses(id: str, replayed: ReplayedEntry) -> Iterator[Happening]:
    for index, (_, before, after) in enumerate(replayed.steps):
        was, now = before.characters.get(id), after.characters.get(id)
        if was and now and was.status != now.status:
            words = "dies" if now.dead else "is up again" if now.status == "alive" else f"is {status_in_words(now)}"
            yield Happening(index, "status", f"{now.name} {words}", was=was.status, now=now.status)
