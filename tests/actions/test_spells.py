"""Fifth edition's spells and features, as they are played."""

import pytest


@pytest.fixture
def gm(gm):
    gm.play("pool Wren slot1 4\npool Wren slot3 1\npool Wren slot4 1")
    return gm


def test_a_slot_is_spent_and_a_higher_one_is_never_assumed(gm):
    gm.play("use Wren fireball Orc1,Orc2 --damage 28 --dice 3,15")
    assert [gm.sheet(orc)["hp"] for orc in ("Orc1", "Orc2")] == [32, 46]
    assert "--level 4" in gm.refused("use Wren fireball Orc1")
    assert "levels 3 to 9" in gm.refused("use Wren fireball Orc1 --level 1")
    assert "at level 4" in gm.text("use Wren fireball Orc1 --level 4 --dice 3,1,1,1,1,1,1,1,1,1")
    gm.has("Orc1", hp=23)
    gm.has("Wren", counts={"slot1": 4, "slot3": 0, "slot4": 0})


def test_amending_the_level_moves_the_slot_and_owes_one_die(gm):
    gm.play("use Wren fireball Orc1 --dice 3,1,1,1,1,1,1,1,1\namend last --level 4 --dice 6")
    gm.has("Orc1", hp=46)
    gm.has("Wren", counts={"slot1": 4, "slot3": 1, "slot4": 0})


def test_a_cantrip_grows_and_takes_no_slot(gm):
    gm.play("use Wren fire bolt Orc1 --dice 6,2,3")
    gm.has("Orc1", hp=55)
    assert "takes no slot" in gm.refused("use Wren fire bolt Orc1 --level 2")


def test_a_missing_number_is_named_unless_it_is_typed(gm):
    assert "adjust Ada spell_dc=N" in gm.refused("use Ada fireball Orc1")
    gm.play("use Ada fireball Orc1 --vs 12 --damage 10 --dice 12")
    gm.has("Orc1", hp=55)


def test_one_concentration_ends_another(gm):
    gm.play("use Wren hold person Orc2 --free --dice 4")
    gm.has("Orc2", conditions=["paralyzed"])
    gm.play("use Wren bless")
    gm.has("Orc2", conditions=[])
    gm.has("Wren", effects=["Bless"], concentration="Bless")


def test_a_harmful_spell_never_falls_on_its_caster_unasked(gm):
    assert "no target is named" in gm.prose("use Wren web --free")
    gm.has("Wren", hp=30, conditions=[], concentration="Web")
    gm.play("use Wren web Orc1 --again --dice 2")
    gm.has("Orc1", conditions=["restrained"])


def test_one_with_no_lines_keeps_its_clock_and_says_that_it_is_the_tables(gm):
    assert "Left to the table" in gm.text("use Wren fly Ada")
    gm.has("Ada", effects=["Fly"])
    gm.play("wait 10 minutes")
    gm.has("Ada", effects=[])
    gm.has("Wren", concentration="")


def test_again_keeps_the_level_and_the_choice(gm):
    gm.play("adjust Orc1 immune_radiant=1\nuse Wren spirit guardians --level 4 --choose necrotic")
    gm.play("use Wren spirit guardians Orc1 --again --dice 1,2,2,2,2")
    gm.has("Orc1", hp=52)
    gm.play("use Wren aid Ada --free")
    assert "Not tied" not in gm.text("concentrate Wren --off")


def test_a_floor_never_lowers_a_number(gm):
    gm.play("adjust Ada ac=18\nuse Wren barkskin Ada,Wren --free\nuse Wren half cover")
    assert [gm.sheet(name)["ac"] for name in ("Ada", "Wren")] == [18, 17]


def test_the_usual_choice_may_depend_on_whose_side_they_are(gm):
    gm.play("use Wren help Orc1\nattack Ada Orc1 --damage 1 --dice 2,19")
    gm.play("use Wren help Ada\nattack Ada Orc2 --damage 1 --dice 2,19")
    assert [gm.sheet(orc)["hp"] for orc in ("Orc1", "Orc2")] == [59, 59]


def test_a_choice_is_asked_for(gm):
    assert "--choose" in gm.refused("use Wren protection from energy Ada")
    gm.play("use Wren protection from energy Ada --choose fi")
    gm.has("Ada", resistances=["fire"])
    assert "nothing to choose" in gm.refused("use Wren bless --choose fire")


def test_a_whole_name_in_the_book_comes_before_the_start_of_their_own(gm):
    gm.play("learn Wren shield of faith\nuse Wren shield\nuse Wren shi Ada")
    gm.has("Wren", effects=["Shield"])
    gm.has("Ada", effects=["Shield of Faith"])


