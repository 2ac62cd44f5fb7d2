"""A ledger at the first schema, as the releases wrote it, opened by this release."""

import shutil
from pathlib import Path

import pytest

from tests.faults.test_disks import as_an_ordinary_user
from tests.gm import GM
from tests.store.tampering import sql
from tests.store.test_sqlite_file import revision_of
from tests.test_frozen import FROZEN, HEADS
from wyrdlog import migrations
from wyrdlog.projections.caches import snapshots
from wyrdlog.projections.caches.snapshots import Snapshot, SnapshotStore

OLD = FROZEN / "format-1-b.wyrd"
HEAD = HEADS["format-1-b"]
READS = ["show", "show --at 60", "log --all", "log --grep hit", "stats", "insert 2 'note x' --dry-run"]


@pytest.fixture
def old(gm):
    return Path(shutil.copyfile(OLD, gm.address))


@pytest.mark.parametrize("name", [name for name in HEADS if name.startswith("format-1")])
def test_it_is_backed_up_once_and_keeps_its_head(gm, seat, tmp_path, name):
    shutil.copyfile(FROZEN / f"{name}.wyrd", gm.address)
    assert gm.play("verify")["head"] == HEADS[name]
    entries = seat(gm.address).entry("note later")
    [backup] = tmp_path.glob("campaign.wyrd.0001-*.bak")
    assert revision_of(backup) == ("0001", entries - 1)
    assert revision_of(gm.address) == (migrations.REVISIONS[-1], entries)
    shutil.copyfile(backup, gm.address)
    assert gm.play("verify")["head"] == HEADS[name]


@pytest.mark.parametrize("closed", ["campaign.wyrd", "."])
def test_a_read_only_one_is_read_and_left_alone(gm, old, seat, tmp_path, tmp_path_factory, closed):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    upgraded = seat(shutil.copyfile(OLD, elsewhere / "upgraded.wyrd"))
    expected = [upgraded.play(line) for line in READS]

    def work():
        assert [gm.play(line) for line in READS] == expected
        for line in ("note later", "insert 2 'note x'", "rebuild"):
            assert "read-only" in gm.refused(line)
        assert gm.play("verify")["head"] == HEAD
        gm.play(f"backup {elsewhere / 'copy.bak'}")
        assert GM(elsewhere / "copy.bak").play("verify")["head"] == HEAD

    (tmp_path / closed).chmod(0o500)
    try:
        as_an_ordinary_user(work)
    finally:
        (tmp_path / closed).chmod(0o700)
    assert (list(tmp_path.iterdir()), old.read_bytes()) == ([old], OLD.read_bytes())


def test_a_damaged_one_is_left_alone_and_its_entries_can_be_saved(gm, old, seat, tmp_path):
    old.write_bytes(torn := OLD.read_bytes() + b"torn")
    assert "cut short or garbled" in gm.play("verify")["error"]
    assert "damaged" in gm.refused("note later")
    gm.play(f"export {tmp_path / 'saved.jsonl'}")
    assert seat(tmp_path / "new.db").play(f"import {tmp_path / 'saved.jsonl'}")["head"] == HEAD
    assert (list(tmp_path.glob("*.bak")), old.read_bytes()) == ([], torn)


def test_a_copy_that_is_looked_at_or_merged_is_not_upgraded(gm, old, tmp_path):
    copy = shutil.copyfile(OLD, tmp_path / "campaign (copy).wyrd")
    gm.play("note later\nagenda")
    assert gm.play(f'merge "{copy}"')["merged"] == 0
    assert (list(tmp_path.glob("*copy*")), copy.read_bytes()) == ([copy], OLD.read_bytes())


def put_back_to_the_first_schema(gm):
    for statement in (
        "DROP TABLE pending_dice",
        "DROP INDEX versions_with_holds",
        "ALTER TABLE versions DROP COLUMN holds",
        "UPDATE alembic_version SET version_num = '0001'",
    ):
        sql(gm, statement)
    gm.client.close()


def test_dice_that_waited_in_the_old_cache_still_wait(any_gm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    any_gm.play("init Test --game fate\nadd Zird")
    asked, store = any_gm.refused("hit Zird 10d10000"), any_gm.client.campaign.store
    hands = sql(any_gm, "SELECT hands FROM pending_dice").scalar()
    snapshots.add(store, [SnapshotStore("dice in hand", str.encode, bytes.decode).pack(Snapshot(0, 0, hands))])
    put_back_to_the_first_schema(any_gm)
    assert any_gm.refused("hit Zird 10d10000") == asked


def test_on_a_server_another_role_can_save_it_before_the_upgrade_and_play_after(
    seat, postgres_server, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    owner = seat(postgres_server.new_database())
    head = owner.play("init Test --game fate\nadd Zird")["head"]
    postgres_server.sql("CREATE ROLE \"Second GM\" LOGIN PASSWORD 'secret'")
    sql(owner, 'GRANT ALL ON ALL TABLES IN SCHEMA public TO "Second GM"')
    put_back_to_the_first_schema(owner)

    second = seat(owner.address.replace("gm@", "Second%20GM:secret@"))
    assert "Ask its owner to open it once" in second.refused("note early")
    assert list(tmp_path.iterdir()) == []
    assert second.play("export saved.jsonl\nbackup copy.bak")["head"] == head

    assert owner.play("verify")["head"] == head
    assert seat("restored.wyrd").play(f"import {next(tmp_path.glob('wyrdlog-1.0001-*.jsonl'))}")["head"] == head
    assert second.refused("hit Zird 10d10000") == owner.refused("hit Zird 10d10000")
    assert second.entry("hit Zird 10d10000 --out") == 3
