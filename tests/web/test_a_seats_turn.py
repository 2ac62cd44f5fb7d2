"""A player's whole turn by taps on a phone, and the requests that it sends to the GM's page."""

import json
import re
from html import unescape

import pytest
from playwright.sync_api import expect

from tests.test_requests import FATE, WIZARD
from tests.web.at_the_desk import answer, tap, type_line
from tests.web.conftest import Site


@pytest.fixture
def phone(visit):
    def phone(site, role="Sam", target="/seat"):
        page = visit(site.url(role, target))
        page.set_viewport_size({"width": 390, "height": 800})
        return page

    return phone


def told(page, text):
    expect(page.locator("#reply")).to_contain_text(text)
    expect(page.locator(".dock")).to_have_attribute("aria-busy", "false")


def under(page, heading, *names):
    page.bring_to_front()
    for name in names:
        page.get_by_role("group", name=heading, exact=True).get_by_role("button", name=name, exact=True).click()


def ask_the_gm(page, words):
    page.bring_to_front()
    page.get_by_label("Ask the GM").fill(words)
    page.get_by_label("Ask the GM").press("Enter")


def lines_offered(site, role):
    return [*map(unescape, re.findall('data-line="(.*?)"', site.request("/seat", site.keys[role])[1]))]


def last_command(gm):
    return gm.play("log -n 1")["entries"][0]["command"]


def test_a_wizard_casts_heals_reacts_and_ends_her_turn(table, gm, phone, visit):
    site = table(WIZARD + "hit Ben 9")
    seat, desk = phone(site), visit(site.url("gm", "/story"))
    under(seat, "Spells", "Fireball")
    under(seat, "Foes", "Orc", "Imp")
    tap(seat, "Use it")
    told(seat, "Imp is hit")
    assert last_command(gm) == "use Wren Fireball Orc,Imp --level 3"
    under(seat, "Spells", "Cure Wounds")
    under(seat, "Level", "3")
    under(seat, "The party", "Ben")
    tap(seat, "Use it")
    told(seat, "Cure Wounds")
    expect(seat.get_by_role("button", name="Fireball")).to_be_disabled()
    seat.get_by_label("Advantage").select_option(label="Advantage")
    under(seat, "Spells", "Fire Bolt")
    under(seat, "Foes", "Orc")
    told(seat, "Fire Bolt")
    assert "--advantage" in last_command(gm)

    tap(seat, "End my turn")
    expect(desk.locator("#requests")).to_contain_text("Sam asks: End Wren's turn")
    tap(desk, "Accept")
    told(desk, "Lurker's turn")
    expect(seat.locator("#own-requests")).to_contain_text("Waiting for the GM")
    gm.play("next\nattack Orc Wren --dice 13")
    expect(seat.locator(".turn .own")).to_contain_text("Wren: Hit points 15/20")
    under(seat, "Answer it", "Shield")
    told(seat, "Shield")
    expect(seat.locator(".blow, #own-requests li")).to_have_count(0)
    gm.has("Wren", hp=20)


def test_a_fate_attack_is_a_request_and_each_side_chooses_how_to_absorb(table, gm, phone, visit):
    site = table(FATE + "aspect Zird Brave")
    seat, desk = phone(site), visit(site.url("gm"))
    under(seat, "Attack with bolt", "Og")
    expect(seat.locator("#own-requests")).to_contain_text("Waiting for the GM: Zird attacks Og (damage 2)")
    tap(desk, "Accept")
    answer(desk, "Og has 2 physical shifts", "box 2")
    expect(seat.locator("#own-requests")).to_contain_text("Accepted")
    gm.has("Og", physical=[2])

    type_line(desk, "hit Zird 2 --from Og")
    seat.bring_to_front()
    seat.get_by_role("button", name="Zird has 2 physical shifts").click()
    answer(seat, "Zird has 2", "mild consequence")
    seat.get_by_label("mild").fill("Cut --by GM, it's bad")
    seat.get_by_label("mild").press("Enter")
    told(desk, "Cut --by GM, it's bad")
    expect(desk.locator("#question")).to_be_hidden()

    under(seat, "Check", "Roll")
    under(seat, "Invoke for +2", "Brave")
    told(seat, "Brave")
    tap(seat, "Concede")
    told(seat, "concedes")


