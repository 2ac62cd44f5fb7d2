"""A long campaign's chronicle, on a phone and on paper."""

import pytest
from playwright.sync_api import expect

from tests.web.conftest import EVENING

SESSIONS = 40


@pytest.fixture
def chronicle(gm, visit, tmp_path):
    with gm.client.all_or_nothing():
        gm.play(EVENING + "session end\nsession start Onward\nhit Bo 1\nrest short Bo\nnote on\n" * (SESSIONS - 1))
    gm.play(f'export "{tmp_path / "chronicle.html"}"')
    page = visit((tmp_path / "chronicle.html").as_uri())
    page.set_viewport_size({"width": 390, "height": 800})
    return page


def test_sessions_are_folded_until_asked_for_and_print_whole(chronicle, gm):
    shown, everything = chronicle.locator(".folds .entry:visible"), gm.play("verify")["entries"]
    expect(chronicle.locator("a.session")).to_have_count(SESSIONS + 1)
    expect(shown).to_have_count(0)
    assert chronicle.evaluate("document.documentElement.scrollHeight") < 5000
    expect(chronicle.locator("#session-1 .about")).to_have_text("† Mira")
    chronicle.get_by_role("link", name="Session 12 ").filter(has_text="Onward").click()
    expect(shown).to_have_count(5)
    expect(shown.first).to_contain_text("Session 12 begins")
    chronicle.emulate_media(media="print")
    expect(shown).to_have_count(everything)
    expect(chronicle.locator(".audit")).to_be_visible()
    chronicle.emulate_media(media="screen")
    chronicle.get_by_role("link", name="Unfold everything").click()
    expect(shown).to_have_count(everything)


def test_a_grave_leads_to_its_audit_and_that_to_the_story(chronicle):
    chronicle.get_by_role("link", name="How it happened").click()
    expect(chronicle.locator(".verdict")).to_be_in_viewport()
    chronicle.locator(".swing a").last.click()
    expect(chronicle.locator("#entry-12")).to_be_in_viewport()
    dead_ends = "links => links.map(({ hash }) => hash).filter((hash) => !document.getElementById(hash.slice(1)))"
    assert chronicle.locator("a").evaluate_all(dead_ends) == []


def test_rests_too_many_to_tell_apart_are_not_marked(chronicle):
    expect(chronicle.locator("circle.death")).to_have_count(1)
    expect(chronicle.locator(".chart .rest")).to_have_count(0)
