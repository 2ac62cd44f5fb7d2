"""What a GM types before looking it up, and how the replies read."""

import pytest


@pytest.mark.parametrize(("skill", "total"), [("stealth", 12), ("'sleight of hand'", 12), ("percep", 10), ("int", 10)])
def test_a_skill_stands_for_its_ability(gm, skill, total):
    assert gm.play(f"check Ada {skill} --dice 10")["total"] == total


def test_a_number_may_be_given_by_its_full_name(gm):
    gm.play("add Ben hit_points=9 Dexterity=16 armor-class=14\nhit Ben 5\nspend Ben hd --dice 2")
    gm.has("Ben", hp=6, dex=16, ac=14, hit_dice=0)


def test_spending_a_hit_die_never_shrinks_the_die(gm):
    assert "hit_dice" in gm.refused("spend Ada hit_die")


@pytest.mark.parametrize(("slip", "meant"), [("posioned", "poisoned"), ("stuned", "stunned"), ("grapled", "grappled")])
def test_a_misspelt_condition_is_not_taken_for_one_of_the_tables_own(gm, slip, meant):
    assert f"Did you mean {meant}?" in gm.refused(f"afflict Ada {slip}")


def test_a_word_that_is_only_like_a_condition_is_the_tables_own(gm):
    gm.play("afflict Ada charged\nafflict Ada harmed\nafflict Ada blessed")
    gm.has("Ada", conditions=["charged", "harmed", "blessed"])


def test_aid_needs_no_word_for_its_only_kind(gm):
    gm.play("hit Ada 20\naid Ada --healer Orc --dice 15,1")
    gm.has("Ada", status="stable")


def test_healing_the_fallen_names_them_first(gm):
    gm.play("concentrate Ada hold person")
    assert "Concentration on hold person ends." in gm.prose("hit Ada 20")
    assert "Ada: Hit points 0 -> 3. Awake, but prone." in gm.text("heal Ada 3")


@pytest.mark.parametrize(
    ("line", "die"),
    [("attack Ada Orc --damage 1d8 --dice 19", "d8 for Ada's damage"), ("heal Ada 1d4", "d4 for the healing")],
)
def test_a_die_is_asked_for_by_what_it_is_for(gm, line, die):
    gm.play("rule dice=table")
    assert die in gm.refused(line)


def test_the_log_says_which_die_was_the_damage(gm):
    attack = gm.entry("attack Ada Orc --damage 1d8 --dice 19,5")
    assert "d8 5: Ada's damage" in gm.text(f"log --entry {attack}")


def test_help_is_in_full_for_the_game_that_is_played(gm):
    told = gm.text("help check")
    assert "--hearing" in told and "Bleak Forest: wyrdlog check NAME ATTRIBUTE" in told
    assert "--might" not in told
