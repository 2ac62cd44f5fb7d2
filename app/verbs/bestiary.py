"""`bestiary`."""

from typing import Annotated

from wyrdlog.app.client import Client
from wyrdlog.app.parsing.forms import ReadRequest
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line, advice
from wyrdlog.projections.queries import foe_types
from wyrdlog.rules.fields import Kind, Word
from wyrdlog.wording import counted


class Bestiary(ReadRequest):
    """The NPCs added lately, and all that imported bestiaries hold. With WORDS, those whose names have them all.

    wyrdlog bestiary red dragon
    """

    words: Annotated[str, Word("WORDS", Kind.PROSE)] = ""

    def run(self, client: Client) -> Reply:
        history = client.campaign.history
        if self.players:
            return Reply.of({"kinds": []}, Line("The bestiary is not for the players.", "faint"))
        every = [*foe_types.added(history), *(foe.name for foe in foe_types.bestiary(history))]
        names = foe_types.matching(self.words, every)
        if names:
            lines = [Line(f"{counted(len(names), 'kind')} to `summon`:", "title"), Line("; ".join(names))]
        elif every:
            lines = [advice(f"No kind has '{self.words}' in its name. `$next` lists them all.", "bestiary", tone="")]
        else:
            lines = [Line("There is nothing to summon yet. `add` an NPC, or `import` a bestiary.")]
        return Reply.of({"kinds": names}, *lines)