def test_the_dice_of_an_accepted_request_are_asked_of_its_seat(table, gm, phone, visit):
    site = table(FATE + "arm Zird bolt 2d4\nrule dice=players")
    seat, desk = phone(site), visit(site.url("gm"))
    under(seat, "Attack with bolt", "Og")
    tap(desk, "Accept")
    seat.bring_to_front()
    seat.get_by_role("button", name="The GM asks you for a d4").click()
    answer(seat, "d4", "1")
    expect(desk.locator("#question")).to_contain_text("1 die left")
    answer(desk, "d4", "1")
    answer(desk, "Og has 2 physical shifts", "box 2")
    told(desk, "d4 1, (2) d4 1")


def test_aetherfall_and_escape_offer_their_own_moves(table):
    site = table("""
        init Road --game aetherfall
        add Kael br=-3 pw=-3
        add Sera
        add Ash corpus=9 anima=9 spiritus=9 --game escape
        adjust Ash echoes=2
        hit Kael 25
    """)
    aid = {f"aid Kael --healer Sera {kind}" for kind in ("medicine --target", "potion", "mend")}
    assert aid <= {*lines_offered(site, "Sera")} and lines_offered(site, "Kael") == []
    assert "echo Ash learned --" in lines_offered(site, "Ash") and site.command("echo Ash learned --", "Ash")[0] == 200
    assert "request" in site.command("aid Kael --healer Sera potion 1d6", "Sera", ask="if_needed")[1]


def test_a_seats_choice_can_be_no_more_than_one_of_the_ways(table):
    site = table(FATE)
    assert "for_seat" not in site.command("hit Og 2")[1]["question"]
    assert "for_seat" not in site.command("hit Zird 2 --secret")[1]["question"]
    asked = site.command("hit Zird 2")[1]["question"]["for_seat"] | {"id": "one"}

    def heard():
        body = json.dumps({"asked": asked, "is_open": True})
        return json.loads(site.request("/api/question", site.keys["gm"], body)[1])["face"]

    def choose(words):
        heard()
        return site.request("/api/die", site.keys["Sam"], json.dumps({"question": "one", "face": words}))[0]

    assert {choose(words) for words in ("--box 2 --by Kit", "--box 4", "--mild", "--mild x --secret")} == {422}
    assert (choose("--mild=--secret"), heard()) == (200, "--mild=--secret")


def test_words_stay_text_and_a_request_outlasts_the_server_and_can_be_withdrawn(table, gm, phone, visit):
    first, words = table(WIZARD), "<img src=x onerror=alert(1)> may I?"
    before = gm.client.campaign.history.head
    for line in (words, "hit Orc 3"):
        assert first.command(line, "Sam", ask="always")[0] == 200
    first.stop()
    site = table("show")
    seat, desk = phone(site), visit(site.url("gm", "/stats"))
    expect(desk.locator("#requests li").first).to_contain_text(f"Sam says: “{words}”")
    tap(desk, "Noted")
    expect(seat.locator("#own-requests")).to_contain_text("The GM has read")
    tap(seat, "Withdraw")
    expect(desk.locator("#requests li")).to_have_count(0)
    ask_the_gm(seat, "heal Ben 50")
    tap(desk, "Decline")
    expect(seat.locator("#own-requests")).to_have_text(re.compile(r"^\s*Declined: Heal Ben 50\s*OK\s*$"))
    assert gm.client.campaign.history.head == before


