"""Rules that meet a fight: who can act in one, what it interrupts, and what it gives back."""

import pytest

MIRA = "corpus=14 anima=10 spiritus=16"


@pytest.fixture
def fifth(gm):
    gm.play("init Test --game 5e\nadd Ada hp=20\nadd Orc hp=20 --npc")
    return gm


@pytest.fixture
def forest(gm):
    gm.play(f"init Test\nadd Mira {MIRA} fatigue=2\nadd Bo {MIRA} fatigue=2\nadd Wolf {MIRA} --npc")
    return gm


@pytest.mark.parametrize(
    ("game", "numbers", "fall"),
    [
        ("freeform", "hp=5", "hit Ann 5"),
        ("aetherfall", "", "hit Ann 28"),
        ("fate", "", "hit Ann 1 --out"),
        ("cairn", "", "adjust Ann status=dying"),
        ("cairn", "", "kill Ann --cause trap"),
    ],
)
def test_the_fallen_make_no_saved_attack(gm, game, numbers, fall):
    gm.play(f"init Test --game {game}\nadd Ann {numbers}\nadd Bo {numbers}\narm Ann knife 0")
    attack = gm.entry("attack Ann Bo")
    assert gm.play(f"insert {attack} '{fall}'")["lapsed"] == [attack]
    assert "Ann is" in gm.refused("attack Ann Bo")


@pytest.mark.parametrize(
    "line", ["attack Ada Orc", "attack Orc Ada", "hit Orc 1", "hit Ada 1 --from Orc", "aid Ada --healer Orc"]
)
def test_no_one_fights_or_helps_while_away(fifth, line):
    fifth.play("away Orc")
    assert "wyrdlog back Orc" in fifth.refused(line)


@pytest.mark.parametrize("rounds", [0, 2])
def test_a_fight_interrupts_the_rest_of_those_in_it_and_no_others(forest, rounds):
    forest.play("rest 3h --paused\nfight start Mira,Wolf" + "\nnext\nnext" * rounds + "\nfight end\nrest 1h")
    forest.has("Mira", fatigue=2)
    forest.has("Bo", fatigue=1)


@pytest.mark.parametrize("line", ["rest full", "aid Mira first-aid --healer Bo"])
def test_hours_do_not_pass_within_a_turn_unless_told(forest, line):
    forest.play("afflict Mira bleeding\nheal Mira 1\nfight start\nafflict Mira bleeding --for 1 round")
    assert "fight end" in forest.refused(line)
    forest.play(f"{line} --through")
    assert forest.play("show")["clock"] >= 600


def test_a_spell_is_rolled_with_spiritus_and_adds_no_corpus(forest):
    assert forest.play("attack Mira Wolf --using spiritus --to spiritus --damage 4 --dice 10")["total"] == 13
    forest.has("Wolf", vitality=13)
    forest.play("afflict Mira locked")
    assert "cannot cast" in forest.refused("attack Mira Wolf --using spiritus")


@pytest.mark.parametrize("condition", ["restrained", "frightened"])
def test_a_missing_repeated_save_is_pointed_out(forest, condition):
    assert "repeated save" in forest.prose(f"afflict Mira {condition}")
    assert "repeated save" not in forest.prose(f"afflict Bo {condition} --save corpus")


def test_those_taken_out_or_who_concede_are_passed_over_and_a_beaten_minion_leaves(gm):
    gm.play("init Test --game fate\nadd Zird\nadd Cy\nadd Thug --minion --count 3\nfight start")
    gm.play("concede Cy\nhit Thug1 1 --out\nconcede Thug2")
    assert [gm.play("next")["turn"] for _ in range(2)] == ["Thug3", "Zird"]
    gm.play("fight end\nscene")
    assert "A fight begins: Zird, Cy, Thug3." in gm.prose("fight start")


class TestTheOlderEdition:
    @pytest.fixture(autouse=True)
    def older(self, fifth):
        fifth.play("rule edition=2014")

    def test_a_grapple_does_not_hinder_an_attack(self, fifth):
        assert fifth.play("afflict Ada grappled\nattack Ada Orc --dice 10")["success"]

    def test_a_knock_out_leaves_them_stable_at_0(self, fifth):
        fifth.play("attack Ada Orc --damage 50 --knock-out --dice 10,2")
        fifth.has("Orc", hp=0, status="stable")

    def test_the_surprised_roll_as_usual_and_lose_their_first_turn(self, fifth):
        assert fifth.play("fight start --surprised Ada --dice 15,3")["turn"] == "Ada"
        assert "surprised" in fifth.refused("attack Orc")
        fifth.play("next")
        fifth.has("Ada", conditions=[])


