"""What the words of a made-up monster's actions do in play, and what they leave to the table."""

import pytest

HEAD = """Gloam
Medium fey, neutral
AC 12
HP 40 (9d8)
Speed 30 ft.
STR 10 DEX 10 CON 10 INT 10 WIS 16 CHA 10
CR 5
"""
BITE = "Bite. Melee Attack Roll: +5, reach 5 ft. Hit: 4 (1d4 + 2) Piercing damage"


@pytest.fixture
def gloam(gm, tmp_path):
    def gloam(actions, traits=""):
        path = tmp_path / "gloam.txt"
        path.write_text(f"{HEAD}{traits}\nActions\n{actions}\n")
        gm.play(f'init Test --game 5e\nadd Ada hp=50\nimport "{path}"\nsummon gloam\nfight start Gloam,Ada')

    return gloam


@pytest.mark.parametrize(
    ("words", "dice", "hp", "conditions", "left"),
    [
        (". If the target is a Small or smaller creature, it has the Prone condition.", "", 47, ["prone"], "Small or"),
        (", and the target is grappled (escape DC 19).", "", 47, ["grappled"], "escape DC 19"),
        (", or 9 (2d6 + 2) Piercing damage if the gloam is Bloodied.", "", 47, [], "2d6+2 when bloodied"),
        (", plus 3 (1d6) Cold damage if the attack roll had Advantage.", "", 47, [], "+1d6 with advantage"),
        (". If the gloam moved 10+ feet first, the target has the Prone condition.", "", 47, [], "charge: prone"),
        (". If the moon is full, the target is stunned. It is also blinded.", "", 47, [], "the rest of its text"),
        (", and the target is stunned if the moon is full.", "", 47, [], "the rest of its text"),
        (", and the gloam fades and is invisible.", "", 47, [], "the rest of its text"),
        (". If it is dusk, the target must make a DC 11 Wisdom save or be stunned.", "", 47, [], "DC 11 Wis save"),
        (
            ", and the target must make a DC 11 Con save or take 3 (1d6) cold damage and be blinded.",
            ",2,5",
            42,
            ["blinded"],
            "when blinded ends",
        ),
    ],
)
def test_a_rider_is_applied_only_if_it_is_understood(gm, gloam, words, dice, hp, conditions, left):
    gloam(BITE + words)
    assert left in gm.prose(f"use Gloam bite Ada --dice 15,1{dice}")
    gm.has("Ada", hp=hp, conditions=conditions)


def test_a_condition_ends_with_its_repeated_save_or_its_turn(gm, gloam):
    gloam(
        "Wail. Each listener must succeed on a DC 12 Wisdom saving throw or be frightened for 1 minute. A creature can "
        "repeat the saving throw at the end of each of its turns.\n"
        f"{BITE}, and the target has the Poisoned condition until the start of the gloam's next turn."
    )
    gm.play("use Gloam wail Ada --dice 2\nuse Gloam bite Ada --dice 15,1\nnext")
    assert sorted(gm.sheet("Ada")["conditions"]) == ["frightened", "poisoned"]
    gm.play("next --dice 12")
    gm.has("Ada", conditions=[])


def test_two_breaths_share_one_recharge_and_multiattack_leaves_them_out(gm, gloam):
    gloam(
        f"Multiattack. The gloam makes two Bite attacks and uses Dusk Breath if available.\n{BITE}.\n"
        "Breaths (Recharge 6). The gloam picks one of the following.\n"
        "Dusk Breath. Wisdom Saving Throw: DC 12. Failure: 3 (1d6) Cold damage.\n"
        "Dawn Breath. Wisdom Saving Throw: DC 12. Failure: The target takes a -2 penalty to AC for 1 hour."
    )
    assert "Dusk Breath" in gm.prose("use Gloam multiattack Ada --dice 15,1,15,1")
    gm.play("use Gloam dawn Ada --dice 1")
    gm.has("Ada", hp=44, ac=8)
    gm.refused("use Gloam dusk Ada")
    gm.play("next\nnext --dice 6\nuse Gloam dusk Ada --dice 1,4")
    gm.has("Ada", hp=40)


def test_legendary_actions_cost_their_uses(gm, gloam):
    gloam(
        f"{BITE}.\nLegendary Actions\nThe gloam can take 2 legendary actions.\n"
        "Bite (Costs 2 Actions). It makes one bite attack."
    )
    gm.play("use Gloam 'bite (legendary)' Ada --dice 15,1")
    gm.has("Ada", hp=47)
    assert "legendary" in gm.refused("use Gloam 'bite (legendary)' Ada")


def test_spells_come_from_the_book_with_their_slots_and_daily_uses(gm, gloam):
    gloam(
        "Glimmer (1/Day). The gloam casts Magic Missile (level 2 version).",
        "Spellcasting. Its spellcasting ability is Wisdom.\n1st level (2 slots): bane, moth call",
    )
    gm.has("Gloam", spell_dc=14, spell_attack=6, spell_mod=3)
    gm.play("use Gloam bane Ada --dice 13\nuse Gloam 'moth call'\nuse Gloam glimmer Ada --damage 2")
    gm.has("Ada", hp=42, effects=["Bane"])
    gm.has("Gloam", counts={"slot1": 0, "glimmer": 0})


def test_parry_and_legendary_resistance_are_reactions(gm, gloam):
    gloam(
        "Reactions\nParry. The gloam adds 3 to its AC against one melee attack.",
        "Legendary Resistance (1/Day). It may turn a failed save into a success.",
    )
    gm.play("attack Ada Gloam --damage 5 --dice 14\nreact Gloam parry")
    gm.play("afflict Gloam incapacitated\nsave Gloam dex --damage 9 --dice 1\nreact Gloam legendary")
    gm.has("Gloam", hp=40)


def test_regeneration_is_halted_by_what_its_trait_names(gm, gloam):
    gloam(
        f"{BITE}.",
        "Regrowth. The gloam regains 4 hit points at the start of its turn. "
        "If it takes cold damage, this doesn't function.",
    )
    gm.play("hit Gloam 10 --type fire\nnext\nnext\nhit Gloam 1 --type cold\nnext\nnext")
    gm.has("Gloam", hp=33)


@pytest.mark.parametrize(
    ("immunity", "suffered"), [("fire", ["blinded", "deafened"]), ("deafened", ["blinded"]), ("blinded", ["deafened"])]
)
def test_one_repeated_save_ends_all_that_the_failure_gave(gm, gloam, immunity, suffered):
    gloam(
        "Wail. Each listener must succeed on a DC 12 Wisdom saving throw or be blinded and deafened for 1 minute. "
        "A creature can repeat the saving throw at the end of each of its turns."
    )
    gm.play(f"resist Ada {immunity} --immune\nuse Gloam wail Ada --dice 2\nnext\nnext --dice 11\nnext")
    gm.has("Ada", conditions=["afflicted", *suffered])
    gm.play("next --dice 12")
    gm.has("Ada", conditions=[])
