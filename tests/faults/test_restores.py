"""A copy put in the ledger's place while a table has it open."""

import shutil
from pathlib import Path

import pytest

from wyrdlog.ledger.backends import File
from wyrdlog.refusal import Refusal

PARTY = "init Test --game freeform\nadd Ann hp=30"


@pytest.fixture(params=[shutil.move, shutil.copyfile, shutil.copy2])
def restore(request, gm):
    return lambda copy: request.param(copy, gm.address)


@pytest.fixture
def copy(gm, seat, tmp_path):
    """It and the ledger each have one write of their own, so SQLite's change counter is the same in both."""
    gm.play(PARTY)
    copy = shutil.copy(gm.address, tmp_path / "copy.bak")
    seat(copy).play("hit Ann 7")
    gm.play("hit Ann 1\nshow")
    assert copy.read_bytes()[24:28] == Path(gm.address).read_bytes()[24:28]
    return copy


def test_sheets_are_those_of_the_file_that_is_there(gm, copy, restore):
    restore(copy)
    gm.has("Ann", hp=23)


def test_a_write_overwrites_no_entry_of_the_restored_file(gm, seat, copy, restore):
    restore(copy)
    gm.play("hit Ann 2")
    seat(gm.address).has("Ann", hp=21)
    assert seat(gm.address).play("verify")["ok"]


def test_nor_does_it_where_the_file_system_shows_no_change(gm, seat, copy, monkeypatch):
    unchanged = File(Path(gm.address)).status()
    monkeypatch.setattr(File, "status", lambda file: unchanged)
    shutil.copyfile(copy, gm.address)
    gm.play("hit Ann 2")
    seat(gm.address).has("Ann", hp=21)


def test_another_campaign_in_its_place_keeps_a_sound_chain(gm, seat, tmp_path, restore):
    gm.play(PARTY)
    seat(tmp_path / "other.bak").play("init Other --game freeform\nadd Bo hp=9")
    restore(tmp_path / "other.bak")
    gm.play("hit Bo 2")
    assert seat(gm.address).play("verify")["ok"]


def test_while_there_is_no_ledger_lines_are_refused_and_then_play_goes_on(gm, copy, restore):
    (ledger := Path(gm.address)).unlink()
    with pytest.raises(Refusal, match="moved, replaced or deleted"):
        gm.play("hit Ann 1")
    assert not ledger.exists()
    ledger.write_bytes(copy.read_bytes()[:-4096])
    with pytest.raises(Refusal, match="damaged"):
        gm.play("hit Ann 1")
    restore(copy)
    assert gm.entry("hit Ann 1") == 4


def test_a_write_to_a_file_that_has_just_been_replaced_is_not_acknowledged(gm, copy):
    with pytest.raises(Refusal, match="replaced"), gm.client.all_or_nothing():
        gm.play("hit Ann 2")
        copy.replace(gm.address)
    gm.has("Ann", hp=23)


def test_an_older_schema_that_is_restored_is_upgraded(gm, copy, restore, next_release, tmp_path):
    next_release("op.execute('CREATE TABLE omens (text TEXT)')")
    restore(copy)
    gm.has("Ann", hp=23)
    assert len(list(tmp_path.glob("campaign.wyrd.*.bak"))) == 1
