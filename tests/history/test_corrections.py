"""Undo, redo, amend and insert, on both stores."""

import pytest

from wyrdlog.games.forest import damage


@pytest.fixture
def gm(any_gm, short_pages):
    """Mira (entry 2) has 14 Vitality, and Bo (3) has 12."""
    any_gm.play("init Test\nadd Mira corpus=14 anima=10 spiritus=10\nadd Bo corpus=10 anima=10 spiritus=10")
    return any_gm


def faces(gm, number):
    return [die["face"] for die in gm.play(f"log --entry {number}")["entries"][0]["dice"]]


class TestBareUndo:
    def test_undoing_overkill_restores_prior_vitality(self, gm):
        gm.play("hit Mira 9\nhit Mira 99 --dice 2")
        assert "Entry 5, by Sam, would be undone: hit Mira 99" in gm.text("undo --dry-run --full")
        assert "Entry 5, by Sam, is undone. The hit on Mira is taken back. Mira lives." in gm.prose("undo")
        gm.has("Mira", status="alive", vitality=5, corpus=14)

    def test_it_walks_back_past_undos_and_redos_but_never_init(self, gm):
        gm.play("hit Mira 1\nundo\nredo\nhit Mira 2\nundo")
        assert [gm.play("undo")["undone"] for _ in range(3)] == [4, 3, 2]
        gm.refused("undo")
        assert [gm.play("redo")["redone"] for _ in range(4)] == [2, 3, 4, 7]
        gm.refused("redo")

    def test_any_other_write_ends_the_redo_chain_but_the_entry_can_be_reinstated(self, gm):
        gm.play("hit Mira 1d6 --dice 5\nundo\nhit Mira 1")
        gm.refused("redo")
        gm.play("redo 4")
        gm.has("Mira", vitality=8)

    def test_a_dry_run_writes_nothing(self, gm):
        gm.play("hit Mira 3")
        assert gm.play("undo --dry-run")["sheets"] == {"Mira": {"vitality": [11, 14]}}
        gm.has("Mira", vitality=11)


class TestDice:
    def test_a_die_set_aside_returns_when_it_is_needed_again(self, gm):
        gm.play("hit Mira 10\nhit Mira 6 --dice 7")
        assert "Set aside: d20 7." in gm.text("undo 4 --full")
        assert "Back in play: d20 7." in gm.text("redo 4 --full")
        gm.has("Mira", corpus=12)

    def test_an_owed_die_is_asked_for_by_name_and_recorded_as_late(self, gm):
        gm.play("hit Mira 1\nhit Mira 10")
        assert "Entry 5 is owed a die that was never rolled: a d20 for Mira's" in gm.refused("amend 4 'hit Mira 6'")
        dry_run = gm.play("amend 4 'hit Mira 6' --dry-run --roll-owed")
        assert [owed["entry"] for owed in dry_run["owed"]] == [5]
        gm.play("amend 4 'hit Mira 6' --dice 3")
        assert "d20 3: Mira's critical damage, typed at a correction" in gm.text("log --entry 5")

    def test_a_terminal_is_asked_for_an_owed_die_until_it_gives_a_real_face(self, gm):
        gm.play("hit Mira 10")
        answers = iter(["21", "3"])
        gm.client.ask = lambda question, lines: next(answers)
        gm.play("insert 4 'hit Mira 6'")
        assert faces(gm, 4) == [3]

    def test_undoing_a_correction_buys_no_reroll(self, gm):
        gm.play("hit Mira 1\namend 4 'hit Mira 15' --dice 2\nundo")
        assert "owed no dice" in gm.refused("amend 4 'hit Mira 16' --dice 20")
        gm.play("amend 4 'hit Mira 16'")
        assert faces(gm, 4) == [2]

    def test_damage_follows_the_command_but_a_save_never_passes_to_another(self, gm):
        gm.play("hit Mira 4d6 --dice 4,4,4,4,20")
        assert "Bo's critical damage" in gm.refused("amend 4 'hit Bo 4d6'")
        gm.play("amend 4 'hit Bo 4d6' --dice 1")
        assert faces(gm, 4) == [4, 4, 4, 4, 1]

    def test_dice_inside_the_command_replace_those_recorded(self, gm):
        gm.play("hit Mira 2d6 --dice 1,2\namend 4 '--dice 6'")
        assert faces(gm, 4) == [6, 2]
        gm.play("amend 4 --dice 3,4")
        assert faces(gm, 4) == [3, 4]

    def test_one_misread_die(self, gm):
        gm.play("hit Mira 2d6 --dice 1,2\namend 4 --die 2=5")
        gm.has("Mira", vitality=8)
        assert "no die 3" in gm.refused("amend 4 --die 3=1")
        assert "not a face" in gm.refused("amend 4 --die 1=7")
        gm.play("undo 4")
        assert "redo 4" in gm.refused("amend 4 --die 1=1")


