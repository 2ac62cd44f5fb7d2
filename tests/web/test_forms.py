"""The desk's forms: a character in every game, and every other verb of play."""

import json
import re
from itertools import product
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.web.at_the_desk import (
    add_character,
    answer,
    confirm,
    fill_in,
    form,
    more,
    recorded,
    rule,
    start_a_fight,
    submit,
    tap,
    tile,
)

KEEP = """
init Keep --game 5e
add Ada hp=20 ac=12 player=Sam
add Orc hp=30 ac=1 --npc
"""


@pytest.fixture
def desk_of(table, visit):
    return lambda script: visit(table(script).url("gm"))


@pytest.mark.parametrize(
    ("game", "typed", "expected"),
    [
        ("forest", {"Corpus": 14, "Anima": 9, "Spiritus": 8, "Armour": 2}, {"corpus": 14, "anima": 9, "armour": 2}),
        ("5e", {"Hit points": 21, "Armour class": 15, "Stealth": 7}, {"hp": 21, "max_hp": 21, "ac": 15, "stealth": 7}),
        ("aetherfall", {"BR": -1, "Martial": 3}, {"br": -1, "martial": 3}),
        ("fate", {"Physique": 3, "Refresh": 2}, {"physique": 3, "fate_points": 2}),
        ("cairn", {"HP": 5, "STR": 12}, {"hp": 5, "max_str": 12, "dex": 10}),
        ("blades", {"Stress now": 2}, {"stress": 2, "max_stress": 9}),
    ],
)
def test_an_empty_campaign_leads_to_a_form_with_the_games_numbers(desk_of, gm, game, typed, expected):
    desk = desk_of(f"init Empty --game {game}")
    tap(desk, "Add the first character")
    submit(desk, "Add a character", {"Name": "--Ash O'Hara", "Player": "Ann"} | typed)
    who = next(iter(gm.client.campaign.state.characters.values()))
    assert (who.name, who.player) == ("--Ash O'Hara", "Ann")
    assert {name: who.numbers()[name] for name in expected} == expected


def test_another_game_has_other_boxes_and_what_was_typed_is_kept(desk_of, gm):
    desk = desk_of(KEEP)
    tap(desk, "Add a character")
    dialog = fill_in(desk, "Add a character", {"Name": "Ghost", "Role": "npc", "Game": "freeform"})
    expect(dialog.get_by_text("Hit points")).to_have_count(0)
    for name, value in (("grit", "6"), ("spell slots", "2")):
        row = dialog.locator(".setting").nth(dialog.locator(".setting").count() - 1)
        row.get_by_label("Name of a number").fill(name)
        row.get_by_label("Its value").fill(value)
    submit(desk, "Add a character")
    gm.has("Ghost", game="freeform", npc=True, grit=6, spell_slots=2)


def test_a_refusal_leaves_the_form_as_it_was_typed(desk_of, gm):
    desk = desk_of(KEEP)
    tap(desk, "Add a character")
    dialog = fill_in(desk, "Add a character", {"Name": "Bo", "Armour class": 17})
    tap(desk, "Add")
    expect(dialog.get_by_role("alert")).to_have_text("Bo needs hit points. Nothing was changed.")
    submit(desk, "Add a character", {"Hit points": 8})
    gm.has("Bo", hp=8, ac=17)


def test_an_edit_does_not_overwrite_a_hit_that_lands_meanwhile(desk_of, gm):
    desk = desk_of(KEEP)
    tile(desk, "Ada").click()
    tap(desk, "Edit")
    fill_in(desk, "Edit Ada", {"Armour class": 16, "Name": "Ada Lark"})
    gm.play("hit Ada 5")
    submit(desk, "Edit Ada")
    gm.has("Ada Lark", hp=15, ac=16, player="Sam")
    tap(desk, "Edit")
    submit(desk, "Edit Ada Lark")
    assert gm.play("verify")["entries"] == 5


