"""`games`, `rule` with nothing to change, `bestiary` and `agenda`: the verbs that only give a short list."""

from typing import Annotated

from wyrdlog.app.client import Client
from wyrdlog.app.parsing.forms import ReadRequest, Request
from wyrdlog.app.reply import Reply
from wyrdlog.app.text import agenda
from wyrdlog.app.text.line import Line, advice
from wyrdlog.games import registry
from wyrdlog.projections.names import pick_text
from wyrdlog.projections.queries import foe_types
from wyrdlog.rules.common.foes import kinds_in_books, own_kinds
from wyrdlog.rules.common.house import house_rules
from wyrdlog.rules.fields import Kind, Word
from wyrdlog.rules.game import game_named, working_games
from wyrdlog.wording import counted


class Games(Request):
    """With a name, prints that game's rules file, for you to change and give to --game.

    wyrdlog games
    """

    name: Annotated[str, Word("NAME")] = ""

    def run(self, client: Client) -> Reply:
        shipped = registry.shipped()
        if self.name:
            name = pick_text(self.name, shipped, "rules file called")
            text = shipped[name].read_text("utf-8")
            return Reply.of({"game": name, "file": text}, *(Line(row, role="verbatim") for row in text.splitlines()))
        titles = {name: game_named(name).title for name in working_games(registry.programmed())}
        titles |= dict.fromkeys(shipped, "A rules file")
        return Reply.of(
            {"games": list(titles), "files": list(shipped)},
            *(Line(title, lead=f"{name:12}") for name, title in titles.items()),
            advice("For another game, start from `$next`.", f"games {max(shipped)} > mine.toml"),
        )


class Rules(ReadRequest):
    def run(self, client: Client) -> Reply:
        known, lines = house_rules(), []
        rules = {key: rule.under(client.campaign.state.rules) for key, rule in known.items()}
        for key, value in rules.items():
            others = " or ".join(other for other in known[key].values if other != value)
            lines.append(Line(f"{known[key].meaning} (or {others}).", lead=f"{key}={value}".ljust(28)))
        return Reply.of({"rules": rules}, *lines)


class Bestiary(ReadRequest):
    """The NPCs added lately, all that were imported, and the game's own. With WORDS, those whose names have them all.

    wyrdlog bestiary red dragon
    """

    words: Annotated[str, Word("WORDS", Kind.PROSE)] = ""

    def run(self, client: Client) -> Reply:
        history = client.campaign.history
        if self.players:
            return Reply.of({"kinds": [], "own": []}, Line("The bestiary is not for the players.", "faint"))
        every = [*(own := own_kinds(history)), *kinds_in_books(client.campaign.state)]
        names = foe_types.matching(self.words, every)
        if names:
            lines = [Line(f"{counted(len(names), 'kind')} to `summon`:", "title"), Line("; ".join(names))]
        elif every:
            lines = [advice(f"No kind has '{self.words}' in its name. `$next` lists them all.", "bestiary", tone="")]
        else:
            lines = [Line("There is nothing to summon yet. `add` an NPC, or `import` a bestiary.")]
        return Reply.of({"kinds": names, "own": foe_types.matching(self.words, own)}, *lines)


class Agenda(ReadRequest):
    """Open disputes, what is due, running timers, recovering consequences, and who is away.
    `session start` ends with it.

    wyrdlog agenda
    """

    def run(self, client: Client) -> Reply:
        found = agenda.items(client.campaign.view(self.players))
        return Reply.of(agenda.data(found), *agenda.lines(found) or [Line("Nothing is outstanding.", "faint")])
