"""Realistic campaigns of any length, played through the real rules by a simulated GM."""

from contextlib import closing, suppress
from random import Random
from unittest.mock import patch

from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
from wyrdlog.app.parsing.lines import split
from wyrdlog.refusal import Refusal

OPENING = """
init "The Long Road"
add Mira corpus=14 anima=11 spiritus=12 armour=1 --player Jo
add Bo corpus=16 anima=9 spiritus=10 armour=2 --player Kit
add Tam corpus=11 anima=15 spiritus=13 --player Lee
add Kael br=2 pw=1 martial=2 --game aetherfall
add Zird physique=2 will=3 --game fate
add Ann hp=30 luck=3 --game freeform
give Mira,Bo,Tam cloak --worn
hit Mira 3 --from thorns
"""
FIRST_HIT = 9
WALKERS = ("Mira", "Bo", "Tam")
FOES = ("Wolf", "Bandit", "Wight", "Boar", "Crow")
HAZARDS = ("rockfall", "thorns", "fire", "'cold water'", "arrow")
NOTES = ("The ferryman knew her name", "A Herald was seen to the north", "They owe the miller two silver")

FIFTH_OPENING = """
init "The Sunken Keep" --game 5e
add Mira hp=28 ac=16 str=16 con=14 con_save=4 level=3 hit_die=10 --player Jo
add Bo hp=24 ac=14 dex=16 con=12 dex_save=5 level=3 resist_fire=1 --player Kit
add Tam hp=21 ac=15 wis=16 con=12 level=3 --player Lee
pool Tam slot1 4
"""
HEROES = WALKERS
BLOWS = ("1d6+2 --type piercing", "1d12+3 --type slashing", "2d6+2 --ranged", "1d8+2[piercing]+1d6[fire]")


class SimulatedGM:
    opening = OPENING
    nightfall = ("rest full --through", "milestone minor")

    def __init__(self, client, random):
        self.client, self.random = client, random

    def say(self, line):
        with suppress(Refusal):
            dispatch.run(self.client, split(line))

    def sheet(self, name):
        return next(who for who in self.client.campaign.state.characters.values() if who.name == name)

    def session(self):
        """Yields its lines one at a time, so that each may depend on how the last came out."""
        yield "session start"
        yield from self.bring_back_the_dead()
        for _ in range(3):
            yield "scene"
            yield from self.explore()
            yield from self.fight()
            yield from self.second_thoughts()
            yield from self.take_a_breather()
        yield from self.nightfall
        yield "session end"

    def take_a_breather(self):
        yield "rest short --through"

    def bring_back_the_dead(self):
        for name in (*WALKERS, "Kael"):
            if self.sheet(name).dead and name != "Kael":
                yield f"recurse {name}"
                yield f"echo {name} vitality"
            if self.sheet(name).dead:
                yield f"adjust {name} status=alive " + ("wounds=0" if name == "Kael" else "corpus=14/14 doom=6")
        if self.random.random() < 0.3:
            yield "rest 6 weeks --through"

    def explore(self):
        pick = self.random.choice
        for _ in range(12):
            who = pick(WALKERS)
            yield pick(
                [
                    f"check {who} {pick(['corpus', 'anima', 'spiritus'])} --vs {pick([10, 13, 16])}",
                    f"check {who} anima --advantage minor",
                    f"roll {pick(['d20+3', '2d6', 'd100', '2d20kh1+4'])} --for {pick([*WALKERS, 'Ann'])}",
                    f"save {who} corpus --from {pick(HAZARDS)} --damage 1d6",
                    f"check Kael {pick([45, 60, 70])}",
                    "check Zird --bonus 3 --vs 2",
                    f"note '{pick(NOTES)}'{pick(['', '', ' --secret'])}",
                    pick([f"give {who} torch", f"drop {who} torch", f"drop {who} torch", f"fatigue {who}"]),
                    pick(["wait 1 hour", f"afflict {who} poisoned --for 2h", "drain Kael 1d6", "compel Zird Proud"]),
                ]
            )

    def fight(self):
        pick, foe = self.random.choice, self.random.choice(FOES)
        yield f"add {foe} corpus=12 anima=8 spiritus=8 max_vitality=8 --minion --count 3"
        for _ in range(4):
            for who in WALKERS:
                if standing := [n for n in (1, 2, 3) if not self.sheet(f"{foe}{n}").dead]:
                    yield f"attack {who} {foe}{standing[0]} --damage 1d6"
                    yield f"attack {foe}{standing[-1]} {who} --damage {pick(['1d6', '1d8', '2d6'])}"
            yield pick([f"hit Kael 1d8 --from {foe}1", f"hit Ann 1d8+1 --from {foe}2", "hit Zird 1 --box 1"])
            yield pick([f"heal {pick(WALKERS)} 1d6", "heal Ann 1d8", f"hit {pick(WALKERS)} 1d6 --from {pick(HAZARDS)}"])
        yield f"retire {foe}*"

    def second_thoughts(self):
        chance, recent = self.random.random(), self.client.campaign.history.head - self.random.randint(2, 8)
        if chance < 0.4:
            yield "hit Mira 30"
            yield "undo"
        elif chance < 0.55:
            yield f"amend {recent} --bonus 2 --roll-owed --why 'forgot the blessing'"
        elif chance < 0.65:
            yield f"undo {recent} --roll-owed --why 'out of reach'"
        elif chance < 0.68:
            yield f"dispute {recent} --why cover"
            yield f"uphold {recent}"


