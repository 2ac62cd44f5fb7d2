"""What keeps a GM who only taps from a slip, or from a dead end."""

import pytest
from playwright.sync_api import expect

from tests.web.at_the_desk import answer, form, recorded, submit, tap, tile
from tests.web.test_a_turn_at_the_desk import FIGHT, KEEP
from wyrdlog.interfaces.web import showing
from wyrdlog.rules.odds import death_odds

LAPTOP = {"width": 1366, "height": 768}
SCORES = "corpus=10 anima=10 spiritus=10"
FORD = f"init Ford\nadd Mira {SCORES}\nadd Bo {SCORES}\nadd Wolf {SCORES} --npc --count 2\nsession start\n"


@pytest.fixture
def desk_of(table, visit):
    return lambda script: visit(table(script).url("gm"))


def acting(desk):
    return desk.locator("[aria-current] > .tile strong")


def unseen(desk):
    return desk.locator(".tile", has_text="unseen").locator("strong")


def test_a_target_is_dropped_whenever_the_turn_changes(desk_of, gm):
    desk = desk_of(KEEP)
    for name, line in (("Orc1", "fight start Orc1,Wren"), ("Wren", "next"), ("Orc1", "fight end")):
        tile(desk, name).click()
        expect(desk.locator("[aria-pressed=true]")).to_have_count(1)
        gm.play(line)
        expect(desk.locator("[aria-pressed=true]")).to_have_count(0)


def test_no_one_attacks_themselves_unasked(desk_of, gm):
    desk = desk_of(f"{FIGHT}\nnext")
    tile(desk, "Orc1").click()
    tap(desk, "Orc1: axe")
    answer(desk, "their own axe", "Cancel")
    assert gm.play("log -n 1")["entries"][0]["command"] == "next"
    tap(desk, "Orc1: axe")
    answer(desk, "their own axe", "Use it on Orc1")
    recorded(desk, gm, "Orc1 attacks Orc1")


def test_next_turn_ends_only_the_turn_in_view(desk_of, gm):
    desk = desk_of(FIGHT)
    desk.route("**/api/command", lambda route: gm.play("next") and route.continue_(), times=1)
    tap(desk, "Next turn")
    expect(desk.locator("#reply")).to_contain_text("already ended. It is now Orc1's turn.")
    expect(acting(desk)).to_have_text("Orc1")
    for name in ("Orc2", "Orc3"):
        tap(desk, "Next turn")
        expect(acting(desk)).to_have_text(name)


def test_a_next_that_waited_on_a_die_does_not_pass_a_second_turn(desk_of, gm):
    desk = desk_of(f"{FIGHT}\neffect Orc1 Burning --each-turn 'hit 1d4'\nrule dice=table")
    desk.get_by_label("Command").fill("next")
    desk.keyboard.press("Enter")
    expect(desk.locator("#question")).to_be_visible()
    passed = gm.entry("next --dice 2")
    answer(desk, "d4", "3")
    expect(desk.locator("#reply")).to_contain_text("already ended")
    assert gm.client.campaign.store.head().number == passed


def test_foes_are_revealed_as_they_come_unless_they_lie_in_wait(desk_of, gm):
    desk = desk_of(KEEP)
    tap(desk, "Start a fight")
    form(desk, "Start a fight").get_by_label("Orc2 lies in wait").check()
    tap(desk, "Start")
    assert recorded(desk, gm, "Orc3 comes into sight") == "reveal Orc1,Orc3"
    expect(desk.locator("#reply")).to_contain_text("turn")
    for kind, how in (("Wolf", "They lie in wait"), ("Ogre", "They are in sight")):
        tap(desk, "Summon")
        desk.get_by_label("Search").fill(kind)
        answer(desk, "Summon", kind)
        answer(desk, "how many", "1")
        answer(desk, "players see", how)
        expect(tile(desk, kind)).to_be_visible()
    expect(unseen(desk)).to_have_text(["Orc2", "Wolf"])


def test_the_surprised_are_marked_as_a_fight_starts(desk_of, gm):
    desk = desk_of(KEEP)
    tap(desk, "Start a fight")
    form(desk, "Start a fight").get_by_label("Wren is surprised").check()
    tap(desk, "Start")
    recorded(desk, gm, "comes into sight")
    assert any("--surprised Wren" in entry["command"] for entry in gm.play("log -n 2")["entries"])


