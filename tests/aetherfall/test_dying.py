"""Collapse, death saves, and the aid that races them."""

import pytest


@pytest.fixture(autouse=True)
def kael_is_down(gm):
    gm.play("init Test --game aetherfall\nadd Kael\nadd Sera\nhit Kael 40")


class TestJustCollapsed:
    def test_wounds_stop_at_collapse_and_more_damage_adds_no_failure(self, gm):
        gm.play("wait 2 counts\nhit Kael 10")
        gm.has("Kael", status="dying", wounds=28, failures=0, counts_to_save=1)

    @pytest.mark.parametrize(
        ("face", "status", "failures"),
        [("01", "stable", 0), ("02", "dying", 0), ("49", "dying", 0), ("50", "dying", 1), ("99", "dying", 1)],
    )
    def test_a_death_save_is_a_plain_d100_after_three_counts(self, gm, face, status, failures):
        gm.refused(f"wait 2 counts --dice {face}")
        gm.play(f"wait 3 counts --dice {face}")
        gm.has("Kael", status=status, failures=failures)

    def test_00_kills_at_once(self, gm):
        gm.play("wait 3 counts --dice 00")
        gm.has("Kael", status="dead")

    def test_three_failures_kill_and_need_not_be_consecutive(self, gm):
        gm.play("wait 14 counts --dice 60,10,60,10")
        gm.has("Kael", status="dying", failures=2)
        gm.play("wait 1 count --dice 60")
        gm.has("Kael", status="dead", failures=3)

    def test_each_keeps_their_own_clock_and_dice_go_in_time_order(self, gm):
        gm.play("wait 1 count\nhit Sera 28\nwait 5 counts --dice 60,10,70")
        gm.has("Kael", failures=2, counts_to_save=3)
        gm.has("Sera", failures=0, counts_to_save=1)

    @pytest.mark.parametrize("line", ["check Kael 50", "aid Sera potion 1 --healer Kael"])
    def test_they_cannot_act(self, gm, line):
        assert "Kael is dying" in gm.refused(line)

    @pytest.mark.parametrize("line", ["wait 1 round", "wait 1h", "rest short Sera"])
    def test_only_counts_may_pass(self, gm, line):
        assert "only counts may pass" in gm.refused(line)

    def test_counts_do_not_move_the_clock(self, gm):
        gm.play("wait 3 counts --dice 10")
        assert gm.client.campaign.state.clock == 0

    def test_through_plays_the_saves_out_before_the_rest_begins(self, gm):
        gm.play("rest 1h --through --dice 60,01,3")
        gm.has("Kael", status="alive", wounds=25, failures=0)

    def test_the_sheet_counts_down_to_the_save_and_the_aid(self, gm):
        gm.play("aid Kael mend 5\nwait 1 count")
        assert "death save in 2 counts" in gm.prose("show Kael")
        assert "Mend in 4 counts" in gm.prose("show Kael")


class TestAidOnItsWay:
    @pytest.mark.parametrize(("face", "status"), [(60, "stable"), (61, "dying")])
    def test_medicine_lands_after_five_counts_and_must_succeed(self, gm, face, status):
        gm.play(f"aid Kael medicine --target 60\nwait 4 counts --dice 70\nwait 1 count --dice {face}")
        gm.has("Kael", status=status, failures=1, wounds=28)

    @pytest.mark.parametrize(("face", "status"), [(50, "stable"), (51, "dying")])
    def test_medicine_takes_the_penalty_that_the_healer_has_when_it_lands(self, gm, face, status):
        gm.play(f"aid Kael medicine --target 60 --healer Sera\nhit Sera 7\nwait 5 counts --dice 10,{face}")
        gm.has("Kael", status=status)

    def test_mend_lands_after_five_counts_and_clears_failures(self, gm):
        gm.play("aid Kael mend 2d4\nwait 5 counts --dice 70,2,3")
        gm.has("Kael", status="alive", wounds=23, failures=0)

    def test_aid_rolls_nothing_as_it_begins(self, gm):
        assert "no dice" in gm.refused("aid Kael potion 1d6 --dice 4")

    def test_a_potion_begun_with_the_save_goes_first(self, gm):
        gm.play("aid Kael potion 1d6\nwait 3 counts --dice 4")
        gm.has("Kael", status="alive", wounds=24)

    def test_medicine_begun_before_the_save_goes_first(self, gm):
        gm.play("wait 1 count\naid Kael medicine --target 60\nwait 5 counts --dice 10,60")
        gm.has("Kael", status="stable", failures=0)

    def test_a_potion_that_heals_nothing_wakes_no_one(self, gm):
        gm.play("aid Kael potion 1d4-3\nwait 3 counts --dice 1,70")
        gm.has("Kael", status="dying", wounds=28, failures=1)

    def test_a_vast_potion_does_not_jam_the_timing_track(self, gm):
        gm.play("aid Kael potion 5000*5000\nwait 3 counts")
        gm.has("Kael", wounds=0)

    def test_aid_is_too_late_for_the_dead(self, gm):
        gm.play("aid Kael mend 9\nwait 5 counts --dice 00")
        gm.has("Kael", status="dead", wounds=28, aid=[])

    def test_aid_is_lost_if_its_healer_is_down_when_it_lands(self, gm):
        gm.play("aid Kael potion 5 --healer Sera\nkill Sera --cause arrow")
        assert "the healer cannot act" in gm.prose("wait 3 counts --dice 10")
        gm.has("Kael", status="dying")

    def test_medicine_rolls_nothing_once_it_is_not_needed(self, gm):
        gm.play("aid Kael medicine --target 60\nheal Kael 1")
        gm.refused("wait 5 counts --dice 10")
        assert "no longer needed" in gm.prose("wait 5 counts")

    def test_pending_aid_lands_before_other_time_passes(self, gm):
        gm.play("hit Sera 9\nheal Kael 28\naid Sera potion 1d6\nwait 1 minute --dice 4")
        gm.has("Sera", wounds=5)

    @pytest.mark.parametrize("aid", ["medicine", "medicine 5 --target 60", "potion", "mend 5 --target 60"])
    def test_medicine_takes_a_target_and_the_others_an_amount(self, gm, aid):
        assert "Medicine takes a --target" in gm.refused(f"aid Kael {aid}")

    def test_medicine_is_only_for_the_dying(self, gm):
        assert "not dying" in gm.refused("aid Sera medicine --target 60")


class TestStableWithTwoFailures:
    @pytest.fixture(autouse=True)
    def stable(self, gm, kael_is_down):
        gm.play("wait 9 counts --dice 60,60,01")

    def test_time_may_pass_with_no_more_saves(self, gm):
        gm.play("wait 30 counts\nwait 1 day")
        gm.has("Kael", status="stable", failures=2)

    @pytest.mark.parametrize("harm", ["hit Kael 1", "drain Kael 30"])
    def test_damage_starts_the_clock_again_with_the_failures_kept(self, gm, harm):
        gm.play(harm)
        gm.has("Kael", status="dying", failures=2, counts_to_save=3, wounds=28)

    @pytest.mark.parametrize("harm", ["hit Kael 0", "drain Kael 29"])
    def test_what_makes_no_wound_leaves_them_stable(self, gm, harm):
        gm.play(harm)
        gm.has("Kael", status="stable")

    @pytest.mark.parametrize("healing", ["heal Kael 1", "rest 1h --dice 1"])
    def test_any_hit_point_wakes_them_and_clears_the_failures(self, gm, healing):
        gm.play(healing)
        gm.has("Kael", status="alive", failures=0, wounds=27)
