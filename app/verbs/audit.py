"""The `audit` verb, which picks one of a character's deaths and gives its audit."""

from typing import Annotated

from wyrdlog.app.client import Client
from wyrdlog.app.parsing import moments, values
from wyrdlog.app.parsing.forms import ReadRequest
from wyrdlog.app.reply import Reply
from wyrdlog.app.text import audits
from wyrdlog.app.text.audit_view import AuditView
from wyrdlog.app.verbs.show import Anyone
from wyrdlog.projections.queries.death_trail import Death, deaths, end_of_life
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.refusal import Refusal
from wyrdlog.rules.fields import Option, Positive
from wyrdlog.wording import listed, quoted


class Audit(ReadRequest):
    """What killed them, their chances going in, where it turned, and what would have saved them.

    wyrdlog audit Mira
    wyrdlog audit Mira --life 1 --from s3 --full
    """

    name: Anyone
    life: Annotated[Positive | None, Option("Which life's end; the latest if not given.", "N")] = None
    start: moments.From = ""
    full: Annotated[bool, Option("Tell every step too.")] = False

    def run(self, client: Client) -> Reply:
        view = client.campaign.view(self.players)
        death = self.death(view, values.anyone(self.name, view).id)
        fatal = death.replayed
        start = moments.stretch(self.start, view.history).first if self.start else None
        if start and start > fatal.version.position:
            raise Refusal(f"{self.start} comes after that death, in entry {fatal.number}.", "Begin earlier.")
        found = AuditView(view, death, start)
        return Reply(lambda: audits.data(found), lambda: audits.lines(found, self.full))

    def death(self, view: HistoryView, id: str) -> Death:
        """The death that ended the life that was asked for, or else the latest."""
        if self.life:  # so that an early life costs no reading of all the deaths since
            for death in deaths(view, id, last=end_of_life(view.history, id, self.life)):
                if death.who.life == self.life:
                    return death
        ended = []
        for death in deaths(view, id):
            if self.life in (None, death.who.life):
                return death
            ended.append(death.who.life)
        name = view.last_seen(id).name
        if not ended:
            cause = f"The players have not seen {name} die." if view.for_players else f"{name} has never died."
            raise Refusal(cause, "`$next` shows what has happened to them.", next=f"log {quoted(name)}")
        raise Refusal(f"No death ended {name}'s life {self.life}.", f"Use --life {listed(sorted(set(ended)), 'or')}.")
