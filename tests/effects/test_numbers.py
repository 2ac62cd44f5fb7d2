"""An effect moves a number for as long as it lasts, and no longer."""

import pytest


def test_settings_apply_before_additions_and_follow_their_modifier(fifth):
    fifth.play("effect Ada Shield ac+=5\neffect Ada Mage Armor ac=13+dex")
    fifth.has("Ada", ac=20)
    fifth.play("effect Ada Grace dex+=4")
    fifth.has("Ada", ac=22)
    fifth.play("wither Ada 6 --ability dex")
    fifth.has("Ada", ac=19)
    fifth.play("cure Ada shield\ncure Ada mage\ncure Ada grace\nrest long")
    fifth.has("Ada", ac=10, dex=14, effects=[])


@pytest.mark.parametrize(
    ("change", "adjustment", "during"),
    [("ac+=2", "ac=13", 15), ("ac=16", "ac+=3", 16), ("ac-=30", "ac=13", 0), ("ac=13+dex", "ac=13 dex=16", 16)],
)
def test_adjust_sets_their_own_number_under_an_effect(fifth, change, adjustment, during):
    fifth.play(f"effect Ada Ward {change}\nadjust Ada {adjustment}")
    fifth.has("Ada", ac=during)
    fifth.play("cure Ada Ward")
    fifth.has("Ada", ac=13)


def test_a_raised_maximum_raises_the_number_once_and_wakes_the_dying(fifth):
    fifth.play("hit Ada 20\neffect Ada Aid max_hp+=5 --for 2h\neffect Ada Aid max_hp+=5 --for 1h")
    fifth.has("Ada", hp=5, max_hp=25, status="alive")
    fifth.play("wait 2h")
    fifth.has("Ada", hp=5, max_hp=20)


def test_the_dead_gain_nothing_from_it(fifth):
    fifth.play("effect Ada Aid max_hp+=9\neffect Ada Aid max_hp+=1 --for 1h\nkill Ada --cause trap\nwait 1h")
    fifth.has("Ada", hp=0, max_hp=29, status="dead")


def test_a_lowered_maximum_gives_nothing_back(fifth):
    fifth.play("effect Ada Blight max_hp-=50")
    fifth.has("Ada", hp=1, max_hp=1, status="alive")
    fifth.play("cure Ada Blight")
    fifth.has("Ada", hp=1, max_hp=20)


def test_the_newer_of_one_title_applies_while_it_lasts(fifth):
    fifth.play("effect Ada Ward ac+=5 --for 1h\neffect Ada ward ac+=1 --for 1m")
    fifth.has("Ada", ac=11, effects=["ward"])
    assert "Ward, waiting under the newer: AC +5" in fifth.prose("show Ada")
    assert "newer ward ends, and the older applies again" in fifth.prose("wait 1m")
    fifth.has("Ada", ac=15, effects=["Ward"])


def test_defences_come_and_go_beside_their_own(fifth):
    fifth.play("resist Ada fire\neffect Ada Ward resist=fire,cold immune=poisoned vulnerable=acid")
    fifth.play("hit Ada 4[fire]+4[cold]+1[acid]\nafflict Ada poisoned\ncure Ada Ward")
    fifth.has("Ada", hp=14, conditions=[], resistances=["fire"], vulnerabilities=[])


def test_a_score_goes_back_by_what_it_gained_and_its_end_fells_no_one(forest):
    forest.play("effect Mira Strong corpus+=4\nadjust Mira corpus-=3")
    forest.has("Mira", corpus=15, max_corpus=18)
    forest.play("cure Mira Strong")
    forest.has("Mira", corpus=11, max_corpus=14)
    forest.play("effect Mira Strong corpus+=4\nadjust Mira corpus-=13\ncure Mira Strong")
    forest.has("Mira", corpus=1, status="alive")


def test_a_lowered_score_comes_back(forest):
    forest.play("effect Mira Feeble anima-=30")
    forest.has("Mira", anima=1, status="alive")
    forest.play("cure Mira Feeble")
    forest.has("Mira", anima=10, max_anima=10)


def test_the_maximum_vitality_goes_on_following_the_attributes(forest):
    forest.play("effect Mira Hale max_vitality+=3\ncure Mira Hale\nadjust Mira max_anima=14")
    forest.has("Mira", max_vitality=17, vitality=8)


def test_a_recursion_ends_every_effect_before_the_new_body_is_made(forest):
    forest.play("effect Mira Strong corpus+=4 armour+=1\nkill Mira --cause cold\nrecurse Mira --dice 19")
    forest.has("Mira", corpus=14, max_corpus=14, armour=0, effects=[])


