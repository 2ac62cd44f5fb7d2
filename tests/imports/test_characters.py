"""Importing a character again, corrections and merges of an import, and the files that are refused."""

import json
import random
import shutil

import pytest

from tests.gm import GM
from tests.imports.heroes import actor, barbarian, beyond, item, modifier, own_class, rogue, thing, weapon
from wyrdlog.formats.imports import character_files
from wyrdlog.refusal import Refusal

PLAY = """
    hit Ada 12
    spend Ada slot1
    spend Ada gp 20
    drop Ada rope
    drop Ada potion
    learn Ada shield --off
    afflict Ada poisoned
"""


def test_the_same_file_again_writes_nothing_and_brings_nothing_back(gm, importing):
    gm.play(f"{importing(rogue())}{PLAY}")
    sheet, head = gm.sheet("Ada"), gm.client.campaign.store.head()
    assert "nothing is written" in gm.prose(importing(rogue()))
    assert (gm.sheet("Ada"), gm.client.campaign.store.head()) == (sheet, head)


def test_a_new_level_keeps_what_play_has_done(gm, importing):
    gm.play(f"{importing(rogue())}{PLAY}")
    before = gm.sheet("Ada")
    sword = weapon("Sword", 12, equipped=True)
    told = gm.prose(importing(rogue(5, gp=80, more_gear=[sword])))
    assert "Level 5 -> 9" in told and "gp 30 (the file has 80)" in told
    gm.has("Ada", max_hp=68, hp=56, hit_dice=9, conditions=["poisoned"], effects=["Sneak Attack"])
    gm.has("Ada", counts={"slot1": 3, "slot2": 2, "second wind": 1, "gp": 30})
    gm.has("Ada", item_counts={"Rapier": 1, "Leather": 1, "Potion of Greater Healing": 1, "Sword": 1})
    assert gm.sheet("Ada")["attacks"][0]["name"] == "Sword" and "Shield" not in gm.sheet("Ada")["actions"]
    assert "3d6" in gm.prose("show Ada")
    gm.play("undo")
    assert gm.sheet("Ada") == before


def test_a_trace_takes_the_first_import_as_a_start_and_the_next_as_a_change(gm, importing):
    gm.play(importing(rogue(gp=50)))
    gm.play(f"{importing(rogue(gp=80))}\nspend Ada gp 5")
    found = gm.play("trace gp")
    assert [found[key] for key in ("brought", "gained", "spent", "balance")] == [50, 30, 5, 75]
    assert "Ada joins with 50." in gm.prose("trace gp")


def test_what_play_has_not_touched_follows_the_file(gm, importing):
    gm.play(importing(rogue(7, more_gear=[weapon("Sword", 12, equipped=True)])))
    gm.play(importing(rogue(3, gp=80, potions=5)))
    gm.has("Ada", hp=40, counts={"slot1": 2, "second wind": 1, "gp": 80}, effects=["Sneak Attack"])
    gm.has("Ada", item_counts={"Rapier": 1, "Leather": 1, "Rope": 1, "Potion of Greater Healing": 5})
    assert [attack["name"] for attack in gm.sheet("Ada")["attacks"]] == ["Rapier", "Unarmed Strike"]


def test_a_lost_defence_or_proficiency_goes_but_the_gms_own_defence_stays(gm, importing):
    gm.play(
        importing(beyond(modifiers=[modifier("resistance", "fire"), modifier("proficiency", "wisdom-saving-throws")]))
    )
    gm.play(f"resist Ada cold\n{importing(beyond())}")
    gm.has("Ada", resistances=["cold"], wis_save=1)


def test_effects_stay_on_top_of_the_new_numbers(gm, importing):
    gm.play(f"{importing(beyond())}\neffect Ada Aid max_hp+=5 ac+=2\nhit Ada 10")
    assert gm.play(importing(beyond()))["entry"] is None
    gm.play(importing(beyond(baseHitPoints=30, modifiers=[modifier("bonus", "armor-class", 1)])))
    gm.has("Ada", max_hp=41, hp=31, ac=16)
    gm.play("cure Ada Aid")
    gm.has("Ada", max_hp=36, hp=31, ac=14)


