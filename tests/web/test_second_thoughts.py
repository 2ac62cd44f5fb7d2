"""The desk asks before a tap does more than it seems to, and a form holds what the GM would expect."""

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from tests.web.at_the_desk import answer, confirm, fill_in, form, recorded, rule, submit, tap, tile

SCORES = "corpus=10 anima=10 spiritus=10"
FORD = f"init Ford\nadd Mira {SCORES}\nadd Bo {SCORES}\nadd Stag {SCORES} --npc\n"
KEEP = """
init Keep --game 5e
add Ada hp=50 ac=10
add Ogre hp=59 ac=11 --npc
arm Ogre Greatclub 2d8+4 --bonus 6 --type bludgeoning --magical
arm Ogre Javelin 2d6+4 --bonus 5 --type piercing --ranged
"""


@pytest.fixture
def desk_of(table, visit):
    return lambda script: visit(table(script).url("gm"))


def control(dialog, label):
    return dialog.locator(f'[data-label="{label}"]').locator("input, select")


def test_a_rulings_form_is_not_opened_again_by_a_late_answer(desk_of, gm):
    desk, held = desk_of(f"{FORD}hit Bo 2 --from Stag"), []
    line = rule(desk, "Amend", 5).locator("[name=command]")
    expect(desk.locator("#ruling h2")).to_be_focused()
    tap(desk, "Change what happened…")
    tick = form(desk, "Hit").get_by_role("checkbox", name="Mira")
    desk.route("**/api/form?*", lambda route: held.append(route))
    tick.check()
    tick.press("Enter")
    expect(line).to_have_value("hit Mira,Bo 2 --from=Stag")
    expect(desk.locator("#ruling output")).to_contain_text("Mira")
    with desk.expect_request_finished(lambda request: "/api/form" in request.url):
        held[0].continue_()
    confirm(desk)
    expect(desk.locator("#form")).to_be_hidden()
    assert gm.play("verify")["entries"] == 6


@pytest.mark.parametrize(("was", "now"), [("Greatclub", "Javelin"), ("Javelin", "Greatclub")])
def test_an_attack_amended_to_another_weapon_has_that_weapons_numbers(desk_of, gm, was, now):
    desk = desk_of(f"{KEEP}attack Ogre Ada --with {was} --advantage --dice 1,1")
    rule(desk, "Amend", 6)
    tap(desk, "Change what happened…")
    expect(control(form(desk, "Attack"), "With")).to_have_value(was)
    submit(desk, "Attack", {"With": now})
    confirm(desk)
    gm.play(f"attack Ogre Ada --with {now} --advantage --dice 1,1")
    amended, typed = (gm.play(f"log --entry {entry}")["entries"][0]["command"] for entry in (6, 8))
    assert amended == typed


def test_a_hit_names_an_unseen_foe_only_if_the_gm_says_so(desk_of, gm):
    desk = desk_of(f"{FORD}fight start Stag Mira Bo")
    tile(desk, "Mira").click()
    desk.keyboard.type("1\n")
    answer(desk, "have not seen Stag", "Cancel")
    tap(desk, "Hit")
    answer(desk, "have not seen Stag", "Hit without naming them")
    assert recorded(desk, gm, "Mira is hit") == "hit Mira 1"
    assert "Stag" not in gm.text("log --players")
    tile(desk, "Bo").click()
    desk.keyboard.type("1\n")
    answer(desk, "have not seen Stag", "Reveal Stag")
    assert recorded(desk, gm, "Bo is hit") == "hit Bo 1 --from Stag"
    expect(tile(desk, "Stag")).not_to_contain_text("unseen")
    tile(desk, "Mira").click()
    desk.keyboard.type("1\n")
    assert recorded(desk, gm, "Mira is hit") == "hit Mira 1 --from Stag"


def test_several_keeps_whoever_was_chosen(desk_of, gm):
    desk = desk_of(FORD)
    tile(desk, "Mira").click()
    tap(desk, "Several")
    tile(desk, "Bo").click()
    desk.keyboard.type("1\n")
    assert recorded(desk, gm, "Bo is hit") == "hit Mira,Bo 1"


def test_a_rest_first_says_whom_it_could_harm(desk_of, gm):
    desk = desk_of(f"{FORD}afflict Mira bleeding")
    tap(desk, "Rest")
    answer(desk, "rests", "Short rest")
    expect(desk.locator("#question[open]")).to_contain_text("Mira: Bleeding")
    answer(desk, "Mira could be harmed", "Cancel")
    tap(desk, "More")
    tap(desk, "Wait")
    fill_in(desk, "Wait", {"Duration": "10 minutes"}).locator("footer .primary").click()
    expect(desk.locator("#question[open] h2")).to_contain_text("Mira could be harmed")
    assert gm.play("verify")["entries"] == 5
    answer(desk, "Mira could be harmed", "Let the time pass")
    assert recorded(desk, gm, "Mira") == "wait 10minutes"


