"""`games`: what can be played, and a rules file to start from."""

from typing import Annotated

from wyrdlog.app.client import Client
from wyrdlog.app.parsing.forms import Request
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line, advice
from wyrdlog.games import registry
from wyrdlog.projections.names import pick_text
from wyrdlog.rules.fields import Word
from wyrdlog.rules.game import game_named, working_games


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
            return Reply.of({"game": name, "file": text}, *map(Line, text.splitlines()))
        titles = {name: game_named(name).title for name in working_games(registry.programmed())}
        titles |= dict.fromkeys(shipped, "A rules file")
        return Reply.of(
            {"games": list(titles), "files": list(shipped)},
            *(Line(title, lead=f"{name:12}") for name, title in titles.items()),
            advice("For another game, start from `$next`.", f"games {max(shipped)} > mine.toml"),
        )
