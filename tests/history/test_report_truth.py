"""A report names the right person, the right death and the right note."""

import pytest

from wyrdlog.projections.history import PAGE

HELD = "Ann would have lived, but the story stays as played from the end of entry 4, so the death stands."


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


@pytest.mark.parametrize(
    ("line", "opening"),
    [
        ("heal Ann 2 --from Bo", "Bo now heals Ann."),
        ("heal Ann,Bo 2", "Ann and Bo are now healed."),
        ("cure Ann Venom", "Ann is now cured of Venom."),
        ("cure Ann poisoned", "Ann is now cured of being poisoned."),
    ],
)
def test_care_that_is_inserted_is_a_plain_clause(gm, line, opening):
    gm.play("hit Ann,Bo 5\neffect Ann Venom damage+=1\nafflict Ann poisoned\nnote hush")
    assert story(gm, f"insert 7 '{line}'").startswith(opening)


@pytest.mark.parametrize(("between", "is_chained"), [("note hush", True), ("scene", False)])
def test_a_roll_in_a_later_scene_does_not_lead_when_a_fate_changes(gm, between, is_chained):
    gm.play(f"effect Ann Frail ac-=5\nattack Bo Ann --damage 1 --dice 2\n{between}\nattack Bo Ann --damage 25 --dice 8")
    assert story(gm, "undo 4").startswith("Without Frail, Bo's attack on Ann misses.") == is_chained


def test_a_death_save_is_not_filed_under_anothers_turn(gm):
    gm.play("add Cy hp=9\nfight start Bo,Ann,Cy\nhit Ann 25\nnext")
    told = gm.prose("amend 6 'hit Ann 12' --dice 20")
    assert "In round 1, Ann's death save succeeds on a total of 20, and Ann wakes." in told


def test_an_entry_that_no_longer_kills_says_how_it_leaves_them(gm):
    gm.play("hit Ann 8\nhit Ann 12")
    assert "The hit on Ann: Ann no longer dies, but is left dying." in gm.prose("undo 4")


# Holds


def test_a_held_death_is_not_judged_by_todays_sheet(gm):
    gm.play("hit Ann 25\nrevive Ann")
    assert story(gm, "undo 4 --until 4").endswith(HELD)
    assert story(gm, "undo") == "The hit on Ann counts again. Ann still dies."


def test_a_dry_run_finds_its_own_hold_far_back(gm):
    gm.play("hit Ann 25" + "\nnote hush" * PAGE)
    assert story(gm, "undo 4 --until 4 --dry-run").endswith(HELD)


def test_lifting_a_hold_tells_of_the_death_that_it_kept(gm):
    gm.play("hit Ann 25\nundo 4 --until 4")
    assert story(gm, "lift 5").endswith("Ann lives.")


def test_held_deaths_share_a_clause_and_the_moment_is_said_once(gm):
    gm.play("add Cy hp=40\nsession start\nhit Ann,Bo,Cy 25\nsession end")
    assert (
        "Ann and Bo would have lived, but the story stays as played from the end of session 1, so the deaths stand. "
        "The story also stays as played for Cy."
    ) in gm.prose("undo 6 --until s1")


def test_someone_whom_a_hold_finds_dying_is_not_said_to_have_lived(gm):
    gm.play("hit Ann 25")
    assert "Ann would still have been dying, but" in story(gm, "amend 4 'hit Ann 12' --until 4")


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


def test_a_death_just_after_the_fight_is_in_its_scene(gm):
    gm.play("fight start Ann,Bo\nhit Ann 1\nnext\nnext\nfight end\nkill Ann --cause thrown")
    assert story(gm, "undo 5").endswith("Ann still dies.")


def test_a_death_in_a_later_scene_is_told_if_its_cause_changes(gm):
    gm.play("hit Ann 5\nscene\nlearn Bo Doom 'hit 15' 'kill --cause curse'\nuse Bo Doom Ann")
    assert story(gm, "undo 4").endswith("Ann still dies, but of another cause.")


def test_someone_who_had_been_brought_back_simply_lives(gm):
    gm.play("hit Ann 25\nrevive Ann")
    assert story(gm, "undo 4").endswith("Ann lives, with no need to come back.")


def test_a_note_follows_the_clause_of_whom_it_names(gm):
    gm.play("hit Ann 25\nnote 'They bury Ann'")
    assert story(gm, "amend 4 --target Bo").endswith("Ann lives (see note 5), and Bo dies.")


def test_bystanders_gold_takes_one_line(gm):
    gm.play("add Cy hp=9\nadd Di hp=9\nhit Ann 25\ngain party gold 12 --split")
    told = gm.prose("undo 6")
    assert "10 hit points instead of 0 and 3 gold instead of 0" in told and "3 others differ today only in gold" in told


def test_a_kill_that_lapses_is_no_lost_harm_and_its_dispute_closes_with_undo(gm):
    gm.play("hit Ann 10\nkill Ann --cause drowning\ndispute 5 --why 'too harsh'")
    told = gm.prose("amend 4 'hit Ann 1'")
    assert "`wyrdlog undo 5` closes the dispute" in told and "Careful" not in told
    gm.play("undo 5")
    assert "too harsh" not in gm.prose("disputes")


# Sheets


def test_spell_slots_are_told_in_words(gm):
    gm.play("gain Ann slot1 2\nspend Ann slot1 1")
    assert story(gm, "undo 5").endswith("Ann now has 2 level-1 spell slots instead of 1.")


def test_gaining_or_losing_a_whole_sheet_is_one_difference(gm):
    gm.play("add Wa --bare")
    assert story(gm, "amend 4 'add Wa hp=5'").endswith("Wa now has a sheet.")
    assert story(gm, "amend 4 'add Wa --bare'").endswith("Wa no longer has a sheet.")