def test_a_blow_with_reach_can_knock_out(fifth):
    fifth.play("attack Ada Orc --damage 50 --ranged --knock-out --dice 10")
    fifth.has("Orc", hp=1)


def test_hit_dice_are_not_spent_in_a_fight(fifth):
    fifth.play("fight start Ada,Orc")
    assert "only at rest" in fifth.refused("spend Ada hit_dice")


def test_they_get_up_from_a_long_rest(fifth):
    fifth.play("hit Ada 20\nheal Ada 1\nrest long")
    fifth.has("Ada", conditions=[])


def test_a_called_out_damage_keeps_the_saved_attack_unless_told(fifth):
    fifth.play("arm Ada bow 1d8 --bonus 7 --type piercing")
    assert fifth.play("attack Ada Orc --damage 3[fire] --dice 10")["total"] == 17
    assert fifth.play("attack Ada Orc --damage 3 --with none --dice 10")["total"] == 10
    assert "--with none" in fifth.refused("amend last")


def test_half_is_half_of_the_whole_before_defences(fifth):
    fifth.play("resist Ada cold\nsave Ada dex --damage 3[fire]+9[cold]+3[acid]-1 --half --dice 15")
    fifth.has("Ada", hp=20 - 1 - 2 - 1)


def test_a_deprived_rest_restores_nothing(gm):
    gm.play("init Test --game cairn\nadd Bea hp=1/5 str=4/9\nafflict Bea deprived\nrest 1 week")
    gm.has("Bea", hp=1, str=4)
    assert "Bea is deprived" in gm.prose("rest short")
    gm.play("cure Bea deprived\nrest 1 week")
    gm.has("Bea", hp=5, str=9)


def test_an_attack_from_one_rules_file_lands_on_a_character_of_another(gm, tmp_path):
    (tmp_path / "duel.toml").write_text("""name = "Duel"
        numbers = { life_force = { kind = "pool", start = 9 }, guard = { kind = "stat" } }
        hit = { to = "life_force" }
        attack = { dice = "d20", succeeds = "over", against = "guard", vs = 10 }""")
    gm.play(f'init Test --game cairn\nadd Bea hp=5 armour=1\nadd Dag --game "{tmp_path.as_posix()}/duel.toml"')
    assert gm.play("attack Dag Bea --damage 3 --dice 10")["target"] == 10
    gm.has("Bea", hp=3)


@pytest.mark.parametrize(("spent", "left"), [("", 3), ("spend Ada slot3", 1)])
def test_a_full_pool_that_grows_stays_full(fifth, spent, left):
    fifth.play(f"pool Ada slot3 2\n{spent or 'note rested'}\npool Ada slot3 3")
    fifth.has("Ada", counts={"slot3": left})


def test_a_turn_refills_a_pool_or_rolls_for_it(fifth):
    fifth.play("""pool Orc breath 1 --refills 5-6
        pool Orc reaction 1 --refills turn
        fight start Ada,Orc
        spend Orc breath
        spend Orc reaction
        next --dice 4""")
    fifth.has("Orc", counts={"breath": 0, "reaction": 1})
    fifth.play("next\nnext --dice 5\nnext")
    assert "no dice" in fifth.refused("next --dice 5")
    fifth.play("spend Orc breath\nspend Orc reaction\nfight end")
    fifth.has("Orc", counts={"breath": 0, "reaction": 1})


@pytest.mark.parametrize(("rest", "left"), [("short", 1), ("long", 3)])
def test_a_short_rest_gives_one_use_back(fifth, rest, left):
    fifth.play(f"pool Ada rage 3 --refills short-one\nspend Ada rage 3\nrest {rest}")
    fifth.has("Ada", counts={"rage": left})


def test_one_who_is_back_within_the_session_gets_nothing_twice(gm):
    gm.play("init Test --game fate\nadd Zird\nsession start\nspend Zird fate_points\nhit Zird 1 --box 1")
    gm.play("away Zird\nback Zird")
    gm.has("Zird", fate_points=2, physical=[1])


def test_an_aspect_is_removed(gm):
    gm.play(
        "init Test --game fate\nadd Zird\naspect Zird Proud --high-concept\naspect Zird Wary\naspect Zird pro --off"
    )
    gm.has("Zird", aspects=["Wary"])
    assert "no aspect" in gm.refused("aspect Zird Proud --off")