def test_a_reply_goes_when_someone_else_records_something(desk_of, gm):
    desk = desk_of(FIGHT)
    tile(desk, "Orc1").click()
    desk.keyboard.type("3\n")
    expect(tile(desk, "Orc1")).to_contain_text("87/90")
    expect(desk.locator("#reply")).to_contain_text("90 -> 87")
    gm.play("amend last 'hit Orc1 1'")
    expect(desk.locator("#reply")).to_be_empty()


def test_a_refusal_that_one_switch_overrules_has_a_button(desk_of, gm):
    desk = desk_of(f"{FORD}kill Bo --cause fall")
    tile(desk, "Bo").click()
    tap(desk, "More")
    form(desk, "What happens?").get_by_role("button", name="Recurse", exact=True).click()
    form(desk, "Recurse").locator("footer .primary").click()
    answer(desk, "died in this session", "All agree: settle it now")
    expect(desk.locator("#form")).to_be_hidden()
    assert "--now" in gm.play("log -n 1")["entries"][0]["command"]


@pytest.mark.parametrize(
    ("setup", "line", "ways"),
    [
        (f"{FORD}afflict Mira bleeding\nfight start", "aid Mira --healer Bo", ["--through"]),
        (f"{FORD}fight start", "aid Mira --healer Bo", []),
        (f"{FORD}fight start", "rest short", ["--through"]),
        (f"{KEEP}spend Wren slot3 2", "use Wren fireball Orc1 --level=3", ["--free"]),
        (f"{FORD}kill Bo --cause fall", "hit Bo 2", []),
        (FORD, "undo 400", []),
    ],
)
def test_a_tap_is_offered_only_a_switch_that_helps_and_nothing_to_type(table, gm, setup, line, ways):
    site = table(setup)
    head = gm.client.campaign.store.head()
    reply = site.command(line, tapped=True)[1]
    assert [*reply.get("ways_on", [])] == ways
    assert "`" not in reply["page_hint"] and "--" not in reply["page_hint"]
    assert gm.client.campaign.store.head() == head


def test_the_end_of_a_session_points_to_the_recap_and_the_backup(table):
    told = " ".join(line["text"] for line in table(FORD).command("session end", tapped=True)[1]["lines"])
    assert "recap" in told and "backup" in told


def test_summon_with_no_foe_to_copy_opens_the_form_for_one(desk_of, gm):
    desk = desk_of("init Ford")
    tap(desk, "Summon")
    submit(desk, "Add a character", {"Name": "Wolf", "Corpus": 10, "Anima": 10, "Spiritus": 10})
    assert "--minion" in recorded(desk, gm, "Wolf")


def test_on_a_laptop_a_casters_spells_are_all_in_view_in_a_low_dock(desk_of):
    spells = (
        "fire bolt,magic missile,burning hands,ray of frost,shocking grasp,thunderwave,lightning bolt,haste,slow,"
        "hold person,scorching ray,bless,bane,healing word,guiding bolt,sacred flame,inflict wounds,shatter,blight"
    )
    desk = desk_of(f"{FIGHT}\nlearn Wren '{spells}'")
    desk.set_viewport_size(LAPTOP)
    expect(desk.get_by_label("Wren: Blight")).to_be_visible()
    for spell in desk.locator("#attacks button").all():
        expect(spell).to_be_in_viewport(ratio=0.99)
    assert desk.locator(".dock").bounding_box()["height"] < LAPTOP["height"] / 4
    assert desk.locator("#timeline").bounding_box()["y"] == desk.locator("#toolbar").bounding_box()["y"]


def test_the_page_says_that_an_audit_is_on_its_way(site, visit):
    page = visit(site.url("gm", "/graveyard"))
    page.evaluate("addEventListener('click', (event) => event.preventDefault())")  # as if it never came
    page.locator("a.how").click()
    expect(page.locator("#working")).to_be_visible()


@pytest.mark.parametrize("is_gm", [True, False])
def test_the_gms_audit_says_when_the_odds_take_the_others_as_they_fared(gm, monkeypatch, is_gm):
    monkeypatch.setattr(death_odds, "WORTH_TRYING", 0)
    gm.play("init Test --game 5e\nadd Ada hp=6\nadd Orc hp=5 --npc\nhit Ada 1d4 --dice 1\nhit Orc 1d8 --dice 1")
    query = {"id": "2.1", "entry": str(gm.entry("attack Orc Ada --damage 20 --dice 15"))}
    page = showing.page(gm.client, showing.Audience(is_gm, False, "key"), "/audit/{id}/{entry}", query)
    assert (page.status, "as they really fared" in page.html) == (200, is_gm)
