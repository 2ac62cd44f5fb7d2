"""A later release edits the source, and no one thinks of the caches."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.gm import ROOT, wyrdlog
from tests.test_frozen import FROZEN
from tests.test_outside_game import candle  # noqa: F401
from wyrdlog.projections.caches import fingerprint
from wyrdlog.projections.history import PAGE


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


def test_the_fingerprint_covers_all_source_but_what_no_cache_depends_on():
    source = {path.name for path in ROOT.iterdir() if path.suffix == ".py" or (path / "__init__.py").exists()}
    harmless = {"__init__.py", "__main__.py", "api.py", "cli.py", "setup.py", "install_advice.py"}
    harmless |= {"interfaces", "migrations", "tests"}
    assert source - harmless == set(fingerprint.SOURCES)


def test_two_installs_that_differ_by_a_game_keep_each_others_caches(gm, candle, tmp_path):  # noqa: F811
    """The tests' own process lacks the outside game, and the command that they run has it."""

    def with_the_game(*words):
        return answer(tmp_path / "anywhere", "--ledger", gm.address, *words)

    def rows():
        with closing(sqlite3.connect(gm.address)) as ledger:
            return set(ledger.execute("SELECT projection, page FROM snapshots WHERE projection LIKE 'state %'"))

    with gm.client.all_or_nothing():
        gm.play("init Test --game freeform\nadd Ann hp=20\nhit Ann 5" + "\nnote on" * PAGE)
    ours = rows()
    with_the_game("hit", "Ann", "1")
    both = rows()
    assert len(both) == 2 * len(ours)
    gm.play("hit Ann 1")
    with_the_game("hit", "Ann", "1")
    assert rows() == both

    with_the_game("amend", "3", "hit Ann 2")
    gm.has("Ann", hp=15)
    assert rows() == both

    edit(candle / "__init__.py", "import ", "import  ")
    with_the_game("show")
    assert (len(rows()), rows() & both) == (len(both), ours)

    gm.play("amend 3 hit Ann 3")
    assert with_the_game("verify")["healed"] is False  # its snapshots lag, which is no fault
    assert with_the_game("show", "Ann")["hp"] == 14
