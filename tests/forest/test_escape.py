"""Escape's own Recursion and spends."""

import pytest


@pytest.fixture(autouse=True)
def ash_returned(gm):
    gm.play("""
        add Ash corpus=6/14 anima=10 spiritus=10 echoes=2 --game escape
        lock Ash corpus
        give Ash cloak --worn --armour 1
        mark Ash skill Climbing
        mark Ash scar "Burnt hand"
        afflict Ash extreme-anima
        kill Ash --cause thorns
        recurse Ash --dice 6,5,5,1,2,2
    """)


def test_unlocked_attributes_are_rolled_again_and_only_marks_stay(gm):
    gm.has("Ash", life=2, corpus=14, anima=16, max_anima=16, spiritus=5, vitality=15, doom=None, echoes=3)
    gm.has("Ash", conditions=[], items=[], skills=[], scars=["Burnt hand"])


def test_a_lock_outlasts_a_recursion(gm):
    gm.play("lock Ash spiritus\n kill Ash --cause again\n recurse Ash --dice 3,3,3")
    gm.has("Ash", corpus=14, anima=9, spiritus=5)


@pytest.mark.parametrize(
    ("spend", "expected"),
    [("item cloak", {"items": ["cloak"], "armour": 1}), ("skill climbing", {"skills": ["Climbing"]})],
)
def test_one_echo_keeps_an_item_or_a_skill_in_the_first_watch(gm, spend, expected):
    gm.play(f"echo Ash {spend}")
    gm.has("Ash", echoes=2, **expected)
    gm.play("undo\n wait 1 watch")
    assert "first Watch" in gm.refused(f"echo Ash {spend}")


def test_two_echoes_buy_one_learned_attempt_at_any_time(gm):
    gm.play("wait 1 day\n echo Ash learned")
    gm.has("Ash", echoes=1, learned=1)
    assert "Mishap" in gm.prose("check Ash anima --learned")
    assert "no Learned attempt" in gm.refused("check Ash anima --learned")
    assert "costs 2 Echoes" in gm.refused("echo Ash learned")


def test_three_echoes_turn_a_scar_into_a_vow_at_any_time(gm):
    gm.play("wait 1 day")
    assert "no Scar" in gm.refused("echo Ash vow Limp")
    gm.play('echo Ash vow "Burnt hand"')
    gm.has("Ash", echoes=0, scars=[], vows=["Burnt hand"])


def test_the_recursion_waits_for_the_next_session(gm):
    gm.play("session start\n kill Ash --cause again")
    assert "--now" in gm.refused("recurse Ash")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("lock Ash corpus", "already Locked"),
        ("lock Mira corpus", "Bleak Forest"),
        ("echo Ash vitality", "vitality"),
        ("adjust Ash doom=3", "doom"),
    ],
)
def test_refusals_name_the_cause(gm, line, cause):
    assert cause in gm.refused(line)
