import json

import pytest

from tests.imports.shapes import inline, keyed, keys, msgdata, parsed, result, rolls, said, skips, thrown, typed
from wyrdlog.ledger.notation import FATE
from wyrdlog.refusal import Refusal


def test_a_typed_roll_keeps_all_that_the_archive_has():
    page = said(0, typed("2d6 + 1d4 fire damage", 10, [3, 5], [2]), "Mira (GM)", "rollresult")
    assert rolls(page, "speaker", "at", "formula", "purpose", "dice", "total", "secret") == [
        ("Mira", "2024-03-01 19:30:00 UTC", "2d6 + 1d4", "fire damage", ((6, 3), (6, 5), (4, 2)), 10, False)
    ]


@pytest.mark.parametrize(
    ("formula", "groups", "dice"),
    [
        ("3dF", [["+", "0", "-"]], ((FATE, 1), (FATE, 0), (FATE, -1))),
        ("2d4!!", [[7, 2]], ((None, 7), (None, 2))),
        ("1d20cs<3[d6 song] + 1d4", [[2], [4]], ((20, 2), (4, 4))),
        ("1d(2+4)", [[5]], ((None, 5),)),
    ],
)
@pytest.mark.parametrize("shape", [typed, inline])
def test_each_face_has_the_die_that_the_formula_gives_it(shape, formula, groups, dice):
    assert rolls(said(0, shape(formula, 9, *groups), "Bo"), "formula", "dice") == [(formula, dice)]


def test_a_template_names_its_inline_rolls():
    body = inline("1d20", 7, [7]) + inline("2+2", 4) + inline("2d6", 5, [1, 4], attribute="original-title")
    page = said(0, f"<table><caption>Sabre</caption><tr><td>{body}</td></tr></table>", "Bo")
    assert rolls(page, "purpose", "total") == [("Sabre", 7), ("Sabre", 5)]
    assert len(set(keys(page))) == 2


def test_a_message_with_no_heading_is_the_last_speakers_but_an_emote_names_its_own():
    roll = inline("1d6", 2, [2])
    page = (
        said(0, "hi", "Old Bo") + said(1, "hi", "Mira") + said(2, roll) + said(3, f"Old Bo leaps {roll}", kind="emote")
    )
    assert rolls(page, "speaker") == ["Mira", "Old Bo"]


def test_whispers_are_secret_and_never_given_to_the_listener():
    roll = inline("1d6", 2, [2])
    page = said(0, roll, "(To Bo)", "private whisper") + said(1, roll) + said(2, roll, "(From Bo (GM))")
    page += said(3, typed("1d6", 2, [2]), "Mira", "rollresult private") + said(4, roll)
    assert rolls(page, "speaker", "secret") == [("", True), ("", True), ("Bo", True), ("Mira", True), ("Mira", False)]


def test_what_is_no_roll_is_skipped_with_its_reason():
    page = said(0, "hi", "Bo") + said(1, inline("2+2", 4)) + said(2, typed("token", None, ["<img>"]))
    page += said(3, inline("1t[loot]", "gold", ["gold"])) + said(0, "hi", "Bo")
    assert skips(page) == {
        "no roll in the message": 1,
        "arithmetic with no dice": 1,
        "a draw from a table": 2,
        "a message that is there twice": 1,
    }


def test_a_count_of_successes_is_a_total():
    page = said(0, typed("3d6>4", "2 Successes", [5, 6, 1]), "Bo")
    assert rolls(page, "total", "remark") == [(2, "2 Successes")]


def test_pages_joined_in_the_wrong_order_come_out_in_time_order():
    page = said(5, inline("1d6", 5, [5]), "Bo") + said(1, inline("1d6", 1, [1]), "Bo")
    assert rolls(page, "total") == [1, 5]


def test_an_unclosed_message_does_not_take_the_next_ones_roll():
    page = said(0, "<div>hi", "Bo") + said(1, inline("1d6", 1, [1]), "Mira")
    assert rolls(page, "speaker") == ["Mira"]


def test_msgdata_gives_the_same_rolls_and_keys_as_the_page():
    group = {"type": "G", "rolls": [[thrown(20, 4)], [thrown(20, 9)]], "results": [{"v": 4}, {"v": 9}]}
    source = msgdata(
        {
            "type": "gmrollresult",
            "who": "Zoë (GM)",
            "origRoll": "2d6",
            "content": json.dumps(result(7, thrown(6, 3, 4))),
        },
        {
            "type": "general",
            "who": "Bo",
            "content": "{{name=Sabre}} {{hit=$[[1]]}}",
            "inlinerolls": [
                {"expression": "2+2", "results": result(4, {"type": "M", "expr": "2+2"})},
                {"expression": "{1d20,1d20}kh1", "results": result(9, group)},
            ],
        },
    )
    page = said(0, typed("2d6", 7, [3, 4]), "Zoë (GM)", "rollresult private")
    page += said(1, f"<table><caption>Sabre</caption></table>{inline('{1d20,1d20}kh1', 9, [4], [9])}", "Bo")
    assert keyed(source) == keyed(page)
    assert len(parsed(source + page).found) == 2


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<html><p>Log in</p></html>", "none of Roll20's chat messages"),
        ('<script>var msgdata = "W3si', "cut short"),
        ("<div>" * 100_000, "nested more than 500 deep"),
    ],
    ids=["another page", "cut short", "deep"],
)
def test_a_page_that_cannot_be_read_says_why(page, cause):
    with pytest.raises(Refusal, match=cause):
        parsed(page)
