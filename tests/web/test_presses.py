"""Each press is recorded once, whatever becomes of its request or its reply."""

import pytest
from playwright.sync_api import expect

from tests.web.at_the_desk import answer, rule, tap, tile, type_line

COMMANDS = "**/api/command"
LOOK_UPS = "**/api/recorded?*"
FIGHT = "arm Wolf bite 0\nfight start Wolf,Bo\nreveal Wolf"


@pytest.fixture
def desk(site, gm, visit):
    gm.play(FIGHT)
    return visit(site.url("gm"))


@pytest.fixture
def written(desk, gm):
    """Call it for the verbs of the entries since the desk was opened."""
    store = gm.client.campaign.store
    start = store.head().number
    return lambda: [store.entry(number + 1).verb.split(".")[-1] for number in range(start, store.head().number)]


def lose_the_reply(route):
    route.fetch()
    route.abort()


def lose_the_request(route):
    route.abort()


def cut_off(page, loss):
    page.route(LOOK_UPS, lose_the_request)
    page.route(COMMANDS, loss)


def stall(page):
    """Gives the requests that are held. Later ones go through."""
    held = []
    page.route(COMMANDS, lambda route: held.append(route), times=1)
    return held


def waiting(page):
    return page.locator("#waiting p")


def hit(page, name, amount):
    tile(page, name).click()
    page.keyboard.type(f"{amount}\n")


def settled(page):
    expect(page.locator(".dock")).to_have_attribute("aria-busy", "false")
    expect(waiting(page)).to_have_count(0)


@pytest.mark.parametrize(("button", "verb"), [("Wolf: bite", "attack"), ("Next turn", "next")])
def test_a_press_whose_reply_was_lost_is_settled_by_its_entry_and_the_next_is_new(desk, written, button, verb):
    tile(desk, "Bo").click()
    desk.route(COMMANDS, lose_the_reply, times=2)
    tap(desk, button)
    expect(desk.locator("#reply")).to_contain_text("It was recorded the first time")
    tap(desk, button)
    expect(desk.locator("#reply")).not_to_contain_text("It was recorded the first time")
    assert written() == [verb, verb]


def test_a_reply_that_never_comes_holds_nothing_up(desk, written):
    desk.route(COMMANDS, lambda route: route.fetch(), times=1)
    hit(desk, "Bo", 2)
    hit(desk, "Bo", 3)
    expect(tile(desk, "Bo")).to_contain_text("7/12")
    assert written() == ["hit", "hit"]


@pytest.mark.parametrize("loss", [lose_the_reply, lose_the_request])
def test_a_line_sent_again_after_a_reload_and_a_turn_is_recorded_once_as_it_was(desk, gm, written, loss):
    cut_off(desk, loss)
    hit(desk, "Bo", 5)
    expect(waiting(desk)).to_have_text(["No answer: hit Bo 5 --from=Wolf"])
    gm.play("next")
    desk.reload()
    desk.unroute(COMMANDS)
    tap(desk, "Send again")
    expect(desk.locator("#reply")).to_contain_text("Bo is hit by Wolf")
    assert sorted(written()) == ["hit", "next"]
    desk.reload()
    expect(waiting(desk)).to_have_count(0)


def test_a_reloaded_seat_learns_that_its_roll_was_recorded(site, written, visit):
    seat = visit(site.url("Bo", "/seat"))
    cut_off(seat, lose_the_reply)
    seat.locator("#seat-roll button").click()
    expect(waiting(seat)).to_have_text(["No answer: roll 1d20"])
    seat.reload()
    seat.unroute_all()
    expect(seat.locator("#reply")).to_contain_text("It was recorded the first time")
    assert written() == ["roll"]


def test_a_line_typed_again_in_place_of_one_with_no_answer_is_not_taken(desk, written):
    cut_off(desk, lose_the_reply)
    type_line(desk, "hit Bo 5")
    expect(waiting(desk)).to_have_text(["No answer: hit Bo 5"])
    type_line(desk, "hit Bo 5 --why pit")
    expect(desk.locator("#reply")).to_contain_text("an earlier line has had no answer")
    desk.unroute_all()
    expect(desk.locator("#reply")).to_contain_text("12 -> 7")
    expect(desk.locator("#reply")).not_to_contain_text("no answer")
    assert written() == ["hit"]


