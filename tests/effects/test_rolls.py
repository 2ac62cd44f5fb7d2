"""An effect reaches every roll of its kind, in every game."""

import pytest


def test_the_telling_names_each_effect_in_the_order_given(fifth):
    fifth.play("effect Ada Bless attack+=1d4\neffect Ada Bane attack-=1d6\neffect Orc Marked attacked+=1")
    told = fifth.prose("attack Ada Orc --bonus 4 --dice 9,2,6")
    assert "d20 9 + 4 + 2 (Bless) - 6 (Bane) + 1 (Marked) = 10 against AC 15" in told


@pytest.mark.parametrize(
    ("change", "line", "total"),
    [
        ("save+=3", "save Ada wis", 13),
        ("save+=3", "check Ada wis", 10),
        ("save.dexterity+=3", "save Ada dex", 15),
        ("save.dex+=3", "save Ada wis", 10),
        ("check.stealth+=10", "check Ada stealth", 22),
        ("check.stealth+=10", "check Ada acrobatics", 12),
        ("check.dex-=1", "check Ada stealth", 11),
        ("attack+=3", "check Ada str", 10),
        ("attacked-=3", "attack Orc Ada", 7),
        ("attacked-=3", "attack Ada Orc", 10),
    ],
)
def test_a_change_reaches_only_its_own_kind_of_roll(fifth, change, line, total):
    assert fifth.play(f"effect Ada It {change}\n{line} --dice 10")["total"] == total


def test_it_reaches_the_rolls_that_rules_make(fifth):
    fifth.play("effect party Aura save+=5 check+=5\nconcentrate Cora Haste\nhit Cora 2 --dice 5")
    fifth.has("Cora", concentration="Haste")
    fifth.play("hit Ada 20\nwait 1 round --through --dice 5")
    fifth.has("Ada", successes=1)
    fifth.play("aid Ada medicine --healer Cora --dice 5,1")
    fifth.has("Ada", status="stable")


def test_it_reaches_initiative_and_no_correction_then_shifts_the_order(fifth):
    fifth.play("effect Ada Guidance check+=1d4 --uses 1")
    began = fifth.entry("fight start Orc=13,Ada --dice 8,4")
    assert "Initiative +4 (Guidance)" in fifth.prose("log")
    assert fifth.play("show")["turn"] == "Ada"
    fifth.has("Ada", effects=[])
    fifth.play(f"undo {began - 1}")
    assert fifth.play("show")["turn"] == "Ada"


@pytest.mark.parametrize(("options", "is_shown"), [("--secret", False), ("", True)])
def test_a_secret_disadvantage_shows_players_no_second_die_for_initiative(fifth, options, is_shown):
    fifth.play(f"effect Ada Hex check=disadvantage {options}\nfight start Orc=13,Ada --dice 15,2")
    assert fifth.play("show")["turn"] == "Orc"
    assert ("d20 2" in fifth.prose("log -n 1 --players")) == is_shown


def test_a_roll_can_ask_again_for_an_effect_that_was_retitled(fifth):
    given = fifth.entry("effect Ada Sneak damage+=6 --optional")
    fifth.play("attack Ada Orc --damage 3 +sneak --dice 18")
    fifth.play(f"amend {given} 'effect Ada Sneak Attack damage+=6 --optional'\namend {given + 1} +sneak")
    fifth.has("Orc", hp=51)


def test_the_agenda_says_which_effects_are_secret(fifth):
    fifth.play("effect Ada Curse save-=1 --secret\neffect Cora Luck save+=1")
    agenda = fifth.prose("agenda")
    assert "Ada has Curse in secret:" in agenda
    assert "Cora has Luck:" in agenda


def test_advantage_and_disadvantage_cancel_whatever_brings_them(fifth):
    fifth.play("effect Ada Reckless attack=advantage\nafflict Ada poisoned")
    assert "advantage (Reckless) and disadvantage (poisoned) cancel" in fifth.prose("attack Ada Orc --dice 10")


