"""Actions on the live page: at the desk, and at a seat."""

from playwright.sync_api import expect

from tests.web.at_the_desk import recorded, tap, tile

LAIR = """
init Lair --game 5e
add Ada hp=900 ac=1 dex_save=-100 player=Sam
summon adult red dragon
learn Ada Trip "attack --bonus 100 --damage 1" "then afflict prone"
effect Ada Luck attack=advantage
fight start Adult,Ada
reveal Adult
"""


def test_the_desk_offers_what_a_foe_can_pay_for_and_leaves_room_on_a_phone(table, gm, visit):
    site = table(LAIR)
    desk, players = visit(site.url("gm")), visit(site.url("players"))
    desk.set_viewport_size({"width": 390, "height": 664})
    tile(desk, "Ada").click()
    assert desk.locator(".dock").bounding_box()["height"] < 664 / 2
    tap(desk, "Adult Red Dragon: Fire Breath")
    assert recorded(desk, gm, "uses Fire Breath").startswith("use ")
    assert gm.sheet("Ada")["hp"] <= 900 - 17
    expect(desk.get_by_role("button", name="Fire Breath")).to_have_count(0)
    expect(players.locator("body")).to_contain_text("Adult Red Dragon uses Fire Breath")
    assert not any(figure in players.inner_text("body") for figure in ("17d6", "needed 21", "spends"))


def test_a_seat_makes_an_attack_with_all_its_lines(table, gm, visit):
    seat = visit(table(f"{LAIR}next\nrule dice=auto").url("Sam", "/seat"))
    gm.play("afflict Adult restrained")
    tap(seat, "Adult Red Dragon")
    expect(seat.locator(".story")).to_contain_text("Ada uses Trip")
    gm.has("Adult", conditions=["restrained", "prone"])
