"""`open`: the one command that a GM who uses only the page ever types."""

import webbrowser
from pathlib import Path
from threading import Thread
from typing import Annotated

from wyrdlog.app import ledgers, shelf
from wyrdlog.app.access.keys import GM, Keyring
from wyrdlog.app.access.reach import Reach
from wyrdlog.app.access.running import Running
from wyrdlog.app.client import Client
from wyrdlog.app.parsing.forms import Request
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line
from wyrdlog.app.verbs.serve import Listening, Port
from wyrdlog.ledger.backends import File
from wyrdlog.projections.queries.players_filter import UNNAMED_AUTHOR
from wyrdlog.rules.fields import Option

SECONDS_TO_LAUNCH = 10


class Open(Request):
    """It opens the nearest ledger, or else lists the campaigns in your documents and offers a new one.
    If it is running already, it only opens the page again. The variable BROWSER chooses the browser.

    wyrdlog open
    """

    port: Annotated[Port | None, Option("As last time, or 8773, or the next that is free.", "N")] = None

    def run(self, client: Client) -> Reply:
        client.author = client.given_author or UNNAMED_AUTHOR  # players are shown it, and a login means little to them
        nearby = [] if client.address else ledgers.nearby(Path.cwd())
        folder = nearby[0].parent if nearby[1:] else shelf.usual_folder()
        if client.address or len(nearby) == 1:
            store = client.campaign.store
            backend, title, own = (
                store.database.backend,
                f"{store.title}, in {store.database.name},",
                Keyring(store.uid),
            )
            served = f"{store.uid} {backend.path.resolve() if isinstance(backend, File) else backend.name}"
        else:
            title, own, served = "Your list of campaigns", None, str(folder.resolve())
        keyring, running = own or Keyring.of_a_list(folder), Running(served)
        with running.elsewhere() as home:
            if not home:
                reach = Reach(wanted := keyring.port() if self.port is None else self.port)
                listener = reach.listen_nearby()
                running.here(reach.home)
                keyring.keep_home(reach.home)
            link = keyring.link(GM, home or reach.home)
        browser = Thread(target=webbrowser.open, args=[link], daemon=True)  # which may wait until the browser closes
        browser.start()
        if home:
            browser.join(SECONDS_TO_LAUNCH)
            return Reply.of({"gm": link}, Line(f"{title} is open already, at:", "title"), Line(lead=link))
        lines = [
            Line(f"{title} is opening in your browser. If it does not, go to:", "title"),
            Line(lead=link),
            Line("Leave this window open while you play. Ctrl-C stops it."),
        ]
        if wanted not in (0, reach.port):
            moved = f"Port {wanted} is busy, so this is on {reach.port}. Show the players their codes again."
            lines.append(Line(moved, "warn"))
        listening = Listening(listener, reach, own, folder, running.lock)
        return Reply(lambda: {"gm": link}, lambda: lines, to_serve=listening)
