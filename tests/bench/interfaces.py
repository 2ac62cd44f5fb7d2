"""Every verb, through each way in: a process a line, the shell, and the page."""

import json
import os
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
from threading import get_ident
from urllib.parse import parse_qs, urlsplit

from tests.bench import evening
from tests.bench.timing import ENVIRONMENT, Times, in_turns, ms, process, table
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

BARE_CLICK = "import click; click.command(name='bare')(lambda: None)(['--help'])"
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
    with closing(Client(str(path))) as seat, Path(os.devnull).open("w") as screen:
        yield lambda line: console.write(dispatch.run(seat, split(line)).lines(), screen)


@contextmanager
def server(path, role="gm"):
    command = [WYRDLOG, "--ledger", path, "serve", "--port", "0", "--json"]
    keys_beside_it = dict.fromkeys(("XDG_CONFIG_HOME", "APPDATA", "HOME"), str(Path(path).parent))
    with subprocess.Popen(command, env=ENVIRONMENT | keys_beside_it, stdout=subprocess.PIPE) as serving:
        link = urlsplit(json.loads(serving.stdout.readline())[role])
        headers = {
            "Authorization": f"Bearer {parse_qs(link.query).get('key', [''])[0]}",
            "Content-Type": "application/json",
        }

        connections = defaultdict(lambda: HTTPConnection(link.netloc))

        def request(target, body=None):
            """As a browser does, each thread keeps its connection until the server closes it for being idle."""
            connection = connections[get_ident()]
            if connection.sock and select([connection.sock], [], [], 0)[0]:
                connection.close()
            connection.request("POST" if body else "GET", target, body, headers)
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

    def cell(interface, label):
        small, large = (times((interface, label, size)) for size in (sizes[0], sizes[-1]))
        return f"{ms(small)}, {large / small:.2f}x"

    def summary(interface, pick):
        small = pick(times((interface, label, sizes[0])) for label in writes)
        growth = pick(times((interface, label, sizes[-1])) / times((interface, label, sizes[0])) for label in writes)
        return f"{ms(small)}, {growth:.2f}x"

    interfaces = (shell, page, one_shot)
    table(
        f"Each verb: its time at {sizes[0]:,} entries, and how many times that at {sizes[-1]:,}",
        ["Verb", "Shell", "Page", "One-shot"],
        [
            [f"The median of the {len(writes)} verbs of play", *(summary(way, median) for way in interfaces)],
            ["The worst of them, by each measure", *(summary(way, max) for way in interfaces)],
            *(
                [f"`{label}`", *(cell(way, label) for way in interfaces)]
                for label in labels
                if label not in writes or label == "hit"
            ),
        ],
    )


def pages(paths, rounds):
    with ExitStack() as stack:
        servers = {size: stack.enter_context(server(path)) for size, path in paths.items()}
        visits = count()

        def visit(target, size):
            """Each address is new, so that the page is really made and not remembered."""
            servers[size](f"{target.format(middle=size // 2)}{'&' if '?' in target else '?'}visit={next(visits)}")

        jobs = {(target, size): partial(visit, target, size) for target in PAGES for size in paths}
        times = in_turns(jobs, 5 * rounds)
    rows = [[f"`{target}`", *(ms(times((target, size))) for size in paths)] for target in PAGES]
    table("Pages", ["Page", *(f"{size:,} entries" for size in paths)], rows)


def cold_starts(path, rounds):
    python = sys.executable
    completing = ["env", "_WYRDLOG_COMPLETE=bash_complete", "COMP_WORDS=wyrdlog h", "COMP_CWORD=1"]
    pairs = {
        "`hit`": ([WYRDLOG, "--ledger", path, "hit", "Ann", "0"], "query"),
        "`show`": ([WYRDLOG, "--ledger", path, "show"], "query"),
        "`--help`": ([WYRDLOG, "--help"], "click"),
        "`--version`": ([WYRDLOG, "--version"], "click"),
        "Completing a verb": ([*completing, WYRDLOG], "click"),
    }
    commands = {"query": [python, "-c", BARE_QUERY, path], "click": [python, "-c", BARE_CLICK]}
    commands |= {name: command for name, (command, _) in pairs.items()}
    times = in_turns(
        {name: lambda command=command: process(*command) for name, command in commands.items()}, 10 * rounds
    )
    floors = {"query": "import click, pydantic and SQLAlchemy, and make one query", "click": "a bare click program"}
    table(
        "Cold starts",
        ["Command", "Time", "Floor", "Ratio"],
        [
            [name, ms(times(name)), f"{ms(times(floor))}: {floors[floor]}", f"{times(name) / times(floor):.2f}x"]
            for name, (_, floor) in pairs.items()
        ],
    )


def durable_write(path, rounds):
    with closing(sqlite3.connect(path.with_name("bare.db"), isolation_level=None)) as bare, shell(path) as say:
        bare.executescript("PRAGMA synchronous = EXTRA; CREATE TABLE IF NOT EXISTS entries (text TEXT)")
        times = Times()
        for _ in range(100 * rounds):
            times.take("bare", bare.execute, "INSERT INTO entries VALUES (?)", ["x" * 450])
            times.take("shell", say, "hit Mira 1d6 --from wolf")
            say("heal Mira 9")
    row = [ms(times("shell")), ms(times("bare")), f"{times('shell') / times('bare'):.2f}x"]
    table("A durable write", ["`hit` in the shell, with its reply", "A bare SQLite commit", "Ratio"], [row])
