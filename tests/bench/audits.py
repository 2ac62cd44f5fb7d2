"""Audits: how many are exact, how long they take against a release, and whether a long life slows them."""

import json
import shutil
import subprocess
import sys
from statistics import median
from time import perf_counter

from tests.bench.timing import ENVIRONMENT, ms, table
from tests.gm import GM, ROOT, screen
from wyrdlog.projections.queries import statistics

DEATHS = 20

# Played by today's source and by a release's, each of which has its own `tests.gm`.
IN_THE_SHELL = """
import gc, json, sys, time
from tests.gm import GM
gc.set_threshold(100_000)
gm, found = GM(sys.argv[1]), []
gm.text("log")
for line in sys.argv[2:]:
    began = time.process_time()
    reply = gm.reply(line)
    list(reply.lines())
    found.append([time.process_time() - began, reply.data()["exact"]])
print(json.dumps(found))
"""


def compare(release, original, folder):
    gm = GM(shutil.copy(original, folder / "graves.wyrd"))
    graves = statistics.of_campaign(gm.client.campaign.view()).graves
    lines = list(dict.fromkeys(f"audit {grave.name} --life {grave.life}" for grave in graves))[:DEATHS]
    gm.client.close()
    rows, sources = [], {"The release": release.source, "Today": ROOT} if release else {"Today": ROOT}
    for name, source in sources.items() if lines else ():
        code = IN_THE_SHELL if source == ROOT else release.first + IN_THE_SHELL
        command = [sys.executable, "-c", code, shutil.copy(original, folder / f"{name}.wyrd"), *lines]
        times, exact = zip(*json.loads(subprocess.check_output(command, cwd=source, env=ENVIRONMENT)), strict=True)
        rows.append([name, f"{sum(exact)} of {len(exact)}", ms(median(times)), ms(max(times))])
    table("Audits in the shell, in processor time", ["", "Exact", "Median", "Worst"], rows)
    rows = [[f"{size:,}", *never_whole(folder / f"never-whole-{size}.wyrd", size)] for size in (300, 30_000)]
    table("The audit of a character who is never whole", ["Entries", "Time", "Lines"], rows)


def never_whole(path, entries):
    gm = GM(path)
    with gm.client.all_or_nothing():
        gm.play("init Test\nadd Mira corpus=14 anima=10 spiritus=10\nhit Mira 3")
        while gm.client.campaign.history.head < entries:
            for line in ("scene", "hit Mira 2", "note quiet", "heal Mira 2"):
                gm.reply(line)
        gm.play("scene\nhit Mira 2d6 --dice 4,4\nhit Mira 3d8 --dice 8,8,8,2")
    began = perf_counter()
    text = screen(gm.reply("audit Mira"))
    took = perf_counter() - began
    gm.client.close()
    return ms(took), len(text.splitlines())
