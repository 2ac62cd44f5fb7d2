"""What is particular to a ledger in one file."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.faults.test_disks import as_an_ordinary_user
from tests.store.tampering import sql
from wyrdlog import migrations
from wyrdlog.refusal import Refusal

PARTY = "init Test\nadd Mira corpus=14 anima=10 spiritus=10\nhit Mira 5"


def test_a_copy_of_an_open_ledger_is_the_whole_campaign(gm, seat, tmp_path):
    gm.play(PARTY)
    assert [path.name for path in tmp_path.iterdir()] == ["campaign.wyrd"]
    seat(shutil.copy(gm.address, tmp_path / "copy.wyrd")).has("Mira", vitality=9)


def test_commits_use_the_rollback_journal_and_are_synced_in_full(gm):
    gm.play(PARTY)
    assert [sql(gm, f"PRAGMA {name}").scalar() for name in ("journal_mode", "synchronous")] == ["delete", 3]


def revision_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT version_num, (SELECT count(*) FROM entries) FROM alembic_version").fetchone()


def test_an_older_ledger_is_backed_up_and_then_upgraded(gm, seat, tmp_path, next_release):
    gm.play(PARTY)
    old = migrations.REVISIONS[-1]
    next_release("op.execute('CREATE TABLE omens (text TEXT)')")
    seat(gm.address).has("Mira", vitality=9)
    [backup] = tmp_path.glob("*.bak")
    assert (revision_of(backup), revision_of(gm.address)) == ((old, 3), ("next", 3))


def test_an_upgrade_that_fails_part_way_changes_nothing(gm, seat, tmp_path, next_release):
    gm.play(PARTY)
    before = (tmp_path / "campaign.wyrd").read_bytes()
    next_release("op.execute('DROP TABLE topics'); op.execute('nonsense')")
    with pytest.raises(Refusal):
        seat(gm.address).play("show")
    assert (tmp_path / "campaign.wyrd").read_bytes() == before


def test_the_list_of_revisions_is_the_one_that_alembic_has():
    from alembic.script import ScriptDirectory

    found = [script.revision for script in ScriptDirectory(migrations.SCRIPTS).walk_revisions()]
    assert tuple(reversed(found)) == migrations.REVISIONS


@pytest.mark.parametrize("content", [b"Mira,14\n" * 200, b"x"])
def test_a_file_that_is_not_a_ledger_is_refused_and_left_alone(gm, tmp_path, content):
    (tmp_path / "campaign.wyrd").write_bytes(content)
    for line in ("show", "init Test"):
        with pytest.raises(Refusal, match="not a wyrdlog ledger"):
            gm.play(line)
    assert (tmp_path / "campaign.wyrd").read_bytes() == content


def test_init_never_overwrites(gm, seat, tmp_path):
    gm.play(PARTY)
    before = (tmp_path / "campaign.wyrd").read_bytes()
    with pytest.raises(Refusal, match="already holds a campaign"):
        seat(gm.address).play("init Other")
    assert (tmp_path / "campaign.wyrd").read_bytes() == before


def test_a_refused_init_leaves_no_file(gm, tmp_path):
    with pytest.raises(Refusal):
        gm.play("init Test --rule dice=loaded")
    assert list(tmp_path.iterdir()) == []


def test_a_path_may_hold_any_character(seat, tmp_path):
    gm = seat(tmp_path / "100% Ælin's? #1.wyrd")
    gm.play(PARTY)
    assert [path.name for path in tmp_path.iterdir()] == ["100% Ælin's? #1.wyrd"]


def test_every_connection_that_writes_asks_macos_for_a_full_sync(gm, tmp_path, monkeypatch):
    asked, connect = {}, sqlite3.connect

    class Watched(sqlite3.Connection):
        def close(self):
            [(_, _, file)] = self.execute("PRAGMA database_list")
            asked.setdefault(Path(file).name, self.execute("PRAGMA fullfsync").fetchone())
            super().close()

    gm.play(PARTY)
    assert sql(gm, "PRAGMA fullfsync").scalar() == 1
    monkeypatch.setattr(sqlite3, "connect", lambda *given, **options: connect(*given, **options, factory=Watched))
    gm.play(f"backup {tmp_path / 'copy.bak'}")
    assert asked["copy.bak"] == (1,)


def test_on_macos_an_export_and_its_name_reach_the_drive(gm, tmp_path, monkeypatch):
    gm.play(f"{PARTY}\nexport {tmp_path / 'first.jsonl'}")
    synced = []
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr("fcntl.fcntl", lambda file, request: synced.append((os.fstat(file).st_ino, request)))
    gm.play(f"export {tmp_path / 'out.jsonl'}")
    assert synced == [(path.stat().st_ino, 51) for path in (tmp_path / "out.jsonl", tmp_path)]


def test_a_closed_folder_is_not_taken_for_an_empty_one_where_exists_never_raises(gm, tmp_path, monkeypatch):
    """As from Python 3.14 on."""
    gm.play(PARTY)
    gm.client.close()
    monkeypatch.setattr(Path, "exists", lambda path: os.access(path, os.F_OK, effective_ids=True))

    def work():
        tmp_path.chmod(0)
        try:
            for line in ("show", "init Test"):
                with pytest.raises(Refusal, match="no permission"):
                    gm.play(line)
        finally:
            tmp_path.chmod(0o700)

    as_an_ordinary_user(work)
