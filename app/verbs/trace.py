"""`trace`."""

from typing import Annotated

from wyrdlog.app.client import Client
from wyrdlog.app.parsing import values
from wyrdlog.app.parsing.things import subject_called
from wyrdlog.app.reply import Reply
from wyrdlog.app.text import traces
from wyrdlog.app.verbs.log import ListRequest
from wyrdlog.projections.names import plain
from wyrdlog.projections.queries.trace import Trace
from wyrdlog.rules.fields import PARTY, Kind, Option, Word


class TraceThing(ListRequest):
    """Each change of a count or a number, with its reason and the running balance; or whose hands an item has been in.
    With no NAME, a number is that of all but NPCs, and what passes between them is neither gained nor spent.

    wyrdlog trace gold --scene swamp
    wyrdlog trace vitality Mira
    wyrdlog trace "silver key"
    """

    thing: Annotated[str, Word("THING")]
    name: Annotated[str, Word("NAME", Kind.ANYONE)] = ""
    item: Annotated[bool, Option("THING is an item, though a number or a count has its name.")] = False

    def run(self, client: Client) -> Reply:
        view = client.campaign.view(self.players)
        who = values.anyone(self.name, view) if plain(self.name) not in ("", PARTY) else None
        trace = Trace(view, subject_called(view, self.thing, who, self.item), self.span(view))
        rows = traces.latest_rows(trace, self.most(self.is_narrowed))
        return Reply(lambda: traces.data(trace, rows), lambda: traces.lines(trace, rows))