class TestWhatIsPlayedAgain:
    def test_only_entries_whose_events_change_are_revised(self, gm):
        gm.play("hit Mira 5\nhit Mira 2\nhit Bo 1\nrest short\nhit Mira 1")
        assert gm.play("undo 4")["revised"] == [7]

    def test_a_party_is_whoever_was_then_alive(self, gm):
        gm.play("kill Bo --cause mistake\nhit party 2\nundo 4")
        gm.has("Bo", vitality=10)

    def test_plain_words_serve_in_any_game(self, gm):
        gm.play("hit party 3\nheal Bo 1\ncheck Bo anima\ninsert 4 'add Ann hp=10 --game freeform'")
        gm.has("Ann", hp=7)
        assert gm.play("amend 3 'add Bo hp=10 --game freeform'")["lapsed"] == [6]
        gm.has("Bo", hp=8)

    def test_a_lapsed_death_or_condition_is_harm_too_and_keeps_its_name(self, gm):
        gm.play("afflict Bo bleeding\nfatigue Bo\ngive Bo rope\nkill Bo --cause cold")
        assert gm.play("undo 3")["harm_lost"] == [4, 5, 7]
        assert "[lapsed] fatigue Bo" in gm.text("log")

    def test_undoing_a_correction_says_what_changes_back(self, gm):
        gm.play("hit Mira 9\nheal Mira 5\namend 4 'hit Mira 1'")
        assert [gm.play(line)["revised"] for line in ("undo", "redo")] == [[5], [5]]

    def test_a_lapsed_hit_is_called_out_and_revives_with_its_dice(self, gm):
        gm.play("hit Mira 1d6 --dice 4")
        report = gm.prose("insert 4 'kill Mira --cause poison'")
        assert "4 The hit on Mira can no longer happen. Mira is dead." in report
        assert "the harm in entry 4 now falls on no one" in report
        assert gm.play("undo 5")["revised"] == [4]
        gm.has("Mira", vitality=10)

    def test_amending_keeps_the_ids_of_characters_and_items(self, gm):
        gm.play("give Mira sword\ngive Mira rope\ndrop Mira sword\nhit Mira 2")
        gm.play("amend 4 'give Mira axe'\namend 2 'add Myra corpus=18 anima=10 spiritus=10'")
        gm.has("Myra", items=["rope"], vitality=14)

    def test_a_stack_outlives_the_entry_that_began_it(self, gm):
        gm.play("give Mira torch\ngive Mira torch --count 2\ndrop Mira torch")
        assert gm.play("undo 4")["lapsed"] == []
        gm.has("Mira", slots_used=1)

    def test_a_house_rule_put_in_early_bears_on_everyone(self, gm):
        gm.play("afflict Bo wounded\nrest full\ninsert 4 'rule condition-expiry=step-down'")
        gm.has("Bo", conditions=["bloodied"])

    def test_recorded_time_is_played_through(self, gm):
        gm.play("afflict Mira bleeding\nwait 5 rounds\ninsert 4 'hit Mira 11' --dice 20")
        gm.has("Mira", vitality=0, corpus=12)

    def test_inserts_keep_their_order_and_may_themselves_be_anchors(self, gm):
        gm.play("note d\ninsert 4 'note a'\ninsert 4 note c\ninsert 6 'note b'")
        assert [entry["command"] for entry in gm.play("replay --from 5")["entries"]] == [f"note {x}" for x in "abcd"]

    def test_the_two_views_of_the_past(self, gm):
        gm.play("hit Mira 5\nhit Mira 2\nundo 4")
        gm.has("Mira", "--at 4", vitality=14)
        gm.has("Mira", "--at 5", vitality=12)
        gm.has("Mira", "--at 5 --as-recorded", vitality=7)


