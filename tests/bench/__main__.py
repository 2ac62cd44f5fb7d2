"""Generates campaigns, times every job on them, and prints the table of docs/performance.md."""

import gc
import os
import platform
import shutil
import sqlite3
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.bench import actions, audits, campaigns, crowd, effects, fifth, history, interfaces, roster, taps

MOST_READ_WHOLE = 100_000
"""A job that decides or tells every entry again takes many minutes on a campaign of more than this."""
JOBS = [
    *("replay", "write", "cold", "verbs", "pages", "crowd", "corrections", "merge", "audits", "effect-audits"),
    *("5e", "effects", "actions", "bulk", "memory", "roster", "trace", "taps", "files"),
]


@click.command()
@click.option("--size", "sizes", type=int, multiple=True, default=[1_000, 30_000, 1_000_000], show_default=True)
@click.option("--only", type=click.Choice(JOBS), multiple=True, default=JOBS)
@click.option("--rounds", default=3, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the generated campaigns here, for the next run.")
def main(sizes, only, rounds, seed, keep):
    """Everything is written under TMPDIR, which must be a real disk, or a commit costs nothing."""
    gc.set_threshold(100_000)  # as the command itself has it
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (kept := (keep or folder).resolve()).mkdir(exist_ok=True)
        originals = {size: kept / f"generated-{size}-{seed}.wyrd" for size in sizes}
        with ProcessPoolExecutor() as pool:
            missing = {size: path for size, path in originals.items() if not path.exists()}
            list(pool.map(campaigns.generate, missing.values(), missing, [seed + size for size in missing]))
        paths = {size: shutil.copy(path, folder / f"{size}.wyrd") for size, path in originals.items()}
        for path in paths.values():
            campaigns.make_safe(path)
        os.sync()

        libraries = ", ".join(
            f"{name} {version(name)}" for name in ("msgspec", "pydantic", "SQLAlchemy", "eventsourcing")
        )
        print(f"{os.cpu_count()} cores, {platform.machine()} {platform.system()}; Python {platform.python_version()},")
        print(f"SQLite {sqlite3.sqlite_version}, {libraries}.")
        print("\n| Job | Measured | Beside it |\n|---|---|---|")
        largest, smaller = paths[sizes[-1]], {size: path for size, path in paths.items() if size <= MOST_READ_WHOLE}
        jobs = {
            "replay": lambda: history.replay(paths, rounds),
            "write": lambda: interfaces.durable_write(largest, rounds),
            "cold": lambda: interfaces.cold_starts(largest, rounds),
            "corrections": lambda: history.corrections(smaller, rounds),
            "trace": lambda: history.traces(paths, folder, seed, rounds),
            "merge": lambda: history.merges(paths, rounds),
            "audits": lambda: audits.of_many_games(originals[sizes[len(sizes) // 2]], folder),
            "bulk": lambda: history.bulk(folder, 5_000),
            "memory": lambda: history.memory_and_disk(sizes[-1], largest),
            "roster": lambda: roster.never_retired(folder, rounds),
            "verbs": lambda: interfaces.every_verb(paths, rounds),
            "pages": lambda: interfaces.pages(paths, rounds),
            "files": lambda: interfaces.files_on_the_page(smaller, rounds),
            "crowd": lambda: crowd.writes_among_readers(originals[sizes[-1]], folder, rounds),
            "taps": lambda: taps.with_six_seats_open(kept, folder, seed, rounds),
            "5e": lambda: fifth.beside_the_forest(folder, seed, rounds),
            "effect-audits": lambda: audits.with_effects(folder, seed),
            "effects": lambda: effects.ten_on_each(folder, rounds),
            "actions": lambda: actions.beside_plain_lines(folder, rounds),
        }
        for name in JOBS:
            if name in only:
                jobs[name]()


if __name__ == "__main__":
    main()
