"""Adding, adjusting, retiring and killing; minions; a party that moves in."""

import pytest

SCORES = "corpus=10 anima=10 spiritus=10"


@pytest.fixture(autouse=True)
def ann(gm):
    gm.play("init Test --game freeform\nadd Ann hp=10/30")


class TestAdding:
    @pytest.mark.parametrize("name", ["ANN", "\N{FULLWIDTH LATIN CAPITAL LETTER A}nn", "Party", "x" * 101])
    def test_a_name_must_be_free_and_usable(self, gm, name):
        assert "name" in gm.refused(f"add {name}")

    def test_count_numbers_them_from_1(self, gm):
        gm.play("add Wolf hp=4 --count 3")
        assert [who["name"] for who in gm.play("show")["characters"]] == ["Ann", "Wolf1", "Wolf2", "Wolf3"]

    @pytest.mark.parametrize(
        ("settings", "cause"),
        [
            ("hp=9/5", "from 0 to 5"),
            ("hp=lots", "not a value"),
            ("hp=1 hp=2", "twice"),
            ("name=Cy", "twice"),
            ("hp+=1", "nothing to add to"),
            ("--game fate luck=3", "no number called 'luck'"),
        ],
    )
    def test_a_sheet_that_makes_no_sense_is_refused(self, gm, settings, cause):
        assert cause in gm.refused(f"add Bo {settings}")

    def test_the_dead_of_a_game_with_no_recursion_may_have_a_successor(self, gm):
        assert "gone for good" in gm.refused("add Bo --succeeds Ann")
        gm.play("adjust Ann player=Jo\nkill Ann --cause fever\nadd Bo --succeeds Ann")
        gm.has("Bo", player="Jo")

    def test_one_who_may_still_recurse_has_none(self, gm):
        gm.play(f"add Mira --game forest {SCORES}\nkill Mira --cause fever")
        assert "gone for good" in gm.refused("add Bo --succeeds Mira")


class TestMovingIn:
    @pytest.mark.parametrize(
        ("settings", "expected"),
        [
            (
                "forest corpus=6/14 anima=9 spiritus=9 vitality=3 life=3 fatigue=2 echoes=2",
                {"corpus": 6, "max_corpus": 14, "vitality": 3, "life": 3, "fatigue": 2, "echoes": 2},
            ),
            ("aetherfall wounds=14 exhaustion=7 martial=1/3", {"penalty": -35, "martial": 1, "max_martial": 3}),
            ("aetherfall wounds=28", {"status": "alive"}),
            ("aetherfall wounds=28 failures=2 status=dying", {"status": "dying", "failures": 2, "counts_to_save": 3}),
            ("fate refresh=2 fate_points=5", {"refresh": 2, "fate_points": 5}),
            ("freeform hp=0/8", {"hp": 0, "max_hp": 8, "status": "down"}),
            ("freeform status=dead", {"status": "dead"}),
        ],
    )
    def test_a_sheet_is_taken_as_it_stands_and_triggers_nothing(self, gm, settings, expected):
        gm.play(f"add Bo --game {settings}")
        gm.has("Bo", **expected)


class TestAdjusting:
    @pytest.mark.parametrize(
        ("setting", "hp", "most"),
        [("hp=4", 4, 30), ("hp+=4", 14, 30), ("hp-=4", 6, 30), ("hp=35/40", 35, 40), ("max_hp=8", 8, 8)],
    )
    def test_a_lone_number_is_the_current_one_and_follows_its_maximum_down(self, gm, setting, hp, most):
        gm.play(f"adjust Ann {setting}")
        gm.has("Ann", hp=hp, max_hp=most)

    @pytest.mark.parametrize("setting", ["hp=31", "hp-=11", "life=0", "status=dying", "name+=x", "name=bo"])
    def test_it_keeps_within_the_sheet(self, gm, setting):
        gm.play("add Bo")
        gm.refused(f"adjust Ann {setting}")

    def test_a_new_name_keeps_the_sheet_and_frees_the_old_one(self, gm):
        gm.play("adjust Ann name=Bo\nadd Ann hp=1")
        gm.has("Bo", hp=10)


class TestDead:
    @pytest.fixture(autouse=True)
    def dead(self, gm, ann):
        gm.play("kill Ann --cause fever")

    @pytest.mark.parametrize(
        "line", ["hit Ann 1", "heal Ann 1", "give Ann rope", "kill Ann --cause more", "consequence Ann mild Cold"]
    )
    def test_they_are_refused_when_named_alone(self, gm, line):
        assert "Ann is dead" in gm.refused(line)

    def test_notes_and_the_gms_word_still_reach_them(self, gm):
        gm.play("note Missed --for Ann\nadjust Ann hp=1 status=alive")
        gm.has("Ann", status="alive", hp=1, life=1)

    def test_retiring_frees_the_name_and_keeps_the_history(self, gm):
        assert "already in play" in gm.refused("add Ann")
        gm.play("retire Ann")
        assert gm.play("show")["characters"] == []
        gm.play("add Ann hp=2")
        assert "fever" in gm.prose("log --all")


class TestMinions:
    @pytest.mark.parametrize(
        ("settings", "all_but_one"), [(f"forest {SCORES} max_vitality=6", 5), ("aetherfall", 27), ("freeform hp=4", 3)]
    )
    def test_a_minion_simply_dies_with_no_roll(self, gm, settings, all_but_one):
        gm.play(f"add Thug --minion --game {settings}\nhit Thug {all_but_one}")
        gm.has("Thug", status="alive", npc=True)
        assert "no dice" in gm.refused("hit Thug 1 --dice 1")
        gm.play("hit Thug 1")
        gm.has("Thug", status="dead")

    def test_a_fate_minion_is_only_taken_out(self, gm):
        gm.play("add Thug --minion --game fate\nhit Thug 9 --out")
        gm.has("Thug", status="taken-out")
