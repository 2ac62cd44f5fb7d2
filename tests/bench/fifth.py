"""Fifth edition beside the Forest: what a write costs, and how many deaths get exact odds."""

from tests.bench import audits, campaigns
from tests.bench.interfaces import shell
from tests.bench.timing import Times, figure, ms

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
    audits.of_deaths(paths["5e"], DEATHS, "deaths in fifth edition")
    writes(paths, rounds)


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
    ratios = [times((verb, "5e")) / times((verb, "forest")) for verb in (*WRITES, "heal")]
    beside = f"The worst of five verbs takes {max(ratios):.2f}x the Forest's"
    figure("Fifth edition's `attack` in the shell", ms(times(("attack", "5e"))), beside)
