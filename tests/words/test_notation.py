"""Dice notation, through `roll`."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wyrdlog.ledger import notation
from wyrdlog.refusal import Refusal


@pytest.fixture
def gm(gm):
    gm.play("init Test")
    return gm


def test_totals(gm):
    cases = [
        ("d20", "17", 17),
        ("3 D 6 + 2", "1,2,3", 8),
        ("d%", "00", 100),
        ("d100", "07", 7),
        ("4df", "+,-1,0,1", 1),
        ("2*(d4+1)-d6*-1", "3,5", 13),
        ("d8 + -2 + +1", "1", 0),
        ("1d20\N{MINUS SIGN}3", "2", -1),
        ("4d6k3", "3,1,6,4", 13),
        ("2d20kl", "15,7", 7),
        ("3d6dh", "6,2,3", 5),
        ("5d6dl1dh1", "1,2,3,4,6", 9),
        ("2d6kh5", "2,3", 5),
        ("2d6!", "6,6,6,1,2", 21),
        ("2d6ro1", "1,4,1", 5),
        ("2d6rr1rr2", "1,4,2,1,5", 9),
        ("2d6ro1!", "6,1,3,4", 13),
        ("3d6!kh2", "6,1,2,5", 11),
        ("d6[fire] + d4 [cold, 2] + 1[luck]", "5,2", 8),
        ("0d6+7", "", 7),
        ("(" * 20 + "1" + ")" * 20, "", 1),
    ]
    totals = [gm.play(f'roll "{text}"' + f" --dice {faces}" * bool(faces))["total"] for text, faces, _ in cases]
    assert totals == [total for _, _, total in cases]


def test_what_is_refused_and_why(gm):
    cases = {
        "2d6r1": "ro1",
        "4d6d1": "dl1",
        "4d4!!": "lone !",
        "d6!5": "lone !",
        "d1!": "never stop",
        "d2rr1!": "never stop",
        "d2rr1rr2": "never stop",
        "1001d6": "1,000 dice",
        "600d6+600d6": "1,000 dice",
        "d10001": "10,000 sides",
        "d0": "10,000 sides",
        "1+" * 500 + "1": "1,000 characters",
        "(" * 21 + "1" + ")" * 21: "20 levels",
        "9" * 20: "more than",
        "(d6": "not closed",
        "d6+": "ends too soon",
        "1 2": "not dice notation",
        "d6^2": "not dice notation",
        "d20+{STR}": "not a number or a die",
        "d\N{ARABIC-INDIC DIGIT SIX}": "not a number or a die",
    }
    assert [text for text, cause in cases.items() if cause not in gm.refused(f'roll "{text}"')] == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("d6 --dice 7", "not a face of the d6"),
        ("d6 --dice 0", "1 to 6"),
        ("d20 --dice 00", "1 to 20"),
        ("4dF --dice 2", "+, - or 0"),
        ("d6 --dice 1,2,3", "nothing needs the 2 and 3"),
        ("5 --dice 1", "no dice"),
    ],
)
def test_a_wrong_face_is_refused(gm, line, cause):
    assert cause in gm.refused(f"roll {line}")


def test_typed_faces_come_first_and_the_program_rolls_the_rest(gm):
    dice = gm.play("roll 3d6 --dice 5")["events"][:3]
    assert (dice[0]["face"], [die["typed"] for die in dice]) == (5, [True, False, False])


def test_the_program_rolls_every_face_about_equally(gm, seeded):
    seeded(1)
    faces = [event["face"] for event in gm.play("roll 1000d4")["events"][:-1]]
    assert all(200 < faces.count(face) < 300 for face in (1, 2, 3, 4))


@given(st.lists(st.sampled_from([*"0123456789dDfF%+-*()![] \N{MINUS SIGN}", "kh", "dl", "ro", "rr", "k"]), max_size=14))
def test_any_text_gives_a_total_or_a_clean_refusal(pieces):
    random = Random(0)
    try:
        assert isinstance(notation.total("".join(pieces), lambda sides: random.choice(notation.faces_of(sides))), int)
    except Refusal as refusal:
        assert refusal.cause and refusal.hint
