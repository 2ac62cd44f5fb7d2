"""A file with a corrupt block, or cut short: every verb answers or refuses, and `verify` is not fooled."""

import shutil
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import pytest

from tests.faults.scale import scaled
from tests.gm import GM
from tests.store.tampering import tamper
from wyrdlog.refusal import Refusal

BLOCK = 4096
CAMPAIGN = (
    "init Test\nadd Mira corpus=14 anima=10 spiritus=10\nadd Ann hp=30 --game freeform\nsession start"
    + "\nhit Mira 1\nheal Mira 1\nhit Ann 1d4 --dice 2" * 12
    + "\nundo 7\ninsert 9 note forgotten\ndispute 8 --why no\nkill Mira --cause cold"
    + "\nadd Ada hp=9 --game 5e\nadd Bea --game cairn\nhit Ada,Bea 2\nundo 11 --only Ada\nstats\nlog --grep cold"
)
LINES = """
show; show Ann --at 9; show --at s1; show --at 2100-01-01; log --all; log Ann; log --grep cold; replay; audit Mira
stats; disputes; rule; export out.jsonl --force; export out.csv --force; export out.html --force; export out.md --force
backup out.bak --force; hit Ann 1; undo; redo; undo 10; amend 13 hit Ann 3; insert 6 note late; uphold 8
agenda; search cold; bestiary; lift 48; merge laptop.wyrd
import sound.jsonl; run script.txt; init Other; verify; rebuild
""".strip().replace("\n", "; ")


def in_use(data):
    return [at for at, byte in enumerate(data) if byte]


def zeroed(data, random):
    start = random.choice(in_use(data)) // BLOCK * BLOCK
    return data[:start] + bytes(BLOCK) + data[start + BLOCK :]


def scrambled(data, random):
    start = random.choice(in_use(data)) // 512 * 512
    return data[:start] + random.randbytes(512) + data[start + 512 :]


def flipped(data, random):
    spoilt = bytearray(data)
    for at in random.sample(in_use(data), 4):
        spoilt[at] ^= 1 << random.randrange(8)
    return bytes(spoilt)


def cut_short(data, random):
    return data[: random.choice([random.randrange(len(data)), random.randrange(0, len(data), BLOCK)])]


@pytest.mark.parametrize("spoil", [zeroed, scrambled, flipped, cut_short])
def test_no_verb_ends_in_a_traceback(gm, tmp_path, monkeypatch, short_pages, spoil):
    monkeypatch.chdir(tmp_path)
    Path("script.txt").write_text("stats\nhit Ann 1\n")
    head = gm.play(f"{CAMPAIGN}\nexport sound.jsonl")["head"]
    assert gm.play(f"verify --head {head}")["ok"]
    with closing((laptop := GM(shutil.copy(gm.address, "laptop.wyrd"))).client):
        laptop.play("hit Ann 2\nundo 13")
    entries = list(gm.client.campaign.store.entries(1, 100))
    sound, noticed = Path(gm.address).read_bytes(), 0
    for seed in range(scaled(2, 50)):
        Path(address := f"spoilt{seed}.wyrd").write_bytes(spoil(sound, Random(seed)))
        is_passed = False
        with closing((reader := GM(address)).client):
            with suppress(Refusal):
                is_passed = reader.play(f"verify --head {head}")["ok"]
            assert not is_passed or list(reader.client.campaign.store.entries(1, 100)) == entries, seed
        noticed += not is_passed
        Path(address).write_bytes(spoil(sound, Random(seed)))  # with its caches not yet healed
        for line in LINES.split("; "):
            with closing((reader := GM(address)).client):
                try:
                    reader.play(line)
                except Refusal as refusal:
                    assert refusal.cause and refusal.hint
                except Exception as error:
                    error.add_note(f"seed {seed}: {line}")
                    raise
    assert noticed
    print(f"\n{noticed} of {seed + 1} failed `verify`")


def test_from_a_file_cut_short_export_saves_what_is_left_and_nothing_is_written(gm, tmp_path):
    with gm.client.all_or_nothing():
        gm.play("init Test" + f"\nnote {'x' * 300}" * 190)
    gm.play(f"export {tmp_path / 'whole.jsonl'}")
    gm.client.close()
    left = Path(gm.address).read_bytes()[: -3 * BLOCK]
    Path(gm.address).write_bytes(left)
    saved = gm.play(f"export {tmp_path / 'saved.jsonl'}")
    assert not saved["ok"] and 150 < saved["entries"] < 191
    whole, kept = ((tmp_path / name).read_text().splitlines() for name in ("whole.jsonl", "saved.jsonl"))
    assert kept[:150] == whole[:150]
    with pytest.raises(Refusal, match="cut short"):
        gm.play("note more")
    assert Path(gm.address).read_bytes() == left


@pytest.mark.parametrize("change", ["at = '2027-02-31T00:00:00Z'", "verb = 'unto'"])
def test_an_entry_that_reads_as_nonsense_is_named(any_gm, change):
    any_gm.play("init Test\nnote one\nundo 2")
    tamper(any_gm, f"UPDATE entries SET {change} WHERE number = 3")
    assert "damaged: entry 3 was changed" in any_gm.refused("log")


def test_a_bug_is_not_blamed_on_a_sound_ledger(gm, monkeypatch):
    gm.play("init Test")
    monkeypatch.setattr("wyrdlog.app.text.entries.local_time", int)
    with pytest.raises(ValueError, match="invalid literal"):
        gm.play("log")
