"""The GM's desk, in a browser: its controls, and what slow networks and quick fingers do to them."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.at_the_desk import answer, confirm, rule, tap, tile, type_line

COMMANDS = "**/api/command"
CROWD = "\n".join(f"add {name} corpus=10 anima=10 spiritus=10" for name in ("Cy", "Di", "Ed", "Flo", "Gus"))


@pytest.fixture
def desk(site, visit):
    return visit(site.url("gm"))


@pytest.fixture
def history(site, visit):
    return visit(site.url("gm", "/story"))


def entries(gm):
    return gm.play("verify")["entries"]


def test_a_tap_a_number_and_enter_is_a_hit_or_a_heal(desk):
    for typed, left in (("5", "7/12"), ("+2", "9/12")):
        tile(desk, "Bo").click()
        desk.keyboard.type(f"{typed}\n")
        expect(tile(desk, "Bo")).to_contain_text(left)


@pytest.mark.parametrize(
    ("typed", "left"),
    [("1d8+3 -d 5", 4), ("1d8+3 --dice 5", 4), ("1d8 + 3 \u2014Dice 5", 4), ("1d8+3 \u2212d 5", 4), ("9 -d4 -d 4", 7)],
)
def test_the_amount_box_reads_options_as_the_bar_does(desk, typed, left):
    tile(desk, "Bo").click()
    desk.get_by_label("Amount").fill(typed)
    tap(desk, "Hit")
    expect(tile(desk, "Bo")).to_contain_text(f"{left}/12")


def test_an_amount_that_heals_is_no_hit(desk, gm):
    gm.play("hit Bo 5")
    tile(desk, "Bo").click()
    desk.keyboard.type("+2")
    tap(desk, "Hit")
    expect(desk.locator("#reply")).to_contain_text("Tap Heal")
    tap(desk, "Heal")
    expect(tile(desk, "Bo")).to_contain_text("9/12")
    assert entries(gm) == 14


def test_a_tapped_hit_comes_from_whoevers_turn_it_is(desk, gm):
    gm.play("fight start Wolf,Bo\nreveal Wolf")
    expect(desk.locator(".when")).to_contain_text("Wolf's turn")
    expect(desk.locator("#reveal")).to_have_count(0)
    for target, typed, told in (
        ("Bo", "1", "Bo is hit by Wolf"),
        ("Bo", "1 --from pit", "Bo is hit by the pit"),
        ("Bo", "1 \u2014From ditch", "Bo is hit by the ditch"),
        ("Wolf", "1", "Wolf is hit: "),
        ("Bo", "+1", "Bo is healed"),
    ):
        tile(desk, target).click()
        desk.keyboard.type(f"{typed}\n")
        expect(desk.locator("#reply")).to_contain_text(told)


def test_an_amount_that_was_refused_is_not_joined_to_the_next(desk):
    tile(desk, "Mira").click()
    desk.keyboard.type("2\n")
    expect(desk.locator("#reply")).to_contain_text("Mira is dead")
    tile(desk, "Bo").click()
    desk.keyboard.type("5\n")
    expect(tile(desk, "Bo")).to_contain_text("7/12")


def test_a_session_is_ended_and_begun_by_taps(desk):
    tap(desk, "End session")
    tap(desk, "Start session")
    desk.get_by_label("Title").fill("The Sisters' oath")
    tap(desk, "OK")
    expect(desk.locator("#reply")).to_contain_text("Session 2 begins: The Sisters' oath")


def test_the_picker_has_each_condition_once_and_none_that_cannot_be_given(desk):
    tile(desk, "Bo").click()
    tap(desk, "Condition")
    expect(desk.locator("#question")).to_contain_text("brutalised")
    *offered, timed, effect = desk.locator("#question .choices button").all_inner_texts()
    assert (timed, effect) == ("One that wears off…", "An effect…")
    assert offered == sorted(offered)
    assert not {"brutalized", "encumbered"} & set(offered)


def test_a_hit_asks_which_track_where_the_game_has_no_usual_one(desk, gm):
    gm.play("add Ash --game blades")
    tile(desk, "Ash").click()
    desk.keyboard.type("2\n")
    answer(desk, "Blades", "to stress")
    expect(tile(desk, "Ash")).to_contain_text("7/9")


def test_conditions_and_rests_are_picked(desk):
    tile(desk, "Bo").click()
    tap(desk, "Condition")
    answer(desk, "Bo", "blinded")
    expect(tile(desk, "Bo")).to_contain_text("Blinded")
    tap(desk, "Condition")
    answer(desk, "Bo", "End blinded")
    expect(tile(desk, "Bo")).not_to_contain_text("Blinded")
    tap(desk, "Rest")
    answer(desk, "rests", "Short rest")
    expect(desk.locator(".when")).to_contain_text("8 hours")


def test_a_face_that_the_die_lacks_is_asked_for_again(desk, gm):
    gm.play("rule dice=table")
    type_line(desk, "hit Bo 2d4")
    answer(desk, "d4", "3")
    expect(desk.locator("#question")).to_contain_text("so far: 3")
    desk.keyboard.type("9\n")
    expect(desk.locator("#question")).to_contain_text("'9' is not a face")
    answer(desk, "d4", "1")
    expect(tile(desk, "Bo")).to_contain_text("8/12")


def test_a_fate_hit_asks_how_it_is_absorbed_and_the_taken_out_have_no_bar(desk, gm):
    gm.play("add Zird --game fate")
    type_line(desk, "hit Zird 4")
    answer(desk, "Zird", "box 2 + mild consequence")
    desk.get_by_label("mild").fill("--Bruised")
    desk.keyboard.press("Enter")
    expect(tile(desk, "Zird")).to_contain_text("--Bruised")
    gm.play("hit Zird 9 --out")
    expect(tile(desk, "Zird")).to_contain_text("TAKEN OUT")
    expect(desk.locator(".sheet", has_text="Zird").locator(".first rect").last).to_have_attribute("width", "0.0%")


def test_the_bar_completes_and_remembers(desk):
    bar = desk.get_by_label("Command")
    bar.fill("hit B")
    expect(desk.locator("#offers")).to_have_text("Bo")
    desk.keyboard.press("Tab")
    desk.keyboard.type("1\n")
    expect(tile(desk, "Bo")).to_contain_text("11/12")
    tap(desk, "Close the reply")
    expect(desk.locator("#reply")).to_be_hidden()
    bar.press("ArrowUp")
    expect(bar).to_have_value("hit Bo 1")


def test_typing_in_the_bar_does_not_scroll_the_page(site, gm, visit):
    gm.play(CROWD)
    page = visit(site.url("gm"))
    page.set_viewport_size({"width": 1280, "height": 600})
    page.keyboard.type("/note all is still", delay=20)
    assert page.evaluate("scrollY") == 0


def test_a_dispute_is_marked_and_a_why_of_help_is_text(history, gm):
    rule(history, "Dispute", 6).get_by_label("Why").fill("--help")
    confirm(history)
    expect(history.locator(".disputed", has_text="thorns")).to_contain_text("(entry 13): --help")
    rule(history, "Uphold", 6).get_by_label("Why").fill('she\'s "too near"')
    confirm(history)
    expect(history.locator(".disputed", has_text="thorns")).to_have_count(0)
    expect(history.locator(".entry", has_text="thorns")).to_contain_text('(entry 14): she\'s "too near"')


def test_a_confirmation_is_bound_to_the_head_that_it_previewed(history, gm):
    dialog = rule(history, "Strike", 6)
    expect(dialog).to_contain_text("Mira lives")
    gm.play("hit Bo 1")
    dialog.get_by_role("button", name="Strike entry 6").click()
    expect(dialog).to_contain_text("Something was recorded meanwhile")
    gm.has("Mira", status="dead")
    confirm(history)
    gm.has("Mira", status="alive")


def test_a_late_preview_is_dropped(history):
    held = []
    history.route(COMMANDS, lambda route: held.append(route), times=1)
    expect(rule(history, "Strike", 6).locator("output")).to_have_attribute("aria-busy", "true")
    tap(history, "Cancel")
    dialog = rule(history, "Strike", 10)
    expect(dialog).to_contain_text("on Wolf is taken back")
    with history.expect_response(COMMANDS) as late:
        held[0].continue_()
    late.value.finished()
    history.wait_for_event("response")
    expect(dialog).not_to_contain_text("Mira lives")


def test_the_second_click_of_a_double_click_confirms_nothing(history, gm):
    button = rule(history, "Strike", 10).locator("[name=confirm]")
    expect(button).to_be_enabled()
    button.hover()
    history.mouse.down(click_count=2)
    history.mouse.up(click_count=2)
    expect(button).to_be_enabled()
    assert entries(gm) == 12


def test_an_owed_die_is_previewed_before_anything_is_written(history, gm):
    dialog = rule(history, "Insert before", 10)
    dialog.get_by_label("Line").fill("hit Bo 1d6")
    tap(history, "Give the owed die")
    answer(history, "d6", "4")
    expect(dialog).to_contain_text("Vitality 12 -> 8")
    assert entries(gm) == 12
    confirm(history)
    expect(history.locator("#live")).to_contain_text("Bo is hit")


@pytest.mark.parametrize(("way", "left"), [("lift 14", 7), ("until 13", 9)])
def test_a_correction_that_reaches_a_hold_asks_which_way(site, gm, visit, way, left):
    gm.play("hit Bo 3\namend 13 'hit Bo 4' --until 13")
    history = visit(site.url("gm", "/story"))
    dialog = rule(history, "Insert before", 13)
    dialog.get_by_label("Line").fill("hit Bo 1")
    tap(history, "Answer")
    answer(history, "which correction 14 holds", way)
    expect(dialog).to_contain_text("The hit on Bo is added to the story")
    confirm(history)
    gm.has("Bo", vitality=left)


def test_a_correction_is_lifted_or_reversed_from_its_own_menu(site, gm, visit):
    gm.play("hit Bo 3\namend 13 'hit Bo 4' --until 13")
    history = visit(site.url("gm", "/story"))
    for deed, left in (("Lift the holds of", 8), ("Reverse", 9)):
        rule(history, deed, 14)
        confirm(history)
        gm.has("Bo", vitality=left)
    history.get_by_label("Rule on entry 14", exact=True).click()
    expect(history.locator("#rulings-14 button:visible")).to_have_text(["Reverse"])


def test_a_dispute_cannot_be_amended(history):
    expect(history.locator("#rulings-9 button")).to_have_text(["Strike", "Insert before"])


def test_a_ruling_opened_while_the_network_is_down_recovers(history):
    history.route(COMMANDS, lambda route: route.abort())
    dialog = rule(history, "Amend", 12)
    expect(dialog).to_contain_text("Trying again")
    history.unroute(COMMANDS)
    expect(dialog.get_by_label("Line")).to_have_value("hit Mira 18 --from troll")
    expect(dialog).not_to_contain_text("Trying again")


def test_an_insert_offers_its_own_names_and_keeps_its_die_when_the_scope_changes(site, gm, visit):
    gm.play("session end")
    history = visit(site.url("gm", "/story"))
    dialog = rule(history, "Insert before", 10)
    dialog.get_by_label("Line").fill("hit Bo 1d6")
    expect(dialog.locator("option")).to_have_text([re.compile("Everything"), "Only Bo", "Until session 1 ends"])
    tap(history, "Give the owed die")
    answer(history, "d6", "4")
    expect(dialog).to_contain_text("Vitality 12 -> 8")
    dialog.get_by_label("Who may come out differently").select_option(label="Only Bo")
    expect(dialog.locator("[name=confirm]")).to_be_enabled()
    expect(dialog).to_contain_text("Vitality 12 -> 8")
    expect(dialog.locator(".owed")).to_be_hidden()


def test_a_misread_die_is_amended(history, gm):
    dialog = rule(history, "Amend", 12)
    expect(dialog.get_by_label("Line")).to_have_value("hit Mira 18 --from troll")
    dialog.get_by_label("Die 1").fill("18")
    expect(dialog).to_contain_text("Mira lives")
    confirm(history)
    gm.has("Mira", status="alive")


def test_a_double_tap_on_record_leaves_the_result(desk, gm):
    desk.get_by_label("Command").fill("hit Bo 5")
    desk.get_by_role("button", name="Record").dblclick()
    expect(tile(desk, "Bo")).to_contain_text("7/12")
    expect(desk.locator("#reply")).to_contain_text("12 -> 7")
    assert entries(gm) == 13


def test_a_bare_undo_of_someone_elses_entry_asks_first(desk, gm):
    gm.play("hit Bo 5 --by Ann")
    type_line(desk, "undo")
    answer(desk, "written by Ann", "Undo it")
    expect(desk.locator("#reply")).to_contain_text("Entry 13")
    gm.has("Bo", vitality=12)


def test_a_silent_server_is_announced_in_view_and_a_waking_page_asks_afresh(history):
    history.set_viewport_size({"width": 390, "height": 500})
    history.mouse.wheel(0, 2000)
    history.route("**/story?*", lambda route: None, times=1)
    expect(history.locator("#offline")).to_be_in_viewport()
    history.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(history.locator("#offline")).to_be_hidden()


def test_a_long_entry_expands_and_stays_open(desk, gm):
    gm.play("add Rat corpus=10 anima=10 spiritus=10 --count 20 --npc")
    line = desk.locator(".latest").get_by_text("Rat10 joins")
    desk.get_by_text("8 more lines").click()
    gm.play("hit Bo 1")
    expect(tile(desk, "Bo")).to_contain_text("11/12")
    expect(line).to_be_visible()
    desk.get_by_text("8 more lines").click()
    expect(line).to_be_hidden()


def test_an_entry_leads_to_the_sheets_at_that_moment(history):
    history.get_by_label("The sheets at entry 6").click()
    expect(tile(history, "Mira")).to_contain_text("4/14")


def test_the_retired_are_marked(site, gm, visit):
    gm.play("retire Bo")
    expect(visit(site.url("gm", "/character/3.1")).locator(".sheet .badge")).to_have_text("retired")


@pytest.mark.parametrize(("width", "height"), [(390, 800), (1280, 720)])
def test_the_party_and_the_latest_entry_are_seen_at_a_glance(site, gm, visit, width, height):
    gm.play(CROWD)
    page = visit(site.url("players"))
    page.set_viewport_size({"width": width, "height": height})
    expect(page.locator(".tile")).to_have_count(7)
    for part in (*page.locator(".tile").all(), page.locator(".latest .entry").first):
        expect(part).to_be_in_viewport(ratio=1)


def test_every_control_is_big_enough_for_a_finger(desk):
    desk.set_viewport_size({"width": 820, "height": 1100})
    desk.get_by_label("Rule on entry 12").click()
    heights = desk.evaluate(  # in one go, since the page may be redrawn between two looks
        """[...document.querySelectorAll("button, input, summary, a.number")]
            .filter((control) => control.checkVisibility())
            .map((control) => [control.outerHTML, control.getBoundingClientRect().height])"""
    )
    assert len(heights) > 20
    assert [control for control, height in heights if round(height) < 44] == []
