"""Soak, its wear and its repair."""

import pytest


@pytest.fixture(autouse=True)
def kael(gm):
    gm.play("init Test --game aetherfall\nadd Kael martial=3 ballistic=1")


class TestInSoundArmour:
    @pytest.mark.parametrize(("options", "wounds"), [("--dice 99", 2), ("--ballistic --dice 99", 4), ("--bypass", 5)])
    def test_the_soak_of_the_hits_kind_comes_off_it(self, gm, options, wounds):
        gm.play(f"hit Kael 5 {options}")
        gm.has("Kael", wounds=wounds)

    @pytest.mark.parametrize(
        ("options", "martial", "ballistic"),
        [
            ("--dice 6,25", 2, 1),
            ("--dice 6,26", 3, 1),
            ("--crushing --dice 6,50", 2, 1),
            ("--crushing --dice 6,51", 3, 1),
            ("--ballistic --dice 6,25", 3, 0),
        ],
    )
    def test_a_hit_that_gets_through_may_cost_one_soak(self, gm, options, martial, ballistic):
        gm.play(f"hit Kael 1d6 {options}")
        gm.has("Kael", martial=martial, ballistic=ballistic)

    @pytest.mark.parametrize("line", ["hit Kael 3", "hit Kael 9 --bypass", "hit Bare 9"])
    def test_no_wear_is_rolled_unless_damage_exceeds_a_soak_above_0(self, gm, line):
        gm.play("add Bare")
        assert "no dice" in gm.refused(f"{line} --dice 10")

    def test_there_is_nothing_to_repair(self, gm):
        assert "not worn down" in gm.refused("repair Kael martial")


class TestInWornArmour:
    @pytest.fixture(autouse=True)
    def worn(self, gm, kael):
        gm.play("adjust Kael martial=0 wounds=7")

    @pytest.mark.parametrize(("points", "martial"), [("", 1), ("2", 2), ("9", 3)])
    def test_repair_restores_one_unless_told_and_no_more_than_was_lost(self, gm, points, martial):
        gm.play(f"repair Kael martial {points}")
        gm.has("Kael", martial=martial)

    @pytest.mark.parametrize(("face", "martial"), [(45, 2), (46, 0)])
    def test_a_repair_check_takes_the_penalty(self, gm, face, martial):
        gm.play(f"repair Kael martial 2 --target 55 --dice {face}")
        gm.has("Kael", martial=martial)

    def test_the_sheet_says_what_repair_needs(self, gm):
        assert "tools and spare time" in gm.prose("show Kael")

    def test_soak_adjusted_past_its_maximum_is_new_armour(self, gm):
        gm.play("adjust Kael martial=5")
        gm.has("Kael", martial=5, max_martial=5)
