"""After a merge, whatever either copy had hidden from the players stays hidden, even if that edit lost a conflict."""

from collections.abc import Iterable

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Joined, Noted, Revealed
from wyrdlog.projections import versions
from wyrdlog.projections.history import History
from wyrdlog.projections.queries.secrecy import is_secret
from wyrdlog.projections.versions import Version
from wyrdlog.rules.command import Command
from wyrdlog.rules.common.arrivals import ImportCharacter
from wyrdlog.rules.common.newcomers import Add
from wyrdlog.rules.corrections.conflicts import Conflict, Side
from wyrdlog.rules.corrections.edits import Edit, as_it_stands
from wyrdlog.rules.corrections.recorded_dice import command_of


def edits_to_hide(history: History, ours: Side, theirs: Side, conflicts: Iterable[Conflict]) -> list[Edit]:
    """An edit for each place of the merged history that one copy had hidden, and that players could now see."""
    secret = (theirs.ids.number(place) for place, of_place in theirs.copy.versions.items() if is_secret(of_place))
    hidden = {
        place: command_of(of_place[-1]).but(secret=True)
        for place, of_place in versions.of_places(history.store, filter(None, secret), history.head).items()
        if of_place and not is_secret(of_place)
    }
    for place in (conflict.place for conflict in conflicts if conflict.kind == "edit"):
        version = history.place(place).versions[-1]
        command = hidden.get(place) or command_of(version)
        is_open = not version.is_out and _hidden(command) != command
        if is_open and any(_hides(*side.ends_of(place)) for side in (ours, theirs)):
            hidden[place] = _hidden(command)
    return [as_it_stands(history.place(place).versions[-1], hidden[place]) for place in sorted(hidden)]


def _hides(was: Version, now: Version) -> bool:
    """Whether going from one version to the other took an entry or a newcomer out of the players' sight."""
    if now.is_out:
        return not was.is_out and any(type(event) in (Noted, Revealed, Joined) for event in decode(was.events))
    old, new = command_of(was), command_of(now)
    return _hidden(old) != old and _hidden(new) == new


def _hidden(command: Command) -> Command:
    """A command, changed so that players do not see what it does. A newcomer is hidden by being an NPC."""
    if isinstance(command, Add):
        return command if command.minion else command.but(npc=True)
    if isinstance(command, ImportCharacter):
        return command.but(npc=True)
    return command.but(secret=True)
