"""A tap on the page, with the desk and six seats open, beside the same line in the shell."""

import json
import shutil
from itertools import cycle
from random import Random
from statistics import median, quantiles
from time import sleep
from uuid import uuid4

from tests.bench import campaigns
from tests.bench.crowd import POLL, reading
from tests.bench.interfaces import server, shell
from tests.bench.timing import Times, figure, ms

ENTRIES = 30_000
PLAYERS = ("Jo", "Kit", "Lee", "Max", "Noor", "Pat")
OPENING = """
add Wren hp=9000 ac=12 level=9 spell_dc=15 spell_attack=7 spell_mod=4 --player Max
add Cora hp=9000 ac=18 level=9 spell_dc=15 spell_attack=7 spell_mod=4 --player Noor
add Nitar hp=9000 ac=14 level=9 --player Pat
pool Wren,Cora slot1 9000
pool Wren,Cora slot3 9000
learn Wren "fire bolt,ray of frost,magic missile,shield,sleep,web,scorching ray,fireball,haste,counterspell"
learn Cora "sacred flame,guidance,bless,cure wounds,healing word,guiding bolt,aid,hold person,revivify"
learn Nitar "rage,reckless attack"
arm party sword 1d8+3 --bonus 5
add Ogre hp=90000 ac=11 --npc --count 4
fight start Nitar=20,Wren=15,Cora=12,Mira=11,Bo=10,Tam=9,Ogre*=5
reveal Ogre*
"""
TAPS = {
    "the desk": [
        ("gm", "hit Nitar 3 --from Ogre1"),
        ("gm", "heal Nitar 3"),
        ("gm", "attack Nitar Ogre1 --with=sword"),
        ("gm", "use Wren fireball Ogre1,Ogre2,Ogre3"),
        ("gm", "next"),
    ],
    "a seat": [
        ("Pat", "attack Nitar Ogre1 --with=sword"),
        ("Jo", "check Mira str"),
        ("Max", "use Wren 'fire bolt' Ogre2"),
        ("Noor", "use Cora 'healing word' Nitar"),
    ],
}


def with_six_seats_open(kept, folder, seed, rounds):
    """Taps come at random moments, so some meet the drawing of the pages that the last one changed."""
    if not (original := kept / f"fifth-{ENTRIES}-{seed}.wyrd").exists():
        campaigns.generate(original, ENTRIES, seed, campaigns.FifthEditionGM)
    with shell(typed := shutil.copy(original, folder / "typed.wyrd")) as say:
        for line in OPENING.strip().splitlines():
            say(line)
    tapped = shutil.copy(typed, folder / "tapped.wyrd")
    times, random = Times(), Random(seed)
    taps = [tap for some in TAPS.values() for tap in some] * 4
    pages = [cycle(["/"]), *(cycle(["/seat"]) for _ in PLAYERS)]

    with shell(typed) as say, server(tapped) as request:

        def send(who, line):
            request("/api/command", json.dumps({"line": line, "request_key": str(uuid4()), "ask": "if_needed"}), who)

        for _ in range(rounds):
            for who, line in taps:
                sleep(random.uniform(0, POLL))
                times.take(("shell", who, line), say, line)
            with reading(request, pages, ("gm", *PLAYERS)):
                for who, line in taps:
                    sleep(random.uniform(0.5, 3) * POLL)
                    times.take(("page", who, line), send, who, line)
                    times.take(("redraw", who == "gm"), request, "/" if who == "gm" else "/seat", None, who)

    for place, some in TAPS.items():
        ratios = {line: times(("page", who, line)) / times(("shell", who, line)) for who, line in some}
        every = [taken for tap in some for taken in times["page", *tap]]
        worst = max(ratios, key=ratios.get)
        figure(
            f"A tap at {place}, at {ENTRIES:,} entries with six seats open",
            f"{ms(median(every))}; nine in ten within {ms(quantiles(every, n=10)[-1])}",
            f"{median(ratios.values()):.2f}x the same line in the shell; the worst is `{worst.split()[0]}`, "
            f"{ratios[worst]:.2f}x. The page is then drawn again in {ms(times(('redraw', place == 'the desk')))}",
        )
