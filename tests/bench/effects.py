"""A fight with ten effects on each of twelve fighters, against the same fight with none."""

import json
from contextlib import ExitStack, closing, contextmanager
from itertools import cycle

from tests.bench.interfaces import one_shot, page, server, shell
from tests.bench.timing import Times, figure, ms
from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
from wyrdlog.app.parsing.lines import split

HEROES = ("Ada", "Ben", "Cora", "Dov", "Eli", "Fay")
FOES = ("Ghoul", "Hag", "Imp", "Knight", "Lich", "Ogre")
FIGHTERS = [name for pair in zip(HEROES, FOES, strict=True) for name in pair]
EFFECTS = (
    "Bless attack+=1d4 save+=1d4 --from Cora --concentration --for 1 hour",
    "Bane attack-=1d4 save-=1d4 --from Hag --concentration --for 1 hour",
    "Shield of Faith ac+=2 --from Eli --concentration --for 1 hour",
    "Divine Favour damage+=1d4[radiant] --for 1 hour",
    "Aid max_hp+=5 --for 8 hours",
    "Faerie Fire attacked=advantage --from Imp --for 1 hour",
    "Magic Weapon attack+=1 damage+=1 --for 1 hour",
    "Warding resist=fire save.dex+=2 --for 2 hours",
    "Guidance check+=1d4 --uses 3",
    "Cover ac+=2 --for 1 scene",
)
"""None ends while the benchmark runs: they are long, and no concentration save can fail."""


def script(has_effects):
    """Each effect is given on another turn, so that nearly every `next` has some to count down."""
    yield "init Skirmish --game 5e"
    for name in FIGHTERS:
        yield f"add {name} hp=9000 ac=12 con_save=30{' --npc' * (name in FOES)}"
        yield f"arm {name} sword 1d8+3 --bonus 7 --type slashing"
    yield f"fight start {','.join(FIGHTERS)}"
    for effect in EFFECTS:
        yield f"effect {','.join(FIGHTERS)} {effect}" if has_effects else f"note {effect.split()[0]}"
        yield "next"


@contextmanager
def redrawn_page(path):
    with server(path) as request:
        yield lambda line: (request("/api/command", json.dumps({"line": line})), request("/"))


def ten_on_each(folder, rounds):
    paths = {has_effects: folder / f"skirmish-{has_effects}.wyrd" for has_effects in (False, True)}
    for has_effects, path in paths.items():
        with closing(Client(str(path))) as client:
            for line in script(has_effects):
                dispatch.run(client, split(line))

    ways = {
        "in the shell": (shell, 4),
        "on the page": (page, 4),
        "on the page, with the desk drawn again": (redrawn_page, 2),
        "as a one-shot": (one_shot, 1),
    }
    for way, (interface, repeats) in ways.items():
        times, pairs = Times(), cycle(zip(FIGHTERS, [*FIGHTERS[1:], FIGHTERS[0]], strict=True))
        with ExitStack() as stack:
            says = {has_effects: stack.enter_context(interface(path)) for has_effects, path in paths.items()}
            for _ in range(len(FIGHTERS) * repeats * rounds):
                for verb, line in {"attack": "attack {} {}".format(*next(pairs)), "next": "next"}.items():
                    for has_effects, say in says.items():
                        times.take((verb, has_effects), say, line)
        for verb in ("attack", "next"):
            beside = f"{times((verb, True)) / times((verb, False)):.2f}x its time with none"
            figure(f"With ten effects on each of twelve: `{verb}` {way}", ms(times((verb, True))), beside)

    with closing(Client(str(paths[True]))) as client:
        borne = [len(who.effects_in_force()) for who in client.campaign.state.characters.values()]
    assert borne == [len(EFFECTS)] * len(FIGHTERS), "some effects ended, so the figures are for fewer"
