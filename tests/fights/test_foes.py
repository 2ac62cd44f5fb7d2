"""Saved attacks, foes summoned again, and damage dice set aside."""

import pytest

SCORES = "corpus=10 anima=10 spiritus=10"
FOREST = f"""
init Test
add Mira corpus=14 anima=10 spiritus=10
add Wolf {SCORES} max_vitality=6 --minion
arm Wolf bite 1d6
"""
FIFTH = """
init Test --game 5e
add Ada hp=30 ac=15
add Orc hp=5/15 ac=13 --npc
arm Orc axe 1d12+3 --bonus 5 --type slashing
arm Orc javelin 1d6 --ranged
"""


def names(gm):
    return [sheet["name"] for sheet in gm.play("show")["characters"]]


def test_the_first_attack_is_the_default_and_with_chooses_another(gm):
    gm.play(f"{FIFTH}attack Orc Ada --dice 10,4")
    gm.has("Ada", hp=23)
    gm.play("attack Orc Ada --with jav --dice 15,2")
    gm.has("Ada", hp=21)
    assert "Axe +5, 1d12+3 slashing; Javelin 1d6, ranged" in gm.prose("show Orc")
    assert "axe and javelin" in gm.refused("attack Orc Ada --with bow")


def test_a_typed_option_replaces_a_saved_one_and_typed_damage_keeps_the_rest(gm):
    gm.play(FIFTH)
    assert gm.play("attack Orc Ada --bonus 1 --dice 10")["total"] == 11
    assert gm.play("attack Orc Ada --damage 2 --dice 10")["total"] == 15


def test_arming_again_replaces_an_attack_in_its_place_and_changes_no_earlier_one(gm):
    gm.play(f"{FIFTH}attack Orc Ada --dice 10,4\narm Orc AXE 2")
    assert [(attack["name"], attack["damage"]) for attack in gm.sheet("Orc")["attacks"]] == [
        ("axe", "2"),
        ("javelin", "1d6"),
    ]
    gm.play("undo 4")
    gm.has("Ada", hp=23)


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("arm Orc club 1d4 --rnged", "--ranged"),
        ("arm Orc club 1d4 --type bendy", "bendy"),
        ("arm Orc club 1d4[bendy]", "bendy"),
        ("arm Orc club 1d4[fire] --type cold", "label"),
        ("arm Orc club --damage 1d4", "takes no --damage"),
        ("arm Orc club", "needs DAMAGE"),
        ("attack Ada", "no one's turn"),
        ("attack Ada,Orc Ada", "do not have the same attack"),
        ("amend 4 --ranged", "as a whole"),
        ("summon ork", "Did you mean Orc?"),
        ("summon Ada", "No NPC"),
        ("summon Orc 101", "100"),
    ],
)
def test_a_slip_is_refused_with_its_cause(gm, line, told):
    gm.play(FIFTH)
    assert told in gm.refused(line)


def test_a_forgotten_next_does_not_turn_a_foe_on_itself(gm):
    gm.play(FOREST + "fight start Wolf,Mira")
    assert "Wolf's own turn" in gm.refused("attack wolf")


def test_one_name_is_the_target_and_a_correction_keeps_the_attacker(gm):
    gm.play(FOREST)
    started = gm.entry("fight start Wolf,Mira")
    gm.play(f"attack Mira --dice 15,4\nundo {started}")
    gm.has("Mira", vitality=10)


@pytest.mark.parametrize(
    ("game", "numbers", "option", "key", "left"),
    [("freeform", "hp=9", "", "hp", 5), ("cairn", "hp=6 armour=1", "--bypass", "hp", 2)],
)
def test_a_saved_attack_is_a_hit_in_a_game_with_no_attack_roll(gm, game, numbers, option, key, left):
    gm.play(f"init Test --game {game}\nadd Ann {numbers}\nadd Rat {numbers} --npc\narm Rat bite 1d6 {option}")
    gm.play("fight start Rat,Ann")
    assert "Rat" in gm.prose("attack Ann --with bi --dice 4")
    gm.has("Ann", **{key: left})
    assert "wyrdlog arm Ann" in gm.refused("attack Ann Rat")


def test_the_summoned_are_whole_armed_and_defended_though_the_first_is_retired(gm, short_pages):
    gm.play(f"{FIFTH}resist Orc fire\nhit Orc 2\nretire Orc" + "\nnote later" * 9)
    gm.play("summon orc 2\nhit Orc2 4 --type fire\nattack Orc1 Ada --dice 10,4")
    gm.has("Orc2", hp=13, max_hp=15, ac=13, npc=True)
    gm.has("Ada", hp=23)


def test_summoning_and_adding_number_on_from_the_highest_in_play(gm):
    gm.play(f"{FOREST}summon Wolf 3\nretire Wolf1\nadd Wolf {SCORES} max_vitality=7 --minion --count 2\nsummon wolf")
    assert names(gm) == ["Mira", "Wolf", "Wolf2", "Wolf3", "Wolf4", "Wolf5", "Wolf6"]
    gm.has("Wolf6", max_vitality=7, attacks=[])


