"""`stats`."""

import pytest


@pytest.fixture
def gm(any_gm, short_pages):
    any_gm.play(
        """
        init Test
        add Mira corpus=14 anima=10 spiritus=10 armour=1
        add Wolf corpus=10 anima=10 spiritus=10 --minion --count 2
        session start
        hit Mira 2d6 --from Wolf1 --dice 3,4
        hit Mira 5 --from Wolf2
        attack Mira Wolf1 --damage 20 --dice 18
        session end
        session start
        hit Mira 9 --from fire --dice 2
        kill Mira --cause smoke
        """
    )
    return any_gm


def test_rolls_harm_close_calls_and_deaths(gm):
    found = gm.play("stats")
    mira, npcs = found["characters"]
    assert (found["rolls"], mira["dice"]["d20"]["faces"], mira["dealt"]) == (3, {"2": 1, "18": 1}, 22)
    assert (mira["harm"], npcs["deaths"]) == ({"Wolf": 10, "fire": 8}, 1)
    assert mira["closest_calls"][0] == {"entry": 10, "left": "Vitality 0/14, Corpus 10/14"}
    assert [(death["name"], death["entry"], death["session"]) for death in found["deaths"]] == [("Mira", 11, 2)]


def test_one_session_or_one_character(gm):
    assert gm.play("stats Mira --session 2")["characters"][0]["harm"] == {"fire": 8}
    assert gm.play("stats Wolf2")["characters"][0]["dealt"] == 4


def test_what_an_earlier_reader_counted_never_outlives_a_correction(gm):
    assert gm.play("stats") == gm.play("stats")
    assert gm.play("log --grep ember")["entries"] == []
    gm.play("amend 6 --from embers")
    assert gm.play("stats Mira")["characters"][0]["harm"] == {"Wolf": 6, "embers": 4, "fire": 8}
    assert [entry["entry"] for entry in gm.play("log --grep ember")["entries"]] == [6]


@pytest.mark.parametrize(
    ("faces", "verdict"),
    [
        ([20] * 29, "too few to judge"),
        ([10, 11] * 20, "no sign of luck"),
        # A mean of 13 is 2.5 / sqrt(33.25 / 40) = 2.74 standard errors high, which has a chance of 0.0061.
        ([13] * 40, "running high. Fair dice stray so far 1 time in 164."),
        ([1] * 30, "running low. Fair dice stray so far less than 1 time in 10,000."),
    ],
)
def test_luck_is_judged_only_on_enough_dice(seat, tmp_path, faces, verdict):
    gm = seat(tmp_path / "luck.wyrd")
    gm.play(f"init Test\nroll {len(faces)}d20 --dice {','.join(map(str, faces))}")
    assert verdict in gm.prose("stats")


def test_a_renamed_source_is_one_character_under_their_latest_name(seat, tmp_path, short_pages):
    gm = seat(tmp_path / "names.wyrd")
    gm.play("init Test --game freeform\nadd Ann hp=30\nadd Tobais --game fate\nsession start\nhit Ann 3 --from Tobais")
    gm.play("kill Tobais --cause cold\nadjust Tobais status=alive\nsession end\nstats")
    gm.play("adjust Tobais name=Tobias\nsession start\nhit Ann 2 --from Tobias")
    for line, harm in (("stats", 5), ("stats --players", 5), ("stats --session 1", 3)):
        found = gm.play(line)
        assert [(who["name"], who["harm"]) for who in found["characters"]] == [
            ("Ann", {"Tobias": harm}),
            ("Tobias", {}),
        ]
        assert [death["name"] for death in found["deaths"]] == ["Tobias"]
    gm.play("retire Tobias\nnote a\nnote b")
    assert gm.play("stats Ann")["characters"][0]["harm"] == {"Tobias": 5}


def test_harm_follows_an_amended_add(gm):
    gm.play("amend 3 'add Bear corpus=10 anima=10 spiritus=10 --minion --count 2'")
    assert gm.play("stats Mira")["characters"][0]["harm"] == {"Bear": 10, "fire": 8}


