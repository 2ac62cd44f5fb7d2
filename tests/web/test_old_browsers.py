"""Safari on an old iPhone, as far as Chromium can be made to behave like it."""

import re

import pytest
from playwright.sync_api import expect

from tests.gm import ROOT
from tests.web.at_the_desk import type_line, vitality

SAFARI_15_4 = """
delete AbortSignal.timeout; delete AbortSignal.any; delete HTMLFormElement.prototype.requestSubmit;
delete Object.groupBy; delete Map.groupBy; delete Promise.withResolvers; delete URLSearchParams.prototype.size;
for (const name of ["toSorted", "toReversed", "toSpliced", "with"]) delete Array.prototype[name];
"""
SAFARIS_LIMIT = """
const replaceState = history.replaceState.bind(history);
let calls = 0;
history.replaceState = (...given) => {
  if (++calls > 100) throw new DOMException("More than 100 times per 10 seconds", "SecurityError");
  replaceState(...given);
};
"""
TOO_NEW = {
    ".js": r"AbortSignal\.(timeout|any)\(|\.(requestSubmit|toSorted|toReversed|groupBy|showPopover)\("
    r"|\(\?<[=!]|\.inert\b",
    ".css": r"color-mix|light-dark|subgrid|@container|@media[^{]*[<>]|&[ :.]"
    r"|^(?!.*content: [^;/]*;).*content: [^;]*\" / ",
}


def opened_with(visit, script, url):
    page = visit(url)
    page.add_init_script(script)
    page.reload()
    return page


def test_a_line_is_recorded_in_safari_15_4(site, visit):
    page = opened_with(visit, SAFARI_15_4, site.url("gm"))
    type_line(page, "hit Bo 5")
    expect(vitality(page, "Bo")).to_have_text("7/12")
    expect(page.locator("#too-old")).to_have_count(0)


def test_an_older_browser_is_told_what_it_needs(site, visit):
    page = opened_with(visit, "delete window.HTMLDialogElement", site.url("players"))
    expect(page.get_by_role("alert")).to_contain_text("needs iOS or Safari 15.4")


@pytest.mark.parametrize("ending", TOO_NEW)
def test_nothing_newer_than_safari_15_4_is_relied_on(ending):
    files = [path for folder in ("interfaces/web", "formats/html") for path in (ROOT / folder).rglob(f"*{ending}")]
    lines = [(path.name, line) for path in files for line in path.read_text("utf-8").splitlines()]
    assert lines and [pair for pair in lines if re.search(TOO_NEW[ending], pair[1])] == []


def test_a_long_drag_of_the_slider_ends_on_the_right_sheets(site, visit):
    page = opened_with(visit, SAFARIS_LIMIT, site.url("players"))
    drag = """async (slider) => {
        for (const rank of [...Array(200).keys()].map((step) => 1 + step % 12).concat(6)) {
            slider.value = rank;
            slider.dispatchEvent(new Event("input"));
            await new Promise((resolve) => setTimeout(resolve, 5));
        }
    }"""
    page.get_by_label("History").evaluate(drag)
    expect(page.locator("#moment")).to_contain_text("Just after entry 6")
    expect(vitality(page, "Mira")).to_have_text("4/14")
    expect(page).to_have_url(re.compile(r"[?&]at=6\b"))
