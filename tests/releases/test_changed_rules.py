"""A later release changes a rule, and no one raises a version."""

import json

import pytest

from wyrdlog.games.forest import damage, recovery
from wyrdlog.games.forest.events import VitalityRegained
from wyrdlog.rules.common import time
from wyrdlog.rules.game import mechanics_named

SCORES = "corpus=14 anima=10 spiritus=10"


@pytest.fixture
def gm(gm):
    gm.play(f"init Test\nadd Mira {SCORES}\nadd Bo {SCORES}\nhit Mira 2")
    return gm


def test_an_entry_has_the_version_of_its_own_game(gm, monkeypatch):
    monkeypatch.setitem(vars(mechanics_named("forest")), "rules_version", 7)
    gm.play("add Ann hp=5 --game freeform\nhit Mira 1\nhit Ann 1")
    stored = [entry.rules for entry in gm.client.campaign.store.entries(6, 7)]
    assert stored == [7, mechanics_named("freeform").rules_version]


def test_a_changed_rule_is_caught_with_no_new_version(gm, monkeypatch):
    gm.play("hit Mira 14 --dice 12")
    monkeypatch.setattr(damage, "DIFFICULT", 13)
    assert "rules have changed since entry 5" in gm.refused("amend 4 'hit Mira 3'")


def test_a_new_version_alone_stops_nothing(gm, monkeypatch):
    gm.play("hit Mira 14 --dice 12")
    monkeypatch.setitem(vars(mechanics_named("forest")), "rules_version", 7)
    assert gm.play("amend 4 'hit Mira 3' --dry-run")["rule_changes"] == []


@pytest.fixture(params=["heal party 3", "wait 1 hour", "rest 1 hour"])
def line(request, gm, monkeypatch):
    """Entry 6. Since it was played, a new rule has come to roll a die for Bo in it, and to heal him by that."""
    gm.play(f"hit Bo 9\n{request.param}")
    kind = {"heal": recovery.Heal, "wait": time.Wait, "rest": time.Rest}[request.param.split()[0]]
    decide = kind.decide

    def with_second_wind(command, turn):
        decide(command, turn)
        bo = turn.sheet("3.1")
        turn.emit(VitalityRegained(who=bo.id, amount=turn.roll(bo, "second wind", 2)))

    monkeypatch.setattr(kind, "decide", with_second_wind)
    return request.param


@pytest.mark.parametrize("correction", ["amend 4 'hit Mira 5'", "undo 4", "insert 5 'afflict Mira poisoned'"])
def test_a_bystander_keeps_what_was_stored_and_owes_no_die(gm, line, correction):
    bo = gm.sheet("Bo")
    rehearsed = gm.play(f"{correction} --dry-run")
    assert rehearsed["rule_changes"] == []
    assert "second wind" not in json.dumps([rehearsed, gm.play(correction), gm.play("log --all")])
    assert gm.sheet("Bo") == bo
    assert gm.play("verify")["healed"] is False


def test_one_whom_the_correction_reaches_is_no_bystander(gm, line):
    assert "rules have changed since entry 6" in gm.refused("insert 6 'afflict Bo bleeding'")


def test_no_one_stands_by_when_the_command_itself_changes(gm, line):
    longer = line.replace("1", "2").replace("3", "4")
    assert "rules have changed since entry 6" in gm.refused(f"amend 6 '{longer}' --roll-owed")


def test_accepting_a_change_for_one_does_not_move_another(gm, monkeypatch):
    gm.play("hit party 15 --dice 12,12")
    bo = gm.sheet("Bo")
    monkeypatch.setattr(damage, "DIFFICULT", 13)
    assert "rules have changed since entry 5" in gm.refused("amend 4 'hit Mira 3'")
    gm.play("amend 4 'hit Mira 3' --accept-rule-changes")
    assert gm.sheet("Bo") == bo


def test_one_whose_healer_changed_is_no_bystander(gm, monkeypatch):
    gm.play("afflict Bo bleeding\naid Bo first-aid --healer Mira --dice 12")
    assert "bleeding" in gm.sheet("Bo")["conditions"]
    monkeypatch.setattr(recovery, "AVERAGE", 14)
    assert "rules have changed" in gm.refused("insert 5 'adjust Mira max_anima=18 anima=18'")
    gm.play("insert 5 'adjust Mira max_anima=18 anima=18' --accept-rule-changes")
    assert "bleeding" not in gm.sheet("Bo")["conditions"]
