"""A turn at the desk: who acts, on whom, with what, and in what order."""

import pytest
from playwright.sync_api import expect

from tests.web.at_the_desk import answer, form, recorded, start_a_fight, submit, tap, tile, type_line
from wyrdlog.app import as_gm
from wyrdlog.app.parsing import lines
from wyrdlog.app.questions import Question

KEEP = """
init Keep --game 5e
add Wren hp=27 ac=12 level=5 spell_dc=30 spell_attack=7 spell_mod=4 player=Ann
add Orc hp=90 ac=1 --npc --count 3
pool Wren slot1 2
pool Wren slot3 2
pool Wren slot4 1
learn Wren "fireball,shield,mage armor,cure wounds"
arm Orc* axe 5
"""
FIGHT = f"{KEEP}fight start Wren,Orc*"


@pytest.fixture
def desk_of(table, visit):
    return lambda script: visit(table(script).url("gm"))


def order(desk):
    return desk.locator(".tile strong")


def test_one_tap_after_another_chooses_only_the_last_and_a_group_lasts_for_one_action(desk_of, gm):
    desk = desk_of(FIGHT)
    for name in ("Orc1", "Orc2"):
        tile(desk, name).click()
    desk.keyboard.type("1\n")
    assert recorded(desk, gm, "Orc2 is hit") == "hit Orc2 1 --from Wren"
    tap(desk, "Several")
    for name in ("Orc2", "Orc1", "Wren", "Orc3", "Wren"):
        tile(desk, name).click()
    tap(desk, "Wren: Fireball")
    answer(desk, "which level", "Level 4")
    assert recorded(desk, gm, "uses Fireball") == "use Wren Fireball Orc1,Orc3 --level 4"
    expect(desk.locator("[aria-pressed=true]")).to_have_count(0)
    tile(desk, "Orc1").click()
    tile(desk, "Orc3").click(modifiers=["Shift"])
    desk.keyboard.type("+2\n")
    assert recorded(desk, gm, "Orc3: Hit points") == "heal Orc1,Orc3 2"


def test_an_attack_takes_advantage_and_an_optional_effect(desk_of, gm):
    desk = desk_of(f"{FIGHT}\narm Wren dagger 2 --bonus 50\neffect Wren Sneak damage+=5 --optional")
    tile(desk, "Orc2").click()
    tap(desk, "Use an action, with options")
    submit(desk, "Use", {"Action": "dagger", "Advantage": True, "With the effect": "Sneak"})
    assert recorded(desk, gm, "attacks Orc2") == "use Wren dagger Orc2 --advantage --plus Sneak"


def test_the_next_turn_starts_with_no_target_and_its_own_actions(desk_of):
    desk = desk_of(FIGHT)
    tile(desk, "Orc2").click()
    tap(desk, "Next turn")
    expect(desk.get_by_label("Orc1: axe")).to_be_disabled()
    expect(desk.locator("#attacks button")).to_have_count(1)


def test_outside_a_fight_the_gm_picks_who_acts_and_anyone_can_react(desk_of, gm):
    desk = desk_of(f"{KEEP}rule dice=table")
    tap(desk, "Who acts")
    answer(desk, "Who acts", "Orc2")
    tile(desk, "Wren").click()
    tap(desk, "Orc2: axe")
    answer(desk, "d20", "13")
    expect(tile(desk, "Wren")).to_contain_text("22/27")
    tap(desk, "React")
    answer(desk, "Who reacts", "Wren: Shield")
    answer(desk, "which level", "Level 1")
    expect(tile(desk, "Wren")).to_contain_text("27/27")
    tap(desk, "Undo")
    expect(tile(desk, "Wren")).to_contain_text("22/27")
    tap(desk, "Redo")
    expect(tile(desk, "Wren")).to_contain_text("27/27")


def test_the_gm_chooses_who_fights_and_changes_the_order(desk_of):
    desk = desk_of(f"{KEEP}rule dice=table")
    tap(desk, "Start a fight")
    form(desk, "Start a fight").get_by_role("checkbox", name="Orc3", exact=True).uncheck()
    desk.get_by_label("Wren's total").fill("4")
    tap(desk, "Start")
    answer(desk, "Orc1's initiative", "15")
    expect(order(desk)).to_have_text(["Orc1", "Orc2", "Wren", "Orc3"])
    tap(desk, "Order")
    tap(desk, "Wren earlier")
    expect(order(desk)).to_have_text(["Orc1", "Wren", "Orc2", "Orc3"])
    desk.get_by_label("Orc3's total").fill("20")
    tap(desk, "Save totals")
    expect(order(desk)).to_have_text(["Orc3", "Orc1", "Wren", "Orc2"])


def test_a_game_with_no_initiative_fights_in_the_order_shown(desk_of):
    desk = desk_of("init Ford\nadd Mira\nadd Bo\nadd Wolf --npc")
    tap(desk, "Start a fight")
    tap(desk, "Wolf earlier")
    tap(desk, "Wolf earlier")
    tap(desk, "Start")
    expect(order(desk)).to_have_text(["Wolf", "Mira", "Bo"])


