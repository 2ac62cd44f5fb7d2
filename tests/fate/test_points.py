"""Checks, invokes, compels, conceding and refresh."""

import pytest


@pytest.fixture(autouse=True)
def zird(gm):
    gm.play("init Test --game fate\nadd Zird")


def result(reply):
    return reply["total"], reply["shifts"], reply["success"]


class TestWithThreePoints:
    @pytest.mark.parametrize(
        ("options", "expected", "words"),
        [
            ("--bonus 2 --vs 3 --dice 0,0,0,0", (2, -1, False), "Fair (+2), against Good (+3). Failed"),
            ("--bonus 2 --vs 3 --dice +,+,-,0", (3, 0, True), "A tie"),
            ("--bonus 3 --vs 3 --dice 1,1,0,0", (5, 2, True), "Superb (+5), against Good (+3). Success, by 2"),
            ("--dice +,+,+,0", (3, 3, True), "against Mediocre (+0). Success with style"),
            ("--dice -,-,0,0", (-2, -2, False), "= Terrible (-2)"),
            ("--dice -,-,-,0", (-3, -3, False), "below Terrible (-3)"),
            ("--bonus 8 --dice 0,0,0,0", (8, 8, True), "= Legendary (+8)"),
            ("--bonus 9 --dice 0,0,0,0", (9, 9, True), "beyond Legendary (+9)"),
        ],
    )
    def test_a_check_is_4df_on_the_ladder_and_a_tie_succeeds(self, gm, options, expected, words):
        assert result(gm.play(f"check Zird {options}")) == expected
        assert words in gm.prose(f"check Zird {options}")

    @pytest.mark.parametrize(("option", "points"), [("", 4), ("--refuse", 2)])
    def test_a_compel_earns_a_point_or_costs_one(self, gm, option, points):
        gm.play(f"compel Zird Proud {option}")
        gm.has("Zird", fate_points=points)

    def test_conceding_earns_one_and_one_for_each_consequence_of_this_scene(self, gm):
        gm.play("hit Zird 6 --severe Old\nscene\nhit Zird 6 --mild A --moderate B\nconcede Zird")
        gm.has("Zird", fate_points=6)
        gm.play("scene\nconcede Zird")
        gm.has("Zird", fate_points=7)

    def test_points_begin_at_refresh(self, gm):
        gm.play("add Landon refresh=1")
        gm.has("Landon", fate_points=1)

    @pytest.mark.parametrize(("before", "after"), [(1, 3), (5, 5)])
    def test_a_session_raises_points_to_refresh_and_never_lowers_them(self, gm, before, after):
        gm.play(f"adjust Zird fate_points={before}\nsession start")
        gm.has("Zird", fate_points=after)


class TestAfterAFailedCheck:
    @pytest.fixture(autouse=True)
    def failed(self, gm, zird):
        gm.play("check Zird --dice +,+,+,+\ncheck Zird --bonus 1 --vs 3 --dice -,0,0,0")

    def test_invokes_add_2_each_to_the_latest_check(self, gm):
        assert result(gm.play("invoke Zird Proud")) == (2, -1, False)
        assert result(gm.play("invoke Zird On fire --free")) == (4, 1, True)
        gm.has("Zird", fate_points=2)

    def test_a_reroll_keeps_the_bonus_and_earlier_invokes(self, gm):
        gm.play("invoke Zird Proud")
        assert result(gm.play("invoke Zird Clever --reroll --dice +,0,0,0")) == (4, 1, True)
        gm.has("Zird", fate_points=1)

    def test_a_worse_reroll_stands(self, gm):
        assert result(gm.play("invoke Zird Proud --reroll --dice -,-,-,-")) == (-3, -6, False)

    @pytest.mark.parametrize("line", ["scene", "scenario", "session start"])
    def test_a_new_scene_has_no_check_to_invoke_on(self, gm, line):
        gm.play(line)
        assert "no check in this scene" in gm.refused("invoke Zird Proud")

    def test_with_no_points_only_a_free_invoke_is_left(self, gm):
        gm.play("adjust Zird fate_points=0")
        assert "no fate points" in gm.refused("invoke Zird Proud")
        assert "no fate points" in gm.refused("compel Zird Proud --refuse")
        assert gm.play("invoke Zird Proud --free")["total"] == 2
