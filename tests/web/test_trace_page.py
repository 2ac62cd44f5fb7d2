"""A trace on the page, and the story by scene and by character."""

from playwright.sync_api import expect

from tests.web.conftest import SECRETS


def test_a_trace_is_reached_from_a_sheet_and_follows_play(site, gm, visit):
    gm.play(
        "gain Bo gold 30 --why '<b>loot</b>'\nspend Bo gold 10\ngain Bo gold 500 --secret --why HUSH\nspend Bo gold 5"
    )
    page = visit(site.url("players", "/character/3.1"))
    page.get_by_role("link", name="Trace a number").click()
    page.get_by_role("link", name="gold").click()
    expect(page.locator("#totals")).to_contain_text("Gained 30, spent 15.")
    expect(page.locator(".chart > svg")).to_have_accessible_name("The balance from 30 at entry 13 to 515 at entry 16")
    expect(page.locator(".moves tr").last).to_contain_text("Why: <b>loot</b>.")
    assert not any(secret in page.locator("main").inner_text() for secret in SECRETS)
    gm.play("undo 14")
    expect(page.locator("#totals")).to_contain_text("Gained 30, spent 5.")


def test_the_form_narrows_a_trace_to_a_scene_and_fits_a_phone(site, gm, visit):
    gm.play("gain Bo gold 1\nscene The ford\ngain Bo gold 20")
    page = visit(site.url("gm", "/trace"))
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_label("What to trace").fill("gold")
    page.get_by_label("Scene").fill("ford")
    page.get_by_role("button", name="Trace").click()
    expect(page.locator("#totals")).to_contain_text("Gained 20, spent 0. Balance: 21.")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_story_has_the_notes_that_name_them_and_keeps_to_a_scene(site, gm):
    gm.play("note Bo owes the miller\nscene The ford\nnote Bo wades in\nnote a heron")
    text = site.request("/story?who=3.1", site.keys["players"])[1]
    assert ("miller" in text, "wades" in text, "heron" in text) == (True, True, False)
    text = site.request("/story?scene=ford", site.keys["players"])[1]
    assert ("miller" in text, "wades" in text, "heron" in text) == (False, True, True)
