import pytest

from tests.imports.heroes import armour, beyond, modifier, own_class, rogue, spells, thing, weapon

PROTECTION = [modifier("bonus", what, 1, requiresAttunement=True) for what in ("armor-class", "saving-throws")]
DEFENCE = modifier("bonus", "armored-armor-class", 1)
SHIELD = armour("Shield", 4, 2)


def test_a_character_can_play_at_once(gm, importing):
    told = gm.prose(importing(rogue(removedHitPoints=15, conditions=[{"id": 4, "level": 2}, {"id": 11}])))
    assert "Rogue 3 / Fighter 1 / Wizard 1" in told and "the book lacks: Silvery Barbs" in told
    assert "not applied: exhaustion 2 and poisoned" in told
    gm.has("Ada", game="5e", hp=25, max_hp=40, ac=14, level=5, hit_die=8, spell_dc=11, exhaustion=0, conditions=[])
    assert gm.play("check Ada stealth --vs 10 --dice 10")["total"] == 19
    gm.play("""
        add Orc hp=50 ac=16 --game 5e --npc
        attack Ada Orc --plus Sneak --dice 10,4,1,1
        use Ada "second wind" --dice 1
        use Ada "potion of greater" --dice 1,1,1,1
        use Ada hideous Orc --dice 20
    """)
    gm.has("Orc", hp=41)
    gm.has("Ada", hp=35, counts={"slot1": 1, "second wind": 0, "gp": 50})
    assert gm.sheet("Ada")["item_counts"]["Potion of Greater Healing"] == 1
    assert "Evasion" not in gm.sheet("Ada")["actions"]


@pytest.mark.parametrize(
    ("parts", "ac"),
    [
        ({}, 13),
        ({"inventory": [armour("Half Plate", 2, 15), SHIELD]}, 19),
        (
            {
                "inventory": [armour("Half Plate", 2, 15)],
                "modifiers": [modifier("set", "ac-max-dex-armored-modifier", 3)],
            },
            18,
        ),
        (
            {
                "inventory": [armour("Plate", 3, 18, grants=[modifier("bonus", "armor-class", 1)])],
                "modifiers": [DEFENCE],
            },
            20,
        ),
        ({"inventory": [SHIELD], "modifiers": [DEFENCE]}, 15),
        ({"inventory": [SHIELD], "modifiers": [modifier("set", "unarmored-armor-class", statId=3)]}, 17),
        ({"inventory": [SHIELD], "modifiers": [modifier("set", "unarmored-armor-class", statId=5)]}, 15),
        ({"inventory": [thing("Ring", equipped=True, attuned=True, grants=PROTECTION)]}, 14),
        ({"inventory": [thing("Ring", equipped=True, grants=PROTECTION)]}, 13),
        ({"characterValues": [{"typeId": 1, "value": 22}]}, 22),
    ],
)
def test_armour_class(gm, importing, parts, ac):
    gm.play(importing(beyond(**parts)))
    gm.has("Ada", ac=ac)


def test_scores_take_bonuses_items_and_overrides(gm, importing):
    gear = [
        thing("Amulet", equipped=True, grants=[modifier("set", "constitution-score", 19)]),
        thing("Headband", grants=[modifier("set", "intelligence-score", 19)]),
    ]
    bonuses = [modifier("bonus", "strength-score", 6), modifier("bonus", "hit-points-per-level", 2)]
    stats = {"bonusStats": [{"id": 2, "value": 1}], "overrideStats": [{"id": 6, "value": 7}]}
    gm.play(importing(beyond(modifiers=bonuses, inventory=gear, **stats)))
    gm.has("Ada", str=20, dex=17, con=19, int=10, cha=7, max_hp=22 + 3 * (4 + 2))


def test_a_second_class_gives_no_saves_and_its_hit_points_go_by_its_own_level(gm, importing):
    classes = [own_class("Sorcerer", 2, 6, ["Traits", "Scales"]), own_class("Fighter", 3, isStartingClass=True)]
    modifiers = [
        modifier("proficiency", "charisma-saving-throws", componentId="Traits", availableToMulticlass=False),
        modifier("bonus", "hit-points-per-level", 1, componentId="Scales"),
        modifier("half-proficiency", "ability-checks"),
    ]
    assert "3d10 and 2d6 became 5d10" in gm.prose(importing(beyond(classes, of_classes=modifiers)))
    gm.has("Ada", max_hp=22 + 10 + 2)
    assert gm.play("save Ada cha --vs 10 --dice 10")["total"] == 12
    assert gm.play("check Ada arcana --vs 10 --dice 10")["total"] == 11


def test_weapons_take_magic_and_fighting_styles_and_the_equipped_come_first(gm, importing):
    magic = [modifier("bonus", "magic", 1), modifier("damage", "fire", dice={"diceCount": 1, "diceValue": 6})]
    gear = [
        weapon("Greataxe", 12, properties=["Two-Handed"]),
        weapon("Bow", 8, ranged=True, equipped=True),
        weapon("Brand", 8, equipped=True, magic=True, grants=magic),
    ]
    styles = [modifier("bonus", "ranged-weapon-attacks", 2), modifier("damage", "one-handed-melee-attacks", 2)]
    gm.play(importing(beyond(modifiers=[modifier("proficiency", "martial-weapons"), *styles], inventory=gear)))
    assert [" ".join(attack.values()) for attack in gm.sheet("Ada")["attacks"]] == [
        "Brand 1d6[fire]+1d8+6 --bonus 6 --type slashing --magical",
        "Bow 1d8+3 --bonus 7 --type piercing --ranged",
        "Greataxe 1d12+3 --bonus 5 --type slashing",
        "Unarmed Strike 4 --bonus 5 --type bludgeoning",
    ]
    gm.play("add Orc hp=50 --game 5e\nattack Ada Orc --dice 15,2,3")
    gm.has("Orc", hp=39)


@pytest.mark.parametrize(
    ("classes", "slots"),
    [
        ([own_class("Paladin", 5, casts=6, divisor=2)], {"slot1": 4, "slot2": 2}),
        (
            [own_class("Paladin", 5, casts=6, divisor=2), own_class("Bard", 3, casts=6)],
            {"slot1": 4, "slot2": 3, "slot3": 2},
        ),
        ([own_class("Warlock", 5, casts=6), own_class("Bard", 1, casts=6)], {"slot1": 2, "slot3": 2}),
    ],
)
def test_slots(gm, importing, classes, slots):
    gm.play(importing(beyond(classes)))
    gm.has("Ada", counts=slots)


def test_a_warlock_casts_with_pact_slots_which_a_short_rest_refills(gm, importing):
    warlock = beyond(
        [own_class("Warlock", 3, casts=6)], classSpells=spells("Bless"), pactMagic=[{"level": 2, "used": 1}]
    )
    gm.play(f"{importing(warlock)}\nuse Ada bless")
    gm.has("Ada", counts={"slot2": 0})
    gm.play("rest short")
    gm.has("Ada", counts={"slot2": 2})


def test_a_defence_with_a_restriction_is_listed_and_not_applied(gm, importing):
    defences = [modifier("resistance", "fire"), modifier("resistance", "cold", restriction="While in water")]
    own = [{"type": 2, "adjustmentId": 22}, {"type": 1, "adjustmentId": 2}]
    assert "resist cold (While in water)" in gm.prose(
        importing(beyond(modifiers=defences, customDefenseAdjustments=own))
    )
    gm.has("Ada", resistances=["fire"], immunities=["charmed", "poison"])