def test_new_minions_go_straight_on_to_an_attack_that_they_share(desk_of, gm):
    desk = desk_of(KEEP)
    tap(desk, "Add a character")
    fill_in(desk, "Add a character", {"Name": "Rat", "Role": "minion", "How many": 2, "Hit points": 2})
    tap(desk, "Save an attack")
    submit(desk, "Save an attack", {"Attack": "Nasty bite", "Damage": "1d4 + 1", "Bonus": 3, "Type": "piercing"})
    saved = {"name": "Nasty bite", "damage": "1d4 + 1", "options": "--bonus 3 --type piercing"}
    for name in ("Rat1", "Rat2"):
        gm.has(name, attacks=[saved])


def test_a_spell_is_found_in_the_book_and_an_action_is_built_step_by_step(desk_of, gm):
    desk = desk_of(KEEP)
    tile(desk, "Ada").click()
    tap(desk, "Edit")
    tap(desk, "Learn a spell or action")
    fill_in(desk, "Learn a spell or action", {"Action": "ball fire"})
    tap(desk, "Fireball")
    submit(desk, "Learn a spell or action")
    tap(desk, "Edit")
    tap(desk, "Learn a spell or action")
    fill_in(desk, "Learn a spell or action", {"Action": "Trip up"})
    for step, values in (
        ("Save", {"Ability": "dex", "Number to beat": 30}),
        ("Afflict", {"It reaches": "then", "Condition": "prone", "For": "2 rounds"}),
    ):
        tap(desk, f"+ {step}")
        fill_in(desk, step, values)
        tap(desk, "Add")
    submit(desk, "Learn a spell or action")
    gm.has("Ada", actions=["Fireball", "Trip up"])
    gm.play("use Ada trip Orc")
    gm.has("Orc", conditions=["prone"])


def test_more_gives_the_other_verbs_for_whoever_is_chosen(desk_of, gm):
    desk = desk_of(KEEP)
    tile(desk, "Ada").click()
    more(desk, "Give", {"Item": "silk rope", "Count": 2})
    more(desk, "Drop", {"Item": "silk rope", "Count": 1})
    more(desk, "Gain", {"What": "gold", "Amount": 12})
    gm.has("Ada", item_counts={"silk rope": 1}, counts={"gold": 12})
    more(desk, "Note", {"Text": "--help, she cried,"})
    assert "--help, she cried," in gm.text("log -n 1")
    more(desk, "House rules", {"Dice": "table"})
    assert recorded(desk, gm, "table") == "rule dice=table"
    tap(desk, "More")
    tap(desk, "Check")
    fill_in(desk, "Check", {"Ability": "stealth", "Number to beat": 11})
    form(desk, "Check").locator("footer .primary").click()
    answer(desk, "d20", "11")
    assert recorded(desk, gm, "Success") == "check Ada stealth --vs 11"


def test_a_form_follows_whoever_is_ticked_in_it(desk_of, gm):
    desk = desk_of(f"{KEEP}add Zird --game fate\naspect Zird Wizard for hire\ncheck Zird")
    tap(desk, "More")
    tap(desk, "Invoke")
    form(desk, "Invoke").get_by_label("Zird").check()
    tap(desk, "Wizard for hire")
    submit(desk, "Invoke")
    gm.has("Zird", fate_points=2)


def test_an_effect_is_picked_and_its_tile_says_when_it_ends(desk_of):
    desk = desk_of(KEEP)
    tile(desk, "Ada").click()
    tap(desk, "Condition")
    answer(desk, "Ada", "An effect…")
    dialog = fill_in(desk, "Effect", {"Title": "Stone skin", "For": "3 rounds"})
    dialog.get_by_label("What it changes").select_option("ac")
    dialog.get_by_label("By", exact=True).first.fill("2")
    submit(desk, "Effect")
    expect(tile(desk, "Ada")).to_contain_text("Stone skin AC +2 for 3 rounds")


