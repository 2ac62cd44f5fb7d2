"""Faults in actions that the oracle, the twins, the fuzzed lines or the odds found."""


def test_players_do_not_see_the_dice_with_which_a_foe_heals(gm):
    gm.play("adjust Orc1 spell_mod=2\nhit Orc1 30")
    entry = gm.entry("use Orc1 cure wounds --level 2 --dice 1,2,3,4")
    gm.has("Orc1", hp=42)
    (seen,) = gm.play(f"log --entry {entry} --players")["entries"]
    assert (seen["text"], seen["dice"]) == ("Orc1 uses Cure Wounds.", [])


def test_a_party_with_no_one_living_is_no_target(gm):
    gm.play("kill party --cause flood")
    assert "`party` means the living, and there are none" in gm.refused("use Orc1 magic missile party")


def test_one_of_a_group_who_is_killed_by_another_of_it_does_not_act(gm):
    gm.play("add Imp hp=3 --minion --count 2\npool Imp* ki 1\nlearn Imp* Burst --costs ki 'hit 5'")
    assert "Imp2 uses" not in gm.text("use Imp* Burst Imp2,Ada")
    gm.has("Ada", hp=35)
    assert gm.sheet("Imp2")["counts"] != gm.sheet("Imp1")["counts"]
