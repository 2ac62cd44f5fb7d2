"""`import` of a bestiary, and summoning from it."""

import json

import pytest

from wyrdlog.formats.imports import bestiary


def damage(dice, kind, **more):
    return {"damage_dice": dice, "damage_type": {"name": kind}, **more}


def monster(name="Marsh Hound", **changes):
    scores = dict.fromkeys(("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"), 12)
    bite = [damage("1d6 + 2", "Piercing"), damage("1d4", "Cold"), damage("3d6", "Poison", dc={"dc_value": 11})]
    return {
        "name": name,
        "armor_class": [{"value": 14}],
        "hit_points": 20,
        **scores,
        "proficiencies": [{"value": 5, "proficiency": {"name": "Saving Throw: DEX"}}],
        "damage_resistances": ["fire", "piercing and slashing from wooden weapons"],
        "condition_immunities": [{"name": "Poisoned"}],
        "actions": [
            {"name": "Howl"},
            {"name": "Bite", "attack_bonus": 4, "damage": bite},
            {"name": "Spit", "desc": "Ranged Weapon Attack", "attack_bonus": -1, "damage": [damage("1", "Acid")]},
        ],
    } | changes


@pytest.fixture
def importing(gm, tmp_path):
    gm.play("init Test --game 5e\nadd Ada hp=30 ac=15")

    def importing(content):
        path = tmp_path / "monsters.json"
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return f'import "{path}"'

    return importing


def test_a_monster_is_summoned_with_its_numbers_attacks_and_defences(short_pages, gm, importing):
    gm.play(importing([monster()]) + "\nnote later" * 9)
    gm.play("summon marsh hound 2\nattack 'Marsh Hound1' Ada --dice 11,3,2")
    gm.has("Ada", hp=23)
    gm.play("hit Marsh* 4 --type fire\nhit Marsh* 4 --type piercing")
    gm.has("Marsh Hound2", hp=14, max_hp=20, ac=14)
    assert gm.play("save 'Marsh Hound2' dex --dice 1")["total"] == 6
    assert gm.sheet("Marsh Hound2")["attacks"][1]["options"] == "--bonus -1 --type acid --ranged"


def test_it_says_what_it_could_not_use(gm, importing):
    told = gm.prose(importing([monster(), monster("Wisp", hit_points=0), monster(), 7]))
    for part in ("Imported 1 kind", "Wisp", "hit points", "earlier one", "Monster 4", "Howl", "Bite: the", "wooden"):
        assert part in told


def test_importing_again_adds_only_what_changed_and_undo_takes_it_back(gm, importing):
    gm.play(importing([monster()]))
    assert gm.play(importing([monster()]))["entry"] is None
    assert gm.play(importing([monster(), monster("Bog Cat")]) + " --dry-run")["kinds"] == 1
    gm.play(importing({"monsters": [monster(hit_points=9), monster("Bog Cat")]}))
    assert {"Bog Cat", "Marsh Hound"} <= set(gm.play("bestiary")["kinds"])
    gm.play("summon 'Marsh Hound'\nundo 4\nsummon 'Marsh Hound'")
    assert [sheet["hp"] for sheet in gm.play("show Marsh*")["characters"]] == [9, 20]
    assert gm.play("bestiary HOUND ma")["kinds"] == ["Marsh Hound"]
    assert gm.play("redo 4\nbestiary bog cat")["kinds"] == ["Bog Cat"]


def test_older_shapes_are_read_and_worn_armour_is_taken(gm, importing):
    claw = {"name": "Claw", "attack_bonus": 3, "damage_dice": "1d4", "damage_bonus": 2}
    old = monster("Bog Cat", armor_class=12, condition_immunities=["prone"], wisdom_save=7, stealth=9, actions=[claw])
    armours = [{"type": "natural", "value": 13}, {"type": "armor", "value": 15}, {"type": "spell", "value": 17}]
    gm.play(f"{importing([old, monster(armor_class=armours)])}\nsummon 'bog cat'\nsummon 'marsh hound'")
    gm.play("attack Bog Ada --dice 12,4")
    assert [gm.sheet(name)["ac"] for name in ("Bog Cat", "Marsh Hound")] == [12, 15]
    assert (gm.sheet("Ada")["hp"], gm.sheet("Bog Cat")["immunities"]) == (24, ["prone"])
    assert [gm.play(f"{roll} --dice 1")["total"] for roll in ("save Bog wis", "check Bog stealth")] == [8, 10]


def test_the_gms_own_npc_comes_before_the_bestiarys(gm, importing):
    gm.play(f"add Hound hp=3 --npc\n{importing([monster('Hound')])}\nsummon hound")
    gm.has("Hound1", hp=3)


def test_players_see_nothing_of_it(gm, importing):
    gm.play(importing([monster()]))
    seen = str([gm.play(f"{line} --players") for line in ("log --all", "bestiary", "replay")])
    assert "Marsh" not in seen and "monsters.json" not in seen


def test_a_file_that_cannot_be_used_is_refused_with_its_cause(gm, importing, monkeypatch):
    assert "line 1" in gm.refused(importing(json.dumps([monster()])[:-9]))
    assert "strength" in gm.refused(importing([monster(strength="mighty")]))
    assert "20 MB" in gm.refused(importing(json.dumps([monster()]) + " " * bestiary.LARGEST_FILE))
    monkeypatch.setattr(bestiary, "MOST_KINDS", 1)
    assert "more than 1" in gm.refused(importing([monster(), monster("Bog Cat")]))
