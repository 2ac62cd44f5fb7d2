"""Replies and refusals that say what to type next, and text for players that has nothing to type."""

import re

import pytest

from wyrdlog.games.fifth import book
from wyrdlog.rules.common.actions.text import note_in_words


@pytest.fixture
def fifth(gm):
    gm.play("init Test --game 5e\nadd Odo hp=30\nadd Hag hp=50 --npc")
    return gm


def test_learn_says_which_numbers_the_sheet_still_needs(fifth):
    told = fifth.prose('learn Odo "sacred flame,healing word,shield"')
    assert "To use Sacred Flame and Healing Word, Odo's sheet still needs spell_dc and spell_mod:" in told
    assert "`wyrdlog adjust Odo spell_dc=N spell_mod=N`" in told
    fifth.play("adjust Odo spell_dc=13 spell_mod=3")
    assert "needs" not in fifth.prose('learn Odo "sacred flame,healing word"')


def test_nothing_in_the_book_needs_more_than_a_casters_three_numbers(fifth):
    fifth.play("adjust Odo spell_dc=13 spell_mod=3 spell_attack=5")
    assert "still needs" not in fifth.prose(f'learn Odo "{",".join(book.spell_names())}"')


def test_a_note_is_in_plain_words_and_only_the_reply_names_its_option(fifth):
    fifth.play("adjust Odo spell_dc=13")
    assert "For what is left to the table, add --again." in fifth.prose("use Odo 'spirit guardians' Hag")
    log = fifth.prose("log --players")
    assert "Left to the table: use it again for each who is caught later;" in log and "--" not in log


def test_no_note_in_the_book_is_told_with_typed_syntax():
    notes = [book.entry(name).leaves for name in (*book.spell_names(), *book.feature_names())]
    notes += [action.leaves for name in book.monster_names() for action in book.foe(name, "5e").actions]
    assert [note for note in map(note_in_words, notes) if re.search(r"--|`|\b[A-Z]{4,}\b", note)] == []


def test_slots_are_told_in_words(fifth):
    assert "Odo's store of level-1 slots holds 4" in fifth.prose("pool Odo slot1 4")
    assert "Odo spends a level-1 slot, and has 3 of 4." in fifth.prose("use Odo shield")
    assert "level-1 slots 3/4 (long rest)" in fifth.prose("show Odo")


def test_a_summoned_monster_is_not_called_a_minion(fifth):
    assert "Adult Red Dragon joins: Hit points" in fifth.prose("summon adult red dragon")


@pytest.mark.parametrize(
    ("line", "advised"),
    [("why Odo", "audit NAME"), ("add Cora slot1=4", "pool Cora slot1 4"), ("summon 2 ogre", "summon ogre 2")],
)
def test_a_refusal_gives_the_line_that_was_meant(fifth, line, advised):
    assert f"`wyrdlog {advised}`" in fifth.refused(line)


def test_the_examples_for_add_are_of_the_campaigns_game(fifth):
    told = fifth.prose("help add")
    assert "hp=28 ac=16" in told and "corpus" not in told


def test_the_same_reaction_twice_for_one_blow_is_refused(fifth):
    fifth.play("pool Odo slot1 4\nattack Hag Odo --bonus 5 --damage 1 --dice 19")
    first = fifth.entry("react Odo shield")
    assert f"`wyrdlog undo {first}`" in fifth.refused("react Odo shield")
    fifth.play(f"undo {first}\nreact Odo shield\nhit Odo 1 --from Hag\nreact Odo shield")


def test_redo_of_a_correction_says_what_brings_it_back(fifth):
    amendment = fifth.entry(f"amend {fifth.entry('hit Odo 3')} 'hit Odo 2'")
    assert "undo the entry that took it back" in fifth.refused(f"redo {amendment}")
    fifth.play("undo")
    assert "`wyrdlog redo`, with no number" in fifth.refused(f"redo {amendment}")


def test_a_shield_that_is_given_as_plain_gear_comes_with_the_line_for_one_that_guards(gm):
    gm.play("init Test\nadd Mira")
    assert "`undo`, and then `wyrdlog give Mira shield --shield shield`" in gm.prose("give Mira shield")
    gm.play("undo")
    assert "Armour 0 -> 1" in gm.prose("give Mira shield --shield shield")


def test_a_forest_sheet_says_when_echoes_are_spent_and_what_bleeds(gm):
    gm.play("init Test\nadd Mira echoes=3\nafflict Mira bleeding")
    assert "3 new. To spend in the first Watch after returning from death." in gm.prose("show Mira")
    assert "3 Echoes, bleeds 1 each round or Tick" in gm.prose("show")


def test_a_change_to_a_number_that_the_rules_no_longer_have_says_so(gm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = 'name = "Mine"\n[numbers]\nhp = { kind = "pool", start = 10, harm = true }\n'
    (tmp_path / "mine.toml").write_text(rules + 'coin = { kind = "count", start = 4 }\n')
    gm.play("init Test --game mine.toml\nadd Una")
    assert "no longer" not in gm.prose("gain Una coin 1")
    (tmp_path / "mine.toml").write_text(rules)
    gm.play("reload mine.toml")
    assert "Coin 5 -> 7, but the rules no longer have it" in gm.prose("gain Una coin 2")


def test_a_preview_that_owes_a_die_does_not_say_that_nothing_changes(gm):
    gm.play("init Test\nadd Ash vitality=10/10 corpus=10\nadd Bo vitality=10/10 corpus=10\nhit Ash 9")
    told = gm.prose(f"amend {gm.entry('hit Bo 8')} 'hit Ash 8' --dry-run")
    assert "The story is played again. What comes of it depends on a die" in told