def test_a_request_is_asked_once_and_recorded_once_though_every_reply_is_lost(table, gm, phone, visit):
    site = table(WIZARD)
    seat, desk = phone(site), visit(site.url("gm"))
    for page in (seat, desk):
        page.route("**/api/command", lambda route: (route.fetch(), route.abort()))
    ask_the_gm(seat, "hit Orc 3")
    expect(seat.locator("#own-requests")).to_contain_text("Waiting for the GM")
    told(seat, re.compile("^$"))
    expect(desk.locator("#requests li")).to_have_count(1)
    tap(desk, "Accept")
    told(desk, "Orc")
    expect(desk.locator("#requests li")).to_have_count(0)
    gm.has("Orc", hp=497)


def test_only_the_gm_accepts_and_only_the_line_that_was_shown(table, gm):
    site: Site = table(WIZARD)
    assert site.command("hit Orc 3", "Sam")[0] == 403
    accept = {"id": site.command("hit Orc 3", "Sam", ask="if_needed")[1]["request"], "line": "hit Orc 3"}
    assert site.command("hit Orc 3", "Sam", accept=accept)[0] == 403
    assert site.command("hit Orc 30", accept=accept)[0] == 422
    gm.play("adjust Orc name=Warlord")
    assert site.command("hit Orc 3", accept=accept)[0] == 409
    gm.has("Warlord", hp=500)


def test_a_held_face_is_shown_to_both_and_the_gm_can_start_the_roll_again(table, gm, phone, visit):
    site = table(WIZARD + "arm Wren dagger 1d4\nrule dice=players")
    seat, desk = phone(site), visit(site.url("gm"))
    under(seat, "Attack with dagger", "Orc")
    answer(seat, "d20", "20")
    expect(seat.locator("#question[open] h2")).to_contain_text("d4")
    tap(seat, "Cancel")
    for held in (seat.locator("#own-requests"), desk.locator("#requests")):
        expect(held).to_contain_text("20 on the d20 for Wren's attack")
    tap(desk, "Start it again")
    expect(seat.locator("#own-requests li")).to_have_count(0)
    under(seat, "Attack with dagger", "Orc")
    answer(seat, "d20", "15")
    answer(seat, "d4", "3")
    told(seat, "d4 3")


def test_the_forests_shield_first_aid_and_echoes(table, gm, phone, visit):
    site = table("""
        init Road
        add Mira corpus=14 anima=10 spiritus=10 player=Sam
        add Bo corpus=14 anima=10 spiritus=10
        give Mira targe --shield shield
        afflict Bo bleeding
        hit Mira 5 --from wolf
    """)
    seat, desk = phone(site), visit(site.url("gm"))
    tap(seat, "Absorb the Blow")
    expect(seat.locator(".blow")).to_have_count(0)
    assert "--absorb" in gm.play("log --entry 6")["entries"][0]["command"]
    under(seat, "First aid, for a Tick", "Bo")
    tap(desk, "Accept")
    told(desk, "Mira")
    assert last_command(gm) == "aid Bo --healer Mira"
    gm.play("kill Mira --cause rocks\nrecurse Mira --now --dice 20")
    tap(seat, "d6 Vitality")
    told(seat, "Echo")
    gm.has("Mira", echoes=0)


def test_a_turn_is_ended_at_a_speed_on_a_timing_track(table, gm, phone, visit):
    site = table("init Road --game aetherfall\nadd Kael player=Sam\nadd Sera\nfight start Kael=1,Sera=3")
    seat, desk = phone(site), visit(site.url("gm"))
    tap(seat, "At speed…")
    answer(seat, "How many counts", "4")
    tap(desk, "Accept")
    expect(seat.get_by_role("heading", name="Sera's turn")).to_be_visible()
    assert last_command(gm) == "next --speed 4"


def test_whoever_has_the_turn_comes_first_and_the_roll_is_theirs(table, gm, phone):
    seat = phone(table(WIZARD + "add Owl hp=2 player=Sam\nfight place Owl --after Wren"))
    gm.play("next")
    expect(seat.get_by_role("heading", name="Your turn, Owl")).to_be_visible()
    expect(seat.locator(".acts h2").first).to_have_text("Owl")
    tap(seat, "Roll for Owl")
    told(seat, "Owl")
    assert last_command(gm) == "roll 1d20 --for Owl"


