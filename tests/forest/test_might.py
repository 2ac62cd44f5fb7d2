"""Might, for creatures and hazards."""

import pytest


@pytest.fixture(autouse=True)
def titan(gm):
    """Corpus is Tier III (Might 8), Anima is Tier II (Might 5), and Vitality is 12 + 10 + 7."""
    gm.play("add Titan corpus=26 anima=23 spiritus=10 --npc")


@pytest.mark.parametrize(
    ("roll", "target"),
    [
        ("corpus --from Titan", 22),
        ("anima --from Titan", 19),
        ("spiritus --from Titan", 13),
        ("corpus --might 4", 16),
        ("corpus --might 7", 19),
        ("corpus --might difficult", 16),
        ("corpus --might challenging", 19),
        ("corpus --might formidable", 22),
        ("corpus --might 1 --vs 20", 20),
        ("corpus --might 8 --advantage major", 16),
    ],
)
def test_the_tier_sets_the_least_target_before_advantage(rolled, roll, target):
    assert rolled(f"check Bo {roll} --dice 5")[1] == target


@pytest.mark.parametrize(
    ("hit", "vitality"),
    [("--from Titan", 6), ("--from Titan --to anima", 6), ("--from Titan --to spiritus", 11), ("--might 4", 10)],
)
def test_might_adds_to_damage_before_armour(gm, hit, vitality):
    gm.play(f"adjust Bo armour=3\n hit Bo 1 {hit}")
    gm.has("Bo", vitality=vitality)


def test_might_does_not_raise_the_critical_damage_check(gm):
    gm.play("hit Bo 10 --from Titan --dice 16")
    gm.has("Bo", vitality=0, corpus=10, conditions=[])


def test_an_attack_counts_the_targets_might_and_its_damage_the_attackers(gm, rolled):
    assert rolled("attack Mira Titan --dice 19") == (21, 22, False)
    assert rolled("attack Titan Mira --ranged --damage 1 --dice 3") == (13, 13, True)
    gm.has("Mira", vitality=5)


@pytest.mark.parametrize(
    ("save", "success", "vitality", "conditions"),
    [
        ("--might 4 --dice 20", True, 12, []),
        ("--might 5 --dice 19", True, 12, []),
        ("--might 5 --vs 25 --dice 20", True, 12, ["dizzied"]),
        ("--might 5 --half --dice 19", True, 8, []),
        ("--might 8 --dice 20", False, 1, ["concussed"]),
        ("--might 8 --bonus 2 --dice 20", True, 7, ["concussed"]),
    ],
)
def test_each_tier_bears_on_a_save(gm, rolled, save, success, vitality, conditions):
    assert rolled(f"save Bo anima --damage 3 {save}")[2] is success
    gm.has("Bo", vitality=vitality, conditions=conditions)


def test_a_natural_twenty_on_a_check_succeeds_against_any_tier(gm, rolled):
    assert rolled("check Bo corpus --from Titan --dice 20") == (20, 22, True)
    gm.has("Bo", conditions=[])


def test_a_tier_three_saves_own_condition_does_not_hinder_its_critical_damage_check(gm):
    gm.play("save Bo corpus --from Titan --damage 6 --dice 2,16")
    gm.has("Bo", corpus=10, conditions=["wounded"])


def test_a_repeated_save_faces_its_sources_might(gm):
    gm.play("afflict Bo restrained --from Titan --save corpus\n wait 1 round --dice 20")
    gm.has("Bo", conditions=["restrained", "wounded"])


def test_one_hit_cannot_fell_a_tier_three_creature(gm):
    gm.play("hit Titan 29 --dice 1,99")
    gm.has("Titan", vitality=1, corpus=26, conditions=["maimed"])
    gm.play("hit Titan 99")
    gm.has("Titan", vitality=1)
    gm.play("hit Titan 99 --slay --dice 1")
    gm.has("Titan", status="dead")


def test_a_lasting_loss_lowers_a_score_that_is_above_it(gm):
    gm.play("hit Titan 40 --dice 1,1")
    gm.has("Titan", corpus=25, max_corpus=25)


@pytest.mark.parametrize(
    ("line", "spent"),
    [
        ("hit Bo 1 --from Titan --defence Evasion", "Evasion"),
        ("hit Bo 1 --from Titan --absorb", "Absorb the Blow"),
        ("attack Titan Bo --defence Evasion --dice 1", "Evasion"),
    ],
)
def test_a_defence_against_tier_three_is_used_up(gm, line, spent):
    gm.play("give Bo targe --shield shield")
    assert f"{spent} is used up" in gm.prose(line)
