"""Today's program against an earlier release: the same commands, in turns, each on its own copy of one ledger."""

import os
import shutil
import sys
from pathlib import Path

from tests.bench.history import FIRST_CORRECTION, LASTING_CORRECTION
from tests.bench.interfaces import WYRDLOG
from tests.bench.timing import Times, ms, process, table
from wyrdlog.app.parsing.lines import split

COMMIT = "812d3ca"
FIRST_SEARCH = "The first search"
LINES = {
    FIRST_SEARCH: "log --grep zeppelin",
    "The players' first search": "log --grep zeppelin --players",
    "Amend the very first hit": FIRST_CORRECTION,
    "Amend it so that Mira differs ever after": LASTING_CORRECTION,
}


class Release:
    """The source of a commit, run in processes of its own with today's libraries."""

    def __init__(self, commit, folder):
        self.commit, self.source = commit, folder / commit / "wyrdlog"
        archive = folder / f"{commit}.tar"
        process("git", "-C", Path(__file__).parents[2], "archive", "--output", archive, commit)
        shutil.unpack_archive(archive, self.source)
        self.first = f"import sys; sys.path.insert(0, {str(self.source.parent)!r}); "
        """Code that puts its package ahead of today's."""
        self.command = [sys.executable, "-c", f"{self.first}from wyrdlog.cli import main; main()"]

    def python(self, code, *arguments):
        """Run code that imports the release's modules, its tests among them."""
        process(sys.executable, "-c", self.first + code, *arguments, cwd=self.source)

    def generate(self, path, entries, seed):
        """By its own simulated GM, since it cannot open all that today's program writes."""
        code = "import sys; from tests.bench.campaigns import generate; generate(sys.argv[1], *map(int, sys.argv[2:]))"
        self.python(code, path, entries, seed)


def compare(release, originals, folder, rounds):
    times, programs = Times(), {"then": release.command, "now": [WYRDLOG]}
    for size, original in originals.items():
        opened = {when: shutil.copy(original, folder / f"opened-{when}.wyrd") for when in programs}
        for when, program in programs.items():  # today's makes its own snapshots, once, on opening an older ledger
            process(*program, "--ledger", opened[when], "show")
        for job, line in LINES.items():
            if size > 500_000 and job != FIRST_SEARCH:
                continue
            for _ in range(rounds if size < 500_000 else 1):
                for when, program in programs.items():
                    fresh = shutil.copy(opened[when], folder / "fresh.wyrd")
                    os.sync()
                    times.take((job, size, when), process, *program, "--ledger", fresh, *split(line))

    rows = []
    for job, size in [(job, size) for job in LINES for size in originals if (job, size, "now") in times]:
        then, now = (times((job, size, when)) for when in programs)
        rows.append([job, f"{size:,}", ms(then), ms(now), f"{then / now:.2f}x"])
    headings = ["Job", "Entries", "The release", "Today", "Times faster"]
    table(f"Against the release ({release.commit}), each as a whole process", headings, rows)
    if len(originals) > 1:
        small, large = sorted(originals)[-2:]
        then, now = (times((FIRST_SEARCH, large, when)) / times((FIRST_SEARCH, small, when)) for when in programs)
        print(f"\n{FIRST_SEARCH} at {large:,} entries, against {small:,}: {now:.1f}x (the release: {then:.1f}x).")
