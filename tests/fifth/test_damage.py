import pytest

MIXED = '"2d10+6[piercing]+1d6[fire]"'


@pytest.mark.parametrize(
    ("script", "hp"),
    [
        ("hit Ada 1d4-3 --dice 1", 20),
        ("resist Ada fire\nhit Ada 7 --type fire", 17),
        ("resist Ada fire\nhit Ada 7", 13),
        ("resist Ada fire\nresist Ada all\nhit Ada 8 --type fire", 16),
        ("resist Ada all\nresist Ada fire --vulnerable\nhit Ada 7 --type fire", 14),
        ("resist Ada all --immune\nresist Ada fire --vulnerable\nhit Ada 7 --type fire", 20),
        ("resist Ada fire --immune\nresist Ada fire --off\nhit Ada 7 --type fire", 13),
        ("resist Ada fire\nresist Ada fire --immune\nresist Ada fire --immune --off\nhit Ada 8 --type fire", 16),
        ("resist Ada fire\nhit Ada 3[fire]+2[cold]+3[fire]", 15),
        ("resist Ada fire\nhit Ada 2[cold]+6 --type fire", 15),
        ("hit Ada 5[cold]-2", 17),
        (f"resist Ada fire\nhit Ada {MIXED} --dice 1,2,5", 9),
        (f"resist Ada fire\nhit Ada {MIXED} --critical --dice 1,1,1,1,6,6", 4),
        ("hit Ada 2d6kh1+1 --critical --dice 1,5,2,3", 11),
        ("resist Ada fire --vulnerable\nsave Ada dex --damage 7 --type fire --half --dice 8", 14),
        ("save Ada dex --damage 7 --dice 8", 20),
        ("save Ada dex --damage 7 --half --dice 7", 13),
        ("afflict Ada petrified\nhit Ada 9", 16),
        ("hit Ada 3\nheal Ada 8", 20),
    ],
)
def test_hit_points_left(gm, script, hp):
    gm.play(script)
    gm.has("Ada", hp=hp)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hit Ada 3 --type fyre", "Did you mean fire"),
        ("hit Ada 3[sneak]", "no damage type called 'sneak'"),
        ("hit Ada 3[fire]*2", "does not end a part"),
        ("hit Ada 3[fire] --type cold", "--type has nothing to name"),
        ("attack Orc Ada --damage 3[fyre] --dice 1", "no damage type"),
        ("save Ada dex --half", "no damage for --half"),
        ("resist Ada prone", "Add --immune"),
        ("resist Ada fire --off", "no such defence"),
        ("add Ben", "needs hit points"),
        ("add Ben hp=5 resist_fyre=1", "resist_fyre"),
        ("afflict Ada exhaustion --for 1h", "no duration"),
        ("save Ada death", "not dying"),
        ("revive Ada", "not dead"),
        ("spend Ada hit_dice 6", "only 5"),
        ("concentrate Ada", "either a spell"),
    ],
)
def test_a_slip_is_told_its_cause(gm, line, cause):
    assert cause in gm.refused(line)


@pytest.mark.parametrize("damage", ["2d4+1", "1d4[fire]+1d4+1[cold]"])
def test_damage_is_rolled_once_for_all(gm, damage):
    gm.play(f"save Ada,Orc dex --vs 15 --damage {damage} --half --dice 2,4,4,19")
    assert (gm.sheet("Ada")["hp"], gm.sheet("Orc")["hp"]) == (11, 26)


def test_a_critical_hit_taken_back_leaves_each_term_its_own_die(gm):
    hit = gm.entry("hit Ada 1d6[cold]+1d6[fire] --critical --dice 1,6,2,5")
    gm.play(f"amend {hit} 'hit Ada 1d6[cold]+1d6[fire]'")
    gm.has("Ada", hp=17)


def test_defences_come_with_add_and_one_with_a_condition_is_only_shown(gm):
    gm.play("add Wraith hp=40 immune_poison=1 immune_prone=1 resist_slashing_from_nonmagical_weapons=1")
    gm.play("hit Wraith 9[poison]+8[slashing]\nafflict Wraith prone\nresist Wraith cold --when 'in the dark'")
    gm.play("hit Wraith 6[cold]")
    gm.has("Wraith", hp=30, conditions=[], resistances=["cold in the dark", "slashing from nonmagical weapons"])
    assert "cold in the dark (not applied), slashing from nonmagical weapons Immune" in gm.prose("show Wraith")


def test_temporary_hit_points_go_first_never_add_up_and_are_no_healing(gm):
    gm.play("temp Ada 5\ntemp Ada 3\nhit Ada 7\nheal Ada 1")
    gm.has("Ada", temp=0, hp=19)
    gm.play("hit Ada 19\ntemp Ada 9\ntemp Ada 4 --replace")
    gm.has("Ada", temp=4, status="dying")


def test_bloodied_is_half_or_less(gm):
    gm.play("hit Ada 9")
    gm.has("Ada", bloodied=False)
    gm.play("hit Ada 1")
    gm.has("Ada", bloodied=True)


@pytest.mark.parametrize(("damage", "face", "kept"), [(3, 8, 1), (3, 7, 0), (23, 9, 1), (24, 9, 0), (90, 20, 0)])
def test_concentration_is_tested_on_all_the_damage(gm, damage, face, kept):
    gm.play(f"temp Ada 100\nconcentrate Ada Haste\nhit Ada {damage} --dice {face}")
    gm.has("Ada", concentration="Haste" if kept else "")


def test_the_concentration_save_is_never_above_30(gm):
    gm.play("temp Ada 100\nadjust Ada con_save=12\nconcentrate Ada Haste\nhit Ada 90 --dice 18")
    gm.has("Ada", concentration="Haste")


@pytest.mark.parametrize(
    "line", ["hit Ada 20", "kill Ada --cause x", "afflict Ada stunned", "wait 1 minute", "concentrate Ada --off"]
)
def test_concentration_ends(gm, line):
    gm.play(f"concentrate Ada Haste --for 1 minute\n{line}")
    gm.has("Ada", concentration="")


def test_a_new_spell_takes_the_place_and_not_the_duration_of_the_last(gm):
    gm.play("concentrate Ada Haste --for 1 minute\nconcentrate Ada Hunters Mark\nwait 1 hour")
    gm.has("Ada", concentration="Hunters Mark")


@pytest.mark.parametrize(
    ("when", "told"), [("wet", "fire when wet"), ("while wet", "fire while wet"), ("from spells", "fire from spells")]
)
def test_the_limit_on_a_defence_reads_as_english(gm, when, told):
    assert f"is resistant to {told}." in gm.prose(f"resist Ada fire --when '{when}'")
    assert f"{told} (not applied)" in gm.prose("show Ada")
