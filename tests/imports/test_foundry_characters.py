import json

import pytest

from tests.imports.heroes import actor, barbarian, class_item, effect, item

BREASTPLATE = item("Breastplate", "equipment", armor={"type": "medium", "value": 14, "dex": 2}, equipped=True)
PLUS_ONE = effect("Protection", ("system.attributes.ac.bonus", 2, "+1"))


def test_an_actor_with_activities_and_advancement(gm, importing):
    gm.play(importing({"systemId": "dnd5e", "actor": barbarian()}))
    gm.has("Bo Stone", hp=30, max_hp=12 + 7 + 4 + 3 * (2 + 2), ac=17, hit_die=12, hit_dice=2, str_save=5)
    gm.has("Bo Stone", resistances=["cold", "slashing from nonmagical attacks"])
    attack = " ".join(gm.sheet("Bo Stone")["attacks"][0].values())
    assert attack == "Axe 1d6[fire]+1d12+4 --bonus 7 --type slashing --magical"
    gm.play('use "Bo Stone" bless\nuse "Bo Stone" rage')
    gm.has("Bo Stone", counts={"rage": 1, "bless": 0, "gp": 7})
    gm.play("rest short")
    gm.has("Bo Stone", counts={"rage": 2, "bless": 0, "gp": 7})


@pytest.mark.parametrize(
    ("items", "ac", "expected"),
    [
        ([], None, 13),
        ([BREASTPLATE], None, 16),
        ([BREASTPLATE], {"calc": "flat", "flat": 19}, 19),
        ([], {"calc": "natural", "flat": 17}, 17),
        ([], {"calc": "mage"}, 16),
        ([], {"calc": "unarmoredMonk"}, 14),
        ([BREASTPLATE], {"calc": "custom", "formula": "@attributes.ac.armor + max(1, @abilities.cha.mod) + @prof"}, 18),
        ([item("Ring", "equipment", [PLUS_ONE], equipped=True, attunement="required", attuned=True)], None, 14),
        ([item("Ring", "equipment", [PLUS_ONE], equipped=True, attunement="required")], None, 13),
    ],
)
def test_armour_class(gm, importing, items, ac, expected):
    gm.play(importing(actor(*items, ac=ac)))
    gm.has("Bo Stone", ac=expected)


def test_a_formula_that_cannot_be_read_is_listed(gm, importing):
    told = gm.prose(importing(actor(ac={"calc": "custom", "formula": "12 + @flags.mine"})))
    assert "AC is unsure" in told and "12 + @flags.mine" in told
    gm.has("Bo Stone", ac=13)


def test_version_9_counts_a_copied_effect_once_and_lists_a_passing_one(gm, importing):
    gauntlets = effect("Might", ("data.abilities.str.value", 4, "19"), ("data.attributes.ac.bonus", 2, "1"))
    haste = effect("Haste", ("data.attributes.ac.bonus", 2, "2"), duration={"rounds": 10})
    parts = {"parts": [["1d8 + @mod", "piercing"]]}
    old = actor(
        item("Gauntlets", "equipment", [gauntlets], equipped=True, attunement=2),
        item(
            "Pike", "weapon", weaponType="martialM", actionType="mwak", proficient=True, attackBonus="1", damage=parts
        ),
        item("Luck", "feat", uses={"value": 1, "max": "@details.level > 2 ? 3 : 2", "per": "lr"}),
        effects=[gauntlets | {"origin": "Actor.x.Item.Gauntlets"}, haste],
        flags={"jackOfAllTrades": True, "initiativeAlert": True},
        skills={"ste": {"value": 2, "ability": "dex"}},
    )
    assert "not applied: Haste" in gm.prose(importing(json.loads(json.dumps(old).replace('"system"', '"data"'))))
    gm.has("Bo Stone", str=19, ac=14, initiative=9, counts={"luck": 1})
    assert " ".join(gm.sheet("Bo Stone")["attacks"][0].values()) == "Pike 1d8+4 --bonus 7 --type piercing"
    assert gm.play('check "Bo Stone" stealth --vs 10 --dice 10')["total"] == 17


def test_a_subclass_may_bring_slots(gm, importing):
    knight = item(
        "Knight", "subclass", classIdentifier="fighter", spellcasting={"progression": "third", "ability": "int"}
    )
    gm.play(importing(actor(class_item("Fighter", 4), knight, spells={"spell1": {"value": 1}})))
    gm.has("Bo Stone", spell_dc=10, counts={"slot1": 1})
    assert "level-1 slots 1/3" in gm.prose('show "Bo Stone"')


def test_a_database_gives_the_last_line_of_each_player_character_in_one_entry(party, saved):
    documents = [
        actor(name="Wolf") | {"type": "npc"},
        actor(name="Cy"),
        actor(name="Di"),
        actor(name="Ed"),
        actor(name="Cy", hp={"value": 5, "max": 9}),
        {"$$deleted": True, "_id": "Di"},
        actor(name="Flo") | {"items": []},
    ]
    line = saved("\n".join(map(json.dumps, documents)), "actors.db")
    assert [one["name"] for one in party.play(f"{line} --only ed --dry-run")["characters"]] == ["Ed"]
    assert "--only" in party.refused(f"{line} --player Sam")
    told = party.prose(line)
    assert "Flo has no class" in told and "Passed over 1 actor" in told and "Di" not in told
    party.has("Cy", hp=5, max_hp=9)
    party.play("undo")
    party.refused("show Cy")
    party.refused("show Ed")