def test_added_damage_has_its_own_type_or_else_the_weapons(fifth):
    fifth.play("effect Ada Rage damage+=2\neffect Ada Flame damage+=1d6[fire]\neffect Ada Weak damage-=1d4")
    fifth.play("resist Orc slashing\nattack Ada Orc --damage 1d8 --type slashing --dice 15,7,5,1")
    fifth.has("Orc", hp=60 - (7 + 2 - 1) // 2 - 5)


def test_a_plain_hit_is_no_attack(fifth):
    fifth.play("effect Ada Rage damage+=2\nhit Orc 5 --from Ada")
    fifth.has("Orc", hp=55)


def test_an_attack_and_its_damage_are_one_use_and_a_miss_spends_none_of_a_smite(fifth):
    fifth.play("effect Ada Aim attack+=1 damage+=2 --uses 1\nattack Ada Orc --damage 1 --dice 14")
    fifth.has("Orc", hp=57)
    fifth.play("effect Ada Smite damage+=1d8 --uses 1")
    missed = fifth.entry("attack Ada Orc --damage 1d4 --dice 14,3,8")
    fifth.has("Ada", effects=["Smite"])
    fifth.play(f"amend {missed} --bonus 1")  # with the faces that were set aside
    fifth.has("Orc", hp=46)
    fifth.has("Ada", effects=[])


def test_an_optional_effect_is_asked_for_by_the_start_of_its_title(fifth):
    fifth.play("effect Ada Sneak Attack damage+=2d6 --optional\nattack Ada Orc --damage 1 +sneak --dice 15,3,4")
    fifth.has("Orc", hp=52)
    assert "no optional effect here called 'sneak'" in fifth.refused("check Ada dex +sneak")
    assert "no optional effect" in fifth.refused("attack Cora Ada --damage 1 +sneak")


def test_asking_for_an_effect_that_is_for_another_roll_is_refused(fifth):
    fifth.play("effect Ada Hex damage+=1 --optional --against Cora\neffect Ada Quiet check.stealth+=1 --optional")
    assert "Hex does not bear" in fifth.refused("attack Ada Orc --damage 1 +hex")
    assert "Quiet does not bear" in fifth.refused("check Ada str +quiet")


def test_asking_late_adds_to_what_was_asked_for(fifth):
    fifth.play("effect Ada Sneak damage+=7 --optional\neffect Ada Inspired attack+=5 --optional")
    fifth.play("attack Ada Orc --damage 1 +sneak --dice 10\namend last +insp")
    fifth.has("Orc", hp=52)


def test_changes_may_be_typed_with_spaces_and_a_condition_is_no_title(fifth):
    assert "+d4+1 to attacks, resists fire and cold" in fifth.prose(
        "effect Ada Ward attack += d4 + 1 resist=fire, cold"
    )
    assert "afflict them to give the condition" in fifth.prose("effect Ada Poisoned")


def test_each_of_a_mixed_party_takes_the_changes_that_their_game_has(fifth):
    fifth.play("add Bea --game cairn\nadd Ann hp=3 --game freeform\neffect party Bless attack+=1 save+=2")
    assert fifth.play("save Bea dex --dice 12")["success"]
    fifth.has("Ann", effects=[])
    assert "cannot change 'luck'" in fifth.refused("effect party Odd save+=1 luck+=1")


def test_a_roll_that_asked_for_an_effect_goes_on_without_it_if_that_is_struck(fifth):
    given = fifth.entry("effect Ada Inspired attack+=5 --optional")
    asked = fifth.entry("attack Ada Orc --damage 3 +inspired --dice 16")
    assert fifth.play(f"undo {given}")["revised"] == [asked]
    fifth.has("Orc", hp=57)


def test_inserting_one_effect_leaves_anothers_dice_as_they_fell(fifth):
    bane = fifth.entry("effect Ada Bane save-=1d4")
    fifth.play("save Ada wis --damage 5 --dice 10,3")
    assert "d4 for Ada's Bless" in fifth.refused(f"insert {bane} 'effect Ada Bless save+=1d4'")
    fifth.play(f"insert {bane} 'effect Ada Bless save+=1d4' --dice 4")
    assert "d20 10 + 4 (Bless) - 3 (Bane) = 11" in fifth.prose("log")
    fifth.has("Ada", hp=20)


def test_the_forests_levels_move_the_roll_or_the_target(forest):
    forest.play("effect Mira Keen check.anima=minor-advantage\neffect Mira Dread check=moderate-disadvantage")
    assert "d20 15 + 1 (Keen) = 16, needed 16 (+3 for Dread). Success" in forest.prose("check Mira anima --dice 15")


def test_the_forests_attack_takes_added_damage(forest):
    forest.play("effect Mira Venom damage+=1d4\nattack Mira Wolf --damage 1d6 --dice 15,2,3")
    forest.has("Wolf", vitality=12 - 2 - 3 - 2)


@pytest.mark.parametrize(
    ("game", "numbers", "options", "key", "after"),
    [
        ("freeform", "hp=20", "", "hp", 15),
        ("aetherfall", "", "", "wounds", 5),
        ("cairn", "hp=9", "", "hp", 4),
        ("fate", "", "--box 1 --moderate Cut", "physical", [1]),
    ],
)
def test_a_saved_attack_takes_added_damage_where_there_is_no_attack_roll(gm, game, numbers, options, key, after):
    gm.play(f"init Test --game {game}\nadd Ann {numbers}\nadd Bo {numbers}\narm Ann knife 2")
    gm.play("fight start\neffect Ann Rage damage+=1d4 --uses 1 --optional")
    assert "+3 (Rage)" in gm.prose(f"attack Bo +rage {options} --dice 3")
    gm.has("Bo", **{key: after})
    gm.has("Ann", effects=[])


def test_two_free_invokes_on_one_check_stay_through_a_reroll(gm):
    gm.play("init Test --game fate\nadd Zird\neffect Zird Aflame check+=2 --optional --uses 2")
    assert "only 2 times" in gm.refused("check Zird +afl +afl +afl")
    assert gm.play("check Zird +afl +afl --dice -,-,0,0")["total"] == 2
    assert gm.play("invoke Zird Brave --reroll --dice +,0,0,0")["total"] == 5
    assert gm.play("invoke Zird Brave")["total"] == 7


def test_it_reaches_a_fate_treatment_and_a_healers_medicine(gm):
    gm.play("""init Test --game fate
        add Zird
        add Kael --game aetherfall
        add Sera --game aetherfall
        effect Zird Steady check+=4
        consequence Zird mild Winded""")
    assert gm.play("treat Zird mild --self --dice 0,0,0,0")["success"]
    gm.play("hit Kael 28\naid Kael medicine --target 40 --healer Sera\neffect Sera Calm check.medicine+=20")
    gm.play("wait 5 counts --dice 10,55")
    gm.has("Kael", status="stable")


@pytest.mark.parametrize(
    ("setup", "line", "key", "value"),
    [
        ("add Ann corpus=10 anima=10 spiritus=10", "check Ann anima --bonus 1+1d4 --dice 9,3", "total", 13),
        ("add Ann --game aetherfall", "check Ann 50 --bonus 1d10 --dice 55,6", "target", 56),
        ("add Ann --game fate", "check Ann --bonus=-1d4 --dice 0,0,0,+,3", "total", -2),
        ("add Ann dex=9 --game cairn", "save Ann dex --bonus 1d4 --dice 11,2", "success", True),
        ("add Ann hp=5 --game 5e", "attack Ann Ann --bonus 2+3 --dice 9", "total", 14),
    ],
)
def test_a_bonus_takes_dice(gm, setup, line, key, value):
    assert gm.play(f"init Test\n{setup}\n{line}")[key] == value


@pytest.mark.parametrize(
    ("game", "words", "told"),
    [
        ("5e", "atack+=1", "Did you mean attack"),
        ("5e", "vitality+=1", "It can change attack, check, save"),
        ("5e", "failures+=1", "cannot change 'failures'"),
        ("5e", "attack=major-advantage", "advantage or disadvantage"),
        ("5e", "save.luck+=1", "Choose from str"),
        ("5e", "attack+=lots", "Cannot roll"),
        ("5e", "damage=6", "damage+=6"),
        ("5e", "damage+=1d6[fier]", "Did you mean fire"),
        ("5e", "resist=poisoned", "Did you mean poison"),
        ("5e", "ac=+5", "ac+=5"),
        ("5e", "ac=-2", "ac-=2"),
        ("5e", "AC+5", "ac+=5"),
        ("5e", "initiative+=5", "check.initiative"),
        ("5e", "--each-turn 'hit Ann 3'", "with no name"),
        ("5e", "ac+=1d4", "ac+=2"),
        ("5e", "ac=13+luck", "Choose from str"),
        ("5e", "dex=10+dex", "itself follows"),
        ("5e", "ac+=5 --uses 1", "changes none"),
        ("5e", "ac+=5 --optional", "only rolls"),
        ("5e", "save+=1 --against Ann", "only attacks"),
        ("5e", "--vs 15", "Add --save"),
        ("5e", "--save death", "Choose from str"),
        ("5e", "--for 1 round --ends-after Ann", "one clock"),
        ("5e", "--for 3 counts", "timing track"),
        ("5e", "--each-turn 'kill'", "hit, heal or temp"),
        ("5e", "--each-turn 'hit 1d4 --type fier'", "Did you mean fire"),
        ("5e", "--from Nobody --concentration", "no one's whole name"),
        ("5e", "--from Ann --concentration --secret", "would see"),
        ("forest", "attack=advantage", "minor-advantage"),
        ("forest", "resist=fire", "cannot change"),
        ("forest", "--from Ann --concentration", "no concentration"),
        ("aetherfall", "save+=10", "has no save"),
        ("aetherfall", "attacked-=10", "has no attack roll"),
        ("fate", "check=advantage", "check+=N"),
        ("fate", "--save will", "no save"),
        ("freeform", "check+=1", "It can change damage, max_hp or hp"),
        ("freeform", "--each-turn 'temp 3'", "no one here plays"),
        ("cairn", "attack+=1", "no attack roll"),
    ],
)
def test_a_mistake_is_refused_with_what_would_work(gm, game, words, told):
    gm.play(f"init Test --game {game}\nadd Ann {'hp=9' * (game in ('5e', 'freeform'))}")
    assert told in gm.refused(f"effect Ann Odd {words}")
