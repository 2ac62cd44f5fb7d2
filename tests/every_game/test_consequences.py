"""Aspects and consequences, outside Fate."""

import pytest


@pytest.fixture(params=["forest", "escape", "aetherfall", "freeform"])
def mira(gm, request):
    gm.play(f"init Test --game {request.param}\nadd Mira\naspect Mira Bold")


def severities(gm):
    return [held["severity"] for held in gm.sheet("Mira")["consequences"]]


def test_anyone_has_one_slot_of_each_severity(gm, mira):
    for severity in ("mild", "moderate", "severe"):
        gm.play(f"consequence Mira {severity} First")
        assert f"no free {severity} slot" in gm.refused(f"consequence Mira {severity} Second")
    gm.play("consequence Mira extreme Timid --replaces Bold")
    gm.has("Mira", aspects=["Timid"])


def test_it_absorbs_nothing(gm, mira):
    assert "belongs to `hit` in Fate Core" in gm.refused("hit Mira 2 --mild Winded")


def test_it_recovers_as_in_fate(gm, mira):
    gm.play("consequence Mira mild Winded\ntreat Mira mild --self --dice +,+,+,+\nscene")
    assert severities(gm) == ["mild"]
    gm.play("scene")
    assert severities(gm) == []


@pytest.mark.parametrize("sheet", ["forest corpus=14 anima=10 spiritus=10", "aetherfall", "freeform hp=5"])
def test_any_games_hit_makes_the_scene_unsafe(gm, sheet):
    gm.play(f"init Test\nadd Mira --game {sheet}\nconsequence Mira mild Winded\nhit Mira 1")
    assert "not safe" in gm.refused("treat Mira mild --self")


def test_a_recursion_clears_all_but_an_extreme(gm):
    gm.play("""
        init Test
        add Mira corpus=14 anima=10 spiritus=10
        aspect Mira Bold
        consequence Mira severe Lame
        consequence Mira extreme Timid --replaces Bold
        kill Mira --cause fever
        recurse Mira --dice 19
    """)
    assert severities(gm) == ["extreme"]


def test_an_aspect_is_held_once_and_its_replacement_keeps_its_place(gm):
    gm.play("init Test --game freeform\nadd Mira\naspect Mira Squire --high-concept\naspect Mira Bold")
    assert "already has" in gm.refused("aspect Mira bold")
    gm.play("aspect Mira Knight --replaces Squire")
    assert "Knight (high concept); Bold" in gm.prose("show Mira")
