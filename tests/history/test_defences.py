"""A defence that is declared once the blow has been entered is stored as an amendment, and told as play."""

import pytest


@pytest.fixture
def blow(gm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gm.play("init Test\nadd Tom vitality=8/8 corpus=3 anima=10 spiritus=10\nadd Wolf --npc")
    gm.play("give Tom targe --shield shield\nsession start")
    return gm.entry("hit Tom 1d6+4 --from Wolf --dice 4")


def recap(gm, tmp_path, reader=""):
    gm.play(f"export recap.md {reader}")
    return (tmp_path / "recap.md").read_text()


@pytest.mark.parametrize("reader", ["", "--players"])
def test_it_is_no_ruling(gm, blow, tmp_path, reader):
    defence = gm.entry(f"amend {blow} --absorb --by Pat")
    gm.play("hit Tom 6 --from Wolf --dice 20\nhit Tom 9 --from Wolf")
    log = gm.prose(f"log {reader}")
    assert f"Played again after Absorb the Blow, by Pat (entry {defence})." in log
    assert f"{defence} Absorb the Blow, against entry {blow}." in log
    assert "mended" not in log
    audit = gm.prose(f"audit Tom {reader}")
    assert "Tom is hit by Wolf for 2" in audit and "ruled" not in audit
    assert "Rulings" not in recap(gm, tmp_path, reader)
    assert "Nothing has been disputed or corrected." in gm.prose(f"disputes --all {reader}")


@pytest.mark.parametrize("more", ["--why 'he had it up'", "--die 1=3", "--from thorns"])
def test_one_that_comes_with_a_reason_or_another_change_is_a_ruling(gm, blow, tmp_path, more):
    gm.play(f"amend {blow} --absorb {more}")
    assert f"Entry {blow} is amended." in gm.prose("log")
    assert "Rulings" in recap(gm, tmp_path)


def test_a_later_ruling_on_the_blow_is_still_told(gm, blow, tmp_path):
    gm.play(f"amend {blow} --absorb\namend {blow} --die 1=5")
    assert "Wolf's hit on Tom is corrected, and now does 3 damage." in recap(gm, tmp_path)
