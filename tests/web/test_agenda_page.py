"""The GM's page of what is outstanding, and of past rulings."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

from tests.gm import GM
from tests.web.at_the_desk import confirm, rule
from wyrdlog.interfaces.web.agenda_page import DISPUTES_SHOWN, RULINGS_SHOWN


def test_the_agenda_is_the_gms_alone(site, gm):
    assert site.request("/agenda", site.keys["gm"])[0] == 200
    status, text, _ = site.request("/agenda", site.keys["players"])
    assert (status, "HUSH" in text) == (403, False)


def test_a_dispute_is_settled_from_the_agenda_and_becomes_a_past_ruling(site, gm, visit):
    gm.play("dispute 6 --why 'she had cover' --by Jo\nafflict Bo poisoned --for 2h")
    page = visit(site.url("gm", "/agenda"))
    expect(page.locator("#disputes .number")).to_have_text(["6", "7"])
    expect(page.locator("#disputes")).to_contain_text("by Jo (entry 13): she had cover")
    expect(page.locator("#outstanding")).to_contain_text("Poisoned")
    expect(page.locator("#rulings")).to_have_text("Nothing has been ruled on.")
    rule(page, "Uphold", 6)
    confirm(page)
    expect(page.locator("#disputes .number")).to_have_text(["7"])
    expect(page.locator("#rulings .quoted")).to_contain_text("Entry 6 now:")
    page.locator("#rulings .quoted a").click()
    expect(page.locator(".entry .number").first).to_have_text("6")


def test_past_rulings_leave_out_slips_and_are_paged(site, gm, visit):
    struck = gm.entry("undo 11 --why 'no time to rest'")
    taken_back = gm.entry("undo")
    gm.play("note slip\nundo")
    page = visit(site.url("gm", "/agenda"))
    expect(page.locator("#rulings .number")).to_have_text([str(taken_back), str(struck)])
    last = gm.entry("\n".join(f"amend 10 'hit Wolf {harm + 2}'" for harm in range(RULINGS_SHOWN)))
    expect(page.locator("#rulings .number")).to_have_text([str(last - back) for back in range(RULINGS_SHOWN)])
    page.get_by_role("link", name="Earlier rulings").click()
    expect(page.locator("#rulings .number")).to_have_text([str(taken_back), str(struck)])


def test_many_disputes_and_a_stray_copy_are_told_in_the_pages_own_words(site, gm):
    GM(shutil.copy(gm.address, Path(gm.address).with_name("laptop.wyrd"))).play("note elsewhere")
    for _ in range(DISPUTES_SHOWN + 1):
        gm.play(f"dispute {gm.entry('note here')} --why no")
    text = site.request("/agenda", site.keys["gm"])[1]
    assert "the 2 before them" in text and "laptop.wyrd" in text and "--ledger" not in text
