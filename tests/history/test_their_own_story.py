"""Players can follow their own story, without a foe's numbers. `test_twins.py` shows that they learn no more."""

import json

import pytest

from wyrdlog.ledger.events import codec


@pytest.fixture
def gm(gm):
    gm.play("init Test --game 5e\nadd Ada hp=20 ac=15\nadd Ogre hp=59 --npc")
    return gm


def seen(gm, line="log --all"):
    return gm.prose(f"{line} --players") + json.dumps(gm.play(f"{line} --players"))


def recap(gm, tmp_path):
    gm.play(f"export {tmp_path / 'recap.md'} --players --force")
    return (tmp_path / "recap.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("attack Ogre Ada --bonus 6 --damage 1d8 --dice 2", "Ogre attacks Ada, and misses."),
        ("attack Ogre Ada --bonus 6 --dice 19", "Ogre attacks Ada, and hits."),
        ("save Ada dex --vs 17 --from Ogre --dice 9", "Ada's Dexterity save against Ogre: d20 9. Failed."),
        ("save Ada dex --vs 17 --from rocks --dice 9", "save against rocks: d20 9, needed 17. Failed."),
        (
            "add Mira corpus=14 anima=9 spiritus=9 --game forest\nadd Giant corpus=27 anima=9 spiritus=9 --game forest "
            "--npc\nattack Mira Giant --dice 2",
            "Mira attacks Giant: d20 2 + 2 = 4. Failed.",
        ),
        (
            "add Cyn --game fate\ncheck Cyn --vs 2 --dice +,0,0,0\ninvoke Cyn Lucky",
            "Cyn's check: 4dF +1 + 2 = Good (+3), against Fair (+2).",
        ),
        (
            "add Wolf corpus=9 anima=9 spiritus=9 max_vitality=2 --game forest --minion\nhit Wolf 1\n"
            "afflict Wolf bleeding\nwait 2 ticks --through",
            "Wolf dies.",
        ),
    ],
)
def test_they_are_told_what_happens_in_front_of_them(gm, script, told):
    gm.play(script)
    assert told in seen(gm)


def test_a_hold_that_keeps_a_foes_bleeding_does_not_show_it_under_another_command(gm):
    gm.play("add Wolf corpus=9 anima=9 spiritus=9 --game forest --npc\nafflict Wolf bleeding\nwait 1 tick --through")
    gm.play("amend 6 'note dawn' --only Ada")
    assert "Wolf loses 1 to Bleeding" in gm.prose("log --entry 6")
    assert "Note: dawn" in seen(gm)
    assert "Wolf" not in seen(gm)


def test_an_npc_who_brings_a_game_into_play_stays_hidden(gm):
    gm.play("add HUSH hp=7 --npc --game cairn")
    assert "The rules of Cairn come into play." in seen(gm)
    assert "HUSH" not in seen(gm)


def test_a_save_that_fails_with_no_roll_does_not_give_the_foes_target(gm):
    gm.play("afflict Ada stunned\nsave Ada dex --vs 1717 --from Ogre")
    assert "fails with no roll" in seen(gm)
    assert "1717" not in seen(gm)


def test_a_foe_whom_they_never_saw_dies_of_time_unseen(gm):
    gm.play("add Wolf corpus=9 anima=9 spiritus=9 max_vitality=1 --game forest --minion\nafflict Wolf bleeding")
    assert "Wolf dies" in gm.prose("wait 2 ticks --through")
    assert "Wolf" not in seen(gm)


def test_they_see_the_dispute_that_they_won(gm):
    gm.play("attack Ogre Ada --bonus 6 --damage 10 --dice 10\ndispute 4 --why 'behind the cart'")
    gm.play("amend 4 --bonus 4 --why 'half cover granted'")
    assert "Why: behind the cart" in seen(gm)
    ruling = seen(gm, "log --entry 4")
    assert "Ogre attacks Ada, and misses. The 10 harm to Ada from Ogre is overturned." in ruling
    assert "half cover granted" in ruling
    assert "bonus" not in ruling


def test_a_dispute_stays_theirs_when_the_ruling_takes_its_entry_out_of_sight(gm):
    gm.play("afflict Ada prone\ndispute 4 --why 'it was the ogre who fell'\namend 4 'afflict Ogre prone' --why HUSH")
    assert "it was the ogre who fell" in seen(gm)
    assert "HUSH" not in seen(gm)


@pytest.mark.parametrize("correction", ["undo", "undo 5", "undo 4", "amend 5 'hit Ada 1'", "amend 5 'heal Ogre 1'"])
def test_a_death_that_is_taken_away_is_told_as_overturned(gm, tmp_path, correction):
    gm.play(f"hit Ada 15\nhit Ada 25\n{correction}")
    for told in (seen(gm), recap(gm, tmp_path)):
        assert "Ada's death is overturned." in told or "Ada's death are overturned." in told
    assert gm.play("stats --players")["deaths"] == []


