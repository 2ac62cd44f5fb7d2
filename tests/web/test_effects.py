"""Effects and turns on the live page: on tiles and sheets, at the desk, and at a seat."""

import re

import pytest
from playwright.sync_api import expect

from tests.bench import effects as skirmish
from tests.web.at_the_desk import answer, recorded, tap, tile

PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1366, "height": 768}
AMBUSH = """
init Ambush --game 5e
add Ada hp=20 ac=14 player=Sam
add Cora hp=20
add Orc hp=90 ac=5 --npc
add Wolf hp=90 ac=5 --npc
arm Ada sword 1d8 --bonus 3
fight start Ada,Orc,Cora,Wolf
reveal Orc,Wolf
effect Ada Bless attack+=1d4 save+=1d4 --from Cora --concentration --for 9 rounds
effect Ada HUSHcurse attack-=1d6 damage-=1d10 --secret --for 1 round
effect Orc HUSHblur attacked-=1d12
"""
TRACK = """
init Track --game aetherfall
add Kael player=Sam
add Sera
add Orc --npc
add Lurker --npc
arm Kael axe 4 --speed 20
fight start Kael=1,Lurker=7,Orc=8,Sera=13
reveal Orc
"""


def html(site, role, target="/"):
    return site.request(target, site.keys[role])[1].replace("&#39;", "'")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def switch(page, title):
    return page.get_by_role("group", name="Optional effects").get_by_role("button", name=title)


def test_a_tile_and_a_sheet_say_what_an_effect_does_and_when_it_ends(table, visit):
    site = table(AMBUSH)
    desk, players, seat = visit(site.url("gm")), visit(site.url("players")), visit(site.url("Sam", "/seat"))
    bless = "Bless +1d4 to attacks and saves for 9 rounds"
    for shown in (tile(desk, "Ada"), tile(players, "Ada"), seat.get_by_label("Effects on Ada")):
        expect(shown).to_contain_text(bless)
    for page in (desk, players, seat):
        expect(page.locator(".sheet").first).to_contain_text(re.compile(f"{re.escape(bless)}.*Cora"))
    expect(tile(desk, "Ada")).to_contain_text("HUSHcurse secret -1d6 to attacks")
    expect(tile(desk, "Ada").locator("small.warn")).to_have_text("for 1 round")
    expect(tile(desk, "Orc")).to_contain_text("HUSHblur -1d12 to attacks on them with no time limit")
    assert "HUSH" not in players.content() + seat.content()


def test_markup_in_a_title_stays_text(table):
    site = table(f"{AMBUSH}effect Ada,Cora '<i>&' check+=1 --optional --from '<u>'\neffect Ada More")
    for page in (html(site, "gm"), html(site, "Sam", "/seat")):
        assert "&lt;i&gt;&amp;" in page and "&lt;u&gt;" in page and "<i>" not in page and "<u>" not in page


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_ten_effects_fold_away_and_stay_unfolded_as_play_goes_on(table, gm, visit, size):
    desk = visit(table("\n".join(skirmish.script(has_effects=True))).url("gm"))
    desk.set_viewport_size(size)
    heights = desk.evaluate("[...document.querySelectorAll('.tiles > li')].map((tile) => tile.offsetHeight)")
    assert len(heights) == 12 and max(heights) < 170
    assert desk.evaluate("document.documentElement.scrollWidth") <= size["width"]
    first = desk.locator(".tiles > li").first
    expect(first.get_by_text("for 3 rolls")).to_be_hidden()
    first.get_by_text("10 effects").click()
    gm.play("check Ada wis")
    expect(first.get_by_text("for 2 rolls")).to_be_visible()


def test_the_gm_ends_an_effect_with_a_tap_though_a_condition_has_its_title(table, gm, visit):
    site = table(f'{AMBUSH}afflict Ada prone\neffect Ada Prone\neffect Ada "Hunter\'s Mark"')
    desk, before = visit(site.url("gm")), html(site, "Sam", "/seat")
    for choice, told in (
        ("End HUSHcurse (secret)", "HUSHcurse ends"),
        ("End Prone", "Prone ends"),
        ("End Hunter's Mark", "Mark ends"),
    ):
        tile(desk, "Ada").click()
        tap(desk, "Condition")
        answer(desk, "Conditions and effects", choice)
        recorded(desk, gm, told)
        assert (html(site, "Sam", "/seat") == before) == ("secret" in choice)
    gm.has("Ada", effects=["Bless"], conditions=["prone"])


def test_a_seat_switches_an_optional_effect_on_for_one_roll_that_it_would_change(table, gm, visit):
    optional = """
    effect Ada Sneak Attack damage+=2d6 --optional --against Orc
    effect Ada Nimble check.dex+=5 --optional --uses 1
    effect Ada HUSHluck check+=9 --optional --secret
    """
    seat = visit(table(AMBUSH + optional.strip()).url("Sam", "/seat"))
    seat.set_viewport_size(PHONE)
    assert "HUSH" not in seat.content()
    switch(seat, "Sneak Attack").click()
    gm.play("note The wind rises")
    expect(seat.locator(".story")).to_contain_text("The wind rises")
    expect(switch(seat, "Sneak Attack")).to_have_attribute("aria-pressed", "true")
    for name in ("Wolf", "stealth", "Roll"):
        expect(button(seat, name)).to_be_disabled()
    tap(seat, "Orc")
    assert "--plus" in recorded(seat, gm, "attacks Orc")
    tap(seat, "Wolf")
    assert "--plus" not in recorded(seat, gm, "attacks Wolf")

    switch(seat, "Nimble").click()
    expect(button(seat, "athletics")).to_be_disabled()
    tap(seat, "stealth")
    recorded(seat, gm, "5 (Nimble)")
    expect(switch(seat, "Nimble")).to_have_count(0)
    expect(button(seat, "athletics")).to_be_enabled()