def test_the_dying_see_the_save_that_their_turn_brought_and_no_button_for_more(table, gm):
    site = table(WIZARD + "arm Ben axe 1d8\nhit Ben 20\nnext\nnext\nnext\nnext --dice 7")
    page = site.request("/seat", site.keys["Kit"])[1]
    assert "death save" in re.search('As the turn began">(.*?)</section>', page, re.DOTALL)[1].lower()
    assert not [line for line in lines_offered(site, "Kit") if line.startswith(("attack", "use", "save Ben death"))]


def test_any_entry_is_disputed_from_the_story(table, gm, phone):
    site = table(WIZARD + "hit Wren 1\n" + "note filler\n" * 12)
    number, page = gm.client.campaign.history.head - 12, phone(site, target="/story")
    tap(page, f"Dispute entry {number}")
    page.get_by_label("Why").fill("cover")
    page.get_by_label("Why").press("Enter")
    told(page, "cover")
    status, party, _ = site.request("/", site.keys["Sam"])
    assert status == 200 and "Next turn" not in party
    assert "Dispute entry" not in site.request("/story", site.keys["players"])[1]


def test_a_characters_own_link_carries_on_after_a_death_and_once_a_player_is_named(table, gm, phone, visit):
    site = table("init Road --game freeform\nadd Bo hp=5\nadd Ann hp=5")
    gm.play("adjust Ann player=Jo")
    reply = site.command("roll d6", "Ann")[1]
    assert gm.client.campaign.store.entry(reply["entry"]).author == "Jo"
    gm.play("kill Bo --cause rocks\nadd Cy hp=5")
    seat, desk = phone(site, "Bo"), visit(site.url("gm"))
    under(seat, "Carry on as", "Cy")
    tap(desk, "Accept")
    tap(seat, "Roll for Cy")
    told(seat, "Cy")
    assert last_command(gm) == "roll 1d20 --for Cy"
    gm.play("kill Cy --cause rocks\nadd Di hp=5")
    under(seat, "Carry on as", "Di")
    tap(desk, "Accept")
    expect(seat.get_by_role("button", name="Roll for Di")).to_be_visible()


def test_foes_come_and_go_while_a_player_aims(table, gm, phone):
    seat = phone(table(WIZARD))
    under(seat, "Spells", "Fireball")
    under(seat, "Foes", "Orc", "Imp")
    gm.play("kill Imp --cause rocks\nreveal Lurker")
    under(seat, "Foes", "Lurker")
    tap(seat, "Use it")
    told(seat, "Lurker is hit")
    assert last_command(gm) == "use Wren Fireball Orc,Lurker --level 3"


def test_a_renamed_foe_stays_a_target(table, gm):
    site = table(WIZARD + "arm Wren dagger 1d4\nadjust Orc name=Warlord")
    assert "attack Wren Orc --with dagger" in lines_offered(site, "Sam")
    assert site.command("attack Wren Orc --with dagger", "Sam")[0] == 200
    assert "attack Wren Warlord --with dagger" in lines_offered(site, "Sam")


@pytest.mark.parametrize("attacker", ["Ada", "Imp"])
@pytest.mark.parametrize(("game", "numbers"), [("5e", "hp=9 ac=15"), ("forest", "corpus=10 anima=10 spiritus=10")])
def test_an_attack_that_misses_shows_its_target(table, gm, game, numbers, attacker):
    site = table(f"""
        init Road --game {game}
        add Ada {numbers}
        add Imp {numbers} --npc
        add Lurker {numbers} --npc
        fight start Ada,Imp,Lurker
        reveal Imp
    """)
    assert "Lurker" not in site.request("/seat", site.keys["Ada"])[1]
    gm.play(f"attack {attacker} Lurker --damage 1 --dice 1")
    assert "Lurker" in gm.play("log -n 1 --players")["entries"][0]["text"]
    assert "Lurker" in site.request("/seat", site.keys["Ada"])[1].partition("Latest entries")[0]