@pytest.mark.parametrize(("line", "status"), [("hit Ada 40", "dying"), ("kill Ada --cause rocks", "dead")])
def test_the_fallen_stay_down(gm, importing, line, status):
    gm.play(f"{importing(rogue())}\n{line}")
    gm.play(importing(rogue(7)))
    gm.has("Ada", hp=0, level=13, status=status)


def test_a_feature_gained_while_dead_takes_hold_at_the_next_import(gm, importing):
    gm.play(f"{importing(rogue())}\nkill Ada --cause rocks")
    gm.play(f"{importing(rogue(7))}\nadjust Ada status=alive")
    gm.play(importing(rogue(7)))
    gm.has("Ada", effects=["Sneak Attack", "Evasion"])


def test_one_who_was_added_by_hand_keeps_their_wounds(gm, importing):
    gm.play(f"add ada hp=6/10 --game 5e\ngain Ada gp 3\n{importing(rogue())} --player Jo")
    gm.has("Ada", hp=36, max_hp=40, player="Jo", counts={"gp": 3, "slot1": 2, "second wind": 1})


def test_a_taken_name_is_refused(gm, importing):
    assert "plays Freeform" in gm.refused(importing(beyond(name="Mira")))
    gm.play(f"{importing(beyond())} --npc")
    assert "as an NPC" in gm.refused(importing(beyond()))
    assert gm.play(f"{importing(beyond(baseHitPoints=30))} --npc")["entry"]
    assert "Ada" not in gm.text("log --players")


def test_a_dry_run_tells_it_all_and_writes_nothing(gm, importing):
    assert "Ada joins" in gm.prose(f"{importing(rogue())} --dry-run")
    gm.refused("show Ada")


def test_the_log_tells_it_in_a_few_lines(gm, importing):
    entry = gm.entry(f"{importing(rogue(more_gear=[thing(f'Gem {n}') for n in range(40)]))} --why 'new player'")
    for options in ("", "--players"):
        told = gm.text(f"log --entry {entry} {options}")
        assert "44 items" in " ".join(told.split()) and "new player" in told and len(told.splitlines()) < 10


def test_a_correction_decides_a_later_import_again(gm, importing):
    first = gm.entry(importing(rogue()))
    hit, spent = gm.entry("hit Ada 12"), gm.entry("spend Ada gp 20")
    second = gm.entry(importing(rogue(4, gp=80)))
    gm.play(f"amend {hit} 'hit Ada 2'\nundo {spent}\namend {first} --player Jo")
    gm.has("Ada", hp=52, max_hp=54, player="Jo")
    assert "takes --npc and --player" in gm.refused(f"amend {first} --secret")
    assert gm.sheet("Ada")["counts"]["gp"] == 80
    gm.play(f"undo {second}")
    gm.has("Ada", hp=38, max_hp=40)
    assert "[struck] import-character Ada" in gm.text("log")
    gm.play("verify")


