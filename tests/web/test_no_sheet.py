"""Those with no sheet, and what `stats` says of a fight, on the live page."""

from playwright.sync_api import expect

HARBOUR = """
init Harbour --game 5e
add Ada hp=9 player=Sam
add Purse --bare
add Sarn --bare --npc
gain Purse gold 30
effect Sarn "The ritual" --for 3 days
hit Ada 9
heal Ada 2 --from Ada
fight start
"""


def test_they_have_a_card_and_a_page_but_no_tile(table, visit):
    site = table(HARBOUR)
    desk, players = visit(site.url("gm")), visit(site.url("players"))
    expect(desk.get_by_role("heading", name="With no sheet")).to_be_visible()
    expect(desk.locator(".cards").last).to_contain_text("The ritual")
    expect(desk.locator(".tile")).to_have_count(1)
    assert "Sarn" not in players.inner_text("body")
    players.get_by_role("link", name="Purse").click()
    expect(players.locator("#live")).to_contain_text("gold 30")
    players.get_by_role("link", name="Stats").click()
    expect(players.locator("#live")).to_contain_text("Gave 2 healing and went down once.")


def test_a_seat_can_pay_into_the_purse(table, gm):
    site = table(f"{HARBOUR}gain Ada gold 5")
    site.command("spend Ada gold 2 --to Purse", "Sam")
    gm.has("Purse", counts={"gold": 32})
