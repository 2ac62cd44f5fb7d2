"""Whatever either copy has hidden from the players stays hidden after a merge, even if the ruling that hid it lost."""

from collections.abc import Iterable

from wyrdlog.ledger.events import conceals
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Joined, Noted
from wyrdlog.projections import versions
from wyrdlog.projections.history import History
from wyrdlog.projections.versions import Version
from wyrdlog.rules.corrections.conflicts import Conflict, Side
from wyrdlog.rules.corrections.edits import Edit, as_it_stands
from wyrdlog.rules.corrections.recorded_dice import command_of


def rulings_to_hide(history: History, ours: Side, theirs: Side, conflicts: Iterable[Conflict]) -> list[Edit]:
    """For each place of the merged story that the players could otherwise see."""
    secret = (theirs.ids.number(place) for place, known in theirs.copy.known.items() if _was_ever_secret(known))
    hidden = {
        place: command_of(known[-1]).but(secret=True)
        for place, known in versions.of_places(history.store, filter(None, secret), history.head).items()
        if known and not _was_ever_secret(known)
    }
    for place in (conflict.place for conflict in conflicts if conflict.kind == "ruling"):
        version = history.place(place).versions[-1]
        command = hidden.get(place) or command_of(version)
        is_open = not version.is_out and command.hidden() != command
        if is_open and any(_hides(*side.ends_of(place)) for side in (ours, theirs)):
            hidden[place] = command.hidden()
    return [as_it_stands(history.place(place).versions[-1], hidden[place]) for place in sorted(hidden)]


def _was_ever_secret(known: Iterable[Version]) -> bool:
    return any(conceals(decode(version.events)) for version in known)


def _hides(was: Version, now: Version) -> bool:
    """Whether rulings took an entry or a newcomer out of the players' sight."""
    if now.is_out:
        return not was.is_out and any(type(event) in (Noted, Joined) for event in decode(was.events))
    before, since = command_of(was), command_of(now)
    return before.hidden() != before and since.hidden() == since
