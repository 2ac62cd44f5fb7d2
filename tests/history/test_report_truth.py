"""A report names the right person, the right death and the right note."""

import pytest

from wyrdlog.projections.history import PAGE


@pytest.fixture
def gm(gm):
    gm.play("init Test --game 5e\nadd Ann hp=10\nadd Bo hp=10")
    return gm


def story(gm, line):
    return gm.play(line)["story"]


# Titles


def test_an_attack_is_the_attackers_though_the_victim_rolls_too(gm):
    gm.play("concentrate Ann Bless\nattack Bo Ann --damage 2 --dice 15,15")
    assert story(gm, "undo 5").startswith("Bo's attack on Ann is taken back.")


def test_the_partys_save_says_which(gm):
    gm.play("save party dex --vs 13 --dice 5,15")
    assert story(gm, "undo 4").startswith("The party's Dexterity save is taken back.")


def test_aid_is_to_the_patient_whether_or_not_it_works(gm):
    gm.play("hit Ann 10\naid Ann --healer Bo --dice 9\nsave Ann death --dice 1\nsave Ann death --dice 3")
    assert story(gm, "amend 5 --die 1=10 --dice 2").startswith("Bo's Medicine check now succeeds.")
    assert "The aid to Ann is taken back." in story(gm, "undo 5")


def test_an_entry_with_no_title_is_known_by_its_first_line(gm):
    gm.play("pool Ann ki 4")
    assert story(gm, "undo 4").startswith("\"Ann's ki holds 4")


def test_an_effect_says_whom_it_was_on(gm):
    gm.play("effect Ann Venom damage+=1")
    assert story(gm, "undo 4").startswith("Venom on Ann is taken back.")


def test_an_action_at_another_target_says_so(gm):
    gm.play("add Ghoul hp=9\nlearn Ghoul Bite 'hit 3'\nuse Ghoul Bite Ann")
    assert story(gm, "amend 6 --target Bo").startswith("Ghoul's Bite now falls on Bo instead of Ann.")


def test_one_attack_of_two_says_which(gm):
    gm.play("learn Bo Flurry 'attack --damage 2' 'attack --damage 2'\nuse Bo Flurry Ann --dice 19,10")
    assert "Bo's second attack on Ann misses." in story(gm, "insert 5 'effect Ann Cover ac+=2'")


# Holds


def test_a_held_death_is_not_judged_by_todays_sheet(gm):
    gm.play("hit Ann 25\nrevive Ann")
    assert story(gm, "undo 4 --until 4").endswith("Ann's death in entry 4 still counts, as played.")
    assert story(gm, "undo") == "The hit on Ann counts again. Ann still dies."


def test_a_dry_run_finds_its_own_hold_far_back(gm):
    gm.play("hit Ann 25" + "\nnote hush" * PAGE)
    assert story(gm, "undo 4 --until 4 --dry-run").endswith("Ann's death in entry 4 still counts, as played.")


def test_lifting_a_hold_tells_of_the_death_that_it_kept(gm):
    gm.play("hit Ann 25\nundo 4 --until 4")
    assert story(gm, "lift 5").endswith("Ann lives.")


def test_a_hold_says_from_when(gm):
    gm.play("session start\nhit Ann 3\nsession end")
    assert story(gm, "undo 5 --until s1").endswith("For Ann, everything after session 1 stays as it was played.")


# Fates and notes


def test_someone_who_is_left_dying_is_not_said_to_live(gm):
    gm.play("hit Ann 25")
    assert story(gm, "amend 4 'hit Ann 12'").endswith("Ann no longer dies, but is still dying.")


def test_a_later_death_is_told_and_keeps_its_notes(gm):
    gm.play("hit Ann 25\nnote 'They carry Ann'\nrevive Ann\nhit Ann 25\nnote 'They bury Ann'")
    reply = gm.play("undo 4")
    assert reply["story"].endswith("Ann no longer dies in entry 4, but still dies in entry 7: see note 5.")
    assert reply["notes"] == [5]


@pytest.mark.parametrize(("between", "is_told"), [("note hush", True), ("scene", False), ("wait 1h", False)])
def test_someone_who_still_dies_in_that_scene_is_said_to(gm, between, is_told):
    gm.play(f"hit Ann 1\n{between}\nhit Ann 25")
    assert story(gm, "undo 4").endswith("Ann still dies.") == is_told


def test_a_note_follows_the_clause_of_whom_it_names(gm):
    gm.play("hit Ann 25\nnote 'They bury Ann'")
    assert story(gm, "amend 4 --target Bo").endswith("Ann lives (see note 5), and Bo dies.")


def test_bystanders_gold_takes_one_line(gm):
    gm.play("add Cy hp=9\nadd Di hp=9\nhit Ann 25\ngain party gold 12 --split")
    told = gm.prose("undo 6")
    assert "Ann now has 3 gold instead of 0" in told and "3 others differ today only in gold" in told


def test_a_kill_that_lapses_is_no_lost_harm_and_its_dispute_closes_with_undo(gm):
    gm.play("hit Ann 10\nkill Ann --cause drowning\ndispute 5 --why 'too harsh'")
    told = gm.prose("amend 4 'hit Ann 1'")
    assert "`wyrdlog undo 5` closes the dispute" in told and "Careful" not in told
    gm.play("undo 5")
    assert "too harsh" not in gm.prose("disputes")


# Sheets


def test_gaining_or_losing_a_whole_sheet_is_one_difference(gm):
    gm.play("add Wa --bare")
    assert story(gm, "amend 4 'add Wa hp=5'").endswith("Wa now has a sheet.")
    assert story(gm, "amend 4 'add Wa --bare'").endswith("Wa no longer has a sheet.")
