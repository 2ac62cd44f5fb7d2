"""What characters carry."""

import pytest


@pytest.fixture(autouse=True)
def mira(gm):
    gm.play("init Test\nadd Mira corpus=14 anima=10 spiritus=10")


@pytest.mark.parametrize(
    ("options", "slots"), [("", 1), ("--worn", 1), ("--count 3", 3), ("--count 2 --slots 2", 4), ("--slots 0", 0)]
)
def test_each_takes_one_slot_unless_told(gm, options, slots):
    gm.play(f"give Mira thing {options}")
    gm.has("Mira", items=["thing"], slots_used=slots)


def test_more_of_the_same_stacks_and_keeps_its_size(gm):
    gm.play("give Mira arrow --count 9 --slots 0\ngive Mira ARROW --count 3")
    gm.has("Mira", item_counts={"arrow": 12}, slots_used=0)


def test_unlike_things_cannot_share_a_name(gm):
    gm.play("give Mira cloak")
    assert "cannot stack" in gm.refused("give Mira cloak --armour 1")


def test_drop_takes_one_unless_told_and_no_more_than_they_have(gm):
    gm.play("give Mira torch --count 3\ndrop Mira torch")
    assert "only 2" in gm.refused("drop Mira torch --count 3")
    gm.play("drop Mira torch --count 2")
    gm.has("Mira", items=[])


def test_an_exact_name_wins_and_then_a_unique_prefix(gm):
    gm.play("give Mira bow\ngive Mira bowl\ngive Mira rope")
    assert "bow or bowl" in gm.refused("drop Mira bo")
    gm.play("drop Mira BOW\ndrop Mira r")
    gm.has("Mira", items=["bowl"])


def test_only_what_is_worn_gives_armour(gm):
    gm.play("give Mira mail --armour 2")
    gm.has("Mira", armour=0)
    gm.play("wear Mira mail")
    gm.has("Mira", armour=2)
    assert "already wearing" in gm.refused("wear Mira mail")
    gm.play("wear Mira mail --off")
    gm.has("Mira", armour=0, items=["mail"])


def test_a_group_passes_over_those_who_lack_the_item(gm):
    gm.play("add Ann --game freeform\nadd Cy --game fate\ngive Mira,Cy torch --count 2\ndrop party torch")
    assert [who["item_counts"] for who in gm.play("show")["characters"]] == [{"torch": 1}, {}, {"torch": 1}]


def test_the_gm_is_told_where_an_items_armour_does_nothing(gm):
    gm.play("add Kael --game aetherfall")
    assert "stops nothing in Aetherfall" in gm.prose("give Kael mail --worn --armour 2")