def test_a_merge_and_an_export_carry_it(gm, importing, tmp_path):
    gm.play(importing(rogue()))
    shutil.copy(gm.address, tmp_path / "copy.wyrd")
    other = GM(tmp_path / "copy.wyrd")
    gm.play(f"add Cy hp=3\n{importing(rogue(4, potions=3))}")
    other.play(importing(rogue(4, potions=3)))
    other.play(f"{importing(beyond(name='Cy'))}\nhit Cy 4")
    other.play(importing(beyond(name="Cy", baseHitPoints=30)))
    gm.play(f'merge "{other.address}"')
    gm.has("Cy 2", hp=32, max_hp=36)
    assert gm.sheet("Ada")["item_counts"]["Potion of Greater Healing"] == 3
    gm.play(f'export "{tmp_path / "all.jsonl"}"')
    restored = GM(tmp_path / "restored.wyrd")
    restored.play(f'import "{tmp_path / "all.jsonl"}"')
    assert restored.sheet("Ada") == gm.sheet("Ada")
    assert restored.play(importing(rogue(4, potions=3)))["entry"] is None


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ({"success": False, "message": "An unexpected error has occurred", "data": {}}, "private character"),
        ({"success": True, "build": {"name": "Ada", "class": "Bard", "ancestry": "Elf"}}, "Pathbuilder"),
        ({"schema_version": 3, "character": {"name": "Ada", "attribs": []}}, "Roll20"),
        (actor() | {"_stats": {"systemId": "pf2e"}}, "Pathfinder"),
        (actor() | {"system": {"skills": {}}}, "another system"),
        (actor() | {"type": "npc"}, "Foundry NPC"),
        (item("Axe", "weapon"), "Foundry item"),
        (beyond(stats=[]), "Strength is missing"),
        (beyond([own_class("Bard", 0)]), "no class"),
        (beyond(overrideStats=[{"id": 1, "value": 500}]), "must be from 1 to 100"),
        (json.dumps(rogue())[:-30], "damaged"),
        (json.dumps(actor()) + "\n" + json.dumps(actor())[:-30], "Line 2 is damaged"),
        (b"%PDF-1.7\n\xff\xfe", "PDF"),
    ],
)
def test_another_kind_of_file_is_refused_by_name(party, saved, content, named):
    assert named in party.refused(saved(json.dumps(content) if isinstance(content, dict) else content))


def test_too_large_a_file_is_refused(gm, importing, monkeypatch):
    monkeypatch.setattr(character_files, "LARGEST_FILE", 100)
    assert "the most for characters" in gm.refused(importing(rogue()))


def test_another_encoding_can_be_named(party, saved):
    party.play(saved(json.dumps(beyond(name="Zoë"), ensure_ascii=False).encode("utf-16")) + " --encoding utf-16")
    party.has("Zoë", hp=28)


def test_text_stays_text_and_a_wrong_type_is_listed(gm, importing):
    gear = [weapon("{level} --secret", 8, equipped=True)]
    assert "currencies.gp" in gm.prose(importing(beyond(name="Ada\n$next", inventory=gear, currencies={"gp": "lots"})))
    gm.play('add Orc hp=20 --game 5e\nattack "Ada $next" Orc --dice 15,2')
    gm.has("Orc", hp=15)


def places_in(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(inner)


@pytest.mark.parametrize("make", [rogue, barbarian])
def test_no_value_of_the_wrong_type_crashes_it(gm, importing, make):
    chance, imported = random.Random(5), 0
    odd = [None, "", "x", "\ud800\0", "@prof", "1/0", -3, 0, 2.5, 10**30, True, float("nan"), [], [[1]], {}, {"a": {}}]
    for _ in range(150):
        character = json.loads(json.dumps(make()))
        for holder, key in chance.sample(list(places_in(character)), 4):
            holder[key] = chance.choice(odd)
        head = gm.client.campaign.store.head()
        try:
            imported += bool(gm.play(importing(character)).get("characters"))
        except Refusal:
            assert gm.client.campaign.store.head() == head
    assert imported > 50
    gm.play("verify\nlog")


def test_a_feature_goes_by_the_level_in_its_own_class(gm, importing):
    classes = [
        own_class("Rogue", 2, 8, ["Sneak Attack"], isStartingClass=True),
        own_class("Fighter", 3, 10, ["Second Wind"]),
        own_class("Barbarian", 4, 12, ["Rage"]),
        own_class("Bard", 1, 8, ["Bardic Inspiration"]),
    ]
    gm.play(f"{importing(beyond(classes))}\nadjust Ada hp=1 level=11\nuse Ada second wind --dice 1\nuse Ada rage")
    gm.has("Ada", hp=5)
    assert "+2 to damage" in gm.prose("show Ada") and "+1d6 to damage" in gm.prose("show Ada")
    assert "+1d6 to attacks" in gm.prose("use Ada bardic Ada")
    gm.play("use Ada sneak Bo --dice 4")
    gm.has("Bo", hp=6)
