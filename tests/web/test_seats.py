"""Keys that last, and what a seat may do and learn."""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.gm import wyrdlog
from tests.web.at_the_desk import answer, tap, type_line
from tests.web.conftest import SECRETS

FIGHT = """
add Ada corpus=12 anima=10 spiritus=10 player=Sam
add Lurker corpus=10 anima=10 spiritus=10 --npc
arm Ada sword 1d8
arm Wolf HUSHbite 1d6
gain Ada silver 9
fight start Ada,Wolf,Lurker,Bo
note In sight: Wolf
"""
GMS_OWN = ("/seats", "/api/complete?line=h", "/api/conditions?who=4.1", "/requests")


@pytest.fixture
def table(serve, gm):
    gm.play(FIGHT)
    return serve()


def entries(gm):
    return gm.client.campaign.history.head


def test_links_and_port_survive_a_restart_and_are_in_no_ledger_or_export(serve, gm, tmp_path, configuration):
    first = serve("--share")
    first.stop()
    second = serve("--share", port=None)
    assert second.links == first.links
    gm.play(f"export {tmp_path / 'all.jsonl'}")
    kept = (tmp_path / "all.jsonl").read_bytes() + (tmp_path / "campaign.wyrd").read_bytes()
    assert not [key for key in first.keys.values() if key.encode() in kept]
    if os.name == "posix":
        assert {path.stat().st_mode & 0o777 for path in configuration.rglob("*.key")} == {0o600}


@pytest.mark.parametrize(("who", "role"), [("Sam", "Sam"), ("ada", "Sam"), ("gm", "gm")])
def test_a_replaced_key_is_dead_in_a_running_server(table, tmp_path, who, role):
    assert table.command("roll d6", role)[0] == 200
    new = re.search(r"key=(\S+)", wyrdlog("seats", who, "--replace", cwd=tmp_path).stdout)[1]
    assert (table.command("roll d6", role)[0], table.request("/", table.keys[role])[0]) == (403, 403)
    assert [table.request("/", key)[0] for key in (new, table.keys["Bo"])] == [200, 200]


def test_a_seat_plays_its_own_character_in_its_players_name(table, gm):
    own = ["roll 2d6", "check Ada anima --bonus 2", "save Ada corpus", "a wolf", "spend Ada silver 2 --to Bo"]
    for line in [*own, "dispute 6 --why cover"]:
        status, reply = table.command(line, "Sam")
        assert (status, set(reply)) == (200, {"entry", "lines"}), reply
        assert gm.client.campaign.store.entry(reply["entry"]).author == "Sam"


def test_last_at_a_seat_and_on_the_players_pages_is_the_latest_that_they_can_see(table, gm):
    hit = gm.entry("hit Ada 1")
    gm.play("hit Ada 2 --secret")
    assert table.command("dispute last --why cover", "Sam")[0] == 200
    assert gm.play("log -n 1")["entries"][0]["command"] == f"dispute {hit}"
    by_word, by_number = (table.request(f"/?at={at}", table.keys["players"]) for at in ("last", hit))
    assert by_word[0] == by_number[0] == 200
    assert re.findall(r"\bat=\d+", by_word[1]) == re.findall(r"\bat=\d+", by_number[1]) != []


def test_a_seat_cannot_act_as_another_or_as_the_gm_and_no_refusal_tells_of_an_npc(table, gm):
    before = entries(gm)
    refused = [
        *("check Bo anima", "check Ada,Bo anima", "check party anima", "check * anima", "roll d6 --for Bo"),
        *("attack Wolf Ada", "attack Wolf Ada --with x", "attack Ada Bo", "attack Ada Lurk", "attack Ada Lurkes"),
        *("hit Wolf 5", "h Wolf 5", "undo", "amend 6 --bonus 1", "show Wolf", "log", "next", "help", "", "--json log"),
        *("roll d6 --secret", "roll d6 —secret", "roll d6 --by GM", "roll d20 --dice 20", "roll d6 --help"),
        *("attack Ada Wolf --damage 99", "attack Ada Wolf --vs 1", "attack Ada Wolf --bypass", "a Wolf --bonus 9"),
        *("save Ada corpus --damage 0", "check Ada anima --from Wolf", "check Ada anima --bonus 50"),
        *(
            "spend Bo silver 1 --to Ada",
            "spend Ada silver 1 --to Wolf",
            "spend Ada fatigue",
            "roll " + "1+" * 200 + "1",
        ),
        *("dispute 7 --why x", "dispute 8 --why x", "dispute 4 --why x", "uphold 7"),
    ]
    for line in refused:
        status, reply = table.command(line, "Sam")
        assert status in (400, 403, 422), line
        assert not [secret for secret in (*SECRETS, "Lurker") if secret in json.dumps(reply)], line
    assert table.command("a Wolf", "Bo")[0] == 403  # it is Ada's turn
    assert entries(gm) == before
    assert [table.request(page, table.keys["Sam"])[0] for page in GMS_OWN] == [403] * 4
    for route in ("question", "decline", "drop-dice"):
        assert table.request(f"/api/{route}", table.keys["Sam"], "{}")[0] == 403