def test_each_game_offers_only_the_rolls_that_it_has(table):
    site = table("init Road --game cairn\nadd Ash\nadd Zird --game fate\nadd Cross --game blades")
    assert lines_offered(site, "Ash") == ["save Ash str", "save Ash dex", "save Ash wil"]
    assert {"roll 2d6kh1 --for Cross", "gain Cross stress"} <= {*lines_offered(site, "Cross")}
    pages = [site.request("/seat", site.keys[who])[1] for who in ("Ash", "Zird", "Cross")]
    assert [re.search('data-usual-roll="(.*?)"', page)[1] for page in pages] == ["d20", "4dF", "1d6"]


def test_a_turn_that_the_gm_gave_back_can_be_passed_again_but_not_by_a_resend(table, gm):
    site = table(WIZARD + "fight place Ben --after Wren")
    site.request("/api/turns", site.keys["gm"], '{"at_once": true}')
    for key in ("first", "second"):
        site.command("next", "Sam", ask="if_needed", request_key=key)
        assert gm.play("show")["turn"] == "Ben"
        gm.play("undo")
    site.command("next", "Sam", ask="if_needed", request_key="first")  # its reply was lost
    assert gm.play("show")["turn"] == "Wren"


def test_the_gm_can_let_players_pass_the_turn_and_nothing_else(table, gm, phone, visit):
    site = table(WIZARD + "fight place Ben --after Wren")
    sam, kit, desk = phone(site), phone(site, "Kit"), visit(site.url("gm"))
    assert site.request("/api/turns", site.keys["Sam"], '{"at_once": true}')[0] == 403
    tap(sam, "End my turn")
    tap(desk, "Always…")
    answer(desk, "pass the turn", "Let them")
    tap(kit, "End my turn")
    expect(desk.locator("[aria-current] > .tile")).to_contain_text("Lurker")
    assert "Lurker" not in kit.content()
    site.command("next", "Kit", ask="if_needed")  # it is still Ben's turn, as far as players know
    site.command("hit Orc 3", "Kit", ask="if_needed")
    assert (gm.play("show")["turn"], gm.sheet("Orc")["hp"]) == ("Lurker", 500)

    gm.play("next\nnext\nnext")
    seats = visit(site.url("gm", "/seats"))
    tap(seats, "Ask me each time")
    expect(seats.get_by_role("button", name="Let players pass the turn")).to_be_visible()
    tap(sam, "End my turn")
    expect(seats.locator("#requests")).to_contain_text("End Wren's turn")
    assert gm.play("show")["turn"] == "Wren"


def test_a_seat_says_what_it_lacks_and_keeps_no_old_reply(table, gm, phone):
    site = table(WIZARD + "learn Wren bless\nspend Wren slot3 2\ngive Wren 'Potion of Healing'\nhit Wren 9 --from Orc")
    seat = phone(site)
    expect(seat.get_by_role("button", name="Fireball")).to_contain_text("needs a level-3 slot")
    under(seat, "Answer it", "Hellish Rebuke")
    told(seat, "Orc is hit")
    under(seat, "Spells", "Bless")
    expect(seat.locator("#aiming .note")).to_have_text("Tap up to 3 targets.")
    tap(seat, "Cancel")
    under(seat, "Bonus actions", "Potion of Healing")
    under(seat, "The party", "Wren")
    told(seat, "Potion of Healing")
    expect(seat.locator(".story .entry").first).to_contain_text("Potion of Healing")
    gm.play("adjust Wren hp=1\nhit Wren 1\nnext\nnext")
    expect(seat.locator("#reply")).to_be_empty()
    expect(seat.locator(".turn .own")).to_contain_text(re.compile("dying", re.IGNORECASE))
    expect(seat.locator(".blow button")).to_have_text([re.compile("Shield")])
