"""Every verb, through each way in: a process a line, the shell, and the page."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from select import select
from statistics import median
from tempfile import TemporaryDirectory
from threading import get_ident
from urllib.parse import parse_qs, urlsplit

from tests.bench import evening
from tests.bench.timing import ENVIRONMENT, Times, by_size, figure, in_turns, ms, process
from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
from wyrdlog.app.parsing.lines import split
from wyrdlog.interfaces.terminal import console

WYRDLOG = Path(sys.executable).with_name("wyrdlog")
PAGES = (
    "/",
    "/?at={middle}",
    "/story",
    "/story?q=rockfall",
    "/story?q=zeppelin",
    "/character/2.1",
    "/graveyard",
    "/stats",
)

BARE_QUERY = """
import gc, sys; gc.disable()
import click, sqlalchemy
from pydantic import BaseModel, Field, TypeAdapter
sqlalchemy.create_engine('sqlite:///' + sys.argv[1]).connect().exec_driver_sql('SELECT * FROM campaigns').all()
gc.freeze()
"""


@contextmanager
def one_shot(path):
    yield lambda line: process(WYRDLOG, "--ledger", path, *split(line))


@contextmanager
def shell(path):
    """What the shell does between Enter and the next prompt: parse, decide, commit, and print the reply."""
    with closing(Client(str(path))) as client, Path(os.devnull).open("w") as screen:
        yield lambda line: console.write(dispatch.run(client, split(line)).lines(), screen)


@contextmanager
def server(path, role="gm"):
    command = [WYRDLOG, "--ledger", path, "serve", "--port", "0", "--json"]
    keys_beside_it = dict.fromkeys(("XDG_CONFIG_HOME", "APPDATA", "HOME"), str(Path(path).parent))
    with subprocess.Popen(command, env=ENVIRONMENT | keys_beside_it, stdout=subprocess.PIPE) as serving:
        links = json.loads(serving.stdout.readline())
        links |= links.pop("seats")
        keys = {who: parse_qs(urlsplit(link).query).get("key", [""])[0] for who, link in links.items()}
        connections = defaultdict(lambda: HTTPConnection(urlsplit(links["gm"]).netloc))

        def request(target, body=None, who=role):
            """As a browser does, each thread keeps its connection until the server closes it for being idle."""
            connection = connections[get_ident()]
            if connection.sock and select([connection.sock], [], [], 0)[0]:
                connection.close()
            connection.request("POST" if body else "GET", target, body, {"Authorization": f"Bearer {keys[who]}"})
            response = connection.getresponse()
            if response.read() and response.status != 200:
                raise RuntimeError(f"{target} {body} gave {response.status}")

        status = Path(f"/proc/{serving.pid}/status")
        request.peak_megabytes = lambda: int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024
        try:
            yield request
        finally:
            for connection in connections.values():
                connection.close()
            serving.terminate()


@contextmanager
def page(path):
    with server(path) as request:
        yield lambda line: request("/api/command", json.dumps({"line": line}))


def every_verb(paths, rounds):
    sizes, times = list(paths), Times()
    for interface, repeats in ((shell, 8 * rounds), (page, 3 * rounds), (one_shot, rounds)):
        with ExitStack() as stack:
            says = {size: stack.enter_context(interface(path)) for size, path in paths.items()}
            stores = {
                size: stack.enter_context(closing(Client(str(path)))).campaign.store for size, path in paths.items()
            }
            for _ in range(repeats):
                scripts = [evening.lines(lambda store=store: store.head().number) for store in stores.values()]
                for lines in zip(*scripts, strict=True):
                    for size, line in zip(sizes, lines, strict=True):
                        times.take((interface, evening.label(line), size), says[size], line)

    labels = list(dict.fromkeys(map(evening.label, evening.EVENING)))
    writes = [label for label in labels if label.split()[0] not in (*evening.READS, *evening.CORRECTIONS)]

    def growth(interface, label):
        return times((interface, label, sizes[-1])) / times((interface, label, sizes[0]))

    groups = {
        "verbs of play": writes,
        "corrections": [label for label in labels if label.split()[0] in evening.CORRECTIONS],
        "reads": [label for label in labels if label.split()[0] in evening.READS],
    }
    for group, chosen in groups.items():
        for way, interface in {"in the shell": shell, "on the page": page, "as one-shots": one_shot}.items():
            small = median(times((interface, label, sizes[0])) for label in chosen)
            usual, worst = (
                median(growth(interface, label) for label in chosen),
                max(chosen, key=partial(growth, interface)),
            )
            beside = f"{usual:.2f}x at {sizes[-1]:,}; the worst is `{worst}`, {growth(interface, worst):.2f}x"
            figure(f"The median of {len(chosen)} {group}, {way}", f"{ms(small)} at {sizes[0]:,}", beside)
    for label in evening.OWN_ROWS:
        ways = (shell, page, one_shot)
        taken = ", ".join(ms(times((interface, label, sizes[0]))) for interface in ways)
        grown = ", ".join(f"{growth(interface, label):.2f}x" for interface in ways)
        figure(f"`{label}`: shell, page, one-shot", f"{taken} at {sizes[0]:,}", f"{grown} at {sizes[-1]:,}")


def pages(paths, rounds):
    with ExitStack() as stack:
        servers = {size: stack.enter_context(server(path)) for size, path in paths.items()}
        visits = count()

        def visit(target, size):
            """Each address is new, so that the page is really made and not remembered."""
            servers[size](f"{target.format(middle=size // 2)}{'&' if '?' in target else '?'}visit={next(visits)}")

        jobs = {(target, size): partial(visit, target, size) for target in PAGES for size in paths}
        times = in_turns(jobs, 5 * rounds)
    for target in PAGES:
        by_size(f"The page `{target}`", {size: times((target, size)) for size in paths})


def files_on_the_page(paths, rounds):
    """Each download, and the preview of a merge, beside the same work as a one-shot."""
    for size, path in paths.items():
        with TemporaryDirectory(dir=path.parent) as folder, server(path) as request, one_shot(path) as say:
            with shell(copy := Path(shutil.copy(path, folder))) as elsewhere:
                elsewhere("hit Ann 1")
            ways = {
                "Downloading a backup": ("download?what=backup", None, f"backup {folder}/a.bak --force"),
                "Downloading a session's recap": (
                    "download?what=recap&session=5",
                    None,
                    f"export {folder}/a.md --session 5 --players --force",
                ),
                "Downloading the chronicle": (
                    "download?what=chronicle",
                    None,
                    f"export {folder}/a.html --players --force",
                ),
                "Uploading a copy to merge": ("upload?name=copy.wyrd", copy.read_bytes(), f"merge {copy} --dry-run"),
            }
            for job, (target, body, line) in ways.items():
                times = in_turns(
                    {"page": partial(request, f"/api/{target}", body), "typed": partial(say, line)}, rounds + 1
                )
                figure(f"{job}, at {size:,}", ms(times("page")), f"{times('page') / times('typed'):.2f}x the one-shot")


def cold_starts(path, rounds):
    completing = ["env", "_WYRDLOG_COMPLETE=bash_complete", "COMP_WORDS=wyrdlog h", "COMP_CWORD=1"]
    commands = {
        "floor": [sys.executable, "-c", BARE_QUERY, path],
        "A cold `hit`": [WYRDLOG, "--ledger", path, "hit", "Ann", "0"],
        "A cold `show`": [WYRDLOG, "--ledger", path, "show"],
        "`--help`": [WYRDLOG, "--ledger", path, "--help"],
        "Completing a verb in bash": [*completing, WYRDLOG],
    }
    times = in_turns({name: partial(process, *command) for name, command in commands.items()}, 10 * rounds)
    for name in list(commands)[1:]:
        figure(name, ms(times(name)), f"{times(name) / times('floor'):.2f}x its imports")


def durable_write(path, rounds):
    with closing(sqlite3.connect(path.with_name("bare.db"), isolation_level=None)) as bare, shell(path) as say:
        bare.executescript("PRAGMA synchronous = EXTRA; CREATE TABLE IF NOT EXISTS entries (text TEXT)")
        times = Times()
        for _ in range(100 * rounds):
            times.take("bare", bare.execute, "INSERT INTO entries VALUES (?)", ["x" * 450])
            times.take("shell", say, "hit Mira 1d6 --from wolf")
            say("heal Mira 9")
    figure("`hit` in the shell", ms(times("shell")), f"{times('shell') / times('bare'):.2f}x a bare SQLite commit")