def test_a_face_that_hits_cannot_be_taken_back_to_find_a_foes_armour(table, gm):
    gm.play("rule dice=players")
    assert table.command("a Wolf --dice 19", "Sam")[1]["question"]["sides"] == 8
    assert table.command("a Wolf", "Sam")[1]["question"]["sides"] == 8
    reply = table.command("a Wolf --dice 5", "Sam")[1]
    dice = json.loads(gm.client.campaign.store.entry(reply["entry"]).events)
    assert [(die["face"], die["typed"]) for die in dice if "sides" in die] == [(19, True), (5, True)]
    shown = json.dumps(reply) + table.request("/seat", table.keys["Sam"])[1].replace(table.keys["Sam"], "")
    assert not re.search(r"777\d|776\d|HUSH|Lurker", shown)
    assert table.command("a Wolf --dice 1,1,1,1", "Sam")[0] == 200


def test_reveal_shows_a_foe_until_it_is_struck(table, gm):
    def is_shown():
        return "Lurker" in table.request("/seat", table.keys["Sam"])[1] + gm.text("log --all --players")

    assert "always in sight" in gm.refused("reveal Bo,Lurker") and not is_shown()
    revealed = gm.entry("reveal Lurker")
    assert "Lurker comes into sight." in gm.text("log --players -n 1")
    gm.play(f"undo {revealed}")
    assert not is_shown() and table.command("attack Ada Lurker", "Sam")[0] == 422
    gm.play(f"redo {revealed}")
    assert table.command("attack Ada Lurker", "Sam")[0] == 200
    gm.play("fight end")
    assert "No fight is on" in gm.refused("reveal Lurker")
    assert gm.play("fight start Ada,Wolf") and "not in this fight" in gm.refused("reveal Lurker")


def test_only_the_gm_is_told_which_file_is_in_trouble(table, gm):
    Path(gm.address).write_bytes(b"not a ledger any more" * 1000)
    assert "campaign.wyrd" in json.dumps(table.command("roll d6")[1])
    told = [table.request(page, table.keys["Sam"])[1] for page in ("/seat", "/", "/stats")]
    for text in (*told, json.dumps(table.command("roll d6", "Sam")[1])):
        assert "cannot be used just now" in text and "campaign.wyrd" not in text


def test_a_foe_is_named_to_a_seat_only_once_seen_in_this_fight(table, gm):
    def is_known(name):
        return name in table.request("/seat", table.keys["Sam"])[1].partition("Latest entries")[0]

    gm.play("next\nnext\ncheck Lurker corpus --secret\nnote In sight: Lurker --secret\nnote The Lurker may be near")
    assert (is_known("Wolf"), is_known("Lurker")) == (True, False)
    assert table.command("attack Ada Lurker", "Sam")[0] == 422
    blow = gm.entry("hit Bo 1 --from Lurker")
    assert is_known("Lurker")
    gm.play(f"undo {blow}")
    assert not is_known("Lurker")
    gm.play("adjust Wolf name=Fenris")
    assert is_known("Wolf") and not is_known("Fenris")
    gm.play("hit Fenris 1\n" + "note filler\n" * 200 + "hit Lurker 1")
    assert is_known("Fenris") and is_known("Lurker")
    gm.play("fight end\nfight start Ada,Fenris,Lurker")
    assert not is_known("Fenris") and not is_known("Lurker")


