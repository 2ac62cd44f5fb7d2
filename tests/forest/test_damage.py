"""Armour, shields, the Critical Damage Check and injuries."""

import pytest


class TestInArmour:
    @pytest.fixture(autouse=True)
    def armour_of_four(self, gm):
        gm.play("""
            adjust Mira armour=1
            give Mira mail --worn --armour 2
            give Mira helm --armour 5
            give Mira targe --shield shield
        """)

    @pytest.mark.parametrize(
        ("hit", "vitality"),
        [("6", 12), ("4", 14), ("6 --bypass", 8), ("6 --pierce 3", 9), ("6 --pierce 9", 8), ("6 --to anima", 8)],
    )
    def test_armour_counts_against_corpus_only(self, gm, hit, vitality):
        gm.play(f"hit Mira {hit}")
        gm.has("Mira", armour=4, vitality=vitality)

    def test_armour_counts_at_no_vitality(self, gm):
        gm.play("adjust Mira vitality=0\n hit Mira 5")
        gm.has("Mira", corpus=13)

    def test_a_stopped_hit_is_not_told_as_a_false_sum(self, gm):
        assert "1 - 4 armour, so no damage" in gm.prose("hit Mira 1")

    def test_what_a_shield_does_not_absorb_meets_armour_without_it(self, gm):
        gm.play("hit Mira 10 --absorb")
        gm.has("Mira", vitality=13, armour=3, items=["mail", "helm"])


class TestShields:
    @pytest.mark.parametrize(
        ("kind", "rating", "slots", "durability", "limit"),
        [("buckler", 1, 0, 2, 3), ("shield", 1, 1, 2, 6), ("tower", 2, 2, 3, 12)],
    )
    def test_each_kind_has_its_numbers(self, gm, kind, rating, slots, durability, limit):
        gm.play(f"give Mira,Bo board --shield {kind}\n hit Mira {durability - 1} --absorb")
        gm.has("Mira", armour=rating, slots_used=slots, vitality=14)
        gm.play(f"hit Mira 1 --absorb\n hit Bo {limit + 2} --absorb")
        gm.has("Mira", items=[], vitality=14)
        gm.has("Bo", items=[], vitality=10)

    def test_repair_restores_one_unless_told(self, gm):
        gm.play("give Mira pavise --shield tower\n hit Mira 2 --absorb")
        assert "1 -> 2" in gm.prose("repair Mira pavise")
        assert "2 -> 3" in gm.prose("repair Mira pavise 5")
        assert "not a damaged shield" in gm.refused("repair Mira pavise")

    def test_only_the_best_shield_counts(self, gm):
        gm.play("give Mira targe --shield buckler\n give Mira pavise --shield tower")
        gm.has("Mira", armour=2)

    def test_absorbing_needs_a_shield(self, gm):
        assert "no shield" in gm.refused("hit Mira 3 --absorb")


class TestFallingToZero:
    @pytest.mark.parametrize(
        ("hit", "corpus", "conditions"),
        [
            ("19 --dice 14", 14, []),
            ("19 --dice 13", 9, ["wounded"]),
            ("14 --dice 2", 14, []),
            ("19 --bonus 1 --dice 13", 14, []),
            ("19 --advantage moderate --dice 11", 14, []),
            ("19 --disadvantage minor --dice 14", 9, ["wounded"]),
        ],
    )
    def test_the_check_decides_whether_the_excess_lands(self, gm, hit, corpus, conditions):
        gm.play(f"hit Mira {hit}")
        gm.has("Mira", vitality=0, impaired=True, corpus=corpus, conditions=conditions)

    def test_the_check_is_corpus_whatever_is_hit(self, gm):
        gm.play("hit Mira,Bo 15 --to spiritus --dice 14,14")
        gm.has("Mira", spiritus=10)
        gm.has("Bo", corpus=10, spiritus=7, conditions=["confused"])

    def test_conditions_already_held_hinder_the_check(self, gm):
        gm.play("afflict Mira wounded\n hit Mira 15 --dice 16")
        gm.has("Mira", corpus=13)

    def test_every_fall_brings_a_check(self, gm):
        gm.play("hit Mira 20 --dice 14\n heal Mira 1\n hit Mira 20 --dice 14")
        gm.has("Mira", corpus=14)

    def test_a_minion_dies_without_one(self, gm):
        gm.play("add Rat corpus=10 anima=10 spiritus=10 --minion")
        assert "no dice" in gm.refused("hit Rat 12 --dice 20")
        gm.play("hit Rat 12")
        gm.has("Rat", status="dead")


class TestImpaired:
    @pytest.fixture(autouse=True)
    def at_no_vitality(self, gm):
        gm.play("adjust party vitality=0")

    @pytest.mark.parametrize(
        ("hit", "condition"),
        [
            ("2", "bloodied"),
            ("3", "wounded"),
            ("7", "wounded"),
            ("8 --dice 1,51", "maimed"),
            ("11 --dice 1,51", "maimed"),
            ("12", "extreme-corpus"),
            ("13", "extreme-corpus"),
            ("1 --to anima", "dizzied"),
            ("6 --to spiritus --dice 1,51", "traumatised"),
        ],
    )
    def test_only_the_band_that_fits_is_filled(self, gm, hit, condition):
        gm.play(f"hit Mira {hit}")
        gm.has("Mira", conditions=[condition], max_corpus=14)

    def test_the_band_goes_by_total_damage_and_lower_ones_stay(self, gm):
        gm.play("hit Mira 2\n hit Mira 1\n hit Mira 1")
        gm.has("Mira", corpus=10, conditions=["bloodied", "wounded"])

    def test_the_worst_band_wins_where_two_fit(self, gm):
        gm.play("adjust Bo anima=3/3\n hit Bo 1 --to anima")
        gm.has("Bo", conditions=["extreme-anima"])

    def test_a_severe_condition_may_cost_a_point_for_good(self, gm):
        gm.play("hit Mira 8 --dice 1,50")
        gm.has("Mira", corpus=6, max_corpus=13, max_vitality=13, slots=11, fatigue_ceiling=2)

    def test_a_full_slot_does_not_roll_again(self, gm):
        gm.play("hit Mira 8 --dice 1,00")
        assert "no dice" in gm.refused("hit Mira 1 --dice 1,1")

    def test_a_severe_condition_lasts_its_weeks(self, gm):
        gm.play("hit Mira 8 --dice 2,99\n wait 13 days")
        gm.has("Mira", conditions=["maimed"])
        gm.play("wait 1 day")
        gm.has("Mira", conditions=[], corpus=6)

    @pytest.mark.parametrize(
        ("attribute", "status"), [("corpus", "dead"), ("anima", "unresponsive"), ("spiritus", "coma")]
    )
    def test_a_score_stops_at_zero_and_gives_no_condition(self, gm, attribute, status):
        gm.play(f"hit Bo 50 --to {attribute}")
        gm.has("Bo", status=status, conditions=[], **{attribute: 0})

    @pytest.mark.parametrize("attribute", ["anima", "spiritus"])
    def test_one_point_wakes_them(self, gm, attribute):
        gm.play(f"hit Bo 10 --to {attribute}")
        assert f"--attribute {attribute}" in gm.refused("attack Bo Mira")
        gm.play("rest full")
        gm.has("Bo", status="alive", vitality=12, **{attribute: 1})


def test_a_shield_given_as_plain_gear_says_that_it_guards_no_one(gm):
    assert "It is only carried. For it to guard them" in gm.prose("give Mira Buckler")
    assert "only carried" not in gm.prose("give Bo buckler --shield buckler")
