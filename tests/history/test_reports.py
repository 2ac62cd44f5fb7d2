"""What is read aloud after a correction, and how its holds show in the story."""

import json

import pytest

from wyrdlog.formats.html.charts import chart
from wyrdlog.games.freeform.sheet import Sheet
from wyrdlog.projections.history import END

FIGHT = """
init Test
add Mira corpus=14 anima=10 spiritus=10
add Boss corpus=10 anima=10 spiritus=10 max_vitality=7 --minion
attack Mira Boss --damage 1d8 --dice 11,5
hit Mira 3
"""
WEAKER = 'amend 2 "add Mira corpus=13 anima=10 spiritus=10"'
WOUNDS = "init Test\nadd Mira corpus=14 anima=10 spiritus=10\nhit Mira 10\nhit Mira 3\nhit Mira 5 --dice 2"
MIRA = "init Test\nadd Mira corpus=14 anima=10 spiritus=10\n"
PURSE = "init Test --game freeform\nadd Bram hp=10\ngive Bram rope\ngive Bram silver --count 150"


def test_it_leads_with_who_lives(gm):
    gm.play(f"{WOUNDS}\nhit Mira 30")
    assert gm.prose("undo 5 6").startswith(
        "7 Entries 5 and 6 are struck. The hit on Mira and 1 other entry are taken back. Mira lives. "
        "Mira now has Corpus 14 instead of 0 and Vitality 1 instead of 0. 5 was:"
    )


def test_one_item_is_not_two_inventories(gm):
    gm.play(f"{PURSE}\ngive Bram horse")
    assert "Bram no longer has the horse. 5 was:" in gm.prose("undo 5")
    assert gm.prose("undo").endswith("Bram now has the horse.")


def test_a_short_payment_comes_before_the_entries(gm):
    gm.play(f"{PURSE}\ndrop Bram silver --count 50")
    assert "In entry 5, Bram falls short, with only 42 of the 50 silver needed. 4 was:" in gm.prose(
        "amend 4 --count 42"
    )
    assert gm.play("undo")["short"] == []
    assert gm.play("redo")["short"] == [5]


def test_someone_who_is_not_in_play_is_named(gm):
    gm.play(PURSE)
    for told in (gm.prose("undo 2"), gm.prose("log")):
        assert "Bram is not in play at this point" in told and "added in entry" not in told


def test_a_fate_that_today_does_not_show_is_told(gm):
    gm.play(f"{FIGHT}retire Boss")
    assert "Boss lives." in gm.prose(WEAKER)


