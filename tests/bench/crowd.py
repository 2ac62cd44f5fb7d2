"""Whether readers hold up play: a write to a server with many pages open, and with audits being read."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import cycle
from threading import Event
from time import sleep

from tests.bench.interfaces import server
from tests.bench.timing import Times, figure, ms
from wyrdlog.app.client import Client
from wyrdlog.projections.queries import statistics

POLL = 0.4
BETWEEN_WRITES = 0.13
WRITES = 20


@contextmanager
def reading(request, targets, readers=()):
    """Each reader asks for its next page as an open page would, and not in step with the others."""
    done = Event()

    def read(index, pages):
        sleep(POLL * index / len(targets))
        while not done.is_set():
            request(next(pages), who=readers[index] if readers else "gm")
            done.wait(POLL)

    with ThreadPoolExecutor(len(targets)) as pool:
        running = [pool.submit(read, index, pages) for index, pages in enumerate(targets)]
        try:
            yield
        finally:
            done.set()
        for reader in running:
            reader.result()


def writes_among_readers(original, folder, rounds):
    path = shutil.copy(original, folder / "crowd.wyrd")
    with closing(Client(str(path))) as client:
        graves = statistics.of_campaign(client.campaign.view()).graves
    assert graves, "no one has died in a campaign so short, so there is no audit to read: use a larger --size"
    audits = cycle([f"/audit/{grave.id}/{grave.entry}" for grave in graves])
    crowds = {
        "1 page open": [cycle(["/"])],
        "30 pages open": [cycle(["/"]) for _ in range(30)],
        "1 page, and four people reading audits": [cycle(["/"]), *[audits] * 4],
    }
    times, lines = Times(), cycle(["hit Mira 1", "heal Mira 9"])
    with server(path) as request:
        request("/")
        for _ in range(rounds):
            for name, targets in crowds.items():
                with reading(request, targets):
                    for _ in range(WRITES):
                        sleep(BETWEEN_WRITES)
                        times.take(name, request, "/api/command", json.dumps({"line": next(lines)}))
    alone = times("1 page open")
    beside = "; ".join(f"{times(name) / alone:.2f}x with {name}" for name in list(crowds)[1:])
    figure("A write from the page, with 1 page open", ms(alone), beside)
