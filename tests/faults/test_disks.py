"""A full disk and a read-only place lose nothing, and say what is wrong."""

import ctypes
import os
import resource
import shutil
import signal
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import event

from tests.faults.children import Child
from tests.gm import GM
from tests.postgres import AS_ROOT
from tests.store.tampering import sql, tamper
from wyrdlog.refusal import Refusal

PARTY = "init Test --game freeform\nadd Ann hp=30" + "\nhit Ann 1" * 10 + "\nundo 3"
LONG_NOTE = "note " + "x" * 9000
OUTPUTS = ["export out.jsonl", "export out.csv", "export out.html", "export out.md", "backup out.bak"]
LIBC = ctypes.CDLL(None, use_errno=True)
CLONE_NEWNS, MS_REC, MS_PRIVATE = 0x20000, 0x4000, 0x40000
CAPABILITIES_VERSION = 0x20080522


def as_an_ordinary_user(work):
    """Root ignores permissions, so the child gives up its capabilities. Keeping its id, it can still import."""

    def run():
        if AS_ROOT:
            assert LIBC.capset((ctypes.c_uint32 * 2)(CAPABILITIES_VERSION, 0), (ctypes.c_uint32 * 6)()) == 0
        work()

    Child(run).result()


def mount_a_small_disk(folder):
    """In a mount namespace of this process's own, so that it goes when the process does. False if not allowed."""
    return (
        hasattr(LIBC, "unshare")
        and LIBC.unshare(CLONE_NEWNS) == 0
        and LIBC.mount(b"none", b"/", None, MS_REC | MS_PRIVATE, None) == 0
        and LIBC.mount(b"tmpfs", bytes(folder), b"tmpfs", 0, b"size=1m") == 0
    )


@contextmanager
def filled_up(room):
    with suppress(OSError), Path("ballast").open("wb", buffering=0) as ballast:
        while ballast.write(bytes(4096)):
            pass
    os.truncate("ballast", Path("ballast").stat().st_size - room)
    yield
    Path("ballast").unlink()


@contextmanager
def size_limited(room):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    yield
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.fixture(params=[filled_up, size_limited])
def on_a_small_disk(request, tmp_path):
    """Runs work in a child, in a folder of its own. The work is given `with_room(bytes)`, a context."""

    def on_a_small_disk(work):
        def run():
            (disk := tmp_path / "disk").mkdir()
            if request.param is filled_up and not mount_a_small_disk(disk):
                return False
            os.chdir(disk)
            work(request.param)
            return True

        if not Child(run).result():
            pytest.skip("may not mount a tmpfs; the file size limit stands in for it")

    return on_a_small_disk


def names_in(folder="."):
    return {path.name for path in Path(folder).iterdir()} - {"ballast"}


def cause_of(gm, line):
    with pytest.raises(Refusal) as refusal:
        gm.play(line)
    return refusal.value.cause


def says_full(cause):
    return any(words in cause for words in ("no room", "may be full", "No space left", "too large"))


@pytest.mark.parametrize("line", [LONG_NOTE, f"insert 4 {LONG_NOTE}"], ids=["write", "correction"])
def test_a_full_disk_refuses_a_write_and_play_goes_on_once_there_is_room(on_a_small_disk, line):
    def work(with_room):
        gm = GM("campaign.wyrd")
        last = gm.play(PARTY)
        with with_room(150_000):
            with pytest.raises(Refusal) as refusal:
                for _ in range(200):
                    last = gm.play(line)
            assert says_full(refusal.value.cause), refusal.value
            assert last["entry"] > 13
            assert GM(gm.address).play("verify")["head"] == last["head"]
        assert gm.entry(line) == last["entry"] + 1
        assert gm.play("verify")["healed"] is False

    on_a_small_disk(work)


@pytest.mark.parametrize("room", [0, 8192])
def test_init_on_a_full_disk_leaves_nothing(on_a_small_disk, room):
    def work(with_room):
        with with_room(room):
            assert says_full(cause := cause_of(GM("campaign.wyrd"), "init Test")), cause
            assert names_in() == set()
        assert GM("campaign.wyrd").entry("init Test") == 1

    on_a_small_disk(work)


