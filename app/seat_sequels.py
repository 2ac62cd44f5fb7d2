"""A sequel is a line that builds on its character's latest roll, as an invoke does on a check.

The rules take the latest roll, even a secret one, whereas a player means the latest that they saw.
"""

from itertools import islice

from wyrdlog.app.access.permissions import ASK, LeftToTheGM, Table
from wyrdlog.ledger.events import Event
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command
from wyrdlog.rules.each import Each
from wyrdlog.rules.game import mechanics_of

ENTRIES_IN_REACH = 40


def roll_before(command: Command, view: HistoryView, state: State) -> int | None:
    """The number of the roll that a reader takes a sequel to build on, or 0. It is None for any other command."""
    for who in state.characters.among(command.who if isinstance(command, Each) else ()):
        if kind := mechanics_of(who).offers.builds_on.get(command.verb()):
            return _latest(kind, who.id, view)
    return None


def _latest(kind: type[Event], id: str, view: HistoryView) -> int:
    for entry in islice(view.backwards(), ENTRIES_IN_REACH):
        theirs = [event for event in entry.events if event.who == id] if entry.versions and entry.version.stands else []
        if kind in map(type, theirs) and not any(event.repeats for event in theirs):
            return entry.number
    return 0


def check(command: Command, table: Table) -> None:
    """Leave a sequel to the GM if any entry since its roll is hidden. The entries' numbers tell players that much."""
    view = table.view
    if (roll := roll_before(command, view, table.state)) is None:
        return
    if not roll:
        raise Refusal(f"There is no roll for `{command.verb()}` to build on.", "Roll first.")
    since = range(view.history.place(roll).versions[0].root + 1, view.history.head + 1)
    if len(since) > ENTRIES_IN_REACH or not all(view.shows(number) or view.signature(number) for number in since):
        raise LeftToTheGM("Play has moved on since that roll.", ASK)
