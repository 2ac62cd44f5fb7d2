"""Cairn and Blades."""

import pytest

from tests.gm import wyrdlog
from wyrdlog.games import registry


@pytest.fixture
def cairn(gm):
    gm.play("init Test --game cairn\nadd Bea hp=4 str=12 armour=2")
    return gm


def test_exactly_no_hp_brings_no_save(cairn):
    assert "rolled" not in [event["type"] for event in cairn.play("hit Bea 6")["events"]]
    cairn.has("Bea", game="cairn", hp=0, str=12, status="alive")


def test_armour_is_at_most_three(cairn):
    assert "from 0 to 3" in cairn.refused("add Bo armour=4")


def test_a_one_always_saves_and_a_twenty_never(cairn):
    cairn.play("adjust Bea dex=0 wil=25/25")
    assert cairn.play("save Bea dex --dice 1")["success"]
    assert not cairn.play("save Bea wil --dice 20")["success"]


def test_no_strength_is_death_without_a_save(cairn):
    assert "rolled" not in [event["type"] for event in cairn.play("hit Bea 18")["events"]]
    cairn.has("Bea", status="dead")


def test_the_hour_does_not_kill_unasked(cairn):
    cairn.play("hit Bea 9 --dice 10")
    assert cairn.play("rest long")["stopped"]
    cairn.has("Bea", status="dying")
    cairn.play("aid Bea\nwait 1 day\nrest 1 minute")
    cairn.has("Bea", status="alive", hp=4, str=9)


def test_a_death_has_exact_odds(cairn):
    cairn.play("hit Bea 9 --dice 10\nwait 1 hour --through")
    audit = cairn.play("audit Bea")
    assert (audit["death_chance"], audit["exact"]) == (11 / 20, True)


def test_a_minion_dies_for_a_failed_save(cairn):
    cairn.play("add Rat hp=1 str=5 --minion\nhit Rat 2 --dice 19")
    cairn.has("Rat", status="dead")


def test_a_fourth_trauma_is_lost(gm):
    gm.play("init Test\nadd Cross trauma=3 stress=8 --game blades")
    assert "GM's word" not in gm.text("gain Cross stress 3")
    gm.has("Cross", status="lost", trauma=4)
    gm.play("add Heir --succeeds Cross")
    gm.has("Heir", game="blades", trauma=0)


def test_harm_climbs_the_rows_and_past_the_top_is_for_the_table_to_name(gm):
    gm.play("init Test --game blades\nadd Cross\ngain Cross harm1 4\nspend Cross harm1\nrest 1 week")
    gm.has("Cross", harm1=1, harm2=2, harm3=0)
    gm.play("gain Cross harm2 2")
    gm.has("Cross", harm3=1, status="alive", conditions=["facing catastrophe"])


def test_a_printed_file_is_the_same_game(gm, tmp_path):
    (tmp_path / "copy.toml").write_text(gm.text("games cairn"))
    gm.play(f'init Test --game cairn\nadd Bea --game "{tmp_path.as_posix()}/copy.toml"')
    assert {"forest", "cairn", "blades"} <= set(gm.play("games")["games"])


def test_getting_up_does_not_read_as_a_relapse(gm):
    gm.play("init Test --game cairn\nadd Bea status=stable")
    assert "Bea is back on their feet." in gm.text("rest short")


def test_a_correction_from_before_a_games_first_character_keeps_that_games_rules(gm):
    gm.play("init Road\nadd Mira corpus=14 anima=10 spiritus=10\nhit Mira 3\nadd Bea hp=5 armour=1 --game cairn")
    gm.play("hit Mira,Bea 3\nundo 3")
    gm.has("Bea", hp=3)


@pytest.mark.parametrize("name", registry.shipped())
def test_a_printed_rules_file_is_the_file(tmp_path, name):
    assert wyrdlog("games", name, cwd=tmp_path).stdout == registry.shipped()[name].read_text("utf-8")


def test_stress_that_spills_into_trauma_is_no_second_harm(gm):
    gm.play("init Test --game blades\nadd Cross\ngain Cross stress 8\ngain Cross stress 1")
    reasons = [change["reason"] for change in gm.play("trace stress")["changes"]]
    assert reasons == ["Cross: Stress 0 -> 8.", "Cross: Stress 8 -> 9. Cross: Trauma 0 -> 1. Stress 9 -> 0."]
    gm.play("gain Cross stress 9\n" * 3)
    assert "Cross is harmed for 9, and dies." in gm.prose("audit Cross")
