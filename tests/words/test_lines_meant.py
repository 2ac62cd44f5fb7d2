"""Natural lines that are refused, and the line that each refusal offers in its place."""

import pytest

from wyrdlog.refusal import Refusal

FOREST = "init Test\nadd Nell corpus=11 anima=10 spiritus=12\nadd Bram corpus=11 anima=10 spiritus=12"
FIFTH = "init Test --game 5e\nadd Cora hp=20\nadd Bo hp=20\nadd Troll hp=50\ngain Cora gp 90"


def offered(gm, line):
    gm.refused(line)
    with pytest.raises(Refusal) as refusal:
        gm.reply(line)
    return refusal.value.next


@pytest.mark.parametrize(
    ("campaign", "typed", "meant"),
    [
        (FOREST, "check Nell anima difficult", "check Nell anima --vs difficult"),
        (FOREST, 'dispute 2 "she had cover"', 'dispute 2 --why "she had cover"'),
        (FOREST, "fight start --surprised Nell", "fight start Bram,Nell"),
        (FOREST, "recap", "export recap.md --players"),
        (FIFTH, "cast Cora bless Cora Bo", "cast Cora bless Cora,Bo"),
        (FIFTH, "cast Cora bless Cora Bo Troll --why luck", "cast Cora bless Cora,Bo,Troll --why luck"),
        (FIFTH, "gain Cora 50 gp", "gain Cora gp 50"),
        (FIFTH, "gain party 2d6 gold pieces --split", 'gain party "gold pieces" 2d6 --split'),
        (FIFTH, "spend Cora 5 gp --to Bo", "spend Cora gp 5 --to Bo"),
        (FIFTH, "hit Troll 10 fire magical --secret", "hit Troll 10 --type fire --magical --secret"),
        (FIFTH, "check Bo dex advantage --bonus -1", "check Bo dex --advantage --bonus=-1"),
        (FIFTH, "give Cora potion of healing", 'give Cora "potion of healing"'),
        (FIFTH, "give Cora 3 torches", "give Cora torches --count 3"),
    ],
)
def test_the_line_that_was_meant_is_offered_and_plays(gm, tmp_path, monkeypatch, campaign, typed, meant):
    monkeypatch.chdir(tmp_path)
    gm.play(campaign)
    assert offered(gm, typed).replace('"', "") == meant.replace('"', "")
    gm.play(offered(gm, typed))


def test_a_word_that_could_be_anything_gets_the_usage(gm):
    gm.play(FIFTH)
    assert offered(gm, "hit Troll 10 hard") == "hit NAME AMOUNT"


def test_a_journey_and_a_backup_are_explained(gm):
    gm.play(FOREST)
    assert offered(gm, "travel 3 hours") == "wait DURATION"
    assert "as in `wyrdlog backup ../january.wyrd`" in gm.refused("backup")


def test_plain_gear_makes_way_for_a_shield(gm):
    gm.play(FOREST)
    assert "drop it, and give it again" in gm.prose("give Nell Shield")
    gm.play(offered(gm, "give Nell Shield --shield shield"))
    gm.play("give Nell Shield --shield shield")
    assert "another name" in gm.refused("give Nell Shield --shield shield")


def test_a_number_below_a_maximum_that_was_not_given_is_pointed_out(gm):
    gm.play(FOREST)
    scores = "corpus=10 anima=10 spiritus=10"
    assert "`wyrdlog adjust Wolf max_vitality=4`" in gm.prose(f"add Wolf {scores} vitality=4")
    assert "maximum" not in gm.prose(f"add Fox {scores} vitality=4/9") + gm.prose(f"add Elk {scores}") + gm.prose("log")


@pytest.mark.parametrize(
    ("lasts", "left"),
    [
        ("4 weeks", "about 4 weeks"),
        ("10 days 6 seconds", "1 week 3 days"),
        ("2 days 5 hours", "about 2 days 5 hours"),
        ("8 hours", "about 8 hours"),
        ("1 minute", "9 rounds"),
    ],
)
def test_a_long_time_left_is_rounded_for_reading(gm, lasts, left):
    gm.play(f"{FOREST}\nafflict Nell maimed --for '{lasts}'\neffect Nell Hex check-=1 --for '{lasts}'\nwait 1 round")
    assert gm.prose("show Nell").count(f"for {left}") == 2


def test_a_feature_is_not_waiting_to_be_cured(gm):
    gm.play(FIFTH)
    assert gm.prose("learn Bo evasion").endswith("; with no time limit.")
