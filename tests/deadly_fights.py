"""Whole fights, typed turn by turn until a player character dies, for tests and benchmarks of audits."""

from contextlib import suppress
from typing import NamedTuple

from wyrdlog.refusal import Refusal

PARTY, FOES = ("Ada", "Ben", "Cora"), ("Orc", "Hag")


class Fight(NamedTuple):
    """The lines of one game. In each, {me} has the turn, {foe} is on the other side, and {friend} on the same.

    Of the parts of a line between `||`, the first that is not refused is played.
    """

    game: str
    hero: str
    monster: str
    heros_blow: str
    monsters_blow: str
    healing: str
    blessing: str
    bane: str
    cover: str
    extras: tuple[str, ...]
    """More kinds of effect, and of entry that meets them."""
    setup: tuple[str, ...] = ()


FIGHTS = {
    "5e": Fight(
        "5e",
        "hp=18 ac=14 con=14 dex=12",
        "hp=60 ac=13",
        "attack {me} {foe} --bonus 5 --damage 1d8+3",
        "attack {me} {foe} --bonus 5 --damage 1d12+3",
        "heal {friend} 1d4+3",
        "effect party Bless attack+=1d4 save+=1d4 --from Cora --concentration --for 1 minute",
        "effect {foe} Bane attack-=1d4 save-=1d4 --from {me} --for 1 minute",
        "effect {me} Cover ac+=2 save.dex+=2 --for 2 rounds",
        (
            "effect {friend} Ward attacked-=1d4 --uses 2",
            "effect {friend} Dodge attacked=disadvantage --ends-before {me}",
            "effect {foe} Burning --each-turn 'hit 1d4' --save dex --vs 13",
            "effect {foe} Hex save=disadvantage --from {me} --concentration --for 2 rounds",
            "effect {me} Rage damage+=1d4 --uses 1",
            "afflict {foe} paralyzed --from {me} --save wis --vs 12 --ends-after {me}",
            "save party dex --vs 14 --damage 5 --half --bonus 1d4",
        ),
    ),
    "forest": Fight(
        "forest",
        "corpus=10 anima=10 spiritus=10",
        "corpus=16 anima=10 spiritus=10 max_vitality=40",
        "attack {me} {foe} --damage 1d6",
        "attack {me} {foe} --damage 1d10",
        "heal {friend} 1d4",
        "effect party Bless attack+=1d4 save+=1d4 --from Cora --for 1 minute",
        "effect {foe} Bane attack-=1d4 save-=1d4 --from {me} --for 1 minute",
        "effect {me} Cover attacked=major-disadvantage --for 2 rounds",
        (
            "effect {friend} Ward attacked-=1d4 --uses 2",
            "effect {friend} Hide armour+=1 --ends-before {me}",
            "effect {foe} Burning --each-turn 'hit 1d4' --save corpus --vs 13",
            "effect {me} Rage damage+=1d4 --uses 1",
            "afflict {foe} bleeding --for 2 rounds",
            "save party corpus --vs 14 --damage 1d4 --bonus 1d4",
        ),
    ),
    "cairn": Fight(
        "cairn",
        "hp=4 str=9 dex=10 wil=10",
        "hp=30 str=14 dex=10 wil=10",
        "hit {foe} 1d6 --from {me}",
        "hit {foe} 1d8 --from {me}",
        "heal {friend} 1d4",
        "effect party Bless save+=1d4 --from Cora --for 1 minute",
        "effect {foe} Bane save-=1d4 --from {me} --for 1 minute",
        "effect {me} Cover armour+=1 --for 2 rounds",
        (
            "effect {friend} Charm save+=3 --uses 1",
            "effect {foe} Burning --each-turn 'hit 1d4' --save dex",
            "effect {friend} Guard armour+=2 --ends-after {me}",
            "hit party 1d4",
        ),
    ),
    "aetherfall": Fight(
        "aetherfall",
        "",
        "",
        "hit {foe} 1d2 --from {me}",
        "hit {foe} 2d10+4 --from {me} --speed 4",
        "aid {friend} medicine --target 30 --healer {me}",
        "effect party Bless check+=2d10 --from Cora --for 12 counts",
        "effect {foe} Bane check-=1d10 --from {me} --for 7 counts",
        "effect {me} Cover --for 2 counts",
        (
            "effect {friend} Steady check.medicine+=30 --uses 1 --for 4 counts",
            "effect {foe} Burning --each-turn 'hit 1d4' --for 2 rounds",
            "effect {friend} Salve --each-turn 'heal 1d2-1' --ends-after {me}",
            "aid {friend} potion 1d4",
        ),
    ),
}
OTHER_FIGHTS = {
    "fate": Fight(
        "fate",
        "",
        "",
        "check {me} --bonus 2 --vs 2",
        "hit {foe} 1d4 --from {me} --box 1 || hit {foe} 1d4 --from {me} --box 2 "
        "|| hit {foe} 1d4 --from {me} --moderate 'Deep cut' || hit {foe} 1d6 --from {me} --out "
        "|| kill {foe} --cause 'a knife in the dark'",
        "check {me} --bonus 1",
        "effect party Bless check+=1 --from Cora --for 1 scene",
        "effect {foe} Bane check-=1 --from {me} --for 1 scene",
        "effect {me} Cover check+=2 --uses 1",
        ("compel {friend} 'Too proud'",),
    ),
    "5e with actions": FIGHTS["5e"]._replace(
        monsters_blow="use {me} Breath party || use {me} Claws {foe}",
        healing="use {me} 'Healing Word' {friend} || aid {friend} medicine --healer {me}",
        setup=(
            "learn Orc,Hag Claws 'attack --bonus 5 --damage 1d6+2' 'attack --bonus 5 --damage 4'",
            "learn Hag Breath 'save dex --vs 13 --damage 3d6 --type fire --half' --costs breath",
            "gain Hag breath 1",
            "learn Cora 'Healing Word' 'heal 1d4+3' --costs slot1",
            "gain Cora slot1 2",
        ),
    ),
    "freeform": FIGHTS["cairn"]._replace(
        game="freeform",
        hero="hp=12",
        monster="hp=40",
        monsters_blow="hit {foe} 1d8 --from {me}",
        blessing="effect party Bless --from Cora --for 1 minute",
        bane="effect {foe} Bane --from {me} --each-turn 'hit 1' --for 3 rounds",
        cover="effect {me} Cover --for 2 rounds",
        extras=("kill {foe} --cause 'the long drop'",),
    ),
}