@pytest.mark.parametrize("game", ["forest", "escape", "5e", "aetherfall", "fate", "freeform", "cairn", "blades"])
def test_every_form_in_the_menu_can_be_drawn_and_none_shows_an_option(table, game):
    site = table(f"init All --game {game}\nadd Ash {'hp=9' * (game in ('5e', 'freeform'))}\nadd Ship --bare")

    verbs = re.findall('data-opens="(.*?)"', drawn(site))
    assert {"add", "note", "rule", "hit"} <= set(verbs)
    for verb, who in product(verbs, ({}, {"who": "Ash"}, {"who": "Ship"}, {"actor": "Ash", "who": "Ship"})):
        assert "--" not in re.sub("<[^>]*>", "", drawn(site, verb=verb, **who)), verb


def test_the_forms_are_the_gms_and_name_no_file(table, tmp_path):
    site = table(KEEP)
    for path in (
        "form?verb=adjust&who=Orc",
        "names?id=3",
        "order",
        "actions?who=Orc",
        "reactions",
        "conditions?who=Orc",
    ):
        assert site.request(f"/api/{path}", site.keys["Sam"])[0] == 403
    status, text, _ = site.request(f"/api/form?verb=add&game={tmp_path}/mine.toml", site.keys["gm"])
    assert (status, json.loads(text)["error"]) == (422, "A rules file cannot be read from the page.")


def test_an_evening_of_the_forest_needs_no_typed_line(desk_of, gm):
    desk = desk_of("init Road")
    add_character(desk, "Mira", {"Player": "Ann", "Corpus": 12, "Anima": 10, "Spiritus": 10})
    tile(desk, "Mira").click()
    more(desk, "Give", {"Item": "lantern"})
    more(desk, "Kill", {"Cause": "the ford"})
    expect(tile(desk, "Mira")).to_contain_text("DEAD")
    more(desk, "Recurse", {"Keep": "lantern", "Now": True, "Bonus": 30, "Dice rolled at the table": 12})
    gm.has("Mira", status="alive", life=2, items=["lantern"])
    more(desk, "Wait", {"Duration": "2 hours"})
    more(desk, "Rest", {"Duration": "short"})
    more(desk, "Away")
    gm.has("Mira", away=True)


def test_an_evening_of_aetherfall_needs_no_typed_line(desk_of, gm):
    desk = desk_of("init Sky --game aetherfall")
    add_character(desk, "Kael", {"BR": 1})
    add_character(desk, "Thug", {"Role": "npc"})
    tile(desk, "Kael").click()
    more(desk, "Save an attack", {"Attack": "axe", "Damage": 3, "Speed": 7})
    start_a_fight(desk, Kael=1, Thug=4)
    expect(desk.locator("[aria-current] > .tile")).to_contain_text("Kael")
    tile(desk, "Thug").click()
    tap(desk, "Kael: axe")
    tap(desk, "Next turn")
    expect(tile(desk, "Kael")).to_contain_text("Acts at count 8")
    gm.has("Thug", wounds=3)


def drawn(site, **query):
    status, text, _ = site.request(f"/api/form?{urlencode(query)}", site.keys["gm"])
    assert status == 200, (query, text)
    return json.loads(text)["html"]


def test_a_forgotten_bless_is_inserted_by_taps_for_those_who_were_there(desk_of, gm):
    desk = desk_of(f"{KEEP}attack Ada Orc --damage 5 --bonus -5 --dice 5\nadd Late hp=5\nadjust Ada name=Ida")
    rule(desk, "Insert before", 4)
    tap(desk, "Choose what happened…")
    form(desk, "What happens?").get_by_role("button", name="Effect", exact=True).click()
    expect(form(desk, "Effect").locator(".chips label")).to_have_text(["Ada", "Orc"])
    form(desk, "Effect").get_by_role("checkbox", name="Ada").check()
    dialog = fill_in(desk, "Effect", {"Title": "Bless"})
    dialog.get_by_label("What it changes").select_option("attack")
    dialog.get_by_label("By", exact=True).first.fill("1d4")
    submit(desk, "Effect")
    expect(desk.locator("#ruling [name=command]")).to_have_value("effect Ada Bless attack+=1d4")
    gm.has("Ida", effects=[])
    confirm(desk)
    gm.has("Ida", effects=["Bless"])
    gm.has("Orc", hp=25)


