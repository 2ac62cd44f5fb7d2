"""Jobs whose work is the history itself: replay, corrections, bulk writes, memory and disk."""

import gc
import shutil
from contextlib import ExitStack, closing
from functools import partial
from tempfile import TemporaryDirectory

from tests.bench import campaigns, peer
from tests.bench.campaigns import FIRST_HIT
from tests.bench.interfaces import WYRDLOG, one_shot, shell
from tests.bench.timing import Times, by_size, figure, in_turns, ms, peak_megabytes
from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
from wyrdlog.app.parsing.lines import split

FIRST_CORRECTION = f"amend {FIRST_HIT} 'hit Mira 5' --roll-owed"
LASTING_CORRECTION = f"amend {FIRST_HIT} 'mark Mira scar Burnt' --roll-owed"


def replay(paths, rounds):
    for size, path in paths.items():
        with closing(Client(str(path))) as client:
            history = client.campaign.history
            events = history.replay()[1]
            jobs = {"ours": history.replay, "rebuild": client.campaign.rebuild}
            for style in (peer.with_pydantic, peer.tuned):
                log = peer.Peer(path.with_name(f"{style.__name__}-{size}.db"), style)
                log.fill(events)
                assert log.replay() == events
                jobs[style] = log.replay
            gc.disable()  # for all alike, as the tuned peer has it
            times = in_turns(jobs, max(rounds, min(30, 500_000 // size)))
            gc.enable()
        ours = times("ours")
        tuned, plain = times(peer.tuned) / ours, times(peer.with_pydantic) / ours
        beside = f"{tuned:.2f}x the tuned peer; {plain:.2f}x the peer with pydantic"
        figure(f"A full replay of {size:,} entries", f"{events / ours:,.0f} events a second", beside)
        if size == max(paths):
            figure("`rebuild` of the same", ms(times("rebuild")), f"{times('rebuild') / ours:.1f} replays")


def corrections(paths, rounds):
    times = Times()
    with ExitStack() as stack:
        says = {size: stack.enter_context(shell(path)) for size, path in paths.items()}
        opened = {size: stack.enter_context(closing(Client(str(path)))).campaign for size, path in paths.items()}
        for _ in range(10 * rounds):
            for size, say in says.items():
                history = opened[size].history
                times.take(
                    ("near", size), say, f"insert {_play_at(history, history.head - 200)} 'hit Mira,Bo 1' --roll-owed"
                )
                say("undo")
        for size, say in says.items():
            for _ in range(rounds):
                times.take(("replay", size), opened[size].history.replay)
                for name, line in (("first", FIRST_CORRECTION), ("lasting", LASTING_CORRECTION)):
                    times.take((name, size), say, line)
                    say("undo")

    by_size("Insert a hit 200 entries back", {size: times(("near", size)) for size in paths})
    for name, job in (("first", "Amend the very first hit"), ("lasting", "Amend it so that Mira differs ever after")):
        taken = ", ".join(f"{ms(times((name, size)))} at {size:,}" for size in paths)
        figure(
            job, taken, ", ".join(f"{times((name, size)) / times(('replay', size)):.1f}" for size in paths) + " replays"
        )


def traces(paths, folder, seed, rounds):
    """The first trace of a thing reads the whole history. `rebuild` drops its cache, so that each round is a first."""
    size = min(max(paths), 100_000)
    campaigns.generate(fifth := folder / "traced.wyrd", size, seed, campaigns.FifthEditionGM)
    forest = ("trace vitality", "trace vitality Mira", "trace torch", "trace vitality --players")
    for lines, by_length in ((forest, paths), (("trace gold", "trace hp"), {size: fifth})):
        times, longest = Times(), max(by_length)
        for length, path in by_length.items():
            with shell(path) as say, closing(Client(str(path))) as client:
                for line in lines * rounds:
                    say("rebuild")
                    times.take(("replay", length), client.campaign.history.replay)
                    times.take(("first", line, length), say, line)
                    for _ in range(5):
                        times.take((line, length), say, line)
        for line in lines:
            first = times(("first", line, longest))
            figure(
                f"The first `{line}`",
                f"{ms(first)} at {longest:,}",
                f"{first / times(('replay', longest)):.1f} replays",
            )
            by_size(f"`{line}` after that", {length: times((line, length)) for length in by_length})


def merges(paths, rounds):
    """The page takes no line that names a file."""
    times, interfaces = Times(), {"in the shell": shell, "as a one-shot": one_shot}
    for size, path in paths.items():
        with TemporaryDirectory(dir=path.parent) as folder:
            ours, theirs = (shutil.copy(path, f"{folder}/{name}.wyrd") for name in ("ours", "theirs"))
            for side in (ours, theirs):
                with shell(side) as say:
                    for line in ["hit Ann 1", "heal Ann 1"] * 50:
                        say(line)
            for name, interface in interfaces.items():
                with interface(ours) as say:
                    for _ in range(rounds if size < 500_000 else 1):
                        times.take((name, size), say, f"merge '{theirs}'")
                        say("undo")
    for name in interfaces:
        taken = ", ".join(f"{ms(times((name, size)))} at {size:,}" for size in paths)
        figure(f"`merge` {name}, of copies that are each 100 entries on", taken)


def _play_at(history, number):
    return next(near for near in range(number, history.head) if not history.store.entry(near).corrects)


def bulk(folder, lines):
    def timed(size, verb, name, text):
        (source := folder / name).write_text(text)
        with closing(Client(str(folder / f"{verb}-{size}.wyrd"))) as client:
            dispatch.run(client, split("init Bulk"))
            dispatch.run(client, split("add Mira corpus=14 anima=10 spiritus=10"))
            return size / in_turns({verb: partial(dispatch.run, client, [verb, str(source)])}, 1)(verb)

    script = "hit Mira 1d6 --from wolf\nheal Mira 9\ncheck Mira anima\nroll 2d6\n"
    for verb, name, text in (
        ("run", "script.txt", lambda size: script * (size // 4)),
        (
            "import",
            "rolls.csv",
            lambda size: "Character,Total,Notes\n" + "".join(f"Mira,{n % 20},{n}\n" for n in range(size)),
        ),
    ):
        small, large = (timed(size, verb, name, text(size)) for size in (lines, 10 * lines))
        beside = f"{large / small:.2f}x its rate for {lines:,}"
        figure(f"`{verb}` of {10 * lines:,} lines", f"{large:,.0f} entries a second", beside)


def memory_and_disk(size, path):
    times = Times()
    for line in ("verify", "rebuild", f"export {path.with_suffix('.jsonl')} --force", "stats", "log --grep zeppelin"):
        verb = line.split()[0]
        peak = times.take(verb, peak_megabytes, WYRDLOG, "--ledger", path, *line.split())
        job = {"log": "The first search", "stats": "The first `stats`"}.get(verb, f"`{verb}`")
        figure(f"{job} at {size:,} entries", f"{times(verb):.1f} s", f"{peak:.0f} MB at its peak")
    path.with_suffix(".jsonl").unlink()
    figure("Size on disk, every cache included", f"{path.stat().st_size / size:.0f} bytes an entry")
