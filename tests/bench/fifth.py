"""Fifth edition beside the Forest: what a write costs, and how many deaths get exact odds."""

from statistics import median
from time import process_time

from tests.bench import campaigns
from tests.bench.interfaces import shell
from tests.bench.timing import Times, ms, table
from tests.gm import GM
from wyrdlog.projections.queries import statistics

ENTRIES = 5_000
DEATHS = 40
FOE = {"forest": "add Ogre corpus=12 anima=8 spiritus=8 --npc", "5e": "add Ogre hp=59 ac=11 --npc"}
WRITES = {
    "hit": {"forest": "hit Mira 1d6 --from wolf", "5e": "hit Mira 1d6 --type piercing --from wolf"},
    "attack": {"forest": "attack Ogre Mira --damage 1d6", "5e": "attack Ogre Mira --bonus 5 --damage 1d6 --type cold"},
    "save": {"forest": "save Mira corpus --damage 1d6 --half", "5e": "save Mira dex --damage 1d6 --type fire --half"},
    "check": {"forest": "check Mira anima", "5e": "check Mira wis"},
}


def beside_the_forest(folder, seed, rounds):
    paths = {game: folder / f"beside-{game}.wyrd" for game in FOE}
    campaigns.generate(paths["forest"], ENTRIES, seed)
    campaigns.generate(paths["5e"], ENTRIES, seed, campaigns.FifthEditionGM)
    deaths(paths["5e"])
    writes(paths, rounds)


def deaths(path):
    gm, times, exact = GM(path), [], 0
    for grave in statistics.of_campaign(gm.client.campaign.view()).graves[:DEATHS]:
        began = process_time()
        exact += gm.play(f"audit {grave.name} --life {grave.life}")["exact"]
        times.append(process_time() - began)
    gm.client.close()
    row = [f"{exact} of {len(times)}", ms(median(times)), ms(max(times))]
    table("Audits of fifth edition deaths, in processor time", ["Exact", "Median", "Worst"], [row])


def writes(paths, rounds):
    times = Times()
    with shell(paths["forest"]) as forest, shell(paths["5e"]) as fifth:
        says = {"forest": forest, "5e": fifth}
        for game, say in says.items():
            say(FOE[game])
        for _ in range(50 * rounds):
            for verb, lines in WRITES.items():
                for game, say in says.items():
                    times.take(("heal", game), say, "heal Mira 30")
                    times.take((verb, game), say, lines[game])
    pairs = {verb: (times((verb, "5e")), times((verb, "forest"))) for verb in (*WRITES, "heal")}
    rows = [[f"`{verb}`", ms(ours), ms(theirs), f"{ours / theirs:.2f}x"] for verb, (ours, theirs) in pairs.items()]
    table("A durable write in the shell", ["", "Fifth edition", "The Forest", "Ratio"], rows)