class TestHeldDeaths:
    OPENING = "init Test --game freeform\nadd Moss hp=4\nsession start\nhit Moss 1"

    @pytest.fixture
    def gm(self, seat, tmp_path):
        return seat(tmp_path / "held.wyrd")

    def deaths(self, gm, options=""):
        found = gm.play(f"stats {options}")
        return [grave["entry"] for grave in found["deaths"]], sum(who["deaths"] for who in found["characters"])

    @pytest.mark.parametrize("options", ["", "--session 1", "--players", "Moss"])
    def test_one_that_a_hold_reverses_is_in_no_total(self, gm, options):
        gm.play(f"{self.OPENING}\nsession end\nsession start\namend 4 'kill Moss --cause fell' --until s1")
        assert self.deaths(gm, options) == ([], 0)
        gm.play("lift 7")
        assert self.deaths(gm, options) == ([4], 1)

    @pytest.mark.parametrize("options", ["", "--session 1", "--players", "Moss"])
    def test_one_that_was_played_stays(self, gm, options):
        gm.play(f"{self.OPENING}\nkill Moss --cause fell\nsession end\nsession start\nundo 5 --until s1")
        assert self.deaths(gm, options) == ([5], 1)
        assert self.deaths(gm, "--session 2") == ([], 0)

    def figures(self, gm, options=""):
        found = gm.play(f"stats {options}")["characters"]
        return {who["name"]: (sum(who["harm"].values()), who["times_down"], who["deaths"]) for who in found}

    FIGHT = "init Test --game 5e\nadd Moss hp=9\nadd Bo hp=9\nsession start\nhit Moss 2"

    @pytest.mark.parametrize("options", ["", "--session 1", "--players"])
    def test_the_harm_is_that_of_the_story_as_played(self, gm, short_pages, options):
        gm.play(
            f"{self.FIGHT}\nhit Moss 30\nhit Bo 1\nnote a\nnote b\nsession end\nsession start\nstats\nstats --players"
        )
        played = gm.play(f"stats {options}")
        gm.play("amend 6 'hit Moss 3' --until s1")
        assert gm.play(f"stats {options}") == played
        gm.play("amend 7 'hit Bo 1 --from bees'")
        assert gm.play(f"stats {options}")["characters"][1]["harm"] == {"bees": 1}
        assert self.figures(gm, options)["Moss"] == (32, 1, 1)
        gm.play("lift 12")
        assert self.figures(gm, options)["Moss"] == (5, 0, 0)

    @pytest.mark.parametrize("correction", ["amend 5 'hit Moss 30'", "insert 5 'hit Moss 30'"])
    def test_a_blow_that_was_never_played_does_no_harm(self, gm, short_pages, correction):
        gm.play(f"{self.FIGHT}\nhit Moss 1\nsession end\nsession start\n{correction} --until s1\nhit Moss 1")
        assert self.figures(gm) == {"Moss": (4, 0, 0)}

    def test_someone_who_has_since_been_made_an_npc_is_not_counted_for_players(self, gm):
        gm.play(f"{self.FIGHT}\nhit Bo 1\nsession end\nsession start\namend 5 'hit Moss 30' --until s1\namend 3 --npc")
        assert self.figures(gm, "--players") == {"Moss": (2, 0, 0)}


