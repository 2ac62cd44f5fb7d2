"""`agenda`."""

from wyrdlog.app.client import Client
from wyrdlog.app.parsing.forms import ReadRequest
from wyrdlog.app.reply import Reply
from wyrdlog.app.text import agenda
from wyrdlog.app.text.line import Line


class Agenda(ReadRequest):
    """Open disputes, what is due, running timers, recovering consequences, and who is away.
    `session start` ends with it.

    wyrdlog agenda
    """

    def run(self, client: Client) -> Reply:
        found = agenda.items(client.campaign.view(self.players))
        return Reply.of(agenda.data(found), *agenda.lines(found) or [Line("Nothing is outstanding.", "faint")])
