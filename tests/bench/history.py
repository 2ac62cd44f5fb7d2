"""Jobs whose work is the story itself: replay, corrections, bulk writes, memory and disk."""

import gc
import shutil
from contextlib import ExitStack, closing
from functools import partial
from tempfile import TemporaryDirectory

from tests.bench import peer
from tests.bench.campaigns import FIRST_HIT
from tests.bench.interfaces import WYRDLOG, one_shot, shell
from tests.bench.timing import Times, in_turns, ms, peak_megabytes, table
from wyrdlog.app import dispatch
from wyrdlog.app.client import Client
from wyrdlog.app.parsing.lines import split

FIRST_CORRECTION = f"amend {FIRST_HIT} 'hit Mira 5' --roll-owed"
LASTING_CORRECTION = f"amend {FIRST_HIT} 'mark Mira scar Burnt' --roll-owed"


def replay(paths, rounds):
    rows = []
    for size, path in paths.items():
        with closing(Client(str(path))) as seat:
            history = seat.campaign.history
            events = history.replay()[1]
            jobs = {"ours": history.replay, "rebuild": seat.campaign.rebuild}
            for style in (peer.with_pydantic, peer.tuned):
                log = peer.Peer(path.with_name(f"{style.__name__}-{size}.db"), style)
                log.fill(events)
                assert log.replay() == events
                jobs[style] = log.replay
            gc.disable()  # for all alike, as the tuned peer has it
            times = in_turns(jobs, max(rounds, min(30, 500_000 // size)))
            gc.enable()
        ours = times("ours")
        ratios = [
            f"{events / times(style):,.0f} ({times(style) / ours:.2f}x)" for style in (peer.with_pydantic, peer.tuned)
        ]
        rebuild = f"{events / times('rebuild'):,.0f} ({times(peer.tuned) / times('rebuild'):.2f}x)"
        rows.append([f"{size:,}", f"{events:,}", f"{events / ours:,.0f}", *ratios, rebuild])
    headings = [
        "Entries",
        "Events",
        "wyrdlog",
        "Peer with pydantic (wyrdlog is)",
        "Tuned peer (wyrdlog is)",
        "`rebuild` (against the tuned peer)",
    ]
    table("Full replay, in events a second", headings, rows)


def corrections(paths, rounds):
    times = Times()
    with ExitStack() as stack:
        says = {size: stack.enter_context(shell(path)) for size, path in paths.items()}
        stories = {size: stack.enter_context(closing(Client(str(path)))).campaign for size, path in paths.items()}
        for _ in range(10 * rounds):
            for size, say in says.items():
                history = stories[size].history
                times.take(
                    ("near", size), say, f"insert {_play_at(history, history.head - 200)} 'hit Mira,Bo 1' --roll-owed"
                )
                say("undo")
        for size, say in says.items():
            for _ in range(rounds if size < 500_000 else 1):
                times.take(("replay", size), stories[size].history.replay)
                for name, line in (("first", FIRST_CORRECTION), ("lasting", LASTING_CORRECTION)):
                    times.take((name, size), say, line)
                    say("undo")

    def in_replays(name):
        return [
            f"{ms(times((name, size)))} ({times((name, size)) / times(('replay', size)):.1f} replays)" for size in paths
        ]

    table(
        "Corrections",
        ["Job", *(f"{size:,} entries" for size in paths)],
        [
            ["Insert a hit 200 entries back", *(ms(times(("near", size))) for size in paths)],
            ["Amend the very first hit", *in_replays("first")],
            ["Amend it so that Mira differs ever after", *in_replays("lasting")],
        ],
    )


def merges(paths, rounds):
    """The page takes no line that names a file."""
    times, interfaces = Times(), {"In the shell": shell, "As a one-shot": one_shot}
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
    rows = [[name, *(ms(times((name, size))) for size in paths)] for name in interfaces]
    table("Merging two copies, each 100 entries on", ["", *(f"{size:,} entries" for size in paths)], rows)


def _play_at(history, number):
    return next(near for near in range(number, history.head) if not history.store.entry(near).corrects)


def bulk(folder, lines):
    def timed(size, verb, name, text):
        (source := folder / name).write_text(text)
        with closing(Client(str(folder / f"{verb}-{size}.wyrd"))) as seat:
            dispatch.run(seat, split("init Bulk"))
            dispatch.run(seat, split("add Mira corpus=14 anima=10 spiritus=10"))
            return size / in_turns({verb: partial(dispatch.run, seat, [verb, str(source)])}, 1)(verb)

    script = "hit Mira 1d6 --from wolf\nheal Mira 9\ncheck Mira anima\nroll 2d6\n"
    rows = []
    for verb, name, text in (
        ("run", "script.txt", lambda size: script * (size // 4)),
        (
            "import",
            "rolls.csv",
            lambda size: "Character,Total,Notes\n" + "".join(f"Mira,{n % 20},{n}\n" for n in range(size)),
        ),
    ):
        small, large = (timed(size, verb, name, text(size)) for size in (lines, 10 * lines))
        rows.append([f"`{verb}`", f"{small:,.0f}", f"{large:,.0f}", f"{large / small:.2f}x"])
    table("Bulk writes, in entries a second", ["Verb", f"{lines:,} lines", f"{10 * lines:,} lines", "Ratio"], rows)


def memory_and_disk(size, path):
    times, rows = Times(), []
    for line in ("verify", "rebuild", f"export {path.with_suffix('.jsonl')} --force", "stats", "log --grep zeppelin"):
        verb = line.split()[0]
        peak = times.take(verb, peak_megabytes, WYRDLOG, "--ledger", path, *line.split())
        rows.append([f"`{verb}`" + " (the first search)" * (verb == "log"), f"{peak:.0f} MB", f"{times(verb):.1f} s"])
    path.with_suffix(".jsonl").unlink()
    table(f"Whole-ledger jobs at {size:,} entries, each with its cache cold", ["Verb", "Peak memory", "Time"], rows)
    print(f"\nSize on disk, every cache included: {path.stat().st_size / size:.0f} bytes an entry.")
