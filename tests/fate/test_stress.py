"""Absorbing a hit, or being taken out."""

import pytest


@pytest.fixture(autouse=True)
def cynere(gm):
    gm.play("init Test --game fate\nadd Cynere\naspect Cynere Bold")


class TestUnhurt:
    @pytest.mark.parametrize(("skill", "option", "key"), [("physique", "", "physical"), ("will", "--mental", "mental")])
    @pytest.mark.parametrize(("rank", "top"), [(-1, 2), (0, 2), (1, 3), (2, 3), (3, 4), (5, 4)])
    def test_a_tracks_skill_adds_boxes(self, gm, skill, option, key, rank, top):
        gm.play(f"adjust Cynere {skill}={rank}")
        assert f"no free {key} box" in gm.refused(f"hit Cynere 1 {option} --box {top + 1}")
        gm.play(f"hit Cynere {top} {option} --box {top}")
        gm.has("Cynere", **{"physical": [], "mental": [], key: [top]})

    @pytest.mark.parametrize(
        ("way", "most"),
        [
            ("--box 2", 2),
            ("--mild A", 2),
            ("--moderate B", 4),
            ("--severe C", 6),
            ("--extreme D --replaces Bold", 8),
            ("--box 1 --mild A --moderate B --severe C --extreme D --replaces Bold", 21),
        ],
    )
    def test_a_box_absorbs_its_value_and_consequences_2_4_6_and_8(self, gm, way, most):
        assert "1 physical shift still" in gm.refused(f"hit Cynere {most + 1} {way}")
        gm.play(f"hit Cynere {most} {way}")
        gm.has("Cynere", status="alive")

    def test_a_box_is_used_once_however_little_it_absorbed(self, gm):
        gm.play("hit Cynere 1 --box 2")
        assert "Use --box 1." in gm.refused("hit Cynere 1 --box 2")

    def test_with_no_choice_it_lists_what_would_do_cheapest_first(self, gm):
        assert gm.refused("hit Cynere 4").endswith(
            "Add `--box 2 --mild TEXT`, `--moderate TEXT`, `--severe TEXT`, "
            "`--extreme TEXT --replaces ASPECT` or `--out`."
        )

    def test_a_hit_too_big_to_absorb_offers_only_being_taken_out(self, gm):
        assert gm.refused("hit Cynere 23").endswith("Add `--out`.")

    def test_a_hit_of_no_shifts_needs_no_choice(self, gm):
        gm.play("hit Cynere 0")
        gm.has("Cynere", physical=[], consequences=[])

    @pytest.mark.parametrize("way", ["--extreme Scarred", "--out --replaces Bold"])
    def test_extreme_and_replaces_go_together(self, gm, way):
        assert "both --extreme and --replaces" in gm.refused(f"hit Cynere 8 {way}")

    def test_the_sheet_lists_the_consequences_left_to_take(self, gm):
        gm.play("hit Cynere 4 --moderate Cut")
        assert "Can take mild (2), severe (6), extreme (8)" in gm.prose("show Cynere")


class TestWithSuperbPhysique:
    @pytest.fixture(autouse=True)
    def superb(self, gm, cynere):
        gm.play("adjust Cynere physique=5")

    def test_a_second_mild_slot_comes_at_plus_5(self, gm):
        gm.play("add Zird physique=4")
        gm.refused("hit Zird 4 --mild A --mild B")
        gm.play("hit Cynere 4 --mild A --mild B")
        assert "no free mild slot" in gm.refused("hit Cynere 2 --mild C")

    def test_it_serves_that_track_alone(self, gm):
        assert "no free mild slot" in gm.refused("hit Cynere 4 --mental --mild A --mild B")

    def test_it_fills_first_and_leaves_the_shared_slot_free(self, gm):
        gm.play("hit Cynere 2 --mild A\nhit Cynere 2 --mental --mild B")
        assert [held["text"] for held in gm.sheet("Cynere")["consequences"]] == ["A", "B"]


class TestTakenOut:
    @pytest.fixture(autouse=True)
    def out(self, gm, cynere):
        gm.play("session start\nhit Cynere 3 --box 1 --mild Winded\nhit Cynere 9 --out")

    @pytest.mark.parametrize("line", ["scene", "scenario", "session end"])
    def test_it_clears_with_stress_when_the_scene_ends(self, gm, line):
        gm.play(line)
        gm.has("Cynere", status="alive", physical=[])
        assert len(gm.sheet("Cynere")["consequences"]) == 1

    @pytest.mark.parametrize("line", ["milestone major", "rest full", "wait 1 week"])
    def test_nothing_else_clears_it(self, gm, line):
        gm.play(line)
        gm.has("Cynere", status="taken-out", physical=[1])

    @pytest.mark.parametrize("line", ["hit Cynere 2 --box 2", "concede Cynere"])
    def test_the_conflict_is_over_for_them(self, gm, line):
        assert "is taken out" in gm.refused(line)
