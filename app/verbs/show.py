"""`show`."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Annotated

from wyrdlog.app.client import Client
from wyrdlog.app.parsing import moments, values
from wyrdlog.app.parsing.forms import ReadRequest
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text import sheets
from wyrdlog.app.text.line import Line, advice
from wyrdlog.ledger.events.core import Noted
from wyrdlog.projections.history import END, past
from wyrdlog.projections.queries.characters import ids_ever_named
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.notes import latest_notes
from wyrdlog.rules.command import members
from wyrdlog.rules.fields import Kind, Option, Word
from wyrdlog.wording import quoted

Anyone = Annotated[str, Word("NAME", Kind.ANYONE)]

NOTES_SHOWN = 3


class Show(ReadRequest):
    """One sheet with the latest notes made for them, several (Mira,Bo or party), or everyone at a glance.

    wyrdlog show Mira
    wyrdlog show --at s3
    wyrdlog show Mira --at 14 --as-recorded
    """

    name: Anyone = ""
    at: Annotated[str, Option("Just after an entry, a session (s3) or a date.", "MOMENT", Kind.MOMENT)] = ""
    as_recorded: Annotated[bool, Option("As the ledger said then, before any later correction.")] = False

    def visible_ids_named(self, view: HistoryView, name: str) -> Iterator[str]:
        """The ids that have had a name. Hidden ones are left out, so that no refusal tells players of an NPC."""
        return (id for id in ids_ever_named(view.history, name) if not view.is_hidden(id))

    def run(self, client: Client) -> Reply:
        view = client.campaign.view(self.players)
        if self.at and self.as_recorded:
            state = view.state_as_recorded(head := moments.last_entry(self.at, view.history))
            last = past((head,))
            # Players are not shown a note that has since been struck or made secret.
            reader = view if self.players else HistoryView(view.history.as_recorded(head))
        else:
            reader, last = view, moments.stretch(self.at, view.history).last if self.at else END
            state = view.state(last)
        then = ", as recorded then" if self.as_recorded else ""
        heading = [Line(f"At {self.at}{then}:", "faint")] if self.at else []

        chosen = view.sheets(state)
        if self.name and not values.is_group(self.name, state):
            who = values.anyone(self.name, view, state if self.at else None)
            retired = who.id not in state.characters
            if retired:
                heading.append(Line("Retired; as last seen:", "faint"))
            notes = list(islice(latest_notes(reader, who.id, last), NOTES_SHOWN + 1))
            shown = [{"entry": entry, "text": note.text, "secret": note.secret} for entry, note in notes[:NOTES_SHOWN]]
            facts = who.facts(state.rules) | {"retired": retired, "latest_notes": shown[::-1]}
            return Reply.of(facts, *heading, *sheets.sheet(who, state), *_note_lines(who.name, notes))
        if self.name:
            visible = state.only(who.id for who in chosen)
            named = values.names(self.name, visible, partial(self.visible_ids_named, view))
            chosen = [state.characters[id] for id in members(visible, named)]

        def data() -> Data:
            now = {"title": state.title, "session": state.session, "in_session": state.in_session, "clock": state.clock}
            return now | state.turn_facts() | {"characters": [who.facts(state.rules) for who in chosen]}

        if not self.name:
            return Reply(data, lambda: [*heading, *sheets.party(chosen, state)])
        return Reply(data, lambda: [*heading, *(line for who in chosen for line in sheets.sheet(who, state))])


def _note_lines(name: str, latest_first: list[tuple[int, Noted]]) -> Iterator[Line]:
    for entry, note in reversed(latest_first[:NOTES_SHOWN]):
        yield Line(f"{note.text} ({'secret, ' * note.secret}entry {entry})", lead=f"  {'Note':<13}")
    if len(latest_first) > NOTES_SHOWN:
        yield advice("`$next` has the earlier notes.", f"log {quoted(name)} --kind note")
