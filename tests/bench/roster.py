"""A campaign whose NPCs are never retired, against the same one with each retired after its fight."""

from contextlib import closing
from functools import partial

from tests.bench.interfaces import WYRDLOG, server, shell
from tests.bench.timing import Times, figure, in_turns, ms, peak_megabytes, process
from wyrdlog.app import dispatch
from wyrdlog.app.client import Client

NPCS = 3_000


def script(retires):
    yield from ("init Crowd", "add Mira corpus=14 anima=10 spiritus=10", "add Bo corpus=14 anima=10 spiritus=10")
    for number in range(NPCS):
        foe = f"Foe{number}"
        yield f"add {foe} corpus=10 anima=8 spiritus=8 max_vitality=6 --minion"
        yield from (f"attack {foe} Bo --damage 1", f"hit Mira 1 --from {foe}", "heal party 1")
        yield f"attack Mira {foe} --damage 1d10"
        if number % 10 == 0:
            yield from ("scene", "wait 1 hour")
        yield f"retire {foe}" if retires else f"note 'on we go, past {foe}'"


def never_retired(folder, rounds):
    times, paths = Times(), {}
    for retires in (True, False):
        (source := folder / "crowd.txt").write_text("\n".join(script(retires)))
        paths[retires] = folder / f"crowd-{retires}.wyrd"
        with closing(Client(str(paths[retires]))) as client:
            times.take(retires, dispatch.run, client, ["run", str(source)])

    def compare(label, taken):
        beside = f"{taken(False) / taken(True):.2f}x its time when each is retired"
        figure(f"With {NPCS:,} NPCs: {label}", ms(taken(False)), beside)

    compare("`run`, of the whole campaign", times)
    with shell(paths[True]) as few, shell(paths[False]) as many:
        for line in ("hit Mira 0", "rest short", "undo", "log Mira --players"):
            compare(
                f"`{line}` in the shell", in_turns({True: partial(few, line), False: partial(many, line)}, 10 * rounds)
            )
    one_shots = {key: partial(process, WYRDLOG, "--ledger", path, "hit", "Mira", "0") for key, path in paths.items()}
    compare("a cold `hit`", in_turns(one_shots, 3 * rounds))
    sizes = {retires: path.stat().st_size / 2**20 for retires, path in paths.items()}
    figure(f"With {NPCS:,} NPCs: size on disk", f"{sizes[False]:.0f} MB", f"{sizes[True]:.0f} MB when each is retired")

    peaks = {
        f"`{line}`": peak_megabytes(WYRDLOG, "--ledger", paths[False], *line.split())
        for line in ("log Mira --players", f"export {folder}/chronicle.html --players", f"export {folder}/gm.html")
    }
    with server(paths[False], "players") as request:
        for target in ("/", "/story", "/character/2.1", "/stats", "/graveyard"):
            request(target)
        peaks["`serve`, after each of the players' pages"] = request.peak_megabytes()
    beside = "The most of the players' `log`, two chronicles and the server"
    figure(f"With {NPCS:,} NPCs: peak memory", f"{max(peaks.values()):.0f} MB", beside)