def test_facts_that_a_game_gives_no_words_for_are_told(gm, monkeypatch):
    facts = Sheet.facts

    def with_more(who, rules):
        hp = who.pools["hp"]
        return facts(who, rules) | {"counts": {"arrows": hp}, "prone": hp < 10, "feats": ["Tough"][: hp // 10]}

    monkeypatch.setattr(Sheet, "facts", with_more)
    gm.play(f"{PURSE}\nhit Bram 3")
    assert gm.prose("undo").endswith(
        'Bram now has hp 10 instead of 7 and 10 arrows instead of 7. Bram has the feat "Tough", and is no longer prone.'
    )


def test_a_return_from_a_death_that_is_undone_goes_without_saying(gm):
    gm.play(f"{MIRA}give Mira lantern\nhit Mira 28 --dice 13\nrecurse Mira --now --dice 15")
    assert (
        "Mira lives, with no need to come back. "
        "Mira now has Doom 6 instead of 5, Vitality 0 instead of 1 and Echoes 0 instead of 1. Mira has the lantern. 4"
    ) in gm.prose("amend 4 --bonus 1")


def test_a_condition_that_is_no_adjective_is_had(gm):
    gm.play(f"{MIRA}afflict Mira extreme-corpus\nafflict Mira poisoned")
    assert "Mira is no longer Poisoned, and no longer has the condition Extreme Corpus." in gm.prose("undo 3 4")


def test_money_is_counted_as_it_is_said(gm):
    gm.play(f"{PURSE}\ngain Bram gold 30")
    assert "Bram now has 20 gold instead of 30." in gm.prose("amend 5 'gain Bram gold 20'")
    assert "Bram now has 0 gold instead of 20." in gm.prose("undo 5")


def test_a_misread_die_is_one_die(gm):
    gm.play(f"{MIRA}hit Mira 1d6 --dice 2")
    assert gm.prose("amend 3 --die 1=5 --full").endswith("Changed: d6 2 to 5.")


def test_lapses_for_one_reason_are_told_once(gm):
    gm.play(MIRA + "check Mira anima\n" * 12)
    told = gm.prose("insert 3 'kill Mira --cause fall'")
    assert told.count("check") == 1 and "11 entries from 4 to 14 can no longer happen either. Mira is dead." in told
    assert gm.prose("log --entry 15").count("Lapsed: check") == 12


def test_a_death_is_told_before_misses_that_are_still_misses(gm):
    gm.play(MIRA + "check Mira corpus --dice 2\n" * 12 + "hit Mira 28 --dice 13")
    told = gm.prose("amend 2 'add Mira corpus=16 anima=10 spiritus=10'")
    assert "Mira no longer dies" in told.partition(" 15 ")[2] and "check" not in told
    assert "12 entries from 3 to 14 also change" in told


def test_what_differs_going_in_is_not_said_again_and_again(gm):
    gm.play(MIRA + "check Mira corpus --dice 2\n" * 3)
    told = gm.prose("amend 2 'add Mira corpus=16 anima=10 spiritus=10' --full")
    assert (told.count("Revised"), told.count("Going in")) == (3, 1)


@pytest.mark.parametrize(
    "script",
    [
        f"{FIGHT}{WEAKER}",
        f"{FIGHT}{WEAKER} --only Mira",
        f"{FIGHT}{WEAKER} --only Mira\nlift 6",
        f"{WOUNDS}\nundo 3 --until 4",
        f"{WOUNDS}\nundo 3 --until 4\nundo 4 --until 4",
    ],
)
def test_the_log_and_redo_find_the_same_fates_and_holds(gm, script):
    made = gm.play(script)
    assert made["fates"] or made["held"]
    logged = gm.play(f"log --entry {made['entry']}")["entries"][0]
    for found in (logged, gm.play("undo\nredo")):
        assert (found["fates"], found["held"]) == (made["fates"], made["held"])


class TestHolds:
    def views(self, gm, tmp_path, options=""):
        yield gm.prose(f"log {options}")
        yield gm.prose(f"replay {options}")
        yield json.dumps(gm.play(f"log {options}"))
        for name in ("out.md", "out.csv", "out.html"):
            gm.play(f'export "{tmp_path / name}" --force --full {options}')
            yield (tmp_path / name).read_text(encoding="utf-8")

    @pytest.mark.parametrize("correction", [WEAKER, "undo 4"])
    @pytest.mark.parametrize("options", ["", "--players"])
    def test_a_held_part_is_told_under_its_entry(self, gm, tmp_path, correction, options):
        gm.play(f"{FIGHT}{correction} --only Mira")
        for view in self.views(gm, tmp_path, options):
            assert "As played (held by correction 6): Boss is hit" in view and "Boss dies" in view

    def test_a_horizon_comes_before_the_next_entry_which_is_not_revised(self, gm, tmp_path):
        reply = gm.play(f"{WOUNDS}\nundo 3 --until 4")
        for view in [*self.views(gm, tmp_path), *self.views(gm, tmp_path, "--players")]:
            assert "From here on, all is as it was played (held by correction 6)." in view
            assert "fixed_vitality" not in view + json.dumps(reply)
        log = gm.prose("log")
        assert "Mira has Vitality 1 instead of 11. 5 Mira is hit" in log and "Revised" not in log
        assert gm.prose("lift 6").startswith("7 The holds of correction 6 are lifted.")

    def test_held_harm_and_dice_count_once(self, gm):
        def totals():
            found = gm.play("stats")["characters"]
            return {who["name"]: (who["harm"], who["deaths"], who["dice"].get("d8")) for who in found}

        gm.play(FIGHT)
        played = totals()
        gm.play(f"{WEAKER} --only Mira")
        assert totals()["NPCs"] == played["NPCs"]

    def test_the_chart_marks_the_death_that_was_played(self, gm):
        gm.play(f"{PURSE}\nkill Bram --cause cold\nnote after\namend 3 'kill Bram --cause heat' --until 3")
        points = chart(gm.client.campaign.view(), "2.1", END).points
        assert [point.entry for point in points if point.mark == "death"] == [5]

    def test_players_get_no_number_for_a_hidden_correction(self, gm):
        gm.play(f"{WOUNDS}\nhit Mira 1 --secret\nnote next\nundo 6 --until 7\nlift 8 --why hush\nundo")
        assert "correction 8" in gm.prose("log")
        seen = gm.prose("log --players")
        assert "From here on, all is as it was played." in seen and "correction" not in seen and "hush" not in seen
