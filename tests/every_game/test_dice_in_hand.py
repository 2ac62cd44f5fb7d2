"""A question to the table costs no die that was rolled, and its answer goes to the die that was asked for."""

import json
import re

import pytest

from tests.gm import wyrdlog
from tests.store.tampering import sql
from wyrdlog.interfaces.web import commands
from wyrdlog.projections.caches import snapshots

ATTACK = "attack Ogre Cy --damage 1d4+20 --bonus 12"


@pytest.fixture
def gm(any_gm, seeded):
    any_gm.play("init Test --rule dice=players\nadd Cy corpus=18 anima=9 spiritus=9 vitality=1\nadd Zed --game fate")
    any_gm.play("add Ogre corpus=10 anima=10 spiritus=10 --npc")
    seeded(3)
    return any_gm


def dice(reply):
    return [(event["purpose"], event["face"]) for event in reply["events"] if event["type"] == "rolled"]


def test_a_face_added_in_another_process_goes_to_the_die_that_was_asked_for(gm, tmp_path):
    assert "d20 for Cy's critical damage" in gm.refused(ATTACK)
    gm.play("note 'someone else writes'")
    reply = json.loads(wyrdlog("--ledger", gm.address, *ATTACK.split(), "--dice", "2", "--json", cwd=tmp_path).stdout)
    assert reply["success"]
    assert dice(reply)[2] == ("critical-damage", 2)


def test_so_it_does_on_the_page_and_in_a_script(gm, tmp_path):
    def send(line):
        return commands.obey(gm.client, commands.SentLine(line=line, request_key=line))

    with pytest.raises(Exception, match="Cy's critical damage"):
        send(ATTACK)
    assert dice(send(f"{ATTACK} --dice 20"))[2] == ("critical-damage", 20)
    script = tmp_path / "script.txt"
    script.write_text(f"heal Cy 1\n{ATTACK}")
    assert "Cy's critical damage" in gm.refused(f"run {script}")
    script.write_text(f"heal Cy 1\n{ATTACK} --dice 19")
    assert gm.play(f"run {script}\nlog -n 1")["entries"][0]["dice"][2]["face"] == 19


def test_the_table_may_still_roll_every_die_itself(gm):
    gm.refused(ATTACK)
    assert [face for _, face in dice(gm.play(f"{ATTACK} --dice 17,4,20"))] == [17, 4, 20]


@pytest.mark.parametrize("line", ["hit Zed 1d1000 --box 1{}", "insert 4 'hit Zed 1d1000 --box 1{}' --roll-owed"])
def test_a_choice_asked_again_is_about_the_same_roll(gm, seat, line):
    asked = {seat(gm.address).refused(line.format("")) for _ in range(3)}
    assert len(asked) == 1
    shifts = int(re.search(r"(\d+) physical", asked.pop())[1]) + 1
    number = gm.entry(line.format(" --out"))
    assert gm.play(f"log --entry {number}")["entries"][0]["dice"][0]["face"] == shifts


def test_neither_a_rebuild_nor_another_install_buys_a_reroll(gm, seat, monkeypatch):
    asked = gm.refused("hit Zed 10d10000")
    gm.play("rebuild")
    assert gm.refused("hit Zed 10d10000") == asked
    monkeypatch.setattr(snapshots, "fingerprint", lambda: "another")
    assert seat(gm.address).refused("hit Zed 10d10000") == asked


def test_a_garbled_row_of_dice_does_not_stop_play(gm):
    gm.refused("hit Zed 1d1000")
    sql(gm, "UPDATE pending_dice SET hands = '[rubbish'")
    assert gm.entry("hit Zed 1d1000 --out") == 5


def test_dice_that_were_spent_are_not_dealt_again(gm):
    gm.refused("hit Zed 1d1000")
    first = dice(gm.play("hit Zed 1d1000 --out"))
    assert dice(gm.play("undo\nhit Zed 1d1000 --out")) != first


@pytest.mark.parametrize(
    "line", ["check Cy anima", "save Cy corpus", "attack Cy Ogre", "hit Cy,Zed 1d1-1", "check Zed"]
)
def test_any_roll_can_be_secret(gm, line):
    gm.play("rule dice=auto")
    seen = gm.play("log --all --players"), gm.play("stats --players")
    gm.play(f"{line} --secret --why HIDDEN")
    assert "HIDDEN" in gm.text("log")
    assert (gm.play("log --all --players"), gm.play("stats --players")) == seen
