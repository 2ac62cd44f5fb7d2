"""The live page and the chronicle, in Chromium."""

from playwright.sync_api import expect

from tests.web.at_the_desk import vitality
from tests.web.conftest import SECRETS
from wyrdlog.wording import quoted

PAGES = ("/", "/?at=8", "/story", "/story?session=1", "/character/2.1", "/graveyard", "/audit/2.1/12", "/stats")
MARKUP = "<img src=x onerror=alert(1)>"


def test_sheets_follow_an_entry_from_another_process(site, gm, visit):
    page = visit(site.url("players"))
    expect(vitality(page, "Bo")).to_have_text("12/12")
    page.get_by_role("link", name="Bo").focus()
    gm.play("hit Bo 5")
    expect(vitality(page, "Bo")).to_have_text("7/12")
    expect(page.get_by_role("link", name="Bo")).to_be_focused()
    gm.play("undo 12")
    expect(vitality(page, "Mira")).to_have_text("4/14")


def test_the_slider_scrubs_through_history_by_keyboard(site, visit):
    page = visit(site.url("players"))
    page.get_by_label("History").fill("6")
    expect(vitality(page, "Mira")).to_have_text("4/14")
    page.get_by_label("History").press("ArrowLeft")
    expect(vitality(page, "Mira")).to_have_text("14/14")
    page.get_by_role("button", name="Now").click()
    expect(vitality(page, "Mira")).to_have_text("0/14")


def test_a_grave_leads_to_its_audit_and_a_sheet_to_its_chart(site, visit):
    page = visit(site.url("players"))
    page.get_by_role("link", name="Mira").click()
    expect(page.locator("circle.death")).to_have_count(1)
    page.get_by_role("link", name="Graveyard").click()
    page.get_by_role("link", name="How it happened").click()
    expect(page.locator(".odds")).to_contain_text("65%")
    expect(page.locator(".decisive .number")).to_have_text(["6", "12"])
    expect(page.locator(".audit")).to_contain_text(
        "d20 13 + 2 = 15, needed 16. Failed. One more and Mira would have lived."
    )
    expect(visit(site.url("players", "/character/3.1")).locator("circle.rest")).to_have_count(1)


def test_the_story_is_paged_and_searchable_with_corrections_in_place(site, gm, visit):
    gm.play("amend 6 'hit Mira 11 --from thorns' --why misheard" + "\nnote filler" * 45)
    page = visit(site.url("players", "/story"))
    expect(page.locator(".entry")).to_have_count(40)
    page.get_by_role("link", name="Earlier entries").click()
    expect(page.locator(".entry", has_text="by the thorns")).to_contain_text("misheard. Before: hit Mira 10")
    page.get_by_role("searchbox").fill("TROLL")
    page.keyboard.press("Enter")
    expect(page.locator(".entry .number")).to_have_text(["12"])


def test_the_gm_types_a_command_and_reads_its_reply(site, gm, visit):
    page = visit(site.url("gm"))
    page.keyboard.press("/")
    for line, reply in (("hit Bo 5", "Vitality 12 -> 7"), ("hit Nobody 5", "no character")):
        page.keyboard.type(line)
        page.keyboard.press("Enter")
        expect(page.locator("#reply")).to_contain_text(reply)
    expect(vitality(page, "Bo")).to_have_text("7/12")
    expect(page.get_by_label("Command")).to_have_value("hit Nobody 5")


def test_a_player_has_no_controls_and_their_write_is_refused(serve, gm, visit):
    site = serve("--share")
    page = visit(site.url("players"))
    expect(page.locator("#command, [data-verb]")).to_have_count(0)
    write = """key => fetch('/api/command', {
        method: 'POST', headers: {Authorization: `Bearer ${key}`}, body: '{"line": "heal Bo 1"}'
    }).then(response => response.status)"""
    assert page.evaluate(write, site.keys["players"]) == 403
    assert gm.play("verify")["entries"] == 12


def test_no_secret_reaches_a_players_browser_even_beside_the_gms_tab(site, gm, visit):
    seen_by_gm = " ".join(visit(site.url("gm", target)).content() for target in ("/", "/story"))
    assert all(secret in seen_by_gm for secret in SECRETS)
    received = [visit(site.url("players", target)).content() for target in (*PAGES, "/story?q=ferryman")]
    page = visit(site.url("players"))
    gm.play("note HUSH --secret\nadjust Wolf vitality=7776\nhit Bo 1")
    expect(vitality(page, "Bo")).to_have_text("11/12")
    assert [secret for secret in SECRETS if secret in "".join([*received, page.content()])] == []


def test_a_name_that_looks_like_markup_stays_text(site, gm, visit, tmp_path):
    name = quoted(MARKUP)
    gm.play(f"adjust Mira name={name}\namend 12 --from {name} --why {name} --by {name}\ngive Bo {name}")
    gm.play(f"export {tmp_path / 'chronicle.html'}")
    pages = [visit(site.url("gm", target)) for target in (*PAGES, f"/story?q={MARKUP}", f"/?at={MARKUP}")]
    pages[0].get_by_label("Command").fill(f"note {name}")
    pages[0].keyboard.press("Enter")
    expect(pages[0].locator("#reply")).to_contain_text(MARKUP)
    pages.append(visit((tmp_path / "chronicle.html").as_uri()))
    assert [page.url for page in pages if page.locator("img").count()] == []
    assert [page.url for page in pages if MARKUP not in page.inner_text("body")] == [pages[1].url]


def test_every_page_fits_a_phone(site, gm, visit):
    gm.play(f"give Bo {'long' * 30}")
    page = visit(site.url("gm"))
    page.set_viewport_size({"width": 390, "height": 800})
    for target in PAGES:
        page.goto(site.url("gm", target))
        assert page.evaluate("document.documentElement.scrollWidth") == 390, target


def test_the_chronicle_is_one_file_with_everything_in_it(site, gm, visit, tmp_path):
    gm.play(f"export {tmp_path / 'chronicle.html'} --players")
    page = visit((tmp_path / "chronicle.html").as_uri())
    for part, count in {".sheet": 2, ".chart": 2, ".grave": 1, ".audit": 1, "script, link, button": 0}.items():
        expect(page.locator(part)).to_have_count(count)
    expect(page.locator(".cards").first).to_have_css("display", "grid")
    assert [secret for secret in SECRETS if secret in page.content()] == []
