"""Audits: how many are exact, how long they take, and whether a long life slows them."""

import shutil
from statistics import median
from time import perf_counter, process_time

from tests.bench.timing import by_size, figure, ms
from tests.gm import GM, screen
from wyrdlog.projections.queries import statistics


def of_many_games(original, folder):
    of_deaths(shutil.copy(original, folder / "graves.wyrd"), 20, "deaths in four games")
    times = {size: never_whole(folder / f"never-whole-{size}.wyrd", size) for size in (300, 30_000)}
    by_size("The audit of a character who is never whole", times)


def of_deaths(path, most, which):
    gm, times, exact = GM(path), [], 0
    graves = statistics.of_campaign(gm.client.campaign.view()).graves
    for line in list(dict.fromkeys(f"audit {grave.name} --life {grave.life}" for grave in graves))[:most]:
        began = process_time()
        exact += gm.play(line)["exact"]
        times.append(process_time() - began)
    gm.client.close()
    if times:
        beside = f"{exact} exact; the worst took {ms(max(times))}"
        figure(f"`audit` in the shell, of {len(times)} {which}", ms(median(times)), beside)


def never_whole(path, entries):
    gm = GM(path)
    with gm.client.all_or_nothing():
        gm.play("init Test\nadd Mira corpus=14 anima=10 spiritus=10\nhit Mira 3")
        while gm.client.campaign.history.head < entries:
            for line in ("scene", "hit Mira 2", "note quiet", "heal Mira 2"):
                gm.reply(line)
        gm.play("scene\nhit Mira 2d6 --dice 4,4\nhit Mira 3d8 --dice 8,8,8,2")
    began = perf_counter()
    screen(gm.reply("audit Mira"))
    took = perf_counter() - began
    gm.client.close()
    return took
