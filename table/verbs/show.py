"""`show`."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from wyrdlog.projections.readers.bearers import bearers
from wyrdlog.projections.readers.journal import Journal
from wyrdlog.projections.roster import Roster
from wyrdlog.projections.story import END
from wyrdlog.rules.command import members
from wyrdlog.rules.fields import Kind, Option, Word
from wyrdlog.table.reply import Reply
from wyrdlog.table.table import Table
from wyrdlog.table.text import Line
from wyrdlog.table.views import sheets
from wyrdlog.table.words import moments, values
from wyrdlog.table.words.forms import ReadRequest

Anyone = Annotated[str, Word("NAME", Kind.ANYONE)]


class Show(ReadRequest):
    """One sheet, several (Mira,Bo or party), or everyone at a glance.

    wyrdlog show Mira
    wyrdlog show --at s3
    wyrdlog show Mira --at 14 --as-recorded
    """

    name: Anyone = ""
    at: Annotated[str, Option("Just after an entry, a session (s3) or a date.", "MOMENT", Kind.MOMENT)] = ""
    as_recorded: Annotated[bool, Option("As the ledger said then, before any later correction.")] = False

    def known_bearers(self, journal: Journal, name: str) -> Iterator[str]:
        """A refusal must not tell the players of an NPC."""
        return (id for id in bearers(journal.story, name) if not journal.is_hidden(id))

    def run(self, table: Table) -> Reply:
        journal = table.campaign.journal(self.players)
        if self.at and self.as_recorded:
            state = journal.state_as_recorded(moments.last_entry(self.at, journal.story))
        else:
            position = moments.stretch(self.at, journal.story).last if self.at else END
            state = journal.state(position)
        then = ", as recorded then" if self.as_recorded else ""
        heading = [Line(f"At {self.at}{then}:", "faint")] if self.at else []

        chosen = journal.sheets(state)
        if self.name and not values.is_group(self.name, state):
            who = journal.find(self.name, state if self.at else None)
            retired = who.id not in state.characters
            if retired:
                heading.append(Line("Retired; as last seen:", "faint"))
            return Reply(
                lambda: who.facts(state.rules) | {"retired": retired},
                lambda: [*heading, *sheets.sheet(who, state)],
            )
        if self.name:
            visible = state.fork()
            visible.characters = Roster(chosen)
            named = values.names(self.name, visible, partial(self.known_bearers, journal))
            chosen = [state.characters[id] for id in members(visible, named)]
        return Reply(
            lambda: {
                "title": state.title,
                "session": state.session,
                "in_session": state.in_session,
                "clock": state.clock,
                **state.turn_facts(),
                "characters": [who.facts(state.rules) for who in chosen],
            },
            lambda: (
                [*heading, *(line for who in chosen for line in sheets.sheet(who, state))]
                if self.name
                else [*heading, *sheets.party(chosen, state)]
            ),
        )
