"""`export`."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from ledger.refusal import BadUsage, listed
from projections import moments
from projections.journal import START
from projections.story import END
from rules.fields import Kind, Option, Word
from table import files
from table.reply import Reply
from table.text import Line
from table.verbs.log import Session
from table.views.search import Search
from table.words.forms import Reading

if TYPE_CHECKING:
    from table.table import Table

Force = Annotated[bool, Option("Replace the file if it is there.")]

TELLINGS = {".html": "chronicle", ".md": "recap"}
"""Each is a module of `table.exports` whose `text` gives the file, piece by piece."""


class Export(Reading):
    """By its extension: .html is a chronicle in one file, and .md a recap for a wiki or a chat.

    wyrdlog export chronicle.html --players
    wyrdlog export recap.md --session 3 --players
    """

    file: Annotated[str, Word("FILE", Kind.PATH)]
    session: Session = None
    force: Force = False

    def run(self, table: "Table") -> Reply:
        path = Path(self.file)
        if path.suffix.lower() not in TELLINGS:
            raise BadUsage(
                f"{path.name} does not say what kind of export it is.", f"End it in {listed(TELLINGS, 'or')}."
            )
        journal = table.campaign.journal(self.players)
        first, last = moments.of_session(journal.story, self.session) if self.session else (START, END)
        text = import_module(f"table.exports.{TELLINGS[path.suffix.lower()]}").text
        with (
            files.writing(path, self.force, journal.story.store.database) as scratch,
            scratch.open("w", encoding="utf-8", newline="") as file,
        ):
            file.writelines(text(Search(journal, first=first, last=last)))
        caution = Line("It has secret entries and NPCs' sheets. For a copy to share, add --players.", "warn")
        return Reply.of({"file": str(path)}, Line(f"Wrote {path}.", "good"), *[caution] * (not self.players))