def test_a_secret_death_has_a_grave_and_is_overturned_in_the_open(gm):
    number = gm.entry("hit Ada 99 --from HUSH --secret --why HUSH --by HUSH")
    assert [grave["name"] for grave in gm.play("stats --players")["deaths"]] == ["Ada"]
    assert "Ada dies: only the GM knows how." in seen(gm, "log Ada")
    assert gm.play("log --kind hit --players")["entries"] == []
    before = seen(gm) + seen(gm, "stats") + seen(gm, "audit Ada --full")
    gm.play(f"undo {number} --why HUSH")
    assert "Ada's death is overturned." in seen(gm)
    assert gm.play("stats --players")["deaths"] == []
    assert "HUSH" not in before + seen(gm)


def test_a_secret_death_that_only_a_hold_keeps_has_a_grave_without_its_cause(gm):
    gm.play("hit Ada 99 --from HUSH --secret\nnote dawn\nundo 4 --until 5")
    assert [grave["cause"] for grave in gm.play("stats --players")["deaths"]] == ["only the GM knows how"]
    assert "From here on, all is as it was played." in seen(gm)
    assert "HUSH" not in seen(gm) + seen(gm, "audit Ada --full")


@pytest.mark.parametrize(
    ("command", "is_told"), [("gain Ada lycanthropy 2", True), ("gain Ada lycanthropy 2 --secret", False)]
)
def test_a_hold_says_what_it_puts_back_only_if_its_correction_is_open(gm, command, is_told):
    gm.play(f"hit Ada 3\ninsert 4 '{command}' --until 4")
    assert "From here on, all is as it was played" in seen(gm)
    assert ("has 0 lycanthropy instead of 2" in seen(gm), "lycanthropy" in seen(gm)) == (is_told, is_told)


def test_a_merge_with_a_secret_in_it_shows_its_open_entries_as_they_were_played(gm, seat, tmp_path):
    gm.play(f"backup {tmp_path / 'laptop.db'}")
    laptop = seat(tmp_path / "laptop.db", author="Kim")
    laptop.play("hit Ada 3 --why 'a trap'\nnote HUSH --secret\namend 5 'note HUSH again'")
    gm.play(f"merge {tmp_path / 'laptop.db'} --why HUSH")
    assert gm.prose("log --all --players") == laptop.prose("log --all --players")
    assert "recorded by Kim 4 Ada is hit: 3. Hit points 20 -> 17. Why: a trap" in seen(gm)


@pytest.mark.parametrize("slip", ["note HUSH", "add HUSH hp=137"])
@pytest.mark.parametrize("correction", ["undo", "undo 4"])
def test_a_slip_that_is_taken_back_leaves_no_trace_until_it_is_brought_back(gm, slip, correction):
    before = seen(gm)
    gm.play(f"{slip}\n{correction} --why HUSH")
    assert seen(gm) == before
    gm.play("redo 4")
    assert "HUSH" in seen(gm)


def test_a_struck_newcomer_stays_hidden_when_their_entry_is_put_to_another_use(gm):
    gm.play("add HUSH hp=137\nhit HUSH 3\nundo 4\namend 4 'give Ada rope'")
    assert "Ada takes rope." in seen(gm)
    assert "HUSH" not in seen(gm)


def test_the_moment_of_a_hidden_insert_does_not_say_where_it_went(gm):
    gm.play("hit Ada 5\ninsert 4 'note HUSH --secret'\nnote dawn")
    assert [gm.sheet("Ada", f"--at 5 {view}")["hp"] for view in ("", "--players")] == [20, 15]


def test_a_struck_gain_is_still_theirs_to_see(gm):
    gm.play("gain Ada gold 50\nundo 4 --why 'counted twice'")
    assert "[struck] gain Ada gold 50" in seen(gm)
    assert "counted twice" in seen(gm)


def test_many_amendments_of_one_entry_cost_in_proportion(gm, monkeypatch):
    decoded, decode = [], codec.decode_joined
    monkeypatch.setattr(codec, "decode_joined", lambda text, count: decoded.append(count) or decode(text, count))
    number, costs = gm.entry("hit Ada 1"), []
    for _ in range(2):
        gm.play(f"amend {number} 'hit Ada 2'\namend {number} 'hit Ada 1'\n" * 25)
        decoded.clear()
        gm.text("log --all --players")
        costs.append(sum(decoded))
    assert costs[0] < costs[1] < 2.1 * costs[0]