def test_a_correction_neither_renames_nor_changes_the_summoned(gm):
    gm.play(f"{FOREST}summon Wolf 2\nsummon Wolf\nhit Wolf3 1\nundo 5\nundo 3")
    assert names(gm) == ["Mira", "Wolf3"]
    gm.has("Wolf3", vitality=5)


def test_those_whom_a_correction_summons_take_no_later_foes_name(gm):
    gm.play(f'{FOREST}summon Wolf 2\nsummon Wolf\nhit Wolf3 1\namend 5 "summon Wolf 3"\ninsert 5 "summon Wolf"')
    assert names(gm) == ["Mira", "Wolf", "Wolf5", "Wolf1", "Wolf2", "Wolf4", "Wolf3"]
    gm.has("Wolf3", vitality=5)
    gm.play('amend 6 "summon Wolf 2"')
    gm.has("Wolf3", vitality=5)


def test_an_inserted_summons_is_like_the_npc_of_that_moment(gm):
    gm.play(f'{FOREST}retire Wolf\nadd Wolf {SCORES} max_vitality=9 --npc\ninsert 5 "summon Wolf"')
    gm.has("Wolf1", vitality=6)


def test_an_inserted_script_can_summon_what_it_added(gm, tmp_path):
    script = tmp_path / "late.txt"
    script.write_text(f'add "Dire Rat" {SCORES} --npc\narm "Dire Rat" nip 1\nnote more come\nsummon dire rat 2')
    gm.play(f'{FOREST}run "{script}" --before 4')
    assert gm.sheet("Dire Rat2")["attacks"][0]["name"] == "nip"


def test_players_see_no_npcs_attacks_or_kinds(gm):
    gm.play(f"{FOREST}summon Wolf\nattack Wolf1 Mira --dice 15,4")
    for line in ("log --all --players", "show --players", "bestiary --players"):
        assert "bite" not in f"{gm.text(line)}{gm.play(line)}"
    assert (gm.play("bestiary --players")["kinds"], gm.play("bestiary")["kinds"]) == ([], ["Wolf"])


def test_damage_dice_set_aside_outlast_other_corrections_and_count_for_a_hit(gm):
    gm.play(FIFTH)
    assert "d12 7 set aside" in gm.text("attack Orc Ada --dice 9,7")
    assert gm.play('insert 6 "hit Ada 1"')["revised"] == []
    gm.has("Ada", hp=29)
    gm.play("amend 6 --bonus 6")
    gm.has("Ada", hp=19)
    gm.play("undo\namend 6 --die 1=12")
    gm.has("Ada", hp=19)


def test_a_miss_rolls_no_damage_and_only_what_was_not_given_is_owed(gm):
    gm.play(FOREST)
    assert "d6" not in gm.text("attack Wolf Mira --dice 2")
    missed = gm.entry("attack Wolf Mira --damage 2d6 --dice 12,5")
    assert "owed" in gm.refused(f"amend {missed} --bonus 1")
    gm.play(f'amend {missed} "--bonus 1" --dice 2')
    gm.has("Mira", vitality=7)


def test_in_a_group_the_face_after_a_miss_is_the_next_attackers(gm):
    gm.play(f"{FOREST}retire Wolf\nsummon Wolf 2\nattack Wolf* Mira --dice 2,15,4")
    gm.has("Mira", vitality=10)


def test_the_summoned_have_the_gear_of_one_who_was_looted_and_arrive_in_a_line_each(gm):
    gm.play(f"{FOREST}give Wolf hide --worn --armour 2\ngive Wolf targe --shield shield\nhit Wolf 1 --absorb")
    gm.play("hit Wolf 20\ndrop Wolf hide --to Mira")
    assert len(gm.text("summon Wolf 2").splitlines()) == 2
    gm.play("hit Wolf2 1 --absorb\ndrop Wolf1 hide\nundo 4")
    gm.has("Wolf2", items=["hide", "targe"], armour=3)
    gm.has("Wolf1", items=["targe"])


@pytest.mark.parametrize("since", ["", "retire Troll"])
def test_every_verb_knows_a_foe_who_was_summoned_alone_as_the_first(gm, since):
    gm.play(f"{FIFTH}summon troll\nsummon troll\nhit Ada 1 --from Troll1\nkill Troll1 --cause fire\n{since}")
    for line in ("show {}", "log {}", "replay {}", "trace hp {}", "stats {}", "audit {}"):
        assert gm.text(line.format("Troll1")) == gm.text(line.format("Troll"))
        assert "no character called 'Troll1'" in gm.refused(f"{line.format('Troll1')} --players")
    assert "Ada is hit by Troll: 1" in gm.prose("log Ada")
    assert "no character called 'Ada1'" in gm.refused("show Ada1")