class TestWhatIsSaid:
    def test_the_full_report_gives_each_entry_with_why_and_each_sheet(self, gm):
        gm.play("hit Mira 10\nhit Mira 6 --dice 7")
        assert gm.text("undo 4 --why 'out of reach' --full") == (
            "6   Entry 4 is struck.\n"
            "\n"
            "The hit on Mira is taken back. Mira now has Corpus 14 instead of 12 and Vitality\n"
            "8 instead of 0, and is no longer Bloodied.\n"
            "\n"
            "4   Struck: hit Mira 10.\n"
            "    was: Mira is hit: 10. Vitality 14 -> 4.\n"
            "5   Revised: hit Mira 6\n"
            "    Going in: Mira has Vitality 14 instead of 4.\n"
            "    was: Mira is hit: 6. Vitality 4 -> 0.\n"
            "         Critical Damage Check: d20 7 + 2 = 9, needed 16. Failed.\n"
            "         Corpus 14 -> 12. Bloodied, until a Short Rest or any healing.\n"
            "    now: Mira is hit: 6. Vitality 14 -> 8.\n"
            "    Set aside: d20 7."
        )

    def test_a_long_report_is_summed_up_and_can_be_seen_whole(self, gm):
        gm.play("note x" + "\ncheck Mira corpus --dice 11" * 15)
        assert gm.text("insert 4 'afflict Mira poisoned' --dry-run --full").count("Revised: check") == 15
        report = gm.text("insert 4 'afflict Mira poisoned'")
        assert (report.count("Mira's Corpus check now fails"), "log --entry 20" in report) == (7, True)
        assert gm.text("log --entry 20").count("Revised: check") == 15

    def test_of_a_long_entry_the_report_tells_only_what_differs(self, gm):
        gm.play("add Wolf corpus=9 anima=9 spiritus=9 --npc --count 9\nadjust Wolf5 armour=1\nhit Wolf* 2")
        report = gm.prose("undo 5")
        assert ("Wolf5 takes 2 damage instead of 1" in report, "Wolf4" in report) == (True, False)

    def test_the_log_keeps_who_when_why_and_every_version(self, gm):
        gm.play("hit Mira 9\namend 4 'hit Mira 3' --why misheard --by Jo\nundo 4 --why missed")
        log = gm.prose("log Mira")
        assert "[struck] hit Mira 3 Amended by Jo, 20" in log
        assert "(entry 5): misheard. Before: hit Mira 9 Struck by Sam" in log
        assert "Vitality 14 -> 5" in gm.prose("log --entry 4")

    @pytest.mark.parametrize(
        "correction", ["undo 4", "amend 4 'hit Bo 2' --why x", "amend 4 --die 1=1", "undo", "undo 4\nredo 4"]
    )
    def test_a_correction_is_reversed_by_its_number(self, gm, correction):
        *earlier, last = ["hit Mira 1d6 --from 'dire wolf' --dice 4", *correction.splitlines()]
        gm.play("\n".join(earlier))
        before = gm.play("show")
        number = gm.entry(last)
        assert f"`wyrdlog undo {number}` reverses it" in gm.refused(f"amend {number} 'hit Bo 1'")
        gm.play("note later")
        assert f"Entry {number} is taken back." in gm.prose(f"undo {number}")
        assert gm.play("show")["characters"] == before["characters"]
        assert "taken back already" in gm.refused(f"undo {number}")

    @pytest.mark.parametrize(
        ("line", "cause"),
        [
            ("undo 1", "begins the campaign"),
            ("insert 1 'note x'", "begins the campaign"),
            ("undo 9", "no entry 9"),
            ("redo 2", "already stands"),
            ("amend 2", "a whole command, or options"),
            ("amend 2 undo", "not play"),
            ("insert 2 'hit Bo 1'", "no character"),
            ("insert 3 'init Again'", "not play"),
            ("amend 3 --bonus 1", "no option --bonus"),
        ],
    )
    def test_refusals(self, gm, line, cause):
        assert cause in gm.refused(line)


class TestDisputes:
    @pytest.mark.parametrize("settling", ["uphold 4", "undo 4", "amend 4 'hit Mira 2'", "undo", "undo 5"])
    def test_what_settles_one_and_undoing_that_reopens_it(self, gm, settling):
        gm.play("hit Mira 5\ndispute 4 --why cover")
        assert "In dispute, by Sam (entry 5): cover" in gm.text("disputes")
        gm.play(settling)
        assert gm.play("disputes")["open"] == []
        gm.play("redo" if settling == "undo" else "undo")
        assert gm.play("disputes")["open"] == [4]

    @pytest.mark.parametrize("settling", ["uphold 4", "amend 4 'hit Mira 2'"])
    def test_one_is_settled_and_reopened_pages_later(self, gm, settling):
        gm.play("hit Mira 5\ndispute 4 --why cover" + "\nnote x\ndisputes" * 8)
        gm.play(settling + "\nnote x\ndisputes" * 5)
        assert gm.play("disputes")["open"] == []
        gm.play("undo\n" * 6)
        assert gm.play("disputes")["open"] == [4]

    def test_being_revised_in_passing_does_not_settle_one(self, gm):
        gm.play("hit Mira 5\nheal Mira 9\ndispute 5 --why 'too much'\nundo 4")
        assert gm.play("disputes")["open"] == [5]
        gm.refused("dispute 5 --why again")
        gm.refused("uphold 3")


class TestAfterARuleChanges:
    @pytest.fixture
    def gm(self, gm, monkeypatch):
        gm.play("hit Mira 2\nhit Mira 14 --dice 12\nhit Bo 13 --dice 14")
        monkeypatch.setattr(damage, "DIFFICULT", 13)
        return gm

    def test_history_does_not_move(self, gm):
        gm.play("rebuild\nundo\nredo")
        gm.has("Mira", corpus=12)
        assert gm.play("verify")["healed"] is False

    def test_a_correction_says_which_entries_the_new_rule_would_change(self, gm):
        assert "rules have changed since entry 5 " in gm.refused("amend 4 'hit Mira 3'")
        assert gm.play("amend 4 'hit Mira 3' --dry-run")["rule_changes"] == [5]
        assert "that alone would change them: 5" in gm.prose("amend 4 'hit Mira 3' --accept-rule-changes")
        gm.has("Mira", corpus=14)
        gm.has("Bo", corpus=9)

    def test_a_correction_that_the_change_does_not_touch_goes_through(self, gm):
        assert gm.play("insert 4 'note quiet'")["revised"] == []
