"""`stats`."""

from wyrdlog.app.client import Client
from wyrdlog.app.parsing import values
from wyrdlog.app.reply import Reply
from wyrdlog.app.text import stats
from wyrdlog.app.verbs.log import SpanRequest
from wyrdlog.app.verbs.show import Anyone
from wyrdlog.projections.names import NoSuchName, pick
from wyrdlog.projections.queries import statistics
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.statistics import Record, Tally


class Stats(SpanRequest):
    """Each character's dice against fair ones, harm by source, closest calls and deaths. Imported rolls count.

    wyrdlog stats
    wyrdlog stats Mira --session 3
    """

    name: Anyone = ""

    def run(self, client: Client) -> Reply:
        view = client.campaign.view(self.players)
        found, records = self.of_one(view) if self.name else self.of_all(view)
        return Reply(lambda: stats.data(found, records), lambda: stats.lines(found, records))

    def count(self, view: HistoryView, npc: str = "") -> Tally:
        """The tally of the chosen span or of the whole campaign, with one NPC counted apart if an id is given."""
        if not self.is_narrowed and not npc:
            return statistics.of_campaign(view)
        return statistics.of_span(view, self.span(view), npc)

    def of_all(self, view: HistoryView) -> tuple[Tally, list[Record]]:
        found = self.count(view)
        return found, stats.in_order(found)

    def of_one(self, view: HistoryView) -> tuple[Tally, list[Record]]:
        try:
            who = values.anyone(self.name, view)
        except NoSuchName as nobody:  # perhaps a speaker in an imported log
            speakers = [(record.name, record) for record in self.count(view).records.values()]
            try:
                return Tally(), [pick(self.name, speakers, "speaker")]
            except NoSuchName:
                raise nobody from None
        found = self.count(view, who.id if who.npc else "")
        graves = [grave for grave in found.graves if grave.id == who.id]
        return Tally(graves=graves), [found.records.get(who.id, Record(who.name))]