@pytest.mark.parametrize(("before", "hidden"), [("next", "next"), ("adjust Wolf vitality=0", "hit Wolf 99 --secret")])
def test_a_seat_has_no_sign_of_an_unseen_foes_turn_or_of_a_secret_death(table, gm, before, hidden):
    def seen():
        return [table.request(page, table.keys["Sam"])[1] for page in ("/seat", "/", "/?at=999")]

    gm.play(before)
    pages = seen()
    assert ("Wolf's turn" if hidden == "next" else "Your turn, Ada") in pages[0].replace("&#39;", "'")
    assert ("Lurker's turn" if hidden == "next" else "Wolf dies") in gm.prose(hidden)
    assert seen() == pages


def test_what_a_hold_keeps_of_a_hidden_harm_or_death_changes_no_seats_order(table, gm):
    def order():
        return re.search("<ol>.*?</ol>", table.request("/seat", table.keys["Sam"])[1])[0]

    before = order()
    wait = gm.entry("afflict Lurker bleeding\nwait 1 tick --through")
    blow = gm.entry(f"undo {wait} --only Ada\nadjust Wolf vitality=0\nhit Wolf 99 --secret")
    gm.play(f"undo {blow} --until {blow}")
    gm.has("Wolf", status="dead")
    assert order() == before


def test_a_seat_makes_its_saved_attack_where_there_is_no_roll_and_no_other_hit(serve, gm):
    gm.play("add Ash --game cairn --player Kim\nadd Rat hp=50 armour=1 --game cairn --npc\narm Ash axe 4")
    gm.play("arm Rat teeth 1\nfight start Ash,Rat,Bo\nnote In sight: Rat")
    site = serve()
    changed = [f"a Rat {more}" for more in ("--bypass", "--to str", "--why x 9", "--secret")]
    for line in (*changed, "a Bo", "a Rat Ash", "h Rat 4"):
        assert site.command(line, "Kim")[0] in (400, 403, 422), line
    status, reply = site.command("attack Ash Rat --with axe", "Kim")
    assert (status, [line["text"] for line in reply["lines"]]) == (200, ["Rat is hit by Ash."])
    gm.has("Rat", hp=47)


def test_a_seat_is_not_told_how_a_foe_could_absorb_its_hit(serve, gm):
    gm.play("add Zird --game fate --player Kim\nadd Og --game fate --npc\narm Zird bolt 4")
    gm.play("fight start Zird,Og\nnote In sight: Og")
    reply = serve().command("a Og", "Kim")[1]
    assert (reply["error"], "question" in reply) == ("That cannot be done to Og from a seat.", False)


def test_a_seat_offers_only_what_the_rules_allow_now(serve, gm):
    gm.play("add Ada hp=9 level=3 --game 5e\nadd Ash --game blades")
    site = serve()

    def taps(player):
        return re.findall('data-line="(.*?)"', site.request("/seat", site.keys[player])[1])

    assert {line.split()[0] for line in taps("Ash")} == {"roll", "gain"}
    assert "spend Ada hit_dice" in taps("Ada") and "save Ada death" not in taps("Ada")
    assert site.command("spend Ada hit_dice", "Ada")[0] == 200
    gm.play("fight start Ada,Bo\nhit Ada 9")
    assert "save Ada death" in taps("Ada") and "spend Ada hit_dice" not in taps("Ada")
    gm.play("kill Ada --cause rocks")
    assert "Your turn" not in site.request("/seat", site.keys["Ada"])[1]


def ask_the_seat(site, line, is_open=True):
    """As the GM's form does. Gives the face that the seat has given."""
    asked = site.command(line)[1]["question"]["for_seat"] | {"id": "one"}
    body = json.dumps({"asked": asked, "is_open": is_open})
    return json.loads(site.request("/api/question", site.keys["gm"], body)[1])["face"]


def give(site, role, face):
    return site.request("/api/die", site.keys[role], json.dumps({"question": "one", "face": face}))[0]


