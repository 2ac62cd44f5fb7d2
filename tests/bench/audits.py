"""Audits: how many are exact, how long they take, and whether a long life slows them."""

import shutil
from itertools import count, islice
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter, process_time
from unittest.mock import patch

from tests.bench.interfaces import WYRDLOG
from tests.bench.timing import Times, by_size, figure, ms, process
from tests.deadly_fights import FIGHTS, fight_to_a_death
from tests.gm import GM, screen
from wyrdlog.projections.queries import statistics

DEATHS_IN_FIGHTS = 40


def of_many_games(original, folder):
    of_deaths(Path(shutil.copy(original, folder / "graves.wyrd")), 20, "deaths in four games")
    times = {size: never_whole(folder / f"never-whole-{size}.wyrd", size) for size in (300, 30_000)}
    by_size("The audit of a character who is never whole", times)


def of_deaths(path, most, which):
    """Each audit is worked out twice: in the shell, and on a copy as a one-shot, by turns with a `show`."""
    one_shot = [WYRDLOG, "--ledger", shutil.copy(path, path.with_name("one-shot-audits.wyrd"))]
    gm, times, exact, rows = GM(path), Times(), 0, []
    graves = statistics.of_campaign(gm.client.campaign.view()).graves
    for name, life in list(dict.fromkeys((grave.name, grave.life) for grave in graves))[:most]:
        line = f"audit {name} --life {life}"
        rows.append(len(times.take("shell", gm.text, line).splitlines()))
        exact += gm.play(line)["exact"]
        for job, words in (("show", "show"), ("first", line), ("again", line)):
            times.take(job, process, *one_shot, *words.split())
    gm.client.close()
    if rows:
        to_show = {job: f"{times(job) / times('show'):.1f}x a one-shot `show`" for job in times}
        beside = f"{exact} exact; at most {max(rows)} lines; the worst took {ms(max(times['shell']))}"
        figure(f"`audit` in the shell, of {len(rows)} {which}", ms(times("shell")), f"{to_show['shell']}; {beside}")
        figure("The same as a one-shot", ms(times("first")), f"{to_show['first']}; asked again, {to_show['again']}")


def with_effects(folder, seed, games=("5e", "forest"), deaths=DEATHS_IN_FIGHTS):
    """Deaths in whole fights with a blessing, a bane and cover, by turns with deaths in fights that have none."""
    for game in games:
        pairs = zip(
            *(_deaths_in_fights(folder, game, seed, has_effects) for has_effects in (True, False)), strict=False
        )
        (text, data, exact, steps), (plain_text, plain_data, plain_exact, plain_steps) = (
            zip(*audits, strict=True) for audits in zip(*islice(pairs, deaths), strict=True)
        )
        job = f"`audit` of {deaths} deaths in {game} fights with a blessing, a bane and cover"
        beside = (
            f"{sum(exact)} exact; {median(text) / median(plain_text):.1f}x those with no effects, of which "
            f"{sum(plain_exact)} are exact. The median danger is {median(steps):.0f} entries, against "
            f"{median(plain_steps):.0f}; the worst took {ms(max(text))}"
        )
        figure(job, ms(median(text)), beside)
        beside = f"{median(data) / median(plain_data):.1f}x those with no effects; the worst took {ms(max(data))}"
        figure("The same with `--json`, which has `without` too", ms(median(data)), beside)


def _deaths_in_fights(folder, game, seed, has_effects):
    """For each: the audit's time as text and as JSON, whether it is exact, and how many entries its danger has."""
    for number in count():
        gm, random = GM(folder / f"fight-{game}-{has_effects}-{number}.wyrd"), Random(f"{seed} {number}")
        with patch("wyrdlog.rules.live_dice.SystemRandom", return_value=random), gm.client.all_or_nothing():
            name = fight_to_a_death(gm, FIGHTS[game], random, has_effects)
        if name:
            began = process_time()
            screen(reply := gm.reply(f"audit {name}"))
            as_text, audit = process_time() - began, reply.data()
            yield as_text, process_time() - began, audit["exact"], audit["fatal"] - audit["start"] + 1
        gm.client.close()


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
