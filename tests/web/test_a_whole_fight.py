"""A fight from its start to its end, by taps: a GM at the desk, and two players on phones."""

import re
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from tests.web.at_the_desk import answer, confirm, rule, start_a_fight, tap, tile
from tests.web.conftest import Site

FOREST = """
init "The Ford"
add Mira corpus=14 anima=10 spiritus=10 player=Ann
add Bo corpus=10 anima=10 spiritus=10 player=Raj
add Wolf corpus=10 anima=8 spiritus=8 max_vitality=6 --minion
"""
FIFTH = """
init "The Ford" --game 5e
add Mira hp=14 ac=12 player=Ann
add Bo hp=12 ac=12 player=Raj
add Wolf hp=6 ac=13 --minion
"""
ARMED = """
arm Mira spear 1d8
arm Bo knife 1d6
arm Wolf bite 1d6
retire Wolf
rule dice=table
"""


class Game(NamedTuple):
    setup: str
    initiative: dict[str, str]


@pytest.fixture
def start(gm):
    sites = []

    def start(port=0):
        sites.append(Site(gm.address, "--share", port=port))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


def phone(visit, site, player):
    page = visit(site.url(player, "/seat"))
    page.set_viewport_size({"width": 390, "height": 800})
    return page


def attack(seat, weapon, foe):
    seat.bring_to_front()
    expect(seat.get_by_text("Your turn")).to_be_visible()
    seat.get_by_role("group", name=f"Attack with {weapon}").get_by_role("button", name=foe).click()


def pass_to(desk, name):
    tap(desk, "Next turn")
    expect(desk.locator("[aria-current] > .tile")).to_contain_text(name)


def set_asleep(page, is_asleep):
    page.evaluate(
        """hidden => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        is_asleep,
    )


@pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
@pytest.mark.parametrize(
    "game", [Game(FOREST, {}), Game(FIFTH, {"Mira": "18", "Bo": "12", "Wolf": "3"})], ids=["forest", "5e"]
)
def test_a_whole_fight_by_taps(game, gm, start, visit, browser):
    gm.play(game.setup + ARMED.lstrip())
    site = start()
    desk, ann, raj = visit(site.url("gm")), phone(visit, site, "Ann"), phone(visit, site, "Raj")
    desk.set_viewport_size({"width": 1366, "height": 768})

    tap(desk, "Summon")
    answer(desk, "Summon", "Wolf")
    answer(desk, "how many", "2")
    expect(desk.locator(".tile")).to_have_count(4)
    start_a_fight(desk)
    for name, face in game.initiative.items():
        answer(desk, name, face)

    # Mira kills a wolf, with dice rolled at the table.
    attack(ann, "spear", "Wolf1")
    answer(ann, "d20", "17")
    answer(ann, "d8", "7")
    expect(tile(desk, "Wolf1")).to_contain_text("DEAD")
    if browser.browser_type.name == "firefox":  # whose driver scrolls to centre whatever it clicks
        desk.evaluate("scrollTo(0, 0)")
    for combatant in desk.locator(".tile").all():
        expect(combatant).to_be_in_viewport(ratio=1)

    # The server restarts, and no one opens a link again.
    site.stop()
    expect(raj.locator("#offline")).to_be_in_viewport()
    start(site.port)
    expect(raj.locator("#offline")).to_be_hidden()

    # Bo misses on the desk's two taps, and the die is given from his seat.
    pass_to(desk, "Bo")
    tile(desk, "Wolf2").click()
    tap(desk, "Bo: knife")
    raj.bring_to_front()
    raj.get_by_role("button", name="The GM asks you").click()
    answer(raj, "d20", "2")
    expect(raj.locator("#reply")).to_contain_text("Bo attacks Wolf2")
    expect(desk.locator("#question")).to_be_hidden()
    expect(desk.locator("#reply")).to_contain_text("Bo attacks Wolf2: d20 2")

    # Ann's phone sleeps through the wolf's bite. She wakes it, and objects.
    set_asleep(ann, True)
    pass_to(desk, "Wolf2")
    tile(desk, "Mira").click()
    tap(desk, "Wolf2: bite")
    answer(desk, "d20", "16")
    answer(desk, "d6", "5")
    expect(tile(desk, "Mira")).to_contain_text("9/14")
    expect(ann.locator(".sheet .first b")).to_have_text("14/14")
    set_asleep(ann, False)
    expect(ann.locator(".sheet .first b")).to_have_text("9/14")
    bite = gm.play("verify")["entries"]
    tap(ann, f"Dispute entry {bite}")
    ann.get_by_label("Why").fill("it was a 2")
    ann.keyboard.press("Enter")
    expect(desk.locator(".disputed")).to_contain_text("In dispute, by Ann")

    # The GM amends it, for Mira alone.
    dialog = rule(desk, "Amend", bite)
    dialog.get_by_label("Die 2").fill("2")
    dialog.get_by_label("Who may come out differently").select_option(label="Only Mira")
    expect(dialog).to_contain_text(re.compile("(Vitality 12|12 hit points) instead of 9"))
    confirm(desk)
    expect(ann.locator(".sheet .first b")).to_have_text("12/14")
    expect(desk.locator(".disputed")).to_have_count(0)

    pass_to(desk, "Mira")
    expect(desk.locator(".when")).to_contain_text("round 2")
    attack(ann, "spear", "Wolf2")
    answer(ann, "d20", "15")
    answer(ann, "d8", "8")
    expect(tile(desk, "Wolf2")).to_contain_text("DEAD")
    tap(desk, "End fight")
    expect(desk.locator(".tile strong")).to_have_text(["Mira", "Bo"])
