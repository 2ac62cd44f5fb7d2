"""Names, options and mistakes, as people type them."""

import pytest

from wyrdlog.app.catalogue import VERBS
from wyrdlog.app.parsing.help import sections
from wyrdlog.app.parsing.lines import split


@pytest.fixture
def gm(gm):
    gm.play('init Test\nadd Mira corpus=14 anima=10 spiritus=10\nadd Mirko\nadd "Ælin Grükuk" --dice 3,3,3,3,3,3,3,3,3')
    return gm


@pytest.mark.parametrize("name", ["æLIN", "ÆLIN  GRU\N{COMBINING DIAERESIS}KUK", "æ"])
def test_a_name_matches_in_any_case_or_unicode_form(gm, name):
    gm.play(f'hit "{name}" 2')
    gm.has("Ælin", vitality=10)


def test_each_mistake_is_told_its_cause_and_what_to_type(gm):
    cases = {
        "hit Mir 1": "could be Mira or Mirko",
        "hit Miro 1": "Did you mean",
        "hti Mira 1": "Did you mean hit?",
        "afflict Mira posioned": "Did you mean poisoned",
        "hit Mira 1 --form wolf": "Did you mean --from",
        "hit Mira": "needs AMOUNT. Write: wyrdlog hit NAME AMOUNT",
        "hit Mira -3": "negative",
        "hit Mira 1000001": "1,000,000 at most",
        "hit Mira 1 --bonus lots": "whole number",
        "hit Mira 1 --pierce -1": "--pierce should be greater than or equal to 0",
        "hit Mira 1 --bonus 1 --bonus 2": "--bonus is given twice",
        "hit Mira 1 --from": "requires an argument",
        "hit Mira 1 --ballistic": "Aetherfall",
        "hit Mira 1 --ledger x": "before the verb",
        "drain Mira 1": "belongs to Aetherfall",
        "kill Mira": "needs --cause",
        "give Mira long sword": 'Did you mean `wyrdlog give Mira "long sword"`?',
        "wait 3": "not a duration",
        "wait 1.5h": "not a duration",
        "wait 1001 weeks": "1,000 weeks",
        "note the Sisters' oath": "apostrophe",
        "note owes money --why he lost": "what to do with 'money'",
        "hit Mira 2 --from big wolf": "what to do with 'wolf'",
        "hit Mira 3 from wolf": "--from",
        "attack Mira Mirko 1d8": "--damage",
        "attack Mira Mirko --damage 1d6 --dice 1,4,5": "(for the attack and damage), so nothing needs the 5",
        "damage Mira 3": "Did you mean hit?",
        "check Mira corpus --dc 12": "Did you mean --vs?",
        "scene end": "ends when the next begins",
        "rest Mira": "short, full",
        "rule dice players": "FIELD=VALUE",
        "log 2": "log --entry 2",
        "amend 2 corpus=15": 'Start from: wyrdlog amend 2 "add Mira corpus=14 anima=10 spiritus=10"',
        'note ""': "empty",
        "note a\0b": "not UTF-8",
        "note " + "x" * 20_001: "20,000 characters",
        "undo #12": "not an entry's number",
        "show --at 99": "no entry 99",
        "show --at s1": "no session 1",
        "show --at 01/02/2027": "2027-01-31",
        "show --at 1999-01-01": "had not begun",
        "dispute 2": "--why",
    }
    said = {line: gm.refused(line) for line in cases}
    assert {line: said[line] for line, cause in cases.items() if cause not in said[line]} == {}


@pytest.mark.parametrize("duration", ["3h", "3 hours", "'3 Hours'", "180min", "18 ticks"])
def test_a_duration_may_be_joined_or_not(gm, duration):
    gm.play(f"wait {duration}\nafflict Mira poisoned --for {duration}")
    assert gm.play("show")["clock"] == 3 * 3600
    assert "for 3 hours" in gm.text("show Mira")


def test_a_hint_or_a_word_processors_line_can_be_pasted(gm):
    gm.play("wyrdlog HIT Mira 1 + 1 --from \N{LEFT DOUBLE QUOTATION MARK}dire wolf\N{RIGHT DOUBLE QUOTATION MARK}")
    assert "Mira is hit by the dire wolf: 2." in gm.text("log -n 1")


def test_apostrophes_and_spaces_after_commas_need_no_quotes(gm):
    assert "Mira's sword, Mirko's now" in gm.text("note Mira's sword, Mirko's now")
    gm.play("hit Mira, Ælin 2d6 + 1 --dice 3, 4")
    gm.has("Ælin", vitality=4)
    assert gm.play("roll 4dF --dice ++-0")["total"] == 1


def test_what_a_rest_restores_is_not_told_under_an_earlier_moment(gm):
    gm.play("hit Mira 5\nafflict Mira stunned --for 1r")
    assert "Stunned.\n    After 1 hour: Mira: Vitality 9 -> 14." in gm.text("rest 1h Mira")


@pytest.mark.parametrize(
    ("source", "told"), [("mirko", "by Mirko"), ("mirk", "by the mirk"), ("Grendel", 'by "Grendel"')]
)
def test_the_reply_shows_whether_a_source_is_a_character(gm, source, told):
    assert told in gm.text(f"hit Mira 1 --from {source}")


@pytest.mark.parametrize("verb", VERBS)
def test_every_verb_has_help_with_an_example(gm, verb):
    for section in sections(verb):
        assert section.description
        assert section.examples
        assert all(verb in split(example) for example in section.examples)
    text = gm.text(f"{verb} --help")
    assert "Example: wyrdlog" in text
    assert max(map(len, text.splitlines())) <= 80


def test_a_short_rest_that_is_stopped_has_the_rest_of_its_own_games_length_to_go(gm):
    gm.play("add Una hp=9 ac=10 --game 5e")
    gm.play("adjust Mira vitality=0 corpus=3\nafflict Mira bleeding")
    assert gm.play("rest short Una")["seconds_left"] == 31 * 60