class FifthEditionGM(SimulatedGM):
    opening = FIFTH_OPENING
    nightfall = ("wait 16 hours --through", "rest long --through", "gain party xp 300")

    def having(self, status):
        return [name for name in HEROES if self.sheet(name).status == status]

    def bring_back_the_dead(self):
        for name in self.having("dead"):
            yield f"revive {name} --hp 15"
            yield f"cure {name} prone"

    def explore(self):
        pick = self.random.choice
        for _ in range(12):
            who = pick(HEROES)
            yield pick(
                [
                    f"check {who} {pick(['str', 'dex', 'wis', 'cha'])} --vs {pick([10, 15, 20])} --bonus 2",
                    f"check {who} wis --advantage",
                    f"roll {pick(['d20+3', '2d6', 'd100'])} --for {who}",
                    f"save {who} dex --vs 13 --from {pick(HAZARDS)} --damage 1d6 --type bludgeoning",
                    f"note '{pick(NOTES)}'{pick(['', '', ' --secret'])}",
                    pick([f"gain {who} gold 2d6", f"spend {who} gold 5", f"temp {who} 1d4+4"]),
                    pick(["wait 10 minutes --through", f"afflict {who} poisoned --for 1h"]),
                ]
            )

    def fight(self):
        pick, foe = self.random.choice, self.random.choice(FOES)
        yield f"add {foe} hp=15 ac=13 dex=12 --minion --count 3"
        yield "concentrate Tam Bless --for 1 minute"
        yield "spend Tam slot1"
        for _ in range(4):
            for number, who in enumerate(HEROES, 1):
                if standing := [n for n in (1, 2, 3) if not self.sheet(f"{foe}{n}").dead]:
                    yield f"attack {who} {foe}{standing[0]} --bonus 5 --damage 1d8+3 --type slashing"
                if not self.sheet(f"{foe}{number}").dead:
                    yield f"attack {foe}{number} {pick(HEROES)} --bonus 5 --damage {pick(BLOWS)}"
            if self.random.random() < 0.1:
                yield "save party dex --vs 13 --damage 3d6 --type fire --half --from mage"
            for who in self.having("dying"):
                yield pick(
                    [f"heal {who} 1d4+3", f"aid {who} medicine --healer {pick(HEROES)}", f"note '{who} lies still'"]
                )
            yield "wait 1 round --through"
        yield f"retire {foe}*"

    def take_a_breather(self):
        yield "rest short --through"
        for name in self.having("alive"):
            yield f"cure {name} prone"
            if (who := self.sheet(name)).hp * 2 < who.max_hp:
                yield f"spend {name} hit_dice {min(2, who.hit_dice)}"


def generate(path, entries, seed, kind=SimulatedGM):
    """Write a campaign of exactly this many entries, ending between fights with the party on its feet."""
    client, random = Client(str(path), author="Sam"), Random(seed)
    gm = kind(client, random)
    with patch("wyrdlog.rules.live_dice.SystemRandom", lambda: random), client.all_or_nothing():
        for line in gm.opening.strip().splitlines():
            dispatch.run(client, split(line))
        while client.campaign.history.head < entries - 180:
            for line in gm.session():
                gm.say(line)
        for line in gm.bring_back_the_dead():
            gm.say(line)
        while client.campaign.history.head < entries:
            gm.say(next(gm.explore()))
    client.close()


def make_safe(path):
    """End the party's conditions and Fatigue, so that no one's danger stops the time that a benchmark lets pass."""
    with closing(Client(str(path), author="Sam")) as client:
        for who in list(client.campaign.state.characters.values()):
            if who.numbers().get("fatigue"):
                dispatch.run(client, ["adjust", who.name, "fatigue=0"])
            for condition in who.conditions:
                with suppress(Refusal):  # it has ended with another
                    dispatch.run(client, ["cure", who.name, condition])