def test_an_output_that_does_not_fit_keeps_the_file_that_it_would_replace(any_gm, on_a_small_disk):
    any_gm.play(f"{PARTY}\n{LONG_NOTE}")
    any_gm.client.close()

    def work(with_room):
        for line in OUTPUTS:
            (path := Path(line.split()[1])).write_text("last week's")
            with with_room(4096):
                assert says_full(cause := cause_of(any_gm, f"{line} --force")), cause
            assert ".wyrdlog-" not in cause and any_gm.address not in cause, "it blames the wrong file"
            assert (names_in(), path.read_text()) == ({path.name}, "last week's")
            path.unlink()

    on_a_small_disk(work)


def test_an_upgrade_with_no_room_for_its_backup_changes_nothing(gm, on_a_small_disk, next_release):
    gm.play(PARTY)
    gm.client.close()
    next_release("op.execute('CREATE TABLE omens (text TEXT)')")

    def work(with_room):
        shutil.copy(gm.address, "old.wyrd")
        with with_room(8192):
            assert says_full(cause := cause_of(GM("old.wyrd"), "show")), cause
        assert (names_in(), Path("old.wyrd").read_bytes()) == ({"old.wyrd"}, Path(gm.address).read_bytes())

    on_a_small_disk(work)


def test_a_script_stays_whole_when_the_disk_fills_under_a_cache_that_it_could_do_without(gm, tmp_path, short_pages):
    """SQLite rolls the whole transaction back, and a reader shrugs off a cache that it cannot save."""
    gm.play(PARTY)
    (script := tmp_path / "script.txt").write_text("stats\nhit Ann 1\nhit Nobody 1\n")
    connection = gm.client.campaign.store.database.connection

    @event.listens_for(connection, "before_cursor_execute", retval=True)
    def outgrow_the_disk(connection, cursor, statement, parameters, context, is_many):
        if statement.startswith("INSERT INTO snapshots") and not next(attempts):
            return "INSERT INTO topics VALUES (1, zeroblob(1000000), 0)", [()] if is_many else ()
        return statement, parameters

    attempts = count()
    sql(gm, "PRAGMA max_page_count = 100")
    assert "no room" in gm.refused(f"run {script}")


@pytest.fixture(params=["file", "folder"])
def make_read_only(request, tmp_path):
    path = tmp_path / "campaign.wyrd" if request.param == "file" else tmp_path
    yield lambda: path.chmod(0o500)
    path.chmod(0o700)


@pytest.mark.parametrize(
    "staleness", [[], ["UPDATE snapshots SET projection = 'old ' || projection"], ["DELETE FROM snapshots"]]
)
def test_a_read_only_ledger_refuses_writes_and_can_be_read(
    gm, tmp_path_factory, short_pages, make_read_only, staleness
):
    reads = ["show", "show Ann --at 6", "log Ann --all", "log --grep hit", "replay", "stats", "undo 5 --dry-run"]
    gm.play(PARTY)
    expected, elsewhere = [gm.play(line) for line in reads], tmp_path_factory.mktemp("elsewhere")
    tamper(gm, *staleness)
    before = Path(gm.address).read_bytes()
    make_read_only()

    def work():
        for line in ("hit Ann 1", "undo", "amend 4 hit Ann 2", "rebuild"):
            assert "read-only" in gm.refused(line)
        assert [gm.play(line) for line in reads] == expected
        if staleness:
            assert "The entries are sound" in gm.refused("verify")
        else:
            assert gm.play("verify")["ok"]
        os.chdir(elsewhere)
        gm.play("\n".join(OUTPUTS))
        assert GM("out.bak").entry("hit Ann 1") == 14

    as_an_ordinary_user(work)
    assert Path(gm.address).read_bytes() == before


def test_nothing_can_be_made_in_a_read_only_folder(gm, tmp_path):
    gm.play(PARTY)
    gm.client.close()
    (kept := tmp_path / "kept").mkdir(0o500)

    def work():
        os.chdir(kept)
        assert "read-only" in cause_of(GM("new.wyrd"), "init Test")
        for line in OUTPUTS:
            assert f"{line.split()[1]}: Permission denied" in gm.refused(line)

    as_an_ordinary_user(work)
    assert names_in(kept) == set()


@pytest.mark.parametrize("closed", ["campaign.wyrd", "."])
def test_a_ledger_that_may_not_be_read_says_so(gm, tmp_path, closed):
    gm.play(PARTY)
    gm.client.close()
    (tmp_path / closed).chmod(0)

    def work():
        for line in ("show", "init Test"):
            assert "no permission" in cause_of(gm, line)

    try:
        as_an_ordinary_user(work)
    finally:
        (tmp_path / closed).chmod(0o700)
