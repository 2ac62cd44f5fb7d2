"""A correction comes out just as the story would have, had it been played so."""

import tracemalloc
from contextlib import nullcontext

import pytest

from wyrdlog.games.forest import damage
from wyrdlog.rules import command_codec
from wyrdlog.rules.corrections.recorded_dice import predates_occasions
from wyrdlog.rules.game import mechanics_named
from wyrdlog.rules.turn import Turn


@pytest.fixture
def gm(gm):
    gm.play("init Test\nadd Mira corpus=14 anima=10 spiritus=10")
    return gm


def test_a_dry_run_that_is_owed_a_die_names_it_and_calls_nothing_damaged(gm):
    gm.play("hit Mira 10\nhit Mira 10 --dice 2\nhit Mira 9\nrecurse Mira --now --dice 15")
    assert "Entry 5 is owed a die that was never rolled: a d20" in gm.prose("undo 3 --dry-run")


def test_an_undone_amendment_does_not_replace_a_die_that_was_set_aside(gm):
    gm.play("hit Mira 5\nhit Mira 10 --dice 2\nundo 3\namend 4 'hit Mira 20 --dice 20'\nundo\nredo 3")
    assert [die["face"] for die in gm.play("log --entry 4")["entries"][0]["dice"]] == [2]


def test_a_redone_amendment_has_its_own_die_again(gm):
    gm.play("hit Mira 15 --dice 2\namend 3 --die 1=20\nundo\nredo\namend 3 'hit Mira 16'")
    gm.has("Mira", corpus=14)


def test_swapping_the_order_of_two_shields_changes_which_one_breaks(gm):
    gm.play("add Ash corpus=14 anima=10 spiritus=10 echoes=2 --game escape\ngive Ash oak --shield tower")
    gm.play("give Ash elm --shield tower\nkill Ash --cause thorns\nrecurse Ash --now --dice 5,5,5,5,5,5,5,5,5")
    first = gm.entry("echo Ash item oak")
    gm.play("echo Ash item elm\nhit Ash 12 --absorb")
    gm.has("Ash", items=["elm"])
    assert gm.play(f"insert {first} 'echo Ash item elm'")["sheets"]["Ash"]["items"] == [["elm"], ["oak"]]


@pytest.mark.parametrize(
    ("out", "back"),
    [("undo 4", "redo 4"), ("undo", "redo 4"), ("amend 3 'kill Mira --cause fall'", "amend 3 'hit Mira 1'")],
    ids=["struck", "undone", "lapsed"],
)
def test_an_entry_that_comes_back_under_a_changed_rule_says_so(gm, monkeypatch, out, back):
    gm.play(f"hit Mira 1\nhit Mira 30 --dice 13\n{out}")
    assert gm.play(f"{back} --dry-run")["rule_changes"] == []
    monkeypatch.setattr(damage, "DIFFICULT", 10)
    assert "The rules have changed since entry 4" in gm.refused(back)
    gm.play(f"{back} --accept-rule-changes")
    gm.has("Mira", status="alive")


def test_a_lapsed_entry_gives_todays_reason(gm):
    gm.play("give Mira rope\nnote quiet\nwear Mira rope\namend 4 'kill Mira --cause fall'\nundo 3")
    assert "Mira is dead" in gm.refused("redo 5")
    assert gm.play("undo 4")["lapsed"] == []
    assert "Mira has no rope" in gm.refused("redo 5")
    assert "Mira is dead" not in gm.text("log --entry 5")
    gm.play("undo")
    assert "Mira is dead" in gm.refused("redo 5")
    assert gm.play("verify")["healed"] is False


def test_a_death_is_laid_at_the_door_of_whoever_the_source_now_is(gm):
    gm.play("add Wolf corpus=10 anima=10 spiritus=10 --npc\nhit Mira 40 --from Wolf --dice 2")
    gm.play("amend 3 'add Bear corpus=10 anima=10 spiritus=10 --npc'")
    assert "a hit from Bear" in gm.play("audit Mira")["cause"] and "hit by Bear" in gm.prose("audit Mira")
    assert "Wolf" not in gm.text("replay")


def test_dice_that_the_first_release_stored_with_no_occasion_keep_their_hour(gm, monkeypatch):
    with monkeypatch.context() as released:
        released.setattr(command_codec, "SHARED_RULES_VERSION", 1)
        released.setattr(Turn, "occasion", lambda *_: nullcontext())
        gm.play("add Kael wounds=20 --game aetherfall\nrest 2 hours Kael --care --dice 1,4,2,3")
    gm.play("amend 4 'rest 2 hours Kael'")
    gm.has("Kael", wounds=17)
    gm.play("amend 4 --care --die 2=1")
    gm.has("Kael", wounds=11)


@pytest.mark.parametrize("todays_version", [1, 2])
def test_version_1_of_a_later_game_is_not_taken_for_the_first_release(gm, monkeypatch, todays_version):
    monkeypatch.setitem(vars(mechanics_named("5e")), "rules_version", 1)
    entry = gm.play("add Aria hp=9 --game 5e\nhit Aria 1d4")["entry"]
    version = gm.client.campaign.history.place(entry).versions[-1]
    monkeypatch.setitem(vars(mechanics_named("5e")), "rules_version", todays_version)
    assert version.rules_version == 1
    assert not predates_occasions(version)


@pytest.mark.parametrize(
    ("dice", "faces", "chance"),
    [
        ("2d6rr1+18", "6,6", 6 / 25 * 13 / 20),
        ("2d6ro1+18", "6,6", 6 * (7 / 36) ** 2 * 13 / 20),
        ("2d6!+18", "5,5", None),
        ("3d6rr1kh2+18", "6,6,6", None),
    ],
)
def test_dice_that_reroll_do_not_exhaust_an_audits_memory(gm, dice, faces, chance):
    gm.play(f"hit Mira {dice} --dice {faces},2")
    tracemalloc.start()
    audit = gm.play("audit Mira")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * 2**20
    assert chance is None or audit["death_chance"] == pytest.approx(chance)


def test_the_answer_to_an_owed_die_does_not_replace_one_of_the_entrys_own(gm):
    gm.play("hit Mira 2d6 --dice 1,1\nhit Mira 9")
    assert "Entry 4 is owed" in gm.refused("amend 3 --dice 6")
    gm.play("amend 3 --dice 6 --dice 2")
    gm.has("Mira", vitality=0, corpus=12)


def test_a_retyped_title_still_only_names_the_first_scene(gm):
    gm.play("session start\nscene Fery\namend 4 'scene Ferry'")
    assert [event["type"] for event in gm.play("log --entry 4")["entries"][0]["events"]] == ["scene-named"]
