"""`audit`."""

from typing import TYPE_CHECKING, Annotated

from ledger.refusal import Refusal, listed
from projections.journal import Journal
from projections.trail import Death, deaths, trail_of
from rules.audit import audit
from rules.fields import Option, Positive
from table.reply import Reply
from table.verbs.show import Anyone
from table.views import audits
from table.words import moments
from table.words.forms import Reading

if TYPE_CHECKING:
    from table.table import Table


class Audit(Reading):
    """Each step from when they were last whole, which steps were decisive, and the chance of that death.

    wyrdlog audit Mira
    wyrdlog audit Mira --life 1 --from s3
    """

    name: Anyone
    life: Annotated[Positive | None, Option("Which life's end; the latest if not given.", "N")] = None
    start: moments.From = ""

    def run(self, table: "Table") -> Reply:
        seen, whole = table.campaign.journal(self.players), table.campaign.journal()
        death = self.death(whole, seen.find(self.name).id)
        start = moments.stretch(self.start, whole.story).first if self.start else None
        if start and start > death.passage.version.position:
            raise Refusal(f"{self.start} comes after that death, in entry {death.passage.number}.", "Begin earlier.")
        found = audit(trail_of(whole, death, start))
        return Reply(lambda: audits.data(seen, found), lambda: audits.lines(seen, found))

    def death(self, journal: Journal, id: str) -> Death:
        ended = []
        for death in deaths(journal, id):
            if self.life in (None, death.who.life):
                return death
            ended.append(death.who.life)
        name = journal.last_seen(id).name
        if not ended:
            raise Refusal(f"{name} has never died.", "`wyrdlog log NAME` shows what has happened to them.")
        raise Refusal(f"No death ended {name}'s life {self.life}.", f"Use --life {listed(sorted(set(ended)), 'or')}.")
