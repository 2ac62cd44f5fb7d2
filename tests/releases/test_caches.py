"""A later release edits the source, and no one thinks of the caches."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.gm import ROOT, wyrdlog
from tests.test_frozen import FROZEN


@pytest.fixture
def release(tmp_path):
    """A copy of the package, which is imported first by a command run in its parent folder."""
    left_out = shutil.ignore_patterns(".*", "tests", "docs", "build")
    shutil.copy(FROZEN / "format-1.wyrd", tmp_path / "campaign.wyrd")
    return shutil.copytree(ROOT, tmp_path / "wyrdlog", ignore=left_out)


def answer(release, *words):
    done = wyrdlog(*words, "--json", cwd=release.parent)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def edit(file, old, new):
    source = file.read_text(encoding="utf-8")
    assert old in source
    file.write_text(source.replace(old, new), encoding="utf-8")


def marks(release):
    with closing(sqlite3.connect(release.parent / "campaign.wyrd")) as ledger:
        return {name.split()[-1] for (name,) in ledger.execute("SELECT projection FROM snapshots")}


def test_an_edited_fold_shows_at_once_and_leaves_no_stale_rows(release):
    assert answer(release, "show")["title"] == "The Frozen Road"
    [before] = marks(release)
    edit(release / "projections" / "fold.py", "= event.title,", "= event.title.upper(),")
    assert answer(release, "show")["title"] == "THE FROZEN ROAD"
    [after] = marks(release)
    assert after != before


def test_edited_wording_is_searched(release):
    assert answer(release, "log", "--grep", "commences")["entries"] == []
    edit(release / "app" / "text" / "shared_events.py", "begins: a campaign", "commences: a campaign")
    assert [told["entry"] for told in answer(release, "log", "--grep", "commences")["entries"]] == [1]
    assert len(marks(release)) == 1


def test_an_edited_game_outdates_the_caches_and_that_is_no_fault(release):
    assert answer(release, "verify")["healed"] is False
    before = marks(release)
    edit(release / "games" / "fate" / "sheet.py", "import ", "import  ")
    assert answer(release, "verify")["healed"] is False
    assert marks(release).isdisjoint(before)
