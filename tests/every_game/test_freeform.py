"""Named pools."""

import pytest


@pytest.fixture(autouse=True)
def ann(gm):
    gm.play("init Test --game freeform\nadd Ann hp=30 luck=3")


class TestWhole:
    def test_a_lone_number_is_both_current_and_maximum(self, gm):
        gm.has("Ann", hp=30, max_hp=30, luck=3, max_luck=3, status="alive")

    def test_only_hp_at_0_puts_them_down(self, gm):
        gm.play("hit Ann 9 --pool luck\nhit Ann 29")
        gm.has("Ann", hp=1, luck=0, status="alive")

    def test_a_rolled_amount_below_0_counts_as_0(self, gm):
        gm.play("hit Ann 1d4-3 --dice 1")
        gm.has("Ann", hp=30)

    def test_a_pool_can_be_added_later_with_both_numbers(self, gm):
        assert "mana=5/5" in gm.refused("adjust Ann mana=5")
        gm.play("adjust Ann mana=2/5")
        gm.has("Ann", mana=2, max_mana=5)

    def test_a_pool_that_they_lack_is_refused_alone_and_passed_over_in_a_group(self, gm):
        gm.play("add Bo hp=5")
        assert "Bo has no pool called 'luck'" in gm.refused("hit Bo 1 --pool luck")
        gm.play("hit party 1 --pool luck")
        gm.has("Ann", luck=2)

    @pytest.mark.parametrize("pool", ["items", "game", "2nd", "max_max_hp", "spell slots"])
    def test_a_pool_is_one_word_that_the_sheet_does_not_use(self, gm, pool):
        assert "pool" in gm.refused(f'add Bo "{pool}=3"')

    @pytest.mark.parametrize("pool", ["armor", "slots_used"])
    def test_another_games_word_is_only_a_pool_here(self, gm, pool):
        gm.play(f"add Bo {pool}=3\nhit Bo 1 --pool {pool}\ngive Bo rope")
        gm.has("Bo", **{pool: 2})


class TestDown:
    @pytest.fixture(autouse=True)
    def down(self, gm, ann):
        gm.play("hit Ann 50\nhit Ann 2 --pool luck")

    def test_no_hit_kills(self, gm):
        gm.play("hit Ann 1000")
        gm.has("Ann", hp=0, status="down")

    @pytest.mark.parametrize(("amount", "hp"), [(1, 1), (99, 30)])
    def test_healing_starts_from_0_and_stops_at_the_maximum(self, gm, amount, hp):
        gm.play(f"heal Ann {amount}")
        gm.has("Ann", hp=hp, luck=1, status="alive")

    @pytest.mark.parametrize(
        ("line", "hp", "luck"), [("rest full", 30, 1), ("rest 2 days", 30, 1), ("rest 7h", 0, 1), ("wait 1 day", 0, 1)]
    )
    def test_a_full_rest_refills_only_hp(self, gm, line, hp, luck):
        gm.play(line)
        gm.has("Ann", hp=hp, luck=luck)

    def test_declaring_them_alive_does_not_claim_that_they_are_up(self, gm):
        assert "but still down" in gm.prose("adjust Ann status=alive")


@pytest.mark.parametrize("value", ["50", "5/5"])
def test_a_new_pool_never_covers_a_count(seat, tmp_path, value):
    gm = seat(tmp_path / "purse.wyrd")
    gm.play("init Test --game freeform\nadd Ann hp=9\ngain Ann gold 10")
    assert "`wyrdlog gain Ann gold N`" in gm.refused(f"adjust Ann gold={value}")