def test_an_entry_is_amended_by_taps_on_any_page_and_keeps_its_dice(table, visit, gm):
    site = table(f"{KEEP}add Bo hp=20 ac=10\nattack Orc Ada --damage 6 --bonus 2 --type fire --dice 10")
    desk = visit(site.url("gm").replace("/?", "/story?"))
    line = rule(desk, "Amend", 5).locator("[name=command]")
    tap(desk, "Change what happened…")
    submit(desk, "Attack", {"Bonus": 0})
    expect(desk.locator("#ruling output")).to_contain_text("miss")
    tap(desk, "Change what happened…")
    submit(desk, "Attack", {"Target": "Bo", "Damage": 4})
    expect(line).to_have_value("attack Orc Bo --bonus=0 --damage=4 --type=fire")
    confirm(desk)
    gm.has("Ada", hp=20)
    gm.has("Bo", hp=16)


@pytest.mark.parametrize(
    ("game", "line"),
    [
        ("5e", "effect party 'Stone skin' ac+=2 save-=1d4 --for 3r --from Ada --concentration"),
        ("5e", "use Ada Fireball Orc --level 4 --free"),
        ("5e", "save Ada,Orc dex --vs 12 --damage 2d6+1 --half --disadvantage"),
        ("5e", "learn Ada Zap 'hit 3' 'then afflict prone' --costs ki=2 --costs luck"),
        ("5e", "adjust Ada ac+=1 hp=3"),
        ("5e", "add Rat hp=3 --minion --count 2"),
        ("5e", "note ' --help, she cried, '"),
        ("5e", "rest short"),
        ("forest", "check Ada anima --vs difficult --advantage minor --bonus -1"),
        ("forest", "afflict Ada prone --for 2h"),
        ("fate", "check Ada --vs 2"),
        ("fate", "attack Ada Orc --damage 1 --box 1"),
        ("aetherfall", "attack Ada Orc --damage 3 --speed 7 --crushing"),
    ],
)
def test_an_amendments_form_loses_nothing_of_its_entry(desk_of, gm, game, line):
    hp = "hp=200 spell_dc=13" * (game == "5e")
    desk = desk_of(f"init All --game {game}\nadd Ada {hp}\nadd Orc {hp} --npc\narm Ada axe 2\n{line}")
    before = gm.play("log --entry 5")["entries"][0]["command"]
    rule(desk, "Amend", 5)
    tap(desk, "Change what happened…")
    desk.locator("#form[open] footer .primary").click()
    expect(desk.locator("#form")).to_be_hidden()
    written = desk.locator("#ruling [name=command]").input_value()
    gm.play("undo")
    gm.play(written)
    assert gm.play("log -n 1")["entries"][0]["command"] == before


def test_a_tick_replaces_the_one_that_the_page_guessed(desk_of, gm):
    desk = desk_of(f"{KEEP}add Bo hp=9\nadd Cy hp=9\nfight start Ada Orc --total Ada=20 --total Orc=1")
    tap(desk, "More")
    tap(desk, "Give")
    expect(form(desk, "Give").get_by_role("checkbox", name="Ada")).to_be_checked()
    for name in ("Bo", "Cy"):
        with desk.expect_response("**/api/form?*"):
            form(desk, "Give").get_by_role("checkbox", name=name).check()
    submit(desk, "Give", {"Item": "sword"})
    for name, items in (("Ada", []), ("Bo", ["sword"]), ("Cy", ["sword"])):
        gm.has(name, items=items)


