"""Sheets and replies that can be read aloud."""

import re

import pytest

from wyrdlog.app.text.actions import in_full
from wyrdlog.rules.game import mechanics_named


@pytest.fixture
def fifth(gm):
    gm.play("init Test --game 5e\nadd Wren hp=20\nadd Hag hp=50 --npc")
    return gm


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("arm Wren dagger 1d4+2 --bonus 4 --type piercing", "Dagger +4, 1d4+2 piercing"),
        ("arm Wren sling 1d4 --bonus=-1 --ranged --knock-out", "Sling -1, 1d4, ranged, to knock out"),
        ("arm Wren brand 1d8[slashing]+1d6[fire] --magical", "Brand 1d8 slashing + 1d6 fire, magical"),
        (
            "learn Wren Blast 'save dex --vs 13 --damage 3d6 --half' 'else afflict prone --ends-after target'",
            "Blast: Dex save against 13, 3d6, half on a success; otherwise prone, until the target's next turn ends",
        ),
        (
            "learn Wren Ward 'self effect Stone Skin ac+=2 resist=fire --for 1 minute' '2x heal 1d4'",
            "Ward: on themselves, Stone Skin (AC +2, resists fire), for 1 minute; heals 1d4 twice",
        ),
        ("effect Wren Burning --each-turn 'hit 1d4 --type fire'", "Burning: deals 1d4 fire each turn"),
    ],
)
def test_an_attack_or_an_action_is_told_without_its_options(fifth, line, words):
    assert words in fifth.prose(line)
    assert words in fifth.prose("show Wren")


def test_no_line_of_a_monster_in_the_book_is_told_with_an_option():
    book = mechanics_named("5e").book
    told = [in_full(action._replace(leaves="")) for name in book.foes() for action in book.foe(name, "5e").actions]
    assert len(told) > 1000
    assert [text for text in told if re.search(r"--|[][=]", text)] == []


@pytest.mark.parametrize(
    ("condition", "gained", "ended"),
    [
        ("shield", "Wren has the condition Shield.", "The condition Shield ends."),
        ("speed", "Wren has the condition Speed.", "The condition Speed ends."),
        ("blessing", "Wren has the condition Blessing.", "The condition Blessing ends."),
        ("hexed", "Wren is hexed.", "No longer hexed."),
        ("prone", "Wren is prone.", "No longer prone."),
        ("on fire", "Wren is on fire.", "No longer on fire."),
    ],
)
def test_only_an_adjective_follows_is(fifth, condition, gained, ended):
    assert fifth.prose(f"afflict Wren {condition}").endswith(gained)
    assert fifth.prose(f"cure Wren {condition}").endswith(ended)


def test_a_report_has_no_noun_after_is_and_no_options(fifth):
    fifth.play("note first")
    assert "has the condition Shield" in fifth.prose("insert 4 'afflict Wren shield' --full")
    assert 'has the attack "Dagger +4, 1d4"' in fifth.prose("insert 4 'arm Wren dagger 1d4 --bonus 4' --full")


def test_only_the_gm_is_told_who_did_it_in_secret(fifth):
    fifth.play("learn Hag Grip 'afflict grappled'")
    assert "from Hag, until Hag is out of action" in fifth.prose("use Hag Grip Wren --secret")
    for line in ("show Wren", "agenda", "log"):
        assert "someone" not in fifth.prose(line)
        assert "Hag" not in fifth.prose(f"{line} --players")
    assert "from someone" in fifth.prose("show Wren --players")


def test_hungry_days_tell_the_failures_and_count_the_rest(gm):
    gm.play("init Test\nadd Cub corpus=10 anima=10 spiritus=10 --count 3\ndeprive party food")
    for told in (gm.prose(f"wait 2 days --dice {','.join(['15'] * 9 + ['2'] + ['15'] * 11)}"), gm.prose("log -n 1")):
        assert told.count("Save against deprivation") == 1
        assert "Failed. Fatigue 0 -> 1" in told
        assert "20 saves were passed, and changed nothing: `wyrdlog log --entry 4` has them." in told
    assert gm.prose("log --entry 4").count("Success.") == 20


def test_a_save_that_ends_something_is_always_told(fifth):
    fifth.play("add Ada hp=9 --count 3\nafflict Ada* poisoned --save con --vs 10")
    assert fifth.prose("wait 1 round --dice 15,15,15").count("Success.") == 3


def test_an_item_is_found_by_any_of_its_words(gm):
    gm.play("init Test\nadd Mira corpus=10 anima=10 spiritus=10")
    gm.play("give Mira 'silver key'\ngive Mira 'stuffed monkey'\ngive Mira 'old keystone'\ngive Mira 'old rope'")
    assert "could be silver key or old keystone" in gm.refused("drop Mira ke")
    gm.play("kill Mira --cause cold\nrecurse Mira --keep key --dice 20\necho Mira item rope")
    gm.has("Mira", items=["silver key", "old rope"])