def test_a_learned_spell_adds_its_own_costs(gm):
    gm.play("give Wren diamond\nlearn Wren revivify --costs diamond")
    fall = gm.entry("kill Ada --cause pit")
    gm.play("use Wren revivify Ada")
    gm.has("Wren", items=[], counts={"slot1": 4, "slot3": 0, "slot4": 1})
    gm.play(f"undo {fall}")
    gm.has("Wren", items=["diamond"], counts={"slot1": 4, "slot3": 1, "slot4": 1})


def test_an_action_that_costs_a_slot_is_a_spell(gm):
    gm.play("adjust Orc1 resist_slashing_from_nonmagical_attacks=1")
    gm.play('learn Wren Cut --costs slot1 "hit {4*slot} --type slashing"\nuse Wren Cut Orc1 --level 3')
    gm.has("Orc1", hp=48)
    gm.has("Wren", counts={"slot1": 4, "slot3": 0, "slot4": 1})


@pytest.mark.parametrize(("option", "hp"), [("", 55), ("--magical", 50)])
@pytest.mark.parametrize(
    "line", ["hit Orc1 10", "attack Ada Orc1 --damage 10 --dice 15", "save Orc1 dex --damage 10 --dice 1"]
)
def test_a_defence_against_the_nonmagical(gm, line, option, hp):
    gm.play(f'resist Orc1 slashing --when "from non-magical weapons"\n{line} --type slashing {option}')
    gm.has("Orc1", hp=hp)


def test_a_skill_has_its_bonus_and_its_name(gm):
    gm.play("adjust Ada sleight-of-hand=7")
    assert "Sleight of Hand check: d20 10 + 7 = 17" in gm.prose("check Ada sleight --dice 10")
    assert gm.play("check Ada stealth --dice 10")["total"] == 12


class TestFeatures:
    def test_rage(self, gm):
        gm.play("pool Ada rage 1\nconcentrate Ada Haste\nuse Ada rage\nattack Ada Orc1 --damage 4 --dice 15")
        gm.play("hit Ada 10 --type piercing")
        gm.has("Orc1", hp=53)
        gm.has("Ada", hp=35, concentration="", counts={"rage": 0})
        assert "no rage" in gm.refused("use Ada rage")

    @pytest.mark.parametrize("growing", ["adjust Ada level=5", "gain Ada level 2"])
    def test_sneak_attack_grows_with_the_level(self, gm, growing):
        gm.play(f"adjust Ada level=3\nlearn Ada sneak attack\n{growing}")
        gm.play("attack Ada Orc1 --damage 1 +sneak --dice 19,2,3,4")
        gm.has("Orc1", hp=50)
        gm.has("Ada", effects=["Sneak Attack"])

    def test_sneak_attack_on_a_roll_or_apart(self, gm):
        gm.play("adjust Ada level=3\nlearn Ada sneak attack\nattack Ada Orc1 --damage 1 +sneak --dice 20,1,1,1,1")
        gm.play("use Ada sneak Orc1 --dice 5,5")
        gm.has("Orc1", hp=45)

    @pytest.mark.parametrize(("setup", "face", "hp"), [("", 15, 40), ("", 2, 30), ("afflict Ada stunned", "", 20)])
    def test_evasion(self, gm, setup, face, hp):
        gm.play(f"learn Ada evasion\n{setup}")
        gm.play(f"save Ada dex --vs 12 --damage 20 --half {face and f'--dice {face}'}")
        gm.has("Ada", hp=hp)

    def test_uncanny_dodge_halves_one_hit_before_resistance(self, gm):
        gm.play(
            "resist Ada fire\nattack Orc1 Ada --damage 13 --type fire --dice 18\nreact Ada uncanny dodge\nhit Ada 4"
        )
        gm.has("Ada", hp=33, effects=[])

    def test_lay_on_hands_costs_what_it_heals(self, gm):
        gm.play("pool Ada lay_on_hands 15\nhit Wren 20\nuse Ada lay on hands Wren --amount 12")
        gm.has("Wren", hp=22)
        assert "only 3 of the 4" in gm.refused("use Ada lay Wren --amount 4")
        assert "--amount" in gm.refused("use Ada lay Wren")

    def test_a_potion_is_used_up(self, gm):
        gm.play('give Ada "potion of healing" --count 2\nhit Wren 30\nuse Ada potion of healing Wren --dice 1,2')
        gm.has("Wren", hp=5, status="alive")
        gm.has("Ada", item_counts={"potion of healing": 1})

    def test_cover_needs_no_action_and_does_not_add_up(self, gm):
        gm.play("afflict Ada stunned\nuse Ada half cover\nuse Ada three-quarters cover")
        gm.has("Ada", ac=20)


