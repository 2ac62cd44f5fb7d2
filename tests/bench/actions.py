"""The book and actions, beside the plain lines that they stand for."""

from contextlib import closing

from tests.bench.effects import redrawn_page
from tests.bench.interfaces import one_shot, page, shell
from tests.bench.timing import Times, figure, ms
from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
from wyrdlog.app.parsing.lines import split

OPENING = """
init Skirmish --game 5e
add Wren hp=900000 ac=12 level=9 spell_dc=15
pool Wren slot3 100000
arm Wren staff 1d6+1 --bonus 4
add Orc hp=900000 ac=12 --npc --count 8
summon young green dragon
fight start Wren,Orc*,Young
"""
ATTACK, HIT, FIREBALL = "attack Wren Orc1", "hit Orc1 3", "use Wren fireball Orc*"
NAMES = {FIREBALL: "A Fireball on eight", "use Young multiattack Wren": "A dragon's Multiattack"}


def beside_plain_lines(folder, rounds):
    path = folder / "actions.wyrd"
    with closing(Client(str(path))) as client:
        for line in OPENING.strip().splitlines():
            dispatch.run(client, split(line))

    times = Times()
    with one_shot(path) as say:
        for _ in range(8 * rounds):
            for line in (HIT, "summon troll", "use Wren fireball Orc1"):
                times.take(line, say, line)
            say("retire Troll")
    for name, line in (("summon troll", "summon troll"), ("use fireball", "use Wren fireball Orc1")):
        figure(f"A cold `{name}`", ms(times(line)), f"{times(line) / times(HIT):.2f}x a cold `hit`")

    for way, interface in {
        "in the shell": shell,
        "on the page": page,
        "with the desk drawn again": redrawn_page,
    }.items():
        times = Times()
        with interface(path) as say:
            for _ in range(40 * rounds):
                for line in (ATTACK, *NAMES):
                    times.take(line, say, line)
        for line, name in NAMES.items():
            figure(f"{name}, {way}", ms(times(line)), f"{times(line) / times(ATTACK):.2f}x one `attack`")