class TestDeeds:
    KEYS = ("times_down", "healing_given", "foes_felled", "critical_hits")

    @pytest.fixture
    def gm(self, seat, tmp_path, short_pages):
        return seat(tmp_path / "deeds.wyrd")

    def deeds(self, gm, options=""):
        found = gm.play(f"stats {options}")["characters"]
        return {who["name"]: {key: who[key] for key in self.KEYS if who[key]} for who in found}

    def test_a_fight_in_fifth_edition(self, gm):
        gm.play("""
            init Test --game 5e
            add Ada hp=9
            add Cora hp=9 spell_mod=3
            add Rat hp=2 --minion
            add Orc hp=15 --npc
            hit Ada 9 --from Orc --critical
            hit Ada 1 --from Orc
            use Cora cure wounds Ada --free --dice 8,8
            hit Ada 9 --from Cora
            heal Ada 1
            attack Cora Rat --damage 1d4 --dice 20,2,2
            attack Cora Orc --damage 15 --dice 15
            kill Ada --cause age
        """)
        cora = {"healing_given": 9, "foes_felled": 2, "critical_hits": 1}
        foes = {"foes_felled": 1, "critical_hits": 1}
        assert self.deeds(gm) == {"Ada": {"times_down": 2}, "Cora": cora, "NPCs": foes | {"times_down": 2}}
        assert self.deeds(gm, "Orc") == {"Orc": foes | {"times_down": 1}}
        assert self.deeds(gm, "--players") == self.deeds(gm)
        assert "Felled 2 foes, landed 1 critical hit and gave 9 healing." in gm.prose("stats Cora")
        assert "Went down twice." in gm.prose("stats Ada")

    @pytest.mark.parametrize(
        ("game", "sheet", "blow"),
        [
            ("forest", "corpus=9 anima=2 spiritus=9 max_vitality=1", "9 --to anima --dice 1"),
            ("aetherfall", "", "40"),
            ("fate", "", "9 --out"),
            ("freeform", "hp=5", "5"),
            ("cairn", "hp=1 str=3", "9"),
        ],
    )
    def test_a_fall_in_each_game(self, gm, game, sheet, blow):
        gm.play(f"init Test --game {game}\nadd Ann {sheet}\nadd Foe {sheet} --npc\nhit Ann {blow} --from Foe")
        found = self.deeds(gm)
        assert (found["Ann"], found["NPCs"]) == ({"times_down": 1}, {"foes_felled": 1})

    @pytest.mark.parametrize(
        ("game", "sheet"),
        [
            ("forest", "corpus=9 anima=9 spiritus=9"),
            ("escape", "corpus=9 anima=9 spiritus=9"),
            ("aetherfall", ""),
            ("5e", "hp=9"),
            ("freeform", "hp=9"),
            ("cairn", "hp=6"),
        ],
    )
    def test_the_healer_has_the_dice_and_what_they_restored(self, gm, game, sheet):
        gm.play(f"init Test --game {game}\nadd Ann {sheet}\nadd Bo {sheet}\nhit Ann 3")
        assert "Healing from Bo." in gm.prose("heal Ann 1d6 --from Bo --dice 5")
        [bo] = gm.play("stats Bo")["characters"]
        assert (bo["healing_given"], bo["dice"]["d6"]["faces"]) == (3, {"5": 1})
        gm.play("amend 5 --from herbs")
        assert gm.play("stats Bo")["characters"][0]["healing_given"] == 0
        assert "Healing from the herbs. Dice: (1) d6 5" in gm.prose("log")

    def test_aid_that_lands_later_is_its_healers(self, gm):
        gm.play("init Test --game aetherfall\nadd Ann\nadd Bo\nhit Ann 5\naid Ann mend 4 --healer Bo\nwait 5 counts")
        assert self.deeds(gm)["Bo"] == {"healing_given": 4}

    def test_a_secret_fall_is_not_counted_for_players(self, gm):
        gm.play("init Test --game freeform\nadd Ann hp=5\nhit Ann 5 --secret\nhit Ann 1")
        assert (self.deeds(gm), self.deeds(gm, "--players")) == ({"Ann": {"times_down": 1}}, {"Ann": {}})

    @pytest.mark.parametrize(
        ("game", "sheet", "blow", "between"),
        [
            ("5e", "hp=5", "5", "note a"),
            ("5e", "hp=5", "5", "heal Orc 5"),
            ("5e", "hp=5", "5", "stabilise Orc"),
            ("aetherfall", "", "40", "note a"),
        ],
    )
    def test_a_foe_is_felled_once_and_by_the_same_hand_for_players(self, gm, game, sheet, blow, between):
        gm.play(f"init Test --game {game}\nadd Ann {sheet}\nadd Bo {sheet}\nadd Orc {sheet} --npc")
        gm.play(f"hit Orc {blow} --from Ann\n{between}\nnote b\nnote c\nstats\nstats --players")
        gm.play(f"hit Orc {blow} --from Bo")
        for found in (self.deeds(gm), self.deeds(gm, "--players")):
            assert (found["Ann"], found.get("Bo", {})) == ({"foes_felled": 1}, {})

    def test_a_foe_who_is_taken_out_is_felled_and_one_who_concedes_is_not(self, gm):
        gm.play("init Test --game fate\nadd Ann\nadd Thug --npc --count 2\nhit Thug1 9 --out --from Ann")
        gm.play("hit Thug2 1 --box 1 --from Ann\nconcede Thug2")
        assert self.deeds(gm) == self.deeds(gm, "--players") == {"Ann": {"foes_felled": 1}, "NPCs": {"times_down": 1}}

    def test_what_a_blow_sets_off_has_its_source(self, gm):
        gm.play("init Test --game blades\nadd Vex\nhit Vex 9 --to stress --from ghost\ngain Vex stress 2")
        assert gm.play("stats Vex")["characters"][0]["harm"] == {"ghost": 10, "": 2}
        gm.play("add Foe trauma=3 --npc\nhit Foe 9 --to stress --from Vex")
        assert self.deeds(gm)["Vex"] == self.deeds(gm, "--players")["Vex"] == {"foes_felled": 1}

    @pytest.mark.parametrize(("secret", "seen"), [("", {"healing_given": 3}), ("--secret", None)])
    def test_an_effects_line_is_its_givers_deed(self, gm, secret, seen):
        gm.play(f"""
            init Test --game 5e
            add Ann hp=10
            add Bo hp=7/10
            add Ogre hp=5 --minion
            effect Ogre Burn --each-turn "hit 6" --from Ann {secret}
            effect Bo Regen --each-turn "heal 1d1+1" --from Ann {secret}
            effect Bo Ward --each-turn "temp 4" --from Ann {secret}
            fight start Bo,Ogre,Ann
            next
            next
            next
        """)
        assert self.deeds(gm)["Ann"] == {"healing_given": 3, "foes_felled": 1}
        assert gm.play("stats Ann")["characters"][0]["dealt"] == 6
        assert self.deeds(gm, "--players").get("Ann") == seen

    def test_each_of_several_effects_counts_for_its_own_giver(self, gm):
        gm.play("""
            init Test --game freeform
            add Ann hp=10
            add Bo hp=20
            effect Bo Thorns --each-turn "hit 4" --from Ann
            effect Bo Curse --each-turn "hit 5" --secret
            effect Bo Balm --each-turn "heal 2" --from Ann
            effect Bo Luck --each-turn "heal 1"
            fight start Bo,Ann
        """)
        for options in ("", "--players"):
            [ann] = gm.play(f"stats Ann {options}")["characters"]
            assert (ann["dealt"], ann["healing_given"]) == (4, 2)
