"""What a command means when a correction plays it again: successors, payments and deaths."""

import pytest

from wyrdlog.rules import command_codec
from wyrdlog.rules.common.roster import Kill

SCORES = "corpus=10 anima=10 spiritus=10"


@pytest.mark.parametrize("struck", [3, 2], ids=["lived", "never joined"])
def test_a_successor_outlives_the_correction_of_their_forebear(gm, struck):
    gm.play(f"init Test --game freeform\nadd Bram {SCORES} degree=4 --game forest --player Jo")
    gm.play(f"hit Bram 30 --dice 2\nrecurse Bram --now --dice 2\nadd Corin {SCORES} --succeeds Bram\ngive Corin crown")
    before = gm.sheet("Corin")
    assert (before["degree"], before["player"]) == (3, "Jo")
    report = gm.play(f"undo {struck}")
    assert report["fates"] == ["Bram"]
    assert not {5, 6} & {*report["lapsed"], *report["revised"]}
    gm.has("Corin", degree=3, player="Jo", game="forest", items=before["items"])
    gm.play("amend 5 --player Al\nlog\nverify")
    gm.has("Corin", degree=3, player="Al")


def test_the_living_still_have_no_successor_when_it_is_typed(gm):
    gm.play(f"init Test\nadd Bram {SCORES}\nnote later")
    for line in (f"add Corin {SCORES} --succeeds Bram", f"insert 3 add Corin {SCORES} --succeeds Bram"):
        assert "gone for good" in gm.refused(line)


@pytest.mark.parametrize("correction", ["amend 3 --count 42", "undo 3"])
def test_less_loot_leaves_no_free_horse(gm, correction):
    gm.play("init Test --game freeform\nadd Bram hp=10\ngive Bram silver --count 150\ndrop Bram silver --count 50")
    gm.play("give Bram horse")
    report = gm.play(correction)
    assert (report["lapsed"], report["short"]) == ([], [4])
    assert list(gm.sheet("Bram")["items"]) == ["horse"]
    assert gm.play("amend 3 give Bram silver --count 51")["short"] == []


def test_too_large_a_payment_is_refused_when_it_is_typed(gm):
    gm.play("init Test --game freeform\nadd Bram hp=10\ngive Bram silver --count 5\ndrop Bram silver")
    for line in ("drop Bram silver --count 6", "amend 4 --count 6", "insert 4 drop Bram silver --count 6"):
        assert "has only" in gm.refused(line)


def test_a_group_falls_short_only_where_someone_had_paid(gm):
    gm.play("init Test --game freeform\nadd Ann hp=9\nadd Bo hp=9\ngive Ann rope\nhit Bo 1\ndrop party rope")
    assert gm.play("undo 5")["revised"] == []
    report = gm.play("undo 4")
    assert (report["lapsed"], report["short"]) == ([], [6])
    told = gm.prose("log --entry 6")
    assert "Ann" in told
    assert "Bo" not in told


def test_a_death_that_rested_on_being_down_lapses_and_revives(gm):
    gm.play("init Test --game freeform\nadd Moss hp=4\nhit Moss 7\nkill Moss --cause bled\namend 4 --cause blood")
    assert gm.play("undo 3")["lapsed"] == [4]
    gm.has("Moss", status="alive")
    gm.play("redo 3")
    gm.has("Moss", status="dead")


def test_a_death_of_someone_on_their_feet_rests_on_nothing(gm):
    gm.play("init Test --game freeform\nadd Moss hp=4\nadd Fern hp=4\nhit Moss 7\nhit Fern 1")
    gm.play("kill party --cause rockfall\namend 5 hit Fern 7\nundo 4 5")
    gm.has("Moss", status="alive")
    gm.has("Fern", status="dead")


def test_a_kill_that_the_first_release_stored_rests_on_being_down_too(seat, tmp_path, monkeypatch):
    gm = seat(tmp_path / "old.wyrd")
    with monkeypatch.context() as released:
        released.setattr(command_codec, "SHARED_RULES_VERSION", 1)
        released.setattr(Kill, "spelled_out", lambda self, at: self)
        gm.play("init Old --game freeform\nadd Moss hp=4\nhit Moss 7\nkill Moss --cause bled")
    assert gm.play("undo 3")["lapsed"] == [4]
    assert gm.play("insert 4 'hit Moss 1'")["revised"] == []
    gm.has("Moss", status="alive")


def test_an_inserted_line_keeps_its_own_reason_and_newcomer(seat, tmp_path):
    gm = seat(tmp_path / "late.wyrd")
    gm.play("init Late --game freeform\nadd Moss hp=9\nnote end")
    (script := tmp_path / "late.txt").write_text("add Rat hp=3 --npc --why HIDDEN\nhit Moss,Rat 1 --why trap --by Jo")
    gm.play(f"run {script} --before 3 --only Moss")
    assert "Inserted by Jo" in gm.prose("log Moss")
    assert "trap" in gm.prose("log Moss")
    gm.has("Rat", hp=2)
    gm.play("undo 5\namend 4 'add Rat hp=3'")
    assert "HIDDEN" not in gm.text("log --players")


def test_a_session_that_a_correction_passes_by_is_open_for_what_it_plays_again(gm):
    gm.play(f"init Test\nadd Mira {SCORES}\narm Mira axe 1d6\nsession start\narm Mira bow 1d8\nsession end")
    reply = gm.play("undo 3")
    assert (reply["lapsed"], reply["revised"]) == ([], [])