def test_a_seats_face_goes_to_the_gms_form_once_and_records_nothing_by_itself(table, gm):
    before = gm.entry("rule dice=players")
    assert ask_the_seat(table, "save Ada corpus") == ""
    assert "data-question" not in table.request("/seat", table.keys["Bo"])[1]
    faces = [("Bo", "3"), ("Sam", "3 --bonus 9"), ("Sam", "17"), ("Sam", "20")]
    assert [give(table, *face) for face in faces] == [409, 422, 200, 409]
    assert ask_the_seat(table, "save Ada corpus", is_open=False) == "17"
    assert entries(gm) == before


def test_the_die_of_a_secret_roll_or_a_correction_is_asked_of_no_seat(table, gm):
    gm.play("rule dice=table")
    for line in ("save Ada corpus --secret", "insert 11 'save Bo corpus'", "save Wolf corpus"):
        assert "for_seat" not in table.command(line)[1]["question"]


@pytest.fixture
def asking(table, gm, visit):
    """The GM's desk and Sam's seat, each with its form open for the same die."""
    gm.play("rule dice=players")
    desk, seat = visit(table.url("gm")), visit(table.url("Sam", "/seat"))
    type_line(desk, "hit Wolf 2d4 --from Ada")
    seat.get_by_role("button", name="The GM asks you for a d4 for Ada's damage").click()
    expect(seat.locator("#question")).to_contain_text("2 dice left")
    return desk, seat


def test_the_gms_form_goes_on_and_closes_as_a_seat_answers(asking):
    desk, seat = asking
    answer(seat, "d4", "3")
    expect(desk.locator("#question")).to_contain_text("Given so far: 3.\n1 die left")
    expect(seat.locator("#question[open]")).to_contain_text("1 die left")
    answer(seat, "d4", "4")
    expect(desk.locator("#question")).to_be_hidden()
    expect(desk.locator("#reply")).to_contain_text("d4 3, (2) d4 4")


@pytest.mark.parametrize("is_cancelled", [True, False], ids=["cancelled", "page closed"])
def test_a_seat_stops_asking_for_a_die_that_the_gm_gave_up(asking, table, gm, is_cancelled):
    desk, seat = asking
    before, question = entries(gm), seat.locator("#asked").get_attribute("data-question")
    if is_cancelled:
        tap(desk, "Cancel")
    else:
        desk.close()
    expect(seat.locator("#question")).to_be_hidden(timeout=15_000)
    expect(seat.locator("#asked")).to_have_count(0)
    assert table.request("/api/die", table.keys["Sam"], json.dumps({"question": question, "face": "1"}))[0] == 409
    assert entries(gm) == before


def test_a_seats_request_keys_are_its_own(table):
    table.command("note HUSH --secret", request_key="1")
    first, again = (table.command("roll 9d100", "Sam", request_key="1")[1] for _ in range(2))
    assert again == first | {"repeated": True}


def test_a_seat_that_floods_is_slowed_and_no_one_else_is(table):
    assert [table.command("log", "Sam")[0] for _ in range(61)] == [403] * 60 + [429]
    assert table.command("roll d6", "Bo")[0] == 200


def test_an_audit_is_shared_by_its_readers_and_follows_an_undo(table):
    with ThreadPoolExecutor(4) as pool:
        pages = list(pool.map(lambda role: table.request("/audit/2.1/12", table.keys[role]), ["Sam", "Bo"] * 2))
    assert {(status, headers["ETag"]) for status, _, headers in pages} == {(200, pages[0][2]["ETag"])}
    assert table.keys["Sam"] not in pages[1][1]
    table.command("undo 12")
    assert "no longer dies" in table.request("/audit/2.1/12", table.keys["Sam"])[1]


def test_a_refusal_page_has_navigation_and_speaks_of_no_command(table):
    status, page, _ = table.request("/character/99", table.keys["Sam"])
    assert (status, "<nav" in page, "`wyrdlog" in page) == (422, True, False)


def test_a_fingers_double_tap_gives_one_face_though_the_browser_counts_no_clicks(table, gm, browser):
    gm.play("rule dice=players")
    with browser.new_context(has_touch=True) as phone:
        page = phone.new_page()
        page.goto(table.url("Sam", "/seat"))
        page.get_by_label("Dice to roll").fill("3d6")
        page.keyboard.press("Enter")
        expect(page.locator("#question")).to_contain_text("3 dice left")
        second = page.evaluate_handle(
            """() => {
                const tap = () => new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1, clientX: 99 });
                const [first, second] = [tap(), tap()];
                document.querySelector("#question .choices button").dispatchEvent(first);
                return second;
            }"""
        )
        expect(page.locator("#question[open]")).to_contain_text("2 dice left")
        page.locator("#question .choices button").first.evaluate("(face, tap) => face.dispatchEvent(tap)", second)
        assert page.evaluate("document.getElementById('question').open")
        expect(page.locator("#question")).to_contain_text("2 dice left")