def test_summoning_searches_the_book(desk_of):
    desk = desk_of(KEEP)
    tap(desk, "Summon")
    desk.get_by_label("Search").fill("dragon young gr")
    expect(desk.locator("#question .choices button")).to_have_text(["Young Green Dragon"])
    answer(desk, "Summon", "Young Green Dragon")
    answer(desk, "how many", "1")
    expect(tile(desk, "Young Green Dragon")).to_be_visible()


def test_several_dice_are_given_as_their_total(desk_of, gm):
    desk = desk_of(f"{FIGHT}\nrule dice=players")
    tile(desk, "Orc1").click()
    tap(desk, "Wren: Fireball")
    answer(desk, "which level", "Level 3")
    answer(desk, "d6", "Give the total of 8d6")
    for total in ("49", "28"):
        desk.get_by_label("Total").fill(total)
        desk.keyboard.press("Enter")
        if total == "49":
            expect(desk.locator("#question")).to_contain_text("between 8 and 48")
    expect(tile(desk, "Orc1")).to_contain_text("62/90")
    assert "d6" not in gm.text("stats")
    gm.play("amend last --target Orc2 --roll-owed")
    gm.has("Orc2", hp=62)


@pytest.mark.parametrize(
    ("line", "thrown", "harm"),
    [
        ("hit Orc1 2d6+1", "2d6+1", 9),
        ("hit Orc1 '3d4[fire]'", "3d4", 9),
        ("attack Wren Orc1 --damage=2d8 --dice=12", "2d8", 9),
        ("attack Wren Orc1 --with sword --dice=20", "2d8+3", 9),
        ("use Wren 'cure wounds' Orc1", "2d8+4", -9),
        ("attack Wren Orc1 --with sword --dice=12", None, 0),
        ("hit Orc1 3d6 --dice=2", None, 0),
        ("hit Orc1 4d6kh3", None, 0),
        ("use Wren Flurry Orc1 --dice=12", None, 0),
    ],
)
def test_a_total_is_offered_only_where_a_line_says_the_same(gm, line, thrown, harm):
    gm.play(f"{KEEP}arm Wren sword 1d8+3\nlearn Wren Flurry '2x attack --damage 2d6'\nhit Orc1 40\nrule dice=table")
    with pytest.raises(Question) as asked:
        as_gm.play(gm.client, lines.split(line), line)
    total = asked.value.fields.get("total", {})
    assert total.get("of") == thrown
    if total:
        gm.play(f"{total['before']}9{total['after']}")
    gm.has("Orc1", hp=50 - harm)


def test_a_die_form_that_was_overtaken_closes_and_says_why(desk_of, gm):
    desk = desk_of(f"{KEEP}rule dice=table")
    type_line(desk, "hit Orc1 1d6")
    expect(desk.locator("#question")).to_be_visible()
    gm.play("kill Orc1 --cause arrow")
    answer(desk, "d6", "3")
    expect(desk.locator("#reply")).to_contain_text("Orc1 is dead")
    expect(desk.locator("#question")).to_be_hidden()


def test_exhaustion_can_be_ended_and_the_dying_have_no_attacks(desk_of, gm):
    desk = desk_of(f"{FIGHT}\nafflict Wren exhaustion")
    tile(desk, "Wren").click()
    tap(desk, "Condition")
    answer(desk, "Wren", "End exhaustion")
    assert recorded(desk, gm, "xhaustion") == "cure Wren exhaustion"
    expect(desk.get_by_label("Wren: Fireball")).to_be_visible()
    gm.play("hit Wren 27")
    expect(desk.locator("#attacks button")).to_have_count(0)


def test_an_extreme_consequence_offers_the_aspects_that_it_could_replace(desk_of, gm):
    desk = desk_of("init F --game fate\nadd Zird\naspect Zird Wizard --high-concept\naspect Zird Not the face")
    type_line(desk, "hit Zird 8")
    answer(desk, "Zird", "extreme consequence")
    desk.get_by_label("extreme").fill("Maimed")
    desk.keyboard.press("Enter")
    expect(desk.locator("#question .choices button")).to_have_text(["Not the face"])
    answer(desk, "Which aspect", "Not the face")
    expect(tile(desk, "Zird")).to_contain_text("Maimed")


def test_on_a_phone_a_tile_labels_its_number_keeps_its_name_whole_and_clears_the_dock(desk_of):
    desk = desk_of("init B --game blades\nadd Featherstone\nadd Ash --count 5\nhit Featherstone 7 --to stress")
    desk.set_viewport_size({"width": 390, "height": 800})
    start_a_fight(desk)
    expect(desk.locator(".fight")).to_be_visible()
    tap(desk, "Close the reply")
    expect(tile(desk, "Featherstone")).to_contain_text("2/9 Stress left")
    first, other = (desk.locator(".tile strong").nth(at).bounding_box()["height"] for at in (0, 1))
    assert first == pytest.approx(other, abs=4)
    last = desk.locator(".tile").last.bounding_box()
    assert last["y"] + last["height"] <= desk.locator(".dock").bounding_box()["y"]


def test_a_crowd_has_a_tile_each_and_whole_sheets_only_for_some(table):
    site = table(f"{KEEP}summon wolf 100\nfight start Orc1,Wren")
    page = site.request("/", site.keys["gm"])[1]
    assert (page.count('<button class="tile'), page.count('class="card sheet')) == (104, 25)
    assert 'id="sheet-3.1"' in page
    assert ">Wolf1</a>" in page