@pytest.mark.parametrize(
    ("taps", "title", "values"),
    [(["Edit"], "Edit Wolf1", {"Armour class": 3}), (["More", "Give"], "Give", {"Item": "fang"})],
)
def test_a_form_is_refused_if_a_name_in_it_has_passed_to_someone_else(desk_of, gm, taps, title, values):
    desk = desk_of(f"{KEEP}add Wolf hp=5 ac=13 --npc --count 2")
    tile(desk, "Wolf1").click()
    for name in taps:
        tap(desk, name)
    dialog = fill_in(desk, title, values)
    gm.play("adjust Wolf1 name=Alpha")
    gm.play("adjust Wolf2 name=Wolf1")
    dialog.locator("footer .primary").click()
    expect(dialog.get_by_role("alert")).to_contain_text("Wolf1 is now called Alpha")
    gm.has("Wolf1", ac=13, items=[])


def test_spell_slots_have_boxes_and_the_partys_money_is_offered(desk_of, gm):
    desk = desk_of(f"{KEEP}gain Ada gp 5")
    add_character(desk, "Cy", {"Hit points": 9, "Level 1 slots": 4, "Level 2 slots": 0, "Level 3 slots": 2})
    assert recorded(desk, gm, "level-3 slots") == "pool Cy slot3 2"
    gm.has("Cy", counts={"slot1": 4, "slot3": 2})
    tile(desk, "Cy").click()
    more(desk, "Pool", {"What": "level 4 slots", "At most": 1})
    tap(desk, "More")
    tap(desk, "Gain")
    fill_in(desk, "Gain", {"What": "gold"})
    tap(desk, "gp")
    submit(desk, "Gain")
    tap(desk, "Edit")
    submit(desk, "Edit Cy", {"Level 3 slots": 3})
    assert recorded(desk, gm, "level-3 slots") == "pool Cy slot3 3"
    gm.has("Cy", counts={"slot1": 4, "slot3": 3, "slot4": 1, "gp": 1})


def test_what_the_forest_needs_is_in_sight_with_only_the_choices_that_count(desk_of, gm):
    desk = desk_of("init Road\nadd Mira\ngive Mira jerkin --worn\ngive Mira bandages\nkill Mira --cause cold")
    tile(desk, "Mira").click()
    for title, label, choices in (
        ("Give", "Shield", ["", "buckler", "shield", "tower"]),
        ("Hit", "Absorb the Blow", []),
        ("Recurse", "Now", []),
        ("Recurse", "Keep", ["", "bandages"]),
    ):
        tap(desk, "More")
        form(desk, "What happens?").get_by_role("button", name=title, exact=True).click()
        control = form(desk, title).locator(f'[data-label="{label}"]')
        expect(control).to_be_visible()
        assert control.locator("option").all_text_contents() == choices
        tap(desk, "Cancel")
    more(desk, "Recurse", {"Keep": "bandages", "Dice rolled at the table": "20"})
    gm.has("Mira", items=["jerkin", "bandages"])
    assert [die["face"] for die in gm.play("log --entry 6")["entries"][0]["dice"]] == [20]


def test_forms_speak_of_the_game_at_the_table(table):
    site = table(f"{KEEP}add Ship --bare")
    for verb in ("check", "save", "attack", "aid", "use", "roll"):
        assert "Dice rolled at the table" in drawn(site, verb=verb, who="Ada").partition("<details")[0], verb
    usual, _, seldom = drawn(site).partition("Seldom needed")
    assert ('"aspect"' in usual, '"aspect"' in seldom, '"give"' in usual) == (False, True, True)
    assert "Beyond or Foundry" in drawn(site, verb="add")
    assert "Foundry" not in drawn(site, verb="add", game="fate")


def test_a_short_name_is_not_taken_for_initials(table):
    assert 'data-label="Wax"' in drawn(table("init Hive --game freeform\nadd Bee wax=3"), verb="adjust", who="Bee")