@pytest.mark.parametrize(
    ("sheet", "change", "during"),
    [
        ("--game aetherfall", "martial+=2", {"martial": 2, "max_martial": 2}),
        ("--game aetherfall", "br+=9", {"br": 3}),
        ("--game blades", "stress+=2", {"stress": 2}),
        ("hp=3 luck=0/3 --game freeform", "luck+=1", {"luck": 1}),
        ("str=4 --game cairn", "str-=9", {"str": 1}),
        ("hp=2 --game cairn", "hp-=9", {"hp": 0, "max_hp": 0}),
        ("--game fate", "physique+=3", {"physique": 3}),
        ("hp=4/9 --game freeform", "max_hp=12", {"hp": 7, "max_hp": 12}),
        ("armour=2 --game cairn", "armor+=2", {"armour": 3}),
        ("stress=2 --game blades", "max_stress+=2", {"stress": 2, "max_stress": 11}),
    ],
)
def test_it_keeps_within_each_games_bounds_and_goes_back(gm, sheet, change, during):
    before = gm.play(f"init Test\nadd Ann {sheet}\nshow Ann")
    gm.play(f"effect Ann It {change} --for 1 scene")
    gm.has("Ann", **during)
    assert gm.play("scene\nshow Ann") == before | ({"hp": 7} if change == "max_hp=12" else {})


def test_a_summoned_foe_has_none_of_the_first_ones_effects(fifth):
    fifth.play("effect Orc Ward ac+=2 resist=fire\nsummon Orc")
    fifth.has(fifth.play("show")["characters"][-1]["name"], ac=15, effects=[], resistances=[])


def test_a_new_maximum_under_an_effect_raises_nothing_again(fifth):
    fifth.play("effect Ada Aid max_hp+=5\nhit Ada 15\nadjust Ada max_hp=30")
    fifth.has("Ada", hp=10, max_hp=35)


@pytest.mark.parametrize("change", ["max_hp+=5", "hp+=5"])
@pytest.mark.parametrize(
    ("line", "hp", "own_maximum"),
    [
        ("adjust Ada max_hp=22", 25, 22),
        ("adjust Ada max_hp+=3 hp+=3", 28, 23),
        ("adjust Ada max_hp=17", 22, 17),
        ("gain Ada max_hp 2", 25, 22),
        ("pool Ada hp 22", 25, 22),
        ("pool Ada hp --refills short", 25, 20),
    ],
)
def test_a_new_maximum_under_an_effect_cuts_only_what_no_longer_fits(fifth, change, line, hp, own_maximum):
    fifth.play(f"effect Ada Aid {change}\n{line}")
    fifth.has("Ada", hp=hp, max_hp=own_maximum + 5)
    fifth.play("cure Ada Aid")
    fifth.has("Ada", max_hp=own_maximum)


@pytest.mark.parametrize(("setting", "during", "afterwards"), [("hp=25", 25, 15), ("hp=15/20", 25, 15)])
def test_hit_points_are_set_as_they_stand_unless_their_maximum_is_too(fifth, setting, during, afterwards):
    fifth.play(f"effect Ada Feast hp+=10\nadjust Ada {setting}\nadjust Ada hp-=3\nadjust Ada ac=12")
    fifth.has("Ada", hp=during - 3, max_hp=30)
    fifth.play("cure Ada Feast")
    fifth.has("Ada", hp=afterwards - 3, max_hp=20)


@pytest.mark.parametrize("other", ["adjust Ada ac=12", "effect Ada Shield ac+=5"])
@pytest.mark.parametrize(("harm", "change", "hp"), [(15, "hp-=10", 6), (20, "hp+=10", 5)])
def test_what_did_not_fit_is_not_made_up_when_another_number_changes(fifth, other, harm, change, hp):
    fifth.play(f"hit Ada {harm}\neffect Ada Spell {change}\nheal Ada 5\n{other}")
    fifth.has("Ada", hp=hp)


@pytest.mark.parametrize("gain", ["gain Cy fate_points 1", "adjust Cy fate_points+=1"])
def test_what_was_spent_of_a_loan_does_not_come_back(gm, gain):
    gm.play(f"init Test --game fate\nadd Cy\neffect Cy Loan fate_points+=2\nspend Cy fate_points 5\n{gain}")
    gm.play("effect Cy Calm will+=1\nadjust Cy physique=1")
    gm.has("Cy", fate_points=1)


def test_a_number_that_is_set_can_be_spent_only_once(gm):
    gm.play("init Test --game fate\nadd Cy\nadd Zi\neffect Zi Set fate_points=1\nspend Zi fate_points 1 --to Cy")
    assert "has no fate points" in gm.refused("spend Zi fate_points 1 --to Cy")


@pytest.mark.parametrize("change", ["-=2", "+=2"])
def test_fate_refreshes_their_own_points(gm, change):
    gm.play(f"init Test --game fate\nadd Zi\nspend Zi fate_points 1\neffect Zi Hex fate_points{change}")
    gm.play("session start\ncure Zi Hex")
    gm.has("Zi", fate_points=3)


