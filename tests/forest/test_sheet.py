"""Attributes, and what follows from them."""

import pytest


def test_attributes_left_out_are_rolled_in_order(gm):
    gm.play("add Cy anima=9 --dice 6,5,5,1,2,3")
    gm.has("Cy", corpus=16, anima=9, spiritus=6, vitality=13, armour=0, doom=6, degree=1, echoes=0)


def test_each_score_has_its_modifier(gm, rolled):
    scores = {-4: (0, 1, 2), -3: (3, 4), -2: (5, 6), -1: (7, 8), 0: (9, 10, 11), 1: (12, 13), 2: (14, 15)}
    scores |= {3: (16, 17), 4: (18,), 5: (19, 20), 6: (21, 22), 7: (23,), 8: (24,), 9: (25,), 14: (30,)}
    for modifier, band in scores.items():
        for score in band:
            gm.play(f"adjust Bo anima={score}/30")
            assert rolled("save Bo anima --dice 10")[0] == 10 + modifier, score


@pytest.mark.parametrize(
    ("stats", "vitality"),
    [
        ("corpus=1 anima=1 spiritus=1", 1),
        ("corpus=19 anima=19 spiritus=19", 24),
        ("corpus=19 anima=19 spiritus=19 --npc", 27),
        ("corpus=10 anima=10 spiritus=10 max_vitality=40", 40),
    ],
)
def test_vitality_is_twelve_and_the_modifiers_within_bounds(gm, stats, vitality):
    gm.play(f"add Cy {stats}")
    gm.has("Cy", vitality=vitality, max_vitality=vitality)


def test_rolls_use_the_score_and_capacities_use_the_maximum(gm, rolled):
    gm.play("adjust Mira corpus=5")
    assert rolled("check Mira corpus --dice 10")[0] == 8
    gm.has("Mira", max_vitality=14, slots=12, fatigue_ceiling=4)


def test_the_text_gives_modifier_descriptor_might_and_followers(gm):
    gm.play("add Hag corpus=7 anima=23 spiritus=26 --npc")
    sheet = gm.prose("show Hag")
    for text in ("-1 Mediocre", "+7 Epic, Might 5 (Dread)", "Might 8 (Primordial)", "up to 7 followers"):
        assert text in sheet
    gm.play("adjust Hag anima=3")
    assert "no followers" in gm.prose("show Hag")


def test_a_party_moving_in_triggers_nothing(gm):
    gm.play("add Cy corpus=1/14 anima=10 spiritus=10 vitality=0 fatigue=5 echoes=2 life=3")
    gm.has("Cy", status="alive", impaired=True, conditions=["fatigued"], immobilised=False, echoes=2, life=3)


@pytest.mark.parametrize("line", ["add Cy corpus=0", "adjust Bo doom=13", "adjust Bo echoes+=4", "adjust Bo corpus=11"])
def test_numbers_out_of_bounds_are_refused(gm, line):
    assert "must be from" in gm.refused(line)


@pytest.mark.parametrize("kind", ["vow", "scar", "knot", "fragment", "skill"])
def test_a_mark_is_gained_once_and_can_be_lost(gm, kind):
    gm.play(f'mark Mira {kind} "Old road"')
    gm.has("Mira", **{f"{kind}s": ["Old road"]})
    assert "already has" in gm.refused(f'mark Mira {kind} "old road"')
    gm.play(f'mark Mira {kind} "old road" --lost')
    gm.has("Mira", **{f"{kind}s": []})
