"""History as it is reached from the page, and the chronicle."""

import re

from playwright.sync_api import expect

from tests.web.at_the_desk import vitality
from tests.web.conftest import SECRETS
from wyrdlog.formats.html.charts import STRETCHES_IN_A_LIFE


def numbers(page):
    return page.locator(".entry .number")


def test_steps_and_a_box_reach_any_one_entry(site, gm, visit):
    page = visit(site.url("players"))
    page.get_by_label("Go to entry").fill("6")
    page.keyboard.press("Enter")
    expect(vitality(page, "Mira")).to_have_text("4/14")
    page.get_by_label("One entry back").click()
    expect(vitality(page, "Mira")).to_have_text("14/14")
    page.get_by_label("One entry on").click()
    expect(vitality(page, "Mira")).to_have_text("4/14")
    page.get_by_role("button", name="Now").click()
    gm.play("note later")
    expect(page.get_by_label("Go to entry")).to_have_value("13")


def test_links_keep_the_moment(site, visit):
    page = visit(site.url("players"))
    page.get_by_label("History").fill("6")
    expect(vitality(page, "Mira")).to_have_text("4/14")
    page.get_by_role("link", name="Graveyard").click()
    expect(page.locator("#live")).to_contain_text("No one has died")
    page.get_by_role("link", name="Story").click()
    expect(numbers(page).last).to_have_text("6")
    page.get_by_role("link", name="Party").click()
    page.get_by_role("link", name="Mira").click()
    expect(vitality(page, "Mira")).to_have_text("4/14")
    page.get_by_role("link", name="Back to now").click()
    expect(vitality(page, "Mira")).to_have_text("0/14")


def test_a_session_heading_leads_to_the_sheets_at_either_end(site, gm, visit):
    gm.play("hit Bo 2\nsession end\nsession start\nhit Bo 3")
    for end, shown in (("start of session 1", "12/12"), ("end of session 1", "10/12"), ("end of session 2", "7/12")):
        page = visit(site.url("players", "/story"))
        page.get_by_label(end).click()
        expect(vitality(page, "Bo")).to_have_text(shown)


def test_an_open_audit_follows_a_death_that_is_undone_and_redone(site, gm, visit):
    page = visit(site.url("players", "/audit/2.1/12"))
    expect(page.locator(".step title").last).to_have_text(re.compile("Entry 12: from .*% to 100%"))
    for entry in (12, 6):
        gm.play(f"undo {entry}")
        expect(page.locator(".audit h2")).to_have_text("Mira no longer dies in entry 12.")
        expect(page.locator("#offline")).to_be_hidden()
        gm.play(f"redo {entry}")
        expect(page.locator(".verdict")).to_contain_text("died in entry 12")


def test_a_secret_death_that_is_undone_is_told_as_overturned_and_no_more(site, gm):
    entry = gm.entry("hit Bo 99 --from HUSH --secret --dice 2")
    gm.play(f"undo {entry}")
    assert "no longer dies" in site.request(f"/audit/3.1/{entry}", site.keys["gm"])[1]
    status, text, _ = site.request(f"/audit/3.1/{entry}", site.keys["players"])
    assert (status, "no longer dies" in text, "HUSH" in text) == (200, True, False)


def test_a_characters_story_follows_a_new_name_and_finds_no_boar(site, gm, visit):
    gm.play("note 'a boar'\nadjust Bo name=Bodil\nhit Bodil 1")
    page = visit(site.url("players", "/character/3.1"))
    assert [secret for secret in SECRETS if secret in page.content()] == []
    page.get_by_role("link", name="Bodil in the story").click()
    expect(numbers(page)).to_have_text(["3", "11", "14", "15"])
    assert site.request("/story?who=4.1")[:2] == site.request("/story?who=9.1")[:2]


def test_the_retired_are_not_called_alive(site, gm, visit):
    gm.play("retire Bo")
    sheet = visit(site.url("players", "/character/3.1")).locator(".sheet")
    expect(sheet).to_contain_text("retired")
    expect(sheet).not_to_contain_text("alive")


def test_loot_between_sessions_goes_with_the_earlier(site, gm, visit):
    gm.play("session end\ngive Bo lantern")
    assert "lantern" in gm.prose("log --session 1")
    start = gm.entry("session start")
    gm.play(f"insert {start} 'give Bo rope'")
    first, second = (visit(site.url("players", f"/story?session={n}")).inner_text(".story") for n in (1, 2))
    assert "lantern" in first and "rope" in first and "Session 2\n" not in first.partition("Session 1")[2]
    assert "lantern" not in second


def test_the_chronicle_has_whole_lives_and_everyone_in_their_place(site, gm, visit, tmp_path):
    with gm.client.all_or_nothing():
        gm.play(
            "hit Bo 1\nheal Bo 1\n" * 2 * STRETCHES_IN_A_LIFE
            + "adjust Mira player=A\nadjust Mira player=B\n" * 80
            + "retire Bo"
        )
    gm.play(f"export {tmp_path / 'chronicle.html'}")
    page = visit((tmp_path / "chronicle.html").as_uri())
    for heading, name in (("party", "Mira"), ("retired", "Bo"), ("npcs", "Wolf")):
        expect(page.locator(f"#{heading} + .cards .sheet h2")).to_have_text([name])
    expect(page.locator(".chart .span :first-child")).to_have_text(["entry 2", "entry 3"])
    expect(page.locator("circle.death")).to_have_count(1)
    assert page.locator(".chart .line").last.get_attribute("d").count("V") <= 2 * STRETCHES_IN_A_LIFE + 2
