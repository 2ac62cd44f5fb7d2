"""Whom a typed name means, and whom it must not."""

import pytest

from wyrdlog.projections import names
from wyrdlog.projections.history import PAGE
from wyrdlog.rules.common import consequences, gear


@pytest.fixture
def gm(gm):
    gm.play("init Test --game freeform\nadd Dan hp=9\nadd Daniel hp=9\nadd Bo hp=9")
    return gm


@pytest.mark.parametrize("leaving", ["retire Dan", "adjust Dan name=Zed"])
@pytest.mark.parametrize("notes", [0, PAGE])
def test_a_name_given_up_is_not_the_start_of_another(gm, leaving, notes):
    gm.play(leaving)
    with gm.client.all_or_nothing():
        gm.play("note later\n" * notes)
    roll = gm.entry("roll d6")
    for line in (
        "hit Dan 2",
        "hit Bo,dan 2",
        "note hm --for Dan",
        "rest full Bo Dan",
        "milestone major --rename Dan=Bold",
        "show Dan,Bo",
        f"amend {roll} --for Dan",
        f'amend {roll} "hit Dan 2"',
        f"insert {roll} hit Dan 2",
    ):
        assert "does not stand for Daniel" in gm.refused(line), line
    gm.play("hit Dani 2")
    gm.has("Daniel", hp=7)


def test_reading_about_someone_retired_does_not_show_another(gm):
    gm.play("hit Dan 1\nhit Daniel 2\nretire Dan")
    gm.has("Dan", name="Dan", retired=True)
    assert "Daniel" not in gm.text("log Dan")


def test_a_name_that_was_only_a_slip_is_a_prefix_again(gm):
    gm.play("undo 2\nhit Dan 1\nadjust Bo name=Bodil\nhit Bo 2")
    gm.has("Daniel", hp=8)
    gm.has("Bodil", hp=7)


def test_a_refusal_does_not_tell_the_players_of_a_retired_npc(gm):
    gm.play("add Dani hp=1 --npc\nretire Dani")
    assert [who["name"] for who in gm.play("show Dani,Bo --players")["characters"]] == ["Daniel", "Bo"]


def test_a_closing_number_is_not_the_start_of_a_longer_one(gm):
    gm.play('add Rat10 hp=5\ngive Bo "key 12"')
    assert "Did you mean Rat10?" in gm.refused("hit Rat1 2")
    assert "no item" in gm.refused('drop Bo "key 1"')
    assert "no character" in gm.refused("show Rat1")


def test_a_source_is_a_character_only_by_its_whole_name(gm):
    assert "by the dani" in gm.text("hit Bo 1 --from dani")
    assert "by Daniel" in gm.text("hit Bo 1 --from daniel")


@pytest.mark.parametrize("mark", "\u2019\u2018\u02bc\xb4`\u2032")
def test_one_apostrophe_is_as_good_as_another(gm, mark):
    gm.play("add D'Arcy hp=9\ngive Bo Ma's\naspect Bo Pa's")
    assert "already in play" in gm.refused(f"add D{mark}Arcy hp=9")
    gm.play(f"hit D{mark}Arcy 2\ngive Bo Ma{mark}s\naspect Bo Free --replaces Pa{mark}s")
    gm.has("D'Arcy", hp=7)
    gm.has("Bo", items=["Ma's"], aspects=["Free"])


@pytest.mark.parametrize("dash", "\u2010\u2011\u2013\u2014\u2212")
def test_one_dash_is_as_good_as_another(gm, dash):
    gm.play("add Jean-Luc hp=9")
    assert "already in play" in gm.refused(f"add Jean{dash}Luc hp=9")


def test_twins_from_an_older_ledger_are_each_found_by_their_own_spelling(gm, monkeypatch):
    with monkeypatch.context() as older:
        for module in (names, gear, consequences):
            older.setattr(module, "plain", str.casefold)
        gm.play("add D'Arcy hp=9\nadd D\u2019Arcy hp=9\ngive Bo Ma's\ngive Bo Ma\u2019s")
        gm.play("aspect Bo Pa's\naspect Bo Pa\u2019s")
    gm.play("hit d'arcy 1\nhit d\u2019arcy 2\ndrop Bo Ma\u2019s\naspect Bo Free --replaces Pa\u2019s")
    gm.has("D'Arcy", hp=8)
    gm.has("D\u2019Arcy", hp=7)
    gm.has("Bo", items=["Ma's"], aspects=["Pa's", "Free"])