class TestRegeneration:
    @pytest.fixture(autouse=True)
    def troll(self, gm):
        gm.play("add Troll hp=40 regeneration=15 halted_by_fire=1 undying=1 --minion\nfight start Ada,Troll")

    def test_it_rises_from_0_and_dies_only_if_halted(self, gm):
        gm.play("hit Troll 200\nhit Troll 5 --critical\nnext")
        gm.has("Troll", hp=15, failures=0)
        gm.play("next\nhit Troll 20 --type fire")
        gm.has("Troll", status="dying")
        gm.play("next")
        gm.has("Troll", status="dead")

    def test_it_is_halted_for_one_turn(self, gm):
        gm.play("hit Troll 30 --type fire\nnext")
        gm.has("Troll", hp=10)
        gm.play("next\nnext")
        gm.has("Troll", hp=25)

    def test_it_gets_up_after_the_fight(self, gm):
        gm.play("hit Troll 50\nfight end\nwait 1 round")
        gm.has("Troll", hp=15)

    def test_others_need_a_hit_point(self, gm):
        gm.play("adjust Ada regeneration=5\nhit Ada 40\nnext\nnext --dice 12")
        gm.has("Ada", hp=0, successes=1)


def test_a_potion_that_they_do_not_carry_is_pointed_out(gm):
    gm.play("give Ada 'potion of healing'")
    assert ["carries none" in gm.prose("use Ada potion of healing") for _ in range(2)] == [False, True]


@pytest.mark.parametrize("how", ["give Ada rope", "learn Ada potion of healing"])
def test_potions_run_out_for_one_whose_gear_is_kept(gm, how):
    gm.play(f"{how}\ngive Ada 'potion of healing'\nuse Ada potion of healing")
    assert "--free" in gm.refused("use Ada potion of healing")


@pytest.mark.parametrize(
    ("number", "line", "hp"),
    [
        ("spell_dc=12", "fireball Orc1 --damage 20 --dice 13", 50),
        ("spell_dc=12", "fireball Orc1 --damage 20 --dice 13 --vs 15", 40),
        ("spell_attack=2", "fire bolt Orc1 --damage 20 --dice 10", 60),
    ],
)
def test_a_correction_to_the_casters_number_reaches_the_casting(gm, number, line, hp):
    cast = gm.entry(f"cast Wren {line}")
    gm.has("Orc1", hp=40)
    gm.play(f"insert {cast} 'adjust Wren {number}'")
    gm.has("Orc1", hp=hp)


def test_one_total_for_two_types_is_refused_where_the_types_matter(gm):
    gm.play("pool Wren slot5 2\nsummon troll\nresist Orc2 radiant\ncast Wren flame strike Orc1 --damage 30 --dice 2")
    for name in ("Troll", "Orc2"):
        assert "N[fire]+N[radiant]" in gm.refused(f"cast Wren flame strike {name} --damage 30")
    gm.play("cast Wren flame strike Orc2 --damage 10[fire]+20[radiant] --dice 2")
    gm.has("Orc2", hp=40)


def test_amount_is_the_healing_that_the_table_rolled(gm):
    gm.play("hit Ada 20\ncast Wren cure wounds Ada --amount 9")
    gm.has("Ada", hp=29)


def test_a_foes_secret_spell_does_not_name_it_on_their_sheet(gm):
    gm.play("adjust Orc1 spell_dc=30 spell_attack=30\nfight start Ada,Orc1")
    gm.play("cast Orc1 hold person Ada --secret\ncast Orc1 ray of sickness Ada --secret --damage 1 --dice 9")
    gm.has("Ada", conditions=["paralyzed", "poisoned"])
    assert "Orc" not in gm.text("show Ada --players") + gm.text("agenda --players")
    assert "Orc" not in str(gm.sheet("Ada", "--players"))
    gm.play("concentrate Orc1 --off")
    gm.has("Ada", conditions=["poisoned"])


def test_a_potion_is_for_one_and_is_known_by_its_words(gm):
    gm.play("give Ada 'Potion of Healing (Greater)'")
    assert "1 at most" in gm.refused("use Ada potion of greater healing Ada,Wren")
    gm.play("use Ada potion of greater healing")
    gm.has("Ada", items=[])