@pytest.mark.parametrize("loss", [lose_the_reply, lose_the_request])
def test_a_ruling_with_no_answer_cannot_be_changed_and_is_recorded_once(desk, written, loss):
    dialog = rule(desk, "Dispute", 12)
    dialog.get_by_label("Why").fill("cover")
    expect(dialog.locator("[name=confirm]")).to_be_enabled()
    cut_off(desk, loss)
    dialog.locator("[name=confirm]").click()
    expect(dialog).to_be_hidden()
    desk.unroute(COMMANDS)
    tap(desk, "Send again")
    settled(desk)
    expect(desk.locator(".disputed", has_text="troll")).to_contain_text("cover")
    assert written() == ["dispute"]


def test_a_face_whose_reply_was_lost_cannot_be_followed_by_another(desk, gm, written):
    gm.play("rule dice=table")
    type_line(desk, "hit Bo 1d4")
    expect(desk.locator("#question")).to_be_visible()
    cut_off(desk, lose_the_reply)
    answer(desk, "d4", "3")
    expect(waiting(desk)).to_have_text(["No answer: hit Bo 1d4 --dice=3"])
    desk.unroute(COMMANDS)
    tap(desk, "Send again")
    expect(desk.locator("#reply")).to_contain_text("12 -> 9")
    assert written() == ["rule", "hit"]


def test_a_refused_second_attempt_does_not_hide_that_the_first_was_recorded(desk, written):
    desk.route(COMMANDS, lambda route: route.fulfill(status=429, json={"error": "Too fast.", "page_hint": "Wait."}))
    desk.route(COMMANDS, lose_the_reply, times=1)
    hit(desk, "Bo", 5)
    expect(desk.locator("#reply")).to_contain_text("12 -> 7")
    assert written() == ["hit"]


def test_a_line_with_no_answer_can_be_discarded(desk, written):
    cut_off(desk, lose_the_request)
    hit(desk, "Bo", 5)
    tap(desk, "Discard")
    desk.unroute_all()
    expect(desk.get_by_label("Amount")).to_have_value("")
    hit(desk, "Bo", 1)
    expect(tile(desk, "Bo")).to_contain_text("11/12")
    assert written() == ["hit"]


def test_taps_on_a_stalled_server_wait_in_view_and_are_all_recorded(desk, written):
    held = stall(desk)
    for amount in (2, 2, 7, 1):
        hit(desk, "Bo", amount)
    lines = ["Sending: hit Bo 2", "Waiting: hit Bo 2", "Waiting: hit Bo 7", "Waiting: hit Bo 1"]
    expect(waiting(desk)).to_contain_text(lines)
    expect(waiting(desk).last).to_be_in_viewport()
    desk.locator("#waiting li", has_text="hit Bo 7").get_by_role("button", name="Discard").click()
    held[0].continue_()
    settled(desk)
    expect(tile(desk, "Bo")).to_contain_text("7/12")
    assert written() == ["hit"] * 3


def test_a_refusal_is_not_hidden_by_the_reply_to_a_press_that_waited(desk):
    held = stall(desk)
    hit(desk, "Mira", 2)
    hit(desk, "Bo", 2)
    held[0].continue_()
    expect(desk.locator("#reply")).to_contain_text("12 -> 10")
    expect(desk.locator("#reply")).to_contain_text("hit Mira 2 --from=Wolf: Mira is dead")


def test_a_held_key_is_one_press(desk, written):
    desk.get_by_role("button", name="Next turn").focus()
    for _ in range(3):
        desk.keyboard.down("Enter")
    settled(desk)
    assert written() == ["next"]


def test_a_seat_works_in_a_browser_that_refuses_storage(site, written, visit):
    seat = visit(site.url("Bo", "/seat"))
    seat.add_init_script("Object.defineProperty(window, 'sessionStorage', { get() { throw new Error('blocked'); } })")
    seat.reload()
    seat.locator("#seat-roll button").click()
    expect(seat.locator("#reply")).to_contain_text("Bo rolls")
    assert written() == ["roll"]
