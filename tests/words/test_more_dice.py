import pytest


@pytest.fixture(autouse=True)
def campaign(gm):
    gm.play("init Test")


@pytest.mark.parametrize(
    ("typed", "total"),
    [
        ("(1d8+2)/2 --dice 5", 3),
        ("10-d8/2 --dice 7", 7),
        ("d8/2*3 --dice 5", 6),
        ("3*d8/2 --dice 5", 7),
        ("6d10>=8 --dice 8,1,10,7,9,3", 3),
        ("3d10 >= 8 + 1 --dice 10,2,9", 3),
        ("d20+5 adv --dice 4,17", 22),
        ("1d20 DIS + d4 --dice 4,17,2", 6),
        ("d20ro1 advantage --dice 1,3,12", 12),
        ("d20+1[adv] --dice 4", 5),
        ("d66rr11 --dice 1,1,2,3", 23),
        ("d66rr66 --dice 6,6,6,5", 65),
    ],
)
def test_division_counting_and_advantage(gm, typed, total):
    assert gm.reply(f"roll {typed}").data()["total"] == total


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("d6/0", "above 0"),
        ("d6/d4", "above 0"),
        ("d6" + "/1" * 400, "more than 20 times"),
        ("6d10>8", "tools disagree"),
        ("2d6 adv", "no single d20"),
        ("3d20 adv", "no single d20"),
        ("d20 adv dis", "no single d20"),
    ],
)
def test_what_is_unclear_is_refused(gm, typed, cause):
    assert cause in gm.refused(f"roll {typed}")
