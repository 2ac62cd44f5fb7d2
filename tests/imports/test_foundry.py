import json
from urllib.parse import quote

import pytest

from tests.imports.shapes import database, die, keyed, keys, message, parsed, rolled, rolls, skips, text_log
from wyrdlog.ledger.notation import FATE
from wyrdlog.refusal import Refusal

D6 = rolled("1d6", 4, die(6, 4))


def test_a_roll_keeps_all_that_the_message_has():
    text = database(message(0, rolled("2d6 / 4", 1.75, die(6, 3, 4)), flavor="<h4>Cut &amp; run</h4>"))
    assert rolls(text, "speaker", "at", "purpose", "formula", "dice", "total") == [
        ("Mira", "2024-03-01 19:30:00 UTC", "Cut & run", "2d6 / 4", ((6, 3), (6, 4)), 1.75)
    ]


def test_the_last_line_for_an_id_wins_and_rolls_come_in_time_order():
    later, deleted = message(2, rolled("1d6", 2, die(6, 2))), message(3, D6)
    text = database(later, message(1, D6), deleted, later | {"blind": True}, {"_id": deleted["_id"], "$$deleted": True})
    assert rolls(text, "total", "secret") == [(4, False), (2, True)]
    assert skips(text) == {"a deleted message": 1}


ONE, TWO = message(0, D6), message(1, D6, whisper=["u2"])


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([ONE, TWO], indent=2),
        json.dumps({"messages": [TWO, ONE]}),
        json.dumps({f"!messages!{one['_id']}": {k: v for k, v in one.items() if k != "_id"} for one in (ONE, TWO)}),
        database(*(one | {"rolls": None, "roll": json.dumps(D6)} for one in (ONE, TWO))),
        database(*(one | {"rolls": [D6], "author": "u1", "type": "base"} for one in (ONE, TWO))),
        database(ONE, TWO).replace("\n", "\r\n\r\n"),
        "# Our game\n" + database(*(one | {"timestamp": one["timestamp"] // 1_000} for one in (ONE, TWO))),
    ],
    ids=["list", "under a key", "by id", "v9", "v12", "blank lines", "a title, and seconds"],
)
def test_every_shape_gives_the_same_rolls(text):
    assert keyed(text) == keyed(database(ONE, TWO))
    assert rolls(text, "secret") == [False, True]


def test_dice_are_found_inside_pools_and_parentheses():
    pool = {"class": "PoolTerm", "terms": ["1d6"], "rolls": [D6], "results": [{"result": 4}]}
    inner = {"class": "ParentheticalTerm", "roll": rolled("1df", -1, die(3, -1, kind="FateDie"))}
    text = database(message(0, rolled("...", 9, pool, inner, die(2, 1, kind="Coin"), dice=[die(8, 5)])))
    assert rolls(text, "dice") == [((8, 5), (6, 4), (FATE, -1), (None, 1))]


def test_an_inline_roll_counts_only_in_a_message_with_no_other():
    content = f'<a class="inline-roll inline-result" data-roll="{quote(json.dumps(D6))}">4</a>'
    assert rolls(database(message(0, content=content), message(1, D6, content=content)), "total") == [4, 4]


@pytest.mark.parametrize(
    ("escaped", "flavour"),
    [
        ("%C9p%E9e", "Épée"),
        ("%u043E%u0433%u043E%u043D%u044C", "огонь"),
        ("%uD83C%uDFB2", "🎲"),
        ("5%25u0041", "5%u0041"),
    ],
)
def test_an_inline_roll_is_in_javascripts_escapes(escaped, flavour):
    data = quote(json.dumps(D6 | {"options": {"flavor": "FLAVOUR"}})).replace("FLAVOUR", escaped)
    assert rolls(database(message(0, content=f'<a data-roll="{data}">4</a>')), "purpose") == [flavour]


def test_with_no_alias_the_speaker_is_the_users_id():
    assert rolls(database(message(0, D6, alias=None)), "speaker") == ["user u1"]


def test_a_broken_line_or_roll_is_skipped_and_the_rest_come_in():
    text = database(ONE, message(1) | {"rolls": ['{"formula":']}, message(2)) + '{"_id":"cut sh'
    assert rolls(text, "total") == [4]
    assert skips(text) == {
        "a line that is not a JSON object": 1,
        "a roll that cannot be read": 1,
        "no roll in the message": 1,
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps([ONE, TWO], indent=1)[:-30], "line"),
        ('{"name": "a world"}', "none of Foundry's chat messages"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["cut short", "other JSON", "deep"],
)
def test_json_that_cannot_be_read_says_why(text, cause):
    with pytest.raises(Refusal, match=cause):
        parsed(text)


def test_the_text_log_gives_a_face_only_for_a_single_die():
    text = text_log(
        "[8/15/2026, 6:55:09\N{NARROW NO-BREAK SPACE}PM] Mira\n20\nStealth\n1d20 + 2d4 = 11 + 9 = 20",
        "[15.8.2026, 18:56:00] Bo\nSabre\n2d20kh = 17 = 17\n1d8[slashing] - 1 = 5 - 1 = 4",
        "[15.8.2026, 18:57:00] Bo\nI make it 1d20 + 6 = 11 + 6 = 17",
    )
    assert rolls(text, "speaker", "at", "purpose", "dice", "total") == [
        ("Mira", "8/15/2026, 6:55:09 PM", "Stealth", ((20, 11),), 20),
        ("Bo", "15.8.2026, 18:56:00", "", (), 17),
        ("Bo", "15.8.2026, 18:56:00", "", ((8, 5),), 4),
    ]
    assert skips(text) == {"no roll in the message": 1}
    assert parsed(text).hides_whispers


def test_a_repeated_block_is_another_roll_and_a_longer_log_keeps_its_keys():
    block = "[8/15/2026, 6:55:09 PM] Mira\n3\n1d6 = 3 = 3"
    longer = keys("Our game\r\n" + text_log(block, block, block).replace("\n", "\r\n"))
    assert len(set(longer)) == 3
    assert longer[:2] == keys(text_log(block, block))
