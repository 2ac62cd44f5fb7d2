"""Beginning a campaign in a folder of them: an empty one, or a game's sample party."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from wyrdlog.app import dispatch, shelf
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import lines
from wyrdlog.app.shelf import Shelved
from wyrdlog.games import registry
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.game import game_named, working_games

LONGEST_TITLE = 200


def games() -> dict[str, str]:
    """The title of each game that a campaign can begin in, by the word that `--game` takes."""
    programmed = {name: game_named(name).title for name in working_games(registry.programmed())}
    return programmed | {name: name.title() for name in registry.shipped()}


def begin(folder: Path, author: str, title: str, game: str, is_sample: bool) -> Shelved:
    """A new campaign. A game's sample is made once, and after that is found as it was left."""
    if game not in (offered := games()):
        raise BadUsage("There is no such game.", "Choose one from the list.")
    script = []
    if is_sample:
        if game not in registry.samples():
            raise Refusal(f"{offered[game]} has no sample party.", "Choose another game.")
        title, script = f"Sample: {offered[game]}", registry.samples()[game].read_text("utf-8").splitlines()
        if made := next((one for one in shelf.campaigns_in(folder) if one.title == title and not one.trouble), None):
            return made
    with shelf.unshelved(folder) as ledger:
        play_into(ledger, author, title, game, script)
        return shelf.shelve(ledger, folder)


def play_into(ledger: Path, author: str, title: str, game: str, script: Iterable[str] = ()) -> None:
    if not title.strip() or len(title) > LONGEST_TITLE:
        raise BadUsage(f"A campaign needs a title, of up to {LONGEST_TITLE} characters.", "Type one.")
    with closing(Client(str(ledger), author=author)) as client:
        dispatch.run(client, ["init", f"--game={game}", "--", title.strip()])
        with client.all_or_nothing():
            for line in script:
                if not lines.is_blank(line):
                    dispatch.run(client, lines.split(line))
