"""Exports, imports of them, and backups."""

import csv
import json
import threading

import pytest

from tests.store.tampering import tamper
from wyrdlog.refusal import Refusal

CAMPAIGN = """
init "Ælin's Road"
add "=cmd()" corpus=14 anima=10 spiritus=10
hit =cmd() 2d6 --dice 3,4 --why "@SUM(1)" --by +Jo
note "line\u2028break, \\"quoted\\"; 🎲" --secret
hit =cmd() 1
amend 3 --die 1=1
undo 5
insert 5 "roll 1d4-9 --dice 1"
note last
"""


@pytest.fixture
def gm(any_gm, tmp_path, monkeypatch, short_pages):
    monkeypatch.chdir(tmp_path)
    for line in CAMPAIGN.strip().split("\n"):
        any_gm.reply(line)
    any_gm.play("export out.jsonl")
    return any_gm


@pytest.fixture(params=["sqlite", "postgresql"])
def other(request, seat, tmp_path):
    """A GM at an empty place for a ledger, of either kind."""
    is_file = request.param == "sqlite"
    return seat(tmp_path / "other.wyrd" if is_file else request.getfixturevalue("postgres_server").new_database())


@pytest.fixture
def fresh(seat, tmp_path):
    return seat(tmp_path / "fresh.wyrd")


def test_a_campaign_goes_between_any_two_stores_with_the_same_head(gm, other, tmp_path):
    assert other.play("import out.jsonl")["added"] == 9
    assert [other.play(line) for line in ("verify", "log --all")] == [gm.play(line) for line in ("verify", "log --all")]
    other.play("export back.jsonl")
    assert (tmp_path / "back.jsonl").read_bytes() == (tmp_path / "out.jsonl").read_bytes()
    other.play("undo\nundo\nundo")
    other.has("=cmd()", vitality=8)


def test_a_longer_export_extends_it_and_a_diverged_one_is_refused(gm, other):
    other.play("import out.jsonl")
    gm.play("undo 3\nexport longer.jsonl")
    assert other.play("import longer.jsonl --dry-run")["added"] == 1
    assert [other.play(f"import {name}.jsonl")["added"] for name in ("longer", "longer", "out")] == [1, 0, 0]
    other.has("=cmd()", vitality=14)
    gm.play("note here\nexport diverged.jsonl")
    other.play("note there")
    assert "differ from entry 11 on" in other.refused("import diverged.jsonl")


def test_an_export_of_another_campaign_does_not_go_into_this_file(gm, fresh):
    fresh.play("init Mine")
    assert "already holds a campaign" in fresh.refused("import out.jsonl")


def test_a_dry_run_makes_no_ledger(gm, fresh, tmp_path):
    assert fresh.play("import out.jsonl --dry-run")["added"] == 9
    assert not (tmp_path / "fresh.wyrd").exists()


def resaved(tmp_path, change):
    lines = (tmp_path / "out.jsonl").read_text().split("\n")[:-1]
    (tmp_path / "changed.txt").write_text(change(lines), newline="")
    return "import changed.txt"


@pytest.mark.parametrize(
    "change",
    [
        lambda lines: "\N{BYTE ORDER MARK}\r\n" + "\r\n\r\n".join(lines),
        lambda lines: "\n".join(json.dumps(json.loads(line), sort_keys=True) for line in lines),
    ],
)
def test_an_export_survives_being_saved_again(gm, fresh, tmp_path, change):
    assert fresh.play(resaved(tmp_path, change))["head"] == gm.play("verify")["head"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda lines: "\n".join(lines).replace("+Jo", "Kit"), "line 3: entry 3 has been changed"),
        (lambda lines: "\n".join(lines[:4] + lines[5:]), "line 5: entry 5 should come next"),
        (lambda lines: "\n".join(["# my campaign", *lines]), "line 1: Invalid JSON"),
        (lambda lines: "\n".join(lines).replace('Z"', '+00:00"'), "line 1: at: it is not as wyrdlog wrote it"),
        (lambda lines: "\n".join(lines[1:]), "line 1: entry 1 should come next"),
        (lambda lines: "\n".join(lines)[:-30], "line 9: Invalid JSON"),
        (lambda lines: "\n".join([*lines[:8], lines[8].replace('"wyrdlog":2', '"wyrdlog":3,"moon":1')]), "format 3"),
    ],
)
def test_a_spoilt_export_is_refused_whole_naming_the_line(gm, fresh, tmp_path, change, cause):
    with pytest.raises(Refusal, match=cause):
        fresh.play(resaved(tmp_path, change))
    assert not (tmp_path / "fresh.wyrd").exists()


@pytest.mark.parametrize(
    "damage", ["UPDATE entries SET events = 'x' WHERE number = 5", "DELETE FROM entries WHERE number = 5"]
)
def test_from_a_damaged_ledger_export_saves_all_that_is_sound(gm, fresh, damage):
    tamper(gm, damage, "DELETE FROM snapshots")
    saved = gm.play("export saved.jsonl")
    assert (saved["ok"], saved["entries"], [fault["entry"] for fault in saved["faults"]]) == (False, 8, [5])
    restored = fresh.play("import saved.jsonl")
    assert (restored["added"], restored["skipped"], fresh.play("verify")["ok"]) == (4, 4, True)


def test_the_whole_ledger_is_never_exported_for_players(gm):
    assert "whole ledger" in gm.refused("export players.jsonl --players")


def test_a_spreadsheet_keeps_text_as_text_and_numbers_as_numbers(gm, tmp_path):
    gm.play("export out.csv\nexport players.csv --players")
    whole, public = (
        {row["entry"]: row for row in csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines())}
        for name in ("out.csv", "players.csv")
    )
    hit = whole["3"]
    assert [hit[key] for key in ("characters", "by", "why", "faces", "harm")] == [
        "'=cmd()",
        "'+Jo",
        "'@SUM(1)",
        "1 4",
        "5",
    ]
    assert hit["text"].startswith("'=cmd() is hit")
    assert (whole["5"]["standing"], whole.keys() - public.keys()) == ("struck", {"4"})
    assert '"roll","stands","","d4","1",-8,' in (tmp_path / "out.csv").read_text()


def test_a_backup_during_play_is_a_sound_ledger(gm, seat, tmp_path):
    writer, stop = seat(gm.address), threading.Event()

    def keep_playing():
        while not stop.wait(0.002):
            writer.play("note more\nundo")

    (playing := threading.Thread(target=keep_playing)).start()
    try:
        heads = [gm.play(f"backup copy{n}.bak")["head"] for n in range(4)]
    finally:
        stop.set()
        playing.join()
    for n, head in enumerate(heads):
        found = seat(tmp_path / f"copy{n}.bak").play("verify")
        assert (found["ok"], found["healed"], found["head"]) == (True, False, head)
        assert gm.play(f"verify --head {head}")["ok"]
    assert "--force" in gm.refused("backup copy0.bak")


def test_a_backup_never_replaces_the_ledger(fresh):
    fresh.play("init Test")
    assert "the ledger itself" in fresh.refused(f"backup {fresh.address} --force")
