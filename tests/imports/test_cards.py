"""Rolls that systems and sheets keep in shapes of their own, and files that only look like logs."""

import json

import pytest

from tests.imports.shapes import database, die, inline, keys, message, msgdata, rolled, rolls, said, skips
from wyrdlog.formats.imports.parsed_rolls import UNREADABLE


def drawn(formula, total, sides, face):
    dice = f'<ol class="dice-rolls"><li class="roll die d{sides} max">{face}</li></ol>'
    inside = f'<div class="dice-formula">{formula}</div>{dice}<h4 class="dice-total">{total}</h4>'
    return f'<div class="dice-roll"><div class="dice-result">{inside}</div></div>'


def test_rolls_kept_only_on_a_card_come_in_and_hidden_ones_are_secret():
    card = f'<h3 class="item-name">Axe</h3>{drawn("1d20+2", 9, 20, 7)}'
    card += f'<div data-visibility="gm">{drawn("1d8", 8, 8, 8)}</div>'
    assert rolls(database(message(0, content=card)), "purpose", "formula", "dice", "total", "secret") == [
        ("Axe", "1d20+2", ((20, 7),), 9, False),
        ("Axe", "1d8", ((8, 8),), 8, True),
    ]


def test_a_stored_roll_is_not_counted_again_from_its_card():
    text = database(message(0, rolled("1d8", 8, die(8, 8)), content=drawn("1d8", 8, 8, 8)))
    assert keys(text) == ["fvtt:message000000000:1"]


@pytest.mark.parametrize(
    ("tens", "units", "shown", "total"),
    [([7], 10, "", 70), ([10], 10, "", 100), ([10], 3, "", 3), ([8, 2], 5, 25, 25), ([8, 2], 5, 85, 85),
     ([8, 2], 5, "", None)],
)  # fmt: skip
def test_a_percentile_roll_is_not_the_sum_of_its_dice(tens, units, shown, total):
    terms = [die(10, ten, kind="CoC7DecaderDie") for ten in tens]
    stored = rolled("1dt + 1d10", 10 * sum(tens) + units, *terms, die(10, units))
    assert rolls(database(message(0, stored, content=f'<div data-result="{shown}"></div>')), "total") == [total]


def sheet_card(total):
    working = inline("1d20", 6, [6]).replace("inlinerollresult", "rt-formula__evaluated-string")
    heading = '<div class="meta__character-name">Bo</div><div class="header__title">Arcana</div>'
    return f'<rolltemplate class="dnd-2024">{heading}{total}{working}</rolltemplate>'


def both_archives(card):
    return said(0, card, by="Sam"), msgdata({"type": "advancedroll", "who": "Sam", "content": card})


@pytest.mark.parametrize(
    "total",
    [
        '<div class="die__total--preferred" data-result="10">10</div>',
        '<div class="total__value"> 10 </div>',
        '<div class="total__value">7</div><div class="die__total--preferred">10</div>',
    ],
)
def test_the_2024_sheet_gives_its_total_with_bonuses(total):
    for text in both_archives(sheet_card(total)):
        assert rolls(text, "speaker", "purpose", "dice", "total", "secret") == [("Bo", "Arcana", ((20, 6),), 10, False)]


@pytest.mark.parametrize(
    "text",
    [
        *both_archives(sheet_card("")),
        database(message(0, content='<div class="dice-result">seven</div>')),
        database(message(0, content='<a data-roll="%7Bcut">7</a>')),
    ],
    ids=["page", "msgdata", "card", "inline"],
)
def test_a_roll_that_cannot_be_read_is_not_called_no_roll(text):
    assert skips(text) == {UNREADABLE: 1}


def test_a_discord_export_is_refused_by_name(party, saved):
    chat = {"timestamp": "2024-03-01T19:00:00Z", "content": "1d20 (3)"}
    for export in ({"guild": {}, "channel": {}, "messages": [chat]}, [chat | {"channel_id": "1"}]):
        assert "Discord" in party.refused(saved(json.dumps(export)))


def test_a_row_of_dashes_is_no_roll():
    text = "Character,Natural,Total\n,-,-\nBo,3,5\nMira,-,Unknown\n"
    assert (rolls(text, "speaker"), skips(text)) == (["Bo", "Mira"], {"no roll in the row": 1})


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_a_refusal_names_the_encoding_that_reads_the_file(party, saved, encoding):
    line = saved("Character,Total\nRené,7\n".encode(encoding))
    assert f"--encoding {encoding}" in party.refused(line)
    assert "no encoding called" in party.refused(f"{line} --encoding runes")
    assert "not ascii text" in party.refused(f"{line} --encoding ascii")
    assert party.play(f"{line} --encoding {encoding}")["unmatched"] == {"René": 1}