def test_a_turn_is_played_from_a_phone_by_taps(table, gm, visit):
    gm.play("rule dice=players")
    page = visit(table.url("Sam", "/seat"))
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.get_by_role("heading", name="Your turn, Ada")).to_be_in_viewport()
    page.get_by_role("button", name="Wolf", exact=True).click()
    answer(page, "d20", "18")
    answer(page, "d8", "6")
    expect(page.locator("#reply")).to_contain_text("Wolf")
    number = entries(gm)
    page.get_by_role("button", name=f"Dispute entry {number}").click()
    page.get_by_label("Why").fill("--help, it's wrong")
    tap(page, "OK")
    expect(page.locator("#reply")).to_contain_text("--help, it's wrong")
    tap(page, "silver (9)")
    answer(page, "Spend silver", "2")
    expect(page.get_by_role("button", name="silver (7)")).to_be_visible()
    gm.play("next")
    expect(page.get_by_role("heading", name="Wolf's turn")).to_be_visible()


def latest_command(page, gm, number):
    expect(page.locator("#reply")).to_contain_text(str(number))
    expect(page.locator(".dock")).to_have_attribute("aria-busy", "false")
    return gm.play(f"log --entry {number}")["entries"][0]["command"]


def test_a_seats_pickers_apply_or_the_roll_is_not_offered(table, gm, visit):
    page, head = visit(table.url("Sam", "/seat")), entries(gm)
    bonus, edge = page.get_by_label("Bonus"), page.get_by_label("Advantage")
    wolf, roll = page.get_by_role("button", name="Wolf", exact=True), page.locator("#seat-roll button")
    bonus.select_option(label="+3")
    expect(wolf).to_be_disabled()
    expect(page.locator(".dock")).to_contain_text("Pick +0 to attack")
    tap(page, "silver (9)")  # which is no roll, and leaves what is picked
    answer(page, "Spend silver", "2")
    expect(page.get_by_role("button", name="silver (7)")).to_be_visible()
    expect(wolf).to_be_disabled()
    roll.click()
    assert "roll 1d20+3" in latest_command(page, gm, head + 2)
    edge.select_option(label="Minor advantage")
    expect(roll).to_be_disabled()
    wolf.click()
    assert "--advantage minor" in latest_command(page, gm, head + 3)
    expect(roll).to_be_enabled()


def test_a_seats_roll_takes_advantage_and_faces_and_a_refusal_keeps_the_pickers(serve, gm, visit):
    gm.play("add Wren hp=9 ac=12 player=Kit --game 5e\nrule dice=players")
    page, head = visit(serve().url("Kit", "/seat")), entries(gm)
    page.get_by_label("Advantage").select_option(label="Advantage")
    page.get_by_label("Bonus").select_option(label="-2")
    for typed, told in (("2d6", "follows no single d20"), ("1d20 -d 4,17", "adv: 15.")):
        page.get_by_label("Dice to roll").fill(typed)
        page.get_by_label("Dice to roll").press("Enter")
        expect(page.locator("#reply")).to_contain_text(told)
    assert "1d20-2 adv" in latest_command(page, gm, head + 1)
    expect(page.get_by_label("Advantage")).to_have_value("")


def test_a_seat_can_look_up_only_its_own_request_keys(table):
    table.command("note HUSH --secret", request_key="1")
    number = table.command("roll d6", "Sam", request_key="2")[1]["entry"]

    def found(role, key):
        return json.loads(table.request(f"/api/recorded?request_key={key}", table.keys[role])[1])

    assert [found(role, key)["entry"] for role in ("gm", "Sam", "Bo") for key in "12"] == [
        *(number - 1, None),
        *(None, number),
        *(None, None),
    ]
    assert "head" not in found("Sam", "2")