@pytest.mark.parametrize(
    ("script", "line", "name"),
    [
        (f"{FORD}hit Mira 3\nafflict Bo blinded", "rest full", ""),
        (f"{FORD}afflict Stag bleeding", "rest short", "Stag"),
        (f"{FORD}afflict Mira bleeding", "wait 1 minute", ""),
        (f"{FORD}afflict Mira bleeding", "rest soon", ""),
        (f"{KEEP}hit Ada 5", "rest long", ""),
        (f"{KEEP}hit Ada 50", "rest short", "Ada"),
    ],
)
def test_only_those_whom_the_time_could_harm_are_named(table, script, line, name):
    site = table(script)
    warning = json.loads(site.request(f"/api/endangered?{urlencode({'line': line})}", site.keys["gm"])[1])
    assert warning.get("title", "").partition(" ")[0] == name


def test_whoever_acts_gives_aid_and_the_target_gets_it(desk_of):
    desk = desk_of(f"{FORD}fight start Mira Bo")
    for patient in ("", "Bo"):
        if patient:
            tile(desk, patient).click()
        tap(desk, "More")
        tap(desk, "Aid")
        expect(control(form(desk, "Aid"), "Healer")).to_have_value("Mira")
        expect(control(form(desk, "Aid"), "Patient")).to_have_value(patient)
        tap(desk, "Cancel")


def test_a_casters_numbers_are_in_sight_on_both_forms(desk_of):
    desk = desk_of(KEEP)
    tile(desk, "Ada").click()
    for button, title in (("Add a character", "Add a character"), ("Edit", "Edit Ada")):
        tap(desk, button)
        for label in ("Spell DC", "Spell attack", "Spellcasting modifier"):
            expect(control(form(desk, title), label)).to_be_visible()
        tap(desk, "Cancel")


def test_a_number_has_the_label_that_its_rules_file_gives(table, tmp_path):
    (rules := tmp_path / "lantern.toml").write_text(
        'name = "Lantern"\n[numbers]\nlp = { kind = "pool", start = 9, label = "Lamp oil" }\n'
        'grt = { kind = "stat", label = "True grit" }\n'
    )
    site = table(f"init Dark --game '{rules}'\nadd Una")
    for query in ("verb=add", "verb=adjust&who=Una"):
        html = json.loads(site.request(f"/api/form?{query}", site.keys["gm"])[1])["html"]
        assert {"Lamp oil", "True grit"} <= {one.text() for one in LexborHTMLParser(html).css("label span")}


def test_choices_are_in_the_tables_words(table):
    site = table(FORD)

    def offered(verb):
        html = json.loads(site.request(f"/api/form?verb={verb}&who=Mira", site.keys["gm"])[1])["html"]
        return {option.attributes.get("value"): option.text() for option in LexborHTMLParser(html).css("option")}

    assert offered("effect")["max_corpus"] == "Corpus, at most"
    assert offered("rule")["step-down"] == "It becomes the next milder one"


def test_a_session_needs_no_title(desk_of, gm):
    desk = desk_of(FORD)
    tap(desk, "Start session")
    answer(desk, "Start a session", "OK")
    assert recorded(desk, gm, "Session 1") == "session start"


def test_a_type_after_an_amount_is_pointed_to_its_own_control(desk_of):
    desk = desk_of(KEEP)
    tile(desk, "Ada").click()
    tap(desk, "More")
    tap(desk, "Save an attack")
    dialog = fill_in(desk, "Save an attack", {"Attack": "sword", "Damage": "1d8+4 slashing"})
    dialog.locator("footer .primary").click()
    expect(dialog.get_by_role("alert")).to_contain_text("choose slashing under “Type”")
    expect(control(dialog, "Type")).to_be_visible()


def test_an_open_dispute_is_beside_the_requests_until_it_is_put_off(desk_of, gm):
    desk = desk_of(f"{FORD}hit Bo 2\nhit Mira 2")
    notice = desk.get_by_role("list", name="Open disputes")
    expect(notice).to_be_hidden()
    gm.play("dispute 6 --by Ann --why '<b>I ducked'")
    expect(notice).to_contain_text("Ann disputes entry 6: <b>I ducked")
    tap(desk, "Later")
    desk.reload()
    expect(notice).to_be_hidden()
    gm.play("dispute 5 --by Sam --why cover")
    notice.get_by_role("link", name="Sam disputes entry 5 (1 more open)").click()
    expect(desk.locator("#disputes .entry")).to_have_count(2)


@pytest.mark.parametrize(("options", "author"), [((), "the GM"), (("--by", "Kim"), "Kim")])
def test_open_signs_as_the_gm_unless_it_is_given_a_name(open_, gm, options, author):
    gm.play(FORD)
    site = open_("--ledger", gm.address, *options)
    assert site.command("note rain")[0] == 200
    assert gm.play("log -n 1")["entries"][0]["by"] == author