def test_spending_gives_no_secret_change_away(gm):
    gm.play("init Test --game fate\nadd Zi\neffect Zi Hex fate_points-=2 --secret\nspend Zi fate_points 1")
    assert "Fate points 3 -> 2" in gm.prose("log --players")
    gm.has("Zi", "--players", fate_points=2)
    gm.has("Zi", fate_points=0)


def test_players_see_the_true_length_of_a_track(gm):
    gm.play("init Test --game aetherfall\nadd Kael br=2\neffect Kael Frail br-=3 --secret\nhit Kael 7")
    gm.has("Kael", "--players", penalty=-10, effects=[])


def test_a_shortened_track_keeps_every_mark_that_fits_and_still_sets_off_its_rule(gm):
    gm.play("init Test --game blades\nadd Cross harm1=2 stress=5\neffect Cross Tough max_harm1+=1")
    gm.play("gain Cross harm1\ncure Cross Tough\neffect Cross Frail max_stress-=4")
    gm.has("Cross", harm1=2, stress=5)
    gm.play("gain Cross stress")
    gm.has("Cross", stress=0, trauma=1)


def test_temporary_hit_points_are_not_for_an_effect_to_move(fifth):
    assert "Give them with `temp`" in fifth.refused("effect Ada False Life temp+=5")


def test_an_effect_leaves_no_minion_standing_at_nothing(forest):
    forest.play("add Rat corpus=6 anima=6 spiritus=6 vitality=3 --minion\neffect Rat Rot vitality-=20")
    forest.has("Rat", vitality=1)


def test_a_reload_keeps_what_a_raised_maximum_brought_and_a_summoned_foe_lacks_it(gm, tmp_path):
    file, rules = tmp_path / "mine.toml", 'name = "Mine"\nnumbers.guard = {{ kind = "pool", start = {} }}'
    file.write_text(rules.format(8))
    gm.play(f'init Test --game "{file.as_posix()}"\nadd Ann --npc\neffect Ann Aid max_guard+=3')
    file.write_text(rules.format(9))
    gm.play(f'reload "{file.as_posix()}"')
    gm.has("Ann", guard=11, max_guard=11)
    gm.play("summon Ann")
    gm.has(gm.play("show")["characters"][-1]["name"], guard=8, max_guard=8)


def test_a_gain_is_their_own_and_a_payment_comes_out_of_all_that_they_have(gm):
    gm.play("init Test --game cairn\nadd Bea\neffect Bea Plate armour+=3\ngain Bea armour 1\ncure Bea Plate")
    gm.has("Bea", armour=1)
    gm.play("add Ann mana=4 --game freeform\neffect Ann Focus mana+=3")
    assert "Mana 7 -> 1" in gm.prose("spend Ann mana 6")


def test_a_penalty_cannot_be_rested_away(gm):
    gm.play("init Test --game cairn\nadd Bea\neffect Bea Weak str-=4\nrest 1 week")
    gm.has("Bea", str=6, max_str=6)


@pytest.mark.parametrize(("change", "wounds"), [("br+=2", 30), ("br-=3", 20)])
def test_a_change_of_build_heals_no_wound_and_does_not_stay(gm, change, wounds):
    lines = [f"effect Kael Build {change}", f"hit Kael {wounds}"]
    gm.play("init Test --game aetherfall\nadd Kael\n" + "\n".join(lines if wounds > 28 else lines[::-1]))
    gm.play("cure Kael Build")
    gm.has("Kael", br=0, wounds=wounds)


def test_a_track_is_not_left_full_with_nothing_set_off(gm):
    gm.play("init Test --game blades\nadd Cross\neffect Cross Tough max_stress+=2\ngain Cross stress 10")
    gm.play("cure Cross Tough\ngain Cross stress")
    gm.has("Cross", stress=0, trauma=1)


@pytest.mark.parametrize(
    ("changed", "own"),
    [('"stat", start = 8, most = 9', {"guard": 8}), ('"pool", start = 2', {"guard": 8, "max_guard": 8})],
)
def test_a_reload_carries_over_their_own_numbers(gm, tmp_path, changed, own):
    file, rules = tmp_path / "mine.toml", 'name = "Mine"\nnumbers.guard = {{ kind = {} }}'
    file.write_text(rules.format('"stat", start = 8'))
    gm.play(f'init Test --game "{file.as_posix()}"\nadd Ann\neffect Ann Cover guard+=3')
    file.write_text(rules.format(changed))
    gm.play(f'reload "{file.as_posix()}"\ncure Ann Cover')
    gm.has("Ann", **own)


def test_a_secret_change_shows_in_hit_points_and_in_no_other_number(fifth):
    fifth.play("effect Ada Rot max_hp-=5 ac-=2 vulnerable=fire --secret\nadjust Ada ac=13\nhit Ada 2 --type fire")
    fifth.has("Ada", "--players", hp=11, max_hp=15, ac=13, effects=[], vulnerabilities=[])
    assert "AC 10 -> 13. 7 Ada is hit: 4 fire. Hit points 15 -> 11." in fifth.prose("log --players")