def test_a_switch_that_ends_while_it_is_on_holds_no_roll_back(table, gm, visit):
    seat = visit(table(f"{AMBUSH}effect Ada Smite damage+=2 --optional").url("Sam", "/seat"))
    switch(seat, "Smite").click()
    expect(button(seat, "stealth")).to_be_disabled()
    gm.play("cure Ada Smite")
    expect(button(seat, "stealth")).to_be_enabled()


def test_a_switch_works_on_a_saved_attack_where_there_is_no_roll(table, gm, visit):
    seat = visit(table(f"{TRACK}effect Kael Smite damage+=3 --optional --uses 1").url("Sam", "/seat"))
    switch(seat, "Smite").click()
    tap(seat, "Orc")
    recorded(seat, gm, "Orc is hit")
    gm.has("Orc", wounds=7)
    gm.has("Kael", effects=[])


def asked_in_turn(site, line, faces):
    """Each die that the GM's form asks for, with how many are left, and the same as a seat is asked."""
    for count in range(len(faces)):
        question = site.command(" ".join([line, *(f"--dice {face}" for face in faces[:count])]))[1]["question"]
        for_seat = question.get("for_seat")
        yield question["die"], question["left"], for_seat and (for_seat["die"], for_seat["left"])


def test_at_a_table_that_rolls_all_a_seat_is_asked_only_for_its_own_open_dice(table):
    site = table(f"{AMBUSH}effect Ada Divine Favour damage+=1d4\nrule dice=table")
    assert list(asked_in_turn(site, "attack Ada Orc", [19, 4, 1, 1, 8, 1, 4])) == [
        ("d20 for Ada's attack", 4, ("d20 for Ada's attack", 2)),
        ("d4 for Ada's Bless", 3, ("d4 for Ada's Bless", 1)),
        ("d6 for Ada's HUSHcurse", 2, None),
        ("d12 for Ada's HUSHblur", 1, None),
        ("d8 for Ada's damage", 3, ("d8 for Ada's damage", 2)),
        ("d10 for Ada's HUSHcurse", 2, None),
        ("d4 for Ada's Divine Favour", 1, ("d4 for Ada's Divine Favour", 1)),
    ]


@pytest.mark.parametrize("who_rolls", ["players", "table"])
def test_a_seat_rolls_its_blessing_and_never_a_secret_die(table, gm, visit, who_rolls):
    seat = visit(table(f"{AMBUSH}rule dice={who_rolls}").url("Sam", "/seat"))
    tap(seat, "Orc")
    for die, left, face in (("d20 for Ada's attack", 2, "19"), ("d4 for Ada's Bless", 1, "3"), ("d8", 1, "8")):
        expect(seat.locator("#question[open]")).to_contain_text(re.compile(f"{die}.*{left} di\\w+ left", re.DOTALL))
        answer(seat, die, face)
    recorded(seat, gm, "3 (Bless)")
    assert "HUSH" not in seat.content()
    dice = gm.play("log -n 1")["entries"][0]["dice"]
    assert [die["sides"] for die in dice] == [20, 4, 6, 12, 8, 10]


def test_a_track_is_shown_in_counts_and_no_count_gives_an_unseen_foe_away(table, gm, visit):
    site = table(TRACK)
    desk = visit(site.url("gm"))

    def known():
        return [
            re.search(r"Now: [^<]*", html(site, "players"))[0],
            re.search(r"(?s)<h2>[^<]*turn.*?</li>", html(site, "Sam", "/seat"))[0],
        ]

    before = known()
    assert "count 1, Kael's turn" in before[0] and "Count 1:" in before[1]
    expect(tile(desk, "Lurker")).to_contain_text("Acts at count 7")
    tile(desk, "Orc").click()
    tap(desk, "Kael: axe")
    tap(desk, "Next turn")
    expect(desk.locator("#moment")).to_contain_text("count 7, Lurker's turn")
    expect(tile(desk, "Kael")).to_contain_text("Acts at count 21")
    assert known() == before
    tap(desk, "Next, at speed…")
    answer(desk, "How many counts", "9")
    expect(tile(desk, "Lurker")).to_contain_text("Acts at count 16")
    assert "Orc's turn" in known()[1]
    assert not re.search(r"(?i)round \d|count (7|8|16)\b", html(site, "players") + html(site, "Sam", "/seat"))


def test_those_who_are_passed_over_read_as_such(table, gm, visit):
    site = table(
        "init Duel --game fate\nadd Ann\nadd Bo\nadd Cy\nadd Og --npc\narm Bo fist 1\n"
        "fight start Bo,Ann,Cy,Og\nreveal Og"
    )
    desk = visit(site.url("gm"))
    expect(button(desk, "Bo: fist")).to_be_visible()
    assert "attack Bo Og" in html(site, "Bo", "/seat")
    gm.play("concede Ann\nhit Bo 9 --out")
    expect(tile(desk, "Ann")).to_contain_text("CONCEDED")
    expect(tile(desk, "Bo")).to_contain_text("TAKEN OUT")
    expect(desk.locator(".tile.out strong")).to_have_text(["Bo", "Ann"])
    expect(button(desk, "Bo: fist")).to_have_count(0)
    seat = html(site, "Bo", "/seat")
    assert "Ann (conceded)" in seat and "Bo (taken out)" in seat and "attack Bo Og" not in seat


def test_a_seat_is_offered_no_second_death_save_in_a_turn(table, gm):
    site = table(f"{AMBUSH}hit Ada 20")
    assert "save Ada death" in html(site, "Sam", "/seat")
    gm.play("save Ada death --dice 12,1")
    assert "save Ada death" not in html(site, "Sam", "/seat")
