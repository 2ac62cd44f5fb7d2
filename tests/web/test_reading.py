"""Reading the story on the page: in its order, from a session's start, and with links to all that it names."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.gm import GM
from tests.web.at_the_desk import vitality
from wyrdlog.interfaces.web.story_page import ENTRIES_SHOWN

PHONE = {"width": 390, "height": 800}
BROKEN_WORDS = """(root) => {
    const broken = [], texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) {
        for (const { 0: word, index } of texts.currentNode.data.matchAll(/\\p{L}+/gu)) {
            range.setStart(texts.currentNode, index);
            range.setEnd(texts.currentNode, index + word.length);
            if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word);
        }
    }
    return broken;
}"""


def numbers(page):
    return page.locator(".entry .number")


def notes(gm, count):
    with gm.client.all_or_nothing():
        gm.play("note filler\n" * count)


def entries_by_rank(site, role):
    def marks(query):
        text = site.request(f"/{query}", site.keys[role])[1]
        return map(int, re.search(r'data-entry="(\d+)" data-rank="(\d+)" data-last="(\d+)"', text).groups())

    *_, last = marks("")
    found = [tuple(marks(f"?rank={rank}"))[:2] for rank in range(1, last + 1)]
    assert [rank for _, rank in found] == list(range(1, last + 1))
    return [entry for entry, _ in found]


def test_the_slider_follows_the_story_through_inserts_and_a_merge(site, gm, tmp_path):
    theirs = GM(shutil.copy(gm.address, Path(gm.address).with_name("laptop.wyrd")), author="Jo")
    script = tmp_path / "late.txt"
    script.write_text("note one\nnote two\n")
    theirs.play(f'hit Bo 1\nrun "{script}" --before 11')
    gm.play(f"insert 6 'note early'\ninsert 13 'note earlier'\nmerge \"{theirs.address}\"")
    for role, option in (("gm", ""), ("players", "--players")):
        told = [one["entry"] for one in gm.play(f"log --all {option}")["entries"] if one["standing"] != "correction"]
        assert told != sorted(told)
        assert [entry for entry in entries_by_rank(site, role) if entry in told] == told


def test_the_slider_does_not_tell_players_where_a_secret_was_inserted(site, gm):
    gm.play("insert 6 'note HUSH --secret'\nnote open")
    assert entries_by_rank(site, "players") == list(range(1, 15))
    assert entries_by_rank(site, "gm")[4:7] == [5, 13, 6]


def test_the_arrows_step_into_an_insert_and_out_of_it(site, gm, visit):
    gm.play("insert 6 'hit Bo 3'")
    page = visit(site.url("players", "/?at=5"))
    for entry in (13, 6):
        page.get_by_label("One entry on").click()
        expect(page.locator("#moment")).to_contain_text(f"Just after entry {entry}:")
        expect(page.get_by_label("Go to entry")).to_have_value(str(entry))
        expect(vitality(page, "Bo")).to_have_text("9/12")
    page.get_by_label("One entry back").dblclick()
    expect(page.locator("#moment")).to_contain_text("Just after entry 5:")


def test_a_later_session_can_be_asked_for_from_an_old_sheet(site, gm, visit):
    gm.play("session end\nsession start\nnote 'the second evening'")
    page = visit(site.url("players", "/story?at=6"))
    page.get_by_label("Session", exact=True).fill("2")
    page.keyboard.press("Enter")
    expect(page.locator(".story")).to_contain_text("the second evening")


def test_a_session_is_read_from_its_start_and_no_line_is_lost_between_pages(site, gm, visit):
    notes(gm, 2 * ENTRIES_SHOWN - 9)
    insert = gm.entry("insert 6 'note forgotten'")  # its own line is the first of the second page
    last = gm.entry("note last")
    page = visit(site.url("gm", "/story?session=1"))
    expect(numbers(page)).to_have_text(list(map(str, [5, insert, *range(6, insert)])))
    page.get_by_role("link", name="Later entries").click()
    expect(numbers(page)).to_have_text([str(insert), str(last)])
    page.get_by_role("link", name="Earlier entries").click()
    expect(numbers(page).last).to_have_text(str(insert - 1))
    expect(numbers(page).last).to_be_in_viewport()


def test_new_entries_and_corrections_leave_the_text_where_it_is(site, gm, visit):
    notes(gm, ENTRIES_SHOWN)
    page = visit(site.url("players", "/story"))
    page.set_viewport_size(PHONE)
    read = page.locator("#entry-30")
    read.evaluate("entry => entry.scrollIntoView()")
    top = read.bounding_box()["y"]
    gm.play("note one\nnote two\ninsert 20 'note above'\nnote three")
    expect(page.locator(".entry").last).to_contain_text("three")
    assert read.bounding_box()["y"] == pytest.approx(top, abs=1)
    expect(numbers(page).first).to_have_text("13")


def test_an_entry_names_its_sender_unless_that_is_the_gm_or_is_hidden(site, gm, visit):
    gm.play("hit Bo 1 --by Jo\nhit Bo 99 --secret --dice 2 --by Spy")
    expect(visit(site.url("gm", "/story")).locator(".sender")).to_have_text(["Sent by Jo", "Sent by Spy"])
    page = visit(site.url("players", "/story"))
    expect(page.locator("#entry-13 .sender")).to_be_visible()
    expect(page.locator("#entry-14")).to_contain_text("Bo")
    assert "Spy" not in page.content()


def test_the_retired_and_the_entries_in_stats_and_audits_are_links(site, gm, visit):
    gm.play("retire Bo\nretire Wolf")
    page = visit(site.url("players", "/graveyard"))
    expect(page.locator("#retired a")).to_have_text(["Bo"])
    page.get_by_role("link", name="Bo").click()
    expect(page.locator(".sheet")).to_contain_text("retired")
    for target, link in (("/stats", ".figures .cited"), ("/audit/2.1/12", ".swing a")):
        page.goto(site.url("players", target))
        page.locator(link).first.click()
        expect(page.locator("#moment")).to_contain_text("Just after entry 6:")


def test_no_word_breaks_on_a_phone(site, gm, visit):
    gm.play("adjust Mira name='Wolfeschlegelstein Featherstonehaugh'\nhit Bo 1 --from Wolfeschlegelstein")
    page = visit(site.url("gm"))
    page.set_viewport_size(PHONE | {"width": 360})
    for target in (
        "/story",
        "/character/2.1",
        "/graveyard",
        "/stats",
        "/audit/2.1/12",
        "/agenda",
        "/trace?thing=vitality",
    ):
        page.goto(site.url("gm", target))
        assert page.locator("body").evaluate(BROKEN_WORDS) == [], target


def test_a_trace_of_the_whole_story_names_no_session(site):
    assert "session 0" not in site.request("/trace?thing=vitality", site.keys["gm"])[1]