def fight_to_a_death(gm, fight, random, with_effects=True, extras=0.0, longest=300):
    """Type a campaign of one fight. Return the hero who died in it, or None if none has by about entry `longest`.

    `extras` is the share of turns that have one of the fight's extra lines.
    """
    gm.reply(f"init Test --game {fight.game}")
    for name in (*PARTY, *FOES):
        gm.reply(f"add {name} {fight.hero}" if name in PARTY else f"add {name} {fight.monster} --npc")
    for line in fight.setup:
        gm.reply(line)
    gm.reply(f"fight start {','.join(random.sample([*PARTY, *FOES], 5))}")
    if with_effects:
        gm.reply(fight.blessing)
        gm.reply(fight.bane.format(me="Hag", foe="party"))
    while gm.client.campaign.history.head < longest:
        for line in [*_lines_of_a_turn(gm.client.campaign.state, fight, random, with_effects, extras), "next"]:
            for way in line.split(" || "):
                with suppress(Refusal):
                    gm.reply(way)
                    break
            if dead := gm.client.campaign.state.characters.having(lambda who: who.dead):
                return None if dead[0].npc else dead[0].name
    return None


def _lines_of_a_turn(state, fight, random, with_effects, extras):
    me = state.acting
    friends, foes = (FOES, PARTY) if me.npc else (PARTY, FOES)
    fallen = [who.name for who in state.characters.values() if who.name in friends and who.status != "alive"]
    if me.status != "alive":
        return []
    lines = [random.choice(fight.extras)] * (random.random() < extras)
    if fallen and random.random() < 0.4:
        lines.append(fight.healing)
    else:
        lines.append(fight.monsters_blow if me.npc else fight.heros_blow)
    if random.random() < 0.3 and with_effects and not me.npc:
        lines.append(fight.cover)
    names = {"me": me.name, "foe": random.choice(foes), "friend": random.choice(fallen or friends)}
    return [line.format(**names) for line in lines]
