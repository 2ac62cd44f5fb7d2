"""What players are told of effects: all of their own open ones, and nothing of the rest."""

import json

import pytest

TABLE = "init Test --game 5e\nadd Ada hp=20\nadd Bo hp=20\nadd Orc hp=30 --npc\n"


def all_told(gm):
    return gm.prose("log --all --players") + json.dumps(gm.play("log --all --players"))


def test_they_can_follow_an_open_effect_to_its_end(gm):
    gm.play(f"{TABLE}fight start Ada,Orc\neffect Ada Aim attack+=1d4 --uses 2\neffect Ada Ward ac+=2 --for 1 round")
    gm.play("attack Ada Orc --damage 1 --dice 12,3\nnext\nnext\nattack Ada Orc --damage 1 --dice 12,2")
    told = gm.prose("log --players")
    for sentence in ("12 + 3 (Aim) = 15", "Aim has 1 use left", "Ada's Ward ends", "Ada's Aim is used up"):
        assert sentence in told


def test_their_own_save_has_its_target_whoever_is_next(gm):
    gm.play(f"{TABLE}fight start Ada,Orc\neffect Ada Sting --save con --vs 17\nnext --dice 3")
    assert "needed 17" in gm.prose("log --players")


@pytest.mark.parametrize(
    "lines",
    [
        "effect Ada Curse dex+=4 --secret\neffect Ada Mage ac=13+dex\ncure Ada Curse",
        "effect Ada Curse attack+=1 --uses 3 --secret\nattack Ada Bo --damage 1",
        "effect Ada Curse damage+=1 --optional --secret\nattack Ada Bo --damage 1 +curse --dice 2",
        "effect Ada Curse ac-=1 --secret\nhit Ada 1\nnote later\nundo 6 --until 7",
    ],
    ids=["cured", "used", "asked for", "put back by a hold"],
)
def test_a_secret_effect_is_never_named(gm, lines):
    gm.play(TABLE + lines)
    assert "curse" not in all_told(gm).lower()


def test_a_timing_track_does_not_show_when_an_unseen_foe_acts(gm):
    gm.play("init Test --game aetherfall\nadd Kael\nadd Sera\nadd Lurk --npc\nfight start Kael=1,Lurk=7,Sera=13")
    before = gm.text("show --players"), all_told(gm)
    assert gm.play("next --speed 20")["turn"] == "Lurk"
    assert all_told(gm) == before[1]
    assert "count 1, Kael's turn" in before[0] and "count 1, Kael's turn" in gm.text("show --players")
    gm.play("next\nnext")
    assert "Count 13: Sera's turn" in gm.text("log --players")


def test_who_is_next_is_counted_from_the_last_turn_that_they_saw(gm):
    gm.play(f"{TABLE}add Cy hp=9\nfight start Ada,Bo,Orc,Cy\nnext\nnext\nundo 7")
    assert "Then: Bo, Cy" in gm.text("show --players")


ROLLS_WITH_WIT = """
name = "Wit"
numbers.wit = { kind = "stat" }
check = { dice = "d20", succeeds = "over", vs = 10 }
save = { dice = "d20", succeeds = "under" }
"""


@pytest.mark.parametrize(
    ("sheet", "lowered", "roll", "seen"),
    [
        ("hp=9 dex=14", "dex", "save Ada dex", "d20 9 + 2 = 11, needed"),
        ("hp=9 dex=14", "dex", "check Ada stealth", "d20 9 + 2 = 11, needed"),
        ("hp=9 stealth=5", "stealth", "check Ada stealth", "d20 9 + 5 = 14, needed"),
        ("wit=12 --game FILE", "wit", "check Ada wit", "d20 9 + 12 = 21, needed"),
        ("wit=12 --game FILE", "wit", "save Ada wit", "d20 9, needed 12 or less"),
    ],
)
def test_a_secret_change_to_a_number_does_not_show_in_a_roll(gm, tmp_path, sheet, lowered, roll, seen):
    (path := tmp_path / "wit.toml").write_text(ROLLS_WITH_WIT)
    gm.play(f"init Test --game 5e\nadd Ada {sheet}".replace("FILE", f'"{path.as_posix()}"'))
    gm.play(f"effect Ada Curse {lowered}-=4 --secret")
    assert "Curse" in gm.prose(f"{roll} --dice 9")
    assert seen in gm.prose("log --players") and "curse" not in all_told(gm).lower()
