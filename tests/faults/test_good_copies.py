"""A damaged ledger is found out, replaces no good copy, and can be recovered as `verify` says."""

import os
import re
from pathlib import Path

import pytest

from tests.store.tampering import tamper
from wyrdlog.refusal import Refusal

PARTY = "init Test --game freeform\nadd Ann hp=30\nsession start\nnote ferryman\nhit Ann 4"
OUTPUTS = ["backup out.bak", "export out.jsonl", "export out.csv", "export out.html", "export out.md"]


def flip_a_bit(path):
    path.write_bytes(path.read_bytes().replace(b"ferryman", b"ferrymao"))


def cut_a_block(path):
    os.truncate(path, path.stat().st_size - 4096)


def cut_a_byte(path):
    os.truncate(path, path.stat().st_size - 1)


def zero_an_index(path):
    path.write_bytes(path.read_bytes()[:-4096] + bytes(4096))


@pytest.fixture(params=[flip_a_bit, cut_a_block, cut_a_byte, zero_an_index])
def spoil(request, gm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gm.play(PARTY)

    def spoil():
        gm.client.close()
        request.param(Path(gm.address))

    return spoil


def test_no_output_of_a_damaged_ledger_replaces_a_good_one(gm, spoil, tmp_path):
    gm.play("\n".join(OUTPUTS))
    good = {path: path.read_bytes() for path in tmp_path.glob("out.*")}
    spoil()
    for line in OUTPUTS:
        with pytest.raises(Refusal, match="damaged") as refusal:
            gm.play(f"{line} --force")
        assert ".wyrdlog-" not in refusal.value.cause
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.suffix != ".wyrd"} == good


@pytest.mark.parametrize("line", [*OUTPUTS[:2], "export out.md --session 1"])
def test_nor_does_a_changed_entry_on_either_store(any_gm, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    any_gm.play(f"{PARTY}\n{line}\n{line} --force")
    good = Path(line.split()[1]).read_bytes()
    tamper(any_gm, "UPDATE entries SET author = 'Jo' WHERE number = 3")
    assert "entry 3 was changed" in any_gm.refused(f"{line} --force")
    assert Path(line.split()[1]).read_bytes() == good


def test_verify_finds_the_damage_and_its_advice_works(gm, spoil):
    spoil()
    found = gm.play("verify")
    assert (found["ok"], gm.reply("verify").exit_status) == (False, 1)
    save, bring_back = re.findall("`(.*?)`", found["hint"])
    gm.play(save)
    gm.client.close()
    Path(gm.address).unlink()
    kept = found["faults"][0]["entry"] - 1 if found["faults"] else 5
    assert gm.play(bring_back)["entries"] == kept
    assert (gm.entry("hit Ann 1"), gm.play("verify")["ok"]) == (kept + 1, True)
