"""One fight of ten rounds, typed in the shell as the release needed it and as it can be typed today."""

import random

from tests.bench.timing import table
from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import lines

ROUNDS = 10
PARTY = {"Mira": "1d8", "Bo": "1d6", "Ash": "1d10", "Kit": "1d6"}
WOLF = "corpus=10 anima=8 spiritus=8 max_vitality=6 --minion"
PACK = 3


def type_in(played, line):
    return dispatch.run(played, lines.spelled_out(lines.split(line))).data()


def prepared(path, is_today):
    """What is typed once for a campaign, and so is not counted."""
    played = Client(str(path), None, "GM")
    setup = ["init Wolves", *(f"add {name} corpus=16 anima=10 spiritus=10 max_vitality=60" for name in PARTY)]
    if is_today:
        setup += [f"arm {name} blade {damage}" for name, damage in PARTY.items()]
        setup += [f"add Wolf {WOLF}", "arm Wolf bite 1d6", "retire Wolf"]
    for line in setup:
        type_in(played, line)
    return played


def fight(folder, seed):
    """Gives the lines of each. Every die is the table's, and a new pack comes whenever the last is dead."""
    dice = random.Random(seed)
    then, now = (prepared(folder / f"{name}-{seed}.wyrd", name == "now") for name in ("then", "now"))
    typed = {then: [], now: []}

    def both(old, new):
        for played, line in ((then, old), (now, new)):
            if line:
                typed[played].append(line)
                type_in(played, line)

    def wolves():
        return [who.name for who in now.campaign.state.characters.values() if who.npc and not who.dead]

    def pack():
        both(f"add Wolf {WOLF} --count {PACK}", f"summon wolf {PACK}")

    pack()
    both("", "fight start")
    while (state := now.campaign.state).fight.round <= ROUNDS:
        who = state.characters[state.fight.turn]
        target = dice.choice(list(PARTY) if who.npc else wolves())
        damage = PARTY.get(who.name, "1d6")
        faces = f"{dice.randint(2, 19)},{dice.randint(1, int(damage[2:]))}"
        attacker, prefix = (name.lower() if name[-1].isdigit() else name[0].lower() for name in (who.name, target))
        short = f"{prefix[0]}{target[4:]}" if target.startswith("Wolf") else prefix
        both(f"attack {attacker} {prefix} --damage {damage} --dice {faces}", f"a {short} {faces}")
        if not wolves():
            pack()
        both("", "n")
        if now.campaign.state.fight.round > state.fight.round:
            both("wait 1r", "")
    both("retire Wolf*", "fight end")
    ours, theirs = ([type_in(played, f"show {name}")["vitality"] for name in PARTY] for played in (then, now))
    assert ours == theirs, "the two ways of typing it must be the same fight"
    return typed[then], typed[now]


def against_the_release(folder, seed):
    then, now = (sum(len(line) + 1 for line in typed) for typed in fight(folder, seed))
    rows = [[f"{then:,}", f"{now:,}", f"{now / then:.2f}"]]
    table("Keystrokes for a fight of ten rounds, Enter included", ["As the release took it", "Today", "Ratio"], rows)
